/* A rigid body in a scene: what it is near, its move, and PhysX's continuous collision. */
#ifndef LT_BODY_H
#define LT_BODY_H

#include "dynamics/block.h"
#include "geometry/cast.h"

#define SWEEP_THRESHOLD 0.75f /* of a shape's thinness */

typedef struct rigid_body rigid_body;

/* Up to two points that friction ties to where they first touched. */
typedef struct {
    vmask held[2];
    vec3 on[2][2];     /* [anchor][body], in that body's axes */
    vec3 rest[2];      /* what `anchor_offset` was then */
    vec3 normal_on[2]; /* on each body, when the first was set */
} anchors;

/* A body and one other shape. */
typedef struct {
    const collider *other;
    rigid_body *loose; /* that shape's body; NULL if it is static */
    material friction;
    anchors anchors;

    vmask near;
    bool live; /* false if no lane is near; the rest is then stale */
    separation apart;
    vf pressure;   /* the last step's impulse along the normal */
    vmask slipped; /* in the last step */
} contact;

/* Its centre of mass is the centre of its shape, whose axes are those of its inertia. */
struct rigid_body {
    collider shape;
    quat rotation;
    twist velocity; /* kept for the next step */
    twist travel;   /* what moves it in this step; unlike `velocity`, it includes push-out */
    vec3 travelled; /* the sum of its moves */
    vmask turns;    /* where the solver may change its spin */
    bool may_turn;  /* in any lane */
    vec3 root_inertia, per_root_inertia;
    solver_body solved;
    material surface;
    int pairs;
    /* One for each shape of the scene; then, at most, one with a loose body. */
    contact contacts[LT_MAX_SHAPES + 1];
};

static inline contact *body_add_pair(rigid_body *body, const collider *other,
                                     const material *surface)
{
    LT_ASSERT(body->pairs < LT_COUNT(body->contacts));
    contact *c = &body->contacts[body->pairs++];
    *c = (contact){.other = other, .friction = combine(&body->surface, surface)};
    return c;
}

/* At rest, and unable to turn until it is given an inertia. */
static inline void body_init(rigid_body *body, const scene *world, collider shape, vf mass,
                             material surface)
{
    memset(body, 0, offsetof(rigid_body, contacts));
    body->shape = shape;
    body->rotation.w = vf_set(1.0f);
    body->solved.inverse_mass = vf_div(vf_set(1.0f), mass);
    body->surface = surface;
    for (int i = 0; i < world->count; i++) {
        body_add_pair(body, &world->shapes[i], &world->materials[i]);
    }
}

LT_INLINE void body_set_rotation(rigid_body *body, quat rotation)
{
    body->rotation = rotation;
    quat_axes(rotation, body->shape.axis);
}

/* Before anything twists it in a step. Most steps of a climber's hand need none. */
LT_INLINE void body_turn_inertia(rigid_body *body)
{
    body->solved.nimble[0] = v3_scale(body->per_root_inertia.x, body->shape.axis[0]);
    body->solved.nimble[1] = v3_scale(body->per_root_inertia.y, body->shape.axis[1]);
    body->solved.nimble[2] = v3_scale(body->per_root_inertia.z, body->shape.axis[2]);
}

static inline void body_set_inertia(rigid_body *body, vec3 moments, vmask lanes)
{
    vf one = vf_set(1.0f);
    vec3 root = {vf_sqrt(moments.x), vf_sqrt(moments.y), vf_sqrt(moments.z)};
    vec3 per_root = {vf_div(one, root.x), vf_div(one, root.y), vf_div(one, root.z)};
    body->turns = lanes;
    body->root_inertia = v3_select(lanes, root, v3_zero());
    body->per_root_inertia = v3_select(lanes, per_root, v3_zero());
    body_set_rotation(body, body->rotation);
    body->may_turn = vm_any(lanes);
}

/* The moment of inertia of a solid cube. */
static inline vf cube_moment(vf mass, vf size)
{
    return vf_mul(vf_mul(mass, vf_set(1 / 6.0f)), vf_mul(size, size));
}

static inline void body_add_loose(rigid_body *body, rigid_body *loose)
{
    body_add_pair(body, &loose->shape, &loose->surface)->loose = loose;
}

LT_INLINE void body_turn(rigid_body *body, float h)
{
    quat turn = quat_exp(shortest_turn(v3_scale(vf_set(h), body->travel.angular)), 1);
    body_set_rotation(body, quat_renormalize(quat_mul(turn, body->rotation)));
}

LT_INLINE void body_move(rigid_body *body, vec3 move)
{
    body->shape.centre = v3_add(body->shape.centre, move);
    body->travelled = v3_add(body->travelled, move);
}

/* A contact is a gap under `range`. */
LT_INLINE void body_find_contacts(rigid_body *body, vf range)
{
    const collider *own = &body->shape;
    for (contact *c = body->contacts; c < body->contacts + body->pairs; c++) {
        vmask near = is_within(c->other, own->centre, vf_add(own->reach, range));
        if (vm_any(near)) {
            c->apart = collide(own, c->other);
            near = vm_and(near, vf_lt(c->apart.gap, range));
        }
        c->near = near;
        c->live = vm_any(near);
        c->anchors.held[0] = vm_and(c->anchors.held[0], near);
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
    vf into = vf_min(v3_dot(body->velocity.linear, normal), vf_zero());
    body->velocity.linear = v3_fnma(into, normal, body->velocity.linear);
    return first;
}

#endif
