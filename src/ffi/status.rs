//! Statuses and their names.

use crate::Error;
use core::ffi::c_char;

/// `DXK_OK`, or the number of an [`Error`].
pub type dxk_status = i32;

pub const OK: dxk_status = 0;

/// The name of a status, such as "DXK_ERR_NULL", or "unknown". The text is constant, and never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn dxk_status_name(status: dxk_status) -> *const c_char {
    match Error::from_code(status) {
        Some(error) => error.name().as_ptr(),
        None if status == OK => c"DXK_OK".as_ptr(),
        None => c"unknown".as_ptr(),
    }
}
