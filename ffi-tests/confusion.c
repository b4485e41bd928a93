/* The 2x2 table: known answers, the summary's layout, batches, snapshots, and result bits. */
#include "support/check.h"

static dxk_confusion table_of(uint64_t tp, uint64_t fp, uint64_t fn, uint64_t tn) {
    const dxk_counts counts = {tp, fp, fn, tn, 0, 0, 0, 0};
    dxk_confusion table;
    CHECK_OK(dxk_confusion_init_counts(&table, 0, &counts));
    return table;
}

static bool same_counts(const dxk_confusion *first, const dxk_confusion *second) {
    dxk_counts counts[2];
    uint64_t refused[2];
    CHECK_OK(dxk_confusion_counts(first, &counts[0]));
    CHECK_OK(dxk_confusion_counts(second, &counts[1]));
    CHECK_OK(dxk_confusion_refused(first, &refused[0]));
    CHECK_OK(dxk_confusion_refused(second, &refused[1]));
    return memcmp(&counts[0], &counts[1], sizeof counts[0]) == 0 && refused[0] == refused[1];
}

/* FDA 510(k) K142965 for the intervals, and R for the rest. */
static void known_answers(void) {
    dxk_confusion table = table_of(72, 7, 11, 72);
    dxk_confusion_summary summary;
    dxk_projection projection;
    dxk_estimate rate;
    double value;
    CHECK_OK(dxk_confusion_sensitivity(&table, 0.95, &rate));
    CHECK_NEAR(rate.lower, 0.778, 5e-4);
    CHECK_NEAR(rate.upper, 0.924, 5e-4);
    CHECK_OK(dxk_confusion_specificity(&table, 0.95, &rate));
    CHECK_NEAR(rate.lower, 0.828, 5e-4);
    CHECK(rate.method == DXK_METHOD_WILSON);

    table = table_of(11, 5, 2, 0);
    CHECK_OK(dxk_confusion_summarise(&table, 0.95, DXK_INTERVAL_EXACT, DXK_CORRECTION_ADD_HALF, &summary));
    CHECK_NEAR(summary.accuracy.upper, 0.8270141452102482, 1e-9);
    CHECK_NEAR(summary.odds_ratio.upper, 10.278287159154775, 1e-8);
    CHECK(summary.odds_ratio.method == DXK_METHOD_CORRECTED_LOG);
    CHECK_NEAR(summary.no_information_p.value, 0.9025104731663149, 1e-9);
    CHECK_NEAR(summary.mcnemar_corrected_p.value, 0.44969179796889097, 1e-9);

    table = table_of(2868, 268, 1228, 3828);
    CHECK_OK(dxk_confusion_project(&table, 0.05, 1000, 0.95, &projection));
    CHECK_NEAR(projection.ppv.value, 0.36030150753768847, 1e-9);
    CHECK_OK(dxk_projection_from_rates(1, 0.95, 0.05, 1000, &projection));
    CHECK_NEAR(projection.false_positives, 47.5, 1e-9);
    CHECK_OK(dxk_post_test_probability(0.2, 4, &value));
    CHECK(value == 0.5);
}

