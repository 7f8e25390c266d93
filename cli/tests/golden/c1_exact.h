/*
 * Written by `picogp export`, C format 1. Export again rather than editing it.
 * Model: exact Gaussian process on 24 points, kernel `se*periodic + rq + (matern12 + matern32)*linear + constant`, fitted to 24 rows.
 */
#ifndef PICOGP_c1_exact_H
#define PICOGP_c1_exact_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/*
 * The inputs are raw, in the units of the table:
 *   inputs[0]: "counts", fitted from 1162.0 to 2968.0
 *   inputs[1]: "celsius", fitted from 0.2 to 47.8
 */
#define C1_EXACT_INPUTS 2

/* std_dev is how well the function is known, and observed_std_dev how far a new reading may fall. */
typedef struct {
    float mean, std_dev, observed_std_dev;
} c1_exact_prediction;

/* 95% of readings lie within this many observed standard deviations of the mean. */
#define C1_EXACT_STD_DEVS_95 2.3646243f

/*
 * Predicts "kPa", with error bars.
 * The mean is NaN and the deviations infinite if an input is not finite.
 */
static inline c1_exact_prediction c1_exact_predict(const float inputs[2]);

/*
 * Predicts "kPa", without error bars.
 * A mean is NaN if an input is not finite.
 */
static inline float c1_exact_predict_mean(const float inputs[2]);

/* Whether every input is within the range that was fitted. Outside, a prediction is a guess. */
static inline int c1_exact_is_in_range(const float inputs[2]);

typedef enum {
    C1_EXACT_OK,
    /* The reading or another input is not finite, or the model has no answer there. */
    C1_EXACT_NOT_FINITE,
    /* The reading lies outside the fitted range by more than its noise. */
    C1_EXACT_READING_OUT_OF_RANGE,
    C1_EXACT_CURVE_IS_FLAT,
    C1_EXACT_CURVE_TURNS_BACK
} c1_exact_status;

/* An input, and its standard deviation from the curve and the noise. */
typedef struct {
    float value, std_dev;
} c1_exact_inverse;

/*
 * Finds the "counts" that gives this reading of "kPa". It writes its result only if it succeeds.
 *   others[0]: "celsius"
 */
static inline c1_exact_status c1_exact_invert(float reading, const float others[1], c1_exact_inverse *inverse);

/*
 * Checks a few stored answers on this chip, with this compiler, and returns how many are wrong.
 * It takes no flash unless it is called.
 */
static inline int c1_exact_self_test(void);

/* All that follows is the implementation. */

/* An AVR would copy constants into its RAM, unless they are read from flash like this. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define C1_EXACT_FLASH PROGMEM
#define C1_EXACT_LOAD(to, from) memcpy_P(&(to), &(from), sizeof(to))
/* Its float functions are declared as double, which is the same type there. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdouble-promotion"
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
#else
#define C1_EXACT_FLASH
#define C1_EXACT_LOAD(to, from) memcpy(&(to), &(from), sizeof(to))
#endif

static inline float c1_exact_read(const float *place)
{
    float value;
    C1_EXACT_LOAD(value, *place);
    return value;
}

/* The bits of 2^(-i/64). */
static const uint32_t c1_exact_powers[64] C1_EXACT_FLASH = {
    0x3F800000, 0x3F7D3E0C, 0x3F7A83B3, 0x3F77D0DF, 0x3F75257D, 0x3F728177, 0x3F6FE4BA, 0x3F6D4F30,
    0x3F6AC0C7, 0x3F68396A, 0x3F65B907, 0x3F633F89, 0x3F60CCDF, 0x3F5E60F5, 0x3F5BFBB8, 0x3F599D16,
    0x3F5744FD, 0x3F54F35B, 0x3F52A81E, 0x3F506334, 0x3F4E248C, 0x3F4BEC15, 0x3F49B9BE, 0x3F478D75,
    0x3F45672A, 0x3F4346CD, 0x3F412C4D, 0x3F3F179A, 0x3F3D08A4, 0x3F3AFF5B, 0x3F38FBAF, 0x3F36FD92,
    0x3F3504F3, 0x3F3311C4, 0x3F3123F6, 0x3F2F3B79, 0x3F2D583F, 0x3F2B7A3A, 0x3F29A15B, 0x3F27CD94,
    0x3F25FED7, 0x3F243516, 0x3F227043, 0x3F20B051, 0x3F1EF532, 0x3F1D3EDA, 0x3F1B8D3A, 0x3F19E046,
    0x3F1837F0, 0x3F16942D, 0x3F14F4F0, 0x3F135A2B, 0x3F11C3D3, 0x3F1031DC, 0x3F0EA43A, 0x3F0D1ADF,
    0x3F0B95C2, 0x3F0A14D5, 0x3F08980F, 0x3F071F62, 0x3F05AAC3, 0x3F043A29, 0x3F02CD87, 0x3F0164D2,
};

