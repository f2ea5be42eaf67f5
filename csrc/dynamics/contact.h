/* The rows of one contact: up to four points that press, and two anchors that hold by friction.
 *
 * Where neither body can turn, all the points act as one, and so do the anchors. */
#ifndef LT_CONTACT_H
#define LT_CONTACT_H

#include "dynamics/anchors.h"

#define PUSH_OUT 0.8f          /* the share of a gap, or an overlap, that one step may close */
#define FASTEST_PUSH_OUT 10.0f /* m/s */
#define FRICTION_RELAXATION 0.8f

typedef struct {
    float rate;
    vf range; /* shapes are in contact when their gap is less */
    vf passes;
    int most_passes;       /* of any lane */
    vmask shares_pressure; /* else each anchor uses all of it, and a flat face slides at 2 mu */
    anchor_rules anchors;
} solver_rules;

/* Unity has PhysX 4, on a length scale of 1 m. SAPIEN, which we test against, has PhysX 5 on a
 * scale of 0.1 m. */
static inline solver_rules solver_rules_of(float rate, vf contact_offset, vf passes,
                                           vmask is_physx_5)
{
    vf scale = vf_select(is_physx_5, vf_set(0.1f), vf_set(1.0f)),
       lift = vf_mul(scale, vf_set(ANCHORS_APART));
    anchor_rules anchors = {vf_mul(scale, vf_set(0.04f)), lift,
                            vf_select(is_physx_5, vf_set(1e-8f), vf_mul(lift, lift))};
    int most = 1;
    while (vm_any(vf_gt(passes, vf_set((float)most)))) {
        most++;
    }
    return (solver_rules){rate,   vf_add(contact_offset, contact_offset), passes, most, is_physx_5,
                          anchors};
}

typedef struct {
    contact *pair;
    int points; /* 1 or MOST_POINTS */
    rigid_body *body;
    manifold touch;
    vmask there[MOST_POINTS];
    anchor_place places[2];
    row_block pressing, holding;
    vf sticking, sliding; /* the most that an anchor holds, for each unit of pressure */
} patch;

LT_INLINE block_shape pressing_shape(int points, int bodies)
{
    return (block_shape){points, 1, bodies, points > 1};
}

LT_INLINE block_shape holding_shape(int points, int bodies)
{
    return (block_shape){points > 1 ? 4 : 2, 2, bodies, points > 1};
}

LT_INLINE vec3 tangential(vec3 v, vec3 normal) { return v3_fnma(v3_dot(v, normal), normal, v); }

