/* The moves of one target, or of a vector of them, in runs of tracked rows; and their slow part. */
#ifndef LT_HAND_TARGET_MOVES_H
#define LT_HAND_TARGET_MOVES_H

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

#define SLOW_CUTOFF 4.0 /* Hz */
#define FADED 12.0      /* time constants after which a move no longer counts */

/* All three, or the only one along which anything moves. The others would only add zeros. */
typedef struct {
    int first, count;
} axis_span;

typedef double per_target[TARGETS];
typedef float target_axis[TARGETS];

/* The moves of each step, or else of each frame. */
typedef struct {
    const lt_table *tables;
    const char *moves;
    size_t stride;
    axis_span axes;
    target_axis *slow; /* three for each row */
} target_moves;

/* The moves of the target in a run of tracked steps or frames. The first is zero. */
typedef struct {
    const char *moves;
    size_t stride;
    int64_t rows;
    target_axis *slow;
} tracked_run;

static inline const target_axis *move_at(const tracked_run *run, int64_t row)
{
    return (const target_axis *)(run->moves + (size_t)row * run->stride);
}

static inline const target_axis *slow_at(const tracked_run *run, int64_t row)
{
    return (const target_axis *)run->slow + 3 * row;
}

static const target_axis no_move[3] = {{0}};

static inline const target_axis *move_in(const tracked_run *run, int64_t row)
{
    return row > 0 && row < run->rows ? move_at(run, row) : no_move;
}

static inline const target_axis *slow_in(const tracked_run *run, int64_t row)
{
    return row > 0 && row < run->rows ? slow_at(run, row) : no_move;
}

static inline tracked_run run_from(const target_moves *all, size_t first, int64_t rows)
{
    return (tracked_run){all->moves + first * all->stride, all->stride, rows,
                         all->slow + 3 * first};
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
        *run = run_from(all, (size_t)s.start, s.stop - s.start);
        return true;
    }
    while (*place < count && frames[*place].history < 0) {
        ++*place;
    }
    if (*place == count) {
        return false;
    }
    *run = run_from(all, *place, 1);
    while (++*place < count && frames[*place].history > 0) {
        run->rows++;
    }
    return true;
}

/* Row `row` of a run, which may lie outside it: the moves are mirrored at its ends. */
static inline int64_t mirrored(const tracked_run *run, int64_t row)
{
    int64_t count = run->rows - 1, at = ((row - 1) % (2 * count) + 2 * count) % (2 * count);
    return 1 + (at < count ? at : 2 * count - 1 - at);
}

/* Add to each row's slow move what comes from one side of it, and half of what its own move gives.
 * A move that is r rows away counts exp(-fade r) (cos(fade r) + sin(fade r)). */
static inline void add_slow_side(const tracked_run *run, int axis, double fade, int direction)
{
    const double c = exp(-fade) * cos(fade), s = exp(-fade) * sin(fade);
    const double gain = 1 / (2 * (1 - c + s) / ((1 - c) * (1 - c) + s * s) - 1);
    per_target real = {0}, imaginary = {0};
    for (int64_t i = -(int64_t)(FADED / fade); i < run->rows - 1; i++) {
        int64_t row = direction > 0 ? 1 + i : run->rows - 1 - i;
        const float *move = move_at(run, i < 0 ? mirrored(run, row) : row)[axis];
        EACH_TARGET (n) {
            double turned = c * real[n] - s * imaginary[n];
            imaginary[n] = s * real[n] + c * imaginary[n];
            real[n] = turned + move[n];
        }
        if (i >= 0) {
            float *slow = run->slow[3 * row + axis];
            EACH_TARGET (n) {
                slow[n] += (float)(gain * (real[n] + imaginary[n] - 0.5 * move[n]));
            }
        }
    }
}

/* Fill `all->slow`, which is zero, with the moves after a low-pass filter that delays nothing: the
 * second-order Butterworth, forward and backward. A target that `is_kept` keeps its moves. Adds to
 * `move2` the sum of each move times its slow part. */
static inline void find_slow_moves(const target_moves *all, double interval, const bool *is_kept,
                                   double *move2)
{
    const double fade = sqrt(2.0) * 3.14159265358979323846 * SLOW_CUTOFF * interval;
    tracked_run run;
    for (size_t place = 0; next_run(all, &place, &run);) {
        for (int i = all->axes.first; run.rows > 1 && i < all->axes.first + all->axes.count; i++) {
            add_slow_side(&run, i, fade, 1);
            add_slow_side(&run, i, fade, -1);
            for (int64_t row = 1; row < run.rows; row++) {
                const float *move = move_at(&run, row)[i];
                float *slow = run.slow[3 * row + i];
                EACH_TARGET (n) {
                    slow[n] = is_kept[n] ? move[n] : slow[n];
                    move2[n] += (double)move[n] * slow[n];
                }
            }
        }
    }
}

#endif
