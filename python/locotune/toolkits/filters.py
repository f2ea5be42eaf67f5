"""What the toolkits do to a tracked pose once a display frame."""

from typing import Any

from locotune.laws.declarations import Param, State
from locotune.maths import dot, lerp, pi, quat, slerp, vec3
from locotune.models.hands.filters import Filter

CENTIMETRES = 100  # in a metre
ONES = vec3(1, 1, 1)


class MRTKSolver(Filter):
    """The smoothing of every Solver, in the Mixed Reality Toolkit 2 (commit 3aeac1a).

    It moves a transform and no body, so it is a filter.
    """

    move_lerp_time = Param(0.1, "s", "Time constant of the position.", usual=(0.005, 0.5), low=0)
    rotate_lerp_time = Param(0.1, "s", "Time constant of the rotation.", usual=(0.005, 0.5), low=0)
    smoothing = Param(True, doc="Otherwise the pose is left as it is.")

    working_position = State(vec3(0, 0, 0))
    working_rotation = State(quat(0, 0, 0, 1))

    def step(self, pose: Any) -> None:
        if self.smoothing and not pose.first:
            share = pose.dt / max(self.move_lerp_time, pose.dt)
            pose.position = lerp(self.working_position, pose.position, share)
            share = pose.dt / max(self.rotate_lerp_time, pose.dt)
            pose.rotation = slerp(self.working_rotation, pose.rotation, share)
        self.working_position = pose.position
        self.working_rotation = pose.rotation


class XRISmoothing(Filter):
    """The target smoothing of XRGrabInteractable, in the XR Interaction Toolkit 3.5.1.

    XRI's two Smooth boxes start empty, and here they start ticked. The start of a recording, and a
    return of tracking, count as a grab.
    """

    attach_ease_in_time = Param(0.15, "s", "How long a grab takes to ease in.", low=0)
    smooth_position = Param(True, doc="Smooth the position.")
    smooth_position_amount = Param(8, "1/s", "How fast it follows.", usual=(1, 20), low=0, high=20)
    tighten_position = Param(
        0.1, "1", "Share of what is left that is closed too.", usual=(0, 1), low=0, high=1
    )
    smooth_rotation = Param(True, doc="Smooth the rotation.")
    smooth_rotation_amount = Param(8, "1/s", "How fast it follows.", usual=(1, 20), low=0, high=20)
    tighten_rotation = Param(
        0.1, "1", "As tighten_position, for rotation.", usual=(0, 1), low=0, high=1
    )
    before_render = Param(True, doc="Smooth again before each frame is drawn, as XRI does.")

    position = State(vec3(0, 0, 0))
    rotation = State(quat(0, 0, 0, 1))
    eased = State(0.0)

    def step(self, pose: Any) -> None:
        if pose.first:
            self.position = pose.position
            self.rotation = pose.rotation
        self.follow(pose)
        if self.before_render:
            self.follow(pose)
        pose.position = self.position
        pose.rotation = self.rotation

    def follow(self, pose: Any) -> None:
        """Close a share of the gap. Two blends toward one goal are one, of what both leave."""
        move, turn = 1.0, 1.0
        if self.attach_ease_in_time > 0 and self.eased <= self.attach_ease_in_time:
            move = turn = self.eased / self.attach_ease_in_time
            self.eased += pose.dt
        else:
            if self.smooth_position:
                move = lerp(self.smooth_position_amount * pose.dt, 1, self.tighten_position)
            if self.smooth_rotation:
                turn = lerp(self.smooth_rotation_amount * pose.dt, 1, self.tighten_rotation)
        self.position = lerp(self.position, pose.position, move)
        self.rotation = slerp(self.rotation, pose.rotation, turn)


def low_pass(old: float, new: float, cutoff: float, dt: float) -> float:
    """One step of a first-order filter, with its cutoff in hertz."""
    turn = 2 * pi * cutoff * dt
    return lerp(old, new, turn / (1 + turn))


