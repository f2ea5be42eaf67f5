/* An upright capsule swept through a 2D level, as Godot's `body_test_motion` sweeps it: pushed most
 * of the way out of its margin, moved to a bisected point short of the first hit, and then asked
 * what it touches just past that point.
 *
 * An edge whose `collider` is negative is a one-way platform. */
#ifndef LT_FLAT_SWEEP_H
#define LT_FLAT_SWEEP_H

#include "geometry/flat/level.h"

#define RECOVERY_PASSES 4
#define RECOVERY_SHARE 0.4f
#define ALLOWED_SHARE 0.05f /* of the margin, which recovery leaves alone */
#define BISECTIONS 8
#define MOST_ADVANCES 16
#define ONE_WAY_LOOK_AHEAD 0.3f /* of the motion */
#define GODOT_EPSILON 1e-5f     /* px */
#define UPRIGHT 0.0063f         /* a normal's y, below which a wall touches at two points */

typedef struct {
    vf gap;
    vec2 normal;
} separation;

typedef struct {
    const edge *edge;
    vmask lanes; /* that can reach it in this step */
    vmask one_way, counts;
    separation start;
} near_edge;

typedef struct {
    vf radius, core; /* the core is half the distance between the centres of its ends */
    vf margin, pixel;
    int count;
    near_edge near[MOST_NEARBY_EDGES];
    int touching[MOST_NEARBY_EDGES];
    neighbourhood level;
} capsule;

typedef struct {
    vmask hit;
    vec2 travel, remainder, normal;
    vf depth, uncertain; /* at the hit; and the share of the motion that bisection left open */
} swept;

LT_INLINE separation separation_of(const capsule *c, const edge *e, vec2 position)
{
    vec2 offset = v2_sub(position, e->centre);
    vf up = vf_limit(vf_sub(vf_mul(e->slope, offset.x), offset.y), c->core);
    vf along =
        vf_limit(v2_dot((vec2){offset.x, vf_add(offset.y, up)}, e->direction), e->half_length);
    vec2 apart = v2_fnma(along, e->direction, offset);
    apart.y = vf_sub(apart.y, vf_limit(apart.y, c->core));
    vf distance = v2_length(apart);
    vf inverse = vf_div(vf_set(1.0f), vf_max(distance, vf_set(1e-12f)));
    return (separation){vf_sub(distance, c->radius), v2_scale(inverse, apart)};
}

/* Choose the edges for the sweeps of a step that takes the body no further than `distance`. */
LT_INLINE void find_near(capsule *c, vec2 position, vf distance)
{
    vf across = vf_add(c->radius, distance);
    vec2 reach = {across, vf_add(across, c->core)};
    look_around(&c->level, position, reach);
    c->count = 0;
    for (int i = 0; i < c->level.count; i++) {
        const edge *e = &c->level.edges[i];
        vec2 offset = v2_sub(position, e->centre);
        vf off_line = vf_abs(v2_dot(offset, v2_left(e->direction)));
        vmask lanes = vm_and(edge_in_reach(e, offset, reach),
                             vf_le(off_line, vf_fma(c->core, vf_abs(e->direction.x), across)));
        if (vm_any(lanes)) {
            near_edge *n = &c->near[c->count++];
            n->edge = e;
            n->lanes = lanes;
            n->one_way = vf_lt(e->collider, vf_zero());
        }
    }
}

/* A one-way platform bears a body only from above, and only within a pixel of its surface. */
LT_INLINE vmask passes_through(const capsule *c, const near_edge *n, separation s)
{
    vmask too_deep = vf_gt(vf_sub(c->margin, s.gap), vf_max(c->pixel, c->margin));
    return vm_and(n->one_way, vm_or(too_deep, vf_lt(s.normal.y, vf_set(GODOT_EPSILON))));
}

