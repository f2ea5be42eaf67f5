/* Convex shapes in 3D, and the gap between two of them. */
#ifndef LT_COLLIDER_H
#define LT_COLLIDER_H

#include "simd/quat.h"

typedef enum { PLANE, BOX, CAPSULE } shape_kind;

/* A plane's normal is axis[1]. A capsule is the segment of half[1] along axis[1], widened by
 * `radius`; with no length it is a sphere. */
typedef struct {
    shape_kind kind;
    vec3 centre, axis[3];
    vf half[3], radius;
    vf reach;    /* radius of a sphere that holds it */
    vf thinness; /* half of its smallest thickness */
} collider;

/* The normal points to the first shape from the second. The gap is negative where they overlap. */
typedef struct {
    vec3 normal;
    vf gap;
} separation;

LT_INLINE separation separation_select(vmask mask, separation yes, separation no)
{
    return (separation){v3_select(mask, yes.normal, no.normal), vf_select(mask, yes.gap, no.gap)};
}

/* Set what follows from `half` and `radius`. */
static inline void collider_measure(collider *c)
{
    c->reach = vf_add(v3_length((vec3){c->half[0], c->half[1], c->half[2]}), c->radius);
    c->thinness = vf_add(vf_min(c->half[0], vf_min(c->half[1], c->half[2])), c->radius);
}

static inline collider upright_collider(shape_kind kind, vf half_width, vf half_height, vf radius)
{
    vf zero = vf_zero(), one = vf_set(1.0f);
    collider c = {.kind = kind,
                  .axis = {{one, zero, zero}, {zero, one, zero}, {zero, zero, one}},
                  .half = {half_width, half_height, half_width},
                  .radius = radius};
    collider_measure(&c);
    return c;
}

LT_INLINE vec3 to_local(const collider *c, vec3 v)
{
    return (vec3){v3_dot(c->axis[0], v), v3_dot(c->axis[1], v), v3_dot(c->axis[2], v)};
}

LT_INLINE vec3 from_local(const collider *c, vec3 v)
{
    return v3_fma(v.z, c->axis[2], v3_fma(v.y, c->axis[1], v3_scale(v.x, c->axis[0])));
}

LT_INLINE vf half_along(const collider *c, int axis, vec3 direction)
{
    return vf_mul(c->half[axis], vf_abs(v3_dot(c->axis[axis], direction)));
}

/* How far a box or capsule extends from its centre in a unit direction. */
LT_INLINE vf extent(const collider *c, vec3 direction)
{
    vf sides = c->kind == CAPSULE
                   ? c->radius
                   : vf_add(half_along(c, 0, direction), half_along(c, 2, direction));
    return vf_add(half_along(c, 1, direction), sides);
}

/* How much further off than its nearest corner the second nearest is. */
LT_INLINE vf corner_rise(const collider *c, vec3 normal)
{
    vf half = half_along(c, 1, normal);
    if (c->kind == BOX) {
        half = vf_min(half, vf_min(half_along(c, 0, normal), half_along(c, 2, normal)));
    }
    return vf_add(half, half);
}

/* From a box to a point in the box's frame; zero inside. */
LT_INLINE vec3 outside_box(const collider *box, vec3 p)
{
    return (vec3){vf_sub(p.x, vf_limit(p.x, box->half[0])),
                  vf_sub(p.y, vf_limit(p.y, box->half[1])),
                  vf_sub(p.z, vf_limit(p.z, box->half[2]))};
}

/* From a capsule's segment to a point. */
LT_INLINE vec3 outside_segment(const collider *capsule, vec3 point)
{
    vec3 offset = v3_sub(point, capsule->centre);
    vf along = vf_limit(v3_dot(offset, capsule->axis[1]), capsule->half[1]);
    return v3_fnma(along, capsule->axis[1], offset);
}

/* The cheap test that spares most pairs the exact one. */
LT_INLINE vmask is_within(const collider *c, vec3 point, vf distance)
{
    vec3 offset = v3_sub(point, c->centre);
    if (c->kind == PLANE) {
        return vf_lt(v3_dot(offset, c->axis[1]), distance);
    }
    vec3 outside = c->kind == BOX ? outside_box(c, to_local(c, offset)) : outside_segment(c, point);
    distance = vf_add(distance, c->radius);
    return vf_lt(v3_length2(outside), vf_mul(distance, distance));
}

LT_INLINE separation apart_by(vec3 offset, vf radius)
{
    vf length = v3_length(offset);
    vec3 up = {vf_zero(), vf_set(1.0f), vf_zero()};
    vec3 normal = v3_scale(vf_div(vf_set(1.0f), length), offset);
    return (separation){v3_select(vf_gt(length, vf_zero()), normal, up), vf_sub(length, radius)};
}

/* Inside a box, the gap is 0. */
LT_INLINE separation point_separation(const collider *c, vec3 point)
{
    vec3 offset = v3_sub(point, c->centre);
    if (c->kind == PLANE) {
        return (separation){c->axis[1], v3_dot(offset, c->axis[1])};
    }
    if (c->kind == CAPSULE) {
        return apart_by(outside_segment(c, point), c->radius);
    }
    return apart_by(from_local(c, outside_box(c, to_local(c, offset))), vf_zero());
}

/* The widest gap of `other`, whose centre is at `offset`, from the faces of a box. `sticks_out`
 * counts the axes on which it is not wholly between the faces. */
