/* The metrics and traces of one tile of hands, from their errors and strides. It knows no law.
 *
 * A stepper calls scores_prepare; for each stretch, scores_restart; after each step, what it needs
 * of score_steps.h, and scores_pause; and at last scores_write. */
#ifndef LT_HAND_SCORES_H
#define LT_HAND_SCORES_H

#include "steppers/hands/score_steps.h"

#define STEPS_PER_FLUSH 256

/* The parts that have to follow the input. The others only have their stability checked. */
static inline unsigned parts_to_follow(const lt_batch *batch)
{
    unsigned parts = batch->traces[0] ? BOTH : 0;
    for (int metric = 0; metric < batch->stepper->metric_count; metric++) {
        if (batch->metrics[metric] && metric != METRIC_overshoot &&
            metric != METRIC_settling_time) {
            parts |= batch->stepper->metrics[metric].parts;
        }
    }
    return parts & batch->parts;
}

static inline void scores_prepare(hand_scores *s, const lt_tile *tile)
{
    const lt_batch *batch = tile->batch;
    double *const *wanted = batch->metrics;
    memset(s, 0, offsetof(hand_scores, lags));
    s->tile = tile;
    s->parts = parts_to_follow(batch);
    s->vectors = (tile->count + LT_LANES - 1) / LT_LANES;
    s->h = 1 / batch->rate;
    s->interval = *(const double *)batch->tables[TABLE_interval].data;
    s->steps = batch->tables[TABLE_steps].data;
    s->frames = batch->tables[TABLE_frames].rows ? batch->tables[TABLE_frames].data : NULL;
    s->picks = picks_of(tile, TABLE_steps);
    s->frame_picks = picks_of(tile, TABLE_frames);
    s->first_frames = batch->tables[TABLE_first_frames].data;
    s->targets = batch->traces[0] ? batch->tables[TABLE_targets].data : NULL;
    s->shifts = batch->shared;
    s->filter = shake_filter_of(s->interval);
    s->counts_limits = wanted[METRIC_capped] != NULL;
    s->shakes = wanted[METRIC_shake] != NULL;
    s->angle_shakes = wanted[METRIC_angle_shake] != NULL;
    s->detailed = s->counts_limits || s->frames || s->targets || s->shifts || s->shakes ||
                  wanted[METRIC_jitter] || wanted[METRIC_effort];
    LT_ASSERT(s->vectors >= 1 && s->vectors <= VECTORS && !s->shifts == !wanted[METRIC_lag]);
    LT_ASSERT(!s->frames ||
              batch->tables[TABLE_first_frames].rows == batch->tables[TABLE_steps].rows + 1);
    LT_ASSERT(!s->targets || batch->tables[TABLE_targets].rows == batch->trace_rows);

    for (int set = 0; s->frames && set < s->vectors * LT_LANES; set++) {
        vf_put(&s->interpolation[set / LT_LANES], set % LT_LANES,
               read_hand_params(tile, set).interpolation);
    }
    for (int v = 0; s->shifts && v < s->vectors; v++) {
        memset(&s->lags[v], 0, sizeof s->lags[v]);
        s->lags[v].ways = s->shifts->ways;
    }
}

/* For the way to the target in `start`, which is either the table's or a plain rest. */
static inline lane_picks start_picks(const hand_scores *s, const hand_start *start)
{
    bool is_given = start == s->tile->batch->tables[TABLE_start].data;
    return is_given ? picks_of(s->tile, TABLE_start) : (lane_picks){0};
}

static inline void count_stretch(hand_scores *s)
{
    double steps = (double)(s->stretch.stop - s->stretch.start);
    s->counts.steps += steps;
    if (!s->frames) {
        s->counts.rows += steps;
        s->counts.second_differences += fmax(steps - 2, 0);
        return;
    }
    for (int64_t row = s->first_frames[s->stretch.start]; row < s->first_frames[s->stretch.stop];
         row++) {
        s->counts.rows += s->frames[row].history >= 0;
        s->counts.second_differences += s->frames[row].history >= 2;
    }
}

