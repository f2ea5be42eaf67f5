"""Build the input tables of csrc/steppers/climbing/tables.h from a motion and a scene."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from locotune.core.clock import Clock
from locotune.core.engine import Stepper, Trace
from locotune.core.model import Feed, Tables
from locotune.models.climbing.state import ClimbState
from locotune.motion import schema
from locotune.motion.quaternions import components, length, vectors
from locotune.motion.source import as_source
from locotune.worlds.scenes import Scenery

_table = Stepper("spring_climb").table  # both climbers have the same


class ClimbFeed(Feed):
    traces = (
        Trace("left_target", "m", 3, "Left target, in the rig"),
        Trace("right_target", "m", 3, "Right target, in the rig"),
        Trace("head_target", "m", 3, "The head, in the rig"),
        Trace("left_target_rotation", "1", 4, "Left target's rotation"),
        Trace("right_target_rotation", "1", 4, "Right target's rotation"),
        Trace("tracked", "1", 1, "Counts toward the metrics"),
    )

    def __init__(self, input: Any, scene: Scenery, initial: ClimbState) -> None:
        devices = schema.check_layout(input) if isinstance(input, xr.Dataset) else schema.DEVICES
        if not set(schema.SIDES) <= set(devices):
            raise ValueError(
                f"climbing needs both hands, but the motion holds only {' and '.join(devices)}."
            )
        self.sources = {device: as_source(input, device) for device in devices}
        self.scene, self.initial = scene, initial
        source, (parameters, values) = self.sources["right"], scene.under_prefix("scene_")
        self.origin = source.origin
        self.parameters, self.values = {**parameters, **source.parameters}, values | source.values

    def clock(self, values: Mapping[str, float]) -> Clock:
        return Clock.of_run(self.sources["right"].fix(values).duration, values, bytes_per_step=256)

    def _steps(self, values: Mapping[str, float]) -> NDArray[Any]:
        clock = self.clock(values)
        reads, scored = clock.step_reads(np.arange(clock.steps)), np.ones(clock.steps, np.bool_)
        devices = {}
        for device, source in self.sources.items():
            poses, tracked = source.fix(values).poses(reads)
            scored &= tracked
            if not scored.any():
                raise ValueError(
                    f"{self.origin} has no step at which {device!r} is tracked along with the "
                    "other devices. Choose another part of it, "
                    "or drop the head with drop_sel(device='head')."
                )
            devices[device] = schema.held(poses, tracked)
        shape = np.broadcast_shapes(*(poses.shape[:-1] for poses in devices.values()))
        steps = _table("steps").rows(shape, scored=scored)
        for device, poses in devices.items():
            if device == "head":
                steps["head"] = poses[..., :3]
            else:
                hand = steps["hands"][..., schema.SIDES.index(device)]
                hand["position"], hand["rotation"] = poses[..., :3], poses[..., 3:]
                moves = vectors(*map(np.diff, components(poses[..., :3])))
                hand["speed"][..., 1:] = length(moves) * clock.rate
        return steps

    def stackable(self) -> dict[str, int | None]:
        return self.scene.stackable("scene_") | self.sources["right"].stackable()

    def traced(self, values: Mapping[str, float]) -> list[NDArray[Any]]:
        steps = self._steps(values)
        left, right = steps["hands"].T
        places = [left["position"], right["position"], steps["head"]]
        return [*places, left["rotation"], right["rotation"], steps["scored"][:, None] > 0]

    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        steps, shapes = self._steps(values), self.scene.fixed_from("scene_", values).shapes()
        scene = _table("scene").rows_of([shape.row() for shape in shapes.values()])
        return {"steps": steps, "start": self._start(steps[..., :1]), "scene": scene}

    def _start(self, first: NDArray[Any]) -> NDArray[Any]:
        initial = self.initial
        placed = initial.position is not None
        position = initial.position if placed else first["head"] * (-1, 0, -1)
        start = _table("start").rows(
            first.shape, placed=placed, position=position, velocity=initial.velocity
        )
        start["hands"]["touching"] = np.asarray(initial.touching) != 0
        for i, side in enumerate(schema.SIDES):
            hand, row, target = (
                getattr(initial, side),
                start["hands"][..., i],
                first["hands"][..., i],
            )
            rotation = np.array(hand.rotation or target["rotation"], np.float64)
            row["position"] = hand.position or target["position"]
            row["rotation"] = rotation / np.linalg.norm(rotation, axis=-1, keepdims=True)
            row["velocity"] = np.add(hand.velocity, initial.velocity)
            row["angular_velocity"] = hand.angular_velocity
        return start

    def explain(self, reason: str, values: Mapping[str, float]) -> str:
        return self.scene.fixed_from("scene_", values).explain_start(reason)


class ProgramsFeed(ClimbFeed):
    """With the programs of the hands' law and of a user's drag curve."""

    def __init__(self, programs: Tables, *rest: Any) -> None:
        super().__init__(*rest)
        self._programs = programs

    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        return super().tables(values, tracing) | self._programs
