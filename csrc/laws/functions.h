/* Elementary functions in each lane, to within a few float32 roundings. */
#ifndef LT_LAW_FUNCTIONS_H
#define LT_LAW_FUNCTIONS_H

#include "simd/simd.h"

#include <stdint.h>

#define LAW_PI 3.14159265f
#define LN2_HIGH 0.693359375f /* so few bits that its product with an exponent is exact */
#define LN2_LOW -2.12194440e-4f

/* 2^n, for a whole n from -126 to 127. */
LT_INLINE vf vf_power_of_two(vf n)
{
    float whole[LT_LANES];
    int32_t bits[LT_LANES];
    memcpy(whole, &n, sizeof n);
    for (int lane = 0; lane < LT_LANES; lane++) {
        bits[lane] = ((int32_t)whole[lane] + 127) << 23;
    }
    memcpy(&n, bits, sizeof n);
    return n;
}

/* The n for which x / 2^n is from 0.71 to 1.41. */
LT_INLINE vf vf_exponent(vf x)
{
    uint32_t bits[LT_LANES];
    float whole[LT_LANES];
    memcpy(bits, &x, sizeof x);
    for (int lane = 0; lane < LT_LANES; lane++) {
        whole[lane] = (float)((int32_t)((bits[lane] + 0x4afb0du) >> 23) - 127);
    }
    memcpy(&x, whole, sizeof x);
    return x;
}

LT_INLINE vf vf_exp(vf x)
{
    static const float series[] = {1,         1,          1 / 2.0f,   1 / 6.0f,
                                   1 / 24.0f, 1 / 120.0f, 1 / 720.0f, 1 / 5040.0f};
    vmask in_range = vm_and(vf_ge(x, vf_set(-87.0f)), vf_le(x, vf_set(88.0f)));
    vf n = vf_round(vf_mul(vf_select(in_range, x, vf_zero()), vf_set(1.44269504f)));
    vf rest = vf_fnma(n, vf_set(LN2_LOW), vf_fnma(n, vf_set(LN2_HIGH), x));
    vf beyond = vf_select(vf_lt(x, vf_zero()), vf_zero(), vf_mul(x, vf_set(INFINITY)));
    return vf_select(in_range, vf_mul(vf_polynomial(rest, series, 7), vf_power_of_two(n)), beyond);
}

LT_INLINE vf vf_log(vf x)
{
    static const float series[] = {2, 2 / 3.0f, 2 / 5.0f, 2 / 7.0f, 2 / 9.0f};
    vmask in_range = vm_and(vf_ge(x, vf_set(1.2e-38f)), vf_le(x, vf_set(1e38f)));
    vf one = vf_set(1.0f), n = vf_exponent(vf_select(in_range, x, one));
    vf rest = vf_mul(x, vf_power_of_two(vf_neg(n)));
    vf s = vf_div(vf_sub(rest, one), vf_add(rest, one));
    vf value = vf_fma(n, vf_set(LN2_LOW), vf_mul(s, vf_polynomial(vf_mul(s, s), series, 4)));
    vf beyond = vf_mul(vf_sub(vf_sqrt(x), one), vf_set(INFINITY));
    return vf_select(in_range, vf_fma(n, vf_set(LN2_HIGH), value), beyond);
}

/* sin(x + shift pi), for a shift of 0 or a half. */
LT_INLINE vf vf_sine(vf x, float shift)
{
    static const float series[] = {
        1, -1 / 6.0f, 1 / 120.0f, -1 / 5040.0f, 1 / 362880.0f, -1 / 39916800.0f, 1 / 6227020800.0f};
    static const float pi_in_parts[] = {3.140625f, 9.67502593994e-4f, 1.50995799098e-7f};
    vf n = vf_round(vf_fma(x, vf_set(1 / LAW_PI), vf_set(shift)));
    for (int i = 0; i < 3; i++) {
        x = vf_fnma(vf_sub(n, vf_set(shift)), vf_set(pi_in_parts[i]), x);
    }
    vf half = vf_mul(n, vf_set(0.5f)), value = vf_mul(x, vf_polynomial(vf_mul(x, x), series, 6));
    return vf_select(vf_differs(half, vf_round(half)), vf_neg(value), value);
}

LT_INLINE vf vf_atan2(vf y, vf x)
{
    static const float series[] = {1,        -1 / 3.0f,  1 / 5.0f,  -1 / 7.0f,
                                   1 / 9.0f, -1 / 11.0f, 1 / 13.0f, -1 / 15.0f};
    vmask steep = vf_gt(vf_abs(y), vf_abs(x));
    vf low = vf_abs(vf_select(steep, x, y)), high = vf_abs(vf_select(steep, y, x));
    vmask wide = vf_gt(low, vf_mul(high, vf_set(0.41421356f))); /* beyond pi / 8 */
    vf t = vf_div(vf_select(wide, vf_sub(low, high), low),
                  vf_select(wide, vf_add(low, high), vf_max(vf_set(1.2e-38f), high)));
    vf angle = vf_fma(t, vf_polynomial(vf_mul(t, t), series, 7),
                      vf_select(wide, vf_set(LAW_PI / 4), vf_zero()));
    angle = vf_select(steep, vf_sub(vf_set(LAW_PI / 2), angle), angle);
    return vf_flip_sign(vf_select(vf_lt(x, vf_zero()), vf_sub(vf_set(LAW_PI), angle), angle), y);
}

#endif
