/* Overshoot and settling time: the target jumps 0.1 m sideways from a hand at rest, with no
 * gravity and a still rig. Included by kernel.h. */

#define JUMP 0.1f
#define SETTLED (0.02f * JUMP)
#define AT_REST (1e-6f * JUMP)
#define STEPS_AT_REST 32
#define LONGEST_SETTLING 60.0 /* s; a hand is watched for twice this */

/* Returns the lanes that are stable. */
static vmask prepare_jump(const lt_tile *tile, int first, law *l)
{
    vf stable = vf_zero();
    for (int lane = 0; lane < LT_LANES; lane++) {
        params p;
        lt_read_params(tile, first + lane, &p, sizeof p);
        p.gravity = p.rig_velocity_x = p.rig_velocity_y = p.rig_velocity_z = 0;
        hand_world world = world_of(&p, 1 / tile->batch->rate, false);
        vf_put(&stable, lane, law_prepare(l, lane, &p, &world));
    }
    return vf_is_on(stable);
}

static void respond_to_jump(const lt_tile *tile, int first)
{
    law l = {0};
    vmask moving = prepare_jump(tile, first, &l);
    vec3 error = {vf_set(JUMP), vf_zero(), vf_zero()}, stride = v3_zero();
    law_restart(&l, position_error(error));

    /* A lane's figures are final once it rests, however long its neighbours go on. */
    vf beyond = vf_zero(), last_unsettled = vf_zero();
    double rate = tile->batch->rate;
    for (int step = 0; vm_any(moving) && step < 2 * LONGEST_SETTLING * rate;) {
        vmask moved = vm_none();
        for (int i = 0; i < STEPS_AT_REST; i++) {
            stride = position_step(&l, error, stride).stride;
            error = v3_sub(error, stride);
            step++;
            vf distance = vf_abs(error.x);
            vmask unsettled = vm_and_not(moving, vf_le(distance, vf_set(SETTLED)));
            last_unsettled = vf_select(unsettled, vf_set((float)step), last_unsettled);
            beyond =
                vf_select(vm_and(moving, vf_gt(vf_neg(error.x), beyond)), vf_neg(error.x), beyond);
            moved = vm_or(moved, vm_and_not(moving, vf_le(distance, vf_set(AT_REST))));
        }
        moving = moved;
        if (step % (1024 * STEPS_AT_REST) == 0 && !lt_keep_going(tile)) {
            return;
        }
    }
    for (int lane = 0; lane < LT_LANES && first + lane < tile->count; lane++) {
        double settling = (vf_get(&last_unsettled, lane) + 1) / rate;
        lt_write_metric(tile, METRIC_overshoot, first + lane, vf_get(&beyond, lane) / JUMP);
        lt_write_metric(tile, METRIC_settling_time, first + lane,
                        settling <= LONGEST_SETTLING ? settling : INFINITY);
    }
}
