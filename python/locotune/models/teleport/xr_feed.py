"""Build the input tables of csrc/steppers/teleport/ from a motion, its buttons and a scene."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from locotune import _core
from locotune.core.clock import Clock
from locotune.core.engine import Stepper, Table, Trace
from locotune.core.errors import suggestion
from locotune.core.model import Feed, Tables
from locotune.core.parameters import Flags, Floats, as_floats
from locotune.models.teleport.replay import AIM, SELECT, TREMOR
from locotune.models.teleport.state import RigState
from locotune.motion import quaternions, schema
from locotune.motion.aims import Aim
from locotune.motion.controls import SAME_TIME
from locotune.motion.source import Recorded, Source
from locotune.worlds.scenes import Scenery
from locotune.worlds.shapes import Area, Plane, Shape

TRACKED = Trace("tracked", "1", 1, "Counts toward the metrics")

_table = Stepper("straight_ray").table  # all rays have the same, and a rig the same scene
_AT_REST = (0.0, 0.0, 0.0, *quaternions.IDENTITY)
_PRESSED = 0.5  # of an analogue trigger
_MOST_STICK = 1.05  # some runtimes report a little over full


def aim_rows(poses: Floats, head: Floats | None = None) -> NDArray[np.float32]:
    """The numbers of an aim_row for each pose. With a `head`, they are as stationary tracking has
    them: from its first position and heading."""
    centres = None
    if head is not None:
        poses, head = np.broadcast_arrays(poses, head)
        centres = np.ascontiguousarray(head[..., 0, :]).reshape(-1, 7)
    stack = np.ascontiguousarray(poses).reshape(-1, *poses.shape[-2:])
    return _core.aim_rows(stack, centres).reshape(*poses.shape[:-1], -1)


def read_poses(source: Source, times: Floats, needed: bool = True) -> tuple[Floats, Flags]:
    """The poses, held while they are lost."""
    poses, tracked = source.poses(times)
    if tracked.any():
        poses = schema.held(poses, tracked)
        if poses.max() > 1e6 or poses.min() < -1e6:
            raise ValueError(
                f"{source.device!r} in {source.origin} is over 1,000 km from the origin. "
                "Check that its positions are in metres."
            )
        return poses, tracked
    if needed:
        raise ValueError(
            f"{source.device!r} is not tracked at any step of {source.origin}, or its rotation is "
            "zero, which aims nowhere. Choose another device or another part of the recording."
        )
    return np.tile(_AT_REST, (len(times), 1)), tracked


def traced_poses(source: Source | None, times: Floats) -> list[Floats]:
    """The positions and the rotations, NaN while they are lost."""
    poses = source.poses(times)[0] if source else np.full((len(times), 7), np.nan)
    return [poses[:, :3], poses[:, 3:]]


def _rises(values: NDArray[Any]) -> Flags:
    """Where they are greater than just before, from zero at the start."""
    rises = values > 0
    np.greater(values[..., 1:], values[..., :-1], out=rises[..., 1:])
    return rises


class Pads:
    """An input's sticks and buttons at some times. Those that it lacks are at rest."""

    _samples_passed: NDArray[np.intp]  # of a recording, by each time

    def __init__(self, input: Any, source: Source | None, times: Floats) -> None:
        self._input, self._times = input, times
        if isinstance(source, Recorded):
            self._samples_passed = source.samples[0].searchsorted(times + SAME_TIME, "right")

    def _recorded(self, name: str, side: str, *inner: str) -> NDArray[Any] | None:
        motion, dims = self._input, ("time", "device", *inner)
        if not isinstance(motion, xr.Dataset) or name not in motion:
            return None
        if set((samples := motion.variables[name]).dims) != set(dims):
            raise ValueError(
                f"the motion's {name} has dimensions {samples.dims}, but it needs {dims}."
            )
        if side not in self._devices:
            return None
        return schema.in_order(samples, dims)[:, self._devices.index(side)]

    @functools.cached_property
    def _devices(self) -> list[str]:
        return self._labels("device")

    def _labels(self, dim: str) -> list[str]:
        coordinate = self._input.variables.get(dim)
        return [] if coordinate is None else coordinate.values.tolist()

    def _latest(self, samples: NDArray[Any]) -> NDArray[Any]:
        """Each sample holds until the next."""
        return np.concatenate([np.zeros(1, samples.dtype), samples])[self._samples_passed]

    def stick(self, side: str, axis: int = 0) -> NDArray[np.float32]:
        if isinstance(self._input, Aim) and axis == 0:
            return self._input.events(side).stick(self._times)
        samples = self._recorded("thumbstick", side, "stick")
        if samples is None:
            return np.zeros(len(self._times), np.float32)
        moves = as_floats(samples[:, axis], "thumbstick")
        moves = np.where(np.isnan(moves), 0, moves)
        if (most := np.abs(moves).max()) > _MOST_STICK:
            raise ValueError(
                f"the {side} thumbstick reaches {most:g}. Scale it to run from -1 to 1."
            )
        return self._latest(moves.clip(-1, 1).astype(np.float32))

    def button(self, side: str, name: str) -> Flags:
        """A press between two steps counts for the later one."""
        if isinstance(self._input, Aim):
            if name in ("trigger", "squeeze"):
                return np.logical_or(*self._input.events(side).button(self._times))
        elif (samples := self._button_samples(side, name)) is not None:
            down = as_floats(samples, name) > _PRESSED
            presses = self._latest(np.cumsum(_rises(down)))
            return np.asarray(self._latest(down) | _rises(presses))
        return np.zeros(len(self._times), np.bool_)

    def select(self, side: str, name: str) -> Flags:
        """Poses alone make a valid input, but a button that was asked for has to be there."""
        if isinstance(self._input, Aim):
            return self.button(side, "trigger")
        if name != "trigger" and self._button_samples(side, name) is None:
            raise ValueError(
                f"select is {name!r}, but the input has no such button for the {side} hand. "
                "Choose one that it has, or leave select out."
            )
        return self.button(side, name)

    def _button_samples(self, side: str, name: str) -> NDArray[Any] | None:
        buttons = self._recorded("buttons", side, "button")
        if buttons is not None and name in (names := self._labels("button")):
            return buttons[:, names.index(name)]
        return self._recorded(name, side) if name in ("trigger", "squeeze") else None


