/* Godot's `CharacterBody2D.move_and_slide` in its grounded mode, in metres with y up. */
#ifndef LT_SLIDE_H
#define LT_SLIDE_H

#include "geometry/flat/sweep.h"

#define MAX_SLIDES 4
#define FLOOR_ANGLE_ALLOWANCE 0.01 /* rad */

typedef struct {
    vec2 position, velocity, floor_normal, wall_normal;
    vmask on_floor, on_wall, on_ceiling;

    vf floor_cosine, snap_length;
    vmask constant_speed, stop_on_slope, block_on_wall, slide_on_ceiling;
    capsule shape;
} slider;

/* One call's progress. */
typedef struct {
    vec2 motion, first_normal;
    vf across, last_across; /* the whole step's sideways motion, and that of the last sweep */
    vmask was_on_floor, rising, has_hit, blocked;
    vmask slides, keeps_speed; /* what the next hit may do */
} sliding;

LT_INLINE vec2 along_surface(vec2 v, vec2 normal) { return v2_fnma(v2_dot(v, normal), normal, v); }

LT_INLINE vec2 with_length(vec2 v, vf length)
{
    return v2_scale(vf_div(length, vf_max(v2_length(v), vf_set(1e-18f))), v);
}

LT_INLINE vmask is_negligible(const slider *b, vec2 v)
{
    return vf_lt(vf_max(vf_abs(v.x), vf_abs(v.y)), vf_mul(b->shape.pixel, vf_set(GODOT_EPSILON)));
}

LT_INLINE vmask is_within_margin(const slider *b, vec2 travel)
{
    vf most = vf_fma(b->shape.pixel, vf_set(GODOT_EPSILON), b->shape.margin);
    return vf_le(v2_dot(travel, travel), vf_mul(most, most));
}

/* Keep the travel along the motion, so that being pushed out of a slope is no slide down it. */
LT_INLINE void cancel_drift(const slider *b, swept *s, vec2 motion, vmask lanes)
{
    vf length = v2_length(motion), pixel = b->shape.pixel;
    vf most = vf_fma(pixel, vf_set(1e-3f), b->shape.margin);
    most = vf_select(s->hit, vf_fma(length, s->uncertain, most), most);
    vf inverse = vf_select(vf_gt(length, vf_mul(pixel, vf_set(GODOT_EPSILON))),
                           vf_div(vf_set(1.0f), vf_max(length, vf_set(1e-18f))), vf_zero());
    vec2 way = v2_scale(inverse, motion), kept = v2_scale(v2_dot(s->travel, way), way);
    vec2 drift = v2_sub(s->travel, kept);
    lanes = vm_and(lanes,
                   vm_and(vf_le(s->depth, most), vf_lt(v2_dot(drift, drift), vf_mul(most, most))));
    s->travel = v2_select(lanes, kept, s->travel);
    s->remainder = v2_select(lanes, v2_sub(motion, kept), s->remainder);
}

LT_INLINE void note_hit(slider *b, sliding *m, const swept *s)
{
    vmask floor = vm_and(s->hit, vf_ge(s->normal.y, b->floor_cosine));
    vmask rest = vm_and_not(s->hit, floor);
    vmask ceiling = vm_and(rest, vf_ge(vf_neg(s->normal.y), b->floor_cosine));
    vmask wall = vm_and_not(rest, ceiling);
    b->on_floor = vm_or(b->on_floor, floor);
    b->on_ceiling = vm_or(b->on_ceiling, ceiling);
    b->on_wall = vm_or(b->on_wall, wall);
    b->floor_normal = v2_select(floor, s->normal, b->floor_normal);
    b->wall_normal = v2_select(wall, s->normal, b->wall_normal);
    m->first_normal = v2_select(m->has_hit, m->first_normal, s->normal);
    m->has_hit = vm_or(m->has_hit, s->hit);
}

LT_INLINE vmask may_snap(const slider *b, const sliding *m)
{
    return vm_and_not(m->was_on_floor, vm_or(b->on_floor, m->rising));
}

