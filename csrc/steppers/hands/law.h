/* What a tracker's law is given. One law serves position and rotation alike.
 *
 * Everything is per step and relative to the rig: a `stride` is a velocity times the step h, and a
 * command is an acceleration times h^2. The state is the error and not the pose, so float32 loses
 * nothing far from the origin, and a step needs two quaternion products and not three.
 *
 * A tracker defines, before it includes kernel.h:
 *   params          its struct of parameters, with HAND_PARAMS among them
 *   law             gains and memory for one vector of sets
 *   law_prepare     set one lane's gains, and say whether they are stable
 *   law_restart     forget the past; only with LAW_HAS_MEMORY
 *   law_accelerate  the script's force, then the engine's gravity and damping
 *   law_constrain   what the solver does after the engine's cap; only with LAW_HAS_CONSTRAINT */
#ifndef LT_HAND_LAW_H
#define LT_HAND_LAW_H

#include "simd/vec3.h"
#include "steppers/hands/tables.h"

/* One set's surroundings, for its position or for its rotation. */
typedef struct {
    bool turning;
    double h;
    double keep;     /* the share of its velocity that the engine's damping leaves */
    double fall[3];  /* gravity, as a command */
    double drift[3]; /* what gravity, and damping against the rig's speed, add to a stride */
    double unfed[3]; /* the rig's stride, if the law is not told of it */
} hand_world;

/* The error is scale * axis. A law can fold the scale into a gain and save a product per axis. */
typedef struct {
    vec3 axis;
    vf scale;
} hand_error;

typedef struct {
    vec3 stride, command;
    vmask limited;
} hand_step;

LT_INLINE vec3 error_times(hand_error error, vf gain)
{
    return v3_scale(vf_mul(gain, error.scale), error.axis);
}

/* A law's limit. Most sets have none, and then it costs nothing. */
typedef struct {
    vf most;
    bool any;
} law_limit;

LT_INLINE void limit_prepare(law_limit *limit, int lane, double most)
{
    vf_put(&limit->most, lane, most);
    limit->any |= isfinite(most) != 0;
}

LT_INLINE vec3 limit_length(const law_limit *limit, vec3 a, vmask *acted)
{
    return limit->any ? v3_limit(a, limit->most, acted) : a;
}

/* The engine's gravity and damping. */
typedef struct {
    vf keep;
    vec3 drift;
} coasting;

LT_INLINE void coasting_prepare(coasting *c, int lane, const hand_world *world)
{
    vf_put(&c->keep, lane, world->keep);
    v3_put(&c->drift, lane, world->drift);
}

LT_INLINE vec3 coast(const coasting *c, vec3 stride) { return v3_fma(c->keep, stride, c->drift); }

/* For command = p error - d stride. */
LT_INLINE bool pd_is_stable(double p, double d) { return p > 0 && d > 0 && p + 2 * d < 4; }

#endif
