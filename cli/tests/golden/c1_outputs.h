/*
 * Written by `picogp export`, C format 1. Export again rather than editing it.
 * Model: polynomial of degree 2, fitted to 24 rows.
 * Model: polynomial of degree 2, fitted to 24 rows.
 */
#ifndef PICOGP_c1_outputs_H
#define PICOGP_c1_outputs_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <float.h>
#if DBL_MANT_DIG < 53
#error "This model needs a double of 64 bits. Export it without --f64."
#endif

/*
 * The inputs are raw, in the units of the table:
 *   inputs[0]: "celsius", fitted from -10.0 to 59.0
 */
#define C1_OUTPUTS_INPUTS 1

/* Results are in this order: "x", "y". */
#define C1_OUTPUTS_TARGETS 2

/* std_dev is how well the function is known, and observed_std_dev how far a new reading may fall. */
typedef struct {
    double mean, std_dev, observed_std_dev;
} c1_outputs_prediction;

/*
 * 95% of readings lie within this many observed standard deviations of the mean.
 * It initialises an array.
 */
#define C1_OUTPUTS_STD_DEVS_95 {2.0796138447275436, 2.0796138447275436}

/*
 * Predicts "x", "y", with error bars.
 * The mean is NaN and the deviations infinite if an input is not finite.
 */
static inline void c1_outputs_predict(const double inputs[1], c1_outputs_prediction predictions[2]);

/*
 * Predicts "x", "y", without error bars.
 * A mean is NaN if an input is not finite.
 */
static inline void c1_outputs_predict_mean(const double inputs[1], double means[2]);

/* Whether every input is within the range that was fitted. Outside, a prediction is a guess. */
static inline int c1_outputs_is_in_range(const double inputs[1]);

/*
 * Checks a few stored answers on this chip, with this compiler, and returns how many are wrong.
 * It takes no flash unless it is called.
 */
static inline int c1_outputs_self_test(void);

/* All that follows is the implementation. */

/* An AVR would copy constants into its RAM, unless they are read from flash like this. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define C1_OUTPUTS_FLASH PROGMEM
#define C1_OUTPUTS_LOAD(to, from) memcpy_P(&(to), &(from), sizeof(to))
/* Its float functions are declared as double, which is the same type there. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdouble-promotion"
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
#else
#define C1_OUTPUTS_FLASH
#define C1_OUTPUTS_LOAD(to, from) memcpy(&(to), &(from), sizeof(to))
#endif

static inline double c1_outputs_read(const double *place)
{
    double value;
    C1_OUTPUTS_LOAD(value, *place);
    return value;
}

/* The weights of each target. */
static const double c1_outputs_weights[2][3] C1_OUTPUTS_FLASH = {
    {-0.0006965076159764095, 1.2719026086956522, 0.0007329693475927324},
    {0.41920587165785916, 0.036969191477650515, -0.4411152319630506},
};

static inline double c1_outputs_dot(const double *weights, const double *features, size_t count)
{
    double sum = 0.0;
    for (size_t i = 0; i < count; i++) {
        sum += c1_outputs_read(&weights[i]) * features[i];
    }
    return sum;
}

/* Row by row. */
static const double c1_outputs_weight_factor[6] C1_OUTPUTS_FLASH = {
    0.0001605357150863323, 0.0, 0.00016892596577289308, 1.322228678416941, -8.326672684688674e-17,
    0.00022335875647419787,
};

/*
 * Solves G' u = features in place, and returns the variance that the weights leave. Each row of the factor
 * holds the entries of G left of its diagonal, and then a variance.
 */
static inline double c1_outputs_project(const double *factor, double *features, size_t count)
{
    double variance = 0.0;
    for (size_t row = count; row-- > 0;) {
        const double *entries = factor + row * (row + 1) / 2;
        const double lead = features[row];
        for (size_t column = 0; column < row; column++) {
            features[column] -= c1_outputs_read(&entries[column]) * lead;
        }
        variance += lead * c1_outputs_read(&entries[row]) * lead;
    }
    return variance;
}

static inline void c1_outputs_evaluate(const double x[1], double means[2], double *variance)
{
    double features[3];
    features[0] = 1.0;
    features[1] = x[0];
    features[2] = x[0] * x[0];
    const double learnt = c1_outputs_project(c1_outputs_weight_factor, features, 3);
    means[0] = c1_outputs_dot(c1_outputs_weights[0], features, 3);
    means[1] = c1_outputs_dot(c1_outputs_weights[1], features, 3);
    if (variance) {
        *variance = learnt;
    }
}

/* Returns whether the inputs can be used. */
static inline int c1_outputs_scale_inputs(const double inputs[1], double x[1])
{
    x[0] = (inputs[0] - 24.5) / 32.0;
    for (size_t i = 0; i < 1; i++) {
        if (!isfinite(inputs[i]) || !isfinite(x[i])) {
            return 0;
        }
    }
    return 1;
}

