/* Climbing on physics hands: while a hand touches, a spring pulls the body by the hand's error. */
#include "laws/slots.h"
#include "steppers/climbing/drag.h"
#include "steppers/pd_gains.h"

/* clang-format off */
#define OWN_PARAMS(X) \
    X(climb_force, "1/s^2", LT_REAL, 1000, 0, 1e9, ALL, "The spring K: the body's acceleration for each metre of a touching hand's error.") \
    X(climb_drag, "1/s", LT_REAL, 500, 0, 1e9, ALL, "The drag C on the body, which the drag curve scales.") \
    X(consistent_speed, "1", LT_SWITCH, 0, 0, 1, ALL, "Give the curve the hand's true speed in the rig, and not the original's mix of frames.") \
    X(implicit_drag, "1", LT_SWITCH, 0, 0, 1, ALL, "Apply the drag to the new velocity, which is stable at any strength.") \
    X(always_spring, "1", LT_SWITCH, 0, 0, 1, ALL, "Apply the spring and the drag without contact too.") \
    PD_PARAMS(X, ALL, ALL) \
    X(hand_size, "m", LT_REAL, 0.1, 0.005, 10, ALL, "Edge of each hand's cube.") \
    X(hand_mass, "kg", LT_REAL, 20, 1e-3, 1e6, ALL, "It matters only against a loose cube.") \
    X(hand_friction, "1", LT_REAL, 100, 0, 1e4, ALL, "The hands' friction.") \
    X(hand_static_friction, "1", LT_REAL, 0, 0, 1e4, ALL, "Their friction at rest, if that is more.") \
    X(hand_combine, "1", LT_CHOICE, MAXIMUM, 0, 3, ALL, "") \
    X(hand_gravity, "1", LT_SWITCH, 1, 0, 1, ALL, "Whether gravity acts on the hands.") \
    X(hand_rolling, "1", LT_SWITCH, 1, 0, 1, ALL, "Let contacts turn the hands, as in the engine. Without it a sweep is faster and less true.") \
    X(linear_damping, "1/s", LT_REAL, 0, 0, 1e6, ALL, "The drag of each hand's Rigidbody.") \
    X(angular_damping, "1/s", LT_REAL, 0.05, 0, 1e6, ALL, "Its angular drag.") \
    X(max_angular_velocity, "rad/s", LT_REAL, INFINITY, 0, INFINITY, ALL, "Its cap. Unity's is 7 unless a script lifts it.") \
    X(body_mass, "kg", LT_REAL, 1, 1e-3, 1e6, ALL, "It matters only against a loose cube.") \
    BODY_PARAMS(X) \
    X(cube_present, "1", LT_CHOICE, 0, 0, 1, ALL, "") \
    X(cube_combine, "1", LT_CHOICE, AVERAGE, 0, 3, ALL, "") \
    X(cube_size, "m", LT_REAL, 0.2, 0.005, 100, ALL, "Its edge.") \
    X(cube_mass, "kg", LT_REAL, 1, 1e-3, 1e6, ALL, "Its mass.") \
    X(cube_friction, "1", LT_REAL, 0.6, 0, 1e4, ALL, "Its friction.") \
    X(cube_static_friction, "1", LT_REAL, 0, 0, 1e4, ALL, "Its friction at rest, if that is more.") \
    X(cube_damping, "1/s", LT_REAL, 0, 0, 1e6, ALL, "The drag of its Rigidbody.") \
    X(cube_angular_damping, "1/s", LT_REAL, 0.05, 0, 1e6, ALL, "Its angular drag.") \
    X(cube_x, "m", LT_REAL, 0, -1e5, 1e5, ALL, "Where its centre starts, to the right.") \
    X(cube_base, "m", LT_REAL, 0, -1e5, 1e5, ALL, "The height at which its underside starts.") \
    X(cube_z, "m", LT_REAL, -0.5, -1e5, 1e5, ALL, "Where its centre starts, backward.") \
    X(law_present, "1", LT_CHOICE, 0, 0, 1, ALL, "") \
    X(law_feed_forward, "1", LT_SWITCH, 1, 0, 1, ALL, "") \
    LAW_SLOT(X, law_mass, ALL) LAW_SLOT(X, law_inertia, ALL) LAW_SLOT(X, law_gravity, ALL) \
    LAW_SLOT(X, law_drives_acceleration, ALL) LAW_SLOT(X, law_linear_damping, ALL) \
    LAW_SLOT(X, law_angular_damping, ALL) LAW_SLOT(X, law_max_angular_velocity, ALL)

