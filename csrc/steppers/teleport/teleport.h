/* Selecting a target with the ray, and the teleport provider. */
#ifndef LT_XR_TELEPORT_H
#define LT_XR_TELEPORT_H

#include "steppers/teleport/locomotion.h"

enum { NO_REQUEST, WAITING, HOLDING };

LT_INLINE aim aim_from_rig(const locomotion *l, aim a)
{
    a.position = with_offset(l, a.position);
    return aim_in_world(aim_tilted(a, l->tilt), &l->s.rig);
}

LT_INLINE arc ray_of(const locomotion *l, aim a)
{
    const params *p = &l->p;
    vmask current = vf_is_on(p->current_xri);
    switch ((int)vf_get(&p->ray_kind, 0)) {
    case STRAIGHT:
        return straight_arc(&p->straight, aim_from_rig(l, a));
    case BEZIER:
        return bezier_arc(&p->bezier, p->ray_sample_count, current, rig_frame(&l->s.rig),
                          aim_from_rig(l, a));
    default:
        return projectile_arc(&p->projectile, p->ray_sample_count, current,
                              projectile_frame(&p->projectile, l->reference_up, &l->s.rig),
                              aim_from_rig(l, a));
    }
}

static void cast_rays(const locomotion *l, const arc *curves, arc_hit *hits, int count)
{
    arcs_cast(&l->world,
              (volley){curves, hits, count, l->lanes.tile->batch->traces[0], curves->chords});
}

LT_INLINE aim aim_of(const locomotion *l, const rig_step *step)
{
    const aim_row *room = &step->poses[ROOM_SCALE].aim, *seated = &step->poses[STATIONARY].aim;
    return (aim){by_space(l, room->position, seated->position),
                 by_space(l, room->forward, seated->forward), by_space(l, room->up, seated->up)};
}

LT_INLINE const rig_step *step_before(const locomotion *l, size_t k, int lane)
{
    size_t reaction = (size_t)vf_get(&l->frames.reaction, lane);
    return &l->steps[reaction < k ? k - reaction : 0];
}

/* The ray a reaction time before frame k: a button's press or release jerks the hand. */
static void find_meant_ray(const locomotion *l, size_t k, arc *curve)
{
    aim earlier = aim_of(l, step_before(l, k, 0));
    bool alike =
        !vm_any(vf_differs(l->frames.reaction, vf_set((float)vf_get(&l->frames.reaction, 0))));
    for (int lane = 1; !alike && lane < LT_LANES; lane++) {
        float row[9];
        memcpy(row, &step_before(l, k, lane)->poses[vf_get(&l->p.stationary, lane) > 0].aim,
               sizeof row);
        for (int i = 0; i < 9; i++) {
            vf_put((vf *)&earlier + i, lane, row[i]);
        }
    }
    *curve = ray_of(l, earlier);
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

/* Cast the ray for the lanes that seek a target, or that let go of one. */
static void look(locomotion *l, size_t k, bool down, vmask lanes)
{
    enum { NOW, MEANT };
    const bool scores = l->lanes.tile->batch->metrics[METRIC_landing_error];
    const bool both = scores && !down; /* a release mostly teleports, and two casts overlap */
    arc curves[2];
    arc_hit hits[2];
    curves[NOW] = ray_of(l, aim_of(l, &l->steps[k]));
    if (both) {
        find_meant_ray(l, k, &curves[MEANT]);
    }
    cast_rays(l, curves, hits, 1 + both);
    vmask found = vm_and(lanes, down ? is_on_target(l->targets, &hits[NOW])
                                     : vf_equals(hits[NOW].shape, l->s.selected));
    vmask on_enter;
    destination to = destination_of(l->targets, &l->target_picks, &hits[NOW], &on_enter);
    on_enter = vm_or(on_enter, vf_is_on(l->p.on_select_enter));
    l->s.selected = vf_select(found, hits[NOW].shape, l->s.selected);
    vmask asks = down ? vm_and(found, on_enter) : vm_and_not(found, on_enter);
    if (vm_any(asks)) {
        if (scores && !both) {
            find_meant_ray(l, k, &curves[MEANT]);
            cast_rays(l, &curves[MEANT], &hits[MEANT], 1);
        }
        request_teleport(l, to, scores ? &hits[MEANT] : NULL, asks);
    }
}

/* Selection begins when the ray meets a target with the button down, and ends with the button. */
LT_INLINE void select_target(locomotion *l, size_t k)
{
    rig_state *s = &l->s;
    const rig_step *step = &l->steps[k];
    bool sees = step->aim_tracked > 0, down = sees && step->select > 0;
    if (!down && !vm_any(vf_is_on(s->selecting))) {
        return;
    }
    vmask has_target = vf_is_on(s->selected), looks = down ? vm_not(has_target) : has_target;
    if (sees && vm_any(looks)) {
        look(l, k, down, looks);
    }
    s->selecting = vf_set(down);
    if (!down) {
        tally(l, METRIC_teleports_refused, sees ? vm_not(l->asked) : vm_none());
        s->selected = vf_zero();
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

static void move_to_destination(locomotion *l, const rig_step *step, vmask lanes)
{
    const destination *to = &l->s.to;
    placement *rig = &l->s.rig;
    vmask matches = vf_is_on(vf_add(to->match_orientation, l->p.match_orientation));
    vec3 up = v3_select(vm_and_not(vf_is_on(l->p.current_xri), matches), world_up(), to->up);
    quat after = with_up(rig->rotation, up);
    if (vm_any(matches)) {
        after = with_gaze(after, gaze_in_rig(l, step), to, matches);
    }
    rig->rotation = quat_select(lanes, quat_renormalize(after), rig->rotation);
    vec3 feet = camera_in_rig(l, step);
    feet.y = vf_zero();
    rig->position =
        v3_select(lanes, v3_sub(to->position, quat_rotate(rig->rotation, feet)), rig->position);

    vsum *error = &l->sums[METRIC_landing_error];
    vf off = v3_length(v3_sub(to_world(rig, feet), l->meant));
    error->recent = vf_add(error->recent, vf_select(lanes, off, vf_zero()));
}

LT_INLINE void teleport(locomotion *l, const rig_step *step)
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
        move_to_destination(l, step, due);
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
