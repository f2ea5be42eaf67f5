"""Build the input tables of csrc/steppers/platformers/tables.h from controls and terrain."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from locotune.core.clock import Clock
from locotune.core.engine import Stepper
from locotune.core.model import Feed, Tables
from locotune.core.parameters import as_rows
from locotune.models.platformers.state import BodyState
from locotune.motion.controls import Controls, Reactive
from locotune.worlds.terrain.level import Level

_table = Stepper("wall_jumper").table  # all 2D controllers have the same
_PLACE_IT = "set the start with initial={'position': (x, y)}"


def _level_tables(level: Level) -> Tables:
    cells = level.cells
    counts = np.bincount(cells.cell, minlength=cells.shape.prod())
    return {
        "edges": _table("edges").rows(**level.edge_columns),
        "grid": _table("grid").rows(origin=cells.origin, cell_size=cells.size, cells=cells.shape),
        "cell_starts": np.r_[0, np.cumsum(counts)].astype(np.int64)[:, None],
        "cell_edges": cells.edge.astype(np.int64)[:, None],
    }


class PlatformFeed(Feed):
    def __init__(self, controls: Controls, scene: Level, initial: BodyState) -> None:
        self.controls, self.scene, self.initial = controls, scene, initial
        self.origin = controls.origin
        (scene_rows, scene_values), (rows, values) = (
            scene.under_prefix("scene_"),
            controls.under_prefix("input_"),
        )
        self.parameters, self.values = scene_rows | rows, scene_values | values
        self.choices = {"input_reactive": isinstance(controls, Reactive)}

    def clock(self, values: Mapping[str, float]) -> Clock:
        return Clock.of_run(values["input_duration"], values, bytes_per_step=64)

    def stackable(self) -> dict[str, int | None]:
        return self.scene.stackable("scene_") | self.controls.stackable("input_")

    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        clock, scene = self.clock(values), self.scene.fixed_from("scene_", values)
        controls = (
            self.controls
            if self.choices["input_reactive"]
            else self.controls.fixed_from("input_", values)
        )
        pad = controls.events().columns(clock.step_reads(np.arange(clock.steps)))
        steps = _table("steps").rows(**pad)
        return {"steps": steps, "start": self._start(scene)} | _level_tables(scene.with_platforms)

    def _start(self, scene: Level) -> NDArray[Any]:
        initial, placed = self.initial, self.initial.position is not None
        position: Any = initial.position if placed else scene.start_point()
        if position is None:
            raise ValueError(f"the terrain has no ground at x = 0 to start on, so {_PLACE_IT}.")
        if placed and scene.edges.is_solid_at(*position):
            raise ValueError(
                f"the start {position} is inside the terrain. It is the body's centre: "
                "put it above the ground."
            )
        return _table("start").rows(
            placed=placed,
            position=as_rows([position], 2),
            velocity=initial.velocity,
            facing=initial.facing,
            terrain_friction=np.asarray(scene.friction)[..., None],
        )

    def explain(self, reason: str, values: Mapping[str, float]) -> str:
        advice = (
            f"Make room, or {_PLACE_IT}" if "starts" in reason else "Simplify it, or raise the rate"
        )
        return f"{reason}. {advice}"