LT_INLINE separation face_separation(const collider *box, const collider *other, vec3 offset,
                                     vf *sticks_out)
{
    separation best = {v3_zero(), vf_set(-INFINITY)};
    *sticks_out = vf_zero();
    for (int i = 0; i < 3; i++) {
        vf along = v3_dot(offset, box->axis[i]), width = extent(other, box->axis[i]);
        vf beyond = vf_sub(vf_abs(along), box->half[i]);
        separation face = {v3_flip_sign(box->axis[i], along), vf_sub(beyond, width)};
        best = separation_select(vf_gt(face.gap, best.gap), face, best);
        *sticks_out = vf_add(*sticks_out, vf_count(vf_gt(beyond, vf_neg(width))));
    }
    return best;
}

/* Whether all of `a` is over one flat face of `b`. */
LT_INLINE vmask is_over_face(const collider *a, const collider *b)
{
    if (b->kind != BOX) {
        return b->kind == PLANE ? vm_all() : vm_none();
    }
    vf sticks_out;
    face_separation(b, a, v3_sub(a->centre, b->centre), &sticks_out);
    return vf_le(sticks_out, vf_set(1.0f));
}

/* Separating axes. Ties go to b's faces, so that a flat hand does not flicker between normals. */
static separation box_box(const collider *a, const collider *b)
{
    const vf tie = vf_set(1e-4f);
    vec3 offset = v3_sub(a->centre, b->centre);
    vf sticks_out;
    separation best = face_separation(b, a, offset, &sticks_out);
    vmask at_edge = vf_gt(sticks_out, vf_set(1.0f));
    if (!vm_any(at_edge)) {
        return best;
    }
    separation own = face_separation(a, b, offset, &sticks_out);
    best = separation_select(vm_and(at_edge, vf_gt(own.gap, vf_add(best.gap, tie))), own, best);
    for (int i = 0; i < 9; i++) {
        separation cross = apart_by(v3_cross(a->axis[i / 3], b->axis[i % 3]), vf_zero());
        vf along = v3_dot(offset, cross.normal);
        vf widths = vf_add(extent(a, cross.normal), extent(b, cross.normal));
        separation edges = {v3_flip_sign(cross.normal, along), vf_sub(vf_abs(along), widths)};
        vmask crossed = vm_and(at_edge, vf_gt(cross.gap, vf_set(0.01f)));
        best = separation_select(vm_and(crossed, vf_gt(edges.gap, vf_add(best.gap, tie))), edges,
                                 best);
    }
    return best;
}

static separation capsule_box(const collider *capsule, const collider *box)
{
    vec3 offset = v3_sub(capsule->centre, box->centre);
    vf sticks_out;
    separation face = face_separation(box, capsule, offset, &sticks_out);
    vmask at_edge = vf_gt(sticks_out, vf_set(1.0f));
    if (!vm_any(at_edge)) {
        return face;
    }
    /* The distance to a box is convex along a line, so bisect on its slope. */
    vec3 start = to_local(box, offset), line = to_local(box, capsule->axis[1]);
    vf nearest = vf_neg(v3_dot(start, line));
    vf low = vf_limit(vf_sub(nearest, box->reach), capsule->half[1]);
    vf high = vf_limit(vf_add(nearest, box->reach), capsule->half[1]);
    vf step = vf_mul(vf_set(0.5f), vf_sub(high, low)), along = vf_add(low, step);
    for (int i = 0; i < 16; i++) {
        step = vf_mul(vf_set(0.5f), step);
        vf slope = v3_dot(outside_box(box, v3_fma(along, line, start)), line);
        along = vf_sub(along, vf_flip_sign(step, slope));
    }
    vec3 outside = from_local(box, outside_box(box, v3_fma(along, line, start)));
    /* A segment that passes through the box has no nearest point, and leaves by a face. */
    vmask clear = vf_gt(v3_length2(outside), vf_set(1e-8f));
    return separation_select(vm_and(at_edge, clear), apart_by(outside, capsule->radius), face);
}

static separation capsule_capsule(const collider *a, const collider *b)
{
    vec3 offset = v3_sub(a->centre, b->centre);
    vf cosine = v3_dot(a->axis[1], b->axis[1]);
    vf on_a = v3_dot(offset, a->axis[1]), on_b = v3_dot(offset, b->axis[1]);
    vf sine2 = vf_max(vf_fnma(cosine, cosine, vf_set(1.0f)), vf_set(1e-6f));
    vf s = vf_limit(vf_div(vf_sub(vf_mul(cosine, on_b), on_a), sine2), a->half[1]);
    vf t = vf_limit(vf_fma(s, cosine, on_b), b->half[1]);
    s = vf_limit(vf_sub(vf_mul(t, cosine), on_a), a->half[1]);
    return apart_by(outside_segment(b, v3_fma(s, a->axis[1], a->centre)),
                    vf_add(a->radius, b->radius));
}

/* `a` is a box or a capsule. Between the corners of two boxes the gap can be under the distance. */
LT_INLINE separation collide(const collider *a, const collider *b)
{
    if (b->kind == PLANE) {
        separation s = point_separation(b, a->centre);
        return (separation){s.normal, vf_sub(s.gap, extent(a, s.normal))};
    }
    if (a->kind == b->kind) {
        return a->kind == BOX ? box_box(a, b) : capsule_capsule(a, b);
    }
    if (a->kind == CAPSULE) {
        return capsule_box(a, b);
    }
    separation s = capsule_box(b, a);
    return (separation){v3_neg(s.normal), s.gap};
}

#endif
