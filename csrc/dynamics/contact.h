/* PhysX's contact solver and patch friction, for bodies that contacts move but do not turn.
 *
 * Without turning, all the points of a pair act as one. An impulse is kept as the change that it
 * makes in the pair's relative velocity. */
#ifndef LT_CONTACT_H
#define LT_CONTACT_H

#include "geometry/scene.h"

#define PUSH_OUT 0.8f          /* the share of a gap, or an overlap, that one step may close */
#define FASTEST_PUSH_OUT 10.0f /* m/s */
#define ANCHORS_APART 0.025f   /* m */
#define POSITION_PASSES 6
#define PASSES_WITH_FRICTION 3

typedef struct {
    vec3 velocity; /* kept for the next step */
    vec3 travel;   /* what moves the body in this step; unlike `velocity`, it includes push-out */
} motion_state;

typedef struct {
    motion_state *a, *b; /* b is NULL for a static shape */
    vf share;            /* a's part of an impulse, where b moves too */
    material friction;

    bool live;          /* false if no lane is near; the rest is then stale */
    vmask near, acting; /* it acts where it is near, unless another solver has claimed the lane */
    separation apart;
    vf anchors;
    bool solved; /* in the last step */
    vec3 drift;  /* how far the anchors have crept since they were set */

    vec3 tangent[2];
    vf pressure, drag[2];
    vmask slipped;
} contact;

LT_INLINE vec3 relative_velocity(const contact *c)
{
    return c->b ? v3_sub(c->a->velocity, c->b->velocity) : c->a->velocity;
}

LT_INLINE vec3 tangential(vec3 v, vec3 normal) { return v3_fnma(v3_dot(v, normal), normal, v); }

/* How fast a slides over b in this step. */
LT_INLINE vec3 contact_sliding(const contact *c)
{
    return tangential(c->b ? v3_sub(c->a->travel, c->b->travel) : c->a->travel, c->apart.normal);
}

/* Look for contact between the pair's shapes: a gap under `range`. */
LT_INLINE void contact_find(contact *c, const collider *a, const collider *b, vf range)
{
    vmask near = is_within(b, a->centre, vf_add(a->reach, range));
    if (vm_any(near)) {
        c->apart = collide(a, b);
        near = vm_and(near, vf_lt(c->apart.gap, range));
    }
    c->near = near;
    c->live = vm_any(near);
    if (!c->live) {
        return;
    }
    /* Each anchor may use the pair's whole normal impulse, so a flat face slides at 2 mu. */
    vmask two = vf_lt(vf_add(c->apart.gap, corner_rise(a, c->apart.normal)), range);
    if (a->kind == CAPSULE) {
        two = vm_and(two, vf_gt(a->half[1], vf_set(ANCHORS_APART / 2)));
    }
    if (b->kind == CAPSULE) {
        two = vm_and(two, vf_gt(b->half[1], vf_set(ANCHORS_APART / 2)));
    }
    c->anchors = vf_select(two, vf_set(2.0f), vf_set(1.0f));
}

/* The first tangent lies along the sliding, if there is any to speak of. Both are zero outside
 * `lanes`. */
LT_INLINE void contact_tangents(vec3 velocity, vec3 n, vmask lanes, vec3 *tangents)
{
    vec3 sliding = tangential(velocity, n);
    vec3 spare =
        v3_select(vf_lt(vf_abs(n.x), vf_set(0.70710678f)), (vec3){vf_zero(), vf_neg(n.z), n.y},
                  (vec3){vf_neg(n.y), n.x, vf_zero()});
    vec3 first = v3_select(vf_gt(v3_length2(sliding), vf_set(1e-4f)), sliding, spare);
    tangents[0] =
        v3_select(lanes, v3_scale(vf_div(vf_set(1.0f), v3_length(first)), first), v3_zero());
    tangents[1] = v3_cross(n, tangents[0]);
}

/* How fast a gap may close. Only the passes that mend positions push an overlap out. */
LT_INLINE vf allowed_approach(vf gap, float rate, bool mending)
{
    return vf_max(vf_mul(gap, vf_set(PUSH_OUT * rate)), vf_set(mending ? -FASTEST_PUSH_OUT : 0.0f));
}

LT_INLINE void contact_begin(contact *c)
{
    c->apart.normal = v3_select(c->acting, c->apart.normal, v3_zero());
    contact_tangents(relative_velocity(c), c->apart.normal, c->acting, c->tangent);
    c->pressure = c->drag[0] = c->drag[1] = vf_zero();
    c->slipped = vm_none();
}

/* One Gauss-Seidel visit. */
LT_INLINE void contact_relax(contact *c, vmask lanes, float rate, bool mending, bool with_friction)
{
    lanes = vm_and(lanes, c->acting);
    vec3 velocity = relative_velocity(c), n = c->apart.normal;
    vf allowed = allowed_approach(c->apart.gap, rate, mending);
    vf pressure = vf_max(vf_sub(vf_sub(c->pressure, allowed), v3_dot(velocity, n)), vf_zero());
    pressure = vf_select(lanes, pressure, c->pressure);
    vec3 change = v3_scale(vf_sub(pressure, c->pressure), n);
    c->pressure = pressure;

    if (with_friction) {
        vf load = vf_mul(c->anchors, pressure);
        vf holds = vf_mul(c->friction.sticking, load), slides = vf_mul(c->friction.sliding, load);
        vec3 unwanted = v3_fma(vf_set(mending ? rate : 0), c->drift, velocity);
        c->slipped = vm_none();
        for (int i = 0; i < 2; i++) {
            vf needed = vf_sub(c->drag[i], v3_dot(unwanted, c->tangent[i]));
            vmask slips = vf_gt(vf_abs(needed), holds);
            vf drag =
                vf_select(lanes, vf_select(slips, vf_limit(needed, slides), needed), c->drag[i]);
            change = v3_fma(vf_sub(drag, c->drag[i]), c->tangent[i], change);
            c->drag[i] = drag;
            c->slipped = vm_or(c->slipped, slips);
        }
    }
    if (c->b) {
        c->a->velocity = v3_fma(c->share, change, c->a->velocity);
        c->b->velocity = v3_fnma(vf_sub(vf_set(1.0f), c->share), change, c->b->velocity);
    } else {
        c->a->velocity = v3_add(c->a->velocity, change);
    }
}

/* Solve the live contacts among some bodies, and set each body's `travel` and `velocity`.
 * `coupled` marks the lanes where two contacts share a body; elsewhere one pass is exact. */
LT_INLINE void contacts_solve(contact *const *contacts, int count, motion_state *const *bodies,
                              int body_count, vmask coupled, float rate)
{
    for (int i = 0; i < count; i++) {
        contact_begin(contacts[i]);
    }
    for (int left = vm_any(coupled) ? POSITION_PASSES : 0; left > 1; left--) {
        for (int i = 0; i < count; i++) {
            contact_relax(contacts[i], coupled, rate, true, left <= PASSES_WITH_FRICTION);
        }
    }
    for (int i = 0; i < count; i++) {
        contact_relax(contacts[i], contacts[i]->acting, rate, true, true);
    }
    for (int i = 0; i < body_count; i++) {
        bodies[i]->travel = bodies[i]->velocity;
    }
    for (int i = 0; i < count; i++) {
        contact *c = contacts[i];
        contact_relax(c, c->acting, rate, false, true);
        vec3 drift = v3_fma(vf_set(1 / rate), contact_sliding(c), c->drift);
        c->drift = v3_select(vm_and_not(c->acting, c->slipped), drift, v3_zero());
    }
}

#endif
