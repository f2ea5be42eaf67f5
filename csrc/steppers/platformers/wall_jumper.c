/* Shinjingi's Jump, Move and WallInteractor scripts, which run in that order. Their tests for
 * equality are exact, as in the original. */
#include "steppers/platformers/tables.h"

#define ROUND false

/* clang-format off */
#define PARAMS(X) \
    X(max_speed, "m/s", LT_REAL, 4, 0, 1000, ALL, "Running speed.") \
    X(acceleration, "m/s^2", LT_REAL, 35, 0, 1e6, ALL, "On the ground.") \
    X(air_acceleration, "m/s^2", LT_REAL, 20, 0, 1e6, ALL, "In the air.") \
    X(jump_height, "m", LT_REAL, 3, 0, 1e4, ALL, "The height that the jump would reach at a gravity scale of 1.") \
    X(true_jump_height, "1", LT_SWITCH, 0, 0, 1, ALL, "Allow for rising_gravity in the jump's speed, as later versions do.") \
    X(air_jumps, "1", LT_WHOLE, 0, 0, 1000, ALL, "Further jumps before landing.") \
    X(rising_gravity, "1", LT_REAL, 1.7, 0, 1e3, ALL, "Gravity scale while rising with the button held.") \
    X(falling_gravity, "1", LT_REAL, 3, 0, 1e3, ALL, "Gravity scale while falling, or with the button up.") \
    X(coyote_time, "s", LT_REAL, 0.2, 0, 100, ALL, "How long after leaving the ground a jump still works.") \
    X(jump_buffer_time, "s", LT_REAL, 0.2, 0, 100, ALL, "How long a press waits for a chance to jump.") \
    X(wall_slide_speed, "m/s", LT_REAL, 2, 0, 1000, ALL, "Cap on the fall along a wall, before the step's gravity.") \
    X(wall_stick_time, "s", LT_REAL, 0.25, 0, 100, ALL, "How long pushing away from a wall is resisted.") \
    X(climb_x, "m/s", LT_REAL, 4, 0, 1000, ALL, "Outward speed of a wall jump with the stick toward the wall.") \
    X(climb_y, "m/s", LT_REAL, 12, -1000, 1000, ALL, "Its upward speed.") \
    X(bounce_x, "m/s", LT_REAL, 10.7, 0, 1000, ALL, "Outward speed of a wall jump with the stick centred.") \
    X(bounce_y, "m/s", LT_REAL, 10, -1000, 1000, ALL, "Its upward speed.") \
    X(leap_x, "m/s", LT_REAL, 14, 0, 1000, ALL, "Outward speed of a wall jump with the stick anywhere else.") \
    X(leap_y, "m/s", LT_REAL, 12, -1000, 1000, ALL, "Its upward speed.") \
    X(lockout_time, "s", LT_REAL, 0, 0, 100, ALL, "After a wall jump, the stick neither steers nor brakes for this long. The original has none.") \
    X(ground_drag, "m/s", LT_REAL, 0, 0, 1000, ALL, "Taken off max_speed in contact, as the script does with the terrain material's friction.") \
    X(friction, "1", LT_REAL, 0, 0, 1e9, ALL, "The body's friction.") \
    X(width, "m", LT_REAL, 1, 0.1, 100, ALL, "The box's width.") \
    X(height, "m", LT_REAL, 0.98, 0.1, 100, ALL, "Its height.") \
    PLAYER_PARAMS(X)

#define METRICS(X) \
    X(wall_jump_gain, "m", ALL, "Height gained per wall jump", LT_SIGNED) \
    X(wall_jumps, "1", ALL, "Wall jumps") \
    PLAYER_METRICS(X)

#define TRACES(X) \
    PLAYER_TRACES(X) \
    X(on_ground, "1", 1, "On the ground") \
    X(on_wall, "1", 1, "On a wall") \
    X(wall_jumping, "1", 1, "Wall jumping") \
    X(gravity_scale, "1", 1, "Gravity scale")
/* clang-format on */

enum { METRICS(LT_METRIC_ID) };
enum { TRACES(LT_TRACE_ID) };

typedef struct {
    PARAMS(LT_PARAM_LANES)
} params;

#include "steppers/platformers/player.h"

#define FACING 0.9f /* a normal's share along an axis that makes it ground or wall */

typedef struct {
    vf jump_speed;
    vf gravity_scale, air_jumps_used, coyote, buffer, stick, lockout;
    vmask jumping, wall_jumping, was_on_wall;

    vmask on_ground, on_wall, in_contact;
    vf normal_x;
    int known;
    vf colliders[MOST_TOUCHES]; /* those last reported; they are numbered from 1 */

    vmask off_wall; /* in a wall jump whose gain is still to be counted */
    vf left_wall_at, gain, gains, wall_jumps;
} jumper_state;

typedef struct {
    jumper_state j;
    player player;
} jumper;

