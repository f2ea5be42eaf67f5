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
        count = np.arange(clock.steps)
        reads, steps = clock.step_reads(count), _table("steps").rows(clock.steps)
        scored = np.ones(clock.steps, np.bool_)
        for device, source in self.sources.items():
            poses, tracked = source.fix(values).poses(reads)
            scored &= tracked
            if not scored.any():
                raise ValueError(
                    f"{self.origin} has no step at which {device!r} is tracked along with the "
                    "other devices. Choose another part of it, "
                    "or drop the head with drop_sel(device='head')."
                )
            poses = poses[schema.latest_usable(tracked)]
            if device == "head":
                steps["head"] = poses[:, :3]
            else:
                moves = np.diff(poses[:, :3], axis=0, prepend=poses[:1, :3])
                hand = steps["hands"][:, schema.SIDES.index(device)]
                hand["position"], hand["rotation"] = poses[:, :3], poses[:, 3:]
                hand["speed"] = np.linalg.norm(moves, axis=1) * clock.rate
        steps["scored"] = scored
        return steps

    def traced(self, values: Mapping[str, float]) -> list[NDArray[Any]]:
        steps = self._steps(values)
        left, right = steps["hands"].T
        places = [left["position"], right["position"], steps["head"]]
        return [*places, left["rotation"], right["rotation"], steps["scored"][:, None] > 0]

    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        steps, shapes = self._steps(values), self.scene.fixed_from("scene_", values).shapes()
        scene = _table("scene").rows_of([shape.row() for shape in shapes.values()])
        return {"steps": steps, "start": self._start(steps[0]), "scene": scene}

    def _start(self, first: NDArray[Any]) -> NDArray[Any]:
        initial = self.initial
        placed = initial.position is not None
        position = initial.position if placed else first["head"] * (-1, 0, -1)
        start = _table("start").rows(placed=placed, position=position, velocity=initial.velocity)
        start["hands"]["touching"] = np.asarray(initial.touching) != 0
        for side, row, target in zip(schema.SIDES, start["hands"][0], first["hands"], strict=True):
            hand = getattr(initial, side)
            rotation = np.array(hand.rotation or target["rotation"], np.float64)
            row["position"] = hand.position or target["position"]
            row["rotation"] = rotation / np.linalg.norm(rotation)
            row["velocity"] = np.add(hand.velocity, initial.velocity)
            row["angular_velocity"] = hand.angular_velocity
        return start

    def explain(self, reason: str, values: Mapping[str, float]) -> str:
        return self.scene.fixed_from("scene_", values).explain_start(reason)
