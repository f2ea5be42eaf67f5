/* shifts.h for a vector of sets of which each has its own target. */
#define TARGETS LT_LANES

#include "steppers/hands/shifts.h"

/* Most scripts go along one axis. */
static axis_span axes_of(const target_axis *moves, size_t rows)
{
    int is_used[3][TARGETS] = {{0}};
    for (size_t row = 0; row < rows; row++) {
        for (int i = 0; i < 3; i++) {
            EACH_TARGET (n) {
                is_used[i][n] |= moves[3 * row + (size_t)i][n] != 0;
            }
        }
    }
    axis_span axes = {0, 0};
    for (int i = 0; i < 3; i++) {
        if (memcmp(is_used[i], (int[TARGETS]){0}, sizeof is_used[i]) != 0) {
            axes = (axis_span){i, axes.count + 1};
        }
    }
    return axes.count > 1 || TARGETS == 1 ? (axis_span){0, 3} : (axis_span){axes.first, 1};
}

/* `first` is the moves of the first version of `table`. */
target_shifts *measure_own_shifts(const lt_tile *tile, int table, const target_moves *first)
{
    const lane_picks picks = picks_of(tile, table);
    size_t rows = first->tables[table].rows, stride = sizeof(target_axis[3]);
    char *moves = malloc(rows * stride);
    if (!moves) {
        lt_refuse(tile, 0, "there is no memory left for lag");
        return NULL;
    }
    for (size_t row = 0; row < rows; row++) {
        gather_picks(&picks, (const float *)(first->moves + row * first->stride), 3,
                     moves + row * stride);
    }
    target_shifts *shifts =
        measure_shifts(tile, &(target_moves){first->tables, moves, stride,
                                             axes_of((const target_axis *)moves, rows)});
    free(moves);
    return shifts;
}
