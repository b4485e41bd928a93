//! Logistic and softmax models.

pub(super) mod any;
mod calling;
mod checks;
#[cfg(any(arm_fpu, arm_dsp))]
mod cortex_m;
pub(super) mod models;
mod short;

mod float;

mod integer;

mod softmax;

pub(super) mod coefficients;

mod stored;

mod self_test;

pub(super) use self_test::dxk_logistic_self_test;
