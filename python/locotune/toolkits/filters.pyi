# Written by docs/generate.py, so that editors complete every parameter.
from typing import Any

from locotune.core.parameters import Sweepable
from locotune.maths import quat, vec3
from locotune.models.hands.filters import Filter

CENTIMETRES: Any
ONES: Any

class MRTKSolver(Filter):
    """The smoothing of every Solver, in the Mixed Reality Toolkit 2 (commit 3aeac1a).

    It moves a transform and no body, so it is a filter.

    Parameters
    ----------
    move_lerp_time : 0 to inf s, default 0.1
        Time constant of the position.
    rotate_lerp_time : 0 to inf s, default 0.1
        Time constant of the rotation.
    smoothing : True or False, default True
        Otherwise the pose is left as it is.
    side : "left" or "right", default "right"
        The hand of the motion to follow, when the filter runs alone.
    joint : the name of a hand joint, such as "index_tip", optional
        Follow that joint, and not the grip."""

    def __init__(
        self,
        *,
        move_lerp_time: Sweepable = 0.1,
        rotate_lerp_time: Sweepable = 0.1,
        smoothing: Sweepable = True,
        side: str = ...,
        joint: str | None = ...,
    ) -> None: ...
    def step(self, pose: Any) -> None: ...

class XRISmoothing(Filter):
    """The target smoothing of XRGrabInteractable, in the XR Interaction Toolkit 3.5.1.

    XRI's two Smooth boxes start empty, and here they start ticked. The start of a recording, and a
    return of tracking, count as a grab.

    Parameters
    ----------
    attach_ease_in_time : 0 to inf s, default 0.15
        How long a grab takes to ease in.
    smooth_position : True or False, default True
        Smooth the position.
    smooth_position_amount : 0 to 20 1/s, default 8
        How fast it follows.
    tighten_position : 0 to 1, default 0.1
        Share of what is left that is closed too.
    smooth_rotation : True or False, default True
        Smooth the rotation.
    smooth_rotation_amount : 0 to 20 1/s, default 8
        How fast it follows.
    tighten_rotation : 0 to 1, default 0.1
        As tighten_position, for rotation.
    before_render : True or False, default True
        Smooth again before each frame is drawn, as XRI does.
    side : "left" or "right", default "right"
        The hand of the motion to follow, when the filter runs alone.
    joint : the name of a hand joint, such as "index_tip", optional
        Follow that joint, and not the grip."""

    def __init__(
        self,
        *,
        attach_ease_in_time: Sweepable = 0.15,
        smooth_position: Sweepable = True,
        smooth_position_amount: Sweepable = 8.0,
        tighten_position: Sweepable = 0.1,
        smooth_rotation: Sweepable = True,
        smooth_rotation_amount: Sweepable = 8.0,
        tighten_rotation: Sweepable = 0.1,
        before_render: Sweepable = True,
        side: str = ...,
        joint: str | None = ...,
    ) -> None: ...
    def step(self, pose: Any) -> None: ...
    def follow(self, pose: Any) -> None:
        """Close a share of the gap. Two blends toward one goal are one, of what both leave."""

def low_pass(old: float, new: float, cutoff: float, dt: float) -> float:
    """One step of a first-order filter, with its cutoff in hertz."""

def low_pass_axes(old: vec3, new: vec3, cutoff: vec3, dt: float) -> vec3:
    """The same, with a cutoff for each axis."""

class GodotXRKitOneEuro(Filter):
    """The Smooth Input Filter of Godot XR Kit 0.4.0: One Euro on each axis of the position.

    It starts from the origin, so it takes a moment to reach the hand. Rotation is not filtered.

    Parameters
    ----------
    allowed_jitter : 0 to inf Hz, default 1
        The cutoff at rest.
    lag_reduction : 0 to inf 1/m, default 5
        What speed adds to the cutoff.
    side : "left" or "right", default "right"
        The hand of the motion to follow, when the filter runs alone.
    joint : the name of a hand joint, such as "index_tip", optional
        Follow that joint, and not the grip."""

    def __init__(
        self,
        *,
        allowed_jitter: Sweepable = 1.0,
        lag_reduction: Sweepable = 5.0,
        side: str = ...,
        joint: str | None = ...,
    ) -> None: ...
    def step(self, pose: Any) -> None: ...

def axis_of(q: quat) -> vec3:
    """A quaternion without its w."""

class VRExpansionOneEuro(Filter):
    """FBPEuroLowPassFilter and its Quat twin, in the VR Expansion Plugin (commit 01370c5).

    It is One Euro on each axis of the position, in Unreal's centimetres, and on each of a
    quaternion's four numbers.

    Parameters
    ----------
    min_cutoff : 0 to inf Hz, default 0.9
        The cutoff at rest.
    delta_cutoff : 0 to inf Hz, default 1
        The cutoff for the speed.
    cutoff_slope : 0 to inf 1/cm, default 0.007
        What speed adds to the cutoff.
    side : "left" or "right", default "right"
        The hand of the motion to follow, when the filter runs alone.
    joint : the name of a hand joint, such as "index_tip", optional
        Follow that joint, and not the grip."""

    def __init__(
        self,
        *,
        min_cutoff: Sweepable = 0.9,
        delta_cutoff: Sweepable = 1.0,
        cutoff_slope: Sweepable = 0.007,
        side: str = ...,
        joint: str | None = ...,
    ) -> None: ...
    def step(self, pose: Any) -> None: ...
    def move(self, raw: vec3, dt: float) -> None: ...
    def turn(self, raw: quat, dt: float) -> None: ...
