/* The metrics and traces that both climbers give. Included after rig.h. */

/* What one step leaves. */
typedef struct {
    vec3 hands[HANDS];
    vf target_heights[HANDS]; /* above the rig's origin */
    vmask touching[HANDS], body_touching;
    vf slip;
} climb_outcome;

typedef struct {
    vec3 origin;                 /* the rig's start, moved along by the steps that do not count */
    vec3 velocity, acceleration; /* of the rig, in the last step */
    int history;                 /* steps in a row that counted, up to 2 */
    double steps;
    vmask was_touching, launched, diverged;
    vf launch_speed2, peak_speed2, apex, peak_acceleration2, peak_jerk2;
    vf hold, longest_hold, sag;
    vsum speed, airborne, wobble2, wobble_steps, slip;
} climb_scores;

static void scores_init(climb_scores *s, const climber *c)
{
    *s = (climb_scores){.origin = c->position};
}

LT_INLINE void watch_speed(climb_scores *s, vec3 velocity)
{
    vmask sane = vf_le(v3_length2(velocity), vf_set(DIVERGED_SPEED * DIVERGED_SPEED));
    s->diverged = vm_or(s->diverged, vm_not(sane));
}

LT_INLINE void score_comfort(climb_scores *s, vec3 velocity, float rate)
{
    vec3 acceleration = v3_scale(vf_set(rate), v3_sub(velocity, s->velocity));
    if (s->history >= 1) {
        s->peak_acceleration2 = vf_max(s->peak_acceleration2, v3_length2(acceleration));
    }
    if (s->history >= 2) {
        vec3 jerk = v3_scale(vf_set(rate), v3_sub(acceleration, s->acceleration));
        s->peak_jerk2 = vf_max(s->peak_jerk2, v3_length2(jerk));
    }
    s->velocity = velocity;
    s->acceleration = acceleration;
    s->history += s->history < 2;
}

LT_INLINE void score_holds(climb_scores *s, const climber *c, const climb_step *step,
                           const climb_outcome *out, vf speed2)
{
    vmask any_still = vm_none(), any_moving = vm_none();
    vf sag = vf_zero();
    for (int side = 0; side < HANDS; side++) {
        vmask still = vf_le(vf_set(step->hands[side].speed), c->p.still_speed);
        any_still = vm_or(any_still, vm_and(out->touching[side], still));
        any_moving = vm_or(any_moving, vm_and_not(out->touching[side], still));
        vf target = vf_add(c->position.y, out->target_heights[side]);
        sag = vf_add(sag,
                     vf_select(out->touching[side], vf_sub(out->hands[side].y, target), vf_zero()));
    }
    s->wobble2.recent = vf_add(s->wobble2.recent, vf_select(any_still, speed2, vf_zero()));
    s->wobble_steps.recent = vf_add(s->wobble_steps.recent, vf_count(any_still));

    vmask hanging = vm_and_not(any_still, vm_or(any_moving, out->body_touching));
    s->hold = vf_select(hanging, vf_add(s->hold, vf_set(1.0f)), vf_zero());
    sag = vf_select(vm_and(out->touching[LEFT], out->touching[RIGHT]), vf_mul(vf_set(0.5f), sag),
                    sag);
    s->sag = vf_select(vf_gt(s->hold, s->longest_hold), sag, s->sag);
    s->longest_hold = vf_max(s->longest_hold, s->hold);
}

