"""Vectors and quaternions in plain float64, for laws that run as Python."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Self, overload


class _Axis:
    def __init__(self, place: int) -> None:
        self._place = place

    def __get__(self, value: "Axes", owner: type | None = None) -> float:
        return self if value is None else value[self._place]

    def __set__(self, value: "Axes", number: float) -> None:
        if value.write_back is None:
            raise AttributeError(f"{value!r} cannot change. Make a new one.")
        numbers = list(value)
        numbers[self._place] = number
        value.write_back(type(value)(*numbers))


class Axes:
    """A value of a few named numbers. Like a number, it never changes."""

    __array_ufunc__ = None  # or a NumPy scalar times one of these would give an array
    axes: ClassVar[str]
    x, y = _Axis(0), _Axis(1)
    # Set on the copy that `hand.velocity` gives, so that `hand.velocity.y = 0` reaches the hand.
    write_back: Callable[[Any], None] | None = None

    def __init__(self, *numbers: float) -> None:
        self._numbers = tuple(map(float, numbers))

    def _each(self, function: Callable[[float, float], float], other: Any) -> Self:
        if isinstance(other, Axes):
            if other.axes != self.axes:
                raise TypeError(f"{self!r} and {other!r} have different axes.")
            return type(self)(*map(function, self, other))
        return type(self)(*(function(number, other) for number in self))

    def __add__(self, other: Self) -> Self:
        return self._each(operator.add, other) if isinstance(other, Axes) else NotImplemented

    def __sub__(self, other: Self) -> Self:
        return self._each(operator.sub, other) if isinstance(other, Axes) else NotImplemented

    def __mul__(self, other: Self | float) -> Self:
        return self._each(operator.mul, other)

    def __rmul__(self, other: float) -> Self:
        return self._each(operator.mul, other)

    def __truediv__(self, other: Self | float) -> Self:
        return self._each(divide, other)

    def __neg__(self) -> Self:
        return -1 * self

    def __pos__(self) -> Self:
        return self

    def __abs__(self) -> Self:
        return type(self)(*map(abs, self))

    def __iter__(self) -> Iterator[float]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, axis: int) -> float:
        return self._numbers[axis]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Axes) and (self.axes, *self) == (other.axes, *other)

    def __hash__(self) -> int:
        return hash(self._numbers)

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self._numbers}"


class vec2(Axes):
    """A 2D vector. ``*`` and ``/`` between two vectors act on each axis."""

    axes = "xy"

    def __init__(self, x: float, y: float) -> None:
        super().__init__(x, y)


class vec3(Axes):
    """A 3D vector. ``*`` and ``/`` between two vectors act on each axis."""

    axes = "xyz"
    z = _Axis(2)

    def __init__(self, x: float, y: float, z: float) -> None:
        super().__init__(x, y, z)


class quat(Axes):
    """A rotation; quat(0, 0, 0, 1) is none. ``a * b`` is b and then a, and ``a * v`` turns v."""

    axes = "xyzw"
    z, w = _Axis(2), _Axis(3)

    def __init__(self, x: float, y: float, z: float, w: float) -> None:
        super().__init__(x, y, z, w)

    @overload  # type: ignore[override]
    def __mul__(self, other: "quat | float") -> "quat": ...
    @overload
    def __mul__(self, other: vec3) -> vec3: ...
    def __mul__(self, other: "quat | vec3 | float") -> "quat | vec3":
        axis = vec3(self.x, self.y, self.z)
        if isinstance(other, vec3):
            twist = 2 * cross(axis, other)
            return other + self.w * twist + cross(axis, twist)
        if not isinstance(other, quat):
            return other * self
        theirs = vec3(other.x, other.y, other.z)
        x, y, z = self.w * theirs + other.w * axis + cross(axis, theirs)
        return quat(x, y, z, self.w * other.w - sum(axis * theirs))


def cross(a: vec3, b: vec3) -> vec3:
    """The cross product."""
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


def divide(a: float, b: float) -> float:
    """As a processor divides: by zero gives infinity or NaN."""
    return a / b if b else a * float("inf")
