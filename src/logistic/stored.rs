//! What the three models share: their shape, their place in a buffer of words, their checks and
//! their checksum.

use super::{LogisticI16, Softmax};
use crate::inputs::{Interaction, Range};
use crate::wire::{self, Writer};
use crate::{Error, Result};
use bytemuck::Pod;
use core::slice::{self, ChunksExact};

/// The words of storage that hold any model of this size. A two-class model counts as 1 class.
/// `interactions` includes those that centring adds; see [`Coefficients::words`](super::Coefficients::words).
pub const fn words(classes: usize, inputs: usize, interactions: usize) -> usize {
    let per_class = inputs.saturating_add(interactions).saturating_add(1);
    let shared = inputs.saturating_mul(3).saturating_add(interactions.saturating_mul(4));
    classes.saturating_mul(per_class).saturating_add(shared)
}

/// How many of each part a model has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Shape {
    pub classes: usize,
    pub inputs: usize,
    pub interactions: usize,
    /// 0, or as many as the inputs.
    pub centres: usize,
    /// 0, or as many as the inputs.
    pub ranges: usize,
    /// The shift of an integer model; `None` for a float one.
    pub shift: Option<u8>,
}

impl Shape {
    pub fn is_possible(&self) -> bool {
        let most = if self.shift.is_some() { LogisticI16::MAX_INPUTS } else { u16::MAX.into() };
        let is_integer_model =
            |shift| shift <= LogisticI16::MAX_SHIFT && self.classes == 1 && self.centres == 0;
        (1..=u8::MAX.into()).contains(&self.classes)
            && (1..=most).contains(&self.inputs)
            && self.interactions <= most
            && (self.centres == 0 || self.centres == self.inputs)
            && (self.ranges == 0 || self.ranges == self.inputs)
            && self.shift.is_none_or(is_integer_model)
    }

    pub fn weights(&self) -> usize {
        self.classes * (self.inputs + self.interactions)
    }

    /// The words of each part of a possible shape: intercepts, weights, centres, ranges, interactions.
    pub fn part_words(&self) -> [usize; 5] {
        let weights = if self.shift.is_some() { self.weights().div_ceil(2) } else { self.weights() };
        [self.classes, weights, self.centres, 2 * self.ranges, 4 * self.interactions]
    }

    pub fn words(&self) -> usize {
        self.part_words().iter().sum()
    }

    /// The model whose parts lie end to end in `storage`.
    pub fn view<'a>(&self, mut storage: &'a [u32], checksum: u32) -> Stored<'a> {
        let [intercepts, weights, centres, ranges, interactions] =
            self.part_words().map(|words| storage.split_off(..words).unwrap_or_default());
        let weight_bytes = self.weights() * if self.shift.is_some() { 2 } else { 4 };
        let weights = cast(weights).get(..weight_bytes).unwrap_or_default();
        let (centres, ranges, interactions) = (cast(centres), cast(ranges), cast(interactions));
        Stored { shift: self.shift, intercepts, weights, centres, ranges, interactions, checksum }
    }

    /// The same parts, to be written.
    pub fn carve<'a>(&self, storage: &'a mut [u32]) -> Result<[&'a mut [u32]; 5]> {
        let mut storage = storage.get_mut(..self.words()).ok_or(Error::BufferTooShort)?;
        Ok(self.part_words().map(|words| storage.split_off_mut(..words).unwrap_or_default()))
    }
}

/// A model of any kind.
#[derive(Clone, Copy)]
pub(crate) struct Stored<'a> {
    pub shift: Option<u8>,
    /// The bits of `f32`, or with a shift of `i32`.
    pub intercepts: &'a [u32],
    /// The bytes of `f32`, or with a shift of `i16`.
    pub weights: &'a [u8],
    pub centres: &'a [f32],
    pub ranges: &'a [Range],
    pub interactions: &'a [Interaction],
    pub checksum: u32,
}

impl<'a> Stored<'a> {
    pub fn shape(&self) -> Shape {
        let (classes, interactions) = (self.intercepts.len(), self.interactions.len());
        let inputs = self.weight_count().checked_div(classes).unwrap_or(0).saturating_sub(interactions);
        let (centres, ranges) = (self.centres.len(), self.ranges.len());
        Shape { classes, inputs, interactions, centres, ranges, shift: self.shift }
    }

    fn weight_count(&self) -> usize {
        self.weights.len() / if self.shift.is_some() { 2 } else { 4 }
    }

    /// Checks that the parts fit together, so that no sample can get `InvalidObject`.
    pub fn check_layout(&self) -> Result<()> {
        let shape = self.shape();
        let fits = shape.is_possible()
            && shape.weights() == self.weight_count()
            && self.interactions.iter().all(|interaction| interaction.fits(shape.inputs));
        if fits { Ok(()) } else { Err(Error::InvalidObject) }
    }

