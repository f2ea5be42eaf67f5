/* Another Axiom's kinematic method: hands are points that stick where they touch, and the body is
 * moved to keep them there. One step is one rendered frame. */
#include "steppers/climbing/tables.h"
#include "steppers/lanes.h"

#define LONGEST_HISTORY 64

/* clang-format off */
#define PARAMS(X) \
    X(jump_multiplier, "1", LT_REAL, 1.1, 0, 1e3, ALL, "Launch velocity, as a multiple of the recent mean.") \
    X(max_jump_speed, "m/s", LT_REAL, 6.5, 0, INFINITY, ALL, "Limit on the launch speed.") \
    X(launch_threshold, "m/s", LT_REAL, 0.4, 0, INFINITY, ALL, "The mean speed that a launch must exceed.") \
    X(velocity_history, "1", LT_WHOLE, 8, 1, LONGEST_HISTORY, ALL, "Frames in the mean velocity.") \
    X(max_arm_length, "m", LT_REAL, 1.5, 0.01, 1e3, ALL, "A hand is kept this near the head.") \
    X(unstick_distance, "m", LT_REAL, 1, 0, 1e3, ALL, "A stuck hand lets go this far from its controller.") \
    X(slide_factor, "1", LT_REAL, 0.03, 0, 1, ALL, "Share of its sideways motion that a hand slips, when both touch.") \
    X(precision, "1", LT_REAL, 0.995, 0.5, 0.999, ALL, "Each cast shrinks its sphere by this factor.") \
    X(hand_radius, "m", LT_REAL, 0.05, 0.005, 10, ALL, "Radius of each hand's sphere.") \
    X(head_radius, "m", LT_REAL, 0.15, 0.005, 10, ALL, "Radius of the head's sphere.") \
    X(hand_offset_x, "m", LT_REAL, 0, -1, 1, ALL, "From the right controller to its hand; mirrored for the left.") \
    X(hand_offset_y, "m", LT_REAL, 0, -1, 1, ALL, "The same, along the controller's up.") \
    X(hand_offset_z, "m", LT_REAL, 0, -1, 1, ALL, "The same, backward.") \
    BODY_PARAMS(X)
/* clang-format on */

enum { CLIMB_METRICS(LT_METRIC_ID) };
enum { CLIMB_TRACES(LT_TRACE_ID) };

typedef struct {
    PARAMS(LT_PARAM_LANES)
} params;

#include "steppers/climbing/rig.h"

#include "steppers/climbing/scores.h"

#include "steppers/climbing/slide.h"

#define ONE_HAND_SLIP 0.001f
#define PROBE_GRAVITY 19.6f /* the script's own figure, whatever the engine's gravity */

typedef struct {
    climber rig;
    climb_scores scores;
    vec3 hands[HANDS], head; /* where the last frame left them */
    vmask touching[HANDS];
    vec3 history[LONGEST_HISTORY];
    int longest_history;
    island island;
} gorilla;

/* In the rig's space, with the offset, and within an arm's length of the head. */
LT_INLINE vec3 wanted_hand(const climber *c, const climb_step *step, int side)
{
    const params *p = &c->p;
    vec3 axes[3], head = v3_pick(&c->picks, step->head);
    quat_axes(quat_pick(&c->picks, step->hands[side].rotation), axes);
    vec3 hand = v3_pick(&c->picks, step->hands[side].position);
    hand = v3_fma(side == LEFT ? vf_neg(p->hand_offset_x) : p->hand_offset_x, axes[0], hand);
    hand = v3_fma(p->hand_offset_z, axes[2], v3_fma(p->hand_offset_y, axes[1], hand));
    vmask stretched = vm_none();
    vec3 arm = v3_limit(v3_sub(hand, head), p->max_arm_length, &stretched);
    return v3_select(stretched, v3_add(head, arm), hand);
}

static bool sphere_starts_clear(const climber *c, const char *name, vec3 centre, vf radius)
{
    collider sphere = upright_collider(CAPSULE, vf_zero(), vf_zero(), radius);
    sphere.centre = centre;
    return starts_clear(c->lanes, &c->world, name, &sphere, NULL);
}

