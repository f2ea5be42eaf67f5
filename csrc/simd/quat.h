/* A unit quaternion in each lane. Minimax fits stand in for trigonometry. */
#ifndef LT_QUAT_H
#define LT_QUAT_H

#include "simd/vec3.h"

#define LT_TWO_PI 6.28318530718f

typedef struct {
    vec3 v;
    vf w;
} quat;

/* From x, y, z, w. */
LT_INLINE quat quat_set(const float *q) { return (quat){v3_set(q), vf_set(q[3])}; }

LT_INLINE quat quat_load(const quat *q)
{
    return (quat){{vf_load(&q->v.x), vf_load(&q->v.y), vf_load(&q->v.z)}, vf_load(&q->w)};
}

LT_INLINE quat quat_mul(quat a, quat b)
{
    vec3 v = v3_fma(b.w, a.v, v3_scale(a.w, b.v));
    v.x = vf_fnma(a.v.z, b.v.y, vf_fma(a.v.y, b.v.z, v.x));
    v.y = vf_fnma(a.v.x, b.v.z, vf_fma(a.v.z, b.v.x, v.y));
    v.z = vf_fnma(a.v.y, b.v.x, vf_fma(a.v.x, b.v.y, v.z));
    vf w = vf_fnma(a.v.x, b.v.x, vf_mul(a.w, b.w));
    return (quat){v, vf_fnma(a.v.z, b.v.z, vf_fnma(a.v.y, b.v.y, w))};
}

/* turn q in 12 products and not 16, by Gauss's trick for complex numbers. If `turn` is one step's
 * worth it rounds as little as quat_mul, since only turn.v multiplies sums of q's parts. The trick
 * saves one more if `is_shared`, for two sums that a loop over vectors then makes just once. */
LT_INLINE quat gauss_product(quat turn, quat q, bool is_shared)
{
    vec3 t = turn.v, v = q.v;
    vf a = vf_add(q.w, v.x), b = vf_sub(v.y, v.z), real, imaginary;
    if (is_shared) {
        vf both = vf_mul(t.x, vf_add(a, b));
        real = vf_fnma(vf_add(t.z, t.x), b, both);
        imaginary = vf_fma(vf_sub(t.z, t.x), a, both);
    } else {
        real = vf_fnma(t.z, b, vf_mul(t.x, a));
        imaginary = vf_fma(t.x, b, vf_mul(t.z, a));
    }
    vf more = vf_add(turn.w, t.x), less = vf_sub(turn.w, t.x);
    vf sum = vf_add(t.y, t.z), difference = vf_sub(t.y, t.z);
    return (quat){{vf_fma(less, v.x, vf_fma(difference, v.z, real)),
                   vf_fma(less, v.y, vf_fma(difference, q.w, imaginary)),
                   vf_fma(more, v.z, vf_fnma(sum, v.x, imaginary))},
                  vf_fms(more, q.w, vf_fma(sum, v.y, real))};
}

/* turn q, for a step's turn that all vectors share. */
LT_INLINE quat quat_turn_before(quat turn, quat q) { return gauss_product(turn, q, true); }

LT_INLINE quat swap_y_and_z(quat q) { return (quat){{q.v.x, q.v.z, q.v.y}, q.w}; }

/* q turn, for a step's turn. In a mirror, the order of a product is reversed. */
LT_INLINE quat quat_turn_after(quat q, quat turn)
{
    return swap_y_and_z(gauss_product(swap_y_and_z(turn), swap_y_and_z(q), false));
}

/* One Newton step, which is exact in float32 for a length within 1e-4 of 1. */
LT_INLINE quat quat_renormalize(quat q)
{
    vf k = vf_fnma(vf_set(0.5f), vf_fma(q.w, q.w, v3_length2(q.v)), vf_set(1.5f));
    return (quat){v3_scale(k, q.v), vf_mul(k, q.w)};
}

/* The next two are functions of c = |cos(angle / 2)|: a pole, which saves many terms, and a
 * polynomial. Their units make its leading coefficient 1. A caller that folds a unit into a gain or
 * a total saves a product in every step. */
#define LOG_SCALE_UNIT 0.007950382472
#define ANGLE2_UNIT 0.0798389004 /* rad^2 */

LT_INLINE vf pole_at(vf c, float weight, float offset)
{
    return vf_div(vf_set(weight), vf_add(c, vf_set(offset)));
}

/* The factor that makes q.v the rotation vector of the shortest arc: 2 acos(c) / sqrt(1 - c^2).
 * Relative error 4.7e-7. */
LT_INLINE vf quat_log_scale_in_units(quat q)
{
    vf c = vf_abs(q.w), quadratic = vf_fma(vf_sub(c, vf_set(7.6135397f)), c, vf_set(34.060482f));
    vf cubic = vf_fma(quadratic, c, vf_set(-145.90573f));
    return vf_flip_sign(vf_sub(pole_at(c, 285.63788f, 1.1460171f), cubic), q.w);
}

