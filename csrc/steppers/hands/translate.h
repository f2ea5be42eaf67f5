/* Step the hands' positions. Included by kernel.h. */

/* So few that the processor overlaps one vector's chain of steps with the next vector's. */
#define STEPS_IN_REGISTERS 4

/* What a pass keeps track of. Each is compiled on its own, and all give the same bits. */
typedef enum { DISTANCE_ONLY, ALL_METRICS, FRAMES_OR_TRACES } detail;

LT_INLINE hand_error position_error(vec3 error) { return (hand_error){error, vf_set(1.0f)}; }

LT_INLINE hand_step position_step(law *l, vec3 error, vec3 stride)
{
    return law_constrain(l, position_error(error),
                         law_accelerate(l, position_error(error), stride));
}

static void restart_positions(hand_run *run, const hand_start *start)
{
    vec3 error = v3_set(start->to_target.move);
    for (int v = 0; v < run->vectors; v++) {
        translating *t = &run->positions[v];
        t->error = error;
        t->stride = v3_scale(vf_set((float)run->h), v3_set(start->velocity));
        law_restart(&t->law, position_error(error));
    }
}

LT_INLINE void score_distance(vec3 error, vf *error2, vf *worst2)
{
    vf distance2 = v3_length2(error);
    *error2 = vf_add(*error2, distance2);
    *worst2 = vf_max(*worst2, distance2);
}

LT_INLINE void score_timing(translating *t, vec3 error, const float *target_move, bool has_history)
{
    t->along_target.recent = vf_add(t->along_target.recent, v3_dot(error, v3_set(target_move)));
    vec3 change = v3_sub(error, t->scored);
    if (has_history) {
        t->jitter2.recent = vf_add(t->jitter2.recent, v3_length2(v3_sub(change, t->scored_change)));
    }
    t->scored = error;
    t->scored_change = change;
}

static void trace_position(const hand_run *run, int v, int64_t row, const vec3 *error,
                           const vec3 *stride)
{
    for (int lane = 0; lane < lanes_in(run, v); lane++) {
        int set = v * LT_LANES + lane;
        double e[3], *position = lt_trace_at(run->tile, TRACE_position, set, (size_t)row);
        v3_get(error, lane, e);
        for (int i = 0; i < 3; i++) {
            position[i] = run->targets[row].position[i] - e[i];
        }
        *lt_trace_at(run->tile, TRACE_position_error, set, (size_t)row) =
            sqrt(e[0] * e[0] + e[1] * e[1] + e[2] * e[2]);
    }
    trace_velocity(run, TRACE_velocity, v, row, stride);
}

/* Score step k as it is drawn in each frame that shows it. */
static void show_position(hand_run *run, int v, int64_t k)
{
    translating *t = &run->positions[v];
    for (int64_t row = run->first_frames[k]; row < run->first_frames[k + 1]; row++) {
        const hand_frame *frame = &run->frames[row];
        if (frame->history < 0) {
            continue;
        }
        vf rewind = vf_mul(t->interpolation, vf_set(frame->rewind));
        vec3 error = v3_fma(rewind, t->stride, v3_add(t->error, v3_set(frame->since_step.move)));
        score_distance(error, &t->error2.recent, &t->worst2);
        score_timing(t, error, frame->move, frame->history >= 2);
        if (run->targets) {
            trace_position(run, v, row, &error, &t->stride);
        }
    }
}

LT_INLINE void translate_vector(hand_run *run, int v, int64_t start, int64_t stop, detail level)
{
    translating *t = &run->positions[v];
    vec3 error = t->error, stride = t->stride;
    vf error2 = t->error2.recent, worst2 = t->worst2, fastest2 = t->fastest2;
    bool per_frame = level == FRAMES_OR_TRACES && run->frames;
    for (int64_t k = start; k < stop; k++) {
        error = v3_add(error, v3_set(run->steps[k].move));
        hand_step step = position_step(&t->law, error, stride);
        stride = step.stride;
        error = v3_sub(error, stride);

        if (level != DISTANCE_ONLY) {
            fastest2 = vf_max(fastest2, v3_length2(stride));
            t->command2.recent = vf_add(t->command2.recent, v3_length2(step.command));
            run->limited[k % BLOCK][v] = step.limited;
        }
        if (per_frame) {
            t->error = error;
            t->stride = stride;
            show_position(run, v, k);
            continue;
        }
        score_distance(error, &error2, &worst2);
        if (level != DISTANCE_ONLY) {
            score_timing(t, error, run->steps[k].move, k >= run->stretch_start + 2);
        }
        if (level == FRAMES_OR_TRACES) {
            t->stride = stride;
            trace_position(run, v, k, &t->scored, &t->stride);
        }
    }
    t->error = error;
    t->stride = stride;
    t->fastest2 = fastest2;
    if (!per_frame) {
        t->error2.recent = error2;
        t->worst2 = worst2;
    }
}

LT_INLINE void translate_tile(hand_run *run, int64_t start, int64_t stop, detail level)
{
    int64_t k = start;
    for (; k + STEPS_IN_REGISTERS <= stop; k += STEPS_IN_REGISTERS) {
        for (int v = 0; v < run->vectors; v++) {
            translate_vector(run, v, k, k + STEPS_IN_REGISTERS, level);
        }
    }
    for (int v = 0; k < stop && v < run->vectors; v++) {
        translate_vector(run, v, k, stop, level);
    }
}

static void translate(hand_run *run, int64_t start, int64_t stop)
{
    if (run->frames || run->targets) {
        translate_tile(run, start, stop, FRAMES_OR_TRACES);
    } else if (run->watches_speed) {
        translate_tile(run, start, stop, ALL_METRICS);
    } else {
        translate_tile(run, start, stop, DISTANCE_ONLY);
    }
}
