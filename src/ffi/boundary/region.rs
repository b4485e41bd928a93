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
///
/// It is not 8, 16 or 32 bytes long: such constants share one section, which a linker must keep whole.
struct Element {
    /// The most elements that a buffer can have.
    most: usize,
    size: u16,
    alignment_mask: u8,
    access: Access,
    /// The value that a failed call leaves in an output; NULL for all other regions.
    invalid: *const u8,
}

impl Element {
    const fn of<T>(access: Access, invalid: *const T) -> Self {
        assert!(size_of::<T>() <= u16::MAX as usize);
        Self {
            most: isize::MAX as usize / size_of::<T>(),
            size: size_of::<T>() as u16,
            alignment_mask: (align_of::<T>() - 1) as u8,
            access,
            invalid: invalid.cast(),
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

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The length in bytes, of a region that passed its check.
    #[inline(always)]
    fn bytes(&self) -> usize {
        self.count.wrapping_mul(self.element.size.into())
    }

    #[inline(always)]
    pub(super) fn check(&self) -> Result<()> {
        if self.start.is_null() {
            Err(Error::Null)
        } else if self.start.addr() & usize::from(self.element.alignment_mask) != 0 {
            Err(Error::Misaligned)
        } else if self.count > self.element.most {
            Err(Error::Length)
        } else {
            Ok(())
        }
    }

    /// The test of whether another region shares a byte with this one, which passed its check.
    /// Neither may be empty.
    #[inline(always)]
    fn overlap_test(&self) -> impl Fn(&Self) -> bool {
        let reach = self.bytes().wrapping_sub(1);
        let last = self.start.addr().wrapping_add(reach);
        #[inline(always)]
        move |other| {
            // A length that no buffer could have counts as one element.
            let other =
                Self { count: if other.count <= other.element.most { other.count } else { 1 }, ..*other };
            // -own_bytes < offset < other_bytes, as one unsigned comparison.
            last.wrapping_sub(other.start.addr()) < other.bytes().wrapping_add(reach)
        }
    }

    #[inline(always)]
    fn clashes(&self, other: &Self) -> bool {
        (self.element.access == Access::Write || other.element.access == Access::Write)
            && self.overlap_test()(other)
    }

    /// What this overlaps among the other `regions`.
    #[inline(never)]
    fn overlap(&self, regions: &[Region]) -> Overlap {
        let mut found = Overlap::Nothing;
        let overlaps = self.overlap_test();
        for other in regions {
            if !other.is_empty() && overlaps(other) && !ptr::eq(self, other) {
                if other.element.invalid.is_null() {
                    return Overlap::Contents;
                }
                found = Overlap::Outputs;
            }
        }
        found
    }
}

#[derive(PartialEq)]
#[repr(usize)]
enum Overlap {
    Nothing,
    Outputs,
    /// An object or an input, which not even a failure may write over.
    Contents,
}

/// Names the last region's own fault, or else an overlap. An empty region has neither.
#[inline(never)]
pub fn examine(regions: &[Region]) -> Result<()> {
    let mut verdict = Ok(());
    for region in regions.iter().rev() {
        if !region.is_empty() {
            region.check()?;
            // Readers may share memory, so only a writer needs comparing with the rest.
            if region.element.access == Access::Write && region.overlap(regions) != Overlap::Nothing {
                verdict = Err(Error::Overlap);
            }
        }
    }
    verdict
}

/// Fills each output with its invalid value, unless that would write over an object or an input.
///
/// # Safety
/// The pointer contract, and no reference into the regions is live.
#[inline(always)]
pub unsafe fn invalidate(regions: &[Region]) {
    for region in regions {
        let &Element { invalid, size, .. } = region.element;
        if invalid.is_null() || region.check().is_err() || region.overlap(regions) == Overlap::Contents {
            continue;
        }
        let mut source = 0;
        for offset in 0..region.bytes() {
            // SAFETY: the output is writable for `count` elements, and `invalid` is one element.
            // Bytes are copied, padding included, so that small firmware links no `memcpy` for this.
            unsafe { ptr::copy_nonoverlapping(invalid.add(source), region.start.cast_mut().add(offset), 1) };
            source = if source + 1 == usize::from(size) { 0 } else { source + 1 };
        }
    }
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