/* Those that start with law_ are from the hand that is given as the law. */
#define PARAMS(X) OWN_PARAMS(X) DRAG_PARAMS(X) LAW_48_SLOTS(X, law__slot, ALL)

#define METRICS(X) \
    CLIMB_METRICS(X) \
    X(cube_lift, "m", ALL, "Greatest rise of the cube") \
    X(cube_drop, "m", ALL, "Fall of the cube from its highest point") \
    X(cube_distance, "m", ALL, "Distance of the cube over the ground")

#define TRACES(X) \
    CLIMB_TRACES(X) \
    X(left_rotation, "1", 4, "Left hand rotation") \
    X(right_rotation, "1", 4, "Right hand rotation") \
    X(left_velocity, "m/s", 3, "Left hand velocity") \
    X(right_velocity, "m/s", 3, "Right hand velocity") \
    X(left_angular_velocity, "rad/s", 3, "Left hand angular velocity") \
    X(right_angular_velocity, "rad/s", 3, "Right hand angular velocity") \
    X(left_drag, "1", 1, "Left drag factor") \
    X(right_drag, "1", 1, "Right drag factor") \
    X(cube_position, "m", 3, "Cube position") \
    X(cube_rotation, "1", 4, "Cube rotation") \
    X(cube_velocity, "m/s", 3, "Cube velocity")
/* clang-format on */

enum { METRICS(LT_METRIC_ID) };
enum { TRACES(LT_TRACE_ID) };

#define TABLES(X) \
    CLIMB_TABLES(X) X(drag_law, "int64", LAW_COLUMNS) X(hand_law, "int64", LAW_COLUMNS)
enum { TABLE_drag_law = TABLE_scene + 1, TABLE_hand_law };

typedef struct {
    OWN_PARAMS(LT_PARAM_LANES)
    drag_params drag;
} params;

#include "steppers/climbing/rig.h"

#include "steppers/climbing/scores.h"

#include "steppers/climbing/physics_hand.h"

#include "steppers/climbing/hand_law.h"

typedef struct {
    climber rig;
    climb_scores scores;
    hand_setup setup;
    hand_law laws[HANDS];
    physics_hand hands[HANDS];
    drag_curve curve;
    bool has_cube;
    rigid_body cube;
    vec3 cube_origin;
    vf cube_keep, cube_turn_keep, cube_top;
} spring_climber;

/* A step is mostly chains in which each operation waits for the last. So some vectors of sets go
 * through each stage together, and share the interpreter. */
#define AT_ONCE 2

typedef struct {
    int count;
    law_machine *machines[HANDS];
    bool reads_target;
    spring_climber all[AT_ONCE];
    island islands[AT_ONCE * (HANDS + 1)];
} climbers;

static void add_cube(spring_climber *s)
{
    const params *p = &s->rig.p;
    vf half = vf_mul(vf_set(0.5f), p->cube_size);
    body_init(
        &s->cube, &s->rig.world, upright_collider(BOX, half, half, vf_zero()), p->cube_mass,
        make_material(p->cube_friction, p->cube_static_friction, vf_get(&p->cube_combine, 0)));
    s->cube.shape.centre = s->cube_origin =
        (vec3){p->cube_x, vf_add(p->cube_base, half), p->cube_z};
    vf moment = cube_moment(p->cube_mass, p->cube_size);
    body_set_inertia(&s->cube, (vec3){moment, moment, moment}, vm_all());
    s->cube_top = s->cube_origin.y;
    s->cube_keep = damping_factor(p->cube_damping, s->rig.h);
    s->cube_turn_keep = damping_factor(p->cube_angular_damping, s->rig.h);
    body_add_loose(&s->rig.body, &s->cube);
    for (int side = 0; side < HANDS; side++) {
        body_add_loose(&s->hands[side].body, &s->cube);
    }
}

