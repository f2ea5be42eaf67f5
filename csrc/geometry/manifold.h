/* The points at which two shapes touch: up to four, chosen as PhysX chooses them. */
#ifndef LT_MANIFOLD_H
#define LT_MANIFOLD_H

#include "geometry/collider.h"

#define MOST_POINTS 4
#define JUST_WITHIN 0.9999f
#define NO_GAP 1e9f /* the gap of a point that is not there */

/* A point lies on the second shape, and is measured from the centre of the first. */
typedef struct {
    vec3 at;
    vf gap;
} touch_point;

typedef struct {
    vec3 normal;
    touch_point points[MOST_POINTS];
} manifold;

/* A face of a box: where its middle is, and its two half edges. */
typedef struct {
    vec3 middle, u, v;
} box_face;

LT_INLINE touch_point point_select(vmask mask, touch_point yes, touch_point no)
{
    return (touch_point){v3_select(mask, yes.at, no.at), vf_select(mask, yes.gap, no.gap)};
}

LT_INLINE void manifold_take(manifold *m, vmask lanes, const manifold *other)
{
    m->normal = v3_select(lanes, other->normal, m->normal);
    for (int i = 0; i < MOST_POINTS; i++) {
        m->points[i] = point_select(lanes, other->points[i], m->points[i]);
    }
}

LT_INLINE manifold one_point(separation apart, vec3 at)
{
    touch_point none = {v3_zero(), vf_set(NO_GAP)};
    return (manifold){apart.normal, {{at, apart.gap}, none, none, none}};
}

/* The face that looks most along `direction`, from the box's centre. PhysX's z is mirrored. */
LT_INLINE box_face face_toward(const collider *box, vec3 direction)
{
    vec3 along = to_local(box, direction), half[3];
    for (int i = 0; i < 3; i++) {
        half[i] = v3_scale(box->half[i], box->axis[i]);
    }
    vmask not_z = vf_gt(vf_max(vf_abs(along.x), vf_abs(along.y)), vf_abs(along.z));
    vmask is_x = vm_and(not_z, vf_gt(vf_abs(along.x), vf_abs(along.y)));
    vec3 out = v3_select(is_x, half[0], v3_select(not_z, half[1], half[2]));
    return (box_face){v3_flip_sign(out, v3_dot(out, direction)), v3_select(is_x, half[1], half[0]),
                      v3_select(not_z, v3_neg(half[2]), half[1])};
}

LT_INLINE vec3 face_corner(const box_face *face, int i)
{
    vec3 side = i & 2 ? v3_sub(face->middle, face->u) : v3_add(face->middle, face->u);
    return i & 1 ? v3_sub(side, face->v) : v3_add(side, face->v);
}

/* A box that is wholly over a flat face touches it with its corners. */
LT_INLINE void corners_on_flat(manifold *m, const collider *box, separation apart)
{
    box_face face = face_toward(box, v3_neg(apart.normal));
    vf heights[4], lowest = vf_zero();
    for (int i = 0; i < 4; i++) {
        heights[i] = v3_dot(face_corner(&face, i), apart.normal);
        lowest = vf_min(lowest, heights[i]);
    }
    m->normal = apart.normal;
    for (int i = 0; i < 4; i++) {
        vf gap = vf_add(apart.gap, vf_sub(heights[i], lowest));
        m->points[i] = (touch_point){v3_fnma(gap, apart.normal, face_corner(&face, i)), gap};
    }
}

/* On another box the corners go round, and in place of one that is out of range stands the point
 * at which its edge leaves the range. That point hardly ever presses, but it can be an anchor. */
LT_INLINE void corners_on_box(manifold *m, vf range)
{
    const touch_point round[4] = {m->points[0], m->points[1], m->points[3], m->points[2]};
    vf highest = vf_mul(range, vf_set(JUST_WITHIN));
    for (int i = 0; i < 4; i++) {
        touch_point own = m->points[i] = round[i];
        vmask beyond = vf_gt(own.gap, highest);
        if (vm_any(beyond)) {
            touch_point before = round[(i + 3) % 4], after = round[(i + 1) % 4];
            touch_point low = point_select(vf_lt(before.gap, after.gap), before, after);
            vf share = vf_div(vf_sub(highest, low.gap), vf_sub(own.gap, low.gap));
            touch_point clipped = {v3_fma(share, v3_sub(own.at, low.at), low.at), highest};
            m->points[i] = point_select(vm_and(beyond, vf_lt(low.gap, highest)), clipped, own);
        }
    }
}

LT_INLINE vf never_zero(vf a) { return vf_flip_sign(vf_max(vf_abs(a), vf_set(1e-12f)), a); }

