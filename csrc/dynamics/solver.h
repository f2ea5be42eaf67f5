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
#define MOST_JOINTS 2
#define SIDE_BY_SIDE 6 /* most islands in one call */

/* Bodies that are solved together, and the working memory for one step of that. */
typedef struct {
    const solver_rules *rules;
    int body_count, joint_count, patch_count;
    rigid_body *bodies[MOST_BODIES];
    joint *joints[MOST_JOINTS];

    vmask lanes; /* those that have rows */
    vmask acts;  /* those in which a row would */
    vf passes;
    int most_passes; /* 0 if no row would act */
    bool is_uneven;  /* some lanes have fewer */
    patch patches[MOST_BODIES * (LT_MAX_SHAPES + 1)];
} island;

LT_INLINE void island_begin(island *own, const solver_rules *rules)
{
    own->rules = rules;
    own->body_count = own->joint_count = own->patch_count = 0;
}

/* With the joint that drives it, or NULL. */
LT_INLINE void island_add(island *own, rigid_body *body, joint *drive)
{
    LT_ASSERT(own->body_count < MOST_BODIES && (!drive || own->joint_count < MOST_JOINTS));
    own->bodies[own->body_count++] = body;
    if (drive) {
        own->joints[own->joint_count++] = drive;
    }
}

LT_INLINE twist to_solver(const rigid_body *body)
{
    if (!body->may_turn) {
        return (twist){body->velocity.linear, v3_zero()};
    }
    vec3 spin = to_local(&body->shape, body->velocity.angular), root = body->root_inertia;
    return (twist){body->velocity.linear,
                   {vf_mul(root.x, spin.x), vf_mul(root.y, spin.y), vf_mul(root.z, spin.z)}};
}

/* Only the lanes that have rows take the spin, which the way there and back would round. */
LT_INLINE twist from_solver(const rigid_body *body, vmask lanes)
{
    const solver_body *s = &body->solved;
    if (!body->may_turn) {
        return (twist){s->now.linear, body->velocity.angular};
    }
    vec3 spin = spin_of(s, s->now.angular);
    return (twist){s->now.linear,
                   v3_select(vm_and(lanes, body->turns), spin, body->velocity.angular)};
}

/* Call the copy of a function that is compiled for this patch's numbers of points and bodies. */
#define FOR_PATCH(function, p, ...) \
    ((p)->pair->loose  ? function(p, __VA_ARGS__, MOST_POINTS, 2) \
     : (p)->points > 1 ? function(p, __VA_ARGS__, MOST_POINTS, 1) \
                       : function(p, __VA_ARGS__, 1, 1))

/* Gather the live contacts. One pass is exact for a single contact that turns nothing. */
LT_INLINE void island_gather(island *own)
{
    vmask lanes = own->joint_count ? vm_all() : vm_none(), iterates = lanes;
    for (int i = 0; i < own->body_count; i++) {
        rigid_body *body = own->bodies[i];
        for (contact *c = body->contacts; c < body->contacts + body->pairs; c++) {
            if (c->live) {
                vmask turns = contact_turns(c, body);
                patch *p = &own->patches[own->patch_count++];
                p->pair = c, p->body = body, p->points = vm_any(turns) ? MOST_POINTS : 1;
                iterates = vm_or(iterates, vm_or(vm_and(lanes, c->near), turns));
                lanes = vm_or(lanes, c->near);
            }
        }
    }
    own->lanes = lanes;
    if (!vm_any(lanes)) {
        return;
    }
    own->passes = vf_select(iterates, own->rules->passes, vf_set(1.0f));
    own->most_passes = vm_any(iterates) ? own->rules->most_passes : 1;
    own->is_uneven = vm_any(vm_and(lanes, vf_lt(own->passes, vf_set((float)own->most_passes))));
}

#define EACH_PATCH(own, p) \
    for (patch *p = (own)->patches; p < (own)->patches + (own)->patch_count; p++)

/* Each stage waits for the one before it, so the islands take turns, stage by stage. */
static void islands_prepare(island *const *all, int count)
{
    for (int i = 0; i < count; i++) {
        EACH_PATCH (all[i], p) {
            prepare_points(p, all[i]->rules);
        }
    }
    for (int i = 0; i < count; i++) {
        island *own = all[i];
        for (int b = 0; b < own->body_count; b++) {
            rigid_body *body = own->bodies[b];
            if (body->may_turn && own->patch_count) {
                body_turn_inertia(body);
            }
            body->solved.now = to_solver(body);
        }
        vmask acts = own->joint_count ? vm_all() : vm_none();
        EACH_PATCH (own, p) {
            acts = vm_or(acts, FOR_PATCH(prepare_pressing, p, own->rules));
            p->pair->pressure = vf_zero();
        }
        own->acts = acts;
        own->most_passes = vm_any(acts) ? own->most_passes : 0;
    }
    for (int i = 0; i < count; i++) {
        if (all[i]->most_passes) {
            EACH_PATCH (all[i], p) {
                FOR_PATCH(prepare_anchors, p, all[i]->rules, all[i]->acts);
            }
        }
    }
    for (int i = 0; i < count; i++) {
        if (all[i]->most_passes) {
            EACH_PATCH (all[i], p) {
                FOR_PATCH(prepare_holding, p, all[i]->rules);
            }
        }
    }
}