/* False if something starts inside something else. */
static bool start(spring_climber *s, lt_lanes lanes)
{
    climber *c = &s->rig;
    climber_init(c, lanes);
    c->body.solved.inverse_mass = vf_div(vf_set(1.0f), c->p.body_mass);
    drag_init(&s->curve, &c->p.drag);
    s->setup = hand_setup_of(&c->p, c->h);
    for (int side = 0; side < HANDS; side++) {
        hand_init(&s->hands[side], c, side, s->setup.weight.mass, s->setup.weight.inertia);
    }
    s->has_cube = vf_get(&c->p.cube_present, 0) > 0;
    if (s->has_cube) {
        add_cube(s);
    }
    const collider *cube = s->has_cube ? &s->cube.shape : NULL;
    for (int side = 0; side < HANDS; side++) {
        hand_place(&s->hands[side], c, side);
    }
    place_body(c, c->steps);
    scores_init(&s->scores, c);
    return (!cube || starts_clear(lanes, &c->world, "cube", cube, NULL)) &&
           starts_clear(lanes, &c->world, "body", &c->body.shape, cube) &&
           starts_clear(lanes, &c->world, "left hand", &s->hands[LEFT].body.shape, cube) &&
           starts_clear(lanes, &c->world, "right hand", &s->hands[RIGHT].body.shape, cube);
}

LT_INLINE vec3 carried_velocity(const spring_climber *s)
{
    return v3_scale(s->setup.feed_forward, s->rig.body.velocity.linear);
}

/* False if the run has been stopped. */
LT_INLINE bool run_laws(climbers *g, const climb_step *step, size_t k)
{
    for (int side = 0; side < HANDS; side++) {
        for (spring_climber *s = g->all; s < g->all + g->count; s++) {
            hand_law_show(&s->laws[side], &s->hands[side], &step->hands[side], carried_velocity(s),
                          &s->rig);
        }
    }
    bool goes_on = true;
    for (int side = 0; side < HANDS; side++) {
        const climb_target *target = g->reads_target ? &step->hands[side] : NULL;
        goes_on &= hand_law_run(g->machines[side], target, &g->all->rig, k);
    }
    return goes_on;
}

/* The scripts: both hands see the body's velocity from the start of the step. */
LT_INLINE void control(spring_climber *s, law_machine *const *machines, int v,
                       const climb_step *step)
{
    climber *c = &s->rig;
    const params *p = &c->p;
    vec3 velocity = c->body.velocity.linear, stretch = v3_zero();
    vec3 carried = carried_velocity(s);
    vf drag = vf_zero();
    for (int side = 0; side < HANDS; side++) {
        physics_hand *hand = &s->hands[side];
        vmask pulls = vm_or(hand->touching, vf_is_on(p->always_spring));
        hand->drag = vf_zero();
        if (vm_any(pulls)) {
            vec3 local = v3_pick(&c->picks, step->hands[side].position);
            /* The original takes a world position from one in the rig's space. */
            vf mixed = vf_mul(vf_set(c->rate), v3_length(v3_sub(local, hand->previous)));
            vf speed = vf_select(vf_is_on(p->consistent_speed),
                                 vf_pick(&c->picks, &step->hands[side].speed), mixed);
            hand->previous = v3_select(pulls, hand->body.shape.centre, hand->previous);
            hand->drag = vf_select(pulls, drag_factor(&s->curve, speed), vf_zero());
            stretch = v3_add(stretch, v3_select(pulls, s->laws[side].seen.error, v3_zero()));
            drag = vf_add(drag, hand->drag);
        }
    }
    for (int side = 0; side < HANDS; side++) {
        hand_law_apply(&s->laws[side], machines[side], v, &s->hands[side].body, &s->setup,
                       &step->hands[side], carried, c);
    }
    vf h = vf_set(c->h), braking = vf_mul(vf_mul(h, p->climb_drag), drag);
    vec3 pulled = fall(v3_fnma(vf_mul(h, p->climb_force), stretch, velocity), p->gravity, c->h);
    vec3 implicit = v3_scale(vf_div(vf_set(1.0f), vf_add(vf_set(1.0f), braking)), pulled);
    velocity = v3_select(vf_is_on(p->implicit_drag), implicit, v3_fnma(braking, velocity, pulled));
    c->body.velocity.linear = damp(velocity, c->keep);
}

