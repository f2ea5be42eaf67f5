/* For a stepper that takes one vector of sets at a time through the whole input. */
#ifndef LT_LANES_H
#define LT_LANES_H

#include "engine/stepper.h"
#include "simd/simd.h"

#include <stdint.h>
#include <stdlib.h>

#define STEPS_PER_CHECK 64 /* between flushing sums and asking whether to go on */
#define LT_PARAM_LANES(name, ...) vf name;

/* Up to LT_LANES sets of a tile. */
typedef struct {
    const lt_tile *tile;
    int first, count;
} lt_lanes;

/* Fill a row of vectors with the same values in every lane. */
static inline void lanes_spread(void *row, size_t size, const float *values)
{
    for (size_t i = 0; i < size / sizeof(vf); i++) {
        ((vf *)row)[i] = vf_set(values[i]);
    }
}

#define LANES_PARAM(type, name) (offsetof(type, name) / sizeof(vf))

/* One parameter of one lane, before it is rounded to float32. */
#define LANES_EXACT(lanes, type, name, lane) lanes_exact(lanes, LANES_PARAM(type, name), lane)

static inline double lanes_exact(lt_lanes lanes, size_t param, int lane)
{
    LT_ASSERT(param < (size_t)lanes.tile->batch->stepper->param_count && lanes.count > 0);
    const lt_column *column = &lanes.tile->batch->params[param];
    int set = lanes.first + (lane < lanes.count ? lane : lanes.count - 1);
    return column->values[(lanes.tile->first + (size_t)set) * column->stride];
}

static inline bool lanes_sweep(lt_lanes lanes, size_t param)
{
    return lanes.tile->batch->params[param].stride != 0;
}

static inline void lanes_exact_all(lt_lanes lanes, size_t param, double *values)
{
    const lt_column *column = &lanes.tile->batch->params[param];
    if (column->stride && lanes.count == LT_LANES) {
        memcpy(values, column->values + lanes.tile->first + lanes.first, LT_LANES * sizeof *values);
        return;
    }
    for (int lane = 0; lane < LT_LANES; lane++) {
        values[lane] = lanes_exact(lanes, param, lane);
    }
}

LT_INLINE vf vf_narrow(const double *values)
{
    float own[LT_LANES];
    EACH_LANE (lane) {
        own[lane] = (float)values[lane];
    }
    vf narrow;
    memcpy(&narrow, own, sizeof own);
    return narrow;
}

static inline vf lanes_param(lt_lanes lanes, size_t param)
{
    if (!lanes_sweep(lanes, param)) {
        return vf_set((float)lanes_exact(lanes, param, 0));
    }
    double values[LT_LANES];
    lanes_exact_all(lanes, param, values);
    return vf_narrow(values);
}

/* Fill a struct made with LT_PARAM_LANES. */
static inline void lanes_read_params(lt_lanes lanes, void *params, size_t size)
{
    for (size_t i = 0; i < size / sizeof(vf); i++) {
        ((vf *)params)[i] = lanes_param(lanes, i);
    }
}

/* Timers count steps, as a float32 clock would slip by one now and then. */
static inline double steps_within(double seconds, double rate)
{
    return floor(seconds * rate + 1e-6);
}

static inline double steps_to_cover(double seconds, double rate)
{
    return ceil(seconds * rate - 1e-6);
}

/* `values` holds one vf for each of the trace's columns. */
static inline void lanes_trace(lt_lanes lanes, int trace, size_t row, const void *values)
{
    int width = lanes.tile->batch->stepper->traces[trace].width;
    for (int lane = 0; lane < lanes.count; lane++) {
        double *cells = lt_trace_at(lanes.tile, trace, lanes.first + lane, row);
        for (int i = 0; i < width; i++) {
            cells[i] = vf_get((const vf *)values + i, lane);
        }
    }
}

static inline void lanes_trace_flag(lt_lanes lanes, int trace, size_t row, vmask flag)
{
    vf value = vf_count(flag);
    lanes_trace(lanes, trace, row, &value);
}

static inline void lanes_write_metric(lt_lanes lanes, int metric, vf values)
{
    for (int lane = 0; lane < lanes.count; lane++) {
        lt_write_metric(lanes.tile, metric, lanes.first + lane, vf_get(&values, lane));
    }
}

/* For `size` bytes of aligned state that is too large for the stack. Returns what to free; or NULL,
 * and the run is refused. */
static inline void *allocate_state(const lt_tile *tile, size_t size, void **state)
{
    const size_t alignment = 64;
    char *memory = malloc(size + alignment);
    if (!memory) {
        lt_refuse(tile, 0, "there is no memory left to run it");
    }
    *state = memory ? memory + alignment - (uintptr_t)memory % alignment : NULL;
    return memory;
}

/* Call `run` for each vector of a tile, with such state. */
static inline void lanes_for_each(const lt_tile *tile, size_t size,
                                  void (*run)(void *state, lt_lanes lanes))
{
    void *state, *memory = allocate_state(tile, size, &state);
    for (int first = 0; memory && first < tile->count && lt_keep_going(tile); first += LT_LANES) {
        int count = tile->count - first < LT_LANES ? tile->count - first : LT_LANES;
        run(state, (lt_lanes){tile, first, count});
    }
    free(memory);
}

#endif
