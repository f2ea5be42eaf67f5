/* What each kind of law exchanges with the stepper that runs it. Python's laws/ports.py turns the
 * members of the argument of `step` into these. */
#ifndef LT_LAW_PORTS_H
#define LT_LAW_PORTS_H

#include "laws/program.h"

enum { LAW_POSITION = 1, LAW_ROTATION = 2 }; /* the parts of steppers/hands/tables.h */

/* clang-format off */

/* name, width, parts. Like the hands' own, these are per step: a stride is a velocity times dt. */
#define HAND_INPUTS(X) \
    X(HAND, dt, 1, 0) \
    X(HAND, first, 1, 0) \
    X(HAND, touching, 1, 0) \
    X(HAND, mass, 1, 0) /* only with a load or a scene; in free flight these are parameters */ \
    X(HAND, inertia, 1, 0) \
    X(HAND, target_position, 3, LAW_POSITION) \
    X(HAND, error, 3, LAW_POSITION) \
    X(HAND, stride, 3, LAW_POSITION) \
    X(HAND, target_rotation, 4, LAW_ROTATION) \
    X(HAND, angular_error, 4, LAW_ROTATION) /* the target times the inverse of the hand */ \
    X(HAND, angular_stride, 3, LAW_ROTATION)

/* In free flight a drive adds pull - brake x stride, up to `most` on each axis. A rigid body takes
 * the `drive` as its stiffness, damping and limit, and a `torque` apart from the push. */
#define HAND_OUTPUTS_OF(X, angular, error_width, part) \
    X(HAND, angular##new_error, error_width, part) \
    X(HAND, angular##new_stride, 3, part) \
    X(HAND, angular##push, 3, part) \
    X(HAND, angular##pull, 3, part) \
    X(HAND, angular##brake, 1, part) \
    X(HAND, angular##most, 1, part) \
    X(HAND, angular##limited, 1, part) \
    X(HAND, angular##drive, 3, part)

#define HAND_OUTPUTS(X) \
    HAND_OUTPUTS_OF(X, , 3, LAW_POSITION) HAND_OUTPUTS_OF(X, angular_, 4, LAW_ROTATION) \
    X(HAND, torque, 3, LAW_ROTATION)

#define POSE_INPUTS(X) \
    X(POSE, dt, 1, 0) \
    X(POSE, first, 1, 0) \
    X(POSE, position, 3, LAW_POSITION) \
    X(POSE, rotation, 4, LAW_ROTATION)

#define POSE_OUTPUTS(X) \
    X(POSE, new_position, 3, LAW_POSITION) \
    X(POSE, new_rotation, 4, LAW_ROTATION)

/* Velocities are per second here, as a frame need not be a step. */
#define THROW_INPUTS(X) \
    X(THROW, dt, 1, 0) \
    X(THROW, first, 1, 0) \
    X(THROW, position, 3, 0) \
    X(THROW, rotation, 4, 0) \
    X(THROW, velocity, 3, 0) \
    X(THROW, angular_velocity, 3, 0) \
    X(THROW, target_position, 3, 0) \
    X(THROW, target_rotation, 4, 0)

#define THROW_OUTPUTS(X) X(THROW, new_velocity, 3, LAW_POSITION)

#define CURVE_INPUTS(X) X(CURVE, argument, 1, 0)
#define CURVE_OUTPUTS(X) X(CURVE, result, 1, ~0u)

#define CHARACTER_INPUTS(X) \
    X(CHARACTER, dt, 1, 0) \
    X(CHARACTER, move, 1, 0) \
    X(CHARACTER, jump, 1, 0) \
    X(CHARACTER, jump_pressed, 1, 0) \
    X(CHARACTER, on_floor, 1, 0) \
    X(CHARACTER, on_wall, 1, 0) \
    X(CHARACTER, on_ceiling, 1, 0) \
    X(CHARACTER, floor_normal, 2, 0) \
    X(CHARACTER, wall_normal, 2, 0) \
    X(CHARACTER, velocity, 2, 0)

#define CHARACTER_OUTPUTS(X) X(CHARACTER, new_velocity, 2, 1)

/* clang-format on */

#define LAW_PORT_ID(kind, name, ...) kind##_##name,
#define LAW_PORT_INFO(kind, name, width, parts) {#name, width, parts},

#define LAW_DEFINE_PORTS(name, KIND) \
    enum { KIND##_INPUTS(LAW_PORT_ID) name##_input_count }; \
    enum { KIND##_OUTPUTS(LAW_PORT_ID) name##_output_count }; \
    _Static_assert(name##_input_count <= LAW_MOST_PORTS && name##_output_count <= LAW_MOST_PORTS, \
                   "too many ports"); \
    static const law_port name##_inputs[] = {KIND##_INPUTS(LAW_PORT_INFO)}; \
    static const law_port name##_outputs[] = {KIND##_OUTPUTS(LAW_PORT_INFO)}; \
    static const law_ports name##_ports = {#name, name##_inputs, name##_outputs, \
                                           name##_input_count, name##_output_count}

LAW_DEFINE_PORTS(hand, HAND);
LAW_DEFINE_PORTS(pose, POSE);
LAW_DEFINE_PORTS(throw, THROW);
LAW_DEFINE_PORTS(curve, CURVE);
LAW_DEFINE_PORTS(character, CHARACTER);

static const law_ports *const law_all_ports[] = {&hand_ports,  &pose_ports,      &throw_ports,
                                                 &curve_ports, &character_ports, NULL};

#endif
