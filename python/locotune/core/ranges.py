"""A span of values for a parameter, for the verbs that search."""

import math
import numbers
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def as_number(value: Any, label: str) -> float:
    """A real number, which may be an array without dimensions, such as one value of a result."""
    number = value.item() if getattr(value, "shape", None) == () else value
    if not isinstance(number, numbers.Real):
        raise TypeError(f"{label} must be a number, not {value!r:.60}.")
    return float(number)


def clipped(values: ArrayLike, low: float, high: float) -> NDArray[np.float64]:
    """np.clip, without the checks that cost a search's small arrays more than the work does."""
    return np.asarray(np.minimum(np.maximum(values, low), high))


@dataclass(frozen=True, repr=False)
class Range:
    """Any value from `low` to `high`, for `tune`, `pareto`, `sample`, `sensitivity` and `fit`.

    It goes wherever a number can be swept: in a model, a scene, a drag curve or a scripted input.
    With `log`, each doubling gets the same share of the search, which suits a gain.
    """

    low: float
    high: float
    _: KW_ONLY
    log: bool = False

    def __post_init__(self) -> None:
        for name in ("low", "high"):
            object.__setattr__(self, name, as_number(getattr(self, name), f"Range: {name}"))
        if not isinstance(self.log, bool | np.bool_):
            raise TypeError(f"Range: log must be True or False, not {self.log!r:.60}.")
        if not math.isfinite(self.high - self.low):
            raise ValueError(f"{self} cannot be searched. Give it two finite ends.")
        if self.low >= self.high:
            raise ValueError(f"{self} is empty. Put the lower end first, or give a plain number.")
        if self.log and self.low <= 0:
            raise ValueError(f"{self} needs a positive lower end. Raise it, or leave out log.")

    def at(self, share: ArrayLike) -> NDArray[np.float64]:
        """The value at each share of the way, from 0 to 1. The ends are exact."""
        s = clipped(np.asarray(share, np.float64), 0, 1)
        low, high = self.low, self.high
        values = low ** (1 - s) * high**s if self.log else low * (1 - s) + high * s
        return clipped(values, low, high)

    def share(self, value: ArrayLike) -> NDArray[np.float64]:
        """The inverse of `at`."""
        scale: Any = np.log if self.log else np.asarray
        low, high = scale(self.low), scale(self.high)
        return np.asarray((scale(np.clip(value, self.low, self.high)) - low) / (high - low))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[np.float64]:
        # So a check that is written for swept values holds for both ends of a range.
        return np.array([self.low, self.high], dtype)

    def __repr__(self) -> str:
        return f"Range({self.low:.10g}, {self.high:.10g}{', log=True' if self.log else ''})"


def log_range(low: float, high: float) -> Range:
    return Range(low, high, log=True)
