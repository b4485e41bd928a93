/* Start-up for the emulated Cortex-M boards. Output and the exit code go through semihosting. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern char __data_start[], __data_end[], __data_source[], __bss_start[], __bss_end[], __stack_top[];
void initialise_monitor_handles(void);
void __libc_init_array(void);
int main(void);

/* newlib calls these around the constructors and destructors. */
void _init(void) {}
void _fini(void) {}

/* Uses no floats, since it is what turns the FPU on. */
void Reset_Handler(void) {
#ifdef __ARM_FP
    *(volatile uint32_t *)0xE000ED88 |= 0xFu << 20; /* CPACR: full access to CP10 and CP11 */
    __asm__ volatile("dsb\n isb" ::: "memory");
#endif
    memcpy(__data_start, __data_source, (size_t)(__data_end - __data_start));
    memset(__bss_start, 0, (size_t)(__bss_end - __bss_start));
    initialise_monitor_handles();
    __libc_init_array();
    exit(main());
}

static void fault(void) {
    static const char message[] = "processor fault\n";
    write(STDERR_FILENO, message, sizeof message - 1);
    _exit(70);
}

void SysTick_Handler(void) __attribute__((weak, alias("fault")));

__attribute__((section(".vectors"), used)) static const struct {
    void *stack_top;
    void (*handlers[15])(void);
} vectors = {
    __stack_top,
    {Reset_Handler, fault, fault, fault, fault, fault, fault, 0, 0, 0, fault, fault, 0, fault, SysTick_Handler},
};
