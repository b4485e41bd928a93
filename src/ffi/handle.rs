//! What `dxk_roc`, `dxk_grid` and `dxk_scaler` really hold.

use super::boundary::*;
use crate::roc::{GridAccumulator, GridBin, RocAccumulator, RocBin};
use crate::simulate::{Moments, Scaler};
use crate::{Error, Result};
use core::slice;

/// The caller's storage as elements of type `B`, which is made of whole words and takes any bits. It is
/// reached only while it is borrowed, or through a [`Handle`] that is initialised.
pub(super) struct Storage<B> {
    start: *mut B,
    len: usize,
}

impl<B> Storage<B> {
    #[inline(always)]
    pub fn of(elements: &mut [B]) -> Self {
        Self { start: elements.as_mut_ptr(), len: elements.len() }
    }

    #[inline(always)]
    pub fn new(storage: &mut [u64], len: usize) -> Result<Self> {
        const { assert!(align_of::<B>() == align_of::<u64>()) };
        let fits = len <= size_of_val(storage) / size_of::<B>();
        if fits { Ok(Self { start: storage.as_mut_ptr().cast(), len }) } else { Err(Error::BufferTooShort) }
    }
}

impl<B> AsRef<[B]> for Storage<B> {
    #[inline(always)]
    fn as_ref(&self) -> &[B] {
        // SAFETY: a constructor took these elements from a checked buffer, which the caller keeps alive.
        unsafe { slice::from_raw_parts(self.start, self.len) }
    }
}

impl<B> AsMut<[B]> for Storage<B> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [B] {
        // SAFETY: as above; a handle is lent mutably only if nothing else in the call overlaps its storage.
        unsafe { slice::from_raw_parts_mut(self.start, self.len) }
    }
}

/// An accumulator that says whether it was initialised. A `LAYOUT` is a pattern that Thumb-2 compares
/// in one instruction, and that no `memset` writes.
#[repr(C)]
pub(super) struct Handle<T, const LAYOUT: u32> {
    layout: u32,
    inner: T,
}

pub(super) type RocHandle = Handle<RocAccumulator<Storage<RocBin>>, 0xD300_D300>;
pub(super) type GridHandle = Handle<GridAccumulator<Storage<GridBin>>, 0xD500_D500>;
pub(super) type ScalerHandle = Handle<Scaler<Storage<Moments>>, 0xD700_D700>;

impl<T, const LAYOUT: u32> Handle<T, LAYOUT> {
    #[inline(always)]
    pub fn new(inner: T) -> Self {
        Self { layout: LAYOUT, inner }
    }

    #[inline(always)]
    pub fn get(&self) -> Result<&T> {
        if self.layout == LAYOUT { Ok(&self.inner) } else { Err(Error::InvalidObject) }
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> Result<&mut T> {
        if self.layout == LAYOUT { Ok(&mut self.inner) } else { Err(Error::InvalidObject) }
    }
}

/// A handle in a call that has no other pointer. Its storage was checked against it at `init`, so
/// there is nothing left for that storage to overlap.
#[repr(transparent)]
pub(super) struct Trusted<H>(pub H);

/// Runs `quick` if `handle` is sound and initialised, and says whether it took the sample. With one way
/// out for all else, the counted path needs few registers.
///
/// # Safety
/// The pointer contract.
#[inline(always)]
pub(super) unsafe fn try_quickly<T, const LAYOUT: u32>(
    handle: *mut Trusted<Handle<T, LAYOUT>>,
    quick: impl FnOnce(&mut T) -> bool,
) -> bool
where
    Trusted<Handle<T, LAYOUT>>: Input,
{
    // SAFETY: the pointer contract; the handle is lent only after its region passed the check.
    unsafe {
        if !modify(handle).regions().are_sound() {
            return false;
        }
        let Trusted(handle) = modify(handle).lend();
        handle.layout == LAYOUT && quick(&mut handle.inner)
    }
}

plain_inputs!(Trusted<RocHandle>, Trusted<GridHandle>);

macro_rules! handles {
    ($($handle:ty),+) => {$(
        // SAFETY: a handle holds numbers and one raw pointer, whose elements `storage` lists.
        unsafe impl Input for $handle {
            type Storage = Region;

            #[inline(always)]
            fn storage(&self, access: Access) -> Region {
                let Storage { start, len } = self.inner.storage;
                Region::new(start, if self.get().is_ok() { len } else { 0 }, access)
            }
        }
    )+};
}
handles!(RocHandle, GridHandle, ScalerHandle);
