/* The rig's parameters, input and state, and the lock that its providers share. */
#ifndef LT_XR_LOCOMOTION_H
#define LT_XR_LOCOMOTION_H

#include "steppers/teleport/line.h"
#include "steppers/teleport/targets.h"

enum { STRAIGHT, PROJECTILE, BEZIER };
enum { NOBODY, SNAP_TURN, TELEPORT }; /* owners of the lock; users' providers follow */
enum { DEVICES = 2, AIM_CELLS = sizeof(aim_row) / sizeof(float) };
enum { BACK = 2 }; /* the side of a turn by 180 degrees; left is -1 and right is 1 */

/* clang-format off */
#define OWN_PARAMS(X) \
    X(turn_amount, "degree", LT_REAL, 45, -360, 360, ALL, "A snap turn, toward the stick's side.") \
    X(dead_zone, "1", LT_REAL, 0.75, 0, 1, ALL, "A stick must pass this to turn.") \
    X(activation_timeout, "s", LT_REAL, 0.5, 0, 1e4, ALL, "The wait after a turn, before another.") \
    X(rearm_threshold, "1", LT_REAL, 1, 0, 1, ALL, "The stick must come back to this between turns; 1 lets a held stick repeat.") \
    X(turn_delay, "s", LT_REAL, 0, 0, 1e4, ALL, "How long a turn holds the lock before it acts, as for a fade.") \
    X(teleport_delay, "s", LT_REAL, 0, 0, 1e4, ALL, "The same, for a teleport.") \
    X(on_select_enter, "1", LT_SWITCH, 0, 0, 1, ALL, "Every target teleports as selection begins, not as it ends.") \
    X(match_orientation, "1", LT_SWITCH, 0, 0, 1, ALL, "Every target turns the camera to its forward.") \
    X(lock_timeout, "s", LT_REAL, 10, 0, INFINITY, ALL, "A provider loses the lock after this long.") \
    X(stationary, "1", LT_SWITCH, 0, 0, 1, ALL, "Track from the head's first position and heading, not from the floor.") \
    X(camera_offset, "m", LT_REAL, 1.36144, -100, 100, ALL, "With stationary tracking: the height of that first position.") \
    X(flick_threshold, "1", LT_REAL, 0.3, 0, 1, ALL, "For the metrics: a flick lasts while the stick is past this or the dead zone.") \
    X(repeat_time, "s", LT_REAL, 0.3, 0, 1e4, ALL, "For the metrics: a teleport this soon after another is an accident.") \
    X(reaction_time, "s", LT_REAL, 0.1, 0, 1e4, ALL, "For the metrics: the player meant where the ray was this long before.") \
    XRI_PARAM(X, "in the ray, the sticks and the rig's up.") \
    X(ray_kind, "1", LT_CHOICE, PROJECTILE, 0, 2, ALL, "") \
    SAMPLE_PARAM(X, ray_) \
    TILT_PARAM(X, ray_)

#define PARAMS(X) \
    OWN_PARAMS(X) STRAIGHT_PARAMS(X, ray_) PROJECTILE_PARAMS(X, ray_) BEZIER_PARAMS(X, ray_) \
    LINE_PARAMS(X, line_)

#define METRICS(X) \
    X(turns, "1", ALL, "Turns made") \
    X(turns_refused, "1", ALL, "Flicks refused") \
    X(turns_repeated, "1", ALL, "Turns repeated by accident") \
    X(turns_missed, "1", ALL, "Flicks short of the dead zone") \
    X(teleports, "1", ALL, "Teleports made") \
    X(teleports_refused, "1", ALL, "Teleports refused") \
    X(teleports_repeated, "1", ALL, "Teleports repeated by accident") \
    X(time_locked, "s", ALL, "Time locked") \
    X(landing_error, "m", ALL, "Landing error")

