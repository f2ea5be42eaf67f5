/* What a load and its contacts add to a hand's metrics, for one vector of sets. They are taken at
 * each physics step, also where there is a frame rate.
 *
 * A hand is `pressed` while its target would put it inside the scene. That does not depend on the
 * gains, so a hand that bounces off a table cannot score better for it. */
#ifndef LT_HELD_SCORES_H
#define LT_HELD_SCORES_H

#include "laws/hand_run.h"
#include "steppers/hands/held_body.h"

#define IMPACT_TIME 0.2  /* s at the start of a press, which is the blow and not yet chatter */
#define RECOVERED 0.005f /* m */

/* clang-format off */
#define LOAD_METRICS(X) \
    X(droop, "degree", BOTH, "Droop of the load", LT_SIGNED) \
    X(tip_rms, "m", BOTH, "RMS error at the tip") \
    X(tip_max, "m", BOTH, "Largest error at the tip")

#define CONTACT_METRICS(X) \
    X(press_force, "N", BOTH, "Mean force while pressed") \
    X(peak_force, "N", BOTH, "Largest contact force") \
    X(chatter, "m", BOTH, "Chatter of the tip while pressed") \
    X(penetration, "m", BOTH, "Deepest overlap with the scene") \
    X(passed_through, "1", BOTH, "Passed through a solid") \
    X(recovery_time, "s", BOTH, "Time to settle after breaking free")

#define CONTACT_TRACES(X) X(contact_force, "N", 1, "Contact force")
/* clang-format on */

#define BEFORE(name, ...) BEFORE_##name,
enum { LAW_HAND_METRICS(BEFORE) LOAD_METRICS(LT_METRIC_ID) CONTACT_METRICS(LT_METRIC_ID) };
enum { HAND_TRACES(BEFORE) CONTACT_TRACES(LT_TRACE_ID) };

typedef struct {
    vsum droop, tip2, force, pressed, chatter2, held;
    vf worst_tip2, peak_force, penetration;
    vec3 tip, tip_move; /* after the last step */
    vf pressed_steps;   /* of this press */
    vec3 clear[2];      /* where the centre and the tip last were outside the scene */
    vmask passed, is_stuck;
    vf free_steps, slowest_recovery;
} held_scores;

/* The grip's error, and so the tip's. `target_tip` is from the target's grip. */
LT_INLINE vec3 tip_error(vec3 error, quat turn_error, vec3 target_tip)
{
    return v3_add(error, v3_sub(target_tip, quat_rotate(quat_inverse(turn_error), target_tip)));
}

/* Droop is the angle by which the tip would have to be raised. */
LT_INLINE void score_load(held_scores *s, vec3 missed, quat turn_error, vec3 target_tip)
{
    vf missed2 = v3_length2(missed);
    s->tip2.recent = vf_add(s->tip2.recent, missed2);
    s->worst_tip2 = vf_max(s->worst_tip2, missed2);
    vf level2 = vf_fma(target_tip.x, target_tip.x, vf_mul(target_tip.z, target_tip.z));
    vf raising = vf_fnma(target_tip.z, turn_error.v.x, vf_mul(target_tip.x, turn_error.v.z));
    raising = vf_div(raising, vf_sqrt(vf_max(level2, vf_set(1e-12f))));
    s->droop.recent = vf_fma(quat_log_scale(turn_error), raising, s->droop.recent);
}

LT_INLINE vf contact_force(const held_body *held)
{
    vf impulse = vf_zero();
    for (const contact *c = held->body.contacts; c < held->body.contacts + held->body.pairs; c++) {
        impulse = c->live ? vf_add(impulse, vf_select(c->near, c->pressure, vf_zero())) : impulse;
    }
    return vf_mul(impulse, vf_set(held->rules.rate));
}

LT_INLINE void score_contacts(held_scores *s, const held_body *held, vf force)
{
    s->peak_force = vf_max(s->peak_force, force);
    for (const contact *c = held->body.contacts; c < held->body.contacts + held->body.pairs; c++) {
        if (c->live) {
            s->penetration =
                vf_max(s->penetration, vf_select(c->near, vf_neg(c->apart.gap), vf_zero()));
        }
    }
}

static inline vmask is_pressed(const held_body *held, const scene *world, const tick_pose *target)
{
    collider wanted = held->body.shape;
    quat_axes(target->rotation, wanted.axis);
    wanted.centre = v3_add(target->position, from_local(&wanted, held->centre));
    vmask pressed = vm_none();
    for (const collider *shape = world->shapes; shape < world->shapes + world->count; shape++) {
        vmask near = is_within(shape, wanted.centre, wanted.reach);
        if (vm_any(near)) {
            pressed = vm_or(pressed, vm_and(near, vf_lt(collide(&wanted, shape).gap, vf_zero())));
        }
    }
    return pressed;
}

