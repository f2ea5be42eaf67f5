/* The three rays of the XR Interaction Toolkit. Each is an arc, from the controller's aim. */
#ifndef LT_XR_CURVES_H
#define LT_XR_CURVES_H

#include "geometry/arcs.h"
#include "motion/aim.h"
#include "steppers/lanes.h"

enum { ALL = 1 }; /* nothing in a ray or a rig is independent */

/* clang-format off */

/* name, unit, kind, default, low, high, parts, doc. P is the prefix that an owner gives them. */
#define STRAIGHT_PARAMS(X, P) \
    X(P##max_distance, "m", LT_REAL, 30, 1e-3, 1e4, ALL, "Length of the ray.")

#define PROJECTILE_PARAMS(X, P) \
    X(P##velocity, "m/s", LT_REAL, 16, 1e-3, 1e3, ALL, "Launch speed, along the aim.") \
    X(P##acceleration, "m/s^2", LT_REAL, 9.8, 1e-2, 1e4, ALL, "Its fall, against the reference frame's up.") \
    X(P##additional_flight_time, "s", LT_REAL, 0.5, 0, 1e3, ALL, "How long it flies on after it is level with the hand again.") \
    X(P##signed_flight_time, "1", LT_SWITCH, 0, 0, 1, ALL, "Time the flight down to 0.1 m under the reference frame, as current_xri also does.") \
    X(P##reference_up_x, "1", LT_REAL, 0, -1e6, 1e6, ALL, "The reference frame's up, in the rig.") \
    X(P##reference_up_y, "1", LT_REAL, 1, -1e6, 1e6, ALL, "The same, along y.") \
    X(P##reference_up_z, "1", LT_REAL, 0, -1e6, 1e6, ALL, "The same, along z.") \
    X(P##world_reference, "1", LT_SWITCH, 0, 0, 1, ALL, "The reference frame is in the world, and does not move with the rig.")

#define BEZIER_PARAMS(X, P) \
    X(P##end_point_distance, "m", LT_REAL, 30, -1e4, 1e4, ALL, "The curve's end, along the aim.") \
    X(P##end_point_height, "m", LT_REAL, -10, -1e4, 1e4, ALL, "The same, along the controller's up; with current_xri, the rig's.") \
    X(P##control_point_distance, "m", LT_REAL, 10, -1e4, 1e4, ALL, "The point that bends it, along the aim.") \
    X(P##control_point_height, "m", LT_REAL, 5, -1e4, 1e4, ALL, "The same, along the controller's up; with current_xri, the rig's.")

#define SAMPLE_PARAM(X, P) \
    X(P##sample_count, "1", LT_WHOLE, 20, 2, 1000, ALL, "Points on the curve, with both ends. Unity allows 100.")

#define TILT_PARAM(X, P) \
    X(P##tilt, "degree", LT_REAL, 0, -180, 180, ALL, "Turn the ray up from the controller's forward.")

#define XRI_PARAM(X, effect) \
    X(current_xri, "1", LT_SWITCH, 0, 0, 1, ALL, "Follow XRI 3.5, not the 0.9 previews: " effect)

/* clang-format on */

typedef struct {
    STRAIGHT_PARAMS(LT_PARAM_LANES, )
} straight_params;

typedef struct {
    PROJECTILE_PARAMS(LT_PARAM_LANES, )
} projectile_params;

typedef struct {
    BEZIER_PARAMS(LT_PARAM_LANES, )
} bezier_params;

/* Where the rig stands in the world. */
#define PLACEMENT_COLUMNS(X) X(vec3, position, ) X(quat, rotation, )
LT_DEFINE_ROW(placement, PLACEMENT_COLUMNS);

typedef struct {
    vec3 position, forward, up;
} aim;

typedef struct {
    vf sine, cosine;
} angle;

/* A share of a parameter in degrees, which is at most half a turn. Taylor's series in float64 is
 * as exact as the library's functions, and takes all lanes at once. */
static inline angle angles_of(lt_lanes lanes, size_t param, double share)
{
    double x[LT_LANES], sine[LT_LANES], cosine[LT_LANES];
    lanes_exact_all(lanes, param, x);
    EACH_LANE (lane) {
        x[lane] = share * x[lane] / DEGREES;
        sine[lane] = cosine[lane] = 1;
    }
    for (int n = 28; n > 0; n -= 2) {
        const double odd = 1.0 / (n * (n + 1)), even = 1.0 / (n * (n - 1));
        EACH_LANE (lane) {
            sine[lane] = 1 - x[lane] * x[lane] * odd * sine[lane];
            cosine[lane] = 1 - x[lane] * x[lane] * even * cosine[lane];
        }
    }
    EACH_LANE (lane) {
        sine[lane] *= x[lane];
    }
    return (angle){vf_narrow(sine), vf_narrow(cosine)};
}

LT_INLINE aim aim_pick(const lane_picks *picks, const aim_row *row)
{
    return (aim){v3_pick(picks, row->position), v3_pick(picks, row->forward),
                 v3_pick(picks, row->up)};
}

LT_INLINE aim aim_tilted(aim a, angle tilt)
{
    return (aim){a.position, v3_fma(tilt.sine, a.up, v3_scale(tilt.cosine, a.forward)),
                 v3_fnma(tilt.sine, a.forward, v3_scale(tilt.cosine, a.up))};
}

LT_INLINE vec3 world_up(void) { return (vec3){vf_zero(), vf_set(1.0f), vf_zero()}; }

LT_INLINE vmask is_off_vertical(vec3 up)
{
    return vm_or(vf_is_on(vf_add(vf_abs(up.x), vf_abs(up.z))), vf_differs(up.y, vf_set(1.0f)));
}

/* quat_rotate, for a rotation about y. */
LT_INLINE vec3 yaw_rotate(quat q, vec3 a)
{
    vf twice = vf_add(q.v.y, q.v.y), by_z = vf_mul(twice, a.z), by_x = vf_mul(twice, a.x);
    return (vec3){vf_sub(vf_fma(q.w, by_z, a.x), vf_mul(q.v.y, by_x)), a.y,
                  vf_sub(vf_fnma(q.w, by_x, a.z), vf_mul(q.v.y, by_z))};
}

LT_INLINE vec3 rig_rotate(bool upright, quat q, vec3 a)
{
    return upright ? yaw_rotate(q, a) : quat_rotate(q, a);
}

LT_INLINE vec3 to_world(const placement *rig, bool upright, vec3 point)
{
    return v3_add(rig->position, rig_rotate(upright, rig->rotation, point));
}

LT_INLINE aim aim_in_world(aim a, const placement *rig, bool upright)
{
    return (aim){to_world(rig, upright, a.position), rig_rotate(upright, rig->rotation, a.forward),
                 rig_rotate(upright, rig->rotation, a.up)};
}

LT_INLINE arc straight_arc(const straight_params *p, aim a)
{
    return (arc){a.position, v3_scale(p->max_distance, a.forward), v3_zero(), vf_set(1.0f)};
}

/* The reference frame, as a point and a unit up. */
typedef struct {
    vec3 base, up;
    bool is_level; /* its up is known to be the world's */
} reference_frame;

LT_INLINE vf along_up(reference_frame frame, vec3 v)
{
    return frame.is_level ? v.y : v3_dot(v, frame.up);
}

LT_INLINE vec3 reference_up(const projectile_params *p)
{
    vec3 up = {p->reference_up_x, p->reference_up_y, p->reference_up_z};
    return v3_scale(vf_div(vf_set(1.0f), v3_length(up)), up);
}

LT_INLINE reference_frame projectile_frame(const projectile_params *p, vec3 up,
                                           const placement *rig)
{
    vmask fixed = vf_is_on(p->world_reference);
    return (reference_frame){v3_select(fixed, v3_zero(), rig->position),
                             v3_select(fixed, up, quat_rotate(rig->rotation, up)), false};
}

LT_INLINE arc projectile_arc(const projectile_params *p, vf samples, vmask current,
                             reference_frame frame, aim a)
{
    vf rise = vf_mul(p->velocity, along_up(frame, a.forward));
    vf change = vf_mul(vf_set(2.0f), vf_abs(rise)); /* of the upward speed, in the flight */
    vmask is_signed = vm_or(current, vf_is_on(p->signed_flight_time));
    if (vm_any(is_signed)) {
        vf above = along_up(frame, v3_sub(a.position, frame.base));
        /* XRI takes the distance, so a hand under the frame counts as over it. */
        vf height = vf_add(vf_select(current, vf_abs(above), above), vf_set(0.1f));
        vf gained = vf_mul(vf_add(p->acceleration, p->acceleration), vf_max(height, vf_zero()));
        change = vf_select(is_signed, vf_add(rise, vf_sqrt(vf_fma(rise, rise, gained))), change);
    }
    vf time = vf_add(vf_div(change, p->acceleration), p->additional_flight_time);
    vf fall = vf_mul(vf_mul(vf_set(-0.5f), p->acceleration), vf_mul(time, time));
    return (arc){a.position, v3_scale(vf_mul(p->velocity, time), a.forward),
                 v3_scale(fall, frame.up), vf_sub(samples, vf_set(1.0f))};
}

static inline reference_frame rig_frame(const placement *rig)
{
    return (reference_frame){rig->position, quat_rotate(rig->rotation, world_up()), false};
}

LT_INLINE arc bezier_arc(const bezier_params *p, vf samples, vmask current, reference_frame frame,
                         aim a)
{
    a.up = v3_select(current, frame.up, a.up);
    vec3 control =
        v3_fma(p->control_point_height, a.up, v3_scale(p->control_point_distance, a.forward));
    vec3 end = v3_fma(p->end_point_height, a.up, v3_scale(p->end_point_distance, a.forward));
    vec3 lead = v3_add(control, control);
    return (arc){a.position, lead, v3_sub(end, lead), vf_sub(samples, vf_set(1.0f))};
}

#endif