#define OWN_TRACES(X) \
    X(position, "m", 3, "Rig position") \
    X(rotation, "1", 4, "Rig rotation") \
    X(heading, "degree", 1, "Rig heading, to the right") \
    X(head_position, "m", 3, "Head position") \
    X(head_forward, "1", 3, "Where the head looks") \
    X(turned, "degree", 1, "Snap turn in this frame") \
    X(teleported, "1", 1, "Teleport in this frame") \
    X(owner, "1", 1, "Provider that holds the lock") \
    X(started, "1", 1, "Providers that took the lock, as bits") \
    X(ended, "1", 1, "Providers that gave it back, as bits") \
    X(busy, "1", 1, "Providers that found it taken, as bits") \
    X(timed_out, "1", 1, "Providers that lost it, as bits") \
    X(state, "1", sizeof(rig_state) / sizeof(vf), "A rig_state, from which a run can go on")
#define TRACES(X) LINE_TRACES(X) OWN_TRACES(X)

#define STEP_COLUMNS(X) \
    X(float, head_tracked, ) X(float, aim_tracked, ) X(float, select, ) \
    X(float, sticks, [DEVICES]) X(float, sticks_y, [DEVICES]) X(float, stick_lengths, [DEVICES]) \
    X(float, unchanged, ) /* frames after this one that differ from it only in their poses */

/* How users' providers left a frame. They run in Python, after the others. */
#define GUEST_COLUMNS(X) \
    X(float, position, [3]) X(float, rotation, [4]) X(float, owner, ) X(float, lock_age, ) \
    X(float, started, ) X(float, ended, ) X(float, busy, )

/* All that one frame hands to the next, metrics apart. Zeros are idle, and ages are in frames. */
#define STATE_COLUMNS(X) \
    X(placement, rig, ) \
    X(vf, owner, ) X(vf, lock_age, ) \
    X(vf, cooling, )        /* 1 + the age of the snap turn's timer */ \
    X(vf, spent, [DEVICES]) /* the side that a stick has turned to, until it re-arms */ \
    X(vf, turning, )        /* the side of a turn that holds the lock */ \
    X(vf, turned_back, )    /* and the sticks have not been let go since */ \
    X(vf, selecting, ) X(vf, selected, ) \
    X(vf, request, )        /* WAITING or HOLDING */ \
    X(destination, to, )

/* Poses are held while they are lost. If sets differ in `stationary`, the poses for room-scale
 * tracking are followed by as many for that. */
#define TABLES(X) \
    X(steps, LT_ROWS(float, rig_step))    /* for each frame */ \
    X(heads, LT_ROWS(float, aim_row), LT_BY_LANE) \
    X(aims, LT_ROWS(float, aim_row), LT_BY_LANE) \
    X(start, LT_ROWS(vf, rig_state))      /* one */ \
    SCENE_TABLE(X) \
    TARGETS_TABLE(X) \
    X(guests, LT_ROWS(float, guest_step)) /* for each frame, or none */
/* clang-format on */

LT_DEFINE_ROW(rig_step, STEP_COLUMNS);
LT_DEFINE_ROW(guest_step, GUEST_COLUMNS);
LT_DEFINE_ROW(rig_state, STATE_COLUMNS);

enum { METRICS(LT_METRIC_ID) METRIC_COUNT };
enum { LAST_LINE_TRACE = LINE_TRACE_COUNT - 1, OWN_TRACES(LT_TRACE_ID) };
enum { TABLES(LT_TABLE_ID) };

typedef struct {
    OWN_PARAMS(LT_PARAM_LANES)
    straight_params straight;
    projectile_params projectile;
    bezier_params bezier;
    line_params line;
} params;

typedef struct {
    vf started, ended, busy, timed_out, turned, teleported;
} rig_events;

/* A stick's way out from the centre and back. */
typedef struct {
    vf side;
    vmask passed, turned;
    bool rests;
} flick;

/* A device's pose in each frame, as each lane tracks it. */
typedef struct {
    const aim_row *rows;
    lane_picks picks;
} tracked_poses;