/* Returns the number of its islands. */
LT_INLINE int gather(spring_climber *s, const climb_step *step, island *own)
{
    climber *c = &s->rig;
    place_body(c, step);
    body_find_contacts(&c->body, c->rules.range);
    if (s->has_cube) {
        s->cube.velocity.linear =
            damp(fall(s->cube.velocity.linear, c->p.gravity, c->h), s->cube_keep);
        s->cube.velocity.angular = damp(s->cube.velocity.angular, s->cube_turn_keep);
        body_find_contacts(&s->cube, c->rules.range);
    }
    /* The cube may tie all the bodies together. Without it, each is an island. */
    int islands = s->has_cube ? 1 : HANDS + 1;
    for (int i = 0; i < islands; i++) {
        island_begin(&own[i], &c->rules);
    }
    for (int side = 0; side < HANDS; side++) {
        hand_law *law = &s->laws[side];
        island_add(&own[s->has_cube ? 0 : side], &s->hands[side].body,
                   law->is_driven ? &law->joint : NULL);
    }
    island_add(&own[islands - 1], &c->body, NULL);
    if (s->has_cube) {
        island_add(own, &s->cube, NULL);
    }
    return islands;
}

LT_INLINE void move_cube(spring_climber *s, const climb_step *step)
{
    vec3 move = v3_scale(vf_set(s->rig.h), s->cube.travel.linear);
    body_move(&s->cube, move);
    body_turn(&s->cube, s->rig.h);
    watch_speed(&s->scores, s->cube.velocity.linear);
    if (step->scored) {
        s->cube_top = vf_max(s->cube_top, s->cube.shape.centre.y);
    } else {
        s->cube_origin = v3_add(s->cube_origin, move);
        s->cube_top = vf_add(s->cube_top, move.y);
    }
}

static void trace(const spring_climber *s, size_t k, const climb_outcome *out)
{
    lt_lanes lanes = s->rig.lanes;
    trace_climber(&s->rig, k, out);
    for (int side = 0; side < HANDS; side++) {
        const physics_hand *hand = &s->hands[side];
        lanes_trace(lanes, TRACE_left_rotation + side, k, &hand->body.rotation);
        lanes_trace(lanes, TRACE_left_velocity + side, k, &hand->body.velocity.linear);
        lanes_trace(lanes, TRACE_left_angular_velocity + side, k, &hand->body.velocity.angular);
        lanes_trace(lanes, TRACE_left_drag + side, k, &hand->drag);
    }
    if (s->has_cube) {
        lanes_trace(lanes, TRACE_cube_position, k, &s->cube.shape.centre);
        lanes_trace(lanes, TRACE_cube_rotation, k, &s->cube.rotation);
        lanes_trace(lanes, TRACE_cube_velocity, k, &s->cube.velocity.linear);
    }
}

LT_INLINE void move_and_score(spring_climber *s, const climb_step *step, size_t k)
{
    climber *c = &s->rig;
    climb_outcome out;
    out.body_touching = body_is_near(&c->body);
    out.slip = vf_zero();
    vec3 move;
    vmask any_fast = move_rig(c, &move), fast[HANDS];
    if (s->has_cube) {
        move_cube(s, step);
    }
    for (int side = 0; side < HANDS; side++) {
        out.slip = vf_fma(hand_sliding_speed(&s->hands[side]), vf_set(c->h), out.slip);
        fast[side] = hand_move(&s->hands[side], c);
        any_fast = vm_or(any_fast, fast[side]);
    }
    for (int side = 0; side < HANDS; side++) {
        physics_hand *hand = &s->hands[side];
        hand_look(hand, c, vm_and_not(any_fast, fast[side]));
        out.hands[side] = hand->body.shape.centre;
        out.target_heights[side] = vf_pick(&c->picks, &step->hands[side].position[1]);
        out.touching[side] = hand->touching;
        watch_speed(&s->scores, hand->body.velocity.linear);
    }
    score_step(&s->scores, c, step, &out, move);
    if (c->lanes.tile->batch->traces[0]) {
        trace(s, k, &out);
    }
}