/* `move` is the rig's in this step, taken before rounding to the world's coarser grid. */
LT_INLINE void score_step(climb_scores *s, const climber *c, const climb_step *step,
                          const climb_outcome *out, vec3 move)
{
    vmask touching = vm_or(out->touching[LEFT], out->touching[RIGHT]);
    vmask launching = vm_and_not(s->was_touching, vm_or(touching, s->launched));
    s->was_touching = touching;
    watch_speed(s, climber_velocity(c));
    if (!step->scored) {
        s->origin = v3_add(s->origin, move);
        s->history = 0;
        s->hold = vf_zero();
        return;
    }
    vec3 velocity = v3_scale(vf_set(c->rate), move);
    vf speed2 = v3_length2(velocity);
    s->launch_speed2 = vf_select(launching, v3_length2(climber_velocity(c)), s->launch_speed2);
    s->launched = vm_or(s->launched, launching);
    s->peak_speed2 = vf_max(s->peak_speed2, speed2);
    s->apex = vf_max(s->apex, vf_sub(c->position.y, s->origin.y));
    s->speed.recent = vf_add(s->speed.recent, vf_sqrt(speed2));
    s->airborne.recent =
        vf_add(s->airborne.recent, vf_count(vm_not(vm_or(touching, out->body_touching))));
    s->slip.recent = vf_add(s->slip.recent, out->slip);
    s->steps++;
    score_comfort(s, velocity, c->rate);
    score_holds(s, c, step, out, speed2);
}

static void scores_flush(climb_scores *s)
{
    vsum *const sums[] = {&s->speed, &s->airborne, &s->wobble2, &s->wobble_steps, &s->slip};
    for (int i = 0; i < LT_COUNT(sums); i++) {
        vsum_flush(sums[i]);
    }
}

/* Call after step k. False if there is no reason to go on. */
LT_INLINE bool scores_go_on(climb_scores *s, const climber *c, size_t k)
{
    if ((k + 1) % STEPS_PER_CHECK != 0) {
        return true;
    }
    scores_flush(s);
    bool tracing = c->lanes.tile->batch->traces[0] != NULL;
    return lt_keep_going(c->lanes.tile) && (tracing || vm_any(vm_not(s->diverged)));
}

static void scores_write(climb_scores *s, const climber *c)
{
    lt_lanes lanes = c->lanes;
    scores_flush(s);
    vec3 covered = v3_sub(c->position, s->origin);
    s->diverged = vm_or(s->diverged, vm_not(vf_lt(v3_length2(covered), vf_set(INFINITY))));
    covered.y = vf_zero();
    lanes_write_metric(lanes, METRIC_launch_speed, vf_sqrt(s->launch_speed2));
    lanes_write_metric(lanes, METRIC_peak_speed, vf_sqrt(s->peak_speed2));
    lanes_write_metric(lanes, METRIC_apex, s->apex);
    lanes_write_metric(lanes, METRIC_distance, v3_length(covered));
    lanes_write_metric(lanes, METRIC_sag, s->sag);
    lanes_write_metric(lanes, METRIC_peak_acceleration, vf_sqrt(s->peak_acceleration2));
    lanes_write_metric(lanes, METRIC_peak_jerk, vf_sqrt(s->peak_jerk2));

    const lt_tile *tile = lanes.tile;
    vf diverged = vf_count(s->diverged);
    for (int lane = 0; lane < lanes.count; lane++) {
        int set = lanes.first + lane;
        double wobble2 = s->wobble2.total[lane] / fmax(s->wobble_steps.total[lane], 1);
        lt_write_metric(tile, METRIC_mean_speed, set, s->speed.total[lane] / fmax(s->steps, 1));
        lt_write_metric(tile, METRIC_air_time, set, s->airborne.total[lane] / tile->batch->rate);
        lt_write_metric(tile, METRIC_wobble, set, sqrt(wobble2));
        lt_write_metric(tile, METRIC_slip, set, s->slip.total[lane]);
        tile->batch->diverged[tile->first + (size_t)set] = vf_get(&diverged, lane) > 0;
    }
}

static void trace_climber(const climber *c, size_t k, const climb_outcome *out)
{
    vec3 head = v3_add(c->position, v3_set(c->steps[k].head)), velocity = climber_velocity(c);
    lanes_trace(c->lanes, TRACE_position, k, &c->position);
    lanes_trace(c->lanes, TRACE_velocity, k, &velocity);
    lanes_trace(c->lanes, TRACE_head_position, k, &head);
    lanes_trace_flag(c->lanes, TRACE_body_touching, k, out->body_touching);
    for (int side = 0; side < HANDS; side++) {
        lanes_trace(c->lanes, TRACE_left_position + side, k, &out->hands[side]);
        lanes_trace_flag(c->lanes, TRACE_left_touching + side, k, out->touching[side]);
    }
}
