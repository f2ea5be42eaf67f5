/* `lag`: the shift of the target in time that best fits the hand. shifts.h has the method. */
#ifndef LT_HAND_LAG_H
#define LT_HAND_LAG_H

#include "simd/vec3.h"
#include "steppers/hands/shifts.h"

#define LONGEST_LEAD 0.4      /* s; a longer one is a hand that trails by most of a swing */
#define WIDEST_PHASE 1.6      /* radians of the target's pace between shifts, for a cubic to hold */
#define LEAST_RESPONSE 1e-3   /* of the target's own way */
#define FURTHEST_ASTRAY 100.0 /* times the target's variance */

typedef struct {
    const float *ways; /* the chunk's */
    int filled;        /* rows in `slots` */
    vec3 error;        /* this and `recent` are sums since the last flush: of e, and of e.d */
    vf recent[MOST_SHIFTS];
    vec3 slots[SLOTS], total_error;
    vf total[MOST_SHIFTS];
} lag_sums;

/* The floats in one way: of a shared target, of each lane's own, or of those along one axis. */
enum { SHARED_WAY = 3, OWN_WAY = 3 * LT_LANES, STRAIGHT_WAY = LT_LANES };

/* Add e.d over one or two groups to `count` sums from `first`, for one or two vectors in a row.
 * Loading d is the dearest part, so two at once are quicker. */
LT_INLINE void add_groups(lag_sums *s, int vectors, int first, int count, vec3 (*errors)[2],
                          int groups, const float *ways, int stride, int width, int axis)
{
    for (int sum = first; sum < first + count; sum++, ways += stride * width) {
        vf terms[2] = {s->recent[sum], s[vectors - 1].recent[sum]};
        for (int i = 0; i < groups; i++) {
            vec3 d = v3_set(ways + width * i);
            if (width != SHARED_WAY) {
                memcpy(&d, ways + width * i, (size_t)width * sizeof(float));
            }
            for (int v = 0; v < vectors; v++) {
                vec3 e = errors[v][i];
                terms[v] = width == STRAIGHT_WAY
                               ? vf_fma(axis == 0   ? e.x
                                        : axis == 1 ? e.y
                                                    : e.z,
                                        d.x, terms[v])
                               : vf_fma(e.z, d.z, vf_fma(e.y, d.y, vf_fma(e.x, d.x, terms[v])));
            }
        }
        for (int v = 0; v < vectors; v++) {
            s[v].recent[sum] = terms[v];
        }
    }
}

/* A second vector's slots lie `apart` after the first's. */
LT_INLINE void lag_add_chunk(lag_sums *s, int vectors, const target_shifts *t, const vec3 *slots,
                             int apart, int width)
{
    int singles = t->at_level[0], doubles = t->at_level[1], wholes = t->at_level[2];
    const float *ways = s->ways;
    vec3 errors[2][2];
    for (int half = 0; half < SLOTS; half += 2) {
        for (int v = 0; v < vectors; v++) {
            errors[v][0] = slots[v * apart + half];
            errors[v][1] = slots[v * apart + half + 1];
        }
        add_groups(s, vectors, 0, singles, errors, 2, ways + half * width, SLOTS, width,
                   t->axes.first);
    }
    ways += SLOTS * singles * width;
    for (int v = 0; v < vectors; v++) {
        errors[v][1] = v3_add(errors[v][0], errors[v][1]);
        errors[v][0] = v3_add(slots[v * apart], slots[v * apart + 1]);
    }
    add_groups(s, vectors, singles, doubles, errors, 2, ways, 2, width, t->axes.first);
    ways += 2 * doubles * width;
    for (int v = 0; v < vectors; v++) {
        errors[v][0] = v3_add(errors[v][0], errors[v][1]);
        s[v].error = v3_add(s[v].error, errors[v][0]);
        s[v].ways = ways + wholes * width;
    }
    add_groups(s, vectors, singles + doubles, wholes, errors, 1, ways, 1, width, t->axes.first);
}

