# Written by docs/generate.py, so that editors complete every parameter.
from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from locotune.core.parameters import Sweepable
from locotune.models.hands.filters import Filter
from locotune.models.hands.law import HandLaw
from locotune.models.hands.loads import Held
from locotune.models.hands.state import HandState
from locotune.models.hands.throws import Estimator
from locotune.worlds.scenes import Scenery

DEGREES_PER_RADIAN: Any

class XRIHand(HandLaw):
    """The velocity tracking of XRGrabInteractable, in the XR Interaction Toolkit 3.5.1.

    For its Smooth Position and Smooth Rotation, add filter=XRISmoothing(). XRI leaves the
    Rigidbody's cap on spin as it is, and Unity's is 7 rad/s.

    Parameters
    ----------
    track_position : True or False, default True
        Follow the target's position.
    velocity_damping : 0 to 1, default 1
        Share of the old velocity that a step removes.
    velocity_scale : 0 to inf, default 1
        Share of the error that a step closes.
    limit_linear_velocity : True or False, default False
        Apply max_linear_velocity_delta.
    max_linear_velocity_delta : 0 to inf m/s, default 10
        The most velocity that a step adds.
    track_rotation : True or False, default True
        Follow the target's rotation.
    angular_velocity_damping : 0 to 1, default 1
        As velocity_damping, for rotation.
    angular_velocity_scale : 0 to inf, default 1
        As velocity_scale, for rotation.
    limit_angular_velocity : True or False, default False
        Apply max_angular_velocity_delta.
    max_angular_velocity_delta : 0 to inf rad/s, default 20
        The most spin that a step adds.
    mass : 1e-06 to 1e+09 kg, default 1
        The hand's mass, for forces.
    inertia : 1e-09 to 1e+09 kg m^2, default 0.00166667
        Moment of inertia about every axis, for torques; the default is a 0.1 m cube of 1 kg.
    gravity : -10000 to 10000 m/s^2, default 0
        Downward acceleration; 0 turns gravity off.
    linear_damping : 0 to 1e+06 1/s, default 0
        The Rigidbody's drag, against its velocity in the world.
    angular_damping : 0 to 1e+06 1/s, default 0
        The Rigidbody's angular drag.
    max_angular_velocity : 0 to inf rad/s, default 7
        The Rigidbody's cap. Unity's is 7 unless a script lifts it.
    rig_velocity_x : -10000 to 10000 m/s, default 0
        Velocity of the rig that the target rides on, to the right.
    rig_velocity_y : -10000 to 10000 m/s, default 0
        The rig's velocity, upward.
    rig_velocity_z : -10000 to 10000 m/s, default 0
        The rig's velocity, backward.
    feed_forward : True or False, default True
        Damp toward the rig's velocity, not toward rest in the world.
    interpolation : True or False, default False
        Draw the hand between its last two steps. Acts only with a frame_rate.
    solver_iterations : 1 to 255, default 6
        With a load or a scene: the passes of the engine's solver.
    contact_offset : 0.0001 to 1 m, default 0.01
        With a scene: shapes are in contact when their gap is under twice this.
    continuous_collision : True or False, default False
        With a scene: Unity's Continuous Dynamic, which stops a fast hand at a thin wall.
    physx_version : 4 to 5, default 4
        With a scene: 4 is Unity's, where a flat face has twice its friction; 5 is as SAPIEN sets it up.
    side : "left" or "right", default "right"
        The hand of the motion to follow. If none is named and the right is hardly tracked,
        that is an error.
    initial : HandState or a dict of its fields, optional
        By default the hand starts at rest on the first target pose.
    filter : OneEuro, Smoothing or a Filter of your own, optional
        It acts on the tracked pose first. Its parameters sweep as `filter_<name>`.
    joint : the name of a hand joint, such as "index_tip", optional
        Follow that joint, and not the grip.
    holds : Held, or one of locotune.loads, optional
        The law drives this object at its grip. Its parameters sweep as `holds_<name>`.
    scene : one of locotune.scenes, optional
        What the hand can touch. An empty hand is then a 0.1 m cube.
    throws : one of locotune.throws, or an Estimator of your own, optional
        Score what it would throw at each release. Its parameters sweep as `throws_<name>`.
    engine : "unity" or "godot", default "unity"
        Whose step follows the law. Godot damps before it adds forces, and its defaults are a
        gravity of 9.8 and dampings of 0.1."""

    mass: Any
    inertia: Any
    linear_damping: Any
    rig_velocity_x: Any
    rig_velocity_y: Any
    rig_velocity_z: Any
    feed_forward: Any
    interpolation: Any
    solver_iterations: Any
    contact_offset: Any
    continuous_collision: Any
    physx_version: Any

    def __init__(
        self,
        *,
        track_position: Sweepable = True,
        velocity_damping: Sweepable = 1.0,
        velocity_scale: Sweepable = 1.0,
        limit_linear_velocity: Sweepable = False,
        max_linear_velocity_delta: Sweepable = 10.0,
        track_rotation: Sweepable = True,
        angular_velocity_damping: Sweepable = 1.0,
        angular_velocity_scale: Sweepable = 1.0,
        limit_angular_velocity: Sweepable = False,
        max_angular_velocity_delta: Sweepable = 20.0,
        mass: Sweepable = 1.0,
        inertia: Sweepable = 0.0016666666666666668,
        gravity: Sweepable = 0.0,
        linear_damping: Sweepable = 0.0,
        angular_damping: Sweepable = 0.0,
        max_angular_velocity: Sweepable = 7.0,
        rig_velocity_x: Sweepable = 0.0,
        rig_velocity_y: Sweepable = 0.0,
        rig_velocity_z: Sweepable = 0.0,
        feed_forward: Sweepable = True,
        interpolation: Sweepable = False,
        solver_iterations: Sweepable = 6,
        contact_offset: Sweepable = 0.01,
        continuous_collision: Sweepable = False,
        physx_version: Sweepable = 4,
        side: str = ...,
        initial: HandState | Mapping[str, ArrayLike] | None = ...,
        filter: Filter | None = ...,
        joint: str | None = ...,
        holds: Held | None = ...,
        scene: Scenery | None = ...,
        throws: Estimator | None = ...,
        engine: str = ...,
    ) -> None: ...
    def step(self, hand: Any) -> None: ...

