/* Septopus's turning planet: a body on a sphere, in float32 beside a float64 twin.
 *
 * As in a game engine, the body moves in world coordinates. Its place on the planet is worked out
 * from them, and they from it when the planet turns. */
#include "steppers/planet/report.h"

#define ABREAST 4 /* vectors that run together; their state fills most of L1 */

/* A flight may have drifted sideways, and tipped the way that the body walks. */
static void realign(planet *b, vmask lands)
{
    wide level[3], length;
    EACH_LANE (n) {
        double up[3], right[3], forward[3];
        wide_get(b->t.up, n, up);
        wide_get(b->t.right, n, right);
        cross64(up, right, forward);
        cross64(forward, up, right);
        length[n] = sqrt(dot64(right, right));
        EACH_AXIS(level[i][n] = right[i] / length[n]);
    }
    vf flags = vf_count(lands);
    for (int lane = 0; lane < LT_LANES; lane++) {
        if (vf_get(&flags, lane) > 0 && length[lane] > 0) {
            double right[3];
            wide_get(level, lane, right);
            set_right(b, lane, right);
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

LT_INLINE void score_move(planet *b, vec3 at, vec3 move)
{
    vf level = vf_add(rounding2(move.x, at.x), rounding2(move.z, at.z));
    b->jitter2.recent = vf_add(b->jitter2.recent, vf_add(level, rounding2(move.y, at.y)));
}

LT_INLINE vec3 walk_of(const planet *b, const pad_step *pad)
{
    return v3_scale(vf_mul(vf_set(pad->move), b->p.speed), cross(b->up, b->right));
}

LT_INLINE vmask is_due(const planet *b, vf speed2)
{
    return vm_and(vf_ge(b->timer, b->period), vf_lt(speed2, b->slow));
}

/* Plan the engine's step. The ground stops a body at no gap, and leaves one at rest asleep. */
LT_INLINE void plan_move(planet *b, gait all, vec3 velocity, vf speed2, vmask lands)
{
    const vf zero = vf_zero(), h = b->step_time;
    const vec3 up = b->up;
    vf rising = dot(velocity, up), sunk = vf_sub(vf_neg(b->gap), vf_mul(h, rising));
    vf lift = vf_max(sunk, zero), allowed = vf_mul(vf_min(vf_neg(b->gap), zero), b->rate);
    if (all == MIXED) {
        vmask awake = vm_or(lands, vf_gt(speed2, zero));
        lift = vf_select(awake, vf_select(lands, sunk, lift), zero);
        put_flags(b->by.lands, lands);
        put_flags(b->by.awake, awake);
    }
    b->move = plus(v3_scale(h, velocity), lift, up);
    b->velocity = plus(velocity, vf_max(vf_sub(allowed, rising), zero), up);
    b->fastest = vf_max(b->fastest, speed2);
    b->all = all;
}

/* A short way for a step in which all lanes do the same. False if one would sleep or re-centre. */
LT_INLINE bool keep_gait(planet *b, gait all, vec3 velocity, const pad_step *pad)
{
    vf speed2 = dot(velocity, velocity);
    bool rests = all == WALKING && pad->move == 0;
    if (vm_any(vm_or(is_due(b, speed2), rests ? vm_none() : vm_not(vf_is_on(speed2))))) {
        return false;
    }
    b->timer = vf_add(b->timer, vf_set(1.0f));
    if (all == FLYING) {
        b->air.recent = vf_add(b->air.recent, vf_set(1.0f));
    }
    if (rests) {
        b->velocity = velocity;
        b->all = RESTING;
    } else {
        plan_move(b, all, velocity, speed2, vm_none());
    }
    return true;
}

/* The character controller, gravity and re-centring, lane by lane. */
static void control_each(planet *b, const pad_step *pad, vmask steers, vmask stands)
{
    const params *p = &b->p;
    const vf zero = vf_zero();
    vmask arrives = vm_and_not(steers, b->grounded),
          jumps = pad->jump_pressed > 0 ? steers : vm_none();
    if (vm_any(arrives)) {
        realign(b, arrives);
    }
    b->grounded = vm_and_not(steers, jumps);
    vmask falls = vm_or(vm_not(b->grounded), vf_is_on(p->gravity_when_grounded));
    vf rise = vf_sub(vf_select(jumps, p->jump_speed, zero), vf_select(falls, b->fall, zero));
    b->velocity = plus(v3_select(steers, walk_of(b, pad), b->velocity), rise, b->up);
    b->air.recent = vf_add(b->air.recent, vf_count(vm_not(b->grounded)));

    put_flags(b->by.steers, steers);
    put_flags(b->by.jumps, jumps);
    put_flags(b->by.falls, falls);
    truth_control(&b->t, &b->by, pad->move);

    vf speed2 = dot(b->velocity, b->velocity);
    vmask due = b->recentred = is_due(b, speed2);
    b->timer = vf_select(due, vf_set(1.0f), vf_add(b->timer, vf_set(1.0f)));
    if (vm_any(due)) {
        recentre(b, due);
    }
    /* A lane that would rest if it were alone must not score its neighbours' step. */
    put_flags(b->by.scored, pad->move == 0 ? vm_or(due, vm_not(stands)) : vm_all());
    plan_move(b, MIXED, b->velocity, speed2, vm_and(arrives, b->grounded));
}

LT_INLINE void control(planet *b, const pad_step *pad)
{
    vmask low = vf_le(b->gap, b->p.ground_distance), steers = vm_and(low, b->grounded);
    vmask stands = pad->jump_pressed > 0 ? vm_none()
                                         : vm_and_not(steers, vf_is_on(b->p.gravity_when_grounded));
    if (!vm_any(vm_not(stands))) {
        if (keep_gait(b, WALKING, walk_of(b, pad), pad)) {
            return;
        }
    } else {
        steers = vm_or(steers, vm_and(low, vf_le(dot(b->velocity, b->up), vf_zero())));
        if (!vm_any(vm_or(steers, b->grounded)) &&
            keep_gait(b, FLYING, v3_sub(b->velocity, v3_scale(b->fall, b->up)), pad)) {
            return;
        }
    }
    control_each(b, pad, steers, stands);
}

LT_INLINE void move_twin(planet *b, double move, double h, double rate)
{
    if (b->all == WALKING && !vm_any(vm_not(vf_le(b->gap, b->p.ground_distance)))) {
        truth_move(&b->t, &b->by, WALKING, move, h, rate);
    } else if (b->all == WALKING) {
        truth_move(&b->t, &b->by, LEAVING, move, h, rate);
    } else if (b->all == FLYING) {
        truth_move(&b->t, &b->by, FLYING, move, h, rate);
    } else if (b->all == MIXED) {
        truth_move(&b->t, &b->by, MIXED, move, h, rate);
    }
}

/* A step is one long chain of dependent operations. So all vectors take each short stretch of it in
 * turn, and the processor overlaps them. */
LT_INLINE void take_step(planet *group, int count, const pad_step *pad, double h, double rate)
{
    planet *const end = group + count;
    for (planet *b = group; b < end; b++) {
        control(b, pad);
    }
    for (planet *b = group; b < end; b++) {
        if (b->all != RESTING) {
            vec3 from = b->position, move = b->move;
            b->position = v3_add(from, move);
            look_down(b);
            score_move(b, from, move);
            score_place(b);
        }
    }
    for (planet *b = group; b < end; b++) {
        move_twin(b, pad->move, h, rate);
    }
    for (planet *b = group; b < end; b++) {
        if (b->all != RESTING) {
            truth_look_down(&b->t);
            if (b->all == MIXED) {
                truth_score(&b->t, &b->position, b->by.scored);
            } else {
                truth_score(&b->t, &b->position, NULL);
            }
        }
    }
}

static void run_abreast(const lt_tile *tile, planet *group, const lt_lanes *lanes, int count)
{
    const double rate = tile->batch->rate, step_time = 1 / rate;
    const lt_table *steps = &tile->batch->tables[TABLE_steps];
    for (int i = 0; i < count; i++) {
        if (!start(&group[i], lanes[i])) {
            return;
        }
        score_place(&group[i]);
    }
    for (size_t k = 0; k < steps->rows; k++) {
        const pad_step pad = ((const pad_step *)steps->data)[k];
        take_step(group, count, &pad, step_time, rate);
        for (int i = 0; tile->batch->traces[0] && i < count; i++) {
            trace_step(&group[i], lanes[i], k);
        }
        if (k % STEPS_PER_CHECK == STEPS_PER_CHECK - 1) {
            for (int i = 0; i < count; i++) {
                vsum_flush(&group[i].air);
                vsum_flush(&group[i].jitter2);
            }
            if (!lt_keep_going(tile)) {
                return;
            }
        }
    }
    for (int i = 0; i < count; i++) {
        write_metrics(&group[i], lanes[i], steps->rows);
    }
}

static void run(const lt_tile *tile)
{
    void *group, *memory = allocate_state(tile, ABREAST * sizeof(planet), &group);
    for (int first = 0; memory && first < tile->count && lt_keep_going(tile);) {
        lt_lanes lanes[ABREAST];
        int count = 0;
        for (; count < ABREAST && first < tile->count; first += LT_LANES) {
            int left = tile->count - first;
            lanes[count++] = (lt_lanes){tile, first, left < LT_LANES ? left : LT_LANES};
        }
        run_abreast(tile, group, lanes, count);
    }
    free(memory);
}

LT_DEFINE_STEPPER(planet, run, PARAMS, METRICS, TRACES, TABLES);
