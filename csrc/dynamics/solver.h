/* PhysX's projected Gauss-Seidel solver, for bodies that touch each other or the scene.
 *
 * Its few passes do not converge, so their number and order are the engine's. They give each
 * body's move, and one more pass gives the velocity that it keeps. */
#ifndef LT_SOLVER_H
#define LT_SOLVER_H

#include "dynamics/contact.h"
#include "dynamics/joint.h"

#define UNITY_PASSES 6
#define PASSES_WITH_FRICTION 3
#define MOST_BODIES 4

/* Working memory for one step. */
typedef struct {
    int count;
    patch patches[MOST_BODIES * (LT_MAX_SHAPES + 1)];
} island;

LT_INLINE twist to_solver(const rigid_body *body)
{
    vec3 spin = to_local(&body->shape, body->velocity.angular), root = body->root_inertia;
    return (twist){body->velocity.linear,
                   {vf_mul(root.x, spin.x), vf_mul(root.y, spin.y), vf_mul(root.z, spin.z)}};
}

/* Only the lanes that have rows take the spin, which the way there and back would round. */
LT_INLINE twist from_solver(const rigid_body *body, vmask lanes)
{
    const solver_body *s = &body->solved;
    vec3 spin = spin_of(s, s->now.angular);
    return (twist){s->now.linear,
                   v3_select(vm_and(lanes, body->turns), spin, body->velocity.angular)};
}

/* Call the copy of a function that is compiled for this patch's numbers of points and bodies. */
#define FOR_PATCH(function, p, ...) \
    ((p)->pair->loose  ? function(p, __VA_ARGS__, MOST_POINTS, 2) \
     : (p)->points > 1 ? function(p, __VA_ARGS__, MOST_POINTS, 1) \
                       : function(p, __VA_ARGS__, 1, 1))

/* False if nothing presses. */
static bool island_prepare(island *all, bool driven, const solver_rules *rules)
{
    vmask presses = driven ? vm_all() : vm_none();
    for (patch *p = all->patches; p < all->patches + all->count; p++) {
        presses = vm_or(presses, FOR_PATCH(prepare_pressing, p, rules));
        p->pair->pressure = vf_zero();
    }
    for (patch *p = all->patches; vm_any(presses) && p < all->patches + all->count; p++) {
        FOR_PATCH(prepare_holding, p, rules);
    }
    return vm_any(presses);
}

static void island_relax(island *all, joint *d, bool moving, bool with_friction)
{
    if (d) {
        joint_relax(d);
    }
    for (patch *p = all->patches; p < all->patches + all->count; p++) {
        FOR_PATCH(patch_relax, p, moving, with_friction);
    }
}

/* A lane that has fewer passes than its neighbours starts again when only its own are left. */
static void island_restart(island *all, rigid_body *const *bodies, int count, joint *d, vmask lanes)
{
    for (int i = 0; i < count; i++) {
        twist start = to_solver(bodies[i]), *now = &bodies[i]->solved.now;
        *now = (twist){v3_select(lanes, start.linear, now->linear),
                       v3_select(lanes, start.angular, now->angular)};
    }
    for (patch *p = all->patches; p < all->patches + all->count; p++) {
        block_forget(&p->pressing, lanes);
        block_forget(&p->holding, lanes);
    }
    if (d) {
        block_forget(&d->moving.rows, lanes);
        block_forget(&d->turning.rows, lanes);
    }
}

/* Gather the live contacts. Returns the lanes that have rows, and sets how many passes each needs:
 * one is exact for a single contact that turns nothing. */
LT_INLINE vmask island_gather(island *all, rigid_body *const *bodies, int count, bool driven,
                              vf *passes)
{
    vmask has_rows = driven ? vm_all() : vm_none(), iterates = has_rows;
    all->count = 0;
    for (int i = 0; i < count; i++) {
        for (contact *c = bodies[i]->contacts, *end = c + bodies[i]->pairs; c < end; c++) {
            if (c->live) {
                vmask turns = contact_turns(c, bodies[i]);
                patch *p = &all->patches[all->count++];
                p->pair = c, p->body = bodies[i], p->points = vm_any(turns) ? MOST_POINTS : 1;
                iterates = vm_or(iterates, vm_or(vm_and(has_rows, c->near), turns));
                has_rows = vm_or(has_rows, c->near);
            }
        }
    }
    *passes = vf_select(iterates, *passes, vf_set(1.0f));
    return has_rows;
}

LT_INLINE void island_iterate(island *all, rigid_body *const *bodies, int count, joint *d,
                              vmask lanes, vf passes)
{
    int most = 1;
    while (vm_any(vf_gt(passes, vf_set((float)most)))) {
        most++;
    }
    bool alike = !vm_any(vm_and(lanes, vf_lt(passes, vf_set((float)most))));
    for (int left = most; left > 0; left--) {
        vmask starting = vm_and(lanes, vf_equals(passes, vf_set((float)left)));
        if (!alike && left < most && vm_any(starting)) {
            island_restart(all, bodies, count, d, starting);
        }
        island_relax(all, d, true, left <= PASSES_WITH_FRICTION);
    }
}

/* Set each body's `travel` and `velocity`. The joint, if there is one, drives the first body. */
LT_INLINE void island_solve(island *all, rigid_body *const *bodies, int count, joint *d,
                            const solver_rules *rules)
{
    LT_ASSERT(count <= MOST_BODIES);
    vf passes = rules->passes;
    vmask lanes = island_gather(all, bodies, count, d != NULL, &passes);
    if (!vm_any(lanes)) {
        for (int i = 0; i < count; i++) {
            bodies[i]->travel = bodies[i]->velocity;
        }
        return;
    }
    for (int i = 0; i < count; i++) {
        bodies[i]->solved.now = to_solver(bodies[i]);
    }
    bool acts = island_prepare(all, d != NULL, rules);
    if (acts) {
        island_iterate(all, bodies, count, d, lanes, passes);
    }
    for (int i = 0; i < count; i++) {
        bodies[i]->travel = from_solver(bodies[i], lanes);
    }
    if (acts) {
        island_relax(all, d, false, true);
    }
    for (int i = 0; i < count; i++) {
        bodies[i]->velocity = from_solver(bodies[i], lanes);
    }
    for (patch *p = all->patches; p < all->patches + all->count; p++) {
        contact *c = p->pair;
        c->anchors.held[0] =
            vm_and(vm_and_not(c->anchors.held[0], c->slipped), vf_gt(c->pressure, vf_zero()));
    }
}

#endif
