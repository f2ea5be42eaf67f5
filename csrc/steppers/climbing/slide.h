/* The kinematic method's sphere that moves, stops and slips. For gorilla_climb.c.
 *
 * A cast cannot see a surface that it starts on. So each one uses a sphere a little smaller than
 * the last, by the factor `precision`, and goes that much further. */

#define RAY_SHARE 0.999f
#define SMALL_SPHERE 0.66f

typedef struct {
    vec3 direction; /* zero for a path too short to have one, as in Unity */
    vf length;
} heading;

typedef struct {
    vmask contact;
    vec3 end, normal;
    vf slip;
} stop;

LT_INLINE heading heading_of(vec3 path)
{
    vf length = v3_length(path);
    vf inverse = vf_select(vf_gt(length, vf_set(1e-5f)), vf_div(vf_set(1.0f), length), vf_zero());
    return (heading){v3_scale(inverse, path), length};
}

LT_INLINE cast_hit cast_along(const scene *world, vec3 from, vf radius, heading way, vf further,
                              vmask lanes)
{
    return sphere_cast(world, from, radius, way.direction, vf_add(way.length, further), lanes);
}

LT_INLINE stop cast_sphere(const scene *world, vec3 from, vf radius, heading way, vf precision,
                           vmask lanes)
{
    vf shrunk = vf_mul(radius, precision), margin = vf_sub(radius, shrunk);
    cast_hit first = cast_along(world, from, shrunk, way, margin, lanes);
    cast_hit ray = cast_along(world, from, vf_zero(), way, vf_mul(shrunk, vf_set(RAY_SHARE)),
                              vm_and_not(lanes, first.hit));
    stop found = {vm_or(first.hit, ray.hit), from, v3_select(first.hit, first.normal, ray.normal),
                  vf_select(first.hit, first.slip, ray.slip)};
    if (!vm_any(first.hit)) {
        return found;
    }
    /* Stand off from the surface by the whole radius, unless the way there is blocked too. */
    vec3 step = v3_fma(margin, first.normal, v3_scale(first.at, way.direction));
    heading back = heading_of(step);
    vf smaller = vf_mul(shrunk, precision), wider = vf_sub(radius, smaller);
    cast_hit inner = cast_along(world, from, smaller, back, wider, first.hit);
    ray = cast_along(world, from, vf_zero(), back, vf_mul(smaller, vf_set(RAY_SHARE)),
                     vm_and_not(first.hit, inner.hit));

    step = v3_select(inner.hit,
                     v3_scale(vf_max(vf_sub(first.at, wider), vf_zero()), back.direction), step);
    found.end = v3_select(vm_and_not(first.hit, ray.hit), v3_add(from, step), from);
    found.normal = v3_select(inner.hit, inner.normal, v3_select(ray.hit, ray.normal, found.normal));
    found.slip = vf_select(inner.hit, inner.slip, vf_select(ray.hit, ray.slip, found.slip));
    return found;
}

/* Move a sphere along `path`. On contact it keeps `slip` of its sideways motion, or the share that
 * the surface sets. */
static stop slide(const scene *world, vec3 from, vf radius, vec3 path, vf precision, vf slip)
{
    heading way = heading_of(path);
    vmask lanes = vm_none();
    for (int i = 0; i < world->count; i++) {
        lanes = vm_or(lanes, is_within(&world->shapes[i], from, vf_add(way.length, radius)));
    }
    if (!vm_any(lanes)) {
        return (stop){lanes, from, v3_zero(), vf_zero()};
    }
    vf shrunk = vf_mul(radius, precision);
    stop found = cast_sphere(world, from, shrunk, way, precision, lanes);
    vmask missed = vm_and_not(lanes, found.contact);
    if (vm_any(found.contact)) {
        vec3 goal = v3_add(from, path), first = found.end;
        slip = vf_select(vf_gt(found.slip, vf_zero()), found.slip, slip);
        vec3 sideways = v3_scale(slip, tangential(v3_sub(goal, first), found.normal));
        vf finer = vf_mul(precision, precision);
        stop along = cast_sphere(world, first, radius, heading_of(sideways), finer, found.contact);
        vec3 second = v3_add(first, sideways);
        stop onward =
            cast_sphere(world, second, radius, heading_of(v3_sub(goal, second)),
                        vf_mul(finer, precision), vm_and_not(found.contact, along.contact));
        found.end =
            v3_select(along.contact, along.end, v3_select(onward.contact, onward.end, first));
    }
    if (vm_any(missed)) {
        /* The sphere may have started on a surface, which a much smaller one can still see. */
        vf small = vf_set(SMALL_SPHERE);
        way.length = vf_fma(shrunk, vf_set(1 - SMALL_SPHERE), way.length);
        stop check =
            cast_sphere(world, from, vf_mul(small, shrunk), way, vf_mul(small, precision), missed);
        found.contact = vm_or(found.contact, check.contact);
    }
    return found;
}
