/*
 * Written by `picogp export`, C format 1. Export again rather than editing it.
 * Model: monotone spline on 8 knots in ln(ohms) for ln(kelvin), fitted to 17 rows.
 */
#ifndef PICOGP_c1_table_H
#define PICOGP_c1_table_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/*
 * The inputs are raw, in the units of the table:
 *   inputs[0]: "ohms", fitted from 1404.86 to 39799.32
 */
#define C1_TABLE_INPUTS 1

/*
 * Predicts "kelvin", without error bars.
 * A mean is NaN if an input is not finite,
 * or a value is outside the domain of its transform.
 * Any other input is held to its range.
 */
static inline float c1_table_predict_mean(const float inputs[1]);

/* Whether every input is within the range that was fitted. Outside, a prediction is a guess. */
static inline int c1_table_is_in_range(const float inputs[1]);

typedef enum {
    C1_TABLE_OK,
    /* The reading or another input is not finite, or the model has no answer there. */
    C1_TABLE_NOT_FINITE,
    /* The reading lies outside the fitted range by more than its noise. */
    C1_TABLE_READING_OUT_OF_RANGE,
    C1_TABLE_CURVE_IS_FLAT,
    C1_TABLE_CURVE_TURNS_BACK
} c1_table_status;

/* Finds the "ohms" that gives this reading of "kelvin". It writes its result only if it succeeds. */
static inline c1_table_status c1_table_invert_mean(float reading, float *value);

/*
 * Checks a few stored answers on this chip, with this compiler, and returns how many are wrong.
 * It takes no flash unless it is called.
 */
static inline int c1_table_self_test(void);

/* All that follows is the implementation. */

/* An AVR would copy constants into its RAM, unless they are read from flash like this. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define C1_TABLE_FLASH PROGMEM
#define C1_TABLE_LOAD(to, from) memcpy_P(&(to), &(from), sizeof(to))
/* Its float functions are declared as double, which is the same type there. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdouble-promotion"
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
#else
#define C1_TABLE_FLASH
#define C1_TABLE_LOAD(to, from) memcpy(&(to), &(from), sizeof(to))
#endif

static inline float c1_table_read(const float *place)
{
    float value;
    C1_TABLE_LOAD(value, *place);
    return value;
}

/* The B-spline coefficients of the mean, and of any variance. */
static const int32_t c1_table_nodes[27][1] C1_TABLE_FLASH = {
    {1029552192}, {939217728}, {848513088}, {757879040}, {667737152}, {578709632}, {491063008},
    {404625248}, {319254624}, {234911504}, {151596672}, {69303456}, {-11991026}, {-92313104},
    {-171688496}, {-250146560}, {-327717888}, {-404435968}, {-480298976}, {-555273664},
    {-629323264}, {-702434880}, {-774824640}, {-846745984}, {-918453440}, {-990129600},
    {-1061966400},
};

/* floor(a b / 2^32), for |a| below 2^30 and b from 0 to about 2^30. */
static inline int32_t c1_table_high_product(int32_t a, int32_t b)
{
#if defined(__ARM_ARCH_6M__) || defined(__AVR__)
    /* These have no wide multiplication, and the library's is slow. */
    const int32_t a_high = a >> 16, a_low = a & 0xFFFF, b_high = b >> 16, b_low = b & 0xFFFF;
    const int32_t lowest = (int32_t)((uint32_t)a_low * (uint32_t)b_low >> 16);
    return a_high * b_high + ((a_high * b_low + a_low * b_high + lowest) >> 16);
#else
    return (int32_t)((int64_t)a * b >> 32);
#endif
}

/* The product of two shares, which have 30 bits after the point. */
static inline int32_t c1_table_times(int32_t a, int32_t b)
{
    return c1_table_high_product(a >> 1, b) * 8;
}

