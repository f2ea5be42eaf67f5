/* Run a tile of hands under the law that the including file has defined (see law.h). */
#include "steppers/hands/jump.h"
#include "steppers/hands/scores.h"

#include "steppers/hands/step.h"

#include "steppers/hands/run.h"

#include "steppers/hands/rotate.h"
#include "steppers/hands/translate.h"
#include "steppers/hands/weave.h"

static void follow_block(hand_run *run, int64_t start, int64_t stop)
{
    if (stop < run->scores.stretch.stop && can_weave(run)) {
        weave(run, start);
        return;
    }
    if (run->scores.parts & POSITION) {
        translate(run, start, stop);
    }
    if (run->scores.parts & ROTATION) {
        rotate(run, start, stop);
    }
    if (run->any_limit) {
        count_limits(run);
    }
}

/* False if the run was stopped. */
static bool follow_stretch(hand_run *run, hand_stretch stretch, const hand_start *start)
{
    unsigned parts = run->scores.parts;
    scores_restart(&run->scores, stretch, start);
    if (parts & POSITION) {
        restart_positions(run, start);
    }
    if (parts & ROTATION) {
        restart_rotations(run, start);
    }
    for (int64_t k = stretch.start; k < stretch.stop; k += BLOCK) {
        int64_t stop = k + BLOCK < stretch.stop ? k + BLOCK : stretch.stop;
        follow_block(run, k, stop);
        if (!scores_pause(&run->scores, stop)) {
            return false;
        }
    }
    return true;
}

/* False if the run was stopped. */
static bool follow_input(hand_run *run)
{
    static const hand_start at_rest = {.to_target.turn = {0, 0, 0, 1}};
    const lt_table *tables = run->scores.tile->batch->tables;
    const hand_stretch *stretches = tables[TABLE_stretches].data;
    for (size_t i = 0; run->scores.parts && i < tables[TABLE_stretches].rows; i++) {
        if (!follow_stretch(run, stretches[i], i ? &at_rest : tables[TABLE_start].data)) {
            return false;
        }
    }
    return true;
}

static bool may_have_run_away(const hand_run *run)
{
    const hand_scores *s = &run->scores;
    for (int set = 0; set < s->tile->count; set++) {
        double worst2 = vf_get(&s->positions[set / LT_LANES].worst2, set % LT_LANES);
        if (!s->diverged[set] && !ran_away(s, set) && worst2 > run->safe_error2) {
            return true;
        }
    }
    return false;
}

static void respond_to_jump(const lt_tile *tile, int first)
{
    mover m;
    memset(&m, 0, sizeof m);
    vf stable = vf_zero();
    for (int lane = 0; lane < LT_LANES; lane++) {
        params p;
        lt_read_params(tile, first + lane, &p, sizeof p);
        hand_params body = body_for_jump(tile, first + lane);
        vf_put(&stable, lane, mover_prepare(&m, lane, &p, &body, 1 / tile->batch->rate, false));
    }
    law_restart(&m.law, position_error(v3_zero()));
    vec3 error = {vf_set(JUMP), vf_zero(), vf_zero()}, stride = v3_zero();
    jump_watch watch = jump_start(vf_is_on(stable));
    while (jump_goes_on(&watch, tile)) {
        stride = mover_step(&m, position_error(error), stride, MOVES).stride;
        error = v3_sub(error, stride);
        jump_see(&watch, error.x);
    }
    jump_write(&watch, tile, first);
}

static void run_hands(const lt_tile *tile)
{
    const lt_batch *batch = tile->batch;
    hand_run run;
    prepare(&run, tile);
    if (!follow_input(&run)) {
        return;
    }
    if (run.scores.parts & POSITION && !run.scores.detailed && may_have_run_away(&run)) {
        prepare(&run, tile);
        run.scores.detailed = true;
        if (!follow_input(&run)) {
            return;
        }
    }
    scores_write(&run.scores);
    if (batch->metrics[METRIC_overshoot] || batch->metrics[METRIC_settling_time]) {
        for (int set = 0; set < tile->count && lt_keep_going(tile); set += LT_LANES) {
            respond_to_jump(tile, set);
        }
    }
}

#define LT_DEFINE_HAND(name, PARAMS) \
    LT_DEFINE_SHARING_STEPPER(name, run_hands, share_shifts, PARAMS, HAND_METRICS, HAND_TRACES, \
                              HAND_TABLES)
