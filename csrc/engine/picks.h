/* Read a table of which each lane may have its own version (see lt_table).
 *
 * A stepper points into the table as if there were one version, and reads the numbers that may
 * differ through these functions. The others, such as flags for tracking, it reads directly. */
#ifndef LT_PICKS_H
#define LT_PICKS_H

#include "engine/stepper.h"
#include "simd/quat.h"
#include "simd/vec2.h"

typedef struct {
    bool differ;
    size_t offsets[LT_LANES]; /* in floats or doubles, from the first version to each lane's */
} lane_picks;

/* It holds for the whole tile, which is one vector if its versions differ. */
static inline lane_picks picks_of(const lt_tile *tile, int table)
{
    const lt_batch *batch = tile->batch;
    const lt_table *t = &batch->tables[table];
    lane_picks picks = {LT_LANES > 1 && t->is_stack, {0}};
    LT_ASSERT(!t->is_stack || (tile->count <= LT_LANES && batch->stepper->tables[table].by_lane));
    size_t size = t->rows * (size_t)batch->stepper->tables[table].columns;
    for (int lane = 0; t->is_stack && lane < LT_LANES; lane++) {
        size_t set = tile->first + (size_t)(lane < tile->count ? lane : tile->count - 1);
        picks.offsets[lane] = (size_t)batch->picks[set] * size;
    }
    return picks;
}

/* Not inlined, so that it adds next to nothing to a step whose lanes share their input. */
LT_NOT_INLINE void gather_picks(const lane_picks *picks, const float *cells, int count, void *lanes)
{
    for (int i = 0; i < count; i++) {
        float own[LT_LANES];
        for (int lane = 0; lane < LT_LANES; lane++) {
            own[lane] = cells[picks->offsets[lane] + (size_t)i];
        }
        memcpy((char *)lanes + (size_t)i * sizeof own, own, sizeof own);
    }
}

#define LT_DEFINE_PICK(type, name, shared) \
    LT_INLINE type name(const lane_picks *picks, const float *cells) \
    { \
        if (LT_RARELY(LT_LANES > 1 && picks->differ)) { \
            type own; \
            gather_picks(picks, cells, sizeof own / sizeof(vf), &own); \
            return own; \
        } \
        return shared; \
    }

LT_DEFINE_PICK(vf, vf_pick, vf_set(*cells))
LT_DEFINE_PICK(vec2, v2_pick, v2_set(cells))
LT_DEFINE_PICK(vec3, v3_pick, v3_set(cells))
LT_DEFINE_PICK(quat, quat_pick, quat_set(cells))

#endif
