/* A hand as one rigid body: the load that it holds, or its own cube, in a scene.
 *
 * The law's state stays the grip's error. Each step places the body by that error, solves it, and
 * takes the grip's move off the error again. The law reads the velocity of the centre of mass. */
#ifndef LT_HELD_BODY_H
#define LT_HELD_BODY_H

#include "laws/hands.h"
#include "laws/rigid.h"
#include "steppers/lanes.h"

#define HELD_AT_ONCE 2 /* vectors; more would not stay in the first cache */

/* clang-format off */
/* name, unit, kind, default, low, high, parts, doc */
#define LOAD_PARAMS(X) \
    X(holds_mass, "kg", LT_REAL, 1, 1e-3, 1e6, BOTH, "Its mass, with that of the hand.") \
    X(holds_centre_x, "m", LT_REAL, 0, -100, 100, BOTH, "Its centre of mass, to the right of the grip.") \
    X(holds_centre_y, "m", LT_REAL, 0, -100, 100, BOTH, "The same, above the grip.") \
    X(holds_centre_z, "m", LT_REAL, 0, -100, 100, BOTH, "The same, backward from the grip.") \
    X(holds_inertia_x, "kg m^2", LT_REAL, 0, 0, 1e9, BOTH, "Its moment of inertia about the centre, along the grip's x. If not given, the box's.") \
    X(holds_inertia_y, "kg m^2", LT_REAL, 0, 0, 1e9, BOTH, "The same, along y.") \
    X(holds_inertia_z, "kg m^2", LT_REAL, 0, 0, 1e9, BOTH, "The same, along z.") \
    X(holds_width, "m", LT_REAL, 0.1, 1e-3, 100, BOTH, "Its collider, a box about the centre, along the grip's x.") \
    X(holds_height, "m", LT_REAL, 0.1, 1e-3, 100, BOTH, "The same, along y.") \
    X(holds_depth, "m", LT_REAL, 0.1, 1e-3, 100, BOTH, "The same, along z.") \
    X(holds_friction, "1", LT_REAL, 0.6, 0, 1e4, BOTH, "Its friction.") \
    X(holds_static_friction, "1", LT_REAL, 0, 0, 1e4, BOTH, "Its friction at rest, if that is more.") \
    X(holds_combine, "1", LT_CHOICE, AVERAGE, 0, 3, BOTH, "") \
    X(_is_empty, "1", LT_CHOICE, 0, 0, 1, BOTH, "It has the hand's own mass and inertia.") \
    X(_acceleration_drive, "1", LT_SWITCH, 0, 0, 1, BOTH, "Python names this after a built-in hand's switch.")
/* clang-format on */

typedef struct {
    LOAD_PARAMS(LT_PARAM_LANES)
} load_params;

/* One vector of sets. */
typedef struct {
    law_weight weight;
    vec3 centre, tip; /* from the grip, along its axes */
    vf touching;
    vmask is_swept;
    solver_rules rules;
    vec3 arm; /* from the grip to the centre, in this step */
    bool is_driven;
    joint joint;
    rigid_body body;
} held_body;

/* What a step did. */
typedef struct {
    vec3 move, turn, command; /* of the grip, in the units of flight.h */
    vmask limited;
} held_step;

LT_INLINE vf box_moment(vf given, vf mass, vf a, vf b)
{
    vf of_box = vf_mul(vf_mul(mass, vf_set(1 / 12.0f)), vf_fma(a, a, vf_mul(b, b)));
    return vf_select(vf_gt(given, vf_zero()), given, of_box);
}

/* The middle of the face that is furthest from the grip; of several, the front one. */
static inline vec3 tip_of(vec3 centre, const vf *half)
{
    vf x = vf_add(vf_abs(centre.x), half[0]), y = vf_add(vf_abs(centre.y), half[1]);
    vmask not_z = vf_gt(vf_max(x, y), vf_add(vf_abs(centre.z), half[2]));
    vmask is_x = vm_and(not_z, vf_gt(x, y));
    vf forward = vf_select(vf_gt(centre.z, vf_zero()), half[2], vf_neg(half[2]));
    return (vec3){vf_select(is_x, vf_flip_sign(x, centre.x), centre.x),
                  vf_select(vm_and_not(not_z, is_x), vf_flip_sign(y, centre.y), centre.y),
                  vf_select(not_z, centre.z, vf_add(centre.z, forward))};
}

