"""Locomotion providers written in Python, under the same lock as the built-in ones.

The C stepper is run one frame at a time, and they act on its state between frames. What they did is
kept as a table, from which the whole run is then replayed and scored like any other.
"""

import enum
import functools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from locotune import _core
from locotune.core import engine
from locotune.core.errors import check_choice
from locotune.core.model import Model, Tables
from locotune.core.parameters import Floats, Parameter, as_floats
from locotune.models.teleport.xr_feed import Pads
from locotune.motion import quaternions
from locotune.motion.pointing import UP, pointing
from locotune.motion.quaternions import rotate
from locotune.motion.schema import BUTTONS, SIDES

BUILT_IN = ("snap_turn", "teleport")
MOST_PROVIDERS = 16  # each is a bit of a float32

_EVENTS = ("started", "ended", "busy")
_DEGREES = Parameter("degrees", "degree", 0, -1e6, 1e6, "")


class Request(enum.Enum):
    """The lock's answer. Only SUCCESS is true."""

    SUCCESS = "success"
    BUSY = "busy"  # another provider holds it
    ERROR = "error"  # a begin by its holder, or an end by anyone else

    def __bool__(self) -> bool:
        return self is Request.SUCCESS


class Provider:
    """The base of your own way to move. Override `update`, and pass one as `Rig(providers=)`."""

    @property
    def name(self) -> str:
        """What the run's events call it."""
        return type(self).__name__

    def reset(self) -> None:
        """Called before each run. Set up whatever you keep between frames here."""

    def update(self, rig: "Locomotion") -> None:
        """Called once a frame, after snap turn and teleport."""

    def on_start(self, rig: "Locomotion", provider: str) -> None:
        """Called when any provider takes the lock."""

    def on_end(self, rig: "Locomotion", provider: str) -> None:
        """Called when any provider gives it back. A timeout is silent."""

    def __repr__(self) -> str:
        return f"<provider {self.name}>"


class _System:
    """One frame of the rig, as all providers see it."""

    def __init__(self, rig: Model, tables: Tables, pads: Pads, rate: float) -> None:
        self.rate, self.frame = rate, 0
        self.names = rig.provider_names()
        self.state, self.bits = tables["start"].copy(), dict.fromkeys(_EVENTS, 0)
        self.stick, self.button = functools.cache(pads.stick), functools.cache(pads.button)
        self.heads, self.gazes, _ = np.split(tables["heads"].astype(np.float64), 3, axis=1)
        self.heads[:, 1] += rig.stationary * rig.camera_offset
        first = len(BUILT_IN) + 1
        self.views = [(p, Locomotion(self, i)) for i, p in enumerate(rig.providers, start=first)]

    def announce(self, event: str, number: int) -> None:
        for provider, view in self.views:
            listener = provider.on_start if event == "started" else provider.on_end
            listener(view, self.names[number - 1])


