/* Septopus's turning planet: a body on a sphere, in float32 beside a float64 twin.
 *
 * As in a game engine, the body moves in world coordinates. Its place on the planet is worked out
 * from them, and they from it when the planet turns. */
#include "steppers/lanes.h"
#include "steppers/planet/truth.h"
#include "steppers/planet/unfused.h"

enum { ALL = 1 };

/* clang-format off */
#define PARAMS(X) \
    X(radius, "m", LT_REAL, 30000, 0.1, 1e8, ALL, "The planet's radius. Its centre is this far below the origin.") \
    X(gravity, "m/s^2", LT_REAL, 9.81, 0, 1e4, ALL, "Toward the centre, and the same at any height.") \
    X(gravity_when_grounded, "1", LT_SWITCH, 0, 0, 1, ALL, "Gravity also acts on a body that stands.") \
    X(speed, "m/s", LT_REAL, 5, 0, 1e3, ALL, "Walking speed at full stick.") \
    X(jump_speed, "m/s", LT_REAL, 5, 0, 1e3, ALL, "Upward speed of a jump.") \
    X(ground_distance, "m", LT_REAL, 0.02, 1e-6, 1e3, ALL, "The body is grounded within this height.") \
    X(recentre, "1", LT_SWITCH, 1, 0, 1, ALL, "Turn the planet to bring the player back to the origin.") \
    X(recentre_period, "s", LT_REAL, 3, 0, 1e6, ALL, "The least time between re-centrings.") \
    X(recentre_speed, "m/s", LT_REAL, 1, 0, INFINITY, ALL, "It waits until the player is slower than this.") \
    X(shift_origin, "1", LT_SWITCH, 0, 0, 1, ALL, "Re-centre by moving the planet, not by turning it.") \
    X(rotate_velocity, "1", LT_SWITCH, 0, 0, 1, ALL, "Turn the velocity with the planet, which the original does not.") \
    X(scale, "1", LT_REAL, 1, 1e-4, 1e4, ALL, "The engine's units in a metre: it scales every length, speed and acceleration.") \
    X(start_distance, "m", LT_REAL, 0, -1e9, 1e9, ALL, "The start, as an arc from the origin toward +x.") \
    X(start_height, "m", LT_REAL, 0, 0, 1e8, ALL, "Its height above the ground.") \
    X(start_speed, "m/s", LT_REAL, 0, -1e3, 1e3, ALL, "Level speed of a start in the air, as for an orbit.") \
    X(heading, "degree", LT_REAL, 0, -360, 360, ALL, "The way it walks: 0 is on along that arc, and 90 to the right.")

#define METRICS(X) \
    X(jitter, "m", ALL, "Jitter") \
    X(drift, "m", ALL, "Drift from the truth") \
    X(max_distance, "m", ALL, "Greatest distance from the origin") \
    X(spacing, "m", ALL, "Coarsest float32 spacing") \
    X(recentrings, "1", ALL, "Re-centrings") \
    X(recentre_jump, "m", ALL, "Greatest jump over the ground in a re-centring") \
    X(recentre_shift, "m", ALL, "Greatest move in the world in a re-centring") \
    X(recentre_angle, "degree", ALL, "Greatest turn of the planet") \
    X(misdirection, "m/s", ALL, "Greatest velocity error from a re-centring") \
    X(apex, "m", ALL, "Greatest height") \
    X(air_time, "s", ALL, "Time in the air")

#define TRACES(X) \
    X(position, "m", 3, "Position in the world") \
    X(velocity, "m/s", 3, "Velocity in the world") \
    X(rotation, "1", 4, "Rotation in the world") \
    X(local_position, "m", 3, "Position on the planet") \
    X(true_position, "m", 3, "Position in the world, in float64") \
    X(true_local_position, "m", 3, "Position on the planet, in float64") \
    X(position_error, "m", 1, "Distance from the truth") \
    X(height, "m", 1, "Height above the ground") \
    X(grounded, "1", 1, "Grounded") \
    X(recentred, "1", 1, "Re-centred in this step") \
    X(planet_rotation, "1", 4, "Planet rotation") \
    X(planet_centre, "m", 3, "Planet centre")

