"""The stick and the jump button of a 2D player, or of a body on a planet.

Their parameters sweep as `input_<name>`.
"""

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple, Never, Self

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from locotune.core.engine import Stepper, Trace
from locotune.core.errors import check_choice
from locotune.core.parameters import Flags, Floats, Parameter, Parameterized, Sweepable, as_floats
from locotune.motion import schema
from locotune.motion.keyed import Keyed, Pairs, presses, values_by_time
from locotune.motion.scripted import duration

__all__ = ["Null", "Reactive", "Timeline", "from_motion", "from_samples"]

_MOVE = Parameter("move", "1", 0, -1, 1, "The stick, from full left to full right.")
SAME_TIME = 1e-9

PAD = (  # the columns of `Events.read`
    Trace("move", "1", 1, "Move input"),
    Trace("jump", "1", 1, "Jump button held"),
    Trace("jump_pressed", "1", 1, "Jump button went down"),
)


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
        return cls(moves[..., 0], moves[..., 1], presses[..., 0], presses.sum(axis=-1))

    @classmethod
    def sampled(cls, seconds: Floats, moves: Floats, down: Floats, pressed: Flags) -> Self:
        """`pressed` marks the presses that `down` does not show: taps, and one on another."""
        change = np.diff(down, prepend=0)
        presses = (change > 0) | pressed
        return cls(seconds, moves, seconds[presses], seconds.repeat((presses - change).astype(int)))

    def stick(self, at: Floats) -> NDArray[np.float32]:
        """At ascending times."""
        moves = np.zeros((*self.moves.shape[:-1], self.moves.shape[-1] + 1), np.float32)
        moves[..., 1:] = np.take_along_axis(self.moves, np.argsort(self.times, kind="stable"), -1)
        return np.take_along_axis(moves, _happening(self.times, at).cumsum(axis=-1), -1)

    def button(self, at: Floats) -> tuple[Flags, Flags]:
        """Whether it is down, and whether it has gone down since the time before: so a tap between
        two steps is not lost."""
        presses = _happening(self.presses, at)
        return (presses - _happening(self.releases, at)).cumsum(axis=-1) > 0, presses > 0

    def columns(self, at: Floats) -> dict[str, NDArray[Any]]:
        """The stick and the button, under the names that PAD gives them."""
        held, pressed = self.button(at)
        return {"move": self.stick(at), "jump": held, "jump_pressed": pressed}

    def read(self, at: Floats) -> NDArray[np.float32]:
        """The same, side by side."""
        return np.stack(np.broadcast_arrays(*self.columns(at).values()), -1, dtype=np.float32)


def _happening(events: Floats, at: Floats) -> NDArray[np.intp]:
    """How many of the events are between each time and the one before."""
    versions, width = events.shape[:-1], len(at) + 1
    count = math.prod(versions)
    cells = np.searchsorted(at + SAME_TIME, events) + width * np.arange(count).reshape(*versions, 1)
    return np.bincount(cells.ravel(), minlength=count * width).reshape(*versions, width)[..., :-1]


_NO_EVENTS = Events(*[np.empty(0)] * 4)


class Controls(Parameterized, ABC):
    """What a 2D model takes as its input."""

    @abstractmethod
    def events(self) -> Events: ...

    @property
    def origin(self) -> str:
        return f"{type(self).__name__} (scripted)"


class Null(Controls, parameters=(duration(3),)):
    """The controller that does nothing. Physics, braking and wall sliding carry on."""

    def events(self) -> Events:
        return _NO_EVENTS


class Reactive(
    Controls, parameters=(*Stepper("wall_jumper").owned_by("input_").values(), duration(5))
):
    """A player who jumps by what each parameter set feels, such as 80 ms after touching a wall.

    It runs in the kernel, so its delays cost no more to sweep than the model's parameters. An
    infinite delay is never. A walker on slopes feels no walls.
    """

    def events(self) -> Events:
        return _NO_EVENTS


