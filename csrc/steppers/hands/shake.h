/* `shake` and `angle_shake`: the hand's own pose, after a second-order Butterworth high-pass. */
#ifndef LT_HAND_SHAKE_H
#define LT_HAND_SHAKE_H

#include "simd/vec3.h"

#define SHAKE_CUTOFF 8.0   /* Hz */
#define HIGHEST_CUTOFF 0.4 /* of the rate, as nothing is left above half of it */

/* The bilinear filter, written as a spring and damper that the hand's moves push. The usual
 * coefficients would cancel in float32 at high rates, and would need the pose itself. */
typedef struct {
    float spring, damper;
    double gain;
} shake_filter;

typedef struct {
    vec3 swing;   /* the output, before its gain */
    vec3 carried; /* its next change, less the next move */
    vsum swing2;
} shake_sums;

static inline shake_filter shake_filter_of(double interval)
{
    double k = tan(3.14159265358979323846 * fmin(SHAKE_CUTOFF * interval, HIGHEST_CUTOFF));
    double gain = 1 / (1 + sqrt(2.0) * k + k * k);
    double spring = 4 * k * k * gain;
    return (shake_filter){(float)spring, (float)(spring + 2 * sqrt(2.0) * k * gain), gain};
}

/* As if the hand had always made this move. */
LT_INLINE void shake_restart(shake_sums *s, vec3 move)
{
    s->swing = v3_zero();
    s->carried = v3_neg(move);
}

LT_INLINE void shake_add(shake_sums *s, shake_filter filter, const vec3 *moves, int count)
{
    vf spring = vf_set(filter.spring), damper = vf_set(filter.damper), sum = s->swing2.recent;
    vec3 swing = s->swing, carried = s->carried;
    for (int i = 0; i < count; i++) {
        vec3 change = v3_add(carried, moves[i]);
        carried = v3_fnma(damper, change, v3_fnma(spring, swing, carried));
        swing = v3_add(swing, change);
        sum = vf_add(sum, v3_length2(swing));
    }
    s->swing = swing;
    s->carried = carried;
    s->swing2.recent = sum;
}

#endif
