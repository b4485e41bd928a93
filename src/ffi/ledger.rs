//! The handle behind `dxk_multiclass` and `dxk_calibration`, and the calls that they share.

use super::boundary::*;
use super::status::dxk_status;
use crate::ledger::Ledger;
use crate::snapshot::{Kind, Load, save_as};
use crate::{Error, Result};

/// The caller's storage. It is reached only through a [`Handle`] whose regions passed their check.
pub(super) type Words = crate::kernel::Words<'static>;

/// Ends in the kind's number, so that one kind of handle cannot pass for the other.
const LAYOUT: u32 = 0xD01E_0100;

/// An accumulator `T`, which is a `Ledger<Words>` or a transparent wrapper of one.
#[repr(C)]
pub(super) struct Handle<T = Ledger<Words>> {
    layout: u32,
    inner: T,
}

/// An accumulator that C can hold.
///
/// # Safety
/// The type is `repr(transparent)` over `Ledger<Words>`.
pub(super) unsafe trait Held {
    const KIND: Kind;
}

impl<T: Held> Handle<T> {
    pub fn new(inner: T) -> Self {
        Self { layout: LAYOUT | T::KIND as u32, inner }
    }
}

impl Handle {
    #[inline(always)]
    fn region(&self, access: Access) -> Region {
        let is_initialised = self.layout & !0xFF == LAYOUT;
        let (start, len) =
            if is_initialised { self.inner.storage().raw() } else { (core::ptr::dangling_mut(), 0) };
        Region::new(start, len, access)
    }

    #[inline(always)]
    fn check(&self, kind: Kind) -> Result<()> {
        let is_whole = self.layout == LAYOUT | kind as u32 && self.inner.storage().raw().1 != 0;
        if is_whole { Ok(()) } else { Err(Error::InvalidObject) }
    }

    #[inline(always)]
    pub fn get<T: Held>(&self) -> Result<&T> {
        // SAFETY: by `Held`'s contract, a `T` is a ledger.
        self.check(T::KIND).map(|()| unsafe { &*(&raw const self.inner).cast() })
    }

    #[inline(always)]
    pub fn get_mut<T: Held>(&mut self) -> Result<&mut T> {
        // SAFETY: as above.
        self.check(T::KIND).map(|()| unsafe { &mut *(&raw mut self.inner).cast() })
    }
}

// SAFETY: a handle holds integers and one raw pointer, whose words `storage` lists.
unsafe impl Input for Handle {
    type Storage = Region;

    #[inline(never)]
    fn storage(&self, access: Access) -> Region {
        self.region(access)
    }
}

/// A handle whose checks are inline, for a call whose instructions are counted.
#[repr(transparent)]
pub(super) struct HotHandle(pub Handle);

// SAFETY: as for the handle.
unsafe impl Input for HotHandle {
    type Storage = Region;

    #[inline(always)]
    fn storage(&self, access: Access) -> Region {
        self.0.region(access)
    }
}

/// The size of the opaque C types, which is that of a handle where pointers are widest.
pub(super) const HANDLE_BYTES: usize = 56;
const _: () = assert!(size_of::<Handle>() <= HANDLE_BYTES && align_of::<Handle>() <= align_of::<u64>());

#[inline(never)]
pub(super) unsafe fn reset(handle: *mut Handle, kind: Kind) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { call(modify(handle), |handle| handle.check(kind).map(|()| handle.inner.reset())) }
}

/// What to do with a second accumulator.
pub(super) enum Combine {
    Merge,
    Copy,
}

#[inline(never)]
pub(super) unsafe fn combine(
    handle: *mut Handle,
    other: *const Handle,
    kind: Kind,
    how: Combine,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        call((modify(handle), read(other)), |(handle, other)| {
            handle.check(kind)?;
            other.check(kind)?;
            match how {
                Combine::Merge => handle.inner.merge(&other.inner),
                Combine::Copy => handle.inner.copy_from(&other.inner),
            }
        })
    }
}

#[inline(never)]
pub(super) unsafe fn refused(handle: *const Handle, out: *mut u64, kind: Kind) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute(read(handle), out, |handle| handle.check(kind).map(|()| handle.inner.refused)) }
}

#[inline(never)]
pub(super) unsafe fn tag(handle: *const Handle, out: *mut u32, kind: Kind) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute(read(handle), out, |handle| handle.check(kind).map(|()| handle.inner.tag)) }
}

#[inline(never)]
pub(super) unsafe fn save(
    handle: *const Handle,
    bytes: *mut u8,
    bytes_len: usize,
    written: *mut usize,
    kind: Kind,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        compute((read(handle), scratch(bytes, bytes_len)), written, |(handle, bytes)| {
            handle.check(kind)?;
            save_as(kind, bytes, |writer| handle.inner.write_payload(writer))
        })
    }
}

#[inline(always)]
pub(super) unsafe fn load<T: Held + Load>(
    handle: *mut Handle,
    bytes: *const u8,
    bytes_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        call((modify(handle), read_slice(bytes, bytes_len)), |(handle, bytes)| {
            handle.get_mut::<T>()?.load(bytes)
        })
    }
}
