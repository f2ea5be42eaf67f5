"""The hand trackers and their metrics in plain float64, straight from docs/hands.md.

It shares nothing with the C code. It keeps poses and velocities in the world, where the kernel
keeps errors and strides relative to the rig, and it resamples with SciPy.
"""

from types import SimpleNamespace

import numpy as np
import xarray as xr
from scipy import signal
from scipy.spatial.transform import Rotation, Slerp


def length(vector):
    return np.sqrt((vector * vector).sum(0))


def multiply(a, b):
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    return np.array(
        [
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw,
            aw * bw - ax * bx - ay * by - az * bz,
        ]
    )


def turn_between(start, end):
    """The shortest world-side rotation vector from one quaternion to another."""
    r = multiply(end, (-start[0], -start[1], -start[2], start[3]))
    sine = length(r[:3])
    return r[:3] * (np.copysign(2, r[3]) * np.arctan2(sine, abs(r[3])) / np.maximum(sine, 1e-300))


def turned(q, turn):
    half = length(turn) / 2
    q = multiply((*(turn * (np.sinc(half / np.pi) / 2)), np.cos(half)), q)
    return q / length(q)


def shorten(vector, longest):
    size = length(vector)
    return vector * np.minimum(1, longest / np.maximum(size, 1e-300)), size > longest


class Half:
    """The position or the rotation of a hand: a law, followed by the engine's step."""

    def __init__(self, kind, p, turning, h):
        self.law, self.kind, self.p, self.turning, self.h = getattr(self, kind), kind, p, turning, h
        zero = np.zeros((3, len(p.gravity)))
        self.gravity = zero if turning else np.array([[0], [-1], [0]]) * p.gravity
        self.rig = (
            zero if turning else np.array([p.rig_velocity_x, p.rig_velocity_y, p.rig_velocity_z])
        )
        self.fed = self.rig * p.feed_forward
        self.keep = np.maximum(0, 1 - h * (p.angular_damping if turning else p.linear_damping))
        self.integral, self.slope, self.previous = zero, zero, None

    def gains(self, *names):
        return (getattr(self.p, "rotation_" * self.turning + name) for name in names)

    def step(self, e, v):
        """Return the new velocity, the commanded acceleration and whether a limit acted."""
        a, limited = (0, False) if self.kind == "JointHand" else self.law(e, v)
        v = (v + self.h * (a + self.gravity)) * self.keep
        capped = False
        if self.turning:
            v, capped = shorten(v, self.p.max_angular_velocity)
        if self.kind == "JointHand":
            a, limited = self.law(e, v)
            v = v + self.h * a
        return v, a, np.zeros(v.shape[1], bool) | limited | capped

    def PDHand(self, e, v):
        f, z = self.gains("frequency", "damping")
        kp, kd, h = 9 * f**2, 4.5 * f * z, self.h
        return (kp * e + (kd + kp * h) * (self.fed - v)) / (1 + kd * h + kp * h * h), False

    def StablePDHand(self, e, v):
        (kp, kd), h, v = self.gains("kp", "kd"), self.h, v - self.fed
        return (kp * (e - h * v) - kd * v + self.gravity) / (1 + kd * h) - self.gravity, False

    def VelocityHand(self, e, v):
        (scale, damping), p = self.gains("scale", "damping"), self.p
        most = p.max_angular_velocity_change if self.turning else p.max_velocity_change
        added, limited = shorten(scale * e / self.h, most)
        return (added - damping * (v - self.fed)) / self.h, limited

    def JointHand(self, e, v):
        (k, c), p, h, v = self.gains("stiffness", "damping"), self.p, self.h, v - self.fed
        mass, most = (p.inertia, p.max_torque) if self.turning else (p.mass, p.max_force)
        k, c = np.where(p.acceleration_drive, mass, 1) * [k, c]
        force = (k * (e - h * v) - c * v) / (1 + (c * h + k * h * h) / mass)
        return np.clip(force, -most, most) / mass, (abs(force) > most).any(0)

    def PIDHand(self, e, v):
        (kp, ki, kd, lag), p, h = self.gains("kp", "ki", "kd", "filter_time"), self.p, self.h
        change = (e - (e if self.previous is None else self.previous)) / h
        change = np.where(p.derivative_on_measurement, self.fed - v, change)
        self.slope, self.previous = self.slope + h / (lag + h) * (change - self.slope), e
        integral = self.integral + ki * h * e
        u = kp * e + integral + kd * self.slope
        a, limited = shorten(u, p.max_angular_acceleration if self.turning else p.max_acceleration)
        frozen = limited & ((e * u).sum(0) > 0) & (p.anti_windup > 0)
        self.integral = np.where(frozen, self.integral, integral)
        return a, limited


