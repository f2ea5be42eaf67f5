/* Stable PD (Tan, Liu and Turk, 2011): the spring acts on the predicted position, and the damper
 * on the predicted velocity. */
#include "steppers/hands/linear_law.h"

/* clang-format off */
#define PARAMS(X) \
    X(kp, "1/s^2", LT_REAL, 10000, 0, 1e12, POSITION, "Stiffness per unit mass.") \
    X(kd, "1/s", LT_REAL, 300, 0, 1e9, POSITION, "Damping per unit mass.") \
    X(rotation_kp, "1/s^2", LT_REAL, 10000, 0, 1e12, ROTATION, "As kp, for rotation.") \
    X(rotation_kd, "1/s", LT_REAL, 300, 0, 1e9, ROTATION, "As kd, for rotation.") \
    HAND_PARAMS(X)
/* clang-format on */

typedef struct {
    PARAMS(LT_PARAM_FIELD)
} params;

LT_INLINE bool law_prepare(law *l, int lane, const params *p, const hand_world *world)
{
    double kp = (world->turning ? p->rotation_kp : p->kp) * world->h * world->h;
    double kd = (world->turning ? p->rotation_kd : p->kd) * world->h;
    return linear_law_prepare(l, lane, world, kp / (1 + kd), (kd + kp) / (1 + kd), kd / (1 + kd));
}

#include "steppers/hands/kernel.h"

LT_DEFINE_HAND(stable_pd_hand, PARAMS);
