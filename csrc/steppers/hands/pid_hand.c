/* The textbook PID, with a filtered derivative, an output limit and anti-windup. */
#include "steppers/hands/law.h"

#define LAW_ACTS BY_FORCE

/* clang-format off */
#define PARAMS(X) \
    X(kp, "1/s^2", LT_REAL, 400, 0, 1e12, POSITION, "Proportional gain.") \
    X(ki, "1/s^3", LT_REAL, 1000, 0, 1e15, POSITION, "Integral gain. It removes the sag.") \
    X(kd, "1/s", LT_REAL, 30, 0, 1e9, POSITION, "Derivative gain.") \
    X(filter_time, "s", LT_REAL, 0.01, 0, 1e3, POSITION, "Time constant of the derivative's low-pass filter.") \
    X(max_acceleration, "m/s^2", LT_REAL, INFINITY, 0, INFINITY, POSITION, "Limit on the length of the output.") \
    X(rotation_kp, "1/s^2", LT_REAL, 400, 0, 1e12, ROTATION, "As kp, for rotation.") \
    X(rotation_ki, "1/s^3", LT_REAL, 1000, 0, 1e15, ROTATION, "As ki, for rotation.") \
    X(rotation_kd, "1/s", LT_REAL, 30, 0, 1e9, ROTATION, "As kd, for rotation.") \
    X(rotation_filter_time, "s", LT_REAL, 0.01, 0, 1e3, ROTATION, "As filter_time, for rotation.") \
    X(max_angular_acceleration, "rad/s^2", LT_REAL, INFINITY, 0, INFINITY, ROTATION, "As max_acceleration, for rotation.") \
    X(anti_windup, "1", LT_SWITCH, 1, 0, 1, BOTH, "Freeze the integral while it would push further into the limit.") \
    X(derivative_on_measurement, "1", LT_SWITCH, 0, 0, 1, BOTH, "Differentiate the hand's pose and not the error, so a jump gives no kick.") \
    HAND_PARAMS(X)
/* clang-format on */

typedef struct {
    PARAMS(LT_PARAM_FIELD)
} params;

typedef struct {
    vec3 integral, slope, previous;
    vf kp, ki, kd, smoothing, anti_windup, on_measurement;
    length_limit limit;
    bool any_on_measurement;
    vec3 unfed;
} law;

/* Routh and Hurwitz on the characteristic quartic, after z = (1 + w) / (1 - w). Jury's test on z
 * itself would lose small gains to rounding, as three roots then crowd around 1. */
static bool pid_is_stable(double kp, double ki, double kd, double smoothing)
{
    double a0 = ki * smoothing, a1 = 2 * (kp * smoothing + ki);
    double shared = (2 * kp + ki) * (2 - smoothing) + 4 * kd * smoothing;
    double a2 = shared - a0, a3 = 8 * smoothing - a1, a4 = 8 * (2 - smoothing) - shared;
    /* At kd = 0 the last test is an equality or fails, and rounding must not decide it. */
    return kd > 0 && a1 > 0 && a3 > 0 && a4 > 0 && a1 * a2 * a3 > a0 * a3 * a3 + a4 * a1 * a1;
}

LT_INLINE bool law_prepare(law *l, int lane, const params *p, const hand_world *world)
{
    double h = world->h;
    double kp = (world->turning ? p->rotation_kp : p->kp) * h * h;
    double ki = (world->turning ? p->rotation_ki : p->ki) * h * h * h;
    double kd = (world->turning ? p->rotation_kd : p->kd) * h;
    double smoothing = h / ((world->turning ? p->rotation_filter_time : p->filter_time) + h);
    vf_put(&l->kp, lane, kp);
    vf_put(&l->ki, lane, ki);
    vf_put(&l->kd, lane, kd);
    vf_put(&l->smoothing, lane, smoothing);
    limit_put(&l->limit, lane,
              (world->turning ? p->max_angular_acceleration : p->max_acceleration) * h * h);
    vf_put(&l->anti_windup, lane, p->anti_windup);
    vf_put(&l->on_measurement, lane, p->derivative_on_measurement);
    l->any_on_measurement |= p->derivative_on_measurement != 0;
    v3_put(&l->unfed, lane, world->unfed);
    return pid_is_stable(kp, ki, kd, smoothing);
}

#define LAW_HAS_MEMORY
LT_INLINE void law_restart(law *l, hand_error error)
{
    l->integral = l->slope = v3_zero();
    l->previous = v3_scale(error.scale, error.axis);
}

LT_INLINE vec3 law_command(law *l, hand_error scaled, vec3 stride, vmask *limited)
{
    vec3 error = v3_scale(scaled.scale, scaled.axis);
    vec3 change = v3_sub(error, l->previous);
    if (l->any_on_measurement) {
        change = v3_select(vf_is_on(l->on_measurement), v3_neg(v3_add(stride, l->unfed)), change);
    }
    l->slope = v3_fma(l->smoothing, v3_sub(change, l->slope), l->slope);
    l->previous = error;

    vec3 integral = v3_fma(l->ki, error, l->integral);
    vec3 output = v3_fma(l->kd, l->slope, v3_fma(l->kp, error, integral));
    vec3 command = limit_length(&l->limit, output, limited);
    if (l->limit.any && vm_any(*limited)) {
        vmask winding = vm_and(*limited, vf_gt(v3_dot(error, output), vf_zero()));
        integral = v3_select(vm_and(winding, vf_is_on(l->anti_windup)), l->integral, integral);
    }
    l->integral = integral;
    return command;
}

#include "steppers/hands/kernel.h"

LT_DEFINE_HAND(pid_hand, PARAMS);