static void each_field_holds_its_statistic(void) {
    const dxk_counts counts = {41, 3, 11, 23, 5, 7, 13, 17};
    dxk_confusion_summary summary;
    dxk_confusion table;
    double value;
    CHECK_OK(dxk_confusion_init_counts(&table, 0, &counts));
    CHECK_OK(dxk_confusion_summarise(&table, 0.95, DXK_INTERVAL_WILSON, DXK_CORRECTION_NONE, &summary));
#define FIELD(field, NAME)                                                   \
    CHECK_OK(dxk_confusion_statistic(&table, DXK_STATISTIC_##NAME, &value)); \
    CHECK(summary.field.value == value)
    FIELD(sensitivity, SENSITIVITY);
    FIELD(specificity, SPECIFICITY);
    FIELD(ppv, PPV);
    FIELD(npv, NPV);
    FIELD(accuracy, ACCURACY);
    FIELD(prevalence, PREVALENCE);
    FIELD(detection_rate, DETECTION_RATE);
    FIELD(detection_prevalence, DETECTION_PREVALENCE);
    FIELD(positive_agreement, POSITIVE_AGREEMENT);
    FIELD(negative_agreement, NEGATIVE_AGREEMENT);
    FIELD(equivocal_rate, EQUIVOCAL_RATE);
    FIELD(invalid_rate, INVALID_RATE);
    FIELD(indeterminate_rate, INDETERMINATE_RATE);
    FIELD(worst_case_sensitivity, WORST_CASE_SENSITIVITY);
    FIELD(worst_case_specificity, WORST_CASE_SPECIFICITY);
    FIELD(lr_positive, LR_POSITIVE);
    FIELD(lr_negative, LR_NEGATIVE);
    FIELD(odds_ratio, ODDS_RATIO);
    FIELD(balanced_accuracy, BALANCED_ACCURACY);
    FIELD(youden, YOUDEN);
    FIELD(f1, F1);
    FIELD(kappa, KAPPA);
    FIELD(mcc, MCC);
    FIELD(no_information_rate, NO_INFORMATION_RATE);
}

static void a_failure_leaves_no_stale_figure(void) {
    dxk_confusion table = table_of(0, 0, 0, 3);
    dxk_confusion_summary summary;
    dxk_estimate rate;
    double value = 1;
    CHECK_OK(dxk_confusion_specificity(&table, 0.95, &rate));
    CHECK_STATUS(dxk_confusion_sensitivity(&table, 0.95, &rate), DXK_ERR_UNDEFINED);
    CHECK(!rate.defined && isnan(rate.value));
    CHECK_STATUS(dxk_confusion_specificity(&table, 95, &rate), DXK_ERR_INVALID_LEVEL);
    CHECK_STATUS(dxk_confusion_statistic(&table, 0, &value), DXK_ERR_INVALID_CHOICE);
    CHECK(isnan(value));
    CHECK_OK(dxk_confusion_summarise(&table, 0.95, DXK_INTERVAL_WILSON, DXK_CORRECTION_NONE, &summary));
    CHECK_OK(dxk_confusion_reset(&table));
    CHECK_STATUS(dxk_confusion_summarise(&table, 0.95, DXK_INTERVAL_WILSON, DXK_CORRECTION_NONE, &summary),
                 DXK_ERR_EMPTY);
    CHECK(!summary.specificity.defined && isnan(summary.no_information_p.value));
    CHECK_STATUS(dxk_confusion_record(&table, DXK_TRUTH_POSITIVE, DXK_CALL_POSITIVE), DXK_ERR_INVALID_CHOICE);
}

static void counters_carry_and_never_wrap(void) {
    dxk_confusion table = table_of(UINT32_MAX, 0, 0, UINT64_MAX);
    dxk_counts counts;
    CHECK_OK(dxk_confusion_record(&table, DXK_CALL_POSITIVE, DXK_TRUTH_POSITIVE));
    CHECK_STATUS(dxk_confusion_record(&table, DXK_CALL_NEGATIVE, DXK_TRUTH_NEGATIVE), DXK_ERR_COUNTER_FULL);
    CHECK_OK(dxk_confusion_counts(&table, &counts));
    CHECK(counts.true_positives == (uint64_t)1 << 32 && counts.true_negatives == UINT64_MAX);
}

enum { SAMPLES = 300 };

/* Makes `batch` on one table and `single` for each sample on another, and compares the two. */
#define COMPARE(batch, single)                                       \
    do {                                                             \
        dxk_confusion many = table_of(0, 0, 0, 0), one = many;       \
        dxk_batch report;                                            \
        size_t refused = 0, first = 0;                               \
        for (size_t i = 0; i < count; i++)                           \
            if ((single) != DXK_OK && refused++ == 0) first = i;     \
        CHECK_STATUS(batch, refused ? DXK_ERR_PARTIAL : DXK_OK);     \
        CHECK(report.refused == refused && report.first_refused == first); \
        CHECK(same_counts(&many, &one));                             \
        digest_u64(refused);                                         \
    } while (0)

static void batches_equal_single_calls(void) {
    static dxk_call calls[SAMPLES];
    static dxk_truth truths[SAMPLES];
    static int32_t codes[SAMPLES];
    static float narrow[SAMPLES];
    static double wide[SAMPLES];
    for (int round = 0; round < 40; round++) {
        const size_t count = random_below(SAMPLES + 1);
        const dxk_rule rule = (dxk_rule)(1 + round % 4);
        const uint32_t one_bad_in = round % 3 ? 400 : 10;
        dxk_cutoff floats, integers;
        CHECK_OK(dxk_cutoff_init_band(&floats, rule, -1, 1));
        CHECK_OK(dxk_cutoff_init_band_code(&integers, rule, -1, 1));
        for (size_t i = 0; i < count; i++) {
            calls[i] = (dxk_call)(random_below(one_bad_in) ? 2 * random_below(4) : random_below(256));
            truths[i] = (dxk_truth)(random_below(one_bad_in) ? random_below(2) : random_below(8));
            codes[i] = (int32_t)random_below(7) - 3;
            narrow[i] = random_below(one_bad_in) ? random_any_f32() : NAN;
            wide[i] = random_below(one_bad_in) ? random_any_f64() : -(double)INFINITY;
        }
        COMPARE(dxk_confusion_record_batch(&many, calls, truths, count, &report),
                dxk_confusion_record(&one, calls[i], truths[i]));
        COMPARE(dxk_confusion_record_score_batch(&many, &floats, narrow, truths, count, &report),
                dxk_confusion_record_score(&one, &floats, narrow[i], truths[i]));
        COMPARE(dxk_confusion_record_score_batch_f64(&many, &floats, wide, truths, count, &report),
                dxk_confusion_record_score_f64(&one, &floats, wide[i], truths[i]));
        COMPARE(dxk_confusion_record_score_batch_code(&many, &integers, codes, truths, count, &report),
                dxk_confusion_record_score_code(&one, &integers, codes[i], truths[i]));
    }
    digest_print("batches");
}

static void snapshots_pool(void) {
    const dxk_confusion site = table_of(107, 1, 1, 50), expected = table_of(179, 8, 12, 122);
    dxk_confusion pooled = table_of(72, 7, 11, 72), loaded;
    uint8_t bytes[DXK_CONFUSION_SNAPSHOT_BYTES];
    size_t written;
    uint32_t tag;
    CHECK_STATUS(dxk_confusion_save(&site, bytes, sizeof bytes - 1, &written), DXK_ERR_BUFFER_TOO_SHORT);
    CHECK_OK(dxk_confusion_save(&site, bytes, sizeof bytes, &written));
    CHECK(written == sizeof bytes);
    CHECK_OK(dxk_confusion_init(&loaded, 7));
    CHECK_OK(dxk_confusion_tag(&loaded, &tag));
    CHECK(tag == 7);
    CHECK_STATUS(dxk_confusion_merge(&pooled, &loaded), DXK_ERR_INCOMPATIBLE);
    CHECK_OK(dxk_confusion_load(&loaded, bytes, written));
    CHECK_OK(dxk_confusion_merge(&pooled, &loaded));
    CHECK(same_counts(&pooled, &expected));
    for (size_t i = 0; i < written; i++) digest_u64(bytes[i]);
    digest_print("snapshot");
}

/* From 0 to 2^64 - 1, with every length as likely. */
static uint64_t random_count(void) {
    const uint64_t high = random_u32(), low = random_u32();
    return random_below(6) ? (high << 32 | low) >> random_below(64) : 0;
}

static void summaries_of_any_counts(void) {
    for (int round = 0; round < 60; round++) {
        const dxk_interval interval = round % 4 ? DXK_INTERVAL_WILSON : DXK_INTERVAL_EXACT;
        const double level = 0.5 + random_unit() / 2;
        uint64_t cells[8];
        dxk_counts counts;
        dxk_confusion table;
        dxk_confusion_summary summary;
        dxk_estimate fields[sizeof summary / sizeof(dxk_estimate)];
        dxk_projection projection;
        for (size_t i = 0; i < DXK_LEN(cells); i++) cells[i] = round % 2 ? random_count() : random_below(30);
        memcpy(&counts, cells, sizeof counts);
        CHECK_OK(dxk_confusion_init_counts(&table, 0, &counts));
        CHECK_OK(dxk_confusion_summarise(&table, level, interval, round % 3 == 0, &summary));
        memcpy(fields, &summary, sizeof summary);
        for (size_t i = 0; i < DXK_LEN(fields); i++) digest_estimate(fields[i]);
        digest_u64((uint64_t)dxk_confusion_project(&table, random_unit(), cells[7], level, &projection));
        digest_estimate(projection.ppv);
        digest_estimate(projection.npv);
        digest_f64(projection.false_negatives);
    }
    digest_print("summaries");
}

int main(void) {
    CHECK_OK(dxk_confusion_self_test());
    known_answers();
    each_field_holds_its_statistic();
    a_failure_leaves_no_stale_figure();
    counters_carry_and_never_wrap();
    batches_equal_single_calls();
    snapshots_pool();
    summaries_of_any_counts();
    return 0;
}
