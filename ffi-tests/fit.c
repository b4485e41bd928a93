/* Fitting: R's answers, the named errors, and the bits of seeded fits of every kind. */
#include "support/check.h"
#include "wdbc.h"

#define MOST_ROWS 40
#define MOST_INPUTS 9

static double workspace[DXK_FIT_WORDS(MOST_INPUTS, MOST_INPUTS)], other_workspace[DXK_FIT_WORDS(WDBC_FEATURES, 2)];
static dxk_fit fit, other;

static const dxk_fit_term radius_texture[] = {{1, {0}}, {1, {1}}};
static const dxk_fit_rows wisconsin = {.count = WDBC_TRAIN_ROWS,
                                       .input_count = WDBC_FEATURES,
                                       .measurements_f64 = wdbc_train_f64[0],
                                       .labels = wdbc_train_labels};

static dxk_status fit_small(dxk_fit_design design, size_t count, const float *x, const uint8_t *y) {
    const dxk_fit_rows rows = {.count = count, .input_count = design.input_count, .measurements = x, .labels = y};
    CHECK_OK(dxk_fit_init(&fit, &design, workspace, DXK_LEN(workspace)));
    return dxk_fit_run(&fit, &rows);
}

static void wisconsin_agrees_with_r(void) {
    dxk_fit_design design = {.input_count = WDBC_FEATURES, .terms = radius_texture, .term_count = 1};
    dxk_fit_summary summary;
    dxk_fit_coefficient slope;
    dxk_fit_interval interval;
    dxk_fit_prediction prediction;
    dxk_fit_test test;
    double coefficients[2], covariance[4], log_likelihood;
    float sample[WDBC_FEATURES] = {13};
    bool replay;

    CHECK_OK(dxk_fit_init(&fit, &design, workspace, DXK_LEN(workspace)));
    CHECK_STATUS(dxk_fit_summarise(&fit, &summary), DXK_ERR_WRONG_STATE);
    do {
        for (size_t row = 0; row < WDBC_TRAIN_ROWS; row++) {
            const dxk_fit_rows one = {1, WDBC_FEATURES, NULL, wdbc_train_f64[row], &wdbc_train_labels[row], NULL};
            CHECK_OK(dxk_fit_record(&fit, &one));
        }
        CHECK_OK(dxk_fit_end_pass(&fit, &replay));
    } while (replay);
    CHECK_OK(dxk_fit_summarise(&fit, &summary));
    CHECK_NEAR(summary.deviance, 256.53976836862904, 1e-8);
    CHECK(summary.residual_df == 453 && summary.null_df == 454);
    CHECK_OK(dxk_fit_estimate(&fit, 1, &slope));
    CHECK_NEAR(slope.estimate, 1.0662160000007, 1e-10);
    CHECK_NEAR(slope.standard_error, 0.10665559841379874, 1e-10);
    CHECK_OK(dxk_fit_covariance(&fit, covariance, 4));
    CHECK_NEAR(covariance[2], -0.16242066356532636, 1e-10);
    CHECK_OK(dxk_fit_coefficients(&fit, coefficients, 2));
    CHECK_OK(dxk_fit_log_likelihood(&design, coefficients, 2, &wisconsin, &log_likelihood));
    CHECK_NEAR(log_likelihood, -128.26988418431452, 1e-9);
    CHECK_OK(dxk_fit_wald_interval(&fit, 1, 0.95, -2, &interval));
    CHECK_NEAR(interval.odds_ratio.upper, 1 / (2.3564938754136495 * 2.3564938754136495), 1e-9);
    CHECK_OK(dxk_fit_predict(&fit, sample, WDBC_FEATURES, 0.95, &prediction));
    CHECK_NEAR(prediction.probability.value, 0.12479612592609392, 1e-10);
    CHECK_NEAR(prediction.standard_error, 0.20942370826365977, 1e-10);

    CHECK_OK(dxk_fit_copy(&other, &fit, other_workspace, DXK_LEN(other_workspace)));
    CHECK_OK(dxk_fit_begin_profile_interval(&other, 1, 0.95));
    CHECK_STATUS(dxk_fit_interval_result(&other, 1, &interval), DXK_ERR_WRONG_STATE);
    CHECK_OK(dxk_fit_run(&other, &wisconsin));
    CHECK_OK(dxk_fit_interval_result(&other, 1, &interval));
    CHECK_NEAR(interval.coefficient.lower, 0.8731387084829145, 1e-9);
    CHECK_NEAR(interval.odds_ratio.upper, 3.6427195653094655, 1e-8);
    digest_estimate(interval.coefficient);
    CHECK_STATUS(dxk_fit_begin_profile_interval(&other, 1, 95), DXK_ERR_INVALID_LEVEL);
    CHECK_STATUS(dxk_fit_interval_result(&other, 1, &interval), DXK_ERR_WRONG_STATE);

    design.term_count = 2;
    CHECK_OK(dxk_fit_init(&other, &design, other_workspace, DXK_LEN(other_workspace)));
    CHECK_OK(dxk_fit_run(&other, &wisconsin));
    CHECK_OK(dxk_fit_likelihood_ratio_test(&other, &fit, &test));
    CHECK_NEAR(test.statistic, 256.53976836862904 - 223.67551501153886, 1e-8);
    CHECK_STATUS(dxk_fit_likelihood_ratio_test(&fit, &other, &test), DXK_ERR_NOT_NESTED);
    CHECK(isnan(test.p_value));
    CHECK_OK(dxk_fit_begin_score_test(&other, &fit));
    CHECK_OK(dxk_fit_run(&other, &wisconsin));
    CHECK_OK(dxk_fit_test_result(&other, &test));
    CHECK_NEAR(test.statistic, 32.249353578048044, 1e-8);
    digest_f64(test.p_value);
    digest_print("wisconsin");
}

