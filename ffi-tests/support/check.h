/*
 * What every test program shares. A program checks its results with CHECK, feeds their bits to
 * digest_*, and prints the digests; `cargo xtask boards` compares that text between targets.
 */
#pragma once
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dxkit.h"

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define CHECK_STATUS(call, expected) check_status((call), (expected), __FILE__, __LINE__)
#define CHECK_OK(call) CHECK_STATUS(call, DXK_OK)
#define CHECK_NEAR(actual, expected, tolerance) check_near((actual), (expected), (tolerance), __FILE__, __LINE__)

static inline void check(bool holds, const char *condition, const char *file, int line) {
    if (holds) return;
    printf("%s:%d: %s\n", file, line, condition);
    exit(1);
}

static inline void check_status(dxk_status actual, dxk_status expected, const char *file, int line) {
    if (actual == expected) return;
    printf("%s:%d: %s, expected %s\n", file, line, dxk_status_name(actual), dxk_status_name(expected));
    exit(1);
}

/* The tolerance is absolute. */
static inline void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (fabs(actual - expected) <= tolerance) return;
    printf("%s:%d: %.17g, expected %.17g\n", file, line, actual, expected);
    exit(1);
}

/* A digest of values, never of structs, whose padding may differ. */
static uint64_t digest_state;

static inline void digest_u64(uint64_t value) {
    digest_state = (digest_state + value + 1) * 0x9E3779B97F4A7C15u;
    digest_state ^= digest_state >> 29;
}

static inline void digest_f32(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    digest_u64(bits);
}

static inline void digest_f64(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    digest_u64(bits);
}

static inline void digest_estimate(dxk_estimate estimate) {
    digest_f64(estimate.value);
    digest_f64(estimate.lower);
    digest_f64(estimate.upper);
    digest_u64(estimate.method * 2u + estimate.defined);
}

/* Prints the digest, and starts a new one. */
static inline void digest_print(const char *name) {
    printf("%s %08lx%08lx\n", name, (unsigned long)(digest_state >> 32), (unsigned long)(uint32_t)digest_state);
    digest_state = 0;
}

/*
 * Seeded inputs, from integers and exact float operations only, so that they are the same on
 * every target. C leaves the order of arguments open: draw at most once in an expression.
 */
static uint64_t random_state = 1;

static inline uint32_t random_u32(void) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(random_state >> 32);
}

static inline uint32_t random_below(uint32_t limit) { return (uint32_t)(((uint64_t)random_u32() * limit) >> 32); }

/* Uniform on [0, 1). */
static inline float random_unit(void) { return (float)(random_u32() >> 8) / 16777216.0f; }

/* Bell-shaped, with mean 0 and variance 1. */
static inline float random_bell(void) {
    int32_t sum = 0;
    for (int draw = 0; draw < 12; draw++) sum += (int32_t)(random_u32() >> 12) - (1 << 19);
    return (float)sum / 1048576.0f;
}

/* Any finite float, with every exponent as likely: subnormal, tiny and huge ones among them. */
static inline float random_any_f32(void) {
    uint32_t bits;
    float value;
    do bits = random_u32();
    while ((bits >> 23 & 0xFF) == 0xFF);
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double random_any_f64(void) {
    uint64_t bits;
    double value;
    do bits = (uint64_t)random_u32() << 32;
    while ((bits >> 52 & 0x7FF) == 0x7FF);
    bits |= random_u32();
    memcpy(&value, &bits, sizeof value);
    return value;
}
