/* The XR Interaction Toolkit's rig, with teleport and snap turn under one lock. One step is one
 * rendered frame. */
#include "steppers/teleport/snap_turn.h"
#include "steppers/teleport/teleport.h"

#define FRAMES_PER_CHECK 256

LT_INLINE vf frames_of(lt_lanes lanes, size_t param, double (*steps)(double seconds, double rate))
{
    const lt_batch *batch = lanes.tile->batch;
    vf frames = vf_set((float)steps(lanes_exact(lanes, param, 0), batch->rate));
    for (int lane = 1; batch->params[param].stride && lane < LT_LANES; lane++) {
        vf_put(&frames, lane, steps(lanes_exact(lanes, param, lane), batch->rate));
    }
    return frames;
}

static void start(locomotion *l, lt_lanes lanes)
{
    const lt_batch *batch = lanes.tile->batch;
    memset(l, 0, offsetof(locomotion, world));
    l->lanes = lanes;
    l->steps = batch->tables[TABLE_steps].data;
    l->targets = &batch->tables[TABLE_targets];
    l->since_teleport = vf_set(INFINITY);
    lanes_read_params(lanes, &l->p, sizeof l->p);
    l->target_picks = picks_of(lanes.tile, TABLE_targets);
    scene_read(&l->world, lanes.tile, TABLE_scene);
    lanes_spread(&l->s, sizeof l->s, batch->tables[TABLE_start].data);
    vf least = vf_min(vf_min(l->p.flick_threshold, l->p.dead_zone), l->p.rearm_threshold);
    l->centred = 1;
    for (int lane = 0; lane < LT_LANES; lane++) {
        float own = (float)vf_get(&least, lane);
        l->centred = own < l->centred ? own : l->centred;
    }
#define FRAMES(steps, name) frames_of(lanes, LANES_PARAM(params, name), steps)
    l->frames.lock = FRAMES(steps_within, lock_timeout);
    l->frames.activation = FRAMES(steps_within, activation_timeout);
    l->frames.repeat = FRAMES(steps_within, repeat_time);
    l->frames.reaction = FRAMES(steps_within, reaction_time);
    l->frames.turn = FRAMES(steps_to_cover, turn_delay);
    l->frames.teleport = FRAMES(steps_to_cover, teleport_delay);
    l->reference_up = reference_up(&l->p.projectile);
    l->tilt = angles_of(lanes, LANES_PARAM(params, ray_tilt), 1);
    l->half_turn = angles_of(lanes, LANES_PARAM(params, turn_amount), 0.5);
}

static void follow_guests(locomotion *l, const guest_step *guests)
{
    l->s.rig = (placement){v3_set(guests->position), quat_set(guests->rotation)};
    l->s.owner = vf_set(guests->owner);
    l->s.lock_age = vf_set(guests->lock_age);
    l->events.started = vf_add(l->events.started, vf_set(guests->started));
    l->events.ended = vf_add(l->events.ended, vf_set(guests->ended));
    l->events.busy = vf_add(l->events.busy, vf_set(guests->busy));
}

/* The ray is traced as the frame finds the rig, so a teleport's frame shows what led to it. */
static void trace_ray(locomotion *l, size_t k)
{
    if (l->steps[k].aim_tracked == 0) {
        l->drawn.chords = vf_zero();
        return;
    }
    arc curve = ray_of(l, aim_of(l, &l->steps[k]));
    arc_hit hit;
    cast_rays(l, &curve, &hit, 1);
    line_follow(&l->drawn, &l->p.line, vf_set((float)(1 / l->lanes.tile->batch->rate)), &curve,
                &hit);
    trace_line(l->lanes, k, &l->drawn, &curve, &hit, is_on_target(l->targets, &hit));
}

static void trace_rig(const locomotion *l, size_t k)
{
    const placement *rig = &l->s.rig;
    vec3 axes[3], head = to_world(rig, camera_in_rig(l, &l->steps[k]));
    vec3 gaze = quat_rotate(rig->rotation, gaze_in_rig(l, &l->steps[k]));
    vf heading = vf_zero();
    quat_axes(rig->rotation, axes);
    for (int lane = 0; lane < LT_LANES; lane++) {
        double right = 0 - vf_get(&axes[2].x, lane);
        vf_put(&heading, lane, DEGREES * atan2(right, vf_get(&axes[2].z, lane)));
    }
    const void *values[] = {[TRACE_position] = &rig->position,
                            [TRACE_rotation] = &rig->rotation,
                            [TRACE_heading] = &heading,
                            [TRACE_head_position] = &head,
                            [TRACE_head_forward] = &gaze,
                            [TRACE_turned] = &l->events.turned,
                            [TRACE_teleported] = &l->events.teleported,
                            [TRACE_owner] = &l->s.owner,
                            [TRACE_started] = &l->events.started,
                            [TRACE_ended] = &l->events.ended,
                            [TRACE_busy] = &l->events.busy,
                            [TRACE_timed_out] = &l->events.timed_out,
                            [TRACE_state] = &l->s};
    for (int trace = TRACE_position; trace < LT_COUNT(values); trace++) {
        lanes_trace(l->lanes, trace, k, values[trace]);
    }
}

