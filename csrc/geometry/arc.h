/* Cast a curve that is cut into chords, as a ray interactor does.
 *
 * The answer is that of casting each chord in turn, but the work does not grow with their number.
 * The curve is a parabola, so the chord that crosses a plane follows from a root; and a convex
 * shape is approached from one separating plane to the next, as in cast.h. */
#ifndef LT_ARC_H
#define LT_ARC_H

#include "geometry/scene.h"

/* A stepper whose arcs are all one straight chord defines this as false. */
#ifndef ARC_BENT
#define ARC_BENT true
#endif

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

typedef struct {
    const arc *path;
    vf step; /* 1 / chords */
} arc_walk;

/* From the origin to a place on the chords, in the frame of this lead and bend. */
LT_INLINE vec3 arc_offset(arc_walk w, vec3 lead, vec3 bend, vf place)
{
    if (!ARC_BENT) {
        return v3_scale(place, lead);
    }
    vf t = vf_mul(place, w.step), part = vf_sub(place, vf_floor(place));
    vf square = vf_fma(t, t, vf_mul(vf_fnma(part, part, part), vf_mul(w.step, w.step)));
    return v3_fma(square, bend, v3_scale(t, lead));
}

LT_INLINE vf height_at(vf height, vf slope, vf curve, vf t)
{
    return vf_fma(vf_fma(curve, t, slope), t, height);
}

/* Where the chords pass into a plane, over which the arc is height + slope t + curve t^2. There is
 * at most one such place. Returns the lanes that have it. */
LT_INLINE vmask arc_crossing(arc_walk w, vf height, vf slope, vf curve, vf *place)
{
    const vf zero = vf_zero(), one = vf_set(1.0f);
    if (!ARC_BENT) {
        *place = vf_div(height, vf_neg(slope));
        return vm_and(vf_gt(height, zero), vf_le(vf_add(height, slope), zero));
    }
    vf square = vf_fnma(vf_mul(vf_set(4.0f), curve), height, vf_mul(slope, slope));
    vf sum = vf_mul(vf_set(0.5f), vf_add(vf_abs(slope), vf_sqrt(vf_max(square, zero))));
    vmask rises = vf_gt(slope, zero);
    vf root = vf_div(vf_select(rises, sum, height), vf_select(rises, vf_neg(curve), sum));
    vf last = vf_sub(w.path->chords, one);
    vf chord = vf_clamp(vf_round(vf_fma(root, w.path->chords, vf_set(-0.5f))), zero, last);

    /* Rounding can put the root in the chord next door. */
    vf before = height_at(height, slope, curve, vf_mul(chord, w.step));
    vf after = height_at(height, slope, curve, vf_mul(vf_add(chord, one), w.step));
    vmask early = vm_and(vf_gt(after, zero), vf_lt(chord, last));
    vmask late = vm_and(vf_le(before, zero), vf_gt(chord, zero));
    if (vm_any(vm_or(early, late))) {
        chord = vf_add(chord, vf_sub(vf_count(early), vf_count(late)));
        before = height_at(height, slope, curve, vf_mul(chord, w.step));
        after = height_at(height, slope, curve, vf_mul(vf_add(chord, one), w.step));
    }
    *place = vf_add(chord, vf_div(before, vf_sub(before, after)));
    return vm_and(vf_gt(before, zero), vf_le(after, zero));
}

LT_INLINE vmask arc_meets_plane(arc_walk w, vec3 normal, vf height, vf *place)
{
    return arc_crossing(w, height, v3_dot(normal, w.path->lead), v3_dot(normal, w.path->bend),
                        place);
}

