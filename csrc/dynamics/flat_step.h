/* Box2D's step, with continuous collision, for one body that never turns among static edges. */
#ifndef LT_FLAT_STEP_H
#define LT_FLAT_STEP_H

#include "geometry/flat/outline.h"

#define SLOP 0.005f            /* bodies rest this far inside each other's skin */
#define IMPACT_GAP (-3 * SLOP) /* a sweep stops here */
#define IMPACT_TOLERANCE (SLOP / 4)
#define LARGEST_CORRECTION 0.2f
#define VELOCITY_PASSES 8
#define MOST_IMPACTS 8
#define MOST_TOUCHES 3

typedef struct {
    vmask on;
    clearance apart;
    vf bend; /* 1 / (2 r) around a corner, else 0 */
    vf collider;
} touch;

/* In the level's order. Touches with the same normal count as one. */
typedef struct {
    int count;
    touch at[MOST_TOUCHES];
} touches;

typedef struct {
    const edge *edge;
    vmask lanes;
    clearance apart;
} candidate;

typedef struct {
    vec2 position, velocity;
    outline shape;
    vf friction, top_speed;
    touches touching; /* at the start of the last step, or at its last impact */
    neighbourhood level;

    /* The edges that the body may meet in what is left of the step. */
    int candidates;
    candidate candidate[MOST_NEARBY_EDGES];
} flat_body;

LT_INLINE void overwrite_touch(touch *t, vmask lanes, clearance apart, vf bend, vf collider)
{
    t->on = vm_or(t->on, lanes);
    t->apart = (clearance){v2_select(lanes, apart.normal, t->apart.normal),
                           vf_select(lanes, apart.gap, t->apart.gap)};
    t->bend = vf_select(lanes, bend, t->bend);
    t->collider = vf_select(lanes, collider, t->collider);
}

LT_INLINE void add_touch(touches *all, vmask lanes, clearance apart, vf bend, vf collider)
{
    for (int i = 0; i < MOST_TOUCHES; i++) {
        touch *t = &all->at[i];
        if (i == all->count) {
            t->on = vm_none();
            t->apart = (clearance){v2_zero(), vf_zero()};
            t->bend = t->collider = vf_zero();
            overwrite_touch(t, lanes, apart, bend, collider);
            all->count++;
            return;
        }
        vmask rival = i == MOST_TOUCHES - 1
                          ? t->on
                          : vf_gt(v2_dot(apart.normal, t->apart.normal), vf_set(0.99999f));
        vmask taken = vm_or(vm_not(t->on), vm_and(rival, vf_lt(apart.gap, t->apart.gap)));
        vmask placed = vm_or(rival, taken);
        overwrite_touch(t, vm_and(lanes, taken), apart, bend, collider);
        lanes = vm_and_not(lanes, placed);
        if (!vm_any(lanes)) {
            return;
        }
    }
}

/* Measure each candidate from where the body is now, and list what it touches in these lanes. */
LT_INLINE void measure(bool round, flat_body *b, vmask lanes, touches *found)
{
    for (candidate *c = b->candidate; c < b->candidate + b->candidates; c++) {
        c->apart = body_clearance(round, &b->shape, c->edge, b->position);
    }
    found->count = 0;
    vf corner = vf_div(vf_set(0.5f), b->shape.margin);
    for (const candidate *c = b->candidate; c < b->candidate + b->candidates; c++) {
        vmask at_end, on = vm_and(vm_and(lanes, c->lanes), vf_le(c->apart.gap, vf_zero()));
        if (!vm_any(on)) {
            continue;
        }
        on = vm_and_not(on, is_ghost(c->edge, c->apart.normal, &at_end));
        if (!round) {
            on = vm_and_not(on, is_behind(&b->shape, c->edge, v2_sub(b->position, c->edge->centre),
                                          c->apart.normal));
        }
        add_touch(found, on, c->apart, vf_select(at_end, corner, vf_zero()), c->edge->collider);
    }
}