/* What is left of the motion in the lanes that neither stop nor meet a wall head on. */
LT_INLINE vec2 deflect(slider *b, sliding *m, const swept *s, vmask lanes)
{
    vec2 slid = along_surface(s->remainder, s->normal), motion = s->remainder;
    vmask uphill = vm_and(vm_and(vm_and(lanes, b->constant_speed), m->keeps_speed),
                          vm_and_not(b->on_floor, vm_or(b->on_wall, b->on_ceiling)));
    uphill =
        vm_and(vm_and(uphill, m->was_on_floor), vf_lt(v2_dot(m->motion, s->normal), vf_zero()));
    vmask bumps = vm_and_not(vm_and(b->on_ceiling, m->rising), b->slide_on_ceiling);
    lanes = vm_and_not(lanes, uphill);
    vmask slides = vm_and_not(vm_and(lanes, vm_or(m->slides, vm_not(b->on_floor))), bumps);
    vmask onward = vf_gt(v2_dot(slid, b->velocity), vf_zero());
    motion = v2_select(slides, v2_select(onward, slid, v2_zero()), motion);
    if (vm_any(uphill)) {
        vf left = vf_sub(vf_sub(vf_abs(m->across), vf_abs(s->travel.x)), vf_abs(m->last_across));
        motion = v2_select(uphill, with_length(slid, left), motion);
        m->keeps_speed = vm_and_not(m->keeps_speed, uphill);
    }
    if (vm_any(vm_and(lanes, b->on_ceiling))) {
        vec2 under = v2_select(m->rising, along_surface(b->velocity, s->normal),
                               (vec2){vf_zero(), b->velocity.y});
        vmask glances = vm_and(slides, vm_and(b->slide_on_ceiling, b->on_ceiling));
        b->velocity = v2_select(glances, under, b->velocity);
        bumps = vm_and(bumps, lanes);
        b->velocity.y = vf_select(bumps, vf_zero(), b->velocity.y);
        motion.y = vf_select(bumps, vf_zero(), motion.y);
    }
    return motion;
}

/* Answer a hit, and return the lanes that go on. */
LT_INLINE vmask respond(slider *b, sliding *m, const swept *s)
{
    note_hit(b, m, s);
    vmask drops = vf_lt(vf_abs(b->velocity.x), vf_mul(b->velocity.y, vf_set(-0.01f)));
    vmask lands = vm_and(vm_and(s->hit, drops), vm_and(b->on_floor, b->stop_on_slope));
    vmask on = vm_and_not(s->hit, vm_or(lands, is_negligible(b, s->remainder)));
    vmask head_on = vm_and(vm_and(on, vm_and(b->block_on_wall, b->on_wall)),
                           vf_le(vf_mul(m->across, s->normal.x), vf_zero()));
    vmask blocked = vm_and(head_on, may_snap(b, m)), stops = vm_or(lands, blocked);
    m->blocked = vm_or(m->blocked, blocked);
    b->velocity = v2_select(stops, v2_zero(), b->velocity);
    b->position = v2_select(vm_and(stops, is_within_margin(b, s->travel)),
                            v2_sub(b->position, s->travel), b->position);

    vec2 up_or_down = along_surface((vec2){vf_zero(), s->remainder.y}, s->normal);
    vec2 motion = deflect(b, m, s, vm_and_not(on, head_on));
    motion = v2_select(vm_and_not(head_on, b->on_floor), up_or_down, motion);
    m->motion = v2_select(on, motion, m->motion);
    m->last_across = vf_select(on, s->travel.x, m->last_across);
    return vm_and_not(on, blocked);
}

LT_INLINE swept look_down(slider *b, vf length, vmask lanes)
{
    return sweep(&b->shape, b->position, (vec2){vf_zero(), vf_neg(vf_max(length, b->shape.margin))},
                 lanes);
}

/* Put these lanes on a floor within `length` below. For those that are `blocked`, a wall will do.
 */