LT_INLINE vmask run_jump(jumper_state *j, player *pl, pad input)
{
    const params *p = &pl->p;
    vf h = vf_set(pl->h), zero = vf_zero(), rise = pl->body.velocity.y;
    vmask resting = vm_and_not(j->on_ground, vf_differs(rise, zero));
    j->air_jumps_used = vf_select(resting, zero, j->air_jumps_used);
    j->coyote = vf_select(resting, p->coyote_time, vf_sub(j->coyote, h));
    j->jumping = vm_and_not(j->jumping, resting);
    j->buffer = vf_select(input.pressed, p->jump_buffer_time, vf_max(vf_sub(j->buffer, h), zero));

    /* The original asks only its timers, so a time of 0 stops all jumping there. */
    vmask in_air = vm_and(j->jumping, vf_lt(j->air_jumps_used, p->air_jumps));
    vmask may = vm_or(vm_or(resting, vf_gt(j->coyote, zero)), in_air);
    vmask jumps = vm_and(vm_or(input.pressed, vf_gt(j->buffer, zero)), may);
    if (vm_any(jumps)) {
        j->air_jumps_used = vf_add(j->air_jumps_used, vf_count(vm_and(jumps, j->jumping)));
        j->coyote = vf_select(jumps, zero, j->coyote);
        j->buffer = vf_select(jumps, zero, j->buffer);
        j->jumping = vm_or(j->jumping, jumps);
        pl->body.velocity.y = vf_select(jumps, vf_max(rise, j->jump_speed), rise);
    }
    /* The scale goes by the speed before the jump, so a take-off has a scale of 1. */
    vf held_scale = vf_select(vf_gt(rise, zero), p->rising_gravity, vf_set(1.0f));
    j->gravity_scale =
        vf_select(vm_and(input.held, vf_ge(rise, zero)), held_scale, p->falling_gravity);
    return jumps;
}

LT_INLINE void run_move(jumper_state *j, player *pl, pad input)
{
    const params *p = &pl->p;
    vf h = vf_set(pl->h), zero = vf_zero(), now = pl->body.velocity.x;
    vf top = vf_max(vf_sub(p->max_speed, vf_select(j->in_contact, p->ground_drag, zero)), zero);
    vf most = vf_mul(h, vf_select(j->on_ground, p->acceleration, p->air_acceleration));
    vf next = vf_clamp(vf_mul(input.move, top), vf_sub(now, most), vf_add(now, most));
    next = vf_select(vf_gt(j->lockout, vf_set(1e-5f)), now, next);
    j->lockout = vf_sub(j->lockout, h);

    vmask clinging = vm_and_not(j->on_wall, vm_or(j->on_ground, j->wall_jumping));
    vmask stuck = vm_and(clinging, vf_gt(j->stick, zero));
    vmask pulling = vm_and_not(stuck, vf_differs(input.move, j->normal_x));
    j->stick =
        vf_select(pulling, vf_sub(j->stick, h), vf_select(clinging, p->wall_stick_time, j->stick));
    pl->body.velocity.x = vf_select(stuck, zero, next);
}

LT_INLINE vmask run_wall(jumper_state *j, player *pl, pad input)
{
    const params *p = &pl->p;
    vec2 *v = &pl->body.velocity;
    v->y = vf_select(j->on_wall, vf_max(v->y, vf_neg(p->wall_slide_speed)), v->y);
    vmask stopped = vm_and_not(j->on_wall, vf_differs(v->x, vf_zero()));
    j->wall_jumping = vm_and_not(j->wall_jumping, vm_or(j->on_ground, stopped));

    vmask jumps = vm_and(input.pressed, j->was_on_wall);
    j->was_on_wall = vm_and_not(j->on_wall, j->on_ground);
    if (vm_any(jumps)) {
        vec2 kind = v2_select(vf_differs(input.move, vf_zero()), (vec2){p->leap_x, p->leap_y},
                              (vec2){p->bounce_x, p->bounce_y});
        kind = v2_select(vf_differs(input.move, vf_neg(j->normal_x)), kind,
                         (vec2){p->climb_x, p->climb_y});
        *v = v2_select(jumps, (vec2){vf_mul(kind.x, j->normal_x), kind.y}, *v);
        j->wall_jumping = vm_or(j->wall_jumping, jumps);
        j->lockout = vf_select(jumps, p->lockout_time, j->lockout);
    }
    return jumps;
}

