// What a C or C++ peer implements; src/c_peer.rs is the other side.
//
// Each file keeps one model in static storage. build.rs compiles gp.* once for each size, with
// POINTS and INPUTS defined, and gives every object its own PREFIX.
#pragma once

#include <stdbool.h>

#define JOIN_(prefix, name) prefix##_##name
#define JOIN(prefix, name) JOIN_(prefix, name)
#define PEER(name) JOIN(PREFIX, name)

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    float lengthscale;
    float kernel_variance;
    float noise_variance;
    float weight_variance;
} Settings;

typedef struct {
    float mean;
    float variance;
} Prediction;

void PEER(init)(const Settings *settings);

#ifdef POINTS
bool PEER(fit)(const float *xs, const float *ys);
float PEER(mean)(const float *x);
Prediction PEER(predict)(const float *x);
bool PEER(slide)(const float *x, float y);
#else
void PEER(update)(float x, float y);
Prediction PEER(predict)(float x);
#endif

#ifdef __cplusplus
}
#endif
