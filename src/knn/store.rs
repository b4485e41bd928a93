//! A model that owns its rows.

use super::contents::Contents;
use super::{Element, Model};
use crate::inputs::Range;
use crate::{Error, Result};
use bytemuck::{Pod, pod_read_unaligned};
use heapless::Vec;

/// Room for `ROWS` rows of `FEATURES` values, which are pushed in as raw samples.
///
/// ```
/// use dxkit::knn::{KnnScale, Store};
///
/// let scales = [KnnScale::new(0.0, 0.1)?, KnnScale::new(0.0, 100.0)?];
/// let mut store = Store::<f32, 2, 100>::new(2, 1).with_inputs(&scales, &[])?;
/// store.push(&[0.10, 1000.0], 0)?;
/// store.push(&[0.90, 1010.0], 1)?;
/// assert_eq!(store.model().query(&[0.88, 1002.0], &mut [0; 6])?.vote().label, 1);
/// # Ok::<(), dxkit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Store<T: Element, const FEATURES: usize, const ROWS: usize> {
    classes: usize,
    k: usize,
    rows: Vec<[T; FEATURES], ROWS>,
    labels: Vec<u8, ROWS>,
    scales: Vec<T::Scale, FEATURES>,
    ranges: Vec<Range, FEATURES>,
    /// `None` while there are no rows. The first push checks the settings, which `new` cannot do.
    checksum: Option<u32>,
}

#[cfg(feature = "defmt")]
impl<T: Element, const FEATURES: usize, const ROWS: usize> defmt::Format for Store<T, FEATURES, ROWS> {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        defmt::write!(formatter, "Store({})", self.model());
    }
}

impl<T: Element, const FEATURES: usize, const ROWS: usize> Store<T, FEATURES, ROWS> {
    /// An empty store for labels below `classes`, with no scaling. Its first push checks both numbers.
    pub const fn new(classes: usize, k: usize) -> Self {
        let checksum = None;
        Self {
            classes,
            k,
            rows: Vec::new(),
            labels: Vec::new(),
            scales: Vec::new(),
            ranges: Vec::new(),
            checksum,
        }
    }

    /// This empty store with `scales` and `ranges`, either of which may be empty.
    ///
    /// # Errors
    /// [`Error::WrongState`] if it has rows; [`Error::Length`], [`Error::InvalidK`] or
    /// [`Error::InvalidArgument`].
    pub fn with_inputs(mut self, scales: &[T::Scale], ranges: &[Range]) -> Result<Self> {
        if !self.labels.is_empty() {
            return Err(Error::WrongState);
        }
        self.scales = Vec::from_slice(scales).map_err(|_| Error::Length)?;
        self.ranges = Vec::from_slice(ranges).map_err(|_| Error::Length)?;
        self.checksum = None;
        self.check_settings()?;
        Ok(self)
    }

    /// Checks and scales `sample` as a query would, and keeps it as a row.
    ///
    /// # Errors
    /// [`Error::Full`]; [`Error::InvalidArgument`] for a bad label or shape; [`Error::InvalidK`];
    /// [`Error::NotFinite`], [`Error::OutOfRange`] or [`Error::NumericRange`]. Nothing changes then.
    pub fn push(&mut self, sample: &[T; FEATURES], label: u8) -> Result<()> {
        if self.checksum.is_none() {
            self.check_settings()?;
        }
        let mut row = *sample;
        let checksum = self.model().admit(sample, label, &mut row)?;
        self.rows.push(row).map_err(|_| Error::Full)?;
        self.checksum = Some(checksum);
        self.labels.push(label).map_err(|_| Error::Full)
    }

    /// Removes the rows, and keeps the settings.
    pub fn reset(&mut self) {
        self.rows.clear();
        self.labels.clear();
        self.checksum = None;
    }

    /// The rows so far, to query, index or save. A query needs at least K of them.
    pub fn model(&self) -> Model<'_, T> {
        let model = Model {
            rows: self.rows.as_flattened(),
            labels: &self.labels,
            scales: &self.scales,
            ranges: &self.ranges,
            ..Model::empty(FEATURES, self.classes, self.k)
        };
        Model { checksum: self.checksum.unwrap_or_else(|| model.contents().checksum()), ..model }
    }

    fn check_settings(&self) -> Result<()> {
        let model = self.model();
        model.check_shape().and_then(|()| model.contents().check())
    }

    /// Takes checked contents, if they fit.
    pub(crate) fn replace(&mut self, contents: &Contents<'_>) -> Result<()> {
        contents.check_fit(FEATURES, ROWS)?;
        refill(&mut self.scales, contents.scales);
        refill(&mut self.ranges, contents.ranges);
        refill(&mut self.labels, contents.labels);
        self.rows.clear();
        for bytes in contents.rows.chunks_exact(contents.row_bytes().max(1)) {
            let mut row = [T::zeroed(); FEATURES];
            bytemuck::cast_slice_mut(&mut row).iter_mut().zip(bytes).for_each(|(to, &from)| *to = from);
            _ = self.rows.push(row);
        }
        (self.classes, self.k) = (contents.classes, contents.k);
        self.checksum = (!self.labels.is_empty()).then(|| contents.checksum());
        Ok(())
    }
}

/// The caller has checked that the values fit.
fn refill<A: Pod, const N: usize>(values: &mut Vec<A, N>, bytes: &[u8]) {
    values.clear();
    bytes.chunks_exact(size_of::<A>()).for_each(|value| _ = values.push(pod_read_unaligned(value)));
}
