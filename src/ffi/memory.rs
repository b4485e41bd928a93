//! The copying and clearing that the compiler calls for on Arm microcontrollers.
//!
//! Rust's own versions are unrolled for long buffers, and take 3 KB; the library moves little but
//! small structs. The archive keeps these local, so they never replace the firmware's.
//!
//! Every write is volatile, or the compiler would turn each loop back into a call of itself.

use core::mem::MaybeUninit;

type Byte = MaybeUninit<u8>;
type Word = MaybeUninit<u32>;
const WORD: usize = size_of::<Word>();

/// # Safety
/// Both buffers have `bytes`. They may overlap.
#[inline(always)]
unsafe fn copy(mut to: *mut Byte, mut from: *const Byte, mut bytes: usize) {
    // SAFETY: every access is within the buffers, and words are aligned.
    unsafe {
        // Whole words go upwards, where that writes over nothing that is still to be read.
        if to.addr().wrapping_sub(from.addr()) >= bytes {
            if (to.addr() | from.addr()).is_multiple_of(WORD) {
                while bytes >= WORD {
                    to.cast::<Word>().write_volatile(from.cast::<Word>().read());
                    (to, from, bytes) = (to.add(WORD), from.add(WORD), bytes - WORD);
                }
            }
            (0..bytes).for_each(|offset| to.add(offset).write_volatile(from.add(offset).read()));
        } else {
            (0..bytes).rev().for_each(|offset| to.add(offset).write_volatile(from.add(offset).read()));
        }
    }
}

/// # Safety
/// The buffer has `bytes`.
#[inline(always)]
unsafe fn clear(mut to: *mut u8, mut bytes: usize) {
    // SAFETY: every access is within the buffer, and words are aligned.
    unsafe {
        if to.addr().is_multiple_of(WORD) {
            while bytes >= WORD {
                to.cast::<u32>().write_volatile(0);
                (to, bytes) = (to.add(WORD), bytes - WORD);
            }
        }
        (0..bytes).for_each(|offset| to.add(offset).write_volatile(0));
    }
}

/// Gives `$function` the names that the Arm run-time ABI has for it, one for each alignment.
/// The compiler keeps one copy of the equal bodies.
macro_rules! abi_names {
    ($($name:ident)+ = $function:ident $arguments:tt as $parameters:tt) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name $parameters {
            // SAFETY: the compiler passes whole buffers.
            unsafe { $function $arguments }
        }
    )+};
}

abi_names! {
    __aeabi_memcpy __aeabi_memcpy4 __aeabi_memcpy8 __aeabi_memmove __aeabi_memmove4 __aeabi_memmove8
        = copy(to, from, bytes) as (to: *mut Byte, from: *const Byte, bytes: usize)
}
abi_names! {
    __aeabi_memclr __aeabi_memclr4 __aeabi_memclr8 = clear(to, bytes) as (to: *mut u8, bytes: usize)
}