/* A chord does not see a shape that it starts in. Returns the first place that is outside. */
static vf arc_leave(const arc *a, const collider *shape, vmask inside, vf limit)
{
    arc_walk w = {a, vf_div(vf_set(1.0f), a->chords)};
    vf place = vf_zero();
    while (vm_any(inside)) {
        place = vf_add(place, vf_count(inside));
        vec3 point = v3_add(a->origin, arc_offset(w, a->lead, a->bend, place));
        inside = vm_and(vm_and(inside, vf_lt(place, limit)),
                        vf_le(point_separation(shape, point).gap, vf_zero()));
    }
    return place;
}

LT_INLINE vmask is_past_face(vf along, vf half, float margin)
{
    return vf_gt(vf_abs(along), vf_add(half, vf_set(margin)));
}

LT_INLINE vmask is_past_box(const collider *box, vec3 p, float margin)
{
    return vm_or(
        vm_or(is_past_face(p.x, box->half[0], margin), is_past_face(p.y, box->half[1], margin)),
        is_past_face(p.z, box->half[2], margin));
}

/* The arc cannot be in the box before it has crossed each face that it is outside of. */
LT_INLINE vf cross_face(arc_walk w, vmask *going, vf earliest, vf at, vf origin, vf lead, vf bend,
                        vf half)
{
    vmask outside = vm_and(*going, is_past_face(at, half, 0));
    if (!vm_any(outside)) {
        return vf_set(-1.0f);
    }
    vf place;
    vmask crosses = arc_crossing(w, vf_sub(vf_flip_sign(origin, at), half), vf_flip_sign(lead, at),
                                 vf_flip_sign(bend, at), &place);
    crosses = vm_and(crosses, vf_ge(place, earliest));
    *going = vm_and_not(*going, vm_and_not(outside, crosses));
    return vf_select(outside, place, vf_set(-1.0f));
}

/* These bring `nearest` forward to a solid, and return the lanes that meet it sooner. */
LT_INLINE vmask arc_meets_box(arc_walk w, const collider *box, arc_hit *nearest)
{
    const arc *a = w.path;
    const vf zero = vf_zero(), one = vf_set(1.0f);
    vec3 origin = to_local(box, v3_sub(a->origin, box->centre)), at = origin, face = v3_zero();
    vec3 lead = to_local(box, a->lead), bend = to_local(box, a->bend);
    vmask going = is_past_box(box, origin, 0), arrived = vm_none();
    vf place = zero;
    if (ARC_BENT && vm_any(vm_not(going))) {
        place = arc_leave(a, box, vm_not(going), nearest->place);
        at = v3_add(origin, arc_offset(w, lead, bend, place));
        going = vm_and(vf_lt(place, nearest->place), is_past_box(box, at, 0));
    }
    /* Each round crosses one of the six faces for good. */
    for (int round = 0; round < 6; round++) {
        vf from = round ? vf_floor(place) : place;
        vf x = cross_face(w, &going, from, at.x, origin.x, lead.x, bend.x, box->half[0]);
        vf y = cross_face(w, &going, from, at.y, origin.y, lead.y, bend.y, box->half[1]);
        vf z = cross_face(w, &going, from, at.z, origin.z, lead.z, bend.z, box->half[2]);
        vf next = vf_max(x, vf_max(y, z));
        going = vm_and(going, vf_le(next, nearest->place));
        if (!vm_any(going)) {
            break;
        }
        vmask by_y = vf_ge(y, next), by_x = vm_and_not(vf_ge(x, next), by_y);
        vec3 axis = {vf_count(by_x), vf_count(by_y), vf_select(vm_or(by_x, by_y), zero, one)};
        face = v3_select(going, v3_flip_sign(axis, v3_dot(axis, at)), face);
        place = vf_select(going, next, place);
        at = v3_add(origin, arc_offset(w, lead, bend, place));
        at = v3_fnma(v3_dot(at, axis), axis, at); /* it is on that face, whatever rounding says */
        vmask touches = vm_and_not(going, is_past_box(box, at, ARC_TOLERANCE));
        arrived = vm_or(arrived, touches);
        going = vm_and_not(going, touches);
        if (!ARC_BENT || !vm_any(going)) {
            break;
        }
    }
    nearest->place = vf_select(arrived, place, nearest->place);
    nearest->normal = v3_select(arrived, from_local(box, face), nearest->normal);
    return arrived;
}

