/* Set up a vector of rigs. */
#ifndef LT_XR_RIG_START_H
#define LT_XR_RIG_START_H

#include "steppers/teleport/locomotion.h"

LT_INLINE vf frames_of(lt_lanes lanes, size_t param, double (*steps)(double seconds, double rate))
{
    double frames[LT_LANES];
    lanes_exact_all(lanes, param, frames);
    EACH_LANE (lane) {
        frames[lane] = steps(frames[lane], lanes.tile->batch->rate);
    }
    return vf_narrow(frames);
}

static tracked_poses poses_of(const locomotion *l, int table)
{
    const lt_table *tables = l->lanes.tile->batch->tables;
    const size_t frames = tables[TABLE_steps].rows, stationary = tables[table].rows - frames;
    LT_ASSERT(stationary == 0 || stationary == frames);
    tracked_poses poses = {tables[table].data, picks_of(l->lanes.tile, table)};
    vmask seated = vf_is_on(l->p.stationary);
    if (!vm_any(vm_not(seated))) {
        poses.rows += stationary;
    } else if (vm_any(seated)) {
        poses.picks.differ = true;
        for (int lane = 0; lane < LT_LANES; lane++) {
            poses.picks.offsets[lane] +=
                vf_get(&l->p.stationary, lane) > 0 ? stationary * AIM_CELLS : 0;
        }
    }
    return poses;
}

static void start_tile(locomotion *l, lt_lanes lanes)
{
    const lt_batch *batch = lanes.tile->batch;
    l->steps = batch->tables[TABLE_steps].data;
    l->targets = &batch->tables[TABLE_targets];
    l->target_picks = picks_of(lanes.tile, TABLE_targets);
    l->traces = batch->traces[0];
}

/* A run is short when it coasts, so what a tile's vectors share is read once. */
static void read_params(locomotion *l, lt_lanes lanes, bool is_first)
{
#define IS_NEW(name) (is_first || lanes_sweep(lanes, LANES_PARAM(params, name)))
    for (size_t i = 0; i < sizeof l->p / sizeof(vf); i++) {
        if (is_first || lanes_sweep(lanes, i)) {
            ((vf *)&l->p)[i] = lanes_param(lanes, i);
        }
    }
#define READ_FRAMES(field, steps, name) \
    if (IS_NEW(name)) { \
        l->frames.field = frames_of(lanes, LANES_PARAM(params, name), steps); \
    }
    READ_FRAMES(lock, steps_within, lock_timeout)
    READ_FRAMES(activation, steps_within, activation_timeout)
    READ_FRAMES(repeat, steps_within, repeat_time)
    READ_FRAMES(reaction, steps_within, reaction_time)
    READ_FRAMES(turn, steps_to_cover, turn_delay)
    READ_FRAMES(teleport, steps_to_cover, teleport_delay)
    if (IS_NEW(ray_tilt)) {
        l->tilt = angles_of(lanes, LANES_PARAM(params, ray_tilt), 1);
    }
    if (IS_NEW(turn_amount)) {
        l->half_turn = angles_of(lanes, LANES_PARAM(params, turn_amount), 0.5);
    }
    if (IS_NEW(stationary)) {
        l->head = poses_of(l, TABLE_heads);
        l->hand = poses_of(l, TABLE_aims);
    }
    vf least = vf_min(vf_min(l->p.flick_threshold, l->p.dead_zone), l->p.rearm_threshold);
    l->centred = 1;
    for (int lane = 0; lane < LT_LANES; lane++) {
        float own = (float)vf_get(&least, lane);
        l->centred = own < l->centred ? own : l->centred;
    }
    l->turns_at_once = !vm_any(vf_is_on(l->frames.turn));
    l->raised = vf_mul(l->p.stationary, l->p.camera_offset);
    l->reference_up = reference_up(&l->p.projectile);
    l->falls_down = !vm_any(is_off_vertical(l->reference_up));
}

/* `is_first` unless `l` holds an earlier vector of this tile. */
static void start(locomotion *l, lt_lanes lanes, const scene *world, bool is_first)
{
    l->lanes = lanes;
    l->world = world;
    if (is_first) {
        start_tile(l, lanes);
    }
    read_params(l, lanes, is_first);
    lanes_spread(&l->s, sizeof l->s, lanes.tile->batch->tables[TABLE_start].data);
    note_if_upright(l);
    memset(&l->events, 0, sizeof *l - offsetof(locomotion, events));
    l->since_teleport = vf_set(INFINITY);
}

#endif
