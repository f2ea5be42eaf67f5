"""A hand's law and its filter, run as plain float64 Python: for debugging, and as the reference."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from locotune.core import clock as timing
from locotune.core.clock import Clock
from locotune.laws.plain import ZERO, PlainHand, PlainPose, Running
from locotune.maths import (
    angle_between,
    clamp,
    clamp_length,
    degrees,
    distance,
    from_rotation_vector,
    quat,
    rotation_vector,
    vec3,
)
from locotune.models.hands.feed import HandFeed
from locotune.models.hands.interpreted import frames_read
from locotune.motion.schema import COMPONENTS

Pose = tuple[vec3, quat]


class _State(NamedTuple):
    position: vec3
    rotation: quat
    velocity: vec3 = ZERO  # relative to the rig
    angular_velocity: vec3 = ZERO


def run_in_python(
    hand: Any, filter: Any, feed: HandFeed, rate: float, phase: float, frame_rate: float | None
) -> xr.Dataset:
    """With no `hand`, the filter runs alone."""
    given = {"rate": rate, "phase": phase} | ({"frame_rate": frame_rate} if frame_rate else {})
    values = {k: timing.PARAMETERS[k].check_scalar(v, "run_in_python") for k, v in given.items()}
    for name, value in feed.values.items():
        values[name] = feed.parameters[name].check_scalar(value, "run_in_python")
    for model in (hand, filter):
        if model is not None:
            model.require_fixed("run_in_python needs")

    clock = feed.clock(values)
    poses, tracked = feed.source.fix(values).poses(clock.row_times() + clock.shift)
    targets = [
        (vec3(*p[:3]), quat(*p[3:])) if ok else None for p, ok in zip(poses, tracked, strict=True)
    ]
    seen = targets if filter is None else list(_filtered(filter, targets, clock))
    if hand is None:
        rows = [pose and _State(*pose) for pose in seen]
    else:
        reads = frames_read(clock) if clock.frames else range(clock.steps)
        steps = list(_stepped(hand, [(targets[i], seen[i]) for i in reads], 1 / clock.rate))
        rows = _drawn(steps, clock, hand.interpolation) if clock.frames else steps
    return _dataset(rows, targets, clock, _State._fields[: 4 if hand else 2])


def _filtered(filter: Any, poses: list[Pose | None], clock: Clock) -> Iterator[Pose | None]:
    running, dt = None, 1 / (clock.frame_rate or clock.rate)
    for tracked in poses:
        if tracked is None:
            running = None
            yield None
            continue
        pose = PlainPose(dt, *tracked, first=running is None)
        running = running or Running(type(filter), filter.values)
        running.step(pose)
        yield pose.position, pose.rotation


def _stepped(model: Any, reads: list[tuple[Any, Any]], h: float) -> Iterator[_State | None]:
    p, running, initial = model.values, None, vars(model.initial) if model.initial else {}
    rig = vec3(*(p[f"rig_velocity_{axis}"] for axis in "xyz"))
    unfed = ZERO if p["feed_forward"] else rig
    weights = {name: p[name] for name in ("mass", "inertia") if name in p}
    for target, seen in reads:
        if target is None:
            running = None
            yield None
            continue
        if first := running is None:
            state, initial = _start(target, initial), {}
        running = running or Running(model.twin or type(model), p)
        hand = PlainHand(
            h,
            state.position,
            state.rotation,
            first,
            velocity=state.velocity + unfed,
            angular_velocity=state.angular_velocity,
            target_position=seen[0],
            target_rotation=seen[1],
            **weights,
        )
        running.step(hand)
        state = _engine_step(hand, p, rig, unfed, model.engine == "godot")
        yield state


def _start(target: Pose, initial: Mapping[str, Any]) -> _State:
    given: dict[str, Any] = {
        k: (quat if k == "rotation" else vec3)(*v) for k, v in initial.items() if v is not None
    }
    return _State(*target)._replace(**given)


def _engine_step(
    hand: PlainHand, p: Mapping[str, float], rig: vec3, unfed: vec3, damps_first: bool
) -> _State:
    """Forces, gravity and damping; the cap on spin, the drives, and then the move."""
    h = hand.dt

    def pushed(velocity: vec3, acceleration: vec3, damping: float) -> vec3:
        keep = max(1 - h * damping, 0)
        return keep * velocity + (1 if damps_first else keep) * h * acceleration

    falling = hand.acceleration - vec3(0, p["gravity"], 0)
    velocity = pushed(hand.velocity - unfed + rig, falling, p["linear_damping"]) - rig
    spin = pushed(hand.angular_velocity, hand.angular_acceleration, p["angular_damping"])
    spin = clamp_length(spin, p["max_angular_velocity"])
    velocity += _driven(hand.linear_drive, hand.mass, hand.error, velocity + unfed, h)
    spin += _driven(hand.angular_drive, hand.inertia, hand.rotation_error, spin, h)
    turned = from_rotation_vector(h * spin) * hand.rotation
    return _State(hand.position + h * velocity, turned, velocity, spin)


def _driven(drive: tuple[float, ...], mass: float, error: vec3, velocity: vec3, h: float) -> vec3:
    spring, damper, most = (setting / mass for setting in drive)
    wanted = (spring * (error - h * velocity) - damper * velocity) / (
        1 + damper * h + spring * h * h
    )
    return h * clamp(wanted, -most, most)


def _drawn(steps: list[_State | None], clock: Clock, interpolates: bool) -> list[_State | None]:
    frames, rows = np.arange(clock.frames), []
    for k, rewind in zip(clock.step_shown(frames), clock.rewind(frames), strict=True):
        if (state := steps[k]) is not None and interpolates:
            h = 1 / clock.rate
            turn = rotation_vector(from_rotation_vector(h * state.angular_velocity))
            state = state._replace(
                position=state.position - rewind * h * state.velocity,
                rotation=from_rotation_vector(-rewind * turn) * state.rotation,
            )
        rows.append(state)
    return rows


def _dataset(
    rows: list[_State | None], targets: list[Pose | None], clock: Clock, names: tuple[str, ...]
) -> xr.Dataset:
    units = {"position": "m", "rotation": "1", "velocity": "m/s", "angular_velocity": "rad/s"}
    arrays = {name: np.full((len(rows), 4 if name == "rotation" else 3), np.nan) for name in names}
    errors = np.full((2, len(rows)), np.nan)
    for i, (state, target) in enumerate(zip(rows, targets, strict=True)):
        if state is not None and target is not None:
            for name in names:
                arrays[name][i] = tuple(getattr(state, name))
            angle = angle_between(state.rotation, target[1])
            errors[:, i] = distance(state.position, target[0]), degrees(angle)
    variables: dict[str, Any] = {
        name: (("time", "quat" if name == "rotation" else "axis"), array, {"units": units[name]})
        for name, array in arrays.items()
    }
    variables["position_error"] = "time", errors[0], {"units": "m"}
    variables["angle_error"] = "time", errors[1], {"units": "degree"}
    coords = {"time": ("time", clock.row_times(), {"units": "s"})}
    return xr.Dataset(variables, coords | {dim: list(COMPONENTS[dim]) for dim in ("axis", "quat")})