/* The collision callbacks. Returns the lanes in which a contact began. */
LT_INLINE vmask report_contacts(jumper_state *j, flat_body *body)
{
    const touches *now = &body->touching;
    vmask ended = vm_none(), began = vm_none();
    for (int i = 0; i < j->known; i++) {
        vmask gone = vf_is_on(j->colliders[i]);
        for (int t = 0; t < now->count; t++) {
            gone = vm_and(gone, vf_differs(j->colliders[i], now->at[t].collider));
        }
        ended = vm_or(ended, gone);
    }
    j->on_ground = vm_and_not(j->on_ground, ended);
    j->on_wall = vm_and_not(j->on_wall, ended);
    j->in_contact = vm_and_not(j->in_contact, ended);

    for (const touch *t = now->at; t < now->at + now->count; t++) {
        vmask fresh = t->on, wall = vf_ge(vf_abs(t->apart.normal.x), vf_set(FACING));
        for (int i = 0; i < j->known; i++) {
            fresh = vm_and(fresh, vf_differs(j->colliders[i], t->collider));
        }
        j->in_contact = vm_or(j->in_contact, t->on);
        j->on_ground = vm_or(j->on_ground, vf_ge(t->apart.normal.y, vf_set(FACING)));
        j->on_wall = vm_or(vm_and_not(j->on_wall, t->on), wall);
        j->normal_x = vf_select(t->on, t->apart.normal.x, j->normal_x);
        vmask caught = vm_and(vm_and(fresh, wall), vm_and_not(j->wall_jumping, j->on_ground));
        body->velocity = v2_select(caught, v2_zero(), body->velocity);
        began = vm_or(began, fresh);
    }
    for (j->known = 0; j->known < now->count; j->known++) {
        j->colliders[j->known] = now->at[j->known].collider;
    }
    return began;
}

LT_INLINE void score_walls(jumper_state *j, player *pl, vmask jumped, vmask arrived,
                           vmask was_sliding)
{
    vmask sliding = vm_and(was_sliding, vm_and_not(j->on_wall, j->on_ground));
    pl->slide_speed =
        vf_max(pl->slide_speed, vf_select(sliding, vf_neg(pl->body.velocity.y), vf_zero()));
    j->off_wall = vm_or(j->off_wall, jumped);
    if (vm_any(j->off_wall)) {
        j->wall_jumps = vf_add(j->wall_jumps, vf_count(jumped));
        j->left_wall_at = vf_select(jumped, pl->before.y, j->left_wall_at);
        vmask over = vm_and(vm_and(j->off_wall, arrived), vm_or(j->on_wall, j->on_ground));
        j->gain = vf_add(j->gain,
                         vf_select(over, vf_sub(pl->body.position.y, j->left_wall_at), vf_zero()));
        j->gains = vf_add(j->gains, vf_count(over));
        j->off_wall = vm_and_not(j->off_wall, over);
    }
}

static void take_step(jumper_state *j, player *pl, size_t k)
{
    vf wall_side = vf_flip_sign(vf_set(-1.0f), j->normal_x);
    pad input = read_pad(pl, k, j->on_ground, j->on_wall, wall_side);
    vmask jumped = run_jump(j, pl, input);
    run_move(j, pl, input);
    vmask wall_jumped = run_wall(j, pl, input);
    fall_and_move(pl, j->gravity_scale);
    vmask arrived = report_contacts(j, &pl->body);

    /* A jump along a wall goes on while it rises. */
    vmask held_up = vm_or(j->on_ground, vm_and(j->on_wall, vf_le(pl->body.velocity.y, vf_zero())));
    score_step(pl, k, vm_or(jumped, wall_jumped), held_up);
    score_walls(j, pl, wall_jumped, arrived, j->was_on_wall);
    if (pl->tracing) {
        trace_player(pl, k);
        lanes_trace_flag(pl->lanes, TRACE_on_ground, k, j->on_ground);
        lanes_trace_flag(pl->lanes, TRACE_on_wall, k, j->on_wall);
        lanes_trace_flag(pl->lanes, TRACE_wall_jumping, k, j->wall_jumping);
        lanes_trace(pl->lanes, TRACE_gravity_scale, k, &j->gravity_scale);
    }
}

static void run_lanes(void *state, lt_lanes lanes)
{
    jumper_state *j = &((jumper *)state)->j;
    player *pl = &((jumper *)state)->player;
    const params *p = &pl->p;
    if (!player_init(pl, lanes)) {
        return;
    }
    memset(j, 0, sizeof *j);
    vf scale = vf_select(vf_is_on(p->true_jump_height), p->rising_gravity, vf_set(1.0f));
    j->jump_speed = vf_sqrt(vf_mul(vf_mul(vf_add(p->gravity, p->gravity), p->jump_height), scale));
    pl->body.friction = mixed_friction(pl, p->friction);

    for (size_t k = 0; k < pl->pilot.steps; k++) {
        take_step(j, pl, k);
        if (((k + 1) % STEPS_PER_CHECK == 0 || k + 1 == pl->pilot.steps) && !player_goes_on(pl)) {
            return;
        }
    }
    write_player(pl);
    lanes_write_metric(lanes, METRIC_wall_jumps, j->wall_jumps);
    /* A jump that never arrives has lost what it has fallen. */
    vf fallen = vf_min(vf_sub(pl->body.position.y, j->left_wall_at), vf_zero());
    lanes_write_metric(lanes, METRIC_wall_jump_gain,
                       vf_select(vf_is_on(j->gains), vf_div(j->gain, j->gains),
                                 vf_select(j->off_wall, fallen, vf_zero())));
}

static void run(const lt_tile *tile) { lanes_for_each(tile, sizeof(jumper), run_lanes); }

DEFINE_PLAYER(wall_jumper, run, PARAMS, METRICS, TRACES, PLAYER_TABLES);
