/* A unit quaternion in each lane. Minimax polynomials stand in for trigonometry. */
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

LT_INLINE quat quat_mul(quat a, quat b)
{
    vec3 v = v3_fma(b.w, a.v, v3_scale(a.w, b.v));
    v.x = vf_fnma(a.v.z, b.v.y, vf_fma(a.v.y, b.v.z, v.x));
    v.y = vf_fnma(a.v.x, b.v.z, vf_fma(a.v.z, b.v.x, v.y));
    v.z = vf_fnma(a.v.y, b.v.x, vf_fma(a.v.x, b.v.y, v.z));
    vf w = vf_fnma(a.v.x, b.v.x, vf_mul(a.w, b.w));
    return (quat){v, vf_fnma(a.v.z, b.v.z, vf_fnma(a.v.y, b.v.y, w))};
}

/* One Newton step, which is exact in float32 for a length within 1e-4 of 1. */
LT_INLINE quat quat_renormalize(quat q)
{
    vf k = vf_fnma(vf_set(0.5f), vf_fma(q.w, q.w, v3_length2(q.v)), vf_set(1.5f));
    return (quat){v3_scale(k, q.v), vf_mul(k, q.w)};
}

/* A function of cos(angle / 2). A hand is rarely more than 70 degrees from its target, and up to
 * there a cubic is as exact as the longer polynomial is for any angle. */
LT_INLINE vf of_half_angle(quat q, const float *cubic, const float *any, int degree)
{
    vf c = vf_abs(q.w), value = vf_polynomial(c, cubic, 3);
    vmask wide = vf_lt(c, vf_set(0.82f));
    return LT_RARELY(vm_any(wide)) ? vf_select(wide, vf_polynomial(c, any, degree), value) : value;
}

/* The factor that makes q.v the rotation vector of the shortest arc. Relative error 4.3e-7. */
LT_INLINE vf quat_log_scale(quat q)
{
    /* 2 acos(c) / sqrt(1 - c^2) */
    static const float cubic[] = {3.06589961f, -1.59992945f, 0.668913543f, -0.134884119f};
    static const float any[] = {3.141591292f, -1.999819523f,  1.566785580f,  -1.298356247f,
                                1.021179262f, -0.6522756560f, 0.2750575953f, -0.05416317085f};
    return vf_flip_sign(of_half_angle(q, cubic, any, 7), q.w);
}

/* The square of q's angle. It goes by q.v, as q.w alone is too coarse for small angles. Relative
 * error 1.5e-5, so half of that in the angle. */
LT_INLINE vf quat_angle2(quat q)
{
    /* 4 acos(c)^2 / (1 - c^2) */
    static const float cubic[] = {9.14608574f, -8.61281395f, 4.45477295f, -0.988048196f};
    static const float any[] = {9.869454962f, -12.55200072f, 13.63226915f, -13.10414872f,
                                9.908120656f, -4.828615024f, 1.074980264f};
    return vf_mul(of_half_angle(q, cubic, any, 6), v3_length2(q.v));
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

/* As quat_exp, for a turn of any length, and quicker for one of under 1.2 radians. */
LT_INLINE quat quat_of_turn(vec3 turn, float sign)
{
    const float sine[] = {sign * 0.5f, sign * -0.0208318233f, sign * 0.000257183507f};
    static const float cosine[] = {1.0f, -0.12499994f, 0.00260391901f, -2.14205647e-05f};
    vf angle2 = v3_length2(turn);
    quat q = {v3_scale(vf_polynomial(angle2, sine, 2), turn), vf_polynomial(angle2, cosine, 3)};
    vmask wide = vf_gt(angle2, vf_set(1.5f));
    if (LT_RARELY(vm_any(wide))) {
        quat any = quat_exp(shortest_turn(turn), sign);
        q = (quat){v3_select(wide, any.v, q.v), vf_select(wide, any.w, q.w)};
    }
    return q;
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
