/*
 * Counts emulated instructions on a Cortex-M board. Under QEMU's -icount each instruction takes the
 * same virtual time, several ticks of SysTick, so counts are exact and repeat. They are not cycles.
 */
#pragma once
#include "../../ffi-tests/support/check.h"

#define SYSTICK ((volatile uint32_t *)0xE000E010) /* control, reload, current value */
#define SYSTICK_PERIOD (1u << 24)

static volatile uint32_t systick_wraps;

void SysTick_Handler(void) { systick_wraps++; }

__attribute__((noinline)) static void ticks_start(void) {
    SYSTICK[2] = 0;
    systick_wraps = 0;
}

__attribute__((noinline)) static uint64_t ticks_stop(void) {
    const uint32_t left = SYSTICK[2];
    return (uint64_t)systick_wraps * SYSTICK_PERIOD + (SYSTICK_PERIOD - left) % SYSTICK_PERIOD;
}

static double instructions_per_tick, idle_instructions;

static double instructions_in(uint64_t ticks) { return round((double)ticks * instructions_per_tick) - idle_instructions; }

/* Starts SysTick, and times a loop of known length and an empty one. */
static void calibrate(void) {
    enum { ROUNDS = 1000000 };
    uint32_t left = ROUNDS;
    if (instructions_per_tick != 0) return;
    SYSTICK[1] = SYSTICK_PERIOD - 1;
    SYSTICK[0] = 7; /* on, with its interrupt, from the processor clock */
    ticks_start();
    const uint64_t idle = ticks_stop();
    ticks_start();
    __asm__ volatile(".syntax unified\n1: subs %0, #1\n bne 1b" : "+l"(left) : : "cc");
    instructions_per_tick = 2.0 * ROUNDS / (double)(ticks_stop() - idle);
    idle_instructions = instructions_in(idle);
}

/*
 * Runs `statement` for each `i` below `calls`, and prints `name side mean-instructions`. Passing
 * the arguments and the call itself are counted; the loop is not.
 */
#define MEASURE(name, side, calls, statement)                     \
    do {                                                          \
        double measured_total = 0;                                \
        calibrate();                                              \
        for (int i = 0; i < (int)(calls); i++) {                  \
            ticks_start();                                        \
            statement;                                            \
            measured_total += instructions_in(ticks_stop());      \
        }                                                         \
        printf("%s %s %.1f\n", (name), (side), measured_total / (calls)); \
    } while (0)

/* Keeps a status from being ignored, at no cost in instructions. */
#define USE(value)                          \
    do {                                    \
        const int32_t used = (value);       \
        __asm__ volatile("" : : "r"(used)); \
    } while (0)
