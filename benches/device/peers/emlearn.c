/* Logistic scoring as emlearn's one-layer net, and its integer KNN. */
#include "eml_neighbors.h"
#include "eml_net.h"
#include "peers.h"

#define INLINE_ALL __attribute__((flatten))

static inline float layer(const peer_logistic *model, const float *sample, int features) {
    float probability;
    eml_net_forward(sample, features, model->weights, &model->bias, EmlNetActivationLogistic, &probability, 1);
    return probability;
}

static inline float raw_layer(const peer_logistic *model, const float *sample, int features) {
    float centred[PEER_MOST_FEATURES];
    for (int feature = 0; feature < features; feature++) centred[feature] = sample[feature] - model->centres[feature];
    return layer(model, centred, features);
}

INLINE_ALL float emlearn_logistic_2(const peer_logistic *model, const float *sample) { return layer(model, sample, 2); }

INLINE_ALL float emlearn_logistic_30(const peer_logistic *model, const float *sample) { return layer(model, sample, 30); }

INLINE_ALL float emlearn_logistic_2_raw(const peer_logistic *model, const float *sample) {
    return raw_layer(model, sample, 2);
}

INLINE_ALL float emlearn_logistic_30_raw(const peer_logistic *model, const float *sample) {
    return raw_layer(model, sample, 30);
}

int emlearn_knn_30(const int16_t *rows, const int16_t *labels, const int16_t *query) {
    static EmlNeighborsDistanceItem distances[PEER_ROWS];
    EmlNeighborsModel model = {30, PEER_ROWS, PEER_ROWS, (int16_t *)rows, (int16_t *)labels, PEER_K};
    int16_t label = -1;
    return eml_neighbors_predict(&model, query, 30, distances, PEER_ROWS, &label) == EmlOk ? label : -1;
}

int emlearn_knn_30_raw(const int16_t *rows, const int16_t *labels, const int16_t *gains, const int16_t *query) {
    int16_t scaled[30];
    for (int feature = 0; feature < 30; feature++) scaled[feature] = (int16_t)((query[feature] * gains[feature] + 16384) >> 15);
    return emlearn_knn_30(rows, labels, scaled);
}
