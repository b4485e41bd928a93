/* Simulated studies, splits and scalers: known answers, then the bits of many seeded ones. */
#include "support/check.h"

static const dxk_population POPULATION = {{0, 0.5}, {1, 0.5}, 0.25};
static const dxk_spectrum SPECTRUM = {{150, 15}, 150, 15};

static void digest_study(const dxk_study *study) {
    const dxk_expected *of = &study->expected;
    const double shares[] = {of->prevalence,     of->true_positives, of->false_positives, of->false_negatives,
                             of->true_negatives, of->accuracy,       of->sensitivity,     of->specificity,
                             of->auc};
    const dxk_estimate ratios[] = {of->ppv, of->npv, of->lr_positive, of->lr_negative, of->odds_ratio};
    dxk_counts counts;
    for (size_t i = 0; i < DXK_LEN(shares); i++) digest_f64(shares[i]);
    for (size_t i = 0; i < DXK_LEN(ratios); i++) digest_estimate(ratios[i]);
    CHECK_OK(dxk_confusion_counts(&study->table, &counts));
    digest_u64(counts.true_positives);
    digest_u64(counts.false_positives);
    digest_u64(counts.false_negatives);
    digest_u64(counts.true_negatives);
}

static void exact_figures(void) {
    dxk_expected expected;
    CHECK_OK(dxk_simulate_self_test());
    CHECK_OK(dxk_population_expected(&POPULATION, DXK_RULE_ABOVE, 0.75, &expected));
    CHECK_NEAR(expected.sensitivity, 0.6915, 5e-5);
    CHECK_NEAR(expected.specificity, 0.9332, 5e-5);
    CHECK_NEAR(expected.auc, 0.9214, 5e-5);
    CHECK_NEAR(expected.odds_ratio.value, 31.3045, 1e-3);
    /* A quadrant of a bivariate normal holds 1/4 + asin(correlation) / (2 pi). */
    CHECK_OK(dxk_spectrum_expected(&SPECTRUM, DXK_RULE_ABOVE, 150, &expected));
    CHECK_NEAR(expected.true_positives, 0.375, 1e-12);
    CHECK_NEAR(expected.lr_positive.value, 3, 1e-12);

    CHECK_STATUS(dxk_spectrum_expected(&SPECTRUM, DXK_RULE_ABOVE, NAN, &expected), DXK_ERR_NOT_FINITE);
    CHECK(isnan(expected.sensitivity) && !expected.ppv.defined);
}

static void seeded_studies(void) {
    dxk_generator generator;
    static dxk_study studies[2];
    static float scores[100];
    static dxk_truth truths[100];
    CHECK_OK(dxk_generator_init(&generator, 2024));
    for (int round = 0; round < 20; round++) {
        int positives = 0;
        CHECK_OK(round % 2 ? dxk_spectrum_draw(&SPECTRUM, &generator, scores, truths, 100)
                           : dxk_population_draw(&POPULATION, &generator, scores, truths, 100));
        for (int i = 0; i < 100; i++) {
            digest_f32(scores[i]);
            digest_u64(truths[i]);
            positives += truths[i] == DXK_TRUTH_POSITIVE;
        }
        CHECK(round % 2 || positives == 25);
    }
    digest_print("draws");

    for (int round = 0; round < 12; round++) {
        const dxk_rule rule = (dxk_rule)(1 + round % 4);
        const double unit = round % 3 == 0 ? 1e-25 : round % 3 == 1 ? 1 : 1e25;
        const double threshold = unit * random_bell();
        const double prevalences[] = {random_unit(), 1e-9}, means[] = {unit * random_bell(), -9 * unit};
        const dxk_population population = {{0, unit}, {unit, 2 * unit}, 0};
        const dxk_spectrum spectrum = {{0, unit}, 0, unit * round * round / 50};
        CHECK_OK(dxk_population_sweep(&population, &generator, rule, threshold, 200, prevalences, 2, studies, 2));
        digest_study(&studies[0]);
        digest_study(&studies[1]);
        CHECK_OK(dxk_spectrum_sweep(&spectrum, &generator, rule, threshold, 200, means, 2, studies, 2));
        digest_study(&studies[0]);
        digest_study(&studies[1]);
    }
    digest_print("studies");

    memset(&generator, 0, sizeof generator);
    CHECK_STATUS(dxk_population_draw(&POPULATION, &generator, scores, truths, 100), DXK_ERR_INVALID_OBJECT);
    CHECK(isnan(scores[99]) && truths[99] != DXK_TRUTH_NEGATIVE && truths[99] != DXK_TRUTH_POSITIVE);
}

