# Written by docs/generate.py, so that editors complete every parameter.
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from locotune.core.component import Component
from locotune.core.drawing import Drawing
from locotune.core.model import Model
from locotune.core.parameters import Sweepable
from locotune.core.ranges import Range
from locotune.core.traps import Case, Finding
from locotune.models.climbing.drag import DragCurve
from locotune.models.climbing.feed import ClimbFeed
from locotune.models.climbing.replay import ClimbReplayer
from locotune.models.climbing.state import ClimbState
from locotune.models.hands.tracker import Tracker
from locotune.motion.scripted import Script
from locotune.worlds.scenes import Scenery
from locotune.worlds.shapes import Material

class Cube(Material):
    """A loose cube for `SpringClimb`. It slides, turns and topples.

    Its parameters sweep as `cube_<name>`.

    Parameters
    ----------
    size : 0.005 to 100 m, default 0.2
        Its edge.
    mass : 0.001 to 1e+06 kg, default 1
        Its mass.
    friction : 0 to 10000, default 0.6
        Its friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    damping : 0 to 1e+06 1/s, default 0
        The drag of its Rigidbody.
    angular_damping : 0 to 1e+06 1/s, default 0.05
        Its angular drag.
    x : -100000 to 100000 m, default 0
        Where its centre starts, to the right.
    base : -100000 to 100000 m, default 0
        The height at which its underside starts.
    z : -100000 to 100000 m, default -0.5
        Where its centre starts, backward.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    size: Any
    mass: Any
    friction: Any
    static_friction: Any
    damping: Any
    angular_damping: Any
    x: Any
    base: Any
    z: Any

    def __init__(
        self,
        *,
        size: Sweepable = 0.2,
        mass: Sweepable = 1.0,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        damping: Sweepable = 0.0,
        angular_damping: Sweepable = 0.05,
        x: Sweepable = 0.0,
        base: Sweepable = 0.0,
        z: Sweepable = -0.5,
        combine: str = ...,
    ) -> None: ...

class Climber(Model):
    """A body that two hands move through a scene."""

    scene: Scenery
    initial: ClimbState | None
    body_combine: str

    def __init__(
        self,
        *,
        scene: Scenery = ...,
        initial: ClimbState | Mapping[str, Any] | None = ...,
        body_combine: str = ...,
        **values: Sweepable,
    ) -> None: ...
    def _keep_mode(self, name: str, mode: str) -> None: ...
    def choices(self) -> dict[str, float]: ...
    def _example(self) -> Script: ...
    def feed(self, input: Any) -> ClimbFeed: ...
    def _to_feed(self, input: Any) -> tuple[Any, Scenery, ClimbState]: ...
    @classmethod
    def option_kinds(cls) -> dict[str, dict[str, Any]]: ...
    def retime_factor(self, rate: float, to: float) -> float: ...
    def traps(self, case: Case) -> Iterator[Finding]: ...
    def replayer(self) -> ClimbReplayer: ...
    @classmethod
    def drawing(cls, world: Any) -> Drawing: ...

class SpringClimb(Climber):
    """Climbing on physics hands: while a hand touches, a spring and a drag act on the body.

    Parameters
    ----------
    climb_force : 0 to 1e+09 1/s^2, default 1000
        The spring K: the body's acceleration for each metre of a touching hand's error.
    climb_drag : 0 to 1e+09 1/s, default 500
        The drag C on the body, which the drag curve scales.
    consistent_speed : True or False, default False
        Give the curve the hand's true speed in the rig, and not the original's mix of frames.
    implicit_drag : True or False, default False
        Apply the drag to the new velocity, which is stable at any strength.
    always_spring : True or False, default False
        Apply the spring and the drag without contact too.
    frequency : 0.001 to 1e+06 1/s, default 50
        The hand's stiffness. Not hertz: its natural frequency is 3 x this, in rad/s.
    damping : 0 to 1000, default 1
        The hand's damping ratio is 0.75 x this, so 4/3 is critical.
    rotation_frequency : 0.001 to 1e+06 1/s, default 100
        As frequency, for rotation.
    rotation_damping : 0 to 1000, default 0.9
        As damping, for rotation.
    hand_size : 0.005 to 10 m, default 0.1
        Edge of each hand's cube.
    hand_mass : 0.001 to 1e+06 kg, default 20
        It matters only against a loose cube.
    hand_friction : 0 to 10000, default 100
        The hands' friction.
    hand_static_friction : 0 to 10000, default 0
        Their friction at rest, if that is more.
    hand_gravity : True or False, default True
        Whether gravity acts on the hands.
    hand_rolling : True or False, default True
        Let contacts turn the hands, as in the engine. Without it a sweep is faster and less true.
    linear_damping : 0 to 1e+06 1/s, default 0
        The drag of each hand's Rigidbody.
    angular_damping : 0 to 1e+06 1/s, default 0.05
        Its angular drag.
    max_angular_velocity : 0 to inf rad/s, default inf
        Its cap. Unity's is 7 unless a script lifts it.
    body_mass : 0.001 to 1e+06 kg, default 1
        It matters only against a loose cube.
    gravity : -10000 to 10000 m/s^2, default 9.81
        Downward acceleration.
    body_radius : 0.01 to 10 m, default 0.25
        Radius of the body's upright capsule.
    body_height : 0.01 to 10 m, default 0.7
        Its height with the caps; never less than its diameter.
    body_offset : -10 to 10 m, default 0
        Height of its centre above the head, which it follows.
    body_friction : 0 to 10000, default 0.6
        Its friction.
    body_static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    body_damping : 0 to 1e+06 1/s, default 0
        The drag of the body's Rigidbody.
    contact_offset : 0.0001 to 1 m, default 0.01
        Shapes are in contact when their gap is under twice this.
    continuous_collision : True or False, default True
        Unity's Continuous Dynamic: fast shapes stop at thin walls.
    still_speed : 0 to 1000 m/s, default 0.05
        For sag and wobble: a target slower than this is still.
    scene, initial, body_combine
        As for `GorillaClimb`.
    hand_combine : "average", "minimum", "multiply" or "maximum", default "maximum"
        How the hands' friction combines with a surface's.
    drag : InverseDrag, ConstantDrag, ExponentialDrag or PiecewiseDrag, default InverseDrag()
        The factor on `climb_drag`, by a touching hand's speed. For a curve of your own, give a
        function of the speed, or see `drag_curve`.
    cube : Cube, optional
        A loose cube to push or lift.
    law : any hand, such as PIDHand() or a HandLaw of your own, optional
        Its law and its Rigidbody's settings replace the hands' own, which are a `PDHand`'s.
        Its parameters sweep as `law_<name>`."""

    climb_force: Any
    climb_drag: Any
    consistent_speed: Any
    implicit_drag: Any
    always_spring: Any
    frequency: Any
    damping: Any
    rotation_frequency: Any
    rotation_damping: Any
    hand_size: Any
    hand_mass: Any
    hand_friction: Any
    hand_static_friction: Any
    hand_gravity: Any
    hand_rolling: Any
    linear_damping: Any
    angular_damping: Any
    max_angular_velocity: Any
    body_mass: Any
    gravity: Any
    body_radius: Any
    body_height: Any
    body_offset: Any
    body_friction: Any
    body_static_friction: Any
    body_damping: Any
    contact_offset: Any
    continuous_collision: Any
    still_speed: Any

    def __init__(
        self,
        *,
        climb_force: Sweepable = 1000.0,
        climb_drag: Sweepable = 500.0,
        consistent_speed: Sweepable = False,
        implicit_drag: Sweepable = False,
        always_spring: Sweepable = False,
        frequency: Sweepable = 50.0,
        damping: Sweepable = 1.0,
        rotation_frequency: Sweepable = 100.0,
        rotation_damping: Sweepable = 0.9,
        hand_size: Sweepable = 0.1,
        hand_mass: Sweepable = 20.0,
        hand_friction: Sweepable = 100.0,
        hand_static_friction: Sweepable = 0.0,
        hand_gravity: Sweepable = True,
        hand_rolling: Sweepable = True,
        linear_damping: Sweepable = 0.0,
        angular_damping: Sweepable = 0.05,
        max_angular_velocity: Sweepable = ...,
        body_mass: Sweepable = 1.0,
        gravity: Sweepable = 9.81,
        body_radius: Sweepable = 0.25,
        body_height: Sweepable = 0.7,
        body_offset: Sweepable = 0.0,
        body_friction: Sweepable = 0.6,
        body_static_friction: Sweepable = 0.0,
        body_damping: Sweepable = 0.0,
        contact_offset: Sweepable = 0.01,
        continuous_collision: Sweepable = True,
        still_speed: Sweepable = 0.05,
        scene: Scenery = ...,
        initial: ClimbState | Mapping[str, Any] | None = ...,
        body_combine: str = ...,
        hand_combine: str = ...,
        drag: DragCurve | Callable[..., float] = ...,
        cube: Cube | None = ...,
        law: Tracker | None = ...,
    ) -> None: ...
    drag: DragCurve
    cube: Cube | None
    law: Tracker | None
    hand_combine: str

    def feed(self, input: Any) -> ClimbFeed: ...
    def stable_drag(self, *, rate: float = ..., hands: int = ...) -> float:
        """The drag factor below which a hold with so many hands is stable.

        It is negative if the spring alone is too stiff for the rate. Otherwise it is infinite with
        implicit drag. Of a swept spring or drag, the strongest counts.
        """

    def choices(self) -> dict[str, float]: ...
    def lacks(self, output: str) -> str | None: ...
    def _example(self) -> Script: ...
    @classmethod
    def option_kinds(cls) -> dict[str, dict[str, Any]]: ...
    @classmethod
    def usual_ranges(cls) -> dict[str, Range]: ...
    @classmethod
    def timed_names(cls) -> list[str]: ...
    def sane_limits(self) -> dict[str, tuple[float | None, float | None, str]]: ...
    def traps(self, case: Case) -> Iterator[Finding]: ...
    def replayer(self) -> ClimbReplayer: ...
    def component(self, engine: str) -> Component | None: ...

class GorillaClimb(Climber):
    """Another Axiom's kinematic method: hands stick where they touch, and move the body directly.

    It runs once for each rendered frame, so `rate` is the display's.

    Parameters
    ----------
    jump_multiplier : 0 to 1000, default 1.1
        Launch velocity, as a multiple of the recent mean.
    max_jump_speed : 0 to inf m/s, default 6.5
        Limit on the launch speed.
    launch_threshold : 0 to inf m/s, default 0.4
        The mean speed that a launch must exceed.
    velocity_history : 1 to 64, default 8
        Frames in the mean velocity.
    max_arm_length : 0.01 to 1000 m, default 1.5
        A hand is kept this near the head.
    unstick_distance : 0 to 1000 m, default 1
        A stuck hand lets go this far from its controller.
    slide_factor : 0 to 1, default 0.03
        Share of its sideways motion that a hand slips, when both touch.
    precision : 0.5 to 0.999, default 0.995
        Each cast shrinks its sphere by this factor.
    hand_radius : 0.005 to 10 m, default 0.05
        Radius of each hand's sphere.
    head_radius : 0.005 to 10 m, default 0.15
        Radius of the head's sphere.
    hand_offset_x : -1 to 1 m, default 0
        From the right controller to its hand; mirrored for the left.
    hand_offset_y : -1 to 1 m, default 0
        The same, along the controller's up.
    hand_offset_z : -1 to 1 m, default 0
        The same, backward.
    gravity : -10000 to 10000 m/s^2, default 9.81
        Downward acceleration.
    body_radius : 0.01 to 10 m, default 0.25
        Radius of the body's upright capsule.
    body_height : 0.01 to 10 m, default 0.7
        Its height with the caps; never less than its diameter.
    body_offset : -10 to 10 m, default 0
        Height of its centre above the head, which it follows.
    body_friction : 0 to 10000, default 0.6
        Its friction.
    body_static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    body_damping : 0 to 1e+06 1/s, default 0
        The drag of the body's Rigidbody.
    contact_offset : 0.0001 to 1 m, default 0.01
        Shapes are in contact when their gap is under twice this.
    continuous_collision : True or False, default True
        Unity's Continuous Dynamic: fast shapes stop at thin walls.
    still_speed : 0 to 1000 m/s, default 0.05
        For sag and wobble: a target slower than this is still.
    scene : one of locotune.scenes, default Floor()
        The static world.
    initial : ClimbState or a dict of its fields, optional
        By default the player starts at rest on the floor, over the origin.
    body_combine : "average", "minimum", "multiply" or "maximum", default "average"
        How the body's friction combines with a surface's."""

    jump_multiplier: Any
    max_jump_speed: Any
    launch_threshold: Any
    velocity_history: Any
    max_arm_length: Any
    unstick_distance: Any
    slide_factor: Any
    precision: Any
    hand_radius: Any
    head_radius: Any
    hand_offset_x: Any
    hand_offset_y: Any
    hand_offset_z: Any
    gravity: Any
    body_radius: Any
    body_height: Any
    body_offset: Any
    body_friction: Any
    body_static_friction: Any
    body_damping: Any
    contact_offset: Any
    continuous_collision: Any
    still_speed: Any

    def __init__(
        self,
        *,
        jump_multiplier: Sweepable = 1.1,
        max_jump_speed: Sweepable = 6.5,
        launch_threshold: Sweepable = 0.4,
        velocity_history: Sweepable = 8,
        max_arm_length: Sweepable = 1.5,
        unstick_distance: Sweepable = 1.0,
        slide_factor: Sweepable = 0.03,
        precision: Sweepable = 0.995,
        hand_radius: Sweepable = 0.05,
        head_radius: Sweepable = 0.15,
        hand_offset_x: Sweepable = 0.0,
        hand_offset_y: Sweepable = 0.0,
        hand_offset_z: Sweepable = 0.0,
        gravity: Sweepable = 9.81,
        body_radius: Sweepable = 0.25,
        body_height: Sweepable = 0.7,
        body_offset: Sweepable = 0.0,
        body_friction: Sweepable = 0.6,
        body_static_friction: Sweepable = 0.0,
        body_damping: Sweepable = 0.0,
        contact_offset: Sweepable = 0.01,
        continuous_collision: Sweepable = True,
        still_speed: Sweepable = 0.05,
        scene: Scenery = ...,
        initial: ClimbState | Mapping[str, Any] | None = ...,
        body_combine: str = ...,
    ) -> None: ...
    def feed(self, input: Any) -> ClimbFeed: ...
    def in_inspector(self, name: str, value: Any) -> dict[str, Any]: ...
    @classmethod
    def usual_ranges(cls) -> dict[str, Range]: ...
