"""`Recommended`: the answer of `recommend`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from locotune.analysis import pooling
from locotune.analysis.tuned import Tuned, side_by_side
from locotune.core.demands import Demand
from locotune.core.display import Block, Rows, amount
from locotune.core.files import PathLike, as_path, replacing

FACTOR = "factor"
FACTORS = {0.5: "half", 1: "as asked", 2: "twice"}


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Recommended(Tuned):
    """What `recommend` found. It is a `Tuned`, whose `metrics` are of the whole take, whose
    `held_out` are of the half that the search did not see, and whose `value` is the first error.

    Attributes
    ----------
    tolerances
        The most that each error may be, by its metric.
    response, response_before
        How hard the answer, and the defaults, take a sudden move and turn, and how far past it.
    tradeoff
        Along `factor`, for half, once and twice the tolerances: the gains, their metrics and
        response, and whether each tolerance is `<metric>_met`.
    rate_needed
        If the tolerance cannot be met, the lowest usual physics rate that meets it, or None.
    traps
        What `check` says of the answer, by each trap's name.
    """

    tolerances: dict[str, float]
    response: xr.Dataset
    response_before: xr.Dataset
    tradeoff: xr.Dataset
    rate_needed: float | None = None
    traps: dict[str, str] = field(default_factory=dict)

    def shown_names(self, demand: Demand) -> list[str]:
        names = [demand.error, demand.cost, demand.ringing, *demand.shown]
        return [name for name in dict.fromkeys(names) if name and name in self.tradeoff]

    def comparison(self) -> Rows:
        """The defaults beside the answer, and the answer on the half held out."""
        names = [name for demand in self.model.demands() for name in self.shown_names(demand)]
        results = {
            "default": (self.before, self.response_before),
            "recommended": (self.metrics, self.response),
            "held out": (self.held_out, self.response),
        }
        columns = {
            title: result.assign(response.variables)[[*dict.fromkeys(names), "diverged"]]
            for title, (result, response) in results.items()
            if result is not None
        }
        units = {name: self.tradeoff[name].attrs["units"] for name in self.parameters}
        return side_by_side(columns, units)

    def costs(self) -> list[Rows]:
        """For each demand, a table of what half and twice its tolerance take."""
        tables: list[Rows] = []
        for demand in self.model.demands():
            bearing = self.trials.attrs[f"bearing_on_{demand.error}"].split()
            names = [n for n in (*bearing, *self.shown_names(demand)) if n != demand.ringing]
            unit = self.metrics[demand.error].attrs["units"]
            rows = [[f"{demand.pose} tolerance"], *([name] for name in names)]
            for factor, word in FACTORS.items():
                own = self.tradeoff.sel({FACTOR: factor})
                heading = f"{word}: {amount(factor * self.tolerances[demand.error], unit)}"
                rows[0].append(heading + ("" if own[f"{demand.error}_met"] else ", not met"))
                for row, name in zip(rows[1:], names, strict=True):
                    row.append(amount(own[name].item(), own[name].attrs["units"]))
            tables.append(rows)
        return tables

    def participants(self) -> list[Block]:
        return pooling.blocks(self.each, self.parameters, self.intervals)

    def _blocks(self) -> list[Block]:
        return [
            self.headline,
            *([" ".join(self.used)] if self.used else []),
            self.comparison(),
            *self.notes,
            *self.costs(),
            *self.participants(),
            *(f"{name}: {text}" for name, text in self.traps.items()),
        ]

    def summary(self) -> dict[str, Any]:
        def plain(values: Any) -> list[Any]:
            return [v if np.isfinite(v) else None for v in values.tolist()]

        return super().summary() | {
            "tolerances": self.tolerances,
            "rate_needed": self.rate_needed,
            "tradeoff": {name: plain(own.values) for name, own in self.tradeoff.variables.items()},
            "traps": self.traps,
        }

    def html(self) -> str:
        """One page that needs no other file: the take, the answer, the trade-off, before and after,
        the traps and the script."""
        from locotune.analysis.recommending.report import page

        return page(self)

    def report(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """Write that page."""
        text = self.html()
        with replacing(file := as_path(path), overwrite) as temporary:
            temporary.write_text(text, "utf-8")
        return file
