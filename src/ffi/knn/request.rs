//! The arguments that all queries share, so that there is one copy of their checks.

use super::raw::{Handle, Listed, lend, lend_mut, region};
use crate::error::InPlace;
use crate::ffi::boundary::*;
use crate::ffi::status::{OK, dxk_status};
use crate::knn::contents::{SETTING_BYTES, Width};
use crate::knn::query::{Scan, Subject};
use crate::knn::{Element, LAYOUT_VERSION, Vote};
use crate::{Batch, Error, Result};
use core::ptr;

outputs!(Vote = Vote::INVALID);

/// cbindgen:ignore
pub struct Request {
    model: Handle,
    index: (*const u32, usize),
    samples: (*const u8, usize),
    scratch: (*mut u32, usize),
    votes: (*mut Vote, usize),
    /// Shares for a float model, and counts for an integer one.
    tallies: (*mut u32, usize),
}

/// The index of a query that has none.
/// cbindgen:ignore
pub const NO_INDEX: (*const u32, usize) = (ptr::dangling(), 0);

impl Request {
    #[inline(always)]
    pub fn new<T, S>(
        model: Handle,
        index: (*const u32, usize),
        samples: (*const T, usize),
        scratch: (*mut u32, usize),
        votes: (*mut Vote, usize),
        tallies: (*mut S, usize),
    ) -> Self {
        let (samples, tallies) = ((samples.0.cast(), samples.1), (tallies.0.cast(), tallies.1));
        Self { model, index, samples, scratch, votes, tallies }
    }

    /// # Safety
    /// The pointer contract, and `T` is the model's type.
    #[inline(always)]
    pub unsafe fn single<T: Element, const INDEXED: bool>(&self) -> dxk_status {
        // SAFETY: the pointer contract; the arguments are lent only after their regions passed a check.
        unsafe {
            // Beside a scan on a microcontroller, the short cut would not be worth its flash.
            let has_short_cut = INDEXED || cfg!(not(target_os = "none"));
            if !(has_short_cut && self.is_plainly_sound())
                && let status @ 1.. = self.settle(ptr::null_mut(), Ok(()))
            {
                return status;
            }
            match self.answer::<T, INDEXED>() {
                Ok(()) => OK,
                failure => self.settle(ptr::null_mut(), failure),
            }
        }
    }

    /// # Safety
    /// As for `single`.
    #[inline(always)]
    pub unsafe fn batch<T: Element, const INDEXED: bool>(&self, report: *mut Batch) -> dxk_status {
        // SAFETY: as above.
        unsafe {
            if let status @ 1.. = self.settle(report, Ok(())) {
                return status;
            }
            let model = self.model.view::<T>();
            let (samples, scratch) = (lend((self.samples.0.cast(), self.samples.1)), lend_mut(self.scratch));
            let (votes, counts) = (lend_mut(self.votes), lend_mut(self.tallies));
            let batch = if INDEXED {
                let parts = model.index_parts(lend(self.index));
                parts
                    .in_place()
                    .and_then(|parts| model.query_batch_with(parts, samples, scratch, votes, counts))
            } else {
                model.query_batch(samples, scratch, votes, counts)
            };
            if T::WIDTH == Width::Float && batch.is_ok() {
                self.turn_counts_to_shares(model.class_count);
            }
            self.report(report, &batch)
        }
    }

    #[inline(never)]
    unsafe fn report(&self, report: *mut Batch, batch: &Result<Batch>) -> dxk_status {
        // SAFETY: the caller checked the regions.
        unsafe {
            if let Ok(batch) = batch
                && !report.is_null()
            {
                report.write(*batch);
            }
            self.settle(report, batch.and_then(Batch::complete))
        }
    }

    #[inline(always)]
    unsafe fn answer<T: Element, const INDEXED: bool>(&self) -> Result<()> {
        // SAFETY: the caller checked the regions, the model's arrays among them.
        unsafe {
            let model = self.model.view::<T>();
            let (sample, scratch) = (lend((self.samples.0.cast(), self.samples.1)), lend_mut(self.scratch));
            model.check_query(scratch)?;
            if self.tallies.1 < model.class_count {
                return Err(Error::BufferTooShort);
            }
            let vote = if INDEXED {
                let parts = model.index_parts(lend(self.index));
                model.vote(parts.in_place()?, Subject::Sample(sample), scratch)
            } else {
                model.vote(&Scan, Subject::Sample(sample), scratch)
            }?;
            for class in 0..model.class_count {
                let count = *self.scratch.0.add(class);
                self.tallies.0.add(class).write(if T::WIDTH == Width::Float {
                    vote.decided_share(count).to_bits()
                } else {
                    count
                });
            }
            self.votes.0.write(vote);
            Ok(())
        }
    }

