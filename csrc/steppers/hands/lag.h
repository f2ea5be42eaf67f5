/* `lag`: the shift of the target in time that best fits the hand. shifts.h has the method. */
#ifndef LT_HAND_LAG_H
#define LT_HAND_LAG_H

#include "simd/vec3.h"
#include "steppers/hands/shifts.h"

#define CLEARLY_BETTER 0.01   /* of the range of the misfits */
#define LEAST_RESPONSE 1e-3   /* of the target's own way */
#define FURTHEST_ASTRAY 100.0 /* times the target's variance */

typedef struct {
    vsum behind, ahead, error[3]; /* of e.d at j = 1 and -1, and of e */
    vec3 group;                   /* the sum of e in the group so far */
    int grouped;
    const float *ways; /* the group's */
    vf recent[MOST_SHIFTS], total[MOST_SHIFTS];
} lag_sums;

LT_INLINE void lag_end_group(lag_sums *s, int far, vec3 sum)
{
    const float *way = s->ways;
    for (vf *recent = s->recent, *end = recent + far; recent < end; recent++, way += 3) {
        vec3 d = v3_set(way);
        *recent = vf_fma(sum.z, d.z, vf_fma(sum.y, d.y, vf_fma(sum.x, d.x, *recent)));
    }
    s->ways = way;
    s->error[0].recent = vf_add(s->error[0].recent, sum.x);
    s->error[1].recent = vf_add(s->error[1].recent, sum.y);
    s->error[2].recent = vf_add(s->error[2].recent, sum.z);
}

/* Rows in a run of tracked ones. `before` is the error in the row before the first, and `moves`
 * the first's move, with the next ones `stride` bytes apart. */
LT_INLINE void lag_add(lag_sums *s, const target_shifts *t, vec3 before, const vec3 *errors,
                       const float *moves, size_t stride, int count, bool ends_run)
{
    vf behind = s->behind.recent, ahead = s->ahead.recent;
    vec3 group = s->group;
    int grouped = s->grouped;
    for (int i = 0; i < count; i++) {
        vec3 move = v3_set((const float *)((const char *)moves + (size_t)i * stride));
        behind = vf_add(behind, v3_dot(errors[i], move));
        ahead = vf_sub(ahead, v3_dot(i ? errors[i - 1] : before, move));
        group = v3_add(group, errors[i]);
        if (++grouped == t->group || (ends_run && i == count - 1)) {
            lag_end_group(s, t->far, group);
            group = v3_zero();
            grouped = 0;
        }
    }
    s->behind.recent = behind;
    s->ahead.recent = ahead;
    s->group = group;
    s->grouped = grouped;
}

static inline void lag_flush(lag_sums *s, const target_shifts *t)
{
    vsum_flush(&s->behind);
    vsum_flush(&s->ahead);
    for (int i = 0; i < 3; i++) {
        vsum_flush(&s->error[i]);
    }
    for (int i = 0; i < t->far; i++) {
        s->total[i] = vf_add(s->total[i], s->recent[i]);
        s->recent[i] = vf_zero();
    }
}

typedef struct {
    double rows, misfit;
} shift_fit;

/* Through four shifts from `first`, in Newton's form. */
typedef struct {
    double at[4], term[4];
} cubic;

static inline cubic cubic_through(const target_shifts *t, const double *misfits, int first)
{
    cubic c;
    for (int i = 0; i < 4; i++) {
        c.at[i] = t->at[first + i].rows;
        c.term[i] = misfits[first + i];
    }
    for (int order = 1; order < 4; order++) {
        for (int i = 3; i >= order; i--) {
            c.term[i] = (c.term[i] - c.term[i - 1]) / (c.at[i] - c.at[i - order]);
        }
    }
    return c;
}

static inline double cubic_at(const cubic *c, double j)
{
    double inner = c->term[2] + (j - c->at[2]) * c->term[3];
    return c->term[0] + (j - c->at[0]) * (c->term[1] + (j - c->at[1]) * inner);
}

