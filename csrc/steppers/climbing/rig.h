/* The player's rig and the capsule that it carries. A climber defines `params`, with BODY_PARAMS
 * among its lanes, before it includes this. */
#include "dynamics/flight.h"
#include "dynamics/solver.h"
#include "steppers/start.h"

typedef struct {
    lt_lanes lanes;
    params p;
    float rate, h;
    const climb_step *steps;
    size_t step_count;
    const climb_start *start;
    lane_picks picks, start_picks; /* of the poses in those two */
    scene world;

    vec3 position; /* of the rig's origin */
    vf keep;
    solver_rules rules;
    rigid_body body;
} climber;

LT_INLINE vec3 climber_velocity(const climber *c) { return c->body.velocity.linear; }

LT_INLINE void place_body(climber *c, const climb_step *step)
{
    c->body.shape.centre = v3_add(c->position, v3_pick(&c->picks, step->head));
    c->body.shape.centre.y = vf_add(c->body.shape.centre.y, c->p.body_offset);
}

static void climber_init(climber *c, lt_lanes lanes)
{
    const lt_batch *batch = lanes.tile->batch;
    const params *p = &c->p;
    c->lanes = lanes;
    lanes_read_params(lanes, &c->p, sizeof c->p);
    c->rate = (float)batch->rate;
    c->h = (float)(1 / batch->rate);
    c->steps = batch->tables[TABLE_steps].data;
    c->step_count = batch->tables[TABLE_steps].rows;
    c->start = batch->tables[TABLE_start].data;
    c->picks = picks_of(lanes.tile, TABLE_steps);
    c->start_picks = picks_of(lanes.tile, TABLE_start);
    scene_read(&c->world, lanes.tile, TABLE_scene);

    c->rules = solver_rules_of(c->rate, p->contact_offset, vf_set(UNITY_PASSES), vm_none());
    c->keep = damping_factor(p->body_damping, c->h);
    vf half = vf_max(vf_sub(vf_mul(vf_set(0.5f), p->body_height), p->body_radius), vf_zero());
    body_init(
        &c->body, &c->world, upright_collider(CAPSULE, vf_zero(), half, p->body_radius),
        vf_set(1.0f),
        make_material(p->body_friction, p->body_static_friction, vf_get(&p->body_combine, 0)));
    c->body.velocity.linear = v3_set(c->start->velocity);

    c->position = v3_pick(&c->start_picks, c->start->position);
    if (!c->start->placed) {
        vf centre = vf_add(vf_pick(&c->picks, &c->steps->head[1]), p->body_offset);
        c->position.y = vf_sub(vf_add(half, p->body_radius), centre);
    }
}

/* Raise a rig that was given no place, until a point in its space is `height` above y = 0. */
static void keep_above_floor(climber *c, vf local_y, vf height)
{
    if (!c->start->placed) {
        c->position.y = vf_max(c->position.y, vf_sub(height, local_y));
    }
}

/* Move the rig by the body's solved travel. Returns the lanes where the body was fast. */
LT_INLINE vmask move_rig(climber *c, vec3 *move)
{
    *move = v3_scale(vf_set(c->h), c->body.travel.linear);
    vmask fast = vm_and(vf_is_on(c->p.continuous_collision), body_is_fast(&c->body, *move));
    if (c->world.has_solids && vm_any(fast)) {
        body_sweep(&c->body, &c->world, move, fast);
    }
    c->position = v3_add(c->position, *move);
    body_move(&c->body, *move);
    return fast;
}
