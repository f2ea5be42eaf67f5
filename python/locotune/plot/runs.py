"""What the pictures of a run in its world share."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from locotune.core.parameters import Floats

SOLID: dict[str, Any] = {"facecolor": (0.55, 0.5, 0.42, 0.3), "edgecolor": "0.35", "linewidth": 0.8}
BESIDE: dict[str, Any] = {
    "fontsize": "small",
    "loc": "upper left",
    "bbox_to_anchor": (1.01, 1),
    "borderaxespad": 0,
}

_MOST_FRAMES = 300

Painter = Callable[[int], list[Artist]]


class Animation(FuncAnimation):
    """Plays by itself as a notebook cell's result; `save` writes it to a file."""

    def _repr_html_(self) -> str:
        return self.to_jshtml()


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
