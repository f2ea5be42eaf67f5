/* Overshoot and settling time, for one vector of sets. The hand rests on its target, with no
 * gravity and a still rig, and then the target jumps sideways. A law that remembers the error must
 * have seen it at zero first, or its derivative would miss the jump. */
#ifndef LT_HAND_JUMP_H
#define LT_HAND_JUMP_H

#include "steppers/hands/body.h"

#define JUMP 0.1f /* m */
#define SETTLED (0.02f * JUMP)
#define AT_REST (1e-6f * JUMP)
#define STEPS_AT_REST 32
#define LONGEST_SETTLING 60.0 /* s; a hand is watched for twice this */

/* A lane's figures are final once it rests, however long its neighbours go on. */
typedef struct {
    vmask moving, moved;
    vf beyond, last_unsettled;
    int steps;
} jump_watch;

static inline hand_params body_for_jump(const lt_tile *tile, int set)
{
    hand_params p = read_hand_params(tile, set);
    p.gravity = p.rig_velocity_x = p.rig_velocity_y = p.rig_velocity_z = 0;
    return p;
}

LT_INLINE jump_watch jump_start(vmask stable)
{
    return (jump_watch){stable, stable, vf_zero(), vf_zero(), 0};
}

LT_INLINE bool jump_goes_on(jump_watch *w, const lt_tile *tile)
{
    if (w->steps % STEPS_AT_REST != 0) {
        return true;
    }
    w->moving = w->moved;
    w->moved = vm_none();
    bool asks = w->steps > 0 && w->steps % (1024 * STEPS_AT_REST) == 0;
    return vm_any(w->moving) && w->steps < 2 * LONGEST_SETTLING * tile->batch->rate &&
           (!asks || lt_keep_going(tile));
}

/* With the error along the jump, after each step. */
LT_INLINE void jump_see(jump_watch *w, vf error)
{
    vf distance = vf_abs(error), past = vf_neg(error);
    vmask unsettled = vm_and_not(w->moving, vf_le(distance, vf_set(SETTLED)));
    w->last_unsettled = vf_select(unsettled, vf_set((float)++w->steps), w->last_unsettled);
    w->beyond = vf_select(vm_and(w->moving, vf_gt(past, w->beyond)), past, w->beyond);
    w->moved = vm_or(w->moved, vm_and_not(w->moving, vf_le(distance, vf_set(AT_REST))));
}

static inline void jump_write(const jump_watch *w, const lt_tile *tile, int first)
{
    for (int lane = 0; lane < LT_LANES && first + lane < tile->count; lane++) {
        double settling = (vf_get(&w->last_unsettled, lane) + 1) / tile->batch->rate;
        lt_write_metric(tile, METRIC_overshoot, first + lane, vf_get(&w->beyond, lane) / JUMP);
        lt_write_metric(tile, METRIC_settling_time, first + lane,
                        settling <= LONGEST_SETTLING ? settling : INFINITY);
    }
}

#endif
