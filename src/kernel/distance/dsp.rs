//! The `i16` distance with Arm's DSP instructions, two features at a time.

use core::arch::asm;

/// The differences of two pairs of 16-bit numbers, saturated.
#[inline(always)]
pub(super) fn subtract_pairs(a: u32, b: u32) -> u32 {
    let differences;
    // SAFETY: touches only its operands.
    unsafe {
        asm!("qsub16 {}, {}, {}", lateout(reg) differences, in(reg) a, in(reg) b, options(pure, nomem, nostack, preserves_flags));
    }
    differences
}

/// `sum` plus the squares of a pair of 16-bit numbers. The result must be below 2^31.
#[inline(always)]
pub(super) fn add_squares(sum: u32, pair: u32) -> u32 {
    let total;
    // SAFETY: touches only its operands, and the Q flag.
    unsafe {
        asm!("smlad {0}, {1}, {1}, {2}", lateout(reg) total, in(reg) pair, in(reg) sum, options(pure, nomem, nostack));
    }
    total
}

#[inline(always)]
fn add_squares_wide([mut low, mut high]: [u32; 2], pair: u32) -> [u32; 2] {
    // SAFETY: touches only its operands.
    unsafe {
        asm!("smlald {0}, {1}, {2}, {2}", inout(reg) low, inout(reg) high, in(reg) pair, options(pure, nomem, nostack, preserves_flags));
    }
    [low, high]
}

/// A saturated difference only lowers the sum, and cannot be part of a sum below 32767^2.
#[inline(always)]
pub(super) fn integer(row: &[i16], query: &[i16], limit: u32) -> u32 {
    let features = row.len().min(query.len());
    let (mut a, mut b) = (row.as_ptr().cast::<u32>(), query.as_ptr().cast::<u32>());
    let mut sum = [0; 2];
    // SAFETY: the steps take 8 values for each whole 8 in `features`, then one step for each lower bit.
    unsafe {
        macro_rules! pairs {
            ($($at:literal)+ => $count:literal) => {
                $(sum = add_squares_wide(sum, subtract_pairs(a.add($at).read_unaligned(), b.add($at).read_unaligned()));)+
                (a, b) = (a.add($count), b.add($count));
            };
        }
        let end = b.add(features / 8 * 4);
        while b != end {
            pairs!(0 1 2 3 => 4);
            if sum[0] > limit {
                return u32::MAX;
            }
        }
        if features & 4 != 0 {
            pairs!(0 1 => 2);
        }
        if features & 2 != 0 {
            pairs!(0 => 1);
        }
        if features & 1 != 0 {
            sum = add_squares_wide(sum, subtract_pairs((*a.cast::<u16>()).into(), (*b.cast::<u16>()).into()));
        }
    }
    match sum {
        [low, 0] if low > limit || low < 32767 * 32767 => low,
        [_, 0] => unsaturated(row, query),
        _ => u32::MAX,
    }
}

#[cold]
#[inline(never)]
fn unsaturated(row: &[i16], query: &[i16]) -> u32 {
    super::scalar::integer(row, query, u32::MAX)
}
