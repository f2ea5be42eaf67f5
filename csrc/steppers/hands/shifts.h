/* The target's part in `lag`, worked out once for a batch.
 *
 * Shift the target back by j rows, and call d its way from there to where it is now. A hand with
 * the error e misses the shifted target by d - e. So the misfit, the sum of |d - e|^2, needs from
 * each set only the sum of e.d. Near j = 0 that is taken exactly. Further out a hand that fits is
 * smooth, so the sums go over groups of two rows, then of four, at shifts that lie ever further
 * apart. That takes a tenth of the work of trying every shift, at 90 Hz.
 *
 * Outside a run of tracked rows the target holds still, as the hand does before it.
 *
 * Where each lane has its own target, own_shifts.c compiles all this for a vector of them. */
#ifndef LT_HAND_SHIFTS_H
#define LT_HAND_SHIFTS_H

#include "steppers/hands/tables.h"

#include <stdlib.h>

#ifndef TARGETS
#define TARGETS 1
#endif

/* GCC makes vectors of a loop over the targets only if it leaves that one whole, and unrolls all
 * within it. */
#if TARGETS > 1 && defined(__GNUC__) && !defined(__clang__)
#define EACH_TARGET(n) \
    _Pragma("GCC ivdep") _Pragma("GCC unroll 1") for (int n = 0; n < TARGETS; n++)
#define UNROLLED(i, count) _Pragma("GCC unroll 4") for (int i = 0; i < (count); i++)
#else
#define EACH_TARGET(n) for (int n = 0; n < TARGETS; n++)
#define UNROLLED(i, count) for (int i = 0; i < (count); i++)
#endif
#define DOT(a, b, n) \
    ((double)a[0][n] * b[0][n] + (double)a[1][n] * b[1][n] + (double)a[2][n] * b[2][n])

#define LONGEST_LAG 0.5 /* s */
#define MOST_SHIFTS 56
#define WIDEST_GAP 0.065     /* s between shifts: a quarter of the beat of the quickest play */
#define MOST_WAY_BYTES 256e6 /* beyond this, several rows share a slot */

/* A run of rows is cut into chunks of four slots. A shift of level l groups 2^l slots. */
enum { SLOTS = 4, LEVELS = 3 };

/* All three, or the only one along which anything moves. The others would only add zeros. */
typedef struct {
    int first, count;
} axis_span;

typedef struct {
    int rows, level;  /* j, and its level */
    int sum, way;     /* its place among a set's sums, and among a chunk's ways */
    double misfit;    /* that of a hand with no error */
    double spread;    /* the part of the misfit that no hand affects; it comes from the ends */
    double move2;     /* the sum of the squared moves from this shift to the next row's */
    double offset[3]; /* the mean of d, which is set aside */
} target_shift;

typedef struct {
    int count, zero; /* the shifts ascend, and `zero` is the place of j = 0 */
    int at_level[LEVELS], slot_rows, chunk_ways;
    double rows, variance;
    double pace;  /* the target's rms frequency, in radians a row */
    bool is_tone; /* it has just that one */
    target_shift at[MOST_SHIFTS];
    int targets; /* how many of these lie in a row, and share the ways */
    axis_span axes;
    /* The mean of d: by chunk, by shift in the order of the sums, by group, by axis, by target. */
    float *ways;
} target_shifts;

typedef double per_target[TARGETS];
typedef float target_axis[TARGETS];

/* The moves of each step, or else of each frame. */
typedef struct {
    const lt_table *tables;
    const char *moves;
    size_t stride;
    axis_span axes;
} target_moves;

/* The moves of the target in a run of tracked steps or frames. The first is zero. */
typedef struct {
    const char *moves;
    size_t stride;
    int64_t rows;
} tracked_run;

static inline const target_axis *move_at(const tracked_run *run, int64_t row)
{
    return (const target_axis *)(run->moves + (size_t)row * run->stride);
}

