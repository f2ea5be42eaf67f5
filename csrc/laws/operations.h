/* What each operation of program.h does to one vector of sets. */
#ifndef LT_LAW_OPERATIONS_H
#define LT_LAW_OPERATIONS_H

#include "laws/functions.h"
#include "laws/machine.h"

LT_INLINE vf dot_of(const vf *a, const vf *b, int width)
{
    vf sum = vf_mul(a[0], b[0]);
    for (int i = 1; i < width; i++) {
        sum = vf_fma(a[i], b[i], sum);
    }
    return sum;
}

LT_INLINE void put_vec3(vf *result, vec3 a)
{
    result[0] = a.x;
    result[1] = a.y;
    result[2] = a.z;
}

LT_INLINE void put_quat(vf *result, quat q)
{
    put_vec3(result, q.v);
    result[3] = q.w;
}

LT_INLINE void shorten(vf *result, vf scale, const vf *a, vf longest, int width)
{
    vf length2 = vf_mul(dot_of(a, a, width), vf_mul(scale, scale));
    vmask over = vf_gt(length2, vf_mul(longest, longest));
    if (vm_any(over)) {
        scale = vf_select(over, vf_div(vf_mul(scale, longest), vf_sqrt(length2)), scale);
    }
    for (int i = 0; i < width; i++) {
        result[i] = vf_mul(scale, a[i]);
    }
    result[width] = vf_count(over);
}

/* Float i of the result, for an operation that treats each alike. */
LT_INLINE vf each_float(law_operation operation, int i, const vf *a, const vf *b, const vf *c,
                        const vf *d)
{
    /* clang-format off */
    switch (operation) {
    case OP_ADD: return vf_add(a[i], b[i]);
    case OP_SUBTRACT: return vf_sub(a[i], b[i]);
    case OP_MULTIPLY: return vf_mul(a[i], b[i]);
    case OP_DIVIDE: return vf_div(a[i], b[i]);
    case OP_ABS: return vf_abs(a[i]);
    case OP_SCALE: return vf_mul(*a, b[i]);
    case OP_SCALE_ADD: return vf_fma(*a, b[i], c[i]);
    case OP_COMBINE: return vf_fma(*a, b[i], vf_mul(*c, d[i]));
    case OP_LERP: return vf_fma(*c, vf_sub(b[i], a[i]), a[i]);
    case OP_CLAMP: return vf_min(*c, vf_max(*b, a[i])); /* in this order, NaN stays NaN */
    case OP_SELECT: return vf_select(vf_is_on(*a), b[i], c[i]);
    case OP_PACK: return i == 0 ? *a : i == 1 ? *b : i == 2 ? *c : *d;
    case OP_MIN: return vf_select(vf_lt(*b, *a), *b, *a); /* as Python's, also for NaN */
    case OP_MAX: return vf_select(vf_gt(*b, *a), *b, *a);
    case OP_LESS: return vf_count(vf_lt(*a, *b));
    case OP_LESS_OR_EQUAL: return vf_count(vf_le(*a, *b));
    case OP_EQUAL: return vf_count(vf_equals(*a, *b));
    case OP_FLOOR: return vf_floor(*a);
    case OP_SQRT: return vf_sqrt(*a);
    case OP_EXP: return vf_exp(*a);
    case OP_LOG: return vf_log(*a);
    case OP_SIN: return vf_sine(*a, 0);
    case OP_COS: return vf_sine(*a, 0.5f);
    case OP_ATAN2: return vf_atan2(*a, *b);
    case OP_ANGLE_SCALE: return vf_mul(*a, quat_log_scale(law_quat(b)));
    default: return a[i];
    }
    /* clang-format on */
}

LT_INLINE void operate(law_operation operation, int width, vf *result, const vf *a, const vf *b,
                       const vf *c, const vf *d)
{
    switch (operation) {
    case OP_DOT:
        *result = dot_of(a, b, width);
        break;
    case OP_LENGTH:
        *result = vf_sqrt(dot_of(a, a, width));
        break;
    case OP_PER_LENGTH: {
        vf length = vf_sqrt(dot_of(a, a, width));
        *result = vf_select(vf_is_on(length), vf_div(vf_set(1.0f), length), vf_zero());
        break;
    }
    case OP_SHORTEN:
        shorten(result, *a, b, *c, width);
        break;
    case OP_CROSS:
        put_vec3(result, v3_cross(law_vec3(a), law_vec3(b)));
        break;
    case OP_COMPOSE:
        put_quat(result, quat_mul(law_quat(a), law_quat(b)));
        break;
    case OP_ROTATE:
        put_vec3(result, quat_rotate(law_quat(a), law_vec3(b)));
        break;
    case OP_TURN:
        put_quat(result, quat_of_turn(law_vec3(a), 1));
        break;
    default:
        for (int i = 0; i < width; i++) {
            result[i] = each_float(operation, i, a, b, c, d);
        }
    }
}

#endif
