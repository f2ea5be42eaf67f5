/* Bardent's slope controller: rays find the slope, and the script sets the velocity along it. */
#include "steppers/platformers/tables.h"

#define ROUND true

/* clang-format off */
#define PARAMS(X) \
    X(speed, "m/s", LT_REAL, 10, 0, 1000, ALL, "Running speed.") \
    X(jump_impulse, "N s", LT_REAL, 30, 0, 1e6, ALL, "The jump's impulse.") \
    X(mass, "kg", LT_REAL, 1, 1e-3, 1e6, ALL, "It only divides the jump's impulse.") \
    X(gravity_scale, "1", LT_REAL, 9, 0, 1e3, ALL, "The Rigidbody's gravity scale.") \
    X(max_slope_angle, "degree", LT_REAL, 50, 0, 90, ALL, "Steeper ground cannot be walked on or jumped from.") \
    X(slope_check_distance, "m", LT_REAL, 0.6, 0, 100, ALL, "Length of the rays from the capsule's lowest point.") \
    X(ground_check_radius, "m", LT_REAL, 0.38, 0, 100, ALL, "Radius of the circle that looks for ground.") \
    X(ground_check_offset, "m", LT_REAL, -0.623, -100, 100, ALL, "Height of its centre above the body's.") \
    X(ground_snap, "m", LT_REAL, 0, 0, 100, ALL, "Pull a walking body down to ground this near. The original has none.") \
    X(moving_friction, "1", LT_REAL, 0, 0, 1e9, ALL, "The body's friction, except when it stands on a slope.") \
    X(standing_friction, "1", LT_REAL, 1e5, 0, 1e9, ALL, "Its friction when it does.") \
    X(width, "m", LT_REAL, 0.8, 0.1, 100, ALL, "The capsule's width.") \
    X(height, "m", LT_REAL, 1.85, 0.1, 100, ALL, "Its height; never less than its width.") \
    PLAYER_PARAMS(X)

#define METRICS(X) \
    X(bounce_height, "m", ALL, "Bounce height") \
    X(bounce_time, "s", ALL, "Time in the air without a jump") \
    X(speed_kept, "1", ALL, "Share of the speed kept on slopes", LT_SIGNED) \
    X(drift, "m", ALL, "Drift while standing") \
    X(steepest_slope, "degree", ALL, "Steepest slope climbed") \
    PLAYER_METRICS(X)

#define TRACES(X) \
    PLAYER_TRACES(X) \
    X(grounded, "1", 1, "Grounded") \
    X(on_slope, "1", 1, "On a slope") \
    X(walkable, "1", 1, "Walkable") \
    X(jumping, "1", 1, "Jumping") \
    X(full_friction, "1", 1, "Standing friction in use") \
    X(down_angle, "degree", 1, "Slope under the down ray") \
    X(side_angle, "degree", 1, "Slope at the side rays")
/* clang-format on */

enum { METRICS(LT_METRIC_ID) };
enum { TRACES(LT_TRACE_ID) };

typedef struct {
    PARAMS(LT_PARAM_LANES)
} params;

#include "steppers/platformers/player.h"

#include "steppers/platformers/feelers.h"

/* A slope is kept as the y of its normal, the cosine of its angle. */
typedef struct {
    feelers feelers;
    vf steepest_allowed, jump_speed, moving_friction, standing_friction;
    bool snaps;

    vf facing, side_slope, down_slope;
    vec2 uphill; /* the ground's tangent, to the right */
    vmask grounded, on_slope, walkable, jumping, can_jump, full_friction;

    vmask was_in_contact, has_landed;
    vf left_at, bounce_height, steepest_climbed;
    vsum bounce_steps, drift, slope_speed, slope_steps;
} walker_state;

typedef struct {
    walker_state w;
    player player;
} walker;

static void walker_init(walker_state *w, const player *pl)
{
    const params *p = &pl->p;
    memset(w, 0, sizeof *w);
    w->feelers = make_feelers(p, &pl->body.shape);
    for (int lane = 0; lane < LT_LANES; lane++) {
        /* A slope of exactly the greatest angle must pass, however it was rounded. */
        vf_put(&w->steepest_allowed, lane, cos(vf_get(&p->max_slope_angle, lane) / DEGREES) - 1e-6);
    }
    w->jump_speed = vf_div(p->jump_impulse, p->mass);
    w->moving_friction = mixed_friction(pl, p->moving_friction);
    w->standing_friction = mixed_friction(pl, p->standing_friction);
    w->snaps = vm_any(vf_is_on(p->ground_snap));
    w->facing = vf_set(pl->start->facing);
    w->down_slope = w->steepest_climbed = vf_set(1.0f);
}

