/* Septopus's turning planet: a body on a sphere, in float32 beside a float64 twin.
 *
 * As in a game engine, the body moves in world coordinates. Its place on the planet is worked out
 * from them, and they from it when the planet turns. */
#include "steppers/planet/report.h"

/* A flight may have drifted sideways, and tipped the way that the body walks. */
static void realign(planet *b, vmask lands)
{
    vf flags = vf_count(lands);
    for (int lane = 0; lane < LT_LANES; lane++) {
        if (vf_get(&flags, lane) > 0) {
            double up[3], right[3], forward[3];
            wide_get(b->t.up, lane, up);
            wide_get(b->t.right, lane, right);
            cross64(up, right, forward);
            face(b, lane, up, forward);
        }
    }
}

LT_INLINE void put_flags(float *flags, vmask mask)
{
    vf values = vf_count(mask);
    memcpy(flags, &values, sizeof values);
}

LT_INLINE void score_place(planet *b)
{
    vec3 at = b->position;
    b->farthest = vf_max(b->farthest, dot(at, at));
    b->largest = vf_max(vf_max(b->largest, vf_abs(at.x)), vf_max(vf_abs(at.y), vf_abs(at.z)));
    b->apex = vf_max(b->apex, b->gap);
}

/* From a float32 to the next further from zero. Rounding the products leaves its leading bit. */
LT_INLINE vf spacing_at(vf a)
{
    vf spread = vf_mul(vf_abs(a), vf_set(1 + 0x1p-23f));
    return vf_sub(spread, vf_mul(spread, vf_set(1 - 0x1p-24f)));
}

/* The square of what rounding does to a move along one axis. A steady move of many spacings is off
 * by the same remainder in every step, which may be near zero by luck. So it counts as the rms
 * over all remainders, which any change of pace would meet. */
LT_INLINE vf rounding2(vf move, vf place)
{
    vf way = vf_abs(move), spacing = spacing_at(place);
    vf error = vf_min(way, vf_max(vf_sub(spacing, way), vf_mul(spacing, vf_set(0.28867513f))));
    return vf_mul(error, error);
}

LT_INLINE void score_move(planet *b, vec3 move)
{
    vec3 at = b->position;
    vf level = vf_add(rounding2(move.x, at.x), rounding2(move.z, at.z));
    b->jitter2.recent = vf_add(b->jitter2.recent, vf_add(level, rounding2(move.y, at.y)));
}

/* The character controller, and gravity. Returns false if every lane just walks. */
LT_INLINE bool control(planet *b, const pad_step *pad, lead *by, vmask *lands)
{
    const params *p = &b->p;
    const vf zero = vf_zero();
    vec3 walk = v3_scale(vf_mul(vf_set(pad->move), p->speed), cross(b->up, b->right));
    vmask low = vf_le(b->gap, p->ground_distance), pulled = vf_is_on(p->gravity_when_grounded);
    if (pad->jump_pressed == 0 && !vm_any(vm_or(vm_not(vm_and(low, b->grounded)), pulled))) {
        b->velocity = walk;
        truth_walk(&b->t, pad->move);
        return false;
    }
    vmask steers = vm_and(low, vm_or(b->grounded, vf_le(dot(b->velocity, b->up), zero)));
    vmask arrives = vm_and_not(steers, b->grounded),
          jumps = pad->jump_pressed > 0 ? steers : vm_none();
    if (vm_any(arrives)) {
        realign(b, arrives);
        walk = v3_scale(vf_mul(vf_set(pad->move), p->speed), cross(b->up, b->right));
    }
    b->grounded = vm_and_not(steers, jumps);
    *lands = vm_and(arrives, b->grounded);
    vmask falls = vm_or(vm_not(b->grounded), pulled);
    vf rise = vf_sub(vf_select(jumps, p->jump_speed, zero), vf_select(falls, b->fall, zero));
    b->velocity = plus(v3_select(steers, walk, b->velocity), rise, b->up);
    b->air.recent = vf_add(b->air.recent, vf_count(vm_not(b->grounded)));

    put_flags(by->steers, steers);
    put_flags(by->jumps, jumps);
    put_flags(by->falls, falls);
    truth_control(&b->t, by, pad->move);
    return true;
}

/* Returns the lanes that re-centred. */
LT_INLINE vmask take_step(planet *b, const pad_step *pad, double rate, double step_time)
{
    const vf zero = vf_zero(), h = vf_set((float)step_time);
    lead by;
    vmask lands = vm_none();
    bool eventful = control(b, pad, &by, &lands);

    vf speed2 = dot(b->velocity, b->velocity);
    vmask due = vm_and(vf_ge(b->timer, b->period), vf_lt(speed2, b->slow));
    b->timer = vf_select(due, vf_set(1.0f), vf_add(b->timer, vf_set(1.0f)));
    if (vm_any(due)) {
        recentre(b, due);
    } else if (!eventful && pad->move == 0) {
        return due;
    }

    /* The engine's step. The ground stops a body at no gap, and leaves one at rest asleep. */
    vmask awake = vm_or(lands, vf_gt(speed2, zero));
    vf rising = dot(b->velocity, b->up), sunk = vf_sub(vf_neg(b->gap), vf_mul(h, rising));
    vf lift = vf_select(awake, vf_select(lands, sunk, vf_max(sunk, zero)), zero);
    vf allowed = vf_mul(vf_max(b->gap, zero), vf_set((float)-rate));
    vec3 move = plus(v3_scale(h, b->velocity), lift, b->up);
    score_move(b, move);
    b->position = v3_add(b->position, move);
    b->velocity = plus(b->velocity, vf_max(vf_sub(allowed, rising), zero), b->up);

    put_flags(by.lands, lands);
    put_flags(by.awake, awake);
    memcpy(by.position, &b->position, sizeof b->position);
    truth_move(&b->t, &by, step_time, rate);
    look_down(b);
    score_place(b);
    b->fastest = vf_max(b->fastest, speed2);
    return due;
}

static void run_lanes(void *state, lt_lanes lanes)
{
    planet *b = state;
    const lt_batch *batch = lanes.tile->batch;
    const lt_table *steps = &batch->tables[TABLE_steps];
    const double rate = batch->rate, step_time = 1 / rate;
    if (!start(b, lanes)) {
        return;
    }
    score_place(b);
    for (size_t k = 0; k < steps->rows; k++) {
        vmask recentred = take_step(b, (const pad_step *)steps->data + k, rate, step_time);
        if (batch->traces[0]) {
            trace_step(b, lanes, k, recentred);
        }
        if (k % STEPS_PER_CHECK == STEPS_PER_CHECK - 1) {
            vsum_flush(&b->air);
            vsum_flush(&b->jitter2);
            if (!lt_keep_going(lanes.tile)) {
                return;
            }
        }
    }
    write_metrics(b, lanes, steps->rows);
}

static void run(const lt_tile *tile) { lanes_for_each(tile, sizeof(planet), run_lanes); }

LT_DEFINE_STEPPER(planet, run, PARAMS, METRICS, TRACES, TABLES);
