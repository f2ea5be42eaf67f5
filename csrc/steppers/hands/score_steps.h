/* Add steps to the scores of one vector of hands. See scores.h.
 *
 * An error is the target that step k read, less the hand after that step; for rotation, the target
 * times the inverse of the hand. A stride is the hand's whole move in the step. */
#ifndef LT_HAND_SCORE_STEPS_H
#define LT_HAND_SCORE_STEPS_H

#include "simd/quat.h"
#include "steppers/hands/body.h"
#include "steppers/hands/lag.h"
#include "steppers/hands/shake.h"
#include "steppers/hands/traces.h"

#define VECTORS (LT_TILE / LT_LANES)

typedef struct {
    vf worst2, fastest2;
    vsum error2, jitter2, command2;
    vec3 scored, scored_change; /* the last error that was scored, and its change */
    vec3 undrawn;               /* the hand's way since the pose in the last frame */
    shake_sums shake;
} position_scores;

typedef struct {
    vf worst2; /* this and angle2: in ANGLE2_UNIT */
    vsum angle2;
    vec3 undrawn;
    shake_sums shake;
} rotation_scores;

typedef struct {
    const lt_tile *tile;
    unsigned parts; /* those that have to follow the input */
    int vectors;
    double h, interval;
    const hand_change *steps;
    const hand_frame *frames;      /* NULL without a frame rate */
    lane_picks picks, frame_picks; /* of the target's moves and turns in those two */
    const int64_t *first_frames;
    const lt_pose *targets;      /* NULL without traces */
    const target_shifts *shifts; /* NULL without lag */
    shake_filter filter;
    bool detailed; /* else position needs only its distance and speed */
    bool counts_limits, shakes, angle_shakes;
    hand_stretch stretch;
    struct {
        double steps, rows, second_differences;
    } counts;

    position_scores positions[VECTORS];
    rotation_scores rotations[VECTORS];
    vf interpolation[VECTORS];
    vsum limited_steps[VECTORS];
    bool diverged[LT_TILE]; /* the stepper's own verdicts */
    lag_sums lags[VECTORS];
} hand_scores;

/* How many lanes of vector v hold a set of their own. */
static inline int lanes_in(const hand_scores *s, int v)
{
    int left = s->tile->count - v * LT_LANES;
    return left < LT_LANES ? left : LT_LANES;
}

LT_INLINE trace_place place_in_traces(const hand_scores *s, int v, int64_t row)
{
    return (trace_place){s->tile,     v * LT_LANES,     lanes_in(s, v),
                         (size_t)row, &s->targets[row], s->h};
}

LT_INLINE void score_distance(vec3 error, vf *error2, vf *worst2)
{
    vf distance2 = v3_length2(error);
    *error2 = vf_add(*error2, distance2);
    *worst2 = vf_max(*worst2, distance2);
}

LT_INLINE void score_speed(hand_scores *s, int v, vec3 stride)
{
    s->positions[v].fastest2 = vf_max(s->positions[v].fastest2, v3_length2(stride));
}

/* `history` is how many tracked rows come just before the first. */
LT_INLINE void score_errors(position_scores *p, const vec3 *errors, int count, int64_t history)
{
    vf error2 = p->error2.recent, worst2 = p->worst2, jitter2 = p->jitter2.recent;
    vec3 scored = p->scored, scored_change = p->scored_change;
    for (int i = 0; i < count; i++) {
        score_distance(errors[i], &error2, &worst2);
        vec3 change = v3_sub(errors[i], scored);
        if (history + i >= 2) {
            jitter2 = vf_add(jitter2, v3_length2(v3_sub(change, scored_change)));
        }
        scored = errors[i];
        scored_change = change;
    }
    p->error2.recent = error2;
    p->worst2 = worst2;
    p->jitter2.recent = jitter2;
    p->scored = scored;
    p->scored_change = scored_change;
}

/* One row in a run of tracked ones, with the hand's move in it. */
LT_INLINE void score_row(hand_scores *s, int v, vec3 error, vec3 move, int64_t history,
                         bool ends_run)
{
    if (s->shakes) {
        shake_add(&s->positions[v].shake, s->filter, &move, 1);
    }
    score_errors(&s->positions[v], &error, 1, history);
    if (s->shifts) {
        lag_add_row(&s->lags[v], s->shifts, error, ends_run);
    }
}

LT_INLINE void score_lags(hand_scores *s, int first, int vectors, int64_t k, int count,
                          const vec3 *errors)
{
    if (s->shifts) {
        bool ends_run = k + count == s->stretch.stop;
        lag_add_block(&s->lags[first], vectors, s->shifts, errors, count, ends_run);
    }
}

/* As score_row, for `count` steps from k, a multiple of 4, and for several vectors from `first`.
 * Their errors and strides lie one vector after another. It keeps the sums in registers. */