static inline double c1_outputs_raw_mean_0(double scaled)
{
    const double mean = scaled * 0.25 + -0.20250417292118073;
    return isfinite(mean) ? mean : (double)NAN;
}

static inline c1_outputs_prediction c1_outputs_with_error_bars_0(double scaled, double variance)
{
    const double mean = c1_outputs_raw_mean_0(scaled), stretch = 0.25;
    /* Rounding can take a variance just below zero. */
    variance = variance < 0.0 ? 0.0 : variance;
    const double std_dev = stretch * sqrt(variance);
    const double observed_std_dev = stretch * sqrt(variance + 0.001707406001708441);
    const c1_outputs_prediction prediction = {mean, std_dev, observed_std_dev};
    const c1_outputs_prediction invalid = {(double)NAN, (double)INFINITY, (double)INFINITY};
    return isfinite(mean) && isfinite(observed_std_dev) ? prediction : invalid;
}

static inline double c1_outputs_raw_mean_1(double scaled)
{
    const double mean = scaled * 0.29293173159897723 + 0.2682541608810425;
    return isfinite(mean) ? mean : (double)NAN;
}

static inline c1_outputs_prediction c1_outputs_with_error_bars_1(double scaled, double variance)
{
    const double mean = c1_outputs_raw_mean_1(scaled), stretch = 0.29293173159897723;
    /* Rounding can take a variance just below zero. */
    variance = variance < 0.0 ? 0.0 : variance;
    const double std_dev = stretch * sqrt(variance);
    const double observed_std_dev = stretch * sqrt(variance + 0.001707406001708441);
    const c1_outputs_prediction prediction = {mean, std_dev, observed_std_dev};
    const c1_outputs_prediction invalid = {(double)NAN, (double)INFINITY, (double)INFINITY};
    return isfinite(mean) && isfinite(observed_std_dev) ? prediction : invalid;
}

static inline void c1_outputs_predict(const double inputs[1], c1_outputs_prediction predictions[2])
{
    double x[1], scaled[2], variance = 0.0;
    if (c1_outputs_scale_inputs(inputs, x)) {
        c1_outputs_evaluate(x, scaled, &variance);
    } else {
        scaled[0] = (double)NAN;
        scaled[1] = (double)NAN;
    }
    predictions[0] = c1_outputs_with_error_bars_0(scaled[0], variance);
    predictions[1] = c1_outputs_with_error_bars_1(scaled[1], variance);
}

static inline void c1_outputs_predict_mean(const double inputs[1], double means[2])
{
    double x[1], scaled[2];
    if (c1_outputs_scale_inputs(inputs, x)) {
        c1_outputs_evaluate(x, scaled, NULL);
    } else {
        scaled[0] = (double)NAN;
        scaled[1] = (double)NAN;
    }
    means[0] = c1_outputs_raw_mean_0(scaled[0]);
    means[1] = c1_outputs_raw_mean_1(scaled[1]);
}

static inline int c1_outputs_is_in_range(const double inputs[1])
{
    return inputs[0] >= -10.0 && inputs[0] <= 59.0;
}

/* Inputs, the fit's mean and observed deviation there, and how far a chip may be off. */
static const double c1_outputs_samples[6][4] C1_OUTPUTS_FLASH = {
    {46.00123896285005, 0.011160574798911915, 0.010768229047313912, 6.535292818017551e-10},
    {41.55022541491709, -0.033137272757929104, 0.010712140917118093, 1.306814362855172e-9},
    {-3.089587656168921, -0.4765214783070156, 0.011057923956969033, 1.4530998535871047e-8},
    {46.00123896285005, 0.2666881829598952, 0.012617423924336277, 8.323956074121666e-9},
    {41.55022541491709, 0.3140431050045603, 0.012551703951934636, 9.733284119736129e-9},
    {-3.089587656168921, 0.16496800250311663, 0.012956867250419012, 5.302574662250475e-9},
};

static inline int c1_outputs_self_test(void)
{
    int wrong = 0;
    for (size_t i = 0; i < 6; i++) {
        double sample[4];
        C1_OUTPUTS_LOAD(sample, c1_outputs_samples[i]);
        c1_outputs_prediction all[2];
        c1_outputs_predict(sample, all);
        const c1_outputs_prediction actual = all[i / 3];
        wrong += !(fabs(actual.mean - sample[1]) <= sample[3]);
        wrong += !(fabs(actual.observed_std_dev - sample[2]) <= sample[3]);
    }
    return wrong;
}

#ifdef __AVR__
#pragma GCC diagnostic pop
#endif

#endif