def read(motion, side, times):
    """The target's position and rotation at these times, and whether they are tracked."""
    hand, time = motion.sel(device=side), motion.time.values
    times = np.minimum(times, time[-1])
    position = np.stack([np.interp(times, time, column) for column in hand.position.values.T], 1)
    rotation = Slerp(time, Rotation.from_quat(hand.rotation.values))(times).as_quat()
    return position, rotation, np.interp(times, time, ~hand.tracked.values) < 1e-7


def paired_parameters(model):
    """The model's sets must lie along one dimension."""
    columns = np.broadcast_arrays(
        *(np.atleast_1d(np.asarray(v, float)) for v in model.values.values())
    )
    return SimpleNamespace(**dict(zip(model.values, columns, strict=True)))


def step_through(model, p, h, position, rotation, tracked):
    """The state before and after every step, relative to the rig, as (steps, 3 or 4, sets)."""
    names = ("x0", "q0", "x", "q", "v", "w", "a", "limited")
    sets, kind = len(p.gravity), type(model).__name__
    log = {n: np.full((len(position), 4 if "q" in n else 3, sets), np.nan) for n in names}
    for k in np.flatnonzero(tracked):
        target, aim = position[k].reshape(3, -1), rotation[k].reshape(4, -1)
        if k == 0 or not tracked[k - 1]:
            moving, turning = Half(kind, p, False, h), Half(kind, p, True, h)
            rig = np.zeros((3, sets))
            x, v, q, w = rig + target, moving.rig, aim + np.zeros(sets), rig
        log["x0"][k], log["q0"][k] = x - rig, q
        v, a, force_limited = moving.step(rig + target - x, v)
        w, _, torque_limited = turning.step(turn_between(q, aim), w)
        x, q, rig = x + h * v, turned(q, h * w), rig + h * moving.rig
        after = (x - rig, q, v - moving.rig, w, a, force_limited | torque_limited)
        for name, value in zip(names[2:], after, strict=True):
            log[name][k] = value
    return SimpleNamespace(**log)


def step_through_in_windows(model, p, h, position, rotation, tracked, size=1500):
    """The same, for a long motion without losses. A damped hand forgets its start, so windows
    that each begin `size` steps early can run side by side. The seams are checked."""
    steps, sets = len(position), len(p.gravity)
    starts = np.arange(0, steps - size, size)
    index = np.minimum(np.arange(2 * size)[:, None] + np.repeat(starts, sets), steps - 1)
    wide = SimpleNamespace(**{name: np.tile(v, len(starts)) for name, v in vars(p).items()})
    poses = (array[index].transpose(0, 2, 1) for array in (position, rotation))
    log = vars(step_through(model, wide, h, *poses, tracked[: 2 * size]))
    for name in ("x", "v", "w"):
        assert abs(log[name][-1, :, :-sets] - log[name][size - 1, :, sets:]).max() < 1e-9
    for name, array in log.items():
        windows = np.split(array[size:], len(starts), axis=2)
        log[name] = np.concatenate([array[:size, :, :sets], *windows])[:steps]
    return SimpleNamespace(**log)


def runs_of(flags):
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def best_shift(hands, target, tracked, rate):
    """Lag in ms, by trying every shift. `hands` is (sets, rows, 3), and `target` (rows, 3)."""
    rows, runs = np.flatnonzero(tracked), runs_of(tracked)
    first, stop = np.repeat(runs, np.diff(runs).ravel(), axis=0).T
    hands = (hands[:, rows] - hands[:, rows].mean(1, keepdims=True)).reshape(len(hands), -1)

    def shifted(shift):
        places = target[np.clip(rows - shift, first, stop - 1)]
        return (places - places.mean(0)).ravel()

    most, fits = int(np.ceil(rate / 2)), []
    start = shifted(-most)
    for shift in range(-most, most):
        way = shifted(shift + 1) - start
        toward = hands @ way - start @ way
        share = np.clip(toward / (way @ way), 0, 1)
        misfit = start @ start - 2 * hands @ start - 2 * share * toward + share**2 * (way @ way)
        fits.append((misfit, shift + share))
        start = start + way
    misfits, shifts = np.swapaxes(fits, 0, 1)
    return 1000 / rate * shifts[misfits.argmin(0), np.arange(len(hands))]


