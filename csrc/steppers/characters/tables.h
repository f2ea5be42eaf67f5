/* What the steppers of a character share. */
#ifndef LT_CHARACTER_TABLES_H
#define LT_CHARACTER_TABLES_H

#include "dynamics/slide.h"
#include "laws/machine.h"
#include "laws/slots.h"
#include "steppers/platformers/trial.h"

/* clang-format off */

/* name, unit, kind, default, low, high, parts, doc */
#define CHARACTER_PARAMS(X) \
    X(width, "m", LT_REAL, 0.32, 0.01, 100, ALL, "The capsule's width.") \
    X(height, "m", LT_REAL, 0.64, 0.01, 100, ALL, "The capsule's whole height.") \
    X(pixels_per_metre, "px/m", LT_REAL, 100, 1, 1000, ALL, "The game's scale.") \
    X(floor_max_angle, "degree", LT_REAL, 45, 0, 89, ALL, "The steepest slope that is a floor.") \
    X(floor_snap_length, "m", LT_REAL, 0.01, 0, 10, ALL, "How far down a body that leaves the floor is put back on it.") \
    X(floor_constant_speed, "1", LT_SWITCH, 0, 0, 1, ALL, "Move as fast along a slope as on the level.") \
    X(floor_stop_on_slope, "1", LT_SWITCH, 1, 0, 1, ALL, "Do not slide down a slope when standing.") \
    X(floor_block_on_wall, "1", LT_SWITCH, 1, 0, 1, ALL, "Do not walk up a slope that is no floor.") \
    X(slide_on_ceiling, "1", LT_SWITCH, 1, 0, 1, ALL, "Slide along a ceiling, and do not stop rising at it.") \
    X(safe_margin, "px", LT_REAL, 0.08, 0.01, 2, ALL, "The gap that the body keeps from all it meets.") \
    TRIAL_PARAMS(X)

#define CHARACTER_TABLES(X) PLAYER_TABLES(X) X(law, "int64", LAW_COLUMNS)

/* clang-format on */

enum { CHARACTER_TABLES(LT_TABLE_ID) };

#endif