static inline const target_axis *move_in(const tracked_run *run, int64_t row)
{
    static const target_axis none[3] = {{0}};
    return row > 0 && row < run->rows ? move_at(run, row) : none;
}

/* `place` starts at 0. False after the last run. */
static inline bool next_run(const target_moves *all, size_t *place, tracked_run *run)
{
    const lt_table *tables = all->tables;
    const hand_frame *frames = tables[TABLE_frames].data;
    size_t count = tables[TABLE_frames].rows;
    if (count == 0) {
        if (*place == tables[TABLE_stretches].rows) {
            return false;
        }
        hand_stretch s = ((const hand_stretch *)tables[TABLE_stretches].data)[(*place)++];
        *run = (tracked_run){all->moves + (size_t)s.start * all->stride, all->stride,
                             s.stop - s.start};
        return true;
    }
    while (*place < count && frames[*place].history < 0) {
        ++*place;
    }
    if (*place == count) {
        return false;
    }
    *run = (tracked_run){all->moves + *place * all->stride, all->stride, 1};
    while (++*place < count && frames[*place].history > 0) {
        run->rows++;
    }
    return true;
}

/* Returns how many there are from 1 to `last`, each about `growth` times the one before, and at
 * most `widest` after it. */
static inline int space_shifts(int last, double growth, double widest, int *rows)
{
    int count = 0;
    for (double j = 1; j < last; j = fmax(j + 1, floor(fmin(j * growth, j + widest) + 0.5))) {
        rows[count++] = (int)j;
    }
    count -= count > 2 && last < rows[count - 1] * 1.05;
    rows[count] = last;
    return count + 1;
}

/* Hands lead by little, so long leads get fewer shifts. */
static inline void choose_shifts(target_shifts *t, double interval)
{
    int last = (int)fmax(ceil(LONGEST_LAG / interval - 1e-6), 2);
    int trails[MOST_SHIFTS], leads[MOST_SHIFTS];
    double growth = fmax(1.3, pow(last, 1 / 28.0));
    int trailing = space_shifts(last, growth, WIDEST_GAP / interval, trails);
    t->zero = space_shifts(last, growth * growth, last, leads);
    t->count = t->zero + 1 + trailing;
    LT_ASSERT(t->count >= 5 && t->count <= MOST_SHIFTS);
    for (int i = 0; i < t->count; i++) {
        int j = i < t->zero ? -leads[t->zero - 1 - i] : i > t->zero ? trails[i - t->zero - 1] : 0;
        t->at[i] = (target_shift){.rows = j, .level = (j < -1 || j > 2) + (j < -4 || j > 9)};
    }
}

static inline void lay_out_shifts(target_shifts *t)
{
    for (int level = 0, sum = 0; level < LEVELS; level++) {
        for (target_shift *shift = t->at; shift < t->at + t->count; shift++) {
            if (shift->level == level && shift->rows != 0) {
                shift->sum = sum++;
                shift->way = t->chunk_ways;
                t->chunk_ways += SLOTS >> level;
                t->at_level[level]++;
            }
        }
    }
    double bytes = t->rows / SLOTS * t->chunk_ways * sizeof(float[3]);
    t->slot_rows = (int)fmax(ceil(bytes / MOST_WAY_BYTES), 1);
}