static void flush_sums(locomotion *l)
{
    for (int i = 0; i < METRIC_COUNT; i++) {
        vsum_flush(&l->sums[i]);
    }
}

static void write_metrics(locomotion *l)
{
    const lt_tile *tile = l->lanes.tile;
    for (int device = 0; device < DEVICES; device++) {
        end_flick(l, &l->flicks[device], vm_all());
    }
    flush_sums(l);
    for (int lane = 0; lane < l->lanes.count; lane++) {
        l->sums[METRIC_time_locked].total[lane] /= tile->batch->rate;
        /* A rig that refuses every teleport has not landed well. */
        double made = l->sums[METRIC_teleports].total[lane];
        bool failed = made == 0 && l->sums[METRIC_teleports_refused].total[lane] > 0;
        l->sums[METRIC_landing_error].total[lane] /= failed ? NAN : fmax(made, 1);
        for (int i = 0; i < METRIC_COUNT; i++) {
            lt_write_metric(tile, i, l->lanes.first + lane, l->sums[i].total[lane]);
        }
    }
}

LT_INLINE void take_step(locomotion *l, size_t k)
{
    const lt_batch *batch = l->lanes.tile->batch;
    const lt_table *guests = &batch->tables[TABLE_guests];
    const rig_step *step = &l->steps[k];
    if (batch->traces[0]) {
        memset(&l->events, 0, sizeof l->events);
        trace_ray(l, k);
    }
    if (vm_any(vf_is_on(l->s.owner))) {
        lock_expire(l);
        drop_expired_teleport(l);
    }
    select_target(l, k);
    snap_turn(l, step);
    teleport(l, step);
    if (k < guests->rows) {
        follow_guests(l, (const guest_step *)guests->data + k);
    }
    if (step->head_tracked > 0) {
        tally(l, METRIC_time_locked, vf_is_on(l->s.owner));
    }
    if (batch->traces[0]) {
        trace_rig(l, k);
    }
}

/* Whether a frame finds no stick or button other than the last one left them, but for the noise of
 * a stick at rest. */
LT_INLINE bool is_as_before(const locomotion *l, const rig_step *step)
{
    const rig_step *last = step - 1;
    return last->unchanged > 0 ||
           (l->flicks[0].rests && step->stick_lengths[0] <= l->centred && l->flicks[1].rests &&
            step->stick_lengths[1] <= l->centred && step->select == last->select &&
            step->aim_tracked == last->aim_tracked);
}

/* Whether such a frame can do nothing but run the timers, and repeat a turn at once. */
LT_INLINE bool is_settled(const locomotion *l)
{
    const rig_state *s = &l->s;
    vf busy = vf_add(vf_add(s->owner, s->request), vf_add(s->turned_back, vf_abs(s->turning)));
    vmask stirs = vm_or(vf_is_on(busy), vf_lt(s->selected, s->selecting));
    if (!l->flicks[0].rests || !l->flicks[1].rests) {
        if (l->flicks[0].rests == l->flicks[1].rests) {
            return false;
        }
        vmask back = vf_equals(l->flicks[l->flicks[0].rests].side, vf_set(BACK));
        stirs = vm_or(stirs, vm_or(back, vf_is_on(l->frames.turn)));
    }
    return !vm_any(stirs);
}

/* Most frames are like that, and a run of them is taken as one. Returns its length. */
LT_INLINE size_t coast(locomotion *l, const rig_step *step, size_t most)
{
    size_t count =
        step->unchanged >= 0 && step->unchanged < (float)most ? (size_t)step->unchanged + 1 : most;
    if (l->flicks[0].rests && l->flicks[1].rests) {
        cool_down_for(l, vf_set((float)count));
    } else {
        hold_stick(l, step, l->flicks[0].rests, count);
    }
    l->since_teleport = vf_add(l->since_teleport, vf_set((float)count));
    return count;
}

static void run_lanes(void *state, lt_lanes lanes)
{
    locomotion *l = state;
    const lt_batch *batch = lanes.tile->batch;
    const size_t frames = batch->tables[TABLE_steps].rows;
    const bool may_coast = !batch->traces[0] && !batch->tables[TABLE_guests].rows;
    start(l, lanes);
    for (size_t k = 0; k < frames;) {
        size_t check = frames - k < FRAMES_PER_CHECK ? frames : k + FRAMES_PER_CHECK;
        while (k < check) {
            const rig_step *step = &l->steps[k];
            if (may_coast && k > 0 && is_as_before(l, step) && is_settled(l)) {
                k += coast(l, step, check - k);
            } else {
                take_step(l, k++);
            }
        }
        flush_sums(l);
        if (!lt_keep_going(lanes.tile)) {
            return;
        }
    }
    write_metrics(l);
}

static void run(const lt_tile *tile) { lanes_for_each(tile, sizeof(locomotion), run_lanes); }

LT_DEFINE_STEPPER(rig, run, PARAMS, METRICS, TRACES, TABLES);
