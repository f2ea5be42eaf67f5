/* The planet's traces and metrics. */
#ifndef LT_PLANET_REPORT_H
#define LT_PLANET_REPORT_H

#include "steppers/planet/recentre.h"

/* Up is the local up and forward, which is -z, the way that the body walks. */
static void write_rotation(const planet *b, int lane, double *q, const double *previous)
{
    double m[3][3], trace = 1; /* the body's axes, as rows */
    v3_get(&b->up, lane, m[1]);
    v3_get(&b->right, lane, m[0]);
    cross64(m[0], m[1], m[2]);
    normalize64(m[2], 3);
    cross64(m[1], m[2], m[0]);
    int i = 0;
    for (int axis = 0; axis < 3; axis++) {
        trace += m[axis][axis];
        i = m[axis][axis] > m[i][i] ? axis : i;
    }
    int j = (i + 1) % 3, k = (i + 2) % 3;
    bool wide_turn = trace < 1;
    q[i] = wide_turn ? 2 + 2 * m[i][i] - trace : m[j][k] - m[k][j];
    q[j] = wide_turn ? m[i][j] + m[j][i] : m[k][i] - m[i][k];
    q[k] = wide_turn ? m[i][k] + m[k][i] : m[i][j] - m[j][i];
    q[3] = wide_turn ? m[j][k] - m[k][j] : trace;
    normalize64(q, 4);
    if (previous && dot64(q, previous) + q[3] * previous[3] < 0) {
        for (int part = 0; part < 4; part++) {
            q[part] = -q[part];
        }
    }
}

static void trace_step(planet *b, lt_lanes lanes, size_t k)
{
    vec3 local = local_position(b);
    lanes_trace(lanes, TRACE_position, k, &b->position);
    lanes_trace(lanes, TRACE_velocity, k, &b->velocity);
    lanes_trace(lanes, TRACE_local_position, k, &local);
    lanes_trace(lanes, TRACE_height, k, &b->gap);
    lanes_trace_flag(lanes, TRACE_grounded, k, b->grounded);
    lanes_trace_flag(lanes, TRACE_recentred, k, b->all == MIXED ? b->recentred : vm_none());
    lanes_trace(lanes, TRACE_planet_rotation, k, &b->turn);
    lanes_trace(lanes, TRACE_planet_centre, k, &b->centre);
    for (int lane = 0; lane < lanes.count; lane++) {
#define CELLS(trace) lt_trace_at(lanes.tile, TRACE_##trace, lanes.first + lane, k)
        double error[3], back[4], *on_planet = CELLS(true_local_position);
        wide_get(b->t.position, lane, CELLS(true_position));
        error_of(b, &b->position, lane, error);
        *CELLS(position_error) = sqrt(dot64(error, error));
        exact_turn(&b->turn, lane, back);
        back[3] = -back[3];
        for (int i = 0; i < 3; i++) {
            on_planet[i] = b->t.position[i][lane] - b->t.centre[i][lane];
        }
        rotate64(back, on_planet);
        write_rotation(b, lane, CELLS(rotation), k > 0 ? CELLS(rotation) - 4 : NULL);
    }
}

static void write_metrics(planet *b, lt_lanes lanes, size_t steps)
{
    const lt_batch *batch = lanes.tile->batch;
    vsum_flush(&b->air);
    vsum_flush(&b->jitter2);
    for (int lane = 0; lane < lanes.count; lane++) {
        float largest = (float)vf_get(&b->largest, lane);
        double scale = b->scale[lane], error[3];
        error_of(b, &b->position, lane, error);
        b->metrics[METRIC_jitter][lane] = sqrt(b->jitter2.total[lane] / (double)steps) / scale;
        b->metrics[METRIC_drift][lane] = sqrt(b->t.drift[lane]) / scale;
        b->metrics[METRIC_max_distance][lane] = sqrt(vf_get(&b->farthest, lane));
        b->metrics[METRIC_spacing][lane] = (nextafterf(largest, INFINITY) - largest) / scale;
        b->metrics[METRIC_apex][lane] = vf_get(&b->apex, lane) / scale;
        b->metrics[METRIC_air_time][lane] = b->air.total[lane] / batch->rate;
        for (int i = 0; i < METRIC_COUNT; i++) {
            lt_write_metric(lanes.tile, i, lanes.first + lane, b->metrics[i][lane]);
        }
        batch->diverged[lanes.tile->first + (size_t)(lanes.first + lane)] =
            !isfinite(error[0] + error[1] + error[2]) ||
            sqrt(vf_get(&b->fastest, lane)) > DIVERGED_SPEED * scale;
    }
}

#endif
