/* The engine's step for a free body, after the scripts: gravity and damping. It knows no law.
 *
 * Everything is per step and relative to a rig at constant speed. A `stride` is a velocity times
 * the step h, and a `command` an acceleration times h^2. The same step serves a body's rotation,
 * with no gravity and a still rig. */
#ifndef LT_FLIGHT_H
#define LT_FLIGHT_H

#include "simd/vec3.h"

/* The share of its velocity that damping leaves a body. */
static inline double kept_by_damping(double damping, double h)
{
    return damping * h < 1 ? 1 - damping * h : 0;
}

/* One set's step: stride' = keep stride + passed command + drift. */
typedef struct {
    bool damps_first;
    double keep, passed;
    double fall[3];  /* gravity, as a command */
    double drift[3]; /* what gravity, and damping against the rig's speed, add */
} flight_rule;

/* PhysX adds forces and then damps, so they are damped too. Godot damps first, and so passes all
 * of a command. */
static inline flight_rule flight_rule_of(double h, double damping, double gravity,
                                         const double *rig_velocity, bool damps_first)
{
    flight_rule rule = {.keep = kept_by_damping(damping, h), .fall = {0, -gravity * h * h, 0}};
    rule.damps_first = damps_first;
    rule.passed = damps_first ? 1 : rule.keep;
    for (int i = 0; i < 3; i++) {
        rule.drift[i] = rule.passed * rule.fall[i] - (1 - rule.keep) * (rig_velocity[i] * h);
    }
    return rule;
}

typedef struct {
    vf keep;
    vec3 drift;
    bool damps_first; /* the same in every lane */
} flight;

LT_INLINE void flight_put(flight *f, int lane, const flight_rule *rule)
{
    vf_put(&f->keep, lane, rule->keep);
    v3_put(&f->drift, lane, rule->drift);
    f->damps_first = rule->damps_first;
}

/* After a script that has at most set the velocity. */
LT_INLINE vec3 coast(const flight *f, vec3 stride) { return v3_fma(f->keep, stride, f->drift); }

/* After a script that has added forces. */
LT_INLINE vec3 coast_pushed(const flight *f, vec3 stride, vec3 command)
{
    return f->damps_first ? v3_add(coast(f, stride), command) : coast(f, v3_add(stride, command));
}

/* The step with the force `p error - d stride + offset` folded in: two products for each axis. */
typedef struct {
    vf push, hold;
    vec3 bias;
} folded_flight;

LT_INLINE void flight_fold(folded_flight *f, int lane, const flight_rule *rule, double p, double d,
                           const double *offset)
{
    double bias[3];
    for (int i = 0; i < 3; i++) {
        bias[i] = rule->passed * offset[i] + rule->drift[i];
    }
    vf_put(&f->push, lane, rule->passed * p);
    vf_put(&f->hold, lane, (rule->keep - rule->passed) + rule->passed * (1 - d));
    v3_put(&f->bias, lane, bias);
}

/* The error is scale * axis. A rotation has no bias. */
LT_INLINE vec3 coast_folded(const folded_flight *f, vf scale, vec3 axis, vec3 stride, bool has_bias)
{
    vec3 held = has_bias ? v3_fma(f->hold, stride, f->bias) : v3_scale(f->hold, stride);
    return v3_fma(vf_mul(f->push, scale), axis, held);
}

/* The same step on velocities in the world, which bodies with contacts keep. */
static inline vf damping_factor(vf damping, float h)
{
    for (int lane = 0; lane < LT_LANES; lane++) {
        vf_put(&damping, lane, kept_by_damping(vf_get(&damping, lane), h));
    }
    return damping;
}

LT_INLINE vec3 fall(vec3 velocity, vf gravity, float h)
{
    velocity.y = vf_fnma(gravity, vf_set(h), velocity.y);
    return velocity;
}

LT_INLINE vec3 damp(vec3 velocity, vf keep) { return v3_scale(keep, velocity); }

#endif
