/* What both climbers share: the body's parameters, the metrics, the traces and the input. */
#ifndef LT_CLIMB_TABLES_H
#define LT_CLIMB_TABLES_H

#include "geometry/scene.h"

enum { ALL = 1 }; /* nothing in a climber is independent */
enum { LEFT, RIGHT, HANDS };

/* clang-format off */

/* name, unit, kind, default, low, high, parts, doc */
#define BODY_PARAMS(X) \
    X(gravity, "m/s^2", LT_REAL, 9.81, -1e4, 1e4, ALL, "Downward acceleration.") \
    X(body_radius, "m", LT_REAL, 0.25, 0.01, 10, ALL, "Radius of the body's upright capsule.") \
    X(body_height, "m", LT_REAL, 0.7, 0.01, 10, ALL, "Its height with the caps; never less than its diameter.") \
    X(body_offset, "m", LT_REAL, 0, -10, 10, ALL, "Height of its centre above the head, which it follows.") \
    X(body_friction, "1", LT_REAL, 0.6, 0, 1e4, ALL, "Its friction.") \
    X(body_static_friction, "1", LT_REAL, 0, 0, 1e4, ALL, "Its friction at rest, if that is more.") \
    X(body_combine, "1", LT_CHOICE, AVERAGE, 0, 3, ALL, "") \
    X(body_damping, "1/s", LT_REAL, 0, 0, 1e6, ALL, "The drag of the body's Rigidbody.") \
    X(contact_offset, "m", LT_REAL, 0.01, 1e-4, 1, ALL, "Shapes are in contact when their gap is under twice this.") \
    X(continuous_collision, "1", LT_SWITCH, 1, 0, 1, ALL, "Unity's Continuous Dynamic: fast shapes stop at thin walls.") \
    X(still_speed, "m/s", LT_REAL, 0.05, 0, 1e3, ALL, "For sag and wobble: a target slower than this is still.")

/* name, unit, parts, doc */
#define CLIMB_METRICS(X) \
    X(launch_speed, "m/s", ALL, "Launch speed") \
    X(peak_speed, "m/s", ALL, "Peak speed") \
    X(apex, "m", ALL, "Greatest rise") \
    X(distance, "m", ALL, "Distance over the ground") \
    X(mean_speed, "m/s", ALL, "Mean speed") \
    X(air_time, "s", ALL, "Time in the air") \
    X(sag, "m", ALL, "Sag on a hold", LT_SIGNED) \
    X(wobble, "m/s", ALL, "Wobble on a hold") \
    X(slip, "m", ALL, "Slip of the hands") \
    X(peak_acceleration, "m/s^2", ALL, "Peak acceleration of the head") \
    X(peak_jerk, "m/s^3", ALL, "Peak jerk of the head")

/* name, unit, width, doc. Each right_ follows its left_. */
#define CLIMB_TRACES(X) \
    X(position, "m", 3, "Rig position") \
    X(velocity, "m/s", 3, "Body velocity") \
    X(head_position, "m", 3, "Head position") \
    X(body_touching, "1", 1, "Body in contact") \
    X(left_position, "m", 3, "Left hand position") \
    X(right_position, "m", 3, "Right hand position") \
    X(left_touching, "1", 1, "Left hand touching") \
    X(right_touching, "1", 1, "Right hand touching")

/* Poses are in the rig's space. */
#define TARGET_COLUMNS(X) X(float, position, [3]) X(float, rotation, [4]) X(float, speed, )

#define STEP_COLUMNS(X) \
    X(float, head, [3]) \
    X(climb_target, hands, [HANDS]) \
    X(float, scored, ) /* 0 while tracking is lost and the poses are held */

#define HAND_START_COLUMNS(X) \
    X(float, position, [3]) /* in the rig's space */ \
    X(float, rotation, [4]) X(float, velocity, [3]) X(float, angular_velocity, [3]) X(float, touching, )

#define START_COLUMNS(X) \
    X(float, placed, ) /* 0 if the rig is to be raised until it stands clear of y = 0 */ \
    X(float, position, [3]) X(float, velocity, [3]) \
    X(climb_hand_start, hands, [HANDS])

#define CLIMB_TABLES(X) \
    X(steps, LT_ROWS(float, climb_step), LT_BY_LANE)  \
    X(start, LT_ROWS(float, climb_start), LT_BY_LANE) /* one */ \
    SCENE_TABLE(X)

/* clang-format on */

LT_DEFINE_ROW(climb_target, TARGET_COLUMNS);
LT_DEFINE_ROW(climb_step, STEP_COLUMNS);
LT_DEFINE_ROW(climb_hand_start, HAND_START_COLUMNS);
LT_DEFINE_ROW(climb_start, START_COLUMNS);

enum { CLIMB_TABLES(LT_TABLE_ID) };

#endif
