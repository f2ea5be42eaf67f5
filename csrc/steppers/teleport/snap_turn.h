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

/* The nearest of the four directions. Forward is no side, and a diagonal is forward or back. */
LT_INLINE vf nearest_side(vf x, vf y)
{
    vf sideways = vf_select(vf_gt(x, vf_zero()), vf_set(1.0f), vf_set(-1.0f));
    vf lengthways = vf_select(vf_lt(y, vf_zero()), vf_set(BACK), vf_zero());
    return vf_select(vf_gt(vf_abs(x), vf_abs(y)), sideways, lengthways);
}

typedef struct {
    vf side;
    vmask passes, counts; /* it is past the dead zone; and it is also armed */
    vmask rearms;
} stick;

LT_INLINE stick read_stick(locomotion *l, const rig_step *step, int device)
{
    const params *p = &l->p;
    flick *f = &l->flicks[device];
    float x = step->sticks[device], length = step->stick_lengths[device];
    bool rested = f->rests;
    f->rests = length <= l->centred;
    if (rested && f->rests) {
        return (stick){vf_zero(), vm_none(), vm_none(), vm_none()};
    }
    vmask current = vf_is_on(p->current_xri);
    vf push = vf_select(current, vf_set(length), vf_set(fabsf(x)));
    vf side =
        nearest_side(vf_set(x), vf_select(current, vf_set(step->sticks_y[device]), vf_zero()));
    vmask out = vf_gt(push, vf_min(p->flick_threshold, p->dead_zone));
    vf flicked = vf_select(out, side, vf_zero());
    vmask changed = vf_differs(flicked, f->side), passes = vf_gt(push, p->dead_zone);
    if (vm_any(changed)) {
        end_flick(l, f, changed);
        f->side = flicked;
    }
    f->passed = vm_or(f->passed, passes);

    vf *spent = &l->s.spent[device];
    vmask returned = vf_le(vf_min(push, vf_set(1.0f)), p->rearm_threshold);
    set_where(spent, vm_or(returned, vf_differs(*spent, side)), 0);
    return (stick){side, passes, vm_and(passes, vf_equals(*spent, vf_zero())), returned};
}

LT_INLINE vf sum_of(const float *axis, vmask primary, vmask secondary)
{
    return vf_add(vf_select(primary, vf_set(axis[0]), vf_zero()),
                  vf_select(secondary, vf_set(axis[1]), vf_zero()));
}

/* The side that the sticks ask for, or 0. The previews hear only the first that counts. */
LT_INLINE vf asked_side(const locomotion *l, const rig_step *step, stick *sticks)
{
    vmask current = vf_is_on(l->p.current_xri), first = sticks[0].counts;
    vmask second = sticks[1].counts = vm_and_not(sticks[1].counts, vm_and_not(first, current));
    vf y = vf_select(current, sum_of(step->sticks_y, first, second), vf_zero());
    vf side = nearest_side(sum_of(step->sticks, first, second), y);
    return vf_select(vm_and(vf_equals(side, vf_set(BACK)), vf_is_on(l->s.turned_back)), vf_zero(),
                     side);
}

/* Returns the lanes that start a turn. In current XRI, one that waits out its delay can change
 * its side. */
LT_INLINE vmask ask_for_turn(locomotion *l, const rig_step *step, stick *sticks, vmask waits,
                             vmask begun)
{
    rig_state *s = &l->s;
    vf side = asked_side(l, step, sticks);
    vmask asks = vm_and_not(vf_differs(side, vf_zero()), waits),
          current = vf_is_on(l->p.current_xri);
    if (!vm_any(asks)) {
        return asks;
    }
    vmask starts = lock_begin(l, SNAP_TURN, asks);
    vmask heard = vm_or(starts, vm_and(asks, vm_and(begun, current)));
    set_where(&s->cooling, vm_and_not(starts, current), 1);
    s->turning = vf_select(heard, side, s->turning);
    set_where(&s->turned_back, vm_and(heard, vf_equals(side, vf_set(BACK))), 1);
    l->turn_repeats = vm_and_not(l->turn_repeats, starts);
    for (int device = 0; device < DEVICES; device++) {
        flick *f = &l->flicks[device];
        vmask own = vm_and(vm_and(heard, sticks[device].counts), vf_differs(f->side, vf_zero()));
        s->spent[device] = vf_select(own, sticks[device].side, s->spent[device]);
        l->turn_repeats = vm_or(l->turn_repeats, vm_and(vm_and(own, starts), f->turned));
        f->turned = vm_or(f->turned, own);
    }
    return starts;
}

