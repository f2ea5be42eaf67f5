/* Velocity tracking, as in the XR Interaction Toolkit: the script overwrites the velocity. */
#include "steppers/hands/law.h"

#define LAW_ACTS BY_VELOCITY

/* clang-format off */
#define PARAMS(X) \
    X(scale, "1", LT_REAL, 1, 0, 1e3, POSITION, "Share of the error that one step's added velocity closes.") \
    X(damping, "1", LT_REAL, 1, 0, 1e3, POSITION, "Share of the old velocity that each step removes.") \
    X(max_velocity_change, "m/s", LT_REAL, INFINITY, 0, INFINITY, POSITION, "Limit on the velocity added in one step.") \
    X(rotation_scale, "1", LT_REAL, 1, 0, 1e3, ROTATION, "As scale, for rotation.") \
    X(rotation_damping, "1", LT_REAL, 1, 0, 1e3, ROTATION, "As damping, for rotation.") \
    X(max_angular_velocity_change, "rad/s", LT_REAL, INFINITY, 0, INFINITY, ROTATION, "Limit on the angular velocity added in one step.") \
    HAND_PARAMS(X)
/* clang-format on */

typedef struct {
    PARAMS(LT_PARAM_FIELD)
} params;

typedef struct {
    vf scale, damping;
    length_limit limit;
    vec3 unfed;
} law;

LT_INLINE bool law_prepare(law *l, int lane, const params *p, const hand_world *world)
{
    double scale = world->turning ? p->rotation_scale : p->scale;
    double damping = world->turning ? p->rotation_damping : p->damping;
    double limit = world->turning ? p->max_angular_velocity_change : p->max_velocity_change;
    vf_put(&l->scale, lane, scale);
    vf_put(&l->damping, lane, damping);
    limit_put(&l->limit, lane, limit * world->h);
    v3_put(&l->unfed, lane, world->unfed);
    return pd_is_stable(scale, damping);
}

LT_INLINE vec3 law_command(law *l, hand_error error, vec3 stride, vmask *limited)
{
    vec3 added = limit_length(&l->limit, error_times(error, l->scale), limited);
    return v3_fnma(l->damping, v3_add(stride, l->unfed), added);
}

#include "steppers/hands/kernel.h"

LT_DEFINE_HAND(velocity_hand, PARAMS);