LT_INLINE vec2 push_out(vec2 shift, separation s, vf wanted, vf least, vmask lanes)
{
    vf depth = vf_sub(vf_sub(wanted, s.gap), v2_dot(s.normal, shift));
    vec2 pushed = v2_fma(depth, v2_scale(vf_set(RECOVERY_SHARE), s.normal), shift);
    return v2_select(vm_and(lanes, vf_gt(depth, least)), pushed, shift);
}

/* The shift out of the margin. It is a small part of a pixel, so the normals are found once. */
LT_INLINE vec2 recover(capsule *c, vec2 position, vmask lanes, vmask *touched)
{
    int count = 0;
    *touched = vm_none();
    for (int i = 0; i < c->count; i++) {
        near_edge *n = &c->near[i];
        n->start = separation_of(c, n->edge, position);
        vmask inside = vf_le(n->start.gap, c->margin);
        n->counts =
            vm_and_not(vm_and(lanes, n->lanes), vm_and(inside, passes_through(c, n, n->start)));
        inside = vm_and(inside, n->counts);
        *touched = vm_or(*touched, inside);
        c->touching[count] = i;
        count += vm_any(inside);
    }
    vec2 shift = v2_zero();
    vf wanted = vf_mul(c->margin, vf_set(1 - ALLOWED_SHARE));
    vf least = vf_mul(c->pixel, vf_set(GODOT_EPSILON));
    for (int pass = 0; count && pass < RECOVERY_PASSES; pass++) {
        for (int i = 0; i < count; i++) {
            const near_edge *n = &c->near[c->touching[i]];
            vmask inside = vm_and(n->counts, vf_le(n->start.gap, c->margin));
            shift = push_out(shift, n->start, wanted, least, inside);
            vf tilt = vf_max(vf_abs(n->start.normal.y), vf_abs(n->edge->direction.x));
            vmask twice = vm_and(inside, vf_lt(tilt, vf_set(UPRIGHT)));
            if (LT_RARELY(vm_any(twice))) {
                shift = push_out(shift, n->start, wanted, least, twice);
            }
        }
    }
    return shift;
}

/* A hit on a one-way platform does not count from below, nor if it only grazes a corner on its way
 * to the side. */
LT_INLINE vmask misses_top(const capsule *c, const near_edge *n, separation hit, vec2 past)
{
    vec2 later = separation_of(c, n->edge, past).normal;
    vf level = vf_set(GODOT_EPSILON);
    vmask beside = vm_and(vf_lt(later.y, level), vf_gt(vf_abs(later.x), vf_set(0.1f)));
    return vm_and(n->one_way, vm_or(vf_lt(hit.normal.y, level), beside));
}

/* The share of the motion at which the capsule meets an edge, or 2. The gap is convex along the
 * motion, so Newton's steps from the start never pass the hit. */
LT_INLINE vf time_of_impact(const capsule *c, const near_edge *n, vec2 from, vec2 motion,
                            separation s, vmask open)
{
    vf share = vf_zero(), found = vf_set(2.0f), close = vf_mul(c->pixel, vf_set(2e-3f));
    for (int i = 0; i < MOST_ADVANCES; i++) {
        vf closing = vf_neg(v2_dot(s.normal, motion));
        open = vm_and(open, vm_and(vf_gt(closing, vf_zero()),
                                   vf_le(s.gap, vf_mul(closing, vf_sub(vf_set(1.0f), share)))));
        if (!vm_any(open)) {
            break;
        }
        share = vf_select(open, vf_add(share, vf_div(s.gap, closing)), share);
        vec2 before = s.normal;
        s = separation_of(c, n->edge, v2_fma(share, motion, from));
        /* Far from the origin a gap is too coarse to close, but its normal stops turning. */
        vf turned = vf_abs(v2_dot(before, v2_left(s.normal)));
        vmask there = vm_and(open, vm_or(vf_le(s.gap, close), vf_lt(turned, vf_set(1e-4f))));
        vmask stops = there;
        if (LT_RARELY(vm_any(vm_and(there, n->one_way)))) {
            vec2 past = v2_fma(vf_add(share, vf_set(ONE_WAY_LOOK_AHEAD)), motion, from);
            stops = vm_and_not(there, misses_top(c, n, s, past));
        }
        found = vf_select(stops, share, found);
        open = vm_and_not(open, there);
    }
    return found;
}

