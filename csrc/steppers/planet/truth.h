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
    wide drift;                           /* the greatest square of the body's distance from it */
    wide zero; /* against a constant, GCC makes a maximum into three instructions */
} truth;

/* The float32 run's decisions in a mixed step, as 0 or 1. */
typedef struct {
    float steers[LT_LANES], jumps[LT_LANES], falls[LT_LANES], lands[LT_LANES], awake[LT_LANES];
    float scored[LT_LANES];
} lead;

/* What every lane does in a step. Only in a mixed one does any land or re-centre. */
typedef enum {
    RESTING,
    WALKING,
    LEAVING /* a walk that ends off the ground */,
    FLYING,
    MIXED
} gait;

/* Unrolled, so that the loop around it is the one that the compiler makes vectors of. */
#define EACH_AXIS(statement) \
    do { \
        int i = 0; \
        statement, i++, statement, i++, statement; \
    } while (0)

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

LT_INLINE void truth_look_down(truth *restrict t)
{
    EACH_LANE (n) {
        double out[3];
        EACH_AXIS(out[i] = t->position[i][n] - t->centre[i][n]);
        double length = sqrt(dot64(out, out)), k = 1 / length;
        EACH_AXIS(t->up[i][n] = k * out[i]);
        t->gap[n] = length - t->radius[n];
    }
}

LT_INLINE void truth_control(truth *restrict t, const lead *restrict by, double move)
{
    EACH_LANE (n) {
        double steers = by->steers[n], walk = steers * move * t->speed[n], keep = 1 - steers;
        double rise = by->jumps[n] * t->jump_speed[n] - by->falls[n] * t->fall[n];
        double up[3], right[3], forward[3];
        wide_get(t->up, n, up);
        wide_get(t->right, n, right);
        cross64(up, right, forward);
        EACH_AXIS(t->velocity[i][n] = keep * t->velocity[i][n] + walk * forward[i] + rise * up[i]);
    }
}

/* The engine's step; and before it the control, unless the gait is mixed. */
LT_INLINE void truth_move(truth *restrict t, const lead *restrict by, gait all, double move,
                          double h, double rate)
{
    EACH_LANE (n) {
        double v[3], up[3], right[3], zero = t->zero[n];
        wide_get(t->up, n, up);
        wide_get(t->velocity, n, v);
        if (all == WALKING || all == LEAVING) {
            wide_get(t->right, n, right);
            cross64(up, right, v);
            EACH_AXIS(v[i] *= move * t->speed[n]);
        } else if (all == FLYING) {
            EACH_AXIS(v[i] -= t->fall[n] * up[i]);
        }
        double rising = dot64(v, up), sunk = -h * rising - t->gap[n], lift = larger(sunk, zero);
        if (all == MIXED) {
            lift = by->awake[n] * (lift + by->lands[n] * (sunk - lift));
        }
        EACH_AXIS(t->position[i][n] += h * v[i] + lift * up[i]);
        if (all != WALKING) { /* or the next step sets it anew */
            double braking = larger(larger(t->gap[n], zero) * -rate - rising, zero);
            EACH_AXIS(t->velocity[i][n] = v[i] + braking * up[i]);
        }
    }
}

/* `scored` is null if all lanes are. */
LT_INLINE void truth_score(truth *restrict t, const vec3 *position, const float *restrict scored)
{
    float at[3][LT_LANES];
    memcpy(at, position, sizeof at);
    EACH_LANE (n) {
        double error[3];
        EACH_AXIS(error[i] = at[i][n] - t->position[i][n]);
        t->drift[n] = larger(t->drift[n], (scored ? scored[n] : 1) * dot64(error, error));
    }
}

#endif
