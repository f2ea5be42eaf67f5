/* PhysX's solver, point by point, for a cube that touches one flat static face and nothing else.
 *
 * That is a hand on a floor or a wall, and there turning matters: a tilted hand is pressed flat,
 * and a gripping one rolls over its edge. The work is done in the contact's frame: x and y are
 * the tangents, and z the normal. The cube's mass cancels. */
#ifndef LT_ROLLING_H
#define LT_ROLLING_H

#include "dynamics/body.h"

#define FRICTION_RELAXATION 0.8f
#define SAME_NORMAL 0.999f

/* Two points of the cube that friction ties to where they first touched. */
typedef struct {
    vmask held[2];
    vec3 on_cube[2], on_face[2];
    vec3 normal_on_cube, normal; /* when the first was set */
} anchors;

/* The one contact of each lane that has exactly one, with a flat face. */
typedef struct {
    vmask lanes;
    separation apart;
    vf sliding, sticking;
} face_contact;

/* A row acts along one axis of the frame, and so turns the cube about the other two. */
typedef struct {
    vf mass;               /* 0 for a row that is not there */
    vf lever[2], turn[2];  /* the arm about each of those axes, times mass and over inertia */
    vf bias, resting_bias; /* times mass */
    vf impulse;
} solver_row;

typedef struct {
    vf linear[3], angular[3];
    solver_row corners[4], friction[2][2];
    vmask slipped;
} rolling_solver;

/* Also takes these lanes away from the solver that does not turn. */
LT_INLINE face_contact claim_face_contact(rigid_body *cube, vmask allowed)
{
    face_contact face = {vm_none(), {v3_zero(), vf_zero()}, vf_zero(), vf_zero()};
    vmask seen = vm_none(), crowded = vm_none();
    for (int i = 0; i < cube->pairs; i++) {
        const contact *c = &cube->contacts[i];
        if (!c->live) {
            continue;
        }
        crowded = vm_or(crowded, vm_and(seen, c->near));
        seen = vm_or(seen, c->near);
        if (!c->b) {
            vmask flat = vm_and(c->near, is_over_face(&cube->shape, cube->others[i]));
            face = (face_contact){vm_or(face.lanes, flat),
                                  separation_select(flat, c->apart, face.apart),
                                  vf_select(flat, c->friction.sliding, face.sliding),
                                  vf_select(flat, c->friction.sticking, face.sticking)};
        }
    }
    face.lanes = vm_and_not(vm_and(face.lanes, allowed), crowded);
    cube->claimed = face.lanes;
    return face;
}

/* From the cube's centre to the corners of the face that looks against `normal`, in PhysX's order
 * (whose z is mirrored). */
LT_INLINE void facing_corners(const collider *cube, vec3 normal, vec3 *corners)
{
    vec3 along = to_local(cube, normal);
    vmask not_z = vf_gt(vf_max(vf_abs(along.x), vf_abs(along.y)), vf_abs(along.z));
    vmask is_x = vm_and(not_z, vf_gt(vf_abs(along.x), vf_abs(along.y)));
    vec3 face = v3_select(is_x, cube->axis[0], v3_select(not_z, cube->axis[1], cube->axis[2]));
    face = v3_scale(vf_flip_sign(vf_neg(cube->half[0]), v3_dot(face, normal)), face);
    vec3 u = v3_scale(cube->half[0], v3_select(is_x, cube->axis[1], cube->axis[0]));
    vec3 v = v3_scale(cube->half[0], v3_select(not_z, v3_neg(cube->axis[2]), cube->axis[1]));
    corners[0] = v3_add(v3_add(face, u), v);
    corners[1] = v3_sub(v3_add(face, u), v);
    corners[2] = v3_add(v3_sub(face, u), v);
    corners[3] = v3_sub(v3_sub(face, u), v);
}

LT_INLINE void set_anchor(anchors *a, int i, const collider *cube, vmask lanes, vec3 corner)
{
    a->held[i] = vm_or(a->held[i], lanes);
    a->on_cube[i] = v3_select(lanes, to_local(cube, corner), a->on_cube[i]);
    a->on_face[i] = v3_select(lanes, v3_add(cube->centre, corner), a->on_face[i]);
}

/* Drop the anchors of a cube that has turned or lifted off them, and set new ones on the corners
 * that are in contact, as far apart as can be. */
