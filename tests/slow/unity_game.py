"""Compile exported scripts with Mono against the stand-in for Unity in unity/, and feed them."""

import shutil
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

import locotune as lt

UNITY = Path(__file__).with_name("unity")
MIRROR = np.array([1, 1, -1, -1, -1, 1, 1])  # a pose, into Unity's axes
RIDING = {"rig_velocity_x": 0.3, "rig_velocity_z": -0.5, "linear_damping": 0.4, "gravity": 3}


def build(call, unavailable, folder, models, rates, *flags):
    """A game in which the models are Script0, Script1 and so on. It fails on any warning."""
    if not (shutil.which("mcs") and shutil.which("mono")):
        unavailable("Mono is not installed (mono-mcs)")
    lt.export.logger(folder / "LocotuneLogger.cs")
    for index, model in enumerate(models):
        lt.export.unity(model, folder / f"Script{index}.cs", rate=rates)
    sources = [*UNITY.glob("*.cs"), *folder.glob("*.cs")]
    call("mcs", "-warn:4", "-warnaserror", f"-out:{folder / 'Game.exe'}", *flags, *sources)
    return folder / "Game.exe"


def log_in(said):
    return lt.load_log(said.split("Logging to ")[1].strip())


def poses(motion, rate):
    steps = lt.resample(motion, rate)
    both = np.concatenate([steps.position, steps.rotation], axis=2) * MIRROR
    return both.reshape(len(both), -1)


def angles(a, b):
    return (Rotation.from_quat(a.values) * Rotation.from_quat(b.values).inv()).magnitude()


def hand_rows(model, motion, rate):
    rows = poses(motion, rate)
    rig = (model.rig_velocity_x, model.rig_velocity_y, -model.rig_velocity_z)
    return np.c_[rows, np.tile(rig, (len(rows), 1))]
