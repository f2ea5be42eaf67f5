/* The XR Interaction Toolkit's rig, with teleport and snap turn under one lock. One step is one
 * rendered frame. */
#include "steppers/teleport/snap_turn.h"
#include "steppers/teleport/teleport.h"

#define FRAMES_PER_CHECK 256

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
#define EXACT(name) LANES_EXACT(lanes, params, name, lane)
        l->centred = fminf(l->centred, (float)vf_get(&least, lane));
        vf_put(&l->frames.lock, lane, steps_within(EXACT(lock_timeout), batch->rate));
        vf_put(&l->frames.activation, lane, steps_within(EXACT(activation_timeout), batch->rate));
        vf_put(&l->frames.repeat, lane, steps_within(EXACT(repeat_time), batch->rate));
        vf_put(&l->frames.reaction, lane, steps_within(EXACT(reaction_time), batch->rate));
        vf_put(&l->frames.turn, lane, steps_to_cover(EXACT(turn_delay), batch->rate));
        vf_put(&l->frames.teleport, lane, steps_to_cover(EXACT(teleport_delay), batch->rate));
        angle_put(&l->tilt, lane, EXACT(ray_tilt));
        angle_put(&l->half_turn, lane, EXACT(turn_amount) / 2);
    }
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
    arc curve;
    arc_hit hit = cast_ray(l, aim_of(l, &l->steps[k]), &curve);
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

LT_INLINE bool is_untouched(const locomotion *l, const rig_step *step)
{
    return step->select == 0 && step->stick_lengths[0] <= l->centred &&
           step->stick_lengths[1] <= l->centred;
}

LT_INLINE bool is_idle(const locomotion *l)
{
    const rig_state *s = &l->s;
    vf busy = vf_add(vf_add(s->owner, s->request), vf_add(s->selecting, vf_abs(s->turning)));
    return l->flicks[0].rests && l->flicks[1].rests &&
           !vm_any(vf_is_on(vf_add(busy, s->turned_back)));
}

static void run_lanes(void *state, lt_lanes lanes)
{
    locomotion *l = state;
    const lt_batch *batch = lanes.tile->batch;
    const size_t frames = batch->tables[TABLE_steps].rows;
    const bool may_skip = !batch->traces[0] && !batch->tables[TABLE_guests].rows;
    start(l, lanes);
    bool idle = false;
    for (size_t k = 0; k < frames; k++) {
        /* In most frames nothing is pressed or under way, and only the timers run. */
        if (idle && is_untouched(l, &l->steps[k])) {
            cool_down(l);
            l->since_teleport = vf_add(l->since_teleport, vf_set(1.0f));
        } else {
            take_step(l, k);
            idle = may_skip && is_idle(l);
        }
        if (k % FRAMES_PER_CHECK == FRAMES_PER_CHECK - 1) {
            flush_sums(l);
            if (!lt_keep_going(lanes.tile)) {
                return;
            }
        }
    }
    write_metrics(l);
}

static void run(const lt_tile *tile) { lanes_for_each(tile, sizeof(locomotion), run_lanes); }

LT_DEFINE_STEPPER(rig, run, PARAMS, METRICS, TRACES, TABLES);
