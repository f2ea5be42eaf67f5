/* Read one device's poses at any time. */
#ifndef LT_TRACK_H
#define LT_TRACK_H

#include "motion/pose.h"

#include <stdbool.h>
#include <stddef.h>

/* Strides are in bytes, so that a device is read in place from a whole motion. */
typedef struct {
    const char *data;
    ptrdiff_t row, column, version;
} lt_strided;

/* A stack has several versions of the poses, all tracked, and is read only at its own times.
 * Results are for one version after another, but for `tracked`, which they share. */
typedef struct {
    size_t samples; /* at least 1, at increasing times */
    size_t versions;
    lt_strided time, position, rotation, tracked;
} lt_track;

/* Positions are interpolated linearly and rotations by slerp. A pose is tracked if every sample
 * that it is made from is. Outside the track, the first or last sample holds. */
void lt_track_poses(const lt_track *track, const double *times, size_t count, lt_pose *poses,
                    bool *tracked);

/* The displacement (3 values) and world-side rotation (4) from each time in `from` to the one in
 * `to`; none where either pose is lost. The difference is taken in float64, so the float32 result
 * is as exact far from the origin as near it. `tracked` is for the pose at `to`. */
void lt_track_changes(const lt_track *track, const double *from, const double *to, size_t count,
                      float (*changes)[7], bool *tracked);

#endif
