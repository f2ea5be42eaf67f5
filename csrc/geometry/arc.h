/* Where a curve that is cut into chords meets one shape, as a ray interactor finds it.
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
    vf chords, step; /* step is 1 / chords */
} arc_walk;

/* How much of the lead and of the bend a place on the chords has. */
typedef struct {
    vf lead, bend;
} arc_shares;

LT_INLINE arc_shares shares_at(arc_walk w, vf place)
{
    if (!ARC_BENT) {
        return (arc_shares){place, vf_zero()};
    }
    vf t = vf_mul(place, w.step), part = vf_sub(place, vf_floor(place));
    return (arc_shares){t, vf_fma(t, t, vf_mul(vf_fnma(part, part, part), vf_mul(w.step, w.step)))};
}

/* From the origin to such a place, in the frame of this lead and bend. */
LT_INLINE vec3 offset_by(arc_shares of, vec3 lead, vec3 bend)
{
    return ARC_BENT ? v3_fma(of.bend, bend, v3_scale(of.lead, lead)) : v3_scale(of.lead, lead);
}

LT_INLINE vec3 arc_offset(arc_walk w, vec3 lead, vec3 bend, vf place)
{
    return offset_by(shares_at(w, place), lead, bend);
}

/* An arc's height over a plane: height + slope t + curve t^2. */
typedef struct {
    vf height, slope, curve;
} profile;

LT_INLINE vf height_at(arc_walk w, profile p, vf place)
{
    vf t = vf_mul(place, w.step);
    return vf_fma(vf_fma(p.curve, t, p.slope), t, p.height);
}

/* The chord that holds the root at which the arc passes into the plane, if it does. */
LT_INLINE vf chord_of_root(arc_walk w, profile p)
{
    const vf zero = vf_zero();
    vf square = vf_fnma(vf_mul(vf_set(4.0f), p.curve), p.height, vf_mul(p.slope, p.slope));
    vf sum = vf_mul(vf_set(0.5f), vf_add(vf_abs(p.slope), vf_sqrt(vf_max(square, zero))));
    vmask rises = vf_gt(p.slope, zero);
    vf root = vf_div(vf_select(rises, sum, p.height), vf_select(rises, vf_neg(p.curve), sum));
    return vf_clamp(vf_round(vf_fma(root, w.chords, vf_set(-0.5f))), zero,
                    vf_sub(w.chords, vf_set(1.0f)));
}

/* Where the chords pass into the plane, on or next to that chord. There is at most one such place.
 * Returns the lanes that have it. */
LT_INLINE vmask crossing_near(arc_walk w, profile p, vf chord, vf *place)
{
    const vf zero = vf_zero(), one = vf_set(1.0f);
    vf before = height_at(w, p, chord), after = height_at(w, p, vf_add(chord, one));
    vmask crosses = vm_and(vf_gt(before, zero), vf_le(after, zero));
    if (vm_any(vm_not(crosses))) {
        /* Rounding can put the root in the chord next door. */
        vmask early = vm_and(vf_gt(after, zero), vf_lt(chord, vf_sub(w.chords, one)));
        vmask late = vm_and(vf_le(before, zero), vf_gt(chord, zero));
        if (vm_any(vm_or(early, late))) {
            chord = vf_add(chord, vf_sub(vf_count(early), vf_count(late)));
            before = height_at(w, p, chord);
            after = height_at(w, p, vf_add(chord, one));
            crosses = vm_and(vf_gt(before, zero), vf_le(after, zero));
        }
    }
    *place = vf_add(chord, vf_div(before, vf_sub(before, after)));
    return crosses;
}

LT_INLINE vmask arc_crossing(arc_walk w, profile p, vf *place)
{
    if (ARC_BENT) {
        return crossing_near(w, p, chord_of_root(w, p), place);
    }
    *place = vf_div(p.height, vf_neg(p.slope));
    return vm_and(vf_is_on(p.height), vf_le(p.height, vf_neg(p.slope)));
}

LT_INLINE vmask arc_meets_plane(arc_walk w, vec3 normal, vf height, vf *place)
{
    profile p = {height, v3_dot(normal, w.path->lead), v3_dot(normal, w.path->bend)};
    return arc_crossing(w, p, place);
}

