# Written by docs/generate.py, so that editors complete every parameter.
from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from locotune.core.clock import Clock
from locotune.core.drawing import Drawing
from locotune.core.model import Feed, Model, Tables
from locotune.core.parameters import Sweepable
from locotune.core.ranges import Range
from locotune.models.planet.replay import PlanetReplayer
from locotune.models.planet.state import PlanetState
from locotune.motion import controls

class PlanetFeed(Feed):
    def __init__(self, pad: controls.Controls, initial: PlanetState) -> None: ...
    def clock(self, values: Mapping[str, float]) -> Clock: ...
    def stackable(self) -> dict[str, int | None]: ...
    def _pad(self, values: Mapping[str, float]) -> dict[str, NDArray[Any]]: ...
    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables: ...
    def traced(self, values: Mapping[str, float]) -> list[NDArray[Any]]: ...
    def explain(self, reason: str, values: Mapping[str, float]) -> str: ...

class Planet(Model):
    """A body that walks, jumps and falls on a sphere, in float32 beside a float64 truth.

    Parameters
    ----------
    radius : 0.1 to 1e+08 m, default 30000
        The planet's radius. Its centre is this far below the origin.
    gravity : 0 to 10000 m/s^2, default 9.81
        Toward the centre, and the same at any height.
    gravity_when_grounded : True or False, default False
        Gravity also acts on a body that stands.
    speed : 0 to 1000 m/s, default 5
        Walking speed at full stick.
    jump_speed : 0 to 1000 m/s, default 5
        Upward speed of a jump.
    ground_distance : 1e-06 to 1000 m, default 0.02
        The body is grounded within this height.
    recentre : True or False, default True
        Turn the planet to bring the player back to the origin.
    recentre_period : 0 to 1e+06 s, default 3
        The least time between re-centrings.
    recentre_speed : 0 to inf m/s, default 1
        It waits until the player is slower than this.
    shift_origin : True or False, default False
        Re-centre by moving the planet, not by turning it.
    rotate_velocity : True or False, default False
        Turn the velocity with the planet, which the original does not.
    scale : 0.0001 to 10000, default 1
        The engine's units in a metre: it scales every length, speed and acceleration.
    start_distance : -1e+09 to 1e+09 m, default 0
        The start, as an arc from the origin toward +x.
    start_height : 0 to 1e+08 m, default 0
        Its height above the ground.
    start_speed : -1000 to 1000 m/s, default 0
        Level speed of a start in the air, as for an orbit.
    heading : -360 to 360 degree, default 0
        The way it walks: 0 is on along that arc, and 90 to the right.
    initial : PlanetState or a dict of its fields, optional
        A position in the world in place of `start_distance` and `start_height`, or a velocity."""

    radius: Any
    gravity: Any
    gravity_when_grounded: Any
    speed: Any
    jump_speed: Any
    ground_distance: Any
    recentre: Any
    recentre_period: Any
    recentre_speed: Any
    shift_origin: Any
    rotate_velocity: Any
    scale: Any
    start_distance: Any
    start_height: Any
    start_speed: Any
    heading: Any

    def __init__(
        self,
        *,
        radius: Sweepable = 30000.0,
        gravity: Sweepable = 9.81,
        gravity_when_grounded: Sweepable = False,
        speed: Sweepable = 5.0,
        jump_speed: Sweepable = 5.0,
        ground_distance: Sweepable = 0.02,
        recentre: Sweepable = True,
        recentre_period: Sweepable = 3.0,
        recentre_speed: Sweepable = 1.0,
        shift_origin: Sweepable = False,
        rotate_velocity: Sweepable = False,
        scale: Sweepable = 1.0,
        start_distance: Sweepable = 0.0,
        start_height: Sweepable = 0.0,
        start_speed: Sweepable = 0.0,
        heading: Sweepable = 0.0,
        initial: PlanetState | Mapping[str, Any] | None = ...,
    ) -> None: ...
    initial: PlanetState | None

    def feed(self, input: Any) -> PlanetFeed: ...
    @classmethod
    def usual_ranges(cls) -> dict[str, Range]: ...
    def replayer(self) -> PlanetReplayer: ...
    @classmethod
    def drawing(cls, world: Any) -> Drawing: ...
