//! What `dxk_curve` really holds: a link to an accumulator, or to sorted scratch memory.
//!
//! It keeps no counts of an accumulator's, so it cannot go stale as more samples arrive.

use crate::error::InPlace;
use crate::ffi::boundary::*;
use crate::ffi::handle::{GridHandle, RocHandle};
use crate::ffi::status::dxk_status;
use crate::roc::{Curve, Sorted};
use crate::{Direction, Error, Result};
use core::{ptr, slice};

const ROC: u32 = 0xD0C5_0101;
const GRID: u32 = 0xD0C5_0102;
const EXACT: u32 = 0xD0C5_0103;

#[repr(C)]
pub(super) struct Link {
    layout: u32,
    direction: u8,
    /// The accumulator; or the keys of the positives, then those of the negatives.
    parts: [(*const u64, usize); 2],
}

impl Link {
    const ZEROED: Self = Self { layout: 0, direction: 0, parts: [(ptr::null(), 0); 2] };

    pub fn to_roc(roc: *const RocHandle) -> Self {
        Self { layout: ROC, direction: 0, parts: [(roc.cast(), 0); 2] }
    }

    pub fn to_grid(grid: *const GridHandle) -> Self {
        Self { layout: GRID, direction: 0, parts: [(grid.cast(), 0); 2] }
    }

    pub fn to_sorted(sorted: Sorted<'_>, direction: Direction) -> Self {
        let parts = [sorted.positives, sorted.negatives].map(|keys| (keys.as_ptr(), keys.len()));
        Self { layout: EXACT, direction: direction as u8, parts }
    }

    /// # Safety
    /// The link's regions passed their check.
    #[inline(never)]
    pub unsafe fn curve(&self) -> Result<Curve<'_>> {
        let source = self.parts[0].0;
        // SAFETY: the layout says what the parts are, and their regions were checked. An empty part
        // is skipped by that check, so it is not made from its pointer.
        unsafe {
            match self.layout {
                ROC => Ok((*source.cast::<RocHandle>()).get()?.curve()),
                GRID => Ok((*source.cast::<GridHandle>()).get()?.curve()),
                EXACT => {
                    let keys = |(start, len)| if len == 0 { &[] } else { slice::from_raw_parts(start, len) };
                    let sorted = Sorted { positives: keys(self.parts[0]), negatives: keys(self.parts[1]) };
                    Ok(Curve::of_sorted(sorted, self.direction.try_into()?))
                }
                _ => Err(Error::InvalidObject),
            }
        }
    }
}

outputs!(Link = Link::ZEROED);

// SAFETY: a link holds integers and raw pointers, and `storage` lists all that they lead to.
unsafe impl Input for Link {
    type Storage = Both<Region, Region>;

    #[inline(never)]
    fn storage(&self, access: Access) -> Self::Storage {
        let [(first, first_len), (second, second_len)] = self.parts;
        // SAFETY: the caller keeps a curve's accumulator alive, as part of the pointer contract.
        unsafe {
            match self.layout {
                ROC => read(first.cast::<RocHandle>()).regions(),
                GRID => read(first.cast::<GridHandle>()).regions(),
                EXACT => Both(Region::new(first, first_len, access), Region::new(second, second_len, access)),
                _ => Regions::NONE,
            }
        }
    }
}

/// [`compute`], with the body given the curve that `link` leads to.
///
/// # Safety
/// The pointer contract.
#[inline(always)]
pub(super) unsafe fn analyse<T: Output>(
    link: *const Link,
    out: *mut T,
    body: impl FnOnce(&Curve<'_>) -> Result<T>,
) -> dxk_status {
    // SAFETY: the pointer contract; `compute` lends the link only once its regions are checked.
    unsafe { compute(read(link), out, |link| body(link.curve().in_place()?)) }
}
