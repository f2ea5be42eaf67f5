"""Two laws as a user would write them for Numba: a float64 loop over sets, with no allocation.

Each gives position_rms, position_max and angle_rms for every row of `sets`.
"""

import math

import numba
import numpy as np

GRAVITY, ANGULAR_DAMPING = 9.81, 0.05
ZERO = (0.0, 0.0, 0.0)

jit = numba.njit(fastmath=True)


@jit
def mix(k, a, m, b):
    return k * a[0] + m * b[0], k * a[1] + m * b[1], k * a[2] + m * b[2]


@jit
def length(a):
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


@jit
def scaled_up_to(k, a, most):
    size = k * length(a)
    return mix(k * most / size if size > most else k, a, 0.0, ZERO)


@jit
def product(a, b):
    return (
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
        a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    )


@jit
def turn_between(start, end):
    q = product(end, (-start[0], -start[1], -start[2], start[3]))
    sine = length(q)
    k = math.copysign(2 * math.atan2(sine, abs(q[3])) / sine, q[3]) if sine > 0 else 0.0
    return k * q[0], k * q[1], k * q[2]


@jit
def turned(rotation, k, turn):
    size = length(turn)
    s = math.sin(k * size / 2) / size if size > 0 else 0.0
    return product((s * turn[0], s * turn[1], s * turn[2], math.cos(k * size / 2)), rotation)


@jit
def pose_at(position, rotation, k):
    p, r = position[k], rotation[k]
    return (p[0], p[1], p[2]), (r[0], r[1], r[2], r[3])


@jit
def engine_step(x, v, q, w, h):
    v, w = (v[0], v[1] - GRAVITY * h, v[2]), mix(1 - ANGULAR_DAMPING * h, w, 0.0, ZERO)
    return mix(1.0, x, h, v), v, turned(q, h, w), w


@jit
def scored(sums, x, q, p, r):
    distance, angle = length(mix(1.0, p, -1.0, x)), length(turn_between(q, r))
    return sums[0] + distance * distance, max(sums[1], distance), sums[2] + angle * angle


@jit
def metrics_of(sums, steps):
    return math.sqrt(sums[0] / steps), sums[1], math.degrees(math.sqrt(sums[2] / steps))


@jit
def velocity(position, rotation, sets, h):
    out = np.empty((len(sets), 3))
    for i in range(len(sets)):
        scale, damping, most, turn_scale, turn_damping, turn_most = sets[i]
        (x, q), v, w, sums = pose_at(position, rotation, 0), ZERO, ZERO, ZERO
        for k in range(len(position)):
            p, r = pose_at(position, rotation, k)
            v = mix(1 - damping, v, 1.0, scaled_up_to(scale / h, mix(1.0, p, -1.0, x), most))
            spin = scaled_up_to(turn_scale / h, turn_between(q, r), turn_most)
            x, v, q, w = engine_step(x, v, q, mix(1 - turn_damping, w, 1.0, spin), h)
            sums = scored(sums, x, q, p, r)
        out[i] = metrics_of(sums, len(position))
    return out


@jit
def share_at(cutoff, h):
    return 1 / (1 + 1 / (2 * math.pi * cutoff * h))


@jit
def spring(frequency, damping, h):
    """What the velocity keeps, and what it gains for each unit of error."""
    kp, kd = 9 * frequency * frequency, 4.5 * frequency * damping
    implicit = 1 / (1 + kd * h + kp * h * h)
    return implicit, kp * h * implicit


@jit
def one_euro_pd(position, rotation, sets, h):
    out, trust = np.empty((len(sets), 3)), share_at(1.0, h)
    for i in range(len(sets)):
        f, d, turn_f, turn_d, beta, cutoff, turn_beta, turn_cutoff = sets[i]
        (keep, gain), (turn_keep, turn_gain) = spring(f, d, h), spring(turn_f, turn_d, h)
        (x, q), v, w, sums = pose_at(position, rotation, 0), ZERO, ZERO, ZERO
        smooth, facing, speed, spin = x, q, ZERO, ZERO
        for k in range(len(position)):
            p, r = pose_at(position, rotation, k)
            move, turn = mix(1.0, p, -1.0, smooth), turn_between(facing, r)
            speed, spin = (
                mix(1 - trust, speed, trust / h, move),
                mix(1 - trust, spin, trust / h, turn),
            )
            smooth = mix(1.0, smooth, share_at(cutoff + beta * length(speed), h), move)
            facing = turned(facing, share_at(turn_cutoff + turn_beta * length(spin), h), turn)
            v = mix(keep, v, gain, mix(1.0, smooth, -1.0, x))
            w = mix(turn_keep, w, turn_gain, turn_between(q, facing))
            x, v, q, w = engine_step(x, v, q, w, h)
            sums = scored(sums, x, q, p, r)
        out[i] = metrics_of(sums, len(position))
    return out
