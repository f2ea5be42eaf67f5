/* The body, the input and the scores that both 2D controllers have. A controller defines `params`
 * with PLAYER_PARAMS among its lanes, and ROUND for a capsule or a box, before it includes this. */
#include "steppers/platformers/path.h"

#include "steppers/platformers/pad.h"

#define START_OVERLAP 0.03f /* m into the skin: more than a step can leave */

typedef struct {
    lt_lanes lanes;
    params p;
    float rate, h;
    const player_start *start;
    vf terrain_friction;
    bool tracing;
    pilot pilot;
    pad input;

    vec2 before; /* the position before this step */
    vmask in_contact;
    vf slide_speed;
    path_scores path;
    struct {
        vec2 position, velocity, velocity_after;
        vf friction;
    } solved; /* the last step that the engine had to work out */

    flat_body body;
} player;

/* Raise a body that was put on a point of the ground until it rests, as it must on a slope. */
static void stand_up(flat_body *body)
{
    body->position.y = vf_add(body->position.y, vf_sub(body->shape.reach.y, vf_set(SLOP)));
    for (int pass = 0; pass < 8; pass++) {
        survey(ROUND, body, vm_all(), vf_zero(), &body->touching);
        vf lift = vf_zero();
        for (int i = 0; i < body->touching.count; i++) {
            clearance apart = body->touching.at[i].apart;
            vf needed = vf_div(vf_sub(vf_set(-SLOP), apart.gap), apart.normal.y);
            lift = vf_max(lift, vf_select(vf_gt(apart.normal.y, vf_set(0.01f)), needed, vf_zero()));
        }
        body->position.y = vf_add(body->position.y, lift);
    }
}

/* False, and the run is refused, if the body starts inside the terrain. */
static bool starts_clear(player *pl)
{
    flat_body *body = &pl->body;
    survey(ROUND, body, vm_all(), vf_zero(), &body->touching);
    body->touching.count = 0;
    for (int i = 0; i < body->candidates; i++) {
        vf gap = vf_select(body->candidate[i].lanes, body->candidate[i].apart.gap, vf_zero());
        if (!accept_start(pl->lanes, vf_lt(gap, vf_set(-START_OVERLAP)),
                          vf_sub(vf_set(-SLOP), gap))) {
            return false;
        }
    }
    return true;
}

static bool player_init(player *pl, lt_lanes lanes)
{
    const lt_batch *batch = lanes.tile->batch;
    memset(pl, 0, offsetof(player, body));
    pl->lanes = lanes;
    lanes_read_params(lanes, &pl->p, sizeof pl->p);
    pl->rate = (float)batch->rate;
    pl->h = (float)(1 / batch->rate);
    pl->start = batch->tables[TABLE_start].data;
    const lane_picks start_picks = picks_of(lanes.tile, TABLE_start);
    pl->terrain_friction = vf_pick(&start_picks, &pl->start->terrain_friction);
    pl->tracing = batch->traces[0] != NULL;
    body_start start = pilot_start(&pl->pilot, lanes, &pl->p);

    flat_body *body = &pl->body;
    neighbourhood_init(&body->level, lanes.tile, TABLE_edges);
    body->shape = make_outline(ROUND, pl->p.width, pl->p.height);
    body->position = start.position;
    body->velocity = start.velocity;
    body->top_speed = pl->p.max_translation_speed;
    if (!start.placed) {
        stand_up(body);
    }
    pl->solved.friction = vf_set(-1.0f);
    pl->path = path_from(body->position);
    return starts_clear(pl);
}

/* Box2D's rule for the friction of a pair. */
LT_INLINE vf mixed_friction(const player *pl, vf own)
{
    return vf_sqrt(vf_mul(own, pl->terrain_friction));
}

LT_INLINE pad read_pad(player *pl, size_t k, vmask on_ground, vmask on_wall, vf wall_side)
{
    senses felt = {pl->body.position, on_ground, on_wall, wall_side};
    return pl->input = pilot_pad(&pl->pilot, &pl->p, k, felt);
}

LT_INLINE vmask v2_differs(vec2 a, vec2 b)
{
    return vm_or(vf_differs(a.x, b.x), vf_differs(a.y, b.y));
}

/* A body at rest sets the engine the same problem again and again, and gets the same answer. */
LT_INLINE void move_unless_resting(player *pl)
{
    flat_body *body = &pl->body;
    if (vm_any(v2_differs(body->position, pl->solved.position)) ||
        vm_any(vm_or(v2_differs(body->velocity, pl->solved.velocity),
                     vf_differs(body->friction, pl->solved.friction)))) {
        pl->solved.position = body->position;
        pl->solved.velocity = body->velocity;
        pl->solved.friction = body->friction;
        flat_step(ROUND, body, pl->h);
        pl->solved.velocity_after = body->velocity;
    } else {
        body->velocity = pl->solved.velocity_after;
    }
}

LT_INLINE void fall_and_move(player *pl, vf gravity_scale)
{
    flat_body *body = &pl->body;
    pl->before = body->position;
    flat_fall(body, pl->p.gravity, gravity_scale, pl->h);
    move_unless_resting(pl);
    pl->in_contact = body->touching.count ? body->touching.at[0].on : vm_none();
}

/* `jumped` marks the lanes that took off in this step, and `supported` those that can end a jump.
 */
LT_INLINE void score_step(player *pl, size_t k, vmask jumped, vmask supported)
{
    const flat_body *body = &pl->body;
    score_path(&pl->path, pl->lanes.tile->batch, &pl->p, k,
               (path_step){pl->before, body->position, body->velocity.y, pl->in_contact, jumped,
                           supported});
}

static void trace_player(const player *pl, size_t k)
{
    const flat_body *body = &pl->body;
    vec2 normal = body->touching.count ? body->touching.at[0].apart.normal : v2_zero();
    lanes_trace(pl->lanes, TRACE_position, k, &body->position);
    lanes_trace(pl->lanes, TRACE_velocity, k, &body->velocity);
    lanes_trace(pl->lanes, TRACE_normal, k, &normal);
    lanes_trace(pl->lanes, TRACE_move, k, &pl->input.move);
    lanes_trace_flag(pl->lanes, TRACE_jump, k, pl->input.held);
    lanes_trace_flag(pl->lanes, TRACE_jump_pressed, k, pl->input.pressed);
}

static bool player_goes_on(player *pl)
{
    return path_goes_on(&pl->path, pl->lanes, &pl->body.level);
}

static void write_player(const player *pl)
{
    lanes_write_metric(pl->lanes, METRIC_slide_speed, pl->slide_speed);
    pilot_write(&pl->pilot, pl->lanes);
    write_path(&pl->path, pl->lanes, pl->body.position);
}
