//! Borrowed storage in a form that C can hold.

use core::{marker::PhantomData, slice};

/// A `&mut [u64]` for which any bits are a value. The C calls and the self-tests both use it, so
/// firmware links one copy of the code that is generic over storage, and tests that copy.
///
/// One that C hands in may be viewed only once its words are known to be valid for the call.
pub(crate) struct Words<'a> {
    start: *mut u64,
    len: usize,
    borrow: PhantomData<&'a mut [u64]>,
}

impl<'a> Words<'a> {
    pub fn new(storage: &'a mut [u64]) -> Self {
        Self { start: storage.as_mut_ptr(), len: storage.len(), borrow: PhantomData }
    }

    /// The address and the length.
    #[cfg(feature = "ffi")]
    pub fn raw(&self) -> (*mut u64, usize) {
        (self.start, self.len)
    }
}

impl AsRef<[u64]> for Words<'_> {
    fn as_ref(&self) -> &[u64] {
        // SAFETY: these are the words of a borrowed slice, or of a region that passed its check.
        unsafe { slice::from_raw_parts(self.start, self.len) }
    }
}

impl AsMut<[u64]> for Words<'_> {
    fn as_mut(&mut self) -> &mut [u64] {
        // SAFETY: as above; C's are lent mutably only if nothing else in the call overlaps them.
        unsafe { slice::from_raw_parts_mut(self.start, self.len) }
    }
}
