"""What `recommend` found, and the gains of several participants."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib import ticker
from matplotlib.axes import Axes

from locotune.core.axes import STAR, axes_or_new, label, of_recording, plain
from locotune.core.display import amount
from locotune.core.errors import check_choice
from locotune.core.inputs import MOTION


def tradeoff(answer: Any, pose: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw what each tolerance costs, and return the Axes.

    The line joins the gentlest sets at half, once and twice the tolerance, with their error on the
    whole take. `answer` is from `recommend`, and `pose` is "position" or "rotation".
    """
    if not hasattr(answer, "tradeoff"):
        raise TypeError(f"tradeoff takes what recommend returns, not {type(answer).__name__}.")
    demands = {demand.pose: demand for demand in answer.model.demands()}
    demand = demands[check_choice(pose or next(iter(demands)), list(demands), "pose")]
    table, most = answer.tradeoff, answer.tolerances[demand.error]
    error, cost = abs(table[demand.error]).values, table[demand.cost].values

    ax = axes_or_new(ax)
    ax.plot(error, cost, "-o", label="gentlest", zorder=3)
    ax.plot(error[1], cost[1], **STAR, label="recommended")
    for word, x, y in zip(("half", "twice"), error[::2], cost[::2], strict=True):
        if not np.isclose(x, error[1], 0.02):
            ax.annotate(word, (x, y), (7, 5), textcoords="offset points", size="small")
    before = answer.before.assign(answer.response_before.variables)
    if not before["diverged"].any():
        usual = (float(abs(before[name]).max()) for name in (demand.error, demand.cost))
        ax.plot(*usual, "s", color="0.45", label="default")
    unit = table[demand.error].attrs["units"]
    ax.axvline(most, color="0.3", linestyle="--", linewidth=0.8, label=amount(most, unit))
    ax.update_datalim([(0, 0)])
    ax.margins(0.16, 0.12)
    ax.locator_params(axis="x", nbins=5)  # errors in metres have long labels
    ax.set(xlim=(0, None), ylim=(0, None))
    ax.set(xlabel=label(table[demand.error]), ylabel=_short(table[demand.cost]))
    ax.legend(fontsize="small", loc="best")
    return ax


def _short(array: xr.DataArray) -> str:
    return label(array.assign_attrs(long_name=array.name))


def participants(answer: Any, *, ax: Axes | None = None) -> Axes:
    """Draw a line for each recording across the parameters, and return the Axes.

    Each value is shown as a multiple of the pooled one, whose bootstrap interval is the bar.
    `answer` is from `recommend`, `tune`, `retime` or `fit`, on several recordings.
    """
    each = getattr(answer, "each", None)
    if not isinstance(each, xr.Dataset):
        raise TypeError("participants takes an answer that was found on several recordings.")
    names = [name for name in answer.parameters if name in each]
    if not names:
        raise ValueError("the answer has no parameter to draw.")
    pooled = np.array([answer.parameters[name] for name in names], float)
    own = np.column_stack([each[name].values for name in names]).astype(float)
    ends = np.array([answer.intervals.get(name, (np.nan, np.nan)) for name in names], float)
    ratios = bool((pooled > 0).all() and (own > 0).all())
    spread = np.fmax(np.nanmax(np.abs(own - pooled), axis=0), 1e-300)

    def shown(values: Any) -> Any:
        return values / pooled if ratios else (values - pooled) / spread

    ax, places = axes_or_new(ax), np.arange(len(names))
    for index, (name, row) in enumerate(zip(each[MOTION].values, own, strict=True)):
        style = of_recording(index, name, len(own))
        ax.plot(places, shown(row), "-o", markersize=4, linewidth=1, **style)
    ax.vlines(places, *shown(ends.T), color="0.8", linewidth=12, zorder=1, label="95% interval")
    ax.plot(places, shown(pooled), "_", color="0.1", markersize=22, label="pooled", zorder=4)
    values = (
        amount(v, each[k].attrs.get("units", "1")) for k, v in zip(names, pooled, strict=True)
    )
    ax.set_xticks(places, [plain(f"{k}\n{v}") for k, v in zip(names, values, strict=True)], size=8)
    ax.set_xlim(-0.4, len(names) - 0.6)
    if ratios:
        ax.set_yscale("log", base=2)
        ax.yaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
        if np.ptp(np.log2(shown(own))) < 2:
            ax.yaxis.set_major_locator(ticker.MaxNLocator(8, steps=[1, 2, 5, 10]))
    ax.set_ylabel("Times the pooled value" if ratios else "From the pooled value, over the largest")
    ax.legend(fontsize="small", loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax
