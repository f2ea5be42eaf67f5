/* The law of a climber's hands, in the interpreter, and the engine's step after it up to the
 * solver. The law sees the target, and the hand's velocity, relative to the rig. For
 * spring_climb.c. */
#include "dynamics/limit.h"
#include "laws/rigid.h"

/* The hands' Rigidbody: that of the hand which was given as the law, or else the climber's. */
typedef struct {
    law_weight weight;
    vf gravity, keep, turn_keep, feed_forward;
    length_limit cap;
} hand_setup;

/* What the law sees of one hand, and the drive that it asks for. */
typedef struct {
    struct {
        vec3 error, stride, spin;
        quat turn_error;
        vf touching;
    } seen;
    bool is_driven;
    joint joint;
} hand_law;

static hand_setup hand_setup_of(const params *p, float h)
{
    vmask given = vf_is_on(p->law_present);
    vf mass = vf_select(vf_is_on(p->law_mass), p->law_mass, p->hand_mass);
    vf cap = vf_select(given, p->law_max_angular_velocity, p->max_angular_velocity);
    return (hand_setup){
        {mass, vf_select(vf_is_on(p->law_inertia), p->law_inertia, cube_moment(mass, p->hand_size)),
         vf_is_on(p->law_drives_acceleration)},
        vf_select(given, p->law_gravity, vf_mul(p->gravity, p->hand_gravity)),
        damping_factor(vf_select(given, p->law_linear_damping, p->linear_damping), h),
        damping_factor(vf_select(given, p->law_angular_damping, p->angular_damping), h),
        p->law_feed_forward,
        {cap, vm_any(vf_lt(cap, vf_set(INFINITY)))}};
}

/* For one side of `count` climbers, which lie `apart` vfs from each other. False if the run was
 * stopped or refused. Either way, the machine has to be closed. */
static bool hand_law_open(law_machine **machine, const hand_law *law, const hand_setup *setup,
                          const climber *c, int count, size_t apart)
{
    law_machine *m = *machine =
        law_open(c->lanes.tile, TABLE_hand_law, &hand_ports, ~0u, c->lanes.first, count);
    if (!m) {
        return false;
    }
    law_give(m, HAND_dt, &c->h);
    law_give(m, HAND_first, &(float){1});
    law_bind(m, HAND_mass, (law_value){&setup->weight.mass, apart});
    law_bind(m, HAND_inertia, (law_value){&setup->weight.inertia, apart});
    law_bind(m, HAND_touching, (law_value){&law->seen.touching, apart});
    law_bind(m, HAND_error, (law_value){&law->seen.error.x, apart});
    law_bind(m, HAND_stride, (law_value){&law->seen.stride.x, apart});
    law_bind(m, HAND_angular_error, (law_value){&law->seen.turn_error.v.x, apart});
    law_bind(m, HAND_angular_stride, (law_value){&law->seen.spin.x, apart});
    return law_run(m, LAW_SETUP);
}

/* `carried` is the velocity that the hand is damped toward. */
LT_INLINE void hand_law_show(hand_law *law, const physics_hand *hand, const climb_target *target,
                             vec3 carried, const climber *c)
{
    const vf h = vf_set(c->h);
    const rigid_body *body = &hand->body;
    law->seen.error =
        v3_sub(v3_add(c->position, v3_pick(&c->picks, target->position)), body->shape.centre);
    law->seen.stride = v3_scale(h, v3_sub(body->velocity.linear, carried));
    law->seen.spin = v3_scale(h, body->velocity.angular);
    law->seen.turn_error = quat_mul(quat_pick(&c->picks, target->rotation),
                                    (quat){v3_neg(body->rotation.v), body->rotation.w});
    law->seen.touching = vf_count(hand->touching);
}

/* `target` is NULL for a law that reads only its errors. False if the run has been stopped. */
LT_INLINE bool hand_law_run(law_machine *m, const climb_target *target, const climber *c, size_t k)
{
    if (target) {
        law_give_picked(m, HAND_target_position, &c->picks, target->position);
        law_give_picked(m, HAND_target_rotation, &c->picks, target->rotation);
    }
    if (k == 1) {
        law_give(m, HAND_first, &(float){0});
    }
    return (k > 0 || law_run(m, LAW_RESTART)) && law_run(m, LAW_STEP);
}

/* Where the law has set the pose. */
static void hand_teleport(hand_law *law, const vf *error, const vf *turn, rigid_body *body,
                          const climb_target *target, const climber *c)
{
    if (error) {
        body_move(body, v3_sub(law->seen.error, law_vec3(error)));
        law->seen.error = law_vec3(error);
    }
    if (turn) {
        quat left = law->seen.turn_error = law_quat(turn);
        body_set_rotation(
            body, quat_mul((quat){v3_neg(left.v), left.w}, quat_pick(&c->picks, target->rotation)));
    }
    body_find_contacts(body, c->rules.range);
}

/* What the law asks of vector v; NULL if it does not set this output. */
LT_INLINE const vf *asked(const law_machine *m, int output, int v)
{
    law_value value = law_output(m, output);
    return value.at ? law_at(value, v) : NULL;
}

LT_INLINE void hand_law_apply(hand_law *law, const law_machine *m, int v, rigid_body *body,
                              const hand_setup *setup, const climb_target *target, vec3 carried,
                              const climber *c)
{
    const vf *error = asked(m, HAND_new_error, v), *turn = asked(m, HAND_angular_new_error, v);
    if (error || turn) {
        hand_teleport(law, error, turn, body, target, c);
    }

    const vf *stride = asked(m, HAND_new_stride, v), *push = asked(m, HAND_push, v);
    const vf *spin = asked(m, HAND_angular_new_stride, v), rate = vf_set(c->rate);
    vmask unused = vm_none();
    vec3 linear = stride ? v3_fma(rate, law_vec3(stride), carried) : body->velocity.linear;
    linear = push ? v3_fma(rate, law_vec3(push), linear) : linear;
    body->velocity.linear = damp(fall(linear, setup->gravity, c->h), setup->keep);
    vec3 angular = spin ? v3_scale(rate, law_vec3(spin)) : body->velocity.angular;
    angular = damp(v3_fma(rate, angular_push_of(m, body, v), angular), setup->turn_keep);
    body->velocity.angular = limit_length(&setup->cap, angular, &unused);

    law->is_driven = law_drives(m);
    if (law->is_driven) {
        joint_target aim = {v3_zero(), law->seen.error, carried, law->seen.turn_error};
        drive_by_law(&law->joint, body, m, v, &setup->weight, &aim, c->h);
    }
}
