/* The player's stick and button, and the pilot who works them. `params` must be defined, and path.h
 * included, before this. */

typedef struct {
    vf move;
    vmask held, pressed;
} pad;

/* What the pilot can see of the body. */
typedef struct {
    vec2 position;
    vmask on_ground, on_wall;
    vf wall_side; /* 1 for a wall on the right, -1 on the left */
} senses;

typedef struct {
    vec2 position, velocity;
    bool placed; /* else `position` is a point of the ground, for the body to stand on */
} body_start;

/* Each defines a `pilot`, with the `steps` to run and the lanes that are still `active`, and
 * pilot_start, pilot_pad and pilot_write. */
#ifdef SEARCHING
#include "steppers/platformers/planned.h"
#else
#include "steppers/platformers/scripted.h"
#endif
