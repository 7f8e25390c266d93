// A Gaussian process on CMSIS-DSP. The library cannot update a factor, so a slide is a refit.
#include "peer.h"

#include <math.h>
#include <string.h>

#include "dsp/basic_math_functions.h"
#include "dsp/matrix_functions.h"

static struct {
    float variance;
    float rate; // -1 / (2 lengthscale^2)
    float noise;
    float xs[POINTS][INPUTS];
    float ys[POINTS];
    float alpha[POINTS];
    // L below the diagonal and its transpose above: each solver reads only its own triangle.
    float factor[POINTS][POINTS];
} gp;

static arm_matrix_instance_f32 factor = {POINTS, POINTS, &gp.factor[0][0]};

// For so few inputs, a plain loop beats a call to the library's distance functions.
static inline float kernel(const float *a, const float *b) {
    float squared = 0.0f;
    for (int i = 0; i < INPUTS; i++) {
        squared += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return gp.variance * expf(gp.rate * squared);
}

static bool refit(void) {
    for (int i = 0; i < POINTS; i++) {
        for (int j = 0; j < i; j++) {
            gp.factor[i][j] = kernel(gp.xs[i], gp.xs[j]);
        }
        gp.factor[i][i] = gp.variance + gp.noise;
    }
    if (arm_mat_cholesky_f32(&factor, &factor) != ARM_MATH_SUCCESS) {
        return false;
    }
    for (int i = 0; i < POINTS; i++) {
        for (int j = 0; j < i; j++) {
            gp.factor[j][i] = gp.factor[i][j];
        }
    }
    arm_matrix_instance_f32 ys = {POINTS, 1, gp.ys};
    arm_matrix_instance_f32 alpha = {POINTS, 1, gp.alpha};
    return arm_mat_solve_lower_triangular_f32(&factor, &ys, &alpha) == ARM_MATH_SUCCESS &&
           arm_mat_solve_upper_triangular_f32(&factor, &alpha, &alpha) == ARM_MATH_SUCCESS;
}

void PEER(init)(const Settings *settings) {
    gp.variance = settings->kernel_variance;
    gp.rate = -0.5f / (settings->lengthscale * settings->lengthscale);
    gp.noise = settings->noise_variance;
}

bool PEER(fit)(const float *xs, const float *ys) {
    memcpy(gp.xs, xs, sizeof gp.xs);
    memcpy(gp.ys, ys, sizeof gp.ys);
    return refit();
}

float PEER(mean)(const float *x) {
    float mean = 0.0f;
    for (int i = 0; i < POINTS; i++) {
        mean += gp.alpha[i] * kernel(gp.xs[i], x);
    }
    return mean;
}

Prediction PEER(predict)(const float *x) {
    float k[POINTS];
    for (int i = 0; i < POINTS; i++) {
        k[i] = kernel(gp.xs[i], x);
    }
    float mean, explained;
    arm_dot_prod_f32(k, gp.alpha, POINTS, &mean);
    arm_matrix_instance_f32 column = {POINTS, 1, k};
    arm_mat_solve_lower_triangular_f32(&factor, &column, &column);
    arm_dot_prod_f32(k, k, POINTS, &explained);
    return (Prediction){mean, gp.variance - explained};
}

bool PEER(slide)(const float *x, float y) {
    memmove(gp.xs, gp.xs + 1, sizeof gp.xs - sizeof gp.xs[0]);
    memmove(gp.ys, gp.ys + 1, sizeof gp.ys - sizeof gp.ys[0]);
    memcpy(gp.xs[POINTS - 1], x, sizeof gp.xs[0]);
    gp.ys[POINTS - 1] = y;
    return refit();
}
