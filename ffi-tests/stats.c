/* Proportions, odds and distributions: known answers, then the bits of many seeded ones. */
#include "support/check.h"

static void known_answers(void) {
    dxk_estimate share;
    double value;
    CHECK_OK(dxk_stats_self_test());

    CHECK_OK(dxk_proportion_interval(72, 83, 0.95, DXK_INTERVAL_WILSON, &share));
    CHECK(share.defined && share.method == DXK_METHOD_WILSON);
    CHECK_NEAR(share.value, 0.867, 5e-4);
    CHECK_NEAR(share.lower, 0.778, 5e-4);
    CHECK_NEAR(share.upper, 0.924, 5e-4);
    CHECK_OK(dxk_proportion_interval(0, 12, 0.95, DXK_INTERVAL_EXACT, &share));
    CHECK(share.lower == 0 && share.method == DXK_METHOD_CLOPPER_PEARSON);
    CHECK_NEAR(share.upper, 0.2646, 5e-5);

#define CHECK_VALUE(call, expected) (CHECK_OK(call), CHECK_NEAR(value, expected, 1e-11))
    CHECK_VALUE(dxk_proportion_log_likelihood(1, 3, 0.25, &value), log(9.0 / 64));
    CHECK_VALUE(dxk_proportion_log_probability(1, 3, 0.25, &value), log(27.0 / 64));
    CHECK_VALUE(dxk_proportion_upper_tail(1, 3, 0.25, &value), 37.0 / 64);
    CHECK_VALUE(dxk_odds(0.75, &value), 3);
    CHECK_VALUE(dxk_odds_ratio(0.75, 0.25, &value), 9);
    CHECK_VALUE(dxk_logit(0.75, &value), log(3));
    CHECK_VALUE(dxk_inverse_logit(log(3), &value), 0.75);

    CHECK_VALUE(dxk_normal_probability(1.959963984540054, DXK_TAIL_LOWER, &value), 0.975);
    CHECK_VALUE(dxk_normal_probability(1.959963984540054, DXK_TAIL_UPPER, &value), 0.025);
    CHECK_VALUE(dxk_normal_quantile(0.025, DXK_TAIL_LOWER, &value), -1.959963984540054);
    CHECK_VALUE(dxk_normal_quantile(0.025, DXK_TAIL_UPPER, &value), 1.959963984540054);
    /* With two degrees of freedom the upper tail is exp(-x / 2). */
    CHECK_VALUE(dxk_chi_square_probability(2, 3, DXK_TAIL_UPPER, &value), exp(-1.5));
    CHECK_VALUE(dxk_chi_square_probability(2, 3, DXK_TAIL_LOWER, &value), 1 - exp(-1.5));
    CHECK_VALUE(dxk_chi_square_quantile(2, 0.05, DXK_TAIL_UPPER, &value), -2 * log(0.05));
    CHECK_VALUE(dxk_chi_square_quantile(2, 0.05, DXK_TAIL_LOWER, &value), -2 * log(0.95));
    /* With shapes 2 and 1 the lower tail is x^2. */
    CHECK_VALUE(dxk_beta_probability(2, 1, 0.6, DXK_TAIL_LOWER, &value), 0.36);
    CHECK_VALUE(dxk_beta_probability(2, 1, 0.6, DXK_TAIL_UPPER, &value), 0.64);
    CHECK_VALUE(dxk_beta_quantile(2, 1, 0.36, DXK_TAIL_LOWER, &value), 0.6);
    CHECK_VALUE(dxk_beta_quantile(2, 1, 0.36, DXK_TAIL_UPPER, &value), 0.8);
    CHECK_VALUE(dxk_beta_probability(1e12, 1e12, 0.5, DXK_TAIL_LOWER, &value), 0.5);
}

static void a_failure_leaves_no_number(void) {
    dxk_estimate share = {0.5, 0.4, 0.6, DXK_METHOD_WILSON, true};
    double value = 1;
    CHECK_STATUS(dxk_proportion_interval(1, 2, 95, DXK_INTERVAL_WILSON, &share), DXK_ERR_INVALID_LEVEL);
    CHECK(isnan(share.value) && isnan(share.lower) && !share.defined);
    CHECK_STATUS(dxk_proportion_interval(3, 2, 0.95, DXK_INTERVAL_WILSON, &share), DXK_ERR_INVALID_ARGUMENT);
    CHECK_STATUS(dxk_proportion_interval(0, 0, 0.95, DXK_INTERVAL_EXACT, &share), DXK_ERR_UNDEFINED);
    CHECK_STATUS(dxk_proportion_interval(1, 2, 0.95, 0, &share), DXK_ERR_INVALID_CHOICE);
    CHECK_STATUS(dxk_normal_quantile(0.5, 0, &value), DXK_ERR_INVALID_CHOICE);
    CHECK(isnan(value));
    CHECK_STATUS(dxk_odds(0.5, NULL), DXK_ERR_NULL);
}

/* From 0 to 2^bits, with every order of size as likely. */
static uint64_t any_count(uint32_t bits) {
    const uint64_t high = (uint64_t)random_u32() << 32;
    const uint64_t word = high | random_u32();
    return word >> (63 - random_below(bits));
}

/* An ordinary probability, or one of any size down to subnormal. */
static double any_probability(int round) {
    double p;
    if (round % 2) return random_unit();
    do p = fabs(random_any_f64());
    while (p > 1);
    return p;
}

static void seeded_results(void) {
    double value;
#define DIGEST(call) (CHECK_OK(call), digest_f64(value))
    for (int round = 0; round < 400; round++) {
        const uint64_t successes = any_count(62);
        const uint64_t trials = successes + 1 + any_count(62);
        const double p = any_probability(round / 2);
        const double level = round % 3 == 0 || p == 0 ? 0.95 : p;
        dxk_estimate share;
        CHECK_OK(dxk_proportion_interval(successes, trials, level, (dxk_interval)(1 + round % 2), &share));
        digest_estimate(share);
        DIGEST(dxk_proportion_log_likelihood(successes, trials, p, &value));
        DIGEST(dxk_proportion_log_probability(successes, trials, share.upper, &value));
        DIGEST(dxk_proportion_upper_tail(successes, trials, share.lower, &value));
    }
    digest_print("proportions");

    for (int round = 0; round < 400; round++) {
        const dxk_tail tail = (dxk_tail)(1 + round % 2);
        const double a = (double)(1 + any_count(48)) / 64;
        const double b = (double)(1 + any_count(48)) / 64;
        const double p = any_probability(round / 2);
        DIGEST(dxk_odds(p, &value));
        DIGEST(dxk_odds_ratio(p, 0.3, &value));
        DIGEST(dxk_logit(p, &value));
        DIGEST(dxk_inverse_logit(value, &value));
        DIGEST(dxk_normal_quantile(p, tail, &value));
        DIGEST(dxk_normal_probability(value, tail, &value));
        DIGEST(dxk_chi_square_quantile(2 * a, p, tail, &value));
        DIGEST(dxk_chi_square_probability(2 * a, value, tail, &value));
        DIGEST(dxk_beta_quantile(a, b, p, tail, &value));
        DIGEST(dxk_beta_probability(a, b, value, tail, &value));
    }
    digest_print("distributions");
}

int main(void) {
    known_answers();
    a_failure_leaves_no_number();
    seeded_results();
    return 0;
}
