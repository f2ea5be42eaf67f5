/* A 3D vector in each lane. */
#ifndef LT_VEC3_H
#define LT_VEC3_H

#include "simd/simd.h"

typedef struct {
    vf x, y, z;
} vec3;

LT_INLINE vec3 v3_zero(void) { return (vec3){vf_zero(), vf_zero(), vf_zero()}; }
LT_INLINE vec3 v3_set(const float *a) { return (vec3){vf_set(a[0]), vf_set(a[1]), vf_set(a[2])}; }
LT_INLINE vec3 v3_neg(vec3 a) { return (vec3){vf_neg(a.x), vf_neg(a.y), vf_neg(a.z)}; }

LT_INLINE vec3 v3_add(vec3 a, vec3 b)
{
    return (vec3){vf_add(a.x, b.x), vf_add(a.y, b.y), vf_add(a.z, b.z)};
}

LT_INLINE vec3 v3_sub(vec3 a, vec3 b)
{
    return (vec3){vf_sub(a.x, b.x), vf_sub(a.y, b.y), vf_sub(a.z, b.z)};
}

LT_INLINE vec3 v3_scale(vf k, vec3 a)
{
    return (vec3){vf_mul(k, a.x), vf_mul(k, a.y), vf_mul(k, a.z)};
}

/* b + k a */
LT_INLINE vec3 v3_fma(vf k, vec3 a, vec3 b)
{
    return (vec3){vf_fma(k, a.x, b.x), vf_fma(k, a.y, b.y), vf_fma(k, a.z, b.z)};
}

/* b - k a */
LT_INLINE vec3 v3_fnma(vf k, vec3 a, vec3 b)
{
    return (vec3){vf_fnma(k, a.x, b.x), vf_fnma(k, a.y, b.y), vf_fnma(k, a.z, b.z)};
}

LT_INLINE vf v3_dot(vec3 a, vec3 b) { return vf_fma(a.z, b.z, vf_fma(a.y, b.y, vf_mul(a.x, b.x))); }
LT_INLINE vf v3_length2(vec3 a) { return v3_dot(a, a); }
LT_INLINE vf v3_length(vec3 a) { return vf_sqrt(v3_length2(a)); }

LT_INLINE vec3 v3_cross(vec3 a, vec3 b)
{
    return (vec3){vf_fnma(a.z, b.y, vf_mul(a.y, b.z)), vf_fnma(a.x, b.z, vf_mul(a.z, b.x)),
                  vf_fnma(a.y, b.x, vf_mul(a.x, b.y))};
}

LT_INLINE vec3 v3_flip_sign(vec3 a, vf sign)
{
    return (vec3){vf_flip_sign(a.x, sign), vf_flip_sign(a.y, sign), vf_flip_sign(a.z, sign)};
}

LT_INLINE vec3 v3_select(vmask mask, vec3 yes, vec3 no)
{
    return (vec3){vf_select(mask, yes.x, no.x), vf_select(mask, yes.y, no.y),
                  vf_select(mask, yes.z, no.z)};
}

/* Shorten a to `longest`, and add the lanes where that happened to `acted`. */
LT_INLINE vec3 v3_limit(vec3 a, vf longest, vmask *acted)
{
    vf length2 = v3_length2(a);
    vmask over = vf_gt(length2, vf_mul(longest, longest));
    if (!vm_any(over)) {
        return a;
    }
    *acted = vm_or(*acted, over);
    return v3_scale(vf_select(over, vf_div(longest, vf_sqrt(length2)), vf_set(1.0f)), a);
}

LT_INLINE void v3_put(vec3 *v, int lane, const double *value)
{
    vf_put(&v->x, lane, value[0]);
    vf_put(&v->y, lane, value[1]);
    vf_put(&v->z, lane, value[2]);
}

LT_INLINE void v3_get(const vec3 *v, int lane, double *value)
{
    value[0] = vf_get(&v->x, lane);
    value[1] = vf_get(&v->y, lane);
    value[2] = vf_get(&v->z, lane);
}

#endif
