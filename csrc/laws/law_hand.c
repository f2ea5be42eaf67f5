/* A hand in free flight under a user's law, or a filter, or both. */
#include "laws/hand_run.h"

#define STEPS_PER_RENORMALIZING 16
#define STEPS_PER_SCORING 16 /* at once, which keeps a vector's many sums in registers */

typedef struct {
    law_hands hands;
    vec3 errors[VECTORS * STEPS_PER_SCORING], strides[VECTORS * STEPS_PER_SCORING];
} free_hands;

/* For every metric, with no frames or traces. It gives the bits of scoring step by step. */
LT_INLINE void move_and_record(law_hands *h, const law_effects *e, int64_t k, const float *next,
                               law_manner manner)
{
    free_hands *all = (free_hands *)h;
    hand_scores *s = &h->scores;
    int vectors = h->vectors, row = (int)((k - s->stretch.start) % STEPS_PER_SCORING);
    vec3 move = v3_pick(&s->picks, next);
    for (int v = 0; v < vectors; v++) {
        engine_step step = move_hand(h, e, v, manner);
        vec3 error = h->positions[v].error;
        all->errors[v * STEPS_PER_SCORING + row] = error;
        all->strides[v * STEPS_PER_SCORING + row] = step.stride;
        h->positions[v].error = v3_add(error, move);
        score_speed(s, v, step.stride);
        score_command(s, v, step.command);
        note_limits(h, e, v, step.limited);
    }
}

static void move_and_score_in_blocks(law_hands *h, const law_effects *e, int64_t k,
                                     const float *next, law_manner manner)
{
    if (manner == SETS_VELOCITY) {
        move_and_record(h, e, k, next, SETS_VELOCITY);
    } else {
        move_and_record(h, e, k, next, ANYTHING);
    }
    free_hands *all = (free_hands *)h;
    bool is_full = (k + 1 - h->scores.stretch.start) % STEPS_PER_SCORING == 0;
    for (int v = 0; is_full && v < h->vectors; v += 2) {
        score_block(&h->scores, v, v + 1 < h->vectors ? 2 : 1, k + 1 - STEPS_PER_SCORING,
                    STEPS_PER_SCORING, &all->errors[v * STEPS_PER_SCORING],
                    &all->strides[v * STEPS_PER_SCORING]);
    }
}

/* Each pass ends by moving the target for the step after. */
LT_INLINE void move_and_score_by(law_hands *h, const law_effects *e, int64_t k, const float *next,
                                 law_manner manner, bool detailed)
{
    hand_scores *s = &h->scores;
    vec3 move = v3_pick(&s->picks, next);
    for (int v = 0, vectors = h->vectors; v < vectors; v++) {
        engine_step step = move_hand(h, e, v, manner);
        vec3 error = h->positions[v].error;
        h->positions[v].error = v3_add(error, move);
        if (!detailed) {
            score_speed(s, v, step.stride);
            score_distance(error, &s->positions[v].error2.recent, &s->positions[v].worst2);
            continue;
        }
        score_position(s, v, k, error, step.stride);
        score_command(s, v, step.command);
        note_limits(h, e, v, step.limited);
    }
}

static void move_and_score(law_hands *h, int64_t k, const float *next)
{
    law_effects e = effects_of(h, HAND_new_error);
    law_manner manner = h->any_unfed ? ANYTHING : manner_of(&e);
    const hand_scores *s = &h->scores;
    int64_t left_over = (s->stretch.stop - s->stretch.start) % STEPS_PER_SCORING;
    if (s->detailed && !s->frames && !s->targets && !s->picks.differ &&
        k < s->stretch.stop - left_over) {
        move_and_score_in_blocks(h, &e, k, next, manner);
    } else if (s->detailed) {
        move_and_score_by(h, &e, k, next, ANYTHING, true);
    } else if (manner == SETS_VELOCITY) {
        move_and_score_by(h, &e, k, next, SETS_VELOCITY, false);
    } else if (manner == PUSHES) {
        move_and_score_by(h, &e, k, next, PUSHES, false);
    } else {
        move_and_score_by(h, &e, k, next, ANYTHING, false);
    }
}

static void turn_and_score(law_hands *h, int64_t k, const float *next)
{
    hand_scores *s = &h->scores;
    law_value turns = turn_hands(h);
    quat turn = quat_pick(&s->picks, next);
    int vectors = h->vectors;
    if (s->frames || s->targets || s->angle_shakes) {
        for (int v = 0; v < vectors; v++) {
            score_rotation(s, v, k, h->rotations[v].error, law_vec3(law_at(turns, v)));
            h->rotations[v].error = quat_turn_before(turn, h->rotations[v].error);
        }
    } else {
        for (int v = 0; v < vectors; v++) {
            score_angle(&s->rotations[v], h->rotations[v].error, true);
            h->rotations[v].error = quat_turn_before(turn, h->rotations[v].error);
        }
    }
    for (int v = 0; k % STEPS_PER_RENORMALIZING == 0 && v < vectors; v++) {
        h->rotations[v].error = quat_renormalize(h->rotations[v].error);
    }
}

static bool engine_open(law_hands *h, bool for_jump) { return (void)h, (void)for_jump, true; }
static bool engine_restart(law_hands *h, int64_t k) { return (void)h, (void)k, true; }

static bool engine_follow(law_hands *h, int64_t k, const hand_change *next)
{
    if (h->parts & POSITION) {
        move_and_score(h, k, next->move);
    }
    if (h->parts & ROTATION) {
        turn_and_score(h, k, next->turn);
    }
    return true;
}

static void engine_jump(law_hands *h)
{
    law_effects e = effects_of(h, HAND_new_error);
    for (int v = 0; v < h->vectors; v++) {
        move_hand(h, &e, v, ANYTHING);
    }
    if (h->parts & ROTATION) {
        turn_hands(h);
    }
}

static void run(const lt_tile *given)
{
    lt_batch batch = *given->batch;
    lt_tile tile = *given;
    tile.batch = &batch;
    if (is_chosen(&tile, PARAM__is_bodiless)) {
        batch.rate = 1 / *(const double *)batch.tables[TABLE_interval].data;
    }
    free_hands all;
    run_law_hands(&all.hands, &tile);
}

LT_DEFINE_SHARING_STEPPER(law_hand, run, share_shifts, LAW_HAND_PARAMS, LAW_HAND_METRICS,
                          HAND_TRACES, LAW_HAND_TABLES);