/* exp(-x) for x >= 0, within two roundings. It is several times quicker than expf. */
static inline float c1_exact_decay(float x)
{
    if (!(x < 87.0f)) {
        return 0.0f;
    }
    /* In 64ths of an octave: whole ones from the table, and the rest from a series. */
    const float steps = x * 92.33248f;
    const int32_t whole = (int32_t)(steps + 0.5f);
    const float rest = (float)whole - steps;
    uint32_t bits;
    float power;
    C1_EXACT_LOAD(bits, c1_exact_powers[whole & 63]);
    bits -= (uint32_t)(whole >> 6) << 23;
    memcpy(&power, &bits, sizeof power);
    return power + power * rest * (0.010830425f + rest * 5.864905e-5f);
}

/* exp(-rate sin^2(pi (a - b)/period)). Far apart, the periods are taken out first to keep the phase. */
static inline float c1_exact_periodic(float a, float b, float period, float rate)
{
    float phase = (a - b) / period;
    if (!(fabsf(phase) <= 8.0f)) {
        phase = (fmodf(a, period) - fmodf(b, period)) / period;
    }
    const float sine = sinf(3.141592653589793f * (phase - floorf(phase + 0.5f)));
    return c1_exact_decay(sine * sine * rate);
}

/* (1 + q)^-alpha. Not every library has log1p, so this corrects for the rounding of 1 + q itself. */
static inline float c1_exact_rational_quadratic(float square, float alpha)
{
    const float q = square / (2.0f * alpha), sum = 1.0f + q;
    const float logarithm = q > 1.0f ? logf(sum) : sum > 1.0f ? logf(sum) * q / (sum - 1.0f) : q;
    return c1_exact_decay(alpha * logarithm);
}

/* Of the squared distance in lengthscales. Far away the factor could overflow. */
static inline float c1_exact_matern32(float square)
{
    const float s = sqrtf(3.0f * square);
    return s < 1000.0f ? (1.0f + s) * c1_exact_decay(s) : 0.0f;
}

static inline float c1_exact_kernel(const float a[2], const float b[2])
{
    const float d0 = a[0] - b[0];
    const float d1 = a[1] - b[1];
    const float se_1 = c1_exact_decay(d0 * d0 * 0.020379487f + d1 * d1 * 0.0005279312f);
    const float periodic_2 = c1_exact_periodic(a[0], b[0], 0.59649074f, 0.038744703f);
    const float rq_3 = c1_exact_rational_quadratic(d0 * d0 * 0.003495611f + d1 * d1 * 0.40082407f, 13.650122f);
    const float matern12_4 = c1_exact_decay(sqrtf(d0 * d0 * 0.9295037f + d1 * d1 * 0.013577881f));
    const float matern32_5 = c1_exact_matern32(d0 * d0 * 0.10394299f + d1 * d1 * 0.0006723224f);
    const float linear_6 = a[0] * b[0] + a[1] * b[1] + 0.023778856f;
    const float constant_7 = 1.0f;
    return 0.6986864f * (se_1 * periodic_2) + 0.5925951f * rq_3 + (0.00044385713f * matern12_4 + 0.15051441f * matern32_5) * linear_6 + 0.01646257f * constant_7;
}

