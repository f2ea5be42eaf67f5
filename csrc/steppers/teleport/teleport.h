/* Selecting a target with the ray, and the teleport provider. */
#ifndef LT_XR_TELEPORT_H
#define LT_XR_TELEPORT_H

#include "steppers/teleport/locomotion.h"

enum { NO_REQUEST, WAITING, HOLDING };
enum { NOW, MEANT, RAYS_PER_LOOK };

LT_INLINE arc ray_from(const locomotion *l, bool upright, aim a)
{
    const params *p = &l->p;
    const placement *rig = &l->s.rig;
    vmask current = vf_is_on(p->current_xri);
    a = aim_tilted(a, l->tilt);
    a.position.y = vf_add(a.position.y, l->raised);
    a = aim_in_world(a, rig, upright);
    switch ((int)vf_get(&p->ray_kind, 0)) {
    case STRAIGHT:
        return straight_arc(&p->straight, a);
    case BEZIER:
        return bezier_arc(&p->bezier, p->ray_sample_count, current, rig_frame(rig), a);
    default: {
        reference_frame frame = projectile_frame(&p->projectile, l->reference_up, rig);
        if (upright) {
            frame = (reference_frame){frame.base, world_up(), true};
        }
        return projectile_arc(&p->projectile, p->ray_sample_count, current, frame, a);
    }
    }
}

LT_INLINE void aim_ray(const locomotion *l, aim a, arc *curve)
{
    if (l->is_upright && l->falls_down) {
        *curve = ray_from(l, true, a);
    } else {
        *curve = ray_from(l, false, a);
    }
}

static void cast_rays(const locomotion *l, const arc *curves, arc_hit *hits, int count)
{
    arcs_cast(l->world, (volley){curves, hits, count, l->traces, curves->chords});
}

LT_INLINE aim aim_at(const locomotion *l, size_t k)
{
    return aim_pick(&l->hand.picks, &l->hand.rows[k]);
}

/* The ray a reaction time before frame k: a button's press or release jerks the hand. */
static void find_meant_ray(const locomotion *l, size_t k, arc *curve)
{
    size_t reaction = (size_t)vf_get(&l->frames.reaction, 0);
    aim earlier = aim_at(l, reaction < k ? k - reaction : 0);
    if (vm_any(vf_differs(l->frames.reaction, vf_set((float)reaction)))) {
        lane_picks picks = l->hand.picks;
        picks.differ = true;
        for (int lane = 0; lane < LT_LANES; lane++) {
            reaction = (size_t)vf_get(&l->frames.reaction, lane);
            picks.offsets[lane] += (reaction < k ? k - reaction : 0) * AIM_CELLS;
        }
        earlier = aim_pick(&picks, l->hand.rows);
    }
    aim_ray(l, earlier, curve);
}

/* The provider keeps only the newest request. `meant` is null unless a metric needs it. */
LT_INLINE void request_teleport(locomotion *l, destination to, const arc_hit *meant, vmask lanes)
{
    rig_state *s = &l->s;
    vmask replaced = vm_and(lanes, vf_is_on(s->request));
    tally(l, METRIC_teleports_refused, replaced);
    set_where(&s->request, vm_and_not(lanes, replaced), WAITING);
    s->to = destination_select(lanes, to, s->to);
    l->asked = vm_or(l->asked, lanes);
    if (meant) {
        vmask unused;
        vec3 place = destination_of(l->targets, &l->target_picks, meant, &unused).position;
        l->meant =
            v3_select(lanes, v3_select(vf_is_on(meant->shape), place, to.position), l->meant);
    }
}

LT_INLINE bool is_down(const rig_step *step) { return step->aim_tracked > 0 && step->select > 0; }

LT_INLINE bool scores_landing(const locomotion *l)
{
    return l->lanes.tile->batch->metrics[METRIC_landing_error];
}

/* Selection begins when the ray meets a target with the button down, and ends with the button.
 * Returns the lanes that seek a target, or that let go of one. */
LT_INLINE vmask lookers(const locomotion *l, const rig_step *step)
{
    vmask has_target = vf_is_on(l->s.selected);
    return is_down(step) ? vm_not(has_target) : step->aim_tracked > 0 ? has_target : vm_none();
}

/* Returns how many rays there are. A release mostly teleports, so the meant one goes with it. */
static int aim_look(const locomotion *l, size_t k, arc *curves)
{
    aim_ray(l, aim_at(l, k), &curves[NOW]);
    if (is_down(&l->steps[k]) || !scores_landing(l)) {
        return 1;
    }
    find_meant_ray(l, k, &curves[MEANT]);
    return 2;
}

static void end_look(locomotion *l, size_t k, const arc_hit *hits)
{
    const bool down = is_down(&l->steps[k]);
    const vmask lanes = lookers(l, &l->steps[k]);
    vmask found = vm_and(lanes, down ? is_on_target(l->targets, &hits[NOW])
                                     : vf_equals(hits[NOW].shape, l->s.selected));
    vmask on_enter;
    destination to = destination_of(l->targets, &l->target_picks, &hits[NOW], &on_enter);
    on_enter = vm_or(on_enter, vf_is_on(l->p.on_select_enter));
    l->s.selected = vf_select(found, hits[NOW].shape, l->s.selected);
    vmask asks = down ? vm_and(found, on_enter) : vm_and_not(found, on_enter);
    if (!vm_any(asks)) {
        return;
    }
    arc_hit own;
    if (down && scores_landing(l)) {
        arc curve;
        find_meant_ray(l, k, &curve);
        cast_rays(l, &curve, &own, 1);
    }
    request_teleport(l, to, !scores_landing(l) ? NULL : down ? &own : &hits[MEANT], asks);
}

