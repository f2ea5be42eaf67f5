"""What `sweep` and `simulate` need from a model."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from locotune.core.clock import Clock
from locotune.core.engine import Metric, Stepper, Trace
from locotune.core.parameters import Floats, Parameter, Parameterized, Value

Tables = dict[str, NDArray[Any]]

MODELS: dict[str, type["Model"]] = {}


class Feed(ABC):
    """A model's checked input. Its methods get one value for each of its own parameters and each
    of the clock's, but for those that the stepper takes itself. All sets that have those
    values in common share what it builds."""

    origin: str
    parameters: Mapping[str, Parameter] = {}
    values: Mapping[str, Value] = {}
    traces: ClassVar[Sequence[Trace]] = ()
    choices: Mapping[str, float] = {}  # the stepper's parameters of kind LT_CHOICE that it sets

    @abstractmethod
    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        """The stepper's input tables. One that is left out has no rows."""

    @abstractmethod
    def clock(self, values: Mapping[str, float]) -> Clock:
        """The run's steps."""

    def times(self, values: Mapping[str, float]) -> Floats:
        """The time of each row of a trace."""
        return self.clock(values).step_times()

    def traced(self, values: Mapping[str, float]) -> Sequence[NDArray[Any]]:
        """The input at each row, as one (rows, width) array for each of `traces`."""
        return []

    def explain(self, reason: str, values: Mapping[str, float]) -> str:
        """Put a stepper's reason for refusing a set into the user's terms."""
        return reason


class Model(Parameterized, ABC):
    """The base of all models. Their parameters and metrics come from their C stepper."""

    metrics: ClassVar[Mapping[str, Metric]]
    stepper: ClassVar[Stepper]
    _owners: ClassVar[tuple[str, ...]]  # prefixes of the stepper's parameters that an option holds
    # A vector pays for every branch that any of its sets takes, so sets run in the order of the
    # parameter that does most to decide where a body is.
    sort_by: ClassVar[str | None] = None

    def __init_subclass__(cls, stepper: str | None = None, owners: tuple[str, ...] = ()) -> None:
        if "_feed" in vars(cls):  # the name that the first release asked for
            cls.feed = vars(cls)["_feed"]  # type: ignore[method-assign]
        if stepper is not None:
            cls.stepper, cls._owners = Stepper(stepper), owners
            cls.metrics = cls.stepper.metrics
            own = (p for p in cls.stepper.parameters if not p.name.startswith(owners))
            cls._declare(*(p for p in own if p.kind != "choice"))
            MODELS[cls.__name__] = cls

    @abstractmethod
    def feed(self, input: Any) -> Feed:
        """Check the input; None stands for the model's own example."""

    def at(self, point: xr.Dataset | xr.DataArray | Mapping[str, Any]) -> Self:
        """The model at one set of a result, such as ``model.at(front.isel(set=3))``.

        Each parameter that is swept or a range takes its value there, those of a scene or a drag
        curve included.
        """
        known: Mapping[Any, Any] = point.coords if isinstance(point, xr.DataArray) else point
        values = {}
        for prefix, part in self.parts().items():
            for name in (prefix + own for own in part.swept_names()):
                if name not in known or np.size(known[name]) != 1:
                    raise ValueError(
                        f"the point needs one value of {name}. Choose one set with .isel or .sel."
                    )
                values[name] = np.asarray(known[name]).item()
        return self.with_values(values)

    def options(self) -> dict[str, Any]:
        names = self.__signature__.parameters
        return {name: vars(self)[name] for name in names if name not in self.parameters}

    def parts(self) -> dict[str, Parameterized]:
        """The model and the objects that it was given, by the prefix of their parameters."""
        given = self.options().items()
        return {"": self} | {f"{k}_": v for k, v in given if isinstance(v, Parameterized)}

    def with_values(self, values: Mapping[str, Any]) -> Self:
        """A copy with those of these values that are its own, named as in a result."""
        changes: dict[str, Any] = {}
        for prefix, part in self.parts().items():
            own = {name: values[prefix + name] for name in part.values if prefix + name in values}
            changes |= {prefix[:-1]: part.replace(**own)} if prefix and own else own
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


def require_model(model: object, verb: str) -> None:
    if not isinstance(model, Model):
        found = (
            f"the class; call it: {model.__name__}()"
            if isinstance(model, type)
            else type(model).__name__
        )
        raise TypeError(f"{verb} takes a model first, such as PDHand(), not {found}.")
