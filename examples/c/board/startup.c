/* Starts newlib on the emulated Cortex-M4F. Output and the exit status go through semihosting. */
#include <stdint.h>
#include <stdlib.h>

extern char stack_top[];
void _start(void);

void reset(void)
{
    volatile uint32_t *const coprocessor_access = (volatile uint32_t *)0xE000ED88;
    *coprocessor_access |= 0xFu << 20; /* the FPU */
    __asm__ volatile("dsb; isb");
    _start();
}

static void fault(void)
{
    _Exit(EXIT_FAILURE);
}

__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
