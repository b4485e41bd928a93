//! On a host, a batch of `f32` queries shares each pass over the rows.

use super::batch::{Outputs, Subjects};
use super::contents::Width;
use super::poll::decide;
use super::query::{Finder, Search};
use super::{Element, Model};
use crate::kernel::distance::Sink;
use crate::kernel::distance::lanes::{self, LANES, MOST_FEATURES, MOST_RANK};
use bytemuck::cast_slice;

/// The most scratch for each query of a tile. In all, a tile takes about 70 KB of stack.
const LANE_WORDS: usize = 512;

/// With fewer queries than this, most lanes would be idle.
const FEWEST: usize = LANES / 2;

/// A search whose element is known to be `f32`.
struct Lane<'a, 's, T>(Search<'a, 's, T>);

impl<T: Element> Sink<f32> for Lane<'_, '_, T> {
    #[inline(always)]
    fn accept(&mut self, number: usize, row: &[f32], distance: u32) -> u32 {
        self.0.accept(number, cast_slice(row), distance)
    }
}

impl<T: Element> Model<'_, T> {
    /// Answers as many of the subjects as tiles are faster for, which may be none.
    #[inline(always)]
    pub(super) fn answer_in_tiles(
        &self,
        finder: &impl Finder<T>,
        subjects: Subjects<'_, T>,
        outputs: &mut Outputs<'_>,
    ) {
        let fits =
            self.input_count <= MOST_FEATURES && self.k < MOST_RANK && self.scratch_len() <= LANE_WORDS;
        if T::WIDTH == Width::Float
            && fits
            && outputs.left() >= FEWEST
            && !finder.beats(&lanes::costs(self.input_count), self.k)
        {
            self.run_tiles(subjects, outputs);
        }
    }

    #[inline(never)]
    fn run_tiles(&self, subjects: Subjects<'_, T>, outputs: &mut Outputs<'_>) {
        #[repr(align(64))]
        struct Columns([[f32; LANES]; MOST_FEATURES]);
        let (mut scratch, mut columns) = ([0; LANE_WORDS * LANES], Columns([[0.0; LANES]; MOST_FEATURES]));
        let columns = columns.0.get_mut(..self.input_count).unwrap_or_default();
        // A row that is left out is still its own nearest.
        let rank = self.k + usize::from(matches!(subjects, Subjects::Rows { .. }));
        while outputs.left() >= FEWEST {
            let count = outputs.left().min(LANES);
            let mut searches = [const { None }; LANES];
            let lanes = searches.iter_mut().zip(scratch.chunks_exact_mut(self.scratch_len().max(1)));
            for (lane, (place, scratch)) in lanes.take(count).enumerate() {
                let Ok(search) = self.begin(subjects.get(outputs.done + lane, self.input_count), scratch)
                else {
                    continue;
                };
                columns
                    .iter_mut()
                    .zip(cast_slice(search.query))
                    .for_each(|(column, &value)| column[lane % LANES] = value);
                *place = Some(Lane(search));
            }
            lanes::scan(cast_slice(self.rows), columns, rank, &mut searches);
            for search in searches.iter_mut().take(count) {
                match search {
                    Some(Lane(Search { nearest, .. })) => {
                        outputs.push(decide(nearest, T::LOST).ok(), nearest.spilled)
                    }
                    None => outputs.push(None, &[]),
                }
            }
        }
    }
}
