//! One sample at a time.

use super::model::{dxk_knn, dxk_knn_i16};
use super::raw::{Handle, Listed, lend, lend_mut, region};
use super::request::{NO_INDEX, Request};
use crate::ffi::boundary::*;
use crate::ffi::status::dxk_status;
use crate::knn::contents::Width;
use crate::knn::{Element, Poll, Vote};
use crate::{Error, Result};

/// One of the K nearest rows.
#[repr(C)]
pub struct dxk_neighbour {
    /// Its position in the model, from 0; UINT32_MAX if the call failed.
    pub row: u32,
    /// The square of its distance from the scaled sample.
    pub squared_distance: f32,
}

/// As dxk_neighbour, for a dxk_knn_i16.
#[repr(C)]
pub struct dxk_neighbour_i16 {
    /// Its position in the model, from 0; UINT32_MAX if the call failed.
    pub row: u32,
    /// The square of its distance from the scaled sample.
    pub squared_distance: u32,
}

outputs!(
    dxk_neighbour = dxk_neighbour { row: u32::MAX, squared_distance: f32::NAN },
    dxk_neighbour_i16 = dxk_neighbour_i16 { row: u32::MAX, squared_distance: u32::MAX },
);

/// Checks and scales `sample`, and lets its nearest rows vote. `shares` gets each class's share of the
/// votes, by label, so it needs `class_count` elements. `scratch` needs DXK_KNN_SCRATCH_WORDS.
///
/// A bad sample gets DXK_ERR_NOT_FINITE or DXK_ERR_OUT_OF_RANGE, or DXK_ERR_NUMERIC_RANGE if overflow or
/// underflow could have changed the vote. Also fails with DXK_ERR_LENGTH unless `sample_len` is `input_count`,
/// and with DXK_ERR_BUFFER_TOO_SHORT, DXK_ERR_INVALID_K or DXK_ERR_INVALID_OBJECT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_query(
    model: *const dxk_knn,
    sample: *const f32,
    sample_len: usize,
    scratch: *mut u32,
    scratch_len: usize,
    vote: *mut Vote,
    shares: *mut f32,
    shares_len: usize,
) -> dxk_status {
    let request = Request::new(
        model.into(),
        NO_INDEX,
        (sample, sample_len),
        (scratch, scratch_len),
        (vote, 1),
        (shares, shares_len),
    );
    // SAFETY: the pointer contract.
    unsafe { request.single::<f32, false>() }
}

/// As dxk_knn_query, with each class's number of votes: its share is that over `vote->voters`.
/// Squared distances saturate at UINT32_MAX.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_query_i16(
    model: *const dxk_knn_i16,
    sample: *const i16,
    sample_len: usize,
    scratch: *mut u32,
    scratch_len: usize,
    vote: *mut Vote,
    counts: *mut u32,
    counts_len: usize,
) -> dxk_status {
    let request = Request::new(
        model.into(),
        NO_INDEX,
        (sample, sample_len),
        (scratch, scratch_len),
        (vote, 1),
        (counts, counts_len),
    );
    // SAFETY: the pointer contract.
    unsafe { request.single::<i16, false>() }
}

/// As dxk_knn_query, with the same results, but faster wherever the rows have structure. Also fails with
/// DXK_ERR_INCOMPATIBLE for another model's index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_index_query(
    model: *const dxk_knn,
    index: *const u32,
    index_len: usize,
    sample: *const f32,
    sample_len: usize,
    scratch: *mut u32,
    scratch_len: usize,
    vote: *mut Vote,
    shares: *mut f32,
    shares_len: usize,
) -> dxk_status {
    let request = Request::new(
        model.into(),
        (index, index_len),
        (sample, sample_len),
        (scratch, scratch_len),
        (vote, 1),
        (shares, shares_len),
    );
    // SAFETY: the pointer contract.
    unsafe { request.single::<f32, true>() }
}

/// As dxk_knn_query_i16, with an index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_index_query_i16(
    model: *const dxk_knn_i16,
    index: *const u32,
    index_len: usize,
    sample: *const i16,
    sample_len: usize,
    scratch: *mut u32,
    scratch_len: usize,
    vote: *mut Vote,
    counts: *mut u32,
    counts_len: usize,
) -> dxk_status {
    let request = Request::new(
        model.into(),
        (index, index_len),
        (sample, sample_len),
        (scratch, scratch_len),
        (vote, 1),
        (counts, counts_len),
    );
    // SAFETY: the pointer contract.
    unsafe { request.single::<i16, true>() }
}

/// Writes the K rows nearest to `sample`, nearest first. Of rows at one distance, the earlier come first.
/// Fails as dxk_knn_query does, and with DXK_ERR_NUMERIC_RANGE if one of these distances is out of range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_neighbours(
    model: *const dxk_knn,
    sample: *const f32,
    sample_len: usize,
    scratch: *mut u32,
    scratch_len: usize,
    neighbours: *mut dxk_neighbour,
    neighbours_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        Listing {
            model: model.into(),
            sample: (sample.cast(), sample_len),
            scratch: (scratch, scratch_len),
            out: (neighbours.cast(), neighbours_len),
        }
        .run::<f32>()
    }
}

/// As dxk_knn_neighbours.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_neighbours_i16(
    model: *const dxk_knn_i16,
    sample: *const i16,
    sample_len: usize,
    scratch: *mut u32,
    scratch_len: usize,
    neighbours: *mut dxk_neighbour_i16,
    neighbours_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        Listing {
            model: model.into(),
            sample: (sample.cast(), sample_len),
            scratch: (scratch, scratch_len),
            out: (neighbours.cast(), neighbours_len),
        }
        .run::<i16>()
    }
}

/// The arguments of a call for neighbours. Both types of neighbour are two words.
struct Listing {
    model: Handle,
    sample: (*const u8, usize),
    scratch: (*mut u32, usize),
    out: (*mut [u32; 2], usize),
}

impl Listing {
    #[inline(always)]
    unsafe fn run<T: Element>(&self) -> dxk_status {
        // SAFETY: the pointer contract; the arguments are lent only after their regions passed the check.
        unsafe {
            if let status @ 1.. = self.settle(Ok(())) {
                return status;
            }
            let (model, sample) = (self.model.view::<T>(), lend((self.sample.0.cast(), self.sample.1)));
            self.settle(model.query(sample, lend_mut(self.scratch)).and_then(Poll::sorted).and_then(
                |neighbours| {
                    let out = lend_mut(self.out).get_mut(..neighbours.len()).ok_or(Error::BufferTooShort)?;
                    out.copy_from_slice(neighbours);
                    Ok(())
                },
            ))
        }
    }

    /// The status of a fault in the arguments, or else of `result`. A failure invalidates the output.
    #[inline(never)]
    unsafe fn settle(&self, result: Result<()>) -> dxk_status {
        // SAFETY: the pointer contract; nothing is lent.
        unsafe {
            let out = match self.model.width {
                Width::Float => output_slice(self.out.0.cast::<dxk_neighbour>(), self.out.1).regions(),
                Width::Integer => output_slice(self.out.0.cast::<dxk_neighbour_i16>(), self.out.1).regions(),
            };
            let sample = region(self.model.width, self.sample.0, self.sample.1);
            let scratch = Region::new(self.scratch.0, self.scratch.1, Access::Write);
            call((self.model.regions(), Listed(Both(sample, Both(scratch, out)))), |_| {
                self.model.check_layout().and(result)
            })
        }
    }
}
