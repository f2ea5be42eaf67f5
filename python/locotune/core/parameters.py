"""Named, checked numbers that can be swept, and the frozen objects that hold them."""

import functools
import inspect
import math
import textwrap
import weakref
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, NamedTuple, NoReturn, Self

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from locotune.core import display
from locotune.core.errors import suggestion
from locotune.core.ranges import Range

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Sweepable = ArrayLike | Range
Value = float | Floats | xr.DataArray | Range


class Parameter(NamedTuple):
    name: str
    unit: str
    default: float
    low: float
    high: float
    doc: str
    kind: str = "real"  # or "whole", "switch", or "choice" for one that a class sets itself
    parts: int = 0  # of its stepper, as bits

    @property
    def limits(self) -> str:
        if self.kind == "switch":
            return "True or False"
        return f"{self.low:g} to {self.high:g}" + ("" if self.unit == "1" else f" {self.unit}")

    @property
    def shown_default(self) -> str:
        return str(bool(self.default)) if self.kind == "switch" else f"{self.default:.6g}"

    def typed(self, number: float) -> float:
        """A number as users would write it: a bool for a switch, an int for a count."""
        if self.kind == "real":
            return float(number)
        return bool(number) if self.kind == "switch" else int(number)

    def around(self, value: float, factor: float) -> Range | None:
        """From a value over `factor` to it times `factor`, within the limits."""
        if self.kind == "switch" or value == 0 or not math.isfinite(value):
            return None
        low, high = sorted(float(f"{end:.3g}") for end in (value / factor, value * factor))
        if self.kind == "whole":
            low, high = math.ceil(low), math.ceil(high)
        low, high = max(low, self.low), min(high, self.high)
        return Range(low, high, log=low > 0) if low < high else None

    def check(self, value: object, owner: str) -> Value:
        """Return a scalar, a range, or a read-only float64 copy of an array."""
        if type(value) is int and abs(value) < 2**53:
            value = float(value)
        if isinstance(value, float) and self.kind == "real" and self.low <= value <= self.high:
            return float(value)
        label = f"{owner}: {self.name}"
        if isinstance(value, Range):
            for end in ("low", "high"):
                self._check_range(np.array(getattr(value, end)), f"{label}'s {end} end")
            return value
        numbers = as_floats(value, label).copy()
        labelled = isinstance(value, xr.DataArray)
        if numbers.ndim > 1 and not labelled:
            raise ValueError(
                f"{label} has shape {numbers.shape}, but a plain array must be 1-D. Give each "
                "parameter its own 1-D axis, or name the dimensions with an xarray.DataArray."
            )
        if numbers.size == 0:
            raise ValueError(f"{label} is empty. Give at least one value.")
        self._check_range(numbers, label)
        if numbers.ndim == 0:
            return self.typed(numbers.item())
        numbers.flags.writeable = False
        return value.copy(data=numbers) if isinstance(value, xr.DataArray) else numbers

    def check_scalar(self, value: object, owner: str) -> float:
        checked = self.check(value, owner)
        if isinstance(checked, np.ndarray | xr.DataArray | Range):
            found = "a range" if isinstance(checked, Range) else "an array"
            raise TypeError(f"{owner}: {self.name} must be one number, not {found}.")
        return checked

    def _check_range(self, numbers: Floats, label: str) -> None:
        valid = (numbers >= self.low) & (numbers <= self.high)
        if self.kind != "real":
            valid &= numbers == np.round(numbers)
        if valid.all():
            return
        index = np.unravel_index(np.argmin(valid), numbers.shape)
        where = f"[{', '.join(map(str, index))}]" if index else ""
        found = "NaN" if math.isnan(numbers[index]) else f"{numbers[index]:.10g}"
        rule = {"real": "from ", "whole": "a whole number from ", "switch": ""}[self.kind]
        raise ValueError(f"{label}{where} is {found}, but it must be {rule}{self.limits}.")


def as_floats(value: object, label: str) -> Floats:
    """Any real scalar or array as native float64, with NaN where it is masked."""
    if isinstance(value, Range):
        raise TypeError(f"{label} must be a number or an array of numbers, not {value}.")
    if isinstance(value, list | tuple) and value and isinstance(value[0], Range):
        raise TypeError(f"{label} takes one Range, not a list of them.")
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{label} has rows of different lengths.") from None
    if array.dtype.kind not in "biuf":
        found = f"an array of {array.dtype}" if array.ndim else f"{value!r:.60}"
        raise TypeError(f"{label} must be a number or an array of numbers, not {found}.")
    floats = np.require(array, np.float64, "A")
    if isinstance(value, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(value), np.nan, floats)
    return floats