static inline void scores_restart(hand_scores *s, hand_stretch stretch, const hand_start *start)
{
    LT_ASSERT(stretch.start >= s->stretch.stop && stretch.start < stretch.stop);
    LT_ASSERT((size_t)stretch.stop <= s->tile->batch->tables[TABLE_steps].rows);
    s->stretch = stretch;
    count_stretch(s);
    vf interval = vf_set((float)s->interval);
    for (int v = 0; v < s->vectors; v++) {
        s->positions[v].undrawn = s->rotations[v].undrawn = v3_zero();
        shake_restart(&s->positions[v].shake, v3_scale(interval, v3_set(start->velocity)));
        shake_restart(&s->rotations[v].shake, v3_scale(interval, v3_set(start->angular_velocity)));
    }
}

static inline void flush_scores(hand_scores *s)
{
    for (int v = 0; v < s->vectors; v++) {
        position_scores *p = &s->positions[v];
        vsum_flush(&p->error2);
        vsum_flush(&s->rotations[v].angle2);
        if (s->angle_shakes) {
            vsum_flush(&s->rotations[v].shake.swing2);
        }
        if (s->detailed) {
            vsum_flush(&p->jitter2);
            vsum_flush(&p->command2);
            vsum_flush(&p->shake.swing2);
            vsum_flush(&s->limited_steps[v]);
        }
        if (s->shifts) {
            lag_flush(&s->lags[v], s->shifts);
        }
    }
}

/* Call before step k: after every 16th step of a stretch, if not more often, and after its last.
 * False if the run has been stopped. */
LT_INLINE bool scores_pause(hand_scores *s, int64_t k)
{
    if (k != s->stretch.stop && (k - s->stretch.start) % STEPS_PER_FLUSH != 0) {
        return true;
    }
    flush_scores(s);
    return lt_keep_going(s->tile);
}

/* A state that is not finite leaves its mark in the sums. */
static inline bool ran_away(const hand_scores *s, int set)
{
    int v = set / LT_LANES, lane = set % LT_LANES;
    double fastest = DIVERGED_SPEED * s->h;
    return !isfinite(s->positions[v].error2.total[lane] + s->rotations[v].angle2.total[lane]) ||
           vf_get(&s->positions[v].fastest2, lane) > fastest * fastest;
}

static inline double root_mean(const vsum *sum, int lane, double count)
{
    return count > 0 ? sqrt(sum->total[lane] / count) : 0;
}

static inline void write_set(const hand_scores *s, int set)
{
    const lt_tile *tile = s->tile;
    int v = set / LT_LANES, lane = set % LT_LANES;
    const position_scores *p = &s->positions[v];
    const rotation_scores *r = &s->rotations[v];
    double rows = s->counts.rows, steps = s->counts.steps;
    double angle_unit = sqrt(ANGLE2_UNIT) * DEGREES;
    bool diverged = s->diverged[set] || ran_away(s, set);

    lt_write_metric(tile, METRIC_position_rms, set, root_mean(&p->error2, lane, rows));
    lt_write_metric(tile, METRIC_position_max, set, sqrt(vf_get(&p->worst2, lane)));
    lt_write_metric(tile, METRIC_angle_rms, set, root_mean(&r->angle2, lane, rows) * angle_unit);
    lt_write_metric(tile, METRIC_angle_max, set, sqrt(vf_get(&r->worst2, lane)) * angle_unit);
    lt_write_metric(tile, METRIC_jitter, set,
                    root_mean(&p->jitter2, lane, s->counts.second_differences) / 2);
    lt_write_metric(tile, METRIC_shake, set,
                    s->filter.gain * root_mean(&p->shake.swing2, lane, rows));
    lt_write_metric(tile, METRIC_angle_shake, set,
                    s->filter.gain * root_mean(&r->shake.swing2, lane, rows) * DEGREES);
    lt_write_metric(tile, METRIC_effort, set, root_mean(&p->command2, lane, steps) / (s->h * s->h));
    lt_write_metric(tile, METRIC_capped, set, s->limited_steps[v].total[lane] / fmax(steps, 1));
    if (s->shifts) {
        const target_shifts *shifts = &s->shifts[s->picks.differ ? lane : 0];
        double error2 = p->error2.total[lane];
        double lag = diverged ? NAN : lag_of(&s->lags[v], shifts, lane, error2, s->interval);
        lt_write_metric(tile, METRIC_lag, set, 1000 * lag);
    }
    tile->batch->diverged[tile->first + (size_t)set] = diverged;
}

/* All but overshoot and settling_time, which are jump.h's. */
static inline void scores_write(const hand_scores *s)
{
    for (int set = 0; set < s->tile->count; set++) {
        write_set(s, set);
    }
}

#endif
