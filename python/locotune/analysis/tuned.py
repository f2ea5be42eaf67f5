"""`Tuned`: the answer of `tune`, as a table and as JSON."""

import dataclasses
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import xarray as xr

from locotune.analysis import pooling
from locotune.analysis.answers import Searched
from locotune.analysis.robust import NUDGE, Spread
from locotune.analysis.space import SET
from locotune.core.display import Block, amount
from locotune.core.inputs import MOTION, labelled
from locotune.core.model import Model
from locotune.core.ranges import Range
from locotune.export import from_json

TUNING_VERSION = 1


@dataclass(frozen=True, repr=False, eq=False)
class Tuned(Searched):
    """What `tune` found.

    Attributes
    ----------
    model, input
        As they were given, with the best value in place of each range.
    parameters
        Those values, named as in a sweep.
    objective, value
        The objective's name, and its worst or mean over the conditions. For a target, the miss.
    metrics
        Every metric of the best set, in each condition.
    before
        The same with each searched parameter at its default; None if the model refuses that.
    feasible
        False if no set met the constraints. The answer is then the nearest miss.
    failure
        Why this is no answer, such as "explodes"; None if it is one.
    spread
        The least, median and greatest `value` over "nudges" of up to 0.3%, and over "phase".
    on_bounds
        "low" or "high", for each parameter that sits at an end of its range.
    held_out, held_out_value
        The metrics and the objective on the motions held out, or None.
    each, intervals
        With several inputs: each one's own best set along `motion`, and a 95% bootstrap interval
        for each of the pooled `parameters`.
    trials
        The sets of the search, in order: their parameters, `value`, `feasible` and `diverged`.
    used, notes
        What was read and what was left untuned; and what to know before trusting the answer.
    seed, ranges, version, digest
        What it was made from. The digest is the SHA-256 of the input's numbers.
    """

    model: Model
    input: Any
    parameters: dict[str, float]
    objective: str
    value: float
    metrics: xr.Dataset
    before: xr.Dataset | None
    feasible: bool
    on_bounds: dict[str, str]
    held_out: xr.Dataset | None
    held_out_value: float | None
    trials: xr.Dataset
    notes: list[str]
    headline: str = field(kw_only=True)
    spread: dict[str, Spread] = field(default_factory=dict, kw_only=True)
    used: list[str] = field(default_factory=list, kw_only=True)

    @property
    def evaluations(self) -> int:
        """How many parameter sets the search tried, each in every condition."""
        return int(self.trials.attrs.get("evaluations", self.trials.sizes[SET]))

    def _blocks(self) -> list[Block]:
        columns = {"default": self.before, "tuned": self.metrics, "held out": self.held_out}
        units = {name: self.trials[name].attrs["units"] for name in self.parameters}
        return [
            self.headline,
            *([" ".join(self.used)] if self.used else []),
            side_by_side(columns, units),
            *pooling.blocks(self.each, self.parameters | {"value": self.value}, self.intervals),
            *spread_in_words(self.spread, self.objective, self.trials["value"].attrs["units"]),
            *self.notes,
        ]

    def stored_fields(self) -> dict[str, Any]:
        inputs = (labelled(self.input) or {0: self.input}).values()
        recorded = any(isinstance(one, xr.Dataset) for one in inputs)
        return super().stored_fields() | ({"input": None} if recorded else {})

    def summary(self) -> dict[str, Any]:
        described = {
            "tuning_version": TUNING_VERSION,
            "locotune_version": self.version,
            "model": type(self.model).__name__,
            "parameters": self.parameters,
            "objective": self.objective,
            "value": self.value,
            "feasible": self.feasible,
            "failure": self.failure,
            "on_bounds": self.on_bounds,
            "evaluations": self.evaluations,
            **_table(self.metrics),
            "units": {k: v.attrs["units"] for k, v in self.metrics.items() if "units" in v.attrs},
            "held_out": None if self.held_out is None else _table(self.held_out),
            "held_out_value": self.held_out_value,
            "spread": {name: own._asdict() for name, own in self.spread.items()},
            "each": None
            if self.each is None
            else {k: v.values for k, v in self.each.variables.items()},
            "intervals": self.intervals,
            "settings": self.metrics.attrs,
            "used": self.used,
            "notes": self.notes,
            "rates": np.ravel(self.metrics.rate),
            "seed": self.seed,
            "ranges": {name: dataclasses.asdict(span) for name, span in self.ranges.items()},
            "digest": self.digest,
        }
        return dict(_plain(described)) | super().summary()

    @classmethod
    def from_summary(cls, summary: Mapping[str, Any]) -> Self:
        """From what `locotune tune --json` prints, which lacks `trials` and `before`."""
        model, units = from_json(json.dumps(dict(summary["tuned_model"]))), summary["units"]
        known = {
            prefix + name: parameter.unit
            for prefix, part in model.parts().items()
            for name, parameter in part.parameters.items()
        }
        parameters, objective = dict(summary["parameters"]), summary["objective"]
        unit, value = (units | known).get(objective, "1"), _number(summary["value"])
        settings = {k: math.inf if v is None else v for k, v in summary["settings"].items()}
        held_out, each = summary["held_out"], summary.get("each")
        columns: dict[str, Any] = {k: (SET, [], {"units": known.get(k, "1")}) for k in parameters}
        trials = xr.Dataset({"value": (SET, [], {"units": unit})}, columns)
        return cls(
            model=model,
            input=None,
            parameters=parameters,
            objective=objective,
            value=value,
            metrics=_result(summary, units, settings),
            before=None,
            feasible=summary["feasible"],
            on_bounds=summary["on_bounds"],
            held_out=held_out and _result(held_out, units, settings),
            held_out_value=held_out and _number(summary["held_out_value"]),
            trials=trials.assign_attrs(evaluations=summary["evaluations"]),
            notes=summary["notes"],
            headline=f"{summary['model']}: {objective} is {amount(value, unit)}.",
            spread={
                k: Spread(*map(_number, v.values())) for k, v in summary.get("spread", {}).items()
            },
            each=each and _each(each, known | {"value": unit}),
            intervals={k: (v[0], v[1]) for k, v in summary.get("intervals", {}).items()},
            ranges={k: Range(**v) for k, v in summary.get("ranges", {}).items()},
            version=summary["locotune_version"],
            used=summary.get("used", []),
            **{key: summary.get(key) for key in ("seed", "digest", "failure")},
        )


