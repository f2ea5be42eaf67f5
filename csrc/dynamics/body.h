/* A rigid body in a scene: its contacts, its move, and PhysX's continuous collision. */
#ifndef LT_BODY_H
#define LT_BODY_H

#include "dynamics/contact.h"
#include "geometry/cast.h"

#define SWEEP_THRESHOLD 0.75f /* of a shape's thinness */

typedef struct {
    collider shape;
    motion_state motion;
    vf mass;
    material surface;
    vmask claimed; /* the lanes that rolling.h solves in this step */
    int pairs;
    /* One for each shape of the scene; then, at most, one with a loose body. */
    contact contacts[LT_MAX_SHAPES + 1];
    const collider *others[LT_MAX_SHAPES + 1];
} rigid_body;

static inline contact *body_add_pair(rigid_body *body, const collider *other,
                                     const material *surface)
{
    LT_ASSERT(body->pairs < LT_COUNT(body->contacts));
    body->others[body->pairs] = other;
    contact *c = &body->contacts[body->pairs++];
    *c = (contact){.a = &body->motion, .friction = combine(&body->surface, surface)};
    return c;
}

static inline void body_init(rigid_body *body, const scene *world, collider shape, vf mass,
                             material surface)
{
    body->shape = shape;
    body->motion = (motion_state){v3_zero(), v3_zero()};
    body->mass = mass;
    body->surface = surface;
    body->claimed = vm_none();
    body->pairs = 0;
    for (int i = 0; i < world->count; i++) {
        body_add_pair(body, &world->shapes[i], &world->materials[i]);
    }
}

static inline void body_add_loose(rigid_body *body, rigid_body *loose)
{
    contact *c = body_add_pair(body, &loose->shape, &loose->surface);
    c->b = &loose->motion;
    c->share = vf_div(loose->mass, vf_add(body->mass, loose->mass));
}

LT_INLINE void body_find_contacts(rigid_body *body, vf range)
{
    for (int i = 0; i < body->pairs; i++) {
        contact_find(&body->contacts[i], &body->shape, body->others[i], range);
    }
}

/* The lanes in which the body has a contact. */
LT_INLINE vmask body_is_near(const rigid_body *body)
{
    vmask near = vm_none();
    for (int i = 0; i < body->pairs; i++) {
        near = vm_or(near, body->contacts[i].near);
    }
    return near;
}

#define MOST_BODIES 4

LT_INLINE void bodies_solve(rigid_body *const *bodies, int count, float rate)
{
    contact *live[MOST_BODIES * (LT_MAX_SHAPES + 1)];
    motion_state *motions[MOST_BODIES];
    LT_ASSERT(count <= MOST_BODIES);
    int found = 0;
    vmask coupled = vm_none();
    for (int b = 0; b < count; b++) {
        motions[b] = &bodies[b]->motion;
        vmask seen = vm_none();
        for (contact *c = bodies[b]->contacts, *end = c + bodies[b]->pairs; c < end; c++) {
            c->acting = vm_and_not(c->near, bodies[b]->claimed);
            bool acts = c->live && vm_any(c->acting);
            if (acts) {
                c->drift = c->solved ? c->drift : v3_zero();
                live[found++] = c;
                coupled = vm_or(coupled, c->b ? c->acting : vm_and(seen, c->acting));
                seen = vm_or(seen, c->acting);
            }
            c->solved = acts;
        }
    }
    contacts_solve(live, found, motions, count, coupled, rate);
}

LT_INLINE vmask body_is_fast(const rigid_body *body, vec3 move)
{
    vf threshold = vf_mul(vf_set(SWEEP_THRESHOLD), body->shape.thinness);
    return vf_ge(v3_length2(move), vf_mul(threshold, threshold));
}

/* Cut `move` short where it meets a shape, and take away the speed into it. Planes are not swept,
 * nor shapes so thick that the next step's contact will push the body back out. Returns the index
 * of the shape that was hit in each lane, or -1. */
static inline vf body_sweep(rigid_body *body, const scene *world, vec3 *move, vmask lanes)
{
    vf first = vf_set(-1.0f), at = vf_set(1.0f), length = v3_length(*move);
    vec3 normal = v3_zero();
    for (int i = 0; i < world->count; i++) {
        const collider *shape = &world->shapes[i];
        if (shape->kind == PLANE) {
            continue;
        }
        vf needed = vf_mul(vf_set(SWEEP_THRESHOLD), vf_add(body->shape.thinness, shape->thinness));
        vmask going =
            vm_and(vm_and(lanes, vf_ge(length, needed)),
                   is_within(shape, body->shape.centre, vf_add(body->shape.reach, length)));
        if (!vm_any(going)) {
            continue;
        }
        cast_hit cast = sweep_shape(&body->shape, *move, shape, going);
        vmask hit = vm_and(cast.hit, vm_and(vf_le(cast.at, at),
                                            vf_ge(vf_neg(v3_dot(cast.normal, *move)), needed)));
        first = vf_select(hit, vf_set((float)i), first);
        at = vf_select(hit, cast.at, at);
        normal = v3_select(hit, cast.normal, normal);
    }
    *move = v3_scale(at, *move);
    vf into = vf_min(v3_dot(body->motion.velocity, normal), vf_zero());
    body->motion.velocity = v3_fnma(into, normal, body->motion.velocity);
    return first;
}

#endif