def as_rows(rows: Iterable[Iterable[Any]], width: int) -> Floats:
    """Rows of numbers as one array. If some are a stack's arrays, it has their axis first."""
    numbers = [number for row in rows for number in row]
    sizes = [number.size for number in numbers if isinstance(number, np.ndarray)]
    if not sizes:
        return np.array(numbers, np.float64).reshape(-1, width)
    stack = np.empty((max(sizes), len(numbers)))
    for i, number in enumerate(numbers):
        stack[:, i] = np.ravel(number)
    return stack.reshape(len(stack), -1, width)


def is_swept(value: Value) -> bool:
    return isinstance(value, np.ndarray | xr.DataArray | Range)


def labelled_value(value: Value, name: str) -> xr.DataArray:
    return value if isinstance(value, xr.DataArray) else xr.DataArray(np.array(value), dims=name)


def _same(a: Value, b: Value) -> bool:
    if isinstance(a, Range) or isinstance(b, Range):
        return type(a) is type(b) and bool(a == b)
    if isinstance(a, xr.DataArray) or isinstance(b, xr.DataArray):
        return isinstance(a, xr.DataArray) and isinstance(b, xr.DataArray) and a.equals(b)
    return np.array_equal(a, b)


def _show(value: Value) -> str:
    if not isinstance(value, np.ndarray | xr.DataArray):
        return repr(value)
    over = f" over {', '.join(map(str, value.dims))}" if isinstance(value, xr.DataArray) else ""
    return f"<{value.size} values{over}, {float(value.min()):g} to {float(value.max()):g}>"


def is_built_in(cls: type) -> bool:
    return cls.__module__.startswith("locotune.")


def _rebuild(cls: type["Parameterized"], arguments: dict[str, Any]) -> "Parameterized":
    return cls(**arguments)


# Every class by its name, the latest of each, so that a file can name one that a user has defined.
DEFINED: "weakref.WeakValueDictionary[str, type[Parameterized]]" = weakref.WeakValueDictionary()


