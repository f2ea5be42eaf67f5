/* A ray along a quadratic Bezier curve. */
#include "steppers/teleport/curves.h"

#define PARAMS(X) \
    BEZIER_PARAMS(X, ) SAMPLE_PARAM(X, ) RAY_PARAMS(X, 0, "its heights are along the rig's up.")

typedef struct {
    bezier_params points;
    vf sample_count;
} curve_params;

#define ray_frame(p, rig) rig_frame(rig)
#define ray_arc(p, current, frame, aim) \
    bezier_arc(&(p)->points, (p)->sample_count, current, frame, aim)

#include "steppers/teleport/ray.h"

LT_DEFINE_STEPPER(bezier_ray, run, PARAMS, RAY_METRICS, LINE_TRACES, RAY_TABLES);
