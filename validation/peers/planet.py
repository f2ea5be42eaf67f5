"""The planet in Numba: a float32 body beside its float64 twin, with all the metrics.

Rounding is what the model measures, so only the twin may use fastmath. Both start on the ground, at
a scale of 1, and the planet's switches are at their defaults. Steps at rest are skipped.
"""

import numpy as np

from validation.peers import lanes
from validation.peers.lanes import (
    ONE,
    ZERO,
    L,
    cross,
    dot,
    f32,
    get,
    inline,
    minus,
    plus,
    put,
    times,
)

METRICS = ("jitter", "drift", "max_distance", "spacing", "recentrings", "recentre_jump")
METRICS += ("recentre_shift", "recentre_angle", "misdirection", "apex", "air_time")
# The body and the twin each have these, in an array of its own type.
RADIUS, SPEED, JUMP, FALL, AT, RIGHT, PERIOD, VELOCITY, UP, GAP, OWN = lanes.rows(
    1, 1, 1, 1, 3, 3, 1, 3, 3, 1
)
BODY = [OWN + row for row in lanes.rows(1, 1, 1, 1, 1, 1, 4, 1, 1, 1, 1, 1)]
FLYING, TIMER, STEERS, JUMPS, LANDS, FALLS, TURN, JITTER, FARTHEST, LARGEST, APEX, AIR, SIZE = BODY
DRIFT, COUNT, SLIP, SHIFT, ANGLE, WRONG, TWIN_SIZE = (OWN + row for row in lanes.rows(*[1] * 6))


@inline
def unit(a):
    return times(ONE / np.sqrt(dot(a, a)), a)


@inline
def from_centre(s, i):
    return s[AT + i], s[AT + L + i] + s[RADIUS + i], s[AT + 2 * L + i]


@inline
def look_down(s, i):
    at, out, radius = get(s, AT + i), from_centre(s, i), s[RADIUS + i]
    length, toward = np.sqrt(dot(out, out)), at[1] * radius
    put(s, UP + i, times(ONE / length, out))
    s[GAP + i] = (dot(at, at) + (toward + toward)) / (length + radius)


@inline
def twin_looks_down(t, i):
    out = from_centre(t, i)
    length = np.sqrt(dot(out, out))
    put(t, UP + i, times(1 / length, out))
    t[GAP + i] = length - t[RADIUS + i]


@inline
def may_steer(s, i, ground):
    return (s[GAP + i] <= ground) & (
        (s[FLYING + i] == 0) | (dot(get(s, VELOCITY + i), get(s, UP + i)) <= 0)
    )


@inline
def is_due(s, i, now, slow):
    velocity = get(s, VELOCITY + i)
    return (now - s[TIMER + i] >= s[PERIOD + i]) & (dot(velocity, velocity) < slow)


@inline
def walking(s, i, move):
    return times(move * s[SPEED + i], cross(get(s, UP + i), get(s, RIGHT + i)))


@inline
def controlled(s, i, move, steers, jumps, falls):
    up, walk, velocity = get(s, UP + i), walking(s, i, move), get(s, VELOCITY + i)
    return plus(walk if steers else velocity, jumps * s[JUMP + i] - falls * s[FALL + i], up)


@lanes.exact
def control(s, move, jump, ground, now, slow):
    due = np.int32(0)
    for i in range(L):
        steers = may_steer(s, i, ground)
        jumps = steers & jump
        flies = f32(jumps | (not steers))
        put(s, VELOCITY + i, controlled(s, i, move, steers, f32(jumps), flies))
        s[LANDS + i] = s[FLYING + i] * (ONE - flies)
        s[STEERS + i], s[JUMPS + i], s[FALLS + i], s[FLYING + i] = steers, jumps, flies, flies
        s[AIR + i] += flies
        due = np.int32(due | np.int32(is_due(s, i, now, slow)))
    return due


@lanes.exact
def walk(s, move, now, slow):
    due = np.int32(0)
    for i in range(L):
        put(s, VELOCITY + i, walking(s, i, move))
        due = np.int32(due | np.int32(is_due(s, i, now, slow)))
    return due


