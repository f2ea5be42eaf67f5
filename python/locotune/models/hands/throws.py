"""How a game finds the velocity of what a hand lets go. docs/throws.md describes throws.

Give one of these to a hand as ``throws=``. Its parameters sweep as `throws_<name>`.
"""

import math
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from locotune.core.parameters import Parameter, Parameterized, Sweepable, as_floats
from locotune.laws import written
from locotune.laws.declarations import History, Param, State
from locotune.laws.interfaces import THROW
from locotune.maths import floor, lerp, vec3
from locotune.models.hands.interpreted import MOST_OF_A_FILTER, program_of
from locotune.models.hands.releases import GRIP

__all__ = ["XRI", "Body", "Estimator", "Mean"]

_FLOOR = Parameter("floor", "m", 0, -1e4, 1e4, "")
_SLOWEST = Parameter("slowest", "m/s", 1, 1e-3, math.inf, "")


class Estimator(Parameterized):
    """The base of your own: write ``step(self, thrown)``, and set ``thrown.velocity`` in it to the
    velocity with which the object would leave if it were released now.

    It runs once a display frame, or else once a physics step. docs/throws.md has more.
    """

    release: str | tuple[float, ...]
    floor: float
    slowest: float

    law: ClassVar[Any] = None
    declared: ClassVar[Mapping[str, Param]] = {}
    metrics: ClassVar[Mapping[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        written.adopt(cls, Estimator, THROW, {}, MOST_OF_A_FILTER, program_of)

    def __init__(
        self,
        *,
        release: str | ArrayLike = GRIP,
        floor: float = 0.0,
        slowest: float = 1.0,
        **values: Sweepable,
    ) -> None:
        """
        release : "grip", "trigger", "markers", a marker's label, or seconds; default "grip"
            When the hand lets go: as that button opens, at the take's markers, or then.
        floor : m, default 0
            The height at which a throw lands.
        slowest : m/s, default 1
            A hand that is slower than this puts a thing down, and does not throw it.
        """
        written.require_step(type(self), THROW)
        super().__init__(**values)
        name = type(self).__name__
        self.__dict__.update(
            release=release if isinstance(release, str) else _times(release, name),
            floor=_FLOOR.check_scalar(floor, name),
            slowest=_SLOWEST.check_scalar(slowest, name),
        )

    def options(self) -> dict[str, Any]:
        return {"release": self.release, "floor": self.floor, "slowest": self.slowest}


Estimator.declare()


def _times(release: ArrayLike, owner: str) -> tuple[float, ...]:
    times = np.atleast_1d(as_floats(release, f"{owner}: release"))
    if times.ndim > 1 or not times.size or not np.isfinite(times).all():
        raise ValueError(
            f"{owner}: release is {release!r:.60}, so nothing is released. Give {GRIP!r}, "
            "'markers', or a list of times in seconds."
        )
    return tuple(np.unique(times).tolist())


def _scale(default: float) -> Param:
    return Param(default, "1", "Multiplies the velocity.", usual=(0.5, 2.5), low=0, high=100)


class Body(Estimator):
    """The object keeps the velocity that its body has, as when a joint is destroyed."""

    scale = _scale(1)

    def step(self, thrown: Any) -> None:
        thrown.velocity = self.scale * thrown.velocity


class Mean(Estimator):
    """The mean velocity over the last frames, as in SteamVR's VelocityEstimator."""

    frames = Param(5, "1", "How many; a part of one is dropped.", usual=(1, 15), low=1, high=32)
    scale = _scale(1)
    of_target = Param(False, doc="Watch the tracked hand, and not the body that follows it.")

    past = History(vec3(0, 0, 0), 33)

    def step(self, thrown: Any) -> None:
        self.past.push(thrown.target_position if self.of_target else thrown.position)
        count = floor(min(self.frames, len(self.past) - 1))
        moved = self.past[0] - self.past[count]
        thrown.velocity = self.scale * moved / (max(count, 1) * thrown.dt)


class XRI(Estimator):
    """The weighted window of XRGrabInteractable, in the XR Interaction Toolkit 3.

    It watches where the tracked hand would put the object, so the hand's gains do not change it.
    """

    duration = Param(0.25, "s", "Throw Smoothing Duration.", usual=(0.01, 0.3), low=1e-3, high=100)
    scale = _scale(1.5)
    oldest_weight = Param(
        1, "1", "The left end of a straight Throw Smoothing Curve, whose right is 1.", low=0, high=1
    )

    previous = State(vec3(0, 0, 0))
    samples = History(vec3(0, 0, 0), 20)

    def step(self, thrown: Any) -> None:
        # XRI lets go before it samples that frame, and takes one sample from beyond its window.
        total, weights, age = vec3(0, 0, 0), 0.0, 0.0
        for sample in self.samples:
            if age <= 1.00001 * self.duration:
                weight = lerp(self.oldest_weight, 1, max(1 - (age + thrown.dt) / self.duration, 0))
                total += weight * sample
                weights += weight
            age += thrown.dt
        thrown.velocity = self.scale * total / max(weights, 1e-30)
        moved = vec3(0, 0, 0) if thrown.first else thrown.target_position - self.previous
        self.samples.push(moved / thrown.dt)
        self.previous = thrown.target_position


READY = {"Body": Body, "Mean": Mean, "XRI": XRI}
