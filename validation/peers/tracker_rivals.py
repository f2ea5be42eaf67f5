"""The other four trackers in Numba, written as the tuned PD peer is: float32, all cores, lanes
innermost in one flat array, polynomials for trigonometry, and no limits."""

import functools

import numba
import numpy as np

import locotune as lt

L, f32 = 128, np.float32
# Rows of the flat array. A law has its gains, then for each axis a stride and three of memory.
GAINS, LAW_ROWS, POSE, SCORES, ROWS = 5, 17, 34, 41, 44


def fit(function, high, degree):
    series = np.polynomial.Chebyshev.interpolate(function, degree, domain=[0, high])
    return tuple(series.convert(kind=np.polynomial.Polynomial).coef.astype(f32))


A = fit(lambda c: 2 * np.arccos(c) / np.sqrt(1 - c * c), 1, 7)
S = fit(lambda u: np.sinc(np.sqrt(u) / 2 / np.pi) / 2, 10, 4)
C = fit(lambda u: np.cos(np.sqrt(u) / 2), 10, 4)
inline = numba.njit(inline="always", fastmath=True)


@inline
def linear(s, i, axis, error):
    """Gains: push, hold, and what gravity adds."""
    at = i + (GAINS + 4 * axis) * L
    stride = s[i] * error + s[i + L] * s[at] + (s[i + 2 * L] if axis == 1 else f32(0))
    s[at] = stride
    return stride


@inline
def pid(s, i, axis, error):
    """Gains: kp, ki, kd, smoothing, and what gravity adds or what damping keeps."""
    at = i + (GAINS + 4 * axis) * L
    integral = s[at + L] + s[i + L] * error
    slope = s[at + 2 * L] + s[i + 3 * L] * (error - s[at + 3 * L] - s[at + 2 * L])
    s[at + L], s[at + 2 * L], s[at + 3 * L] = integral, slope, error
    return s[at] + s[i] * error + integral + s[i + 2 * L] * slope, at


@inline
def moving_pid(s, i, axis, error):
    stride, at = pid(s, i, axis, error)
    stride += s[i + 4 * L] if axis == 1 else f32(0)
    s[at] = stride
    return stride


@inline
def turning_pid(s, i, axis, error):
    stride, at = pid(s, i, axis, error)
    stride *= s[i + 4 * L]
    s[at] = stride
    return stride


@inline
def product(ax, ay, az, aw, bx, by, bz, bw):
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by + ay * bw + az * bx - ax * bz,
        aw * bz + az * bw + ax * by - ay * bx,
        aw * bw - ax * bx - ay * by - az * bz,
    )


@inline
def turn_to(ax, ay, az, aw, s, q):
    x, y, z, w = product(ax, ay, az, aw, -s[q], -s[q + L], -s[q + 2 * L], s[q + 3 * L])
    c = abs(w)
    scale = A[4] + c * (A[5] + c * (A[6] + c * A[7]))
    scale = np.copysign(A[0] + c * (A[1] + c * (A[2] + c * (A[3] + c * scale))), w)
    return x * scale, y * scale, z * scale


@functools.cache
def kernel(moving, turning):
    @numba.njit(parallel=True, fastmath=True, error_model="numpy")
    def run(poses, start, out):
        for block in numba.prange(len(start)):
            s = np.zeros(ROWS * L, f32)
            for i in range(ROWS * L):
                s[i] = start[block, i]
            for k in range(len(poses)):
                tx, ty, tz = poses[k, 0], poses[k, 1], poses[k, 2]
                ax, ay, az, aw = poses[k, 3], poses[k, 4], poses[k, 5], poses[k, 6]
                for i in range(L):
                    p = POSE * L + i
                    x = s[p] + moving(s, i, 0, tx - s[p])
                    y = s[p + L] + moving(s, i, 1, ty - s[p + L])
                    z = s[p + 2 * L] + moving(s, i, 2, tz - s[p + 2 * L])
                    s[p], s[p + L], s[p + 2 * L] = x, y, z
                    distance = (tx - x) ** 2 + (ty - y) ** 2 + (tz - z) ** 2
                    s[SCORES * L + i] += distance
                    s[(SCORES + 1) * L + i] = max(s[(SCORES + 1) * L + i], distance)
                for i in range(L):
                    q, law = (POSE + 3) * L + i, LAW_ROWS * L + i
                    x, y, z = turn_to(ax, ay, az, aw, s, q)
                    x, y, z = turning(s, law, 0, x), turning(s, law, 1, y), turning(s, law, 2, z)
                    u = x * x + y * y + z * z
                    sine = S[0] + u * (S[1] + u * (S[2] + u * (S[3] + u * S[4])))
                    w = C[0] + u * (C[1] + u * (C[2] + u * (C[3] + u * C[4])))
                    x, y, z, w = product(
                        x * sine, y * sine, z * sine, w, s[q], s[q + L], s[q + 2 * L], s[q + 3 * L]
                    )
                    unit = f32(1.5) - f32(0.5) * (x * x + y * y + z * z + w * w)
                    s[q], s[q + L] = x * unit, y * unit
                    s[q + 2 * L], s[q + 3 * L] = z * unit, w * unit
                for i in range(L):
                    x, y, z = turn_to(ax, ay, az, aw, s, (POSE + 3) * L + i)
                    s[(SCORES + 2) * L + i] += x * x + y * y + z * z
            for i in range(3 * L):
                out[block, i] = s[SCORES * L + i]

    return run


def gains_of(hand, prefix, h):
    """Per step, as docs/hands.md gives the laws."""

    def value(name):
        return np.asarray(getattr(hand, prefix + name))

    keep, fall = (1 - hand.angular_damping * h, 0) if prefix else (1, -hand.gravity * h * h)
    if isinstance(hand, lt.PIDHand):
        smoothing = h / (value("filter_time") + h)
        return value("kp") * h**2, value("ki") * h**3, value("kd") * h, smoothing, fall or keep
    if isinstance(hand, lt.VelocityHand):
        return keep * value("scale"), keep * (1 - value("damping")), fall
    if isinstance(hand, lt.StablePDHand):
        k, c = value("kp") * h * h, value("kd") * h
        return keep * k / (1 + c), keep * (1 - k) / (1 + c), fall / (1 + c)
    mass = hand.inertia if prefix else hand.mass
    k, c = value("stiffness") * h * h / mass, value("damping") * h / mass
    return k / (1 + c + k), keep / (1 + c + k), fall / (1 + c + k)


def numba_sweep(hand, sets, position, rotation, rate):
    """position_rms, position_max and angle_rms, for a multiple of 128 paired sets."""
    poses, start = np.c_[position, rotation].astype(f32), np.zeros((ROWS, sets), f32)
    for first, prefix in ((0, ""), (LAW_ROWS, "rotation_")):
        for row, gain in enumerate(gains_of(hand, prefix, 1 / rate), first):
            start[row] = gain
    start[POSE:SCORES] = poses[0, :, None]
    blocks = start.reshape(ROWS, -1, L).swapaxes(0, 1).reshape(-1, ROWS * L)
    out = np.empty((len(blocks), 3 * L), f32)
    laws = (moving_pid, turning_pid) if isinstance(hand, lt.PIDHand) else (linear, linear)
    kernel(*laws)(poses, blocks, out)
    squares, worst, angles = out.reshape(-1, 3, L).swapaxes(0, 1).reshape(3, -1)
    steps = len(poses)
    return np.array([np.sqrt(squares / steps), np.sqrt(worst), np.degrees(np.sqrt(angles / steps))])
