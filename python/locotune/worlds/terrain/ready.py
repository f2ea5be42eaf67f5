"""Ready terrain. The body starts at x = 0 on level ground at y = 0, left of the feature."""

from abc import abstractmethod

import numpy as np

from locotune.core.parameters import Parameter, as_rows
from locotune.worlds.terrain.level import FRICTION, Edges, Level

_FAR = 1000.0  # how far the level ground runs on each side


def _size(name: str, default: float, doc: str) -> Parameter:
    return Parameter(name, "m", default, 0.01, 1e4, doc)


def _count(default: int) -> Parameter:
    return Parameter("count", "1", default, 1, 1e5, "How many there are.", "whole")


def _angle(default: float, low: float = 1) -> Parameter:
    return Parameter("angle", "degree", default, low, 89, "The slope, from level.")


_DISTANCE = _size("distance", 2, "From the start to where it begins.")


class _Profile(Level):
    @abstractmethod
    def _moves(self) -> list[tuple[float, float]]:
        """How far right and up each edge of the feature goes."""

    def _outline(self) -> Edges:
        moves = [(-_FAR, 0), (_FAR + self.distance, 0), *self._moves(), (_FAR, 0)]
        return Edges.of_polyline(as_rows(moves, 2).cumsum(axis=-2))

    def _slope(self, height: float) -> tuple[float, float]:
        return abs(height) / np.tan(np.radians(self.angle)), height


class Flat(Level, parameters=(FRICTION,)):
    """Level ground."""

    def _outline(self) -> Edges:
        return Edges.of_polyline([(-_FAR, 0), (_FAR, 0)])


class Ramp(
    _Profile,
    parameters=(_angle(30, -89), _size("length", 8, "Along the slope."), _DISTANCE, FRICTION),
):
    """A slope up to a plateau; or down, with a negative angle."""

    def _moves(self) -> list[tuple[float, float]]:
        angle = np.radians(self.angle)
        return [(self.length * np.cos(angle), self.length * np.sin(angle))]


class Crest(
    _Profile, parameters=(_angle(45), _size("height", 3, "Of the peak."), _DISTANCE, FRICTION)
):
    """A peak between two equal slopes."""

    def _moves(self) -> list[tuple[float, float]]:
        return [self._slope(self.height), self._slope(-self.height)]


class Valley(
    _Profile, parameters=(_angle(30), _size("depth", 3, "Of its bottom."), _DISTANCE, FRICTION)
):
    """A V between two equal slopes."""

    def _moves(self) -> list[tuple[float, float]]:
        return [self._slope(-self.depth), self._slope(self.depth)]


class Spikes(
    _Profile,
    parameters=(_angle(40), _size("height", 0.5, "Of each."), _count(6), _DISTANCE, FRICTION),
):
    """A row of small peaks."""

    def _moves(self) -> list[tuple[float, float]]:
        return [self._slope(self.height), self._slope(-self.height)] * int(self.count)


class Steps(
    _Profile,
    parameters=(
        _size("rise", 0.2, "Of each step."),
        _size("run", 1, "Of each tread."),
        _count(5),
        _DISTANCE,
        FRICTION,
    ),
):
    """Stairs up."""

    def _moves(self) -> list[tuple[float, float]]:
        return ([(0, self.rise), (self.run, 0)] * int(self.count))[:-1]


class Gap(
    _Profile,
    parameters=(
        _size("width", 3, "Across it."),
        _size("depth", 20, "To its bottom."),
        _DISTANCE,
        FRICTION,
    ),
):
    """A pit with upright sides."""

    def _moves(self) -> list[tuple[float, float]]:
        return [(0, -self.depth), (self.width, 0), (0, self.depth)]


_FLOOR = (-_FAR, -1, _FAR, 0)
_HEIGHT = _size("height", 30, "To the top.")


class Wall(Level, parameters=(_HEIGHT, _DISTANCE, FRICTION)):
    """One wall, a metre thick."""

    def _outline(self) -> Edges:
        return Edges.of_boxes(
            as_rows([_FLOOR, (self.distance, 0, self.distance + 1, self.height)], 4)
        )


class Chimney(Level, parameters=(_size("width", 3.2, "Between the walls."), _HEIGHT, FRICTION)):
    """A wall on each side of the start."""

    def _outline(self) -> Edges:
        half = self.width / 2
        walls = (half, 0, half + 1, self.height), (-half - 1, 0, -half, self.height)
        return Edges.of_boxes(as_rows([_FLOOR, *walls], 4))
