"""Build the input tables of csrc/steppers/climbing/tables.h from a motion and a scene."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from locotune.core.clock import Clock
from locotune.core.engine import Trace
from locotune.core.model import Feed, Tables
from locotune.models.climbing.state import ClimbState
from locotune.motion import schema
from locotune.motion.source import as_source
from locotune.worlds.scenes import Scenery

_HEAD, _SCORED = slice(0, 3), 19
_HANDS = {"left": slice(3, 11), "right": slice(11, 19)}  # position, rotation, speed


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
        if not set(_HANDS) <= set(devices):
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

    def _steps(self, values: Mapping[str, float]) -> NDArray[np.float32]:
        clock = self.clock(values)
        count = np.arange(clock.steps)
        reads, steps = clock.step_reads(count), np.zeros((clock.steps, 20), np.float32)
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
                steps[:, _HEAD] = poses[:, :3]
            else:
                moves = np.diff(poses[:, :3], axis=0, prepend=poses[:1, :3])
                steps[:, _HANDS[device]] = np.c_[poses, np.linalg.norm(moves, axis=1) * clock.rate]
        steps[:, _SCORED] = scored
        return steps

    def traced(self, values: Mapping[str, float]) -> list[NDArray[Any]]:
        steps = self._steps(values)
        left, right = (steps[:, hand] for hand in _HANDS.values())
        poses = [left[:, :3], right[:, :3], steps[:, _HEAD], left[:, 3:7], right[:, 3:7]]
        return [*poses, steps[:, _SCORED, None] > 0]

    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        steps = self._steps(values)
        rows = [shape.row() for shape in self.scene.fixed_from("scene_", values).shapes().values()]
        scene = {"scene": np.array(rows, np.float32)} if rows else {}
        return {"steps": steps, "start": self._start(steps[0])} | scene

    def _start(self, first: NDArray[np.float32]) -> NDArray[np.float32]:
        initial = self.initial
        placed = initial.position is not None
        row: list[Any] = [
            placed,
            initial.position if placed else first[_HEAD] * (-1, 0, -1),
            initial.velocity,
        ]
        for (side, columns), touching in zip(
            _HANDS.items(), np.asarray(initial.touching), strict=True
        ):
            hand, target = getattr(initial, side), first[columns]
            rotation = np.array(hand.rotation or target[3:7], np.float64)
            row += [hand.position or target[:3], rotation / np.linalg.norm(rotation)]
            row += [np.add(hand.velocity, initial.velocity), hand.angular_velocity, touching != 0]
        return np.hstack(row).astype(np.float32)[None]

    def explain(self, reason: str, values: Mapping[str, float]) -> str:
        names = list(self.scene.fixed_from("scene_", values).shapes())
        reason = re.sub(
            r"shape #(\d+)", lambda match: f"the scene's {names[int(match[1])]!r}", reason
        )
        return f"{reason}. Move it, or set the start with initial={{'position': (x, y, z)}}"
