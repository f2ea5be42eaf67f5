/* The metrics and traces that both climbers give. Included after rig.h. */

#define SHORTEST_FLIGHT 0.1f /* s; hands that touch again sooner have only flickered */
#define GROUNDED_HOLD 0.1f   /* for sag, a hold with the body on the ground counts this much */

/* What one step leaves. */
typedef struct {
    vec3 hands[HANDS];
    vf target_heights[HANDS]; /* above the rig's origin */
    vmask touching[HANDS], body_touching;
    vf slip;
} climb_outcome;

/* Speeds are squared. */
typedef struct {
    vf free_steps; /* since a hand last touched */
    vf at_grip, at_release, fastest;
    vmask is_pending, has_launched;
} launches;

typedef struct {
    vec3 origin;                 /* the rig's start, moved along by the steps that do not count */
    vec3 velocity, acceleration; /* of the rig, in the last step */
    int history;                 /* steps in a row that counted, up to 2 */
    double steps;
    launches launches;
    vmask was_hanging, diverged;
    vf peak_speed2, apex, peak_acceleration2, peak_jerk2;
    vf hold, hold_sag, longest_hold, sag;
    vsum speed, airborne, wobble2, wobble_steps, slip;
} climb_scores;

static void scores_init(climb_scores *s, const climber *c)
{
    *s = (climb_scores){.origin = c->position, .launches.free_steps = vf_set(1e9f)};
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

/* A later launch counts only if the hands added speed, as they may just have brushed a wall. */
LT_INLINE void count_launch(launches *l, vmask lanes)
{
    lanes = vm_and(lanes, l->is_pending);
    vmask gains = vf_gt(l->at_release, vf_max(l->at_grip, l->fastest));
    l->fastest =
        vf_select(vm_and(lanes, vm_or(gains, vm_not(l->has_launched))), l->at_release, l->fastest);
    l->has_launched = vm_or(l->has_launched, lanes);
    l->is_pending = vm_and_not(l->is_pending, lanes);
}

LT_INLINE void watch_launches(launches *l, vmask touching, vf speed2, bool scored, float rate)
{
    vmask was_free = vf_ge(l->free_steps, vf_set(SHORTEST_FLIGHT * rate));
    vmask lets_go = vm_not(vm_or(touching, vf_is_on(l->free_steps)));
    count_launch(l, was_free);
    l->at_grip = vf_select(was_free, speed2, l->at_grip);
    l->at_release = vf_select(lets_go, speed2, l->at_release);
    l->is_pending = vm_and_not(scored ? vm_or(l->is_pending, lets_go) : l->is_pending, touching);
    l->free_steps = vf_select(touching, vf_zero(), vf_add(l->free_steps, vf_set(1.0f)));
}

/* A body that the hands fail to lift is on the ground, and has sagged the most. */
LT_INLINE void score_sag(climb_scores *s, vmask holding, vmask on_ground, vf sag)
{
    const vf one = vf_set(1.0f);
    vmask hanging = vm_and_not(holding, on_ground);
    vmask changed = vm_or(vm_and_not(hanging, s->was_hanging), vm_and(on_ground, s->was_hanging));
    s->was_hanging = hanging;
    s->hold = vf_select(holding, vf_select(changed, one, vf_add(s->hold, one)), vf_zero());

    /* A mean that weighs step n by about n^4: a settled hold's last value, a swinging one's middle.
     */
    vf share = vf_div(vf_set(5.0f), vf_add(vf_max(s->hold, one), vf_set(4.0f)));
    sag = vf_select(on_ground, vf_max(sag, vf_zero()), sag);
    s->hold_sag = vf_fma(share, vf_sub(sag, s->hold_sag), s->hold_sag);
    vf length = vf_mul(s->hold, vf_select(on_ground, vf_set(GROUNDED_HOLD), one));
    s->sag = vf_select(vf_gt(length, s->longest_hold), s->hold_sag, s->sag);
    s->longest_hold = vf_max(s->longest_hold, length);
}

LT_INLINE void score_holds(climb_scores *s, const climber *c, const climb_step *step,
                           const climb_outcome *out, vf speed2)
{
    vmask any_still = vm_none(), any_moving = vm_none();
    vf sag = vf_zero();
    for (int side = 0; side < HANDS; side++) {
        vmask still = vf_le(vf_pick(&c->picks, &step->hands[side].speed), c->p.still_speed);
        any_still = vm_or(any_still, vm_and(out->touching[side], still));
        any_moving = vm_or(any_moving, vm_and_not(out->touching[side], still));
        vf target = vf_add(c->position.y, out->target_heights[side]);
        sag = vf_add(sag,
                     vf_select(out->touching[side], vf_sub(out->hands[side].y, target), vf_zero()));
    }
    s->wobble2.recent = vf_add(s->wobble2.recent, vf_select(any_still, speed2, vf_zero()));
    s->wobble_steps.recent = vf_add(s->wobble_steps.recent, vf_count(any_still));

    sag = vf_select(vm_and(out->touching[LEFT], out->touching[RIGHT]), vf_mul(vf_set(0.5f), sag),
                    sag);
    score_sag(s, vm_and_not(any_still, any_moving), out->body_touching, sag);
}

/* `move` is the rig's in this step, taken before rounding to the world's coarser grid. */
LT_INLINE void score_step(climb_scores *s, const climber *c, const climb_step *step,
                          const climb_outcome *out, vec3 move)
{
    vmask touching = vm_or(out->touching[LEFT], out->touching[RIGHT]);
    watch_launches(&s->launches, touching, v3_length2(climber_velocity(c)), step->scored > 0,
                   c->rate);
    watch_speed(s, climber_velocity(c));
    if (!step->scored) {
        s->origin = v3_add(s->origin, move);
        s->history = 0;
        s->hold = vf_zero();
        return;
    }
    vec3 velocity = v3_scale(vf_set(c->rate), move);
    vf speed2 = v3_length2(velocity);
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
    count_launch(&s->launches, vm_all());
    lanes_write_metric(lanes, METRIC_launch_speed, vf_sqrt(s->launches.fastest));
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
    vec3 head = v3_add(c->position, v3_pick(&c->picks, c->steps[k].head)),
         velocity = climber_velocity(c);
    lanes_trace(c->lanes, TRACE_position, k, &c->position);
    lanes_trace(c->lanes, TRACE_velocity, k, &velocity);
    lanes_trace(c->lanes, TRACE_head_position, k, &head);
    lanes_trace_flag(c->lanes, TRACE_body_touching, k, out->body_touching);
    for (int side = 0; side < HANDS; side++) {
        lanes_trace(c->lanes, TRACE_left_position + side, k, &out->hands[side]);
        lanes_trace_flag(c->lanes, TRACE_left_touching + side, k, out->touching[side]);
    }
}
