/* Run a tile of hands under the law that the including file has defined (see law.h). */
#include "steppers/hands/run.h"

#include "steppers/hands/rotate.h"
#include "steppers/hands/translate.h"

#include "steppers/hands/step_response.h"

#define STEPS_PER_FLUSH 256

/* What the means divide by. It is the same for every set. */
typedef struct {
    double steps, scores, second_differences;
    double target_move2, interval; /* for lag: m^2 summed over the scores, and s between them */
    double longest_move2;
} hand_counts;

static double length2(const float *a)
{
    return (double)a[0] * a[0] + (double)a[1] * a[1] + (double)a[2] * a[2];
}

static void count_stretch(const hand_run *run, hand_stretch stretch, hand_counts *counts)
{
    double steps = (double)(stretch.stop - stretch.start);
    counts->steps += steps;
    if (!run->frames) {
        counts->scores += steps;
        counts->second_differences += fmax(steps - 2, 0);
        for (int64_t k = stretch.start; k < stretch.stop; k++) {
            double move2 = length2(run->steps[k].move);
            counts->target_move2 += move2;
            counts->longest_move2 = move2 > counts->longest_move2 ? move2 : counts->longest_move2;
        }
        return;
    }
    for (int64_t row = run->first_frames[stretch.start]; row < run->first_frames[stretch.stop];
         row++) {
        const hand_frame *frame = &run->frames[row];
        counts->scores += frame->history >= 0;
        counts->second_differences += frame->history >= 2;
        counts->target_move2 += frame->history >= 0 ? length2(frame->move) : 0;
    }
}

static void count_limits(hand_run *run)
{
    for (int v = 0; v < run->vectors; v++) {
        vf count = run->limited_steps[v].recent;
        for (int k = 0; k < BLOCK; k++) {
            count = vf_add(count, vf_count(run->limited[k][v]));
            run->limited[k][v] = vm_none();
        }
        run->limited_steps[v].recent = count;
    }
}

static void flush_sums(hand_run *run)
{
    for (int v = 0; v < run->vectors; v++) {
        translating *t = &run->positions[v];
        vsum_flush(&t->error2);
        vsum_flush(&t->along_target);
        vsum_flush(&t->jitter2);
        vsum_flush(&t->command2);
        vsum_flush(&run->rotations[v].angle2);
        vsum_flush(&run->limited_steps[v]);
    }
}

/* A state that is not finite stays so, so one look at the end of a stretch is enough. */
static void mark_runaways(hand_run *run)
{
    double fastest = DIVERGED_SPEED * run->h;
    for (int set = 0; set < run->tile->count; set++) {
        const translating *t = &run->positions[set / LT_LANES];
        int lane = set % LT_LANES;
        double e[3];
        v3_get(&t->error, lane, e);
        run->diverged[set] |=
            !isfinite(e[0] + e[1] + e[2] + vf_get(&run->rotations[set / LT_LANES].error.w, lane)) ||
            vf_get(&t->fastest2, lane) > fastest * fastest;
    }
}

/* False if the run was stopped. */
static bool follow_stretch(hand_run *run, unsigned parts, hand_stretch stretch,
                           const hand_start *start)
{
    run->stretch_start = stretch.start;
    if (parts & POSITION) {
        restart_positions(run, start);
    }
    if (parts & ROTATION) {
        restart_rotations(run, start);
    }
    for (int64_t k = stretch.start; k < stretch.stop; k += BLOCK) {
        int64_t stop = k + BLOCK < stretch.stop ? k + BLOCK : stretch.stop;
        if (parts & POSITION) {
            translate(run, k, stop);
        }
        if (parts & ROTATION) {
            rotate(run, k, stop);
        }
        if (run->counts_limits) {
            count_limits(run);
        }
        if (stop == stretch.stop || (stop - stretch.start) % STEPS_PER_FLUSH == 0) {
            flush_sums(run);
            if (!lt_keep_going(run->tile)) {
                return false;
            }
        }
    }
    mark_runaways(run);
    return true;
}

static double mean(double sum, double count) { return count > 0 ? sum / count : 0; }