#define TABLES(X) \
    X(steps, "float32", 3) /* the stick, and whether jump is held and was pressed */ \
    X(start, "float64", 7) /* whether a position is given; that; and a velocity */
/* clang-format on */

enum { METRICS(LT_METRIC_ID) METRIC_COUNT };
enum { TRACES(LT_TRACE_ID) };
enum { TABLES(LT_TABLE_ID) };

typedef struct {
    PARAMS(LT_PARAM_LANES)
} params;

/* Lengths and speeds are in the engine's units, so they are scaled. */
typedef struct {
    params p;
    vf fall, period, slow;
    vec3 centre;
    quat turn;
    vf rim; /* |centre|^2 - radius^2 */

    vec3 position, velocity, right, up;
    vf gap, timer;
    vmask grounded;
    vec3 anchor, anchor_local; /* the last place that is known in both frames */

    vf farthest, largest, apex, fastest;
    vsum air;
    wide scale, metrics[METRIC_COUNT];
    truth t;
} planet;

/* The ground is a mesh in the world, so its height is as exact as the body's own coordinates.
 * |position - centre| - radius would be only as exact as the radius. */
LT_INLINE void look_down(planet *b)
{
    vec3 out = v3_sub(b->position, b->centre);
    vf length = vf_sqrt(dot(out, out)), toward = dot(b->position, b->centre);
    vf excess = vf_add(vf_sub(dot(b->position, b->position), vf_add(toward, toward)), b->rim);
    b->up = v3_scale(vf_div(vf_set(1.0f), length), out);
    b->gap = vf_div(excess, vf_add(length, b->p.radius));
    truth_look_down(&b->t);
}

/* A body that has not moved keeps its place on the planet to the bit. */
static vec3 local_position(const planet *b)
{
    vec3 moved = v3_sub(b->position, b->anchor);
    return v3_select(vf_gt(dot(moved, moved), vf_zero()),
                     unrotate(b->turn, v3_sub(b->position, b->centre)), b->anchor_local);
}

/* Stand the body on the local up, facing as near to `forward` as it can. */
static void face(planet *b, int lane, const double *up, const double *forward)
{
    double right[3];
    cross64(forward, up, right);
    if (normalize64(right, 3) > 0) {
        wide_put(b->t.right, lane, right);
        v3_put(&b->right, lane, right);
    }
}

static bool start_lane(planet *b, lt_lanes lanes, int lane)
{
#define EXACT(name) LANES_EXACT(lanes, params, name, lane)
    const double *given = lanes.tile->batch->tables[TABLE_start].data;
    double scale = b->scale[lane] = EXACT(scale), rate = lanes.tile->batch->rate;
    double radius = (float)(scale * EXACT(radius)), around = EXACT(start_distance) / EXACT(radius);
    double up[3] = {sin(around), cos(around), 0}, height = scale * EXACT(start_height);
    if (given[0] > 0) {
        memcpy(up, given + 1, sizeof up);
        up[1] += EXACT(radius);
        height = scale * (normalize64(up, 3) - EXACT(radius));
        if (height < -scale * EXACT(ground_distance)) {
            lt_refuse(lanes.tile, lanes.first + lane, "the start is inside the planet");
            return false;
        }
    }
    double on[3] = {up[1], -up[0], 0}, aside[3], forward[3], position[3], velocity[3];
    if (normalize64(on, 3) == 0) {
        on[0] = 1;
    }
    cross64(on, up, aside);
    for (int i = 0; i < 3; i++) {
        forward[i] =
            cos(EXACT(heading) / DEGREES) * on[i] + sin(EXACT(heading) / DEGREES) * aside[i];
        position[i] = (radius + height) * up[i] - (i == 1 ? radius : 0);
        velocity[i] = scale * (given[4 + i] + EXACT(start_speed) * forward[i]);
        b->t.error[i][lane] = (float)position[i] - position[i];
    }
    face(b, lane, up, forward);
    v3_put(&b->position, lane, position);
    v3_put(&b->velocity, lane, velocity);
    wide_put(b->t.position, lane, position);
    wide_put(b->t.velocity, lane, velocity);
    vf_put(&b->gap, lane, height + fmax(dot64(given + 4, up), 0));

    b->t.centre[1][lane] = -radius;
    vf_put(&b->p.radius, lane, b->t.radius[lane] = radius);
    vf_put(&b->p.speed, lane, b->t.speed[lane] = scale * EXACT(speed));
    vf_put(&b->p.jump_speed, lane, b->t.jump_speed[lane] = scale * EXACT(jump_speed));
    vf_put(&b->fall, lane, b->t.fall[lane] = scale * EXACT(gravity) / rate);
    vf_put(&b->p.ground_distance, lane, scale * EXACT(ground_distance));
    vf_put(&b->slow, lane, pow(fmin(EXACT(recentre_speed), 1e9) * scale, 2) * EXACT(recentre));
    vf_put(&b->period, lane, steps_to_cover(EXACT(recentre_period), rate));
    return true;
}