LT_INLINE void check_ground(walker_state *w, flat_body *body)
{
    feeling felt = feel(&w->feelers, body);
    w->grounded = felt.ground;
    w->jumping = vm_and(w->jumping, vf_gt(body->velocity.y, vf_zero()));
    vmask firm =
        vm_and(vm_and_not(w->grounded, w->jumping), vf_ge(w->down_slope, w->steepest_allowed));
    w->can_jump = vm_or(w->can_jump, firm);

    vmask right_first =
        vm_and(felt.right.hit, vm_or(vf_gt(w->facing, vf_zero()), vm_not(felt.left.hit)));
    w->side_slope = vf_select(right_first, felt.right.normal.y, felt.left.normal.y);
    w->on_slope = vm_or(felt.left.hit, felt.right.hit);

    vf slope = vf_select(felt.down.hit, felt.down.normal.y, w->down_slope);
    w->on_slope = vm_or(w->on_slope, vf_differs(slope, w->down_slope));
    w->down_slope = slope;
    w->uphill =
        v2_select(felt.down.hit, (vec2){felt.down.normal.y, vf_neg(felt.down.normal.x)}, w->uphill);
    w->walkable = vf_ge(vf_min(w->down_slope, w->side_slope), w->steepest_allowed);
}

/* Returns the lanes that walk along a slope. */
LT_INLINE vmask set_velocity(walker_state *w, flat_body *body, vf run)
{
    vmask walking = vm_and_not(w->grounded, w->jumping), level = vm_and_not(walking, w->on_slope);
    vmask sloping = vm_and(walking, vm_and(w->on_slope, w->walkable));
    vec2 v = body->velocity;
    v.x = vf_select(vm_or(level, vm_not(w->grounded)), run, v.x);
    v.y = vf_select(level, vf_zero(), v.y);
    body->velocity = v2_select(sloping, v2_scale(run, w->uphill), v);
    return sloping;
}

/* Put a body that has walked off the ground back on it, moving along it at the same speed. */
static void snap_to_ground(const walker_state *w, player *pl)
{
    flat_body *body = &pl->body;
    vmask lanes = vm_and(vm_and_not(w->grounded, w->jumping),
                         vm_and(w->walkable, vf_is_on(pl->p.ground_snap)));
    touches found;
    survey(ROUND, body, lanes, pl->p.ground_snap, &found);
    lanes = found.count ? vm_and_not(lanes, found.at[0].on) : lanes;
    vec2 from = body->position, down = {vf_zero(), vf_neg(pl->p.ground_snap)};
    vf at = first_impact(ROUND, body, v2_zero(), down, -SLOP, lanes);
    lanes = vf_lt(at, vf_set(1.0f));
    if (!vm_any(lanes)) {
        return;
    }
    body->position = v2_select(lanes, v2_fma(at, down, from), from);
    survey(ROUND, body, lanes, vf_zero(), &found);
    vec2 normal = found.count ? found.at[0].apart.normal : v2_zero();
    lanes = vm_and(lanes, vf_ge(normal.y, vf_max(w->steepest_allowed, vf_set(0.01f))));
    vec2 along = v2_scale(vf_flip_sign(v2_length(body->velocity), body->velocity.x),
                          (vec2){normal.y, vf_neg(normal.x)});
    body->position = v2_select(lanes, body->position, from);
    body->velocity = v2_select(lanes, along, body->velocity);
    pl->in_contact = vm_or(pl->in_contact, lanes);
}

LT_INLINE void score_walk(walker_state *w, player *pl, vmask sloping)
{
    vec2 position = pl->body.position, moved = v2_sub(position, pl->before);
    vf input = pl->input.move, length = v2_length(moved);
    vmask running = vf_differs(input, vf_zero());

    /* A contact is reported for the step that leaves it too, so a flight starts where that began.
     */
    w->has_landed = vm_or(w->has_landed, pl->in_contact);
    w->left_at = vf_select(pl->in_contact, pl->before.y, w->left_at);
    vmask bouncing = vm_and_not(w->has_landed, vm_or(pl->in_contact, pl->path.in_jump));
    w->bounce_height =
        vf_max(w->bounce_height, vf_select(bouncing, vf_sub(position.y, w->left_at), vf_zero()));
    w->bounce_steps.recent = vf_add(w->bounce_steps.recent, vf_count(bouncing));

    vmask settled = vm_and_not(vm_and(pl->in_contact, w->was_in_contact), pl->path.in_jump);
    w->was_in_contact = pl->in_contact;
    w->drift.recent =
        vf_add(w->drift.recent, vf_select(vm_and_not(settled, running), length, vf_zero()));
    vmask sliding = vm_and(vm_and_not(settled, w->walkable), vf_lt(moved.y, vf_zero()));
    pl->slide_speed =
        vf_max(pl->slide_speed, vf_select(sliding, vf_mul(length, vf_set(pl->rate)), vf_zero()));

    vmask driven =
        vm_and(vm_and(sloping, running), vm_and(settled, vf_lt(w->down_slope, vf_set(1.0f))));
    vf progress = vf_flip_sign(v2_dot(moved, w->uphill), input);
    w->slope_speed.recent = vf_add(w->slope_speed.recent, vf_select(driven, progress, vf_zero()));
    w->slope_steps.recent =
        vf_add(w->slope_steps.recent, vf_select(driven, vf_abs(input), vf_zero()));
    vmask climbing = vm_and(
        driven, vm_and(vf_gt(moved.y, vf_zero()), vf_gt(vf_mul(input, w->uphill.y), vf_zero())));
    w->steepest_climbed =
        vf_select(climbing, vf_min(w->steepest_climbed, w->down_slope), w->steepest_climbed);
}

