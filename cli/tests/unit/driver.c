/* Obeys one command on each line, with the unit of model.h, and answers on one line. See ./run. */

#include <stdio.h>
#include <stdlib.h>
#include "model.h"

static model_unit unit;

static REAL number(void)
{
    double value;
    return scanf("%lf", &value) == 1 ? (REAL)value : (REAL)NAN;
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
        REAL inputs[MODEL_INPUTS];
        int status = 0;
        memcpy(before, &unit, sizeof unit);
        for (size_t i = 0; i < MODEL_INPUTS && (command == 'o' || command == 'p'); i++) {
            inputs[i] = number();
        }
        if (command == 'i') {
            model_unit_init(&unit);
        } else if (command == 'c') {
            model_unit_clear(&unit);
        } else if (command == 'o') {
            status = model_unit_observe(&unit, inputs, number());
        } else if (command == 'l' || command == 'n') {
            status = load(command == 'n');
        }
        printf("%d", status);
        if (command == 'p') {
            const model_prediction p = model_unit_predict(&unit, inputs);
            printf(" %.17g %.17g %.17g", (double)p.mean, (double)p.std_dev, (double)p.observed_std_dev);
            printf(" %.17g %g", (double)model_unit_predict_mean(&unit, inputs), (double)MODEL_STD_DEVS_95);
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
        if (status != 0 && (memcmp(before, &unit, sizeof unit) != 0 || !*model_unit_message(status))) {
            return 1;
        }
    }
    return 0;
}