/* A lane that has fewer passes than its neighbours starts again when only its own are left. */
static void island_restart(island *own, vmask lanes)
{
    for (int i = 0; i < own->body_count; i++) {
        twist start = to_solver(own->bodies[i]), *now = &own->bodies[i]->solved.now;
        *now = (twist){v3_select(lanes, start.linear, now->linear),
                       v3_select(lanes, start.angular, now->angular)};
    }
    EACH_PATCH (own, p) {
        block_forget(&p->pressing, lanes);
        block_forget(&p->holding, lanes);
    }
    for (int i = 0; i < own->joint_count; i++) {
        block_forget(&own->joints[i]->moving.rows, lanes);
        block_forget(&own->joints[i]->turning.rows, lanes);
    }
}

/* One pass. Each block waits for the one before it, so the islands take turns, block by block. */
static void islands_relax(island *const *all, int count, bool moving, bool with_friction)
{
    int joints = 0, patches = 0;
    for (int i = 0; i < count; i++) {
        joints = all[i]->joint_count > joints ? all[i]->joint_count : joints;
        patches = all[i]->patch_count > patches ? all[i]->patch_count : patches;
    }
    for (int j = 0; j < joints; j++) {
        for (int i = 0; i < count; i++) {
            if (j < all[i]->joint_count) {
                joint_part_relax(&all[i]->joints[j]->moving, JOINT_MOVING);
            }
        }
        for (int i = 0; i < count; i++) {
            if (j < all[i]->joint_count) {
                joint_part_relax(&all[i]->joints[j]->turning, JOINT_TURNING);
            }
        }
    }
    for (int p = 0; p < patches; p++) {
        for (int i = 0; i < count; i++) {
            if (p < all[i]->patch_count) {
                FOR_PATCH(patch_press, &all[i]->patches[p], moving);
            }
        }
        for (int i = 0; with_friction && i < count; i++) {
            if (p < all[i]->patch_count) {
                FOR_PATCH(patch_hold, &all[i]->patches[p], moving);
            }
        }
    }
}

/* Gather those that act when so many passes are `left`, and restart the lanes that then begin. */
LT_INLINE int islands_acting(island *const *all, int count, int left, island **acting)
{
    int found = 0;
    for (int i = 0; i < count; i++) {
        island *own = acting[found] = all[i];
        found += left <= own->most_passes;
        if (LT_RARELY(own->is_uneven) && left < own->most_passes) {
            vmask starting = vm_and(own->lanes, vf_equals(own->passes, vf_set((float)left)));
            if (vm_any(starting)) {
                island_restart(own, starting);
            }
        }
    }
    return found;
}

LT_INLINE void island_finish(island *own)
{
    for (int i = 0; i < own->body_count; i++) {
        own->bodies[i]->velocity = from_solver(own->bodies[i], own->lanes);
    }
    EACH_PATCH (own, p) {
        contact *c = p->pair;
        vmask holds = vm_and_not(vf_gt(c->pressure, vf_zero()), c->slipped);
        c->anchors.held[0] = vm_and(c->anchors.held[0], holds);
    }
}

/* Set each body's `travel` and `velocity`. */
LT_INLINE void islands_solve(island *all, int count)
{
    LT_ASSERT(count <= SIDE_BY_SIDE);
    island *bound[SIDE_BY_SIDE], *acting[SIDE_BY_SIDE];
    int bound_count = 0, most = 0, found = 0;
    for (island *own = all; own < all + count; own++) {
        island_gather(own);
        if (own->joint_count || own->patch_count) {
            bound[bound_count++] = own;
            continue;
        }
        for (int b = 0; b < own->body_count; b++) {
            own->bodies[b]->travel = own->bodies[b]->velocity;
        }
    }
    if (!bound_count) {
        return;
    }
    islands_prepare(bound, bound_count);
    for (int i = 0; i < bound_count; i++) {
        most = bound[i]->most_passes > most ? bound[i]->most_passes : most;
    }
    for (int left = most; left > 0; left--) {
        found = islands_acting(bound, bound_count, left, acting);
        islands_relax(acting, found, true, left <= PASSES_WITH_FRICTION);
    }
    for (int i = 0; i < bound_count; i++) {
        for (int b = 0; b < bound[i]->body_count; b++) {
            bound[i]->bodies[b]->travel = from_solver(bound[i]->bodies[b], bound[i]->lanes);
        }
    }
    if (found) {
        islands_relax(acting, found, false, true);
    }
    for (int i = 0; i < bound_count; i++) {
        island_finish(bound[i]);
    }
}

#endif