/* The best fit near shift i, which fits no worse than its neighbours. */
static inline shift_fit refine_shift(const target_shifts *t, const double *misfits, int i)
{
    int before = i > 0 ? i - 1 : i, after = i + 1 < t->count ? i + 1 : i;
    int first = i - (misfits[before] < misfits[after] ? 2 : 1);
    cubic c = cubic_through(t, misfits,
                            first < 0              ? 0
                            : first > t->count - 4 ? t->count - 4
                                                   : first);
    int low = t->at[before].rows, high = t->at[after].rows;
    while (low < high) {
        int j = low + (high - low) / 2;
        bool falls = cubic_at(&c, j + 1) < cubic_at(&c, j);
        low = falls ? j + 1 : low;
        high = falls ? high : j;
    }
    /* Between two rows the target goes straight, and the misfit is a parabola. */
    shift_fit best = {low, cubic_at(&c, low)};
    for (int j = low - 1; j <= low; j++) {
        if (j < t->at[before].rows || j >= t->at[after].rows) {
            continue;
        }
        double start = cubic_at(&c, j), rise = cubic_at(&c, j + 1) - start;
        double bend = t->at[j < t->at[i].rows ? before : i].move2;
        double share = bend > 0 ? fmin(fmax(0.5 - rise / (2 * bend), 0), 1) : 0;
        double misfit = start + share * (rise - (1 - share) * bend);
        best = misfit < best.misfit ? (shift_fit){j + share, misfit} : best;
    }
    return best;
}

/* A motion that repeats fits as well a period later. So the dips are tried from the nearest out,
 * with a lead as three times as far, and a further one must be clearly better, ends apart. */
static inline shift_fit best_shift(const target_shifts *t, const double *misfits, double range)
{
    shift_fit best = {0};
    int chosen = -1;
    for (int lead = t->zero - 1, trail = t->zero; lead >= 0 || trail < t->count;) {
        bool trails = lead < 0 || (trail < t->count && t->at[trail].rows <= -3 * t->at[lead].rows);
        int i = trails ? trail++ : lead--;
        if ((i > 0 && misfits[i - 1] < misfits[i]) ||
            (i + 1 < t->count && misfits[i + 1] < misfits[i])) {
            continue;
        }
        if (chosen < 0 || misfits[i] + fmax(t->at[chosen].spread - t->at[i].spread, 0) <
                              best.misfit - CLEARLY_BETTER * range) {
            best = refine_shift(t, misfits, i);
            chosen = i;
        }
    }
    return best;
}

/* In seconds. A hand that fits no shift, as it stands still or flies off, has the longest lag.
 * `error2` is the sum of its squared errors. */
static inline double lag_of(const lag_sums *s, const target_shifts *t, int lane, double error2,
                            double interval)
{
    const double error[3] = {s->error[0].total[lane], s->error[1].total[lane],
                             s->error[2].total[lane]};
    double misfits[MOST_SHIFTS], least = 0, most = 0, response = 0, way2 = 0;
    for (int i = 0; i < t->count; i++) {
        const target_shift *shift = &t->at[i];
        double along = shift->rows == 0    ? 0
                       : shift->rows == 1  ? s->behind.total[lane]
                       : shift->rows == -1 ? s->ahead.total[lane]
                                           : vf_get(&s->total[i < t->zero ? i : i - 3], lane);
        double misfit = misfits[i] = shift->misfit - 2 * (along - dot3(error, shift->offset));
        double answered = fabs(misfit - shift->spread);
        least = misfit < least ? misfit : least;
        most = misfit > most ? misfit : most;
        response = answered > response ? answered : response;
        way2 = shift->misfit > way2 ? shift->misfit : way2;
    }
    if (t->at[t->zero].move2 <= 0) {
        return 0;
    }
    shift_fit best = best_shift(t, misfits, most - least);
    double astray = error2 - dot3(error, error) / t->rows + best.misfit;
    bool follows = response > LEAST_RESPONSE * way2 && astray < FURTHEST_ASTRAY * t->variance;
    return follows && fabs(best.rows) * interval < LONGEST_LAG ? best.rows * interval : LONGEST_LAG;
}

#endif