LT_INLINE vmask are_let_go(const rig_step *step, const stick *sticks)
{
    vf x = sum_of(step->sticks, sticks[0].passes, sticks[1].passes);
    vf y = sum_of(step->sticks_y, sticks[0].passes, sticks[1].passes);
    return vf_equals(vf_add(vf_abs(x), vf_abs(y)), vf_zero());
}

LT_INLINE void turn_rig(placement *rig, bool upright, vec3 feet, vf left, vf cosine, vmask lanes)
{
    quat q = rig->rotation, after;
    if (upright) {
        after = (quat){{vf_zero(), vf_fma(cosine, q.v.y, vf_mul(q.w, left)), vf_zero()},
                       vf_fnma(q.v.y, left, vf_mul(q.w, cosine))};
    } else {
        after = quat_mul(q, (quat){{vf_zero(), left, vf_zero()}, cosine});
    }
    after = rig_renormalize(upright, after);
    vec3 swing = v3_sub(rig_rotate(upright, q, feet), rig_rotate(upright, after, feet));
    rig->position = v3_select(lanes, v3_add(rig->position, swing), rig->position);
    rig->rotation = quat_select(lanes, after, q);
}

/* About the feet: the camera's height would add only rounding. */
LT_INLINE void turn_about(locomotion *l, vec3 feet, vf side, vmask lanes)
{
    vmask back = vf_equals(side, vf_set(BACK));
    vf left = vf_neg(vf_select(back, vf_set(1.0f), vf_mul(side, l->half_turn.sine)));
    vf cosine = vf_select(back, vf_zero(), l->half_turn.cosine);
    if (l->is_upright) {
        turn_rig(&l->s.rig, true, feet, left, cosine, lanes);
        return;
    }
    turn_rig(&l->s.rig, false, feet, left, cosine, lanes);
    vf degrees = vf_select(back, vf_set(180.0f), vf_mul(side, l->p.turn_amount));
    l->events.turned = vf_select(lanes, degrees, vf_zero());
}

/* Returns the lanes that may not turn yet. The frame in which the timer stops is skipped too. */
LT_INLINE vmask cool_down(locomotion *l)
{
    vmask waits = vf_is_on(l->s.cooling);
    l->s.cooling = vf_select(vf_gt(l->s.cooling, l->frames.activation), vf_zero(),
                             vf_add(l->s.cooling, vf_count(waits)));
    return waits;
}

LT_INLINE void snap_turn(locomotion *l, size_t k)
{
    const rig_step *step = &l->steps[k];
    rig_state *s = &l->s;
    vmask begun = vf_differs(s->turning, vf_zero());
    if (vm_any(begun)) {
        vmask lost = vm_and_not(begun, lock_held_by(l, SNAP_TURN));
        tally(l, METRIC_turns_refused, lost);
        set_where(&s->turning, lost, 0);
        begun = vm_and_not(begun, lost);
    }

    vmask waits = cool_down(l);
    stick sticks[DEVICES] = {read_stick(l, step, 0), read_stick(l, step, 1)};
    if (vm_any(vm_or(sticks[0].counts, sticks[1].counts))) {
        begun = vm_or(begun, ask_for_turn(l, step, sticks, waits, begun));
    }
    if (vm_any(vf_is_on(s->turned_back))) {
        vmask skipped = vm_and_not(waits, vf_is_on(s->cooling));
        set_where(&s->turned_back, vm_and_not(are_let_go(step, sticks), skipped), 0);
    }

    vmask due = vm_and(begun, vf_ge(s->lock_age, l->frames.turn));
    if (vm_any(due)) {
        turn_about(l, feet_in_rig(l, k), s->turning, due);
        tally(l, METRIC_turns, due);
        tally(l, METRIC_turns_repeated, vm_and(due, l->turn_repeats));
        set_where(&s->turning, due, 0);
        /* The previews' timer has run since before the delay. */
        set_where(&s->cooling, vm_and(due, vf_is_on(l->p.current_xri)), 1);
        lock_end(l, SNAP_TURN, due);
    }
}

