/* The edges of a 2D level, and those of them that lie near each lane's body.
 *
 * Bodies are in different places, so each lane keeps its own copy of the edges in the grid cells
 * around it, and fetches others when it leaves those cells. A step's cost therefore goes by how
 * dense the level is, and not by how large. Edges are kept in the level's order, and one that is
 * out of reach changes nothing, so a result does not depend on what was fetched. */
#ifndef LT_LEVEL_H
#define LT_LEVEL_H

#include "engine/picks.h"

#include <stdint.h>

#define MOST_NEARBY_EDGES 2048

/* clang-format off */

/* One edge in each lane. The solid is on its right. */
#define EDGE_COLUMNS(X) \
    X(vec2, centre, ) X(vec2, direction, ) X(vec2, half_size, ) X(vf, half_length, ) X(vf, slope, ) \
    X(vec2, before, ) X(vec2, after, ) /* the directions of the edges that it joins; zero at a free end */ \
    X(vf, collider, )

#define GRID_COLUMNS(X) X(double, origin, [2]) X(double, cell_size, ) X(double, cells, [2])

#define LEVEL_TABLES(X) \
    X(edges, LT_ROWS(vf, edge), LT_BY_LANE) /* the grid covers all versions */ \
    X(grid, LT_ROWS(double, level_grid)) /* one */ \
    X(cell_starts, "int64", 1)           /* where each cell's list begins, column by column; then the end */ \
    X(cell_edges, "int64", 1)

/* clang-format on */

LT_DEFINE_ROW(edge, EDGE_COLUMNS);
LT_DEFINE_ROW(level_grid, GRID_COLUMNS);

enum { EDGE_WIDTH = sizeof(edge) / sizeof(vf) };

typedef struct {
    const float *rows;
    lane_picks picks;
    const level_grid *grid;
    const int64_t *cell_starts, *cell_edges;

    vec2 low, high; /* the box in which each lane has every edge */
    int counts[LT_LANES], count, filled;
    int overflowed; /* the first lane that needed too many edges, or -1 */
    edge edges[MOST_NEARBY_EDGES];
} neighbourhood;

/* `first` is the first of LEVEL_TABLES. */
static inline void neighbourhood_init(neighbourhood *n, const lt_tile *tile, int first)
{
    const lt_table *tables = &tile->batch->tables[first];
    n->rows = tables[0].data;
    n->picks = picks_of(tile, first);
    n->grid = tables[1].data;
    n->cell_starts = tables[2].data;
    n->cell_edges = tables[3].data;
    n->low = (vec2){vf_set(INFINITY), vf_set(INFINITY)};
    n->high = (vec2){vf_set(-INFINITY), vf_set(-INFINITY)};
    memset(n->counts, 0, sizeof n->counts);
    n->count = n->filled = 0;
    n->overflowed = -1;
}

static inline void put_edge(edge *e, int lane, const float *row)
{
    for (int i = 0; i < EDGE_WIDTH; i++) {
        memcpy((char *)e + (size_t)i * sizeof(vf) + (size_t)lane * sizeof(float), row + i,
               sizeof(float));
    }
}

/* The cells along one axis that cover `low` to `high`, and the span that they cover. The outermost
 * cells go on for ever. */
static inline void cover(const level_grid *grid, int axis, double low, double high, int *cells,
                         double *span)
{
    const double ends[2] = {low, high};
    double last = grid->cells[axis] - 1, inverse = 1 / grid->cell_size;
    for (int i = 0; i < 2; i++) {
        double cell = (ends[i] - grid->origin[axis]) * inverse;
        cells[i] = cell > 0 ? (int)(cell < last ? cell : last) : 0;
    }
    span[0] = cells[0] > 0 ? grid->origin[axis] + cells[0] * grid->cell_size : -INFINITY;
    span[1] = cells[1] < last ? grid->origin[axis] + (cells[1] + 1) * grid->cell_size : INFINITY;
}

/* Add to a sorted list without repeats. Cells are visited from the left, so most go at the end. */
static inline int insert_sorted(int32_t *list, int count, int32_t index)
{
    int place = count;
    while (place > 0 && list[place - 1] > index) {
        place--;
    }
    if (place > 0 && list[place - 1] == index) {
        return count;
    }
    for (int i = count; i > place; i--) {
        list[i] = list[i - 1];
    }
    list[place] = index;
    return count + 1;
}

static void fetch_edges(neighbourhood *n, int lane, const vec2 *low, const vec2 *high)
{
    static const float nowhere[EDGE_WIDTH] = {1e18f, 1e18f, 1};
    int columns[2], rows[2], count = 0;
    double across[2], up[2];
    cover(n->grid, 0, vf_get(&low->x, lane), vf_get(&high->x, lane), columns, across);
    cover(n->grid, 1, vf_get(&low->y, lane), vf_get(&high->y, lane), rows, up);
    vf_put(&n->low.x, lane, across[0]);
    vf_put(&n->high.x, lane, across[1]);
    vf_put(&n->low.y, lane, up[0]);
    vf_put(&n->high.y, lane, up[1]);

    LT_ASSERT(columns[1] < n->grid->cells[0] && rows[1] < n->grid->cells[1]);
    int32_t found[MOST_NEARBY_EDGES];
    for (int column = columns[0]; column <= columns[1]; column++) {
        const int64_t *starts = n->cell_starts + (int64_t)column * (int64_t)n->grid->cells[1];
        for (int64_t i = starts[rows[0]]; i < starts[rows[1] + 1] && count < MOST_NEARBY_EDGES;
             i++) {
            count = insert_sorted(found, count, (int32_t)n->cell_edges[i]);
        }
    }
    if (count == MOST_NEARBY_EDGES && n->overflowed < 0) {
        n->overflowed = lane;
    }
    for (; n->filled < count; n->filled++) {
        for (int other = 0; other < LT_LANES; other++) {
            put_edge(&n->edges[n->filled], other, nowhere);
        }
    }
    const float *own = n->rows + n->picks.offsets[lane];
    for (int i = 0; i < count || i < n->counts[lane]; i++) {
        put_edge(&n->edges[i], lane, i < count ? own + (size_t)found[i] * EDGE_WIDTH : nowhere);
    }
    n->counts[lane] = count;
}

/* Make sure that each lane has every edge within `reach` of `centre`, on each axis. */
LT_INLINE void look_around(neighbourhood *n, vec2 centre, vec2 reach)
{
    vec2 low = v2_sub(centre, reach), high = v2_add(centre, reach);
    vmask left = vm_or(vm_or(vf_lt(low.x, n->low.x), vf_gt(high.x, n->high.x)),
                       vm_or(vf_lt(low.y, n->low.y), vf_gt(high.y, n->high.y)));
    if (!vm_any(left)) {
        return;
    }
    vf stale = vf_count(left);
    n->count = 0;
    for (int lane = 0; lane < LT_LANES; lane++) {
        if (vf_get(&stale, lane) > 0) {
            fetch_edges(n, lane, &low, &high);
        }
        n->count = n->counts[lane] > n->count ? n->counts[lane] : n->count;
    }
}

/* Whether an edge's bounds come within `reach` of a point that is at `offset` from its centre. */
LT_INLINE vmask edge_in_reach(const edge *e, vec2 offset, vec2 reach)
{
    return vm_and(vf_le(vf_abs(offset.x), vf_add(e->half_size.x, reach.x)),
                  vf_le(vf_abs(offset.y), vf_add(e->half_size.y, reach.y)));
}

#endif
