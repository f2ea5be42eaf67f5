# Written by docs/generate.py, so that editors complete every parameter.
from abc import ABC, ABCMeta, abstractmethod
from typing import Any, NamedTuple, Never, Self

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from locotune.core.parameters import Flags, Floats, Parameterized, Sweepable
from locotune.motion.keyed import Keyed, Pairs

__all__ = ["Null", "Reactive", "Timeline", "from_motion", "from_samples"]
SAME_TIME: Any
PAD: Any

class Events(NamedTuple):
    """The stick takes each value at its time. The button is down from each press to its release.
    In a stack, the arrays have a leading axis."""

    times: Floats
    moves: Floats
    presses: Floats
    releases: Floats

    @classmethod
    def of(cls, moves: Floats, presses: Floats) -> Self:
        """From rows of (time, value), and of (time, how long it is held)."""

    @classmethod
    def sampled(cls, seconds: Floats, moves: Floats, down: Floats, pressed: Flags) -> Self:
        """`pressed` marks the presses that `down` does not show: taps, and one on another."""

    def stick(self, at: Floats) -> NDArray[np.float32]:
        """At ascending times."""

    def button(self, at: Floats) -> tuple[Flags, Flags]:
        """Whether it is down, and whether it has gone down since the time before: so a tap between
        two steps is not lost."""

    def columns(self, at: Floats) -> dict[str, NDArray[Any]]:
        """The stick and the button, under the names that PAD gives them."""

    def read(self, at: Floats) -> NDArray[np.float32]:
        """The same, side by side."""

def _happening(events: Floats, at: Floats) -> NDArray[np.intp]: ...

class Controls(Parameterized, ABC, metaclass=ABCMeta):
    """What a 2D model takes as its input."""

    @abstractmethod
    def events(self) -> Events: ...
    @property
    def origin(self) -> str: ...

class Null(Controls):
    """The controller that does nothing. Physics, braking and wall sliding carry on.

    Parameters
    ----------
    duration : 0.001 to 1e+06 s, default 3
        Length of the whole motion."""

    duration: Any

    def __init__(self, *, duration: Sweepable = 3.0) -> None: ...
    def events(self) -> Events: ...

class Reactive(Controls):
    """A player who jumps by what each parameter set feels, such as 80 ms after touching a wall.

    It runs in the kernel, so its delays cost no more to sweep than the model's parameters. An
    infinite delay is never. A walker on slopes feels no walls.

    Parameters
    ----------
    move : -1 to 1, default 1
        The stick, until the first wall jump.
    ground_delay : 0 to inf s, default 0.1
        Jump after this long on the ground.
    edge_delay : 0 to inf s, default inf
        Jump this long after walking off an edge.
    wall_delay : 0 to inf s, default 0.08
        Jump after this long on a wall, holding toward it.
    hold_time : 0 to inf s, default inf
        How long the button stays down.
    toward : -1 to 1, default 1
        The stick as it jumps from a wall: 1 toward it, 0 centred, -1 away.
    steer_back : -1 to 1, default 1
        The stick after that: 1 back to the wall, -1 on to the next.
    duration : 0.001 to 1e+06 s, default 5
        Length of the whole motion."""

    move: Any
    ground_delay: Any
    edge_delay: Any
    wall_delay: Any
    hold_time: Any
    toward: Any
    steer_back: Any
    duration: Any

    def __init__(
        self,
        *,
        move: Sweepable = 1.0,
        ground_delay: Sweepable = 0.1,
        edge_delay: Sweepable = ...,
        wall_delay: Sweepable = 0.08,
        hold_time: Sweepable = ...,
        toward: Sweepable = 1.0,
        steer_back: Sweepable = 1.0,
        duration: Sweepable = 5.0,
    ) -> None: ...
    def events(self) -> Events: ...

class Timeline(Keyed, Controls):
    """A script: ``Timeline(move=[(0, 1), (2, 0)], jump=[(0.5, 0.3)], duration=3)``.

    `move` is one value for the whole time (a NumPy array sweeps it), or (time, value) pairs.
    `jump` is (time, how long it is held) pairs. Each number is a parameter that can be swept:
    `move_0_time`, `move_0`, `jump_0_time`, `jump_0_hold` and so on.
    """

    def __init__(
        self,
        *,
        move: ArrayLike | Pairs = ...,
        jump: Pairs = ...,
        duration: ArrayLike = ...,
        **unknown: Never,
    ) -> None: ...
    def events(self) -> Events: ...

class _Sampled(Controls):
    """

    Parameters
    ----------
    duration : 0.001 to 1e+06 s, default 1
        Length of the whole motion.
    """

    duration: Any

    def __init__(self, *, duration: Sweepable = 1.0, events: Events, source: str) -> None: ...
    _sampled: Events
    _source: str

    def arguments(self) -> dict[str, Any]: ...
    def options(self) -> dict[str, Any]: ...
    def events(self) -> Events: ...
    @property
    def origin(self) -> str: ...
    def __repr__(self) -> str: ...

def from_samples(
    time: ArrayLike,
    move: ArrayLike,
    jump: ArrayLike,
    *,
    pressed: ArrayLike = ...,
    source: str = ...,
) -> Controls:
    """Controls from a log: at each time, the stick from -1 to 1 and whether the button is down.

    Each value holds until the next. `pressed` marks the times at which the button went down, for
    presses too quick to show in `jump`.
    """

def from_log(log: xr.Dataset, time: Floats) -> Controls: ...
def from_motion(
    motion: xr.Dataset,
    *,
    stick: str = ...,
    hand: str = ...,
    button: str = ...,
    dead_zone: float = ...,
) -> Controls:
    """Controls from a recording's `thumbstick` and `buttons`. A motion given as a 2D model's input
    is read this way, with these defaults.

    Parameters
    ----------
    stick
        The hand whose thumbstick moves the player.
    hand, button
        The hand and the button that jump.
    dead_zone
        Smaller deflections count as none, since the scripts test for exactly 0. NaN does too.
    """
