/* What a tile of hands would throw. An estimator, which is a law, sees each frame, or else each
 * step, and says with what velocity the object would leave. At a release that is held against the
 * velocity that the tracked hand really gave it. The hands never notice. */
#ifndef LT_LAW_THROWS_H
#define LT_LAW_THROWS_H

#include "laws/hands.h"

#define THROW_GRAVITY 9.81 /* a hand's own is often off while it holds something */

/* clang-format off */
#define THROW_METRICS(X) \
    X(speed_kept, "1", BOTH, "Share of the throw's speed that is kept") \
    X(direction_error, "degree", BOTH, "Direction error of a throw") \
    X(shortfall, "m", BOTH, "How far short a throw lands", LT_SIGNED) \
    X(landing_scatter, "m", BOTH, "Scatter of the landings") \
    X(landing_error, "m", BOTH, "RMS miss of the landings")

#define RELEASE_COLUMNS(X) \
    X(double, tick, )         /* the first that knows of it */ \
    X(double, floor, )        /* the height at which it lands */ \
    X(double, position, [3])  /* the rest is the tracked grip's, at that very moment */ \
    X(double, axes, [9]) \
    X(double, velocity, [3]) \
    X(double, angular_velocity, [3])
/* clang-format on */

LT_DEFINE_ROW(hand_release, RELEASE_COLUMNS);

#define BEFORE_THROWS(name, ...) BEFORE_THROWS_##name,
enum { HAND_METRICS(BEFORE_THROWS) THROW_METRICS(LT_METRIC_ID) };

/* What the estimator reads, for one vector. Positions are those of the centre of mass. */
typedef struct {
    vec3 position, velocity, angular_velocity, target_position;
    quat rotation;
    vec3 stepped; /* the position after the latest step, which a frame may not draw yet */
} thrown_object;

/* For one set. A miss is split along the real throw, and across it. */
typedef struct {
    double speed, real_speed, angle, along, across, miss2;
} throw_sums;

typedef struct {
    law_machine *law; /* NULL if no throw is scored */
    const law_tick *ticks;
    const hand_release *next, *end;
    int count;
    bool is_fresh;
    thrown_object objects[VECTORS];
    throw_sums sums[LT_TILE];
} hand_throws;

/* False if the run was stopped or refused. Either way, law_close has to follow. */
static bool throws_open(hand_throws *t, const law_hands *h, int law, int releases, int ticks)
{
    const lt_batch *batch = h->scores.tile->batch;
    bool is_wanted = false;
    for (int metric = METRIC_speed_kept; metric <= METRIC_landing_error; metric++) {
        is_wanted |= batch->metrics[metric] != NULL;
    }
    t->law = NULL;
    if (!is_wanted) {
        return true;
    }
    memset(t, 0, sizeof *t);
    t->ticks = batch->tables[ticks].data;
    t->next = batch->tables[releases].data;
    t->end = t->next + batch->tables[releases].rows;
    LT_ASSERT(batch->tables[ticks].rows > 0 && h->parts == BOTH);
    if (!(t->law = law_open(h->scores.tile, law, &throw_ports, BOTH, 0, h->vectors))) {
        return false;
    }
    law_give(t->law, THROW_dt, &(float){(float)h->scores.interval});
    law_bind(t->law, THROW_position, LAW_FIELD(t->objects, position));
    law_bind(t->law, THROW_rotation, LAW_FIELD(t->objects, rotation));
    law_bind(t->law, THROW_velocity, LAW_FIELD(t->objects, velocity));
    law_bind(t->law, THROW_angular_velocity, LAW_FIELD(t->objects, angular_velocity));
    law_bind(t->law, THROW_target_position, LAW_FIELD(t->objects, target_position));
    return law_run(t->law, LAW_SETUP);
}

LT_INLINE vec3 centre_of(const law_hands *h, int v)
{
    return h->centres.at ? law_vec3(law_at(h->centres, v)) : v3_zero();
}

/* The x and z at which a flight ends. One that never rises to the floor ends at its top. */
static void land(const double *from, const double *velocity, double floor, double *spot)
{
    double falling2 = velocity[1] * velocity[1] + 2 * THROW_GRAVITY * (from[1] - floor);
    double time = fmax(velocity[1] + sqrt(fmax(falling2, 0)), 0) / THROW_GRAVITY;
    spot[0] = from[0] + time * velocity[0];
    spot[1] = from[2] + time * velocity[2];
}

static void score_throw(throw_sums *s, const hand_release *r, const double *centre,
                        const double *from, const double *velocity)
{
    double arm[3], real_from[3], real[3], spot[2], real_spot[2];
    for (int i = 0; i < 3; i++) {
        arm[i] = r->axes[i] * centre[0] + r->axes[3 + i] * centre[1] + r->axes[6 + i] * centre[2];
        real_from[i] = r->position[i] + arm[i];
    }
    for (int i = 0; i < 3; i++) {
        int a = (i + 1) % 3, b = (i + 2) % 3;
        real[i] =
            r->velocity[i] + r->angular_velocity[a] * arm[b] - r->angular_velocity[b] * arm[a];
    }
    double speed = sqrt(dot3(velocity, velocity)), real_speed = sqrt(dot3(real, real));
    double cosine = speed * real_speed > 0 ? dot3(velocity, real) / (speed * real_speed) : 0;
    s->speed += speed;
    s->real_speed += real_speed;
    s->angle += acos(fmax(fmin(cosine, 1), -1));

    land(from, velocity, r->floor, spot);
    land(real_from, real, r->floor, real_spot);
    double x = spot[0] - real_spot[0], z = spot[1] - real_spot[1];
    double heading = atan2(real[2], real[0]);
    s->along += x * cos(heading) + z * sin(heading);
    s->across += z * cos(heading) - x * sin(heading);
    s->miss2 += x * x + z * z;
}

