/* The backward-Euler spring and damper, tuned by a frequency and a damping. */
#include "steppers/hands/linear_law.h"
#include "steppers/pd_gains.h"

#define PARAMS(X) PD_PARAMS(X, POSITION, ROTATION) HAND_PARAMS(X)

typedef struct {
    PARAMS(LT_PARAM_FIELD)
} params;

LT_INLINE bool law_prepare(law *l, int lane, const params *p, const hand_world *world)
{
    pd_gains gains = world->turning
                         ? implicit_pd_gains(p->rotation_frequency, p->rotation_damping, world->h)
                         : implicit_pd_gains(p->frequency, p->damping, world->h);
    return linear_law_prepare(l, lane, world, gains.p, gains.d, 0);
}

#include "steppers/hands/kernel.h"

LT_DEFINE_HAND(pd_hand, PARAMS);
