/* What all hand trackers share: parameters, metrics, traces and input. */
#ifndef LT_HAND_TABLES_H
#define LT_HAND_TABLES_H

#include "engine/picks.h"
#include "motion/pose.h"

#include <math.h>

/* In free flight, position and rotation do not affect each other. */
enum { POSITION = 1, ROTATION = 2, BOTH = POSITION | ROTATION };

/* clang-format off */

/* name, unit, kind, default, low, high, parts, doc */
#define HAND_PARAMS(X) \
    X(gravity, "m/s^2", LT_REAL, 9.81, -1e4, 1e4, POSITION, "Downward acceleration; 0 turns gravity off.") \
    X(linear_damping, "1/s", LT_REAL, 0, 0, 1e6, POSITION, "The Rigidbody's drag, against its velocity in the world.") \
    X(angular_damping, "1/s", LT_REAL, 0.05, 0, 1e6, ROTATION, "The Rigidbody's angular drag.") \
    X(max_angular_velocity, "rad/s", LT_REAL, INFINITY, 0, INFINITY, ROTATION, "The Rigidbody's cap. Unity's is 7 unless a script lifts it.") \
    X(rig_velocity_x, "m/s", LT_REAL, 0, -1e4, 1e4, POSITION, "Velocity of the rig that the target rides on, to the right.") \
    X(rig_velocity_y, "m/s", LT_REAL, 0, -1e4, 1e4, POSITION, "The rig's velocity, upward.") \
    X(rig_velocity_z, "m/s", LT_REAL, 0, -1e4, 1e4, POSITION, "The rig's velocity, backward.") \
    X(feed_forward, "1", LT_SWITCH, 1, 0, 1, POSITION, "Damp toward the rig's velocity, not toward rest in the world.") \
    X(interpolation, "1", LT_SWITCH, 0, 0, 1, BOTH, "Draw the hand between its last two steps. Acts only with a frame_rate.") \
    X(solver_iterations, "1", LT_WHOLE, 6, 1, 255, POSITION, "With a load or a scene: the passes of the engine's solver.") \
    X(contact_offset, "m", LT_REAL, 0.01, 1e-4, 1, POSITION, "With a scene: shapes are in contact when their gap is under twice this.") \
    X(continuous_collision, "1", LT_SWITCH, 0, 0, 1, POSITION, "With a scene: Unity's Continuous Dynamic, which stops a fast hand at a thin wall.") \
    X(physx_version, "1", LT_WHOLE, 4, 4, 5, POSITION, "With a scene: 4 is Unity's, where a flat face has twice its friction; 5 is as SAPIEN sets it up.") \
    X(_damps_first, "1", LT_CHOICE, 0, 0, 1, BOTH, "The engine damps before it adds forces, as Godot does.")

/* name, unit, parts, doc */
#define HAND_METRICS(X) \
    X(position_rms, "m", POSITION, "RMS position error") \
    X(position_max, "m", POSITION, "Largest position error") \
    X(angle_rms, "degree", ROTATION, "RMS angle error") \
    X(angle_max, "degree", ROTATION, "Largest angle error") \
    X(lag, "ms", POSITION, "Lag behind the target", LT_SIGNED) \
    X(jitter, "m", POSITION, "Jitter of the position error") \
    X(shake, "m", POSITION, "Shake of the hand") \
    X(angle_shake, "degree", ROTATION, "Shake of the hand's rotation") \
    X(effort, "m/s^2", POSITION, "RMS commanded acceleration") \
    X(capped, "1", BOTH, "Share of steps at a limit") \
    X(overshoot, "1", POSITION, "Overshoot of a 0.1 m step") \
    X(settling_time, "s", POSITION, "Settling time of a 0.1 m step")

/* name, unit, width, doc */
#define HAND_TRACES(X) \
    X(position, "m", 3, "Hand position") \
    X(rotation, "1", 4, "Hand rotation") \
    X(velocity, "m/s", 3, "Hand velocity") \
    X(angular_velocity, "rad/s", 3, "Hand angular velocity") \
    X(position_error, "m", 1, "Position error") \
    X(angle_error, "degree", 1, "Angle error")

#define CHANGE_COLUMNS(X) X(float, move, [3]) X(float, turn, [4])
#define STRETCH_COLUMNS(X) X(int64_t, start, ) X(int64_t, stop, )

#define START_COLUMNS(X) \
    X(hand_change, to_target, ) \
    X(float, velocity, [3]) \
    X(float, angular_velocity, [3])

#define FRAME_COLUMNS(X) \
    X(hand_change, since_step, ) /* of the target, since the latest step read it */ \
    X(float, move, [3])          /* of the target, since the frame before */ \
    X(float, rewind, )           /* the share of the latest step that interpolation has yet to draw */ \
    X(float, history, )          /* tracked frames just before this one, up to 2; -1 if this is lost */

#define HAND_TABLES(X) \
    X(steps, LT_ROWS(float, hand_change), LT_BY_LANE) /* for each step; none at the start of a stretch */ \
    X(stretches, LT_ROWS(int64_t, hand_stretch)) /* for each run of tracked steps */ \
    X(start, LT_ROWS(float, hand_start), LT_BY_LANE) /* one, for the first stretch */ \
    X(interval, "float64", 1)                    /* the seconds from one step, or frame, to the next */ \
    X(frames, LT_ROWS(float, hand_frame), LT_BY_LANE) /* for each display frame, or none */ \
    X(first_frames, "int64", 1)                  /* with frames: the first that shows each step, then their count */ \
    X(targets, LT_ROWS(double, lt_pose))         /* with traces: for each row */

/* clang-format on */

LT_DEFINE_ROW(hand_change, CHANGE_COLUMNS);
LT_DEFINE_ROW(hand_stretch, STRETCH_COLUMNS);
LT_DEFINE_ROW(hand_start, START_COLUMNS);
LT_DEFINE_ROW(hand_frame, FRAME_COLUMNS);

enum { HAND_METRICS(LT_METRIC_ID) };
enum { HAND_TRACES(LT_TRACE_ID) };
enum { HAND_TABLES(LT_TABLE_ID) };

#endif