static bool start(planet *b, lt_lanes lanes)
{
    memset(b, 0, sizeof *b);
    lanes_read_params(lanes, &b->p, sizeof b->p);
    for (int lane = 0; lane < LT_LANES; lane++) {
        if (!start_lane(b, lanes, lane)) {
            return false;
        }
    }
    b->grounded = vf_le(b->gap, vf_zero()); /* on the ground, and not leaving it */
    b->centre.y = vf_neg(b->p.radius);
    b->turn.w = vf_set(1.0f);
    b->anchor = b->position;
    b->anchor_local = v3_sub(b->position, b->centre);
    look_down(b);
    return true;
}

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

static void keep_largest(planet *b, int metric, int lane, double value)
{
    b->metrics[metric][lane] = fmax(b->metrics[metric][lane], value);
}

static void exact_turn(const quat *q, int lane, double *out)
{
    quat_get(q, lane, out);
    normalize64(out, 4);
}

/* Carry the twin exactly as the ground was carried, and score what rounding did to the body. */
static void recentre_truth(planet *b, int lane, const quat *old_turn, const vec3 *old_position)
{
    truth *t = &b->t;
    double before[4], after[4], change[4], centre[3], out[3], now[3], was[3], slip[3], v[3],
        right[3];
    exact_turn(old_turn, lane, before);
    exact_turn(&b->turn, lane, after);
    lt_compose(after, 1, before, -1, change);
    v3_get(&b->centre, lane, centre);
    v3_get(&b->position, lane, now);
    v3_get(old_position, lane, was);
    for (int i = 0; i < 3; i++) {
        out[i] = t->position[i][lane] - t->centre[i][lane];
    }
    rotate64(change, out);
    wide_rotate(t->error, lane, change);
    wide_rotate(t->right, lane, change);
    wide_get(t->velocity, lane, v);
    rotate64(change, v);
    if (vf_get(&b->p.rotate_velocity, lane) > 0) {
        wide_put(t->velocity, lane, v);
    }
    for (int i = 0; i < 3; i++) {
        t->centre[i][lane] = centre[i];
        t->position[i][lane] = centre[i] + out[i];
        slip[i] = now[i] - t->position[i][lane] - t->error[i][lane];
        t->error[i][lane] += slip[i];
        was[i] -= now[i];
        v[i] -= t->velocity[i][lane];
    }
    wide_get(t->right, lane, right);
    v3_put(&b->right, lane, right);
    vf_put(&b->rim, lane, dot64(centre, centre) - t->radius[lane] * t->radius[lane]);

    b->metrics[METRIC_recentrings][lane]++;
    keep_largest(b, METRIC_recentre_jump, lane, sqrt(dot64(slip, slip)) / b->scale[lane]);
    keep_largest(b, METRIC_recentre_shift, lane, sqrt(dot64(was, was)));
    keep_largest(b, METRIC_misdirection, lane, sqrt(dot64(v, v)) / b->scale[lane]);
    keep_largest(b, METRIC_recentre_angle, lane,
                 2 * DEGREES * atan2(sqrt(dot64(change, change)), fabs(change[3])));
}

