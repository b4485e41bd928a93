/* Logistic scoring and KNN over CMSIS-DSP's vector functions. */
#include <float.h>
#include <math.h>

#include "dsp/basic_math_functions.h"
#include "dsp/distance_functions.h"
#include "peers.h"

static inline float sigmoid(float logit) { return 1.0f / (1.0f + expf(-logit)); }

float cmsis_logistic(const peer_logistic *model, const float *sample, uint32_t features) {
    float dot;
    arm_dot_prod_f32(model->weights, sample, features, &dot);
    return sigmoid(dot + model->bias);
}

float cmsis_logistic_raw(const peer_logistic *model, const float *sample, uint32_t features) {
    float centred[PEER_MOST_FEATURES];
    arm_sub_f32(sample, model->centres, centred, features);
    return cmsis_logistic(model, centred, features);
}

float cmsis_logistic_q15(const peer_logistic_q15 *model, const int16_t *sample, uint32_t features) {
    q63_t dot;
    arm_dot_prod_q15(model->weights, sample, features, &dot);
    /* Through 32 bits, which the FPU converts in one instruction. */
    return sigmoid((float)(int32_t)(dot >> 8) * model->logit_per_unit + model->bias);
}

int cmsis_knn(const peer_knn *model, const float *query) {
    float nearest[PEER_K];
    uint8_t labels[PEER_K] = {0};
    const uint32_t features = model->features;
    const float *row = model->rows;
    for (int place = 0; place < PEER_K; place++) nearest[place] = FLT_MAX;
    float limit = FLT_MAX;
    for (int number = 0; number < PEER_ROWS; number++, row += features) {
        const float distance = arm_euclidean_distance_f32(query, row, features);
        if (distance >= limit) continue;
        int place = PEER_K - 1;
        for (; place > 0 && distance < nearest[place - 1]; place--) {
            nearest[place] = nearest[place - 1];
            labels[place] = labels[place - 1];
        }
        nearest[place] = distance;
        labels[place] = model->labels[number];
        limit = nearest[PEER_K - 1];
    }
    int votes = 0;
    for (int place = 0; place < PEER_K; place++) votes += labels[place];
    return 2 * votes > PEER_K;
}

int cmsis_knn_raw(const peer_knn *model, const float *query) {
    float scaled[PEER_MOST_FEATURES];
    arm_sub_f32(query, model->centres, scaled, model->features);
    arm_mult_f32(scaled, model->gains, scaled, model->features);
    return cmsis_knn(model, scaled);
}
