/* N x N tables: known answers, storage, snapshots, and result bits. */
#include "support/check.h"

enum { MOST = 9 };
static uint64_t storage[2][DXK_MULTICLASS_WORDS(MOST)];

/* From caret and scikit-learn. */
static void known_answers(void) {
    const uint8_t counts[3][3] = {{28, 4, 1}, {3, 19, 7}, {2, 5, 12}};
    dxk_multiclass table;
    dxk_multiclass_summary summary;
    dxk_confusion middle;
    double value;
    CHECK_OK(dxk_multiclass_init(&table, 0, 3, storage[0], DXK_MULTICLASS_WORDS(3)));
    for (uint8_t actual = 0; actual < 3; actual++)
        for (uint8_t predicted = 0; predicted < 3; predicted++)
            CHECK_OK(dxk_multiclass_add(&table, predicted, actual, counts[actual][predicted]));
    CHECK(storage[0][1 * 3 + 2] == 7);
    CHECK_OK(dxk_multiclass_summarise(&table, 0.95, DXK_INTERVAL_EXACT, &summary));
    CHECK_NEAR(summary.accuracy.lower, 0.6181472449245061, 1e-9);
    CHECK_NEAR(summary.balanced_accuracy.value, 0.7117454032154577, 1e-9);
    CHECK_NEAR(summary.no_information_rate.value, 0.4074074074074074, 1e-9);
    CHECK_NEAR(summary.no_information_p.value, 4.8538187942757846e-09, 1e-18);
    CHECK_NEAR(summary.kappa.value, 0.5836448598130841, 1e-9);
    CHECK_NEAR(summary.kappa_linear.value, 0.6362493263876414, 1e-9);
    CHECK_NEAR(summary.kappa_quadratic.value, 0.6915612332637269, 1e-9);
    CHECK_NEAR(summary.mcc.value, 0.5837825485879078, 1e-9);
    CHECK_NEAR(summary.f1_macro.value, 0.7101787101787101, 1e-9);
    CHECK_NEAR(summary.f1_micro.value, 0.7283950617283951, 1e-9);
    CHECK_NEAR(summary.f1_weighted.value, 0.7287116176005064, 1e-9);
    CHECK_OK(dxk_multiclass_one_vs_rest(&table, 1, &middle));
    CHECK_OK(dxk_confusion_statistic(&middle, DXK_STATISTIC_SPECIFICITY, &value));
    CHECK_NEAR(value, 0.8269230769230769, 1e-9);

    CHECK_OK(dxk_multiclass_reset(&table));
    CHECK_STATUS(dxk_multiclass_summarise(&table, 0.95, DXK_INTERVAL_EXACT, &summary), DXK_ERR_EMPTY);
    CHECK(!summary.accuracy.defined && isnan(summary.f1_weighted.value));
}

static void copies_snapshots_and_merges_keep_every_count(void) {
    const uint8_t predicted[] = {0, 2, 3, 1}, actual[] = {0, 1, 1, 1};
    uint8_t bytes[DXK_MULTICLASS_SNAPSHOT_BYTES(3)];
    dxk_multiclass table, other;
    dxk_batch report;
    uint64_t refused;
    uint32_t tag;
    size_t written;
    CHECK_OK(dxk_multiclass_init(&table, 5, 3, storage[0], DXK_MULTICLASS_WORDS(3)));
    CHECK_STATUS(dxk_multiclass_record_batch(&table, predicted, actual, 4, &report), DXK_ERR_PARTIAL);
    CHECK(report.refused == 1 && report.first_refused == 2);
    CHECK_OK(dxk_multiclass_save(&table, bytes, sizeof bytes, &written));
    CHECK(written == sizeof bytes);

    CHECK_OK(dxk_multiclass_init(&other, 5, 2, storage[1], DXK_MULTICLASS_WORDS(2)));
    CHECK_STATUS(dxk_multiclass_merge(&table, &other), DXK_ERR_INCOMPATIBLE);
    CHECK_STATUS(dxk_multiclass_copy(&other, &table), DXK_ERR_BUFFER_TOO_SHORT);
    CHECK_STATUS(dxk_multiclass_load(&other, bytes, written), DXK_ERR_BUFFER_TOO_SHORT);

    CHECK_OK(dxk_multiclass_init(&other, 0, MOST, storage[1], DXK_LEN(storage[1])));
    CHECK_OK(dxk_multiclass_copy(&other, &table));
    CHECK_OK(dxk_multiclass_record(&other, 2, 1));
    CHECK_OK(dxk_multiclass_merge(&other, &table));
    CHECK_OK(dxk_multiclass_refused(&other, &refused));
    CHECK_OK(dxk_multiclass_tag(&other, &tag));
    CHECK(storage[0][5] == 1 && storage[1][5] == 3 && refused == 2 && tag == 5);
    CHECK_OK(dxk_multiclass_load(&other, bytes, written));
    CHECK(memcmp(storage[0], storage[1], DXK_MULTICLASS_WORDS(3) * sizeof(uint64_t)) == 0);
    for (size_t i = 0; i < written; i++) digest_u64(bytes[i]);
    digest_print("snapshot");
}

static void a_wrong_handle_is_refused(void) {
    static dxk_multiclass zeroed;
    dxk_multiclass table, alias;
    CHECK_STATUS(dxk_multiclass_record(&zeroed, 0, 0), DXK_ERR_INVALID_OBJECT);
    CHECK_STATUS(dxk_multiclass_init(&table, 0, 3, storage[0], DXK_MULTICLASS_WORDS(3) - 1), DXK_ERR_BUFFER_TOO_SHORT);
    CHECK_OK(dxk_multiclass_init(&table, 0, 3, storage[0], DXK_MULTICLASS_WORDS(3)));
    alias = table;
    CHECK_STATUS(dxk_multiclass_merge(&table, &alias), DXK_ERR_OVERLAP);
    CHECK_STATUS(dxk_calibration_reset((dxk_calibration *)&table), DXK_ERR_INVALID_OBJECT);
}

static void summaries_of_any_counts(void) {
    for (int round = 0; round < 100; round++) {
        const uint32_t classes = 2 + random_below(MOST - 1), scale = random_below(27);
        dxk_multiclass table;
        dxk_multiclass_summary summary;
        dxk_estimate fields[sizeof summary / sizeof(dxk_estimate)];
        CHECK_OK(dxk_multiclass_init(&table, 0, classes, storage[0], DXK_LEN(storage[0])));
        for (int cell = 0; cell <= round / 2; cell++) {
            const uint8_t actual = (uint8_t)random_below(classes);
            const uint8_t predicted = cell % 3 ? (uint8_t)random_below(classes) : actual;
            const uint64_t count = round % 2 ? (uint64_t)random_u32() << scale : 1;
            CHECK_OK(dxk_multiclass_add(&table, predicted, actual, count));
        }
        CHECK_OK(dxk_multiclass_summarise(&table, 0.9, DXK_INTERVAL_WILSON, &summary));
        memcpy(fields, &summary, sizeof summary);
        for (size_t i = 0; i < DXK_LEN(fields); i++) digest_estimate(fields[i]);
    }
    digest_print("summaries");
}

int main(void) {
    CHECK_OK(dxk_multiclass_self_test());
    known_answers();
    copies_snapshots_and_merges_keep_every_count();
    a_wrong_handle_is_refused();
    summaries_of_any_counts();
    return 0;
}
