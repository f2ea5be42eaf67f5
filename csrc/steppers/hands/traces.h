/* One row of the traces of a vector of hands, from its errors and strides. It is worked out in
 * float64, in loops over all lanes that compilers vectorise. */
#ifndef LT_HAND_TRACES_H
#define LT_HAND_TRACES_H

#include "simd/quat.h"
#include "steppers/hands/tables.h"

#define CELLS_AHEAD 16 /* two cache lines */

typedef double doubles[LT_LANES];

typedef struct {
    const lt_tile *tile;
    int first, count; /* of the tile's sets */
    size_t row;
    const lt_pose *target;
    double h;
} trace_place;

LT_INLINE void widen(vec3 a, doubles *columns)
{
    for (int lane = 0; lane < LT_LANES; lane++) {
        columns[0][lane] = vf_get(&a.x, lane);
        columns[1][lane] = vf_get(&a.y, lane);
        columns[2][lane] = vf_get(&a.z, lane);
    }
}

/* Each set's rows lie far from the next set's, in more streams than the processor foresees. */
LT_INLINE void put_row(trace_place at, int trace, doubles *columns, int width)
{
    double *cells = lt_trace_at(at.tile, trace, at.first, at.row);
    size_t apart = at.tile->batch->trace_rows * (size_t)width;
    bool is_near_end = at.row + CELLS_AHEAD >= at.tile->batch->trace_rows;
    for (int lane = 0; lane < at.count; lane++) {
        double *own = cells + (size_t)lane * apart;
        if (!is_near_end) {
            LT_SOON_WRITTEN(own + CELLS_AHEAD);
        }
        for (int i = 0; i < width; i++) {
            own[i] = columns[i][lane];
        }
    }
}

LT_INLINE void trace_velocity(trace_place at, int trace, vec3 stride)
{
    doubles velocity[3];
    widen(stride, velocity);
    for (int i = 0; i < 3; i++) {
        for (int lane = 0; lane < LT_LANES; lane++) {
            velocity[i][lane] /= at.h;
        }
    }
    put_row(at, trace, velocity, 3);
}

LT_NOT_INLINE void trace_position(trace_place at, vec3 error, vec3 stride)
{
    doubles e[3], position[3], distance;
    widen(error, e);
    for (int lane = 0; lane < LT_LANES; lane++) {
        distance[lane] =
            sqrt(e[0][lane] * e[0][lane] + e[1][lane] * e[1][lane] + e[2][lane] * e[2][lane]);
        for (int i = 0; i < 3; i++) {
            position[i][lane] = at.target->position[i] - e[i][lane];
        }
    }
    put_row(at, TRACE_position, position, 3);
    put_row(at, TRACE_position_error, &distance, 1);
    trace_velocity(at, TRACE_velocity, stride);
}

/* atan2(y, x) for x, y >= 0 and length = hypot(x, y), to 1e-13. Halving the angle twice leaves a
 * short series. */
LT_INLINE double acute_angle(double y, double x, double length)
{
    x += length;
    double tangent = y / (x + sqrt(x * x + y * y)), sum = 0;
    for (int power = 29; power > 0; power -= 2) {
        sum = 1.0 / power - tangent * tangent * sum;
    }
    return 4 * tangent * sum;
}

/* How far the rotations agree in sign with those of the row before. That is NaN if the row was
 * lost, and then either sign will do. */
LT_INLINE void agree_with_last_row(trace_place at, doubles *rotation, double *agreement)
{
    memset(agreement, 0, sizeof(doubles));
    for (int lane = 0; at.row > 0 && lane < at.count; lane++) {
        const double *last = lt_trace_at(at.tile, TRACE_rotation, at.first + lane, at.row - 1);
        for (int i = 0; i < 4; i++) {
            agreement[lane] += rotation[i][lane] * last[i];
        }
    }
}

LT_NOT_INLINE void trace_rotation(trace_place at, quat error, vec3 stride)
{
    const lt_pose target = *at.target;
    doubles v[3], rotation[4], length, angle, agreement;
    widen(error.v, v);
    for (int lane = 0; lane < LT_LANES; lane++) {
        double e[4] = {v[0][lane], v[1][lane], v[2][lane], vf_get(&error.w, lane)}, hand[4];
        double sine2 = e[0] * e[0] + e[1] * e[1] + e[2] * e[2];
        length[lane] = sqrt(sine2 + e[3] * e[3]);
        angle[lane] = 2 * DEGREES * acute_angle(sqrt(sine2), fabs(e[3]), length[lane]);
        lt_compose(e, -1, target.rotation, 1, hand);
        for (int i = 0; i < 4; i++) {
            rotation[i][lane] = hand[i];
        }
    }
    agree_with_last_row(at, rotation, agreement);
    for (int lane = 0; lane < LT_LANES; lane++) {
        double unit = (agreement[lane] < 0 ? -1.0 : 1.0) / length[lane];
        for (int i = 0; i < 4; i++) {
            rotation[i][lane] *= unit;
        }
    }
    put_row(at, TRACE_rotation, rotation, 4);
    put_row(at, TRACE_angle_error, &angle, 1);
    trace_velocity(at, TRACE_angular_velocity, stride);
}

#endif
