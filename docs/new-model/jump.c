/* A platformer's jump, which falls faster than it rises. */
#include "steppers/lanes.h"

/* clang-format off */
/* name, unit, kind, default, low, high, parts, doc */
#define PARAMS(X) \
    X(speed, "m/s", LT_REAL, 6, 0, 100, 1, "Upward speed at take-off.") \
    X(gravity, "m/s^2", LT_REAL, 9.81, 0, 1e3, 1, "Downward acceleration while rising.") \
    X(fall_scale, "1", LT_REAL, 2, 0, 100, 1, "Gravity is multiplied by this while falling.")
/* name, unit, parts, doc */
#define METRICS(X) \
    X(apex, "m", 1, "Greatest height") \
    X(air_time, "s", 1, "Time in the air")
/* name, unit, width, doc */
#define TRACES(X) X(height, "m", 1, "Height")
/* name, dtype, columns */
#define TABLES(X) X(steps, "int64", 1)
/* clang-format on */

enum { METRICS(LT_METRIC_ID) };
enum { TRACES(LT_TRACE_ID) };
enum { TABLES(LT_TABLE_ID) };

typedef struct {
    PARAMS(LT_PARAM_LANES)
} params;

static void jump(void *state, lt_lanes lanes)
{
    const lt_batch *batch = lanes.tile->batch;
    int64_t steps = *(const int64_t *)batch->tables[TABLE_steps].data;
    params *p = state;
    lanes_read_params(lanes, p, sizeof *p);

    vf h = vf_set((float)(1 / batch->rate)), falling = vf_mul(p->gravity, p->fall_scale);
    vf speed = p->speed, height = vf_zero(), apex = vf_zero(), steps_in_air = vf_zero();
    for (int64_t k = 0; k < steps; k++) {
        speed = vf_fnma(h, vf_select(vf_lt(speed, vf_zero()), falling, p->gravity), speed);
        height = vf_max(vf_fma(h, speed, height), vf_zero());
        apex = vf_max(apex, height);
        steps_in_air = vf_add(steps_in_air, vf_count(vf_gt(height, vf_zero())));
        if (batch->traces[0]) {
            lanes_trace(lanes, TRACE_height, (size_t)k, &height);
        }
    }
    lanes_write_metric(lanes, METRIC_apex, apex);
    lanes_write_metric(lanes, METRIC_air_time, vf_mul(h, steps_in_air));
}

static void run(const lt_tile *tile) { lanes_for_each(tile, sizeof(params), jump); }

LT_DEFINE_STEPPER(jump, run, PARAMS, METRICS, TRACES, TABLES);