class NewtonVRItem(HandLaw):
    """A held NVRInteractableItem, in NewtonVR of December 2015 (commit 0558052).

    Its gains are multiplied by the step, so it is softer at a higher rate. NewtonVR runs physics at
    the display's rate, and at 50 Hz its rotation is unstable.

    Parameters
    ----------
    attached_position_magic : 0 to inf 1/s^2, default 3000
        Velocity for each metre of error, over the step.
    attached_rotation_magic : 0 to inf 1/s^2, default 100
        Spin for each degree of error, over the step.
    mass : 1e-06 to 1e+09 kg, default 1
        The hand's mass, for forces.
    inertia : 1e-09 to 1e+09 kg m^2, default 0.00166667
        Moment of inertia about every axis, for torques; the default is a 0.1 m cube of 1 kg.
    gravity : -10000 to 10000 m/s^2, default 9.81
        Downward acceleration; 0 turns gravity off.
    linear_damping : 0 to 1e+06 1/s, default 0
        The Rigidbody's drag, against its velocity in the world.
    angular_damping : 0 to 1e+06 1/s, default 0.05
        The Rigidbody's angular drag.
    max_angular_velocity : 0 to inf rad/s, default 100
        The Rigidbody's cap. Unity's is 7 unless a script lifts it.
    rig_velocity_x : -10000 to 10000 m/s, default 0
        Velocity of the rig that the target rides on, to the right.
    rig_velocity_y : -10000 to 10000 m/s, default 0
        The rig's velocity, upward.
    rig_velocity_z : -10000 to 10000 m/s, default 0
        The rig's velocity, backward.
    feed_forward : True or False, default True
        Damp toward the rig's velocity, not toward rest in the world.
    interpolation : True or False, default False
        Draw the hand between its last two steps. Acts only with a frame_rate.
    solver_iterations : 1 to 255, default 6
        With a load or a scene: the passes of the engine's solver.
    contact_offset : 0.0001 to 1 m, default 0.01
        With a scene: shapes are in contact when their gap is under twice this.
    continuous_collision : True or False, default False
        With a scene: Unity's Continuous Dynamic, which stops a fast hand at a thin wall.
    physx_version : 4 to 5, default 4
        With a scene: 4 is Unity's, where a flat face has twice its friction; 5 is as SAPIEN sets it up.
    side : "left" or "right", default "right"
        The hand of the motion to follow. If none is named and the right is hardly tracked,
        that is an error.
    initial : HandState or a dict of its fields, optional
        By default the hand starts at rest on the first target pose.
    filter : OneEuro, Smoothing or a Filter of your own, optional
        It acts on the tracked pose first. Its parameters sweep as `filter_<name>`.
    joint : the name of a hand joint, such as "index_tip", optional
        Follow that joint, and not the grip.
    holds : Held, or one of locotune.loads, optional
        The law drives this object at its grip. Its parameters sweep as `holds_<name>`.
    scene : one of locotune.scenes, optional
        What the hand can touch. An empty hand is then a 0.1 m cube.
    throws : one of locotune.throws, or an Estimator of your own, optional
        Score what it would throw at each release. Its parameters sweep as `throws_<name>`.
    engine : "unity" or "godot", default "unity"
        Whose step follows the law. Godot damps before it adds forces, and its defaults are a
        gravity of 9.8 and dampings of 0.1."""

    mass: Any
    inertia: Any
    gravity: Any
    linear_damping: Any
    angular_damping: Any
    rig_velocity_x: Any
    rig_velocity_y: Any
    rig_velocity_z: Any
    feed_forward: Any
    interpolation: Any
    solver_iterations: Any
    contact_offset: Any
    continuous_collision: Any
    physx_version: Any

    def __init__(
        self,
        *,
        attached_position_magic: Sweepable = 3000.0,
        attached_rotation_magic: Sweepable = 100.0,
        mass: Sweepable = 1.0,
        inertia: Sweepable = 0.0016666666666666668,
        gravity: Sweepable = 9.81,
        linear_damping: Sweepable = 0.0,
        angular_damping: Sweepable = 0.05,
        max_angular_velocity: Sweepable = 100.0,
        rig_velocity_x: Sweepable = 0.0,
        rig_velocity_y: Sweepable = 0.0,
        rig_velocity_z: Sweepable = 0.0,
        feed_forward: Sweepable = True,
        interpolation: Sweepable = False,
        solver_iterations: Sweepable = 6,
        contact_offset: Sweepable = 0.01,
        continuous_collision: Sweepable = False,
        physx_version: Sweepable = 4,
        side: str = ...,
        initial: HandState | Mapping[str, ArrayLike] | None = ...,
        filter: Filter | None = ...,
        joint: str | None = ...,
        holds: Held | None = ...,
        scene: Scenery | None = ...,
        throws: Estimator | None = ...,
        engine: str = ...,
    ) -> None: ...
    def step(self, hand: Any) -> None: ...

