/* The torque and the drives that a hand's law asks of a rigid body. */
#ifndef LT_LAW_RIGID_H
#define LT_LAW_RIGID_H

#include "dynamics/solver.h"
#include "laws/machine.h"

typedef struct {
    vf mass, inertia; /* as the law reads them; the inertia is the mean of the three moments */
    vmask drives_acceleration; /* the law has multiplied its gains by these, to act alike on any */
} law_weight;

typedef struct {
    vec3 arm;     /* from the centre to the grip */
    vec3 error;   /* from the grip to its target */
    vec3 carried; /* the target's velocity */
    quat turn_error;
} joint_target;

/* What accelerations and torques add to the body's turn in a step. */
LT_INLINE vec3 angular_push_of(const law_machine *law, rigid_body *body, int v)
{
    law_value push = law_output(law, HAND_angular_push), torque = law_output(law, HAND_torque);
    vec3 sum = push.at ? law_vec3(law_at(push, v)) : v3_zero();
    if (torque.at) {
        body_turn_inertia(body);
        sum = v3_add(sum,
                     spin_of(&body->solved, lever_of(&body->solved, law_vec3(law_at(torque, v)))));
    }
    return sum;
}

LT_INLINE bool law_drives(const law_machine *law)
{
    return law_output(law, HAND_drive).at || law_output(law, HAND_angular_drive).at;
}

LT_INLINE joint_gains gains_of(law_value asked, int v, vf weight, vmask is_acceleration)
{
    vec3 gains = asked.at ? law_vec3(law_at(asked, v)) : v3_zero();
    vf scale = vf_select(is_acceleration, vf_div(vf_set(1.0f), weight), vf_set(1.0f));
    return (joint_gains){vf_mul(scale, gains.x), vf_mul(scale, gains.y), gains.z, is_acceleration};
}

LT_INLINE void drive_by_law(joint *j, rigid_body *body, const law_machine *law, int v,
                            const law_weight *weight, const joint_target *target, float h)
{
    vmask alike = weight->drives_acceleration;
    joint_gains moving = gains_of(law_output(law, HAND_drive), v, weight->mass, alike);
    joint_gains turning = gains_of(law_output(law, HAND_angular_drive), v, weight->inertia, alike);
    body_turn_inertia(body);
    joint_prepare_moving(j, body, moving, target->arm, target->error, target->carried, h);
    joint_prepare_turning(j, body, turning, target->turn_error, h);
}

#endif
