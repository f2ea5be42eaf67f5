"""Scripts that take lists of timed pairs, each number of which is a parameter that can be swept."""

from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from locotune.core.errors import suggestion
from locotune.core.parameters import Floats, Parameter, Parameterized, as_rows

Pairs = Iterable[tuple[ArrayLike, ArrayLike]]

_TIME = Parameter("time", "s", 0, 0, np.inf, "When it happens.")


class TimedList(NamedTuple):
    name: str
    second: Parameter
    suffix: str
    wanted: str

    def names(self, index: int) -> tuple[str, str]:
        return f"{self.name}_{index}_time", f"{self.name}_{index}{self.suffix}"


def values_by_time(name: str, value: Parameter) -> TimedList:
    return TimedList(name, value, "", "(time, value)")


def presses(name: str) -> TimedList:
    return TimedList(name, _TIME, "_hold", "(time, how long it is held)")


class Keyed(Parameterized):
    """The pair `i` of a list `name` becomes `name_i_time`, and `name_i` or `name_i_hold`."""

    _lists: ClassVar[tuple[TimedList, ...]]
    _numbers: ClassVar[tuple[Parameter, ...]]

    def __init__(self, **arguments: Any) -> None:
        owner, rows = type(self).__name__, list(self._numbers)
        known = [each.name for each in self._lists] + [row.name for row in rows]
        for name in arguments:
            if name not in known:
                raise TypeError(f"{owner} has no argument {name!r}. {suggestion(name, known)}")
        for each in self._lists:
            pairs = arguments.pop(each.name, ())
            steady = isinstance(pairs, xr.DataArray) or (
                isinstance(pairs, np.ndarray) and pairs.ndim < 2
            )
            if not each.suffix and (steady or not isinstance(pairs, Iterable)):
                pairs = [(0, pairs)]
            for i, pair in enumerate(pairs if isinstance(pairs, Iterable) else [pairs]):
                if not isinstance(pair, tuple | list | np.ndarray) or len(pair) != 2:
                    raise TypeError(
                        f"{owner}: {each.name} needs {each.wanted} pairs, and {pair!r} is not one."
                    )
                names = each.names(i)
                rows += [_TIME._replace(name=names[0]), each.second._replace(name=names[1])]
                arguments |= zip(names, pair, strict=True)
        self.__dict__["parameters"] = {row.name: row for row in rows}
        super().__init__(**arguments)

    def _nest(self, values: dict[str, Any]) -> dict[str, Any]:
        nested: dict[str, Any] = {}
        for each in self._lists:
            own = [value for name, value in values.items() if name.startswith(f"{each.name}_")]
            nested[each.name] = list(zip(own[::2], own[1::2], strict=True))
        numbers = {row.name for row in self._numbers}
        return nested | {name: value for name, value in values.items() if name in numbers}

    def arguments(self) -> dict[str, Any]:
        return self._nest(self.given)

    def _pairs(self, name: str) -> Floats:
        return as_rows(self.arguments()[name], 2)

    def replace(self, /, **changes: Any) -> Self:
        """A copy with other lists, or other numbers such as `jump_0_time`."""
        lists = {each.name: changes.pop(each.name) for each in self._lists if each.name in changes}
        for name in changes.keys() - self.parameters.keys():
            raise TypeError(
                f"the {type(self).__name__.lower()} has no parameter {name!r}. "
                f"{suggestion(name, self.parameters)}"
            )
        return type(self)(**(self._nest(self.given | changes) | lists))
