// Recursive least squares in covariance form on CMSIS-DSP, with the features [x^2, x, 1].
#include "peer.h"

#include "dsp/basic_math_functions.h"
#include "dsp/matrix_functions.h"

enum { FEATURES = 3 };

static struct {
    float weights[FEATURES];
    float covariance[FEATURES][FEATURES];
    float noise;
} model;

static const arm_matrix_instance_f32 covariance = {FEATURES, FEATURES, &model.covariance[0][0]};

// Also leaves the covariance times the features in `spread`.
static inline Prediction project(float x, float *spread) {
    const float features[FEATURES] = {x * x, x, 1.0f};
    Prediction prediction;
    arm_mat_vec_mult_f32(&covariance, features, spread);
    arm_dot_prod_f32(features, model.weights, FEATURES, &prediction.mean);
    arm_dot_prod_f32(features, spread, FEATURES, &prediction.variance);
    return prediction;
}

void PEER(init)(const Settings *settings) {
    for (int i = 0; i < FEATURES; i++) {
        model.covariance[i][i] = settings->weight_variance;
    }
    model.noise = settings->noise_variance;
}

void PEER(update)(float x, float y) {
    float spread[FEATURES];
    const Prediction prior = project(x, spread);
    // The library has no rank-one update.
    for (int i = 0; i < FEATURES; i++) {
        const float gain = spread[i] / (model.noise + prior.variance);
        model.weights[i] += gain * (y - prior.mean);
        for (int j = 0; j < FEATURES; j++) {
            model.covariance[i][j] -= gain * spread[j];
        }
    }
}

Prediction PEER(predict)(float x) {
    float spread[FEATURES];
    return project(x, spread);
}
