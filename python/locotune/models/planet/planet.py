"""Septopus's turning planet. docs/planet.md has its rules."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from locotune.core.clock import Clock
from locotune.core.model import Feed, Model, Tables
from locotune.core.parameters import Sweepable
from locotune.core.ranges import Range, log_range
from locotune.core.state import as_state
from locotune.models.planet.replay import PlanetReplayer
from locotune.models.planet.state import PlanetState
from locotune.motion import controls

if TYPE_CHECKING:
    from locotune.core.drawing import Drawing

_STROLL = controls.Timeline(
    move=[(0, 1), (8, 0), (10, 1), (18, 0), (20, 1), (28, 0)], jump=[(14, 0.1)], duration=30
)


class PlanetFeed(Feed):
    traces = controls.PAD

    def __init__(self, pad: controls.Controls, initial: PlanetState) -> None:
        self.pad, self.initial, self.origin = pad, initial, pad.origin
        self.parameters, self.values = pad.under_prefix("input_")

    def clock(self, values: Mapping[str, float]) -> Clock:
        return Clock.of_run(values["input_duration"], values, bytes_per_step=64)

    def stackable(self) -> dict[str, int | None]:
        return self.pad.stackable("input_")

    def _pad(self, values: Mapping[str, float]) -> dict[str, NDArray[Any]]:
        clock, events = self.clock(values), self.pad.fixed_from("input_", values).events()
        return events.columns(clock.step_reads(np.arange(clock.steps)))

    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        table, position = Planet.stepper.table, self.initial.position
        start = table("start").rows(
            placed=position is not None, position=position or 0, velocity=self.initial.velocity
        )
        steps = table("steps").rows(**self._pad(values))
        return {"steps": steps, "start": start}

    def traced(self, values: Mapping[str, float]) -> list[NDArray[Any]]:
        return [column[:, None].astype(np.float32) for column in self._pad(values).values()]

    def explain(self, reason: str, values: Mapping[str, float]) -> str:
        return (
            f"{reason}. The initial position is in the world, where the planet's top is (0, 0, 0)"
        )


class Planet(Model, stepper="planet"):
    """A body that walks, jumps and falls on a sphere, in float32 beside a float64 truth."""

    initial: PlanetState | None

    state_kind = PlanetState

    def __init__(
        self, *, initial: PlanetState | Mapping[str, Any] | None = None, **values: Sweepable
    ) -> None:
        """
        initial : PlanetState or a dict of its fields, optional
            A position in the world in place of `start_distance` and `start_height`, or a velocity.
        """
        super().__init__(**values)
        self.__dict__["initial"] = state = as_state(initial, PlanetState)
        for name in ("start_distance", "start_height"):
            if state and state.position is not None and name in values:
                raise ValueError(
                    f"Planet: both {name} and an initial position are given. Keep one."
                )

    def feed(self, input: Any) -> PlanetFeed:
        if isinstance(input, xr.Dataset):
            input = controls.from_motion(input)
        if isinstance(input, controls.Reactive) or not isinstance(input, controls.Controls | None):
            raise TypeError(
                "Planet's input is a stick and a jump button, such as controls.Timeline(move=1) "
                f"or controls.Null(), not {input!r:.60}."
            )
        return PlanetFeed(_STROLL if input is None else input, self.initial or PlanetState())

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]:
        return {
            "speed": Range(1, 20),
            "jump_speed": Range(1, 15),
            "recentre_period": log_range(0.5, 30),
            "recentre_speed": log_range(0.1, 20),
        }

    def replayer(self) -> PlanetReplayer:
        return PlanetReplayer(self)

    @classmethod
    def drawing(cls, world: Any) -> "Drawing":
        from locotune.models.planet.drawing import PlanetDrawing

        return PlanetDrawing(world)