LT_INLINE void score_press(held_scores *s, vmask pressed, vf force, vec3 tip, float rate)
{
    s->pressed_steps = vf_select(pressed, vf_add(s->pressed_steps, vf_set(1.0f)), vf_zero());
    s->pressed.recent = vf_add(s->pressed.recent, vf_count(pressed));
    s->force.recent = vf_add(s->force.recent, vf_select(pressed, force, vf_zero()));
    vmask held = vf_gt(s->pressed_steps, vf_set((float)fmax(IMPACT_TIME * rate, 2)));
    vec3 move = v3_sub(tip, s->tip);
    s->held.recent = vf_add(s->held.recent, vf_count(held));
    s->chatter2.recent = vf_add(s->chatter2.recent,
                                vf_select(held, v3_length2(v3_sub(move, s->tip_move)), vf_zero()));
    s->tip = tip;
    s->tip_move = move;
}

/* A point has passed through where it comes out on the far side of what it went into. */
static inline void watch_passage(held_scores *s, int which, const scene *world, vec3 point)
{
    vmask clear = vm_all();
    for (const collider *shape = world->shapes; shape < world->shapes + world->count; shape++) {
        clear = vm_and_not(clear, is_within(shape, point, vf_set(10 * CAST_TOLERANCE)));
    }
    vec3 from = s->clear[which], path = v3_sub(point, from);
    separation way = apart_by(path, vf_zero());
    cast_hit in = sphere_cast(world, from, vf_zero(), way.normal, way.gap, clear);
    if (vm_any(in.hit)) {
        cast_hit out = sphere_cast(world, point, vf_zero(), v3_neg(way.normal), way.gap, in.hit);
        s->passed =
            vm_or(s->passed, vm_and(out.hit, vf_lt(v3_dot(in.normal, out.normal), vf_set(-0.5f))));
    }
    s->clear[which] = v3_select(clear, point, from);
}

/* Against the same hand with nothing in its way, from which the grip and the tip are `apart`. */
LT_INLINE void score_recovery(held_scores *s, vmask pressed, vf force, vec3 apart, vec3 tip_apart)
{
    vmask blocked = vf_gt(force, vf_zero());
    vmask off =
        vf_gt(vf_max(v3_length2(apart), v3_length2(tip_apart)), vf_set(RECOVERED * RECOVERED));
    s->free_steps =
        vf_select(vm_or(blocked, pressed), vf_zero(), vf_add(s->free_steps, vf_set(1.0f)));
    s->slowest_recovery = vf_max(s->slowest_recovery, vf_select(off, s->free_steps, vf_zero()));
    s->is_stuck = vm_and_not(vm_and(blocked, off), pressed);
}

static inline void held_flush(held_scores *s)
{
    vsum *const sums[] = {&s->droop, &s->tip2, &s->force, &s->pressed, &s->chatter2, &s->held};
    for (int i = 0; i < LT_COUNT(sums); i++) {
        vsum_flush(sums[i]);
    }
}

static inline void held_write(const held_scores *s, lt_lanes lanes, double steps)
{
    vf recovery = vf_div(s->slowest_recovery, vf_set((float)lanes.tile->batch->rate));
    lanes_write_metric(lanes, METRIC_tip_max, vf_sqrt(s->worst_tip2));
    lanes_write_metric(lanes, METRIC_peak_force, s->peak_force);
    lanes_write_metric(lanes, METRIC_penetration, s->penetration);
    lanes_write_metric(lanes, METRIC_passed_through, vf_count(s->passed));
    lanes_write_metric(lanes, METRIC_recovery_time,
                       vf_select(s->is_stuck, vf_set(INFINITY), recovery));
    for (int lane = 0; lane < lanes.count; lane++) {
        const lt_tile *tile = lanes.tile;
        int set = lanes.first + lane;
        lt_write_metric(tile, METRIC_droop, set, s->droop.total[lane] / fmax(steps, 1) * DEGREES);
        lt_write_metric(tile, METRIC_tip_rms, set, root_mean(&s->tip2, lane, steps));
        lt_write_metric(tile, METRIC_press_force, set,
                        s->force.total[lane] / fmax(s->pressed.total[lane], 1));
        lt_write_metric(tile, METRIC_chatter, set,
                        root_mean(&s->chatter2, lane, s->held.total[lane]) / 2);
    }
}

#endif
