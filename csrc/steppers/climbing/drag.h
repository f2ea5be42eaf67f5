/* Drag curves: the factor on the body's drag, by the speed of a touching hand. Each class in
 * models/climbing/drag.py owns some of these parameters. A curve that a user has written takes over
 * those of the knots. */
#ifndef LT_CLIMB_DRAG_H
#define LT_CLIMB_DRAG_H

#include "laws/machine.h"
#include "steppers/climbing/tables.h"
#include "steppers/lanes.h"

typedef enum { INVERSE, CONSTANT, EXPONENTIAL, PIECEWISE, WRITTEN } drag_kind;

/* clang-format off */
#define KNOT(X, i) \
    X(drag_speed_##i, "m/s", LT_REAL, 0, 0, 1e4, ALL, "Hand speed at this knot.") \
    X(drag_value_##i, "1", LT_REAL, 0, 0, 1e4, ALL, "The factor at this knot.")

#define DRAG_PARAMS(X) \
    X(drag_kind, "1", LT_CHOICE, INVERSE, 0, 4, ALL, "") \
    X(drag_knots, "1", LT_CHOICE, 0, 0, 8, ALL, "") \
    X(drag_scale, "m/s", LT_REAL, 1, 1e-6, 1e4, ALL, "The speed by which the curve falls.") \
    X(drag_offset, "1", LT_REAL, 0.01, -1e4, 1e4, ALL, "Added before the clamps.") \
    X(drag_minimum, "1", LT_REAL, 0.03, 0, 1e4, ALL, "The factor for a fast hand.") \
    X(drag_maximum, "1", LT_REAL, 1, 0, 1e4, ALL, "The factor for a still hand.") \
    X(drag_value, "1", LT_REAL, 0.03, 0, 1e4, ALL, "The factor at every speed.") \
    KNOT(X, 0) KNOT(X, 1) KNOT(X, 2) KNOT(X, 3) KNOT(X, 4) KNOT(X, 5) KNOT(X, 6) KNOT(X, 7)
/* clang-format on */

typedef struct {
    DRAG_PARAMS(LT_PARAM_LANES)
} drag_params;

typedef struct {
    drag_kind kind;
    int knots;
    law_machine *written;
    union {
        drag_params p;
        vf in_order[sizeof(drag_params) / sizeof(vf)];
    };
} drag_curve;

static inline void drag_init(drag_curve *curve, const drag_params *p)
{
    curve->p = *p;
    curve->kind = (drag_kind)vf_get(&p->drag_kind, 0);
    curve->knots = (int)vf_get(&p->drag_knots, 0);
}

/* Load a user's curve from its table. False if it is refused; otherwise drag_close has to follow.
 */
static inline bool drag_open(drag_curve *curve, lt_lanes lanes, int table)
{
    curve->written = NULL;
    if (curve->kind != WRITTEN) {
        return true;
    }
    curve->written = law_open(lanes.tile, table, &curve_ports, ALL, lanes.first, 1);
    if (curve->written) {
        law_run(curve->written, LAW_SETUP);
    }
    return curve->written != NULL;
}

static inline void drag_close(drag_curve *curve) { law_close(curve->written); }

static inline vf written_drag(law_machine *machine, vf speed)
{
    law_bind(machine, CURVE_argument, (law_value){&speed, 1});
    law_run(machine, LAW_STEP);
    law_value factor = law_output(machine, CURVE_result);
    return factor.at ? *factor.at : vf_zero();
}

static inline vf piecewise_drag(const drag_curve *curve, vf speed)
{
    const vf *knot = &curve->in_order[offsetof(drag_params, drag_speed_0) / sizeof(vf)];
    vf factor = knot[1];
    for (int i = 1; i < curve->knots; i++, knot += 2) {
        vf share = vf_min(vf_div(vf_sub(speed, knot[0]), vf_sub(knot[2], knot[0])), vf_set(1.0f));
        factor = vf_select(vf_gt(speed, knot[0]), vf_fma(share, vf_sub(knot[3], knot[1]), knot[1]),
                           factor);
    }
    return factor;
}

LT_INLINE vf drag_factor(const drag_curve *curve, vf speed)
{
    const drag_params *p = &curve->p;
    switch (curve->kind) {
    case INVERSE:
        return vf_clamp(vf_add(vf_div(p->drag_scale, speed), p->drag_offset), p->drag_minimum,
                        p->drag_maximum);
    case CONSTANT:
        return p->drag_value;
    case EXPONENTIAL:
        return vf_fma(vf_decay(vf_div(speed, p->drag_scale)),
                      vf_sub(p->drag_maximum, p->drag_minimum), p->drag_minimum);
    case WRITTEN:
        return written_drag(curve->written, speed);
    default:
        return piecewise_drag(curve, speed);
    }
}

#endif
