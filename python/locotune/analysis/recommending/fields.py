"""The fields of a `Recommended`, from what the search found."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from locotune.analysis import pooling
from locotune.analysis.check import check
from locotune.analysis.recommending import halves
from locotune.analysis.recommending.answer import FACTOR
from locotune.analysis.recommending.gentlest import Best, Seeker
from locotune.analysis.space import SET, Space, generator
from locotune.core.demands import Demand


class Part(NamedTuple):
    seeker: Seeker
    best: dict[float, Best]  # by the factor on the tolerances

    @property
    def demands(self) -> Sequence[Demand]:
        return self.seeker.problem.demands


def response(space: Space, values: Mapping[str, Any]) -> xr.Dataset:
    return space.model.with_values(values).trial(space.timing["rate"], space.threads)


def tradeoff(
    space: Space,
    parts: list[Part],
    chosen: Mapping[float, Mapping[str, float]],
    asked: Mapping[str, float],
) -> xr.Dataset:
    """On the whole input, in the worst condition."""
    sets = {k: xr.DataArray([own[k] for own in chosen.values()], dims=SET) for k in space.ranges}
    result = space.run_at(sets).drop_vars("diverged")
    variables = {k: result[k].variable for k in space.ranges}
    for name, own in {**result.data_vars, **response(space, sets).data_vars}.items():
        values = own.transpose(SET, ...).values.reshape(len(chosen), -1)
        worst = np.take_along_axis(values, np.abs(values).argmax(axis=1)[:, None], axis=1)
        variables[str(name)] = xr.Variable(SET, worst[:, 0], own.attrs)
    met = {k: np.abs(variables[k].values) <= np.multiply(list(chosen), v) for k, v in asked.items()}
    for part in parts:
        for index, demand in enumerate(part.demands):
            met[demand.error] = [
                own.calm and own.errors[index] <= own.limits.tolerances[index]
                for own in part.best.values()
            ]
    variables |= {f"{name}_met": xr.Variable(SET, own) for name, own in met.items()}
    return xr.Dataset(variables).rename_dims({SET: FACTOR}).assign_coords({FACTOR: list(chosen)})


def each(space: Space, parts: list[Part]) -> dict[str, Any]:
    """The fields `each` and `intervals`."""
    rows: dict[Any, dict[str, Any]] = {label: {"feasible": True} for label in space.inputs}
    intervals: pooling.Intervals = {}
    for seeker, by_factor in parts:
        pooled = by_factor[1]
        for label, row in rows.items():
            own = Seeker(seeker.problem.on(label)).solve(pooled.limits)
            rows[label] = own.parameters | row | {"feasible": row["feasible"] and own.met}
        intervals |= pooling.intervals(
            seeker.space,
            functools.partial(seeker.scores, pooled.limits),
            np.array([seeker.space.point(own) for own in (pooled.parameters, *rows.values())]),
            "worst",
            generator(seeker.problem.seed),
        )
    short = {k: (float(f"{low:.3g}"), float(f"{high:.3g}")) for k, (low, high) in intervals.items()}
    return {"each": pooling.each(space, rows), "intervals": short}


def held_out(
    space: Space, split: Mapping[Any, Mapping[str, halves.Halves]], best: Mapping[str, float]
) -> xr.Dataset | None:
    """Each demand's metrics come from the half that it did not see."""
    held = None
    for demand in space.model.demands():
        unseen = {k: own[demand.pose].unseen for k, own in split.items()}
        if not (unseen := {label: half for label, half in unseen.items() if half is not None}):
            return None
        result = space.on(unseen if space.several else unseen[0]).run_at(best)
        own = [name for name in (demand.error, demand.cost, *demand.shown) if name in result]
        held = result if held is None else held.assign(result[own].data_vars)
    return held


def trials(space: Space, parts: list[Part], best: Mapping[str, float]) -> xr.Dataset:
    """Each part's sets, with the other parts at the answer. `value` is the first error."""
    demands, pieces = space.model.demands(), []
    measured = [name for demand in demands for name in (demand.error, demand.cost)]
    bearing = {f"bearing_on_{demand.error}": "" for demand in demands}
    for seeker, by_factor in parts:
        (values, found), limits = seeker.history(), by_factor[1].limits
        cost, violation = limits.scores(found)
        columns: dict[str, Any] = {
            k: np.full(len(cost), best.get(k, np.nan)) for k in (*best, *measured)
        } | values
        columns["diverged"] = np.isnan(cost).any(axis=1)
        columns["feasible"] = ~violation.any(axis=1) & ~columns["diverged"]
        columns["rings"] = found.ringing.max(axis=1) > limits.overshoot
        for index, demand in enumerate(seeker.problem.demands):
            columns[demand.error] = found.errors[:, index].max(axis=1)
            columns[demand.cost] = found.costs[:, index].max(axis=1)
            bearing[f"bearing_on_{demand.error}"] = " ".join(values)
        pieces.append(columns | {"value": columns[demands[0].error]})
    units = {name: parameter.unit for name, parameter in space.parameters.items()}
    units["value"] = space.model.metrics[demands[0].error].unit
    variables = {
        k: (
            SET,
            np.concatenate([own[k] for own in pieces]),
            {"units": units[k]} if k in units else {},
        )
        for k in pieces[0]
    }
    return xr.Dataset(variables, attrs=bearing).set_coords(list(best))


def traps(space: Space, best: Mapping[str, float], aside: Mapping[str, Any]) -> dict[str, str]:
    """At each rate, in the first of any other conditions."""
    model, traps = halves.one_set(space.model.with_values(best).replace(**aside)), dict[str, str]()
    frame_rate = space.timing.get("frame_rate")
    for rate in np.unique(space.timing["rate"]):
        display = None if frame_rate is None else np.ravel(frame_rate)[0]
        for finding in check(model, space.input_at(best), rate=rate, frame_rate=display):
            traps.setdefault(finding.name, finding.text)
    return traps
