"""WebXR's frames, as the samples that an OpenXR runtime would have given."""

import numpy as np
from numpy.typing import NDArray

from locotune.core.parameters import Flags
from locotune.motion.schema import JOINTS
from locotune.recorder.samples import blank_samples
from locotune.recorder.web.batch import ABSENT, EMULATED, JOINT, TRACKED, Frames

Samples = NDArray[np.void]

# OpenXR's location and velocity flags, and its session states.
_VALID, _ROTATION_TRACKED, _POSITION_TRACKED, _LINEAR, _ANGULAR = 3, 4, 8, 16, 32
_FULLY_TRACKED = _VALID | _ROTATION_TRACKED | _POSITION_TRACKED
_VISIBLE, _FOCUSED = 4, 5

_LARGEST = 1e6  # of a position or a speed that is to be believed
_PALM, _KNUCKLE, _METACARPAL = map(JOINTS.index, ("palm", "middle_proximal", "middle_metacarpal"))


def as_samples(frames: Frames) -> Samples:
    """Everything that a frame says by itself. Its place in the take is left to fill in."""
    samples = blank_samples(len(frames))
    samples["time"] = frames["time"]
    samples["runtime_time"] = np.rint(frames["called"] * 1e6)
    samples["session_state"] = np.where(frames["focused"] == 1, _FOCUSED, _VISIBLE)
    with np.errstate(invalid="ignore", over="ignore"):
        _store_poses(samples, "", frames["poses"][:, [0, 1, 2]])
        _store_poses(samples, "aim_", frames["poses"][:, [0, 3, 4]])  # the head aims where it looks
        _store_inputs(samples, frames["inputs"])
        _store_joints(samples, frames["joints"])
    _use_palms(samples)
    return samples


def _is_sound(vectors: NDArray[np.float32]) -> Flags:
    return np.asarray((np.abs(vectors) < _LARGEST).all(axis=-1))


def _is_pose(poses: Frames) -> Flags:
    is_unit: Flags = np.abs(np.square(poses["rotation"]).sum(axis=-1) - 1) < 0.01
    return is_unit & _is_sound(poses["position"])


def _store_poses(samples: Samples, prefix: str, poses: Frames) -> None:
    valid = (poses["state"] >= EMULATED) & _is_pose(poses)
    tracked = valid & (poses["state"] == TRACKED)
    linear, angular = (valid & _is_sound(poses[name]) for name in ("velocity", "angular_velocity"))
    known = {"position": valid, "rotation": valid, "velocity": linear, "angular_velocity": angular}
    for name, where in known.items():
        np.copyto(samples[prefix + name], poses[name], where=where[..., None])
    samples[prefix + "tracked"] = tracked
    samples[prefix + "active"] = poses["state"] != ABSENT
    samples[prefix + "flags"] = (
        valid * (_VALID | _ROTATION_TRACKED)
        + tracked * _POSITION_TRACKED
        + linear * _LINEAR
        + angular * _ANGULAR
    )


def _store_inputs(samples: Samples, inputs: Frames) -> None:
    for name, low in (("trigger", 0), ("squeeze", 0), ("thumbstick", -1)):
        samples[name][:, 1:] = np.where(np.isnan(inputs[name]), 0, inputs[name].clip(low, 1))
    samples["buttons"][:, 1:] = inputs["buttons"] > 0
    each = inputs["trigger"], inputs["squeeze"], inputs["thumbstick"][..., 0], inputs["buttons"]
    samples["input_active"][:, 1:] = ~np.isnan(np.dstack(each))


def _store_joints(samples: Samples, given: Frames) -> None:
    joints = np.empty((*given.shape[:2], len(JOINTS)), JOINT)
    joints[..., 1:] = given
    # WebXR has no palm. OpenXR's is halfway along the middle finger's metacarpal bone.
    joints[..., _PALM] = joints[..., _METACARPAL]
    for name in ("position", "radius"):
        joints[name][:, :, _PALM] = joints[name][:, :, [_METACARPAL, _KNUCKLE]].mean(axis=2)
    valid = _is_pose(joints)
    for name in ("position", "rotation"):
        np.copyto(samples[f"joint_{name}"], joints[name], where=valid[..., None])
    has_radius = valid & _is_sound(joints["radius"][..., None])
    np.copyto(samples["joint_radius"], joints["radius"], where=has_radius)
    samples["joint_tracked"] = valid
    samples["joint_flags"] = valid * _FULLY_TRACKED
    samples["hand_active"] = valid.any(axis=2)


def _use_palms(samples: Samples) -> None:
    """A bare hand's pose is its palm's."""
    bare = samples["joint_tracked"][:, :, _PALM] & (samples["flags"][:, 1:] == 0)
    for name in ("position", "rotation", "tracked", "flags"):
        samples[name][:, 1:][bare] = samples[f"joint_{name}"][:, :, _PALM][bare]
    samples["from_palm"][:, 1:] = bare
