/* What a character's law exchanges with its stepper. See laws/ports.h. */
#ifndef LT_CHARACTER_PORTS_H
#define LT_CHARACTER_PORTS_H

#include "laws/ports.h"

/* clang-format off */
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

LAW_DEFINE_PORTS(character, CHARACTER);

#endif
