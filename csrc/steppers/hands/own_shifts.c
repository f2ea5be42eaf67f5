/* shifts.h for a vector of sets of which each has its own target. */
#define TARGETS LT_LANES

#include "steppers/hands/shifts.h"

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
    target_shifts *shifts = measure_shifts(tile, &(target_moves){first->tables, moves, stride});
    free(moves);
    return shifts;
}
