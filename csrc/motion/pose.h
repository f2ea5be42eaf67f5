/* One pose in float64. */
#ifndef LT_POSE_H
#define LT_POSE_H

#include "engine/rows.h"

#define POSE_COLUMNS(X) X(double, position, [3]) X(double, rotation, [4]) /* x, y, z, w */
LT_DEFINE_ROW(lt_pose, POSE_COLUMNS);

/* out = a b, where a_sign or b_sign of -1 takes that factor's inverse. */
static inline void lt_compose(const double *a, double a_sign, const double *b, double b_sign,
                              double *out)
{
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        double cross = a[j] * b[k] - a[k] * b[j];
        out[i] = b_sign * a[3] * b[i] + a_sign * a[i] * b[3] + a_sign * b_sign * cross;
    }
    out[3] = a[3] * b[3] - a_sign * b_sign * (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]);
}

#endif
