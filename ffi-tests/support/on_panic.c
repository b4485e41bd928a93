/* The sanitized library has checks that can panic; the shipped one has none, and needs no such function. */
#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C"
#endif
void dxk_panic_is_reachable(void) {
    __sanitizer_print_stack_trace();
    abort();
}

/* Rust's prebuilt `core` names this; nothing unwinds, so nothing calls it. */
#ifdef __cplusplus
extern "C"
#endif
void rust_eh_personality(void) { abort(); }
