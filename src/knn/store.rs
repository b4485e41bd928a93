//! A model that owns its rows.

use super::{Element, Model};
use crate::inputs::Range;
use crate::{Error, Result};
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
    pub(crate) classes: usize,
    pub(crate) k: usize,
    pub(crate) rows: Vec<[T; FEATURES], ROWS>,
    pub(crate) labels: Vec<u8, ROWS>,
    pub(crate) scales: Vec<T::Scale, FEATURES>,
    pub(crate) ranges: Vec<Range, FEATURES>,
    /// `None` until the settings have been checked, which a `const` constructor cannot do.
    pub(crate) checksum: Option<u32>,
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
        self.checksum = Some(self.model().checked_checksum()?);
        Ok(self)
    }

    /// Checks and scales `sample` as a query would, and keeps it as a row.
    ///
    /// # Errors
    /// [`Error::Full`]; [`Error::InvalidArgument`] for a bad label or shape; [`Error::InvalidK`];
    /// [`Error::NotFinite`], [`Error::OutOfRange`] or [`Error::NumericRange`]. Nothing changes then.
    pub fn push(&mut self, sample: &[T; FEATURES], label: u8) -> Result<()> {
        if self.checksum.is_none() {
            self.model().checked_checksum()?;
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
        Model { checksum: self.checksum.unwrap_or_else(|| model.compute_checksum()), ..model }
    }
}
