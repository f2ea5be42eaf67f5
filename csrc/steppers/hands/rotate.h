/* Step the hands' rotations. Included by kernel.h.
 *
 * A step is one long chain of dependent operations. It is cut into passes over the whole tile,
 * each short enough for the processor to have several vectors in flight. */

static void restart_rotations(hand_run *run, const hand_start *start)
{
    const lane_picks picks = start_picks(&run->scores, start);
    quat error = quat_pick(&picks, start->to_target.turn);
    for (int v = 0; v < run->scores.vectors; v++) {
        rotating *r = &run->rotations[v];
        r->error = error;
        r->stride = v3_scale(vf_set((float)run->scores.h), v3_set(start->angular_velocity));
        law_restart(&r->mover.law, rotation_error(error));
    }
}

LT_INLINE void turn_targets(hand_run *run, int64_t k)
{
    quat turn = quat_pick(&run->scores.picks, run->scores.steps[k].turn);
    for (rotating *r = run->rotations, *end = r + run->scores.vectors; r < end; r++) {
        r->error = quat_mul(turn, r->error);
    }
}

LT_INLINE void apply_torques(hand_run *run, int64_t k, bool with_limits)
{
    for (rotating *r = run->rotations, *end = r + run->scores.vectors; r < end; r++) {
        hand_step step = mover_step(&r->mover, rotation_error(r->error), r->stride, with_limits);
        r->stride = step.stride;
        if (with_limits && run->scores.counts_limits) {
            note_limit(run, k, (int)(r - run->rotations), step.limited);
        }
    }
}

LT_INLINE void turn_hands(hand_run *run)
{
    for (rotating *r = run->rotations, *end = r + run->scores.vectors; r < end; r++) {
        r->error = quat_mul(r->error, quat_of_turn(r->stride, -1));
    }
}

/* Score step k, and in the same pass turn the target for the step after. */
LT_INLINE void score_and_turn_targets(hand_run *run, int64_t k, bool shakes)
{
    quat turn = quat_pick(&run->scores.picks, run->scores.steps[k + 1].turn);
    const shake_filter filter = run->scores.filter;
    rotation_scores *scores = run->scores.rotations;
    for (rotating *r = run->rotations, *end = r + run->scores.vectors; r < end; r++, scores++) {
        quat error = r->error;
        score_angle(scores, error);
        r->error = quat_mul(turn, error);
        if (shakes) {
            shake_add(&scores->shake, filter, &r->stride, 1);
        }
    }
}

static void score_rotations(hand_run *run, int64_t k)
{
    for (int v = 0; v < run->scores.vectors; v++) {
        score_rotation(&run->scores, v, k, run->rotations[v].error, run->rotations[v].stride);
    }
}

static void rotate(hand_run *run, int64_t start, int64_t stop)
{
    const hand_scores *s = &run->scores;
    bool is_turned = false;
    for (int64_t k = start; k < stop; k++) {
        if (!is_turned) {
            turn_targets(run, k);
        }
        if (run->any_cap || (LAW_HAS_LIMIT && s->counts_limits)) {
            apply_torques(run, k, true);
        } else {
            apply_torques(run, k, false);
        }
        turn_hands(run);
        is_turned = k + 1 < stop && !s->frames && !s->targets;
        if (!is_turned) {
            score_rotations(run, k);
        } else if (s->angle_shakes) {
            score_and_turn_targets(run, k, true);
        } else {
            score_and_turn_targets(run, k, false);
        }
    }
    for (int v = 0; v < s->vectors; v++) {
        run->rotations[v].error = quat_renormalize(run->rotations[v].error);
    }
}