static void seeded_splits(void) {
    dxk_generator generator;
    uint8_t labels[150];
    dxk_subset subsets[150];
    size_t test_rows;
    CHECK_OK(dxk_generator_init(&generator, 0));
    for (int row = 0; row < 150; row++) labels[row] = (uint8_t)(row % 3 * 100);
    for (int round = 0; round < 20; round++) {
        int tested[3] = {0};
        CHECK_OK(round % 2 ? dxk_split(&generator, 0.2, subsets, 150, &test_rows)
                           : dxk_split_stratified(&generator, 0.2, labels, subsets, 150, &test_rows));
        for (int row = 0; row < 150; row++) {
            tested[row % 3] += subsets[row] == DXK_SUBSET_TEST;
            digest_u64(subsets[row]);
        }
        CHECK(test_rows == 30 && tested[0] + tested[1] + tested[2] == 30);
        CHECK(round % 2 || (tested[0] == 10 && tested[1] == 10));
    }
    digest_print("splits");
    CHECK_STATUS(dxk_split(&generator, 20, subsets, 150, &test_rows), DXK_ERR_INVALID_PROBABILITY);
    CHECK(subsets[149] == DXK_SUBSET_NONE && test_rows == 0);
}

static void scalers(void) {
    static dxk_scaler scaler, copy;
    static dxk_moments storage[2], copy_storage[2];
    const float rows[] = {1, 10, NAN, 0, 3, 50};
    uint8_t bytes[DXK_SCALER_SNAPSHOT_BYTES(2)];
    dxk_scaling scalings[2];
    dxk_batch report;
    double scaled;
    uint64_t count;
    uint32_t tag;
    size_t written;

    CHECK_STATUS(dxk_scaler_record(&scaler, rows, 2), DXK_ERR_INVALID_OBJECT);
    CHECK_OK(dxk_scaler_init(&scaler, 7, storage, 2));
    CHECK_OK(dxk_scaler_init(&copy, 8, copy_storage, 2));
    CHECK_STATUS(dxk_scaler_record_batch(&scaler, rows, 6, &report), DXK_ERR_PARTIAL);
    CHECK(report.refused == 1 && report.first_refused == 1);
    CHECK_STATUS(dxk_scaler_merge(&copy, &scaler), DXK_ERR_INCOMPATIBLE);
    CHECK_STATUS(dxk_scaler_record_f64(&scaler, (const double *)storage, 2), DXK_ERR_OVERLAP);
    CHECK_OK(dxk_scaler_copy(&copy, &scaler));
    CHECK_OK(dxk_scaler_merge(&copy, &scaler));
    CHECK(dxk_scaler_rows(&copy, &count) == DXK_OK && count == 4);
    CHECK(dxk_scaler_refused(&copy, &count) == DXK_OK && count == 2);
    CHECK(dxk_scaler_tag(&copy, &tag) == DXK_OK && tag == 7);
    CHECK_OK(dxk_scaler_scalings(&copy, DXK_SCALE_STANDARD, scalings, 2));
    CHECK(scalings[1].centre == 30 && scalings[1].divisor == 20);
    CHECK(dxk_scaling_apply(&scalings[0], 4, &scaled) == DXK_OK && scaled == 2);
    CHECK_OK(dxk_scaler_reset(&copy));
    CHECK_STATUS(dxk_scaler_scalings(&copy, DXK_SCALE_MIN_MAX, scalings, 2), DXK_ERR_EMPTY);
    CHECK(isnan(scalings[1].centre));

    for (int round = 0; round < 300; round++) {
        const float bell = random_bell();
        const float narrow[] = {bell, random_any_f32()};
        const double wide[] = {1e9 + bell, 1e-100 * random_any_f32()};
        if (round % 10 == 0) CHECK_OK(dxk_scaler_reset(&scaler));
        CHECK_OK(round % 20 < 10 ? dxk_scaler_record(&scaler, narrow, 2) : dxk_scaler_record_batch_f64(&scaler, wide, 2, NULL));
        if (round % 10 != 9) continue;
        CHECK_OK(dxk_scaler_save(&scaler, bytes, sizeof bytes, &written));
        CHECK(written == sizeof bytes);
        for (size_t i = 0; i < written; i++) digest_u64(bytes[i]);
        CHECK_OK(dxk_scaler_load(&copy, bytes, written));
        CHECK_OK(dxk_scaler_merge(&copy, &scaler));
        CHECK_OK(dxk_scaler_scalings(&copy, (dxk_scale)(1 + round % 3), scalings, 2));
        for (int feature = 0; feature < 2; feature++) {
            digest_f64(scalings[feature].centre);
            digest_f64(scalings[feature].divisor);
        }
    }
    digest_print("scalers");
}

int main(void) {
    exact_figures();
    seeded_studies();
    seeded_splits();
    scalers();
    return 0;
}
