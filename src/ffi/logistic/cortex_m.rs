//! The short paths of [`super::short`] in Thumb-2 assembly.
//!
//! On a small model the checks cost more than the score, and the compiler spends half as many
//! instructions again on them. These only recognise the plain case; every other goes to the Rust code,
//! which alone names faults. `ffi-tests/logistic.c` and the self-test hold the two to the same bits.

use super::models::{dxk_logistic, dxk_logistic_i16};
use core::mem::offset_of;

// The multiple loads below take the fields in this order.
const _: () = assert!(
    offset_of!(dxk_logistic, intercept) == 4
        && offset_of!(dxk_logistic, input_count) == 8
        && offset_of!(dxk_logistic, interaction_count) == 10
        && offset_of!(dxk_logistic, weights) == 12
        && offset_of!(dxk_logistic, centres) == 16
        && offset_of!(dxk_logistic, ranges) == 20
        && size_of::<dxk_logistic>() == 32
        && offset_of!(dxk_logistic_i16, intercept) == 4
        && offset_of!(dxk_logistic_i16, input_count) == 8
        && offset_of!(dxk_logistic_i16, interaction_count) == 9
        && offset_of!(dxk_logistic_i16, shift) == 10
        && offset_of!(dxk_logistic_i16, weights) == 12
        && offset_of!(dxk_logistic_i16, ranges) == 16
        && size_of::<dxk_logistic_i16>() == 28
);

/// The body of a float call: r0 is the model, r1 the sample, r2 its length and r3 the output.
///
/// `$link` turns the logit in s0 into the score. It or its `$tail` jumps to 8 if the logit is not finite.
#[cfg(arm_fpu)]
#[rustfmt::skip]
macro_rules! float_call {
    ($link:literal, $tail:literal $(, $($operands:tt)*)?) => {
        core::arch::naked_asm!(
            "push {{r4-r7, lr}}",
            "cbz r0, 2f",
            "lsls r4, r0, #30",
            "bne 2f",
            // Layout, intercept, both counts, weights, centres, ranges.
            "ldm r0, {{r4-r7, r12, lr}}",
            "vmov s0, r5",
            "cbz r1, 2f",
            "cbz r3, 2f",
            "cbz r7, 2f",
            // The output is outside the model, the sample and the weights.
            "subs r5, r3, r0",
            "cmp r5, #32",
            "itttt hs",
            "subhs r5, r3, r1",
            "cmphs r5, r2, lsl #2",
            "subhs r5, r3, r7",
            "cmphs r5, r2, lsl #2",
            "blo 2f",
            // The layout, the length, every alignment, and no interactions.
            "orr r5, r12, lr",
            "cmp r4, #{layout}",
            "orr r4, r1, r3",
            "orr r4, r4, r7",
            "orr r4, r4, r5",
            "ittt eq",
            "tsteq r4, #3",
            "cmpeq r6, r2",
            "lsrseq r6, r6, #16",
            "beq 3f",

            // `prepare` takes the fault in r4, if any, and finds the model on the stack.
            "2: movs r4, #0",
            "12: push {{r0-r4}}",
            "mov r0, r4",
            "bl {prepare}",
            "cbz r0, 13f",
            "add sp, #20",
            "pop {{r4-r7, pc}}",
            "13: pop {{r0-r4}}",
            "ldm r0, {{r4-r7, r12, lr}}",
            "vldr s0, [r3]",
            "b 4f",

            // s0 holds the start of the sum. r5 is 0 unless there are centres or ranges.
            "3: cbnz r5, 4f",
            "14:",
            $crate::kernel::score::add_plain_text!("r7", "r1", "r2", "r4", "6f", "2b"),
            "b 6f",

            // Any ranges. NaN compares as higher. Where this or the next step goes back, `prepare` fails.
            "4: mov r6, lr",
            "cbz r6, 5f",
            "subs r4, r3, r6",
            "cmp r4, r2, lsl #3",
            "blo 2b",
            "movs r4, #{out_of_range}",
            "mov r5, r1",
            "add lr, r1, r2, lsl #2",
            "cbz r2, 5f",
            "15: vldmia r5!, {{s1}}",
            "vldmia r6!, {{s2-s3}}",
            "vcmp.f32 s2, s1",
            "vmrs APSR_nzcv, fpscr",
            "bhi 12b",
            "vcmp.f32 s1, s3",
            "vmrs APSR_nzcv, fpscr",
            "bhi 12b",
            "cmp r5, lr",
            "blo 15b",

            // Any centres.
            "5: movs r5, r12",
            "beq 14b",
            "subs r4, r3, r5",
            "cmp r4, r2, lsl #2",
            "blo 2b",
            $crate::kernel::score::add_centred_text!("r7", "r5", "r1", "r2", "r4", "2b"),
            "6:",
            $link,
            "vstr s0, [r3]",
            "17: movs r0, #0",
            "pop {{r4-r7, pc}}",

            // The sum moved r1 past the sample.
            "8: sub r1, r1, r2, lsl #2",
            "movs r4, #{overflow}",
            "b 12b",
            $tail,
            layout = const $crate::ffi::logistic::models::DXK_LOGISTIC_LAYOUT,
            out_of_range = const $crate::Error::OutOfRange as i32,
            overflow = const $crate::Error::NumericRange as i32,
            prepare = sym $crate::ffi::logistic::checks::prepare,
            $($($operands)*)?
        )
    };
}

