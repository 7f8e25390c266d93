/*
 * A simulated Uno with an HX711 and a TMP36, for ./run. It runs the program that it is given, and takes these lines:
 *
 *   COUNTS CELSIUS TEXT   sets the sensors, sends the text, and prints the line that comes back
 *   reboot                cuts the power
 *
 * At the end it prints the most bytes of stack that were in use, and the simulated time.
 */

#include <simavr/avr_adc.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdio.h>
#include <string.h>

enum { HERTZ = 16000000, DATA_PIN = 2, CLOCK_PIN = 3 };
/* The most seconds that the program gets. */
enum { TO_BOOT = 2, TO_ANSWER = 20 };

static avr_t *avr;
static long counts;
static int pulses, has_answered, most_stack;

static avr_irq_t *pin(int index)
{
    return avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('D'), index);
}

/* Each of 24 pulses brings one bit, and after one more the next reading is ready. */
static void on_clock(avr_irq_t *irq, uint32_t is_high, void *unused)
{
    (void)irq, (void)unused;
    if (is_high) {
        avr_raise_irq(pin(DATA_PIN), pulses < 24 && (counts >> (23 - pulses) & 1));
        pulses = (pulses + 1) % 25;
    }
}

static void on_byte(avr_irq_t *irq, uint32_t byte, void *unused)
{
    (void)irq, (void)unused;
    putchar((int)byte);
    has_answered = byte == '\n';
}

static void run_for(double seconds)
{
    const avr_cycle_count_t end = avr->cycle + (avr_cycle_count_t)(seconds * HERTZ);
    int steps_since_a_change = 0, high_byte = 0;
    for (has_answered = 0; !has_answered && avr->cycle < end && avr_run(avr) < cpu_Done;) {
        /* The stack pointer is written a byte at a time, and is wrong in between. */
        steps_since_a_change = avr->data[R_SPH] == high_byte ? steps_since_a_change + 1 : 0;
        high_byte = avr->data[R_SPH];
        const int used = avr->ramend - (high_byte << 8 | avr->data[R_SPL]);
        most_stack = steps_since_a_change > 2 && used > most_stack ? used : most_stack;
    }
}

int main(int count, char **arguments)
{
    static elf_firmware_t firmware;
    if (count != 2 || elf_read_firmware(arguments[1], &firmware) != 0) {
        return 1;
    }
    avr = avr_make_mcu_by_name("atmega328p");
    avr_init(avr);
    firmware.frequency = HERTZ;
    firmware.vcc = firmware.avcc = 5000;
    avr_load_firmware(avr, &firmware);
    avr_irq_t *serial = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), 0);
    uint32_t no_flags = 0;
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
    avr_irq_register_notify(serial + UART_IRQ_OUTPUT, on_byte, NULL);
    avr_irq_register_notify(pin(CLOCK_PIN), on_clock, NULL);

    char line[100], text[100];
    int celsius;
    for (run_for(TO_BOOT); fgets(line, sizeof line, stdin);) {
        if (sscanf(line, "%ld %d %99[^\n]", &counts, &celsius, text) != 3) {
            avr_reset(avr);
            run_for(TO_BOOT);
            continue;
        }
        avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0), (uint32_t)(500 + 10 * celsius));
        for (size_t i = 0; i <= strlen(text); i++) {
            avr_raise_irq(serial + UART_IRQ_INPUT, text[i] ? (uint8_t)text[i] : '\n');
        }
        run_for(TO_ANSWER);
    }
    printf("%d bytes of stack, %.2f s\n", most_stack, (double)avr->cycle / HERTZ);
    return 0;
}