/* In scaled units. */
static const float c1_exact_points[24][2] C1_EXACT_FLASH = {
    {0.62345386f, -0.049609352f}, {-0.21931958f, -0.05898435f}, {0.687907f, -0.04648435f},
    {-1.0601399f, 0.81289065f}, {-0.031819582f, -0.32773435f}, {-0.48299146f, -0.56523436f},
    {0.34806323f, -0.0058593513f}, {-0.8775227f, 0.21914065f}, {0.48380542f, 0.7753906f},
    {-0.15584302f, 0.10664065f}, {0.54337573f, -0.48085934f}, {-0.2867024f, 0.7597656f},
    {-0.3775227f, -0.06210935f}, {0.3226726f, 0.28164065f}, {0.703532f, -0.090234354f},
    {-0.49666333f, -0.57773435f}, {0.6742351f, 0.31601566f}, {0.5961101f, 0.45976564f},
    {-0.87166333f, -0.62773436f}, {-0.028889894f, -0.121484354f}, {0.1586101f, -0.30585936f},
    {0.62345386f, -0.6652343f}, {0.08146167f, -0.5683594f}, {-0.95760083f, 0.8222656f},
};

/* The weights of each target. */
static const float c1_exact_weights[1][24] C1_EXACT_FLASH = {
    {
        -49.691307f, 14.146635f, 144.03261f, -14.936226f, 1.89139f, -3.0109081f, -14.377544f,
        -16.991995f, 21.220467f, 15.820761f, -57.308765f, -13.0327215f, 20.475971f, 7.4393477f,
        -74.022575f, -7.230059f, -16.00363f, -18.521393f, 6.6571774f, 23.67056f, -35.634205f,
        62.807575f, -15.48061f, 18.703512f,
    },
};

static inline float c1_exact_dot(const float *weights, const float *features, size_t count)
{
    float sum = 0.0f;
    for (size_t i = 0; i < count; i++) {
        sum += c1_exact_read(&weights[i]) * features[i];
    }
    return sum;
}

