/* The player's stick and button: read from the table, or worked by a reflex in each lane. */

typedef struct {
    vf move;
    vmask held, pressed;
} pad;

/* What the reflex can feel. */
typedef struct {
    vmask on_ground, on_wall;
    vf wall_side; /* 1 for a wall on the right, -1 on the left */
} senses;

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

LT_INLINE pad pad_of(const lane_picks *picks, const pad_step *step)
{
    return (pad){vf_pick(picks, &step->move), vf_is_on(vf_pick(picks, &step->jump)),
                 vf_is_on(vf_pick(picks, &step->jump_pressed))};
}
