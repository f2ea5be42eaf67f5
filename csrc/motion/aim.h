/* Poses as the rays and the rig read them: a place and two directions, in float32. */
#ifndef LT_AIM_H
#define LT_AIM_H

#include "motion/pose.h"

#define AIM_COLUMNS(X) X(float, position, [3]) X(float, forward, [3]) X(float, up, [3])
LT_DEFINE_ROW(aim_row, AIM_COLUMNS);

/* With a `centre`, they are taken from its position and its heading. */
void lt_aim_rows(const lt_pose *poses, size_t count, const lt_pose *centre, aim_row *rows);

#endif
