"""How a model's runs are drawn in its world, and what those pictures share."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from locotune.core.axes import axes_or_new, label
from locotune.core.errors import check_choice
from locotune.core.parameters import Floats

SOLID: dict[str, Any] = {"facecolor": (0.55, 0.5, 0.42, 0.3), "edgecolor": "0.35", "linewidth": 0.8}
BESIDE: dict[str, Any] = {
    "fontsize": "small",
    "loc": "upper left",
    "bbox_to_anchor": (1.01, 1),
    "borderaxespad": 0,
}

# Across, then up. Forward (-z) is to the right, or up.
VIEWS = {"side": ("z", "y"), "front": ("x", "y"), "top": ("x", "z")}

_MOST_FRAMES, _MOST_PATHS = 300, 2000

Painter = Callable[[int], list[Artist]]
_BUTTONS = {
    "minus": "slower",
    "fast-backward": "first",
    "step-backward": "previous",
    "play fa-flip-horizontal": "reverse",
    "step-forward": "next",
    "fast-forward": "last",
    "plus": "faster",
}


def _offline(player: str) -> str:
    """Matplotlib's player, with words in place of the icons that it would fetch."""
    player = re.sub(r"<link [^>]*>", "", player)
    return re.sub(r'<i class="fa fa-([^"]*)"></i>', lambda i: _BUTTONS.get(i[1], i[1]), player)


class Animation(FuncAnimation):
    """Plays by itself as a notebook cell's result; `save` writes it to a file."""

    def _repr_html_(self) -> str:
        return _offline(self.to_jshtml())