static void write_metrics(const hand_run *run, int set, const hand_counts *counts)
{
    const lt_tile *tile = run->tile;
    int v = set / LT_LANES, lane = set % LT_LANES;
    const translating *t = &run->positions[v];
    const rotating *r = &run->rotations[v];
    double lag = mean(t->along_target.total[lane], counts->target_move2) * counts->interval;
    double jitter2 = mean(t->jitter2.total[lane], counts->second_differences) / 4;
    double command2 = mean(t->command2.total[lane], counts->steps);

    lt_write_metric(tile, METRIC_position_rms, set,
                    sqrt(mean(t->error2.total[lane], counts->scores)));
    lt_write_metric(tile, METRIC_position_max, set, sqrt(vf_get(&t->worst2, lane)));
    lt_write_metric(tile, METRIC_angle_rms, set,
                    sqrt(mean(r->angle2.total[lane], counts->scores)) * DEGREES);
    lt_write_metric(tile, METRIC_angle_max, set, sqrt(vf_get(&r->worst2, lane)) * DEGREES);
    lt_write_metric(tile, METRIC_lag, set, 1000 * lag);
    lt_write_metric(tile, METRIC_jitter, set, sqrt(jitter2));
    lt_write_metric(tile, METRIC_effort, set, sqrt(command2) / (run->h * run->h));
    lt_write_metric(tile, METRIC_capped, set,
                    mean(run->limited_steps[v].total[lane], counts->steps));
    tile->batch->diverged[tile->first + (size_t)set] = run->diverged[set];
}

/* The parts that have to follow the input. The others only have their stability checked. */
static unsigned parts_to_follow(const lt_batch *batch)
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

/* False if the run was stopped. */
static bool follow_input(hand_run *run, unsigned parts, hand_counts *counts)
{
    static const hand_start at_rest = {.to_target.turn = {0, 0, 0, 1}};
    const lt_table *tables = run->tile->batch->tables;
    const hand_stretch *stretches = tables[TABLE_stretches].data;
    *counts = (hand_counts){.interval = *(const double *)tables[TABLE_interval].data};
    for (size_t i = 0; parts && i < tables[TABLE_stretches].rows; i++) {
        if (!follow_stretch(run, parts, stretches[i], i ? &at_rest : tables[TABLE_start].data)) {
            return false;
        }
        count_stretch(run, stretches[i], counts);
    }
    return true;
}

/* A stride is the error before, plus the target's move, less the error after. So small errors
 * prove that no speed ran away, and the steps need not look. */
static bool may_have_run_away(const hand_run *run, const hand_counts *counts)
{
    const hand_start *start = run->tile->batch->tables[TABLE_start].data;
    double allowed = 0.99 * DIVERGED_SPEED * run->h - sqrt(counts->longest_move2) -
                     sqrt(length2(start->to_target.move));
    for (int set = 0; set < run->tile->count; set++) {
        double worst2 = vf_get(&run->positions[set / LT_LANES].worst2, set % LT_LANES);
        if (!run->diverged[set] && 2 * sqrt(worst2) > allowed) {
            return true;
        }
    }
    return false;
}

static void run_hands(const lt_tile *tile)
{
    const lt_batch *batch = tile->batch;
    unsigned parts = parts_to_follow(batch);
    hand_run run;
    hand_counts counts;
    prepare(&run, tile);
    if (!follow_input(&run, parts, &counts)) {
        return;
    }
    if (parts & POSITION && !run.watches_speed && may_have_run_away(&run, &counts)) {
        prepare(&run, tile);
        run.watches_speed = true;
        if (!follow_input(&run, parts, &counts)) {
            return;
        }
    }
    for (int set = 0; set < tile->count; set++) {
        write_metrics(&run, set, &counts);
    }
    if (batch->metrics[METRIC_overshoot] || batch->metrics[METRIC_settling_time]) {
        for (int set = 0; set < tile->count && lt_keep_going(tile); set += LT_LANES) {
            respond_to_jump(tile, set);
        }
    }
}

#define LT_DEFINE_HAND(name, PARAMS) \
    LT_DEFINE_STEPPER(name, run_hands, PARAMS, HAND_METRICS, HAND_TRACES, HAND_TABLES)