static void each_fault_has_its_own_error(void) {
    const dxk_fit_design one = {.input_count = 1}, two = {.input_count = 2};
    const uint8_t split[] = {0, 0, 0, 1, 1, 1}, mixed[] = {0, 0, 1, 0, 1, 1};
    const float x[] = {1, 2, 3, 4, 5, 6};
    dxk_fit_coefficient slope;
    uint64_t culprit;

    CHECK_STATUS(fit_small(one, 6, x, split), DXK_ERR_SEPARATION);
    CHECK_STATUS(dxk_fit_estimate(&fit, 1, &slope), DXK_ERR_SEPARATION);
    CHECK(isnan(slope.estimate));
    CHECK_STATUS(fit_small(one, 6, (const float[]){1, 2, 3, 3, 4, 5}, split), DXK_ERR_QUASI_SEPARATION);
    CHECK_STATUS(fit_small(two, 6, (const float[]){1, 2, 2, 4, 3, 6, 4, 8, 5, 10, 6, 12}, mixed), DXK_ERR_COLLINEAR);
    CHECK_OK(dxk_fit_culprit(&fit, &culprit));
    CHECK(culprit == 2);
    CHECK_STATUS(fit_small(one, 6, (const float[]){1, 2, 3, 4, NAN, 6}, mixed), DXK_ERR_NOT_FINITE);
    CHECK_OK(dxk_fit_culprit(&fit, &culprit));
    CHECK(culprit == 4);
    CHECK_STATUS(fit_small(one, 3, x, split), DXK_ERR_SINGLE_CLASS);
    CHECK_STATUS(fit_small(two, 3, x, mixed), DXK_ERR_TOO_FEW_ROWS);
    CHECK_STATUS(fit_small((dxk_fit_design){.input_count = 1, .iteration_limit = 2}, 6, x, mixed), DXK_ERR_ITERATION_LIMIT);
    memset(&fit, 0, sizeof fit);
    CHECK_STATUS(dxk_fit_run(&fit, &wisconsin), DXK_ERR_INVALID_OBJECT);
    CHECK_STATUS(dxk_fit_estimate(&fit, 0, &slope), DXK_ERR_INVALID_OBJECT);
}