/// The operations of `kernel::score::sigmoid`, in its order.
#[cfg(arm_fpu)]
macro_rules! probability {
    ($($argument:ident),+) => {
        $crate::ffi::logistic::cortex_m::float_call!(
            "adr r4, 9f
            vldmia r4, {{s4-s7}}
            vmul.f32 s1, s0, s4
            vadd.f32 s2, s1, s5
            vmov r4, s2
            sub r4, r4, #{whole}
            cmp r4, #{most_exponent}
            bhi 18f
            vsub.f32 s2, s2, s5
            lsls r4, r4, #23
            vsub.f32 s1, s1, s2
            vmov s3, r4
            vmul.f32 s2, s1, s1
            vmul.f32 s1, s1, s6
            vadd.f32 s2, s2, s7
            vadd.f32 s0, s2, s1
            vsub.f32 s1, s2, s1
            vmul.f32 s0, s0, s3
            vadd.f32 s0, s0, s1
            vdiv.f32 s0, s1, s0",
            // A finite logit beyond the usual span gives 1, or with its sign bit set 0.
            "18: vmov r4, s0
            lsls r5, r4, #1
            cmp r5, #0xFF000000
            bhs 8b
            mov r5, #0x3F800000
            bic r5, r5, r4, asr #31
            str r5, [r3]
            b 17b
            .p2align 2
            9: .word {to_power}, {rounder}, {a}, {b}",
            whole = const $crate::kernel::score::sigmoid::WHOLE.to_bits(),
            most_exponent = const $crate::kernel::score::sigmoid::MOST_EXPONENT,
            to_power = const $crate::kernel::score::sigmoid::TO_POWER.to_bits(),
            rounder = const $crate::kernel::score::sigmoid::ROUNDER.to_bits(),
            a = const $crate::kernel::score::sigmoid::A.to_bits(),
            b = const $crate::kernel::score::sigmoid::B.to_bits(),
        )
    };
}

#[cfg(arm_fpu)]
macro_rules! logit {
    ($($argument:ident),+) => {
        $crate::ffi::logistic::cortex_m::float_call!(
            // An exponent of all ones is infinity or NaN.
            "vmov r4, s0
            lsls r4, r4, #1
            cmp r4, #0xFF000000
            bhs 8f",
            ""
        )
    };
}

#[cfg(arm_fpu)]
pub(super) use {float_call, logit, probability};