def shakes(log, stepped, shown, share, h, rate):
    """Of the position and the rotation, in the rows that show the steps `shown`."""
    high_pass = signal.butter(2, min(8, 0.4 * rate), "highpass", fs=rate, output="sos")
    squares = 0
    for start, stop in runs_of(stepped):
        moves, own = h * np.stack([log.v, log.w])[:, start:stop], (shown >= start) & (shown < stop)
        steps = shown[own] - start
        way = np.cumsum(moves, axis=1)[:, steps] - (1 - share[own, None]) * moves[:, steps]
        if own.any():
            squares += (signal.sosfilt(high_pass, way, axis=1) ** 2).sum((1, 2))
    return np.sqrt(squares / len(shown))


def run(model, motion, rate=50, phase=0, frame_rate=None, stepping=step_through):
    """Traces and metrics, under the names that locotune gives them."""
    p, h, duration = paired_parameters(model), 1 / rate, float(motion.time[-1])
    steps = np.arange(int(duration * rate + 1e-6) + 1) * h
    rows = np.arange(int(duration * frame_rate + 1e-6) + 1) / frame_rate if frame_rate else steps
    held = rows[np.searchsorted(rows, steps + 1e-9) - 1]
    position, rotation, stepped = read(motion, model.side, held + phase * h)
    log = stepping(model, p, h, position, rotation, stepped)

    shown = np.searchsorted(steps, rows + 1e-9) - 1
    target, aim, tracked = read(motion, model.side, rows + phase * h)
    tracked &= stepped[shown]
    share = np.where(
        (p.interpolation > 0) & bool(frame_rate), (rows - steps[shown])[:, None] / h, 1
    )
    x0, q0, x, q = (np.moveaxis(a[shown], 1, 0) for a in (log.x0, log.q0, log.x, log.q))
    x, q = x0 + share * (x - x0), turned(q0, share * turn_between(q0, q))
    x, q = np.where(tracked[:, None], x, np.nan), np.where(tracked[:, None], q, np.nan)

    e, angle = target.T[..., None] - x, np.degrees(length(turn_between(q, aim.T[..., None])))
    shake, turn = shakes(log, stepped, shown[tracked], share[tracked], h, frame_rate or rate)

    def rms(values):
        return np.sqrt(np.nanmean(values**2, axis=0))

    metrics = {
        "position_rms": rms(length(e)),
        "position_max": np.nanmax(length(e), axis=0),
        "angle_rms": rms(angle),
        "angle_max": np.nanmax(angle, axis=0),
        "lag": best_shift(x.T, target, tracked, frame_rate or rate),
        "shake": shake,
        "angle_shake": np.degrees(turn),
        "jitter": rms(length(np.diff(e, 2, axis=1)) / 2),
        "effort": rms(np.linalg.norm(log.a, axis=1)),
        "capped": np.nanmean(log.limited[:, 0], axis=0),
    }
    return xr.Dataset(
        {
            **{name: ("set", values) for name, values in metrics.items()},
            "position": (("set", "time", "axis"), x.T),
            "rotation": (("set", "time", "quat"), q.T),
            "velocity": (("set", "time", "axis"), log.v[shown].transpose(2, 0, 1)),
            "angular_velocity": (("set", "time", "axis"), log.w[shown].transpose(2, 0, 1)),
            "tracked": ("time", tracked),
        }
    )


def step_response(model, rate, seconds=10):
    """Overshoot and settling time of a 0.1 m step, without gravity and on a still rig."""
    still = model.replace(gravity=0, rig_velocity_x=0, rig_velocity_y=0, rig_velocity_z=0)
    p, h = paired_parameters(still), 1 / rate
    half = Half(type(model).__name__, p, False, h)
    x = v = np.zeros((3, len(p.gravity)))
    half.step(-x, v)  # at rest on its target
    path = []
    for _ in range(int(seconds * rate)):
        v = half.step(np.array([[0.1], [0], [0]]) - x, v)[0]
        x = x + h * v
        path.append(x[0] / 0.1)
    outside = abs(np.array(path) - 1) > 0.02
    last_outside = (outside * np.arange(1, len(path) + 1)[:, None]).max(0)
    return np.maximum(np.max(path, axis=0) - 1, 0), (last_outside + 1) * h