/* False if there is no reason to go on. */
static bool take_step(climbers *g, size_t k)
{
    const climb_step *step = &g->all->rig.steps[k];
    if (!run_laws(g, step, k)) {
        return false;
    }
    int islands = 0;
    for (int v = 0; v < g->count; v++) {
        control(&g->all[v], g->machines, v, step);
        islands += gather(&g->all[v], step, g->islands + islands);
    }
    islands_solve(g->islands, islands);
    for (spring_climber *s = g->all; s < g->all + g->count; s++) {
        body_turn(&s->hands[LEFT].body, s->rig.h);
        body_turn(&s->hands[RIGHT].body, s->rig.h);
    }
    bool goes_on = false;
    for (spring_climber *s = g->all; s < g->all + g->count; s++) {
        move_and_score(s, step, k);
        goes_on |= scores_go_on(&s->scores, &s->rig, k);
    }
    return goes_on;
}

static void write_results(spring_climber *s)
{
    lt_lanes lanes = s->rig.lanes;
    scores_write(&s->scores, &s->rig);
    if (s->has_cube) {
        vec3 end = s->cube.shape.centre, covered = v3_sub(end, s->cube_origin);
        covered.y = vf_zero();
        lanes_write_metric(lanes, METRIC_cube_lift, vf_sub(s->cube_top, s->cube_origin.y));
        lanes_write_metric(lanes, METRIC_cube_drop, vf_sub(s->cube_top, end.y));
        lanes_write_metric(lanes, METRIC_cube_distance, v3_length(covered));
    }
}

/* The vectors of a tile from its `first` set on. */
static void run_climbers(climbers *g, const lt_tile *tile, int first)
{
    bool goes_on = true;
    for (g->count = 0; goes_on && g->count < AT_ONCE && first < tile->count; first += LT_LANES) {
        lt_lanes lanes = {tile, first,
                          tile->count - first < LT_LANES ? tile->count - first : LT_LANES};
        spring_climber *s = &g->all[g->count];
        goes_on = start(s, lanes) && drag_open(&s->curve, lanes, TABLE_drag_law);
        g->count += goes_on;
    }
    g->machines[LEFT] = g->machines[RIGHT] = NULL;
    for (int side = 0; goes_on && side < HANDS; side++) {
        goes_on = hand_law_open(&g->machines[side], &g->all->laws[side], &g->all->setup,
                                &g->all->rig, g->count, sizeof *g->all / sizeof(vf));
    }
    g->reads_target = goes_on && (law_reads(g->machines[LEFT], HAND_target_position) ||
                                  law_reads(g->machines[LEFT], HAND_target_rotation));
    for (size_t k = 0; goes_on && k < g->all->rig.step_count; k++) {
        goes_on = take_step(g, k);
    }
    law_close(g->machines[LEFT]);
    law_close(g->machines[RIGHT]);
    for (spring_climber *s = g->all; s < g->all + g->count; s++) {
        drag_close(&s->curve);
        write_results(s);
    }
}

static void run(const lt_tile *tile)
{
    void *state, *memory = allocate_state(tile, sizeof(climbers), &state);
    for (int first = 0; memory && first < tile->count && lt_keep_going(tile);
         first += AT_ONCE * LT_LANES) {
        run_climbers(state, tile, first);
    }
    free(memory);
}

LT_DEFINE_STEPPER(spring_climb, run, PARAMS, METRICS, TRACES, TABLES);