def teleport(hand: Any) -> None:
    """Put the hand on its target. It keeps its velocity."""

class SteamVRHand(HandLaw):
    """HandCollider and HandPhysics, in the SteamVR Unity plugin (commit 66c9464).

    Its gains are multiplied by the step, so it is softer at a higher rate. At 50 Hz its position is
    unstable, and only the limit holds it.

    Parameters
    ----------
    velocity_magic : 0 to inf 1/s^2, default 6000
        Velocity for each metre of error, over the step.
    angular_velocity_magic : 0 to inf 1/s^2, default 50
        Spin for each degree of error, over the step.
    max_velocity_change : 0 to inf m/s, default 10
        The most that a step changes the velocity.
    max_angular_velocity_change : 0 to inf rad/s, default 20
        The same, for the spin.
    scale : 0 to inf, default 1
        The player's scale, which multiplies both limits.
    hand_reset_distance : 0 to inf m, default 0.6
        The hand jumps to a target further than this.
    colliders_in_radius : True or False, default True
        Something is within 0.2 m. Otherwise the hand is simply put on its target.
    mass : 1e-06 to 1e+09 kg, default 1
        The hand's mass, for forces.
    inertia : 1e-09 to 1e+09 kg m^2, default 0.00166667
        Moment of inertia about every axis, for torques; the default is a 0.1 m cube of 1 kg.
    gravity : -10000 to 10000 m/s^2, default 9.81
        Downward acceleration; 0 turns gravity off.
    linear_damping : 0 to 1e+06 1/s, default 0
        The Rigidbody's drag, against its velocity in the world.
    angular_damping : 0 to 1e+06 1/s, default 0.05
        The Rigidbody's angular drag.
    max_angular_velocity : 0 to inf rad/s, default 50
        The Rigidbody's cap. Unity's is 7 unless a script lifts it.
    rig_velocity_x : -10000 to 10000 m/s, default 0
        Velocity of the rig that the target rides on, to the right.
    rig_velocity_y : -10000 to 10000 m/s, default 0
        The rig's velocity, upward.
    rig_velocity_z : -10000 to 10000 m/s, default 0
        The rig's velocity, backward.
    feed_forward : True or False, default True
        Damp toward the rig's velocity, not toward rest in the world.
    interpolation : True or False, default False
        Draw the hand between its last two steps. Acts only with a frame_rate.
    solver_iterations : 1 to 255, default 6
        With a load or a scene: the passes of the engine's solver.
    contact_offset : 0.0001 to 1 m, default 0.01
        With a scene: shapes are in contact when their gap is under twice this.
    continuous_collision : True or False, default False
        With a scene: Unity's Continuous Dynamic, which stops a fast hand at a thin wall.
    physx_version : 4 to 5, default 4
        With a scene: 4 is Unity's, where a flat face has twice its friction; 5 is as SAPIEN sets it up.
    side : "left" or "right", default "right"
        The hand of the motion to follow. If none is named and the right is hardly tracked,
        that is an error.
    initial : HandState or a dict of its fields, optional
        By default the hand starts at rest on the first target pose.
    filter : OneEuro, Smoothing or a Filter of your own, optional
        It acts on the tracked pose first. Its parameters sweep as `filter_<name>`.
    joint : the name of a hand joint, such as "index_tip", optional
        Follow that joint, and not the grip.
    holds : Held, or one of locotune.loads, optional
        The law drives this object at its grip. Its parameters sweep as `holds_<name>`.
    scene : one of locotune.scenes, optional
        What the hand can touch. An empty hand is then a 0.1 m cube.
    throws : one of locotune.throws, or an Estimator of your own, optional
        Score what it would throw at each release. Its parameters sweep as `throws_<name>`.
    engine : "unity" or "godot", default "unity"
        Whose step follows the law. Godot damps before it adds forces, and its defaults are a
        gravity of 9.8 and dampings of 0.1."""

    mass: Any
    inertia: Any
    gravity: Any
    linear_damping: Any
    angular_damping: Any
    rig_velocity_x: Any
    rig_velocity_y: Any
    rig_velocity_z: Any
    feed_forward: Any
    interpolation: Any
    solver_iterations: Any
    contact_offset: Any
    continuous_collision: Any
    physx_version: Any

    def __init__(
        self,
        *,
        velocity_magic: Sweepable = 6000.0,
        angular_velocity_magic: Sweepable = 50.0,
        max_velocity_change: Sweepable = 10.0,
        max_angular_velocity_change: Sweepable = 20.0,
        scale: Sweepable = 1.0,
        hand_reset_distance: Sweepable = 0.6,
        colliders_in_radius: Sweepable = True,
        mass: Sweepable = 1.0,
        inertia: Sweepable = 0.0016666666666666668,
        gravity: Sweepable = 9.81,
        linear_damping: Sweepable = 0.0,
        angular_damping: Sweepable = 0.05,
        max_angular_velocity: Sweepable = 50.0,
        rig_velocity_x: Sweepable = 0.0,
        rig_velocity_y: Sweepable = 0.0,
        rig_velocity_z: Sweepable = 0.0,
        feed_forward: Sweepable = True,
        interpolation: Sweepable = False,
        solver_iterations: Sweepable = 6,
        contact_offset: Sweepable = 0.01,
        continuous_collision: Sweepable = False,
        physx_version: Sweepable = 4,
        side: str = ...,
        initial: HandState | Mapping[str, ArrayLike] | None = ...,
        filter: Filter | None = ...,
        joint: str | None = ...,
        holds: Held | None = ...,
        scene: Scenery | None = ...,
        throws: Estimator | None = ...,
        engine: str = ...,
    ) -> None: ...
    def step(self, hand: Any) -> None: ...
    def chase(self, hand: Any) -> None:
        """Bring the velocities toward those that the error asks for."""

