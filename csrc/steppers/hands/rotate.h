/* Step the hands' rotations. Included by kernel.h.
 *
 * A step is one long chain of dependent operations. It is cut into passes over the whole tile,
 * each short enough for the processor to have several vectors in flight. */

static void restart_rotations(hand_run *run, const hand_start *start)
{
    quat error = quat_set(start->to_target.turn);
    for (int v = 0; v < run->vectors; v++) {
        rotating *r = &run->rotations[v];
        r->error = error;
        r->stride = v3_scale(vf_set((float)run->h), v3_set(start->angular_velocity));
        law_restart(&r->law, (hand_error){error.v, quat_log_scale(error)});
    }
}

LT_INLINE void turn_targets(hand_run *run, int64_t k)
{
    quat turn = quat_set(run->steps[k].turn);
    for (rotating *r = run->rotations, *end = r + run->vectors; r < end; r++) {
        r->error = quat_mul(turn, r->error);
    }
}

LT_INLINE void apply_torques(hand_run *run, int64_t k, bool with_limits)
{
    vmask *limited = run->limited[k % BLOCK];
    for (rotating *r = run->rotations, *end = r + run->vectors; r < end; r++, limited++) {
        hand_error error = {r->error.v, quat_log_scale(r->error)};
        hand_step step = law_accelerate(&r->law, error, r->stride);
        if (with_limits) {
            step.stride = v3_limit(step.stride, r->cap, &step.limited);
        }
        step = law_constrain(&r->law, error, step);
        r->stride = step.stride;
        if (with_limits) {
            *limited = vm_or(*limited, step.limited);
        }
    }
}

LT_INLINE void turn_hands(hand_run *run)
{
    for (rotating *r = run->rotations, *end = r + run->vectors; r < end; r++) {
        r->error = quat_mul(r->error, quat_of_turn(r->stride, -1));
    }
}

LT_INLINE void score_angle(rotating *r, quat error)
{
    vf angle2 = quat_angle2(error);
    r->angle2.recent = vf_add(r->angle2.recent, angle2);
    r->worst2 = vf_max(r->worst2, angle2);
}

static void trace_rotation(const hand_run *run, int v, int64_t row, const quat *error)
{
    for (int lane = 0; lane < lanes_in(run, v); lane++) {
        int set = v * LT_LANES + lane;
        double e[4], *rotation = lt_trace_at(run->tile, TRACE_rotation, set, (size_t)row);
        quat_get(error, lane, e);
        double sine2 = e[0] * e[0] + e[1] * e[1] + e[2] * e[2];
        lt_compose(e, -1, run->targets[row].rotation, 1, rotation);

        /* The row before is NaN if it was lost, and then either sign will do. */
        double agreement = 0, length = sqrt(sine2 + e[3] * e[3]);
        for (int i = 0; row > 0 && i < 4; i++) {
            agreement += rotation[i] * rotation[i - 4];
        }
        for (int i = 0; i < 4; i++) {
            rotation[i] /= agreement < 0 ? -length : length;
        }
        *lt_trace_at(run->tile, TRACE_angle_error, set, (size_t)row) =
            2 * atan2(sqrt(sine2), fabs(e[3])) * DEGREES;
    }
    trace_velocity(run, TRACE_angular_velocity, v, row, &run->rotations[v].stride);
}

/* Score step k as it is drawn in each frame that shows it. */
static void show_rotations(hand_run *run, int64_t k)
{
    for (int64_t row = run->first_frames[k]; row < run->first_frames[k + 1]; row++) {
        const hand_frame *frame = &run->frames[row];
        for (int v = 0; frame->history >= 0 && v < run->vectors; v++) {
            rotating *r = &run->rotations[v];
            quat error = quat_mul(quat_set(frame->since_step.turn), r->error);
            vf rewind = vf_mul(r->interpolation, vf_set(frame->rewind));
            error = quat_mul(error, quat_exp(v3_scale(rewind, shortest_turn(r->stride)), 1));
            score_angle(r, error);
            if (run->targets) {
                trace_rotation(run, v, row, &error);
            }
        }
    }
}

/* Score step k, and in the same pass turn the target for the step after. */
LT_INLINE void score_and_turn_targets(hand_run *run, int64_t k)
{
    quat turn = quat_set(run->steps[k + 1].turn);
    for (rotating *r = run->rotations, *end = r + run->vectors; r < end; r++) {
        quat error = r->error;
        score_angle(r, error);
        r->error = quat_mul(turn, error);
    }
}

static void score_rotations(hand_run *run, int64_t k)
{
    for (int v = 0; v < run->vectors; v++) {
        score_angle(&run->rotations[v], run->rotations[v].error);
        if (run->targets) {
            trace_rotation(run, v, k, &run->rotations[v].error);
        }
    }
}

static void rotate(hand_run *run, int64_t start, int64_t stop)
{
    bool is_turned = false;
    for (int64_t k = start; k < stop; k++) {
        if (!is_turned) {
            turn_targets(run, k);
        }
        if (run->any_cap || run->counts_limits) {
            apply_torques(run, k, true);
        } else {
            apply_torques(run, k, false);
        }
        turn_hands(run);
        is_turned = k + 1 < stop && !run->frames && !run->targets;
        if (is_turned) {
            score_and_turn_targets(run, k);
        } else if (run->frames) {
            show_rotations(run, k);
        } else {
            score_rotations(run, k);
        }
    }
    for (int v = 0; v < run->vectors; v++) {
        run->rotations[v].error = quat_renormalize(run->rotations[v].error);
    }
}
