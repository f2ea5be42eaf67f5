# Written by docs/generate.py, so that editors complete every parameter.
import functools
from abc import ABC, ABCMeta, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from locotune.core.parameters import Floats, Parameter, Parameterized, Sweepable, Value

MOST_KNOTS: Any

def _rows(*names: str) -> tuple[Parameter, ...]: ...

class DragCurve(Parameterized, ABC, metaclass=ABCMeta):
    """What `SpringClimb` takes as `drag=`. Its parameters sweep as `drag_<name>`."""

    _kind: ClassVar[int]
    _csharp: ClassVar[str]

    @abstractmethod
    def _factor(self, speed: Floats, p: dict[str, Any]) -> Any: ...
    def choices(self) -> dict[str, float]: ...
    def csharp(self) -> str:
        """The body of the Unity script's function of `speed`."""

    def __call__(self, speed: ArrayLike) -> Any: ...

class InverseDrag(DragCurve):
    """The original: scale / speed + offset, clamped between minimum and maximum.

    Parameters
    ----------
    scale : 1e-06 to 10000 m/s, default 1
        The speed by which the curve falls.
    offset : -10000 to 10000, default 0.01
        Added before the clamps.
    minimum : 0 to 10000, default 0.03
        The factor for a fast hand.
    maximum : 0 to 10000, default 1
        The factor for a still hand."""

    scale: Any
    offset: Any
    minimum: Any
    maximum: Any

    def __init__(
        self,
        *,
        scale: Sweepable = 1.0,
        offset: Sweepable = 0.01,
        minimum: Sweepable = 0.03,
        maximum: Sweepable = 1.0,
    ) -> None: ...
    def _validate(self) -> None: ...
    def _factor(self, speed: Floats, p: dict[str, Any]) -> Any: ...

class ConstantDrag(DragCurve):
    """The same factor at every speed.

    Parameters
    ----------
    value : 0 to 10000, default 0.03
        The factor at every speed."""

    value: Any

    def __init__(self, *, value: Sweepable = 0.03) -> None: ...
    def _factor(self, speed: Floats, p: dict[str, Any]) -> Any: ...

class ExponentialDrag(DragCurve):
    """minimum + (maximum - minimum) exp(-speed / scale).

    Parameters
    ----------
    scale : 1e-06 to 10000 m/s, default 1
        The speed by which the curve falls.
    minimum : 0 to 10000, default 0.03
        The factor for a fast hand.
    maximum : 0 to 10000, default 1
        The factor for a still hand."""

    scale: Any
    minimum: Any
    maximum: Any

    def __init__(
        self, *, scale: Sweepable = 1.0, minimum: Sweepable = 0.03, maximum: Sweepable = 1.0
    ) -> None: ...
    def _factor(self, speed: Floats, p: dict[str, Any]) -> Any: ...

class PiecewiseDrag(DragCurve):
    """Straight lines through two to eight knots, and level beyond them.

    Give the knots as (speed, value) pairs, as in ``PiecewiseDrag([(0, 0.15), ([1, 2], 0.03)])``,
    or by name. Any speed or value can be swept.

    Parameters
    ----------
    speed_0 : 0 to 10000 m/s, default 0
        Hand speed at this knot.
    value_0 : 0 to 10000, default 0
        The factor at this knot.
    speed_1 : 0 to 10000 m/s, default 0
        Hand speed at this knot.
    value_1 : 0 to 10000, default 0
        The factor at this knot.
    speed_2 : 0 to 10000 m/s, default 0
        Hand speed at this knot.
    value_2 : 0 to 10000, default 0
        The factor at this knot.
    speed_3 : 0 to 10000 m/s, default 0
        Hand speed at this knot.
    value_3 : 0 to 10000, default 0
        The factor at this knot.
    speed_4 : 0 to 10000 m/s, default 0
        Hand speed at this knot.
    value_4 : 0 to 10000, default 0
        The factor at this knot.
    speed_5 : 0 to 10000 m/s, default 0
        Hand speed at this knot.
    value_5 : 0 to 10000, default 0
        The factor at this knot.
    speed_6 : 0 to 10000 m/s, default 0
        Hand speed at this knot.
    value_6 : 0 to 10000, default 0
        The factor at this knot.
    speed_7 : 0 to 10000 m/s, default 0
        Hand speed at this knot.
    value_7 : 0 to 10000, default 0
        The factor at this knot."""

    speed_0: Any
    value_0: Any
    speed_1: Any
    value_1: Any
    speed_2: Any
    value_2: Any
    speed_3: Any
    value_3: Any
    speed_4: Any
    value_4: Any
    speed_5: Any
    value_5: Any
    speed_6: Any
    value_6: Any
    speed_7: Any
    value_7: Any

    def __init__(
        self,
        knots: Iterable[tuple[ArrayLike, ArrayLike]] = ...,
        /,
        *,
        speed_0: Sweepable = 0.0,
        value_0: Sweepable = 0.0,
        speed_1: Sweepable = 0.0,
        value_1: Sweepable = 0.0,
        speed_2: Sweepable = 0.0,
        value_2: Sweepable = 0.0,
        speed_3: Sweepable = 0.0,
        value_3: Sweepable = 0.0,
        speed_4: Sweepable = 0.0,
        value_4: Sweepable = 0.0,
        speed_5: Sweepable = 0.0,
        value_5: Sweepable = 0.0,
        speed_6: Sweepable = 0.0,
        value_6: Sweepable = 0.0,
        speed_7: Sweepable = 0.0,
        value_7: Sweepable = 0.0,
    ) -> None: ...
    @functools.cached_property
    def _count(self) -> int: ...
    def _validate(self) -> None: ...
    @property
    def values(self) -> dict[str, Value]: ...
    def choices(self) -> dict[str, float]: ...
    def _factor(self, speed: Floats, p: dict[str, Any]) -> Any: ...
    def csharp(self) -> str: ...

CURVES: dict[str, Any]
