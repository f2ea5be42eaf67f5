/* Refuse a body that starts inside something. */
#ifndef LT_START_H
#define LT_START_H

#include "geometry/scene.h"
#include "steppers/lanes.h"

#include <stdio.h>

#define START_OVERLAP 1e-3f /* m that a shape may start inside another, for rounding's sake */

/* False, and the run is refused, if `shape` starts inside the scene or inside `loose`. */
static inline bool starts_clear(lt_lanes lanes, const scene *world, const char *name,
                                const collider *shape, const collider *loose)
{
    for (int i = 0; i < world->count + (loose != NULL); i++) {
        vf gap = collide(shape, i < world->count ? &world->shapes[i] : loose).gap;
        for (int lane = 0; lane < lanes.count; lane++) {
            if (vf_get(&gap, lane) >= -START_OVERLAP) {
                continue;
            }
            char other[32] = "the cube", reason[LT_REASON_SIZE];
            if (i < world->count) {
                snprintf(other, sizeof other, "shape #%d", i);
            }
            snprintf(reason, sizeof reason, "the %s starts %.0f mm inside %s", name,
                     -1000 * vf_get(&gap, lane), other);
            lt_refuse(lanes.tile, lanes.first + lane, reason);
            return false;
        }
    }
    return true;
}

#endif
