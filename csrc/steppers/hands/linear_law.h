/* A force with no limit and no memory: command = p error - d stride + offset. The engine's step
 * can take it in, and then the command itself is worked out only for `effort`. The scale of a
 * rotation's error comes in LOG_SCALE_UNIT. */
#ifndef LT_HAND_LINEAR_LAW_H
#define LT_HAND_LINEAR_LAW_H

#include "simd/quat.h"
#include "steppers/hands/law.h"

#define LAW_ACTS BY_LINEAR_FORCE

typedef struct {
    folded_flight folded;
    vf p, d;
    vec3 offset;
} law;

/* `carried` is the share of gravity that the law itself cancels. */
LT_INLINE bool linear_law_prepare(law *l, int lane, const hand_world *world, double p, double d,
                                  double carried)
{
    double offset[3];
    for (int i = 0; i < 3; i++) {
        offset[i] = -d * world->unfed[i] - carried * world->flight.fall[i];
    }
    double per_unit = world->turning ? p * LOG_SCALE_UNIT : p;
    vf_put(&l->p, lane, per_unit);
    vf_put(&l->d, lane, d);
    v3_put(&l->offset, lane, offset);
    flight_fold(&l->folded, lane, &world->flight, per_unit, d, offset);
    return pd_is_stable(p, d);
}

LT_INLINE vec3 law_command(law *l, hand_error error, vec3 stride, vmask *limited)
{
    (void)limited;
    return v3_fma(vf_mul(l->p, error.scale), error.axis, v3_fnma(l->d, stride, l->offset));
}

#endif
