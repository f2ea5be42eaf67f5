"""One metric of a sweep, over one or two parameters."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import xarray as xr
from matplotlib import colors, patches, patheffects, ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from locotune.core.axes import (
    HATCH,
    MISSING,
    NAN,
    STAR,
    axes_or_new,
    label,
    of_recording,
    plain,
    selection,
)
from locotune.core.errors import check_choice, suggestion
from locotune.core.inputs import MOTION
from locotune.core.model import Model
from locotune.core.parameters import Floats

_LOG_BEYOND = 20  # a ratio of largest to smallest
_LABEL_ROOM = 0.04  # of the map, on each side of a contour's label
_ROUND = [1, 2, 5, 10]
_NARROW = 4.2  # inches of Axes, below which a legend of two parameters takes two lines
_DARK_AND_BRIGHT = ["#3b3a5a", "#a5db36"]  # as in the maps of errors, bright is good


def heatmap(
    metric: xr.DataArray,
    *,
    x: str | None = None,
    y: str | None = None,
    optimum: Any = None,
    log: bool | None = None,
    contours: bool = True,
    colorbar: bool = True,
    ax: Axes | None = None,
    **mesh_options: Any,
) -> Axes:
    """Draw a metric over two swept parameters, and return the Axes.

    Parameters
    ----------
    metric
        Such as ``result.position_rms``. Sets with no value are hatched. A yes-or-no metric is
        drawn in two colours, with success the brighter.
    x, y
        The dimension for each axis; by default the first runs across. An axis whose values grow
        geometrically is logarithmic.
    optimum
        A set to mark with a star: what `tune` returned, a model, a dict of the two parameters,
        or "min" or "max" for the extreme of the map itself.
    log
        Whether colours are logarithmic. By default they are if the values span a factor of 20.
    contours, colorbar
        Whether to add labelled contour lines where the metric is smooth, and a colour bar.
    ax
        Where to draw; by default, a new figure.
    **mesh_options
        Passed to ``Axes.pcolormesh``, such as ``cmap``, ``vmin`` and ``vmax``.
    """
    metric = _with_dimensions(metric, 2, "heatmap")
    across, up = _orient(metric, x, y)
    metric = metric.transpose(up, across)
    values = np.ma.masked_invalid(metric.values.astype(float))
    if log and values.count() and values.max() <= 0:
        raise ValueError(
            f"{metric.name} has no positive value, so it cannot be drawn with log=True."
        )
    log = _spans_decades(values.compressed()) if log is None else log
    star = _optimum(metric, optimum)

    ax = axes_or_new(ax)
    (xs, x_edges), (ys, y_edges) = (
        _lay_out(ax.xaxis, metric[across]),
        _lay_out(ax.yaxis, metric[up]),
    )
    options: dict[str, Any] = {
        "cmap": "viridis_r",
        "rasterized": True,
        "norm": "log" if log and values.count() else None,
    }
    if yes_or_no := _is_yes_or_no(metric, values):
        shades = _DARK_AND_BRIGHT[:: -1 if metric.name == "diverged" else 1]
        scaled = mesh_options.keys() & {"norm", "vmin", "vmax"}
        options["cmap"] = colors.ListedColormap(shades)
        options["norm"] = None if scaled else colors.Normalize(-0.5, 1.5)
    mesh = ax.pcolormesh(x_edges, y_edges, values, **(options | mesh_options))
    if colorbar and values.count():
        bar = ax.figure.colorbar(mesh, ax=ax, label=label(metric))
        if yes_or_no:
            bar.set_ticks([0, 1], labels=["no", "yes"])
        elif isinstance(mesh.norm, colors.LogNorm):
            _plain_log_ticks(bar.ax.yaxis, *mesh.get_clim())
    if contours and not yes_or_no and min(values.shape) >= 8 and values.count():
        _add_contours(ax, xs, ys, values, log)
    handles: list[Artist] = []
    if star:
        place = (_place(star[dim], metric[dim], at) for dim, at in ((across, xs), (up, ys)))
        narrow = ax.get_window_extent().width < _NARROW * ax.figure.dpi
        text = plain((",\n" if narrow else ", ").join(f"{d} = {star[d]:.4g}" for d in (across, up)))
        handles += ax.plot(*place, label=text, **STAR)
    if np.ma.is_masked(values):
        ax.add_artist(patches.Rectangle((0, 0), 1, 1, transform=ax.transAxes, zorder=0, **HATCH))
        cases = {
            NAN: np.isnan(metric.values).any(),
            "infinite": np.isinf(metric.values).any(),
        }
        text = " or ".join(case for case, present in cases.items() if present)
        handles.append(patches.Patch(label=text, **HATCH))
    if handles:
        high = star and star[up] > np.median(metric[up].values.astype(float))
        corner: Any = "lower right" if high else "upper right"
        tight: dict[str, Any] = {"handletextpad": 0.4, "handlelength": 1.4, "markerscale": 0.75}
        # It lies on the map, so the layout must not shrink the map to make room for it.
        ax.legend(handles=handles, loc=corner, fontsize="small", **tight).set_in_layout(False)
    if title := selection(metric):
        ax.set_title(title)
    return ax


def curve(metric: xr.DataArray, *, ax: Axes | None = None, **line_options: Any) -> Axes:
    """Draw a metric against one swept parameter, and return the Axes.

    Sets with no value, such as those that diverged, are shaded. Of several recordings, each gets a
    line, beside their mean with its 95% bootstrap interval. Further keywords go to ``Axes.plot``.
    """
    if isinstance(metric, xr.DataArray) and MOTION in (dims := metric.squeeze().dims) and dims[1:]:
        return _curves(
            _with_dimensions(metric, 2, "curve").transpose(MOTION, ...), ax, line_options
        )
    metric = _with_dimensions(metric, 1, "curve")
    ax = axes_or_new(ax)
    xs, edges = _lay_out(ax.xaxis, metric[metric.dims[0]])
    line_options.setdefault("marker", "o" if len(xs) <= 20 else "")
    ax.plot(xs, metric.values, **line_options)
    ends = np.flatnonzero(np.diff(np.isnan(metric.values), prepend=False, append=False))
    for i, (start, stop) in enumerate(ends.reshape(-1, 2)):
        ax.axvspan(edges[start], edges[stop], color=MISSING, linewidth=0, label=None if i else NAN)
    if ends.size:
        ax.legend()
    ax.set_ylabel(label(metric))
    if title := selection(metric):
        ax.set_title(title)
    return ax


def _curves(metric: xr.DataArray, ax: Axes | None, line_options: dict[str, Any]) -> Axes:
    ax, count = axes_or_new(ax), metric.sizes[MOTION]
    xs, _ = _lay_out(ax.xaxis, metric[metric.dims[1]])
    for index, (name, row) in enumerate(zip(metric[MOTION].values, metric.values, strict=True)):
        style: dict[str, Any] = {"linewidth": 1} | of_recording(index, name, count)
        ax.plot(xs, row, **(style | line_options))
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), 1000) / count
    with np.errstate(invalid="ignore"):
        ends = np.quantile(draws @ metric.values, (0.025, 0.975), axis=0)
    ax.plot(xs, metric.values.mean(axis=0), color="0.1", linewidth=2, label="mean")
    ax.fill_between(xs, *ends, color="0.1", alpha=0.12, linewidth=0, label="95% interval")
    ax.set(ylabel=label(metric), title=selection(metric))
    ax.legend(fontsize="small")
    return ax


def _optimum(metric: xr.DataArray, optimum: Any) -> dict[Hashable, float]:
    if optimum is None:
        return {}
    if isinstance(optimum, str):
        sign = 1 if check_choice(optimum, ("min", "max"), "optimum") == "min" else -1
        if metric.isnull().all():
            return {}
        optimum = metric.isel((sign * metric).argmin(...)).coords
    elif isinstance(getattr(optimum, "metrics", None), xr.Dataset):  # an answer
        optimum = optimum.metrics.attrs
    elif isinstance(optimum, Model):
        optimum = optimum.all_values()
    if not isinstance(optimum, Mapping):
        raise TypeError(
            f"optimum must be what tune returned, a model, a dict, 'min' or 'max', "
            f"not {optimum!r:.60}."
        )
    for dim in metric.dims:
        if dim not in optimum or np.size(optimum[dim]) != 1:
            raise ValueError(f"the optimum needs one value of {dim}, which the map has as an axis.")
    return {dim: float(optimum[dim]) for dim in metric.dims}


def _place(value: float, coordinate: xr.DataArray, centres: Floats) -> float:
    """Where a value lies on an axis, which may only count its cells."""
    values = coordinate.values.astype(float)
    return value if np.array_equal(values, centres) else float(np.interp(value, values, centres))


def _with_dimensions(metric: xr.DataArray, count: int, caller: str) -> xr.DataArray:
    if not isinstance(metric, xr.DataArray):
        raise TypeError(
            f"{caller} takes one metric, such as result.position_rms, not {type(metric).__name__}."
        )
    if metric.ndim > count:
        metric = metric.squeeze()
    if metric.ndim != count:
        advice = "Fix the others with .sel(...), or reduce them with .min(...)."
        raise ValueError(
            f"{caller} needs {count} dimension{'s' * (count > 1)}, "
            f"but {metric.name} has {metric.dims}. "
            + (
                advice
                if metric.ndim > count
                else "Sweep another parameter" + ", or use curve" * metric.ndim + "."
            )
        )
    numeric = [dim for dim in metric.dims if metric[dim].dtype.kind in "biuf"]
    return (metric.sortby(numeric) if numeric else metric).compute()


def _orient(metric: xr.DataArray, x: str | None, y: str | None) -> tuple[Hashable, Hashable]:
    for name in (x, y):
        if name is not None and name not in metric.dims:
            raise ValueError(
                f"{metric.name} has no dimension {name!r}. "
                f"{suggestion(name, map(str, metric.dims))}"
            )
    if x is not None and x == y:
        raise ValueError(f"x and y are both {x!r}. Name two different dimensions.")
    first, second = metric.dims
    return (second, first) if x == second or y == first else (first, second)


def _is_yes_or_no(metric: xr.DataArray, values: Any) -> bool:
    found = set(np.unique(values.compressed()))
    counted = metric.attrs.get("units", "1") == "1" and found <= {0, 1}
    return metric.dtype == bool or (counted and (1 in found or "reached" in str(metric.name)))


def _spans_decades(values: Floats) -> bool:
    return bool(values.size and values.min() > 0 and values.max() > _LOG_BEYOND * values.min())


def _lay_out(axis: Axis, coordinate: xr.DataArray) -> tuple[Floats, Floats]:
    """Label and scale an axis, and return the centres and edges of its cells."""
    axis.set_label_text(label(coordinate))
    values = coordinate.values
    measurable = (
        values.dtype.kind in "iuf" and np.isfinite(values).all() and (np.diff(values) > 0).all()
    )
    if not measurable or len(values) <= 4:
        names = [f"{v:.4g}" if isinstance(v, float) else plain(v) for v in values.tolist()]
        centres, every = np.arange(len(values), dtype=float), len(values) // 10 + 1
        axis.set_ticks(centres[::every], names[::every])
        return centres, np.arange(len(values) + 1.0) - 0.5

    centres = values.astype(float)
    geometric = centres[0] > 0 and _unevenness(np.log(centres)) < _unevenness(centres) / 2
    even = np.log(centres) if geometric else centres
    padded = np.r_[2 * even[0] - even[1], even, 2 * even[-1] - even[-2]]
    edges = (padded[1:] + padded[:-1]) / 2
    if not geometric:
        return centres, edges
    axis.axes.set(**{"xscale" if axis is axis.axes.xaxis else "yscale": "log"})
    _plain_log_ticks(axis, centres[0], centres[-1])
    return centres, np.exp(edges)


def _unevenness(values: Floats) -> float:
    gaps = np.diff(values)
    return float(gaps.std() / gaps.mean())


def _log_locator(low: float, high: float) -> ticker.Locator:
    if high < 8 * low:
        return ticker.MaxNLocator(6, steps=_ROUND)
    return ticker.LogLocator(
        subs=(1, 2, 5) if high < 100 * low else (1, 3) if high < 1e4 * low else (1,)
    )


def _plain_log_ticks(axis: Axis, low: float, high: float) -> None:
    axis.set_major_locator(_log_locator(low, high))
    axis.set_major_formatter(ticker.FormatStrFormatter("%g"))
    axis.set_minor_formatter(ticker.NullFormatter())


def _label_places(ax: Axes, levels: Any, corners: Floats) -> list[Any]:
    """A place on each level, clear of the edges and of the other labels; or none, if it is crowded.

    Matplotlib would label every piece of a level, and a ragged edge breaks one into many.
    """
    low, high = ax.transScale.transform(corners)
    places, taken = [], np.full((1, 2), np.inf)
    for piece in (max(pieces, key=len) for pieces in levels if pieces):
        shares = (ax.transScale.transform(piece) - low) / (high - low)
        to_edge = np.minimum(shares, 1 - shares).min(axis=1)
        to_label = np.linalg.norm(shares[:, None] - taken, axis=2).min(axis=1) / 2
        room = np.minimum(to_edge, to_label)
        if room.max(initial=0) > _LABEL_ROOM:
            places.append(tuple(piece[room.argmax()]))
            taken = np.vstack([taken, shares[room.argmax()]])
    return places


def _add_contours(ax: Axes, xs: Floats, ys: Floats, values: Any, log: bool) -> None:
    shown = values[values > 0] if log else values
    low, high = float(shown.min()), float(shown.max())
    locator = _log_locator(low, high) if log else ticker.MaxNLocator(6, steps=_ROUND)
    levels = [level for level in locator.tick_values(low, high) if low < level < high]
    if levels and high - low > 1e-4 * abs(high):
        lines = ax.contour(
            xs, ys, values, levels, colors="0.15", linewidths=0.6, linestyles="solid"
        )
        if sum(map(len, lines.allsegs)) > 4 * len(levels):  # a noisy metric: they would hide it
            lines.remove()
            return
        places = _label_places(ax, lines.allsegs, np.array([xs[[0, -1]], ys[[0, -1]]]).T)
        for text in ax.clabel(lines, fmt="%g", fontsize=8, manual=places) if places else ():
            text.set_path_effects([patheffects.withStroke(linewidth=2, foreground="white")])
