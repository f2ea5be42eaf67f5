"""The inputs that a search tries from each spot, run by csrc/steppers/characters/manoeuvre.c."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from locotune import _core
from locotune.core import engine
from locotune.core.parameters import Floats
from locotune.models.characters.feed import linked
from locotune.motion import controls

Plans = NDArray[Any]

NEVER = math.inf
RUN_UP = 0.75  # s, the longest before any jump; a plain one may follow twice that
AMPLE = 0.5  # s of slack, beyond which a jump counts as needing no timing
_LONGEST_FLIGHT = 4.0  # s, for which a jump is steered
LONGEST = 8.0  # s, from rest to rest
_BELOW = 1.0  # m under the terrain's lowest point, where a body has fallen out

# Plans of one style differ only in when they jump, a step at a time. Walks have the style 0.
_FIELDS = ("begin", "move", "jump", "hold", "again", "turn", "then", "swing", "stop", "style")
_PLAN = np.dtype([(name, float) for name in _FIELDS])
_RESULTS = ("end_x", "end_y", "goal_time", "played", "steps")


def _styles() -> list[dict[str, float]]:
    """Jumps to the right. Times are in seconds from the take-off."""
    styles: list[dict[str, float]] = [{"hold": hold} for hold in (NEVER, 0, 0.1, 0.2)]
    styles += [{"turn": turn, "then": 0} for turn in (0.1, 0.2, 0.3, 0.45, 0.6)]
    styles += [{"turn": turn, "then": -1} for turn in (0.15, 0.3, 0.45)]
    styles += [{"move": 0}]
    for again in (0.2, 0.35, 0.5, 0.7):  # for jumps in the air, and off walls
        styles += [{"again": again, "hold": again - 0.05, "swing": swing} for swing in (1, -1)]
    return styles


def _jumps(style: dict[str, float], leads: Floats, rate: float) -> Plans:
    """The stick is pushed `leads` steps before the button; or after it, if under 0."""
    times = {"hold": NEVER, "again": NEVER, "turn": NEVER}
    own = {"move": 1, "then": 1, "swing": 1} | style
    own |= {name: np.ceil(style.get(name, never) * rate) for name, never in times.items()}
    plans = np.zeros(len(leads), _PLAN)
    for name, value in own.items():
        plans[name] = value
    plans["begin"], plans["jump"] = np.maximum(-leads, 0), np.maximum(leads, 0)
    plans["hold"], plans["again"] = max(own["hold"], 1), max(own["again"], 2)
    plans["turn"] += plans["jump"]
    plans["stop"] = plans["jump"] + math.ceil(_LONGEST_FLIGHT * rate)
    return plans


def plans_at(rate: float) -> Plans:
    """Each style at each moment of take-off, and walks of many lengths; in both directions."""
    stops = np.unique(np.ceil(np.geomspace(1, 2 * rate, 24)))
    walks = _jumps({}, np.full(len(stops), NEVER), rate)
    walks["stop"] = stops
    groups = [walks]
    for number, style in enumerate(_styles(), 1):
        early, late = (AMPLE, 2 * RUN_UP) if number == 1 else (AMPLE / 3, RUN_UP)
        groups.append(_jumps(style, np.arange(-np.ceil(early * rate), late * rate), rate))
        groups[-1]["style"] = number
    right, left = np.concatenate(groups), np.concatenate(groups)
    for name in "move", "then", "style":
        left[name] *= -1
    return np.concatenate([right, left])


class Trials:
    """Runs plans for one character on its terrain."""

    def __init__(self, model: Any, goal: Any, rate: float, threads: int | None) -> None:
        self.rate, self._threads = rate, engine.thread_count(threads)
        kind: Any = type(model)
        self._stepper, law = linked(kind, "manoeuvre")
        feed = model.feed(controls.Null(duration=1 / rate))
        self._tables = feed.tables({**feed.values, "rate": rate, "phase": 0}, False) | {"law": law}
        edges = model.scene.with_platforms.edges
        self._values = model.values | (goal.under_prefix("goal_")[1] if goal else {})
        self._values |= {
            "plan_most": math.ceil(LONGEST * rate),
            "plan_lowest": min(edges.start[:, 1].min(), edges.end[:, 1].min()) - _BELOW,
        }

    def run(self, starts: Floats, plans: Plans, rows: int = 0) -> dict[str, Floats]:
        """Each plan from its start. With `rows`, so many steps of each are traced too."""
        stepper, count = self._stepper, len(plans)
        values = self._values | {f"plan_{name}": plans[name] for name in _FIELDS}
        values |= {"plan_x": starts[:, 0], "plan_y": starts[:, 1]}
        results = {name: np.empty(count) for name in _RESULTS}
        traces = {t.name: np.full((count, rows, t.width), np.nan) for t in stepper.traces if rows}
        refusal = _core.run(
            stepper.name,
            engine.backend(),
            self.rate,
            stepper.all_parts,
            tuple(np.array(values.get(p.name, p.default), np.float64) for p in stepper.parameters),
            tuple(table.numbers(self._tables.get(table.name)) for table in stepper.tables),
            np.zeros(count, np.bool_),
            tuple(results.get(name) for name in stepper.metrics),
            tuple(traces.values()),
            self._threads,
            lambda finished: None,
        )
        if refusal:
            x, y = starts[refusal[0]]
            raise ValueError(f"the search stopped at ({x:.3g}, {y:.3g}): {refusal[1]}.")
        return results | traces