def animate(ax: Axes, paint: Painter, time: Floats, speed: float) -> Animation:
    step = time[1] - time[0] if len(time) > 1 else 1.0
    every = max(round(speed / 30 / step), -(-len(time) // _MOST_FRAMES), 1)

    def draw(row: int) -> list[Artist]:
        ax.set_title(f"{time[row]:.2f} s")
        return paint(row)

    draw(0)
    return Animation(
        ax.figure.figure, draw, range(0, len(time), every), interval=1000 * every * step / speed
    )


def check_run(run: object, needs: str) -> xr.Dataset:
    if not isinstance(run, xr.Dataset) or needs not in run:
        raise TypeError("run must be what simulate returns for a model in this kind of world.")
    return run


def one_run(run: xr.Dataset | None, needs: str) -> xr.Dataset:
    run = check_run(run, needs)
    run = run.squeeze([dim for dim in run["diverged"].dims if run.sizes[dim] == 1])
    if dims := run["diverged"].dims:
        raise ValueError(f"the run has several sets along {dims}. Choose one with .sel or .isel.")
    return run.dropna("time", subset=[needs]).compute()


def settings(run: xr.Dataset) -> Mapping[Any, Any]:
    return run.attrs | {name: coord.item() for name, coord in run.coords.items() if coord.ndim == 0}


def frame(points: Floats, margin: float, furthest: float = 1e4) -> Floats:
    """The limits of each axis around some points."""
    points = points[np.abs(points - points[0]).max(axis=1) < furthest]  # a run may have blown up
    limits = np.c_[points.min(axis=0) - margin, points.max(axis=0) + margin]
    short = np.maximum(0.4 * np.ptp(limits, axis=1).max() - np.ptp(limits, axis=1), 0)
    return np.asarray(limits + np.outer(short, (-0.5, 0.5)))  # so that a straight run is no sliver


def shade_of(run: xr.Dataset, color: str | None) -> xr.DataArray:
    """What colours each set of a fan: a swept parameter or a metric; by default, the first."""
    sets = run["diverged"]
    if not 1 < sets.size <= _MOST_PATHS:
        raise ValueError(
            f"fan draws from 2 to {_MOST_PATHS:,} sets, and the run holds {sets.size:,}. "
            "Use scene for one, or .sel or .isel for fewer."
        )
    known = [str(n) for n, v in {**run.coords, **run}.items() if set(v.dims) <= set(sets.dims)]
    known = [n for n in known if run[n].ndim and run[n].dtype.kind in "biuf" and n != "diverged"]
    if not known:
        raise ValueError("fan colours the sets by a number. Sweep a parameter, or add a metric.")
    name = next((str(d) for d in sets.dims if d in known), known[0]) if color is None else color
    shade = run[check_choice(name, known, "color")]
    return shade.broadcast_like(sets).transpose(*sets.dims).assign_attrs(shade.attrs)


def add_fan(ax: Axes, paths: xr.DataArray, shade: xr.DataArray, columns: list[int]) -> Axes:
    """A line for each set, through those two columns of its points."""
    lines = paths.transpose(*shade.dims, ...).values.reshape(shade.size, -1, paths.sizes["axis"])
    whole = [line[np.isfinite(line).all(axis=1)] for line in lines[..., columns]]
    collection = LineCollection(whole, array=shade.values.ravel().astype(float), linewidths=1)
    ax.add_collection(collection, autolim=False)
    ax.figure.colorbar(collection, ax=ax, label=label(shade), shrink=0.6)
    return ax


def framed(points: Floats, view: str, ax: Axes | None) -> tuple[Axes, list[int]]:
    """Axes around some points, in 2D or in a view of 3D; and the two columns that they show."""
    names = VIEWS[check_choice(view, tuple(VIEWS), "view")] if points.shape[-1] == 3 else ("x", "y")
    columns = ["xyz".index(name) for name in names]
    shown = points.reshape(-1, points.shape[-1])[:, columns]
    shown = shown[np.isfinite(shown).all(axis=1)]
    limits = frame(shown if len(shown) else np.zeros((1, 2)), 0.05)
    xlim, ylim = (ends[::-1] if n == "z" else ends for n, ends in zip(names, limits, strict=True))
    ax = axes_or_new(ax)
    ax.set(xlim=xlim, ylim=ylim, xlabel=f"{names[0]} [m]", ylabel=f"{names[1]} [m]", aspect="equal")
    return ax, columns


class Drawing:
    """What `Model.drawing` returns. As it stands, it draws the path of the trace `position`."""

    marker = "position"  # a trace that each run has, and that is NaN at other rates' times

    def __init__(self, world: Any) -> None:
        self.world = world

    @property
    def scene(self) -> Any:
        """The world itself, or the model's."""
        return vars(self.world).get("scene", self.world)

    def one_run(self, run: xr.Dataset | None) -> xr.Dataset:
        if isinstance(run, xr.Dataset) and "time" in run.dims and self.marker not in run:
            raise TypeError(
                f"the run has no {self.marker} to draw in a world. Use trajectory for its traces."
            )
        return one_run(run, self.marker)

    def picture(self, run: xr.Dataset | None, view: str, ax: Axes | None) -> Axes:
        """One run, or with None the world alone."""
        if run is None:
            raise TypeError(
                "expected a scene, terrain, or a model that has one, not "
                f"{type(self.world).__name__}. Pass its run too, to draw its path."
            )
        ax, columns = self._with_target(run, view, ax)
        ax.plot(*run["position"].values[:, columns].T, linewidth=1, label="path")
        ax.legend(**BESIDE)
        return ax

    def stage(self, run: xr.Dataset, view: str, ax: Axes | None) -> tuple[Axes, Painter]:
        """The Axes of an animation, and what draws each row on them."""
        ax, columns = self._with_target(run, view, ax)
        (body,) = ax.plot([], [], "o")

        def paint(row: int) -> list[Artist]:
            body.set_data(*run["position"].values[row, columns, None])
            return [body]

        return ax, paint

    def fan(self, run: xr.Dataset, color: str | None, view: str, ax: Axes | None) -> Axes:
        """Many sets at once."""
        shade, paths = shade_of(check_run(run, "position"), color), run["position"]
        ax, columns = framed(paths.where(~run["diverged"]).values, view, ax)
        return add_fan(ax, paths, shade, columns)

    def _with_target(self, run: xr.Dataset, view: str, ax: Axes | None) -> tuple[Axes, list[int]]:
        paths = [run[name].values for name in ("target_position", "position") if name in run]
        ax, columns = framed(np.vstack(paths), view, ax)
        for target in paths[:-1]:
            ax.plot(*target[:, columns].T, "--", color="0.5", linewidth=0.8, label="target")
        return ax, columns
