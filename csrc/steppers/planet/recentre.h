/* Bring the body back to the origin, by turning or by moving the planet. */
#ifndef LT_PLANET_RECENTRE_H
#define LT_PLANET_RECENTRE_H

#include "steppers/planet/body.h"

static void keep_largest(planet *b, int metric, int lane, double value)
{
    b->metrics[metric][lane] = larger(value, b->metrics[metric][lane]);
}

static void exact_turn(const quat *q, int lane, double *out)
{
    quat_get(q, lane, out);
    normalize64(out, 4);
}

/* Carry the twin exactly as the ground was carried, and score what rounding did to the body. */
static void recentre_truth(planet *b, int lane, const quat *old_turn, const vec3 *old_position)
{
    truth *t = &b->t;
    double before[4], after[4], change[4], centre[3], out[3], now[3], was[3], slip[3], v[3],
        right[3];
    exact_turn(old_turn, lane, before);
    exact_turn(&b->turn, lane, after);
    lt_compose(after, 1, before, -1, change);
    v3_get(&b->centre, lane, centre);
    v3_get(&b->position, lane, now);
    v3_get(old_position, lane, was);
    for (int i = 0; i < 3; i++) {
        out[i] = t->position[i][lane] - t->centre[i][lane];
    }
    rotate64(change, out);
    error_of(b, old_position, lane, slip);
    rotate64(change, slip);
    wide_get(t->right, lane, right);
    rotate64(change, right);
    set_right(b, lane, right);
    wide_get(t->velocity, lane, v);
    rotate64(change, v);
    if (vf_get(&b->p.rotate_velocity, lane) > 0) {
        wide_put(t->velocity, lane, v);
    }
    for (int i = 0; i < 3; i++) {
        t->centre[i][lane] = centre[i];
        t->position[i][lane] = centre[i] + out[i];
        slip[i] = now[i] - t->position[i][lane] - slip[i];
        was[i] -= now[i];
        v[i] -= t->velocity[i][lane];
    }
    vf_put(&b->rim, lane, dot64(centre, centre) - t->radius[lane] * t->radius[lane]);

    b->metrics[METRIC_recentrings][lane]++;
    keep_largest(b, METRIC_recentre_jump, lane, sqrt(dot64(slip, slip)) / b->scale[lane]);
    keep_largest(b, METRIC_recentre_shift, lane, sqrt(dot64(was, was)));
    keep_largest(b, METRIC_misdirection, lane, sqrt(dot64(v, v)) / b->scale[lane]);
    keep_largest(b, METRIC_recentre_angle, lane,
                 2 * DEGREES * atan2(sqrt(dot64(change, change)), fabs(change[3])));
}

static void recentre(planet *b, vmask due)
{
    vmask shifts = vm_and(due, vf_is_on(b->p.shift_origin)), turns = vm_and_not(due, shifts);
    vec3 local = local_position(b), old_position = b->position;
    quat old_turn = b->turn;
    b->turn = quat_select(turns, arc_to_top(local), b->turn);
    b->position = v3_select(turns, v3_add(b->centre, rotate(b->turn, local)), b->position);
    b->velocity = v3_select(vm_and(turns, vf_is_on(b->p.rotate_velocity)),
                            rotate(b->turn, unrotate(old_turn, b->velocity)), b->velocity);
    b->centre = v3_select(shifts, v3_sub(b->centre, b->position), b->centre);
    b->position = v3_select(shifts, v3_zero(), b->position);
    b->anchor = v3_select(due, b->position, b->anchor);
    b->anchor_local = v3_select(due, local, b->anchor_local);

    vf flags = vf_count(due);
    for (int lane = 0; lane < LT_LANES; lane++) {
        if (vf_get(&flags, lane) > 0) {
            recentre_truth(b, lane, &old_turn, &old_position);
        }
    }
    look_down(b);
    truth_look_down(&b->t);
}

#endif
