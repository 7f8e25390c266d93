// A Gaussian process on Eigen's fixed-size LLT, in place. LLT cannot drop a row, so a slide is a
// refit.
#include "peer.h"

#include <Eigen/Cholesky>
#include <cmath>
#include <cstring>

namespace {

using Input = Eigen::Matrix<float, INPUTS, 1>;
using Inputs = Eigen::Matrix<float, INPUTS, POINTS>;
using Vector = Eigen::Matrix<float, POINTS, 1>;
using Matrix = Eigen::Matrix<float, POINTS, POINTS>;

// Eigen's fixed-size types have constructors that do nothing, so none has to run at start-up.
struct {
    float variance;
    float rate; // -1 / (2 lengthscale^2)
    float noise;
    Inputs xs;
    Vector ys;
    Vector alpha;
    Matrix factor;
} gp;

inline float kernel(int i, const Input &x) {
    return gp.variance * std::exp(gp.rate * (gp.xs.col(i) - x).squaredNorm());
}

bool refit() {
    for (int j = 0; j < POINTS; j++) {
        const Input x = gp.xs.col(j);
        gp.factor(j, j) = gp.variance + gp.noise;
        for (int i = j + 1; i < POINTS; i++) {
            gp.factor(i, j) = kernel(i, x);
        }
    }
    const Eigen::LLT<Eigen::Ref<Matrix>> llt(gp.factor);
    if (llt.info() != Eigen::Success) {
        return false;
    }
    gp.alpha = llt.solve(gp.ys);
    return true;
}

} // namespace

void PEER(init)(const Settings *settings) {
    gp.variance = settings->kernel_variance;
    gp.rate = -0.5f / (settings->lengthscale * settings->lengthscale);
    gp.noise = settings->noise_variance;
}

bool PEER(fit)(const float *xs, const float *ys) {
    gp.xs = Inputs::Map(xs);
    gp.ys = Vector::Map(ys);
    return refit();
}

float PEER(mean)(const float *x) {
    const Input query = Input::Map(x);
    float mean = 0.0f;
    for (int i = 0; i < POINTS; i++) {
        mean += gp.alpha[i] * kernel(i, query);
    }
    return mean;
}

Prediction PEER(predict)(const float *x) {
    const Input query = Input::Map(x);
    Vector k;
    for (int i = 0; i < POINTS; i++) {
        k[i] = kernel(i, query);
    }
    const float mean = k.dot(gp.alpha);
    gp.factor.triangularView<Eigen::Lower>().solveInPlace(k);
    return {mean, gp.variance - k.squaredNorm()};
}

bool PEER(slide)(const float *x, float y) {
    std::memmove(gp.xs.data(), gp.xs.data() + INPUTS, (POINTS - 1) * INPUTS * sizeof(float));
    std::memmove(gp.ys.data(), gp.ys.data() + 1, (POINTS - 1) * sizeof(float));
    gp.xs.col(POINTS - 1) = Input::Map(x);
    gp.ys[POINTS - 1] = y;
    return refit();
}
