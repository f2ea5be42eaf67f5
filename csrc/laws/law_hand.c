/* A hand in free flight under a user's law, or a filter, or both. */
#include "laws/hand_run.h"

#define STEPS_PER_RENORMALIZING 16

/* Each pass ends by moving the target for the step after. */
LT_INLINE void move_and_score_by(law_hands *h, const law_effects *e, int64_t k, const float *next,
                                 law_manner manner, bool detailed)
{
    hand_scores *s = &h->scores;
    vec3 move = v3_set(next);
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
    if (h->scores.detailed) {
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
    quat turn = quat_set(next);
    int vectors = h->vectors;
    if (s->frames || s->targets || s->angle_shakes) {
        for (int v = 0; v < vectors; v++) {
            score_rotation(s, v, k, h->rotations[v].error, law_vec3(law_at(turns, v)));
            h->rotations[v].error = quat_mul(turn, h->rotations[v].error);
        }
    } else {
        for (int v = 0; v < vectors; v++) {
            score_angle(&s->rotations[v], h->rotations[v].error);
            h->rotations[v].error = quat_mul(turn, h->rotations[v].error);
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
    law_hands hands;
    run_law_hands(&hands, &tile);
}

LT_DEFINE_SHARING_STEPPER(law_hand, run, share_shifts, LAW_HAND_PARAMS, HAND_METRICS, HAND_TRACES,
                          LAW_HAND_TABLES);