def spread_in_words(spread: Mapping[str, Spread], name: str, unit: str) -> list[str]:
    ways = {"nudges": f"with the values nudged by up to {NUDGE:.1%}", "phase": "over phase"}
    parts = [f"{own.shown(unit)} {ways[way]}" for way, own in spread.items()]
    return [f"Spread of {name}: {'; '.join(parts)}."] if parts else []


def side_by_side(
    columns: Mapping[str, xr.Dataset | None], units: Mapping[str, str]
) -> list[list[str]]:
    """A table of some parameters, then the metrics, with their span over any conditions."""

    def cell(result: xr.Dataset, name: str) -> str:
        if name in units:
            return amount(result.attrs[name], units[name]) if name in result.attrs else ""
        if result["diverged"].any():
            return "diverged"
        low, high = amount(result[name].min()), amount(result[name].max())
        unit = result[name].attrs["units"]
        return (low if low == high else f"{low} to {high}") + ("" if unit == "1" else f" {unit}")

    results = {title: result for title, result in columns.items() if result is not None}
    metrics = [str(name) for name in next(iter(results.values())) if name != "diverged"]
    rows = [[name, *(cell(r, name) for r in results.values())] for name in (*units, *metrics)]
    return [["", *results], *rows]


def _plain(value: Any) -> Any:
    """Numbers as JSON allows them: null for one that is not finite."""
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, int | str | None) else str(value)


def _number(value: float | None) -> float:
    return math.nan if value is None else float(value)


def _table(result: xr.Dataset) -> dict[str, Any]:
    return {
        "conditions": {dim: result[dim].values for dim in result["diverged"].dims},
        "metrics": {name: array.values for name, array in result.items()},
    }


def _result(table: Mapping[str, Any], units: Mapping[str, str], attrs: Any) -> xr.Dataset:
    dims = list(table["conditions"])
    variables = {
        name: (dims, np.array(values, float), {"units": units[name]})
        if name in units
        else (dims, np.array(values, bool))
        for name, values in table["metrics"].items()
    }
    return xr.Dataset(variables, table["conditions"], attrs)


def _each(columns: Mapping[str, Any], units: Mapping[str, str]) -> xr.Dataset:
    return xr.Dataset(
        {
            name: (
                MOTION,
                [math.nan if v is None else v for v in own],
                {"units": units.get(name, "1")},
            )
            for name, own in columns.items()
        }
    )
