/* A hand that holds a load, or meets a scene, under any law. */
#include "laws/hand_run.h"
#include "steppers/hands/held_scores.h"
#include "steppers/start.h"

#define PARAMS(X) LAW_HAND_PARAMS(X) LOAD_PARAMS(X)
#define METRICS(X) LAW_HAND_METRICS(X) LOAD_METRICS(X) CONTACT_METRICS(X)
#define TRACES(X) HAND_TRACES(X) CONTACT_TRACES(X)
#define TABLES(X) LAW_HAND_TABLES(X) SCENE_TABLE(X)
enum { TABLE_scene = TABLE_releases + 1 };

#define PUSH_OUT_ROUNDS 4

typedef struct held_hands held_hands;

struct held_hands {
    law_hands laws; /* first, as the run hands us a pointer to it */
    const scene *world;
    island *islands;
    held_hands *ghost; /* the same hands with nothing in their way, for recovery_time; or NULL */
    held_scores scores[VECTORS];
    held_body bodies[VECTORS];
};

static const scene no_scene;

static lt_lanes lanes_of(const law_hands *h, int v)
{
    return (lt_lanes){h->scores.tile, v * LT_LANES, lanes_in(&h->scores, v)};
}

static bool wants(const law_hands *h, int metric) { return h->scores.tile->batch->metrics[metric]; }

static bool engine_open(law_hands *h, bool for_jump)
{
    held_hands *hands = (held_hands *)h;
    for (int v = 0; v < h->vectors; v++) {
        struct {
            vf law[LAW_HAND_PARAM_COUNT];
            load_params load;
        } p;
        lanes_read_params(lanes_of(h, v), &p, sizeof p);
        held_init(&hands->bodies[v], lanes_of(h, v), for_jump ? &no_scene : hands->world, &p.load,
                  p.law[PARAM_mass], p.law[PARAM_inertia]);
        hands->bodies[v].touching = vf_zero();
    }
    h->centres = LAW_FIELD(hands->bodies, centre);
    law_bind(h->law, HAND_mass, LAW_FIELD(hands->bodies, weight.mass));
    law_bind(h->law, HAND_inertia, LAW_FIELD(hands->bodies, weight.inertia));
    law_bind(h->law, HAND_touching, LAW_FIELD(hands->bodies, touching));
    return for_jump || !hands->ghost || open_laws(&hands->ghost->laws, BOTH, false);
}

/* Tracking may come back with the target inside the scene. The hand then starts on its surface. */
static void push_out(held_body *held, const tick_pose *target, moving *m, quat turn_error)
{
    for (int i = 0; i < PUSH_OUT_ROUNDS * held->body.pairs; i++) {
        held_place(held, target, m->error, turn_error);
        separation apart =
            collide(&held->body.shape, held->body.contacts[i % held->body.pairs].other);
        m->error = v3_fma(vf_min(apart.gap, vf_zero()), apart.normal, m->error);
    }
}

static vec3 tip_from_grip(const held_body *held, const tick_pose *target)
{
    return quat_rotate(target->rotation, held->tip);
}

/* Where the centre and the tip are, by the errors. */
static void watched_points(const law_hands *h, const held_body *held, int v, vec3 *points)
{
    quat rotation = quat_mul(quat_inverse(h->rotations[v].error), h->target.rotation);
    vec3 grip = v3_sub(h->target.position, h->positions[v].error);
    points[0] = v3_add(grip, quat_rotate(rotation, held->centre));
    points[1] = v3_add(grip, quat_rotate(rotation, held->tip));
}

static bool engine_restart(law_hands *h, int64_t k)
{
    held_hands *hands = (held_hands *)h;
    const hand_stretch *stretches = h->scores.tile->batch->tables[TABLE_stretches].data;
    for (int v = 0; v < h->vectors; v++) {
        held_body *held = &hands->bodies[v];
        held_scores *s = &hands->scores[v];
        if (hands->ghost) {
            hands->ghost->laws.positions[v] = h->positions[v];
            hands->ghost->laws.rotations[v] = h->rotations[v];
        }
        if (k != stretches->start) {
            push_out(held, &h->target, &h->positions[v], h->rotations[v].error);
        }
        held_place(held, &h->target, h->positions[v].error, h->rotations[v].error);
        if (k == stretches->start &&
            !starts_clear(lanes_of(h, v), hands->world, "hand", &held->body.shape, NULL)) {
            return false;
        }
        for (int i = 0; i < held->body.pairs; i++) {
            held->body.contacts[i].anchors.held[0] = vm_none();
        }
        held->touching = s->pressed_steps = s->free_steps = vf_zero();
        watched_points(h, held, v, s->clear);
    }
    return true;
}

typedef struct {
    law_effects moves, turns;
} hand_effects;

static hand_effects begin_step(law_hands *h)
{
    hand_effects e = {effects_of(h, HAND_new_error), effects_of(h, HAND_angular_new_error)};
    if (e.turns.error.at) {
        place_rotations(h, &e.turns);
    }
    return e;
}

static void advance(held_hands *hands, const hand_effects *e, held_step *steps)
{
    held_advance_all(&hands->laws, hands->bodies, hands->islands, hands->world, &e->moves,
                     &e->turns, steps);
}

static void engine_jump(law_hands *h)
{
    hand_effects e = begin_step(h);
    held_step steps[VECTORS];
    advance((held_hands *)h, &e, steps);
}