class Parameterized:
    """A frozen set of keyword parameters that compares by value."""

    parameters: ClassVar[Mapping[str, Parameter]] = {}
    __signature__: ClassVar[inspect.Signature]
    given: dict[str, Value]
    _is_stack = False  # its arrays are paired, and stand for so many fixed objects

    def __init_subclass__(cls, parameters: tuple[Parameter, ...] = ()) -> None:
        # The package is imported lazily, so its classes may come after a user's of the same name.
        if cls.__name__ not in DEFINED or not is_built_in(cls):
            DEFINED[cls.__name__] = cls
        if parameters:
            cls.declare(*parameters)

    @classmethod
    def declare(cls, *parameters: Parameter) -> None:
        """Give a class its parameters, and the signature and docstring that follow from them."""
        cls.parameters = {parameter.name: parameter for parameter in parameters}
        keyword = inspect.Parameter.KEYWORD_ONLY
        options = [
            p for p in inspect.signature(cls.__init__).parameters.values() if p.kind is keyword
        ]
        numbers = [
            inspect.Parameter(p.name, keyword, default=p.typed(p.default)) for p in parameters
        ]
        cls.__signature__ = inspect.Signature(numbers + options)
        entries = [
            f"{p.name} : {p.limits}, default {p.shown_default}\n    {p.doc}" for p in parameters
        ]
        if options:
            entries.append(inspect.cleandoc(cls.__init__.__doc__ or ""))
        summary = textwrap.dedent("    " + (cls.__doc__ or "")).strip()
        cls.__doc__ = "\n".join([summary, "", "Parameters", "----------", *entries])

    def __init__(self, **values: Sweepable) -> None:
        owner = type(self).__name__
        given = {}
        for name, value in values.items():
            if name not in self.parameters:
                hint = self._hint(name)
                raise TypeError(f"{owner} has no parameter {name!r}. {hint}")
            given[name] = self.parameters[name].check(value, owner)
        self.__dict__["given"] = given
        self._validate()

    def _hint(self, unknown: str) -> str:
        known = inspect.signature(type(self)).parameters
        prefix, _, own = unknown.partition("_")
        if own and prefix in known and prefix not in self.parameters:
            return f"Give {own}= to the object that you pass as {prefix}=."
        return suggestion(unknown, known)

    def _validate(self) -> None:
        """Refuse values that are each in range but do not go together."""

    def arguments(self) -> dict[str, Any]:
        return self.given | self.options()

    def swept_names(self) -> list[str]:
        return [name for name, value in self.given.items() if is_swept(value)]

    def require_fixed(self, needer: str) -> None:
        for name in () if self._is_stack else self.swept_names():
            raise ValueError(f"{type(self).__name__}: {name} is swept, and {needer} one value.")

    def _require_order(self, lower: str, upper: str, strictly: bool) -> None:
        low, high = getattr(self, lower), getattr(self, upper)
        if is_swept(low) and is_swept(high):
            low, high = xr.broadcast(labelled_value(low, lower), labelled_value(high, upper))
        low, high = np.broadcast_arrays(low, high)
        if (wrong := np.asarray(low >= high if strictly else low > high)).any():
            raise ValueError(
                f"{type(self).__name__}: {lower} is {low[wrong][0]:g} where {upper} is "
                f"{high[wrong][0]:g}, but it must be {'less' if strictly else 'no more'}."
            )

    def under_prefix(self, prefix: str) -> tuple[dict[str, Parameter], dict[str, Value]]:
        """The parameters and their values, under the names that they have in an owner's sweep."""
        values = self.values
        parameters = {prefix + name: self.parameters[name] for name in values}
        return parameters, dict(zip(parameters, values.values(), strict=True))

    def fixed_from(self, prefix: str, values: Mapping[str, Any]) -> Self:
        """The object with one value, from an owner's sweep, for each parameter that is swept.
        Or a stack of such objects, if some that are `stackable` have an array of values."""
        changes = {name: values[prefix + name] for name in self.swept_names()}
        if any(isinstance(value, np.ndarray) for value in changes.values()):
            return self._stack(changes)
        return self.replace(**changes) if changes else self

    def _stack(self, changes: Mapping[str, Any]) -> Self:
        """The values were checked as they were swept."""
        typed = {k: v if np.ndim(v) else self.parameters[k].typed(v) for k, v in changes.items()}
        stack = object.__new__(type(self))
        for name, value in vars(self).items():
            if not isinstance(getattr(type(self), name, None), functools.cached_property):
                vars(stack)[name] = value
        vars(stack).update(given=self.given | typed, _is_stack=True)
        return stack

    def stackable(self, prefix: str, rows: int | None = None) -> dict[str, int | None]:
        """For `Feed.stackable`. A count, a switch or a duration changes the size of the tables,
        and a user's class is written for one value at a time."""
        names = self.swept_names() if is_built_in(type(self)) else ()
        return {
            prefix + name: rows
            for name in names
            if self.parameters[name].kind == "real" and name != "duration"
        }

    def options(self) -> dict[str, Any]:
        """The keyword arguments that are not numbers."""
        return {}

    @property
    def values(self) -> dict[str, Value]:
        """Every numeric parameter: first those that were given, in that order, then the rest."""
        rest = {
            name: p.typed(p.default)
            for name, p in self.parameters.items()
            if name not in self.given
        }
        return {name: getattr(self, name) for name in self.given} | rest

    def replace(self, /, **changes: Any) -> Self:
        """A copy with some parameters changed."""
        return type(self)(**(self.arguments() | changes))

    def __getattr__(self, name: str) -> Any:
        if name not in self.parameters:
            hint = "" if name.startswith("_") else " " + suggestion(name, self.parameters)
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}.{hint}")
        parameter = self.parameters[name]
        if (value := self.given.get(name)) is None:
            return parameter.typed(parameter.default)
        return value.copy(deep=False) if isinstance(value, xr.DataArray) else value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.parameters]

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(
            f"{type(self).__name__} is frozen. Use replace({name}=...) for a copy."
        )

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Parameterized) or type(other) is not type(self):
            return NotImplemented
        if other is self:
            return True
        theirs = other.values
        return self.options() == other.options() and all(
            _same(value, theirs[name]) for name, value in self.values.items()
        )

    def __hash__(self) -> int:
        scalars = frozenset(item for item in self.values.items() if not is_swept(item[1]))
        return hash((type(self), scalars))

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (type(self), self.arguments())

    def __repr__(self) -> str:
        defaults = {k: p.default for k, p in inspect.signature(type(self)).parameters.items()}
        shown = [f"{name}={_show(value)}" for name, value in self.given.items()]
        shown += [f"{k}={v!r}" for k, v in self.options().items() if v != defaults.get(k)]
        return f"{type(self).__name__}({', '.join(shown)})"

    def _repr_html_(self) -> str:
        def table(names: Iterable[str]) -> str:
            rows = [("parameter", "value", "unit", "meaning")]
            for name in names:
                value, p = getattr(self, name), self.parameters[name]
                shown = _show(value) if is_swept(value) else display.amount(value)
                rows.append((name, shown, "" if p.unit == "1" else p.unit, p.doc))
            return display.as_html([rows] if rows[1:] else [])

        options = (f"{k}={v!r}" for k, v in self.options().items() if v is not None)
        title = display.as_html([", ".join([type(self).__name__, *options])])
        rest = [name for name in self.values if name not in self.given]
        if not (self.given and rest):
            return title + table(self.values)
        folded = f"<details><summary>{len(rest)} at their defaults</summary>{table(rest)}</details>"
        return title + table(self.given) + folded
