/* A ray along a quadratic Bezier curve that is fixed to the controller. */
#include "steppers/teleport/curves.h"

#define PARAMS(X) BEZIER_PARAMS(X, ) SAMPLE_PARAM(X, ) RAY_PARAMS(X, 0)

typedef struct {
    bezier_params points;
    vf sample_count;
} curve_params;

#define ray_arc(p, frame, aim) ((void)(frame), bezier_arc(&(p)->points, (p)->sample_count, aim))

#include "steppers/teleport/ray.h"

LT_DEFINE_STEPPER(bezier_ray, run, PARAMS, RAY_METRICS, LINE_TRACES, RAY_TABLES);