static vf angle_of(vf slope)
{
    for (int lane = 0; lane < LT_LANES; lane++) {
        vf_put(&slope, lane, acos(vf_get(&slope, lane)) * DEGREES);
    }
    return slope;
}

static void trace(const walker_state *w, const player *pl, size_t k)
{
    vf down = angle_of(w->down_slope), side = angle_of(w->side_slope);
    trace_player(pl, k);
    lanes_trace_flag(pl->lanes, TRACE_grounded, k, w->grounded);
    lanes_trace_flag(pl->lanes, TRACE_on_slope, k, w->on_slope);
    lanes_trace_flag(pl->lanes, TRACE_walkable, k, w->walkable);
    lanes_trace_flag(pl->lanes, TRACE_jumping, k, w->jumping);
    lanes_trace_flag(pl->lanes, TRACE_full_friction, k, w->full_friction);
    lanes_trace(pl->lanes, TRACE_down_angle, k, &down);
    lanes_trace(pl->lanes, TRACE_side_angle, k, &side);
}

static void take_step(walker_state *w, player *pl, size_t k)
{
    flat_body *body = &pl->body;
    pad input = read_pad(pl, k, vm_and_not(w->grounded, w->jumping), vm_none(), vf_zero());
    vmask running = vf_differs(input.move, vf_zero()), jumped = vm_and(input.pressed, w->can_jump);
    w->facing = vf_select(running, input.move, w->facing);
    body->velocity = v2_select(jumped, (vec2){vf_zero(), w->jump_speed}, body->velocity);
    w->jumping = vm_or(w->jumping, jumped);
    w->can_jump = vm_and_not(w->can_jump, jumped);

    check_ground(w, body);
    w->full_friction = vm_and_not(vm_and(w->on_slope, w->walkable), running);
    body->friction = vf_select(w->full_friction, w->standing_friction, w->moving_friction);
    vmask sloping = set_velocity(w, body, vf_mul(pl->p.speed, input.move));
    fall_and_move(pl, pl->p.gravity_scale);
    if (w->snaps) {
        snap_to_ground(w, pl);
    }
    score_step(pl, k, jumped, pl->in_contact);
    score_walk(w, pl, sloping);
    if (pl->tracing) {
        trace(w, pl, k);
    }
}

static void run_lanes(void *state, lt_lanes lanes)
{
    walker_state *w = &((walker *)state)->w;
    player *pl = &((walker *)state)->player;
    if (!player_init(pl, lanes)) {
        return;
    }
    walker_init(w, pl);
    for (size_t k = 0; k < pl->pilot.steps; k++) {
        take_step(w, pl, k);
        if ((k + 1) % STEPS_PER_CHECK == 0 || k + 1 == pl->pilot.steps) {
            vsum_flush(&w->bounce_steps);
            vsum_flush(&w->drift);
            vsum_flush(&w->slope_speed);
            vsum_flush(&w->slope_steps);
            if (!player_goes_on(pl)) {
                return;
            }
        }
    }
    write_player(pl);
    lanes_write_metric(lanes, METRIC_bounce_height, w->bounce_height);
    lanes_write_metric(lanes, METRIC_steepest_slope, angle_of(w->steepest_climbed));
    double rate = lanes.tile->batch->rate;
    for (int lane = 0; lane < lanes.count; lane++) {
        int set = lanes.first + lane;
        double asked = w->slope_steps.total[lane] * vf_get(&pl->p.speed, lane) / rate;
        lt_write_metric(lanes.tile, METRIC_bounce_time, set, w->bounce_steps.total[lane] / rate);
        lt_write_metric(lanes.tile, METRIC_drift, set, w->drift.total[lane]);
        lt_write_metric(lanes.tile, METRIC_speed_kept, set,
                        asked > 0 ? w->slope_speed.total[lane] / asked : 0);
    }
}

static void run(const lt_tile *tile) { lanes_for_each(tile, sizeof(walker), run_lanes); }

DEFINE_PLAYER(slope_walker, run, PARAMS, METRICS, TRACES, PLAYER_TABLES);