/* A chord does not see a shape that it starts in. Returns the first place that is outside. */
static vf arc_leave(const arc *a, vf chords, const collider *shape, vmask inside, vf limit)
{
    arc_walk w = {a, chords, vf_div(vf_set(1.0f), chords)};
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

/* How far a point is past a pair of faces. One comparison of the greatest of several such is done
 * sooner than a chain of comparisons. */
LT_INLINE vf past_faces(vf along, vf half, float margin)
{
    return vf_sub(vf_abs(along), vf_add(half, vf_set(margin)));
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
    profile p = {vf_sub(vf_flip_sign(origin, at), half), vf_flip_sign(lead, at),
                 vf_flip_sign(bend, at)};
    vmask crosses = arc_crossing(w, p, &place);
    crosses = vm_and(crosses, vf_ge(place, earliest));
    *going = vm_and_not(*going, vm_and_not(outside, crosses));
    return vf_select(outside, place, vf_set(-1.0f));
}

/* A vector in a shape's frame. `square` says that this has the world's axes. */
LT_INLINE vec3 in_frame(const collider *shape, bool square, vec3 v)
{
    return square ? v : to_local(shape, v);
}

/* The axis whose crossing is the last of three. */
LT_INLINE vec3 last_face(vec3 crossings, vf last)
{
    vmask by_y = vf_ge(crossings.y, last), by_x = vm_and_not(vf_ge(crossings.x, last), by_y);
    return (vec3){vf_count(by_x), vf_count(by_y), vf_count(vm_not(vm_or(by_x, by_y)))};
}

/* Where a straight line passes the face that it starts outside of. It is negative if there is no
 * such face, and infinite if the line leads away. */
LT_INLINE vf line_crossing(vf origin, vf lead, vf half)
{
    vf height = vf_sub(vf_abs(origin), half), none = vf_set(-1.0f);
    vmask outside = vf_is_on(height);
    if (!vm_any(outside)) {
        return none;
    }
    vf closing = vf_max(vf_sub(vf_zero(), vf_flip_sign(lead, origin)), vf_zero());
    return vf_select(outside, vf_div(height, closing), none);
}

LT_INLINE vec3 line_crossings(const arc *a, const collider *box, bool square)
{
    vec3 origin = in_frame(box, square, v3_sub(a->origin, box->centre));
    vec3 lead = in_frame(box, square, a->lead);
    return (vec3){line_crossing(origin.x, lead.x, box->half[0]),
                  line_crossing(origin.y, lead.y, box->half[1]),
                  line_crossing(origin.z, lead.z, box->half[2])};
}

/* It is on the face that it passed last, whatever rounding says. */
LT_INLINE vf line_past_faces(vf origin, vf lead, vf half, vf crossing, vf place)
{
    vf at = vf_add(origin, vf_mul(place, lead));
    return vf_min(past_faces(at, half, ARC_TOLERANCE), vf_sub(place, crossing));
}

/* These bring `nearest` forward to a solid, and return the lanes that meet it sooner. */
LT_INLINE vmask line_meets_box(const arc *a, const collider *box, bool square, vec3 by,
                               arc_hit *nearest, bool wants_normal)
{
    vec3 origin = in_frame(box, square, v3_sub(a->origin, box->centre));
    vec3 lead = in_frame(box, square, a->lead);
    vf place = vf_max(by.x, vf_max(by.y, by.z));
    vf past = vf_max(vf_max(line_past_faces(origin.x, lead.x, box->half[0], by.x, place),
                            line_past_faces(origin.y, lead.y, box->half[1], by.y, place)),
                     line_past_faces(origin.z, lead.z, box->half[2], by.z, place));
    past = vf_max(past, vf_sub(place, nearest->place));
    vmask sooner = vm_and(vf_ge(place, vf_zero()), vf_le(past, vf_zero()));
    nearest->place = vf_select(sooner, place, nearest->place);
    if (wants_normal) {
        vec3 face = last_face(by, place);
        face = v3_flip_sign(face, v3_dot(face, origin));
        nearest->normal = v3_select(sooner, from_local(box, face), nearest->normal);
    }
    return sooner;
}

LT_INLINE vmask arc_meets_box(arc_walk w, const collider *box, bool square, vmask lanes,
                              arc_hit *nearest, bool wants_normal)
{
    const arc *a = w.path;
    vec3 origin = in_frame(box, square, v3_sub(a->origin, box->centre)), at = origin;
    vec3 lead = in_frame(box, square, a->lead), bend = in_frame(box, square, a->bend);
    vec3 face = v3_zero();
    vmask going = vm_and(lanes, is_past_box(box, origin, 0)), arrived = vm_none();
    vf place = vf_zero();
    if (vm_any(vm_and_not(lanes, going))) {
        place = arc_leave(a, w.chords, box, vm_and_not(lanes, going), nearest->place);
        at = v3_add(origin, arc_offset(w, lead, bend, place));
        going = vm_and(vm_and(lanes, vf_lt(place, nearest->place)), is_past_box(box, at, 0));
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
        vec3 axis = last_face((vec3){x, y, z}, next);
        if (wants_normal) {
            face = v3_select(going, v3_flip_sign(axis, v3_dot(axis, at)), face);
        }
        place = vf_select(going, next, place);
        at = v3_add(origin, arc_offset(w, lead, bend, place));
        at = v3_fnma(v3_dot(at, axis), axis, at); /* it is on that face, whatever rounding says */
        vmask touches = vm_and_not(going, is_past_box(box, at, ARC_TOLERANCE));
        arrived = vm_or(arrived, touches);
        going = vm_and_not(going, touches);
        if (!vm_any(going)) {
            break;
        }
    }
    nearest->place = vf_select(arrived, place, nearest->place);
    if (wants_normal) {
        nearest->normal = v3_select(arrived, from_local(box, face), nearest->normal);
    }
    return arrived;
}

static vmask arc_meets_capsule(const arc *a, vf chords, const collider *shape, arc_hit *nearest)
{
    arc_walk w = {a, chords, vf_div(vf_set(1.0f), chords)};
    separation s = point_separation(shape, a->origin);
    vmask inside = vf_le(s.gap, vf_zero());
    vf place = vf_zero();
    vec3 offset = v3_zero();
    if (vm_any(inside)) {
        place = arc_leave(a, chords, shape, inside, nearest->place);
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

#endif
