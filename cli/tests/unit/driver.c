/* Obeys one command on each line, with the unit of model.h, and answers on one line. See ./run. */

#include <stdio.h>
#include <stdlib.h>
#include "model.h"

static model_unit unit;

/* What a unit is asked at. A tracker's starts with a time, and may be only that. */
#if !defined(TRACKER)
#define WHERE inputs
#elif defined(MODEL_INPUTS)
#define WHERE time, inputs
#else
#define WHERE time
#define MODEL_INPUTS 0
#endif

static double whole_number(void)
{
    double value;
    return scanf("%lf", &value) == 1 ? value : (double)NAN;
}

static REAL number(void)
{
    return (REAL)whole_number();
}

/* The bytes lie in a block of just their size, so that the sanitizer sees a read beyond them. */
static int load(int only_if_newer)
{
    const size_t size = (size_t)number();
    uint8_t *bytes = (uint8_t *)malloc(size);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)number();
    }
    const int status = (only_if_newer ? model_unit_load_newer : model_unit_load)(&unit, bytes, size);
    free(bytes);
    return status;
}

int main(void)
{
    char command;
    model_unit_init(&unit);
    while (scanf(" %c", &command) == 1) {
        uint8_t before[sizeof unit], record[MODEL_UNIT_SAVED_SIZE];
        const int asks = command == 'o' || command == 'p';
        REAL inputs[MODEL_INPUTS + 1] = {0};
#ifdef TRACKER
        const uint32_t time = asks ? (uint32_t)whole_number() : 0;
#endif
        int status = 0;
        memcpy(before, &unit, sizeof unit);
        for (REAL *next = inputs; next != inputs + MODEL_INPUTS && asks; next++) {
            *next = number();
        }
        if (command == 'i') {
            model_unit_init(&unit);
        } else if (command == 'c') {
            model_unit_clear(&unit);
        } else if (command == 'o') {
            status = model_unit_observe(&unit, WHERE, number());
        } else if (command == 't') {
            status = -model_self_test();
        } else if (command == 'l' || command == 'n') {
            status = load(command == 'n');
        }
        printf("%d", status);
        if (command == 'p') {
            const model_prediction p = model_unit_predict(&unit, WHERE);
            printf(" %.17g %.17g %.17g", (double)p.mean, (double)p.std_dev, (double)p.observed_std_dev);
            printf(" %.17g %g", (double)model_unit_predict_mean(&unit, WHERE), (double)MODEL_STD_DEVS_95);
        }
        const size_t size = command == 's' ? model_unit_save(&unit, record) : 0;
        for (size_t i = 0; i < size; i++) {
            printf(" %d", record[i]);
        }
#ifdef INVERSE
        model_inverse found = {(REAL)NAN, (REAL)NAN};
        if (command == 'v') {
            const REAL reading = number(), others[] = {number()};
            (void)model_unit_invert(&unit, reading, others, &found);
            printf(" %g", (double)found.value);
        }
#endif
        puts("");
        /* Only a tracker has a later status, for a reading that it holds back. */
        const int has_changed = status <= MODEL_UNIT_NOT_NEWER && memcmp(before, &unit, sizeof unit) != 0;
        if (status != 0 && (has_changed || !*model_unit_message(status))) {
            return 1;
        }
    }
    return 0;
}
