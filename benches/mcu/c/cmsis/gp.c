// A Gaussian process on CMSIS-DSP. The library cannot update a factor, so a slide is a refit.
#include "peer.h"

#include <math.h>
#include <string.h>

#include "dsp/basic_math_functions.h"
#include "dsp/matrix_functions.h"

#ifdef ARM_MATH_MVEF
#include "arm_helium_utils.h"
#include "arm_vec_math.h"
#endif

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

#ifdef ARM_MATH_MVEF
// The kernel at four points from `first` on, by the library's vector exponential.
static inline f32x4_t kernel_four(int first, const float *x, mve_pred16_t lanes) {
    const uint32x4_t offsets = {0, INPUTS, 2 * INPUTS, 3 * INPUTS};
    f32x4_t squared = vdupq_n_f32(0.0f);
    for (int i = 0; i < INPUTS; i++) {
        f32x4_t difference = vldrwq_gather_shifted_offset_z_f32(&gp.xs[first][i], offsets, lanes);
        difference = vsubq_n_f32(difference, x[i]);
        squared = vfmaq_f32(squared, difference, difference);
    }
    return vmulq_n_f32(vexpq_f32(vmulq_n_f32(squared, gp.rate)), gp.variance);
}

static inline void kernel_row(const float *x, int count, float *row) {
    for (int i = 0; i < count; i += 4) {
        mve_pred16_t lanes = vctp32q(count - i);
        vstrwq_p_f32(&row[i], kernel_four(i, x, lanes), lanes);
    }
}
#else
static inline void kernel_row(const float *x, int count, float *row) {
    for (int i = 0; i < count; i++) {
        row[i] = kernel(gp.xs[i], x);
    }
}
#endif

static bool refit(void) {
    for (int i = 0; i < POINTS; i++) {
        kernel_row(gp.xs[i], i, gp.factor[i]);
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
#ifdef ARM_MATH_MVEF
    float k[POINTS];
    kernel_row(x, POINTS, k);
    arm_dot_prod_f32(k, gp.alpha, POINTS, &mean);
#else
    for (int i = 0; i < POINTS; i++) {
        mean += gp.alpha[i] * kernel(gp.xs[i], x);
    }
#endif
    return mean;
}

Prediction PEER(predict)(const float *x) {
    float k[POINTS];
    kernel_row(x, POINTS, k);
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
