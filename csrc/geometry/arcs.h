/* Cast the arcs of several frames at a scene.
 *
 * One cast is a long chain of dependent steps, so all frames are taken past each shape together,
 * in loops that are short enough for the processor to overlap. */
#ifndef LT_ARCS_H
#define LT_ARCS_H

#include "geometry/arc.h"

#define VOLLEY 16           /* the most arcs in one cast */
#define ARC_CLEARANCE 1e-4f /* m: nearer to an edge than this, no short way is taken */

typedef struct {
    const arc *arcs;
    arc_hit *hits;
    int count;
    bool wants_normals;
    vf chords; /* of them all */
} volley;

LT_INLINE bool is_one_of_three(vf one, vf other, vf third)
{
    return !vm_any(
        vf_is_on(vf_add(vf_abs(vf_sub(one, vf_set(1.0f))), vf_add(vf_abs(other), vf_abs(third)))));
}

/* Whether a shape has the world's axes. Then products with them can be left out, to the bit. */
LT_INLINE bool is_square(const collider *shape)
{
    const vec3 x = shape->axis[0], y = shape->axis[1], z = shape->axis[2];
    return is_one_of_three(y.y, y.x, y.z) &&
           (shape->kind == PLANE ||
            (is_one_of_three(x.x, x.y, x.z) && is_one_of_three(z.z, z.x, z.y)));
}

LT_INLINE void find_points(volley v, vf step)
{
    for (int k = 0; k < v.count; k++) {
        const arc *a = &v.arcs[k];
        vec3 way = arc_offset((arc_walk){a, v.chords, step}, a->lead, a->bend, v.hits[k].place);
        v.hits[k].point = v3_add(a->origin, way);
    }
}

/* Over a plane, or over the plane of a box's top. */
LT_INLINE profile profile_over(const collider *shape, bool square, bool top, const arc *a)
{
    vf height = in_frame(shape, square, v3_sub(a->origin, shape->centre)).y;
    return (profile){top ? vf_sub(height, shape->half[1]) : height,
                     in_frame(shape, square, a->lead).y, in_frame(shape, square, a->bend).y};
}

/* Where each bent arc passes down into that plane; infinite if it does not. */
LT_INLINE void find_crossings(volley v, vf step, const collider *shape, bool square, bool top,
                              vf *places)
{
    const arc_walk w = {NULL, v.chords, step};
    for (int k = 0; k < v.count; k++) {
        places[k] = chord_of_root(w, profile_over(shape, square, top, &v.arcs[k]));
    }
    for (int k = 0; k < v.count; k++) {
        vf place;
        vmask crosses =
            crossing_near(w, profile_over(shape, square, top, &v.arcs[k]), places[k], &place);
        places[k] = vf_select(crosses, place, vf_set(INFINITY));
    }
}

/* The same, for a straight one. It may be past the line's end. */
LT_INLINE vf line_meets_plane(profile p)
{
    vf closing = vf_max(vf_sub(vf_zero(), p.slope), vf_zero());
    return vf_select(vf_is_on(p.height), vf_div(p.height, closing), vf_set(INFINITY));
}

/* `is_first` says that the hits hold nothing yet. */
LT_INLINE void meet_plane(volley v, vf step, const collider *plane, bool square, vf number,
                          bool is_first)
{
    vf places[VOLLEY];
    if (ARC_BENT) {
        find_crossings(v, step, plane, square, false, places);
    }
    for (int k = 0; k < v.count; k++) {
        arc_hit *nearest = &v.hits[k];
        vf place =
            ARC_BENT ? places[k] : line_meets_plane(profile_over(plane, square, false, &v.arcs[k]));
        vf before = is_first ? v.chords : nearest->place;
        vmask sooner = vf_le(place, before);
        nearest->place = vf_min(place, before);
        nearest->shape = vf_select(sooner, number, is_first ? vf_zero() : nearest->shape);
        if (v.wants_normals) {
            nearest->normal = v3_select(sooner, plane->axis[1], nearest->normal);
        }
    }
}

/* How far, at least, the chords between two points stay past a pair of faces. They stray from the
 * straight line between those points by at most `sag` times the bend. */
LT_INLINE vf stays_past(vf from, vf to, vf bend, vf sag, vf half)
{
    vf least = vf_fnma(sag, vf_abs(bend), vf_min(vf_abs(from), vf_flip_sign(to, from)));
    return vf_sub(least, half);
}

/* The stretch of an arc in which it could be in a box, in the box's frame. */
typedef struct {
    vf x, z;   /* its start: the crossing of the top's plane, for an arc from above */
    vf chords; /* its length; negative if there is none */
} stretch;

/* Most arcs come down on a box's top, or pass it by. These two settle those with one crossing. They
 * need `nearest->point`, and keep it true. */
