//! The memory that a call touches, and the checks on it.

use super::Output;
use crate::{Error, Result};
use core::{ptr, slice};

/// Whether a call writes a region.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

/// What a region holds. One constant serves every region of a type and access.
struct Element {
    size: usize,
    /// The most elements that a buffer can have.
    most: usize,
    alignment_mask: u8,
    access: Access,
    /// The value that a failed call leaves in an output; NULL for all other regions.
    invalid: *const u8,
    /// Constants of 16 or 32 bytes share one section, which a linker must keep whole.
    _odd_size: usize,
}

impl Element {
    const fn of<T>(access: Access, invalid: *const T) -> Self {
        let (size, alignment_mask) = (size_of::<T>(), (align_of::<T>() - 1) as u8);
        Self {
            size,
            most: isize::MAX as usize / size,
            alignment_mask,
            access,
            invalid: invalid.cast(),
            _odd_size: 0,
        }
    }
}

/// A run of elements in the caller's memory, not yet checked.
#[derive(Clone, Copy)]
pub struct Region {
    start: *const u8,
    count: usize,
    element: &'static Element,
}

impl Region {
    #[inline(always)]
    pub fn new<T>(start: *const T, count: usize, access: Access) -> Self {
        let element = match access {
            Access::Read => const { &Element::of::<T>(Access::Read, ptr::null()) },
            Access::Write => const { &Element::of::<T>(Access::Write, ptr::null()) },
        };
        Self { start: start.cast(), count, element }
    }

    #[inline(always)]
    pub(super) fn output<T: Output>(start: *mut T, count: usize) -> Self {
        let element = const { &Element::of::<T>(Access::Write, T::INVALID) };
        Self { start: start.cast_const().cast(), count, element }
    }

    /// The length in bytes, unless no buffer could be that long.
    #[inline(always)]
    fn bytes(&self) -> Option<usize> {
        (self.count <= self.element.most).then(|| self.count.wrapping_mul(self.element.size))
    }

    #[inline(always)]
    pub(super) fn check(&self) -> Result<()> {
        if self.start.is_null() {
            Err(Error::Null)
        } else if self.start.addr() & usize::from(self.element.alignment_mask) != 0 {
            Err(Error::Misaligned)
        } else {
            self.bytes().map(drop).ok_or(Error::Length)
        }
    }

    #[inline(always)]
    fn overlaps(&self, other: &Self) -> bool {
        // A length that no buffer could have counts as one element.
        let own_bytes = self.bytes().unwrap_or(self.element.size);
        let other_bytes = other.bytes().unwrap_or(other.element.size);
        // -own_bytes < offset < other_bytes, as one unsigned comparison.
        let offset = self.start.addr().wrapping_sub(other.start.addr());
        offset.wrapping_add(own_bytes).wrapping_sub(1) < own_bytes.wrapping_add(other_bytes).wrapping_sub(1)
    }

    #[inline(always)]
    fn clashes(&self, other: &Self) -> bool {
        (self.element.access == Access::Write || other.element.access == Access::Write)
            && self.overlaps(other)
    }
}

/// Names a fault in the regions; an empty one has none. With `invalidate`, also fills each output
/// with its invalid value, unless that would write over an object or an input.
///
/// One function does both, since every program that calls the library links it.
///
/// # Safety
/// With `invalidate`: the pointer contract, and no reference into the regions is live.
#[inline(never)]
pub unsafe fn examine(regions: &[Region], invalidate: bool) -> Result<()> {
    let mut verdict = Ok(());
    for region in regions.iter().filter(|region| region.count != 0) {
        if let Err(fault) = region.check() {
            verdict = Err(fault);
            continue;
        }
        let mut invalid = if invalidate { region.element.invalid } else { ptr::null() };
        for other in regions {
            if !ptr::eq(region, other) && other.count != 0 && region.clashes(other) {
                verdict = verdict.and(Err(Error::Overlap));
                if other.element.invalid.is_null() {
                    invalid = ptr::null();
                }
            }
        }
        if !invalid.is_null() {
            let size = region.element.size;
            let mut source = 0;
            for offset in 0..region.count * size {
                // SAFETY: the output is writable for `count` elements, and `invalid` is one element.
                // Bytes are copied, padding included, so that small firmware links no `memcpy` for this.
                unsafe {
                    ptr::copy_nonoverlapping(invalid.add(source), region.start.cast_mut().add(offset), 1)
                };
                source = if source + 1 == size { 0 } else { source + 1 };
            }
        }
    }
    verdict
}

/// A list of regions whose length is in its type, so that inline checks unroll.
///
/// # Safety
/// The type consists of [`Region`]s alone, laid out as an array of them.
pub unsafe trait Regions: Copy {
    /// Stands in for memory that a call does not have.
    const NONE: Self;

    /// Whether none of these clashes with `other`.
    fn spare(&self, other: &Region) -> bool;

    /// Whether none of these clashes with any of `others`.
    fn spare_all(&self, others: &impl Regions) -> bool;

    /// Whether [`examine`] would pass, with no pointer NULL.
    fn are_sound(&self) -> bool;

    #[inline(always)]
    fn as_slice(&self) -> &[Region] {
        let count = size_of::<Self>() / size_of::<Region>();
        let start = if count == 0 { ptr::dangling() } else { ptr::from_ref(self).cast() };
        // SAFETY: by this trait's contract, `self` is `count` regions.
        unsafe { slice::from_raw_parts(start, count) }
    }
}

// SAFETY: no regions, and no bytes.
unsafe impl Regions for () {
    const NONE: Self = ();

    #[inline(always)]
    fn spare(&self, _: &Region) -> bool {
        true
    }

    #[inline(always)]
    fn spare_all(&self, _: &impl Regions) -> bool {
        true
    }

    #[inline(always)]
    fn are_sound(&self) -> bool {
        true
    }
}

// SAFETY: one region.
unsafe impl Regions for Region {
    const NONE: Self =
        Self { start: ptr::dangling(), count: 0, element: &Element::of::<u8>(Access::Read, ptr::null()) };

    #[inline(always)]
    fn spare(&self, other: &Region) -> bool {
        !self.clashes(other)
    }

    #[inline(always)]
    fn spare_all(&self, others: &impl Regions) -> bool {
        others.spare(self)
    }

    #[inline(always)]
    fn are_sound(&self) -> bool {
        self.check().is_ok()
    }
}

/// Two lists, one after the other.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Both<A, B>(pub A, pub B);

// SAFETY: `repr(C)` puts two arrays of regions end to end, and neither needs padding.
unsafe impl<A: Regions, B: Regions> Regions for Both<A, B> {
    const NONE: Self = Self(A::NONE, B::NONE);

    #[inline(always)]
    fn spare(&self, other: &Region) -> bool {
        self.0.spare(other) && self.1.spare(other)
    }

    #[inline(always)]
    fn spare_all(&self, others: &impl Regions) -> bool {
        self.0.spare_all(others) && self.1.spare_all(others)
    }

    #[inline(always)]
    fn are_sound(&self) -> bool {
        self.0.are_sound() && self.1.are_sound() && self.0.spare_all(&self.1)
    }
}
