"""Outlines, and the tables of csrc/geometry/flat/level.h that they become."""

import functools
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from locotune.core.parameters import Floats, Parameter, Parameterized

MOST_EDGES = 1_000_000
FURTHEST = 32_768.0  # m from the origin; float32 then still resolves the engine's 5 mm of slop
FRICTION = Parameter("friction", "1", 0.4, 0, 1e4, "The terrain's friction.")

_MOST_ENTRIES = 4_000_000
_ONE_WAY = -2  # the collider of a platform, which is negative in the table too
_MOST_STACKED = 1024  # edges: in a grid that covers all versions, a body may be near all at once

Indices = NDArray[np.intp]


class Edges(NamedTuple):
    """Each runs from `start` to `end`, with the solid on its right. In a stack, those two have
    a leading axis."""

    start: Floats
    end: Floats
    before: Indices  # the edge that ends at its start, or -1
    collider: Indices  # contacts begin and end for a collider as a whole

    @classmethod
    def of_polyline(cls, points: ArrayLike) -> "Edges":
        line = np.asarray(points, np.float64)
        index = np.arange(line.shape[-2] - 1)
        before = index - 1
        before[0] = index[-1] if (line[..., 0, :] == line[..., -1, :]).all() else -1
        return cls(line[..., :-1, :], line[..., 1:, :], before, index)

    @classmethod
    def of_boxes(cls, boxes: ArrayLike) -> "Edges":
        corners = np.asarray(boxes, np.float64)[..., [[0, 1], [0, 3], [2, 3], [2, 1]]]
        index = np.arange(4 * corners.shape[-3])
        before = np.roll(index.reshape(-1, 4), 1, axis=1).ravel()
        shape = *corners.shape[:-3], -1, 2
        ends = np.roll(corners, -1, axis=-2)
        return cls(corners.reshape(shape), ends.reshape(shape), before, index // 4)

    @classmethod
    def join(cls, parts: "list[Edges]") -> "Edges":
        firsts = np.cumsum([0, *(len(part.before) for part in parts)])
        shifted = [
            part._replace(
                before=np.where(part.before < 0, -1, part.before + first),
                collider=part.collider + first,
            )
            for part, first in zip(parts, firsts, strict=False)
        ]
        columns = zip(zip(*shifted, strict=True), (-2, -2, 0, 0), strict=True)
        return cls(*(np.concatenate(arrays, axis) for arrays, axis in columns))

    def crossings(self, x: float) -> tuple[Floats, Floats]:
        """The heights where edges cross a vertical line, and 1 for ground or -1 for a ceiling."""
        on = self._spans(x)
        (x0, y0), (x1, y1) = self.start[on].T, self.end[on].T
        return y0 + (x - x0) * (y1 - y0) / (x1 - x0), np.sign(x1 - x0)

    def is_solid_at(self, x: float, y: float) -> bool:
        """In a stack: in any version."""
        heights, sides = self.crossings(x)
        versions = np.nonzero(np.atleast_2d(self._spans(x)))[0]
        return bool((np.bincount(versions, sides * (heights > y), 1) > 0).any())

    def _spans(self, x: float) -> NDArray[np.bool_]:
        return np.asarray((self.start[..., 0] <= x) != (self.end[..., 0] <= x))


class Cells(NamedTuple):
    """A uniform grid, as the pairs of a cell and an edge whose bounds reach it, sorted by cell."""

    origin: Floats
    size: float
    shape: Indices
    cell: Indices
    edge: Indices

    @classmethod
    def of(cls, edges: Edges, size: float) -> "Cells":
        margin = 0.01  # for the kernel's rounding to float32
        low, high = (
            np.minimum(edges.start, edges.end) - margin,
            np.maximum(edges.start, edges.end) + margin,
        )
        if low.ndim > 2:  # one grid serves all versions of a stack
            low, high = low.min(axis=0), high.max(axis=0)
        origin = low.min(axis=0) - size / 2  # so that a level floor does not lie along a border
        while True:
            first, last = (((bound - origin) // size).astype(np.intp) for bound in (low, high))
            shape, spans = last.max(axis=0) + 1, last - first + 1
            counts = spans.prod(axis=1)
            if shape.prod() + counts.sum() <= _MOST_ENTRIES + 4 * len(counts):
                break
            size *= 2
        edge = np.repeat(np.arange(len(counts)), counts)
        column, row = np.divmod(
            np.arange(len(edge)) - (np.cumsum(counts) - counts)[edge], spans[edge, 1]
        )
        cell = (first[edge, 0] + column) * shape[1] + first[edge, 1] + row
        order = np.argsort(cell, kind="stable")
        return cls(origin, size, shape, cell[order], edge[order])


class Level(Parameterized, ABC):
    """What a model takes as `scene=`. Its parameters sweep as `scene_<name>`."""

    @abstractmethod
    def _outline(self) -> Edges: ...

    def start_point(self) -> tuple[float, float] | None:
        """The point of the ground on which a body stands at first."""
        return 0.0, 0.0

    @property
    def platforms(self) -> Floats:
        """Its one-way platforms, as rows of (left, right, top). They are not among its edges."""
        return np.empty((0, 3))

    @property
    def has_platforms(self) -> bool:
        return self.platforms.size > 0

    @functools.cached_property
    def with_platforms(self) -> "Level":
        """The level with an edge for each platform too."""
        return _WithPlatforms(self) if self.has_platforms else self

    def stackable(self, prefix: str, rows: int | None = 1) -> dict[str, int | None]:
        names = super().stackable(prefix, rows)
        friction = {name: rows for name in names if name == prefix + FRICTION.name}
        if names == friction:
            return friction
        most = {name: np.max(self.given[name]).item() for name in self.swept_names()}
        count = self._stack(most).count_edges()
        return dict.fromkeys(names, count) if count <= _MOST_STACKED else friction

    def count_edges(self) -> int:
        return len(self._outline().before) + len(self.platforms)

    @functools.cached_property
    def edges(self) -> Edges:
        self.require_fixed("its edges need")
        edges = self._outline()
        if (furthest := np.abs([edges.start, edges.end]).max()) > FURTHEST:
            raise ValueError(
                f"the terrain reaches {furthest:g} m from the origin, "
                f"and the limit is {FURTHEST:g} m. "
                "Check that it is in metres, or centre it."
            )
        return edges

    @functools.cached_property
    def edge_columns(self) -> dict[str, NDArray[Any]]:
        """The columns of an edge (csrc/geometry/flat/level.h), for each edge."""
        edges = self.edges
        along = edges.end - edges.start
        length = np.hypot(along[..., 0], along[..., 1])
        direction = along / length[..., None]
        x, y = direction[..., 0], direction[..., 1]
        slope = y / np.copysign(np.maximum(np.abs(x), 1e-9), x)
        joined = np.flatnonzero(edges.before >= 0)
        before, after = np.zeros((2, *direction.shape))
        before[..., joined, :] = direction[..., edges.before[joined], :]
        after[..., edges.before[joined], :] = direction[..., joined, :]
        return {
            "centre": (edges.start + edges.end) / 2,
            "direction": direction,
            "half_size": np.abs(along) / 2,
            "half_length": length / 2,
            "slope": slope,
            "before": before,
            "after": after,
            "collider": edges.collider + 1,
        }

    @functools.cached_property
    def cells(self) -> Cells:
        length = 2 * np.median(self.edge_columns["half_length"])
        return Cells.of(self.edges, float(np.clip(length, 0.25, 8)))


class _WithPlatforms(Level):
    _solid: Level

    def __init__(self, solid: Level) -> None:
        super().__init__()
        self.__dict__["_solid"] = solid

    def _outline(self) -> Edges:
        rows, solid = self._solid.platforms, self._solid.edges
        free = np.full(rows.shape[-2], -1)
        joined = Edges.join([solid, Edges(rows[..., [0, 2]], rows[..., [1, 2]], free, free)])
        joined.collider[len(solid.before) :] = _ONE_WAY
        return joined
