# Written by docs/generate.py, so that editors complete every parameter.
from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from locotune.core.parameters import Sweepable
from locotune.maths import vec3
from locotune.models.hands.filters import Filter
from locotune.models.hands.law import HandLaw
from locotune.models.hands.loads import Held
from locotune.models.hands.state import HandState
from locotune.models.hands.throws import Estimator
from locotune.worlds.scenes import Scenery

RESET_DISTANCE: Any
TELEPORT_DISTANCE: Any

class GodotXRKitHand(HandLaw):
    """The physics hand of Godot XR Kit 0.4.0, with its later mend of the limits (commit 94d5022).

    Two PIDs give a force and a torque. The second acts on Euler angles. The kit runs at 144 Hz in
    Jolt, whose cap on spin this has, with Godot's default damping.

    Parameters
    ----------
    kp_linear : 0 to inf N/m, default 800
        Proportional gain.
    ki_linear : 0 to inf N/(m s), default 0
        Integral gain.
    kd_linear : 0 to inf N s/m, default 80
        Derivative gain.
    proportional_limit_linear : 0 to inf m, default inf
        Limit on the error.
    integral_limit_linear : 0 to inf m s, default inf
        Limit on its integral.
    derivative_limit_linear : 0 to inf m/s, default inf
        Limit on its derivative.
    kp_angular : 0 to inf N m/rad, default 5
        As kp_linear, for rotation.
    ki_angular : 0 to inf N m/(rad s), default 0
        As ki_linear, for rotation.
    kd_angular : 0 to inf N m s/rad, default 1
        As kd_linear, for rotation.
    proportional_limit_angular : 0 to inf rad, default inf
        Limit on the error in angle.
    integral_limit_angular : 0 to inf rad s, default inf
        Limit on its integral.
    derivative_limit_angular : 0 to inf rad/s, default inf
        Limit on its derivative.
    mass : 1e-06 to 1e+09 kg, default 1
        The hand's mass, for forces.
    inertia : 1e-09 to 1e+09 kg m^2, default 0.01
        Moment of inertia about every axis, for torques; the default is a 0.1 m cube of 1 kg.
    gravity : -10000 to 10000 m/s^2, default 0
        Downward acceleration; 0 turns gravity off.
    linear_damping : 0 to 1e+06 1/s, default 0.1
        The Rigidbody's drag, against its velocity in the world.
    angular_damping : 0 to 1e+06 1/s, default 0.1
        The Rigidbody's angular drag.
    max_angular_velocity : 0 to inf rad/s, default 47.1239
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
        kp_linear: Sweepable = 800.0,
        ki_linear: Sweepable = 0.0,
        kd_linear: Sweepable = 80.0,
        proportional_limit_linear: Sweepable = ...,
        integral_limit_linear: Sweepable = ...,
        derivative_limit_linear: Sweepable = ...,
        kp_angular: Sweepable = 5.0,
        ki_angular: Sweepable = 0.0,
        kd_angular: Sweepable = 1.0,
        proportional_limit_angular: Sweepable = ...,
        integral_limit_angular: Sweepable = ...,
        derivative_limit_angular: Sweepable = ...,
        mass: Sweepable = 1.0,
        inertia: Sweepable = 0.01,
        gravity: Sweepable = 0.0,
        linear_damping: Sweepable = 0.1,
        angular_damping: Sweepable = 0.1,
        max_angular_velocity: Sweepable = 47.12389,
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
    def force(self, error: vec3, h: float) -> Any: ...
    def torque(self, angles: vec3, h: float) -> Any: ...

class GodotXRToolsHand(HandLaw):
    """XRToolsCollisionHand, in Godot XR Tools (commit 24e985a).

    An empty hand goes straight to its target, and a load holds it back. The real hand is kinematic;
    this one is given the velocity that makes the same move.

    Parameters
    ----------
    min_pickup_force : 0 to inf N, default 15
        The hand's strength on its target.
    max_pickup_force : 0 to inf N, default 300
        Its strength 1 m away.
    held_weight : 0 to inf kg, default 0
        The load that the hand holds; 0 for none.
    total_gravity : -inf to inf m/s^2, default 9.8
        The project's gravity, which pulls only the load.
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

    mass: Any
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
        min_pickup_force: Sweepable = 15.0,
        max_pickup_force: Sweepable = 300.0,
        held_weight: Sweepable = 0.0,
        total_gravity: Sweepable = 9.8,
        mass: Sweepable = 1.0,
        inertia: Sweepable = 0.0016666666666666668,
        gravity: Sweepable = 0.0,
        linear_damping: Sweepable = 0.0,
        angular_damping: Sweepable = 0.0,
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
