/* A law with no limit and no memory: command = p error - d stride + offset. With the engine's
 * gravity and damping folded in, a step is two products per axis. */
#ifndef LT_HAND_LINEAR_LAW_H
#define LT_HAND_LINEAR_LAW_H

#include "steppers/hands/law.h"

typedef struct {
    vf push, hold;
    vec3 bias;
    vf p, d;
    vec3 offset;
} law;

/* `carried` is the share of gravity that the law itself cancels. */
LT_INLINE bool linear_law_prepare(law *l, int lane, const hand_world *world, double p, double d,
                                  double carried)
{
    double offset[3], bias[3];
    for (int i = 0; i < 3; i++) {
        offset[i] = -d * world->unfed[i] - carried * world->fall[i];
        bias[i] = world->keep * offset[i] + world->drift[i];
    }
    vf_put(&l->push, lane, world->keep * p);
    vf_put(&l->hold, lane, world->keep * (1 - d));
    v3_put(&l->bias, lane, bias);
    vf_put(&l->p, lane, p);
    vf_put(&l->d, lane, d);
    v3_put(&l->offset, lane, offset);
    return pd_is_stable(p, d);
}

LT_INLINE hand_step law_accelerate(law *l, hand_error error, vec3 stride)
{
    return (hand_step){
        .stride =
            v3_fma(vf_mul(l->push, error.scale), error.axis, v3_fma(l->hold, stride, l->bias)),
        .command = v3_fma(vf_mul(l->p, error.scale), error.axis, v3_fnma(l->d, stride, l->offset)),
        .limited = vm_none(),
    };
}

#endif