/* Row by row. */
static const float c1_exact_kernel_factor[300] C1_EXACT_FLASH = {
    0.7295955f, 0.9174153f, 6.03227f, 1.0019606f, -0.046191547f, 143.2581f, 0.80233f, 1.2629358f,
    0.6875567f, 2.320402f, 0.9429869f, 0.61441904f, -1.0125091f, -0.109564476f, 29.206152f,
    0.89061f, 0.9397634f, 0.45799297f, -0.11834708f, 2.012561f, 65.478134f, 0.96029437f,
    0.52374727f, 0.69698733f, -0.06730214f, -0.5608484f, -0.16530865f, 254.91615f, 0.85821694f,
    1.4427209f, 0.5972447f, 0.39464784f, 0.05363346f, 0.41411483f, -0.52823704f, 141.22276f,
    0.9215221f, 0.23396505f, -0.59136266f, 0.4774078f, -1.7751591f, -0.45237222f, 1.0852569f,
    -1.4114877f, 29.20061f, 0.9242734f, 0.8873479f, -0.7095975f, 0.12060057f, -0.28282756f,
    -0.2523687f, -0.18901032f, -0.13117823f, 0.14086226f, 913.01746f, 0.97740585f, 0.14543201f,
    -0.7690469f, -0.2934721f, 0.75672865f, -0.034104288f, 1.0972832f, 0.22541733f, -0.2095369f,
    -1.0921026f, 106.425896f, 0.8537857f, 0.98170704f, 0.89654654f, 0.61501384f, -1.2651066f,
    -0.42872617f, 0.64816034f, -1.2268045f, 0.41994074f, 0.3905263f, -0.07932174f, 134.2995f,
    0.90890676f, 1.0036709f, 1.2855525f, 0.1130935f, 0.53937864f, 0.37358165f, -0.35983574f,
    0.026428176f, -0.07711363f, 0.63947135f, -0.48247883f, 0.29617596f, 803.4549f, 0.94728494f,
    0.52539885f, 1.0343413f, 0.14079008f, -1.0669085f, -0.23053975f, 0.8483589f, -0.41404665f,
    0.2363832f, 0.38246468f, -0.2820147f, 0.16342093f, 0.14270847f, 1430.2152f, 1.0019705f,
    -0.04705467f, 1.1787083f, -0.032342788f, 0.057026677f, 0.06506444f, 0.14145775f, 0.030078322f,
    -0.06775708f, -0.11612797f, 0.04695697f, 0.03415851f, 0.06188747f, 0.00108498f, 1966.5726f,
    0.889554f, 0.9383732f, 0.28128153f, -0.11857116f, 2.0665677f, 0.999527f, -0.037828308f,
    0.02560739f, 0.02043245f, -0.06154813f, 0.025030509f, -0.021986306f, -0.029062837f,
    -0.005979154f, -0.0041678417f, 1963.9287f, 0.98841965f, -0.056726336f, 0.8153972f, 0.24288414f,
    -0.6952791f, -0.05627988f, -0.08520116f, -0.48749962f, 0.3778995f, 0.4499075f, -0.38096386f,
    -0.0006766395f, 0.0036764438f, 0.28034616f, 0.22416405f, 0.03650697f, 1340.5156f, 0.9727891f,
    0.016426805f, -0.22606693f, 0.33108297f, -0.9924694f, -0.21942477f, 0.0724757f, -0.7128244f,
    0.598828f, 0.4602913f, -0.31494376f, -0.020443393f, 0.010531391f, 0.3096947f, -0.11418588f,
    0.028172692f, 0.6292911f, 1840.7378f, 0.84058005f, 1.4528226f, 0.41315803f, -0.1773612f,
    1.6975827f, 1.4637488f, 0.50906897f, 1.0710799f, 0.19610232f, -1.4289917f, 0.70802975f,
    -0.1604078f, -0.5770153f, -0.16842237f, 0.1419675f, 0.6010548f, -0.34667996f, -0.27612895f,
    343.20074f, 0.9485388f, 0.6070612f, -0.95975184f, 0.024666455f, 0.55529445f, -0.10135871f,
    -0.38527015f, -0.09862701f, 0.04724681f, 0.66396886f, -0.22414769f, 0.02793096f, 0.13002867f,
    0.050305765f, -0.14849621f, 0.019491075f, 0.0024912804f, 0.16002747f, -0.05309769f, 1998.6251f,
    0.952822f, 0.4773769f, 1.2631791f, -0.11550296f, 0.85790884f, 0.17733288f, 0.44206303f,
    -0.16600451f, -0.19127218f, 0.08706996f, -0.25695765f, 0.26853207f, 0.46243668f, 0.24117753f,
    0.24232024f, -0.07447037f, 0.028070005f, -0.26054588f, 0.007420172f, 0.11756475f, 964.8085f,
    0.97151893f, -0.00718887f, -0.06418123f, -0.34697124f, 1.3218096f, 0.16809145f, 1.3949004f,
    0.11991882f, -0.35326514f, -1.5466245f, 1.2438592f, 0.2766909f, -0.4236218f, 0.22543469f,
    0.22787574f, 0.16004936f, 0.052854463f, -0.05354381f, 0.009613224f, -0.26662678f, 0.14911276f,
    889.8263f, 0.9374517f, 0.4638722f, 0.28600943f, -0.22725858f, 1.6312859f, 0.31726316f,
    0.6878882f, -0.2234775f, -0.18155321f, -0.511749f, 0.15049085f, 0.20830072f, -0.06693199f,
    0.27851084f, 0.09207965f, 0.1115129f, 0.33253384f, -0.09350725f, -0.01580003f, -0.047261935f,
    0.73081446f, 0.34935394f, 1531.1228f, 0.7990547f, 1.3476824f, 1.1749865f, 0.9077702f,
    -0.46428367f, -0.072482124f, 0.39644858f, -0.08111405f, 0.058994982f, -0.53724134f, 0.14453186f,
    0.3890227f, 0.2658937f, -0.05287378f, 0.06773483f, -0.22537f, 0.032939926f, -0.07269134f,
    -0.11126649f, -0.33831158f, 0.18708149f, 0.12161663f, 0.12916328f, 1082.042f,
};

