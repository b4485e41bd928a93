//! Another team's Rust library, archived the usual way.

#![no_std]

#[unsafe(no_mangle)]
pub extern "C" fn second_divide(dividend: u64, divisor: u64) -> f64 {
    (dividend / divisor) as f64 + 0.5
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