static void snap(slider *b, vf length, vmask lanes, vmask blocked)
{
    swept s = look_down(b, length, lanes);
    vmask wall = vm_and(blocked, vf_lt(vf_neg(s.normal.y), b->floor_cosine));
    vmask found = vm_and(s.hit, vm_or(vf_ge(s.normal.y, b->floor_cosine), wall));
    vmask far = vf_gt(v2_dot(s.travel, s.travel), vf_mul(b->shape.margin, b->shape.margin));
    b->on_floor = vm_or(b->on_floor, found);
    b->floor_normal = v2_select(found, s.normal, b->floor_normal);
    b->position.y = vf_select(vm_and(found, far), vf_add(b->position.y, s.travel.y), b->position.y);
}

/* At a constant speed, a body that has run off a slope goes back and moves along it. */
LT_INLINE vmask follow_slope(slider *b, sliding *m, vec2 start, vec2 slope, vmask missed)
{
    vmask lanes = vm_and(vm_and(missed, b->constant_speed), may_snap(b, m));
    if (!vm_any(lanes)) {
        return lanes;
    }
    swept s = look_down(b, b->snap_length, lanes);
    lanes = vm_and(s.hit, vf_ge(s.normal.y, b->floor_cosine));
    b->position = v2_select(lanes, start, b->position);
    vec2 along = with_length(along_surface(m->motion, slope), vf_abs(m->across));
    m->motion = v2_select(lanes, along, m->motion);
    m->slides = vm_or(m->slides, lanes);
    return lanes;
}

LT_INLINE void settle_velocity(slider *b, const sliding *m)
{
    vmask leans = vm_and(vm_and_not(b->on_wall, vm_or(b->on_floor, b->on_ceiling)),
                         vf_lt(vf_mul(m->across, m->first_normal.x), vf_zero()));
    vf x = along_surface(b->velocity, m->first_normal).x;
    x = vf_select(vf_lt(vf_mul(m->across, x), vf_zero()), vf_zero(), x);
    b->velocity.x = vf_select(leans, x, b->velocity.x);
    b->velocity.y = vf_select(vm_and_not(b->on_floor, m->rising), vf_zero(), b->velocity.y);
}

/* Lanes that are not `active` stay where they are. */
static void move_and_slide(slider *b, vf h, vmask active)
{
    vec2 motion = v2_select(active, v2_scale(h, b->velocity), v2_zero());
    vec2 start = b->position, slope = b->floor_normal;
    sliding m = {.motion = motion,
                 .across = motion.x,
                 .was_on_floor = vm_and(active, b->on_floor),
                 .rising = vf_gt(b->velocity.y, vf_zero()),
                 .slides = vm_not(b->stop_on_slope),
                 .keeps_speed = vm_not(b->stop_on_slope)};
    vf path = vf_add(v2_length(motion), vf_select(b->constant_speed, vf_abs(motion.x), vf_zero()));
    vf spare =
        vf_fma(b->shape.margin, vf_set(MAX_SLIDES + 2), vf_add(b->shape.pixel, b->snap_length));
    find_near(&b->shape, start, vf_add(path, spare));
    b->on_floor = b->on_wall = b->on_ceiling = vm_none();
    b->floor_normal = v2_zero();

    for (int i = 0; i < MAX_SLIDES && vm_any(active); i++) {
        swept s = sweep(&b->shape, b->position, m.motion, active);
        if (i == 0) {
            cancel_drift(b, &s, m.motion, b->stop_on_slope);
        }
        b->position = v2_select(active, v2_add(b->position, s.travel), b->position);
        vmask missed = vm_and_not(active, s.hit);
        active = vm_any(s.hit) ? respond(b, &m, &s) : vm_none();
        if (i == 0) {
            active = vm_or(active, follow_slope(b, &m, start, slope, missed));
        }
        m.keeps_speed = vm_not(vm_or(m.keeps_speed, m.slides));
        m.slides = vm_all();
        active = vm_and_not(active, is_negligible(b, m.motion));
    }
    if (vm_any(may_snap(b, &m))) {
        snap(b, b->snap_length, may_snap(b, &m), m.blocked);
    }
    settle_velocity(b, &m);
}

#endif
