"""What `sweep` and `simulate` need from a model."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from numpy.typing import NDArray

from locotune.engine import Metric, Stepper, Trace
from locotune.parameters import Floats, Parameter, Parameterized, Value

Tables = dict[str, NDArray[Any]]

MODELS: dict[str, type["Model"]] = {}


class Feed(ABC):
    """A model's checked input. Its methods get one value for each of its own parameters and each
    of the clock's, but for those that the stepper takes itself. All sets that have those
    values in common share what it builds."""

    origin: str
    parameters: Mapping[str, Parameter]
    values: dict[str, Value]
    traces: ClassVar[Sequence[Trace]]
    choices: Mapping[str, float] = {}  # the stepper's parameters of kind LT_CHOICE that it sets

    @abstractmethod
    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        """The stepper's input tables. One that is left out has no rows."""

    @abstractmethod
    def times(self, values: Mapping[str, float]) -> Floats:
        """The time of each row of a trace."""

    @abstractmethod
    def traced(self, values: Mapping[str, float]) -> Sequence[NDArray[Any]]:
        """The input at each row, as one (rows, width) array for each of `traces`."""

    def explain(self, reason: str, values: Mapping[str, float]) -> str:
        """Put a stepper's reason for refusing a set into the user's terms."""
        return reason


class Model(Parameterized, ABC):
    """The base of all models. Their parameters and metrics come from their C stepper."""

    metrics: ClassVar[Mapping[str, Metric]]
    _stepper: ClassVar[Stepper]
    # A vector pays for every branch that any of its sets takes, so sets run in the order of the
    # parameter that does most to decide where a body is.
    _sort_by: ClassVar[str | None] = None

    def __init_subclass__(cls, stepper: str | None = None, owners: tuple[str, ...] = ()) -> None:
        if stepper is not None:
            cls._stepper = Stepper(stepper)
            cls.metrics = cls._stepper.metrics
            own = (p for p in cls._stepper.parameters if not p.name.startswith(owners))
            cls._declare(*(p for p in own if p.kind != "choice"))
            MODELS[cls.__name__] = cls

    @abstractmethod
    def _feed(self, input: Any) -> Feed:
        """Check the input; None stands for the model's own example."""

    def _keep(self, name: str, value: object, kind: Any, example: str) -> None:
        if not isinstance(value, kind):
            raise TypeError(
                f"{type(self).__name__}: {name} must be an object such as {example}, "
                f"not {value!r:.60}."
            )
        self.__dict__[name] = value

    def _owned(self) -> dict[str, Parameterized]:
        """The objects whose parameters are the stepper's too, by their prefix there."""
        return {}

    def _choices(self) -> dict[str, float]:
        """The stepper's parameters of kind LT_CHOICE."""
        return {}

    def _lacks(self, output: str) -> str | None:
        """What this model would need for a metric or trace that it cannot give."""
        return None

    def _parts_for(self, metric: str) -> int:
        """The parts of the stepper that must run together for a metric."""
        return self.metrics[metric].parts
