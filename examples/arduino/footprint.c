/* The least program with a unit that learns, predicts, saves and loads, for ./run to measure. */

#include <avr/eeprom.h>
#include <avr/sleep.h>
#include "scale.h"

static scale_unit unit;
static volatile float answer;

static __attribute__((noinline)) void save_and_load(void)
{
    uint8_t record[SCALE_UNIT_SAVED_SIZE];
    eeprom_update_block(record, NULL, scale_unit_save(&unit, record));
    eeprom_read_block(record, NULL, sizeof record);
    answer = (float)scale_unit_load(&unit, record, sizeof record);
}

static __attribute__((noinline)) void learn_and_predict(void)
{
    for (volatile int step = 0; step < READINGS; step++) {
        const float grams = 100.0f * (float)(step % 10), inputs[] = {52000.0f + 410.0f * grams, 25.0f};
        answer = (float)scale_unit_observe(&unit, inputs, grams);
        answer = scale_unit_predict(&unit, inputs).observed_std_dev;
    }
}

int main(void)
{
    scale_unit_init(&unit);
    learn_and_predict();
    save_and_load();
    /* A line tells the simulator that all has run, and a sleep without interrupts stops it. */
    UCSR0B = 1 << TXEN0;
    UDR0 = '\n';
    for (;;) {
        sleep_cpu();
    }
}