static bool start(gorilla *g, lt_lanes lanes)
{
    climber *c = &g->rig;
    const params *p = &c->p;
    climber_init(c, lanes);
    keep_above_floor(c, vf_pick(&c->picks, &c->steps->head[1]), p->head_radius);
    for (int side = 0; side < HANDS; side++) {
        keep_above_floor(c, wanted_hand(c, c->steps, side).y, p->hand_radius);
    }
    for (int side = 0; side < HANDS; side++) {
        g->hands[side] = v3_add(c->position, wanted_hand(c, c->steps, side));
        g->touching[side] = vf_is_on(vf_set(c->start->hands[side].touching));
    }
    g->head = v3_add(c->position, v3_pick(&c->picks, c->steps->head));
    memset(g->history, 0, sizeof g->history);
    g->longest_history = 1;
    for (int lane = 0; lane < LT_LANES; lane++) {
        g->longest_history = (int)fmax(g->longest_history, vf_get(&p->velocity_history, lane));
    }
    LT_ASSERT(g->longest_history <= LONGEST_HISTORY);
    place_body(c, c->steps);
    scores_init(&g->scores, c);
    return starts_clear(lanes, &c->world, "body", &c->body.shape, NULL) &&
           sphere_starts_clear(c, "head", g->head, p->head_radius) &&
           sphere_starts_clear(c, "left hand", g->hands[LEFT], p->hand_radius) &&
           sphere_starts_clear(c, "right hand", g->hands[RIGHT], p->hand_radius);
}

/* Between frames the body is an ordinary rigid body. Returns the rig's move. */
LT_INLINE vec3 let_fall(climber *c, island *own, const climb_step *step)
{
    c->body.velocity.linear = damp(fall(c->body.velocity.linear, c->p.gravity, c->h), c->keep);
    place_body(c, step);
    body_find_contacts(&c->body, c->rules.range);
    island_begin(own, &c->rules);
    island_add(own, &c->body, NULL);
    islands_solve(own, 1);
    vec3 move;
    move_rig(c, &move);
    return move;
}

LT_INLINE vmask is_two_handed(const gorilla *g, const vmask *contact)
{
    return vm_and(vm_or(contact[LEFT], g->touching[LEFT]),
                  vm_or(contact[RIGHT], g->touching[RIGHT]));
}

/* How far the hands ask the body to move, and which of them meet something. */
LT_INLINE vec3 pull_of_hands(gorilla *g, const vec3 *local, vmask *contact)
{
    climber *c = &g->rig;
    vec3 pull = v3_zero();
    for (int side = 0; side < HANDS; side++) {
        vec3 wanted = v3_add(c->position, local[side]), path = v3_sub(wanted, g->hands[side]);
        path.y = vf_sub(path.y, vf_set(PROBE_GRAVITY * c->h * c->h));
        stop found = slide(&c->world, g->hands[side], c->p.hand_radius, path, c->p.precision,
                           vf_set(ONE_HAND_SLIP));
        vec3 anchor = v3_select(g->touching[side], g->hands[side], found.end);
        pull = v3_add(pull, v3_select(found.contact, v3_sub(anchor, wanted), v3_zero()));
        c->body.velocity.linear = v3_select(found.contact, v3_zero(), c->body.velocity.linear);
        contact[side] = found.contact;
    }
    return v3_scale(vf_select(is_two_handed(g, contact), vf_set(0.5f), vf_set(1.0f)), pull);
}

/* Shorten the pull so that the head passes through nothing. */
LT_INLINE vec3 spare_head(const gorilla *g, vec3 head, vec3 pull)
{
    const climber *c = &g->rig;
    const params *p = &c->p;
    vec3 moved = v3_sub(head, g->head);
    stop found = slide(&c->world, g->head, p->head_radius, v3_add(moved, pull), p->precision,
                       p->slide_factor);
    if (!vm_any(found.contact)) {
        return pull;
    }
    pull = v3_select(found.contact, v3_sub(found.end, g->head), pull);
    vf beyond = vf_mul(vf_mul(p->head_radius, p->precision), vf_set(RAY_SHARE));
    vmask blocked = cast_along(&c->world, g->head, vf_zero(), heading_of(v3_add(moved, pull)),
                               beyond, found.contact)
                        .hit;
    return v3_select(blocked, v3_neg(moved), pull);
}