/* The segment at a position, and the weights of its four nodes as shares. */
static inline size_t c1_table_locate(float position, int32_t weights[4])
{
    const int32_t one = INT32_C(1) << 30, sixth = one / 6;
    const size_t segment = (size_t)position;
    const int32_t t = (int32_t)((position - (float)segment) * (float)one);
    for (size_t side = 0; side < 2; side++) {
        const int32_t share = side ? t : one - t;
        const int32_t square = c1_table_times(share, share), cube = c1_table_times(square, share);
        weights[3 * side] = c1_table_times(cube, sixth);
        weights[2 - side] = 4 * sixth - square + cube / 2;
    }
    return segment;
}

/* A quarter of the weighted sum. */
static inline int32_t c1_table_weigh(const int32_t nodes[4], const int32_t weights[4])
{
    int32_t sum = 0;
    for (size_t i = 0; i < 4; i++) {
        sum += c1_table_high_product(nodes[i], weights[i]);
    }
    return sum;
}

static inline int32_t c1_table_cubic(size_t first, int32_t weights[1][4], size_t quantity)
{
    int32_t nodes[4];
    for (size_t i = 0; i < 4; i++) {
        C1_TABLE_LOAD(nodes[i], c1_table_nodes[first + i][quantity]);
    }
    return c1_table_weigh(nodes, weights[0]);
}

static inline void c1_table_evaluate(const float x[1], float means[1])
{
    int32_t weights[1][4];
    const float position0 = (x[0] - -0.85193515f) * 13.049494f;
    if (!(position0 >= 0.0f && position0 < 24.0f)) {
        means[0] = (float)NAN;
        return;
    }
    const size_t first = c1_table_locate(position0, weights[0]);
    means[0] = 0.0f + (float)c1_table_cubic(first, weights, 0) * 4.73972e-9f;
}

/* Returns whether the inputs can be used. */
static inline int c1_table_scale_inputs(const float inputs[1], float x[1])
{
    x[0] = inputs[0] < 1404.86f ? 1404.86f : inputs[0] > 39799.32f ? 39799.32f : inputs[0];
    x[0] = x[0] > 0.0f ? logf(x[0]) : (float)NAN;
    x[0] = (x[0] - 8.784368f) / 2.0f;
    for (size_t i = 0; i < 1; i++) {
        if (!isfinite(inputs[i]) || !isfinite(x[i])) {
            return 0;
        }
    }
    return 1;
}

static inline float c1_table_raw_mean(float scaled)
{
    const float value = scaled * 0.125f + 5.733433f;
    const float mean = expf(value);
    return isfinite(mean) && mean > 0.0f ? mean : (float)NAN;
}

static inline float c1_table_predict_mean(const float inputs[1])
{
    float x[1], scaled[1];
    if (c1_table_scale_inputs(inputs, x)) {
        c1_table_evaluate(x, scaled);
    } else {
        scaled[0] = (float)NAN;
    }
    return c1_table_raw_mean(scaled[0]);
}

static inline int c1_table_is_in_range(const float inputs[1])
{
    return inputs[0] >= 1404.86f && inputs[0] <= 39799.32f;
}

static inline float c1_table_mean_along(float *inputs, float x)
{
    inputs[0] = expf(x);
    return c1_table_predict_mean(inputs);
}

static inline float c1_table_spread_along(float *inputs, float x)
{
    (void)inputs;
    (void)x;
    return 0.05f;
}

