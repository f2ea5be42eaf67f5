/* A rigid body as the solver sees it, and the rows of constraints that push it.
 *
 * A spin is kept along the body's own axes, times the root of each moment of inertia. One `lever`
 * then gives both a row's speed and the turn that its impulse makes.
 *
 * Rows are relaxed one after another, as in PhysX. Within a block they pass their changes on
 * through `coupling`, and not through the body, as the time goes by the length of that chain. */
#ifndef LT_BLOCK_H
#define LT_BLOCK_H

#include "simd/vec3.h"

#define BLOCK_ROWS 4

typedef struct {
    vec3 linear, angular;
} twist;

typedef struct {
    twist now;
    vf inverse_mass;
    vec3 nimble[3]; /* each axis over the root of its moment; zero where the body cannot turn */
} solver_body;

/* A constant at each call, so that the loops unroll. Row i acts along direction i % directions.
 * Three directions are always the world's axes. */
typedef struct {
    int rows, directions, bodies;
    bool turns; /* false if every lever would be zero */
} block_shape;

/* The second body, if there is one, is pushed the other way. */
typedef struct {
    solver_body *bodies[2];
    vec3 directions[2], levers[2][BLOCK_ROWS];
    vf mass[BLOCK_ROWS]; /* impulse for each unit of speed; 0 for a row that is not there */
    vf coupling[BLOCK_ROWS][BLOCK_ROWS];
    vf bias[2][BLOCK_ROWS]; /* times mass: for the velocity that is kept, and for the move */
    vf impulse[BLOCK_ROWS];
} row_block;

/* For a row that makes this torque with a unit impulse. */
LT_INLINE vec3 lever_of(const solver_body *body, vec3 torque)
{
    return (vec3){v3_dot(body->nimble[0], torque), v3_dot(body->nimble[1], torque),
                  v3_dot(body->nimble[2], torque)};
}

LT_INLINE vec3 spin_of(const solver_body *body, vec3 angular)
{
    vec3 spin = v3_fma(angular.y, body->nimble[1], v3_scale(angular.x, body->nimble[0]));
    return v3_fma(angular.z, body->nimble[2], spin);
}

/* The speed that row i gains from a unit impulse of row j. The directions are at right angles. */
LT_INLINE vf block_response(const row_block *b, block_shape shape, int i, int j)
{
    bool aligned = shape.directions && i % shape.directions == j % shape.directions;
    vf sum = vf_zero();
    for (int side = 0; side < shape.bodies; side++) {
        vf own = shape.turns ? v3_dot(b->levers[side][i], b->levers[side][j]) : vf_zero();
        own = aligned ? vf_add(own, b->bodies[side]->inverse_mass) : own;
        sum = side ? vf_add(sum, own) : own;
    }
    return sum;
}

/* Once the levers and masses are set. */
LT_INLINE void block_couple(row_block *b, block_shape shape)
{
    for (int i = 0; i < shape.rows; i++) {
        b->impulse[i] = vf_zero();
        for (int j = 0; j < i; j++) {
            b->coupling[i][j] = vf_mul(b->mass[i], block_response(b, shape, i, j));
        }
    }
}

/* The impulse that each row would take back, to meet its speed now. */
LT_INLINE void block_excess(const row_block *b, block_shape shape, bool moving, vf *excess)
{
    const twist *first = &b->bodies[0]->now;
    vec3 linear =
        shape.bodies > 1 ? v3_sub(first->linear, b->bodies[1]->now.linear) : first->linear;
    const vf along[BLOCK_ROWS] = {linear.x, linear.y, linear.z};
    for (int i = 0; i < shape.rows; i++) {
        excess[i] = b->bias[moving][i];
        if (shape.directions) {
            vf speed = shape.directions == 3 ? along[i]
                                             : v3_dot(b->directions[i % shape.directions], linear);
            excess[i] = vf_fma(b->mass[i], speed, excess[i]);
        }
        if (shape.turns) {
            vf speed = v3_dot(b->levers[0][i], first->angular);
            if (shape.bodies > 1) {
                speed = vf_sub(speed, v3_dot(b->levers[1][i], b->bodies[1]->now.angular));
            }
            excess[i] = vf_fma(b->mass[i], speed, excess[i]);
        }
    }
}

/* Row i takes back `change`, which the later rows feel. It is left in excess[i]. */
LT_INLINE void block_settle(row_block *b, block_shape shape, vf *excess, int i, vf change)
{
    excess[i] = change;
    b->impulse[i] = vf_sub(b->impulse[i], change);
    for (int later = i + 1; later < shape.rows; later++) {
        excess[later] = vf_fnma(b->coupling[later][i], change, excess[later]);
    }
}

LT_INLINE void block_apply(const row_block *b, block_shape shape, const vf *changes)
{
    for (int side = 0; side < shape.bodies; side++) {
        solver_body *body = b->bodies[side];
        twist now = body->now;
        for (int i = 0; shape.turns && i < shape.rows; i++) {
            now.angular = side ? v3_fma(changes[i], b->levers[1][i], now.angular)
                               : v3_fnma(changes[i], b->levers[0][i], now.angular);
        }
        if (shape.directions == 3) {
            now.linear =
                v3_fnma(body->inverse_mass, (vec3){changes[0], changes[1], changes[2]}, now.linear);
        }
        for (int d = 0; d < shape.directions % 3; d++) {
            vf sum = changes[d];
            for (int i = d + shape.directions; i < shape.rows; i += shape.directions) {
                sum = vf_add(sum, changes[i]);
            }
            sum = vf_mul(sum, body->inverse_mass);
            now.linear = side ? v3_fma(sum, b->directions[d], now.linear)
                              : v3_fnma(sum, b->directions[d], now.linear);
        }
        body->now = now;
    }
}

LT_INLINE void block_forget(row_block *b, vmask lanes)
{
    for (int i = 0; i < BLOCK_ROWS; i++) {
        b->impulse[i] = vf_select(lanes, vf_zero(), b->impulse[i]);
    }
}

#endif
