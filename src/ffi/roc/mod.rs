//! ROC: two accumulators, and one set of curve calls for them and for arrays.

mod curve;
mod grid;
/// cbindgen:ignore
mod handle;
/// cbindgen:ignore
mod link;
mod ranging;
mod selection;

use super::boundary::call;
use super::status::dxk_status;

/// An unchecked [`Direction`](crate::Direction).
pub type dxk_direction = u8;

/// Runs known answers through the three ROC sources and the AUC's variance. Fails with DXK_ERR_SELF_TEST.
#[unsafe(no_mangle)]
pub extern "C" fn dxk_roc_self_test() -> dxk_status {
    // SAFETY: there are no pointers.
    unsafe { call((), |()| crate::self_test::roc::run()) }
}