static void recentre(planet *b, vmask due)
{
    vmask shifts = vm_and(due, vf_is_on(b->p.shift_origin)), turns = vm_and_not(due, shifts);
    vec3 local = local_position(b), old_position = b->position;
    quat old_turn = b->turn;
    b->turn = quat_select(turns, arc_to_top(local), b->turn);
    b->position = v3_select(turns, v3_add(b->centre, rotate(b->turn, local)), b->position);
    b->velocity = v3_select(vm_and(turns, vf_is_on(b->p.rotate_velocity)),
                            rotate(b->turn, unrotate(old_turn, b->velocity)), b->velocity);
    b->centre = v3_select(shifts, v3_sub(b->centre, b->position), b->centre);
    b->position = v3_select(shifts, v3_zero(), b->position);
    b->anchor = v3_select(due, b->position, b->anchor);
    b->anchor_local = v3_select(due, local, b->anchor_local);
    b->timer = vf_select(due, vf_zero(), b->timer);

    vf flags = vf_count(due);
    for (int lane = 0; lane < LT_LANES; lane++) {
        if (vf_get(&flags, lane) > 0) {
            recentre_truth(b, lane, &old_turn, &old_position);
        }
    }
    look_down(b);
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

/* Returns the lanes that re-centred. */
LT_INLINE vmask take_step(planet *b, const float *pad, double rate, double step_time)
{
    const params *p = &b->p;
    const vf zero = vf_zero(), h = vf_set((float)step_time);
    vmask steers = vm_and(vf_le(b->gap, p->ground_distance),
                          vm_or(b->grounded, vf_le(dot(b->velocity, b->up), zero)));
    vmask lands = vm_and_not(steers, b->grounded), jumps = pad[2] > 0 ? steers : vm_none();
    if (vm_any(lands)) {
        realign(b, lands);
    }
    b->grounded = vm_and_not(steers, jumps);
    lands = vm_and(lands, b->grounded);
    vmask falls = vm_or(vm_not(b->grounded), vf_is_on(p->gravity_when_grounded));
    vec3 walk = v3_scale(vf_mul(vf_set(pad[0]), p->speed), cross(b->up, b->right));
    vf rise = vf_sub(vf_select(jumps, p->jump_speed, zero), vf_select(falls, b->fall, zero));
    b->velocity = plus(v3_select(steers, walk, b->velocity), rise, b->up);

    lead by;
    put_flags(by.steers, steers);
    put_flags(by.jumps, jumps);
    put_flags(by.falls, falls);
    put_flags(by.lands, lands);
    truth_control(&b->t, &by, pad[0]);

    vf speed2 = dot(b->velocity, b->velocity);
    vmask due = vm_and(vf_ge(b->timer, b->period), vf_lt(speed2, b->slow));
    if (vm_any(due)) {
        recentre(b, due);
    }
    b->timer = vf_add(b->timer, vf_set(1.0f));

    /* The engine's step. The ground stops a body at no gap, and leaves one at rest asleep. */
    vmask awake = vm_or(lands, vf_gt(speed2, zero));
    vf rising = dot(b->velocity, b->up), sunk = vf_sub(vf_neg(b->gap), vf_mul(h, rising));
    vf lift = vf_select(awake, vf_select(lands, sunk, vf_max(sunk, zero)), zero);
    vf allowed = vf_mul(vf_max(b->gap, zero), vf_set((float)-rate));
    b->position = v3_add(b->position, plus(v3_scale(h, b->velocity), lift, b->up));
    b->velocity = plus(b->velocity, vf_max(vf_sub(allowed, rising), zero), b->up);

    put_flags(by.awake, awake);
    memcpy(by.position, &b->position, sizeof b->position);
    truth_move(&b->t, &by, step_time, rate);
    look_down(b);
    score_place(b);
    b->fastest = vf_max(b->fastest, speed2);
    b->air.recent = vf_add(b->air.recent, vf_count(vm_not(b->grounded)));
    return due;
}

/* Up is the local up and forward, which is -z, the way that the body walks. */
static void write_rotation(const planet *b, int lane, double *q, const double *previous)
{
    double m[3][3], trace = 1; /* the body's axes, as rows */
    v3_get(&b->up, lane, m[1]);
    v3_get(&b->right, lane, m[0]);
    cross64(m[0], m[1], m[2]);
    normalize64(m[2], 3);
    cross64(m[1], m[2], m[0]);
    int i = 0;
    for (int axis = 0; axis < 3; axis++) {
        trace += m[axis][axis];
        i = m[axis][axis] > m[i][i] ? axis : i;
    }
    int j = (i + 1) % 3, k = (i + 2) % 3;
    bool wide_turn = trace < 1;
    q[i] = wide_turn ? 2 + 2 * m[i][i] - trace : m[j][k] - m[k][j];
    q[j] = wide_turn ? m[i][j] + m[j][i] : m[k][i] - m[i][k];
    q[k] = wide_turn ? m[i][k] + m[k][i] : m[i][j] - m[j][i];
    q[3] = wide_turn ? m[j][k] - m[k][j] : trace;
    normalize64(q, 4);
    if (previous && dot64(q, previous) + q[3] * previous[3] < 0) {
        for (int part = 0; part < 4; part++) {
            q[part] = -q[part];
        }
    }
}

static void trace_step(planet *b, lt_lanes lanes, size_t k, vmask recentred)
{
    vec3 local = local_position(b);
    lanes_trace(lanes, TRACE_position, k, &b->position);
    lanes_trace(lanes, TRACE_velocity, k, &b->velocity);
    lanes_trace(lanes, TRACE_local_position, k, &local);
    lanes_trace(lanes, TRACE_height, k, &b->gap);
    lanes_trace_flag(lanes, TRACE_grounded, k, b->grounded);
    lanes_trace_flag(lanes, TRACE_recentred, k, recentred);
    lanes_trace(lanes, TRACE_planet_rotation, k, &b->turn);
    lanes_trace(lanes, TRACE_planet_centre, k, &b->centre);
    for (int lane = 0; lane < lanes.count; lane++) {
#define CELLS(trace) lt_trace_at(lanes.tile, TRACE_##trace, lanes.first + lane, k)
        double error[3], back[4], *on_planet = CELLS(true_local_position);
        wide_get(b->t.position, lane, CELLS(true_position));
        wide_get(b->t.error, lane, error);
        *CELLS(position_error) = sqrt(dot64(error, error));
        exact_turn(&b->turn, lane, back);
        back[3] = -back[3];
        for (int i = 0; i < 3; i++) {
            on_planet[i] = b->t.position[i][lane] - b->t.centre[i][lane];
        }
        rotate64(back, on_planet);
        write_rotation(b, lane, CELLS(rotation), k > 0 ? CELLS(rotation) - 4 : NULL);
    }
}

static void write_metrics(planet *b, lt_lanes lanes, size_t steps)
{
    const lt_batch *batch = lanes.tile->batch;
    vsum_flush(&b->air);
    for (int lane = 0; lane < lanes.count; lane++) {
        double scale = b->scale[lane];
        float largest = (float)vf_get(&b->largest, lane);
        b->metrics[METRIC_jitter][lane] = sqrt(b->t.jitter[lane] / (double)steps) / scale;
        b->metrics[METRIC_drift][lane] = sqrt(b->t.drift[lane]) / scale;
        b->metrics[METRIC_max_distance][lane] = sqrt(vf_get(&b->farthest, lane));
        b->metrics[METRIC_spacing][lane] = (nextafterf(largest, INFINITY) - largest) / scale;
        b->metrics[METRIC_apex][lane] = vf_get(&b->apex, lane) / scale;
        b->metrics[METRIC_air_time][lane] = b->air.total[lane] / batch->rate;
        for (int i = 0; i < METRIC_COUNT; i++) {
            lt_write_metric(lanes.tile, i, lanes.first + lane, b->metrics[i][lane]);
        }
        batch->diverged[lanes.tile->first + (size_t)(lanes.first + lane)] =
            !isfinite(b->t.jitter[lane]) ||
            sqrt(vf_get(&b->fastest, lane)) > DIVERGED_SPEED * scale;
    }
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
        vmask recentred = take_step(b, (const float *)steps->data + 3 * k, rate, step_time);
        if (batch->traces[0]) {
            trace_step(b, lanes, k, recentred);
        }
        if (k % STEPS_PER_CHECK == STEPS_PER_CHECK - 1) {
            vsum_flush(&b->air);
            if (!lt_keep_going(lanes.tile)) {
                return;
            }
        }
    }
    write_metrics(b, lanes, steps->rows);
}

static void run(const lt_tile *tile) { lanes_for_each(tile, sizeof(planet), run_lanes); }

LT_DEFINE_STEPPER(planet, run, PARAMS, METRICS, TRACES, TABLES);