class Timeline(Keyed, Controls):
    """A script: ``Timeline(move=[(0, 1), (2, 0)], jump=[(0.5, 0.3)], duration=3)``.

    `move` is one value for the whole time (a NumPy array sweeps it), or (time, value) pairs.
    `jump` is (time, how long it is held) pairs. Each number is a parameter that can be swept:
    `move_0_time`, `move_0`, `jump_0_time`, `jump_0_hold` and so on.
    """

    _lists = (values_by_time("move", _MOVE), presses("jump"))
    _numbers = (duration(3),)

    def __init__(
        self,
        *,
        move: ArrayLike | Pairs = (),
        jump: Pairs = (),
        duration: ArrayLike = 3,
        **unknown: Never,
    ) -> None:
        super().__init__(move=move, jump=jump, duration=duration, **unknown)

    def events(self) -> Events:
        return Events.of(self._pairs("move"), self._pairs("jump"))


class _Sampled(Controls, parameters=(duration(1),)):
    _sampled: Events
    _source: str

    def __init__(self, *, events: Events, source: str, **values: Sweepable) -> None:
        super().__init__(**values)
        self.__dict__.update(_sampled=events, _source=source)

    def arguments(self) -> dict[str, Any]:
        return self.given | {"events": self._sampled, "source": self._source}

    def options(self) -> dict[str, Any]:
        return {"events": hash(tuple(array.tobytes() for array in self._sampled))}

    def events(self) -> Events:
        return self._sampled

    @property
    def origin(self) -> str:
        return self._source

    def __repr__(self) -> str:
        return f"<{self.duration:g} s of controls from {self._source}>"


def from_samples(
    time: ArrayLike,
    move: ArrayLike,
    jump: ArrayLike,
    *,
    pressed: ArrayLike = False,
    source: str = "samples in memory",
) -> Controls:
    """Controls from a log: at each time, the stick from -1 to 1 and whether the button is down.

    Each value holds until the next. `pressed` marks the times at which the button went down, for
    presses too quick to show in `jump`.
    """
    seconds = schema.check_time(time).copy()
    columns = {"move": as_floats(move, "move"), "jump": as_floats(jump, "jump")}
    columns["pressed"] = as_floats(pressed, "pressed")
    for name, column in columns.items():
        if column.shape not in ((), seconds.shape):
            raise ValueError(
                f"{name} has shape {column.shape}, but there are {len(seconds)} times."
            )
    _MOVE.check(columns["move"], "the input")
    Parameter("jump", "1", 0, 0, 1, "", "switch").check(columns["jump"], "the input")
    moves, down, taps = (np.broadcast_to(own, seconds.shape).copy() for own in columns.values())
    events = Events.sampled(seconds, moves, down, taps > 0)
    return _Sampled(events=events, source=source, duration=seconds[-1])


def from_log(log: xr.Dataset, time: Floats) -> Controls:
    pressed = log["jump_pressed"].values if "jump_pressed" in log else False
    move, jump = log["move"].values, log["jump"].values
    return from_samples(time, move, jump, pressed=pressed, source="a log")


def from_motion(
    motion: xr.Dataset,
    *,
    stick: str = "left",
    hand: str = "right",
    button: str = "primary",
    dead_zone: float = 0.125,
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
    needs = {"thumbstick": {"time", "device", "stick"}, "buttons": {"time", "device", "button"}}
    for name, dims in needs.items():
        if name not in motion or set(motion[name].dims) != dims:
            raise ValueError(
                f"the motion has no {name!r} over ({', '.join(sorted(dims, reverse=True))}). "
                "Use controls.from_samples or controls.Timeline for the input."
            )
    dead_zone = _MOVE._replace(name="dead_zone", low=0).check_scalar(dead_zone, "from_motion")
    devices = [str(name) for name in motion["device"].values]
    buttons = [str(name) for name in motion["button"].values]
    across = (
        motion["thumbstick"].sel(device=check_choice(stick, devices, "stick")).isel(stick=0).values
    )
    down = motion["buttons"].isel(
        device=devices.index(check_choice(hand, devices, "hand")),
        button=buttons.index(check_choice(button, buttons, "button")),
    )
    move = np.where(np.abs(across) > dead_zone, across, 0)
    return from_samples(
        motion["time"].values, move, down.values > 0.5, source=schema.origin_of(motion)
    )
