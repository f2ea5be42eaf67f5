"""A hand, with its load, in its scene."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib import patches
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from locotune.core.drawing import BESIDE, Drawing, Painter, settings
from locotune.core.parameters import Floats
from locotune.models.hands.loads import Held, tip_of
from locotune.motion import quaternions
from locotune.worlds.drawing import View, draw_world, fan_in_scene
from locotune.worlds.scenes import Scene, Scenery
from locotune.worlds.shapes import BOX, Geometry

_POSES = 9  # that a still picture shows
_HAND, _TARGET, _TOUCH = "tab:blue", "0.45", "tab:red"


def _load(run: xr.Dataset) -> tuple[Floats, Floats]:
    """Its centre from the grip, and half its size. An empty hand has a `Held`'s defaults."""
    known = settings(run)
    own = {name: known.get(f"holds_{name}", p.default) for name, p in Held.parameters.items()}
    centre = np.array([own[f"centre_{axis}"] for axis in "xyz"])
    return centre, np.array([own["width"], own["height"], own["depth"]]) / 2


class _Poses:
    """Where the load is in each row, as the hand or its target has it."""

    def __init__(self, run: xr.Dataset, prefix: str = "") -> None:
        self.grips, self._rotations = (run[prefix + k].values for k in ("position", "rotation"))
        centre, self._half = _load(run)
        self.centres = self.grips + quaternions.rotate(self._rotations, centre)
        self.tips = self.grips + quaternions.rotate(self._rotations, tip_of(centre, self._half))

    def outline(self, canvas: View, row: int) -> Floats:
        axes = quaternions.axes(self._rotations[row])
        return canvas.outline(Geometry(BOX, self.centres[row], axes, self._half, 0))

    def handle(self, canvas: View, row: int) -> Floats:
        return np.array([self.grips[row], self.centres[row]])[:, canvas.columns].T

    def spread(self) -> list[int]:
        """Rows that are far apart, so that a motion that repeats itself is not drawn twice."""
        points = np.c_[self.grips, self.tips]
        rows, gaps = list[int](), np.full(len(points), np.inf)
        while len(rows) < _POSES and gaps.max() > 0.04:
            rows.append(int(gaps.argmax()))
            gaps = np.minimum(gaps, np.linalg.norm(points - points[rows[-1]], axis=1))
        return rows


class HandDrawing(Drawing):
    """A hand with neither a load nor a scene is only a path."""

    def picture(self, run: xr.Dataset | None, view: str, ax: Axes | None) -> Axes:
        if run is None and isinstance(self.scene, Scenery):
            return draw_world(self.scene, None, view, ax).ax
        if run is None or not self._has_body(run):
            return super().picture(run, view, ax)
        canvas, hand, target = self._world(run, view, ax)
        ax, columns = canvas
        for row in hand.spread():
            ax.add_artist(patches.Polygon(hand.outline(canvas, row), color=_HAND, alpha=0.2))
            ax.plot(*hand.handle(canvas, row), color=_HAND, alpha=0.3, marker="o", markevery=[0])
        ax.plot(*hand.grips[:, columns].T, color=_HAND, linewidth=1, label="grip")
        ax.plot(*hand.tips[:, columns].T, color="tab:orange", linewidth=1, label="tip")
        for points, label in ((target.grips, "their targets"), (target.tips, None)):
            ax.plot(*points[:, columns].T, "--", color=_TARGET, linewidth=0.8, label=label)
        if (touching := _touching(run)).any():
            spots = hand.grips[touching][:, columns].T
            ax.plot(*spots, "o", color=_TOUCH, markersize=2.5, label="grip, while touching")
        ax.legend(**BESIDE)
        return ax

    def stage(self, run: xr.Dataset, view: str, ax: Axes | None) -> tuple[Axes, Painter]:
        if not self._has_body(run):
            return super().stage(run, view, ax)
        canvas, hand, target = self._world(run, view, ax)
        touching = _touching(run)
        ghost = patches.Polygon([(0, 0)], fill=False, color=_TARGET, linestyle="--", label="target")
        load = patches.Polygon([(0, 0)], color=_HAND, alpha=0.7, label="hand")
        for polygon in (ghost, load):
            canvas.ax.add_artist(polygon)
        (handle,) = canvas.ax.plot([], [], color=_HAND, marker="o", markevery=[0])
        canvas.ax.legend(handles=[load, ghost], **BESIDE)

        def paint(row: int) -> list[Artist]:
            ghost.set_xy(target.outline(canvas, row))
            load.set_xy(hand.outline(canvas, row))
            load.set_fill(bool(touching[row]))
            handle.set_data(*hand.handle(canvas, row))
            return [ghost, load, handle]

        return canvas.ax, paint

    def fan(self, run: xr.Dataset, color: str | None, view: str, ax: Axes | None) -> Axes:
        """Each set's grip."""
        if not isinstance(self.scene, Scenery):
            return super().fan(run, color, view, ax)
        return fan_in_scene(self.scene, run, "position", color, view, ax)

    def _has_body(self, run: xr.Dataset) -> bool:
        return isinstance(self.scene, Scenery) or "holds" in run.attrs

    def _world(self, run: xr.Dataset, view: str, ax: Axes | None) -> tuple[View, _Poses, _Poses]:
        hand, target = _Poses(run), _Poses(run, "target_")
        scene: Any = self.scene if isinstance(self.scene, Scenery) else Scene()
        points = np.vstack([target.grips, target.tips, hand.grips, hand.tips])
        points = points[np.isfinite(points).all(axis=1)]
        return draw_world(scene.fixed_from("scene_", settings(run)), points, view, ax), hand, target


def _touching(run: xr.Dataset) -> Any:
    return run.get("contact_force", xr.zeros_like(run["time"])).values > 0
