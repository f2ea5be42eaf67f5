/* A ray that flies like a thrown ball. */
#include "steppers/teleport/curves.h"

#define PARAMS(X) \
    PROJECTILE_PARAMS(X, ) SAMPLE_PARAM(X, ) RAY_PARAMS(X, 30, "it flies down to the floor.")

typedef struct {
    projectile_params flight;
    vf sample_count;
} curve_params;

#define ray_frame(p, rig) projectile_frame(&(p)->flight, reference_up(&(p)->flight), rig)
#define ray_arc(p, current, frame, aim) \
    projectile_arc(&(p)->flight, (p)->sample_count, current, frame, aim)

#include "steppers/teleport/ray.h"

LT_DEFINE_STEPPER(projectile_ray, run, PARAMS, RAY_METRICS, LINE_TRACES, RAY_TABLES);
