/* One try of a search for what a character can reach: from rest, through a run and a jump, to rest.
 * Each set has a start and a plan of its own, and times are in steps. */
#include "steppers/characters/tables.h"

#define STILL 0.01f /* px in a step */
#define STILL_STEPS 3

/* clang-format off */
#define PLAN(X, name, doc) X(plan_##name, "1", LT_REAL, 0, -INFINITY, INFINITY, ALL, doc)
#define OWN_PARAMS(X) \
    CHARACTER_PARAMS(X) \
    PLAN(X, x, "Where the body's centre starts.") \
    PLAN(X, y, "") \
    PLAN(X, begin, "When the stick first leaves the centre.") \
    PLAN(X, move, "The stick then.") \
    PLAN(X, jump, "When the button first goes down.") \
    PLAN(X, hold, "How long each press lasts.") \
    PLAN(X, again, "From one press to the next.") \
    PLAN(X, turn, "When the stick changes.") \
    PLAN(X, then, "The stick after that.") \
    PLAN(X, swing, "The factor on the stick at each later press.") \
    PLAN(X, stop, "When the player lets go, unless the body lands first.") \
    PLAN(X, most, "When to give up.") \
    PLAN(X, lowest, "The height below which the body is lost.")
#define PARAMS(X) OWN_PARAMS(X) LAW_SLOTS(X)

#define METRICS(X) \
    PLAYER_METRICS(X) \
    X(end_x, "m", ALL, "Where it comes to rest; NaN if it does not") \
    X(end_y, "m", ALL, "") \
    X(played, "1", ALL, "Steps until the player lets go") \
    X(steps, "1", ALL, "Steps until it rests")

#define TRACES(X) X(position, "m", 2, "Body position") X(pad, "1", 2, "Stick and button")
/* clang-format on */

typedef struct {
    OWN_PARAMS(LT_PARAM_LANES)
} params;

enum { METRICS(LT_METRIC_ID) };
enum { TRACES(LT_TRACE_ID) };

#include "steppers/characters/character.h"

typedef struct {
    vf move, last_press, next_press;
    vf played, steps, still, goal_step;
    vmask playing, active, has_flown, rests;
} attempt;

LT_INLINE pad follow_plan(attempt *a, const params *p, vf now)
{
    vmask pressed = vm_and(a->playing, vf_equals(now, a->next_press));
    vmask repeats = vm_and(pressed, vf_gt(now, p->plan_jump));
    a->move = vf_select(vf_equals(now, p->plan_turn), p->plan_then, a->move);
    a->move = vf_select(repeats, vf_mul(a->move, p->plan_swing), a->move);
    a->last_press = vf_select(pressed, now, a->last_press);
    a->next_press = vf_select(pressed, vf_add(now, p->plan_again), a->next_press);
    vmask held = vm_and(a->playing, vf_lt(vf_sub(now, a->last_press), p->plan_hold));
    vmask steers = vm_and(a->playing, vf_ge(now, p->plan_begin));
    return (pad){vf_select(steers, a->move, vf_zero()), held, pressed};
}

LT_INLINE void take_stock(attempt *a, const character *ch, vec2 from, vf done)
{
    const slider *b = &ch->body;
    const params *p = &ch->p;
    a->goal_step = vf_select(vm_and(a->active, meets_goal(p, from, b->position)),
                             vf_min(a->goal_step, done), a->goal_step);
    a->played = vf_select(a->playing, done, a->played);
    a->steps = vf_select(a->active, done, a->steps);
    a->has_flown = vm_or(a->has_flown, vm_and_not(vf_gt(done, p->plan_jump), b->on_floor));
    vmask over = vm_or(vm_and(a->has_flown, b->on_floor), vf_ge(done, p->plan_stop));
    a->playing = vm_and_not(a->playing, over);

    vf moved = v2_length(v2_sub(b->position, from));
    vmask still = vm_and(vm_and_not(b->on_floor, a->playing),
                         vf_lt(moved, vf_mul(b->shape.pixel, vf_set(STILL))));
    a->still = vf_select(still, vf_add(a->still, vf_set(1.0f)), vf_zero());
    a->rests = vm_or(a->rests, vm_and(a->active, vf_ge(a->still, vf_set(STILL_STEPS))));
    vmask lost = vm_or(vf_lt(b->position.y, p->plan_lowest), vf_ge(done, p->plan_most));
    a->active = vm_and_not(a->active, vm_or(a->rests, vm_or(lost, ch->exploded)));
    a->playing = vm_and(a->playing, a->active);
}

static void try_plan(character *ch)
{
    const lt_batch *batch = ch->lanes.tile->batch;
    const slider *b = &ch->body;
    attempt a = {.move = ch->p.plan_move,
                 .last_press = vf_set(-INFINITY),
                 .next_press = ch->p.plan_jump,
                 .goal_step = vf_set(INFINITY),
                 .playing = vm_all(),
                 .active = vm_all()};
    for (size_t k = 0; vm_any(a.active); k++) {
        vec2 from = b->position;
        if (!character_step(ch, follow_plan(&a, &ch->p, vf_set((float)k)), a.active)) {
            return;
        }
        take_stock(&a, ch, from, vf_set((float)(k + 1)));
        if (k < batch->trace_rows) {
            lanes_trace(ch->lanes, TRACE_position, k, &b->position);
            lanes_trace(ch->lanes, TRACE_pad, k, &(vec2){ch->shown.move, ch->shown.jump});
        }
    }
    path_goes_on(&ch->path, ch->lanes, &b->shape.level);
    lanes_write_metric(ch->lanes, METRIC_goal_time, vf_mul(a.goal_step, ch->h));
    lanes_write_metric(ch->lanes, METRIC_end_x, vf_select(a.rests, b->position.x, vf_set(NAN)));
    lanes_write_metric(ch->lanes, METRIC_end_y, b->position.y);
    lanes_write_metric(ch->lanes, METRIC_played, a.played);
    lanes_write_metric(ch->lanes, METRIC_steps, a.steps);
}

static void run_lanes(void *state, lt_lanes lanes)
{
    character *ch = state;
    ch->lanes = lanes;
    lanes_read_params(lanes, &ch->p, sizeof ch->p);
    if (character_start(ch, (vec2){ch->p.plan_x, ch->p.plan_y}, v2_zero(), true)) {
        try_plan(ch);
    }
    law_close(ch->law);
}

static void run(const lt_tile *tile) { lanes_for_each(tile, sizeof(character), run_lanes); }

LT_DEFINE_STEPPER(manoeuvre, run, PARAMS, METRICS, TRACES, CHARACTER_TABLES);