/* Godot's bracket around a hit. It takes longer strides while all tries fall on one side. */
LT_INLINE void bisect(vf impact, vf *safe, vf *unsafe)
{
    vmask early = vf_le(impact, vf_set(0.5f));
    vf low = vf_select(early, vf_zero(), vf_set(0.5f)), high = vf_add(low, vf_set(0.5f));
    vf stride = vf_set(0.5f), longer = vf_select(early, vf_set(0.25f), vf_set(0.75f));
    for (int i = 1; i < BISECTIONS; i++) {
        vf tried = vf_fma(vf_sub(high, low), stride, low);
        vmask hit = vf_le(impact, tried);
        high = vf_select(hit, tried, high);
        low = vf_select(hit, low, tried);
        stride = vf_select(vm_or(vf_le(low, vf_zero()), vf_ge(high, vf_set(1.0f))), longer,
                           vf_set(0.5f));
    }
    vmask misses = vf_gt(impact, vf_set(1.0f));
    *safe = vf_select(misses, vf_set(1.0f), low);
    *unsafe = high;
}

/* `lanes` are those to sweep. The others get no hit. */
static swept sweep(capsule *c, vec2 position, vec2 motion, vmask lanes)
{
    vmask touched, stuck = vm_none();
    vec2 shift = recover(c, position, lanes, &touched), from = v2_add(position, shift);
    vf impact = vf_set(2.0f), safe = vf_set(1.0f), unsafe = safe;
    for (int i = 0; i < c->count; i++) {
        const near_edge *n = &c->near[i];
        separation s = {vf_add(n->start.gap, v2_dot(n->start.normal, shift)), n->start.normal};
        vmask overlaps = vm_and(n->counts, vf_le(s.gap, vf_zero()));
        stuck = vm_or(stuck, vm_and_not(overlaps, vm_and(n->one_way, vf_gt(motion.y, vf_zero()))));
        impact =
            vf_min(impact, time_of_impact(c, n, from, motion, s, vm_and_not(n->counts, overlaps)));
    }
    if (vm_any(vf_le(impact, safe))) {
        bisect(impact, &safe, &unsafe);
    }
    safe = vf_select(stuck, vf_zero(), safe);
    unsafe = vf_select(stuck, vf_zero(), unsafe);

    swept out = {vm_none(), v2_zero(), v2_zero(), v2_zero(), vf_zero(), vf_sub(unsafe, safe)};
    vmask asks = vm_or(touched, vf_lt(safe, vf_set(1.0f)));
    if (vm_any(asks)) {
        vec2 past = v2_fma(unsafe, motion, from);
        vf least = vf_min(v2_length(motion), vf_mul(c->margin, vf_set(ALLOWED_SHARE)));
        for (int i = 0; i < c->count; i++) {
            const near_edge *n = &c->near[i];
            separation s = separation_of(c, n->edge, past);
            vf depth = vf_sub(c->margin, s.gap);
            vmask deepest = vm_and(vm_and_not(vm_and(asks, n->counts), passes_through(c, n, s)),
                                   vm_and(vf_ge(depth, least), vf_gt(depth, out.depth)));
            out.hit = vm_or(out.hit, deepest);
            out.depth = vf_select(deepest, depth, out.depth);
            out.normal = v2_select(deepest, s.normal, out.normal);
        }
    }
    safe = vf_select(out.hit, safe, vf_set(1.0f));
    out.travel = v2_fma(safe, motion, shift);
    out.remainder = v2_fnma(safe, motion, motion);
    return out;
}

#endif
