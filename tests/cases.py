"""Motions and parameter sets that several test files use. All motion here is synthetic."""

import numpy as np
import xarray as xr
from scipy.spatial.transform import Rotation

import locotune as lt

TRACKERS = [lt.PDHand, lt.PIDHand, lt.StablePDHand, lt.VelocityHand, lt.JointHand]

# Stable and well damped from 50 to 120 Hz.
GAINS = {
    lt.PDHand: {"frequency": (8, 200), "damping": (0.7, 2)},
    lt.PIDHand: {"kp": (200, 400), "ki": (400, 1000), "kd": (25, 35), "filter_time": (0, 0.01)},
    lt.StablePDHand: {"kp": (1000, 8000), "kd": (250, 400)},
    lt.VelocityHand: {"scale": (0.3, 1), "damping": (0.8, 1.1)},
    lt.JointHand: {"stiffness": (5e3, 1e5), "damping": (800, 3000)},
}
LIMITS = {
    lt.PDHand: {},
    lt.PIDHand: {"max_acceleration": (25, 40), "max_angular_acceleration": (90, 150)},
    lt.StablePDHand: {},
    lt.VelocityHand: {"max_velocity_change": (1.5, 3), "max_angular_velocity_change": (6, 10)},
    lt.JointHand: {"max_force": (500, 900), "max_torque": (3, 6)},
}
WORLD = {
    "gravity": (0, 15),
    "linear_damping": (0, 0.3),
    "angular_damping": (0, 2),
    "rig_velocity_x": (-3, 3),
    "rig_velocity_y": (-1, 1),
    "rig_velocity_z": (-20, 0),
}


def paired(values):
    return xr.DataArray(values, dims="set")


def random_hand(tracker, count=19, seed=0, limits=False, world=False):
    """Unrelated sets; 19 leaves a partly filled vector on every instruction set."""
    ranges = GAINS[tracker] | {f"rotation_{name}": span for name, span in GAINS[tracker].items()}
    if tracker is lt.JointHand:
        ranges |= {"rotation_stiffness": (10, 200), "rotation_damping": (1.5, 5)}
    if limits:
        ranges |= LIMITS[tracker] | {"max_angular_velocity": (5, 9)}
    random = np.random.default_rng(seed)
    values = {
        name: random.uniform(*span, count)
        for name, span in (ranges | (WORLD if world else {})).items()
    }
    if world:
        switches = [name for name, p in tracker.parameters.items() if p.kind == "switch"]
        values |= {name: random.random(count) < 0.5 for name in switches}
    return tracker(**{name: paired(column) for name, column in values.items()})


def waving(seconds=6, rate=90, room=0.0, lost=(), seed=1):
    """An arm's fast, smooth motion on uneven frames; `room` adds a walk of that radius."""
    random = np.random.default_rng(seed)
    time = np.arange(round(seconds * rate) + 1) / rate
    time[1:-1] += random.uniform(-0.2, 0.2, len(time) - 2) / rate
    cycles = random.uniform(0.2, 1.8, (6, 4)) * time[:, None, None] + random.random((6, 4))
    waves = np.sin(2 * np.pi * cycles).sum(2)
    walk = room * np.stack([np.sin(0.21 * time), 0 * time, np.cos(0.13 * time)], 1)
    facing = Rotation.from_rotvec(np.outer(0.4 * time, (0, 1, 0)))
    tracked = np.ones(len(time), bool)
    for start, stop in lost:
        tracked[(time >= start) & (time < stop)] = False
    position = (0.2, 1.2, -0.3) + 0.09 * waves[:, :3] + walk
    rotation = (facing * Rotation.from_rotvec(0.4 * waves[:, 3:])).as_quat()
    return lt.make_motion(time, right=(position, rotation, tracked))


def still(seconds=2):
    return lt.make_motion([0, seconds], right=((0, 0, 0), None))


def steady(speed=1.0, spin=0.0, seconds=20):
    """A constant speed along x and a constant spin about y."""
    time = np.arange(seconds * 100 + 1) / 100
    rotation = Rotation.from_rotvec(np.outer(spin * time, (0, 1, 0))).as_quat()
    return lt.make_motion(time, right=(np.outer(speed * time, (1, 0, 0)), rotation))


def hands_at(left=(-0.35, 0.3, 0), right=(0.35, 0.3, 0), seconds=2):
    """Two still hands and no head, so a climber's body is at the rig's origin."""
    return lt.make_motion([0, seconds], left=(left, None), right=(right, None))
