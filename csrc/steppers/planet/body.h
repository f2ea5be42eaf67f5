/* The planet's parameters, its state and its start. */
#ifndef LT_PLANET_BODY_H
#define LT_PLANET_BODY_H

#include "steppers/lanes.h"
#include "steppers/pad_step.h"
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

#define START_COLUMNS(X) \
    X(double, placed, ) /* 1 if the position is given */ \
    X(double, position, [3]) X(double, velocity, [3])

#define TABLES(X) \
    X(steps, LT_ROWS(float, pad_step)) \
    X(start, LT_ROWS(double, planet_start)) /* one */
/* clang-format on */

LT_DEFINE_ROW(planet_start, START_COLUMNS);

enum { METRICS(LT_METRIC_ID) METRIC_COUNT };
enum { TRACES(LT_TRACE_ID) };
enum { TABLES(LT_TABLE_ID) };

typedef struct {
    PARAMS(LT_PARAM_LANES)
} params;

/* Lengths and speeds are in the engine's units, so they are scaled. */
typedef struct {
    params p;
    vf step_time, rate, fall, period, slow;
    vec3 centre;
    quat turn;
    vf rim; /* |centre|^2 - radius^2 */

    vec3 position, velocity, right, up;
    vf gap, timer;
    vmask grounded;
    vec3 anchor, anchor_local; /* the last place that is known in both frames */

    gait all; /* these are of the step under way */
    vec3 move;
    vmask recentred;
    lead by;

    vf farthest, largest, apex, fastest;
    vsum air, jitter2;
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
}

/* The float32 position less the twin's. */
static void error_of(const planet *b, const vec3 *position, int lane, double *error)
{
    v3_get(position, lane, error);
    EACH_AXIS(error[i] -= b->t.position[i][lane]);
}

/* A body that has not moved keeps its place on the planet to the bit. */
static vec3 local_position(const planet *b)
{
    vec3 moved = v3_sub(b->position, b->anchor);
    return v3_select(vf_gt(dot(moved, moved), vf_zero()),
                     unrotate(b->turn, v3_sub(b->position, b->centre)), b->anchor_local);
}

LT_INLINE void set_right(planet *b, int lane, const double *right)
{
    wide_put(b->t.right, lane, right);
    v3_put(&b->right, lane, right);
}

/* GCC 12's vectoriser drops a plain cast to float and back. */
static double rounded(double value)
{
    volatile float narrow = (float)value;
    return narrow;
}

static bool start_lane(planet *b, lt_lanes lanes, int lane)
{
#define EXACT(name) LANES_EXACT(lanes, params, name, lane)
    const planet_start *given = lanes.tile->batch->tables[TABLE_start].data;
    double scale = b->scale[lane] = EXACT(scale), rate = lanes.tile->batch->rate;
    double radius = rounded(scale * EXACT(radius)), around = EXACT(start_distance) / EXACT(radius);
    double up[3] = {sin(around), cos(around), 0}, height = scale * EXACT(start_height);
    if (given->placed > 0) {
        memcpy(up, given->position, sizeof up);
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
        velocity[i] = scale * (given->velocity[i] + EXACT(start_speed) * forward[i]);
    }
    cross64(forward, up, aside);
    normalize64(aside, 3);
    set_right(b, lane, aside);
    v3_put(&b->position, lane, position);
    v3_put(&b->velocity, lane, velocity);
    wide_put(b->t.position, lane, position);
    wide_put(b->t.velocity, lane, velocity);
    vf_put(&b->gap, lane, height + fmax(dot64(given->velocity, up), 0));

    b->t.centre[1][lane] = -radius;
    vf_put(&b->p.radius, lane, b->t.radius[lane] = radius);
    vf_put(&b->p.speed, lane, b->t.speed[lane] = scale * EXACT(speed));
    vf_put(&b->p.jump_speed, lane, b->t.jump_speed[lane] = scale * EXACT(jump_speed));
    vf_put(&b->fall, lane, b->t.fall[lane] = scale * EXACT(gravity) / rate);
    vf_put(&b->p.ground_distance, lane, scale * EXACT(ground_distance));
    /* A body that stands still is slow enough for a recentre_speed of 0. */
    double slow = fmax(fmin(EXACT(recentre_speed), 1e9) * scale, 1e-15);
    vf_put(&b->slow, lane, slow * slow * EXACT(recentre));
    vf_put(&b->period, lane, steps_to_cover(EXACT(recentre_period), rate));
    return true;
}

static bool start(planet *b, lt_lanes lanes)
{
    memset(b, 0, sizeof *b);
    lanes_read_params(lanes, &b->p, sizeof b->p);
    b->rate = vf_set((float)lanes.tile->batch->rate);
    b->step_time = vf_set((float)(1 / lanes.tile->batch->rate));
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
    truth_look_down(&b->t);
    return true;
}

#endif
