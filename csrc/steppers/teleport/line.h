/* The line visual: the ray as it is drawn, up to its hit.
 *
 * Smoothing moves every point by the same share, so the drawn points stay on a parabola. Its three
 * vectors and the tip are the whole state, however many points there are. */
#ifndef LT_XR_LINE_H
#define LT_XR_LINE_H

#include "steppers/teleport/curves.h"

/* clang-format off */
#define LINE_PARAMS(X, P) \
    X(P##width, "m", LT_REAL, 0.02, 1e-4, 1, ALL, "Width of the line, which the width curve multiplies.") \
    X(P##reticle_radius, "m", LT_REAL, 0.25, 0, 100, ALL, "Radius of the ring on a valid target; 0 is none.") \
    X(P##smooth_movement, "1", LT_SWITCH, 0, 0, 1, ALL, "The drawn points follow the ray, and do not jump with it.") \
    X(P##follow_tightness, "1/s", LT_REAL, 10, 0, 1e6, ALL, "Each frame they go this times its length of the way.") \
    X(P##snap_distance, "m", LT_REAL, 10, 0, INFINITY, ALL, "They jump if any of them is further than this behind.") \
    X(P##end_point_snap, "1", LT_SWITCH, 0, 0, 1, ALL, "Test only the drawn tip against the uncut curve's end, as Unity's packages do.")

/* name, unit, width, doc. A curve is three in a row: the points of a quadratic Bezier curve. */
#define LINE_TRACES(X) \
    X(origin, "m", 3, "Start of the ray") \
    X(control_point, "m", 3, "Control point of the ray") \
    X(end_point, "m", 3, "End of the uncut ray") \
    X(landing, "m", 3, "Landing point") \
    X(landing_normal, "1", 3, "Normal at the landing point") \
    X(hit, "1", 1, "The ray hits") \
    X(valid, "1", 1, "The ray is on a target") \
    X(line_origin, "m", 3, "Start of the drawn line") \
    X(line_control_point, "m", 3, "Control point of the drawn line") \
    X(line_end_point, "m", 3, "End of the uncut drawn line") \
    X(line_tip, "m", 3, "Tip of the drawn line") \
    X(line_points, "1", 1, "Points in the drawn line")
/* clang-format on */

/* A stepper lists these traces first. */
enum { LINE_TRACES(LT_TRACE_ID) LINE_TRACE_COUNT };

typedef struct {
    LINE_PARAMS(LT_PARAM_LANES, )
} line_params;

typedef struct {
    arc curve;
    vec3 tip;
    vf chords; /* that are drawn; 0 while there is no line */
    vmask hit;
    vf age; /* the mean age, in frames, of the samples that are blended in it */
} line;

/* Whether a point before the tip is further than `distance` from its place on the ray. */
static inline vmask line_strays(const arc *behind, vf drawn_chords, vf distance, vmask lanes)
{
    vf bound =
        vf_add(v3_length(behind->origin), vf_add(v3_length(behind->lead), v3_length(behind->bend)));
    vmask going = vm_and(lanes, vf_gt(bound, distance)), strays = vm_none();
    for (float point = 0; vm_any(going); point++) {
        vf t = vf_div(vf_set(point), behind->chords);
        vec3 gap = v3_fma(t, v3_fma(t, behind->bend, behind->lead), behind->origin);
        strays = vm_or(strays, vm_and(going, vf_gt(v3_length(gap), distance)));
        going = vm_and(vm_and_not(going, strays), vf_lt(vf_set(point + 1), drawn_chords));
    }
    return strays;
}

static inline void line_follow(line *l, const line_params *p, vf h, const arc *ray,
                               const arc_hit *hit)
{
    vf chords = vf_max(vf_neg(vf_floor(vf_neg(hit->place))), vf_set(1.0f));
    line now = {*ray, hit->point, chords, vf_is_on(hit->shape), vf_zero()};
    vmask follows = vm_and(vf_is_on(p->smooth_movement), vf_equals(chords, l->chords));
    if (vm_any(follows)) {
        arc behind = {v3_sub(ray->origin, l->curve.origin), v3_sub(ray->lead, l->curve.lead),
                      v3_sub(ray->bend, l->curve.bend), ray->chords};
        vec3 tip_behind = v3_sub(now.tip, l->tip);
        vec3 end = v3_add(ray->origin, v3_add(ray->lead, ray->bend));
        vmask by_end = vf_is_on(p->end_point_snap), by_all = vm_and_not(follows, by_end);
        vf gap = v3_length(v3_select(by_end, v3_sub(end, l->tip), tip_behind));
        vmask changed = vm_or(vm_and_not(now.hit, l->hit), vm_and_not(l->hit, now.hit));
        vmask snaps = vm_or(vf_gt(gap, p->snap_distance), vm_and(by_all, changed));
        snaps = vm_or(snaps, line_strays(&behind, chords, p->snap_distance, by_all));
        follows = vm_and_not(follows, snaps);

        vf left = vf_max(vf_fnma(p->follow_tightness, h, vf_set(1.0f)), vf_zero());
        now.curve.origin =
            v3_select(follows, v3_fnma(left, behind.origin, ray->origin), ray->origin);
        now.curve.lead = v3_select(follows, v3_fnma(left, behind.lead, ray->lead), ray->lead);
        now.curve.bend = v3_select(follows, v3_fnma(left, behind.bend, ray->bend), ray->bend);
        now.age = vf_select(follows, vf_fma(left, l->age, left), now.age);
        now.tip = v3_select(follows, v3_fnma(left, tip_behind, now.tip), now.tip);
    }
    *l = now;
}

static inline void trace_curve(lt_lanes lanes, int first, size_t row, const arc *a)
{
    vec3 points[3] = {a->origin, v3_fma(vf_set(0.5f), a->lead, a->origin),
                      v3_add(a->origin, v3_add(a->lead, a->bend))};
    for (int i = 0; i < 3; i++) {
        lanes_trace(lanes, first + i, row, &points[i]);
    }
}

static inline void trace_line(lt_lanes lanes, size_t row, const line *l, const arc *ray,
                              const arc_hit *hit, vmask valid)
{
    vec3 nowhere = {vf_set(NAN), vf_set(NAN), vf_set(NAN)};
    vec3 landing = v3_select(l->hit, hit->point, nowhere);
    vec3 normal = v3_select(l->hit, hit->normal, nowhere);
    vf points = vf_add(l->chords, vf_set(1.0f));
    trace_curve(lanes, TRACE_origin, row, ray);
    lanes_trace(lanes, TRACE_landing, row, &landing);
    lanes_trace(lanes, TRACE_landing_normal, row, &normal);
    lanes_trace_flag(lanes, TRACE_hit, row, l->hit);
    lanes_trace_flag(lanes, TRACE_valid, row, valid);
    trace_curve(lanes, TRACE_line_origin, row, &l->curve);
    lanes_trace(lanes, TRACE_line_tip, row, &l->tip);
    lanes_trace(lanes, TRACE_line_points, row, &points);
}

#endif
