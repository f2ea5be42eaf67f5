/* A character's run, with its scores and traces. */
#include "steppers/characters/tables.h"

/* clang-format off */
#define PARAMS(X) CHARACTER_PARAMS(X) LAW_48_SLOTS(X, _slot, ALL)

#define TRACES(X) \
    PLAYER_TRACES(X) \
    X(on_floor, "1", 1, "On a floor") \
    X(on_wall, "1", 1, "Against a wall") \
    X(on_ceiling, "1", 1, "Against a ceiling") \
    X(floor_normal, "1", 2, "Floor normal that the law saw") \
    X(wall_normal, "1", 2, "Wall normal that the law saw")
/* clang-format on */

typedef struct {
    CHARACTER_PARAMS(LT_PARAM_LANES)
} params;

enum { PLAYER_METRICS(LT_METRIC_ID) };
enum { TRACES(LT_TRACE_ID) };

#include "steppers/characters/character.h"

static void trace(const character *ch, size_t k)
{
    const slider *b = &ch->body;
    vec2 normal = v2_select(vm_and_not(b->on_wall, b->on_floor), b->wall_normal, b->floor_normal);
    lanes_trace(ch->lanes, TRACE_position, k, &b->position);
    lanes_trace(ch->lanes, TRACE_velocity, k, &b->velocity);
    lanes_trace(ch->lanes, TRACE_normal, k, &normal);
    lanes_trace(ch->lanes, TRACE_move, k, &ch->shown.move);
    lanes_trace(ch->lanes, TRACE_jump, k, &ch->shown.jump);
    lanes_trace(ch->lanes, TRACE_jump_pressed, k, &ch->shown.jump_pressed);
    lanes_trace_flag(ch->lanes, TRACE_on_floor, k, b->on_floor);
    lanes_trace_flag(ch->lanes, TRACE_on_wall, k, b->on_wall);
    lanes_trace_flag(ch->lanes, TRACE_on_ceiling, k, b->on_ceiling);
}

static void play(character *ch, pilot *pi)
{
    const lt_batch *batch = ch->lanes.tile->batch;
    slider *b = &ch->body;
    vf longest_slide = vf_zero();
    for (size_t k = 0; k < pi->steps; k++) {
        vec2 from = b->position;
        senses felt = {from, b->on_floor, b->on_wall,
                       vf_flip_sign(vf_set(-1.0f), b->wall_normal.x)};
        pad input = pilot_pad(pi, &ch->p, k, felt);
        if (batch->traces[0]) {
            lanes_trace(ch->lanes, TRACE_floor_normal, k, &b->floor_normal);
            lanes_trace(ch->lanes, TRACE_wall_normal, k, &b->wall_normal);
        }
        if (!character_step(ch, input, pi->active)) {
            return;
        }
        vmask touches = vm_or(b->on_floor, vm_or(b->on_wall, b->on_ceiling));
        score_path(&ch->path, batch, &ch->p, k,
                   (path_step){from, b->position, b->velocity.y, touches, ch->jumped, b->on_floor});
        vec2 moved = v2_sub(b->position, from);
        vmask slides = vm_and(vm_and_not(b->on_wall, b->on_floor), vf_lt(moved.y, vf_zero()));
        longest_slide = vf_max(longest_slide, vf_select(slides, v2_dot(moved, moved), vf_zero()));
        if (batch->traces[0]) {
            trace(ch, k);
        }
        if (((k + 1) % STEPS_PER_CHECK == 0 || k + 1 == pi->steps) &&
            !path_goes_on(&ch->path, ch->lanes, &b->shape.level)) {
            return;
        }
    }
    lanes_write_metric(ch->lanes, METRIC_slide_speed, vf_div(vf_sqrt(longest_slide), ch->h));
    pilot_write(pi, ch->lanes);
    write_path(&ch->path, ch->lanes,
               v2_select(ch->exploded, (vec2){vf_set(NAN), vf_zero()}, b->position));
}

static void run_lanes(void *state, lt_lanes lanes)
{
    character *ch = state;
    pilot pi;
    ch->lanes = lanes;
    lanes_read_params(lanes, &ch->p, sizeof ch->p);
    if (character_start(ch, pilot_start(&pi, lanes, &ch->p))) {
        play(ch, &pi);
    }
    law_close(ch->law);
}

static void run(const lt_tile *tile) { lanes_for_each(tile, sizeof(character), run_lanes); }

DEFINE_PLAYER(character, run, PARAMS, PLAYER_METRICS, TRACES, CHARACTER_TABLES);
