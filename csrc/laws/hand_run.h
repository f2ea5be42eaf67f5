/* Take a tile of hands under a user's law through the input, and through the jump that gives their
 * overshoot. A stepper lists LAW_HAND_PARAMS and LAW_HAND_TABLES first, and defines the `engine_`
 * functions: what happens to its kind of body after the law. */
#ifndef LT_LAW_HAND_RUN_H
#define LT_LAW_HAND_RUN_H

#include "laws/slots.h"
#include "laws/throws.h"
#include "steppers/hands/jump.h"

/* clang-format off */

#define LAW_HAND_PARAMS(X) \
    X(_is_coupled, "1", LT_CHOICE, 0, 0, 1, BOTH, "Position and rotation affect each other.") \
    X(_is_bodiless, "1", LT_CHOICE, 0, 0, 1, BOTH, "A filter alone: each of its ticks is a step.") \
    X(mass, "kg", LT_REAL, 1, 1e-6, 1e9, POSITION, "The hand's mass, for forces.") \
    X(inertia, "kg m^2", LT_REAL, 1.0 / 600, 1e-9, 1e9, ROTATION, "Moment of inertia about every axis, for torques; the default is a 0.1 m cube of 1 kg.") \
    HAND_PARAMS(X) \
    LAW_64_SLOTS(X, _slot, BOTH) /* for the law, the filter and the throw's estimator */

#define LAW_HAND_TABLES(X) \
    HAND_TABLES(X) \
    X(law, "int64", LAW_COLUMNS) \
    X(filter, "int64", LAW_COLUMNS)    /* or none */ \
    X(ticks, LT_ROWS(float, law_tick), LT_BY_LANE) /* none, if nothing reads the target's own pose */ \
    X(step_ticks, "int64", 1)          /* with frames and ticks: the one that each step reads */ \
    X(estimator, "int64", LAW_COLUMNS) /* with throws */ \
    X(releases, LT_ROWS(double, hand_release))

#define LAW_HAND_METRICS(X) HAND_METRICS(X) THROW_METRICS(X)

/* clang-format on */

#define PARAM_ID(name, ...) PARAM_##name,
enum { LAW_HAND_PARAMS(PARAM_ID) LAW_HAND_PARAM_COUNT };
enum { TABLE_law = TABLE_targets + 1, TABLE_filter, TABLE_ticks, TABLE_step_ticks };
enum { TABLE_estimator = TABLE_step_ticks + 1, TABLE_releases };

/* Those that return false have stopped or refused the run. */
static bool engine_open(law_hands *h, bool for_jump); /* before the law's setup */
static bool engine_restart(law_hands *h,
                           int64_t k); /* at the first step of a stretch, before the law */
/* Move and score the hands, and then move their target by `next`. */
static bool engine_follow(law_hands *h, int64_t k, const hand_change *next);
static void engine_jump(law_hands *h); /* only move them */

static bool is_chosen(const lt_tile *tile, int param)
{
    return *tile->batch->params[param].values != 0;
}

static void prepare_bodies(law_hands *h, const lt_tile *tile, bool for_jump)
{
    memset(h->position_bodies, 0, sizeof h->position_bodies);
    memset(h->rotation_bodies, 0, sizeof h->rotation_bodies);
    h->any_unfed = false;
    for (int set = 0; set < h->vectors * LT_LANES; set++) {
        int v = set / LT_LANES, lane = set % LT_LANES;
        hand_params p = for_jump ? body_for_jump(tile, set) : read_hand_params(tile, set);
        hand_world world = body_put(&h->position_bodies[v], lane, &p, h->scores.h, false);
        body_put(&h->rotation_bodies[v], lane, &p, h->scores.h, true);
        v3_put(&h->unfed[v], lane, world.unfed);
        h->any_unfed |= world.unfed[0] != 0 || world.unfed[1] != 0 || world.unfed[2] != 0;
        h->limited[v] = vm_none();
    }
}

