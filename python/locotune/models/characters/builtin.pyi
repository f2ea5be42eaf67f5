# Written by docs/generate.py, so that editors complete every parameter.
from collections.abc import Iterator, Mapping
from typing import Any

from locotune.core.model import register
from locotune.core.parameters import Sweepable
from locotune.core.traps import Case, Finding
from locotune.models.characters.law import CharacterLaw
from locotune.models.platformers.players import Goal
from locotune.models.platformers.state import BodyState
from locotune.worlds.terrain.level import Level

LONG_AGO: Any
ROUNDING: Any

@register
class GodotWalker(CharacterLaw):
    """Godot's usual CharacterBody2D script: it runs at one speed, and jumps from a floor.

    Parameters
    ----------
    speed : 0 to 100 m/s, default 3
        Its speed at full stick.
    jump_speed : 0 to 100 m/s, default 4
        The speed of a take-off.
    gravity : 0 to 10000 m/s^2, default 9.8
        The downward acceleration.
    width : 0.01 to 100 m, default 0.32
        The capsule's width.
    height : 0.01 to 100 m, default 0.64
        The capsule's whole height.
    pixels_per_metre : 1 to 1000 px/m, default 100
        The game's scale.
    floor_max_angle : 0 to 89 degree, default 45
        The steepest slope that is a floor.
    floor_snap_length : 0 to 10 m, default 0.01
        How far down a body that leaves the floor is put back on it.
    floor_constant_speed : True or False, default False
        Move as fast along a slope as on the level.
    floor_stop_on_slope : True or False, default True
        Do not slide down a slope when standing.
    floor_block_on_wall : True or False, default True
        Do not walk up a slope that is no floor.
    slide_on_ceiling : True or False, default True
        Slide along a ceiling, and do not stop rising at it.
    safe_margin : 0.01 to 2 px, default 0.08
        The gap that the body keeps from all it meets.
    scene : one of locotune.terrain, optional
        By default a crest for `SlopeWalker`, a chimney for `WallJumper`, and else a ramp.
    initial : BodyState or a dict of its fields, optional
        By default the body stands at rest on the terrain's start.
    goal : Goal, optional
        Adds the metrics `goal_reached` and `goal_time`."""

    width: Any
    height: Any
    pixels_per_metre: Any
    floor_max_angle: Any
    floor_snap_length: Any
    floor_constant_speed: Any
    floor_stop_on_slope: Any
    floor_block_on_wall: Any
    slide_on_ceiling: Any
    safe_margin: Any

    def __init__(
        self,
        *,
        speed: Sweepable = 3.0,
        jump_speed: Sweepable = 4.0,
        gravity: Sweepable = 9.8,
        width: Sweepable = 0.32,
        height: Sweepable = 0.64,
        pixels_per_metre: Sweepable = 100.0,
        floor_max_angle: Sweepable = 45.0,
        floor_snap_length: Sweepable = 0.01,
        floor_constant_speed: Sweepable = False,
        floor_stop_on_slope: Sweepable = True,
        floor_block_on_wall: Sweepable = True,
        slide_on_ceiling: Sweepable = True,
        safe_margin: Sweepable = 0.08,
        scene: Level | None = ...,
        initial: BodyState | Mapping[str, Any] | None = ...,
        goal: Goal | None = ...,
    ) -> None: ...
    def step(self, body: Any) -> None: ...

@register
class GodotPlatformer(CharacterLaw):
    """A fuller controller: a jump set by its height and time, with the usual forgiveness.

    Parameters
    ----------
    speed : 0 to 100 m/s, default 3
        Its speed at full stick.
    acceleration : 0 to 1e+06 m/s^2, default 30
        Its acceleration on a floor.
    air_acceleration : 0 to 1e+06 m/s^2, default 20
        That in the air.
    jump_height : 0.001 to 100 m, default 1
        A held jump's height.
    apex_time : 0.01 to 10 s, default 0.4
        From take-off to the top of that jump.
    jump_cut : 0 to 1, default 0.5
        The share of its rising speed that a jump keeps on release.
    falling_gravity : 0 to 100, default 1.6
        Gravity when falling, over that when rising.
    max_fall_speed : 0 to 900 m/s, default 12
        It falls no faster.
    coyote_time : 0 to 10 s, default 0.1
        It can still jump this long after an edge.
    jump_buffer : 0 to 10 s, default 0.1
        A press this long before landing still counts.
    integrator : 0 to 1, default 0.5
        Gravity's share before the move: 0.5 is Verlet, 1 semi-implicit and 0 explicit Euler.
    width : 0.01 to 100 m, default 0.32
        The capsule's width.
    height : 0.01 to 100 m, default 0.64
        The capsule's whole height.
    pixels_per_metre : 1 to 1000 px/m, default 100
        The game's scale.
    floor_max_angle : 0 to 89 degree, default 45
        The steepest slope that is a floor.
    floor_snap_length : 0 to 10 m, default 0.01
        How far down a body that leaves the floor is put back on it.
    floor_constant_speed : True or False, default False
        Move as fast along a slope as on the level.
    floor_stop_on_slope : True or False, default True
        Do not slide down a slope when standing.
    floor_block_on_wall : True or False, default True
        Do not walk up a slope that is no floor.
    slide_on_ceiling : True or False, default True
        Slide along a ceiling, and do not stop rising at it.
    safe_margin : 0.01 to 2 px, default 0.08
        The gap that the body keeps from all it meets.
    scene : one of locotune.terrain, optional
        By default a crest for `SlopeWalker`, a chimney for `WallJumper`, and else a ramp.
    initial : BodyState or a dict of its fields, optional
        By default the body stands at rest on the terrain's start.
    goal : Goal, optional
        Adds the metrics `goal_reached` and `goal_time`."""

    width: Any
    height: Any
    pixels_per_metre: Any
    floor_max_angle: Any
    floor_snap_length: Any
    floor_constant_speed: Any
    floor_stop_on_slope: Any
    floor_block_on_wall: Any
    slide_on_ceiling: Any
    safe_margin: Any

    def __init__(
        self,
        *,
        speed: Sweepable = 3.0,
        acceleration: Sweepable = 30.0,
        air_acceleration: Sweepable = 20.0,
        jump_height: Sweepable = 1.0,
        apex_time: Sweepable = 0.4,
        jump_cut: Sweepable = 0.5,
        falling_gravity: Sweepable = 1.6,
        max_fall_speed: Sweepable = 12.0,
        coyote_time: Sweepable = 0.1,
        jump_buffer: Sweepable = 0.1,
        integrator: Sweepable = 0.5,
        width: Sweepable = 0.32,
        height: Sweepable = 0.64,
        pixels_per_metre: Sweepable = 100.0,
        floor_max_angle: Sweepable = 45.0,
        floor_snap_length: Sweepable = 0.01,
        floor_constant_speed: Sweepable = False,
        floor_stop_on_slope: Sweepable = True,
        floor_block_on_wall: Sweepable = True,
        slide_on_ceiling: Sweepable = True,
        safe_margin: Sweepable = 0.08,
        scene: Level | None = ...,
        initial: BodyState | Mapping[str, Any] | None = ...,
        goal: Goal | None = ...,
    ) -> None: ...
    def step(self, body: Any) -> None: ...
    def traps(self, case: Case) -> Iterator[Finding]: ...
