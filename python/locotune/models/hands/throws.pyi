# Written by docs/generate.py, so that editors complete every parameter.
from collections.abc import Mapping
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from locotune.core.parameters import Parameterized, Sweepable
from locotune.laws.declarations import Param

__all__ = ["XRI", "Body", "Estimator", "Mean"]

class Estimator(Parameterized):
    """The base of your own: write ``step(self, thrown)``, and set ``thrown.velocity`` in it to the
    velocity with which the object would leave if it were released now.

    It runs once a display frame, or else once a physics step. docs/throws.md has more.

    Parameters
    ----------
    release : "grip", "trigger", "markers", a marker's label, or seconds; default "grip"
        When the hand lets go: as that button opens, at the take's markers, or then.
    floor : m, default 0
        The height at which a throw lands.
    slowest : m/s, default 1
        A hand that is slower than this puts a thing down, and does not throw it."""

    release: str | tuple[float, ...]
    floor: float
    slowest: float
    law: ClassVar[Any]
    declared: ClassVar[Mapping[str, Param]]
    metrics: ClassVar[Mapping[str, Any]]

    def __init_subclass__(cls) -> None: ...
    def __init__(
        self,
        *,
        release: str | ArrayLike = ...,
        floor: float = ...,
        slowest: float = ...,
        **values: Sweepable,
    ) -> None: ...
    def options(self) -> dict[str, Any]: ...

def _times(release: ArrayLike, owner: str) -> tuple[float, ...]: ...
def _scale(default: float) -> Param: ...

class Body(Estimator):
    """The object keeps the velocity that its body has, as when a joint is destroyed.

    Parameters
    ----------
    scale : 0 to 100, default 1
        Multiplies the velocity.
    release : "grip", "trigger", "markers", a marker's label, or seconds; default "grip"
        When the hand lets go: as that button opens, at the take's markers, or then.
    floor : m, default 0
        The height at which a throw lands.
    slowest : m/s, default 1
        A hand that is slower than this puts a thing down, and does not throw it."""

    def __init__(
        self,
        *,
        scale: Sweepable = 1.0,
        release: str | ArrayLike = ...,
        floor: float = ...,
        slowest: float = ...,
    ) -> None: ...
    def step(self, thrown: Any) -> None: ...

class Mean(Estimator):
    """The mean velocity over the last frames, as in SteamVR's VelocityEstimator.

    Parameters
    ----------
    frames : 1 to 32, default 5
        How many; a part of one is dropped.
    scale : 0 to 100, default 1
        Multiplies the velocity.
    of_target : True or False, default False
        Watch the tracked hand, and not the body that follows it.
    release : "grip", "trigger", "markers", a marker's label, or seconds; default "grip"
        When the hand lets go: as that button opens, at the take's markers, or then.
    floor : m, default 0
        The height at which a throw lands.
    slowest : m/s, default 1
        A hand that is slower than this puts a thing down, and does not throw it."""

    def __init__(
        self,
        *,
        frames: Sweepable = 5.0,
        scale: Sweepable = 1.0,
        of_target: Sweepable = False,
        release: str | ArrayLike = ...,
        floor: float = ...,
        slowest: float = ...,
    ) -> None: ...
    def step(self, thrown: Any) -> None: ...

class XRI(Estimator):
    """The weighted window of XRGrabInteractable, in the XR Interaction Toolkit 3.

    It watches where the tracked hand would put the object, so the hand's gains do not change it.

    Parameters
    ----------
    duration : 0.001 to 100 s, default 0.25
        Throw Smoothing Duration.
    scale : 0 to 100, default 1.5
        Multiplies the velocity.
    oldest_weight : 0 to 1, default 1
        The left end of a straight Throw Smoothing Curve, whose right is 1.
    release : "grip", "trigger", "markers", a marker's label, or seconds; default "grip"
        When the hand lets go: as that button opens, at the take's markers, or then.
    floor : m, default 0
        The height at which a throw lands.
    slowest : m/s, default 1
        A hand that is slower than this puts a thing down, and does not throw it."""

    def __init__(
        self,
        *,
        duration: Sweepable = 0.25,
        scale: Sweepable = 1.5,
        oldest_weight: Sweepable = 1.0,
        release: str | ArrayLike = ...,
        floor: float = ...,
        slowest: float = ...,
    ) -> None: ...
    def step(self, thrown: Any) -> None: ...

READY: Any
