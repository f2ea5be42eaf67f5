"""What a law's class declares: its parameters, its state and its histories."""

import math
import numbers
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from locotune.laws.source import LawError
from locotune.laws.tree import Constant, Type
from locotune.laws.values import quat, vec2, vec3

LONGEST_HISTORY = 64

Held = TypeVar("Held", bound=float | vec2 | vec3 | quat)


def as_constant(value: object, name: str | None = None) -> Constant | None:
    """A Python value as one of the language's, if it is one."""
    if isinstance(value, bool | np.bool_):
        return Constant(Type.BOOL, bool(value), name)
    if isinstance(value, numbers.Real):
        return Constant(Type.NUMBER, float(value), name)
    if isinstance(value, vec2 | vec3 | quat):
        return Constant(Type(type(value).__name__), value, name)
    return None


def _start(value: object, owner: str) -> Constant:
    if (start := as_constant(value)) is None:
        raise LawError(
            f"{owner} cannot hold {value!r:.60}. Give a number, True or False, or a value of "
            "locotune.maths such as vec3(0, 0, 0)."
        )
    return start


class Param:
    """A number of a law that can be swept and tuned. With True or False, it is a switch.

    Parameters
    ----------
    default
        Its value unless one is given.
    unit
        Such as "m/s". It labels results and plots.
    doc
        What it does, for `help` and the exported script's tooltip.
    usual
        The lowest and highest values that are worth searching.
    low, high
        Values outside these are refused.
    """

    def __init__(
        self,
        default: float,
        unit: str = "1",
        doc: str = "",
        *,
        usual: tuple[float, float] | None = None,
        low: float = -math.inf,
        high: float = math.inf,
    ) -> None:
        given = as_constant(default)
        if given is None or given.type not in (Type.NUMBER, Type.BOOL):
            raise LawError(
                f"a Param's default must be one number, True or False, not {default!r:.60}. "
                "For a vector, make a Param for each axis."
            )
        if not (isinstance(unit, str) and isinstance(doc, str)):
            raise LawError('a Param\'s unit and doc are text, as in Param(60, "1/s", "The gain.").')
        self.type, self.default = given.type, given.value
        self.unit, self.doc, self.usual = unit or "1", doc, usual
        self.low, self.high = (0.0, 1.0) if self.type is Type.BOOL else (low, high)
        if not self.low <= self.default <= self.high:
            raise LawError(f"a Param's default is {default}, but it must be from {low} to {high}.")
        if usual is not None and not (
            np.shape(usual) == (2,)
            and low <= usual[0] < usual[1] <= high
            and np.isfinite(usual).all()
        ):
            raise LawError(
                f"usual is {usual!r}, but it must be a lower and a higher finite number within "
                "the Param's limits, such as (5, 200)."
            )

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if instance is None:
            return self
        # Python then asks the model's __getattr__, which has the value that it was given.
        raise AttributeError(self.name)

    def __repr__(self) -> str:
        return f"Param({self.default!r}, {self.unit!r})"


class State(Generic[Held]):
    """A value that a law keeps from one step to the next.

    It goes back to `start` at the start, and after lost tracking.
    """

    def __init__(self, start: Held) -> None:
        self.start = _start(start, "a State")

    if TYPE_CHECKING:

        def __get__(self, instance: object, owner: type | None = None) -> Held: ...
        def __set__(self, instance: object, value: Held) -> None: ...


class History(Generic[Held]):
    """The last `size` values that a law pushed, newest first.

    ``self.past.push(value)`` adds one, ``self.past[0]`` is the newest, and ``len(self.past)`` is
    how many there are. A place that has not been filled holds `start`. It is emptied at the start,
    and after lost tracking.
    """

    def __init__(self, start: Held, size: int) -> None:
        self.start = _start(start, "a History")
        if not isinstance(size, numbers.Integral) or not 1 <= size <= LONGEST_HISTORY:
            raise LawError(
                f"a History's size is {size!r}, but it must be a whole number from 1 to "
                f"{LONGEST_HISTORY}."
            )
        self.size: int = int(size)
        self._pushed: list[Held] = []

    def push(self, value: Held) -> None:
        """Add a value as the newest. If the history is full, the oldest is dropped."""
        self._pushed = [value, *self._pushed[: self.size - 1]]

    def __getitem__(self, age: float) -> Held:
        place = int(min(age, self.size - 1)) if age > 0 else 0
        start: Held = self.start.value
        return self._pushed[place] if place < len(self._pushed) else start

    def __len__(self) -> int:
        return len(self._pushed)

    def __iter__(self) -> Iterator[Held]:
        age = 0
        while age < len(self):  # it sees what the loop's own body pushes, as the interpreter does
            yield self[age]
            age += 1