static inline void lag_add_row(lag_sums *s, const target_shifts *t, vec3 error, bool ends_run)
{
    vec3 *slot = &s->slots[t->slot_rows == 1 ? s->filled : s->filled / t->slot_rows];
    *slot = v3_add(*slot, error);
    if (++s->filled == SLOTS * t->slot_rows || ends_run) {
        if (LT_LANES == 1 || t->targets == 1) {
            lag_add_chunk(s, 1, t, s->slots, 0, SHARED_WAY);
        } else if (t->axes.count == 1) {
            lag_add_chunk(s, 1, t, s->slots, 0, STRAIGHT_WAY);
        } else {
            lag_add_chunk(s, 1, t, s->slots, 0, OWN_WAY);
        }
        memset(s->slots, 0, sizeof s->slots);
        s->filled = 0;
    }
}

/* Whole chunks for several vectors, each with `rows` errors. It gives the bits of lag_add_row. */
LT_INLINE void lag_add_block(lag_sums *s, int vectors, const target_shifts *t, const vec3 *errors,
                             int rows, bool ends_run)
{
    for (int v = 0; t->slot_rows > 1 && v < vectors; v++) {
        for (int i = 0; i < rows; i++) {
            lag_add_row(&s[v], t, errors[v * rows + i], ends_run && i == rows - 1);
        }
    }
    for (int v = 0; t->slot_rows == 1 && v < vectors; v += 2) {
        LT_ASSERT(t->targets == 1 && s[v].filled == 0 && rows % SLOTS == 0);
        for (int i = 0; i < rows; i += SLOTS) {
            if (v + 1 < vectors) {
                lag_add_chunk(&s[v], 2, t, errors + v * rows + i, rows, SHARED_WAY);
            } else {
                lag_add_chunk(&s[v], 1, t, errors + v * rows + i, 0, SHARED_WAY);
            }
        }
    }
}

/* Totals of float32 will do, as each takes few sums. */
static inline void lag_flush(lag_sums *s, const target_shifts *t)
{
    s->total_error = v3_add(s->total_error, s->error);
    s->error = v3_zero();
    for (int i = 0; i < t->count - 1; i++) {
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

/* The least that a dip can be trusted to fit. Where the shifts lie too far apart for the target's
 * pace, only the misfit that was measured counts, and with more to spare. */
static inline double sure_misfit(const target_shifts *t, const double *misfits, int i,
                                 shift_fit fit, double range)
{
    int span = t->at[i + 1 < t->count ? i + 1 : i].rows - t->at[i > 0 ? i - 1 : i].rows;
    return t->pace * span < 2 * WIDEST_PHASE ? fit.misfit + 0.002 * range
                                             : misfits[i] + 0.02 * range;
}

/* A motion that repeats fits as well a period later. So the dips are tried from the nearest out,
 * with a lead as three times as far, and a further one must surely be better, ends apart. */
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
        shift_fit fit = refine_shift(t, misfits, i);
        if (chosen < 0 || sure_misfit(t, misfits, i, fit, range) +
                                  fmax(t->at[chosen].spread - t->at[i].spread, 0) <
                              best.misfit) {
            best = fit;
            chosen = i;
        }
        if (t->is_tone) {
            break;
        }
    }
    return best;
}

/* In seconds. A hand that fits no shift, as it stands still or flies off, has the longest lag.
 * `error2` is the sum of its squared errors. */
static inline double lag_of(const lag_sums *s, const target_shifts *t, int lane, double error2,
                            double interval)
{
    double error[3];
    v3_get(&s->total_error, lane, error);
    double misfits[MOST_SHIFTS], least = 0, most = 0, response = 0, way2 = 0;
    for (int i = 0; i < t->count; i++) {
        const target_shift *shift = &t->at[i];
        double along = shift->rows == 0 ? 0 : vf_get(&s->total[shift->sum], lane);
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
    double lag = best.rows * interval;
    return follows && lag >= -LONGEST_LEAD && lag < LONGEST_LAG ? lag : LONGEST_LAG;
}

#endif
