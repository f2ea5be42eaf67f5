/* The state of one tile of hands, and how it is set up. Included by kernel.h. */
#include "motion/pose.h"
#include "simd/quat.h"

#define VECTORS (LT_TILE / LT_LANES)
#define BLOCK 16 /* steps that position and rotation take in turn */

typedef struct {
    vec3 error, stride;
    vf worst2, fastest2;
    vec3 scored, scored_change; /* the last error that was scored, and its change: for jitter */
    vf interpolation;
    law law;
    vsum error2, along_target, jitter2, command2;
} translating;

typedef struct {
    quat error; /* target times the inverse of the hand */
    vec3 stride;
    vf worst2, cap, interpolation;
    law law;
    vsum angle2;
} rotating;

typedef struct {
    const lt_tile *tile;
    int vectors;
    double h;
    const hand_change *steps;
    const hand_frame *frames; /* NULL without a frame rate */
    const int64_t *first_frames;
    const lt_pose *targets; /* NULL without traces */
    int64_t stretch_start;
    bool any_cap, counts_limits;
    bool watches_speed; /* and the other metrics; else distance is all that position keeps */

    translating positions[VECTORS];
    rotating rotations[VECTORS];
    vmask limited[BLOCK][VECTORS];
    vsum limited_steps[VECTORS];
    bool diverged[LT_TILE];
} hand_run;

static hand_world world_of(const params *p, double h, bool turning)
{
    double damping = turning ? p->angular_damping : p->linear_damping;
    hand_world world = {.turning = turning, .h = h, .keep = damping * h < 1 ? 1 - damping * h : 0};
    if (turning) {
        return world;
    }
    const double rig[3] = {p->rig_velocity_x * h, p->rig_velocity_y * h, p->rig_velocity_z * h};
    world.fall[1] = -p->gravity * h * h;
    for (int i = 0; i < 3; i++) {
        world.drift[i] = world.keep * world.fall[i] - (1 - world.keep) * rig[i];
        world.unfed[i] = p->feed_forward ? 0 : rig[i];
    }
    return world;
}

static const void *table_or_null(const lt_batch *batch, int table)
{
    return batch->tables[table].rows ? batch->tables[table].data : NULL;
}

static void prepare_set(hand_run *run, int set)
{
    int lane = set % LT_LANES;
    params p;
    lt_read_params(run->tile, set, &p, sizeof p);
    bool stable = true;
    if (run->tile->batch->parts & POSITION) {
        translating *t = &run->positions[set / LT_LANES];
        hand_world world = world_of(&p, run->h, false);
        stable &= law_prepare(&t->law, lane, &p, &world);
        vf_put(&t->interpolation, lane, p.interpolation);
    }
    if (run->tile->batch->parts & ROTATION) {
        rotating *r = &run->rotations[set / LT_LANES];
        hand_world world = world_of(&p, run->h, true);
        stable &= law_prepare(&r->law, lane, &p, &world);
        vf_put(&r->interpolation, lane, p.interpolation);
        vf_put(&r->cap, lane, p.max_angular_velocity * run->h);
        run->any_cap |= isfinite(p.max_angular_velocity) != 0;
    }
    run->diverged[set] = !stable;
}

static void prepare(hand_run *run, const lt_tile *tile)
{
    const lt_batch *batch = tile->batch;
    memset(run, 0, sizeof *run);
    run->tile = tile;
    run->vectors = (tile->count + LT_LANES - 1) / LT_LANES;
    run->h = 1 / batch->rate;
    run->steps = batch->tables[TABLE_steps].data;
    run->frames = table_or_null(batch, TABLE_frames);
    run->first_frames = batch->tables[TABLE_first_frames].data;
    run->targets = batch->traces[0] ? batch->tables[TABLE_targets].data : NULL;
    for (int set = 0; set < run->vectors * LT_LANES; set++) {
        prepare_set(run, set);
    }
    double *const *wanted = batch->metrics;
    run->counts_limits = wanted[METRIC_capped] != NULL;
    run->watches_speed = run->counts_limits || run->frames || run->targets || wanted[METRIC_lag] ||
                         wanted[METRIC_jitter] || wanted[METRIC_effort];
}

/* How many lanes of vector v hold a set of their own. */
static int lanes_in(const hand_run *run, int v)
{
    int left = run->tile->count - v * LT_LANES;
    return left < LT_LANES ? left : LT_LANES;
}

static void trace_velocity(const hand_run *run, int trace, int v, int64_t row, const vec3 *stride)
{
    for (int lane = 0; lane < lanes_in(run, v); lane++) {
        double *velocity = lt_trace_at(run->tile, trace, v * LT_LANES + lane, (size_t)row);
        v3_get(stride, lane, velocity);
        for (int i = 0; i < 3; i++) {
            velocity[i] /= run->h;
        }
    }
}

#ifndef LAW_HAS_MEMORY
LT_INLINE void law_restart(law *l, hand_error error)
{
    (void)l;
    (void)error;
}
#endif

#ifndef LAW_HAS_CONSTRAINT
LT_INLINE hand_step law_constrain(law *l, hand_error error, hand_step step)
{
    (void)l;
    (void)error;
    return step;
}
#endif
