/* A 2D vector in each lane. */
#ifndef LT_VEC2_H
#define LT_VEC2_H

#include "simd/simd.h"

typedef struct {
    vf x, y;
} vec2;

LT_INLINE vec2 v2_zero(void) { return (vec2){vf_zero(), vf_zero()}; }
LT_INLINE vec2 v2_set(const float *a) { return (vec2){vf_set(a[0]), vf_set(a[1])}; }
LT_INLINE vec2 v2_add(vec2 a, vec2 b) { return (vec2){vf_add(a.x, b.x), vf_add(a.y, b.y)}; }
LT_INLINE vec2 v2_sub(vec2 a, vec2 b) { return (vec2){vf_sub(a.x, b.x), vf_sub(a.y, b.y)}; }
LT_INLINE vec2 v2_scale(vf k, vec2 a) { return (vec2){vf_mul(k, a.x), vf_mul(k, a.y)}; }
LT_INLINE vf v2_dot(vec2 a, vec2 b) { return vf_fma(a.y, b.y, vf_mul(a.x, b.x)); }
LT_INLINE vf v2_length(vec2 a) { return vf_sqrt(v2_dot(a, a)); }

/* A quarter turn anticlockwise. */
LT_INLINE vec2 v2_left(vec2 a) { return (vec2){vf_neg(a.y), a.x}; }

/* b + k a */
LT_INLINE vec2 v2_fma(vf k, vec2 a, vec2 b)
{
    return (vec2){vf_fma(k, a.x, b.x), vf_fma(k, a.y, b.y)};
}

/* b - k a */
LT_INLINE vec2 v2_fnma(vf k, vec2 a, vec2 b)
{
    return (vec2){vf_fnma(k, a.x, b.x), vf_fnma(k, a.y, b.y)};
}

LT_INLINE vec2 v2_flip_sign(vec2 a, vf sign)
{
    return (vec2){vf_flip_sign(a.x, sign), vf_flip_sign(a.y, sign)};
}

LT_INLINE vec2 v2_select(vmask mask, vec2 yes, vec2 no)
{
    return (vec2){vf_select(mask, yes.x, no.x), vf_select(mask, yes.y, no.y)};
}

#endif
