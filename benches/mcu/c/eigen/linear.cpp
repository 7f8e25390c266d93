// Recursive least squares in covariance form on Eigen, with the features [x^2, x, 1].
#include "peer.h"

#include <Eigen/Core>

namespace {

struct {
    Eigen::Vector3f weights;
    Eigen::Matrix3f covariance;
    float noise;
} model;

} // namespace

void PEER(init)(const Settings *settings) {
    model.weights.setZero();
    model.covariance = settings->weight_variance * Eigen::Matrix3f::Identity();
    model.noise = settings->noise_variance;
}

void PEER(update)(float x, float y) {
    const Eigen::Vector3f features(x * x, x, 1.0f);
    const Eigen::Vector3f spread = model.covariance * features;
    const Eigen::Vector3f gain = spread / (model.noise + features.dot(spread));
    model.weights += gain * (y - features.dot(model.weights));
    model.covariance.noalias() -= gain * spread.transpose();
}

Prediction PEER(predict)(float x) {
    const Eigen::Vector3f features(x * x, x, 1.0f);
    return {features.dot(model.weights), features.dot(model.covariance * features)};
}