    pub fn verify(&self) -> Result<()> {
        if self.checked_checksum()? == self.checksum { Ok(()) } else { Err(Error::Checksum) }
    }

    #[cfg(feature = "ffi")]
    pub fn verify_if_it_has_a_checksum(&self) -> Result<()> {
        self.verify()
            .or_else(|error| if error == Error::Checksum && self.checksum == 0 { Ok(()) } else { Err(error) })
    }

    /// The checksum of the contents, if they are possible.
    pub fn checked_checksum(&self) -> Result<u32> {
        self.check_layout()?;
        let is_integer = self.shift.is_some();
        let floats = [cast(self.intercepts), cast(self.weights), self.centres];
        let are_numbers = is_integer || floats.iter().all(|part| part.iter().all(|value| value.is_finite()));
        let is_possible = are_numbers && self.ranges.iter().all(|range| is_possible_range(range, is_integer));
        if is_possible { Ok(self.compute_checksum()) } else { Err(Error::InvalidObject) }
    }

    pub fn compute_checksum(&self) -> u32 {
        wire::checksum(|writer| self.write_contents(writer))
    }

    /// All but the checksum, as a snapshot holds it.
    pub fn write_contents(&self, writer: &mut Writer<'_>) {
        let Shape { classes, inputs, interactions, centres, ranges, shift } = self.shape();
        let counts = [classes, inputs, interactions, centres, ranges, shift.unwrap_or(0).into()];
        // A count that is too large becomes one that no loader accepts.
        writer.put_all(&counts.map(|count| u32::try_from(count).unwrap_or(u32::MAX)));
        writer.put_all(self.intercepts);
        match shift {
            Some(_) => writer.put_all::<u16>(cast(self.weights)),
            None => writer.put_all::<u32>(cast(self.weights)),
        }
        writer.put_all::<u32>(cast(self.centres));
        writer.put_all::<u32>(cast(self.ranges));
        writer.put_all::<u16>(cast(self.interactions));
    }

    pub fn as_softmax(&self) -> Softmax<'a> {
        let Self { centres, ranges, interactions, checksum, .. } = *self;
        let (intercepts, weights) = (cast(self.intercepts), cast(self.weights));
        Softmax { intercepts, weights, centres, ranges, interactions, checksum }
    }

    pub fn as_i16(&self) -> LogisticI16<'a> {
        let Self { ranges, interactions, checksum, .. } = *self;
        let intercept = self.intercepts.first().map_or(0, |&bits| bits as i32);
        let (shift, weights) = (self.shift.unwrap_or(0), cast(self.weights));
        LogisticI16 { intercept, shift, weights, ranges, interactions, checksum }
    }
}

impl<'a> Softmax<'a> {
    pub(crate) fn stored(&self) -> Stored<'a> {
        let Self { centres, ranges, interactions, checksum, .. } = *self;
        let (intercepts, weights) = (cast(self.intercepts), cast(self.weights));
        Stored { shift: None, intercepts, weights, centres, ranges, interactions, checksum }
    }
}

impl LogisticI16<'_> {
    pub(crate) fn stored(&self) -> Stored<'_> {
        let Self { ranges, interactions, checksum, .. } = *self;
        let (intercepts, weights) = (cast(slice::from_ref(&self.intercept)), cast(self.weights));
        Stored { shift: Some(self.shift), intercepts, weights, centres: &[], ranges, interactions, checksum }
    }
}

pub(crate) fn is_possible_range(range: &Range, is_integer: bool) -> bool {
    if is_integer { range.has_codes() } else { range.is_ordered() }
}

/// The same bytes as another type, for which the callers' slices are always aligned.
pub(crate) fn cast<A: Pod, B: Pod>(part: &[A]) -> &[B] {
    bytemuck::try_cast_slice(part).unwrap_or_default()
}

/// As [`cast`].
pub(crate) fn cast_mut<A: Pod, B: Pod>(part: &mut [A]) -> &mut [B] {
    bytemuck::try_cast_slice_mut(part).unwrap_or_default()
}

/// A batch's samples, and the part of `scores` that they fill.
#[inline(always)]
pub(super) fn rows_in<'r, 's, T, S>(
    rows: &'r [T],
    inputs: usize,
    scores: &'s mut [S],
    scores_per_row: usize,
) -> Result<(ChunksExact<'r, T>, &'s mut [S])> {
    if inputs == 0 || !rows.len().is_multiple_of(inputs) {
        return Err(Error::Length);
    }
    let scores = scores.get_mut(..(rows.len() / inputs).saturating_mul(scores_per_row));
    Ok((rows.chunks_exact(inputs), scores.ok_or(Error::BufferTooShort)?))
}
