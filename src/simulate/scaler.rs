//! Min-max and standard scalers, fitted from a stream of rows.
//!
//! Means and spreads follow Welford's update, and merge by Chan's. The mean carries what rounding
//! took from it, so neither a large offset, such as a timestamp's, nor a long stream costs it digits.

use crate::choice::choice;
use crate::{Batch, Error, Result};

/// The largest size of a value: 2^64 squares of twice this still have a finite sum.
const LARGEST_VALUE: f64 = 1e140;
/// The squares of a range below this underflow.
const SMALLEST_RANGE: f64 = 1e-140;

/// How a feature is scaled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Scale {
    /// The lowest value becomes 0, and the highest 1.
    MinMax = 1,
    /// Mean 0 and standard deviation 1, with divisor n, as scikit-learn's StandardScaler.
    Standard = 2,
    /// The same with divisor n - 1, as R's scale().
    SampleStandard = 3,
}
choice!(Scale: MinMax, Standard, SampleStandard);

/// One feature's scaling: (value - centre) / divisor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Scaling {
    /// The minimum, or the mean.
    pub centre: f64,
    /// The range, or the standard deviation. A feature that never varied gets 1.
    pub divisor: f64,
}

impl Scaling {
    /// The scaled value. One outside the fitted range is not clipped.
    ///
    /// # Errors
    /// [`Error::NotFinite`]; [`Error::NumericRange`] if the result overflows;
    /// [`Error::InvalidObject`] unless the centre is finite and the divisor is finite and positive.
    pub fn apply(&self, value: f64) -> Result<f64> {
        if !(self.centre.is_finite() && self.divisor.is_finite() && self.divisor > 0.0) {
            return Err(Error::InvalidObject);
        }
        let scaled = (value - self.centre) / self.divisor;
        if scaled.is_finite() { Ok(scaled) } else { Err(refusal(value)) }
    }
}

/// What a scaler keeps of one feature. The fields are private.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Moments {
    min: f64,
    max: f64,
    mean: f64,
    // The true mean, less `mean`.
    residue: f64,
    // The sum of squared distances from the mean.
    squares: f64,
}

impl Moments {
    /// Storage for one feature.
    pub const EMPTY: Self = Self::of(0.0);

    const fn of(value: f64) -> Self {
        Self { min: value, max: value, mean: value, residue: 0.0, squares: 0.0 }
    }

    /// The fields in a snapshot's order.
    pub(crate) const fn to_array(self) -> [f64; 5] {
        [self.min, self.max, self.mean, self.residue, self.squares]
    }

    /// The reverse of [`Moments::to_array`], if `rows` values could give these fields.
    pub(crate) fn from_array(fields: [f64; 5], rows: u64) -> Option<Self> {
        let [min, max, mean, residue, squares] = fields;
        let range = max - min;
        // The bounds on the mean and the squares are wider than the true ones, for rounding.
        let least = if range < SMALLEST_RANGE { 0.0 } else { 0.25 * range * range };
        let is_possible = is_recordable(min)
            && is_recordable(max)
            && residue.abs() <= range
            && ((mean - min) + residue - 0.5 * range).abs() <= 0.75 * range
            && (least..=rows as f64 * (range * range)).contains(&squares)
            && (rows > 1 || range == 0.0)
            && (rows > 0 || min == 0.0);
        is_possible.then_some(Self { min, max, mean, residue, squares })
    }

    /// Takes in `other`, which is `share` of the joined rows. `weight` is n m / (n + m).
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    fn join(&mut self, other: &Self, share: f64, weight: f64) {
        let gap = (other.mean - self.mean) - self.residue + other.residue;
        let (step, before) = (gap * share + self.residue, self.mean);
        self.mean += step;
        self.residue = step - (self.mean - before);
        self.squares += other.squares + gap * gap * weight;
        self.min = if other.min < self.min { other.min } else { self.min };
        self.max = if other.max > self.max { other.max } else { self.max };
    }
}

/// A scaler's counters.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct RowCounts {
    pub rows: u64,
    pub refused: u64,
    pub tag: u32,
}

/// Learns each feature's range, mean and spread from a stream of rows.
///
/// The storage holds one [`Moments`] for each feature: an array, a slice or a vector.
///
/// ```
/// use dxkit::simulate::{Moments, Scale, Scaler};
///
/// let mut scaler = Scaler::new(0, [Moments::EMPTY; 2]);
/// scaler.record(&[1.0, 10.0])?;
/// scaler.record(&[3.0, 50.0])?;
/// assert_eq!(scaler.scaling(Scale::Standard, 0)?.apply(4.0)?, 2.0);
/// assert_eq!(scaler.scaling(Scale::MinMax, 1)?.apply(20.0)?, 0.25);
/// # Ok::<(), dxkit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Scaler<S> {
    pub(crate) counts: RowCounts,
    pub(crate) storage: S,
}

impl<S> Scaler<S> {
    /// An empty scaler, whatever `storage` holds. Only scalers with equal tags merge.
    pub const fn new(tag: u32, storage: S) -> Self {
        Self { counts: RowCounts { rows: 0, refused: 0, tag }, storage }
    }

    /// How many rows were recorded.
    pub const fn rows(&self) -> u64 {
        self.counts.rows
    }

    /// How many rows were refused. It stops at `u64::MAX`.
    pub const fn refused(&self) -> u64 {
        self.counts.refused
    }

    /// The tag that the scaler was made or loaded with.
    pub const fn tag(&self) -> u32 {
        self.counts.tag
    }

    /// Forgets every row and refusal, and keeps the tag.
    pub const fn reset(&mut self) {
        (self.counts.rows, self.counts.refused) = (0, 0);
    }
}

