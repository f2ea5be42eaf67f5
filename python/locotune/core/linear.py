"""A model as a linear system, exact for the engine's fixed step while no limit acts."""

import math
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from locotune.core import clock, loops, memory
from locotune.core.display import Block, Shown, amount
from locotune.core.model import Model, example_call
from locotune.core.parameters import Parameter, as_floats

_THREE_DECIBELS = 10 ** (-3 / 20)
_DURATION = Parameter("duration", "s", 1, 0, 1e5, "")


def loop_of(hand: Model, values: Mapping[str, Any], rate: Any, part: str, verb: str) -> loops.Loop:
    if (loop := hand.loop(values, rate, part)) is None:
        raise TypeError(
            f"{verb} takes a hand or a filter, such as {example_call()}, whose answer to a small "
            f"error is in proportion to it. {type(hand).__name__} is not linear."
        )
    return loop


class LinearHand(Shown):
    """One axis of a hand as a discrete linear system, from the target that a step reads to the
    hand after that step. Limits are left out, and so are gravity and a moving rig, which only add
    a constant. Frequencies are in hertz."""

    def __init__(self, hand: Model, rate: float, part: str) -> None:
        self.model, self.rate, self.part = hand, rate, part
        self._form = loop_of(hand, hand.all_values(), rate, part, "linearize").reduced()
        self._offsets = self._form.offsets()
        opened = self._form.change - np.outer(self._form.commanded, self._form.command)
        self._opened = np.where(np.abs(opened) < 1e-14, 0, opened)  # its integrators are exact

    @property
    def poles(self) -> NDArray[np.complex128]:
        """In z, slowest first."""
        poles = 1 + self._offsets
        return np.asarray(poles[np.lexsort((-poles.imag, -np.abs(poles)))])

    @property
    def spectral_radius(self) -> float:
        """The share of an error that a step leaves, in the long run."""
        return float(np.abs(self.poles[0]))

    @property
    def first_step(self) -> float:
        """The share of a sudden error that one step closes."""
        return float(self._form.on_target[0])

    @property
    def stable(self) -> bool:
        """Whether every pole lies inside the unit circle."""
        return bool(loops.decays(self._offsets))

    @cached_property
    def bandwidth(self) -> float:
        """Where the gain first falls by 3 dB; infinite if it never does, and NaN if unstable."""
        if not self.stable:
            return math.nan
        found = self._crossings(lambda f: abs(self._closed(f)) - _THREE_DECIBELS)
        return min(found, default=math.inf)

    @cached_property
    def gain_margin(self) -> float:
        """The factor on the whole command, nearest to 1, that is on the edge of stability."""
        # With no damping at all the loop is real throughout, and on the edge at every gain up to
        # the one that blows up.
        probes = self._loop(self.rate / np.array([2, 3, 7, 50]))
        if (np.abs(probes.imag) < -1e-13 * probes.real).all():
            return min(1.0, -1 / float(probes[0].real))
        crossings = [*self._crossings(lambda f: self._loop(f).imag), self.rate / 2]
        gains = [self._loop(f).real for f in crossings]
        factors = [-1 / float(gain) for gain in gains if gain < 0]
        return min(factors, key=lambda factor: abs(math.log(factor)), default=math.inf)

    @cached_property
    def phase_margin(self) -> float:
        """In degrees, with the loop broken at the command."""
        crossings = self._crossings(lambda f: abs(self._loop(f)) - 1)
        margins = [float(np.angle(-self._loop(f), deg=True)) for f in crossings]
        return min(margins, key=abs, default=math.inf)

    def frequency_response(
        self, frequency: ArrayLike | None = None, *, loop: bool = False
    ) -> xr.Dataset:
        """The `gain` and the `phase` over `frequency`, up to half the rate. With `loop`, those of
        the open loop on which the margins are taken."""
        if frequency is None:
            slowest = np.abs(self._offsets).min() * self.rate / (2 * np.pi)
            frequency = np.geomspace(
                np.clip(slowest / 10, 1e-4, self.rate / 500), self.rate / 2, 400
            )
        hertz = np.atleast_1d(as_floats(frequency, "frequency"))
        if hertz.ndim > 1 or not ((hertz > 0) & (hertz <= self.rate / 2)).all():
            raise ValueError(
                f"frequency must be a list of numbers above 0 and up to {self.rate / 2:g} Hz, "
                "half the rate."
            )
        response = self._loop(hertz) if loop else self._closed(hertz)
        # Two integrators put a loop's phase around -180 degrees, where np.angle would wrap.
        phase = np.degrees(np.unwrap(np.angle(-response) - np.pi if loop else np.angle(response)))
        return xr.Dataset(
            {
                "gain": ("frequency", np.abs(response), {"units": "1", "long_name": "Gain"}),
                "phase": ("frequency", phase, {"units": "degree", "long_name": "Phase"}),
            },
            {"frequency": ("frequency", hertz, {"units": "Hz", "long_name": "frequency"})},
        )

    def step_response(self, duration: float | None = None) -> xr.DataArray:
        """The hand after each step, once the target has jumped by 1 at time 0. By default it runs
        until it has settled. A PID that differentiates its error gets the kick of that jump."""
        from scipy.signal import lfilter

        if duration is None:
            fading = -math.log(max(self.spectral_radius, 1e-9))
            steps = np.clip(6 / fading, 10, 60 * self.rate) if self.stable else 20
            duration = float(steps) / self.rate
        ticks = clock.Clock(_DURATION.check_scalar(duration, "step_response"), self.rate, 0, None)
        memory.require(32 * ticks.steps, f"{ticks.steps:,} steps", "Shorten the duration.")
        values = lfilter(*self._in_z(loop=False), np.ones(ticks.steps))
        time = ("time", ticks.step_times(), {"units": "s", "long_name": "time"})
        attrs = {"units": "1", "long_name": "Share of the step"}
        return xr.DataArray(values, {"time": time}, "time", "step_response", attrs)

    def to_control(self, *, loop: bool = False) -> Any:
        """A python-control `TransferFunction` with this step. With `loop`, the open loop."""
        try:
            import control
        except ImportError as error:
            raise ImportError(
                "to_control needs python-control. Install it with: pip install control"
            ) from error
        return control.tf(*self._in_z(loop), 1 / self.rate)

    def _in_z(self, loop: bool) -> tuple[Any, Any]:
        """A transfer function's coefficients, of equal length and with the highest power first."""
        from scipy.signal import ss2tf

        change, on_target, command, commanded = self._form
        step = (self._opened if loop else change) + np.eye(len(change))
        ends = (commanded, -command, 0) if loop else (on_target, step[0], on_target[0])
        above, below = ss2tf(step, ends[0][:, None], *ends[1:])
        return above[0], below

    def _state(self, change: Any, push: Any, frequency: Any) -> Any:
        """The steady answer of each number of the state to a wave."""
        w = np.expm1(2j * np.pi * np.asarray(frequency) / self.rate)[..., None, None]
        pushes = np.broadcast_to(push[:, None], (*w.shape[:-2], len(push), 1))
        return np.linalg.solve(w * np.eye(len(push)) - change, pushes)[..., 0]

    def _closed(self, frequency: Any) -> Any:
        after_step = np.exp(2j * np.pi * np.asarray(frequency) / self.rate)
        return after_step * self._state(self._form.change, self._form.on_target, frequency)[..., 0]

    def _loop(self, frequency: Any) -> Any:
        return -self._state(self._opened, self._form.commanded, frequency) @ self._form.command

    def _crossings(self, function: Callable[[Any], Any]) -> list[float]:
        from scipy.optimize import brentq

        grid = self.rate / 2 * np.geomspace(1e-8, 1 - 1e-9, 4000)
        signs = np.sign(function(grid))
        changes = np.flatnonzero(signs[:-1] * signs[1:] < 0)
        # A change that is only rounding may be gone when its ends are taken one by one.
        changes = changes[[function(grid[i]) * function(grid[i + 1]) <= 0 for i in changes]]
        return [float(brentq(function, grid[i], grid[i + 1])) for i in changes]

    def _blocks(self) -> list[Block]:
        poles = (f"{p.real:.4g}" + (f"{p.imag:+.4g}j" if p.imag else "") for p in self.poles)
        bandwidth = amount(self.bandwidth, "Hz")
        if not math.isfinite(self.bandwidth):
            bandwidth = f"over {self.rate / 2:g} Hz, half the rate" if self.stable else "none"
        return [
            [
                [f"{type(self.model).__name__}'s {self.part}", f"at {self.rate:g} Hz"],
                ["stable", str(self.stable)],
                ["poles", ", ".join(poles)],
                ["spectral_radius", amount(self.spectral_radius)],
                ["bandwidth", bandwidth],
                ["gain_margin", amount(self.gain_margin, "x")],
                ["phase_margin", amount(self.phase_margin, "degree")],
            ]
        ]
