/* A hand that collides, and the flag that its collision callbacks keep. For spring_climb.c. */

typedef struct {
    rigid_body body;
    vmask touching;
    vmask reported[LT_MAX_SHAPES + 1]; /* the pairs whose contact has begun, as scripts know it */
    vec3 previous;
    vf drag;
} physics_hand;

static void hand_init(physics_hand *hand, climber *c, int side, vf mass, vf inertia)
{
    const params *p = &c->p;
    vf half = vf_mul(vf_set(0.5f), p->hand_size);
    body_init(
        &hand->body, &c->world, upright_collider(BOX, half, half, vf_zero()), mass,
        make_material(p->hand_friction, p->hand_static_friction, vf_get(&p->hand_combine, 0)));
    body_set_inertia(&hand->body, (vec3){inertia, inertia, inertia}, vf_is_on(p->hand_rolling));
    body_set_rotation(&hand->body, quat_pick(&c->start_picks, c->start->hands[side].rotation));
    hand->body.velocity.linear = v3_set(c->start->hands[side].velocity);
    hand->body.velocity.angular = v3_set(c->start->hands[side].angular_velocity);
    vec3 up = {vf_zero(), vf_set(1.0f), vf_zero()};
    keep_above_floor(c, vf_pick(&c->start_picks, &c->start->hands[side].position[1]),
                     extent(&hand->body.shape, up));
}

/* Once the rig stands where it will start. */
static void hand_place(physics_hand *hand, const climber *c, int side)
{
    hand->previous = hand->body.shape.centre =
        v3_add(c->position, v3_pick(&c->start_picks, c->start->hands[side].position));
    hand->touching = vf_is_on(vf_set(c->start->hands[side].touching));
    body_find_contacts(&hand->body, c->rules.range);
    for (int i = 0; i < hand->body.pairs; i++) {
        hand->reported[i] = vm_and(hand->touching, hand->body.contacts[i].near);
    }
}

/* How fast the hand slid in this step, over what it presses on. */
LT_INLINE vf hand_sliding_speed(const physics_hand *hand)
{
    const rigid_body *body = &hand->body;
    vf speed2 = vf_zero();
    for (const contact *c = body->contacts; c < body->contacts + body->pairs; c++) {
        if (c->live) {
            vmask slides = vm_and(vm_and(c->near, c->slipped), vf_gt(c->pressure, vf_zero()));
            speed2 =
                vf_max(speed2, vf_select(slides, v3_length2(contact_sliding(c, body)), vf_zero()));
        }
    }
    return vm_any(vf_gt(speed2, vf_zero())) ? vf_sqrt(speed2) : speed2;
}

/* Report the step's contacts, then move. Any contact that ends clears the flag, even if another
 * remains, as in the original. Returns the lanes where the hand was fast. */
LT_INLINE vmask hand_move(physics_hand *hand, const climber *c)
{
    rigid_body *body = &hand->body;
    vmask began = vm_none(), ended = vm_none();
    for (int i = 0; i < body->pairs; i++) {
        vmask near = body->contacts[i].near;
        began = vm_or(began, vm_and_not(near, hand->reported[i]));
        ended = vm_or(ended, vm_and_not(hand->reported[i], near));
        hand->reported[i] = near;
    }
    vec3 move = v3_scale(vf_set(c->h), body->travel.linear);
    vmask fast = vm_and(vf_is_on(c->p.continuous_collision), body_is_fast(body, move));
    if (c->world.has_solids && vm_any(fast)) {
        vf struck = body_sweep(body, &c->world, &move, fast);
        for (int i = 0; i < c->world.count; i++) {
            vmask hit = vm_not(vf_differs(struck, vf_set((float)i)));
            began = vm_or(began, vm_and_not(hit, hand->reported[i]));
            hand->reported[i] = vm_or(hand->reported[i], hit);
        }
    }
    hand->touching = vm_or(vm_and_not(hand->touching, ended), began);
    body_move(body, move);
    return fast;
}

/* Find the next step's contacts. When something else is fast, PhysX's continuous pass also looks
 * at a slow hand, and so reports the end of its contact a step `early`. */
LT_INLINE void hand_look(physics_hand *hand, const climber *c, vmask early)
{
    body_find_contacts(&hand->body, c->rules.range);
    for (int i = 0; i < hand->body.pairs; i++) {
        vmask ended = vm_and(early, vm_and_not(hand->reported[i], hand->body.contacts[i].near));
        hand->reported[i] = vm_and_not(hand->reported[i], ended);
        hand->touching = vm_and_not(hand->touching, ended);
    }
}