@inline
def moved(s, i, velocity, lands, h, rate, zero):
    """The engine's step: the move, and the velocity after it."""
    up, gap = get(s, UP + i), s[GAP + i]
    rising = dot(velocity, up)
    sunk = -gap - h * rising
    lift = sunk if lands else max(sunk, zero) if dot(velocity, velocity) > 0 else zero
    braking = max(max(gap, zero) * -rate - rising, zero)
    return plus(times(h, velocity), lift, up), plus(velocity, braking, up)


@inline
def rounding2(move, place):
    spacing = np.int32(f32(place).view(np.int32) & 0x7F800000).view(f32) * f32(2**-23)
    return min(abs(move), max(spacing - abs(move), spacing * f32(12**-0.5))) ** 2


@lanes.exact
def step(s, h, rate, ground):
    """Returns 1 if any set is off the ground, and 3 if one is about to land."""
    events = np.int32(0)
    for i in range(L):
        at = get(s, AT + i)
        move, velocity = moved(s, i, get(s, VELOCITY + i), s[LANDS + i] > 0, h, rate, ZERO)
        s[JITTER + i] += (
            rounding2(move[0], at[0]) + rounding2(move[1], at[1]) + rounding2(move[2], at[2])
        )
        at = plus(at, ONE, move)
        put(s, AT + i, at)
        put(s, VELOCITY + i, velocity)
        look_down(s, i)
        s[FARTHEST + i] = max(s[FARTHEST + i], dot(at, at))
        s[LARGEST + i] = max(max(s[LARGEST + i], abs(at[0])), max(abs(at[1]), abs(at[2])))
        s[APEX + i] = max(s[APEX + i], s[GAP + i])
        flies = s[FLYING + i] > 0
        aloft = np.int32(flies | (s[GAP + i] > ground) | (s[LANDS + i] > 0))
        events = np.int32(events | aloft | np.int32(flies & may_steer(s, i, ground)) << 1)
    return events


@inline
def twin_control(s, t, i, move):
    return controlled(t, i, move, s[STEERS + i] > 0, s[JUMPS + i], s[FALLS + i])


@inline
def twin_move(s, t, i, velocity, lands, rate):
    move, velocity = moved(t, i, velocity, lands, 1 / rate, rate, 0.0)
    at = plus(get(t, AT + i), 1.0, move)
    error = minus(get(s, AT + i), at)
    put(t, AT + i, at)
    put(t, VELOCITY + i, velocity)
    t[DRIFT + i] = max(t[DRIFT + i], dot(error, error))
    twin_looks_down(t, i)


@lanes.fast
def twin_step(s, t, move, rate, walks):
    if walks:
        for i in range(L):
            twin_move(s, t, i, walking(t, i, move), False, rate)
    else:
        for i in range(L):
            twin_move(s, t, i, twin_control(s, t, i, move), s[LANDS + i] > 0, rate)


@inline
def rotate(v, w, a):
    twist = cross(plus(v, ONE, v), a)
    return plus(a, ONE, plus(cross(v, twist), w, twist))


@inline
def exact_turn(s, i):
    v, w = times(1.0, get(s, TURN + i)), 1.0 * s[TURN + 3 * L + i]
    k = 1 / np.sqrt(dot(v, v) + w * w)
    return times(k, v), k * w


@lanes.exact
def recentre(s, t, i, move):
    was, (v0, w0) = get(s, AT + i), exact_turn(s, i)
    local = rotate(times(-ONE, get(s, TURN + i)), s[TURN + 3 * L + i], from_centre(s, i))
    x, y, z = unit(local)
    k = ONE / np.sqrt(x * x + z * z + (ONE + y) * (ONE + y))
    put(s, TURN + i, (-k * z, ZERO, k * x))
    s[TURN + 3 * L + i] = k * (ONE + y)
    x, y, z = rotate(get(s, TURN + i), s[TURN + 3 * L + i], local)
    now = x, y - s[RADIUS + i], z
    put(s, AT + i, now)
    look_down(s, i)

    v1, w1 = exact_turn(s, i)
    v, w = plus(plus(cross(v0, v1), w0, v1), -w1, v0), w0 * w1 + dot(v0, v1)
    velocity = twin_control(s, t, i, move)
    put(t, VELOCITY + i, velocity)
    s[STEERS + i] = s[JUMPS + i] = s[FALLS + i] = 0  # the twin has had its control
    error = rotate(v, w, minus(was, get(t, AT + i)))
    x, y, z = rotate(v, w, from_centre(t, i))
    put(t, AT + i, (x, y - t[RADIUS + i], z))
    put(t, RIGHT + i, rotate(v, w, get(t, RIGHT + i)))
    put(s, RIGHT + i, get(t, RIGHT + i))
    twin_looks_down(t, i)
    slip, shift = minus(minus(now, get(t, AT + i)), error), minus(was, now)
    wrong = minus(rotate(v, w, velocity), velocity)
    t[COUNT + i] += 1
    t[SLIP + i] = max(t[SLIP + i], dot(slip, slip))
    t[SHIFT + i] = max(t[SHIFT + i], dot(shift, shift))
    t[WRONG + i] = max(t[WRONG + i], dot(wrong, wrong))
    t[ANGLE + i] = max(t[ANGLE + i], dot(v, v))


