/* One step of a tile of hands under a user's law, with a filter before it or none.
 *
 * The state is the error from the unfiltered target, as for the built-in hands. The law is shown
 * its error from the filtered one. */
#ifndef LT_LAW_HANDS_H
#define LT_LAW_HANDS_H

#include "dynamics/drive.h"
#include "laws/machine.h"
#include "steppers/hands/scores.h"

#define TICK_COLUMNS(X) \
    X(float, position, [3]) \
    X(float, rotation, [4]) \
    X(float, history, ) /* 1 if the one before is tracked too, else 0; -1 if this is lost */

/* The tracked pose, each time that it is read: once a frame, or else once a step. */
LT_DEFINE_ROW(law_tick, TICK_COLUMNS);

typedef struct {
    vec3 position;
    quat rotation;
} tick_pose;

typedef struct {
    vec3 error, stride;
} moving;

typedef struct {
    quat error;
    vec3 stride;
} turning;

typedef struct {
    hand_scores scores;
    law_machine *law, *filter;
    unsigned parts;
    int vectors;
    bool any_unfed;
    const law_tick *tick; /* the latest; NULL if neither the law nor a filter reads it */
    lane_picks tick_picks;
    tick_pose target; /* that tick's */
    law_value filtered_position, filtered_rotation;
    law_value centres; /* of mass, from the grip and along its axes; none for an empty hand */

    moving positions[VECTORS];
    turning rotations[VECTORS];
    hand_body position_bodies[VECTORS], rotation_bodies[VECTORS];
    vmask limited[VECTORS];
    /* The rest is touched only where it is needed. */
    vec3 unfed[VECTORS], turns[VECTORS];
    moving shown_positions[VECTORS];
    quat shown_rotations[VECTORS], filter_turns[VECTORS];
} law_hands;

/* The outputs for position, or for rotation, in the order of ports.h. */
typedef struct {
    law_value error, stride, push, pull, brake, most, limited;
} law_effects;

LT_INLINE law_effects effects_of(const law_hands *h, int first)
{
    law_value all[sizeof(law_effects) / sizeof(law_value)];
    for (int i = 0; i < LT_COUNT(all); i++) {
        all[i] = law_output(h->law, first + i);
    }
    all[3].at = all[4].at && all[5].at ? all[3].at : NULL; /* a drive needs all three */
    return (law_effects){all[0], all[1], all[2], all[3], all[4], all[5], all[6]};
}

LT_INLINE void take_tick(law_hands *h, const law_tick *tick)
{
    h->tick = tick;
    h->target = (tick_pose){v3_pick(&h->tick_picks, tick->position),
                            quat_pick(&h->tick_picks, tick->rotation)};
}

static inline bool run_filter(law_hands *h, const law_tick *tick)
{
    float first = tick->history == 0;
    if (first && !law_run(h->filter, LAW_RESTART)) {
        return false;
    }
    law_give(h->filter, POSE_first, &first);
    law_give_picked(h->filter, POSE_position, &h->tick_picks, tick->position);
    law_give_picked(h->filter, POSE_rotation, &h->tick_picks, tick->rotation);
    bool goes_on = law_run(h->filter, LAW_STEP);
    h->filtered_position = law_output(h->filter, POSE_new_position);
    h->filtered_rotation = law_output(h->filter, POSE_new_rotation);
    return goes_on;
}

LT_INLINE vec3 filter_offset(const law_hands *h, int v)
{
    return v3_sub(law_vec3(law_at(h->filtered_position, v)), h->target.position);
}

LT_INLINE quat quat_inverse(quat q) { return (quat){v3_neg(q.v), q.w}; }

static inline void show_positions(law_hands *h)
{
    if (h->filtered_position.at) {
        for (int v = 0; v < h->vectors; v++) {
            h->shown_positions[v].error = v3_add(h->positions[v].error, filter_offset(h, v));
        }
        law_bind(h->law, HAND_error, LAW_FIELD(h->shown_positions, error));
        law_bind(h->law, HAND_target_position, h->filtered_position);
    } else if (h->tick) {
        law_give_picked(h->law, HAND_target_position, &h->tick_picks, h->tick->position);
    }
    for (int v = 0; h->any_unfed && v < h->vectors; v++) {
        h->shown_positions[v].stride = v3_add(h->positions[v].stride, h->unfed[v]);
    }
}

static inline void show_rotations(law_hands *h)
{
    if (h->filtered_rotation.at) {
        quat back = quat_inverse(h->target.rotation);
        for (int v = 0; v < h->vectors; v++) {
            h->filter_turns[v] = quat_mul(law_quat(law_at(h->filtered_rotation, v)), back);
            h->shown_rotations[v] = quat_mul(h->filter_turns[v], h->rotations[v].error);
        }
        law_bind(h->law, HAND_angular_error, LAW_FIELD(h->shown_rotations, v));
        law_bind(h->law, HAND_target_rotation, h->filtered_rotation);
    } else if (h->tick) {
        law_give_picked(h->law, HAND_target_rotation, &h->tick_picks, h->tick->rotation);
    }
}

static inline bool run_law(law_hands *h, bool is_first)
{
    if (h->parts & POSITION) {
        show_positions(h);
    }
    if (h->parts & ROTATION) {
        show_rotations(h);
    }
    law_give(h->law, HAND_first, &(float){is_first});
    return (!is_first || law_run(h->law, LAW_RESTART)) && law_run(h->law, LAW_STEP);
}

