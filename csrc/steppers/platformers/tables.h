/* What both 2D controllers on Box2D's step share. */
#ifndef LT_PLATFORMER_TABLES_H
#define LT_PLATFORMER_TABLES_H

#include "dynamics/flat_step.h"
#include "steppers/platformers/trial.h"

/* clang-format off */

/* name, unit, kind, default, low, high, parts, doc */
#define PLAYER_PARAMS(X) \
    X(gravity, "m/s^2", LT_REAL, 9.81, 0, 1e4, ALL, "The world's downward acceleration, before any scale.") \
    X(max_translation_speed, "m/s", LT_REAL, 100, 0, 1000, ALL, "The engine's cap on the body's speed.") \
    TRIAL_PARAMS(X)

/* clang-format on */

enum { PLAYER_TABLES(LT_TABLE_ID) };

#endif
