/* What a built-in hand's law is given, and what it gives. A law is the game's script alone: step.h
 * adds the engine's step. One law serves position and rotation alike.
 *
 * Units are those of dynamics/flight.h. The state is the error and not the pose, so float32 loses
 * nothing far from the origin, and a step needs two quaternion products and not three.
 *
 * A hand defines, before it includes kernel.h:
 *   LAW_ACTS     one of the ways below
 *   params       its struct of parameters, with HAND_PARAMS among them
 *   law          gains and memory for one vector of sets
 *   law_prepare  set one lane's gains, and say whether they are stable
 *   law_restart  forget the past; only with LAW_HAS_MEMORY
 *   law_command  what it adds to the stride in one step, and where a limit acted */
#ifndef LT_HAND_LAW_H
#define LT_HAND_LAW_H

#include "steppers/hands/body.h"

#define BY_FORCE 1
#define BY_VELOCITY 2     /* it sets the velocity to the old one plus its command */
#define BY_DRIVE 3        /* the solver applies its command, after the rest of the engine's step */
#define BY_LINEAR_FORCE 4 /* see linear_law.h */

/* The error is scale * axis. A law can fold the scale into a gain and save a product per axis. */
typedef struct {
    vec3 axis;
    vf scale;
} hand_error;

LT_INLINE vec3 error_times(hand_error error, vf gain)
{
    return v3_scale(vf_mul(gain, error.scale), error.axis);
}

/* For command = p error - d stride. */
LT_INLINE bool pd_is_stable(double p, double d) { return p > 0 && d > 0 && p + 2 * d < 4; }

#endif