LT_INLINE void launch(gorilla *g, size_t k, vec3 move)
{
    climber *c = &g->rig;
    const params *p = &c->p;
    g->history[k % LONGEST_HISTORY] = v3_scale(vf_set(c->rate), move);
    vmask touching = vm_or(g->touching[LEFT], g->touching[RIGHT]);
    if (!vm_any(touching)) {
        return;
    }
    vec3 sum = v3_zero();
    for (int age = 0; age < g->longest_history; age++) {
        vec3 velocity = g->history[(k + LONGEST_HISTORY - (size_t)age) % LONGEST_HISTORY];
        sum = v3_select(vf_gt(p->velocity_history, vf_set((float)age)), v3_add(sum, velocity), sum);
    }
    vec3 mean = v3_scale(vf_div(vf_set(1.0f), p->velocity_history), sum);
    vmask capped = vm_none(), jumps = vm_and(touching, vf_gt(v3_length(mean), p->launch_threshold));
    vec3 jump = v3_limit(v3_scale(p->jump_multiplier, mean), p->max_jump_speed, &capped);
    c->body.velocity.linear = v3_select(jumps, jump, c->body.velocity.linear);
}

/* A hand that is left far behind comes back, if the head can see where it belongs. */
LT_INLINE void unstick(gorilla *g, int side, vec3 wanted)
{
    const climber *c = &g->rig;
    const params *p = &c->p;
    vmask stuck = vm_and(g->touching[side],
                         vf_gt(v3_length(v3_sub(wanted, g->hands[side])), p->unstick_distance));
    if (!vm_any(stuck)) {
        return;
    }
    vf radius = vf_mul(p->hand_radius, p->precision);
    vmask hidden = cast_along(&c->world, g->head, radius, heading_of(v3_sub(wanted, g->head)),
                              vf_neg(p->hand_radius), stuck)
                       .hit;
    vmask freed = vm_and_not(stuck, hidden);
    g->hands[side] = v3_select(freed, wanted, g->hands[side]);
    g->touching[side] = vm_and_not(g->touching[side], freed);
}

static void take_step(gorilla *g, size_t k)
{
    climber *c = &g->rig;
    const params *p = &c->p;
    const climb_step *step = &c->steps[k];
    vec3 fallen = let_fall(c, &g->island, step);
    vec3 local[HANDS] = {wanted_hand(c, step, LEFT), wanted_hand(c, step, RIGHT)};

    vmask contact[HANDS];
    vec3 pull = pull_of_hands(g, local, contact);
    pull = spare_head(g, v3_add(c->position, v3_pick(&c->picks, step->head)), pull);
    c->position = v3_add(c->position, pull);
    g->head = v3_add(c->position, v3_pick(&c->picks, step->head));

    climb_outcome out;
    out.body_touching = body_is_near(&c->body);
    out.slip = vf_zero();
    for (int side = 0; side < HANDS; side++) {
        vf slip = vf_select(is_two_handed(g, contact), p->slide_factor, vf_set(ONE_HAND_SLIP));
        vec3 from = g->hands[side], wanted = v3_add(c->position, local[side]);
        stop found =
            slide(&c->world, from, p->hand_radius, v3_sub(wanted, from), p->precision, slip);
        g->hands[side] = v3_select(found.contact, found.end, wanted);
        /* A hand that the pull has just brought to its surface touches, though this cast misses. */
        contact[side] = vm_or(contact[side], found.contact);
        vf slid = v3_length(v3_sub(g->hands[side], from));
        out.slip =
            vf_add(out.slip, vf_select(vm_and(contact[side], g->touching[side]), slid, vf_zero()));
    }
    memcpy(g->touching, contact, sizeof contact);
    vec3 move = v3_add(fallen, pull);
    launch(g, k, move);
    for (int side = 0; side < HANDS; side++) {
        unstick(g, side, v3_add(c->position, local[side]));
        out.hands[side] = g->hands[side];
        out.touching[side] = g->touching[side];
        out.target_heights[side] = local[side].y;
    }
    score_step(&g->scores, c, step, &out, move);
    if (c->lanes.tile->batch->traces[0]) {
        trace_climber(c, k, &out);
    }
}

static void run_lanes(void *state, lt_lanes lanes)
{
    gorilla *g = state;
    if (!start(g, lanes)) {
        return;
    }
    for (size_t k = 0; k < g->rig.step_count; k++) {
        take_step(g, k);
        if (!scores_go_on(&g->scores, &g->rig, k)) {
            break;
        }
    }
    scores_write(&g->scores, &g->rig);
}

static void run(const lt_tile *tile) { lanes_for_each(tile, sizeof(gorilla), run_lanes); }

LT_DEFINE_STEPPER(gorilla_climb, run, PARAMS, CLIMB_METRICS, CLIMB_TRACES, CLIMB_TABLES);
