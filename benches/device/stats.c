/* Intervals, distributions and simulation. They compute in doubles, which these cores do in software. */
#include "measure.h"

static void intervals(void) {
    static const uint64_t SIZES[] = {100, 2000, 1000000000000};
    static const char *const NAMES[] = {"interval-exact-100", "interval-exact-2000", "interval-exact-1e12"};
    dxk_estimate share;
    double value;
    MEASURE("interval-wilson", "dxkit", 20, USE(dxk_proportion_interval(5 * i, 100, 0.95, DXK_INTERVAL_WILSON, &share)));
    CHECK(share.defined);
    for (size_t size = 0; size < DXK_LEN(SIZES); size++) {
        const uint64_t trials = SIZES[size], step = trials / 20;
        MEASURE(NAMES[size], "dxkit", 20, USE(dxk_proportion_interval(step * i, trials, 0.95, DXK_INTERVAL_EXACT, &share)));
        CHECK(share.defined);
    }
    MEASURE("chi-square-p", "dxkit", 20, USE(dxk_chi_square_probability(1 + i % 4, 0.5 * i, DXK_TAIL_UPPER, &value)));
    CHECK(value > 0);
}

static void simulation(void) {
    const dxk_population population = {{0, 0.5}, {1, 0.5}, 0.1};
    const dxk_spectrum spectrum = {{135, 15}, 150, 8};
    static float scores[100];
    static dxk_truth truths[100];
    static dxk_moments storage[30];
    dxk_generator generator;
    dxk_expected expected;
    dxk_scaler scaler;
    uint64_t rows;
    CHECK_OK(dxk_generator_init(&generator, 1));
    CHECK_OK(dxk_scaler_init(&scaler, 0, storage, 30));
    MEASURE("population-draw-100", "dxkit", 5, USE(dxk_population_draw(&population, &generator, scores, truths, 100)));
    MEASURE("spectrum-expected", "dxkit", 2, USE(dxk_spectrum_expected(&spectrum, DXK_RULE_ABOVE, 150, &expected)));
    MEASURE("scaler-record-30", "dxkit", 20, USE(dxk_scaler_record(&scaler, scores + i, 30)));
    CHECK_OK(dxk_scaler_rows(&scaler, &rows));
    CHECK(expected.ppv.defined && rows == 20);
}

int main(void) {
    intervals();
    simulation();
    return 0;
}
