/* Cast a curve that is cut into chords, as a ray interactor does.
 *
 * The answer is that of casting each chord in turn, but the work does not grow with their number.
 * The curve is a parabola, so the chord that crosses a plane follows from a root; and a convex
 * shape is approached from one separating plane to the next, as in cast.h. */
#ifndef LT_ARC_H
#define LT_ARC_H

#include "physics/scene.h"

#define ARC_ROUNDS 24
#define ARC_TOLERANCE 1e-5f /* m */

/* origin + t lead + t^2 bend, for t from 0 to 1 in equal steps. A place on it is counted in chords.
 */
typedef struct {
    vec3 origin, lead, bend;
    vf chords;
} arc;

typedef struct {
    vf shape; /* counted from 1; 0 is a miss */
    vf place; /* the end of the arc, for a miss */
    vec3 point, normal;
} arc_hit;

/* From the origin to a place on the chords. `step` is 1 / chords. */
LT_INLINE vec3 arc_offset(const arc *a, vf step, vf place)
{
    vf t = vf_mul(place, step), part = vf_sub(place, vf_floor(place));
    vf shortcut = vf_mul(vf_fnma(part, part, part), vf_mul(step, step));
    return v3_fma(vf_fma(t, t, shortcut), a->bend, v3_scale(t, a->lead));
}

LT_INLINE vf height_at(vf height, vf slope, vf curve, vf t)
{
    return vf_fma(vf_fma(curve, t, slope), t, height);
}

/* Where the chords pass into a plane, over which the origin has this height. There is at most one
 * such place. Returns the lanes that have it. */
LT_INLINE vmask arc_crossing(const arc *a, vf step, vec3 normal, vf height, vf *place)
{
    const vf zero = vf_zero(), one = vf_set(1.0f);
    vf slope = v3_dot(normal, a->lead), curve = v3_dot(normal, a->bend);
    vf square = vf_fnma(vf_mul(vf_set(4.0f), curve), height, vf_mul(slope, slope));
    vf sum = vf_mul(vf_set(0.5f), vf_add(vf_abs(slope), vf_sqrt(vf_max(square, zero))));
    vmask rises = vf_gt(slope, zero);
    vf root = vf_div(vf_select(rises, sum, height), vf_select(rises, vf_neg(curve), sum));
    vf last = vf_sub(a->chords, one);
    vf chord = vf_floor(vf_clamp(vf_mul(root, a->chords), zero, last));

    /* Rounding can put the root in the chord next door. */
    vf before = height_at(height, slope, curve, vf_mul(chord, step));
    vf after = height_at(height, slope, curve, vf_mul(vf_add(chord, one), step));
    vf shift = vf_sub(vf_count(vm_and(vf_gt(after, zero), vf_lt(chord, last))),
                      vf_count(vm_and(vf_le(before, zero), vf_gt(chord, zero))));
    if (vm_any(vf_differs(shift, zero))) {
        chord = vf_add(chord, shift);
        before = height_at(height, slope, curve, vf_mul(chord, step));
        after = height_at(height, slope, curve, vf_mul(vf_add(chord, one), step));
    }
    *place = vf_add(chord, vf_div(before, vf_sub(before, after)));
    return vm_and(vf_gt(before, zero), vf_le(after, zero));
}

/* Bring `nearest` forward to a box or capsule. Returns the lanes that meet it sooner. */
static inline vmask arc_meets_solid(const arc *a, vf step, const collider *shape, arc_hit *nearest)
{
    vf place = vf_zero();
    vec3 offset = v3_zero();
    separation s = point_separation(shape, a->origin);

    /* A chord does not see a shape that it starts in. */
    vmask inside = vf_le(s.gap, vf_zero());
    while (vm_any(inside)) {
        place = vf_add(place, vf_count(inside));
        offset = v3_select(inside, arc_offset(a, step, place), offset);
        s = separation_select(inside, point_separation(shape, v3_add(a->origin, offset)), s);
        inside = vm_and(vm_and(inside, vf_le(s.gap, vf_zero())), vf_lt(place, nearest->place));
    }

    vmask going = vf_lt(place, nearest->place), arrived = vm_none();
    vec3 normal = s.normal;
    for (int round = 0; round < ARC_ROUNDS; round++) {
        vf next, height = vf_sub(s.gap, v3_dot(s.normal, offset));
        going = vm_and(going, arc_crossing(a, step, s.normal, height, &next));
        going = vm_and(going, vm_and(vf_ge(next, vf_floor(place)), vf_le(next, nearest->place)));
        if (!vm_any(going)) {
            break;
        }
        place = vf_select(going, next, place);
        normal = v3_select(going, s.normal, normal);
        offset = arc_offset(a, step, place);
        s = point_separation(shape, v3_add(a->origin, offset));
        vmask touches = vm_and(going, vf_le(s.gap, vf_set(ARC_TOLERANCE)));
        arrived = vm_or(arrived, touches);
        going = vm_and_not(going, touches);
        if (!vm_any(going)) {
            break;
        }
    }
    arrived = vm_or(arrived, going); /* far out, rounding keeps the gap over the tolerance */
    nearest->place = vf_select(arrived, place, nearest->place);
    nearest->normal = v3_select(arrived, normal, nearest->normal);
    return arrived;
}

/* The nearest hit on the first chord that has one. */
static inline arc_hit arc_cast(const scene *world, const arc *a)
{
    vf step = vf_div(vf_set(1.0f), a->chords);
    arc_hit nearest = {vf_zero(), a->chords, v3_zero(), v3_zero()};
    for (int i = 0; i < world->count; i++) {
        const collider *shape = &world->shapes[i];
        vmask sooner;
        if (shape->kind == PLANE) {
            separation s = point_separation(shape, a->origin);
            vf place;
            sooner = arc_crossing(a, step, s.normal, s.gap, &place);
            sooner = vm_and(sooner, vf_le(place, nearest.place));
            nearest.place = vf_select(sooner, place, nearest.place);
            nearest.normal = v3_select(sooner, s.normal, nearest.normal);
        } else {
            sooner = arc_meets_solid(a, step, shape, &nearest);
        }
        nearest.shape = vf_select(sooner, vf_set((float)(i + 1)), nearest.shape);
    }
    nearest.point = v3_add(a->origin, arc_offset(a, step, nearest.place));
    return nearest;
}

#endif
