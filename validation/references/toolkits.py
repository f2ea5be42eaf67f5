"""The toolkits' controllers in plain float64, written from the maths of each one's own source.

It shares nothing with locotune: no `locotune.maths`, no parameter table and no engine's step. Each
controller is a generator that acts on a body, and yields once a step. Its defaults are typed again
here, so that a wrong default in the package shows too.
"""

from types import SimpleNamespace

import numpy as np
from numpy.linalg import norm
from scipy.spatial.transform import Rotation

ZERO = np.zeros(3)


def product(a, b):
    (ax, ay, az, aw), (bx, by, bz, bw) = a, b
    return np.array(
        [
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw,
            aw * bw - ax * bx - ay * by - az * bz,
        ]
    )


def between(start, end):
    return product(end, start * (-1, -1, -1, 1))


def angle_axis(q):
    """In degrees from -180 to 180, as the Unity scripts wrap it."""
    sine = norm(q[:3])
    angle = np.degrees(2 * np.arctan2(sine, q[3]))
    return angle - 360 * (angle > 180), q[:3] / sine if sine else ZERO


def arc(a, b, t):
    b = b if a @ b >= 0 else -b
    half = 2 * np.arctan2(norm(a - b), norm(a + b))
    return (np.sin((1 - t) * half) * a + np.sin(t * half) * b) / np.sin(half) if half else a


def shorten(u, most):
    return u * (most / norm(u)) if norm(u) > most else u


def approach(u, goal, most):
    return u + shorten(goal - u, most)


def mix(a, b, t):
    return a + (b - a) * min(max(t, 0), 1)


def ease_out(low, high, s):
    return 1 - (1 - mix(0, 1, (s - low) / (high - low))) ** 2


def xri_velocity_tracking(b, h, **given):
    b.gravity, b.angular_drag, b.cap = 0, 0, 7
    s = {"max_linear_velocity_delta": 10, "max_angular_velocity_delta": 20} | given
    while True:
        if s.get("track_position", True):
            v = b.v * (1 - s.get("velocity_damping", 1))
            goal = v + (b.p - b.x) / h * s.get("velocity_scale", 1)
            limited = s.get("limit_linear_velocity")
            b.v = approach(v, goal, s["max_linear_velocity_delta"]) if limited else goal
        if s.get("track_rotation", True):
            w = b.w * (1 - s.get("angular_velocity_damping", 1))
            angle, axis = angle_axis(between(b.q, b.r))
            goal = w + axis * np.radians(angle) / h * s.get("angular_velocity_scale", 1)
            limited = s.get("limit_angular_velocity")
            b.w = approach(w, goal, s["max_angular_velocity_delta"]) if limited else goal
        yield


def newton_vr(b, h, attached_position_magic=3000, attached_rotation_magic=100):
    b.cap = 100
    while True:
        angle, axis = angle_axis(between(b.q, b.r))
        if angle != 0:
            b.w = h * angle * axis * attached_rotation_magic
        b.v = (b.p - b.x) * attached_position_magic * h
        yield


def _pid(h, kind, gains, given):
    kp, ki, kd = (given.get(f"k{term}_{kind}", k) for term, k in zip("pid", gains, strict=True))
    terms = ("proportional", "integral", "derivative")
    most = [given.get(f"{term}_limit_{kind}", np.inf) for term in terms]
    total = before = output = ZERO
    while True:
        e = yield output
        total = shorten(total + e * h, most[1])
        output = kp * shorten(e, most[0]) + ki * total + kd * shorten((e - before) / h, most[2])
        before = e


def godot_xr_kit_hand(b, h, **given):
    b.gravity, b.drag, b.angular_drag, b.cap, b.inertia = 0, 0.1, 0.1, np.radians(2700), 0.01
    linear, angular = _pid(h, "linear", (800, 0, 80), given), _pid(h, "angular", (5, 0, 1), given)
    next(linear), next(angular)
    pending = None
    while True:
        if pending:
            b.x, b.q = pending
        pending = (b.p, b.r) if (b.p - b.x) @ (b.p - b.x) > 0.09 else None
        y, x, z = Rotation.from_quat(between(b.q, b.r)).as_euler("YXZ")
        b.force, b.torque = linear.send(b.p - b.x), angular.send(np.array([x, y, z]))
        yield


def steam_vr_hand(
    b,
    h,
    velocity_magic=6000,
    angular_velocity_magic=50,
    max_velocity_change=10,
    max_angular_velocity_change=20,
    scale=1,
    hand_reset_distance=0.6,
    colliders_in_radius=True,
):
    def move():
        if not colliders_in_radius:
            b.v, b.w, b.x, b.q = ZERO, ZERO, b.p, b.r
            return
        angle, axis = angle_axis(between(b.q, b.r))
        spin = angle * axis * angular_velocity_magic * h
        b.v = approach(b.v, (b.p - b.x) * velocity_magic * h, max_velocity_change * scale)
        b.w = approach(b.w, spin, max_angular_velocity_change * scale)

    b.cap = 50
    while True:
        move()
        if norm(b.x - b.p) > hand_reset_distance:
            move()
            b.x, b.q = b.p, b.r
        yield


