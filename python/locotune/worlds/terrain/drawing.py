"""2D terrain, drawn."""

import numpy as np
from matplotlib import patches
from matplotlib.axes import Axes
from matplotlib.path import Path

from locotune.core.axes import axes_or_new
from locotune.core.drawing import SOLID, frame
from locotune.core.parameters import Floats
from locotune.worlds.terrain.level import Edges, Level

DEEP = -1e5


def _solid(edges: Edges) -> Path:
    """Each outline as a loop; an open one is closed far below."""
    after = np.full(len(edges.before) + 1, -1)
    after[edges.before] = np.arange(len(edges.before))
    seen, loops = np.zeros(len(edges.before), bool), []
    for first in np.argsort(edges.before >= 0, kind="stable"):  # free ends first
        chain, index = [], first
        while index >= 0 and not seen[index]:
            seen[index] = True
            chain.append(index)
            index = after[index]
        if chain:
            points = np.vstack([edges.start[chain], edges.end[chain[-1]]])
            skirt = [(points[-1, 0], DEEP), (points[0, 0], DEEP)] if index < 0 else []
            loops.append(Path(np.vstack([points, *skirt, points[0]]), closed=True))
    return Path.make_compound_path(*loops)


def draw_terrain(levels: list[Level], points: Floats | None, ax: Axes | None) -> Axes:
    ax = axes_or_new(ax)
    for level in levels:
        style = SOLID | ({"facecolor": "none", "edgecolor": "0.7"} if len(levels) > 1 else {})
        ax.add_artist(patches.PathPatch(_solid(level.edges), **style))
        if level.has_platforms:
            left, right, top = level.platforms.T
            ax.hlines(top, left, right, colors="0.4", linestyles=(0, (2, 1)), linewidths=2)
    if points is None:
        points = np.vstack(
            [levels[0].start_point() or levels[0].edges.start[0], levels[0].edges.start]
        )
        points = points[np.abs(points[:, 0] - points[0, 0]) < 900]  # not the ends of endless ground
    xlim, ylim = frame(points, 2)
    ax.set(xlim=xlim, ylim=ylim, xlabel="x [m]", ylabel="y [m]", aspect="equal")
    return ax
