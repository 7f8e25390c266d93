/* Calibrates a simulated pressure sensor, saves what it learnt, and carries on after a reboot. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "calibration.h"

#define EXPECT(condition)                                                                          \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            printf("line %d failed: %s\n", __LINE__, #condition);                                  \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)

static Calibration calibration;
static uint8_t flash[CALIBRATION_RECORD_SIZE];

static float true_pressure(const float inputs[CALIBRATION_INPUTS])
{
    return 80.0f + 12.0f * inputs[0] + 2.0f * expf(inputs[1] / -50.0f);
}

int main(void)
{
    memset(flash, 0xFF, sizeof flash);
    EXPECT(calibration_init(&calibration) == CALIBRATION_STATUS_OK);
    EXPECT(calibration_migrate(&calibration, flash, sizeof flash) == CALIBRATION_STATUS_NO_RECORD);

    for (int step = 0; step < 40; step++) {
        const float inputs[] = {(float)(step % 7) * 0.5f, (float)(step % 5) * 10.0f};
        EXPECT(calibration_observe(&calibration, inputs, true_pressure(inputs)) == CALIBRATION_STATUS_OK);
    }
    const float query[] = {1.3f, 23.0f};
    CalibrationPrediction before, after;
    EXPECT(calibration_predict(&calibration, query, &before) == CALIBRATION_STATUS_OK);
    printf("%.2f +/- %.2f kPa, where the truth is %.2f\n", (double)before.mean, (double)before.std_dev,
           (double)true_pressure(query));
    EXPECT(fabsf(before.mean - true_pressure(query)) < 0.3f);

    /* Bad calls are refused, and change nothing. */
    EXPECT(calibration_observe(&calibration, query, NAN) == CALIBRATION_STATUS_NOT_FINITE);
    EXPECT(calibration_observe(&calibration, query, 1e30f) == CALIBRATION_STATUS_OUT_OF_RANGE);
    EXPECT(calibration_predict(&calibration, NULL, &after) == CALIBRATION_STATUS_NULL_POINTER);
    EXPECT(calibration_save(&calibration, flash, 10) == CALIBRATION_STATUS_BUFFER_TOO_SMALL);

    EXPECT(calibration_save(&calibration, flash, sizeof flash) == CALIBRATION_STATUS_OK);
    EXPECT(calibration_init(&calibration) == CALIBRATION_STATUS_OK);
    EXPECT(calibration_migrate(&calibration, flash, sizeof flash) == CALIBRATION_STATUS_OK);
    flash[100] ^= 1;
    EXPECT(calibration_migrate(&calibration, flash, sizeof flash) == CALIBRATION_STATUS_BAD_RECORD);
    EXPECT(calibration_predict(&calibration, query, &after) == CALIBRATION_STATUS_OK);
    EXPECT(memcmp(&before, &after, sizeof before) == 0);
    puts("the same after a reboot");
    return EXIT_SUCCESS;
}
