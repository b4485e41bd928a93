//! The weighted sums on a Cortex-M FPU, with the multiple loads that the compiler does
//! not use. Each is a piece of assembly text, so that the C calls' fast paths can be made of them too.
//! The order of the additions is the portable one.

use core::arch::asm;

/// Adds to s0 the products of `$count` weights and inputs, and moves both pointers past them: a pair,
/// then fours, then the rest. It jumps to `$end` or falls through; for a count of 0 it jumps to `$none`.
#[rustfmt::skip]
macro_rules! add_plain_text {
    ($weights:literal, $sample:literal, $count:literal, $left:literal, $end:literal, $none:literal) => { concat!(
        "subs ", $left, ", ", $count, ", #2
        blo 25f
    22: vldmia ", $sample, "!, {{s1-s2}}
        vldmia ", $weights, "!, {{s5-s6}}
        vmul.f32 s1, s1, s5
        vmul.f32 s2, s2, s6
        vadd.f32 s0, s0, s1
        vadd.f32 s0, s0, s2
        beq ", $end, "
        b 24f
    23: vldmia ", $sample, "!, {{s1-s4}}
        vldmia ", $weights, "!, {{s5-s8}}
        vmul.f32 s1, s1, s5
        vmul.f32 s2, s2, s6
        vadd.f32 s0, s0, s1
        vmul.f32 s3, s3, s7
        vadd.f32 s0, s0, s2
        vmul.f32 s4, s4, s8
        vadd.f32 s0, s0, s3
        vadd.f32 s0, s0, s4
    24: subs ", $left, ", #4
        bhs 23b
        adds ", $left, ", #2
        bhs 22b
    25: cmp ", $count, ", #0
        beq ", $none, "
        adds ", $left, ", #1
        bne ", $end, "
        vldmia ", $sample, "!, {{s1}}
        vldmia ", $weights, "!, {{s5}}
        vmul.f32 s1, s1, s5
        vadd.f32 s0, s0, s1"
    ) };
}

/// As [`add_plain_text`], with each input less its centre, two by two.  It falls through at its end.
#[rustfmt::skip]
macro_rules! add_centred_text {
    ($weights:literal, $centres:literal, $sample:literal, $count:literal, $left:literal, $none:literal) => { concat!(
        // Puts bit 0 of the count in C.
        "lsrs ", $left, ", ", $count, ", #1
        bcc 33f
        vldmia ", $sample, "!, {{s1}}
        vldmia ", $centres, "!, {{s3}}
        vsub.f32 s1, s1, s3
        vldmia ", $weights, "!, {{s5}}
        vmul.f32 s1, s1, s5
        vadd.f32 s0, s0, s1
        beq 35f
    33: beq ", $none, "
    34: vldmia ", $sample, "!, {{s1-s2}}
        vldmia ", $centres, "!, {{s3-s4}}
        vldmia ", $weights, "!, {{s5-s6}}
        vsub.f32 s1, s1, s3
        vsub.f32 s2, s2, s4
        vmul.f32 s1, s1, s5
        vmul.f32 s2, s2, s6
        vadd.f32 s0, s0, s1
        subs ", $left, ", #1
        vadd.f32 s0, s0, s2
        bne 34b
    35:"
    ) };
}

#[cfg(feature = "ffi")]
pub(crate) use {add_centred_text, add_plain_text};

// The sum comes and goes in a core register: `asm!` takes no float operand on a single-precision FPU.

#[inline(always)]
pub(crate) fn add_plain(mut sum: f32, weights: &[f32], sample: &[f32]) -> f32 {
    // SAFETY: reads `count` aligned floats from each slice, and neither is shorter.
    unsafe {
        asm!(
            "vmov s0, {sum}",
            add_plain_text!("{weights}", "{sample}", "{count}", "{sum}", "2f", "2f"),
            "2: vmov {sum}, s0",
            count = inout(reg) weights.len().min(sample.len()) => _,
            sample = inout(reg) sample.as_ptr() => _,
            weights = inout(reg) weights.as_ptr() => _,
            sum = inout(reg) sum,
            out("d0") _, out("d1") _, out("d2") _, out("d3") _, out("s8") _,
            options(pure, readonly, nostack),
        );
    }
    sum
}

#[inline(always)]
pub(crate) fn add_centred(mut sum: f32, weights: &[f32], centres: &[f32], sample: &[f32]) -> f32 {
    // SAFETY: reads `count` aligned floats from each slice, and none is shorter.
    unsafe {
        asm!(
            "vmov s0, {sum}",
            add_centred_text!("{weights}", "{centres}", "{sample}", "{count}", "{sum}", "2f"),
            "2: vmov {sum}, s0",
            count = inout(reg) weights.len().min(centres.len()).min(sample.len()) => _,
            sample = inout(reg) sample.as_ptr() => _,
            centres = inout(reg) centres.as_ptr() => _,
            weights = inout(reg) weights.as_ptr() => _,
            sum = inout(reg) sum,
            out("d0") _, out("d1") _, out("d2") _, out("d3") _, out("s8") _,
            options(pure, readonly, nostack),
        );
    }
    sum
}