/* Take the edges within `travel` of the body as its candidates, and measure them. */
LT_INLINE void survey(bool round, flat_body *b, vmask lanes, vf travel, touches *found)
{
    vec2 reach = v2_add(b->shape.reach, (vec2){travel, travel});
    look_around(&b->level, b->position, reach);
    LT_ASSERT(b->level.count <= MOST_NEARBY_EDGES);
    int count = 0;
    for (const edge *e = b->level.edges, *end = e + b->level.count; e < end; e++) {
        vmask close = vm_and(lanes, edge_in_reach(e, v2_sub(b->position, e->centre), reach));
        b->candidate[count].edge = e;
        b->candidate[count].lanes = close;
        count += vm_any(close); /* a branch here would be guessed wrong too often */
    }
    b->candidates = count;
    measure(round, b, lanes, found);
}

/* A touch that is not on has a zero normal, so it does nothing here. */
LT_INLINE vec2 solve_velocity(const touches *all, vec2 velocity, vf friction)
{
    LT_ASSERT(all->count >= 0 && all->count <= MOST_TOUCHES);
    vf pressure[MOST_TOUCHES], drag[MOST_TOUCHES];
    for (int i = 0; i < MOST_TOUCHES; i++) {
        pressure[i] = drag[i] = vf_zero();
    }
    vmask going = vm_all();
    for (int pass = 0; pass < VELOCITY_PASSES; pass++) {
        vec2 before = velocity;
        for (int i = 0; i < all->count; i++) {
            vec2 normal = all->at[i].apart.normal, tangent = v2_left(normal);
            vf relief = vf_min(v2_dot(velocity, normal), pressure[i]);
            pressure[i] = vf_sub(pressure[i], relief);
            vf wanted =
                vf_limit(vf_sub(drag[i], v2_dot(velocity, tangent)), vf_mul(friction, pressure[i]));
            velocity = v2_fma(vf_sub(wanted, drag[i]), tangent, v2_fnma(relief, normal, velocity));
            drag[i] = wanted;
        }
        if (all->count < 2) {
            break;
        }
        /* One pass is exact for one touch, and more have nothing to do once a pass is idle. */
        velocity = v2_select(going, velocity, before);
        vec2 change = v2_sub(velocity, before);
        going = vm_and(all->at[1].on, vf_gt(v2_dot(change, change), vf_set(1e-12f)));
        if (!vm_any(going)) {
            break;
        }
    }
    return velocity;
}

/* Lengthen `move`, made since the touches were found, to undo a `share` of their overlap in each
 * pass, until none is deeper than `deepest`. A box has two points on a face, and each pushes. */
LT_INLINE vec2 push_out(bool round, const touches *all, vec2 move, float share, float deepest,
                        int passes)
{
    vmask going = vm_all();
    for (int pass = 0; pass < passes && vm_any(going); pass++) {
        vf least = vf_zero();
        for (const touch *t = all->at; t < all->at + all->count; t++) {
            for (int point = 0; point < (round ? 1 : 2); point++) {
                vf gap = vf_add(t->apart.gap, v2_dot(move, t->apart.normal));
                if (round) {
                    vf aside = v2_dot(move, v2_left(t->apart.normal));
                    gap = vf_fma(vf_mul(aside, aside), t->bend, gap);
                }
                vf push = vf_clamp(vf_mul(vf_set(share), vf_add(gap, vf_set(SLOP))),
                                   vf_set(-LARGEST_CORRECTION), vf_zero());
                move = v2_fnma(vf_select(going, push, vf_zero()), t->apart.normal, move);
                least = vf_min(least, gap);
            }
        }
        going = vm_and(going, vf_lt(least, vf_set(deepest)));
    }
    return move;
}

/* The share of `move` after which the gap to a candidate first closes to `target`; 1 if none does.
 * `shift` is how far the body has been moved since the survey. */