/* `own_mass` and `own_inertia` are the empty hand's. */
static void held_init(held_body *held, lt_lanes lanes, const scene *world, const load_params *p,
                      vf own_mass, vf own_inertia)
{
    vmask is_empty = vf_is_on(p->_is_empty);
    vf mass = held->weight.mass = vf_select(is_empty, own_mass, p->holds_mass), half = vf_set(0.5f);
    vec3 moments = {box_moment(p->holds_inertia_x, mass, p->holds_height, p->holds_depth),
                    box_moment(p->holds_inertia_y, mass, p->holds_width, p->holds_depth),
                    box_moment(p->holds_inertia_z, mass, p->holds_width, p->holds_height)};
    moments = v3_select(is_empty, (vec3){own_inertia, own_inertia, own_inertia}, moments);
    vf mean = vf_mul(vf_add(moments.x, vf_add(moments.y, moments.z)), vf_set(1 / 3.0f));
    held->weight.inertia = vf_select(is_empty, own_inertia, mean);

    collider box = upright_collider(BOX, vf_mul(half, p->holds_width),
                                    vf_mul(half, p->holds_height), vf_zero());
    box.half[2] = vf_mul(half, p->holds_depth);
    collider_measure(&box);
    material surface =
        make_material(p->holds_friction, p->holds_static_friction, vf_get(&p->holds_combine, 0));
    body_init(&held->body, world, box, mass, surface);
    body_set_inertia(&held->body, moments, vm_all());
    held->centre = (vec3){p->holds_centre_x, p->holds_centre_y, p->holds_centre_z};
    held->tip = tip_of(held->centre, box.half);
    held->weight.drives_acceleration = vf_is_on(p->_acceleration_drive);

    vf offset, passes, version, swept;
    for (int lane = 0; lane < LT_LANES; lane++) {
        hand_params own = read_hand_params(lanes.tile, lanes.first + lane);
        vf_put(&offset, lane, own.contact_offset);
        vf_put(&passes, lane, own.solver_iterations);
        vf_put(&version, lane, own.physx_version);
        vf_put(&swept, lane, own.continuous_collision);
    }
    held->rules = solver_rules_of((float)lanes.tile->batch->rate, offset, passes,
                                  vf_gt(version, vf_set(4.0f)));
    held->is_swept = vf_is_on(swept);
}

/* Put the body where these errors from the target say. Returns the arm from the grip to its centre.
 */
LT_INLINE vec3 held_place(held_body *held, const tick_pose *target, vec3 error, quat turn_error)
{
    rigid_body *body = &held->body;
    body_set_rotation(body, quat_mul(quat_inverse(turn_error), target->rotation));
    vec3 arm = from_local(&body->shape, held->centre);
    body->travelled = body->shape.centre = v3_add(v3_sub(target->position, error), arm);
    return arm;
}

/* Where the law has set the pose, the errors jump to it, and the step begins with that jump. */
LT_INLINE held_step follow_teleport(law_hands *h, const law_effects *moves,
                                    const law_effects *turns, int v)
{
    held_step step = {v3_zero(), turns->error.at ? h->turns[v] : v3_zero(), v3_zero(), vm_none()};
    if (moves->error.at) {
        vec3 error = law_vec3(law_at(moves->error, v));
        error = h->filtered_position.at ? v3_sub(error, filter_offset(h, v)) : error;
        step.move = v3_sub(h->positions[v].error, error);
        h->positions[v].error = error;
    }
    return step;
}

/* False if the law has no drive. */
LT_INLINE bool prepare_joint(const law_hands *h, held_body *held, int v)
{
    if (!law_drives(h->law)) {
        return false;
    }
    joint_target target = {v3_neg(held->arm), h->positions[v].error,
                           v3_scale(vf_set(-held->rules.rate), h->unfed[v]), h->rotations[v].error};
    if (h->filtered_position.at) {
        target.error = v3_add(target.error, filter_offset(h, v));
    }
    if (h->filtered_rotation.at) {
        target.turn_error = quat_mul(h->filter_turns[v], target.turn_error);
    }
    drive_by_law(&held->joint, &held->body, h->law, v, &held->weight, &target, (float)h->scores.h);
    return true;
}

