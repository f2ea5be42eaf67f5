/* The snap turn provider, and the count of what came of each flick. */
#ifndef LT_XR_SNAP_TURN_H
#define LT_XR_SNAP_TURN_H

#include "steppers/teleport/locomotion.h"

LT_INLINE void end_flick(locomotion *l, flick *f, vmask ends)
{
    vmask idle = vm_and_not(vm_and(ends, vf_differs(f->side, vf_zero())), f->turned);
    tally(l, METRIC_turns_refused, vm_and(idle, f->passed));
    tally(l, METRIC_turns_missed, vm_and_not(idle, f->passed));
    f->passed = vm_and_not(f->passed, ends);
    f->turned = vm_and_not(f->turned, ends);
}

/* Returns the lanes in which this stick asks for a turn. */
LT_INLINE vmask read_stick(locomotion *l, int device, float stick)
{
    const params *p = &l->p;
    flick *f = &l->flicks[device];
    bool rested = f->rests;
    f->rests = fabsf(stick) <= l->centred;
    if (rested && f->rests) {
        return vm_none();
    }
    vf push = vf_set(fabsf(stick));
    vmask out = vf_gt(push, vf_min(p->flick_threshold, p->dead_zone));
    vf side = vf_select(out, vf_set(copysignf(1, stick)), vf_zero());
    vmask changed = vf_differs(side, f->side), passes = vf_gt(push, p->dead_zone);
    if (vm_any(changed)) {
        end_flick(l, f, changed);
        f->side = side;
    }
    f->passed = vm_or(f->passed, passes);

    vf *spent = &l->s.spent[device];
    vmask armed = vf_le(vf_mul(*spent, vf_set(stick)), p->rearm_threshold);
    set_where(spent, armed, 0);
    return vm_and(passes, armed);
}

static inline void turn_about_camera(locomotion *l, const rig_step *step, vmask lanes)
{
    placement *rig = &l->s.rig;
    vf leftward = vf_neg(vf_mul(l->s.turning, l->half_turn.sine));
    quat turn = {{vf_zero(), leftward, vf_zero()}, l->half_turn.cosine};
    quat after = quat_renormalize(quat_mul(rig->rotation, turn));
    vec3 camera = camera_in_rig(l, step);
    camera.y = vf_zero(); /* the turn leaves it alone, but rounding would not */
    vec3 swing = v3_sub(quat_rotate(rig->rotation, camera), quat_rotate(after, camera));
    rig->position = v3_select(lanes, v3_add(rig->position, swing), rig->position);
    rig->rotation = quat_select(lanes, after, rig->rotation);
    l->events.turned = vf_select(lanes, vf_mul(l->s.turning, l->p.turn_amount), vf_zero());
}

/* Returns the lanes that may not turn yet. The frame in which the timer stops is skipped too. */
LT_INLINE vmask cool_down(locomotion *l)
{
    vmask waits = vf_is_on(l->s.cooling);
    l->s.cooling = vf_select(vf_gt(l->s.cooling, l->frames.activation), vf_zero(),
                             vf_add(l->s.cooling, vf_count(waits)));
    return waits;
}

LT_INLINE void snap_turn(locomotion *l, const rig_step *step)
{
    rig_state *s = &l->s;
    vmask begun = vf_differs(s->turning, vf_zero());
    if (vm_any(begun)) {
        vmask lost = vm_and_not(begun, lock_held_by(l, SNAP_TURN));
        tally(l, METRIC_turns_refused, lost);
        set_where(&s->turning, lost, 0);
        begun = vm_and_not(begun, lost);
    }

    vmask waits = cool_down(l);
    for (int device = 0; device < DEVICES; device++) {
        vmask asks = vm_and_not(read_stick(l, device, step->sticks[device]), waits);
        if (!vm_any(asks)) {
            continue;
        }
        vmask starts = lock_begin(l, SNAP_TURN, asks);
        flick *f = &l->flicks[device];
        float side = copysignf(1, step->sticks[device]);
        set_where(&s->cooling, starts, 1);
        set_where(&s->turning, starts, side);
        set_where(&s->spent[device], starts, side);
        l->turn_repeats = vm_or(vm_and_not(l->turn_repeats, starts), vm_and(starts, f->turned));
        f->turned = vm_or(f->turned, starts);
        waits = vm_or(waits, asks);
        begun = vm_or(begun, starts);
    }

    vmask due = vm_and(begun, vf_ge(s->lock_age, l->frames.turn));
    if (vm_any(due)) {
        turn_about_camera(l, step, due);
        tally(l, METRIC_turns, due);
        tally(l, METRIC_turns_repeated, vm_and(due, l->turn_repeats));
        set_where(&s->turning, due, 0);
        lock_end(l, SNAP_TURN, due);
    }
}

#endif
