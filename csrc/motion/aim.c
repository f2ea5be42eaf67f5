#include "motion/aim.h"

#include <math.h>

/* Where the rotation takes -z and y. */
static inline aim_row aim_row_of(const lt_pose *pose)
{
    const double *p = pose->position, *q = pose->rotation;
    double x = q[0], y = q[1], z = q[2], w = q[3], x2 = 2 * x, y2 = 2 * y, z2 = 2 * z;
    double wx = w * x2, xx = x * x2, yz = y * z2;
    return (aim_row){
        {(float)p[0], (float)p[1], (float)p[2]},
        {(float)(0 - w * y2 - z * x2), (float)(0 + wx - yz), (float)(xx + y * y2 - 1)},
        {(float)(0 - w * z2 + y * x2), (float)(1 - (z * z2 + xx)), (float)(0 + wx + yz)},
    };
}

static void recentre(const lt_pose *poses, size_t count, const lt_pose *centre, aim_row *rows)
{
    const double *q = centre->rotation;
    double heading =
        atan2(0 - 2 * (q[3] * q[1] + q[2] * q[0]), 1 - 2 * (q[0] * q[0] + q[1] * q[1]));
    const double back[4] = {0, sin(heading / 2), 0, cos(heading / 2)};
    for (size_t i = 0; i < count; i++) {
        const double *p = poses[i].position, *from = centre->position;
        double x = p[0] - from[0], z = p[2] - from[2];
        double twist_x = 2 * back[1] * z, twist_z = -2 * back[1] * x;
        lt_pose pose = {.position = {x + back[3] * twist_x + back[1] * twist_z, p[1] - from[1],
                                     z + back[3] * twist_z - back[1] * twist_x}};
        lt_compose(back, 1, poses[i].rotation, 1, pose.rotation);
        rows[i] = aim_row_of(&pose);
    }
}

void lt_aim_rows(const lt_pose *poses, size_t count, const lt_pose *centre, aim_row *rows)
{
    if (centre) {
        recentre(poses, count, centre, rows);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        rows[i] = aim_row_of(&poses[i]);
    }
}
