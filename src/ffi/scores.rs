//! A buffer of scores or measurements of any type, so that the variants of a call share one body.

use super::boundary::*;
use crate::cutoff::Scores;
use crate::measurements::Values;

/// A pointer and a count, not yet checked.
#[derive(Clone, Copy)]
pub(super) enum AnyScores {
    F32(*const f32, usize),
    F64(*const f64, usize),
    Codes(*const i32, usize),
}

impl AnyScores {
    pub fn count(self) -> usize {
        let (Self::F32(_, count) | Self::F64(_, count) | Self::Codes(_, count)) = self;
        count
    }
}

impl Argument for AnyScores {
    type Regions = Region;
    type Lent = Scores<'static>;

    #[inline(always)]
    unsafe fn regions(self) -> Region {
        match self {
            Self::F32(start, count) => Region::new(start, count, Access::Read),
            Self::F64(start, count) => Region::new(start, count, Access::Read),
            Self::Codes(start, count) => Region::new(start, count, Access::Read),
        }
    }

    #[inline(never)]
    unsafe fn lend(self) -> Self::Lent {
        // SAFETY: the caller's duties pass to the slice, whose region is the one above.
        unsafe {
            match self {
                Self::F32(start, count) => Scores::F32(read_slice(start, count).lend()),
                Self::F64(start, count) => Scores::F64(read_slice(start, count).lend()),
                Self::Codes(start, count) => Scores::Codes(read_slice(start, count).lend()),
            }
        }
    }
}

/// Floats or doubles, not yet checked.
#[derive(Clone, Copy)]
pub(super) enum AnyValues {
    F32(*const f32, usize),
    F64(*const f64, usize),
}

impl Argument for AnyValues {
    type Regions = Region;
    type Lent = Values<'static>;
    const HAS_BUFFERS: bool = true;

    #[inline(always)]
    unsafe fn regions(self) -> Region {
        match self {
            Self::F32(start, count) => Region::new(start, count, Access::Read),
            Self::F64(start, count) => Region::new(start, count, Access::Read),
        }
    }

    #[inline(never)]
    unsafe fn lend(self) -> Self::Lent {
        // SAFETY: the caller's duties pass to the slice, whose region is the one above.
        unsafe {
            match self {
                Self::F32(start, count) => Values::Single(read_slice(start, count).lend()),
                Self::F64(start, count) => Values::Double(read_slice(start, count).lend()),
            }
        }
    }
}
