"""What `tune`, `retime`, `pareto` and `sensitivity` found."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from locotune.core.axes import HATCH, axes_or_new, label, of_recording, plain, selection
from locotune.core.display import amount
from locotune.core.errors import check_choice
from locotune.core.inputs import MOTION


def pareto(
    front: xr.Dataset,
    *,
    x: str | None = None,
    y: str | None = None,
    color: str | None = None,
    among: xr.Dataset | None = None,
    ax: Axes | None = None,
    **scatter_options: Any,
) -> Axes:
    """Draw a Pareto front, and return the Axes.

    Parameters
    ----------
    front
        From `pareto`. If each recording has a front of its own, each gets a line.
    x, y, color
        Objectives or parameters. By default the first two objectives, coloured by the third, or
        else by the first parameter.
    among
        A sweep or a sample to draw behind it in grey. The legend counts the sets that diverged.
    ax
        Where to draw; by default, a new figure.
    **scatter_options
        Passed to ``Axes.scatter``.
    """
    if not isinstance(front, xr.Dataset) or "objectives" not in front.attrs:
        raise TypeError("plot.pareto takes the Dataset that pareto returns.")
    known = [*dict.fromkeys([*front.attrs["objectives"], *map(str, front.coords)])]
    known = [name for name in known if name != MOTION]
    rest = iter([name for name in known if name not in (x, y, color)])
    x = check_choice(x or next(rest), known, "x")
    y = check_choice(y or next(rest), known, "y")
    several = MOTION in front[x].dims
    if color := color or (None if several else next(rest, None)):
        check_choice(color, known, "color")

    ax = axes_or_new(ax)
    if among is not None:
        for name in {x, y} - set(among.variables):
            raise ValueError(f"among has no {name!r} to draw.")
        lost = float(among["diverged"].mean()) if "diverged" in among else 0
        text = "other sets" + f" ({lost:.0%} diverged)" * (lost > 0)
        across, up = (array.values.ravel() for array in xr.broadcast(among[x], among[y]))
        ax.plot(across, up, ".", color="0.8", markersize=3, zorder=0, label=text, rasterized=True)
    if several:
        for index, name in enumerate(front[MOTION].values):
            own = front.isel({MOTION: index})
            style = of_recording(index, name, front.sizes[MOTION])
            order = np.argsort(own[x].values)
            ax.plot(own[x].values[order], own[y].values[order], ".-", **style)
        ax.set(xlabel=label(front[x]), ylabel=label(front[y]))
        ax.legend(fontsize="small")
        return ax
    options: dict[str, Any] = {
        "s": 18,
        "label": "front" if front["feasible"].all() else "nearest miss",
    }
    if color and "c" not in scatter_options:
        shades = front[color].values
        options |= {"c": shades, "norm": "log" if shades.max() > 10 * shades.min() > 0 else None}
    points = ax.scatter(front[x], front[y], **(options | scatter_options))
    if color and "c" in options:
        ax.figure.colorbar(points, ax=ax, label=label(front[color]), format="%g")
    if among is not None or not front["feasible"].all():
        ax.legend()
    ax.set(xlabel=label(front[x]), ylabel=label(front[y]))
    return ax


def sensitivity(indices: xr.Dataset, metric: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw the Sobol indices of one metric as bars with their intervals, and return the Axes.

    `indices` is from `sensitivity`, and `metric` is by default its first.
    """
    if not isinstance(indices, xr.Dataset) or "total_order" not in indices:
        raise TypeError("plot.sensitivity takes the Dataset that sensitivity returns.")
    known = np.atleast_1d(indices["metric"].values).tolist()
    metric = check_choice(metric or known[0], known, "metric")
    if "metric" in indices.dims:
        indices = indices.sel(metric=metric)
    others = [dim for dim in indices.dims if dim != "parameter"]
    if several := [dim for dim in others if indices.sizes[dim] > 1]:
        raise ValueError(f"the indices are also over {several}. Choose one with .sel.")
    indices = indices.squeeze(others)
    indices = indices.sortby(indices["total_order"])

    ax = axes_or_new(ax)
    places = np.arange(indices.sizes["parameter"])
    bars = (("total_order", 0.2, "with the others (total)"), ("first_order", -0.2, "alone"))
    for name, offset, text in bars:
        ax.barh(places + offset, indices[name], 0.38, label=text)
        ax.hlines(places + offset, indices[f"{name}_low"], indices[f"{name}_high"], color="0.15")
    ax.set_yticks(places, [plain(name) for name in indices["parameter"].values])
    level = indices.attrs.get("confidence", 0.95)
    ax.set_xlabel(f"Share of the variance of {plain(metric)}, with {level:.0%} intervals")
    ax.set_xlim(right=max(ax.get_xlim()[1], 1))
    ax.set_title(selection(indices["std"].drop_vars("metric")))
    ax.legend(loc="lower right")
    return ax