def ease_out(low: float, high: float, value: float) -> float:
    """From 0 at `low` to 1 at `high`, steep at first and level at the end."""

class UltraleapPalm(HandLaw):
    """The palm of Hard Contact hands, in Ultraleap's Unity plugin (commit 08b73d8).

    The real palm is the root of an articulation. Its fingers are left out here, and with them their
    inertia and the slowing of a hand whose fingers are bent back.

    Parameters
    ----------
    max_palm_velocity : 0 to inf m/s^2, default 300
        Times the step, the top speed of a free hand.
    min_palm_velocity : 0 to inf m/s^2, default 50
        The same, for one that is held back.
    max_palm_angular_velocity : 0 to inf rad/s^2, default 8000
        Times the step, a free hand's top spin.
    min_palm_angular_velocity : 0 to inf rad/s^2, default 6000
        The same, for one that is held back.
    teleport_distance : 0 to inf m, default 0.1
        The hand jumps to a target further than this.
    max_weight : 0 to 1e+09 kg, default 15
        The load under which the hand is slowest.
    grasping_weight : 0 to inf kg, default 0
        The load that the hand holds; 0 for none.
    mass : 1e-06 to 1e+09 kg, default 0.3
        The hand's mass, for forces.
    inertia : 1e-09 to 1e+09 kg m^2, default 0.00166667
        Moment of inertia about every axis, for torques; the default is a 0.1 m cube of 1 kg.
    gravity : -10000 to 10000 m/s^2, default 0
        Downward acceleration; 0 turns gravity off.
    linear_damping : 0 to 1e+06 1/s, default 0
        The Rigidbody's drag, against its velocity in the world.
    angular_damping : 0 to 1e+06 1/s, default 50
        The Rigidbody's angular drag.
    max_angular_velocity : 0 to inf rad/s, default inf
        The Rigidbody's cap. Unity's is 7 unless a script lifts it.
    rig_velocity_x : -10000 to 10000 m/s, default 0
        Velocity of the rig that the target rides on, to the right.
    rig_velocity_y : -10000 to 10000 m/s, default 0
        The rig's velocity, upward.
    rig_velocity_z : -10000 to 10000 m/s, default 0
        The rig's velocity, backward.
    feed_forward : True or False, default True
        Damp toward the rig's velocity, not toward rest in the world.
    interpolation : True or False, default False
        Draw the hand between its last two steps. Acts only with a frame_rate.
    solver_iterations : 1 to 255, default 6
        With a load or a scene: the passes of the engine's solver.
    contact_offset : 0.0001 to 1 m, default 0.01
        With a scene: shapes are in contact when their gap is under twice this.
    continuous_collision : True or False, default False
        With a scene: Unity's Continuous Dynamic, which stops a fast hand at a thin wall.
    physx_version : 4 to 5, default 4
        With a scene: 4 is Unity's, where a flat face has twice its friction; 5 is as SAPIEN sets it up.
    side : "left" or "right", default "right"
        The hand of the motion to follow. If none is named and the right is hardly tracked,
        that is an error.
    initial : HandState or a dict of its fields, optional
        By default the hand starts at rest on the first target pose.
    filter : OneEuro, Smoothing or a Filter of your own, optional
        It acts on the tracked pose first. Its parameters sweep as `filter_<name>`.
    joint : the name of a hand joint, such as "index_tip", optional
        Follow that joint, and not the grip.
    holds : Held, or one of locotune.loads, optional
        The law drives this object at its grip. Its parameters sweep as `holds_<name>`.
    scene : one of locotune.scenes, optional
        What the hand can touch. An empty hand is then a 0.1 m cube.
    throws : one of locotune.throws, or an Estimator of your own, optional
        Score what it would throw at each release. Its parameters sweep as `throws_<name>`.
    engine : "unity" or "godot", default "unity"
        Whose step follows the law. Godot damps before it adds forces, and its defaults are a
        gravity of 9.8 and dampings of 0.1."""

    inertia: Any
    linear_damping: Any
    max_angular_velocity: Any
    rig_velocity_x: Any
    rig_velocity_y: Any
    rig_velocity_z: Any
    feed_forward: Any
    interpolation: Any
    solver_iterations: Any
    contact_offset: Any
    continuous_collision: Any
    physx_version: Any

    def __init__(
        self,
        *,
        max_palm_velocity: Sweepable = 300.0,
        min_palm_velocity: Sweepable = 50.0,
        max_palm_angular_velocity: Sweepable = 8000.0,
        min_palm_angular_velocity: Sweepable = 6000.0,
        teleport_distance: Sweepable = 0.1,
        max_weight: Sweepable = 15.0,
        grasping_weight: Sweepable = 0.0,
        mass: Sweepable = 0.3,
        inertia: Sweepable = 0.0016666666666666668,
        gravity: Sweepable = 0.0,
        linear_damping: Sweepable = 0.0,
        angular_damping: Sweepable = 50.0,
        max_angular_velocity: Sweepable = ...,
        rig_velocity_x: Sweepable = 0.0,
        rig_velocity_y: Sweepable = 0.0,
        rig_velocity_z: Sweepable = 0.0,
        feed_forward: Sweepable = True,
        interpolation: Sweepable = False,
        solver_iterations: Sweepable = 6,
        contact_offset: Sweepable = 0.01,
        continuous_collision: Sweepable = False,
        physx_version: Sweepable = 4,
        side: str = ...,
        initial: HandState | Mapping[str, ArrayLike] | None = ...,
        filter: Filter | None = ...,
        joint: str | None = ...,
        holds: Held | None = ...,
        scene: Scenery | None = ...,
        throws: Estimator | None = ...,
        engine: str = ...,
    ) -> None: ...
    def step(self, hand: Any) -> None: ...
    def adapt(self, hand: Any, behind: float) -> None:
        """Weaken a hand that is held back, and slow one that holds a load."""
