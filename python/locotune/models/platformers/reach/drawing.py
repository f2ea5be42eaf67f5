"""What a body can reach, drawn."""

from typing import Any

import numpy as np
from matplotlib import colors, patches
from matplotlib.axes import Axes

from locotune.models.platformers.reach.plans import AMPLE
from locotune.worlds.terrain.drawing import DEEP, draw_terrain

_AIR = "#dbe9f6"
_MOST_CELLS = 1500  # of the shading, along each side


def draw_reach(found: Any, ax: Axes | None) -> Axes:
    model, spots, flights = found.model, found.spots, found.flights()
    feet = np.c_[spots["x"], spots["y"] - model.height / 2]
    corners = model.scene.with_platforms.edges.start
    corners = corners[((corners >= found.within[:2]) & (corners <= found.within[2:])).all(axis=1)]
    shown = np.vstack([feet, corners, (feet[0, 0], flights[:, 1].max() + model.height)])
    ax = draw_terrain([model.scene], shown, ax)
    ax.set(xlim=(shown[:, 0].min() - 0.3, shown[:, 0].max() + 0.3))
    ax.set(ylim=(shown[:, 1].min() - 0.3, shown[:, 1].max() + 0.3))
    _shade(ax, flights, model.width, model.height)
    handles: list[Any] = [patches.Patch(color=_AIR, label="within reach")]

    most = np.ceil(AMPLE * found.rate)
    dots = ax.scatter(
        feet[:, 0],
        feet[:, 1],
        c=np.minimum(spots["slack"], most),
        s=14,
        vmin=1,
        vmax=most,
        zorder=3,
    )
    thick = 0.02 * max(1, np.ptp(ax.get_ylim()) / np.ptp(ax.get_xlim()))
    bar = ax.inset_axes((1 + thick, 0, thick, 1))
    ax.figure.colorbar(dots, cax=bar, label="slack [frames]", extend="max")
    if goal := model.goal:
        left, right, bottom, top = np.clip(
            [goal.left, goal.right, goal.bottom, goal.top], DEEP, -DEEP
        )
        box = patches.Rectangle(
            (left, bottom), right - left, top - bottom, color="tab:green", alpha=0.2, label="goal"
        )
        handles.append(ax.add_artist(box))
    if found.run is not None:
        path = found.run["position"].values
        handles += ax.plot(*path.T, color="tab:red", linewidth=1.2, label="easiest route")
    for jump in found.jumps:
        if np.isinf(slack := min(jump.slack, jump.later_slack)):
            continue
        ax.plot(*jump.take_off, "^", color="tab:red", markersize=4)
        ax.annotate(
            f"{slack:g}",
            jump.take_off,
            (-3, 3),
            textcoords="offset points",
            ha="right",
            color="tab:red",
        )
    ax.legend(handles=handles, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    return ax


def _shade(ax: Axes, points: Any, width: float, height: float) -> None:
    """All that the body covers at these points."""
    from scipy import ndimage

    limits = np.array([ax.get_xlim(), ax.get_ylim()])
    cell = max(width / 6, np.ptp(limits, axis=1).max() / _MOST_CELLS)
    bins = np.ceil(np.ptp(limits, axis=1) / cell).astype(int)
    passed = np.histogram2d(points[:, 0], points[:, 1], bins, limits)[0].T > 0
    body = np.ones([max(round(size / cell), 1) for size in (height, width)], bool)
    covered = ndimage.binary_dilation(passed, body)
    shades = colors.ListedColormap([(0, 0, 0, 0), colors.to_rgba(_AIR)])
    extent = tuple(limits.ravel())
    ax.imshow(covered, shades, vmin=0, vmax=1, origin="lower", extent=extent, zorder=0)
