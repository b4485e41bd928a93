/*
 * Fits a logistic model to the Wisconsin breast cancer data, scores the test rows with it and with
 * KNN, and measures both. It prints the same text on every target, and fits in 16 KB of RAM.
 *
 *     cargo xtask demo [--target m0]
 */
#include <stdio.h>
#include <stdlib.h>

#include "dxkit.h"
#include "wdbc.h" /* the rows as constants; each starts with the radius and the texture, and malignant is 1 */

enum { CLASSES = 2, K = 5, KNN_INPUTS = 2, ROC_BINS = 128 };

static void check(dxk_status status) {
    if (status == DXK_OK) return;
    printf("failed: %s\n", dxk_status_name(status));
    exit(1);
}

static void print_estimate(const char *name, dxk_estimate estimate) {
    printf("  %-22s %.4f (%.4f to %.4f)\n", name, estimate.value, estimate.lower, estimate.upper);
}

/* A fit keeps no rows. It asks for them again, straight from flash, until it is done. */
static void fit_on_radius(dxk_logistic *model) {
    static double workspace[DXK_FIT_WORDS(1, 1)];
    static uint32_t model_storage[DXK_LOGISTIC_WORDS(1, 0)];
    dxk_fit fit;
    check(dxk_fit_init(&fit, &(dxk_fit_design){.input_count = 1}, workspace, DXK_LEN(workspace)));
    for (bool replay = true; replay;) {
        for (size_t row = 0; row < WDBC_TRAIN_ROWS; row++) {
            const dxk_fit_rows one = {
                .count = 1, .input_count = 1, .measurements = wdbc_train[row], .labels = &wdbc_train_labels[row]};
            check(dxk_fit_record(&fit, &one));
        }
        check(dxk_fit_end_pass(&fit, &replay));
    }

    double fitted[2];
    check(dxk_fit_coefficients(&fit, fitted, DXK_LEN(fitted)));
    printf("diagnosis ~ radius_mean, fitted on %d rows\n", WDBC_TRAIN_ROWS);
    printf("  intercept %.4f, slope %.4f\n", fitted[0], fitted[1]);

    dxk_coefficients coefficients;
    check(dxk_fit_device_coefficients(&fit, NULL, 0, &coefficients));
    check(dxk_logistic_init(model, &coefficients, model_storage, DXK_LEN(model_storage), NULL));

    const float radius = 13;
    float probability;
    check(dxk_logistic_probability(model, &radius, 1, &probability));
    printf("  probability at radius 13: %.4f\n", probability);
}

static void report_cutoff(const dxk_logistic *model, double threshold) {
    dxk_cutoff cutoff;
    dxk_confusion table;
    check(dxk_cutoff_init(&cutoff, DXK_RULE_AT_LEAST, threshold));
    check(dxk_confusion_init(&table, 0));
    for (size_t row = 0; row < WDBC_TEST_ROWS; row++) {
        dxk_call call;
        check(dxk_logistic_call(model, &cutoff, wdbc_test[row], 1, &call));
        check(dxk_confusion_record(&table, call, wdbc_test_labels[row]));
    }

    dxk_counts counts;
    dxk_confusion_summary summary;
    check(dxk_confusion_counts(&table, &counts));
    check(dxk_confusion_summarise(&table, 0.95, DXK_INTERVAL_WILSON, DXK_CORRECTION_NONE, &summary));
    printf("\nCut-off %.1f: TP %lu, FN %lu, FP %lu, TN %lu\n", threshold, (unsigned long)counts.true_positives,
           (unsigned long)counts.false_negatives, (unsigned long)counts.false_positives,
           (unsigned long)counts.true_negatives);
    print_estimate("sensitivity", summary.sensitivity);
    print_estimate("specificity", summary.specificity);
    print_estimate("PPV", summary.ppv);
    print_estimate("NPV", summary.npv);
    print_estimate("accuracy", summary.accuracy);
    print_estimate("prevalence", summary.prevalence);
    print_estimate("LR+", summary.lr_positive);
    print_estimate("LR-", summary.lr_negative);
    print_estimate("diagnostic odds ratio", summary.odds_ratio);
}

static void report_auc(const char *name, const dxk_roc *roc) {
    dxk_curve curve;
    dxk_estimate auc;
    check(dxk_roc_curve(roc, &curve));
    check(dxk_curve_auc_interval(&curve, 0.95, DXK_AUC_INTERVAL_LOGIT, &auc));
    printf("\n%s\n", name);
    print_estimate("AUC", auc);
}

/* Logits rank samples better than probabilities, which tie at 0 and 1. */
static void record_logits(const dxk_logistic *model, dxk_roc *roc) {
    for (size_t row = 0; row < WDBC_TEST_ROWS; row++) {
        float logit;
        check(dxk_logistic_logit(model, wdbc_test[row], 1, &logit));
        check(dxk_roc_record(roc, logit, wdbc_test_labels[row]));
    }
}

static void record_knn_shares(dxk_roc *roc) {
    static uint32_t storage[DXK_KNN_STORE_WORDS(WDBC_TRAIN_ROWS, KNN_INPUTS)];
    const dxk_knn shape = {.layout = DXK_KNN_LAYOUT, .input_count = KNN_INPUTS, .class_count = CLASSES, .k = K};
    dxk_knn_store store;
    check(dxk_knn_store_init(&store, &shape, WDBC_TRAIN_ROWS, storage, DXK_LEN(storage)));
    for (size_t row = 0; row < WDBC_TRAIN_ROWS; row++) {
        check(dxk_knn_store_push(&store, wdbc_train[row], KNN_INPUTS, wdbc_train_labels[row]));
    }
    for (size_t row = 0; row < WDBC_TEST_ROWS; row++) {
        uint32_t scratch[DXK_KNN_SCRATCH_WORDS(KNN_INPUTS, CLASSES, K)];
        float shares[CLASSES];
        dxk_vote vote;
        check(
            dxk_knn_query(&store.model, wdbc_test[row], KNN_INPUTS, scratch, DXK_LEN(scratch), &vote, shares, CLASSES));
        check(dxk_roc_record(roc, shares[DXK_TRUTH_POSITIVE], wdbc_test_labels[row]));
    }
}

int main(void) {
    static uint64_t bins[DXK_ROC_WORDS(ROC_BINS)];
    dxk_logistic model;
    dxk_roc roc;

    fit_on_radius(&model);
    printf("\nOn %d test rows, with malignant as positive, and 95%% intervals\n", WDBC_TEST_ROWS);
    report_cutoff(&model, 0.5);
    report_cutoff(&model, 0.2);

    check(dxk_roc_init(&roc, 0, DXK_DIRECTION_HIGHER_IS_POSITIVE, ROC_BINS, bins, DXK_LEN(bins)));
    record_logits(&model, &roc);
    report_auc("Logistic regression on radius_mean", &roc);

    check(dxk_roc_reset(&roc));
    record_knn_shares(&roc);
    report_auc("5-NN on raw radius_mean and texture_mean", &roc);
    return 0;
}