    #[inline(never)]
    unsafe fn turn_counts_to_shares(&self, classes: usize) {
        // SAFETY: the caller checked the regions, and a batch filled them.
        let (votes, mut counts) = unsafe { (lend_mut(self.votes), lend_mut(self.tallies).iter_mut()) };
        for vote in votes {
            counts.by_ref().take(classes).for_each(|count| *count = vote.share(*count).to_bits());
        }
    }

    /// The status of a fault in the arguments or the model's layout, or else of `result`. A failure invalidates the outputs.
    #[inline(never)]
    unsafe fn settle(&self, report: *mut Batch, result: Result<()>) -> dxk_status {
        // SAFETY: the pointer contract; nothing is lent.
        unsafe {
            let tallies = match self.model.width {
                Width::Float => output_slice(self.tallies.0.cast::<f32>(), self.tallies.1).regions(),
                Width::Integer => output_slice(self.tallies.0, self.tallies.1).regions(),
            };
            let read = Both(
                region(self.model.width, self.samples.0, self.samples.1),
                Region::new(self.index.0, self.index.1, Access::Read),
            );
            let scratch = Region::new(self.scratch.0, self.scratch.1, Access::Write);
            let outputs = Both(
                output_slice(self.votes.0, self.votes.1).regions(),
                Both(tallies, output_slice(report, (!report.is_null()).into()).regions()),
            );
            let arguments = Listed(Both(self.model.regions().0, Both(read, Both(scratch, outputs))));
            call(arguments, |_| self.model.check_layout().and(result))
        }
    }

    /// A short cut past `settle`, for one sample. It may turn down sound arguments, but never passes others.
    #[inline(never)]
    unsafe fn is_plainly_sound(&self) -> bool {
        // With counts below these, no length in bytes can wrap.
        const SMALL: usize = 1 << 26;
        const FEW: usize = 1 << 13;
        let (header, width) = (self.model.raw, self.model.width as usize);
        if header.is_null() || !header.is_aligned() {
            return false;
        }
        // SAFETY: the pointer contract.
        let model = unsafe { &*header };
        let (rows, features) = (model.row_count as usize, model.input_count as usize);
        let values = u64::from(model.row_count) * u64::from(model.input_count);
        let [scratch, vote, tallies] = [self.scratch.0.addr(), self.votes.0.addr(), self.tallies.0.addr()];
        if model.layout != LAYOUT_VERSION
            || values >= SMALL as u64
            || features >= FEW
            || rows | self.index.1 | self.samples.1 | self.scratch.1 | self.tallies.1 >= SMALL
            || (scratch | vote | tallies | self.index.0.addr() | model.ranges.addr()) & 3 != 0
            || (model.rows.addr() | self.samples.0.addr() | model.scales.addr()) & (width - 1) != 0
            || scratch == 0
            || vote == 0
            || tallies == 0
            || model.rows.is_null()
            || model.labels.is_null()
            || self.samples.0.is_null()
            || self.index.0.is_null()
        {
            return false;
        }
        let span = |start: usize, bytes: usize| [start, start.wrapping_add(bytes)];
        let apart = |a: [usize; 2], b: [usize; 2]| a[1] <= b[0] || b[1] <= a[0];
        let (scratch, tallies) = (span(scratch, 4 * self.scratch.1), span(tallies, 4 * self.tallies.1));
        let vote = span(vote, size_of::<Vote>());
        let read = [
            span(header.addr(), size_of_val(model)),
            span(model.rows.addr(), values as usize * width),
            span(model.labels.addr(), rows),
            span(model.scales.addr(), features * SETTING_BYTES),
            span(model.ranges.addr(), features * SETTING_BYTES),
            span(self.samples.0.addr(), self.samples.1 * width),
            span(self.index.0.addr(), 4 * self.index.1),
        ];
        for &input in &read {
            if !(apart(input, scratch) && apart(input, vote) && apart(input, tallies)) {
                return false;
            }
        }
        apart(scratch, vote) && apart(scratch, tallies) && apart(vote, tallies)
    }
}