/// The body of an integer call: r0 is the model, r1 the codes, r2 their length and r3 the output.
///
/// `$tail` stores the score for the logit in r4, or at label 8 the invalid one, and returns.
#[cfg(arm_dsp)]
#[rustfmt::skip]
macro_rules! integer_call {
    ($score:ty, $tail:literal, $($operands:tt)*) => {
        core::arch::naked_asm!(
            "push {{r4-r11, lr}}",
            "cbz r0, 2f",
            "lsls r4, r0, #30",
            "bne 2f",
            // Layout, intercept, the counts and the shift, weights, ranges.
            "ldm r0, {{r4-r8}}",
            "cbz r2, 2f",
            "cbz r1, 2f",
            "cbz r3, 2f",
            "cbz r7, 2f",
            // The output is outside the model, the codes, the weights and the ranges.
            "sub r9, r3, r0",
            "cmp r9, #28",
            "blo 2f",
            "sub r9, r3, r1",
            "cmp r9, r2, lsl #1",
            "blo 2f",
            "sub r9, r3, r7",
            "cmp r9, r2, lsl #1",
            "blo 2f",
            "sub r9, r3, r8",
            "cmp r9, r2, lsl #3",
            "blo 2f",
            // r4 gathers all that must be 0, and then starts the sum.
            "eor r4, r4, #{layout}",
            "bic r9, r6, #0x1F0000",
            "eor r9, r9, r2",
            "orr r4, r4, r9",
            "orr r4, r4, r2, lsr #8",
            "orr r4, r4, r3, lsl #{alignment}",
            "orr r9, r1, r7",
            "orrs r12, r4, r9, lsl #30",
            "beq 3f",
            // Codes and weights that do not start on a word go two by two. They must still be aligned as the
            // output is, for the tests of overlap to hold.
            "orrs r12, r4, r9, lsl #{alignment}",
            "beq 44f",
            "2: pop {{r4-r11, lr}}",
            "b {general}",

            "3:",
            $crate::kernel::score::dot_i16_text!("r7", "r1", "r2", "r4", "r12", "r0", "r8", "r9", "r10", "r11", "lr"),
            // `LogisticI16::scale`. A shift by a register takes its low byte.
            "lsrs r4, r4, #8",
            "orr r4, r4, r12, lsl #24",
            "lsrs r6, r6, #16",
            "asrs r4, r6",
            "adds r4, r5",
            "bvs 8f",
            "movs r0, #0",
            $tail,
            layout = const $crate::ffi::logistic::models::DXK_LOGISTIC_I16_LAYOUT,
            alignment = const 32 - align_of::<$score>().ilog2(),
            overflow = const $crate::Error::NumericRange as i32,
            invalid = const <$score>::INVALID.0,
            general = sym $crate::ffi::logistic::integer::score_any::<$score>,
            $($operands)*
        )
    };
}

/// `kernel::score::sigmoid_q15`. One load takes both entries, and only the result's low half is stored.
#[cfg(arm_dsp)]
macro_rules! probability_i16 {
    ($($argument:ident),+) => {
        $crate::ffi::logistic::cortex_m::integer_call!(
            $crate::logistic::ProbabilityQ15,
            "ssat r4, #17, r4
            ldr r1, 9f
            asrs r2, r4, #9
            ldr r1, [r1, r2, lsl #1]
            ubfx r4, r4, #0, #9
            rsb r2, r1, r1, lsr #16
            smulbb r2, r2, r4
            add r1, r1, r2, lsr #9
            7: strh r1, [r3]
            pop {{r4-r11, pc}}
            8: movs r0, #{overflow}
            movw r1, #{invalid}
            b 7b
            .p2align 2
            9: .word {table} + 256",
            table = sym $crate::kernel::score::SIGMOID_Q15,
        )
    };
}

#[cfg(arm_dsp)]
macro_rules! logit_i16 {
    ($($argument:ident),+) => {
        $crate::ffi::logistic::cortex_m::integer_call!(
            $crate::logistic::LogitQ12,
            "7: str r4, [r3]
            pop {{r4-r11, pc}}
            8: movs r0, #{overflow}
            mov r4, #{invalid}
            b 7b",
        )
    };
}

#[cfg(arm_dsp)]
pub(super) use {integer_call, logit_i16, probability_i16};
