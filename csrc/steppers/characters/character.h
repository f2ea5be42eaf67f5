/* A character: a law, and then `move_and_slide`. A stepper defines `params`, with CHARACTER_PARAMS
 * first among its lanes, before it includes this. */
#include "steppers/platformers/path.h"

#include "steppers/platformers/pad.h"

#define STANDING_GAP 0.9f  /* of the margin, near where recovery leaves a body */
#define START_OVERLAP 2.0f /* px */

typedef struct {
    lt_lanes lanes;
    params p;
    law_machine *law;
    vf h;
    struct {
        vf move, jump, jump_pressed, on_floor, on_wall, on_ceiling;
    } shown;
    vmask jumped, exploded;
    path_scores path;
    slider body;
} character;

/* Raise a body that was put on a point of the ground until it rests, as it must on a slope. */
static void stand_up(slider *b)
{
    capsule *c = &b->shape;
    vf gap = vf_mul(c->margin, vf_set(STANDING_GAP));
    b->position.y = vf_add(b->position.y, vf_add(vf_add(c->core, c->radius), gap));
    for (int pass = 0; pass < 8; pass++) {
        find_near(c, b->position, c->margin);
        vf lift = vf_zero();
        for (int i = 0; i < c->count; i++) {
            separation s = separation_of(c, c->near[i].edge, b->position);
            vmask bears = vm_and(c->near[i].lanes, vf_gt(s.normal.y, vf_set(0.01f)));
            lift = vf_select(bears, vf_max(lift, vf_div(vf_sub(gap, s.gap), s.normal.y)), lift);
        }
        b->position.y = vf_add(b->position.y, lift);
    }
}

/* False, and the run is refused, if the body starts inside the terrain. */
static bool starts_clear(character *ch)
{
    capsule *c = &ch->body.shape;
    vf depth = vf_zero();
    for (int i = 0; i < c->count; i++) {
        const near_edge *n = &c->near[i];
        vf own = vf_neg(separation_of(c, n->edge, ch->body.position).gap);
        depth = vf_select(vm_and_not(n->lanes, n->one_way), vf_max(depth, own), depth);
    }
    return accept_start(ch->lanes, vf_gt(depth, vf_mul(vf_set(START_OVERLAP), c->pixel)), depth);
}

static void set_up_body(slider *b, const params *p, const lt_tile *tile)
{
    capsule *c = &b->shape;
    memset(b, 0, offsetof(slider, shape));
    neighbourhood_init(&c->level, tile, TABLE_edges);
    c->radius = vf_mul(p->width, vf_set(0.5f));
    c->core = vf_mul(vf_sub(p->height, p->width), vf_set(0.5f));
    c->pixel = vf_div(vf_set(1.0f), p->pixels_per_metre);
    c->margin = vf_mul(p->safe_margin, c->pixel);
    for (int lane = 0; lane < LT_LANES; lane++) {
        double angle = vf_get(&p->floor_max_angle, lane) / DEGREES + FLOOR_ANGLE_ALLOWANCE;
        vf_put(&b->floor_cosine, lane, cos(angle));
    }
    b->snap_length = p->floor_snap_length;
    b->constant_speed = vf_is_on(p->floor_constant_speed);
    b->stop_on_slope = vf_is_on(p->floor_stop_on_slope);
    b->block_on_wall = vf_is_on(p->floor_block_on_wall);
    b->slide_on_ceiling = vf_is_on(p->slide_on_ceiling);
}

static bool open_law(character *ch)
{
    const lt_tile *tile = ch->lanes.tile;
    if (!(ch->law = law_open(tile, TABLE_law, &character_ports, ALL, ch->lanes.first, 1))) {
        return false;
    }
    float h = (float)(1 / tile->batch->rate);
    ch->h = vf_set(h);
    law_give(ch->law, CHARACTER_dt, &h);
#define BIND(owner, name) law_bind(ch->law, CHARACTER_##name, LAW_FIELD(&ch->owner, name))
    BIND(shown, move);
    BIND(shown, jump);
    BIND(shown, jump_pressed);
    BIND(shown, on_floor);
    BIND(shown, on_wall);
    BIND(shown, on_ceiling);
    BIND(body, floor_normal);
    BIND(body, wall_normal);
    BIND(body, velocity);
#undef BIND
    return law_run(ch->law, LAW_SETUP) && law_run(ch->law, LAW_RESTART);
}

/* Close its law afterwards, whatever this returns. */
static bool character_start(character *ch, body_start start)
{
    slider *b = &ch->body;
    ch->law = NULL;
    ch->exploded = vm_none();
    set_up_body(b, &ch->p, ch->lanes.tile);
    b->position = start.position;
    b->velocity = start.velocity;
    if (!start.placed) {
        stand_up(b);
    }
    find_near(&b->shape, b->position, vf_mul(b->shape.margin, vf_set(4.0f)));
    if (!starts_clear(ch)) {
        return false;
    }
    /* A body that starts within its margin of a floor is on it, and can jump at once. */
    snap(b, vf_zero(), vf_le(b->velocity.y, vf_zero()), vm_none());
    ch->path = path_from(b->position);
    return open_law(ch);
}

LT_INLINE bool character_step(character *ch, pad input, vmask active)
{
    slider *b = &ch->body;
    ch->shown.move = input.move;
    ch->shown.jump = vf_count(input.held);
    ch->shown.jump_pressed = vf_count(input.pressed);
    ch->shown.on_floor = vf_count(b->on_floor);
    ch->shown.on_wall = vf_count(b->on_wall);
    ch->shown.on_ceiling = vf_count(b->on_ceiling);
    if (!law_run(ch->law, LAW_STEP)) {
        return false;
    }
    const vf *set = law_output(ch->law, CHARACTER_new_velocity).at;
    vec2 velocity = set ? (vec2){set[0], set[1]} : b->velocity;
    vmask may_begin = vm_or(vm_or(b->on_floor, input.pressed), vf_le(b->velocity.y, vf_zero()));
    ch->jumped = vm_and(may_begin, vf_gt(velocity.y, vf_max(b->velocity.y, vf_zero())));
    vmask sane = vf_lt(v2_dot(velocity, velocity), vf_set(DIVERGED_SPEED * DIVERGED_SPEED));
    ch->exploded = vm_or(ch->exploded, vm_and_not(active, sane));
    b->velocity = v2_select(vm_and_not(sane, ch->exploded), velocity, v2_zero());
    move_and_slide(b, ch->h, vm_and_not(active, ch->exploded));
    return true;
}
