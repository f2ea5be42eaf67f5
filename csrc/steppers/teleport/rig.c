/* The XR Interaction Toolkit's rig, with teleport and snap turn under one lock. One step is one
 * rendered frame. */
#include "steppers/teleport/rig_start.h"
#include "steppers/teleport/snap_turn.h"
#include "steppers/teleport/teleport.h"

#define FRAMES_PER_SUM 256 /* in float32 */
#define PASSES_PER_CHECK 128
#define SIDE_BY_SIDE 4 /* vectors, whose state stays in the first cache */

static void follow_guests(locomotion *l, const guest_step *guests)
{
    l->s.rig = (placement){v3_set(guests->position), quat_set(guests->rotation)};
    note_if_upright(l);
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
    arc_hit hit;
    aim_ray(l, aim_at(l, k), &curve);
    cast_rays(l, &curve, &hit, 1);
    line_follow(&l->drawn, &l->p.line, vf_set((float)(1 / l->lanes.tile->batch->rate)), &curve,
                &hit);
    trace_line(l->lanes, k, &l->drawn, &curve, &hit, is_on_target(l->targets, &hit));
}

static void trace_rig(const locomotion *l, size_t k)
{
    const placement *rig = &l->s.rig;
    vec3 axes[3], camera = v3_pick(&l->head.picks, l->head.rows[k].position);
    camera.y = vf_add(camera.y, l->raised);
    vec3 head = to_world(rig, false, camera);
    vec3 gaze = quat_rotate(rig->rotation, gaze_in_rig(l, k));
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

/* Whole numbers are exact in float32, so it does not matter when. */
static void flush_counts(locomotion *l)
{
    for (int i = 0; i < METRIC_COUNT; i++) {
        if (i != METRIC_landing_error) {
            vsum_flush(&l->sums[i]);
        }
    }
}

static void write_metrics(locomotion *l)
{
    const lt_tile *tile = l->lanes.tile;
    for (int device = 0; device < DEVICES; device++) {
        end_flick(l, &l->flicks[device], vm_all());
    }
    flush_counts(l);
    vsum_flush(&l->sums[METRIC_landing_error]);
    const double *made = l->sums[METRIC_teleports].total,
                 *refused = l->sums[METRIC_teleports_refused].total;
    EACH_LANE (lane) {
        l->sums[METRIC_time_locked].total[lane] /= tile->batch->rate;
        /* A rig that refuses every teleport has not landed well. */
        double none = refused[lane] > 0 ? NAN : 1;
        l->sums[METRIC_landing_error].total[lane] /= made[lane] > 0 ? made[lane] : none;
    }
    for (int i = 0; i < METRIC_COUNT; i++) {
        double *column = tile->batch->metrics[i];
        if (column) {
            memcpy(column + tile->first + l->lanes.first, l->sums[i].total,
                   (size_t)l->lanes.count * sizeof *column);
        }
    }
}

/* Returns whether the frame needs a cast before it can end. */
LT_INLINE bool begin_frame(locomotion *l, size_t k)
{
    if (LT_RARELY(l->traces)) {
        memset(&l->events, 0, sizeof l->events);
        trace_ray(l, k);
    }
    if (vm_any(vf_is_on(l->s.owner))) {
        lock_expire(l);
        drop_expired_teleport(l);
    }
    return vm_any(lookers(l, &l->steps[k]));
}

LT_INLINE void end_frame(locomotion *l, size_t k)
{
    const lt_table *guests = &l->lanes.tile->batch->tables[TABLE_guests];
    snap_turn(l, k);
    teleport(l, k);
    if (k < guests->rows) {
        follow_guests(l, (const guest_step *)guests->data + k);
    }
    if (l->steps[k].head_tracked > 0) {
        tally(l, METRIC_time_locked, vf_is_on(l->s.owner));
    }
    if (LT_RARELY(l->traces)) {
        trace_rig(l, k);
    }
}

LT_INLINE bool stick_stirs(const locomotion *l, const rig_step *step, int device)
{
    return !l->flicks[device].rests || step->stick_lengths[device] > l->centred;
}

/* Whether the providers can do nothing in this frame but run their timers, and turn at once to the
 * side of one stick. */
LT_INLINE bool is_settled(const locomotion *l, const rig_step *step)
{
    const rig_state *s = &l->s;
    vf busy = vf_add(vf_add(s->owner, s->request), vf_add(s->turned_back, vf_abs(s->turning)));
    bool first = stick_stirs(l, step, 0), second = stick_stirs(l, step, 1);
    float x = step->sticks[second], y = step->sticks_y[second];
    bool simple = first != second && l->turns_at_once && (y >= 0 || fabsf(x) > -y);
    return (simple || !(first || second)) && !vm_any(vf_is_on(busy));
}

/* How many frames from `step` have its sticks and its button, up to `most`. */
LT_INLINE size_t frames_alike(const rig_step *step, size_t most)
{
    return step->unchanged >= 0 && step->unchanged < (float)most ? (size_t)step->unchanged + 1
                                                                 : most;
}

/* The same, where the noise of sticks at rest is no change. */
LT_INLINE size_t frames_at_rest(const locomotion *l, const rig_step *step, size_t most)
{
    const rig_step *next = step + frames_alike(step, most), *end = step + most;
    while (next < end && next->stick_lengths[0] <= l->centred &&
           next->stick_lengths[1] <= l->centred && next->select == step->select &&
           next->aim_tracked == step->aim_tracked) {
        next++;
    }
    return (size_t)(next - step);
}

/* Most frames are settled, and a run of them is taken as one, unless a ray still seeks a target.
 * Returns its length. */
LT_INLINE size_t coast(locomotion *l, size_t k, size_t most)
{
    const rig_step *step = &l->steps[k];
    if (is_down(step) && vm_any(vm_not(vf_is_on(l->s.selected)))) {
        most = 1;
    }
    bool second = stick_stirs(l, step, 1), stirs = second || stick_stirs(l, step, 0);
    size_t count = stirs ? frames_alike(step, most) : frames_at_rest(l, step, most);
    if (stirs) {
        hold_stick(l, k, second, count);
    } else {
        cool_down_for(l, vf_set((float)count));
    }
    l->since_teleport = vf_add(l->since_teleport, vf_set((float)count));
    return count;
}

/* Go on until a frame needs a cast, and return true; or until the run is over. */
static bool advance(locomotion *l)
{
    const lt_batch *batch = l->lanes.tile->batch;
    const size_t frames = batch->tables[TABLE_steps].rows;
    const bool may_coast = !l->traces && !batch->tables[TABLE_guests].rows;
    for (size_t k = l->frame; k < frames;) {
        if (l->sights) {
            end_look(l, k, l->sights);
            l->sights = NULL;
        } else if (begin_frame(l, k)) {
            l->frame = k;
            return true;
        }
        follow_button(l, &l->steps[k]);
        if (may_coast && is_settled(l, &l->steps[k])) {
            size_t to_flush = FRAMES_PER_SUM - k % FRAMES_PER_SUM;
            k += coast(l, k, frames - k < to_flush ? frames - k : to_flush);
        } else {
            end_frame(l, k++);
        }
        if (k % FRAMES_PER_SUM == 0) {
            vsum_flush(&l->sums[METRIC_landing_error]);
        }
        if (++l->passes % PASSES_PER_CHECK == 0) {
            flush_counts(l);
            if (!lt_keep_going(l->lanes.tile)) {
                break;
            }
        }
    }
    l->frame = frames;
    return false;
}

/* One cast is a long chain of dependent steps. So several vectors run side by side, each until it
 * needs one, and their rays are cast together. */
typedef struct {
    locomotion vectors[SIDE_BY_SIDE];
    arc curves[SIDE_BY_SIDE * RAYS_PER_LOOK];
    arc_hit hits[SIDE_BY_SIDE * RAYS_PER_LOOK];
    scene world;
} group;

static void run_group(group *g, int count)
{
    for (;;) {
        int rays = 0;
        for (locomotion *l = g->vectors; l < g->vectors + count; l++) {
            if (advance(l)) {
                l->sights = &g->hits[rays];
                rays += aim_look(l, l->frame, &g->curves[rays]);
            }
        }
        if (rays == 0) {
            return;
        }
        cast_rays(g->vectors, g->curves, g->hits, rays);
    }
}

static void run(const lt_tile *tile)
{
    void *state, *memory = allocate_state(tile, sizeof(group), &state);
    if (!memory) {
        return;
    }
    group *g = state;
    scene_read(&g->world, tile, TABLE_scene);
    /* Rays that are cast together have as many chords. */
    const int most =
        tile->batch->params[LANES_PARAM(params, ray_sample_count)].stride ? 1 : SIDE_BY_SIDE;
    for (int first = 0; first < tile->count && lt_keep_going(tile);) {
        const bool is_first = first == 0;
        int count = 0;
        for (; count < most && first < tile->count; count++, first += LT_LANES) {
            int left = tile->count - first;
            start(&g->vectors[count], (lt_lanes){tile, first, left < LT_LANES ? left : LT_LANES},
                  &g->world, is_first);
        }
        run_group(g, count);
        for (int i = 0; i < count; i++) {
            write_metrics(&g->vectors[i]);
        }
    }
    free(memory);
}

LT_DEFINE_STEPPER(rig, run, PARAMS, METRICS, TRACES, TABLES);