/* The law's forces, then the engine's gravity, damping and cap. */
LT_INLINE void accelerate(law_hands *h, held_body *held, const law_effects *moves,
                          law_effects turns, int v, held_step *step)
{
    rigid_body *body = &held->body;
    vec3 push = angular_push_of(h->law, body, v);
    turns.push = (law_value){&push.x, 0};
    const vec3 *unfed = h->any_unfed ? &h->unfed[v] : NULL;
    engine_step moving =
        step_body(moves, v, &h->position_bodies[v], h->positions[v].stride, unfed, ANYTHING);
    engine_step turning =
        step_body(&turns, v, &h->rotation_bodies[v], h->rotations[v].stride, NULL, ANYTHING);
    vf rate = vf_set(held->rules.rate);
    body->velocity = (twist){v3_scale(rate, moving.stride), v3_scale(rate, turning.stride)};
    step->command = moving.command;
    step->limited = turning.limited;
}

LT_INLINE void held_begin(law_hands *h, held_body *held, const law_effects *moves,
                          const law_effects *turns, int v, held_step *step)
{
    *step = follow_teleport(h, moves, turns, v);
    held->arm = held_place(held, &h->target, h->positions[v].error, h->rotations[v].error);
    accelerate(h, held, moves, *turns, v, step);
    body_find_contacts(&held->body, held->rules.range);
    held->touching = vf_count(body_is_near(&held->body));
    held->is_driven = prepare_joint(h, held, v);
}

LT_INLINE void held_finish(law_hands *h, held_body *held, const scene *world, int v,
                           held_step *step)
{
    rigid_body *body = &held->body;
    moving *m = &h->positions[v];
    turning *t = &h->rotations[v];
    vec3 arm = held->arm;
    vf dt = vf_set((float)h->scores.h);
    if (held->is_driven) {
        const vf *impulse = held->joint.moving.rows.impulse;
        step->command = v3_fma(vf_mul(dt, body->solved.inverse_mass),
                               (vec3){impulse[0], impulse[1], impulse[2]}, step->command);
        step->limited = vm_or(step->limited, vm_or(joint_is_limited(&held->joint.moving),
                                                   joint_is_limited(&held->joint.turning)));
    }

    vec3 move = v3_scale(dt, body->travel.linear), turn = v3_scale(dt, body->travel.angular);
    if (world->has_solids && vm_any(held->is_swept)) {
        body_sweep(body, world, &move, vm_and(held->is_swept, body_is_fast(body, move)));
    }
    quat turned = quat_of_turn(turn, 1);
    move = v3_sub(move, v3_sub(quat_rotate(turned, arm), arm));
    *m = (moving){v3_sub(m->error, move), v3_scale(dt, body->velocity.linear)};
    *t = (turning){quat_renormalize(quat_mul(t->error, quat_inverse(turned))),
                   v3_scale(dt, body->velocity.angular)};
    step->move = v3_add(step->move, move);
    step->turn = v3_add(step->turn, turn);
}

/* The engine's whole step for all vectors, after the law. It leaves each body where it was at the
 * start of the step, with that step's contacts. */
static inline void held_advance_all(law_hands *h, held_body *bodies, island *islands,
                                    const scene *world, const law_effects *moves,
                                    const law_effects *turns, held_step *steps)
{
    for (int first = 0; first < h->vectors; first += HELD_AT_ONCE) {
        int count = h->vectors - first < HELD_AT_ONCE ? h->vectors - first : HELD_AT_ONCE;
        for (int i = 0, v = first; i < count; i++, v++) {
            held_begin(h, &bodies[v], moves, turns, v, &steps[v]);
            island_begin(&islands[i], &bodies[v].rules);
            island_add(&islands[i], &bodies[v].body, bodies[v].is_driven ? &bodies[v].joint : NULL);
        }
        islands_solve(islands, count);
        for (int v = first; v < first + count; v++) {
            held_finish(h, &bodies[v], world, v, &steps[v]);
        }
    }
}

#endif
