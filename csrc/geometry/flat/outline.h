/* The gap from a body that never turns to an edge, as Box2D measures it. */
#ifndef LT_OUTLINE_H
#define LT_OUTLINE_H

#include "geometry/flat/level.h"

#define SKIN 0.01f /* around boxes and edges, but not circles */

/* An upright capsule, whose core is a vertical segment; or a box, which is its own core. */
typedef struct {
    vec2 half_core;
    vf margin;  /* from the core to where it touches: its radius and the skins */
    vec2 reach; /* from the centre to there */
} outline;

/* `gap` is 0 where the skins meet. The normal points to the body. */
typedef struct {
    vec2 normal;
    vf gap;
} clearance;

static inline outline make_outline(bool round, vf width, vf height)
{
    vec2 half = v2_scale(vf_set(0.5f), (vec2){width, height});
    outline body = {half, vf_set(2 * SKIN), half};
    if (round) {
        body.half_core = (vec2){vf_zero(), vf_max(vf_sub(half.y, half.x), vf_zero())};
        body.margin = vf_add(half.x, vf_set(SKIN));
    }
    body.reach = v2_add(body.half_core, (vec2){body.margin, body.margin});
    return body;
}

/* From an edge to a point at `offset` from its centre. Along a face it comes from the normal, so
 * that a level floor gives exactly no x. */
LT_INLINE vec2 outside_edge(const edge *e, vec2 offset)
{
    vec2 normal = v2_left(e->direction);
    vf along = v2_dot(offset, e->direction),
       beyond = vf_sub(along, vf_limit(along, e->half_length));
    return v2_fma(beyond, e->direction, v2_scale(v2_dot(offset, normal), normal));
}

LT_INLINE clearance capsule_clearance(const outline *body, const edge *e, vec2 offset)
{
    /* The core's nearest point is where the edge's line crosses it, unless that is past an end of
     * the edge; then it is the one level with that end. */
    vf half = body->half_core.y, drop = vf_limit(vf_fnma(e->slope, offset.x, offset.y), half);
    vf along = vf_fma(vf_sub(offset.y, drop), e->direction.y, vf_mul(offset.x, e->direction.x));
    drop = vf_limit(vf_fnma(vf_limit(along, e->half_length), e->direction.y, offset.y), half);
    vec2 outside = outside_edge(e, (vec2){offset.x, vf_sub(offset.y, drop)});
    vf length = v2_length(outside), inverse = vf_div(vf_set(1.0f), vf_max(length, vf_set(1e-12f)));
    return (clearance){v2_scale(inverse, outside), vf_sub(length, body->margin)};
}

/* Separating axes: the edge's normal, unless a face of the box is clearly better. */
LT_INLINE clearance box_clearance(const outline *body, const edge *e, vec2 offset)
{
    vec2 normal = v2_left(e->direction), half = body->half_core;
    vf side = v2_dot(offset, normal);
    vf gap = vf_sub(vf_abs(side), v2_dot(half, (vec2){vf_abs(normal.x), vf_abs(normal.y)}));
    vf across = vf_sub(vf_abs(offset.x), vf_add(half.x, e->half_size.x));
    vf up = vf_sub(vf_abs(offset.y), vf_add(half.y, e->half_size.y)), widest = vf_max(across, up);

    vf sideways = vf_count(vf_gt(across, up));
    vec2 face = {vf_flip_sign(sideways, offset.x),
                 vf_flip_sign(vf_sub(vf_set(1.0f), sideways), offset.y)};
    vmask better = vf_gt(widest, vf_add(gap, vf_set(1e-4f)));
    return (clearance){v2_select(better, face, v2_flip_sign(normal, side)),
                       vf_sub(vf_select(better, widest, gap), body->margin)};
}

LT_INLINE clearance body_clearance(bool round, const outline *body, const edge *e, vec2 position)
{
    vec2 offset = v2_sub(position, e->centre);
    return round ? capsule_clearance(body, e, offset) : box_clearance(body, e, offset);
}

/* A contact with an end of an edge is left to the edge that joins it there, if its normal leans
 * over that edge. Otherwise a body would catch on every joint of a smooth floor. */
LT_INLINE vmask is_ghost(const edge *e, vec2 normal, vmask *at_end)
{
    const vf tie = vf_set(1e-4f);
    vf lean = v2_dot(normal, e->direction);
    vec2 onward = v2_select(vf_gt(lean, vf_zero()), e->after, v2_scale(vf_set(-1.0f), e->before));
    *at_end = vf_gt(vf_abs(lean), tie);
    vmask joined = vf_gt(v2_dot(onward, onward), vf_zero());
    return vm_and(vm_and(*at_end, joined), vf_gt(v2_dot(normal, onward), vf_neg(tie)));
}

/* A box that stands beside a solid, with a corner just behind the line of its next edge, is not
 * under that edge. */
LT_INLINE vmask is_behind(const outline *box, const edge *e, vec2 offset, vec2 normal)
{
    vec2 along = {vf_abs(e->direction.x), vf_abs(e->direction.y)};
    vf reach = vf_add(e->half_length, v2_dot(box->half_core, along));
    return vm_and(vf_lt(v2_dot(normal, v2_left(e->direction)), vf_set(-0.5f)),
                  vf_gt(vf_abs(v2_dot(offset, e->direction)), reach));
}

#endif
