/* Move a shape in a straight line until it meets another.
 *
 * Each round advances to the plane that separates the two. That never passes a convex shape, lands
 * on a face at once, and closes on a curve as Newton's method does. */
#ifndef LT_CAST_H
#define LT_CAST_H

#include "geometry/scene.h"

#define CAST_ROUNDS 16
#define CAST_TOLERANCE 1e-5f /* m */

typedef struct {
    vmask hit;
    vf at; /* in units of the path that was given */
    vec3 normal;
    vf slip; /* the surface's */
} cast_hit;

/* One round, from the separation at `cast->at`. Returns the lanes that need another. */
LT_INLINE vmask cast_advance(cast_hit *cast, vmask going, separation s, vec3 path, vf limit)
{
    vmask arrived = vm_and(going, vf_le(s.gap, vf_set(CAST_TOLERANCE)));
    cast->hit = vm_or(cast->hit, arrived);
    vf closing = vf_neg(v3_dot(s.normal, path)), next = vf_add(cast->at, vf_div(s.gap, closing));
    going =
        vm_and(vm_and_not(going, arrived), vm_and(vf_gt(closing, vf_zero()), vf_le(next, limit)));
    cast->at = vf_select(going, next, cast->at);
    cast->normal = v3_select(going, s.normal, cast->normal);
    return going;
}

/* Where `moving`, from where it stands, first meets `still` within one `path`. */
static inline cast_hit sweep_shape(const collider *moving, vec3 path, const collider *still,
                                   vmask going)
{
    collider moved = *moving;
    separation s = collide(&moved, still);
    cast_hit cast = {vm_none(), vf_zero(), s.normal, vf_zero()};
    for (int round = 0; round < CAST_ROUNDS; round++) {
        going = cast_advance(&cast, going, s, path, vf_set(1.0f));
        if (!vm_any(going)) {
            break;
        }
        moved.centre = v3_fma(cast.at, path, moving->centre);
        s = collide(&moved, still);
    }
    cast.hit = vm_or(cast.hit, going);
    return cast;
}

/* A plane needs no rounds, and so no branch. */
LT_INLINE cast_hit cast_at_plane(const collider *plane, vec3 from, vf radius, vec3 direction,
                                 vf limit, vmask lanes)
{
    separation s = {plane->axis[1], v3_dot(v3_sub(from, plane->centre), plane->axis[1])};
    vf gap = vf_sub(s.gap, radius), closing = vf_neg(v3_dot(s.normal, direction));
    vmask there = vf_le(gap, vf_set(CAST_TOLERANCE));
    vmask hit = vm_and(vm_and(lanes, vf_lt(gap, limit)),
                       vm_and(vf_gt(gap, vf_zero()), vf_gt(closing, vf_zero())));
    hit = vm_and(hit, vm_or(there, vf_le(gap, vf_mul(limit, closing))));
    return (cast_hit){hit, vf_select(there, vf_zero(), vf_div(gap, closing)), s.normal, vf_zero()};
}

static cast_hit cast_at_solid(const collider *shape, vec3 from, vf radius, vec3 direction, vf limit,
                              vmask going)
{
    separation s = point_separation(shape, from);
    going =
        vm_and(going, vm_and(vf_gt(s.gap, radius), vf_lt(v3_dot(s.normal, direction), vf_zero())));
    cast_hit cast = {vm_none(), vf_zero(), s.normal, vf_zero()};
    for (int round = 0; round < CAST_ROUNDS; round++) {
        s.gap = vf_sub(s.gap, radius);
        going = cast_advance(&cast, going, s, direction, limit);
        if (!vm_any(going)) {
            break;
        }
        s = point_separation(shape, v3_fma(cast.at, direction, from));
    }
    cast.hit = vm_or(cast.hit, going);
    return cast;
}

/* Unity's SphereCast, or its Raycast with no radius: the nearest hit within `distance` along a
 * unit or zero `direction`. A shape that the sphere starts inside is not seen. */
LT_INLINE cast_hit sphere_cast(const scene *world, vec3 from, vf radius, vec3 direction,
                               vf distance, vmask lanes)
{
    cast_hit nearest = {vm_none(), distance, v3_zero(), vf_zero()};
    for (int i = 0; vm_any(lanes) && i < world->count; i++) {
        const collider *shape = &world->shapes[i];
        cast_hit cast;
        if (shape->kind == PLANE) {
            cast = cast_at_plane(shape, from, radius, direction, nearest.at, lanes);
        } else {
            vmask near = vm_and(lanes, is_within(shape, from, vf_add(nearest.at, radius)));
            if (!vm_any(near)) {
                continue;
            }
            cast = cast_at_solid(shape, from, radius, direction, nearest.at, near);
        }
        nearest = (cast_hit){vm_or(nearest.hit, cast.hit), vf_select(cast.hit, cast.at, nearest.at),
                             v3_select(cast.hit, cast.normal, nearest.normal),
                             vf_select(cast.hit, world->slip[i], nearest.slip)};
    }
    return nearest;
}

#endif