impl<S: AsRef<[Moments]>> Scaler<S> {
    /// How many values a row has.
    pub fn features(&self) -> usize {
        self.storage.as_ref().len()
    }

    /// The scaling of the feature at position `feature`, from the rows so far.
    ///
    /// # Errors
    /// [`Error::Length`] if there is no such feature; [`Error::Empty`] with no rows;
    /// [`Error::Undefined`] for [`Scale::SampleStandard`] of one row; [`Error::NumericRange`] for the
    /// deviation of values that differ by less than 1e-140.
    pub fn scaling(&self, scale: Scale, feature: usize) -> Result<Scaling> {
        self.counts.scaling(self.storage.as_ref().get(feature).ok_or(Error::Length)?, scale)
    }
}

impl<S: AsMut<[Moments]>> Scaler<S> {
    /// Records one row of `f32` or `f64` values. A row with a bad value is refused whole, and counted.
    ///
    /// # Errors
    /// [`Error::Length`] unless there is a value for each feature; [`Error::NotFinite`];
    /// [`Error::NumericRange`] beyond 1e140; [`Error::CounterFull`].
    pub fn record<T: Copy + Into<f64>>(&mut self, row: &[T]) -> Result<()> {
        self.counts.record(self.storage.as_mut(), row)
    }

    /// Records rows that lie one after another in `values`.
    ///
    /// # Errors
    /// [`Error::Length`] unless `values` holds whole rows.
    pub fn record_batch<T: Copy + Into<f64>>(&mut self, values: &[T]) -> Result<Batch> {
        let features = self.storage.as_mut();
        if values.len().checked_rem(features.len()) != Some(0) {
            return Err(Error::Length);
        }
        let (mut batch, mut rest, mut position) = (Batch::COMPLETE, values, 0);
        while let Some(row) = rest.split_off(..features.len()) {
            if self.counts.record(features, row).is_err() {
                batch.refuse(position);
            }
            position += 1;
        }
        Ok(batch)
    }

    /// Adds the rows of `other`. Ranges merge exactly; means and deviations to within rounding.
    ///
    /// # Errors
    /// [`Error::Incompatible`] if the tags or the numbers of features differ; [`Error::CounterFull`].
    pub fn merge(&mut self, other: &Scaler<impl AsRef<[Moments]>>) -> Result<()> {
        self.counts.merge(self.storage.as_mut(), &other.counts, other.storage.as_ref())
    }

    /// Replaces the contents with those of `other`, its tag included.
    ///
    /// # Errors
    /// [`Error::Incompatible`] if the numbers of features differ.
    pub fn copy_from(&mut self, other: &Scaler<impl AsRef<[Moments]>>) -> Result<()> {
        let mut counts = RowCounts { rows: 0, refused: 0, tag: other.tag() };
        counts.merge(self.storage.as_mut(), &other.counts, other.storage.as_ref())?;
        self.counts = counts;
        Ok(())
    }
}

impl RowCounts {
    fn record<T: Copy + Into<f64>>(&mut self, features: &mut [Moments], row: &[T]) -> Result<()> {
        if features.len() != row.len() {
            return Err(Error::Length);
        }
        let values = row.iter().map(|&value| value.into());
        let before = self.rows;
        let fault = values.clone().find(|&value| !is_recordable(value)).map(refusal);
        let [share, weight] = fault.map_or_else(|| self.add(1), Err).inspect_err(|_| {
            self.refused = self.refused.saturating_add(1);
        })?;
        for (feature, value) in features.iter_mut().zip(values) {
            if before == 0 {
                *feature = Moments::of(value);
            } else {
                feature.join(&Moments::of(value), share, weight);
            }
        }
        Ok(())
    }

    fn merge(&mut self, features: &mut [Moments], other: &Self, others: &[Moments]) -> Result<()> {
        if self.tag != other.tag || features.len() != others.len() {
            return Err(Error::Incompatible);
        }
        if other.rows != 0 {
            let before = self.rows;
            let [share, weight] = self.add(other.rows)?;
            for (feature, other) in features.iter_mut().zip(others) {
                if before == 0 {
                    *feature = *other;
                } else {
                    feature.join(other, share, weight);
                }
            }
        }
        self.refused = self.refused.saturating_add(other.refused);
        Ok(())
    }

    /// Counts more rows, and returns their share and weight for [`Moments::join`].
    fn add(&mut self, rows: u64) -> Result<[f64; 2]> {
        let before = self.rows;
        self.rows = before.checked_add(rows).ok_or(Error::CounterFull)?;
        let share = rows as f64 / self.rows as f64;
        Ok([share, before as f64 * share])
    }

    fn scaling(&self, feature: &Moments, scale: Scale) -> Result<Scaling> {
        let freedom = self.rows.saturating_sub(u64::from(scale == Scale::SampleStandard));
        let range = feature.max - feature.min;
        if freedom == 0 {
            Err(if self.rows == 0 { Error::Empty } else { Error::Undefined })
        } else if range == 0.0 {
            Ok(Scaling { centre: feature.min, divisor: 1.0 })
        } else if scale == Scale::MinMax {
            Ok(Scaling { centre: feature.min, divisor: range })
        } else if range < SMALLEST_RANGE {
            Err(Error::NumericRange)
        } else {
            let divisor = libm::sqrt(feature.squares / freedom as f64);
            Ok(Scaling { centre: feature.mean, divisor })
        }
    }
}

fn is_recordable(value: f64) -> bool {
    value.abs().to_bits() <= LARGEST_VALUE.to_bits()
}

fn refusal(value: f64) -> Error {
    if value.is_finite() { Error::NumericRange } else { Error::NotFinite }
}