/* Each lane's feet, its own number of frames after `k`. */
LT_INLINE vec3 feet_after(const locomotion *l, size_t k, vf frames)
{
    if (!vm_any(vf_is_on(frames))) {
        return feet_in_rig(l, k);
    }
    float own[LT_LANES], x[LT_LANES], z[LT_LANES];
    int cells[LT_LANES];
    frames = vf_mul(frames, vf_set(AIM_CELLS));
    memcpy(own, &frames, sizeof own);
    EACH_LANE (lane) {
        cells[lane] = (int)own[lane];
    }
    const volatile int *cell = cells; /* or GCC takes each out of a register, which is slower */
    for (int lane = 0; lane < LT_LANES; lane++) {
        const float *head = l->head.rows[k].position + cell[lane] + l->head.picks.offsets[lane];
        x[lane] = head[0];
        z[lane] = head[2];
    }
    vec3 feet = v3_zero();
    memcpy(&feet.x, x, sizeof x);
    memcpy(&feet.z, z, sizeof z);
    return feet;
}

LT_INLINE void cool_down_for(locomotion *l, vf frames)
{
    vf age = vf_add(l->s.cooling, frames);
    vmask runs =
        vm_and(vf_is_on(l->s.cooling), vf_le(age, vf_add(l->frames.activation, vf_set(1.0f))));
    l->s.cooling = vf_select(runs, age, vf_zero());
}

/* All that `snap_turn` would do in `count` frames from `k`, in which one stick stays as it is
 * and the other rests. Each lane goes straight to its own next turn. The lock must be free, and no
 * turn delayed or backward. */
LT_INLINE void hold_stick(locomotion *l, size_t k, int device, size_t count)
{
    const vf one = vf_set(1.0f), all = vf_set((float)count);
    rig_state *s = &l->s;
    flick *f = &l->flicks[device];
    const stick held = read_stick(l, &l->steps[k], device);
    vmask turns = vm_and(held.counts, vf_differs(held.side, vf_zero()));
    vf left = all;
    for (;;) {
        vf wait =
            vf_select(vf_is_on(s->cooling),
                      vf_sub(vf_add(l->frames.activation, vf_set(2.0f)), s->cooling), vf_zero());
        turns = vm_and(turns, vf_lt(wait, left));
        if (!vm_any(turns)) {
            break;
        }
        left = vf_select(turns, vf_sub(vf_sub(left, wait), one), left);
        vf frame = vf_select(turns, vf_sub(vf_sub(all, left), one), vf_zero());
        turn_about(l, feet_after(l, k, frame), held.side, turns);
        tally(l, METRIC_turns, turns);
        tally(l, METRIC_turns_repeated, vm_and(turns, f->turned));
        f->turned = vm_or(f->turned, turns);
        set_where(&s->cooling, turns, 1);
        vmask rearmed = vm_and(vm_and(turns, held.rearms), vf_is_on(left));
        s->spent[device] = vf_select(vm_and_not(turns, rearmed), held.side, s->spent[device]);
        turns = rearmed;
    }
    cool_down_for(l, left);
}

#endif
