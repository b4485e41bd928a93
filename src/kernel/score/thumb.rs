//! The integer dot product on Cortex-M cores.

use core::arch::asm;

/// Adds the products of `$count` weights and codes to `$high:$low`, two an instruction. Its six
/// registers must be in rising order. Where a pointer does not start on a word, enter at label 44.
#[cfg(arm_dsp)]
#[rustfmt::skip]
macro_rules! dot_i16_text {
    ($weights:literal, $codes:literal, $count:literal, $low:literal, $high:literal,
     $a:literal, $b:literal, $c:literal, $x:literal, $y:literal, $z:literal) => { concat!(
        "subs ", $count, ", #6
        blo 43f
    42: ldmia ", $weights, "!, {{", $a, ", ", $b, ", ", $c, "}}
        ldmia ", $codes, "!, {{", $x, ", ", $y, ", ", $z, "}}
        smlald ", $low, ", ", $high, ", ", $a, ", ", $x, "
        smlald ", $low, ", ", $high, ", ", $b, ", ", $y, "
        smlald ", $low, ", ", $high, ", ", $c, ", ", $z, "
        subs ", $count, ", #6
        bhs 42b
    43: adds ", $count, ", #6
        beq 47f
    44: subs ", $count, ", #2
        blo 46f
    45: ldr ", $a, ", [", $weights, "], #4
        ldr ", $x, ", [", $codes, "], #4
        smlald ", $low, ", ", $high, ", ", $a, ", ", $x, "
        subs ", $count, ", #2
        bhs 45b
    46: lsls ", $count, ", ", $count, ", #31
        beq 47f
        ldrsh ", $a, ", [", $weights, "]
        ldrsh ", $x, ", [", $codes, "]
        smlal ", $low, ", ", $high, ", ", $a, ", ", $x, "
    47:"
    ) };
}

#[cfg(all(arm_dsp, feature = "ffi"))]
pub(crate) use dot_i16_text;

#[cfg(arm_dsp)]
#[inline(always)]
pub(crate) fn dot_i16(weights: &[i16], codes: &[i16]) -> i64 {
    let (mut low, mut high) = (0_u32, 0_i32);
    // SAFETY: reads `count` codes from each slice, and neither is shorter. Only `ldm` needs words to
    // be aligned on these cores, and the compiler's own code relies on the same.
    unsafe {
        asm!(
            "orr r4, {weights}, {codes}",
            "lsls r4, r4, #30",
            "bne 44f",
            dot_i16_text!("{weights}", "{codes}", "{count}", "{low}", "{high}", "r4", "r5", "r8", "r9", "r10", "r11"),
            count = inout(reg) weights.len().min(codes.len()) => _,
            weights = inout(reg) weights.as_ptr() => _,
            codes = inout(reg) codes.as_ptr() => _,
            low = inout(reg) low,
            high = inout(reg) high,
            out("r4") _, out("r5") _, out("r8") _, out("r9") _, out("r10") _, out("r11") _,
            options(pure, readonly, nostack),
        );
    }
    i64::from(high) << 32 | i64::from(low)
}

/// Two products a round, in the seven registers that the compiler cannot find for it.
#[cfg(arm_thumb1)]
#[inline(always)]
pub(crate) fn dot_i16(weights: &[i16], codes: &[i16]) -> i64 {
    let (mut wrapped, mut coarse) = (0_i32, 0_i32);
    // SAFETY: reads the first r2 bytes of each slice, and neither is shorter. r6 cannot be an
    // operand, so it is put back.
    unsafe {
        asm!(
            "mov r12, r6",
            // An odd count starts at the second product.
            "lsls r6, r2, #30",
            "bmi 3f",
            "b 4f",
            "2:",
            "ldrsh r6, [r0, r2]",
            "ldrsh r5, [r1, r2]",
            "muls r5, r6",
            "adds r3, r5",
            "asrs r5, #8",
            "adds r4, r5",
            "3:",
            "subs r2, #2",
            "ldrsh r6, [r0, r2]",
            "ldrsh r5, [r1, r2]",
            "muls r5, r6",
            "adds r3, r5",
            "asrs r5, #8",
            "adds r4, r5",
            "4:",
            "subs r2, #2",
            "bhs 2b",
            "mov r6, r12",
            inout("r2") 2 * weights.len().min(codes.len()) => _,
            in("r0") weights.as_ptr(),
            in("r1") codes.as_ptr(),
            inout("r3") wrapped,
            inout("r4") coarse,
            out("r5") _,
            out("r12") _,
            options(pure, readonly, nostack),
        );
    }
    super::integer::join(wrapped, coarse)
}