LT_INLINE vf first_impact(bool round, const flat_body *b, vec2 shift, vec2 move, float target,
                          vmask lanes)
{
    vf earliest = vf_set(1.0f), arrived = vf_set(target + IMPACT_TOLERANCE);
    vf passed = vf_set(target - IMPACT_TOLERANCE);
    for (const candidate *c = b->candidate; c < b->candidate + b->candidates; c++) {
        /* The gap is convex along a line, so its tangent rules most edges out, and never leads
         * past the impact. */
        vf gap = vf_add(c->apart.gap, v2_dot(shift, c->apart.normal)), at = vf_zero();
        vf closing = v2_dot(move, c->apart.normal);
        vmask going = vm_or(vf_lt(gap, arrived), vf_lt(vf_add(gap, closing), passed));
        going = vm_and(going, vm_and(lanes, c->lanes));
        for (int turn = 0; vm_any(going); turn++) {
            vf further = vf_sub(at, vf_div(vf_sub(gap, vf_set(target)), closing));
            at = vf_select(vm_and_not(going, vf_lt(gap, arrived)), further, at);
            clearance apart =
                body_clearance(round, &b->shape, c->edge, v2_fma(at, move, b->position));
            gap = apart.gap;
            closing = v2_dot(move, apart.normal);
            vmask hit = turn < 12 ? vm_and(going, vf_lt(gap, arrived)) : going;
            earliest = vf_select(hit, vf_min(earliest, at), earliest);
            going = vm_and(vm_and_not(going, hit),
                           vf_lt(vf_fma(vf_sub(vf_set(1.0f), at), closing, gap), passed));
        }
    }
    return earliest;
}

LT_INLINE vec2 cap_speed(vec2 velocity, vf top)
{
    vf speed2 = v2_dot(velocity, velocity);
    vmask over = vf_gt(speed2, vf_mul(top, top));
    return vm_any(over)
               ? v2_scale(vf_select(over, vf_div(top, vf_sqrt(speed2)), vf_set(1.0f)), velocity)
               : velocity;
}

/* As far as the body can go in a time, push-out included. Contacts never speed it up. */
LT_INLINE vf longest_travel(const flat_body *b, vf seconds)
{
    vf speed = vf_min(vf_add(vf_abs(b->velocity.x), vf_abs(b->velocity.y)), b->top_speed);
    return vf_fma(speed, seconds, vf_set(0.1f));
}

static void replace_touches(touches *all, vmask lanes, const touches *found)
{
    for (int i = 0; i < all->count || i < found->count; i++) {
        touch *t = &all->at[i];
        if (i >= all->count) {
            memset(t, 0, sizeof *t);
        }
        overwrite_touch(t, lanes, (clearance){v2_zero(), vf_zero()}, vf_zero(), vf_zero());
        t->on = vm_and_not(t->on, lanes);
        if (i < found->count) {
            const touch *other = &found->at[i];
            overwrite_touch(t, other->on, other->apart, other->bend, other->collider);
        }
    }
    all->count = found->count > all->count ? found->count : all->count;
}

LT_INLINE void flat_fall(flat_body *b, vf gravity, vf gravity_scale, float h)
{
    b->velocity.y = vf_fnma(vf_mul(gravity, vf_set(h)), gravity_scale, b->velocity.y);
}

/* The rest of the step, after flat_fall. */
LT_INLINE void flat_step(bool round, flat_body *b, float h)
{
    vf seconds = vf_set(h);
    survey(round, b, vm_all(), longest_travel(b, seconds), &b->touching);
    b->velocity = cap_speed(solve_velocity(&b->touching, b->velocity, b->friction), b->top_speed);
    vec2 move = push_out(round, &b->touching, v2_scale(seconds, b->velocity), 0.2f, -3 * SLOP, 3);

    vmask lanes = vm_all();
    vec2 shift = v2_zero();
    for (int impacts = 0;; impacts++) {
        vf at = first_impact(round, b, shift, move, IMPACT_GAP, lanes);
        b->position = v2_select(lanes, v2_fma(at, move, b->position), b->position);
        lanes = vf_lt(at, vf_set(1.0f));
        /* A body that is still hitting things stays where it is, so it passes through nothing. */
        if (!vm_any(lanes) || impacts == MOST_IMPACTS) {
            return;
        }
        touches found;
        seconds = vf_fnma(at, seconds, seconds);
        measure(round, b, lanes, &found);
        replace_touches(&b->touching, lanes, &found);
        shift = push_out(round, &found, v2_zero(), 0.75f, -1.5f * SLOP, 20);
        b->position = v2_add(b->position, shift);
        b->velocity = solve_velocity(&found, b->velocity, b->friction);
        move = v2_scale(seconds, b->velocity);
    }
}

#endif
