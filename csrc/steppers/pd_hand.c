/* The backward-Euler spring and damper, tuned by a frequency and a damping. */
#include "steppers/hand/linear_law.h"

/* clang-format off */
#define PARAMS(X) \
    X(frequency, "1/s", LT_REAL, 50, 1e-3, 1e6, POSITION, "Stiffness. Not hertz: the natural frequency is 3 x this, in rad/s.") \
    X(damping, "1", LT_REAL, 1, 0, 1e3, POSITION, "The damping ratio is 0.75 x this, so 4/3 is critical.") \
    X(rotation_frequency, "1/s", LT_REAL, 100, 1e-3, 1e6, ROTATION, "As frequency, for rotation.") \
    X(rotation_damping, "1", LT_REAL, 0.9, 0, 1e3, ROTATION, "As damping, for rotation.") \
    HAND_PARAMS(X)
/* clang-format on */

typedef struct {
    PARAMS(LT_PARAM_FIELD)
} params;

LT_INLINE bool law_prepare(law *l, int lane, const params *p, const hand_world *world)
{
    double frequency = (world->turning ? p->rotation_frequency : p->frequency) * world->h;
    double damping = world->turning ? p->rotation_damping : p->damping;
    double kp = 9 * frequency * frequency, kd = 4.5 * frequency * damping;
    double implicit = 1 / (1 + kd + kp);
    return linear_law_prepare(l, lane, world, kp * implicit, (kd + kp) * implicit, 0);
}

#include "steppers/hand/kernel.h"

LT_DEFINE_HAND(pd_hand, PARAMS);
