"""Write a part of a take as a random logger would, and say how `load` reads it back."""

import warnings
from collections import Counter

import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation

import locotune as lt

DEVICES = ("head", "left", "right")
# Handedness, up and forward: OpenXR, Unity, Unreal, ROS, Blender, a camera's, and an aircraft's.
AXES = [
    *(("right", "y", "-z"), ("left", "y", "z")) * 2,
    *(("left", "z", "x"), ("right", "z", "x"), ("right", "z", "y")),
    *(("right", "-y", "z"), ("right", "-z", "x")),
]
LABELS = [
    DEVICES,
    ("HMD", "LeftController", "RightController"),
    ("CenterEyeAnchor", "LeftHandAnchor", "RightHandAnchor"),
    ("Camera", "LHand", "RHand"),
]
UNITS = {"m": 1, "cm": 100, "mm": 1000}
CLOCKS = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


def pick(random, options):
    return list(options)[random.integers(len(options))]


def clip(take, random):
    """From 3 s on, turned any way and put anywhere, with the origin on the floor or at the head."""
    seconds = min(3 * 20 ** random.random(), float(take.time[-1]))
    start = random.uniform(0, float(take.time[-1]) - seconds)
    devices = pick(random, [DEVICES] * 5 + [("head", "right"), ("head",), ("left", "right")])
    part = take.sel(time=slice(start, start + seconds), device=list(devices))
    turn = Rotation.from_rotvec((0, random.uniform(-np.pi, np.pi) * (random.random() < 0.7), 0))
    x, z = random.uniform(-1, 1, 2) * pick(random, (0.3, 2.5, 2.5, 30))
    place = np.array([x, pick(random, (0, 0, 0, -1.6)), z])
    centre = np.median(part.position.values[:, 0], axis=0) * (1, 0, 1)
    poses = {
        name: (
            turn.apply(own.position.values - centre) + place,
            (turn * Rotation.from_quat(own.rotation.values)).as_quat(),
            own.tracked.values,
        )
        for name, own in ((name, part.sel(device=name)) for name in devices)
    }
    return lt.make_motion(part.time.values, **poses)


def written(motion, random, path):
    """Returns the arguments that describe the file in full."""
    handedness, up, forward = pick(random, AXES)
    y, ahead = (np.eye(3)["xyz".index(a[-1])] * (-1 if "-" in a else 1) for a in (up, forward))
    axes = np.c_[np.cross(ahead, y) * (1 if handedness == "right" else -1), y, -ahead]
    length, clock, labels = pick(random, UNITS), pick(random, CLOCKS), pick(random, LABELS)
    form = pick(random, ["xyzw", "xyzw", "wxyz", "none"] + ["euler"] * 2 * (up == "y"))
    layout = pick(random, ("wide", "wide", "long", "vectors"))
    time = (motion.time.values + pick(random, (0, 37.5, 1.7e9))) * CLOCKS[clock]
    tables = []
    for device in motion.device.values:
        own = motion.sel(device=device)
        turn = Rotation.from_matrix(axes @ Rotation.from_quat(own.rotation).as_matrix() @ axes.T)
        parts = {"Pos": dict(zip("XYZ", UNITS[length] * axes @ own.position.values.T, strict=True))}
        if form == "euler":
            angles = turn.as_euler("YXZ", degrees=True) % 360
            parts["Rot"] = dict(zip("XYZ", angles.T[[1, 0, 2]], strict=True))
        elif form != "none":
            parts["Rot"] = {name.upper(): turn.as_quat()[:, "xyzw".index(name)] for name in form}
        table = pd.DataFrame({kind + a: v for kind in parts for a, v in parts[kind].items()})
        if layout == "vectors":
            cells = {kind: table.filter(like=kind).round(6).to_numpy().tolist() for kind in parts}
            table = pd.DataFrame({kind: [str(tuple(x)) for x in cells[kind]] for kind in parts})
        table = table.where(own.tracked.to_series().reset_index(drop=True), axis=0)
        label = labels[DEVICES.index(device)]
        tables.append(table.assign(Device=label) if layout == "long" else table.add_prefix(label))
    table = pd.concat(tables, axis=int(layout != "long")).sort_index(kind="stable")
    table.insert(0, pick(random, ("time", "Timestamp", "t")), time[table.index])
    separator = pick(random, ",;\t")
    decimal = "," if separator == ";" and layout != "vectors" else "."
    table.to_csv(path, sep=separator, decimal=decimal, index=False, float_format="%.6f")
    arguments = {"handedness": handedness, "up": up, "forward": forward, "rotation": form}
    arguments |= {"length_unit": length, "time_unit": clock}
    return arguments | ({"angle_unit": "deg"} if form == "euler" else {})


def is_same(motion, truth, has_rotations, may_be_turned):
    """A file need not say which way is forward, so a turn about the vertical may be allowed."""
    if motion.sizes != truth.sizes or not np.allclose(motion.time, truth.time, atol=1e-5):
        return False
    both = motion.tracked.values & truth.tracked.values
    if both.sum() < truth.tracked.sum() - 3 * motion.attrs.get("breaks", 0):
        return False
    read, true = (Rotation.from_quat(own.rotation.values[both]) for own in (motion, truth))
    for degrees in (0, 90, 180, 270) if may_be_turned else (0,):
        turn = Rotation.from_euler("y", degrees, degrees=True)
        if np.allclose(
            turn.apply(motion.position.values[both]), truth.position.values[both], atol=1e-4
        ):
            return (
                not has_rotations
                or (turn * read * turn.inv() * true.inv()).magnitude().max() < 1e-3
            )
    return False


def outcome(path, truth, has_rotations, **arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            motion = lt.load(path, **arguments)
        except lt.FormatError:
            return "refused"
    # Without a head and both hands, nothing shows the forward axis.
    is_free = not arguments and (not has_rotations or truth.sizes["device"] < 3)
    verdict = "right" if is_same(motion, truth, has_rotations, is_free) else "wrong"
    return f"{verdict}, warned" if caught else verdict


def study(takes, count, path, seed=0):
    """How often each outcome comes, without arguments and with all of them."""
    guessed, told = Counter(), Counter()
    for case in range(count):
        random = np.random.default_rng([seed, case])
        truth = clip(takes[case % len(takes)], random)
        if truth.tracked.mean("time").min() < 0.2:
            continue
        arguments = written(truth, random, path)
        has_rotations = arguments["rotation"] != "none"
        guessed[outcome(path, truth, has_rotations)] += 1
        told[outcome(path, truth, has_rotations, **arguments)] += 1
    return guessed, told
