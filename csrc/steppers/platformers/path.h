/* What every 2D body is scored on: its path, its jumps and its goal. Define `params`, with
 * TRIAL_PARAMS among its lanes, before including this. */
#include <stdio.h>

typedef struct {
    vec2 origin, take_off;
    vmask in_jump, lifted;
    vf top, jump_apex, jump_range, take_off_step, apex_steps, goal_step;
    vsum airborne;
} path_scores;

typedef struct {
    vec2 from, to;
    vf rise; /* the vertical velocity that it ends with */
    vmask touches;
    vmask jumped, supported; /* it took off in this step; it is on something that ends a jump */
} path_step;

static inline path_scores path_from(vec2 origin)
{
    return (path_scores){.origin = origin, .top = origin.y, .goal_step = vf_set(INFINITY)};
}

/* False, and the run is refused, if any body `is_inside` the terrain, by `depth`. */
static inline bool accept_start(lt_lanes lanes, vmask is_inside, vf depth)
{
    vf flags = vf_count(is_inside);
    for (int lane = 0; lane < LT_LANES && lane < lanes.count; lane++) {
        if (vf_get(&flags, lane) != 0) {
            char reason[LT_REASON_SIZE];
            snprintf(reason, sizeof reason, "the body starts %.0f mm inside the terrain",
                     1000 * vf_get(&depth, lane));
            lt_refuse(lanes.tile, lanes.first + lane, reason);
            return false;
        }
    }
    return true;
}

/* By the step's bounds and not its end, so that a fast body cannot skip a thin goal. */
LT_INLINE vmask meets_goal(const params *p, vec2 from, vec2 to)
{
    vmask across = vm_and(vf_ge(vf_max(from.x, to.x), p->goal_left),
                          vf_le(vf_min(from.x, to.x), p->goal_right));
    vmask up = vm_and(vf_ge(vf_max(from.y, to.y), p->goal_bottom),
                      vf_le(vf_min(from.y, to.y), p->goal_top));
    return vm_and(across, up);
}

LT_INLINE void score_path(path_scores *s, const lt_batch *batch, const params *p, size_t k,
                          path_step step)
{
    vf done = vf_set((float)(k + 1));
    s->top = vf_max(s->top, step.to.y);
    s->airborne.recent = vf_add(s->airborne.recent, vf_count(vm_not(step.touches)));
    s->in_jump = vm_or(s->in_jump, step.jumped);
    if (vm_any(s->in_jump)) {
        s->take_off = v2_select(step.jumped, step.from, s->take_off);
        s->take_off_step = vf_select(step.jumped, vf_set((float)k), s->take_off_step);
        vec2 flown = v2_select(s->in_jump, v2_sub(step.to, s->take_off), v2_zero());
        /* Of jumps that are equal but for rounding, and of a level top, the first counts. */
        vmask higher = vf_gt(flown.y, vf_add(s->jump_apex, vf_set(1e-5f)));
        s->apex_steps = vf_select(higher, vf_sub(done, s->take_off_step), s->apex_steps);
        s->jump_apex = vf_max(s->jump_apex, flown.y);
        s->jump_range = vf_max(s->jump_range, vf_abs(flown.x));
        /* A slow take-off needs several steps to clear the skin. */
        s->lifted = vm_or(vm_and_not(s->lifted, step.jumped), vm_not(step.supported));
        vmask over = vm_and(step.supported, vm_or(s->lifted, vf_le(step.rise, vf_zero())));
        s->in_jump = vm_and_not(s->in_jump, over);
    }
    if (batch->metrics[METRIC_goal_time] || batch->metrics[METRIC_goal_reached]) {
        s->goal_step =
            vf_select(meets_goal(p, step.from, step.to), vf_min(s->goal_step, done), s->goal_step);
    }
}

/* Call every STEPS_PER_CHECK steps, and after the last. False if the run has been stopped. */
static bool path_goes_on(path_scores *s, lt_lanes lanes, const neighbourhood *level)
{
    vsum_flush(&s->airborne);
    if (level->overflowed >= 0) {
        char reason[LT_REASON_SIZE];
        snprintf(reason, sizeof reason,
                 "the terrain has %d or more edges within one step of the body", MOST_NEARBY_EDGES);
        lt_refuse(lanes.tile, lanes.first + level->overflowed, reason);
    }
    return lt_keep_going(lanes.tile);
}

static inline void write_path(const path_scores *s, lt_lanes lanes, vec2 end)
{
    const lt_batch *batch = lanes.tile->batch;
    lanes_write_metric(lanes, METRIC_distance, vf_sub(end.x, s->origin.x));
    lanes_write_metric(lanes, METRIC_apex, vf_sub(s->top, s->origin.y));
    lanes_write_metric(lanes, METRIC_jump_apex, s->jump_apex);
    lanes_write_metric(lanes, METRIC_jump_range, s->jump_range);
    for (int lane = 0; lane < lanes.count; lane++) {
        int set = lanes.first + lane;
        double goal_step = vf_get(&s->goal_step, lane), apex_steps = vf_get(&s->apex_steps, lane);
        lt_write_metric(lanes.tile, METRIC_time_to_apex, set, apex_steps / batch->rate);
        lt_write_metric(lanes.tile, METRIC_air_time, set, s->airborne.total[lane] / batch->rate);
        lt_write_metric(lanes.tile, METRIC_goal_reached, set, isfinite(goal_step) != 0);
        lt_write_metric(lanes.tile, METRIC_goal_time, set, goal_step / batch->rate);
        batch->diverged[lanes.tile->first + (size_t)set] =
            !isfinite(vf_get(&end.x, lane) + vf_get(&end.y, lane));
    }
}
