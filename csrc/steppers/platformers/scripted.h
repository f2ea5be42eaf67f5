/* A pilot who reads the pad from a table, or works it by a reflex in each lane. */

typedef struct {
    vf heading;
    vf on_ground, off_edge, on_wall, since_press; /* in steps */
    vmask walked_off; /* it has been on the ground since its last jump */
} reflex;

static inline reflex reflex_start(const params *p)
{
    return (reflex){p->input_move, vf_zero(), vf_zero(), vf_zero(), vf_set(INFINITY), vm_none()};
}

/* Count the steps for which `state` has held. True once it has held for `delay` seconds. */
LT_INLINE vmask has_lasted(vf *steps, vmask state, vf delay, float rate)
{
    vmask due = vm_and(state, vf_ge(*steps, vf_fma(delay, vf_set(rate), vf_set(-1e-3f))));
    *steps = vf_select(vm_and_not(state, due), vf_add(*steps, vf_set(1.0f)), vf_zero());
    return due;
}

LT_INLINE pad react(reflex *r, const params *p, senses felt, float rate)
{
    /* Flags lag: the step after a jump still reports what was jumped from. */
    r->since_press = vf_add(r->since_press, vf_set(1.0f));
    vmask settled = vf_gt(r->since_press, vf_set(1.0f));
    vmask on_ground = vm_and(settled, felt.on_ground),
          on_wall = vm_and_not(vm_and(settled, felt.on_wall), on_ground);
    r->walked_off = vm_or(r->walked_off, on_ground);

    vmask from_wall = has_lasted(&r->on_wall, on_wall, p->input_wall_delay, rate);
    vmask pressed =
        vm_or(from_wall, has_lasted(&r->on_ground, on_ground, p->input_ground_delay, rate));
    pressed = vm_or(pressed, has_lasted(&r->off_edge, vm_and_not(r->walked_off, on_ground),
                                        p->input_edge_delay, rate));
    r->walked_off = vm_and_not(r->walked_off, pressed);
    r->since_press = vf_select(pressed, vf_zero(), r->since_press);

    vf move = vf_select(from_wall, vf_mul(felt.wall_side, p->input_toward),
                        vf_select(on_wall, felt.wall_side, r->heading));
    r->heading = vf_select(from_wall, vf_mul(felt.wall_side, p->input_steer_back), r->heading);
    vmask held = vf_lt(r->since_press, vf_fma(p->input_hold_time, vf_set(rate), vf_set(-1e-3f)));
    return (pad){move, held, pressed};
}

typedef struct {
    size_t steps;
    vmask active;
    const pad_step *script;
    lane_picks picks;
    bool reactive;
    float rate;
    reflex reflex;
} pilot;

static body_start pilot_start(pilot *pi, lt_lanes lanes, const params *p)
{
    const lt_batch *batch = lanes.tile->batch;
    *pi = (pilot){.steps = batch->tables[TABLE_steps].rows,
                  .active = vm_all(),
                  .script = batch->tables[TABLE_steps].data,
                  .picks = picks_of(lanes.tile, TABLE_steps),
                  .reactive = vf_get(&p->input_reactive, 0) > 0,
                  .rate = (float)batch->rate,
                  .reflex = reflex_start(p)};
    const player_start *start = batch->tables[TABLE_start].data;
    const lane_picks picks = picks_of(lanes.tile, TABLE_start);
    return (body_start){v2_pick(&picks, start->position), v2_set(start->velocity),
                        start->placed != 0};
}

LT_INLINE pad pilot_pad(pilot *pi, const params *p, size_t k, senses felt)
{
    if (pi->reactive) {
        return react(&pi->reflex, p, felt, pi->rate);
    }
    const pad_step *step = &pi->script[k];
    return (pad){vf_pick(&pi->picks, &step->move), vf_is_on(vf_pick(&pi->picks, &step->jump)),
                 vf_is_on(vf_pick(&pi->picks, &step->jump_pressed))};
}

static inline void pilot_write(const pilot *pi, lt_lanes lanes)
{
    (void)pi;
    (void)lanes;
}
