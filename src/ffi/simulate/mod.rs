//! Simulated studies, splits and scalers.

mod generator;
mod populations;
mod scaler;
mod split;

use super::boundary::call;
use super::status::dxk_status;

/// Runs known answers through the generator, simulations, splits and scalers. Fails with DXK_ERR_SELF_TEST.
#[unsafe(no_mangle)]
pub extern "C" fn dxk_simulate_self_test() -> dxk_status {
    // SAFETY: there are no pointers.
    unsafe { call((), |()| crate::self_test::simulate::run()) }
}