/* Finds where the mean meets the reading, between low and high. The library's invert does the same. */
static inline c1_table_status c1_table_search(float reading, float *inputs, float low, float high, float found[2])
{
    if (!isfinite(reading)) {
        return C1_TABLE_NOT_FINITE;
    }
    /* Look at the range in 16 parts. A miss is the mean less the reading. */
    float last = low, last_miss = c1_table_mean_along(inputs, low) - reading, last_rise = 0.0f;
    float x = last, miss = last_miss, lowest = miss, highest = miss, nearest_turn = (float)INFINITY;
    float first = low, first_miss = miss, second = low, second_miss = miss;
    int crossings = 0;
    for (int part = 15; part >= 0; part--) {
        const float next = high - (high - low) * ((float)part / 16.0f);
        const float next_miss = c1_table_mean_along(inputs, next) - reading, rise = next_miss - last_miss;
        if (!isfinite(rise)) {
            return C1_TABLE_NOT_FINITE;
        }
        if ((last_miss < 0.0f) != (next_miss < 0.0f)) {
            crossings++;
            first = last;
            first_miss = last_miss;
            second = next;
            second_miss = next_miss;
        }
        if ((rise < 0.0f && last_rise > 0.0f) || (rise > 0.0f && last_rise < 0.0f)) {
            nearest_turn = fabsf(last_miss) < nearest_turn ? fabsf(last_miss) : nearest_turn;
        }
        if (fabsf(next_miss) < fabsf(miss)) {
            x = next;
            miss = next_miss;
        }
        lowest = next_miss < lowest ? next_miss : lowest;
        highest = next_miss > highest ? next_miss : highest;
        last_rise = fabsf(rise) > 0.0f ? rise : last_rise;
        last = next;
        last_miss = next_miss;
    }

    /* Halving gives half of the digits, and a straight line the others. */
    if (crossings > 0) {
        for (int step = 0; step < 12; step++) {
            const float middle = first + (second - first) * 0.5f;
            const float middle_miss = c1_table_mean_along(inputs, middle) - reading;
            if ((middle_miss < 0.0f) == (first_miss < 0.0f)) {
                first = middle;
                first_miss = middle_miss;
            } else {
                second = middle;
                second_miss = middle_miss;
            }
        }
        x = first + (second - first) * (first_miss / (first_miss - second_miss));
        miss = 0.0f;
    }

    const float spread = c1_table_spread_along(inputs, x);
    if (!isfinite(spread + x)) {
        return C1_TABLE_NOT_FINITE;
    } else if (fabsf(miss) > 4.0f * spread) {
        return C1_TABLE_READING_OUT_OF_RANGE;
    } else if (highest - lowest <= 2.0f * spread) {
        return C1_TABLE_CURVE_IS_FLAT;
    } else if (crossings > 1 || nearest_turn <= 2.0f * spread) {
        return C1_TABLE_CURVE_TURNS_BACK;
    }

    /* An error in the reading is one in the input, over the slope. */
    const float step = (high - low) * 0.0078125f;
    const float below = x - step < low ? low : x - step, above = x + step > high ? high : x + step;
    const float slope = (c1_table_mean_along(inputs, above) - c1_table_mean_along(inputs, below)) / (above - below);
    if (!(2.0f * spread < (high - low) * fabsf(slope))) {
        return C1_TABLE_CURVE_IS_FLAT;
    }
    found[0] = x - miss / slope;
    found[1] = spread / fabsf(slope);
    return C1_TABLE_OK;
}

static inline c1_table_status c1_table_invert_mean(float reading, float *value)
{
    float inputs[1] = {0.0f}, found[2];
    const c1_table_status status = c1_table_search(reading, inputs, 7.247693f, 10.591605f, found);
    if (status != C1_TABLE_OK) {
        return status;
    }
    found[0] = expf(found[0]);
    found[1] *= found[0];
    if (!isfinite(found[1])) {
        return C1_TABLE_READING_OUT_OF_RANGE;
    }
    *value = found[0];
    return C1_TABLE_OK;
}

/* Inputs, the fit's mean and observed deviation there, and how far a chip may be off. */
static const float c1_table_samples[3][4] C1_TABLE_FLASH = {
    {21197.8f, 282.1497f, 0.059549168f, 0.002219494f},
    {17084.818f, 286.5614f, 0.057436693f, 0.0022205452f},
    {1963.7059f, 339.91812f, 0.059585057f, 0.002233267f},
};

static inline int c1_table_self_test(void)
{
    int wrong = 0;
    for (size_t i = 0; i < 3; i++) {
        float sample[4];
        C1_TABLE_LOAD(sample, c1_table_samples[i]);
        const float actual = c1_table_predict_mean(sample);
        wrong += !(fabsf(actual - sample[1]) <= sample[3]);
    }
    return wrong;
}

#ifdef __AVR__
#pragma GCC diagnostic pop
#endif

#endif