LT_INLINE vf quat_log_scale(quat q)
{
    return vf_mul(vf_set((float)LOG_SCALE_UNIT), quat_log_scale_in_units(q));
}

/* The square of q's angle. It goes by q.v, as q.w alone is too coarse for small angles. Relative
 * error 1.3e-6 up to 70 degrees and 1.5e-5 beyond, so half of that in the angle. */
LT_INLINE vf quat_angle2_in_units(quat q)
{
    vf c = vf_abs(q.w), quadratic = vf_fma(vf_sub(c, vf_set(7.147177f)), c, vf_set(30.74123f));
    return vf_mul(vf_sub(pole_at(c, 144.728f, 0.93758786f), quadratic), v3_length2(q.v));
}

/* The same rotation as `turn`, by at most half a revolution. */
LT_INLINE vec3 shortest_turn(vec3 turn)
{
    vf angle2 = v3_length2(turn);
    vmask wide = vf_gt(angle2, vf_set(LT_TWO_PI * LT_TWO_PI / 4));
    if (!vm_any(wide)) {
        return turn;
    }
    vf revolutions = vf_mul(vf_sqrt(angle2), vf_set(1 / LT_TWO_PI));
    vf kept = vf_div(vf_sub(revolutions, vf_round(revolutions)), revolutions);
    return v3_scale(vf_select(wide, kept, vf_set(1.0f)), turn);
}

/* The rotation by `sign` (1 or -1) times a rotation vector no longer than pi. Relative error 1e-6.
 */
LT_INLINE quat quat_exp(vec3 turn, float sign)
{
    /* sin(x / 2) / x and cos(x / 2), in x^2 */
    const float sine[] = {sign * 0.5f, sign * -2.083241872e-2f, sign * 2.598528217e-4f,
                          sign * -1.450821354e-6f};
    static const float cosine[] = {1.0f, -1.249999132e-1f, 2.604049352e-3f, -2.165852043e-5f,
                                   9.105316371e-8f};
    vf angle2 = v3_length2(turn);
    return (quat){v3_scale(vf_polynomial(angle2, sine, 3), turn), vf_polynomial(angle2, cosine, 4)};
}

/* As quat_exp, for a turn of any length, and quicker for one of under 1.2 radians. `angle2` is the
 * square of its length. */
LT_INLINE quat quat_of_measured_turn(vec3 turn, vf angle2, float sign)
{
    const float sine[] = {sign * 0.5f, sign * -0.02083226f, sign * 0.00025756186f};
    static const float cosine[] = {1.0f, -0.12499994f, 0.00260391901f, -2.14205647e-05f};
    quat q = {v3_scale(vf_polynomial(angle2, sine, 2), turn), vf_polynomial(angle2, cosine, 3)};
    vmask wide = vf_gt(angle2, vf_set(1.5f));
    if (LT_RARELY(vm_any(wide))) {
        quat any = quat_exp(shortest_turn(turn), sign);
        q = (quat){v3_select(wide, any.v, q.v), vf_select(wide, any.w, q.w)};
    }
    return q;
}

LT_INLINE quat quat_of_turn(vec3 turn, float sign)
{
    return quat_of_measured_turn(turn, v3_length2(turn), sign);
}

/* Where the rotation takes the x, y and z axes. */
LT_INLINE void quat_axes(quat q, vec3 *axes)
{
    vec3 v = q.v, twice = v3_add(v, v), w = v3_scale(q.w, twice);
    vf c = vf_fnma(twice.z, v.z, vf_fnma(twice.y, v.y, vf_fnma(twice.x, v.x, vf_set(1.0f))));
    axes[0] = v3_fma(twice.x, v, (vec3){c, w.z, vf_neg(w.y)});
    axes[1] = v3_fma(twice.y, v, (vec3){vf_neg(w.z), c, w.x});
    axes[2] = v3_fma(twice.z, v, (vec3){w.y, vf_neg(w.x), c});
}

LT_INLINE vec3 quat_rotate(quat q, vec3 a)
{
    vec3 twist = v3_cross(v3_add(q.v, q.v), a);
    return v3_add(v3_fma(q.w, twist, a), v3_cross(q.v, twist));
}

LT_INLINE quat quat_select(vmask mask, quat yes, quat no)
{
    return (quat){v3_select(mask, yes.v, no.v), vf_select(mask, yes.w, no.w)};
}

LT_INLINE void quat_get(const quat *q, int lane, double *value)
{
    v3_get(&q->v, lane, value);
    value[3] = vf_get(&q->w, lane);
}

#endif