/*
 * Solves L y = k in place, and returns k' (L D L')^-1 k. Each row of the factor holds the entries of L
 * left of its diagonal, and then 1/D.
 */
static inline float c1_exact_whiten(const float *factor, float *k, size_t count)
{
    float explained = 0.0f;
    for (size_t row = 0; row < count; row++) {
        float rest = k[row];
        for (size_t column = 0; column < row; column++) {
            rest -= c1_exact_read(factor++) * k[column];
        }
        k[row] = rest;
        explained += rest * c1_exact_read(factor++) * rest;
    }
    return explained;
}

static inline void c1_exact_evaluate(const float x[2], float means[1], float *variance)
{
    float features[24];
    for (size_t i = 0; i < 24; i++) {
        float point[2];
        C1_EXACT_LOAD(point, c1_exact_points[i]);
        features[i] = c1_exact_kernel(x, point);
    }
    means[0] = c1_exact_dot(c1_exact_weights[0], features, 24);
    if (variance) {
        *variance = c1_exact_kernel(x, x) - c1_exact_whiten(c1_exact_kernel_factor, features, 24);
    }
}

/* Returns whether the inputs can be used. */
static inline int c1_exact_scale_inputs(const float inputs[2], float x[2])
{
    x[0] = (inputs[0] - 2247.5833f) / 1024.0f;
    x[1] = (inputs[1] - 21.4875f) / 32.0f;
    for (size_t i = 0; i < 2; i++) {
        if (!isfinite(inputs[i]) || !isfinite(x[i])) {
            return 0;
        }
    }
    return 1;
}

static inline float c1_exact_raw_mean(float scaled)
{
    const float mean = scaled * 8.0f + 112.74208f;
    return isfinite(mean) ? mean : (float)NAN;
}

static inline c1_exact_prediction c1_exact_with_error_bars(float scaled, float variance)
{
    const float mean = c1_exact_raw_mean(scaled), stretch = 8.0f;
    /* Rounding can take a variance just below zero. */
    variance = variance < 0.0f ? 0.0f : variance;
    const float std_dev = stretch * sqrtf(variance);
    const float observed_std_dev = stretch * sqrtf(variance + 0.00024057228f);
    const c1_exact_prediction prediction = {mean, std_dev, observed_std_dev};
    const c1_exact_prediction invalid = {(float)NAN, (float)INFINITY, (float)INFINITY};
    return isfinite(mean) && isfinite(observed_std_dev) ? prediction : invalid;
}

static inline c1_exact_prediction c1_exact_predict(const float inputs[2])
{
    float x[2], scaled[1], variance = 0.0f;
    if (c1_exact_scale_inputs(inputs, x)) {
        c1_exact_evaluate(x, scaled, &variance);
    } else {
        scaled[0] = (float)NAN;
    }
    return c1_exact_with_error_bars(scaled[0], variance);
}

static inline float c1_exact_predict_mean(const float inputs[2])
{
    float x[2], scaled[1];
    if (c1_exact_scale_inputs(inputs, x)) {
        c1_exact_evaluate(x, scaled, NULL);
    } else {
        scaled[0] = (float)NAN;
    }
    return c1_exact_raw_mean(scaled[0]);
}

static inline int c1_exact_is_in_range(const float inputs[2])
{
    return inputs[0] >= 1162.0f && inputs[0] <= 2968.0f &&
           inputs[1] >= 0.2f && inputs[1] <= 47.8f;
}