static void trace_force(const law_hands *h, int v, int64_t k, vf force)
{
    const hand_scores *s = &h->scores;
    int64_t stop = s->frames ? s->first_frames[k + 1] : k + 1;
    for (int64_t row = s->frames ? s->first_frames[k] : k; row < stop; row++) {
        if (!s->frames || s->frames[row].history >= 0) {
            lanes_trace(lanes_of(h, v), TRACE_contact_force, (size_t)row, &force);
        }
    }
}

static void score_scene(held_hands *hands, int v, int64_t k, vec3 tip, vec3 missed)
{
    const law_hands *h = &hands->laws;
    const held_body *held = &hands->bodies[v];
    held_scores *s = &hands->scores[v];
    vf force = contact_force(held);
    score_contacts(s, held, force);
    if (hands->ghost || wants(h, METRIC_press_force) || wants(h, METRIC_chatter)) {
        vmask pressed = is_pressed(held, hands->world, &h->target);
        score_press(s, pressed, force, v3_sub(v3_add(h->target.position, tip), missed),
                    held->rules.rate);
        if (hands->ghost) {
            const law_hands *ghost = &hands->ghost->laws;
            vec3 error = ghost->positions[v].error;
            score_recovery(s, pressed, force, v3_sub(h->positions[v].error, error),
                           v3_sub(missed, tip_error(error, ghost->rotations[v].error, tip)));
        }
    }
    if (hands->world->has_solids && wants(h, METRIC_passed_through)) {
        vec3 points[2];
        watched_points(h, held, v, points);
        watch_passage(s, 0, hands->world, points[0]);
        watch_passage(s, 1, hands->world, points[1]);
    }
    if (h->scores.targets) {
        trace_force(h, v, k, force);
    }
}

static void score_step(held_hands *hands, const hand_effects *e, int v, int64_t k,
                       const held_step *step)
{
    law_hands *h = &hands->laws;
    vec3 error = h->positions[v].error, tip = tip_from_grip(&hands->bodies[v], &h->target);
    quat turn_error = h->rotations[v].error;
    score_position(&h->scores, v, k, error, step->move);
    score_rotation(&h->scores, v, k, turn_error, step->turn);
    if (h->scores.detailed) {
        score_command(&h->scores, v, step->command);
        note_limits(h, &e->moves, v, step->limited);
        note_limits(h, &e->turns, v, step->limited);
    }
    vec3 missed = tip_error(error, turn_error, tip);
    score_load(&hands->scores[v], missed, turn_error, tip);
    if (hands->world->count) {
        score_scene(hands, v, k, tip, missed);
    }
    if (k % STEPS_PER_CHECK == 0) {
        held_flush(&hands->scores[v]);
    }
}

static void move_target(law_hands *h, const hand_change *next)
{
    vec3 move = v3_pick(&h->scores.picks, next->move);
    quat turn = quat_pick(&h->scores.picks, next->turn);
    for (int v = 0; v < h->vectors; v++) {
        h->positions[v].error = v3_add(h->positions[v].error, move);
        h->rotations[v].error = quat_mul(turn, h->rotations[v].error);
    }
}

static bool engine_follow(law_hands *h, int64_t k, const hand_change *next)
{
    held_hands *hands = (held_hands *)h;
    law_hands *ghost = hands->ghost ? &hands->ghost->laws : NULL;
    if (ghost) {
        if (!read_target(ghost, k) || !run_law(ghost, k == h->scores.stretch.start)) {
            return false;
        }
        engine_jump(ghost);
    }
    hand_effects e = begin_step(h);
    held_step steps[VECTORS];
    advance(hands, &e, steps);
    for (int v = 0; v < h->vectors; v++) {
        score_step(hands, &e, v, k, &steps[v]);
    }
    move_target(h, next);
    if (ghost) {
        move_target(ghost, next);
    }
    return k % STEPS_PER_CHECK != 0 || lt_keep_going(h->scores.tile);
}

typedef struct {
    scene world;
    held_hands own, ghost;
    island islands[HELD_AT_ONCE];
} held_tile;

static void run_tile(held_tile *t, const lt_tile *tile)
{
    scene_read(&t->world, tile, TABLE_scene);
    t->own.world = &t->world, t->ghost.world = &no_scene;
    t->own.islands = t->ghost.islands = t->islands;
    t->own.ghost = tile->batch->metrics[METRIC_recovery_time] ? &t->ghost : NULL;
    t->ghost.ghost = NULL;
    t->ghost.laws.law = t->ghost.laws.filter = NULL;
    if (t->own.ghost) {
        scores_prepare(&t->ghost.laws.scores, tile);
    }
    memset(t->own.scores, 0, sizeof t->own.scores);
    law_hands *h = &t->own.laws;
    bool finished = run_law_hands(h, tile);
    close_laws(&t->ghost.laws);
    for (int v = 0; finished && v < h->scores.vectors; v++) {
        held_flush(&t->own.scores[v]);
        held_write(&t->own.scores[v], lanes_of(h, v), h->scores.counts.steps);
    }
}

static void run(const lt_tile *tile)
{
    void *state, *memory = allocate_state(tile, sizeof(held_tile), &state);
    if (memory) {
        run_tile(state, tile);
    }
    free(memory);
}

LT_DEFINE_SHARING_STEPPER(held_hand, run, share_shifts, PARAMS, METRICS, TRACES, TABLES);