LT_INLINE stretch land_on_top(arc_walk w, const collider *box, bool square, vf number, vf place,
                              arc_hit *nearest, bool wants_normal)
{
    const arc *a = w.path;
    vec3 origin = in_frame(box, square, v3_sub(a->origin, box->centre));
    vmask above = vf_gt(origin.y, box->half[1]);
    place = vf_select(above, place, vf_zero());
    arc_shares shares = shares_at(w, place);
    vec3 at = v3_add(
        origin, offset_by(shares, in_frame(box, square, a->lead), in_frame(box, square, a->bend)));
    vmask lands = vm_and(above, vf_le(place, nearest->place));
    vf past = vf_max(past_faces(at.x, box->half[0], -ARC_CLEARANCE),
                     past_faces(at.z, box->half[2], -ARC_CLEARANCE));
    lands = vm_and(lands, vf_le(past, vf_zero()));
    stretch left = {at.x, at.z, vf_select(lands, vf_set(-1.0f), vf_sub(nearest->place, place))};
    vec3 point = v3_add(a->origin, offset_by(shares, a->lead, a->bend));
    nearest->point = v3_select(lands, point, nearest->point);
    nearest->place = vf_select(lands, place, nearest->place);
    nearest->shape = vf_select(lands, number, nearest->shape);
    if (wants_normal) {
        nearest->normal = v3_select(lands, box->axis[1], nearest->normal);
    }
    return left;
}

LT_INLINE vmask may_meet(arc_walk w, const collider *box, bool square, stretch left,
                         const arc_hit *nearest)
{
    vec3 end = in_frame(box, square, v3_sub(nearest->point, box->centre));
    vec3 bend = in_frame(box, square, w.path->bend);
    vf quarter = vf_mul(vf_mul(w.step, w.step), vf_set(0.25f));
    vf sag = vf_fma(vf_mul(left.chords, left.chords), quarter, quarter);
    vf past = vf_max(stays_past(left.x, end.x, bend.x, sag, box->half[0]),
                     stays_past(left.z, end.z, bend.z, sag, box->half[2]));
    return vm_and(vf_ge(left.chords, vf_zero()), vf_le(past, vf_set(ARC_CLEARANCE)));
}

LT_INLINE void meet_box(volley v, vf step, const collider *box, bool square, vf number)
{
    if (!ARC_BENT) {
        /* In two loops, as one would wait for its divisions. */
        vec3 faces[VOLLEY];
        for (int k = 0; k < v.count; k++) {
            faces[k] = line_crossings(&v.arcs[k], box, square);
        }
        for (int k = 0; k < v.count; k++) {
            vmask sooner =
                line_meets_box(&v.arcs[k], box, square, faces[k], &v.hits[k], v.wants_normals);
            v.hits[k].shape = vf_select(sooner, number, v.hits[k].shape);
        }
        return;
    }
    vf places[VOLLEY];
    stretch left[VOLLEY];
    find_crossings(v, step, box, square, true, places);
    for (int k = 0; k < v.count; k++) {
        arc_walk w = {&v.arcs[k], v.chords, step};
        left[k] = land_on_top(w, box, square, number, places[k], &v.hits[k], v.wants_normals);
    }
    /* Listing the rest first costs no mispredicted branch. */
    vmask open[VOLLEY];
    int frames[VOLLEY], listed = 0;
    for (int k = 0; k < v.count; k++) {
        open[k] =
            may_meet((arc_walk){&v.arcs[k], v.chords, step}, box, square, left[k], &v.hits[k]);
        frames[listed] = k;
        listed += vm_any(open[k]);
    }
    for (int i = 0; i < listed; i++) {
        const arc *a = &v.arcs[frames[i]];
        arc_walk w = {a, v.chords, step};
        arc_hit *nearest = &v.hits[frames[i]];
        vmask sooner = arc_meets_box(w, box, square, open[frames[i]], nearest, v.wants_normals);
        nearest->shape = vf_select(sooner, number, nearest->shape);
        nearest->point = v3_add(a->origin, arc_offset(w, a->lead, a->bend, nearest->place));
    }
}

/* A straight arc's point costs less to work out than to store, so a cast leaves it to this. */
LT_INLINE vec3 point_of(const arc *a, const arc_hit *hit)
{
    return ARC_BENT ? hit->point : v3_add(a->origin, v3_scale(hit->place, a->lead));
}

/* For each arc, the nearest hit on the first chord that has one. */
LT_INLINE void arcs_cast(const scene *world, volley v)
{
    LT_ASSERT(v.count >= 1 && v.count <= VOLLEY);
    const vf step = vf_div(vf_set(1.0f), v.chords);
    /* Most scenes begin with a level floor. */
    const bool has_floor =
        world->count > 0 && world->shapes->kind == PLANE && is_square(world->shapes);
    if (has_floor) {
        meet_plane(v, step, world->shapes, true, vf_set(1.0f), true);
    }
    for (int k = 0; !has_floor && k < v.count; k++) {
        v.hits[k].shape = vf_zero();
        v.hits[k].place = v.chords;
    }
    bool has_points = false;
    for (int i = has_floor; i < world->count; i++) {
        const collider *shape = &world->shapes[i];
        const vf number = vf_set((float)(i + 1));
        bool needs_points = ARC_BENT && shape->kind == BOX;
        if (needs_points && !has_points) {
            find_points(v, step);
        }
        has_points = needs_points;
        if (shape->kind == CAPSULE) {
            for (int k = 0; k < v.count; k++) {
                vmask sooner = arc_meets_capsule(&v.arcs[k], v.chords, shape, &v.hits[k]);
                v.hits[k].shape = vf_select(sooner, number, v.hits[k].shape);
            }
        } else if (is_square(shape)) {
            shape->kind == BOX ? meet_box(v, step, shape, true, number)
                               : meet_plane(v, step, shape, true, number, false);
        } else {
            shape->kind == BOX ? meet_box(v, step, shape, false, number)
                               : meet_plane(v, step, shape, false, number, false);
        }
    }
    if (!has_points && ARC_BENT) {
        find_points(v, step);
    }
}

#endif
