# Written by docs/generate.py, so that editors complete every parameter.
from abc import ABCMeta
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from locotune.core.drawing import Drawing
from locotune.core.model import Model
from locotune.core.parameters import Parameter, Sweepable, Value
from locotune.core.ranges import Range
from locotune.core.traps import Case, Finding
from locotune.models.hands.filters import Filter
from locotune.models.teleport.line import LineVisual
from locotune.models.teleport.replay import RayReplayer
from locotune.models.teleport.state import RigState
from locotune.models.teleport.xr_feed import RayFeed
from locotune.motion.source import Source
from locotune.worlds.scenes import Scenery

FLOOR: Any
PLAIN_LINE: Any
STILL_AIM: Any

class Pointer(Model, metaclass=ABCMeta):
    """A model that points a ray into a scene."""

    scene: Scenery
    targets: tuple[str, ...] | None
    line: LineVisual
    side: str
    select: str
    initial: RigState | None
    filter: Filter | None
    joint: str | None

    def __init__(
        self,
        *,
        scene: Scenery = ...,
        targets: str | Iterable[str] | None = ...,
        line: LineVisual = ...,
        side: str = ...,
        select: str = ...,
        initial: RigState | Mapping[str, Any] | None = ...,
        filter: Filter | None = ...,
        joint: str | None = ...,
        **values: Sweepable,
    ) -> None: ...
    def aim_of(self, input: Any) -> Source:
        """The pose that the ray is cast from."""

    def _recorded_aim(self, input: Any) -> Source | None: ...
    def used(self, input: Any) -> str | None: ...
    @classmethod
    def option_kinds(cls) -> dict[str, dict[str, Any]]: ...
    def traps(self, case: Case) -> Iterator[Finding]: ...
    @classmethod
    def timed_names(cls) -> list[str]:
        """A ray's curve is the same at any rate."""

    @classmethod
    def drawing(cls, world: Any) -> Drawing: ...

class Ray(Pointer):
    """A curve of chords, cast from a hand's aim."""

    def under_prefix(self, prefix: str) -> tuple[dict[str, Parameter], dict[str, Value]]:
        """An owner takes only the curve, and has its own `current_xri`."""

    def _refuse_zero(self, names: Iterable[str], fault: str) -> None: ...
    def feed(self, input: Any) -> RayFeed: ...
    def replayer(self) -> RayReplayer: ...

class StraightRay(Ray):
    """A straight ray.

    Parameters
    ----------
    max_distance : 0.001 to 10000 m, default 30
        Length of the ray.
    tilt : -180 to 180 degree, default 0
        Turn the ray up from the controller's forward.
    pitch : -180 to 180 degree, default -15
        With no input, or about a tremor: the aim, above level.
    height : -10000 to 10000 m, default 1.5
        The same: the hand's height.
    current_xri : True or False, default False
        Follow XRI 3.5, not the 0.9 previews: this ray is the same in both.
    scene : one of locotune.scenes, default Floor()
        The static world. Its `Area` and `Anchor` shapes are teleport targets.
    targets : names of shapes, optional
        More shapes that are teleport areas. If a scene has no target at all, its floor is one.
    line : LineVisual, default LineVisual()
        How the ray is drawn.
    side : "left" or "right", default "right"
        The hand that aims.
    select : a button's name, default "trigger"
        The button that selects, such as "squeeze" or "primary".
    initial : RigState or a dict of its fields, optional
        Where the rig stands; by default, at the origin.
    filter : OneEuro, Smoothing or a Filter of your own, optional
        It acts on the aim first. Its parameters sweep as `filter_<name>`.
    joint : the name of a hand joint, such as "index_tip", optional
        Aim from that joint, along its -Z."""

    max_distance: Any
    tilt: Any
    pitch: Any
    height: Any
    current_xri: Any

    def __init__(
        self,
        *,
        max_distance: Sweepable = 30.0,
        tilt: Sweepable = 0.0,
        pitch: Sweepable = -15.0,
        height: Sweepable = 1.5,
        current_xri: Sweepable = False,
        scene: Scenery = ...,
        targets: str | Iterable[str] | None = ...,
        line: LineVisual = ...,
        side: str = ...,
        select: str = ...,
        initial: RigState | Mapping[str, Any] | None = ...,
        filter: Filter | None = ...,
        joint: str | None = ...,
    ) -> None: ...
    @classmethod
    def usual_ranges(cls) -> dict[str, Range]: ...

