# Written by docs/generate.py, so that editors complete every parameter.
from abc import ABCMeta, abstractmethod
from typing import Any

from locotune.core.parameters import Parameter, Sweepable
from locotune.worlds.terrain.level import Edges, Level

def _size(name: str, default: float, doc: str) -> Parameter: ...
def _count(default: int) -> Parameter: ...
def _angle(default: float, low: float = ...) -> Parameter: ...

class _Profile(Level, metaclass=ABCMeta):
    @abstractmethod
    def _moves(self) -> list[tuple[float, float]]: ...
    def _outline(self) -> Edges: ...
    def _slope(self, height: float) -> tuple[float, float]: ...

class Flat(Level):
    """Level ground.

    Parameters
    ----------
    friction : 0 to 10000, default 0.4
        The terrain's friction."""

    friction: Any

    def __init__(self, *, friction: Sweepable = 0.4) -> None: ...
    def _outline(self) -> Edges: ...

class Ramp(_Profile):
    """A slope up to a plateau; or down, with a negative angle.

    Parameters
    ----------
    angle : -89 to 89 degree, default 30
        The slope, from level.
    length : 0.01 to 10000 m, default 8
        Along the slope.
    distance : 0.01 to 10000 m, default 2
        From the start to where it begins.
    friction : 0 to 10000, default 0.4
        The terrain's friction."""

    angle: Any
    length: Any
    distance: Any
    friction: Any

    def __init__(
        self,
        *,
        angle: Sweepable = 30.0,
        length: Sweepable = 8.0,
        distance: Sweepable = 2.0,
        friction: Sweepable = 0.4,
    ) -> None: ...
    def _moves(self) -> list[tuple[float, float]]: ...

class Crest(_Profile):
    """A peak between two equal slopes.

    Parameters
    ----------
    angle : 1 to 89 degree, default 45
        The slope, from level.
    height : 0.01 to 10000 m, default 3
        Of the peak.
    distance : 0.01 to 10000 m, default 2
        From the start to where it begins.
    friction : 0 to 10000, default 0.4
        The terrain's friction."""

    angle: Any
    height: Any
    distance: Any
    friction: Any

    def __init__(
        self,
        *,
        angle: Sweepable = 45.0,
        height: Sweepable = 3.0,
        distance: Sweepable = 2.0,
        friction: Sweepable = 0.4,
    ) -> None: ...
    def _moves(self) -> list[tuple[float, float]]: ...

class Valley(_Profile):
    """A V between two equal slopes.

    Parameters
    ----------
    angle : 1 to 89 degree, default 30
        The slope, from level.
    depth : 0.01 to 10000 m, default 3
        Of its bottom.
    distance : 0.01 to 10000 m, default 2
        From the start to where it begins.
    friction : 0 to 10000, default 0.4
        The terrain's friction."""

    angle: Any
    depth: Any
    distance: Any
    friction: Any

    def __init__(
        self,
        *,
        angle: Sweepable = 30.0,
        depth: Sweepable = 3.0,
        distance: Sweepable = 2.0,
        friction: Sweepable = 0.4,
    ) -> None: ...
    def _moves(self) -> list[tuple[float, float]]: ...

class Spikes(_Profile):
    """A row of small peaks.

    Parameters
    ----------
    angle : 1 to 89 degree, default 40
        The slope, from level.
    height : 0.01 to 10000 m, default 0.5
        Of each.
    count : 1 to 100000, default 6
        How many there are.
    distance : 0.01 to 10000 m, default 2
        From the start to where it begins.
    friction : 0 to 10000, default 0.4
        The terrain's friction."""

    angle: Any
    height: Any
    count: Any
    distance: Any
    friction: Any

    def __init__(
        self,
        *,
        angle: Sweepable = 40.0,
        height: Sweepable = 0.5,
        count: Sweepable = 6,
        distance: Sweepable = 2.0,
        friction: Sweepable = 0.4,
    ) -> None: ...
    def _moves(self) -> list[tuple[float, float]]: ...

class Steps(_Profile):
    """Stairs up.

    Parameters
    ----------
    rise : 0.01 to 10000 m, default 0.2
        Of each step.
    run : 0.01 to 10000 m, default 1
        Of each tread.
    count : 1 to 100000, default 5
        How many there are.
    distance : 0.01 to 10000 m, default 2
        From the start to where it begins.
    friction : 0 to 10000, default 0.4
        The terrain's friction."""

    rise: Any
    run: Any
    count: Any
    distance: Any
    friction: Any

    def __init__(
        self,
        *,
        rise: Sweepable = 0.2,
        run: Sweepable = 1.0,
        count: Sweepable = 5,
        distance: Sweepable = 2.0,
        friction: Sweepable = 0.4,
    ) -> None: ...
    def _moves(self) -> list[tuple[float, float]]: ...

class Gap(_Profile):
    """A pit with upright sides.

    Parameters
    ----------
    width : 0.01 to 10000 m, default 3
        Across it.
    depth : 0.01 to 10000 m, default 20
        To its bottom.
    distance : 0.01 to 10000 m, default 2
        From the start to where it begins.
    friction : 0 to 10000, default 0.4
        The terrain's friction."""

    width: Any
    depth: Any
    distance: Any
    friction: Any

    def __init__(
        self,
        *,
        width: Sweepable = 3.0,
        depth: Sweepable = 20.0,
        distance: Sweepable = 2.0,
        friction: Sweepable = 0.4,
    ) -> None: ...
    def _moves(self) -> list[tuple[float, float]]: ...

class Wall(Level):
    """One wall, a metre thick.

    Parameters
    ----------
    height : 0.01 to 10000 m, default 30
        To the top.
    distance : 0.01 to 10000 m, default 2
        From the start to where it begins.
    friction : 0 to 10000, default 0.4
        The terrain's friction."""

    height: Any
    distance: Any
    friction: Any

    def __init__(
        self, *, height: Sweepable = 30.0, distance: Sweepable = 2.0, friction: Sweepable = 0.4
    ) -> None: ...
    def _outline(self) -> Edges: ...

class Chimney(Level):
    """A wall on each side of the start.

    Parameters
    ----------
    width : 0.01 to 10000 m, default 3.2
        Between the walls.
    height : 0.01 to 10000 m, default 30
        To the top.
    friction : 0 to 10000, default 0.4
        The terrain's friction."""

    width: Any
    height: Any
    friction: Any

    def __init__(
        self, *, width: Sweepable = 3.2, height: Sweepable = 30.0, friction: Sweepable = 0.4
    ) -> None: ...
    def _outline(self) -> Edges: ...
