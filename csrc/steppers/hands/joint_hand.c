/* A hand on a PhysX joint drive. */
#include "dynamics/drive.h"
#include "steppers/hands/law.h"

#define LAW_ACTS BY_DRIVE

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
    drive drive;
    vec3 unfed;
} law;

LT_INLINE bool law_prepare(law *l, int lane, const params *p, const hand_world *world)
{
    double h = world->h, mass = world->turning ? p->inertia : p->mass;
    double per_mass = p->acceleration_drive ? 1 : 1 / mass;
    double k = (world->turning ? p->rotation_stiffness : p->stiffness) * per_mass * h * h;
    double c = (world->turning ? p->rotation_damping : p->damping) * per_mass * h;
    double most = (world->turning ? p->max_torque : p->max_force) / mass * h * h;
    drive_put(&l->drive, lane, k, c, most);
    v3_put(&l->unfed, lane, world->unfed);
    return k > 0;
}

LT_INLINE vec3 law_command(law *l, hand_error error, vec3 stride, vmask *limited)
{
    return drive_command(&l->drive, error.scale, error.axis, v3_add(stride, l->unfed), limited);
}

#include "steppers/hands/kernel.h"

LT_DEFINE_HAND(joint_hand, PARAMS);
