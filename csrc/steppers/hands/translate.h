/* Step the hands' positions. Included by kernel.h. */

/* So few that the processor overlaps one vector's chain of steps with the next vector's. */
#define STEPS_IN_REGISTERS (LAW_HAS_LIMIT ? 1 : 4)
/* AVX-512 has the registers for a linear law's state and all its scores. */
#define SCORES_AS_IT_STEPS (LT_LANES == 16 && !LAW_HAS_LIMIT)
#define VECTORS_IN_CACHE (SCORES_AS_IT_STEPS ? 2 : 4) /* with all their scores */

static void restart_positions(hand_run *run, const hand_start *start)
{
    const lane_picks picks = start_picks(&run->scores, start);
    vec3 error = v3_pick(&picks, start->to_target.move);
    for (int v = 0; v < run->scores.vectors; v++) {
        translating *t = &run->positions[v];
        t->error = error;
        t->stride = v3_scale(vf_set((float)run->scores.h), v3_set(start->velocity));
        law_restart(&t->mover.law, position_error(error));
    }
}

LT_INLINE hand_step move_hand(mover *m, vec3 target_move, vec3 *error, vec3 *stride)
{
    *error = v3_add(*error, target_move);
    hand_step step = mover_step(m, position_error(*error), *stride, MOVES);
    *stride = step.stride;
    *error = v3_sub(*error, step.stride);
    return step;
}

/* What a vector keeps in registers while only its distance is scored. */
typedef struct {
    vec3 error, stride;
    vf error2, worst2;
} plain_way;

LT_INLINE plain_way begin_way(const hand_run *run, int v)
{
    const position_scores *p = &run->scores.positions[v];
    return (plain_way){run->positions[v].error, run->positions[v].stride, p->error2.recent,
                       p->worst2};
}

LT_INLINE void go_on_way(plain_way *way, mover *m, const hand_change *target)
{
    move_hand(m, v3_set(target->move), &way->error, &way->stride);
    score_distance(way->error, &way->error2, &way->worst2);
}

LT_INLINE void end_way(hand_run *run, int v, const plain_way *way)
{
    run->positions[v].error = way->error;
    run->positions[v].stride = way->stride;
    run->scores.positions[v].error2.recent = way->error2;
    run->scores.positions[v].worst2 = way->worst2;
}

/* The three ways below give the same bits. This one keeps only the distance. */
static void translate_plainly(hand_run *run, int64_t start, int64_t stop)
{
    const hand_change *steps = run->scores.steps;
    for (int64_t k = start, vectors = run->scores.vectors; k < stop; k += STEPS_IN_REGISTERS) {
        for (int v = 0; v < vectors; v++) {
            plain_way way = begin_way(run, v);
            for (int i = 0; i < STEPS_IN_REGISTERS; i++) {
                go_on_way(&way, &run->positions[v].mover, &steps[k + i]);
            }
            end_way(run, v, &way);
        }
    }
}

LT_INLINE void record_steps(hand_run *run, int v, int64_t k, vec3 *errors, vec3 *strides)
{
    translating *t = &run->positions[v];
    position_scores *p = &run->scores.positions[v];
    const hand_change *steps = run->scores.steps + k;
    vec3 error = t->error, stride = t->stride;
    vf command2 = p->command2.recent;
    for (int i = 0; i < STEPS_IN_REGISTERS; i++) {
        hand_step step = move_hand(&t->mover, v3_set(steps[i].move), &error, &stride);
        command2 = vf_add(command2, v3_length2(step.command));
        if (LAW_HAS_LIMIT) {
            note_limit(run, k + i, v, step.limited);
        }
        errors[i] = error;
        strides[i] = stride;
    }
    t->error = error;
    t->stride = stride;
    p->command2.recent = command2;
}