class ProjectileRay(Ray):
    """A ray that flies like a thrown ball.

    Parameters
    ----------
    velocity : 0.001 to 1000 m/s, default 16
        Launch speed, along the aim.
    acceleration : 0.01 to 10000 m/s^2, default 9.8
        Its fall, against the reference frame's up.
    additional_flight_time : 0 to 1000 s, default 0.5
        How long it flies on after it is level with the hand again.
    signed_flight_time : True or False, default False
        Time the flight down to 0.1 m under the reference frame, as current_xri also does.
    reference_up_x : -1e+06 to 1e+06, default 0
        The reference frame's up, in the rig.
    reference_up_y : -1e+06 to 1e+06, default 1
        The same, along y.
    reference_up_z : -1e+06 to 1e+06, default 0
        The same, along z.
    world_reference : True or False, default False
        The reference frame is in the world, and does not move with the rig.
    sample_count : 2 to 1000, default 20
        Points on the curve, with both ends. Unity allows 100.
    tilt : -180 to 180 degree, default 0
        Turn the ray up from the controller's forward.
    pitch : -180 to 180 degree, default 30
        With no input, or about a tremor: the aim, above level.
    height : -10000 to 10000 m, default 1.5
        The same: the hand's height.
    current_xri : True or False, default False
        Follow XRI 3.5, not the 0.9 previews: it flies down to the floor.
    scene : one of locotune.scenes, default Floor()
        The static world. Its `Area` and `Anchor` shapes are teleport targets.
    targets : names of shapes, optional
        More shapes that are teleport areas. If a scene has no target at all, its floor is one.
    line : LineVisual, default LineVisual()
        How the ray is drawn.
    side : "left" or "right", default "right"
        The hand that aims.
    select : a button's name, default "trigger"
        The button that selects, such as "squeeze" or "primary".
    initial : RigState or a dict of its fields, optional
        Where the rig stands; by default, at the origin.
    filter : OneEuro, Smoothing or a Filter of your own, optional
        It acts on the aim first. Its parameters sweep as `filter_<name>`.
    joint : the name of a hand joint, such as "index_tip", optional
        Aim from that joint, along its -Z."""

    velocity: Any
    acceleration: Any
    additional_flight_time: Any
    signed_flight_time: Any
    reference_up_x: Any
    reference_up_y: Any
    reference_up_z: Any
    world_reference: Any
    sample_count: Any
    tilt: Any
    pitch: Any
    height: Any
    current_xri: Any

    def __init__(
        self,
        *,
        velocity: Sweepable = 16.0,
        acceleration: Sweepable = 9.8,
        additional_flight_time: Sweepable = 0.5,
        signed_flight_time: Sweepable = False,
        reference_up_x: Sweepable = 0.0,
        reference_up_y: Sweepable = 1.0,
        reference_up_z: Sweepable = 0.0,
        world_reference: Sweepable = False,
        sample_count: Sweepable = 20,
        tilt: Sweepable = 0.0,
        pitch: Sweepable = 30.0,
        height: Sweepable = 1.5,
        current_xri: Sweepable = False,
        scene: Scenery = ...,
        targets: str | Iterable[str] | None = ...,
        line: LineVisual = ...,
        side: str = ...,
        select: str = ...,
        initial: RigState | Mapping[str, Any] | None = ...,
        filter: Filter | None = ...,
        joint: str | None = ...,
    ) -> None: ...
    @classmethod
    def usual_ranges(cls) -> dict[str, Range]: ...
    def _validate(self) -> None: ...

class BezierRay(Ray):
    """A ray along a quadratic Bezier curve.

    Parameters
    ----------
    end_point_distance : -10000 to 10000 m, default 30
        The curve's end, along the aim.
    end_point_height : -10000 to 10000 m, default -10
        The same, along the controller's up; with current_xri, the rig's.
    control_point_distance : -10000 to 10000 m, default 10
        The point that bends it, along the aim.
    control_point_height : -10000 to 10000 m, default 5
        The same, along the controller's up; with current_xri, the rig's.
    sample_count : 2 to 1000, default 20
        Points on the curve, with both ends. Unity allows 100.
    tilt : -180 to 180 degree, default 0
        Turn the ray up from the controller's forward.
    pitch : -180 to 180 degree, default 0
        With no input, or about a tremor: the aim, above level.
    height : -10000 to 10000 m, default 1.5
        The same: the hand's height.
    current_xri : True or False, default False
        Follow XRI 3.5, not the 0.9 previews: its heights are along the rig's up.
    scene : one of locotune.scenes, default Floor()
        The static world. Its `Area` and `Anchor` shapes are teleport targets.
    targets : names of shapes, optional
        More shapes that are teleport areas. If a scene has no target at all, its floor is one.
    line : LineVisual, default LineVisual()
        How the ray is drawn.
    side : "left" or "right", default "right"
        The hand that aims.
    select : a button's name, default "trigger"
        The button that selects, such as "squeeze" or "primary".
    initial : RigState or a dict of its fields, optional
        Where the rig stands; by default, at the origin.
    filter : OneEuro, Smoothing or a Filter of your own, optional
        It acts on the aim first. Its parameters sweep as `filter_<name>`.
    joint : the name of a hand joint, such as "index_tip", optional
        Aim from that joint, along its -Z."""

    end_point_distance: Any
    end_point_height: Any
    control_point_distance: Any
    control_point_height: Any
    sample_count: Any
    tilt: Any
    pitch: Any
    height: Any
    current_xri: Any

    def __init__(
        self,
        *,
        end_point_distance: Sweepable = 30.0,
        end_point_height: Sweepable = -10.0,
        control_point_distance: Sweepable = 10.0,
        control_point_height: Sweepable = 5.0,
        sample_count: Sweepable = 20,
        tilt: Sweepable = 0.0,
        pitch: Sweepable = 0.0,
        height: Sweepable = 1.5,
        current_xri: Sweepable = False,
        scene: Scenery = ...,
        targets: str | Iterable[str] | None = ...,
        line: LineVisual = ...,
        side: str = ...,
        select: str = ...,
        initial: RigState | Mapping[str, Any] | None = ...,
        filter: Filter | None = ...,
        joint: str | None = ...,
    ) -> None: ...
    @classmethod
    def usual_ranges(cls) -> dict[str, Range]: ...
    def _validate(self) -> None: ...
