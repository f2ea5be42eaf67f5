"""Run plans, each from a start of its own, on the stepper that a controller has for searches."""

import math
from typing import Any

import numpy as np

from locotune import _core
from locotune.core import engine
from locotune.core.parameters import Floats
from locotune.models.platformers.reach.plans import LONGEST, Plans
from locotune.motion import controls

_BELOW = 10  # body heights under the terrain, from where no late jump comes back
_SETTLING = 3  # idle steps before a plan, in which a controller notices the ground
_MOMENTS = ("begin", "jump", "turn", "stop")
_COUNTS = ("goal_step", "steps")


class Trials:
    def __init__(self, model: Any, rate: float, threads: int | None) -> None:
        self.rate, self._threads = rate, engine.thread_count(threads)
        self._stepper = engine.Stepper(f"{model.stepper.name}_search")
        feed = model.feed(controls.Null(duration=1 / rate))
        self._tables = feed.tables({**feed.values, "rate": rate, "phase": 0}, False)
        values = model.values | (model.goal.under_prefix("goal_")[1] if model.goal else {})
        self._values = tuple(
            np.array(values.get(p.name, p.default), np.float64) for p in model.stepper.parameters
        )
        edges = model.scene.with_platforms.edges
        self._limits = {
            "most": math.ceil(LONGEST * rate),
            "lowest": min(edges.start[:, 1].min(), edges.end[:, 1].min()) - _BELOW * model.height,
            "still": model.stillness,
        }

    def outcomes(self, starts: Floats, plans: Plans) -> dict[str, Floats]:
        """Where each ends, and the steps until it meets the goal and until it rests."""
        results = {name: np.empty(len(plans)) for name in ("end_x", "end_y", *_COUNTS)}
        self._run(starts, plans, results, {})
        return results | {name: results[name] - _SETTLING for name in _COUNTS}

    def traces(self, starts: Floats, plans: Plans, steps: int) -> dict[str, Floats]:
        """By plan, step and column. They are NaN from some time after the body rests."""
        shape = len(plans), _SETTLING + steps
        traces = {t.name: np.full((*shape, t.width), np.nan) for t in self._stepper.traces}
        self._run(starts, plans, {}, traces)
        return {name: rows[:, _SETTLING:] for name, rows in traces.items()}

    def _run(
        self, starts: Floats, plans: Plans, results: dict[str, Floats], traces: dict[str, Floats]
    ) -> None:
        stepper = self._stepper
        columns = {name: plans[name] for name in plans.dtype.names or () if name != "style"}
        columns |= {name: plans[name] + _SETTLING for name in _MOMENTS}
        rows = stepper.table("plans").rows(len(plans), start=starts, **columns, **self._limits)
        tables = {**self._tables, "plans": rows}
        refusal = _core.run(
            stepper.name,
            engine.backend(),
            self.rate,
            stepper.all_parts,
            self._values,
            tuple(table.numbers(tables.get(table.name)) for table in stepper.tables),
            np.zeros(len(plans), np.bool_),
            tuple(results.get(name) for name in stepper.metrics),
            tuple(traces.values()),
            self._threads,
            lambda finished: None,
        )
        if refusal:
            x, y = starts[refusal[0]]
            raise ValueError(f"the search stopped at ({x:.3g}, {y:.3g}): {refusal[1]}.")
