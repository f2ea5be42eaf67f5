/* The float64 twin of the planet's body.
 *
 * It lives in the float32 run's world, and takes that run's word for when it stands, lands, jumps
 * and re-centres. So the two differ by rounding alone, and never by a step's worth of a fall. */
#ifndef LT_PLANET_TRUTH_H
#define LT_PLANET_TRUTH_H

#include "motion/pose.h"
#include "simd/vec3.h"

typedef double wide[LT_LANES];

typedef struct {
    wide position[3], velocity[3], right[3], centre[3], up[3], gap;
    wide radius, speed, jump_speed, fall; /* fall: the speed that gravity adds in a step */
    wide error[3];                        /* the float32 position less this one */
    wide drift;                           /* the greatest square of that */
} truth;

/* The float32 run's decisions, as 0 or 1, and where it ended the step. */
typedef struct {
    float steers[LT_LANES], jumps[LT_LANES], falls[LT_LANES], lands[LT_LANES], awake[LT_LANES];
    float position[3][LT_LANES];
} lead;

LT_INLINE double larger(double a, double b) { return a > b ? a : b; }

static inline double dot64(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void cross64(const double *a, const double *b, double *out)
{
    for (int i = 0; i < 3; i++) {
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    }
}

/* Returns the length that it had. */
static inline double normalize64(double *a, int count)
{
    double length = sqrt(dot64(a, a) + (count == 4 ? a[3] * a[3] : 0));
    for (int i = 0; i < count && length > 0; i++) {
        a[i] /= length;
    }
    return length;
}

static inline void rotate64(const double *q, double *a)
{
    double once[3], twice[3];
    cross64(q, a, once);
    cross64(q, once, twice);
    for (int i = 0; i < 3; i++) {
        a[i] += 2 * (q[3] * once[i] + twice[i]);
    }
}

static inline void wide_get(wide *vector, int lane, double *out)
{
    for (int i = 0; i < 3; i++) {
        out[i] = vector[i][lane];
    }
}

static inline void wide_put(wide *vector, int lane, const double *value)
{
    for (int i = 0; i < 3; i++) {
        vector[i][lane] = value[i];
    }
}

static inline void wide_rotate(wide *vector, int lane, const double *q)
{
    double value[3];
    wide_get(vector, lane, value);
    rotate64(q, value);
    wide_put(vector, lane, value);
}

/* The loops over lanes have no branches, so that the compiler makes vectors of them. */
LT_INLINE void truth_look_down(truth *restrict t)
{
    for (int n = 0; n < LT_LANES; n++) {
        double x = t->position[0][n] - t->centre[0][n], y = t->position[1][n] - t->centre[1][n],
               z = t->position[2][n] - t->centre[2][n];
        double length = sqrt(x * x + y * y + z * z), k = 1 / length;
        t->up[0][n] = k * x;
        t->up[1][n] = k * y;
        t->up[2][n] = k * z;
        t->gap[n] = length - t->radius[n];
    }
}

LT_INLINE void truth_control(truth *restrict t, const lead *restrict by, double move)
{
    for (int n = 0; n < LT_LANES; n++) {
        double steers = by->steers[n], walk = steers * move * t->speed[n], keep = 1 - steers;
        double rise = by->jumps[n] * t->jump_speed[n] - by->falls[n] * t->fall[n];
        double x = t->up[0][n], y = t->up[1][n], z = t->up[2][n];
        double a = t->right[0][n], b = t->right[1][n], c = t->right[2][n];
        t->velocity[0][n] = keep * t->velocity[0][n] + walk * (y * c - z * b) + rise * x;
        t->velocity[1][n] = keep * t->velocity[1][n] + walk * (z * a - x * c) + rise * y;
        t->velocity[2][n] = keep * t->velocity[2][n] + walk * (x * b - y * a) + rise * z;
    }
}

/* The same, where every lane just walks. */
LT_INLINE void truth_walk(truth *restrict t, double move)
{
    for (int n = 0; n < LT_LANES; n++) {
        double walk = move * t->speed[n], x = t->up[0][n], y = t->up[1][n], z = t->up[2][n];
        double a = t->right[0][n], b = t->right[1][n], c = t->right[2][n];
        t->velocity[0][n] = walk * (y * c - z * b);
        t->velocity[1][n] = walk * (z * a - x * c);
        t->velocity[2][n] = walk * (x * b - y * a);
    }
}

LT_INLINE void truth_move_along(truth *restrict t, const lead *restrict by, int i, int n, double h,
                                double lift, double braking)
{
    t->position[i][n] += h * t->velocity[i][n] + lift * t->up[i][n];
    t->velocity[i][n] += braking * t->up[i][n];
    t->error[i][n] = by->position[i][n] - t->position[i][n];
}

LT_INLINE void truth_move(truth *restrict t, const lead *restrict by, double h, double rate)
{
    for (int n = 0; n < LT_LANES; n++) {
        double rising = t->velocity[0][n] * t->up[0][n] + t->velocity[1][n] * t->up[1][n] +
                        t->velocity[2][n] * t->up[2][n];
        double sunk = -t->gap[n] - h * rising, pushed = 0.5 * (sunk + fabs(sunk));
        double lift = by->awake[n] * (pushed + by->lands[n] * (sunk - pushed));
        double excess = -0.5 * (t->gap[n] + fabs(t->gap[n])) * rate - rising;
        double braking = 0.5 * (excess + fabs(excess));
        truth_move_along(t, by, 0, n, h, lift, braking);
        truth_move_along(t, by, 1, n, h, lift, braking);
        truth_move_along(t, by, 2, n, h, lift, braking);
        t->drift[n] =
            larger(t->drift[n], t->error[0][n] * t->error[0][n] + t->error[1][n] * t->error[1][n] +
                                    t->error[2][n] * t->error[2][n]);
    }
}

#endif
