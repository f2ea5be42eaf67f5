/* A block of both parts at once, for a linear law on a full tile, when only the sizes of the errors
 * are scored. Included by kernel.h. It gives the bits of translate.h and rotate.h.
 *
 * Alone, a position waits for its own last step, while a rotation leaves the adders idle. So in the
 * pass that turns each of the tile's vectors by one step, one vector's position takes as many. */

static bool can_weave(const hand_run *run)
{
    const hand_scores *s = &run->scores;
    return !LAW_HAS_LIMIT && BLOCK % VECTORS == 0 && s->vectors == VECTORS && s->parts == BOTH &&
           !s->picks.differ && !s->detailed && !s->angle_shakes && !run->any_cap;
}

LT_NOT_INLINE void weave_torques(hand_run *run, int64_t k)
{
    apply_torques(run, VECTORS, k, TURNS);
}

LT_NOT_INLINE void turn_hands_and_move_one(hand_run *run, int v, const hand_change *steps)
{
    plain_way way = begin_way(run, v);
    mover m = run->positions[v].mover;
    for (rotating *r = run->rotations; r < run->rotations + VECTORS; r++) {
        go_on_way(&way, &m, steps++);
        turn_hand(r);
    }
    end_way(run, v, &way);
}

LT_NOT_INLINE void weave_scores(hand_run *run, int64_t k, bool keeps_worst, bool ends_block)
{
    if (ends_block) {
        score_and_turn_targets(run, VECTORS, k, true, false, true);
    } else if (keeps_worst) {
        score_and_turn_targets(run, VECTORS, k, true, false, false);
    } else {
        score_and_turn_targets(run, VECTORS, k, false, false, false);
    }
}

/* For a whole block that is not the last of its stretch. */
static void weave(hand_run *run, int64_t start)
{
    bool keeps_worst = run->scores.tile->batch->metrics[METRIC_angle_max] != NULL;
    if (!run->is_turned) {
        turn_targets(run, start);
    }
    for (int i = 0; i < BLOCK; i++) {
        weave_torques(run, start + i);
        turn_hands_and_move_one(run, i % VECTORS, run->scores.steps + start + (i - i % VECTORS));
        weave_scores(run, start + i, keeps_worst, i + 1 == BLOCK);
    }
    run->is_turned = true;
}