static void the_macros_give_exactly_the_size_that_init_wants(void) {
    for (size_t inputs = 0; inputs <= MOST_INPUTS; inputs++) {
        for (uint16_t classes = 2; classes <= 4; classes++) {
            const size_t words = classes == 2 ? DXK_FIT_WORDS(inputs, inputs) : DXK_FIT_SOFTMAX_WORDS(inputs, inputs, classes);
            const dxk_fit_design design = {
                .input_count = inputs, .penalty = DXK_FIT_PENALTY_L2, .softmax_classes = classes, .lambda = 1};
            if (words > DXK_LEN(workspace)) continue;
            CHECK_STATUS(dxk_fit_init(&fit, &design, workspace, words - 1), DXK_ERR_BUFFER_TOO_SHORT);
            CHECK_OK(dxk_fit_init(&fit, &design, workspace, words));
        }
    }
}

static void a_fit_becomes_device_models_that_can_be_recalibrated(void) {
    const float x[] = {1, 2, 3, 4, 5, 6}, middle = 3.5f;
    const uint8_t y[] = {0, 0, 1, 0, 1, 1}, rarer[] = {0, 0, 1, 0, 0, 1};
    const dxk_range range = {0, 7};
    const int16_t middle_code = 0;
    uint32_t storage[4][DXK_LOGISTIC_WORDS(1, 0)];
    double words[DXK_RECALIBRATION_WORDS(1, 0)];
    dxk_coefficients source;
    dxk_logistic model, renewed;
    dxk_logistic_i16 integer, renewed_integer;
    dxk_accuracy accuracy;
    dxk_recalibration change;
    float logits[6], logit;
    int32_t integer_logit;

    CHECK_OK(fit_small((dxk_fit_design){.input_count = 1}, 6, x, y));
    CHECK_OK(dxk_fit_device_coefficients(&fit, &range, 1, &source));
    CHECK_OK(dxk_logistic_init_i16(&integer, &source, storage[0], DXK_LEN(storage[0]), NULL));
    CHECK_OK(dxk_logistic_init(&model, &source, storage[1], DXK_LEN(storage[1]), &accuracy));
    for (size_t row = 0; row < 6; row++) CHECK_OK(dxk_logistic_logit(&model, &x[row], 1, &logits[row]));
    CHECK_NEAR(logits[0], -4.249097 + 1.214028, accuracy.logit + 1e-6);

    /* On its own rows, a fit is calibrated. */
    CHECK_OK(fit_small((dxk_fit_design){.input_count = 1}, 6, logits, y));
    CHECK_OK(dxk_fit_recalibration(&fit, &change));
    CHECK_NEAR(change.intercept, 0, 1e-6);
    CHECK_NEAR(change.slope, 1, 1e-6);
    CHECK_OK(dxk_fit_recalibrate_intercept(logits, rarer, 6, &change));
    CHECK_NEAR(change.intercept, -1.293750055, 1e-6);
    CHECK_OK(dxk_recalibration_apply(&change, &model, words, DXK_LEN(words), &source));
    CHECK_OK(dxk_logistic_init(&renewed, &source, storage[2], DXK_LEN(storage[2]), NULL));
    CHECK_OK(dxk_logistic_logit(&renewed, &middle, 1, &logit));
    CHECK_NEAR(logit, change.intercept, 1e-6);
    CHECK_STATUS(dxk_recalibration_apply_i16(&change, &integer, words, DXK_LEN(words) - 1, &source), DXK_ERR_BUFFER_TOO_SHORT);
    CHECK_OK(dxk_recalibration_apply_i16(&change, &integer, words, DXK_LEN(words), &source));
    CHECK_OK(dxk_logistic_init_i16(&renewed_integer, &source, storage[3], DXK_LEN(storage[3]), NULL));
    CHECK_OK(dxk_logistic_logit_i16(&renewed_integer, &middle_code, 1, &integer_logit));
    CHECK_NEAR(integer_logit / 4096.0, change.intercept, 1e-3);
    digest_f64(change.intercept);
    digest_u64(renewed.checksum);
    digest_u64(renewed_integer.checksum);
    digest_print("device");
}

