# Written by docs/generate.py, so that editors complete every parameter.
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from locotune.core.component import Component
from locotune.core.drawing import Drawing
from locotune.core.model import Model
from locotune.core.parameters import Parameterized, Sweepable
from locotune.core.ranges import Range
from locotune.core.traps import Case, Finding
from locotune.models.platformers.feed import PlatformFeed
from locotune.models.platformers.replay import PlayerReplayer
from locotune.models.platformers.state import BodyState
from locotune.motion import controls
from locotune.worlds.terrain.level import Level

class Goal(Parameterized):
    """A region for a 2D body's centre to reach, such as ``Goal(bottom=10)``.

    Its parameters sweep as `goal_<name>`.

    Parameters
    ----------
    left : -inf to inf m, default -inf
        The least x of the body's centre.
    right : -inf to inf m, default inf
        Its greatest x.
    bottom : -inf to inf m, default -inf
        Its least y.
    top : -inf to inf m, default inf
        Its greatest y."""

    left: Any
    right: Any
    bottom: Any
    top: Any

    def __init__(
        self,
        *,
        left: Sweepable = ...,
        right: Sweepable = ...,
        bottom: Sweepable = ...,
        top: Sweepable = ...,
    ) -> None: ...
    def _validate(self) -> None: ...

class Platformer(Model):
    """A body that never turns, run by a script on 2D terrain."""

    scene: Level
    initial: BodyState | None
    goal: Goal | None
    rounded: ClassVar[bool]
    usual_rate: ClassVar[float]
    _template: ClassVar[str | None]
    _example_scene: Level
    _example_input: controls.Controls

    def __init__(
        self,
        *,
        scene: Level | None = ...,
        initial: BodyState | Mapping[str, Any] | None = ...,
        goal: Goal | None = ...,
        **values: Sweepable,
    ) -> None: ...
    @property
    def stillness(self) -> float:
        """The most that a body at rest moves in a step, in metres."""

    def lacks(self, output: str) -> str | None: ...
    def feed(self, input: Any) -> PlatformFeed: ...
    def controls_of(self, input: Any) -> controls.Controls: ...
    @classmethod
    def option_kinds(cls) -> dict[str, dict[str, Any]]: ...
    def sane_limits(self) -> dict[str, tuple[float | None, float | None, str]]: ...
    def traps(self, case: Case) -> Iterator[Finding]: ...
    def replayer(self) -> PlayerReplayer: ...
    @classmethod
    def drawing(cls, world: Any) -> Drawing: ...
    def component(self, engine: str) -> Component | None: ...

class SlopeWalker(Platformer):
    """Bardent's controller: a capsule that finds the slope with rays, and runs along it.

    Parameters
    ----------
    speed : 0 to 1000 m/s, default 10
        Running speed.
    jump_impulse : 0 to 1e+06 N s, default 30
        The jump's impulse.
    mass : 0.001 to 1e+06 kg, default 1
        It only divides the jump's impulse.
    gravity_scale : 0 to 1000, default 9
        The Rigidbody's gravity scale.
    max_slope_angle : 0 to 90 degree, default 50
        Steeper ground cannot be walked on or jumped from.
    slope_check_distance : 0 to 100 m, default 0.6
        Length of the rays from the capsule's lowest point.
    ground_check_radius : 0 to 100 m, default 0.38
        Radius of the circle that looks for ground.
    ground_check_offset : -100 to 100 m, default -0.623
        Height of its centre above the body's.
    ground_snap : 0 to 100 m, default 0
        Pull a walking body down to ground this near. The original has none.
    moving_friction : 0 to 1e+09, default 0
        The body's friction, except when it stands on a slope.
    standing_friction : 0 to 1e+09, default 100000
        Its friction when it does.
    width : 0.1 to 100 m, default 0.8
        The capsule's width.
    height : 0.1 to 100 m, default 1.85
        Its height; never less than its width.
    gravity : 0 to 10000 m/s^2, default 9.81
        The world's downward acceleration, before any scale.
    max_translation_speed : 0 to 1000 m/s, default 100
        The engine's cap on the body's speed.
    scene : one of locotune.terrain, optional
        By default a crest for `SlopeWalker`, a chimney for `WallJumper`, and else a ramp.
    initial : BodyState or a dict of its fields, optional
        By default the body stands at rest on the terrain's start.
    goal : Goal, optional
        Adds the metrics `goal_reached` and `goal_time`."""

    speed: Any
    jump_impulse: Any
    mass: Any
    gravity_scale: Any
    max_slope_angle: Any
    slope_check_distance: Any
    ground_check_radius: Any
    ground_check_offset: Any
    ground_snap: Any
    moving_friction: Any
    standing_friction: Any
    width: Any
    height: Any
    gravity: Any
    max_translation_speed: Any

    def __init__(
        self,
        *,
        speed: Sweepable = 10.0,
        jump_impulse: Sweepable = 30.0,
        mass: Sweepable = 1.0,
        gravity_scale: Sweepable = 9.0,
        max_slope_angle: Sweepable = 50.0,
        slope_check_distance: Sweepable = 0.6,
        ground_check_radius: Sweepable = 0.38,
        ground_check_offset: Sweepable = -0.623,
        ground_snap: Sweepable = 0.0,
        moving_friction: Sweepable = 0.0,
        standing_friction: Sweepable = 100000.0,
        width: Sweepable = 0.8,
        height: Sweepable = 1.85,
        gravity: Sweepable = 9.81,
        max_translation_speed: Sweepable = 100.0,
        scene: Level | None = ...,
        initial: BodyState | Mapping[str, Any] | None = ...,
        goal: Goal | None = ...,
    ) -> None: ...
    @classmethod
    def usual_ranges(cls) -> dict[str, Range]: ...

