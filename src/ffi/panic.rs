//! Lets the linker prove that the C library cannot panic.

unsafe extern "C" {
    /// Defined nowhere, so it is an undefined symbol wherever a panic is reachable.
    safe fn dxk_panic_is_reachable() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    dxk_panic_is_reachable()
}