/* How fast the body's centre slides over the other in this step. */
LT_INLINE vec3 contact_sliding(const contact *c, const rigid_body *body)
{
    vec3 own = body->travel.linear;
    return tangential(c->loose ? v3_sub(own, c->loose->travel.linear) : own, c->apart.normal);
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

LT_INLINE vmask contact_turns(const contact *c, const rigid_body *body)
{
    return vm_and(c->near, c->loose ? vm_or(body->turns, c->loose->turns) : body->turns);
}

/* Whether a contact that acts as one point stands for two anchors. */
LT_INLINE vmask is_broad(const contact *c, const collider *own, vf range)
{
    vmask broad = vf_lt(vf_add(c->apart.gap, corner_rise(own, c->apart.normal)), range);
    if (own->kind == CAPSULE) {
        broad = vm_and(broad, vf_gt(own->half[1], vf_set(ANCHORS_APART / 2)));
    }
    if (c->other->kind == CAPSULE) {
        broad = vm_and(broad, vf_gt(c->other->half[1], vf_set(ANCHORS_APART / 2)));
    }
    return broad;
}

LT_INLINE void contact_points(manifold *m, const contact *c, const rigid_body *body, vf range)
{
    const collider *own = &body->shape;
    vmask turns = contact_turns(c, body);
    if (own->kind == BOX) {
        find_points(m, own, c->other, c->apart, turns, range);
    } else { /* a capsule never turns, so the other is a loose box */
        box_on_capsule(m, c->other, own, (separation){v3_neg(c->apart.normal), c->apart.gap});
        m->normal = c->apart.normal;
        for (int i = 0; i < MOST_POINTS; i++) {
            m->points[i].at = v3_add(m->points[i].at, v3_sub(c->other->centre, own->centre));
        }
    }
    if (vm_any(vm_and_not(c->near, turns))) {
        manifold single = one_point(c->apart, v3_zero());
        manifold_take(m, vm_not(turns), &single);
    }
}

/* Row i, at these arms from the bodies' centres. Returns its mass. */
LT_INLINE vf place_row(row_block *b, block_shape shape, int i, const vec3 *arms, vmask there,
                       vf relaxation)
{
    vec3 direction = b->directions[i % shape.directions];
    for (int side = 0; shape.turns && side < shape.bodies; side++) {
        b->levers[side][i] = lever_of(b->bodies[side], v3_cross(arms[side], direction));
    }
    vf mass = vf_div(relaxation, block_response(b, shape, i, i));
    return b->mass[i] = vf_select(there, mass, vf_zero());
}

LT_INLINE void prepare_points(patch *p, const solver_rules *rules)
{
    if (p->points > 1) {
        contact_points(&p->touch, p->pair, p->body, rules->range);
    } else {
        p->touch.normal = p->pair->apart.normal;
        p->touch.points[0] = (touch_point){v3_zero(), p->pair->apart.gap};
    }
}

/* Returns the lanes in which a point would press. */
LT_INLINE vmask prepare_pressing(patch *p, const solver_rules *rules, int points, int bodies)
{
    const contact *c = p->pair;
    manifold *m = &p->touch;
    row_block *b = &p->pressing;
    b->bodies[0] = p->holding.bodies[0] = &p->body->solved;
    b->bodies[1] = p->holding.bodies[1] = bodies > 1 ? &c->loose->solved : NULL;
    b->directions[0] = m->normal = v3_select(c->near, m->normal, v3_zero());

    block_shape shape = pressing_shape(points, bodies);
    for (int i = 0; i < points; i++) {
        vmask there = p->there[i] = vm_and(c->near, vf_lt(m->points[i].gap, rules->range));
        vec3 at = v3_select(there, m->points[i].at, v3_zero());
        vec3 arms[2] = {at, v3_add(at, v3_sub(p->body->shape.centre, c->other->centre))};
        vf mass = place_row(b, shape, i, arms, there, vf_set(1.0f));
        vf approach =
            vf_mul(vf_select(there, m->points[i].gap, vf_zero()), vf_set(PUSH_OUT * rules->rate));
        b->bias[0][i] = vf_mul(mass, vf_max(approach, vf_zero()));
        b->bias[1][i] = vf_mul(mass, vf_max(approach, vf_set(-FASTEST_PUSH_OUT)));
    }
    block_couple(b, shape);

    vf excess[BLOCK_ROWS];
    block_excess(b, shape, true, excess);
    for (int i = 1; i < points; i++) {
        excess[0] = vf_min(excess[0], excess[i]);
    }
    return vf_lt(excess[0], vf_zero());
}

/* Where no row of the island `acts`, nothing will press, and anchors would only be dropped. */
LT_INLINE void prepare_anchors(patch *p, const solver_rules *rules, vmask acts, int points,
                               int bodies)
{
    contact *c = p->pair;
    vec3 velocity = p->body->velocity.linear;
    velocity = bodies > 1 ? v3_sub(velocity, c->loose->velocity.linear) : velocity;
    contact_tangents(velocity, p->touch.normal, c->near, p->holding.directions);
    renew_anchors(c, p->body, &p->touch, p->there, points, vm_and(acts, c->near), &rules->anchors,
                  p->places);
}

LT_INLINE void prepare_holding(patch *p, const solver_rules *rules, int points, int bodies)
{
    contact *c = p->pair;
    const rigid_body *body = p->body;
    vf rate = vf_set(rules->rate);
    vmask turns = contact_turns(c, body), two = c->anchors.held[1];
    vf relaxation = vf_select(turns, vf_set(FRICTION_RELAXATION), vf_set(1.0f));
    block_shape holding = holding_shape(points, bodies);
    for (int i = 0; i < holding.rows; i++) {
        const anchor_place *place = &p->places[i / 2];
        vf mass =
            place_row(&p->holding, holding, i, place->arms, c->anchors.held[i / 2], relaxation);
        p->holding.bias[0][i] = vf_zero();
        p->holding.bias[1][i] =
            vf_mul(vf_mul(mass, rate), v3_dot(place->drift, p->holding.directions[i % 2]));
    }
    block_couple(&p->holding, holding);

    vf share = vf_select(vm_and(two, rules->shares_pressure), vf_set(0.5f), vf_set(1.0f));
    if (vm_any(vm_and_not(c->near, turns))) {
        vmask doubled = vm_and_not(is_broad(c, &body->shape, rules->range), rules->shares_pressure);
        share = vf_select(vm_and_not(doubled, turns), vf_set(2.0f), share);
    }
    p->sticking = vf_mul(share, c->friction.sticking);
    p->sliding = vf_mul(share, c->friction.sliding);
}

/* One visit to each row. Only the passes that are for `moving` push an overlap out. */
LT_INLINE void patch_press(patch *p, bool moving, int points, int bodies)
{
    vf excess[BLOCK_ROWS], pressure = vf_zero();
    row_block *b = &p->pressing;
    block_shape shape = pressing_shape(points, bodies);
    block_excess(b, shape, moving, excess);
    for (int i = 0; i < shape.rows; i++) {
        block_settle(b, shape, excess, i, vf_min(excess[i], b->impulse[i]));
        pressure = vf_add(pressure, b->impulse[i]);
    }
    block_apply(b, shape, excess);
    p->pair->pressure = pressure;
}

LT_INLINE void patch_hold(patch *p, bool moving, int points, int bodies)
{
    vf excess[BLOCK_ROWS], pressure = p->pair->pressure;
    vf holds = vf_mul(p->sticking, pressure), slides = vf_mul(p->sliding, pressure);
    vmask slipped = vm_none();
    row_block *b = &p->holding;
    block_shape shape = holding_shape(points, bodies);
    block_excess(b, shape, moving, excess);
    for (int i = 0; i < shape.rows; i++) {
        vmask slips = vf_gt(vf_abs(vf_sub(b->impulse[i], excess[i])), holds);
        vf most = vf_clamp(excess[i], vf_sub(b->impulse[i], slides), vf_add(b->impulse[i], slides));
        block_settle(b, shape, excess, i, vf_select(slips, most, excess[i]));
        slipped = vm_or(slipped, slips);
    }
    block_apply(b, shape, excess);
    p->pair->slipped = slipped;
}

#endif