def ultraleap_palm(
    b,
    h,
    min_palm_velocity=50,
    max_palm_velocity=300,
    min_palm_angular_velocity=6000,
    max_palm_angular_velocity=8000,
    teleport_distance=0.1,
    max_weight=15,
    grasping_weight=0,
):
    b.gravity, b.angular_drag, b.mass = 0, 50, 0.3
    speed, spin, weight, distance = max_palm_velocity, 0, 0, 0
    while True:
        if norm(b.p - b.x) > teleport_distance:
            b.x, b.q, speed = b.p, b.r, max_palm_velocity
        a = goal = 0
        if grasping_weight > 0:
            a = ease_out(0.2 * teleport_distance, 0.95 * teleport_distance, distance)
            goal = ease_out(min(0.1 * max_weight, 1), max_weight, grasping_weight)
        speed = mix(speed, mix(max_palm_velocity, min_palm_velocity, a), h / 0.025)
        spin = mix(spin, mix(max_palm_angular_velocity, min_palm_angular_velocity, a), h / 0.025)
        weight = mix(weight, goal, h / (0.025 if goal > weight else 0.075))
        b.v = shorten(approach(b.v, (b.p - b.x) * mix(1, 0.05, weight) / h, 15), speed * h)
        part = arc(np.array([0.0, 0, 0, 1]), between(b.q, b.r), mix(1, 0.1, weight))
        angle, axis = angle_axis(part)
        b.w = shorten(axis * np.radians(angle) / h, spin * h)
        read = b.p
        yield
        distance = norm(read - b.x)


def godot_xr_tools_hand(
    b, h, min_pickup_force=15, max_pickup_force=300, held_weight=0, total_gravity=9.8
):
    b.kinematic, last = True, ZERO
    while True:
        move = b.p - b.x
        if norm(move) <= 1 and held_weight > 0:
            base = 0.2 * last + np.array([0, -total_gravity, 0]) * h
            force = min_pickup_force + norm(move) * (max_pickup_force - min_pickup_force)
            move = base + shorten(move - base, h * force / held_weight)
        b.x, b.q, last = b.x + move, b.r, move
        yield


def mrtk_solver(b, h, move_lerp_time=0.1, rotate_lerp_time=0.1, smoothing=True):
    b.kinematic = True
    while True:
        b.x = mix(b.x, b.p, h / move_lerp_time if smoothing and move_lerp_time else 1)
        b.q = arc(b.q, b.r, min(h / rotate_lerp_time, 1) if smoothing and rotate_lerp_time else 1)
        yield


def xri_smoothing(b, h, attach_ease_in_time=0.15, before_render=True, **given):
    def blend(a, z, t):  # Unity.Mathematics takes the chord between close rotations
        chord = (1 - t) * a + t * np.copysign(1, a @ z) * z
        return arc(a, z, t) if abs(a @ z) < 0.9995 else chord / norm(chord)

    def shares(part):
        if attach_ease_in_time > 0 and eased <= attach_ease_in_time:
            return [eased / attach_ease_in_time]
        if not given.get(f"smooth_{part}", True):
            return [1]
        return [given.get(f"smooth_{part}_amount", 8) * h, given.get(f"tighten_{part}", 0.1)]

    b.kinematic, eased = True, 0
    while True:
        for _ in range(1 + before_render):
            for t in shares("position"):
                b.x = b.x + t * (b.p - b.x)
            for t in shares("rotation"):
                b.q = blend(b.q, b.r, t)
            eased += h
        yield


def _alpha(cutoff, h):
    return 1 / (1 + 1 / (2 * np.pi * cutoff) / h)


def godot_xr_kit_one_euro(b, h, allowed_jitter=1, lag_reduction=5):
    b.kinematic, b.x, slope = True, ZERO, ZERO
    while True:
        a = _alpha(allowed_jitter, h)
        slope = a * (b.p - b.x) / h + (1 - a) * slope
        a = _alpha(allowed_jitter + lag_reduction * abs(slope), h)
        b.x, b.q = a * b.p + (1 - a) * b.x, b.r
        yield


def vr_expansion_one_euro(b, h, min_cutoff=0.9, delta_cutoff=1, cutoff_slope=0.007):
    """Seven numbers side by side: a position in centimetres, and a quaternion."""
    b.kinematic = True
    smooth = before = np.r_[100 * b.p, np.copysign(1, b.r[3]) * b.r]
    slope = np.array([0.0, 0, 0, 0, 0, 0, 1])
    while True:
        b.x, b.q = smooth[:3] / 100, smooth[3:] / norm(smooth[3:])
        yield
        raw = np.r_[100 * b.p, -b.r if norm(smooth[3:] - b.r) ** 2 > 2 else b.r]
        a = _alpha(delta_cutoff, h)
        slope = a * (raw - before) / h + (1 - a) * slope
        a = _alpha(min_cutoff + cutoff_slope * abs(slope), h)
        smooth, before = a * raw + (1 - a) * smooth, raw


def _step_body(b, h):
    """Unity's step of a free rigid body."""
    b.v = (b.v + h * (b.force / b.mass - (0, b.gravity, 0))) * max(0, 1 - b.drag * h)
    b.w = shorten((b.w + h * b.torque / b.inertia) * max(0, 1 - b.angular_drag * h), b.cap)
    half = norm(b.w) * h / 2
    q = product((*(b.w * h / 2 * np.sinc(half / np.pi)), np.cos(half)), b.q)
    b.x, b.q = b.x + h * b.v, q / norm(q)


def run(controller, positions, rotations, rate, **settings):
    """The pose after each step, from rest on the first target. A body starts with Unity's
    defaults, and with no cap on its spin."""
    b = SimpleNamespace(x=positions[0], q=rotations[0], v=ZERO, w=ZERO, force=ZERO, torque=ZERO)
    vars(b).update(gravity=9.81, drag=0, angular_drag=0.05, cap=np.inf, mass=1, inertia=1)
    b.kinematic, steps, poses = False, controller(b, 1 / rate, **settings), []
    for b.p, b.r in zip(positions, rotations, strict=True):
        next(steps)
        if not b.kinematic:
            _step_body(b, 1 / rate)
        poses.append((*b.x, *b.q))
    return np.split(np.array(poses), [3], axis=1)
