/* A PhysX joint drive on a free body: an implicit spring that the solver applies after gravity,
 * damping and the cap, with its impulse clamped on each axis. Units are those of flight.h. */
#ifndef LT_DRIVE_H
#define LT_DRIVE_H

#include "dynamics/limit.h"

typedef struct {
    vf p, d;
    length_limit limit;
} drive;

/* The spring, the damper and the largest command are for unit mass and a step of 1. */
LT_INLINE void drive_put(drive *j, int lane, double spring, double damper, double most)
{
    vf_put(&j->p, lane, spring / (1 + damper + spring));
    vf_put(&j->d, lane, (damper + spring) / (1 + damper + spring));
    limit_put(&j->limit, lane, most);
}

/* What it adds to the stride. The error is scale * axis; `stride` is against the drive's own. */
LT_INLINE vec3 drive_command(const drive *j, vf scale, vec3 axis, vec3 stride, vmask *limited)
{
    vec3 asked = v3_fnma(j->d, stride, v3_scale(vf_mul(j->p, scale), axis));
    if (!j->limit.any) {
        return asked;
    }
    vf most = j->limit.most;
    vf largest = vf_max(vf_abs(asked.x), vf_max(vf_abs(asked.y), vf_abs(asked.z)));
    *limited = vm_or(*limited, vf_gt(largest, most));
    return (vec3){vf_limit(asked.x, most), vf_limit(asked.y, most), vf_limit(asked.z, most)};
}

#endif
