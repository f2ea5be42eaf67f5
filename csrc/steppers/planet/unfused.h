/* Vectors with every product rounded, as a game's scripts have them. Rounding is what the planet
 * measures, so it must not differ between instruction sets. */
#ifndef LT_PLANET_UNFUSED_H
#define LT_PLANET_UNFUSED_H

#include "simd/quat.h"

LT_INLINE vf dot(vec3 a, vec3 b)
{
    return vf_add(vf_add(vf_mul(a.x, b.x), vf_mul(a.y, b.y)), vf_mul(a.z, b.z));
}

LT_INLINE vec3 cross(vec3 a, vec3 b)
{
    return (vec3){vf_sub(vf_mul(a.y, b.z), vf_mul(a.z, b.y)),
                  vf_sub(vf_mul(a.z, b.x), vf_mul(a.x, b.z)),
                  vf_sub(vf_mul(a.x, b.y), vf_mul(a.y, b.x))};
}

/* a + k b */
LT_INLINE vec3 plus(vec3 a, vf k, vec3 b) { return v3_add(a, v3_scale(k, b)); }

LT_INLINE vec3 unit(vec3 a) { return v3_scale(vf_div(vf_set(1.0f), vf_sqrt(dot(a, a))), a); }

static inline vec3 rotate(quat q, vec3 a)
{
    vec3 twist = cross(v3_add(q.v, q.v), a);
    return v3_add(a, plus(cross(q.v, twist), q.w, twist));
}

static inline vec3 unrotate(quat q, vec3 a) { return rotate((quat){v3_neg(q.v), q.w}, a); }

/* The shortest arc from a direction to +y. From -y it is a half turn about x. */
static inline quat arc_to_top(vec3 direction)
{
    const vf one = vf_set(1.0f), zero = vf_zero();
    vec3 u = unit(direction);
    vf level = vf_add(vf_mul(u.x, u.x), vf_mul(u.z, u.z));
    vmask below = vf_lt(u.y, zero);
    vf w = vf_select(below, vf_div(level, vf_sub(one, u.y)), vf_add(one, u.y));
    vf k = vf_div(one, vf_sqrt(vf_add(level, vf_mul(w, w))));
    quat q = {{vf_neg(vf_mul(k, u.z)), zero, vf_mul(k, u.x)}, vf_mul(k, w)};
    return quat_select(vm_and(below, vf_lt(level, vf_set(1e-30f))), (quat){{one, zero, zero}, zero},
                       q);
}

#endif