def scene_tables(scene: Scenery, targets: tuple[str, ...] | None) -> Tables:
    shapes = scene.shapes()
    for name in targets or ():
        if name not in shapes:
            raise ValueError(
                f"targets names {name!r}, which the scene lacks. {suggestion(name, shapes)}"
            )
    chosen = target_names(shapes, targets)
    destinations = [
        {"shape": number} | shape.destination()
        for number, (name, shape) in enumerate(shapes.items(), start=1)
        if name in chosen
    ]
    return {
        "scene": _table("scene").rows_of([shape.row() for shape in shapes.values()]),
        "targets": _table("targets").rows_of(destinations),
    }


def target_names(shapes: Mapping[str, Shape], targets: tuple[str, ...] | None) -> set[str]:
    """Areas, anchors and the shapes named; or, if there is nothing else, the floor."""
    marked = {name for name, shape in shapes.items() if isinstance(shape, Area)}
    if marked or targets is not None:
        return marked | set(targets or ())
    return {name for name, shape in shapes.items() if isinstance(shape, Plane) and shape.is_floor()}


class SceneFeed(Feed):
    """What the feeds of the rays and the rig share."""

    def __init__(
        self,
        input: object,
        source: Source | None,
        scene: Scenery,
        targets: tuple[str, ...] | None,
        initial: RigState | None,
    ) -> None:
        self.input, self.source, self.scene, self.targets = input, source, scene, targets
        self.initial = initial or RigState()
        self.parameters, self.values = scene.under_prefix("scene_")
        self.origin = source.origin if source else "a still aim"
        if source:
            self.parameters = {**self.parameters, **source.parameters}
            self.values = {**self.values, **source.values}

    def clock(self, values: Mapping[str, float]) -> Clock:
        duration = self.source.fix(values).duration if self.source else 0
        return Clock.of_run(duration, values, bytes_per_step=800)

    def stackable(self) -> dict[str, int | None]:
        """Which way a plane faces decides whether it is a target."""
        scene = {k: v for k, v in self.scene.stackable("scene_").items() if "_normal_" not in k}
        return scene | (self.source.stackable() if self.source else {})

    def _reads(self, values: Mapping[str, float]) -> tuple[Floats, Pads]:
        clock, input = self.clock(values), self.input
        reads = clock.step_reads(np.arange(clock.steps))
        if isinstance(input, Aim):
            input = input.fixed_from("input_", values)
        return reads, Pads(input, self.source and self.source.unfiltered, reads)

    def _world(self, values: Mapping[str, float], table: Table) -> Tables:
        """The scene's tables, and a start of this kind with the rig's pose."""
        rotation, start = np.array(self.initial.rotation or quaternions.IDENTITY), table.rows()
        start["rig"]["position"] = self.initial.position or 0
        start["rig"]["rotation"] = rotation / np.linalg.norm(rotation)
        scene = self.scene.fixed_from("scene_", values)
        return scene_tables(scene, self.targets) | {"start": start}


class RayFeed(SceneFeed):
    select: str

    @property
    def traces(self) -> tuple[Trace, ...]:  # type: ignore[override]
        aim = (*(TREMOR if self.choices["posed"] else AIM), SELECT) if self.source else ()
        return TRACKED, Trace("attempt", "1", 1, "Counts toward pad_share"), *aim

    def _steps(self, values: Mapping[str, float]) -> Tables:
        poses, tracked, attempts = np.array([_AT_REST]), np.ones(1, np.bool_), np.ones(1, np.bool_)
        if self.source:
            reads, pads = self._reads(values)
            poses, tracked = read_poses(self.source.fix(values), reads)
            down = pads.select(self.source.device, self.select)
            released = tracked & ~down & np.diff(down, prepend=False)
            attempts = np.where(released.any(axis=-1, keepdims=True), released, tracked)
        steps = _table("steps").rows(tracked=tracked, attempt=attempts)
        return {"steps": steps, "aims": aim_rows(poses)}

    def traced(self, values: Mapping[str, float]) -> list[NDArray[Any]]:
        steps = self._steps(values)["steps"]
        flags = [steps[name][:, None] > 0 for name in ("tracked", "attempt")]
        if self.source is None:
            return flags
        reads, pads = self._reads(values)
        down = pads.select(self.source.device, self.select)
        return [*flags, *traced_poses(self.source.unfiltered.fix(values), reads), down[:, None]]

    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        return self._world(values, _table("start")) | self._steps(values)
