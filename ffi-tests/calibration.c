/* Calibration: known answers, batches, snapshots, and result bits. */
#include "support/check.h"

enum { BINS = 5, SAMPLES = 100 };
static uint64_t storage[3][DXK_CALIBRATION_WORDS(BINS)];

static void known_answers(void) {
    const double edges[] = {0.2, 1};
    dxk_calibration sums;
    dxk_calibration_summary summary;
    dxk_calibration_bin row;
    uint64_t refused;
    CHECK_STATUS(dxk_calibration_init(&sums, 0, edges, 1, storage[0], DXK_LEN(storage[0])), DXK_ERR_INVALID_ARGUMENT);
    CHECK_STATUS(dxk_calibration_init(&sums, 0, edges, 2, storage[0], DXK_CALIBRATION_WORDS(2) - 1),
                 DXK_ERR_BUFFER_TOO_SHORT);
    CHECK_OK(dxk_calibration_init(&sums, 0, edges, 2, storage[0], DXK_CALIBRATION_WORDS(2)));
    CHECK_OK(dxk_calibration_record(&sums, DXK_RISK_SCALE_PROBABILITY, 0.2f, DXK_TRUTH_NEGATIVE));
    CHECK_OK(dxk_calibration_record_f64(&sums, DXK_RISK_SCALE_LOGIT, 0, DXK_TRUTH_POSITIVE));
    CHECK_STATUS(dxk_calibration_record(&sums, DXK_RISK_SCALE_PROBABILITY, 2, DXK_TRUTH_NEGATIVE),
                 DXK_ERR_INVALID_PROBABILITY);
    CHECK_STATUS(dxk_calibration_record(&sums, DXK_RISK_SCALE_LOGIT, 2, DXK_CALL_POSITIVE), DXK_ERR_INVALID_CHOICE);
    CHECK_OK(dxk_calibration_refused(&sums, &refused));
    CHECK_OK(dxk_calibration_summarise(&sums, &summary));
    CHECK(summary.count == 2 && refused == 2);
    CHECK_NEAR(summary.brier, (0.04 + 0.25) / 2, 1e-8);
    CHECK_NEAR(summary.log_loss, -log(0.8 * 0.5) / 2, 1e-8);
    CHECK_OK(dxk_calibration_get_bin(&sums, 1, 0.95, DXK_INTERVAL_EXACT, &row));
    CHECK(row.lower_edge == 0.2 && row.count == 1 && row.positives == 1 && row.predicted.value == 0.5);
    CHECK_NEAR(row.observed.lower, 0.025, 1e-12);

    CHECK_STATUS(dxk_calibration_get_bin(&sums, 2, 0.95, DXK_INTERVAL_EXACT, &row), DXK_ERR_INVALID_ARGUMENT);
    CHECK(!row.observed.defined);
    CHECK_OK(dxk_calibration_reset(&sums));
    CHECK_STATUS(dxk_calibration_summarise(&sums, &summary), DXK_ERR_EMPTY);
    CHECK(isnan(summary.brier));
}

static void digest_report(const dxk_calibration *sums) {
    dxk_calibration_summary summary;
    CHECK_OK(dxk_calibration_summarise(sums, &summary));
    digest_f64(summary.brier);
    digest_f64(summary.log_loss);
    digest_f64(summary.calibration_error);
    for (size_t bin = 0; bin < BINS; bin++) {
        dxk_calibration_bin row;
        CHECK_OK(dxk_calibration_get_bin(sums, bin, 0.95, DXK_INTERVAL_WILSON, &row));
        digest_estimate(row.predicted);
        digest_estimate(row.observed);
    }
}

static void pooled_batches_equal_single_calls(void) {
    static float narrow[SAMPLES];
    static double wide[SAMPLES];
    static dxk_truth truths[SAMPLES];
    static uint8_t bytes[2][DXK_CALIBRATION_SNAPSHOT_BYTES(BINS)];
    for (int round = 0; round < 24; round++) {
        const dxk_risk_scale scale = round % 2 ? DXK_RISK_SCALE_LOGIT : DXK_RISK_SCALE_PROBABILITY;
        dxk_calibration single, first, second;
        dxk_batch reports[2];
        size_t written, refused = 0;
        uint32_t tag;
        CHECK_OK(dxk_calibration_init(&single, 8, NULL, BINS, storage[0], DXK_LEN(storage[0])));
        CHECK_OK(dxk_calibration_init(&first, 0, NULL, 1, storage[1], DXK_LEN(storage[1])));
        CHECK_OK(dxk_calibration_init(&second, 8, NULL, BINS, storage[2], DXK_LEN(storage[2])));
        CHECK_OK(dxk_calibration_copy(&first, &single));
        CHECK_OK(dxk_calibration_tag(&first, &tag));
        CHECK(tag == 8);
        for (int i = 0; i < SAMPLES; i++) {
            narrow[i] = round % 3 == 0 ? random_any_f32() : round % 2 ? 8 * random_bell() : random_unit();
            wide[i] = round % 3 == 0 ? random_any_f64() : random_u32() / 4294967296.0;
            truths[i] = (dxk_truth)random_below(2);
            refused += dxk_calibration_record(&single, scale, narrow[i], truths[i]) != DXK_OK;
            refused += dxk_calibration_record_f64(&single, scale, wide[i], truths[i]) != DXK_OK;
        }
        digest_u64((uint64_t)dxk_calibration_record_batch(&first, scale, narrow, truths, SAMPLES, &reports[0]));
        digest_u64((uint64_t)dxk_calibration_record_batch_f64(&second, scale, wide, truths, SAMPLES, &reports[1]));
        CHECK(reports[0].refused + reports[1].refused == refused);
        CHECK_OK(dxk_calibration_merge(&second, &first));
        CHECK_OK(dxk_calibration_save(&single, bytes[0], sizeof bytes[0], &written));
        CHECK_OK(dxk_calibration_save(&second, bytes[1], sizeof bytes[1], &written));
        CHECK(written == sizeof bytes[1] && memcmp(bytes[0], bytes[1], written) == 0);
        CHECK_OK(dxk_calibration_load(&first, bytes[0], written));
        for (size_t i = 0; i < written; i++) digest_u64(bytes[0][i]);
        digest_report(&first);
    }
    digest_print("calibration");
}

int main(void) {
    CHECK_OK(dxk_calibration_self_test());
    known_answers();
    pooled_batches_equal_single_calls();
    return 0;
}
