/* What a take holds. These structs are the journal's payloads, and their members are the HDF5
 * file's variables, so a change to one needs a new LT_JOURNAL_VERSION. */
#ifndef LT_RECORD_H
#define LT_RECORD_H

#include <stddef.h>
#include <stdint.h>

enum { LT_HEAD, LT_LEFT, LT_RIGHT, LT_DEVICES };
enum { LT_HANDS = 2, LT_JOINTS = 26, LT_BUTTONS = 6, LT_INPUTS = 3 + LT_BUTTONS };
enum { LT_DETAIL_BYTES = 256 };
enum { LT_FOCUSED = 5 }; /* as a session_state */

/* OpenXR's four location bits, then its two velocity bits. */
enum {
    LT_ROTATION_VALID = 1,
    LT_POSITION_VALID = 2,
    LT_FULLY_TRACKED = 15,
    LT_VELOCITY_SHIFT = 4,
};

typedef uint8_t lt_flag;

/* clang-format off */

/* type, name, shape, dimensions after the first, unit, doc */
#define LT_BODY_COLUMNS(X) \
    X(double, time, , "", "s", "Time since the first sample") \
    X(int64_t, runtime_time, , "", "ns", "The runtime's XrTime") \
    X(int64_t, wall_clock, , "", "ns", "Unix time") \
    X(int64_t, tick, , "", "", "Place in the schedule; a skip is a missed sample") \
    X(float, position, [LT_DEVICES][3], "device axis", "m", "Position of the head, grip or palm") \
    X(float, rotation, [LT_DEVICES][4], "device quat", "", "Rotation of the head, grip or palm") \
    X(float, velocity, [LT_DEVICES][3], "device axis", "m/s", "Velocity") \
    X(float, angular_velocity, [LT_DEVICES][3], "device axis", "rad/s", "Angular velocity") \
    X(float, aim_position, [LT_DEVICES][3], "device axis", "m", "Aim position") \
    X(float, aim_rotation, [LT_DEVICES][4], "device quat", "", "Aim rotation") \
    X(float, aim_velocity, [LT_DEVICES][3], "device axis", "m/s", "Aim velocity") \
    X(float, aim_angular_velocity, [LT_DEVICES][3], "device axis", "rad/s", "Aim angular velocity") \
    X(float, trigger, [LT_DEVICES], "device", "", "Trigger") \
    X(float, squeeze, [LT_DEVICES], "device", "", "Squeeze") \
    X(float, thumbstick, [LT_DEVICES][2], "device stick", "", "Thumbstick or trackpad") \
    X(lt_flag, buttons, [LT_DEVICES][LT_BUTTONS], "device button", "", "Button is down") \
    X(lt_flag, tracked, [LT_DEVICES], "device", "", "Pose can be trusted") \
    X(lt_flag, aim_tracked, [LT_DEVICES], "device", "", "Aim can be trusted") \
    X(lt_flag, from_palm, [LT_DEVICES], "device", "", "Pose is a bare hand's palm") \
    X(uint8_t, flags, [LT_DEVICES], "device", "", "Location flags + 16 x velocity flags") \
    X(uint8_t, aim_flags, [LT_DEVICES], "device", "", "Location flags + 16 x velocity flags") \
    X(lt_flag, active, [LT_DEVICES], "device", "", "isActive of the grip") \
    X(lt_flag, aim_active, [LT_DEVICES], "device", "", "isActive of the aim") \
    X(lt_flag, input_active, [LT_DEVICES][LT_INPUTS], "device input", "", "isActive of an input") \
    X(uint8_t, session_state, , "", "", "XrSessionState")

#define LT_HAND_COLUMNS(X) \
    X(float, joint_position, [LT_HANDS][LT_JOINTS][3], "hand joint axis", "m", "Joint position") \
    X(float, joint_rotation, [LT_HANDS][LT_JOINTS][4], "hand joint quat", "", "Joint rotation") \
    X(float, joint_radius, [LT_HANDS][LT_JOINTS], "hand joint", "m", "Joint radius") \
    X(lt_flag, joint_tracked, [LT_HANDS][LT_JOINTS], "hand joint", "", "Joint can be trusted") \
    X(uint8_t, joint_flags, [LT_HANDS][LT_JOINTS], "hand joint", "", "Location flags") \
    X(lt_flag, hand_active, [LT_HANDS], "hand", "", "isActive of the hand tracker")

#define LT_EVENT_COLUMNS(X) \
    X(double, event_time, , "", "s", "Time of the event") \
    X(int64_t, event_runtime_time, , "", "ns", "The runtime's XrTime, or 0 if it gave none") \
    X(char, event_kind, [16], "", "", "Kind of event") \
    X(char, event_detail, [LT_DETAIL_BYTES], "", "", "Detail of the event")

/* clang-format on */

#define LT_AS_MEMBER(type, name, shape, ...) type name shape;

typedef struct {
    LT_BODY_COLUMNS(LT_AS_MEMBER)
    LT_HAND_COLUMNS(LT_AS_MEMBER)
} lt_sample;

typedef struct {
    LT_EVENT_COLUMNS(LT_AS_MEMBER)
} lt_event;

/* With neither hand active, a sample is stored only up to here. */
#define LT_BODY_BYTES offsetof(lt_sample, joint_position)

_Static_assert(LT_BODY_BYTES == 460 && sizeof(lt_sample) == 2232 && sizeof(lt_event) == 288,
               "a journal must read the same on every platform");

static inline size_t lt_stored_bytes(const lt_sample *sample)
{
    return sample->hand_active[0] || sample->hand_active[1] ? sizeof *sample : LT_BODY_BYTES;
}

/* A sample in which nothing is known: poses are NaN and all else is 0. */
void lt_sample_clear(lt_sample *sample);

typedef struct {
    const char *name, *dims, *unit, *doc;
    char type; /* as NumPy spells it: d, q, f, B, ? or S */
    size_t offset, bytes;
} lt_column;

typedef struct {
    const lt_column *columns;
    int count;
} lt_columns;

typedef struct {
    const char *name;
    const char *const *labels;
    int count;
} lt_axis;

extern const lt_columns lt_sample_columns, lt_event_columns;

enum { LT_MAX_AXES = 3 };
/* Fill in a column's dimensions after the first, and return their number. */
int lt_axes_of(const lt_column *column, const lt_axis *axes[LT_MAX_AXES]);

extern const char *const lt_button_names[LT_BUTTONS];

#endif