/* A failure's status and NaN go into the digest too. */
static void digest_fit(const dxk_fit_design *design, const dxk_fit_rows *rows) {
    dxk_fit_summary summary;
    dxk_fit_coefficient line;
    dxk_fit_prediction prediction;
    dxk_fit_interval interval;
    dxk_fit_test test;

    CHECK_OK(dxk_fit_init(&fit, design, workspace, DXK_LEN(workspace)));
    digest_u64((uint64_t)dxk_fit_run(&fit, rows));
    if (dxk_fit_summarise(&fit, &summary) != DXK_OK) return;
    digest_f64(summary.penalised_log_likelihood);
    digest_f64(summary.aic);
    digest_u64(summary.passes);
    for (size_t index = 0; dxk_fit_estimate(&fit, index, &line) == DXK_OK; index++) {
        digest_f64(line.estimate);
        digest_f64(line.standard_error);
        digest_f64(line.p_value);
    }
    digest_u64((uint64_t)dxk_fit_predict_f64(&fit, rows->measurements_f64, rows->input_count, 0.9, &prediction));
    digest_estimate(prediction.probability);
    if (rows->input_count > 2 || dxk_fit_begin_profile_interval(&fit, 1, 0.9) != DXK_OK) return;
    CHECK_OK(dxk_fit_run(&fit, rows));
    CHECK_OK(dxk_fit_interval_result(&fit, 1, &interval));
    digest_estimate(interval.coefficient);
    CHECK_OK(dxk_fit_begin_term_test(&fit, 1));
    CHECK_OK(dxk_fit_run(&fit, rows));
    CHECK_OK(dxk_fit_test_result(&fit, &test));
    digest_f64(test.p_value);
}

static void seeded_fits_have_the_same_bits_everywhere(void) {
    static const dxk_fit_term crossed[] = {{1, {0}}, {1, {1}}, {2, {0, 1}}};
    static const double scales[] = {1, 1e-40, 1e40, 1}, offsets[] = {0, 0, 0, 1e9};
    static const dxk_fit_design designs[] = {
        {.input_count = 1},
        {.input_count = MOST_INPUTS},
        {.input_count = 2, .terms = crossed, .term_count = 3},
        {.input_count = 2, .weights = DXK_FIT_WEIGHTS_FREQUENCY},
        {.input_count = 3, .weights = DXK_FIT_WEIGHTS_SAMPLING},
        {.input_count = 2, .penalty = DXK_FIT_PENALTY_FIRTH},
        {.input_count = 4, .penalty = DXK_FIT_PENALTY_L2, .lambda = 0.5},
        {.input_count = 2, .penalty = DXK_FIT_PENALTY_L2_RAW, .softmax_classes = 3, .lambda = 2},
    };
    static double x[MOST_ROWS * MOST_INPUTS], weights[MOST_ROWS];
    uint8_t y[MOST_ROWS];

    for (size_t kind = 0; kind < DXK_LEN(designs); kind++) {
        const dxk_fit_design *design = &designs[kind];
        const size_t inputs = design->input_count;
        for (size_t trial = 0; trial < 8; trial++) {
            const size_t count = trial < 4 ? MOST_ROWS : 12;
            const dxk_fit_rows rows = {count, inputs, NULL, x, y, design->weights ? weights : NULL};
            for (size_t row = 0; row < count; row++) {
                y[row] = (uint8_t)random_below(design->softmax_classes ? 3 : 2);
                weights[row] = random_below(4);
                for (size_t input = 0; input < inputs; input++) {
                    /* The last trial has a column that the first nearly holds. */
                    const float value = random_bell() + (input == 0 ? y[row] : 0);
                    const bool is_echo = trial == 7 && input == 1;
                    x[row * inputs + input] = is_echo ? x[row * inputs] + value / 65536 : offsets[trial % 4] + scales[trial % 4] * value;
                }
            }
            digest_fit(design, &rows);
        }
        digest_print("seeded");
    }
}

int main(void) {
    CHECK_OK(dxk_fit_self_test());
    wisconsin_agrees_with_r();
    each_fault_has_its_own_error();
    the_macros_give_exactly_the_size_that_init_wants();
    a_fit_becomes_device_models_that_can_be_recalibrated();
    seeded_fits_have_the_same_bits_everywhere();
    return 0;
}
