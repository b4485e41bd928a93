/*
 * Records ADC codes in an interrupt handler, and reports on them from the main loop.
 *
 * While one call writes an object, no other may read it. So the handler alone writes the live
 * objects, and the main loop copies them with interrupts masked, then analyses its copies at leisure.
 *
 *     cargo xtask run examples/firmware/interrupt.c --target m0
 */
#include <stdio.h>
#include <stdlib.h>

#include "dxkit.h"

#define SYSTICK ((volatile uint32_t *)0xE000E010) /* control, reload */

enum { ASSAY = 7, LARGEST_CODE = 4095, BINS = 64, SAMPLES = 2000 };

typedef struct {
    dxk_confusion table;
    dxk_grid grid;
    uint64_t bins[DXK_GRID_WORDS(BINS)];
} study;

static dxk_cutoff cutoff;
static study live, copy;

static void check(dxk_status status) {
    if (status == DXK_OK) return;
    printf("failed: %s\n", dxk_status_name(status));
    exit(1);
}

/* Stands in for the sensor: negatives spread over codes 0 to 2047, and positives over 1024 to 3071. */
static int32_t read_adc(uint32_t sample, dxk_truth truth) {
    return (int32_t)(sample * 2654435761u >> 21) + 1024 * truth;
}

/* These two calls take constant time, and no floats, so the handler has no FPU state to save. */
void SysTick_Handler(void) {
    static uint32_t sample;
    const dxk_truth truth = sample % 4 == 0 ? DXK_TRUTH_POSITIVE : DXK_TRUTH_NEGATIVE;
    const int32_t code = read_adc(sample, truth);
    check(dxk_confusion_record_score_code(&live.table, &cutoff, code, truth));
    check(dxk_grid_record_code(&live.grid, code, truth));
    if (++sample == SAMPLES) SYSTICK[0] = 0;
}

static void start(study *it) {
    check(dxk_confusion_init(&it->table, ASSAY));
    check(dxk_grid_init_code(&it->grid, ASSAY, DXK_DIRECTION_HIGHER_IS_POSITIVE, 0, LARGEST_CODE, BINS, it->bins,
                             DXK_LEN(it->bins)));
}

static void take_copy(void) {
    __asm__ volatile("cpsid i" ::: "memory");
    copy.table = live.table;
    const dxk_status status = dxk_grid_copy(&copy.grid, &live.grid); /* not `=`: a grid points to its bins */
    __asm__ volatile("cpsie i" ::: "memory");
    check(status);
}

int main(void) {
    check(dxk_cutoff_init_code(&cutoff, DXK_RULE_AT_LEAST, 1536));
    start(&live);
    start(&copy);
    SYSTICK[1] = 20000;
    SYSTICK[0] = 7; /* on, with its interrupt, from the processor clock */

    dxk_curve curve;
    dxk_curve_size size;
    do {
        dxk_counts counts;
        take_copy();
        check(dxk_confusion_counts(&copy.table, &counts));
        check(dxk_grid_curve(&copy.grid, &curve));
        check(dxk_curve_count(&curve, &size));
        /* Both copies are of one moment, so they hold the same samples. */
        if (size.negatives != counts.true_negatives + counts.false_positives) return 1;
    } while (size.positives + size.negatives < SAMPLES);

    dxk_estimate sensitivity;
    dxk_bounded auc;
    check(dxk_confusion_sensitivity(&copy.table, 0.95, &sensitivity));
    check(dxk_curve_auc(&curve, &auc));
    printf("%d samples: sensitivity %.2f, AUC %.3f\n", SAMPLES, sensitivity.value, auc.value);
    return 0;
}