LT_INLINE void follow_button(locomotion *l, const rig_step *step)
{
    rig_state *s = &l->s;
    if (is_down(step)) {
        s->selecting = vf_set(1.0f);
    } else if (vm_any(vf_is_on(s->selecting))) {
        tally(l, METRIC_teleports_refused, step->aim_tracked > 0 ? vm_not(l->asked) : vm_none());
        s->selecting = s->selected = vf_zero();
        l->asked = vm_none();
    }
}

LT_INLINE quat quat_unit(quat q)
{
    vf k = vf_div(vf_set(1.0f), vf_sqrt(vf_fma(q.w, q.w, v3_length2(q.v))));
    return (quat){v3_scale(k, q.v), vf_mul(k, q.w)};
}

/* By the shortest arc; or head over heels, if that is the way. */
LT_INLINE quat with_up(quat rotation, vec3 up)
{
    vec3 axes[3];
    quat_axes(rotation, axes);
    vec3 between = v3_add(axes[1], up);
    quat tip = {v3_cross(axes[1], between), vf_mul(vf_set(0.5f), v3_length2(between))};
    tip = quat_select(vf_gt(tip.w, vf_set(1e-9f)), tip, (quat){axes[0], vf_zero()});
    return quat_mul(quat_unit(tip), rotation);
}

/* A camera that looks straight up or down has no heading, and is left alone. */
LT_INLINE quat with_gaze(quat rotation, vec3 gaze, const destination *to, vmask lanes)
{
    gaze = quat_rotate(rotation, gaze);
    vf sine = v3_dot(to->up, v3_cross(gaze, to->forward)), cosine = v3_dot(gaze, to->forward);
    vf length = vf_sqrt(vf_fma(sine, sine, vf_mul(cosine, cosine)));
    vf large = vf_add(length, vf_abs(cosine));
    vmask ahead = vf_ge(cosine, vf_zero());
    quat turn = {v3_scale(vf_select(ahead, sine, large), to->up), vf_select(ahead, large, sine)};
    return quat_select(vm_and(lanes, vf_gt(length, vf_set(1e-5f))),
                       quat_mul(quat_unit(turn), rotation), rotation);
}

LT_INLINE void stand_at(locomotion *l, bool upright, vec3 feet, quat rotation, vmask lanes)
{
    placement *rig = &l->s.rig;
    rig->rotation = quat_select(lanes, rig_renormalize(upright, rotation), rig->rotation);
    feet = rig_rotate(upright, rig->rotation, feet);
    rig->position = v3_select(lanes, v3_sub(l->s.to.position, feet), rig->position);

    vsum *error = &l->sums[METRIC_landing_error];
    vf off = v3_length(v3_sub(v3_add(rig->position, feet), l->meant));
    error->recent = vf_add(error->recent, vf_select(lanes, off, vf_zero()));
}

static void move_to_destination(locomotion *l, size_t k, vmask lanes)
{
    const destination *to = &l->s.to;
    vmask matches = vf_is_on(vf_add(to->match_orientation, l->p.match_orientation));
    vec3 up = v3_select(vm_and_not(vf_is_on(l->p.current_xri), matches), world_up(), to->up);
    if (l->is_upright && !vm_any(vm_and(lanes, vm_or(matches, is_off_vertical(up))))) {
        stand_at(l, true, feet_in_rig(l, k), l->s.rig.rotation, lanes);
        return;
    }
    quat after = with_up(l->s.rig.rotation, up);
    if (vm_any(matches)) {
        after = with_gaze(after, gaze_in_rig(l, k), to, matches);
    }
    stand_at(l, false, feet_in_rig(l, k), after, lanes);
    note_if_upright(l);
}

LT_INLINE void teleport(locomotion *l, size_t k)
{
    rig_state *s = &l->s;
    l->since_teleport = vf_add(l->since_teleport, vf_set(1.0f));
    if (!vm_any(vf_is_on(s->request))) {
        return;
    }
    set_where(&s->request, lock_begin(l, TELEPORT, vf_equals(s->request, vf_set(WAITING))),
              HOLDING);
    vmask due = vm_and(lock_held_by(l, TELEPORT), vf_ge(s->lock_age, l->frames.teleport));
    if (vm_any(due)) {
        move_to_destination(l, k, due);
        tally(l, METRIC_teleports, due);
        tally(l, METRIC_teleports_repeated,
              vm_and(due, vf_le(l->since_teleport, l->frames.repeat)));
        set_where(&l->since_teleport, due, 0);
        set_where(&s->request, due, NO_REQUEST);
        l->events.teleported = vf_count(due);
        lock_end(l, TELEPORT, due);
    }
}

/* A teleport that lost the lock during its delay must not move the rig. */
LT_INLINE void drop_expired_teleport(locomotion *l)
{
    vmask lost = vm_and_not(vf_equals(l->s.request, vf_set(HOLDING)), lock_held_by(l, TELEPORT));
    tally(l, METRIC_teleports_refused, lost);
    set_where(&l->s.request, lost, NO_REQUEST);
}

#endif
