"""More ways to sweep the PD hand without locotune. Each takes and returns what the peers do:
position (steps, 3), rotation (steps, 4), gains (4, sets) and the rate; then (3, sets) of
position_rms, position_max and angle_rms."""

import copy
import functools
import math

import jax
import jax.numpy as jnp
import mujoco
import mujoco.rollout
import numba
import numpy as np

from locotune.core import engine

GRAVITY, ANGULAR_DAMPING = 9.81, 0.05


def pd_gains(frequency, damping, h):
    kp, kd = 9 * frequency**2, 4.5 * frequency * damping
    return np.array([kp, kd + kp * h]) / (1 + kd * h + kp * h * h)


def product(a, b):
    return (
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
        a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    )


jitted_product = numba.njit(product, inline="always")


@numba.njit(fastmath=True, inline="always")
def turn_to(aim, q):
    x, y, z, w = jitted_product(aim, (-q[0], -q[1], -q[2], q[3]))
    sine = math.sqrt(x * x + y * y + z * z)
    scale = math.copysign(2 * math.atan2(sine, abs(w)) / max(sine, 1e-20), w)
    return x * scale, y * scale, z * scale


@numba.njit(parallel=True, fastmath=True)
def each_set_in_turn(position, rotation, gains, h):
    out = np.empty((3, gains.shape[1]))
    keep = 1 - ANGULAR_DAMPING * h
    for i in numba.prange(gains.shape[1]):
        p, d, turn_p, turn_d = gains[:, i]
        x, v, w = position[0].copy(), np.zeros(3), np.zeros(3)
        q = (rotation[0, 0], rotation[0, 1], rotation[0, 2], rotation[0, 3])
        squares = worst = angles = 0.0
        for k in range(len(position)):
            aim = (rotation[k, 0], rotation[k, 1], rotation[k, 2], rotation[k, 3])
            error, distance = turn_to(aim, q), 0.0
            for j in range(3):
                v[j] += h * (p * (position[k, j] - x[j]) - d * v[j] - GRAVITY * (j == 1))
                x[j] += h * v[j]
                distance += (position[k, j] - x[j]) ** 2
                w[j] = keep * (w[j] + h * (turn_p * error[j] - turn_d * w[j]))
            speed = math.sqrt(w[0] ** 2 + w[1] ** 2 + w[2] ** 2)
            s = math.sin(speed * h / 2) / max(speed, 1e-20)
            q = jitted_product((w[0] * s, w[1] * s, w[2] * s, math.cos(speed * h / 2)), q)
            error = turn_to(aim, q)
            squares, worst = squares + distance, max(worst, distance)
            angles += error[0] ** 2 + error[1] ** 2 + error[2] ** 2
        out[0, i], out[1, i], out[2, i] = squares, worst, angles
    return out


def all_gains(gains, rate):
    return np.vstack([pd_gains(*gains[:2], 1 / rate), pd_gains(*gains[2:], 1 / rate)])


def finish(sums, steps):
    squares, worst, angles = np.asarray(sums)
    return np.array([np.sqrt(squares / steps), np.sqrt(worst), np.degrees(np.sqrt(angles / steps))])


def plain_numba(position, rotation, gains, rate):
    """The obvious loop, on all cores."""
    return finish(
        each_set_in_turn(position, rotation, all_gains(gains, rate), 1 / rate), len(position)
    )


@functools.partial(jax.jit, static_argnames="h")
def scan_over_steps(position, rotation, gains, h):
    p, d, turn_p, turn_d = gains

    def turn(aim, q):
        *vector, w = product(aim, (-q[0], -q[1], -q[2], q[3]))
        sine = jnp.sqrt(sum(c * c for c in vector))
        angle = 2 * jnp.arctan2(sine, jnp.abs(w))
        return [c * jnp.copysign(angle / jnp.maximum(sine, 1e-20), w) for c in vector], angle

    def step(state, pose):
        (x, v, q, w, squares, worst, angles), (target, aim) = state, pose
        v = [v[j] + h * (p * (target[j] - x[j]) - d * v[j] - GRAVITY * (j == 1)) for j in range(3)]
        x = [x[j] + h * v[j] for j in range(3)]
        distance = sum((target[j] - x[j]) ** 2 for j in range(3))
        error, keep = turn(aim, q)[0], 1 - ANGULAR_DAMPING * h
        w = [keep * (w[j] + h * (turn_p * error[j] - turn_d * w[j])) for j in range(3)]
        speed = jnp.sqrt(sum(c * c for c in w))
        s = jnp.sin(speed * h / 2) / jnp.maximum(speed, 1e-20)
        q = product((*(c * s for c in w), jnp.cos(speed * h / 2)), q)
        q = [c * jax.lax.rsqrt(sum(c * c for c in q)) for c in q]
        sums = squares + distance, jnp.maximum(worst, distance), angles + turn(aim, q)[1] ** 2
        return (x, v, q, w, *sums), None

    zero = jnp.zeros_like(p)
    x, q = [zero + c for c in position[0]], [zero + c for c in rotation[0]]
    return jax.lax.scan(
        step, (x, [zero] * 3, q, [zero] * 3, zero, zero, zero), (position, rotation)
    )[0][4:]


def jax_scan(position, rotation, gains, rate):
    """float32, with one array for each component, which XLA fuses best."""
    return finish(
        scan_over_steps(position, rotation, all_gains(gains, rate), 1 / rate), len(position)
    )


WELDED_HAND = """
<mujoco>
  <option timestep="{h}"><flag contact="disable"/></option>
  <worldbody>
    <body name="target" mocap="true"/>
    <body name="hand"><freejoint/><geom type="box" size=".05 .05 .05" mass="20"/></body>
  </worldbody>
  <equality><weld body1="target" body2="hand"/></equality>
</mujoco>"""


def mujoco_rollout(position, rotation, gains, rate):
    """A free body on a soft weld to a mocap target. It is like work, but MuJoCo's own spring."""
    base, models = mujoco.MjModel.from_xml_string(WELDED_HAND.format(h=1 / rate)), []
    for frequency, damping in gains[:2].T:
        models.append(copy.copy(base))
        models[-1].eq_solref[0] = 2 / rate + 1 / (3 * frequency), 0.75 * damping
    poses = np.hstack([position, np.roll(rotation, 1, axis=1)])
    state, _ = mujoco.rollout.rollout(
        models,
        [mujoco.MjData(base) for _ in range(engine.thread_count())],
        np.r_[0, poses[0], np.zeros(6)][None],
        poses[None],
        control_spec=mujoco.mjtState.mjSTATE_MOCAP_POS | mujoco.mjtState.mjSTATE_MOCAP_QUAT,
    )
    distance = ((state[..., 1:4] - position) ** 2).sum(2)
    angle = 2 * np.arccos(np.minimum(abs((state[..., 4:8] * poses[:, 3:]).sum(2)), 1))
    return finish([distance.sum(1), distance.max(1), (angle**2).sum(1)], len(position))
