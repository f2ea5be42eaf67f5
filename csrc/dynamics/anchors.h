/* PhysX's patch friction acts at two anchors, which stay where they were set until they slip. */
#ifndef LT_ANCHORS_H
#define LT_ANCHORS_H

#include "dynamics/body.h"
#include "geometry/manifold.h"

#define ANCHORS_APART 0.025f /* m */
#define SAME_NORMAL 0.999f

typedef struct {
    vf widest_gap; /* at which a point can be an anchor */
    vf most_lift;  /* of the body off an anchor that is kept */
    vf nearest2;   /* the square of the least distance between two */
} anchor_rules;

/* The anchor on the body less the anchor on the other, but for a constant. `arms` get each from
 * its body's centre. */
LT_INLINE vec3 anchor_offset(const contact *c, const rigid_body *body, int i, int points,
                             vec3 *arms)
{
    if (points == 1) { /* which is at the centre */
        arms[0] = v3_zero();
        return body->travelled;
    }
    arms[0] = from_local(&body->shape, c->anchors.on[i][0]);
    vec3 offset = v3_add(body->travelled, arms[0]);
    if (c->loose) {
        arms[1] = from_local(c->other, c->anchors.on[i][1]);
        offset = v3_sub(offset, v3_add(c->loose->travelled, arms[1]));
    }
    return offset;
}

/* An anchor as it is in this step. */
typedef struct {
    vec3 arms[2], drift;
} anchor_place;

LT_INLINE void tie_anchor(anchors *a, int i, vmask lanes, vec3 rest, anchor_place *place)
{
    a->rest[i] = v3_select(lanes, rest, a->rest[i]);
    place->drift = v3_select(lanes, v3_zero(), place->drift);
    a->held[i] = vm_or(a->held[i], lanes);
}

LT_INLINE void set_anchor(contact *c, const rigid_body *body, int i, vmask lanes, vec3 at,
                          anchor_place *place)
{
    anchors *a = &c->anchors;
    vec3 rest = v3_add(body->travelled, at);
    a->on[i][0] = v3_select(lanes, to_local(&body->shape, at), a->on[i][0]);
    place->arms[0] = v3_select(lanes, at, place->arms[0]);
    if (c->loose) {
        at = v3_add(at, v3_sub(body->shape.centre, c->other->centre));
        a->on[i][1] = v3_select(lanes, to_local(c->other, at), a->on[i][1]);
        place->arms[1] = v3_select(lanes, at, place->arms[1]);
        rest = v3_sub(rest, v3_add(c->loose->travelled, at));
    }
    tie_anchor(a, i, lanes, rest, place);
}

/* Set the anchors that are lacking, on the points that are `there`, as far apart as can be. */
LT_INLINE void add_anchors(contact *c, const rigid_body *body, const manifold *m,
                           const vmask *there, int points, const anchor_rules *rules,
                           anchor_place *places)
{
    const vmask *held = c->anchors.held;
    if (points == 1) {
        vmask fit = vm_and(there[0], vf_lt(m->points[0].gap, rules->widest_gap));
        vmask fresh = vm_and_not(fit, held[0]);
        c->anchors.on[0][0] = v3_select(fresh, v3_zero(), c->anchors.on[0][0]);
        tie_anchor(&c->anchors, 0, fresh, body->travelled, places);
        return;
    }
    vmask has_first = held[0], has_second = vm_none();
    vec3 first = places[0].arms[0], second = v3_zero();
    vf widest2 = rules->nearest2;
    for (int i = 0; i < points; i++) {
        vec3 at = m->points[i].at;
        vmask fit = vm_and(there[i], vf_lt(m->points[i].gap, rules->widest_gap));
        vf from_first = v3_length2(v3_sub(at, first)), from_second = v3_length2(v3_sub(at, second));
        vmask for_first = vm_and(has_second, vf_ge(from_second, from_first));
        vf apart2 = vf_select(for_first, from_second, from_first);
        vmask wider = vm_and(vm_and(fit, has_first), vf_gt(apart2, widest2));
        first = v3_select(vm_or(vm_and_not(fit, has_first), vm_and(wider, for_first)), at, first);
        second = v3_select(vm_and_not(wider, for_first), at, second);
        widest2 = vf_select(wider, apart2, widest2);
        has_first = vm_or(has_first, fit);
        has_second = vm_or(has_second, wider);
    }
    set_anchor(c, body, 0, vm_and_not(has_first, held[0]), first, &places[0]);
    set_anchor(c, body, 1, vm_and_not(has_second, held[1]), second, &places[1]);
}

/* The square of the diagonal of a box around the points. */
LT_INLINE vf spread2(const manifold *m, const vmask *there, vec3 inside)
{
    vec3 low = inside, high = inside;
    for (int i = 0; i < MOST_POINTS; i++) {
        vec3 at = v3_select(there[i], m->points[i].at, inside);
        low = (vec3){vf_min(low.x, at.x), vf_min(low.y, at.y), vf_min(low.z, at.z)};
        high = (vec3){vf_max(high.x, at.x), vf_max(high.y, at.y), vf_max(high.z, at.z)};
    }
    return v3_length2(v3_sub(high, low));
}

/* Drop the anchors of a body that has turned or lifted off them, or whose contact has outgrown
 * them, and set new ones if a lane `needs` them. */
LT_INLINE void renew_anchors(contact *c, const rigid_body *body, const manifold *m,
                             const vmask *there, int points, vmask needs, const anchor_rules *rules,
                             anchor_place *places)
{
    anchors *a = &c->anchors;
    vec3 normal_on[2] = {to_local(&body->shape, m->normal),
                         c->loose ? to_local(c->other, m->normal) : m->normal};
    vf alike = vf_min(v3_dot(normal_on[0], a->normal_on[0]), v3_dot(normal_on[1], a->normal_on[1]));
    vmask kept = vm_and(a->held[0], vf_gt(alike, vf_set(SAME_NORMAL)));
    for (int i = 0; i < (points > 1 ? 2 : 1); i++) {
        places[i].drift = v3_sub(anchor_offset(c, body, i, points, places[i].arms), a->rest[i]);
        vf lift = vf_abs(v3_dot(places[i].drift, m->normal));
        kept = vm_and_not(kept, vm_and(a->held[i], vf_ge(lift, rules->most_lift)));
    }
    if (points > 1 && vm_any(vm_and(kept, a->held[1]))) {
        vf apart2 = v3_length2(v3_sub(places[0].arms[0], places[1].arms[0]));
        vmask outgrown = vf_lt(vf_mul(vf_set(4.0f), apart2), spread2(m, there, places[0].arms[0]));
        kept = vm_and_not(kept, vm_and(a->held[1], outgrown));
    }
    a->held[0] = kept;
    a->held[1] = vm_and(a->held[1], kept);
    if (vm_any(vm_and_not(needs, a->held[points > 1]))) {
        a->normal_on[0] = v3_select(kept, a->normal_on[0], normal_on[0]);
        a->normal_on[1] = v3_select(kept, a->normal_on[1], normal_on[1]);
        add_anchors(c, body, m, there, points, rules, places);
    }
}

#endif
