//! Names the processor features that stable Rust has no `cfg` for, and writes the C header.

#[cfg(feature = "header")]
#[path = "build/header.rs"]
mod header;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(arm_dsp, arm_fpu, arm_thumb1, host_vectors)");

    let target = std::env::var("TARGET").expect("cargo sets TARGET");
    let bare_thumb = target.starts_with("thumb") && target.contains("-none-");
    let variable = |name| std::env::var(name).unwrap_or_default();
    let flags = variable("CARGO_ENCODED_RUSTFLAGS");
    // Armv7E-M always has the DSP instructions. Armv8-M may lack them, so there they need a named core.
    let named_dsp_core = ["cortex-m33", "cortex-m35p", "cortex-m55", "cortex-m85"]
        .iter()
        .any(|core| flags.contains(&format!("target-cpu={core}")));
    if bare_thumb && (target.starts_with("thumbv7em") || named_dsp_core) {
        println!("cargo::rustc-cfg=arm_dsp");
    }
    if bare_thumb && target.ends_with("eabihf") {
        println!("cargo::rustc-cfg=arm_fpu");
    }
    if target.starts_with("thumbv6m") || target.starts_with("thumbv8m.base") {
        println!("cargo::rustc-cfg=arm_thumb1");
    }
    let has = |feature| variable("CARGO_CFG_TARGET_FEATURE").split(',').any(|name| name == feature);
    let architecture = variable("CARGO_CFG_TARGET_ARCH");
    if (architecture == "x86_64" && has("sse2")) || (architecture == "aarch64" && has("neon")) {
        println!("cargo::rustc-cfg=host_vectors");
    }

    #[cfg(feature = "header")]
    header::write();
}
