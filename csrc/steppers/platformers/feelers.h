/* The slope walker's ground circle and its three rays, in one pass over the nearby edges. Rays hit
 * the bare line of an edge, from either side. For slope_walker.c. */

typedef struct {
    vf foot, circle; /* heights above the body's centre */
    vf ray_length, circle_reach2;
    vf middle;  /* the height of the centre of their bounds */
    vec2 reach; /* and half its size */
} feelers;

typedef struct {
    vmask hit;
    vf distance;
    vec2 normal; /* straight up where nothing is hit */
} ray_hit;

typedef struct {
    vmask ground;
    ray_hit left, right, down;
} feeling;

static inline feelers make_feelers(const params *p, const outline *body)
{
    vf foot = vf_sub(vf_set(SKIN), body->reach.y), circle = p->ground_check_offset;
    vf radius = vf_add(p->ground_check_radius, vf_set(SKIN)), ray = p->slope_check_distance;
    vf low = vf_min(vf_sub(foot, ray), vf_sub(circle, radius)),
       high = vf_max(foot, vf_add(circle, radius));
    vf half = vf_mul(vf_set(0.5f), vf_sub(high, low));
    return (feelers){
        foot, circle, ray, vf_mul(radius, radius), vf_add(low, half), {vf_max(ray, radius), half}};
}

LT_INLINE void keep_nearer(ray_hit *ray, vmask crosses, vf distance, vec2 normal)
{
    vmask nearer =
        vm_and(crosses, vm_and(vf_ge(distance, vf_zero()), vf_le(distance, ray->distance)));
    *ray = (ray_hit){vm_or(ray->hit, nearer), vf_select(nearer, distance, ray->distance),
                     v2_select(nearer, normal, ray->normal)};
}

LT_INLINE feeling feel(const feelers *f, flat_body *body)
{
    ray_hit miss = {vm_none(), f->ray_length, {vf_zero(), vf_set(1.0f)}};
    feeling felt = {vm_none(), miss, miss, miss};
    vec2 centre = {body->position.x, vf_add(body->position.y, f->middle)};
    look_around(&body->level, centre, f->reach);
    for (const edge *e = body->level.edges, *end = e + body->level.count; e < end; e++) {
        vmask close = edge_in_reach(e, v2_sub(centre, e->centre), f->reach);
        if (!vm_any(close)) {
            continue;
        }
        vec2 offset = v2_sub(body->position, e->centre),
             foot = {offset.x, vf_add(offset.y, f->foot)};
        vec2 outside = outside_edge(e, (vec2){offset.x, vf_add(offset.y, f->circle)});
        felt.ground =
            vm_or(felt.ground, vm_and(close, vf_le(v2_dot(outside, outside), f->circle_reach2)));

        vec2 normal = v2_left(e->direction);
        vf side = v2_dot(foot, normal);
        normal = v2_flip_sign(normal, side);
        vmask over = vm_and(close, vf_le(vf_abs(foot.x), e->half_size.x));
        keep_nearer(&felt.down, over, vf_div(vf_abs(side), normal.y), normal);
        vmask beside = vm_and(close, vf_le(vf_abs(foot.y), e->half_size.y));
        if (vm_any(beside)) {
            vf leftward = vf_div(vf_abs(side), normal.x);
            keep_nearer(&felt.left, beside, leftward, normal);
            keep_nearer(&felt.right, beside, vf_neg(leftward), normal);
        }
    }
    return felt;
}
