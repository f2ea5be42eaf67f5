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

typedef struct {
    law_machine *machine;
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

/* False if the run was stopped or refused. Either way, the machine has to be closed. */
static bool hand_law_open(hand_law *law, const hand_setup *setup, const climber *c, int table)
{
    law_machine *m = law->machine =
        law_open(c->lanes.tile, table, &hand_ports, ~0u, c->lanes.first, 1);
    if (!m) {
        return false;
    }
    law_give(m, HAND_dt, &c->h);
    law_give(m, HAND_first, &(float){1});
    law_bind(m, HAND_mass, LAW_FIELD(&setup->weight, mass));
    law_bind(m, HAND_inertia, LAW_FIELD(&setup->weight, inertia));
    law_bind(m, HAND_touching, LAW_FIELD(&law->seen, touching));
    law_bind(m, HAND_error, LAW_FIELD(&law->seen, error));
    law_bind(m, HAND_stride, LAW_FIELD(&law->seen, stride));
    law_bind(m, HAND_angular_error, LAW_FIELD(&law->seen, turn_error));
    law_bind(m, HAND_angular_stride, LAW_FIELD(&law->seen, spin));
    return law_run(m, LAW_SETUP);
}

/* `error` leads from the hand to its target, and `carried` is the velocity that it damps toward. */
LT_INLINE bool hand_law_run(hand_law *law, const physics_hand *hand, const climb_target *target,
                            vec3 error, vec3 carried, const climber *c, size_t k)
{
    const vf h = vf_set(c->h);
    const rigid_body *body = &hand->body;
    law->seen.error = error;
    law->seen.stride = v3_scale(h, v3_sub(body->velocity.linear, carried));
    law->seen.spin = v3_scale(h, body->velocity.angular);
    law->seen.turn_error = quat_mul(quat_pick(&c->picks, target->rotation),
                                    (quat){v3_neg(body->rotation.v), body->rotation.w});
    law->seen.touching = vf_count(hand->touching);
    law_give_picked(law->machine, HAND_target_position, &c->picks, target->position);
    law_give_picked(law->machine, HAND_target_rotation, &c->picks, target->rotation);
    if (k == 1) {
        law_give(law->machine, HAND_first, &(float){0});
    }
    return (k > 0 || law_run(law->machine, LAW_RESTART)) && law_run(law->machine, LAW_STEP);
}

/* Where the law has set the pose. */
static void hand_teleport(hand_law *law, rigid_body *body, const climb_target *target,
                          const climber *c)
{
    law_value error = law_output(law->machine, HAND_new_error);
    law_value turn = law_output(law->machine, HAND_angular_new_error);
    if (error.at) {
        body_move(body, v3_sub(law->seen.error, law_vec3(error.at)));
        law->seen.error = law_vec3(error.at);
    }
    if (turn.at) {
        quat left = law->seen.turn_error = law_quat(turn.at);
        body_set_rotation(
            body, quat_mul((quat){v3_neg(left.v), left.w}, quat_pick(&c->picks, target->rotation)));
    }
    if (error.at || turn.at) {
        body_find_contacts(body, c->rules.range);
    }
}

LT_INLINE void hand_law_apply(hand_law *law, rigid_body *body, const hand_setup *setup,
                              const climb_target *target, vec3 carried, const climber *c)
{
    const law_machine *m = law->machine;
    law_value stride = law_output(m, HAND_new_stride), push = law_output(m, HAND_push);
    law_value spin = law_output(m, HAND_angular_new_stride);
    vf rate = vf_set(c->rate);
    vmask unused = vm_none();
    hand_teleport(law, body, target, c);

    vec3 v = stride.at ? v3_fma(rate, law_vec3(stride.at), carried) : body->velocity.linear;
    v = push.at ? v3_fma(rate, law_vec3(push.at), v) : v;
    body->velocity.linear = damp(fall(v, setup->gravity, c->h), setup->keep);
    vec3 w = spin.at ? v3_scale(rate, law_vec3(spin.at)) : body->velocity.angular;
    w = damp(v3_fma(rate, angular_push_of(m, body, 0), w), setup->turn_keep);
    body->velocity.angular = limit_length(&setup->cap, w, &unused);

    law->is_driven = law_drives(m);
    if (law->is_driven) {
        joint_target aim = {v3_zero(), law->seen.error, carried, law->seen.turn_error};
        drive_by_law(&law->joint, body, m, 0, &setup->weight, &aim, c->h);
    }
}
