"""What models take as `initial=`."""

import dataclasses
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

from locotune.core.errors import suggestion
from locotune.core.parameters import as_floats


@dataclasses.dataclass(frozen=True)
class State:
    """The base of each family's own."""


_State = TypeVar("_State", bound=State)


def freeze(state: object, name: str, size: int) -> None:
    """Check a vector field, and store it as a tuple so that the state compares by value."""
    value = getattr(state, name)
    if value is None and name in ("position", "rotation"):
        return
    numbers = as_floats(value, f"initial {name}")
    if numbers.shape != (size,) or not (np.abs(numbers) <= 1e9).all():
        raise ValueError(
            f"initial {name} is {value!r:.80}, but it must be {size} numbers within 1e9."
        )
    if name == "rotation" and np.linalg.norm(numbers) == 0:
        raise ValueError("initial rotation is zero. No rotation is (0, 0, 0, 1).")
    object.__setattr__(state, name, tuple(numbers.tolist()))


def as_state(initial: _State | Mapping[str, Any] | None, kind: type[_State]) -> _State | None:
    if initial is None or isinstance(initial, kind):
        return initial
    if not isinstance(initial, Mapping):
        raise TypeError(
            f"initial must be a {kind.__name__} or a dict of its fields, "
            f"not {type(initial).__name__}."
        )
    fields = [field.name for field in dataclasses.fields(kind)]
    for name in initial:
        if name not in fields:
            raise ValueError(f"initial has no field {name!r}. {suggestion(name, fields)}")
    return kind(**initial)
