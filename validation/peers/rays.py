"""The three rays in Numba, in float32, on any scene of planes and boxes.

A chord's crossing comes from a root, as ours does. The hand's pose is the same for all sets, so it
goes into each shape's frame once a block, and only the faces that the hand sees are tried. There is
no line visual, no capsule and no lost tracking.
"""

import functools

import numpy as np

import locotune as lt
from locotune.worlds.shapes import PLANE
from validation.peers import lanes
from validation.peers.lanes import (
    HALF,
    ONE,
    ZERO,
    L,
    dot,
    f32,
    get,
    inline,
    minus,
    plus,
    put,
    times,
)
from validation.references.teleport_and_planet import World, poses

METRICS = ("reach", "scatter", "jitter", "hit_share", "pad_share")
GIVEN, WEIGHTS, PLACE, TARGET, FIRST, LAST, MOVE, STREAK, SUMS, SIZE = lanes.rows(
    4, 3, 1, 1, 3, 3, 3, 1, 9
)
HITS, ON_PAD, REACH, TRIPLES, SHAKE, SPREAD, OFF = (SUMS + L * row for row in range(7))


@inline
def mixed(s, at, forward, up):
    return s[at] * forward + s[at + L] * up


# Each kind gives its lead and bend along one axis, from those of forward, up and the world's up.
@inline
def straight(s, i, forward, up, _):
    return mixed(s, i, forward, up), ZERO


@inline
def bezier(s, i, forward, up, _):
    return mixed(s, i, forward, up), mixed(s, i + 2 * L, forward, up)


@inline
def projectile(s, i, forward, up, vertical):
    return mixed(s, WEIGHTS + i, forward, up), s[WEIGHTS + 2 * L + i] * vertical


@inline
def throw(s, i, forward, up, gravity, extra):
    time = abs(mixed(s, i, forward, up)) * (f32(2) / gravity) + extra
    put(s, WEIGHTS + i, (s[i] * time, s[i + L] * time, -HALF * gravity * time * time))


@inline
def line_crossing(height, slope, _, chords):
    return -height / slope if slope < -height else f32(2)


@inline
def chord_crossing(height, slope, curve, chords):
    """The share of the arc at which its chords pass into a plane from above; or 2."""
    square = slope * slope - f32(4) * curve * height
    root = (height + height) / (np.sqrt(max(square, ZERO)) - slope)
    step = ONE / chords
    start = np.floor(root * chords) * step
    before = (curve * start + slope) * start + height
    share = start - before / (slope + curve * (start + start + step))
    return share if (square >= 0) & (root > 0) & (root <= 1) else f32(2)


@inline
def squared(t, chords):
    """What stands for t^2 on the chords."""
    part = t * chords - np.floor(t * chords)
    return t * t + (part - part * part) * (ONE / (chords * chords))


@inline
def score(s, i, origin, point):
    hit = s[TARGET + i] >= 0
    weight, way = f32(hit), minus(point, origin)
    first = get(s, FIRST + i) if s[HITS + i] > 0 else point
    off, move = times(weight, minus(point, first)), minus(point, get(s, LAST + i))
    change, streak = minus(move, get(s, MOVE + i)), weight * (s[STREAK + i] + ONE)
    s[HITS + i] += weight
    s[ON_PAD + i] += max(s[TARGET + i], ZERO)
    s[REACH + i] += weight * np.sqrt(way[0] * way[0] + way[2] * way[2])
    s[TRIPLES + i] += f32(streak > 2)
    s[SHAKE + i] += dot(change, change) if streak > 2 else ZERO
    s[SPREAD + i] += dot(off, off)
    s[STREAK + i] = streak
    put(s, OFF + i, plus(get(s, OFF + i), ONE, off))
    put(s, FIRST + i, first)
    put(s, LAST + i, point)
    put(s, MOVE + i, move)


@inline
def triple(row, at):
    return row[at], row[at + 1], row[at + 2]


@inline
def in_frame(shape, v):
    return dot(triple(shape, 5), v), dot(triple(shape, 8), v), dot(triple(shape, 11), v)