LT_INLINE void renew_anchors(anchors *a, const collider *cube, const face_contact *face,
                             const vec3 *corners, const vmask *near)
{
    vec3 normal = face->apart.normal, on_cube = to_local(cube, normal);
    vf alike = vf_min(v3_dot(on_cube, a->normal_on_cube), v3_dot(normal, a->normal));
    vmask kept = vm_and(vm_and(face->lanes, a->held[0]), vf_gt(alike, vf_set(SAME_NORMAL)));
    for (int i = 0; i < 2; i++) {
        vf lift = vf_add(v3_dot(v3_sub(cube->centre, a->on_face[i]), normal),
                         v3_dot(a->on_cube[i], on_cube));
        kept = vm_and_not(kept, vm_and(a->held[i], vf_ge(vf_abs(lift), vf_set(ANCHORS_APART))));
    }
    a->held[0] = kept;
    a->held[1] = vm_and(a->held[1], kept);
    if (!vm_any(vm_and_not(face->lanes, a->held[1]))) {
        return;
    }
    vmask fresh = vm_and_not(face->lanes, kept), diagonal = vm_and(near[1], near[2]);
    vec3 first =
        v3_select(near[0], corners[0],
                  v3_select(near[1], corners[1], v3_select(near[2], corners[2], corners[3])));
    set_anchor(a, 0, cube, fresh, v3_select(diagonal, corners[2], first));
    a->normal_on_cube = v3_select(fresh, on_cube, a->normal_on_cube);
    a->normal = v3_select(fresh, normal, a->normal);

    vec3 from = from_local(cube, a->on_cube[0]), second = from;
    vf widest2 = vf_set(ANCHORS_APART * ANCHORS_APART);
    vmask found = vm_none();
    for (int i = 0; i < 4; i++) {
        vf apart2 = v3_length2(v3_sub(corners[i], from));
        vmask wider = vm_and(near[i], vf_gt(apart2, widest2));
        widest2 = vf_select(wider, apart2, widest2);
        second = v3_select(wider, corners[i], second);
        found = vm_or(found, wider);
    }
    set_anchor(a, 1, cube, vm_and_not(found, a->held[1]), second);
}

/* The row along `axis` at a point of the cube, given in the contact's frame. */
LT_INLINE solver_row make_row(int axis, vec3 point, vf inverse_inertia, vmask present,
                              float relaxation)
{
    const vf at[3] = {point.x, point.y, point.z};
    const vf arm[2] = {at[(axis + 2) % 3], vf_neg(at[(axis + 1) % 3])};
    vf turn[2] = {vf_mul(arm[0], inverse_inertia), vf_mul(arm[1], inverse_inertia)};
    vf response = vf_fma(arm[0], turn[0], vf_fma(arm[1], turn[1], vf_set(1.0f)));
    vf mass = vf_select(present, vf_div(vf_set(relaxation), response), vf_zero());
    return (solver_row){mass,
                        {vf_mul(arm[0], mass), vf_mul(arm[1], mass)},
                        {turn[0], turn[1]},
                        vf_zero(),
                        vf_zero(),
                        vf_zero()};
}

/* The impulse that the row would take back, to meet its velocity now. Each row waits for the one
 * before it, so the step's time goes by the length of this chain. */
LT_INLINE vf row_excess(const rolling_solver *s, const solver_row *row, int axis, bool mending)
{
    vf excess = vf_fma(row->mass, s->linear[axis], mending ? row->bias : row->resting_bias);
    excess = vf_fma(row->lever[0], s->angular[(axis + 1) % 3], excess);
    return vf_fma(row->lever[1], s->angular[(axis + 2) % 3], excess);
}

LT_INLINE void row_take_back(rolling_solver *s, solver_row *row, int axis, vf change)
{
    row->impulse = vf_sub(row->impulse, change);
    s->linear[axis] = vf_sub(s->linear[axis], change);
    s->angular[(axis + 1) % 3] = vf_fnma(row->turn[0], change, s->angular[(axis + 1) % 3]);
    s->angular[(axis + 2) % 3] = vf_fnma(row->turn[1], change, s->angular[(axis + 2) % 3]);
}

/* Returns the whole normal impulse. */
LT_INLINE vf press_corners(rolling_solver *s, bool mending)
{
    vf pressure = vf_zero();
    for (solver_row *row = s->corners; row < s->corners + 4; row++) {
        row_take_back(s, row, 2, vf_min(row_excess(s, row, 2, mending), row->impulse));
        pressure = vf_add(pressure, row->impulse);
    }
    return pressure;
}

