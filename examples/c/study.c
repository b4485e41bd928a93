/* A small study: a model in flash scores ten samples, and the device reports how well it did. */
#include <stdio.h>
#include <stdlib.h>

#include "dxkit.h"

static const float weights[] = {1.0f, 0.2f};
static const dxk_logistic model = DXK_LOGISTIC(-18.0f, weights);

static const struct {
    float measurements[2];
    dxk_truth truth;
} samples[] = {
    {{18.0f, 21.0f}, DXK_TRUTH_POSITIVE}, {{15.5f, 24.0f}, DXK_TRUTH_POSITIVE}, {{13.0f, 22.0f}, DXK_TRUTH_POSITIVE},
    {{20.5f, 17.0f}, DXK_TRUTH_POSITIVE}, {{14.5f, 20.0f}, DXK_TRUTH_POSITIVE}, {{11.5f, 18.0f}, DXK_TRUTH_NEGATIVE},
    {{12.5f, 15.0f}, DXK_TRUTH_NEGATIVE}, {{15.0f, 19.0f}, DXK_TRUTH_NEGATIVE}, {{13.5f, 16.0f}, DXK_TRUTH_NEGATIVE},
    {{14.0f, 18.0f}, DXK_TRUTH_NEGATIVE},
};

static void check(dxk_status status) {
    if (status == DXK_OK) return;
    printf("failed: %s\n", dxk_status_name(status));
    exit(1);
}

int main(void) {
    enum { ASSAY = 1, BINS = 64 };
    static uint64_t bins[DXK_ROC_WORDS(BINS)];
    dxk_cutoff cutoff;
    dxk_confusion table;
    dxk_roc roc;

    check(dxk_version_check(DXK_VERSION));
    check(dxk_float_mode_self_test());
    check(dxk_logistic_self_test());

    check(dxk_cutoff_init(&cutoff, DXK_RULE_AT_LEAST, 0.5));
    check(dxk_confusion_init(&table, ASSAY));
    check(dxk_roc_init(&roc, ASSAY, DXK_DIRECTION_HIGHER_IS_POSITIVE, BINS, bins, DXK_LEN(bins)));
    for (size_t i = 0; i < DXK_LEN(samples); i++) {
        dxk_call call;
        float logit;
        check(dxk_logistic_call(&model, &cutoff, samples[i].measurements, 2, &call));
        check(dxk_confusion_record(&table, call, samples[i].truth));
        check(dxk_logistic_logit(&model, samples[i].measurements, 2, &logit));
        check(dxk_roc_record(&roc, logit, samples[i].truth));
    }

    dxk_estimate sensitivity;
    dxk_curve curve;
    dxk_bounded auc;
    check(dxk_confusion_sensitivity(&table, 0.95, &sensitivity));
    check(dxk_roc_curve(&roc, &curve));
    check(dxk_curve_auc(&curve, &auc));
    printf("sensitivity %.4f (%.4f to %.4f)\n", sensitivity.value, sensitivity.lower, sensitivity.upper);
    printf("AUC %.4f\n", auc.value);
    return 0;
}