/* False if the run was stopped or refused. Either way, close_laws has to follow. */
static bool open_laws(law_hands *h, unsigned parts, bool for_jump)
{
    const lt_tile *tile = h->scores.tile;
    h->parts = is_chosen(tile, PARAM__is_coupled) ? BOTH : parts;
    h->vectors = h->scores.vectors;
    h->tick = NULL;
    h->tick_picks = for_jump ? (lane_picks){0} : picks_of(tile, TABLE_ticks);
    h->filtered_position = h->filtered_rotation = h->centres = (law_value){NULL, 0};
    prepare_bodies(h, tile, for_jump);

    bool has_filter = tile->batch->tables[TABLE_filter].rows > 0;
    h->law = law_open(tile, TABLE_law, &hand_ports, h->parts, 0, h->vectors);
    h->filter =
        has_filter ? law_open(tile, TABLE_filter, &pose_ports, h->parts, 0, h->vectors) : NULL;
    if (!h->law || has_filter != (h->filter != NULL)) {
        return false;
    }
    const int stilled[] = {PARAM_gravity, PARAM_rig_velocity_x, PARAM_rig_velocity_y,
                           PARAM_rig_velocity_z};
    for (int i = 0; for_jump && i < LT_COUNT(stilled); i++) {
        law_override(h->law, stilled[i], 0);
    }
    law_give(h->law, HAND_dt, &(float){(float)h->scores.h});
    law_bind(h->law, HAND_error, LAW_FIELD(h->positions, error));
    law_bind(h->law, HAND_stride,
             LAW_FIELD(h->any_unfed ? h->shown_positions : h->positions, stride));
    law_bind(h->law, HAND_angular_error, LAW_FIELD(h->rotations, error));
    law_bind(h->law, HAND_angular_stride, LAW_FIELD(h->rotations, stride));
    if (has_filter) {
        law_give(h->filter, POSE_dt, &(float){(float)h->scores.interval});
    }
    return engine_open(h, for_jump) && law_run(h->law, LAW_SETUP) &&
           (!has_filter || law_run(h->filter, LAW_SETUP));
}

static void close_laws(law_hands *h)
{
    law_close(h->law);
    law_close(h->filter);
}

static void restart_hands(law_hands *h, const hand_start *start, const hand_change *first)
{
    const lane_picks picks = start_picks(&h->scores, start);
    vf step = vf_set((float)h->scores.h);
    for (int v = 0; v < h->vectors; v++) {
        h->positions[v] =
            (moving){v3_add(v3_pick(&picks, start->to_target.move), v3_set(first->move)),
                     v3_scale(step, v3_set(start->velocity))};
        h->rotations[v] =
            (turning){quat_mul(quat_set(first->turn), quat_pick(&picks, start->to_target.turn)),
                      v3_scale(step, v3_set(start->angular_velocity))};
    }
}

/* Bring the filter up to the pose that step k reads. */
static bool read_target(law_hands *h, int64_t k)
{
    const lt_table *tables = h->scores.tile->batch->tables;
    if (!tables[TABLE_ticks].rows) {
        return true;
    }
    const law_tick *ticks = tables[TABLE_ticks].data;
    int64_t last = h->scores.frames ? ((const int64_t *)tables[TABLE_step_ticks].data)[k] : k;
    LT_ASSERT(last >= 0 && (size_t)last < tables[TABLE_ticks].rows);
    const law_tick *next = h->tick ? h->tick + 1 : ticks;
    for (take_tick(h, ticks + last); h->filter && next <= h->tick; next++) {
        if (next->history >= 0 && !run_filter(h, next)) {
            return false;
        }
    }
    return true;
}

static bool follow_stretch(law_hands *h, hand_throws *throws, hand_stretch stretch,
                           const hand_start *start)
{
    hand_scores *s = &h->scores;
    scores_restart(s, stretch, start);
    restart_hands(h, start, &s->steps[stretch.start]);
    for (int64_t k = stretch.start; k < stretch.stop; k++) {
        const hand_change *next = &s->steps[k + 1 < stretch.stop ? k + 1 : k];
        bool is_first = k == stretch.start;
        if (!read_target(h, k) || (is_first && !engine_restart(h, k)) || !run_law(h, is_first) ||
            !engine_follow(h, k, next) || (throws->law && !throws_follow(throws, h, k, next))) {
            return false;
        }
        for (int v = 0; s->counts_limits && v < h->vectors; v++) {
            score_limit(s, v, h->limited[v]);
            h->limited[v] = vm_none();
        }
        if (!scores_pause(s, k + 1)) {
            return false;
        }
    }
    return true;
}

