"""The rig in Numba, in float32: snap turns from the right stick, and teleports by a projectile.

It is written for a level floor and no delays, so the rig is a place and a heading, and the lock is
never held. Frames with the stick at rest and the button unchanged cost nothing for each set.
"""

import numpy as np

from validation.peers import lanes
from validation.peers.lanes import HALF, ONE, ZERO, L, f32, inline
from validation.peers.rays import chord_crossing, triple
from validation.references.teleport_and_planet import poses

METRICS = ("turns", "turns_refused", "turns_repeated", "turns_missed")
METRICS += ("teleports", "teleports_refused", "teleports_repeated", "landing_error")
*GIVEN, X, Z, COS, SIN, READY, SIDE, PASSED, TURNED, SELECTED, ARRIVED, SUMS, SIZE = lanes.rows(
    *[1] * 17, len(METRICS)
)
TURN_COS, TURN_SIN, DEAD_ZONE, LOW, WAIT, SPEED, REPEAT = GIVEN
TURNS, REFUSED, REPEATED, MISSED, TELEPORTS, DENIED, ACCIDENTS, ERROR = range(SUMS, SIZE, L)


@inline
def read_stick(s, i, stick, now):
    """Count the flicks. Returns whether this set turns."""
    side = np.copysign(ONE, stick) if abs(stick) > s[LOW + i] else ZERO
    stays, passes = side == s[SIDE + i], abs(stick) > s[DEAD_ZONE + i]
    passed, turned = s[PASSED + i] > 0, s[TURNED + i] > 0
    idle = (not stays) & (s[SIDE + i] != 0) & (not turned)
    turns = passes & (now >= s[READY + i])
    s[REFUSED + i] += f32(idle & passed)
    s[MISSED + i] += f32(idle & (not passed))
    s[SIDE + i], s[PASSED + i] = side, f32(passed & stays | passes)
    s[TURNED + i] = f32(turned & stays)
    return turns


@inline
def turn(s, i, stick, now, head):
    turns = (abs(stick) > s[DEAD_ZONE + i]) & (now >= s[READY + i])
    s[TURNS + i] += f32(turns)
    s[REPEATED + i] += s[TURNED + i] if turns else ZERO
    s[TURNED + i] = ONE if turns else s[TURNED + i]
    s[READY + i] = now + s[WAIT + i] if turns else s[READY + i]
    c, n = s[COS + i], s[SIN + i]
    by_c = s[TURN_COS + i] if turns else ONE
    by_n = np.copysign(ONE, stick) * s[TURN_SIN + i] if turns else ZERO
    s[COS + i], s[SIN + i] = c * by_c - n * by_n, n * by_c + c * by_n
    c, n = c - s[COS + i], n - s[SIN + i]
    s[X + i] += c * head[0] - n * head[2]
    s[Z + i] += n * head[0] + c * head[2]


@inline
def ray_of(aim):
    return aim[0], aim[1], aim[2], aim[3], aim[4], aim[5]


@inline
def land(s, i, aim, chords, gravity, extra):
    """Whether the ray hits, and where in the rig."""
    origin, forward = triple(aim, 0), triple(aim, 3)
    time = abs(s[SPEED + i] * forward[1]) * (f32(2) / gravity) + extra
    way = s[SPEED + i] * time
    t = chord_crossing(origin[1], way * forward[1], -HALF * gravity * time * time, chords)
    return t <= 1, origin[0] + t * way * forward[0], origin[2] + t * way * forward[2]


@inline
def teleport(s, i, now, head, to, meant):
    goes = to[0] & (s[SELECTED + i] > 0)
    x, z = (to[1] - head[0], to[2] - head[2]) if goes else (ZERO, ZERO)
    s[X + i] += s[COS + i] * x - s[SIN + i] * z
    s[Z + i] += s[SIN + i] * x + s[COS + i] * z
    s[TELEPORTS + i] += f32(goes)
    s[DENIED + i] += f32(not goes)
    s[ACCIDENTS + i] += f32(goes & (now < s[ARRIVED + i]))
    s[ARRIVED + i] = now + s[REPEAT + i] + ONE if goes else s[ARRIVED + i]
    off = np.sqrt((to[1] - meant[1]) ** 2 + (to[2] - meant[2]) ** 2)
    s[ERROR + i] += off if goes & meant[0] else ZERO
    s[SELECTED + i] = ZERO


@lanes.fast
def run(heads, aims, sticks, select, reaction, centred, flight, given, s, out):
    chords, gravity, extra = flight
    for block in range(len(given)):
        lanes.restart(s, given[block])
        for i in range(L):
            s[COS + i] = ONE
        rests, looking = True, True
        for k in range(len(sticks)):
            now, stick = f32(k), sticks[k]
            if abs(stick) > centred or not rests:
                rests, any_turn = abs(stick) <= centred, np.int32(0)
                for i in range(L):
                    any_turn = np.int32(any_turn | np.int32(read_stick(s, i, stick, now)))
                if any_turn:
                    head = triple(heads[k], 0)
                    for i in range(L):
                        turn(s, i, stick, now, head)
            if select[k] and looking:
                found, aim = ZERO, ray_of(aims[k])
                for i in range(L):
                    hits = land(s, i, aim, chords, gravity, extra)[0]
                    s[SELECTED + i] = max(s[SELECTED + i], f32(hits))
                    found += s[SELECTED + i]
                looking = found < L
            elif k > 0 and select[k - 1] and not select[k]:
                head, aim = triple(heads[k], 0), ray_of(aims[k])
                earlier, looking = ray_of(aims[max(k - reaction, 0)]), True
                for i in range(L):
                    to = land(s, i, aim, chords, gravity, extra)
                    teleport(s, i, now, head, to, land(s, i, earlier, chords, gravity, extra))
        for i in range(L):
            read_stick(s, i, ZERO, ZERO)
        lanes.keep(out[block], 0, s, X)


def sweep(rig, motion, rate):
    """The metrics. Of the ray, only `velocity` may be swept."""

    def frames(seconds):
        return np.floor(np.asarray(seconds) * rate + 1e-6)

    angle, dead_zone = np.radians(np.asarray(rig.turn_amount, f32)), np.asarray(rig.dead_zone, f32)
    low = np.minimum(dead_zone, f32(rig.flick_threshold))
    given = lanes.blocks(
        *(np.cos(angle), np.sin(angle), dead_zone, low, frames(rig.activation_timeout) + 2),
        *(rig.ray.velocity, frames(rig.repeat_time)),
    )
    flight = rig.ray.sample_count - 1, rig.ray.acceleration, rig.ray.additional_flight_time
    out = np.empty((len(given), SIZE - X), f32)
    run(
        *(poses(motion, device).astype(f32).reshape(-1, 9) for device in ("head", "right")),
        motion.thumbstick.sel(device="right", stick="x").values.astype(f32),
        motion.buttons.sel(device="right", button="trigger").values.astype(bool),
        *(int(frames(rig.reaction_time)), low.min(), tuple(map(f32, flight))),
        *(given, lanes.scratch(SIZE), out),
    )
    results = dict(zip(METRICS, lanes.unblocked(out)[-len(METRICS) :], strict=True))
    results["landing_error"] /= np.maximum(results["teleports"], 1)
    return results