class WallJumper(Platformer):
    """Shinjingi's controller: a box that runs, jumps, slides down walls and jumps off them.

    Parameters
    ----------
    max_speed : 0 to 1000 m/s, default 4
        Running speed.
    acceleration : 0 to 1e+06 m/s^2, default 35
        On the ground.
    air_acceleration : 0 to 1e+06 m/s^2, default 20
        In the air.
    jump_height : 0 to 10000 m, default 3
        The height that the jump would reach at a gravity scale of 1.
    true_jump_height : True or False, default False
        Allow for rising_gravity in the jump's speed, as later versions do.
    air_jumps : 0 to 1000, default 0
        Further jumps before landing.
    rising_gravity : 0 to 1000, default 1.7
        Gravity scale while rising with the button held.
    falling_gravity : 0 to 1000, default 3
        Gravity scale while falling, or with the button up.
    coyote_time : 0 to 100 s, default 0.2
        How long after leaving the ground a jump still works.
    jump_buffer_time : 0 to 100 s, default 0.2
        How long a press waits for a chance to jump.
    wall_slide_speed : 0 to 1000 m/s, default 2
        Cap on the fall along a wall, before the step's gravity.
    wall_stick_time : 0 to 100 s, default 0.25
        How long pushing away from a wall is resisted.
    climb_x : 0 to 1000 m/s, default 4
        Outward speed of a wall jump with the stick toward the wall.
    climb_y : -1000 to 1000 m/s, default 12
        Its upward speed.
    bounce_x : 0 to 1000 m/s, default 10.7
        Outward speed of a wall jump with the stick centred.
    bounce_y : -1000 to 1000 m/s, default 10
        Its upward speed.
    leap_x : 0 to 1000 m/s, default 14
        Outward speed of a wall jump with the stick anywhere else.
    leap_y : -1000 to 1000 m/s, default 12
        Its upward speed.
    lockout_time : 0 to 100 s, default 0
        After a wall jump, the stick neither steers nor brakes for this long. The original has none.
    ground_drag : 0 to 1000 m/s, default 0
        Taken off max_speed in contact, as the script does with the terrain material's friction.
    friction : 0 to 1e+09, default 0
        The body's friction.
    width : 0.1 to 100 m, default 1
        The box's width.
    height : 0.1 to 100 m, default 0.98
        Its height.
    gravity : 0 to 10000 m/s^2, default 9.81
        The world's downward acceleration, before any scale.
    max_translation_speed : 0 to 1000 m/s, default 100
        The engine's cap on the body's speed.
    scene : one of locotune.terrain, optional
        By default a crest for `SlopeWalker`, a chimney for `WallJumper`, and else a ramp.
    initial : BodyState or a dict of its fields, optional
        By default the body stands at rest on the terrain's start.
    goal : Goal, optional
        Adds the metrics `goal_reached` and `goal_time`."""

    max_speed: Any
    acceleration: Any
    air_acceleration: Any
    jump_height: Any
    true_jump_height: Any
    air_jumps: Any
    rising_gravity: Any
    falling_gravity: Any
    coyote_time: Any
    jump_buffer_time: Any
    wall_slide_speed: Any
    wall_stick_time: Any
    climb_x: Any
    climb_y: Any
    bounce_x: Any
    bounce_y: Any
    leap_x: Any
    leap_y: Any
    lockout_time: Any
    ground_drag: Any
    friction: Any
    width: Any
    height: Any
    gravity: Any
    max_translation_speed: Any

    def __init__(
        self,
        *,
        max_speed: Sweepable = 4.0,
        acceleration: Sweepable = 35.0,
        air_acceleration: Sweepable = 20.0,
        jump_height: Sweepable = 3.0,
        true_jump_height: Sweepable = False,
        air_jumps: Sweepable = 0,
        rising_gravity: Sweepable = 1.7,
        falling_gravity: Sweepable = 3.0,
        coyote_time: Sweepable = 0.2,
        jump_buffer_time: Sweepable = 0.2,
        wall_slide_speed: Sweepable = 2.0,
        wall_stick_time: Sweepable = 0.25,
        climb_x: Sweepable = 4.0,
        climb_y: Sweepable = 12.0,
        bounce_x: Sweepable = 10.7,
        bounce_y: Sweepable = 10.0,
        leap_x: Sweepable = 14.0,
        leap_y: Sweepable = 12.0,
        lockout_time: Sweepable = 0.0,
        ground_drag: Sweepable = 0.0,
        friction: Sweepable = 0.0,
        width: Sweepable = 1.0,
        height: Sweepable = 0.98,
        gravity: Sweepable = 9.81,
        max_translation_speed: Sweepable = 100.0,
        scene: Level | None = ...,
        initial: BodyState | Mapping[str, Any] | None = ...,
        goal: Goal | None = ...,
    ) -> None: ...
    @classmethod
    def usual_ranges(cls) -> dict[str, Range]: ...
    @classmethod
    def timed_names(cls) -> list[str]: ...
    def traps(self, case: Case) -> Iterator[Finding]: ...