LT_INLINE vec3 driven(const law_effects *e, int v, vec3 stride, vmask *limited)
{
    drive joint = {
        .p = vf_set(1.0f), .d = *law_at(e->brake, v), .limit = {*law_at(e->most, v), true}};
    return drive_command(&joint, vf_set(1.0f), law_vec3(law_at(e->pull, v)), stride, limited);
}

/* What a pass has to allow for. Each is compiled on its own, and all give the same bits. */
typedef enum { SETS_VELOCITY, PUSHES, ANYTHING } law_manner;

LT_INLINE law_manner manner_of(const law_effects *e)
{
    return e->error.at || e->pull.at || !e->stride.at == !e->push.at ? ANYTHING
           : e->push.at                                              ? PUSHES
                                                                     : SETS_VELOCITY;
}

typedef struct {
    vec3 stride, command;
    vmask limited;
} engine_step;

/* The engine's step after the law, for one vector. `unfed` is NULL where there is none. */
LT_INLINE engine_step step_body(const law_effects *e, int v, const hand_body *body, vec3 stride,
                                const vec3 *unfed, law_manner manner)
{
    engine_step step = {stride, v3_zero(), vm_none()};
    if (manner == SETS_VELOCITY || (manner == ANYTHING && e->stride.at)) {
        step.stride = law_vec3(law_at(e->stride, v));
        step.stride = unfed ? v3_sub(step.stride, *unfed) : step.stride;
        step.command = v3_sub(step.stride, stride);
    }
    if (manner == PUSHES || (manner == ANYTHING && e->push.at)) {
        vec3 push = law_vec3(law_at(e->push, v));
        step.stride = coast_pushed(&body->flight, step.stride, push);
        step.command = manner == PUSHES ? push : v3_add(step.command, push);
    } else {
        step.stride = coast(&body->flight, step.stride);
    }
    step.stride = body_cap(body, step.stride, &step.limited);
    if (manner == ANYTHING && e->pull.at) {
        vec3 felt = unfed ? v3_add(step.stride, *unfed) : step.stride;
        vec3 added = driven(e, v, felt, &step.limited);
        step.stride = v3_add(step.stride, added);
        step.command = v3_add(step.command, added);
    }
    return step;
}

LT_INLINE void note_limits(law_hands *h, const law_effects *e, int v, vmask limited)
{
    limited = e->limited.at ? vm_or(limited, vf_is_on(*law_at(e->limited, v))) : limited;
    h->limited[v] = vm_or(h->limited[v], limited);
}

/* The step's `stride` is all of the move, with the jump if the law has set the position. */
LT_INLINE engine_step move_hand(law_hands *h, const law_effects *e, int v, law_manner manner)
{
    moving *m = &h->positions[v];
    const vec3 *unfed = manner == ANYTHING && h->any_unfed ? &h->unfed[v] : NULL;
    engine_step step = step_body(e, v, &h->position_bodies[v], m->stride, unfed, manner);
    vec3 error = m->error;
    m->stride = step.stride;
    if (manner == ANYTHING && e->error.at) {
        error = law_vec3(law_at(e->error, v));
        error = h->filtered_position.at ? v3_sub(error, filter_offset(h, v)) : error;
        step.stride = v3_add(step.stride, v3_sub(m->error, error));
    }
    m->error = v3_sub(error, m->stride);
    return step;
}

/* Where the law has set the rotation; `turns` gets the jump. */
static inline void place_rotations(law_hands *h, const law_effects *e)
{
    for (int v = 0; v < h->vectors; v++) {
        quat error = law_quat(law_at(e->error, v));
        if (h->filtered_rotation.at) {
            error = quat_mul(quat_inverse(h->filter_turns[v]), error);
        }
        quat jump = quat_mul(quat_inverse(error), h->rotations[v].error);
        h->turns[v] = v3_scale(quat_log_scale(jump), jump.v);
        h->rotations[v].error = error;
    }
}

/* Two passes, each short enough for the processor to have several vectors in flight. */
LT_INLINE void turn_hands_by(law_hands *h, const law_effects *e, law_manner manner)
{
    int vectors = h->vectors;
    bool counts_limits = h->scores.counts_limits;
    for (int v = 0; v < vectors; v++) {
        turning *t = &h->rotations[v];
        engine_step step = step_body(e, v, &h->rotation_bodies[v], t->stride, NULL, manner);
        t->stride = step.stride;
        if (counts_limits) {
            note_limits(h, e, v, step.limited);
        }
    }
    for (turning *t = h->rotations; t < h->rotations + vectors; t++) {
        t->error = quat_turn_after(t->error, quat_of_turn(t->stride, -1));
    }
}

/* Returns where each vector's whole turn is. */
static inline law_value turn_hands(law_hands *h)
{
    law_effects e = effects_of(h, HAND_angular_new_error);
    if (e.error.at) {
        place_rotations(h, &e);
    }
    switch (manner_of(&e)) {
    case SETS_VELOCITY:
        turn_hands_by(h, &e, SETS_VELOCITY);
        break;
    case PUSHES:
        turn_hands_by(h, &e, PUSHES);
        break;
    default:
        turn_hands_by(h, &e, ANYTHING);
    }
    for (int v = 0; e.error.at && v < h->vectors; v++) {
        h->turns[v] = v3_add(h->turns[v], h->rotations[v].stride);
    }
    return e.error.at ? LAW_FIELD(h->turns, x) : LAW_FIELD(h->rotations, stride);
}

#endif