static inline double dot3(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline double length2(const float *a)
{
    return (double)a[0] * a[0] + (double)a[1] * a[1] + (double)a[2] * a[2];
}

/* Sums over all tracked rows, where p is the target's way since its run began. */
typedef struct {
    per_target way[3], way2, along; /* of d, |d|^2 and p.d */
    per_target grouped;             /* of p.d, as the groups give it */
    per_target move2;
} shift_sums;

/* One shift's way through a run, a group of rows at a time. */
typedef struct {
    int64_t row;
    per_target p[3], d[3]; /* where the target is at that row, and d there */
    /* Of the last two groups: the sums of p; and of d times its row less the middle one. */
    per_target places[3], earlier_places[3], tilt[3];
    target_axis *mean, *earlier_mean; /* their places among the ways; NULL before there are any */
    shift_sums sums;
} shift_walk;

LT_INLINE double dot_over(axis_span axes, const double *a, const double *b)
{
    return axes.count == 1 ? a[0] * b[0] : dot3(a, b);
}

/* Add a group of `rows` rows, and write its `mean`. Within a group the hand is taken to go
 * straight, at the slope from the group before to the group after, which `tilts` the means of those
 * two. */
LT_INLINE void add_group(shift_walk *w, const tracked_run *run, int j, int size, int rows,
                         bool tilts, axis_span axes, bool is_inside, target_axis *mean)
{
    const double share = 1.0 / rows, slope = 0.5 * share * share;
    target_axis *earlier_mean = w->earlier_mean;
    EACH_TARGET (n) {
        double places[3] = {0}, way[3] = {0}, tilt[3] = {0}, p[3], d[3], then[3];
        UNROLLED (r, rows) {
            const target_axis *now =
                is_inside ? move_at(run, w->row + r) : move_in(run, w->row + r);
            const target_axis *before =
                is_inside ? move_at(run, w->row + r - j) : move_in(run, w->row + r - j);
            UNROLLED (i, axes.count) {
                then[i] = before[axes.first + i][n];
                places[i] += p[i] = w->p[i][n] += now[axes.first + i][n];
                way[i] += d[i] = w->d[i][n] += now[axes.first + i][n] - then[i];
                tilt[i] += d[i] * (r - 0.5 * (size - 1));
            }
            w->sums.way2[n] += dot_over(axes, d, d);
            w->sums.along[n] += dot_over(axes, p, d);
            w->sums.move2[n] += dot_over(axes, then, then);
        }
        double earlier_places[3], middle_tilt[3];
        UNROLLED (i, axes.count) {
            earlier_places[i] = w->earlier_places[i][n];
            middle_tilt[i] = w->tilt[i][n];
            w->sums.way[i][n] += way[i];
            mean[i][n] = (float)(share * way[i]);
            if (tilts) {
                mean[i][n] += (float)(slope * middle_tilt[i]);
                earlier_mean[i][n] += (float)(-slope * middle_tilt[i]);
            }
            if (size > 1) {
                w->earlier_places[i][n] = w->places[i][n];
                w->places[i][n] = places[i];
                w->tilt[i][n] = tilt[i];
            }
        }
        w->sums.grouped[n] += share * dot_over(axes, places, way);
        if (tilts) {
            w->sums.grouped[n] += slope * dot_over(axes, places, middle_tilt);
            w->sums.grouped[n] += -slope * dot_over(axes, earlier_places, middle_tilt);
        }
    }
    w->row += rows;
    w->earlier_mean = w->mean;
    w->mean = mean;
}

/* Writes the run's ways from chunk `chunk` on. All but the ends of a run take the first branch,
 * which has no loop or choice left in it where `size` and the count of the axes are constants. */
LT_INLINE void walk_run(const target_shifts *t, const target_shift *shift, const tracked_run *run,
                        int size, axis_span axes, shift_sums *sums, size_t chunk)
{
    const int j = shift->rows, groups = SLOTS >> shift->level;
    shift_walk w = {.sums = *sums};
    for (int64_t row = 1; row < -j && row < run->rows; row++) {
        for (int i = 0; i < axes.count; i++) {
            EACH_TARGET (n) {
                w.d[i][n] -= move_at(run, row)[axes.first + i][n];
            }
        }
    }
    target_axis *means = (target_axis *)t->ways +
                         (size_t)axes.count * (chunk * (size_t)t->chunk_ways + (size_t)shift->way);
    for (; w.row < run->rows; means += axes.count * t->chunk_ways) {
        for (int group = 0; group < groups && w.row < run->rows; group++) {
            int64_t left = run->rows - w.row;
            int rows = left < size ? (int)left : size;
            bool is_whole = rows == size && w.earlier_mean;
            if (is_whole && w.row > j && left >= size - j) {
                add_group(&w, run, j, size, size, size > 1, axes, true, means + axes.count * group);
            } else {
                add_group(&w, run, j, size, rows, size > 1 && is_whole, axes, false,
                          means + axes.count * group);
            }
        }
    }
    *sums = w.sums;
}

LT_INLINE void walk_axes(const target_shifts *t, const target_shift *shift, const tracked_run *run,
                         axis_span axes, shift_sums *sums, size_t chunk)
{
    int size = t->slot_rows << shift->level;
    if (size == 1) {
        walk_run(t, shift, run, 1, axes, sums, chunk);
    } else if (size == 2) {
        walk_run(t, shift, run, 2, axes, sums, chunk);
    } else if (size == 4) {
        walk_run(t, shift, run, 4, axes, sums, chunk);
    } else {
        walk_run(t, shift, run, size, axes, sums, chunk);
    }
}

static inline shift_sums sum_shift(const target_shifts *t, const target_shift *shift,
                                   const target_moves *all)
{
    const axis_span axes = all->axes;
    shift_sums sums = {0};
    tracked_run run;
    size_t chunk_rows = SLOTS * (size_t)t->slot_rows;
    for (size_t place = 0, chunk = 0; shift->rows != 0 && next_run(all, &place, &run);) {
        if (TARGETS > 1 && axes.count == 1) {
            walk_axes(t, shift, &run, (axis_span){axes.first, 1}, &sums, chunk);
        } else {
            walk_axes(t, shift, &run, (axis_span){0, 3}, &sums, chunk);
        }
        chunk += ((size_t)run.rows + chunk_rows - 1) / chunk_rows;
    }
    if (axes.first > 0) {
        memcpy(sums.way[axes.first], sums.way[0], sizeof(per_target));
        memset(sums.way[0], 0, sizeof(per_target));
    }
    return sums;
}

typedef struct {
    double runs, rows;
    per_target place[3], move[3], place2, move2, bend2;
} target_sums;

static inline target_sums sum_targets(const target_moves *all)
{
    target_sums s = {0};
    tracked_run run;
    for (size_t place = 0; next_run(all, &place, &run); s.runs++) {
        per_target p[3] = {{0}};
        for (int64_t row = 0; row < run.rows; row++) {
            const target_axis *move = move_in(&run, row),
                              *before = move_in(&run, row > 1 ? row - 1 : row);
            for (int i = 0; i < 3; i++) {
                EACH_TARGET (n) {
                    s.place[i][n] += p[i][n] += move[i][n];
                    s.move[i][n] += move[i][n];
                    s.bend2[n] += (double)(move[i][n] - before[i][n]) * (move[i][n] - before[i][n]);
                }
            }
            EACH_TARGET (n) {
                s.move2[n] += DOT(move, move, n);
                s.place2[n] += DOT(p, p, n);
            }
        }
        s.rows += (double)run.rows;
    }
    return s;
}

/* The target's mean place and move. */
typedef struct {
    double place[3], move[3], move2;
    double steady[3]; /* the direction of a move that hardly ever changes, else zero */
} target_means;

static inline target_means measure_target(target_shifts *t, const target_sums *s, int n)
{
    target_means m = {.move2 = s->move2[n]};
    double way2 = DOT(s->move, s->move, n), rows = fmax(t->rows, 1);
    bool is_steady = way2 > 0.95 * m.move2 * (t->rows - s->runs);
    for (int i = 0; i < 3; i++) {
        m.steady[i] = is_steady ? s->move[i][n] / sqrt(way2) : 0;
        m.place[i] = s->place[i][n] / rows;
        m.move[i] = s->move[i][n] / rows;
    }
    t->variance = s->place2[n] - rows * dot3(m.place, m.place);
    t->pace = t->variance > 0 ? sqrt(m.move2 / t->variance) : 0;
    t->is_tone = m.move2 * m.move2 > 0.9 * t->variance * s->bend2[n];
    return m;
}

/* At a steady velocity an offset along the way is a shift, so that part is not set aside. */
static inline void offset_of(const target_means *m, const double *mean, double *offset)
{
    for (int i = 0; i < 3; i++) {
        offset[i] = mean[i] - dot3(mean, m->steady) * m->steady[i];
    }
}

static inline void finish_shift(target_shift *shift, double rows, const target_means *m,
                                const shift_sums *sums, int n)
{
    double mean[3], move[3];
    for (int i = 0; i < 3; i++) {
        mean[i] = sums->way[i][n] / fmax(rows, 1);
    }
    offset_of(m, mean, shift->offset);
    offset_of(m, m->move, move);
    double way2 = sums->way2[n] - rows * dot3(shift->offset, shift->offset);
    /* It is the hand that is smooth within a group, and not its error. */
    shift->misfit = way2 - 2 * (sums->along[n] - sums->grouped[n]);
    shift->spread = way2 - 2 * (sums->along[n] - rows * dot3(m->place, shift->offset));
    shift->move2 = (shift->rows == 0 ? m->move2 : sums->move2[n]) - rows * dot3(move, move);
}

/* One block from malloc, with a target_shifts for each target; or NULL, and the run is refused. */
static inline target_shifts *measure_shifts(const lt_tile *tile, const target_moves *all)
{
    const size_t line = 64;
    target_sums whole = sum_targets(all);
    target_shifts plan = {.rows = whole.rows, .targets = TARGETS, .axes = all->axes};
    choose_shifts(&plan, *(const double *)all->tables[TABLE_interval].data);
    lay_out_shifts(&plan);
    size_t chunks = (size_t)(plan.rows / (SLOTS * plan.slot_rows) + whole.runs);
    size_t size = chunks * (size_t)(plan.chunk_ways * plan.axes.count) * sizeof(target_axis);
    target_shifts *t = calloc(1, TARGETS * sizeof plan + line + size);
    if (!t) {
        lt_refuse(tile, 0, "there is no memory left for lag");
        return NULL;
    }
    plan.ways = (float *)((char *)(t + TARGETS) + line - (uintptr_t)(t + TARGETS) % line);
    target_means means[TARGETS];
    EACH_TARGET (n) {
        t[n] = plan;
        means[n] = measure_target(&t[n], &whole, n);
    }
    for (int i = 0; i < plan.count && lt_keep_going(tile); i++) {
        shift_sums sums = sum_shift(t, &plan.at[i], all);
        EACH_TARGET (n) {
            finish_shift(&t[n].at[i], plan.rows, &means[n], &sums, n);
        }
    }
    return t;
}

#define measure_own_shifts LT_SYMBOL(measure_own_shifts, LT_BACKEND)
target_shifts *measure_own_shifts(const lt_tile *tile, int table, const target_moves *first);

/* A stepper's `share`. NULL unless lag is wanted. */
static inline void *share_shifts(const lt_tile *tile)
{
    const lt_table *tables = tile->batch->tables;
    if (!tile->batch->metrics[METRIC_lag]) {
        return NULL;
    }
    const hand_change *steps = tables[TABLE_steps].data;
    const hand_frame *frames = tables[TABLE_frames].data;
    int table = tables[TABLE_frames].rows ? TABLE_frames : TABLE_steps;
    target_moves all =
        table == TABLE_frames
            ? (target_moves){tables, (const char *)frames->move, sizeof *frames, {0, 3}}
            : (target_moves){tables, (const char *)steps->move, sizeof *steps, {0, 3}};
    return tables[table].is_stack ? measure_own_shifts(tile, table, &all)
                                  : measure_shifts(tile, &all);
}

#endif
