/* The vector wrapper. A `vf` holds one float for each of LT_LANES parameter sets, and a `vmask`
 * one truth value. The build defines LT_AVX512, LT_AVX2 or LT_NEON; with none, a `vf` is a float.
 *
 * A lane's bits must never depend on its neighbours. So code that `vm_any` guards has to leave the
 * other lanes exactly as they were, and the compiler may not fuse operations on its own. */
#ifndef LT_SIMD_H
#define LT_SIMD_H

#include "engine/check.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#ifdef _MSC_VER
#define LT_INLINE static __forceinline
#define LT_NOT_INLINE static __declspec(noinline)
#define LT_RARELY(condition) (condition)
#define LT_SOON_WRITTEN(address) ((void)(address))
#else
#define LT_INLINE static inline __attribute__((always_inline))
#define LT_NOT_INLINE static __attribute__((noinline, unused))
#define LT_RARELY(condition) __builtin_expect(condition, 0)
#define LT_SOON_WRITTEN(address) __builtin_prefetch(address, 1)
#endif

#if defined(LT_AVX512)
#include "simd/avx512.h"
#elif defined(LT_AVX2)
#include "simd/avx2.h"
#elif defined(LT_NEON)
#include "simd/neon.h"
#else
#include "simd/scalar.h"
#endif

LT_INLINE vf vf_zero(void) { return vf_set(0.0f); }
LT_INLINE vf vf_neg(vf a) { return vf_flip_sign(a, vf_set(-1.0f)); }
LT_INLINE vf vf_clamp(vf a, vf low, vf high) { return vf_min(vf_max(a, low), high); }
LT_INLINE vf vf_limit(vf a, vf most) { return vf_clamp(a, vf_neg(most), most); }
LT_INLINE vmask vf_gt(vf a, vf b) { return vf_lt(b, a); }
LT_INLINE vmask vf_ge(vf a, vf b) { return vf_le(b, a); }
LT_INLINE vmask vm_none(void) { return vf_lt(vf_zero(), vf_zero()); }
LT_INLINE vmask vm_all(void) { return vf_le(vf_zero(), vf_zero()); }
LT_INLINE vmask vm_not(vmask mask) { return vm_and_not(vm_all(), mask); }

/* A switch is stored as 0 or 1. */
LT_INLINE vmask vf_is_on(vf flag) { return vf_gt(flag, vf_zero()); }
LT_INLINE vf vf_count(vmask mask) { return vf_select(mask, vf_set(1.0f), vf_zero()); }

/* For a value that is used many times. GCC would read it from memory for each, and a short loop
 * then waits for its loads. */
LT_INLINE vf vf_load(const vf *from)
{
    vf value = *from;
#if defined(__GNUC__) && \
    (LT_LANES == 16 ? defined(__AVX512F__) : LT_LANES == 8 && defined(__AVX2__))
    __asm__("" : "+v"(value));
#endif
    return value;
}

/* c[0] + c[1] x + ... + c[degree] x^degree */
LT_INLINE vf vf_polynomial(vf x, const float *c, int degree)
{
    vf sum = vf_set(c[degree]);
    for (int i = degree - 1; i >= 0; i--) {
        sum = vf_fma(sum, x, vf_set(c[i]));
    }
    return sum;
}

/* exp(-x) for x >= 0, to within 1e-6: a Taylor series for exp(x / 8), raised to the power -8. */
LT_INLINE vf vf_decay(vf x)
{
    static const float series[] = {1, 1, 1 / 2.0f, 1 / 6.0f, 1 / 24.0f, 1 / 120.0f, 1 / 720.0f};
    vf power = vf_polynomial(vf_mul(x, vf_set(0.125f)), series, 6);
    for (int i = 0; i < 3; i++) {
        power = vf_mul(power, power);
    }
    return vf_div(vf_set(1.0f), power);
}

/* One lane at a time, for setting up and reading out. */
LT_INLINE void vf_put(vf *v, int lane, double value)
{
    LT_ASSERT(lane >= 0 && lane < LT_LANES);
    float narrow = (float)value;
    memcpy((char *)v + (size_t)lane * sizeof narrow, &narrow, sizeof narrow);
}

LT_INLINE double vf_get(const vf *v, int lane)
{
    LT_ASSERT(lane >= 0 && lane < LT_LANES);
    float value;
    memcpy(&value, (const char *)v + (size_t)lane * sizeof value, sizeof value);
    return value;
}

/* A loop without branches, for the compiler to make vectors of. GCC would unroll a short one
 * first, and then fail to. */
#ifdef __GNUC__
#define EACH_LANE(n) _Pragma("GCC unroll 4") for (int n = 0; n < LT_LANES; n++)
#else
#define EACH_LANE(n) for (int n = 0; n < LT_LANES; n++)
#endif

/* A long sum: steps add to `recent`, which moves to float64 before its rounding can build up. */
typedef struct {
    vf recent;
    double total[LT_LANES];
} vsum;

LT_INLINE void vsum_flush(vsum *sum)
{
    float recent[LT_LANES];
    memcpy(recent, &sum->recent, sizeof recent);
    EACH_LANE (lane) {
        sum->total[lane] += recent[lane];
    }
    sum->recent = vf_zero();
}

#endif
