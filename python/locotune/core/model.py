"""The model protocol: all that the verbs ask of a model. docs/new-model.md walks through it."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from locotune.core.clock import Clock
from locotune.core.component import Component
from locotune.core.demands import Demand
from locotune.core.engine import Metric, Stepper, Trace
from locotune.core.loops import Loop
from locotune.core.parameters import DEFINED, Floats, Parameter, Parameterized, Value
from locotune.core.ranges import Range
from locotune.core.replay import Replayer
from locotune.core.traps import Case, Finding

if TYPE_CHECKING:
    from locotune.core.drawing import Drawing

Tables = dict[str, NDArray[Any]]
Limits = dict[Any, tuple[float | None, float | None]]

MODELS: dict[str, type["Model"]] = {}  # those that the package lists

_MOST_GUESSED = 6
_Kind = TypeVar("_Kind", bound=type["Model"])


class Feed(ABC):
    """A model's checked input. Its methods get one value for each of its own parameters and each
    of the clock's, but for those that the stepper takes itself. All sets that have those
    values in common share what it builds."""

    origin: str
    parameters: Mapping[str, Parameter] = {}
    values: Mapping[str, Value] = {}
    traces: Sequence[Trace] = ()
    # The stepper's parameters of kind LT_CHOICE that it sets, and what else of the model shapes
    # its tables.
    choices: Mapping[str, float] = {}

    @abstractmethod
    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        """The stepper's input tables. One that is left out has no rows."""

    @abstractmethod
    def clock(self, values: Mapping[str, float]) -> Clock:
        """The run's steps."""

    def stackable(self) -> dict[str, int | None]:
        """The swept parameters of which `tables` takes many values at once, as arrays of one
        length. Each table that they change then has a leading axis, with a version for each value.
        With each name goes about how many rows such a version has, or None for one each step."""
        return {}

    def times(self, values: Mapping[str, float]) -> Floats:
        """The time of each row of a trace."""
        return self.clock(values).step_times()

    def traced(self, values: Mapping[str, float]) -> Sequence[NDArray[Any]]:
        """The input at each row, as one (rows, width) array for each of `traces`."""
        return []

    def unwritten(self, tables: Tables) -> slice | NDArray[np.bool_]:
        """The rows of a trace that the stepper may leave out. They are made NaN beforehand."""
        return slice(None)

    def explain(self, reason: str, values: Mapping[str, float]) -> str:
        """Put a stepper's reason for refusing a set into the user's terms."""
        return reason