LT_INLINE void score_block(hand_scores *s, int first, int vectors, int64_t k, int count,
                           const vec3 *errors, const vec3 *strides)
{
    for (int n = 0; n < vectors; n++) {
        if (s->shakes) {
            shake_add(&s->positions[first + n].shake, s->filter, strides + n * count, count);
        }
        score_errors(&s->positions[first + n], errors + n * count, count, k - s->stretch.start);
    }
    score_lags(s, first, vectors, k, count, errors);
}

/* The drawn pose's move since the last frame, where `rewound` is what this one has yet to draw. */
LT_INLINE vec3 drawn_move(vec3 *undrawn, vec3 rewound)
{
    vec3 move = v3_sub(*undrawn, rewound);
    *undrawn = rewound;
    return move;
}

/* Score step k as it is drawn in each frame that shows it. */
static inline void show_position(hand_scores *s, int v, int64_t k, vec3 error, vec3 stride)
{
    position_scores *p = &s->positions[v];
    int64_t last = (int64_t)s->tile->batch->tables[TABLE_frames].rows - 1;
    p->undrawn = v3_add(p->undrawn, stride);
    for (int64_t row = s->first_frames[k]; row < s->first_frames[k + 1]; row++) {
        const hand_frame *frame = &s->frames[row];
        if (frame->history < 0) {
            continue;
        }
        vf rewind = vf_mul(s->interpolation[v], vf_set(frame->rewind));
        vec3 shown =
            v3_fma(rewind, stride, v3_add(error, v3_pick(&s->frame_picks, frame->since_step.move)));
        vec3 move = drawn_move(&p->undrawn, v3_scale(rewind, stride));
        score_row(s, v, shown, move, (int64_t)frame->history, row == last || frame[1].history < 1);
        if (s->targets) {
            trace_position(place_in_traces(s, v, row), shown, stride);
        }
    }
}

LT_INLINE void score_position(hand_scores *s, int v, int64_t k, vec3 error, vec3 stride)
{
    LT_ASSERT(v >= 0 && v < s->vectors && k >= s->stretch.start && k < s->stretch.stop);
    score_speed(s, v, stride);
    if (!s->detailed) {
        score_distance(error, &s->positions[v].error2.recent, &s->positions[v].worst2);
    } else if (s->frames) {
        show_position(s, v, k, error, stride);
    } else {
        score_row(s, v, error, stride, k - s->stretch.start, k + 1 == s->stretch.stop);
        if (s->targets) {
            trace_position(place_in_traces(s, v, k), error, stride);
        }
    }
}

LT_INLINE void score_command(hand_scores *s, int v, vec3 command)
{
    vsum *sum = &s->positions[v].command2;
    sum->recent = vf_add(sum->recent, v3_length2(command));
}

/* Once a step, with the lanes in which any limit acted, on position or on rotation. */
LT_INLINE void score_limit(hand_scores *s, int v, vmask limited)
{
    s->limited_steps[v].recent = vf_add(s->limited_steps[v].recent, vf_count(limited));
}

LT_INLINE void score_angle(rotation_scores *r, quat error, bool keeps_worst)
{
    vf angle2 = quat_angle2_in_units(error);
    r->angle2.recent = vf_add(r->angle2.recent, angle2);
    if (keeps_worst) {
        r->worst2 = vf_max(r->worst2, angle2);
    }
}

static inline void show_rotation(hand_scores *s, int v, int64_t k, quat error, vec3 stride)
{
    rotation_scores *r = &s->rotations[v];
    r->undrawn = v3_add(r->undrawn, stride);
    for (int64_t row = s->first_frames[k]; row < s->first_frames[k + 1]; row++) {
        const hand_frame *frame = &s->frames[row];
        if (frame->history < 0) {
            continue;
        }
        vf rewind = vf_mul(s->interpolation[v], vf_set(frame->rewind));
        vec3 rewound = v3_scale(rewind, shortest_turn(stride));
        quat shown = quat_mul(quat_mul(quat_pick(&s->frame_picks, frame->since_step.turn), error),
                              quat_exp(rewound, 1));
        score_angle(r, shown, true);
        if (s->angle_shakes) {
            vec3 turn = drawn_move(&r->undrawn, rewound);
            shake_add(&r->shake, s->filter, &turn, 1);
        }
        if (s->targets) {
            trace_rotation(place_in_traces(s, v, row), shown, stride);
        }
    }
}

LT_INLINE void score_rotation(hand_scores *s, int v, int64_t k, quat error, vec3 stride)
{
    LT_ASSERT(v >= 0 && v < s->vectors && k >= s->stretch.start && k < s->stretch.stop);
    if (s->frames) {
        show_rotation(s, v, k, error, stride);
        return;
    }
    score_angle(&s->rotations[v], error, true);
    if (s->angle_shakes) {
        shake_add(&s->rotations[v].shake, s->filter, &stride, 1);
    }
    if (s->targets) {
        trace_rotation(place_in_traces(s, v, k), error, stride);
    }
}

#endif
