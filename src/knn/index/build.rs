//! Builds an index in the caller's words.

use super::geometry::{Geometry, Values};
use super::{HEADER_WORDS, Header, Index, LAYOUT, axes, checksum, index_len};
use crate::knn::{Element, Model, heap};
use crate::{Error, Result};

/// How many of the model's own rows are tried as queries.
const TRIALS: u64 = 32;

impl<'a, T: Element> Index<'a, T> {
    /// Verifies `model`, and builds its index in the first [`index_len`] of `words`. This uses float
    /// arithmetic, for an `i16` model too.
    ///
    /// # Errors
    /// Those of [`Model::verify`]; [`Error::InvalidK`]; [`Error::BufferTooShort`]. Nothing is written then.
    pub fn build(model: Model<'a, T>, words: &'a mut [u32], scratch: &mut [u32]) -> Result<Self> {
        model.verify()?;
        model.write_index(words, scratch)?;
        Ok(Self::stored(model, words))
    }
}

impl<T: Element> Model<'_, T> {
    /// [`Index::build`], for a model that was verified.
    #[inline(always)]
    pub(crate) fn write_index(&self, words: &mut [u32], scratch: &mut [u32]) -> Result<()> {
        self.check_query(scratch)?;
        let rows = self.labels.len();
        let words = lay_out(T::values(self.rows), [rows, self.features], self.checksum, words, scratch)?;

        // How much work the index leaves tells each target whether to use it.
        let (mut visited, mut measured) = (0, 0);
        for trial in 0..TRIALS {
            let mut search = self.begin_without((trial * rows as u64 / TRIALS) as usize, scratch)?;
            let work = self.index_parts(words)?.sweep(self.rows, &mut search);
            (visited, measured) = (visited + work.visited as u64, measured + work.measured as u64);
        }
        seal(words, (visited / TRIALS) as u32, (measured / TRIALS) as u32);
        Ok(())
    }
}

/// Writes all but the checksum and the trials' results, and returns the index's own words.
#[inline(never)]
fn lay_out<'w>(
    values: Values<'_>,
    [rows, columns]: [usize; 2],
    model_checksum: u32,
    words: &'w mut [u32],
    scratch: &mut [u32],
) -> Result<&'w mut [u32]> {
    let short = Error::BufferTooShort;
    let words = words.get_mut(..index_len(rows, columns)).ok_or(short)?;
    let (header, rest): (&mut Header, _) = words.split_first_chunk_mut().ok_or(short)?;
    let (features, entries) = rest.as_chunks_mut().0.split_at_mut_checked(columns).ok_or(short)?;

    let sums = bytemuck::cast_slice_mut(scratch.get_mut(..columns).ok_or(short)?);
    let geometry = axes::choose(values, rows, features, sums);
    for (number, entry) in entries.iter_mut().enumerate() {
        let [first, second, third] = match values {
            Values::Float(all) => geometry.keys(features, all.get(number * columns..).unwrap_or_default()),
            Values::Integer(all) => geometry.keys(features, all.get(number * columns..).unwrap_or_default()),
        };
        *entry = [number as u32, first, second, third];
    }
    heap::sort(entries);
    let Geometry { scale, shift, factor, slack } = geometry;
    *header = [LAYOUT, 0, model_checksum, scale.to_bits(), shift, factor, slack, 0, 0];
    Ok(words)
}

#[inline(never)]
fn seal(words: &mut [u32], visited: u32, measured: u32) {
    if let Some([.., first, second]) = words.first_chunk_mut::<HEADER_WORDS>() {
        (*first, *second) = (visited, measured);
    }
    let checksum = checksum(words);
    if let [_, stored, ..] = words {
        *stored = checksum;
    }
}