class Model(Parameterized, ABC):
    """The base of all models. Their parameters and metrics come from their C stepper.

    A model is frozen: `replace` makes a changed copy, and `at` gives it at one set of a result.
    Most other methods are the questions that the verbs ask. A new model must write only `feed`,
    since the rest have plain defaults. docs/new-model.md works through one.
    """

    metrics: ClassVar[Mapping[str, Metric]]
    stepper: ClassVar[Stepper]
    _owners: ClassVar[tuple[str, ...]]  # prefixes of the stepper's parameters that an option holds
    # A vector pays for every branch that any of its sets takes, so sets run in the order of the
    # parameter that does most to decide where a body is.
    sort_by: ClassVar[str | None] = None
    usual_objective: ClassVar[str | None] = None  # the metric to minimise if none is named
    input_free: ClassVar[tuple[str, ...]] = ()  # the metrics that ignore the input
    state_kind: ClassVar[type | None] = None  # of its `initial=`
    clash_prefix: ClassVar[str] = "own_"  # labels a parameter whose name `simulate` needs itself

    def __init_subclass__(cls, stepper: str | None = None, owners: tuple[str, ...] = ()) -> None:
        super().__init_subclass__()
        if "_feed" in vars(cls):  # the name that the first release asked for
            cls.feed = vars(cls)["_feed"]  # type: ignore[method-assign]
        if stepper is not None:
            cls.stepper, cls._owners = Stepper(stepper), owners
            cls.metrics = cls.stepper.metrics
            own = (p for p in cls.stepper.parameters if not p.name.startswith(owners))
            cls.declare(*(p for p in own if p.kind != "choice"))
            register(cls)

    @abstractmethod
    def feed(self, input: Any) -> Feed:
        """Check the input, and return a `Feed` for it. None stands for the model's own example."""

    def at(self, point: xr.Dataset | xr.DataArray | Mapping[str, Any]) -> Self:
        """The model at one set of a result, such as ``model.at(front.isel(set=3))``.

        Each parameter that is swept or a range takes its value there, those of a scene or a drag
        curve included.
        """
        known: Mapping[Any, Any] = point.coords if isinstance(point, xr.DataArray) else point
        values = {}
        for prefix, part in self.parts().items():
            for name in (prefix + own for own in part.swept_names()):
                label = self.clash_prefix + name if self.clash_prefix + name in known else name
                if label not in known or np.size(known[label]) != 1:
                    raise ValueError(
                        f"the point needs one value of {name}. Choose one set with .isel or .sel."
                    )
                values[name] = np.asarray(known[label]).item()
        return self.with_values(values)

    def options(self) -> dict[str, Any]:
        names = self.__signature__.parameters
        return {name: vars(self)[name] for name in names if name not in self.parameters}

    def parts(self) -> dict[str, Parameterized]:
        """The model and the objects that it was given, by the prefix of their parameters."""
        given = self.options().items()
        return {"": self} | {f"{k}_": v for k, v in given if isinstance(v, Parameterized)}

    def all_values(self) -> dict[str, Value]:
        """The value of every parameter, its own and its parts', named as in a result."""
        parts = self.parts().items()
        return {k: v for prefix, part in parts for k, v in part.under_prefix(prefix)[1].items()}

    def with_values(self, values: Mapping[str, Any]) -> Self:
        """A copy with those of these values that are its own, named as in a result."""
        changes: dict[str, Any] = {}
        for prefix, part in self.parts().items():
            own = {name: values[prefix + name] for name in part.values if prefix + name in values}
            changes |= {prefix.rstrip("_"): part.replace(**own)} if prefix and own else own
        return self.replace(**changes)

    def _keep(self, name: str, value: object, kind: Any, example: str) -> None:
        if not isinstance(value, kind):
            raise TypeError(
                f"{type(self).__name__}: {name} must be an object such as {example}, "
                f"not {value!r:.60}."
            )
        self.__dict__[name] = value

    def owned_parts(self) -> dict[str, Parameterized]:
        """The objects whose parameters are the stepper's too, by their prefix there."""
        return {prefix: part for prefix, part in self.parts().items() if prefix in self._owners}

    def choices(self) -> dict[str, float]:
        """The stepper's parameters of kind LT_CHOICE."""
        return {}

    def lacks(self, output: str) -> str | None:
        """What this model would need for a metric or trace that it cannot give."""
        return None

    def parts_for(self, metric: str) -> int:
        """The parts of the stepper that must run together for a metric."""
        return self.metrics[metric].parts

    def used(self, input: Any) -> str | None:
        """What it reads of a recording, in words, where it has a choice."""
        return None

    def brief_input(self) -> Any:
        """The cheapest input on which to take the metrics that ignore it."""
        return None

    @classmethod
    def option_kinds(cls) -> dict[str, dict[str, Any]]:
        """For each option that is an object, the classes that the command line offers by name.
        The first is for settings that name none."""
        return {}

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]:
        """The parameters that people tune, and ranges that suit them."""
        spans = ((p.name, p.around(p.default, 3)) for p in cls.parameters.values())
        return dict([(name, span) for name, span in spans if span][:_MOST_GUESSED])

    @classmethod
    def ranges_for(cls, metrics: Collection[str]) -> dict[str, Range]:
        """Those of the usual ranges that bear on these metrics."""
        return cls.usual_ranges()

    @classmethod
    def usual_limits(cls, searched: Collection[str], overshoot: Any = None) -> Limits:
        """What a search of these parameters should be subject to, unless it is told otherwise.
        `overshoot` is the user's own (low, high) for that metric."""
        return {}

    def sane_limits(self) -> dict[str, tuple[float | None, float | None, str]]:
        """For a metric: the low and high past which a run is no answer, and what it then does."""
        return {}

    @classmethod
    def timed_names(cls) -> list[str]:
        """The parameters whose effect depends on the rate, named as in a sweep."""
        return list(cls.usual_ranges())

    def retime_factor(self, rate: float, to: float) -> float:
        """By how much one of those may have to change. A speed is off by a few steps' worth."""
        return 1.25

    def demands(self) -> tuple[Demand, ...]:
        """What `recommend` is to meet; nothing if it does not apply."""
        return ()

    def trial(self, rate: Any, threads: int | None) -> xr.Dataset:
        """For each set, what the demands name besides metrics."""
        return xr.Dataset()

    def traps(self, case: Case) -> Iterable[Finding]:
        """The known traps that this case falls into."""
        return ()

    def loop(self, values: Mapping[str, Any], rate: Any, part: str) -> Loop | None:
        """Its "position" or "rotation" as a linear loop, at values that may be arrays of sets."""
        return None

    def replayer(self) -> Replayer:
        """Its log's columns, and how to run it from a log."""
        return Replayer(self)

    @classmethod
    def drawing(cls, world: Any) -> "Drawing":
        """How to draw its runs. `world` is such a model, or only its scene."""
        from locotune.core.drawing import Drawing

        return Drawing(world)

    def component(self, engine: str) -> Component | None:
        """Its script for an engine such as "unity"; None if it has none."""
        return None

    def in_inspector(self, name: str, value: Any) -> dict[str, Any]:
        """What to type into a game's inspector for one parameter or option, by the labels there."""
        return {name.replace("_", " ").title(): value}


def register(kind: _Kind) -> _Kind:
    """List a model in the package's help and manual."""
    MODELS[kind.__name__] = kind
    return kind


def all_models() -> dict[str, type[Model]]:
    """`MODELS`, complete even in a program that has imported only a part of the package."""
    importlib.import_module("locotune._public")
    return MODELS


def model_named(name: str) -> type[Model] | None:
    """One of the package's models, or else the latest subclass of that name."""
    kind = all_models().get(name) or DEFINED.get(name)
    return kind if kind is not None and issubclass(kind, Model) else None


def example_call() -> str:
    """A model for messages to offer."""
    kinds = all_models().items()
    return f"{next(name for name, kind in kinds if kind.usual_objective and kind.state_kind)}()"


def require_model(model: object, verb: str) -> None:
    if not isinstance(model, Model):
        found = (
            f"the class; call it: {model.__name__}()"
            if isinstance(model, type)
            else type(model).__name__
        )
        raise TypeError(f"{verb} takes a model first, such as {example_call()}, not {found}.")
