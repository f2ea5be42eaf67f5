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

/* As a unit quaternion. Returns the length that it had. */
static inline double read_rotation(lt_strided rotations, size_t row, double *unit)
{
    double q[4];
    for (int i = 0; i < 4; i++) {
        q[i] = value_at(rotations, row, i);
    }
    double length = sqrt(dot4(q, q)), inverse = 1 / length;
    for (int i = 0; i < 4; i++) {
        unit[i] = q[i] * inverse;
    }
    return length;
}

/* Of a rotation's two signs, take the one that is nearer to `previous`, if there is one. */
static void carry_on(double *rotation, const double *previous)
{
    if (previous && dot4(previous, rotation) < 0) {
        for (int j = 0; j < 4; j++) {
            rotation[j] = -rotation[j];
        }
    }
}

static void put_turn(const double *turn, float *change)
{
    for (int j = 0; j < 4; j++) {
        change[3 + j] = (float)(copysign(1, turn[3]) * turn[j]);
    }
}

static bool read_sample(const lt_track *track, size_t row, lt_pose *pose)
{
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        sum += pose->position[i] = value_at(track->position, row, i);
    }
    double length = read_rotation(track->rotation, row, pose->rotation);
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
        carry_on(rotation, previous);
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
        put_turn(turn, changes[i]);
    }
}

/* A stack's later versions are read at the first one's rows, which spares the search; and if they
 * turn as it does, nearly all the work. */
#define ROWS_AT_ONCE 512

static void find_rows(const lt_track *track, const double *times, size_t count, size_t *rows)
{
    for (size_t i = 0; i < count; i++) {
        rows[i] = find_row(track, times[i] + SAME_TIME, i ? rows[i - 1] : 0);
    }
}

static lt_strided version_of(lt_strided array, size_t version)
{
    array.data += (ptrdiff_t)version * array.version;
    return array;
}

void lt_track_poses(const lt_track *track, const double *times, size_t count, lt_pose *poses,
                    bool *tracked)
{
    read_poses(track, times, count, poses, tracked);
    for (size_t first = 0; track->versions > 1 && first < count; first += ROWS_AT_ONCE) {
        size_t rows[ROWS_AT_ONCE],
            some = count - first < ROWS_AT_ONCE ? count - first : ROWS_AT_ONCE;
        find_rows(track, times + first, some, rows);
        for (size_t version = 1; version < track->versions; version++) {
            lt_strided position = version_of(track->position, version);
            lt_strided rotation = version_of(track->rotation, version);
            lt_pose *own = poses + version * count + first;
            memcpy(own, poses + first, some * sizeof *own);
            for (size_t i = 0; i < some; i++) {
                for (int j = 0; j < 3; j++) {
                    own[i].position[j] = value_at(position, rows[i], j);
                }
                if (rotation.version) {
                    read_rotation(rotation, rows[i], own[i].rotation);
                    carry_on(own[i].rotation, first + i ? (own + i - 1)->rotation : NULL);
                }
            }
        }
    }
}

static void read_turns(lt_strided rotation, const size_t *from, const size_t *to, size_t count,
                       float (*changes)[7])
{
    double after[ROWS_AT_ONCE][4], other[4], turn[4];
    for (size_t i = 0; i < count; i++) {
        read_rotation(rotation, to[i], after[i]);
    }
    for (size_t i = 0; i < count; i++) {
        bool follows = i > 0 && from[i] == to[i - 1];
        if (!follows) {
            read_rotation(rotation, from[i], other);
        }
        if (from[i] != to[i]) {
            lt_compose(after[i], 1, follows ? after[i - 1] : other, -1, turn);
            put_turn(turn, changes[i]);
        }
    }
}

void lt_track_changes(const lt_track *track, const double *from, const double *to, size_t count,
                      float (*changes)[7], bool *tracked)
{
    read_changes(track, from, to, count, changes, tracked);
    for (size_t first = 0; track->versions > 1 && first < count; first += ROWS_AT_ONCE) {
        size_t before[ROWS_AT_ONCE], after[ROWS_AT_ONCE];
        size_t some = count - first < ROWS_AT_ONCE ? count - first : ROWS_AT_ONCE;
        find_rows(track, from + first, some, before);
        find_rows(track, to + first, some, after);
        for (size_t version = 1; version < track->versions; version++) {
            lt_strided position = version_of(track->position, version);
            float (*own)[7] = changes + version * count + first;
            memcpy(own, changes + first, some * sizeof *own);
            for (size_t i = 0; i < some; i++) {
                for (int j = 0; j < 3; j++) {
                    own[i][j] =
                        (float)(value_at(position, after[i], j) - value_at(position, before[i], j));
                }
            }
            if (track->rotation.version) {
                read_turns(version_of(track->rotation, version), before, after, some, own);
            }
        }
    }
}