/* Shorten the span from `*enter` to `*leave` of start + t step, to where that is within 1 of 0. */
LT_INLINE void clip_span(vf start, vf step, vf *enter, vf *leave)
{
    vf per_step = vf_div(vf_set(1.0f), never_zero(step));
    vf middle = vf_mul(vf_neg(start), per_step);
    *enter = vf_max(*enter, vf_sub(middle, vf_abs(per_step)));
    *leave = vf_min(*leave, vf_add(middle, vf_abs(per_step)));
}

/* Where a point is over a face as seen along `view`, in half edges from its middle; and how far
 * along `view` from it. */
typedef struct {
    vec3 middle, per_u, per_v, per_view;
} face_map;

LT_INLINE face_map map_of(const box_face *face, vec3 view)
{
    vec3 flat = v3_cross(face->u, face->v);
    vf scale = vf_div(vf_set(1.0f), v3_dot(flat, view));
    return (face_map){face->middle, v3_scale(scale, v3_cross(face->v, view)),
                      v3_scale(scale, v3_cross(view, face->u)), v3_scale(scale, flat)};
}

LT_INLINE vec3 on_map(const face_map *map, vec3 point)
{
    vec3 offset = v3_sub(point, map->middle);
    return (vec3){v3_dot(offset, map->per_u), v3_dot(offset, map->per_v),
                  v3_dot(offset, map->per_view)};
}

/* The two ends of the part of a segment that is over a face and no higher than `highest`, with
 * their heights as their gaps. */
static void clip_segment(const face_map *map, vec3 from, vec3 to, vf highest, touch_point *ends)
{
    vec3 start = on_map(map, from), step = v3_sub(on_map(map, to), start);
    vf span[2] = {vf_zero(), vf_set(1.0f)};
    clip_span(start.x, step.x, &span[0], &span[1]);
    clip_span(start.y, step.y, &span[0], &span[1]);
    vf at_highest = vf_div(vf_sub(highest, start.z), never_zero(step.z));
    vmask rises = vf_gt(never_zero(step.z), vf_zero());
    span[0] = vf_select(rises, span[0], vf_max(span[0], at_highest));
    span[1] = vf_select(rises, vf_min(span[1], at_highest), span[1]);
    for (int i = 0; i < 2; i++) {
        vf gap = vf_fma(span[i], step.z, start.z);
        ends[i] = (touch_point){v3_fma(span[i], v3_sub(to, from), from),
                                vf_select(vf_le(span[0], span[1]), gap, vf_set(NO_GAP))};
    }
}

/* The point that is in range and has the highest score above `least`. */
static touch_point best_point(const touch_point *points, const vf *scores, int count, vf least,
                              vf range)
{
    touch_point best = {v3_zero(), vf_set(NO_GAP)};
    for (int i = 0; i < count; i++) {
        vmask better = vm_and(vf_lt(points[i].gap, range), vf_gt(scores[i], least));
        best = point_select(better, points[i], best);
        least = vf_select(better, scores[i], least);
    }
    return best;
}

#define CANDIDATES 12

/* Keep the deepest point, the furthest from it, and the furthest to each side of those two. */
static void keep_four(manifold *m, const touch_point *points, vf range)
{
    const vf distinct = vf_set(1e-8f); /* m^2 */
    vf scores[CANDIDATES];
    for (int i = 0; i < CANDIDATES; i++) {
        scores[i] = vf_neg(points[i].gap);
    }
    m->points[0] = best_point(points, scores, CANDIDATES, vf_set(-NO_GAP), range);
    vec3 first = m->points[0].at;
    for (int i = 0; i < CANDIDATES; i++) {
        scores[i] = v3_length2(v3_sub(points[i].at, first));
    }
    m->points[1] = best_point(points, scores, CANDIDATES, distinct, range);
    vec3 across = v3_cross(v3_sub(m->points[1].at, first), m->normal);
    for (int side = 2; side < 4; side++, across = v3_neg(across)) {
        for (int i = 0; i < CANDIDATES; i++) {
            scores[i] = v3_dot(v3_sub(points[i].at, first), across);
        }
        m->points[side] = best_point(points, scores, CANDIDATES, distinct, range);
    }
}

/* The normal is always that of a face, even where two edges cross. The points are the corners of
 * the outline that this face shares with the other box's facing one. */
