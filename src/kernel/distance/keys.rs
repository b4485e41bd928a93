//! Distances between the keys of a KNN index.

/// Six numbers below 2^14, two to a word.
pub(crate) type Keys = [u32; 3];

/// Whether the squared distance between `a` and `b` is at most `bound`.
#[inline(always)]
pub(crate) fn keys_within(a: &Keys, b: &Keys, bound: u32) -> bool {
    let sum = add_pair(0, a[0], b[0]);
    // A host loses more by a branch that it cannot predict than by four products.
    if cfg!(target_os = "none") && sum > bound {
        return false;
    }
    add_pair(add_pair(sum, a[1], b[1]), a[2], b[2]) <= bound
}

#[cfg(arm_dsp)]
#[inline(always)]
fn add_pair(sum: u32, a: u32, b: u32) -> u32 {
    super::dsp::add_squares(sum, super::dsp::subtract_pairs(a, b))
}

#[cfg(not(arm_dsp))]
#[inline(always)]
fn add_pair(sum: u32, a: u32, b: u32) -> u32 {
    // The low halves differ by under 2^14, so their difference can be read from that of the words.
    let both = a.wrapping_sub(b).cast_signed();
    let low = i32::from(both as i16);
    let high = both.wrapping_sub(low) >> 16;
    sum.wrapping_add_signed(low * low).wrapping_add_signed(high * high)
}