@functools.cache
def kernel(curve, crossing):
    bent, thrown = curve is not straight, curve is projectile

    @inline
    def offset(s, i, axis, f, u, v, t, square):
        lead, bend = curve(s, i, f[axis], u[axis], v[axis])
        return t * lead + square * bend if bent else t * lead

    @inline
    def meet_face(s, a, b, c, o, f, u, v, half, target, chords):
        side = np.copysign(ONE, o[a])
        height = abs(o[a]) - half[a]
        for i in range(L if height > 0 else 0):
            slope, bend = curve(s, i, side * f[a], side * u[a], side * v[a])
            t = crossing(height, slope, bend, chords)
            square = squared(t, chords)
            sooner = t <= s[PLACE + i]
            sooner &= abs(o[b] + offset(s, i, b, f, u, v, t, square)) <= half[b]
            sooner &= abs(o[c] + offset(s, i, c, f, u, v, t, square)) <= half[c]
            s[PLACE + i] = t if sooner else s[PLACE + i]
            s[TARGET + i] = target if sooner else s[TARGET + i]

    @lanes.fast
    def run(aims, shapes, chords, gravity, extra, given, s, out):
        world_up = ZERO, ONE, ZERO
        for block in range(len(given)):
            lanes.restart(s, given[block])
            for k in range(len(aims)):
                origin, forward, up = triple(aims[k], 0), triple(aims[k], 3), triple(aims[k], 6)
                for i in range(L):
                    s[PLACE + i], s[TARGET + i] = ONE, -ONE
                    if thrown:
                        throw(s, i, forward[1], up[1], gravity, extra)
                for n in range(len(shapes)):
                    shape = shapes[n]
                    o, target = in_frame(shape, minus(origin, triple(shape, 2))), shape[1]
                    f, u, v = (
                        in_frame(shape, forward),
                        in_frame(shape, up),
                        in_frame(shape, world_up),
                    )
                    if shape[0] != PLANE:
                        half = triple(shape, 14)
                        meet_face(s, 0, 1, 2, o, f, u, v, half, target, chords)
                        meet_face(s, 1, 2, 0, o, f, u, v, half, target, chords)
                        meet_face(s, 2, 0, 1, o, f, u, v, half, target, chords)
                    elif o[1] > 0:
                        for i in range(L):
                            slope, bend = curve(s, i, f[1], u[1], v[1])
                            t = crossing(o[1], slope, bend, chords)
                            s[TARGET + i] = target if t <= s[PLACE + i] else s[TARGET + i]
                            s[PLACE + i] = min(t, s[PLACE + i])
                for i in range(L):
                    t = s[PLACE + i]
                    square = squared(t, chords)
                    x = origin[0] + offset(s, i, 0, forward, up, world_up, t, square)
                    y = origin[1] + offset(s, i, 1, forward, up, world_up, t, square)
                    z = origin[2] + offset(s, i, 2, forward, up, world_up, t, square)
                    score(s, i, origin, (x, y, z))
            lanes.keep(out[block], 0, s, SUMS)

    return run


def sweep(ray, motion):
    """The metrics. `sample_count`, `acceleration` and `additional_flight_time` are not swept."""
    world, tilt = World(ray), np.radians(np.asarray(ray.tilt, f32))
    shapes = [
        [kind, target, *centre, *axes.flat, *half]
        for (kind, centre, axes, half, _), target in zip(
            world.geometries, world.is_target, strict=False
        )
    ]
    p = {name: np.asarray(value, f32) for name, value in ray.values.items()}
    if isinstance(ray, lt.BezierRay):
        lead = 2 * (p["control_point_distance"] + 1j * p["control_point_height"])
        run = kernel(bezier, chord_crossing)
        parts = lead, p["end_point_distance"] + 1j * p["end_point_height"] - lead
    elif isinstance(ray, lt.ProjectileRay):
        run, parts = kernel(projectile, chord_crossing), [p["velocity"]]
    else:
        run, parts = kernel(straight, line_crossing), [p["max_distance"]]
    turn = np.cos(tilt) + 1j * np.sin(tilt)
    given = lanes.blocks(*(f(part * turn) for part in parts for f in (np.real, np.imag)))
    aims = poses(motion, ray.side).astype(f32).reshape(-1, 9)
    usual = {"sample_count": 2, "acceleration": 1, "additional_flight_time": 0}
    samples, gravity, extra = (f32(p.get(name, value)) for name, value in usual.items())
    out = np.empty((len(given), SIZE - SUMS), f32)
    run(aims, np.array(shapes, f32), samples - 1, gravity, extra, given, lanes.scratch(SIZE), out)
    hits, on_pad, reach, triples, shake, spread, *off = lanes.unblocked(out)
    return {
        "reach": reach / hits,
        "scatter": np.sqrt((spread - sum(x * x for x in off) / hits) / hits),
        "jitter": np.sqrt(shake / triples) / 2,
        "hit_share": hits / len(aims),
        "pad_share": on_pad / len(aims),
    }