@lanes.fast
def realign(s, t, ground):
    for i in range(L):
        up, right = get(t, UP + i), get(t, RIGHT + i)
        level = unit(plus(right, -dot(right, up), up))
        right = level if (s[FLYING + i] > 0) & may_steer(s, i, ground) else right
        put(t, RIGHT + i, right)
        put(s, RIGHT + i, right)


@lanes.exact
def run(moves, jumps, rate, ground, slow, given, s, t, out):
    for block in range(len(given)):
        lanes.restart(s, given[block])
        lanes.restart(t, given[block])
        for i in range(L):
            s[TURN + 3 * L + i] = 1
            look_down(s, i)
            twin_looks_down(t, i)
            s[FARTHEST + i] = dot(get(s, AT + i), get(s, AT + i))
            s[LARGEST + i] = max(abs(s[AT + i]), abs(s[AT + L + i]))
            s[APEX + i] = max(s[GAP + i], ZERO)
        events = 1
        for k in range(len(moves)):
            move, now, walks = moves[k], f32(k), not (events or jumps[k])
            if events > 1:
                realign(s, t, ground)
            due = (
                walk(s, move, now, slow) if walks else control(s, move, jumps[k], ground, now, slow)
            )
            if due:
                for i in range(L):
                    if walks:
                        s[STEERS + i], s[JUMPS + i], s[FALLS + i] = 1, 0, 0
                    if is_due(s, i, now, slow):
                        s[TIMER + i] = now
                        recentre(s, t, i, move)
            elif walks and move == 0:
                continue
            events = step(s, f32(1 / rate), f32(rate), ground)
            twin_step(s, t, move, rate, walks and not due)
        lanes.keep(out[block], 0, s, JITTER)
        lanes.keep(out[block], SIZE - JITTER, t, DRIFT)


def sweep(planet, move, jump, rate):
    """The metrics. `ground_distance` and `recentre_speed` are not swept, and `heading` is 0."""
    radius, around = np.asarray(planet.radius), np.asarray(planet.start_distance / planet.radius)
    given = lanes.blocks(
        *(radius, planet.speed, planet.jump_speed, planet.gravity / rate),
        *(radius * np.sin(around), radius * np.cos(around) - radius, 0, 0, 0, 1),
        np.ceil(np.asarray(planet.recentre_period) * rate - 1e-6),
        dtype=float,
    )
    out = np.empty((len(given), SIZE - JITTER + TWIN_SIZE - DRIFT))
    limits = f32(planet.ground_distance), f32(planet.recentre_speed**2)
    state = lanes.scratch(SIZE), lanes.scratch(TWIN_SIZE, float)
    run(move.astype(f32), jump, float(rate), *limits, given, *state, out)
    jitter, farthest, largest, apex, air, drift, count, slip, shift, angle, wrong = lanes.unblocked(
        out
    )
    values = np.sqrt(jitter / len(move)), np.sqrt(drift), np.sqrt(farthest)
    values += np.spacing(largest.astype(f32)), count, np.sqrt(slip), np.sqrt(shift)
    values += 2 * np.degrees(np.arcsin(np.sqrt(angle))), np.sqrt(wrong), apex, air / rate
    return dict(zip(METRICS, values, strict=True))