/* What the steps between two flushes change. */
LT_INLINE void copy_recent(position_scores *to, const position_scores *from)
{
    to->worst2 = from->worst2;
    to->error2.recent = from->error2.recent;
    to->jitter2.recent = from->jitter2.recent;
    to->command2.recent = from->command2.recent;
    to->scored = from->scored;
    to->scored_change = from->scored_change;
    to->shake.swing = from->shake.swing;
    to->shake.carried = from->shake.carried;
    to->shake.swing2.recent = from->shake.swing2.recent;
}

/* A block from step k, with every score but lag. */
LT_NOT_INLINE void record_and_score(hand_run *run, int v, int64_t k, vec3 *errors, vec3 *strides)
{
    const hand_scores *s = &run->scores;
    const hand_change *steps = s->steps + k;
    const shake_filter filter = s->filter;
    const int64_t history = k - s->stretch.start;
    const bool shakes = s->shakes;
    translating *t = &run->positions[v];
    position_scores p;
    copy_recent(&p, &s->positions[v]);
    vec3 error = t->error, stride = t->stride;
    for (int i = 0; i < BLOCK; i++) {
        hand_step step = move_hand(&t->mover, v3_set(steps[i].move), &error, &stride);
        p.command2.recent = vf_add(p.command2.recent, v3_length2(step.command));
        score_errors(&p, &error, 1, history + i);
        if (shakes) {
            shake_add(&p.shake, filter, &stride, 1);
        }
        errors[i] = error;
        strides[i] = stride;
    }
    t->error = error;
    t->stride = stride;
    copy_recent(&run->scores.positions[v], &p);
}

LT_INLINE void follow_in_detail(hand_run *run, int first, int count, int64_t k, vec3 *errors,
                                vec3 *strides)
{
    if (SCORES_AS_IT_STEPS) {
        for (int n = 0; n < count; n++) {
            record_and_score(run, first + n, k, &errors[n * BLOCK], &strides[n * BLOCK]);
        }
        score_lags(&run->scores, first, count, k, BLOCK, errors);
        return;
    }
    for (int i = 0; i < BLOCK; i += STEPS_IN_REGISTERS) {
        for (int n = 0; n < count; n++) {
            record_steps(run, first + n, k + i, &errors[n * BLOCK + i], &strides[n * BLOCK + i]);
        }
    }
    score_block(&run->scores, first, count, k, BLOCK, errors, strides);
}

/* A whole block is stepped and scored, a few vectors at a time. */
static void translate_in_detail(hand_run *run, int64_t start)
{
    vec3 errors[VECTORS_IN_CACHE * BLOCK], strides[VECTORS_IN_CACHE * BLOCK];
    for (int first = 0; first < run->scores.vectors; first += VECTORS_IN_CACHE) {
        int left = run->scores.vectors - first;
        int count = left < VECTORS_IN_CACHE ? left : VECTORS_IN_CACHE;
        follow_in_detail(run, first, count, start, errors, strides);
        for (int n = 0; n < count; n++) {
            if (vm_any(vf_gt(run->scores.positions[first + n].worst2, vf_set(run->safe_error2)))) {
                for (int i = 0; i < BLOCK; i++) {
                    score_speed(&run->scores, first + n, strides[n * BLOCK + i]);
                }
            }
        }
    }
}

static void translate_step_by_step(hand_run *run, int64_t start, int64_t stop)
{
    hand_scores *s = &run->scores;
    for (int v = 0; v < s->vectors; v++) {
        translating *t = &run->positions[v];
        for (int64_t k = start; k < stop; k++) {
            hand_step step =
                move_hand(&t->mover, v3_pick(&s->picks, s->steps[k].move), &t->error, &t->stride);
            score_command(s, v, step.command);
            note_limit(run, k, v, step.limited);
            score_position(s, v, k, t->error, t->stride);
        }
    }
}

static void translate(hand_run *run, int64_t start, int64_t stop)
{
    const hand_scores *s = &run->scores;
    if (s->frames || s->targets || s->picks.differ || stop - start < BLOCK) {
        translate_step_by_step(run, start, stop);
    } else if (s->detailed) {
        translate_in_detail(run, start);
    } else {
        translate_plainly(run, start, stop);
    }
}
