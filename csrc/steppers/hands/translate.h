/* Step the hands' positions. Included by kernel.h. */

/* So few that the processor overlaps one vector's chain of steps with the next vector's. */
#define STEPS_IN_REGISTERS 4

/* What a pass keeps track of. Each is compiled on its own, and all give the same bits. */
typedef enum { DISTANCE_ONLY, ALL_METRICS, FRAMES_OR_TRACES } detail;

static void restart_positions(hand_run *run, const hand_start *start)
{
    vec3 error = v3_set(start->to_target.move);
    for (int v = 0; v < run->scores.vectors; v++) {
        translating *t = &run->positions[v];
        t->error = error;
        t->stride = v3_scale(vf_set((float)run->scores.h), v3_set(start->velocity));
        law_restart(&t->mover.law, position_error(error));
    }
}

LT_INLINE void translate_vector(hand_run *run, int v, int64_t start, int count, detail level)
{
    hand_scores *s = &run->scores;
    position_scores *p = &s->positions[v];
    translating *t = &run->positions[v];
    const hand_change *steps = s->steps + start;
    vec3 error = t->error, stride = t->stride;
    vec3 errors[STEPS_IN_REGISTERS], strides[STEPS_IN_REGISTERS];
    vf error2 = p->error2.recent, worst2 = p->worst2;
    for (int i = 0; i < count; i++) {
        error = v3_add(error, v3_set(steps[i].move));
        hand_step step = mover_step(&t->mover, position_error(error), stride, false);
        strides[i] = stride = step.stride;
        errors[i] = error = v3_sub(error, stride);
        if (level == DISTANCE_ONLY) {
            score_distance(error, &error2, &worst2);
            continue;
        }
        score_command(s, v, step.command);
        note_limit(run, start + i, v, step.limited);
        if (level == ALL_METRICS) {
            score_speed(s, v, stride);
        } else {
            score_position(s, v, start + i, error, stride);
        }
    }
    t->error = error;
    t->stride = stride;
    if (level == DISTANCE_ONLY) {
        p->error2.recent = error2;
        p->worst2 = worst2;
    } else if (level == ALL_METRICS) {
        score_positions(s, v, start, count, errors, strides);
    }
}

LT_INLINE void translate_tile(hand_run *run, int64_t start, int64_t stop, int at_once, detail level)
{
    for (int64_t k = start; k < stop; k += at_once) {
        for (int v = 0, vectors = run->scores.vectors; v < vectors; v++) {
            translate_vector(run, v, k, at_once, level);
        }
    }
}

static void translate(hand_run *run, int64_t start, int64_t stop)
{
    const hand_scores *s = &run->scores;
    int64_t rest = stop - (stop - start) % STEPS_IN_REGISTERS;
    if (s->frames || s->targets) {
        rest = start;
    } else if (s->detailed) {
        translate_tile(run, start, rest, STEPS_IN_REGISTERS, ALL_METRICS);
    } else {
        translate_tile(run, start, rest, STEPS_IN_REGISTERS, DISTANCE_ONLY);
    }
    translate_tile(run, rest, stop, 1, FRAMES_OR_TRACES);
}
