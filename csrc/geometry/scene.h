/* The static shapes of a 3D scene, and their materials. */
#ifndef LT_SCENE_H
#define LT_SCENE_H

#include "engine/picks.h"
#include "geometry/collider.h"

#define LT_MAX_SHAPES 64

/* Of two materials' modes, the later one here decides. */
typedef enum { AVERAGE, MINIMUM, MULTIPLY, MAXIMUM } combine_mode;

typedef struct {
    vf sliding, sticking;
    combine_mode mode;
} material;

/* clang-format off */
#define SHAPE_COLUMNS(X) \
    X(float, kind, ) X(float, centre, [3]) X(float, axis, [3][3]) X(float, half, [3]) X(float, radius, ) \
    X(float, friction, ) X(float, static_friction, ) X(float, combine, ) X(float, slip, )
/* clang-format on */
LT_DEFINE_ROW(shape_row, SHAPE_COLUMNS);

typedef struct {
    int count;
    bool has_solids; /* anything but planes */
    collider shapes[LT_MAX_SHAPES];
    material materials[LT_MAX_SHAPES];
    vf slip[LT_MAX_SHAPES];
} scene;

static inline material make_material(vf friction, vf static_friction, double mode)
{
    return (material){friction, vf_max(friction, static_friction), (combine_mode)mode};
}

static inline vf combine_coefficients(vf a, vf b, combine_mode mode)
{
    switch (mode) {
    case AVERAGE:
        return vf_mul(vf_set(0.5f), vf_add(a, b));
    case MINIMUM:
        return vf_min(a, b);
    case MULTIPLY:
        return vf_mul(a, b);
    default:
        return vf_max(a, b);
    }
}

static inline material combine(const material *a, const material *b)
{
    combine_mode mode = a->mode > b->mode ? a->mode : b->mode;
    return (material){combine_coefficients(a->sliding, b->sliding, mode),
                      combine_coefficients(a->sticking, b->sticking, mode), mode};
}

/* In a stepper's list of tables. All versions have the same kinds of shape and modes. */
#define SCENE_TABLE(X) X(scene, LT_ROWS(float, shape_row), LT_BY_LANE)

static inline void scene_read(scene *s, const lt_tile *tile, int index)
{
    const lt_table *table = &tile->batch->tables[index];
    const lane_picks picks = picks_of(tile, index);
    const shape_row *rows = table->data;
    s->count = table->rows < LT_MAX_SHAPES ? (int)table->rows : LT_MAX_SHAPES;
    s->has_solids = false;
    for (int i = 0; i < s->count; i++) {
        const shape_row *row = &rows[i];
        collider *c = &s->shapes[i];
        c->kind = (shape_kind)row->kind;
        s->has_solids |= c->kind != PLANE;
        c->centre = v3_pick(&picks, row->centre);
        c->radius = vf_pick(&picks, &row->radius);
        for (int j = 0; j < 3; j++) {
            c->axis[j] = v3_pick(&picks, row->axis[j]);
            c->half[j] = vf_pick(&picks, &row->half[j]);
        }
        collider_measure(c);
        s->materials[i] = make_material(vf_pick(&picks, &row->friction),
                                        vf_pick(&picks, &row->static_friction), row->combine);
        s->slip[i] = vf_pick(&picks, &row->slip);
    }
}

#endif