typedef struct {
    params p;
    lt_lanes lanes;
    const rig_step *steps;
    tracked_poses head, hand;
    bool traces;
    const lt_table *targets;
    lane_picks target_picks;
    struct {
        vf lock, activation, turn, teleport, repeat, reaction;
    } frames;
    angle tilt, half_turn;
    vec3 reference_up;
    vf raised;     /* by the camera's offset */
    float centred; /* a stick within this is at rest for every lane */
    bool turns_at_once;
    bool falls_down; /* a projectile's up is the rig's, or the world's */
    const scene *world;

    rig_state s;
    bool is_upright; /* the rig turns only about y, so products with zero can be left out */

    /* From here on, a run starts from zeros. */
    rig_events events;
    size_t frame;          /* the next to take */
    const arc_hit *sights; /* while that waits for a cast: where it will be */
    unsigned passes;       /* each takes a frame, or a run of them */
    vsum sums[METRIC_COUNT];
    flick flicks[DEVICES];
    vmask turn_repeats, asked;
    vf since_teleport;
    vec3 meant;

    line drawn;
} locomotion;

LT_INLINE void tally(locomotion *l, int metric, vmask mask)
{
    l->sums[metric].recent = vf_add(l->sums[metric].recent, vf_count(mask));
}

LT_INLINE void set_where(vf *field, vmask mask, float value)
{
    *field = vf_select(mask, vf_set(value), *field);
}

LT_INLINE void signal_event(const locomotion *l, vf *bits, int provider, vmask mask)
{
    if (LT_RARELY(l->traces)) {
        *bits = vf_add(*bits, vf_select(mask, vf_set((float)(1 << (provider - 1))), vf_zero()));
    }
}

LT_INLINE vmask lock_held_by(const locomotion *l, int provider)
{
    return vf_equals(l->s.owner, vf_set((float)provider));
}

/* Returns those of the lanes that asked which now hold it. */
LT_INLINE vmask lock_begin(locomotion *l, int provider, vmask asks)
{
    vmask granted = vm_and(asks, lock_held_by(l, NOBODY));
    signal_event(l, &l->events.busy, provider,
                 vm_and_not(vm_and_not(asks, granted), lock_held_by(l, provider)));
    signal_event(l, &l->events.started, provider, granted);
    set_where(&l->s.owner, granted, (float)provider);
    set_where(&l->s.lock_age, granted, 0);
    return granted;
}

LT_INLINE void lock_end(locomotion *l, int provider, vmask holders)
{
    signal_event(l, &l->events.ended, provider, holders);
    set_where(&l->s.owner, holders, NOBODY);
}

/* A lock that is held too long is freed, and its holder is not told. */
LT_INLINE void lock_expire(locomotion *l)
{
    vmask held = vf_is_on(l->s.owner);
    l->s.lock_age = vf_add(l->s.lock_age, vf_count(held));
    vmask expired = vm_and(held, vf_gt(l->s.lock_age, l->frames.lock));
    if (!vm_any(expired)) {
        return;
    }
    vf losers = vf_select(expired, l->s.owner, vf_zero());
    for (int lane = 0; lane < LT_LANES; lane++) {
        vf_put(&l->events.timed_out, lane, floor(exp2(vf_get(&losers, lane) - 1)));
    }
    set_where(&l->s.owner, expired, NOBODY);
}

/* The short ways give the same bits, but for the sign of a zero, which only a trace would show. */
LT_INLINE void note_if_upright(locomotion *l)
{
    vec3 axis = l->s.rig.rotation.v;
    l->is_upright = !l->traces && !vm_any(vf_is_on(vf_add(vf_abs(axis.x), vf_abs(axis.z))));
}

LT_INLINE quat rig_renormalize(bool upright, quat q)
{
    if (!upright) {
        return quat_renormalize(q);
    }
    vf k = vf_fnma(vf_set(0.5f), vf_fma(q.w, q.w, vf_mul(q.v.y, q.v.y)), vf_set(1.5f));
    return (quat){{vf_zero(), vf_mul(k, q.v.y), vf_zero()}, vf_mul(k, q.w)};
}

/* Where the player stands: under the camera, on the rig's floor. */
LT_INLINE vec3 feet_in_rig(const locomotion *l, size_t k)
{
    vec3 feet = v3_pick(&l->head.picks, l->head.rows[k].position);
    feet.y = vf_zero();
    return feet;
}

LT_INLINE vec3 gaze_in_rig(const locomotion *l, size_t k)
{
    return v3_pick(&l->head.picks, l->head.rows[k].forward);
}

#endif
