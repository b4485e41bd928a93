//! What this x86-64 processor can run. The cached answers are the library's only statics.

cpufeatures::new!(avx2, "avx2", "fma", "bmi1", "bmi2", "popcnt");
cpufeatures::new!(avx512, "avx512f", "avx512bw", "avx512dq", "avx512vl");

/// Whether AVX2, FMA, BMI1, BMI2 and POPCNT are there.
#[inline]
pub(crate) fn has_avx2() -> bool {
    avx2::get()
}

/// Whether AVX-512 F, BW, DQ and VL are there, with all that [`has_avx2`] asks for.
#[inline]
pub(crate) fn has_avx512() -> bool {
    avx512::get() && has_avx2()
}
