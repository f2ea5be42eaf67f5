/* What all 2D bodies share: the goal, the input, the start, metrics and traces.
 *
 * Each controller is compiled twice. With SEARCHING it plays plans in place of a script. */
#ifndef LT_PLATFORMER_TRIAL_H
#define LT_PLATFORMER_TRIAL_H

#include "geometry/flat/level.h"
#include "steppers/lanes.h"
#include "steppers/pad_step.h"

enum { ALL = 1 }; /* nothing in a controller is independent */

/* clang-format off */

/* name, unit, kind, default, low, high, parts, doc */
#define TRIAL_PARAMS(X) \
    X(goal_left, "m", LT_REAL, -INFINITY, -INFINITY, INFINITY, ALL, "The least x of the body's centre.") \
    X(goal_right, "m", LT_REAL, INFINITY, -INFINITY, INFINITY, ALL, "Its greatest x.") \
    X(goal_bottom, "m", LT_REAL, -INFINITY, -INFINITY, INFINITY, ALL, "Its least y.") \
    X(goal_top, "m", LT_REAL, INFINITY, -INFINITY, INFINITY, ALL, "Its greatest y.") \
    X(input_reactive, "1", LT_CHOICE, 0, 0, 1, ALL, "") \
    X(input_move, "1", LT_REAL, 1, -1, 1, ALL, "The stick, until the first wall jump.") \
    X(input_ground_delay, "s", LT_REAL, 0.1, 0, INFINITY, ALL, "Jump after this long on the ground.") \
    X(input_edge_delay, "s", LT_REAL, INFINITY, 0, INFINITY, ALL, "Jump this long after walking off an edge.") \
    X(input_wall_delay, "s", LT_REAL, 0.08, 0, INFINITY, ALL, "Jump after this long on a wall, holding toward it.") \
    X(input_hold_time, "s", LT_REAL, INFINITY, 0, INFINITY, ALL, "How long the button stays down.") \
    X(input_toward, "1", LT_REAL, 1, -1, 1, ALL, "The stick as it jumps from a wall: 1 toward it, 0 centred, -1 away.") \
    X(input_steer_back, "1", LT_REAL, 1, -1, 1, ALL, "The stick after that: 1 back to the wall, -1 on to the next.")

/* name, unit, parts, doc */
#define PLAYER_METRICS(X) \
    X(distance, "m", ALL, "Distance to the right", LT_SIGNED) \
    X(apex, "m", ALL, "Greatest rise") \
    X(air_time, "s", ALL, "Time in the air") \
    X(jump_apex, "m", ALL, "Height of the highest jump") \
    X(time_to_apex, "s", ALL, "Time to the top of that jump") \
    X(jump_range, "m", ALL, "Length of the longest jump") \
    X(slide_speed, "m/s", ALL, "Slide speed") \
    X(goal_reached, "1", ALL, "Goal reached") \
    X(goal_time, "s", ALL, "Time to the goal") \
    PILOT_METRICS(X)

/* name, unit, width, doc */
#define PLAYER_TRACES(X) \
    X(position, "m", 2, "Body position") \
    X(velocity, "m/s", 2, "Body velocity") \
    X(normal, "1", 2, "Normal of the contact") \
    X(move, "1", 1, "Move input") \
    X(jump, "1", 1, "Jump button held") \
    X(jump_pressed, "1", 1, "Jump button went down")

#define START_COLUMNS(X) \
    X(float, placed, ) /* 0 if `position` is a point of the ground, for the body to stand on */ \
    X(float, position, [2]) X(float, velocity, [2]) X(float, facing, ) X(float, terrain_friction, )

#define PLAYER_TABLES(X) \
    PILOT_TABLE(X) \
    X(start, LT_ROWS(float, player_start), LT_BY_LANE) /* one */ \
    LEVEL_TABLES(X)

/* One set's try. Times are in steps. */
#define PLAN_COLUMNS(X) \
    X(vec2, start, )                /* the body's centre, at rest */ \
    X(vf, begin, ) X(vf, move, )    /* when the stick first leaves the centre, and to where */ \
    X(vf, turn, ) X(vf, then, )     /* when it changes, and to where */ \
    X(vf, jump, ) X(vf, hold, )     /* when the button first goes down, and for how long */ \
    X(vf, again, ) X(vf, swing, )   /* from one press to the next, and the factor on the stick at each */ \
    X(vf, wall, )                   /* press after so long against a wall; 0 for never */ \
    X(vf, toward, ) X(vf, back, )   /* the stick at that press and after it; 1 is to the wall */ \
    X(vf, stop, )                   /* when to let go, unless the body lands first */ \
    X(vf, most, ) X(vf, lowest, )   /* when to give up, and the height below which the body is lost */ \
    X(vf, still, )                  /* the most that a resting body moves in a step */

#ifdef SEARCHING
#define PILOT_TABLE(X) X(plans, LT_ROWS(vf, plan)) /* one for each set */
#define PILOT_METRICS(X) \
    X(end_x, "m", ALL, "Where it comes to rest; NaN if it does not") \
    X(end_y, "m", ALL, "") \
    X(goal_step, "1", ALL, "Steps until it meets the goal") \
    X(steps, "1", ALL, "Steps until it rests")
#define DEFINE_PLAYER(name, run, PARAMS, METRICS, TRACES, TABLES) \
    LT_DEFINE_STEPPER(name##_search, run, PARAMS, METRICS, TRACES, TABLES)
#else
#define PILOT_TABLE(X) X(steps, LT_ROWS(float, pad_step), LT_BY_LANE)
#define PILOT_METRICS(X)
#define DEFINE_PLAYER LT_DEFINE_STEPPER
#endif

/* clang-format on */

LT_DEFINE_ROW(player_start, START_COLUMNS);
LT_DEFINE_ROW(plan, PLAN_COLUMNS);

#endif