LT_INLINE void hold_anchors(rolling_solver *s, const face_contact *face, vf pressure, bool mending)
{
    vf holds = vf_mul(face->sticking, pressure), slides = vf_mul(face->sliding, pressure);
    s->slipped = vm_none();
    for (int anchor = 0; anchor < 2; anchor++) {
        for (int axis = 0; axis < 2; axis++) {
            solver_row *row = &s->friction[anchor][axis];
            vf excess = row_excess(s, row, axis, mending), wanted = vf_sub(row->impulse, excess);
            vmask slips = vf_gt(vf_abs(wanted), holds);
            vf clamped =
                vf_clamp(excess, vf_sub(row->impulse, slides), vf_add(row->impulse, slides));
            row_take_back(s, row, axis, vf_select(slips, clamped, excess));
            s->slipped = vm_or(s->slipped, slips);
        }
    }
}

LT_INLINE void read_out(const rolling_solver *s, const collider *frame, vmask lanes, vec3 *linear,
                        vec3 *angular)
{
    *linear = v3_select(lanes, from_local(frame, (vec3){s->linear[0], s->linear[1], s->linear[2]}),
                        *linear);
    *angular = v3_select(
        lanes, from_local(frame, (vec3){s->angular[0], s->angular[1], s->angular[2]}), *angular);
}

/* Change the cube's motion and its `spin` (in rad/s) in the contact's lanes. Returns the lanes in
 * which it slides while it presses. */
static vmask roll_cube(rigid_body *cube, motion_state *spin, anchors *a, const face_contact *face,
                       vf range, float rate)
{
    const collider *shape = &cube->shape;
    collider frame;
    frame.axis[2] = face->apart.normal;
    contact_tangents(cube->motion.velocity, frame.axis[2], face->lanes, frame.axis);
    vf inverse_inertia = vf_div(vf_set(1.5f), vf_mul(shape->half[0], shape->half[0]));
    vec3 linear = to_local(&frame, cube->motion.velocity),
         angular = to_local(&frame, spin->velocity);
    rolling_solver s;
    s.linear[0] = linear.x, s.linear[1] = linear.y, s.linear[2] = linear.z;
    s.angular[0] = angular.x, s.angular[1] = angular.y, s.angular[2] = angular.z;

    vec3 corners[4], points[4];
    vmask near[4];
    facing_corners(shape, frame.axis[2], corners);
    vf lowest = vf_zero();
    for (int i = 0; i < 4; i++) {
        points[i] = to_local(&frame, corners[i]);
        lowest = vf_min(lowest, points[i].z);
    }
    for (int i = 0; i < 4; i++) {
        vf gap = vf_add(face->apart.gap, vf_sub(points[i].z, lowest));
        near[i] = vm_and(face->lanes, vf_lt(gap, range));
        s.corners[i] = make_row(2, points[i], inverse_inertia, near[i], 1);
        s.corners[i].bias = vf_mul(s.corners[i].mass, allowed_approach(gap, rate, true));
        s.corners[i].resting_bias = vf_mul(s.corners[i].mass, allowed_approach(gap, rate, false));
    }
    renew_anchors(a, shape, face, corners, near);
    for (int i = 0; i < 2; i++) {
        vec3 arm = from_local(shape, a->on_cube[i]), point = to_local(&frame, arm);
        vec3 drift = v3_add(v3_sub(shape->centre, a->on_face[i]), arm);
        for (int axis = 0; axis < 2; axis++) {
            s.friction[i][axis] =
                make_row(axis, point, inverse_inertia, a->held[i], FRICTION_RELAXATION);
            s.friction[i][axis].bias = vf_mul(v3_dot(drift, frame.axis[axis]),
                                              vf_mul(s.friction[i][axis].mass, vf_set(rate)));
        }
    }

    /* Where nothing presses in the first pass, the others would change nothing. */
    bool pressing = vm_any(vf_gt(press_corners(&s, true), vf_zero()));
    for (int left = pressing ? POSITION_PASSES - 1 : 0; left > 0; left--) {
        vf pressure = press_corners(&s, true);
        if (left <= PASSES_WITH_FRICTION) {
            hold_anchors(&s, face, pressure, true);
        }
    }
    read_out(&s, &frame, face->lanes, &cube->motion.travel, &spin->travel);
    vf pressure = press_corners(&s, false);
    hold_anchors(&s, face, pressure, false);
    read_out(&s, &frame, face->lanes, &cube->motion.velocity, &spin->velocity);
    a->held[0] = vm_and_not(a->held[0], s.slipped);
    return vm_and(s.slipped, vf_gt(pressure, vf_zero()));
}

#endif