static vmask arc_meets_capsule(const arc *a, const collider *shape, arc_hit *nearest)
{
    arc_walk w = {a, vf_div(vf_set(1.0f), a->chords)};
    separation s = point_separation(shape, a->origin);
    vmask inside = vf_le(s.gap, vf_zero());
    vf place = vf_zero();
    vec3 offset = v3_zero();
    if (vm_any(inside)) {
        place = arc_leave(a, shape, inside, nearest->place);
        offset = v3_select(inside, arc_offset(w, a->lead, a->bend, place), offset);
        s = separation_select(inside, point_separation(shape, v3_add(a->origin, offset)), s);
    }
    vmask going = vf_lt(place, nearest->place), arrived = vm_none();
    vec3 normal = s.normal;
    for (int round = 0; round < ARC_ROUNDS && vm_any(going); round++) {
        vf next, height = vf_sub(s.gap, v3_dot(s.normal, offset));
        going = vm_and(going, arc_meets_plane(w, s.normal, height, &next));
        going = vm_and(going, vm_and(vf_ge(next, vf_floor(place)), vf_le(next, nearest->place)));
        if (!vm_any(going)) {
            break;
        }
        place = vf_select(going, next, place);
        offset = arc_offset(w, a->lead, a->bend, place);
        s = point_separation(shape, v3_add(a->origin, offset));
        normal = v3_select(going, s.normal, normal);
        vmask touches = vm_and(going, vf_le(s.gap, vf_set(ARC_TOLERANCE)));
        arrived = vm_or(arrived, touches);
        going = vm_and_not(going, touches);
    }
    arrived = vm_or(arrived, going); /* far out, rounding keeps the gap over the tolerance */
    nearest->place = vf_select(arrived, place, nearest->place);
    nearest->normal = v3_select(arrived, normal, nearest->normal);
    return arrived;
}

/* For each of `count` arcs, the nearest hit on the first chord that has one. One cast is a long
 * chain of dependent steps, so it pays to take several past each shape together. */
static void arcs_cast(const scene *world, const arc *arcs, arc_hit *hits, int count)
{
    const vf step = vf_div(vf_set(1.0f), arcs->chords); /* which they share */
    for (int k = 0; k < count; k++) {
        hits[k] = (arc_hit){vf_zero(), arcs->chords, v3_zero(), v3_zero()};
    }
    for (int i = 0; i < world->count; i++) {
        const collider *shape = &world->shapes[i];
        for (int k = 0; k < count; k++) {
            arc_walk w = {&arcs[k], step};
            arc_hit *nearest = &hits[k];
            vmask sooner;
            if (shape->kind == PLANE) {
                separation s = point_separation(shape, arcs[k].origin);
                vf place;
                sooner = arc_meets_plane(w, s.normal, s.gap, &place);
                sooner = vm_and(sooner, vf_le(place, nearest->place));
                nearest->place = vf_select(sooner, place, nearest->place);
                nearest->normal = v3_select(sooner, s.normal, nearest->normal);
            } else {
                sooner = shape->kind == BOX ? arc_meets_box(w, shape, nearest)
                                            : arc_meets_capsule(&arcs[k], shape, nearest);
            }
            nearest->shape = vf_select(sooner, vf_set((float)(i + 1)), nearest->shape);
        }
    }
    for (int k = 0; k < count; k++) {
        const arc *a = &arcs[k];
        arc_walk w = {a, step};
        hits[k].point = v3_add(a->origin, arc_offset(w, a->lead, a->bend, hits[k].place));
    }
}

static inline arc_hit arc_cast(const scene *world, const arc *a)
{
    arc_hit hit;
    arcs_cast(world, a, &hit, 1);
    return hit;
}

#endif