static const hand_start at_rest = {.to_target.turn = {0, 0, 0, 1}};

static bool follow_input(law_hands *h)
{
    const lt_table *tables = h->scores.tile->batch->tables;
    const hand_stretch *stretches = tables[TABLE_stretches].data;
    hand_throws throws;
    throws.law = NULL;
    bool goes_on = open_laws(h, h->scores.parts, false) &&
                   throws_open(&throws, h, TABLE_estimator, TABLE_releases, TABLE_ticks);
    for (size_t i = 0; goes_on && i < tables[TABLE_stretches].rows; i++) {
        goes_on = follow_stretch(h, &throws, stretches[i], i ? &at_rest : tables[TABLE_start].data);
    }
    if (goes_on && throws.law) {
        throws_write(&throws, h->scores.tile);
    }
    law_close(throws.law);
    close_laws(h);
    return goes_on;
}

/* Step k of the jump. Step 0 is at rest, and the first tick after the jump comes at step 1. The
 * target ends at the origin, where float32 is finest. */
static bool step_jump(law_hands *h, int k, int64_t *ticks)
{
    static const law_tick before = {{-JUMP, 0, 0}, {0, 0, 0, 1}, 0}, after = {{0}, {0, 0, 0, 1}, 1};
    int64_t due = k ? 2 + (int64_t)((k - 1) * h->scores.h / h->scores.interval + 1e-6) : 1;
    for (take_tick(h, k ? &after : &before); h->filter && *ticks < due; ++*ticks) {
        if (!run_filter(h, h->tick)) {
            return false;
        }
    }
    for (int v = 0; k == 1 && v < h->vectors; v++) {
        h->positions[v].error.x = vf_add(h->positions[v].error.x, vf_set(JUMP));
    }
    if (!run_law(h, k == 0)) {
        return false;
    }
    engine_jump(h);
    return true;
}

/* No formula says which sets of a law are stable, so those that run away are found by trying. */
static void drop_runaways(law_hands *h, jump_watch *watch, int v)
{
    vf fastest = vf_set((float)(DIVERGED_SPEED * h->scores.h * watch->steps));
    vmask is_near = vf_le(v3_length(h->positions[v].error), vf_add(fastest, vf_set(JUMP)));
    vmask gone = vm_and_not(watch->moving, is_near);
    if (vm_any(gone)) {
        vf flags = vf_count(gone);
        for (int lane = 0; lane < LT_LANES; lane++) {
            h->scores.diverged[v * LT_LANES + lane] |= vf_get(&flags, lane) != 0;
        }
        watch->moving = vm_and_not(watch->moving, gone);
        watch->moved = vm_and_not(watch->moved, gone);
    }
}

static bool respond_to_jump(law_hands *h)
{
    const lt_tile *tile = h->scores.tile;
    jump_watch watches[VECTORS];
    for (int v = 0; v < h->scores.vectors; v++) {
        watches[v] = jump_start(vm_all());
    }
    int64_t ticks = 0;
    bool goes_on = open_laws(h, POSITION, true), any = true;
    restart_hands(h, &at_rest, &at_rest.to_target);
    goes_on = goes_on && step_jump(h, 0, &ticks);
    for (int k = 1; any && goes_on && (goes_on = step_jump(h, k, &ticks)); k++) {
        any = false;
        for (int v = 0; v < h->vectors; v++) {
            if (jump_goes_on(&watches[v], tile)) {
                any = true;
                jump_see(&watches[v], h->positions[v].error.x);
                drop_runaways(h, &watches[v], v);
            }
        }
    }
    close_laws(h);
    for (int v = 0; goes_on && v < h->vectors; v++) {
        jump_write(&watches[v], tile, v * LT_LANES);
    }
    return goes_on;
}

/* False if the run was stopped or refused. */
static bool run_law_hands(law_hands *h, const lt_tile *tile)
{
    double *const *wanted = tile->batch->metrics;
    scores_prepare(&h->scores, tile);
    bool jumps = wanted[METRIC_overshoot] || wanted[METRIC_settling_time];
    if ((h->scores.parts && !follow_input(h)) || (jumps && !respond_to_jump(h))) {
        return false;
    }
    scores_write(&h->scores);
    return true;
}

#endif
