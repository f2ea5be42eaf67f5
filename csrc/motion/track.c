#include "motion/track.h"

#include "engine/check.h"

#include <math.h>
#include <string.h>

/* A time this near a sample is that sample, so rounding cannot bring in a lost neighbour. */
#define SAME_TIME 1e-9

static double value_at(lt_strided array, size_t row, int column)
{
    return *(const double *)(array.data + (ptrdiff_t)row * array.row + column * array.column);
}

static double time_at(const lt_track *track, size_t row) { return value_at(track->time, row, 0); }

static double dot4(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static bool read_sample(const lt_track *track, size_t row, lt_pose *pose)
{
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        sum += pose->position[i] = value_at(track->position, row, i);
    }
    for (int i = 0; i < 4; i++) {
        pose->rotation[i] = value_at(track->rotation, row, i);
    }
    double length = sqrt(dot4(pose->rotation, pose->rotation)), inverse = 1 / length;
    for (int i = 0; i < 4; i++) {
        pose->rotation[i] *= inverse;
    }
    return track->tracked.data[(ptrdiff_t)row * track->tracked.row] && isfinite(sum + length) &&
           length > 0;
}

/* The last row at or before `time`, else 0. Times mostly come in order, so look near `hint` first.
 */
static size_t find_row(const lt_track *track, double time, size_t hint)
{
    LT_ASSERT(hint < track->samples);
    size_t low = time_at(track, hint) <= time ? hint : 0, reach = 1;
    while (low + reach < track->samples && time_at(track, low + reach) <= time) {
        low += reach;
        reach *= 2;
    }
    while ((reach /= 2) > 0) {
        if (low + reach < track->samples && time_at(track, low + reach) <= time) {
            low += reach;
        }
    }
    return low;
}

static void blend(lt_pose *pose, const lt_pose *next, double share)
{
    for (int i = 0; i < 3; i++) {
        pose->position[i] += share * (next->position[i] - pose->position[i]);
    }
    double cosine = dot4(pose->rotation, next->rotation), side = copysign(1, cosine);
    double from = 1 - share, to = share;
    if (fabs(cosine) < 1 - 1e-12) {
        double angle = acos(fabs(cosine)) * share;
        to = sin(angle) / sqrt(1 - cosine * cosine);
        from = cos(angle) - fabs(cosine) * to;
    }
    for (int i = 0; i < 4; i++) {
        pose->rotation[i] = from * pose->rotation[i] + side * to * next->rotation[i];
    }
}

static bool pose_at(const lt_track *track, double time, size_t *row, lt_pose *pose)
{
    *row = find_row(track, time + SAME_TIME, *row);
    bool tracked = read_sample(track, *row, pose);
    double since = time - time_at(track, *row);
    if (since <= SAME_TIME || *row + 1 == track->samples) {
        return tracked;
    }
    lt_pose next;
    if (!read_sample(track, *row + 1, &next) || !tracked) {
        return false;
    }
    blend(pose, &next, since / (time_at(track, *row + 1) - time_at(track, *row)));
    return true;
}

static void read_poses(const lt_track *track, const double *times, size_t count, lt_pose *poses,
                       bool *tracked)
{
    size_t row = 0;
    const double *previous = NULL;
    for (size_t i = 0; i < count; i++) {
        double *rotation = poses[i].rotation;
        tracked[i] = pose_at(track, times[i], &row, &poses[i]);
        if (!tracked[i]) {
            poses[i] = (lt_pose){{NAN, NAN, NAN}, {NAN, NAN, NAN, NAN}};
            continue;
        }
        if (previous && dot4(previous, rotation) < 0) {
            for (int j = 0; j < 4; j++) {
                rotation[j] = -rotation[j];
            }
        }
        previous = rotation;
    }
}

static void read_changes(const lt_track *track, const double *from, const double *to, size_t count,
                         float (*changes)[7], bool *tracked)
{
    size_t from_row = 0, to_row = 0;
    lt_pose before, after = {0};
    for (size_t i = 0; i < count; i++) {
        bool known;
        if (i > 0 && from[i] == to[i - 1]) {
            before = after;
            known = tracked[i - 1];
        } else {
            known = pose_at(track, from[i], &from_row, &before);
        }
        tracked[i] = pose_at(track, to[i], &to_row, &after);
        known = known && tracked[i];

        double turn[4] = {0, 0, 0, 1};
        if (known && from[i] != to[i]) {
            lt_compose(after.rotation, 1, before.rotation, -1, turn);
        }
        for (int j = 0; j < 3; j++) {
            changes[i][j] = known ? (float)(after.position[j] - before.position[j]) : 0.0f;
        }
        for (int j = 0; j < 4; j++) {
            changes[i][3 + j] = (float)(copysign(1, turn[3]) * turn[j]);
        }
    }
}

static lt_track version_of(const lt_track *track, size_t version)
{
    lt_track own = *track;
    own.position.data += (ptrdiff_t)version * own.position.version;
    own.rotation.data += (ptrdiff_t)version * own.rotation.version;
    return own;
}

void lt_track_poses(const lt_track *track, const double *times, size_t count, lt_pose *poses,
                    bool *tracked)
{
    for (size_t version = 0; version < track->versions; version++) {
        lt_track own = version_of(track, version);
        read_poses(&own, times, count, poses + version * count, tracked);
    }
}

/* The later versions of a stack that all turn as its first does. That spares most of the work. */
static void read_other_moves(const lt_track *track, const double *from, const double *to,
                             size_t count, float (*changes)[7])
{
    enum { AT_ONCE = 512 };
    size_t before[AT_ONCE], after[AT_ONCE], row = 0;
    for (size_t first = 0; first < count; first += AT_ONCE) {
        size_t rows = count - first < AT_ONCE ? count - first : AT_ONCE;
        for (size_t i = 0; i < rows; i++) {
            before[i] = row = find_row(track, from[first + i] + SAME_TIME, row);
            after[i] = find_row(track, to[first + i] + SAME_TIME, row);
        }
        for (size_t version = 1; version < track->versions; version++) {
            lt_strided position = version_of(track, version).position;
            float (*own)[7] = changes + version * count + first;
            memcpy(own, changes + first, rows * sizeof *own);
            for (size_t i = 0; i < rows; i++) {
                for (int j = 0; j < 3; j++) {
                    own[i][j] =
                        (float)(value_at(position, after[i], j) - value_at(position, before[i], j));
                }
            }
        }
    }
}

void lt_track_changes(const lt_track *track, const double *from, const double *to, size_t count,
                      float (*changes)[7], bool *tracked)
{
    size_t turning = track->rotation.version ? track->versions : 1;
    for (size_t version = 0; version < turning; version++) {
        lt_track own = version_of(track, version);
        read_changes(&own, from, to, count, changes + version * count, tracked);
    }
    if (turning < track->versions) {
        read_other_moves(track, from, to, count, changes);
    }
}