class Locomotion:
    """What a `Provider` is handed: the rig in this frame, the input, and its own use of the lock.

    `move`, `turn` and `teleport` act only while that provider holds the lock, and say if they did.
    """

    def __init__(self, system: _System, number: int) -> None:
        self._system, self._number, self._state = system, number, system.state[0]

    @property
    def time(self) -> float:
        """The seconds since the run began."""
        return self._system.frame / self._system.rate

    @property
    def dt(self) -> float:
        """The length of a frame, in seconds."""
        return 1 / self._system.rate

    @property
    def position(self) -> Floats:
        """Where the rig's origin is, in the world."""
        return np.array(self._state["rig"]["position"], np.float64)

    @property
    def rotation(self) -> Floats:
        """The rig's rotation, as a quaternion x, y, z, w."""
        return np.array(self._state["rig"]["rotation"], np.float64)

    @property
    def head_position(self) -> Floats:
        """Where the head is, in the world."""
        return self.position + rotate(self.rotation, self._system.heads[self._system.frame])

    @property
    def forward(self) -> Floats:
        """Where the head looks, as a unit vector along the rig's floor."""
        level = self._system.gazes[self._system.frame] * (1, 0, 1)
        return rotate(self.rotation, level / (np.linalg.norm(level) or 1))

    def stick(self, side: str) -> tuple[float, float]:
        """A thumbstick's x and y."""
        check_choice(side, SIDES, "side")
        x, y = (float(self._system.stick(side, axis)[self._system.frame]) for axis in (0, 1))
        return x, y

    def pressed(self, side: str, button: str) -> bool:
        """Whether a button of that hand is down in this frame."""
        names = check_choice(side, SIDES, "side"), check_choice(button, BUTTONS, "button")
        return bool(self._system.button(*names)[self._system.frame])

    @property
    def owner(self) -> str | None:
        """The name of the provider that holds the lock."""
        return self._system.names[int(self._state["owner"]) - 1] if self.busy else None

    @property
    def busy(self) -> bool:
        """Whether any provider holds the lock."""
        return bool(self._state["owner"])

    @property
    def holds_lock(self) -> bool:
        """Whether this provider holds the lock."""
        return bool(self._state["owner"] == self._number)

    def begin(self) -> Request:
        """Ask for the lock."""
        if self.holds_lock:
            return Request.ERROR
        if self.busy:
            self._note("busy")
            return Request.BUSY
        self._state["owner"], self._state["lock_age"] = self._number, 0
        self._note("started")
        self._system.announce("started", self._number)
        return Request.SUCCESS

    def end(self) -> Request:
        """Give the lock back."""
        if not self.holds_lock:
            return Request.ERROR
        self._state["owner"] = 0
        self._note("ended")
        self._system.announce("ended", self._number)
        return Request.SUCCESS

    def move(self, offset: ArrayLike) -> bool:
        """Move the rig by this, in the world's axes."""
        return self._place(self.position + _vector(offset, "offset"), self.rotation)

    def turn(self, degrees: float) -> bool:
        """Turn to the right, about the head."""
        turn = pointing(0, _DEGREES.check_scalar(degrees, "turn"))
        rotation = quaternions.multiply(self.rotation, turn)
        rotation /= np.linalg.norm(rotation)
        head = self._system.heads[self._system.frame]
        return self._place(self.head_position - rotate(rotation, head), rotation)

    def teleport(self, position: ArrayLike) -> bool:
        """Stand the player on this point."""
        height = self._system.heads[self._system.frame, 1]
        head = _vector(position, "position") + height * rotate(self.rotation, UP)
        return self._place(self.position + head - self.head_position, self.rotation)

    def _place(self, position: Floats, rotation: Floats) -> bool:
        if self.holds_lock:
            self._state["rig"]["position"], self._state["rig"]["rotation"] = position, rotation
        return self.holds_lock

    def _note(self, event: str) -> None:
        self._system.bits[event] |= 1 << (self._number - 1)


def _vector(value: ArrayLike, name: str) -> Floats:
    numbers = as_floats(value, name)
    if numbers.shape != (3,) or not (np.abs(numbers) <= 1e9).all():
        raise ValueError(
            f"a provider's {name} is {value!r:.80}, but it must be 3 numbers within 1e9."
        )
    return numbers


def run_providers(rig: Model, tables: Tables, pads: Pads, rate: float) -> NDArray[Any]:
    """Returns a guest_step for each frame."""
    stepper, values = rig.stepper, {**rig.values, **rig.choices()}
    for prefix, owned in rig.owned_parts().items():
        values |= owned.under_prefix(prefix)[1]
    params = tuple(np.array(values.get(p.name, p.default), np.float64) for p in stepper.parameters)
    traces = {trace.name: np.zeros((1, 1, trace.width)) for trace in stepper.traces}
    system = _System(rig, tables, pads, rate)
    inputs = {t.name: t.numbers(tables.get(t.name)) for t in stepper.tables}
    inputs["start"] = stepper.table("start").numbers(system.state)
    frames = {name: inputs[name] for name in ("steps", "heads", "aims")}
    outputs = np.zeros(1, np.bool_), (None,) * len(stepper.metrics), tuple(traces.values())
    opening = stepper.name, engine.backend(), rate, stepper.all_parts, params

    for provider in rig.providers:
        provider.reset()
    guests = stepper.table("guests").rows(len(frames["steps"]))
    for frame, guest in enumerate(guests):
        inputs |= {name: rows[frame : frame + 1] for name, rows in frames.items()}
        _core.run(*opening, tuple(inputs.values()), *outputs, 1, lambda _: None)
        inputs["start"][:] = traces["state"][0]
        system.frame, system.bits = frame, dict.fromkeys(_EVENTS, 0)
        for number in range(1, len(BUILT_IN) + 1):
            for event in ("started", "ended"):
                if int(traces[event].item()) >> (number - 1) & 1:
                    system.announce(event, number)
        for provider, view in system.views:
            provider.update(view)
        state = system.state[0]
        guest["position"], guest["rotation"] = state["rig"]["position"], state["rig"]["rotation"]
        guest["owner"], guest["lock_age"] = state["owner"], state["lock_age"]
        for event, bits in system.bits.items():
            guest[event] = bits
    return guests