def low_pass_axes(old: vec3, new: vec3, cutoff: vec3, dt: float) -> vec3:
    """The same, with a cutoff for each axis."""
    turn = 2 * pi * dt * cutoff
    return old + (new - old) * turn / (ONES + turn)


class GodotXRKitOneEuro(Filter):
    """The Smooth Input Filter of Godot XR Kit 0.4.0: One Euro on each axis of the position.

    It starts from the origin, so it takes a moment to reach the hand. Rotation is not filtered.
    """

    allowed_jitter = Param(1, "Hz", "The cutoff at rest.", usual=(0.1, 20), low=0)
    lag_reduction = Param(5, "1/m", "What speed adds to the cutoff.", usual=(0.5, 500), low=0)

    smooth = State(vec3(0, 0, 0))
    speed = State(vec3(0, 0, 0))

    def step(self, pose: Any) -> None:
        at_rest = self.allowed_jitter * ONES
        change = (pose.position - self.smooth) / pose.dt
        self.speed = low_pass_axes(self.speed, change, at_rest, pose.dt)
        cutoff = at_rest + self.lag_reduction * abs(self.speed)
        self.smooth = low_pass_axes(self.smooth, pose.position, cutoff, pose.dt)
        pose.position = self.smooth


def axis_of(q: quat) -> vec3:
    """A quaternion without its w."""
    return vec3(q.x, q.y, q.z)


class VRExpansionOneEuro(Filter):
    """FBPEuroLowPassFilter and its Quat twin, in the VR Expansion Plugin (commit 01370c5).

    It is One Euro on each axis of the position, in Unreal's centimetres, and on each of a
    quaternion's four numbers.
    """

    min_cutoff = Param(0.9, "Hz", "The cutoff at rest.", usual=(0.1, 20), low=0)
    delta_cutoff = Param(1, "Hz", "The cutoff for the speed.", usual=(0.3, 20), low=0)
    cutoff_slope = Param(0.007, "1/cm", "What speed adds to the cutoff.", usual=(0.001, 10), low=0)

    smooth = State(vec3(0, 0, 0))
    previous = State(vec3(0, 0, 0))
    speed = State(vec3(0, 0, 0))
    smooth_turn = State(quat(0, 0, 0, 1))
    previous_turn = State(quat(0, 0, 0, 1))
    axis_speed = State(vec3(0, 0, 0))
    w_speed = State(1.0)

    def step(self, pose: Any) -> None:
        gap = pose.rotation - self.smooth_turn
        raw = -pose.rotation if dot(gap, gap) > 2 else pose.rotation
        if pose.first:
            self.smooth = pose.position
            self.smooth_turn = raw
        else:
            self.move(pose.position, pose.dt)
            self.turn(raw, pose.dt)
        self.previous = pose.position
        self.previous_turn = raw
        pose.position = self.smooth
        pose.rotation = self.smooth_turn

    def move(self, raw: vec3, dt: float) -> None:
        change = CENTIMETRES / dt * (raw - self.previous)
        self.speed = low_pass_axes(self.speed, change, self.delta_cutoff * ONES, dt)
        cutoff = self.min_cutoff * ONES + self.cutoff_slope * abs(self.speed)
        self.smooth = low_pass_axes(self.smooth, raw, cutoff, dt)

    def turn(self, raw: quat, dt: float) -> None:
        change = (raw - self.previous_turn) / dt
        slow = self.delta_cutoff
        self.axis_speed = low_pass_axes(self.axis_speed, axis_of(change), slow * ONES, dt)
        self.w_speed = low_pass(self.w_speed, change.w, slow, dt)
        cutoffs = self.min_cutoff * ONES + self.cutoff_slope * abs(self.axis_speed)
        axis = low_pass_axes(axis_of(self.smooth_turn), axis_of(raw), cutoffs, dt)
        cutoff = self.min_cutoff + self.cutoff_slope * abs(self.w_speed)
        w = low_pass(self.smooth_turn.w, raw.w, cutoff, dt)
        self.smooth_turn = quat(axis.x, axis.y, axis.z, w)
