/* A ray of one chord. */
#define ARC_BENT false

#include "steppers/teleport/curves.h"

#define PARAMS(X) STRAIGHT_PARAMS(X, ) RAY_PARAMS(X, -15, "this ray is the same in both.")

typedef straight_params curve_params;

#define ray_arc(p, current, frame, aim) ((void)(current), (void)(frame), straight_arc(p, aim))

#include "steppers/teleport/ray.h"

LT_DEFINE_STEPPER(straight_ray, run, PARAMS, RAY_METRICS, LINE_TRACES, RAY_TABLES);
