/* A PhysX joint drive: an implicit spring that the solver applies after gravity, damping and the
 * cap, with its impulse clamped on each axis. */
#include "steppers/hands/law.h"

/* clang-format off */
#define PARAMS(X) \
    X(stiffness, "N/m", LT_REAL, 10000, 0, 1e15, POSITION, "The linear drives' spring.") \
    X(damping, "N s/m", LT_REAL, 1000, 0, 1e15, POSITION, "The linear drives' damper.") \
    X(max_force, "N", LT_REAL, INFINITY, 0, INFINITY, POSITION, "Force limit, on each axis.") \
    X(mass, "kg", LT_REAL, 20, 1e-6, 1e9, POSITION, "The hand's mass.") \
    X(rotation_stiffness, "N m/rad", LT_REAL, 100, 0, 1e15, ROTATION, "The angular drive's spring.") \
    X(rotation_damping, "N m s/rad", LT_REAL, 3, 0, 1e15, ROTATION, "The angular drive's damper.") \
    X(max_torque, "N m", LT_REAL, INFINITY, 0, INFINITY, ROTATION, "Torque limit, on each axis.") \
    X(inertia, "kg m^2", LT_REAL, 1.0 / 30, 1e-9, 1e9, ROTATION, "Moment of inertia about every axis; the default is a 0.1 m cube of 20 kg.") \
    X(acceleration_drive, "1", LT_SWITCH, 0, 0, 1, BOTH, "Take springs and dampers per unit of mass or inertia.") \
    HAND_PARAMS(X)
/* clang-format on */

typedef struct {
    PARAMS(LT_PARAM_FIELD)
} params;

typedef struct {
    vf p, d;
    law_limit limit;
    vec3 unfed;
    coasting engine;
} law;

LT_INLINE bool law_prepare(law *l, int lane, const params *p, const hand_world *world)
{
    double h = world->h, mass = world->turning ? p->inertia : p->mass;
    double per_mass = p->acceleration_drive ? 1 : 1 / mass;
    double k = (world->turning ? p->rotation_stiffness : p->stiffness) * per_mass * h * h;
    double c = (world->turning ? p->rotation_damping : p->damping) * per_mass * h;
    vf_put(&l->p, lane, k / (1 + c + k));
    vf_put(&l->d, lane, (c + k) / (1 + c + k));
    limit_prepare(&l->limit, lane, (world->turning ? p->max_torque : p->max_force) / mass * h * h);
    v3_put(&l->unfed, lane, world->unfed);
    coasting_prepare(&l->engine, lane, world);
    return k > 0;
}

LT_INLINE hand_step law_accelerate(law *l, hand_error error, vec3 stride)
{
    (void)error;
    return (hand_step){coast(&l->engine, stride), v3_zero(), vm_none()};
}

#define LAW_HAS_CONSTRAINT
LT_INLINE hand_step law_constrain(law *l, hand_error error, hand_step step)
{
    vec3 asked = v3_fnma(l->d, v3_add(step.stride, l->unfed), error_times(error, l->p));
    if (!l->limit.any) {
        return (hand_step){v3_add(step.stride, asked), asked, step.limited};
    }
    vf largest = vf_max(vf_abs(asked.x), vf_max(vf_abs(asked.y), vf_abs(asked.z)));
    vf most = l->limit.most;
    vec3 given = {vf_limit(asked.x, most), vf_limit(asked.y, most), vf_limit(asked.z, most)};
    return (hand_step){v3_add(step.stride, given), given,
                       vm_or(step.limited, vf_gt(largest, most))};
}

#include "steppers/hands/kernel.h"

LT_DEFINE_HAND(joint_hand, PARAMS);
