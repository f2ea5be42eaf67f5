/* The hand's rigid body: HAND_PARAMS, as the engine's step for one vector of sets. */
#ifndef LT_HAND_BODY_H
#define LT_HAND_BODY_H

#include "dynamics/flight.h"
#include "dynamics/limit.h"
#include "steppers/hands/tables.h"

typedef struct {
    HAND_PARAMS(LT_PARAM_FIELD)
} hand_params;

/* Where HAND_PARAMS begin among the stepper's parameters. */
static inline int find_hand_params(const lt_stepper *stepper)
{
    int first = 0;
    while (strcmp(stepper->params[first].name, "gravity") != 0) {
        first++;
        LT_ASSERT(first < stepper->param_count);
    }
    return first;
}

static inline hand_params read_hand_params(const lt_tile *tile, int set)
{
    hand_params p;
    lt_read_params_from(tile, set, find_hand_params(tile->batch->stepper), &p, sizeof p);
    return p;
}

/* One set's surroundings, for its position or for its rotation. */
typedef struct {
    bool turning;
    double h;
    flight_rule flight;
    double unfed[3]; /* the rig's stride, if the law is not told of it */
} hand_world;

static inline hand_world world_of(const hand_params *p, double h, bool turning)
{
    const double still[3] = {0}, rig[3] = {p->rig_velocity_x, p->rig_velocity_y, p->rig_velocity_z};
    hand_world world = {.turning = turning, .h = h};
    world.flight =
        turning ? flight_rule_of(h, p->angular_damping, 0, still, p->_damps_first != 0)
                : flight_rule_of(h, p->linear_damping, p->gravity, rig, p->_damps_first != 0);
    for (int i = 0; !turning && !p->feed_forward && i < 3; i++) {
        world.unfed[i] = rig[i] * h;
    }
    return world;
}

/* For position, or for rotation. It starts as zeros. */
typedef struct {
    flight flight;
    length_limit cap;
} hand_body;

static inline hand_world body_put(hand_body *b, int lane, const hand_params *p, double h,
                                  bool turning)
{
    hand_world world = world_of(p, h, turning);
    flight_put(&b->flight, lane, &world.flight);
    limit_put(&b->cap, lane, turning ? p->max_angular_velocity * h : INFINITY);
    return world;
}

/* The engine caps the speed after it has damped it. */
LT_INLINE vec3 body_cap(const hand_body *b, vec3 stride, vmask *limited)
{
    return limit_length(&b->cap, stride, limited);
}

#endif