static void box_on_box(manifold *m, const collider *a, const collider *b, vf range)
{
    vec3 offset = v3_sub(a->centre, b->centre);
    vf unused;
    separation on_b = face_separation(b, a, offset, &unused);
    separation on_a = face_separation(a, b, offset, &unused);
    m->normal = v3_select(vf_gt(on_a.gap, on_b.gap), on_a.normal, on_b.normal);

    box_face above = face_toward(a, v3_neg(m->normal)), below = face_toward(b, m->normal);
    below.middle = v3_sub(below.middle, offset);
    face_map from_below = map_of(&below, m->normal), from_above = map_of(&above, m->normal);
    static const int around[] = {0, 1, 3, 2, 0};
    touch_point points[CANDIDATES];
    for (int i = 0; i < 4; i++) {
        touch_point *ends = &points[2 * i];
        clip_segment(&from_below, face_corner(&above, around[i]),
                     face_corner(&above, around[i + 1]), vf_mul(range, vf_set(JUST_WITHIN)), ends);
        ends[0].at = v3_fnma(ends[0].gap, m->normal, ends[0].at);
        ends[1].at = v3_fnma(ends[1].gap, m->normal, ends[1].at);

        vec3 corner = face_corner(&below, i), seen = on_map(&from_above, corner);
        vmask under = vf_le(vf_max(vf_abs(seen.x), vf_abs(seen.y)), vf_set(1.0f));
        points[8 + i] = (touch_point){corner, vf_select(under, vf_neg(seen.z), vf_set(NO_GAP))};
    }
    keep_four(m, points, range);
}

/* A capsule touches a box at the ends of its part that is over the facing face. A sphere's
 * one point lies on the box. */
static void box_on_capsule(manifold *m, const collider *box, const collider *capsule,
                           separation apart)
{
    vec3 toward = v3_neg(apart.normal), centre = v3_sub(capsule->centre, box->centre);
    vec3 half = v3_scale(capsule->half[1], capsule->axis[1]);
    box_face face = face_toward(box, toward);
    /* Widened, so that rounding does not lose a capsule that is nearest to an edge. */
    face.u = v3_scale(vf_set(1.005f), face.u), face.v = v3_scale(vf_set(1.005f), face.v);
    face_map map = map_of(&face, toward);
    touch_point ends[2];
    clip_segment(&map, v3_sub(centre, half), v3_add(centre, half), vf_set(NO_GAP), ends);

    vec3 deepest = v3_fma(vf_flip_sign(vf_set(1.0f), v3_dot(face.u, toward)), face.u, face.middle);
    deepest = v3_fma(vf_flip_sign(vf_set(1.0f), v3_dot(face.v, toward)), face.v, deepest);
    vec3 nearest = v3_sub(deepest, outside_segment(capsule, v3_add(box->centre, deepest)));
    *m = one_point(apart, v3_fma(capsule->radius, apart.normal, nearest));
    vmask over = vf_lt(ends[0].gap, vf_set(NO_GAP));
    vmask two = vm_and(over, vf_gt(v3_length2(v3_sub(ends[0].at, ends[1].at)), vf_set(1e-6f)));
    for (int i = 0; i < 2; i++) {
        touch_point end = {v3_fma(capsule->radius, apart.normal, ends[i].at),
                           vf_max(vf_sub(ends[i].gap, capsule->radius), apart.gap)};
        m->points[i] = point_select(i ? two : over, end, m->points[i]);
    }
    vf onto_box = vf_select(vf_gt(capsule->half[1], vf_zero()), vf_zero(), apart.gap);
    m->points[0].at = v3_fma(onto_box, apart.normal, m->points[0].at);
}

/* Whether the normal is that of a face of the box `b`, and the points in range are all on it. */
static vmask lies_on_face(const manifold *m, const collider *a, const collider *b, vf range)
{
    vec3 normal = to_local(b, m->normal), offset = v3_sub(a->centre, b->centre);
    vf squareness = vf_max(vf_abs(normal.x), vf_max(vf_abs(normal.y), vf_abs(normal.z)));
    vmask lies = vf_gt(squareness, vf_set(0.999999f));
    for (const touch_point *p = m->points; p < m->points + MOST_POINTS; p++) {
        vf off2 = v3_length2(outside_box(b, to_local(b, v3_add(offset, p->at))));
        lies = vm_and_not(lies, vm_and(vf_lt(p->gap, range), vf_gt(off2, vf_set(1e-8f))));
    }
    return lies;
}

/* For a box `a`, in the lanes where it is `near` to `b`. */
LT_INLINE void find_points(manifold *m, const collider *a, const collider *b, separation apart,
                           vmask near, vf range)
{
    if (b->kind == CAPSULE) {
        box_on_capsule(m, a, b, apart);
        return;
    }
    corners_on_flat(m, a, apart);
    if (b->kind == PLANE) {
        return;
    }
    corners_on_box(m, range);
    vmask at_edge = vm_and_not(near, is_over_face(a, b));
    at_edge = vm_any(at_edge) ? vm_and_not(at_edge, lies_on_face(m, a, b, range)) : at_edge;
    if (vm_any(at_edge)) {
        manifold clipped;
        box_on_box(&clipped, a, b, range);
        manifold_take(m, at_edge, &clipped);
    }
}

#endif