def before_after(
    before: Any,
    after: xr.Dataset | None = None,
    *,
    metrics: str | Iterable[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each metric before and after as bars with their values, and return the Axes.

    Parameters
    ----------
    before, after
        What `tune` or `retime` returned; or two results of `sweep`. Over several conditions a bar
        is the mean, and a line the span. A run that diverged is hatched.
    metrics
        By default, those that changed.
    ax
        Where to draw; by default, a new figure.
    """
    results = _columns(before, after)
    first, *others = results.values()
    shared = [str(k) for k in first if k != "diverged" and all(k in other for other in others)]
    if metrics is None:
        means = {k: np.array([float(r[k].mean()) for r in results.values()]) for k in shared}
        names = [k for k, v in means.items() if not np.allclose(v, v[0], 1e-3, 0)] or shared
    else:
        listed = [metrics] if isinstance(metrics, str) else metrics
        names = [check_choice(name, shared, "a metric") for name in listed]

    ax = axes_or_new(ax)
    height = 0.84 / len(results)
    colors = ["0.65", "tab:orange", "tab:blue"][:: 4 - len(results)]
    for row, name in enumerate(names):
        every = np.concatenate([np.ravel(result[name]) for result in results.values()])
        scale = np.abs(every[np.isfinite(every)]).max(initial=0) or 1
        for i, (title, result) in enumerate(results.items()):
            place, values = row - 0.42 + (i + 0.5) * height, np.ravel(result[name]) / scale
            style: dict[str, Any] = {"color": colors[i], "label": None if row else title}
            if np.isfinite(values).all():
                ax.barh(place, values.mean(), 0.92 * height, **style)
                ax.hlines(place, values.min(), values.max(), color="0.15", linewidth=1)
                end = max(values.max(), 0)
                text = amount(scale * values.mean(), result[name].attrs.get("units", "1"))
            else:
                ax.barh(place, 0, **style, height=0)
                ax.barh(place, 1, 0.92 * height, **HATCH)
                lacking = "diverged" if np.any(result.get("diverged", True)) else "undefined"
                end, text = 1, lacking if np.isnan(values).any() else "infinite"
            ax.text(
                end + 0.015, place, text.replace("^2", "²").replace("^3", "³"), va="center", size=8
            )
    ax.set_yticks(range(len(names)), names)
    left = min(ax.dataLim.x0, 0)
    ax.set(xlim=(1.05 * left, 1 + 0.3 * (1 - left)), ylim=(len(names) - 0.5, -0.5))
    ax.set_xticks([tick for tick in ax.get_xticks() if 1.05 * left <= tick <= 1.001])
    ax.set_xlabel("Share of each metric's largest value")
    ax.legend(ncols=len(results), loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    return ax


def _columns(before: Any, after: xr.Dataset | None) -> Mapping[str, xr.Dataset]:
    fields = {} if isinstance(before, xr.Dataset) else getattr(before, "__dict__", {})
    if "unchanged" in fields:
        old, new = (f"{result.attrs['rate']:g} Hz" for result in (before.original, before.metrics))
        same, retimed = f"{new}, unchanged", f"{new}, retimed"
        return {old: before.original, same: before.unchanged, retimed: before.metrics}
    if "before" in fields:
        if before.before is None:
            raise ValueError("the defaults could not be run. Pass two results of sweep instead.")
        return {"default": before.before, "tuned": before.metrics}
    if isinstance(before, xr.Dataset) and isinstance(after, xr.Dataset):
        if "time" in before.dims or "time" in after.dims:
            raise ValueError("before_after draws metrics. Use sweep, or trajectory for a run.")
        return {"before": before, "after": after}
    raise TypeError("before_after takes what tune or retime returned, or two results of sweep.")