static inline float c1_exact_mean_along(float *inputs, float x)
{
    inputs[0] = x;
    return c1_exact_predict_mean(inputs);
}

static inline float c1_exact_spread_along(float *inputs, float x)
{
    inputs[0] = x;
    return c1_exact_predict(inputs).observed_std_dev;
}

/* Finds where the mean meets the reading, between low and high. The library's invert does the same. */
static inline c1_exact_status c1_exact_search(float reading, float *inputs, float low, float high, float found[2])
{
    if (!isfinite(reading)) {
        return C1_EXACT_NOT_FINITE;
    }
    /* Look at the range in 16 parts. A miss is the mean less the reading. */
    float last = low, last_miss = c1_exact_mean_along(inputs, low) - reading, last_rise = 0.0f;
    float x = last, miss = last_miss, lowest = miss, highest = miss, nearest_turn = (float)INFINITY;
    float first = low, first_miss = miss, second = low, second_miss = miss;
    int crossings = 0;
    for (int part = 15; part >= 0; part--) {
        const float next = high - (high - low) * ((float)part / 16.0f);
        const float next_miss = c1_exact_mean_along(inputs, next) - reading, rise = next_miss - last_miss;
        if (!isfinite(rise)) {
            return C1_EXACT_NOT_FINITE;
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
            const float middle_miss = c1_exact_mean_along(inputs, middle) - reading;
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

    const float spread = c1_exact_spread_along(inputs, x);
    if (!isfinite(spread + x)) {
        return C1_EXACT_NOT_FINITE;
    } else if (fabsf(miss) > 4.0f * spread) {
        return C1_EXACT_READING_OUT_OF_RANGE;
    } else if (highest - lowest <= 2.0f * spread) {
        return C1_EXACT_CURVE_IS_FLAT;
    } else if (crossings > 1 || nearest_turn <= 2.0f * spread) {
        return C1_EXACT_CURVE_TURNS_BACK;
    }

    /* An error in the reading is one in the input, over the slope. */
    const float step = (high - low) * 0.0078125f;
    const float below = x - step < low ? low : x - step, above = x + step > high ? high : x + step;
    const float slope = (c1_exact_mean_along(inputs, above) - c1_exact_mean_along(inputs, below)) / (above - below);
    if (!(2.0f * spread < (high - low) * fabsf(slope))) {
        return C1_EXACT_CURVE_IS_FLAT;
    }
    found[0] = x - miss / slope;
    found[1] = spread / fabsf(slope);
    return C1_EXACT_OK;
}

static inline c1_exact_status c1_exact_invert(float reading, const float others[1], c1_exact_inverse *inverse)
{
    float inputs[2] = {0.0f, others[0]}, found[2];
    const c1_exact_status status = c1_exact_search(reading, inputs, 1162.0f, 2968.0f, found);
    if (status != C1_EXACT_OK) {
        return status;
    }
    inverse->value = found[0];
    inverse->std_dev = found[1];
    return C1_EXACT_OK;
}

/* Inputs, the fit's mean and observed deviation there, and how far a chip may be off. */
static const float c1_exact_samples[3][5] C1_EXACT_FLASH = {
    {2627.7715f, 35.762184f, 118.250854f, 0.1618989f, 0.002828803f},
    {1342.8726f, 35.719925f, 111.39689f, 0.17069374f, 0.002827171f},
    {1495.5295f, 28.306795f, 111.63403f, 0.27598718f, 0.0028272527f},
};

static inline int c1_exact_self_test(void)
{
    int wrong = 0;
    for (size_t i = 0; i < 3; i++) {
        float sample[5];
        C1_EXACT_LOAD(sample, c1_exact_samples[i]);
        const c1_exact_prediction actual = c1_exact_predict(sample);
        wrong += !(fabsf(actual.mean - sample[2]) <= sample[4]);
        wrong += !(fabsf(actual.observed_std_dev - sample[3]) <= sample[4]);
    }
    return wrong;
}

#ifdef __AVR__
#pragma GCC diagnostic pop
#endif

#endif
