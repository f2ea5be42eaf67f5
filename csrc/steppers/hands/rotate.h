/* Step the hands' rotations. Included by kernel.h.
 *
 * A step is one long chain of dependent operations. It is cut into passes over the whole tile,
 * each short enough for the processor to have several vectors in flight. */

static void restart_rotations(hand_run *run, const hand_start *start)
{
    const lane_picks picks = start_picks(&run->scores, start);
    quat error = quat_pick(&picks, start->to_target.turn);
    run->is_turned = false;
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
        r->error = quat_turn_before(turn, quat_load(&r->error));
    }
}

LT_INLINE void apply_torques(hand_run *run, int vectors, int64_t k, mover_kind kind)
{
    for (rotating *r = run->rotations, *end = r + vectors; r < end; r++) {
        hand_error error = rotation_error((quat){r->error.v, vf_load(&r->error.w)});
        hand_step step = mover_step(&r->mover, error, r->stride, kind);
        r->stride = step.stride;
        r->stride2 = v3_length2(step.stride);
        if (kind == TURNS_CAPPED && run->scores.counts_limits) {
            note_limit(run, k, (int)(r - run->rotations), step.limited);
        }
    }
}

LT_INLINE void turn_hand(rotating *r)
{
    quat back = quat_of_measured_turn(r->stride, vf_load(&r->stride2), -1);
    r->error = quat_turn_after(quat_load(&r->error), back);
}

LT_INLINE void turn_hands(hand_run *run)
{
    for (rotating *r = run->rotations, *end = r + run->scores.vectors; r < end; r++) {
        turn_hand(r);
    }
}

/* Score step k, and in the same pass turn the target for the step after. */
LT_INLINE void score_and_turn_targets(hand_run *run, int vectors, int64_t k, bool keeps_worst,
                                      bool shakes, bool ends_block)
{
    quat turn = quat_pick(&run->scores.picks, run->scores.steps[k + 1].turn);
    const shake_filter filter = run->scores.filter;
    rotation_scores *scores = run->scores.rotations;
    for (rotating *r = run->rotations, *end = r + vectors; r < end; r++, scores++) {
        quat error = quat_load(&r->error);
        score_angle(scores, error, keeps_worst);
        r->error = quat_turn_before(turn, ends_block ? quat_renormalize(error) : error);
        if (shakes) {
            shake_add(&scores->shake, filter, &r->stride, 1);
        }
    }
}

static void score_rotations(hand_run *run, int64_t k, bool ends_block)
{
    for (int v = 0; v < run->scores.vectors; v++) {
        rotating *r = &run->rotations[v];
        score_rotation(&run->scores, v, k, r->error, r->stride);
        if (ends_block) {
            r->error = quat_renormalize(r->error);
        }
    }
}

LT_NOT_INLINE void score_turns(hand_run *run, int64_t k, bool ends_block)
{
    const hand_scores *s = &run->scores;
    run->is_turned = k + 1 < s->stretch.stop && !s->frames && !s->targets;
    if (!run->is_turned) {
        score_rotations(run, k, ends_block);
    } else if (ends_block) {
        score_and_turn_targets(run, s->vectors, k, true, s->angle_shakes, true);
    } else if (s->angle_shakes) {
        score_and_turn_targets(run, s->vectors, k, true, true, false);
    } else {
        score_and_turn_targets(run, s->vectors, k, true, false, false);
    }
}

static void rotate(hand_run *run, int64_t start, int64_t stop)
{
    const hand_scores *s = &run->scores;
    for (int64_t k = start; k < stop; k++) {
        if (!run->is_turned) {
            turn_targets(run, k);
        }
        if (run->any_cap || (LAW_HAS_LIMIT && s->counts_limits)) {
            apply_torques(run, s->vectors, k, TURNS_CAPPED);
        } else {
            apply_torques(run, s->vectors, k, TURNS);
        }
        turn_hands(run);
        score_turns(run, k, k + 1 == stop);
    }
}
