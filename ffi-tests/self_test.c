/* The self-test passes, and notices each float mode that would change results. */
#include "support/check.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#define GET_MODE _mm_getcsr
#define SET_MODE _mm_setcsr
/* MXCSR: flush results, flush inputs, round down, up and to zero. */
static const uint32_t wrong_modes[] = {1 << 15, 1 << 6, 1 << 13, 2 << 13, 3 << 13};
#elif defined(__ARM_FP)
#ifdef __aarch64__
#define GET_MODE __builtin_aarch64_get_fpcr
#define SET_MODE __builtin_aarch64_set_fpcr
#else
#define GET_MODE __builtin_arm_get_fpscr
#define SET_MODE __builtin_arm_set_fpscr
#endif
/* FPSCR and FPCR: flush, round up, down and to zero. */
static const uint32_t wrong_modes[] = {1 << 24, 1 << 22, 2 << 22, 3 << 22};
#endif

int main(void) {
    CHECK_OK(dxk_self_test());
    CHECK_OK(dxk_version_check(DXK_VERSION));
    CHECK_STATUS(dxk_version_check(DXK_VERSION + 1), DXK_ERR_VERSION);
#ifdef SET_MODE
    const uint32_t usual = GET_MODE();
    for (size_t i = 0; i < DXK_LEN(wrong_modes); i++) {
        SET_MODE(usual | wrong_modes[i]);
        const dxk_status whole = dxk_self_test(), alone = dxk_float_mode_self_test();
        SET_MODE(usual);
        CHECK_STATUS(whole, DXK_ERR_FLOAT_MODE);
        CHECK_STATUS(alone, DXK_ERR_FLOAT_MODE);
    }
#endif
    printf("version %lu\n", (unsigned long)dxk_version());
    return 0;
}