static void score_release(hand_throws *t, const law_hands *h)
{
    law_value estimate = law_output(t->law, THROW_new_velocity);
    for (int v = 0; v < h->vectors; v++) {
        vec3 centres = centre_of(h, v);
        vec3 velocities = estimate.at ? law_vec3(law_at(estimate, v)) : t->objects[v].velocity;
        for (int lane = 0; lane < lanes_in(&h->scores, v); lane++) {
            double centre[3], from[3], velocity[3];
            v3_get(&centres, lane, centre);
            v3_get(&t->objects[v].position, lane, from);
            v3_get(&velocities, lane, velocity);
            score_throw(&t->sums[v * LT_LANES + lane], t->next, centre, from, velocity);
        }
    }
    t->count++;
}

static bool estimate_at(hand_throws *t, const law_hands *h, int64_t row)
{
    const law_tick *tick = &t->ticks[row];
    for (int v = 0; v < h->vectors; v++) {
        vec3 arm = quat_rotate(quat_set(tick->rotation), centre_of(h, v));
        t->objects[v].target_position = v3_add(v3_set(tick->position), arm);
    }
    law_give(t->law, THROW_target_rotation, tick->rotation);
    law_give(t->law, THROW_first, &(float){t->is_fresh});
    if ((t->is_fresh && !law_run(t->law, LAW_RESTART)) || !law_run(t->law, LAW_STEP)) {
        return false;
    }
    t->is_fresh = false;
    for (; t->next < t->end && t->next->tick <= (double)row; t->next++) {
        if (t->next->tick == (double)row) {
            score_release(t, h);
        }
    }
    return true;
}

/* Take the objects from the hands, whose target has already moved on by `next`. */
static void take_objects(hand_throws *t, const law_hands *h, const hand_change *next, vec3 *moves)
{
    quat aim = quat_mul(quat_set(next->turn), h->target.rotation);
    vec3 target = v3_add(h->target.position, v3_set(next->move));
    vf rate = vf_set((float)(1 / h->scores.h));
    for (int v = 0; v < h->vectors; v++) {
        thrown_object *o = &t->objects[v];
        o->rotation = quat_mul(quat_inverse(h->rotations[v].error), aim);
        o->position = v3_add(v3_sub(target, h->positions[v].error),
                             quat_rotate(o->rotation, centre_of(h, v)));
        o->velocity = v3_scale(rate, h->positions[v].stride);
        o->angular_velocity = v3_scale(rate, h->rotations[v].stride);
        moves[v] = t->is_fresh ? v3_zero() : v3_sub(o->position, o->stepped);
        o->stepped = o->position;
    }
}

/* After step k. False if the run was stopped. */
static bool throws_follow(hand_throws *t, const law_hands *h, int64_t k, const hand_change *next)
{
    const hand_scores *s = &h->scores;
    vec3 moves[VECTORS];
    t->is_fresh |= k == s->stretch.start;
    take_objects(t, h, next, moves);
    if (!s->frames) {
        return estimate_at(t, h, k);
    }
    float undone = 0;
    for (int64_t row = s->first_frames[k]; row < s->first_frames[k + 1]; row++) {
        if (s->frames[row].history < 0) {
            t->is_fresh = true;
            continue;
        }
        for (int v = 0; v < h->vectors; v++) {
            thrown_object *o = &t->objects[v];
            vf on = vf_mul(s->interpolation[v], vf_set(undone - s->frames[row].rewind));
            o->position = v3_fma(on, moves[v], o->position);
            o->rotation = quat_mul(quat_exp(v3_scale(on, shortest_turn(h->rotations[v].stride)), 1),
                                   o->rotation);
        }
        undone = s->frames[row].rewind;
        if (!estimate_at(t, h, row)) {
            return false;
        }
    }
    return true;
}

static void throws_write(const hand_throws *t, const lt_tile *tile)
{
    for (int set = 0; set < tile->count; set++) {
        const throw_sums *s = &t->sums[set];
        double count = t->count ? (double)t->count : NAN;
        double along = s->along / count, across = s->across / count, miss2 = s->miss2 / count;
        double scatter2 = miss2 - along * along - across * across;
        lt_write_metric(tile, METRIC_speed_kept, set, s->speed / s->real_speed);
        lt_write_metric(tile, METRIC_direction_error, set, s->angle / count * DEGREES);
        lt_write_metric(tile, METRIC_shortfall, set, -along);
        lt_write_metric(tile, METRIC_landing_scatter, set, sqrt(scatter2 < 0 ? 0 : scatter2));
        lt_write_metric(tile, METRIC_landing_error, set, sqrt(miss2));
    }
}

#endif
