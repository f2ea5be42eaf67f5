/* A six-axis joint drive from the world to a body's grip, as PhysX's rows for it. Each row is an
 * implicit spring and damper, with a limit of its own. */
#ifndef LT_JOINT_H
#define LT_JOINT_H

#include "dynamics/body.h"

/* For a metre or for a radian. */
typedef struct {
    vf stiffness, damping, limit;
    vmask is_acceleration; /* the gains are then for unit mass, whatever each row moves */
} joint_gains;

typedef struct {
    row_block rows;
    vf softness[3], most;
} joint_part;

typedef struct {
    joint_part moving, turning;
} joint;

static const block_shape JOINT_MOVING = {3, 3, 1, true}, JOINT_TURNING = {3, 0, 1, true};

/* Once the levers are set. The target moves at `carried` during the step. */
LT_INLINE void joint_part_prepare(joint_part *part, block_shape shape, joint_gains gains,
                                  vec3 error, vec3 carried, float h)
{
    row_block *b = &part->rows;
    vf spring = vf_mul(vf_set(h), gains.stiffness), damper = vf_mul(vf_set(h), gains.damping);
    vf firmness = vf_fma(vf_set(h), spring, damper);
    vec3 pull = v3_fma(firmness, carried, v3_scale(spring, error));
    const vf pulls[3] = {pull.x, pull.y, pull.z};
    for (int i = 0; i < 3; i++) {
        vf response = block_response(b, shape, i, i), one = vf_set(1.0f);
        vf scale = vm_any(gains.is_acceleration)
                       ? vf_select(gains.is_acceleration, vf_div(one, response), one)
                       : one;
        part->softness[i] = vf_div(one, vf_fma(vf_mul(scale, firmness), response, one));
        scale = vf_mul(scale, part->softness[i]);
        b->mass[i] = vf_mul(firmness, scale);
        b->bias[0][i] = vf_neg(vf_mul(pulls[i], scale));
    }
    block_couple(b, shape);
    part->most = vf_mul(vf_set(h), gains.limit);
}

/* `arm` leads from the centre to the grip, and `error` from the grip to its target. */
LT_INLINE void joint_prepare_moving(joint *d, rigid_body *body, joint_gains gains, vec3 arm,
                                    vec3 error, vec3 carried, float h)
{
    row_block *b = &d->moving.rows;
    vf zero = vf_zero();
    const vec3 torques[3] = {
        {zero, arm.z, vf_neg(arm.y)}, {vf_neg(arm.z), zero, arm.x}, {arm.y, vf_neg(arm.x), zero}};
    b->bodies[0] = &body->solved;
    for (int i = 0; i < 3; i++) {
        b->levers[0][i] = lever_of(&body->solved, torques[i]);
    }
    joint_part_prepare(&d->moving, JOINT_MOVING, gains, error, carried, h);
}

/* The slerp drive. `error` turns the body onto its target, and the rows lie along the target's
 * axes. */
LT_INLINE void joint_prepare_turning(joint *d, rigid_body *body, joint_gains gains, quat error,
                                     float h)
{
    row_block *b = &d->turning.rows;
    vec3 axes[3], half = v3_flip_sign(error.v, error.w), whole = v3_add(half, half);
    quat_axes(quat_mul(error, body->rotation), axes);
    b->bodies[0] = &body->solved;
    for (int i = 0; i < 3; i++) {
        b->levers[0][i] =
            lever_of(&body->solved, v3_fma(vf_abs(error.w), axes[i], v3_cross(axes[i], half)));
    }
    vec3 along = {v3_dot(axes[0], whole), v3_dot(axes[1], whole), v3_dot(axes[2], whole)};
    joint_part_prepare(&d->turning, JOINT_TURNING, gains, along, v3_zero(), h);
}

LT_INLINE void joint_part_relax(joint_part *part, block_shape shape)
{
    row_block *b = &part->rows;
    vf excess[BLOCK_ROWS];
    block_excess(b, shape, false, excess);
    for (int i = 0; i < 3; i++) {
        excess[i] = vf_fma(part->softness[i], b->impulse[i], excess[i]);
    }
    for (int i = 0; i < 3; i++) {
        vf low = vf_sub(b->impulse[i], part->most), high = vf_add(b->impulse[i], part->most);
        block_settle(b, shape, excess, i, vf_clamp(excess[i], low, high));
    }
    block_apply(b, shape, excess);
}

/* The lanes in which a row ended at its limit. */
LT_INLINE vmask joint_is_limited(const joint_part *part)
{
    const vf *impulse = part->rows.impulse;
    vf greatest = vf_max(vf_abs(impulse[0]), vf_max(vf_abs(impulse[1]), vf_abs(impulse[2])));
    return vf_gt(greatest, vf_mul(vf_set(0.99999f), part->most));
}

#endif
