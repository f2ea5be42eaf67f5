# Written by docs/generate.py, so that editors complete every parameter.
import functools
from collections.abc import Mapping
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from locotune.core.component import Component
from locotune.core.loops import Loop
from locotune.core.parameters import Sweepable
from locotune.core.ranges import Range
from locotune.laws.tree import Law
from locotune.models.hands.filters import Filter
from locotune.models.hands.loads import Held
from locotune.models.hands.state import HandState
from locotune.models.hands.throws import Estimator
from locotune.models.hands.tracker import Tracker
from locotune.worlds.scenes import Scenery

def _and_rotation(**gains: Range) -> dict[str, Range]: ...
@functools.cache
def _checked(kind: type[_BuiltIn], twin: type) -> Law: ...

class _BuiltIn(Tracker):
    twin: ClassVar[type]
    _usual: ClassVar[Mapping[str, Range]]

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]: ...
    @property
    def law(self) -> Law: ...
    def loop(self, values: Mapping[str, Any], rate: Any, part: str) -> Loop | None: ...
    def component(self, engine: str) -> Component | None: ...

class PDHand(_BuiltIn):
    """A backward-Euler spring and damper, tuned by frequency and damping.

    This is the law of the popular Gorilla Tag tutorial. It is stable at any gains and any rate.

    Parameters
    ----------
    frequency : 0.001 to 1e+06 1/s, default 50
        The hand's stiffness. Not hertz: its natural frequency is 3 x this, in rad/s.
    damping : 0 to 1000, default 1
        The hand's damping ratio is 0.75 x this, so 4/3 is critical.
    rotation_frequency : 0.001 to 1e+06 1/s, default 100
        As frequency, for rotation.
    rotation_damping : 0 to 1000, default 0.9
        As damping, for rotation.
    gravity : -10000 to 10000 m/s^2, default 9.81
        Downward acceleration; 0 turns gravity off.
    linear_damping : 0 to 1e+06 1/s, default 0
        The Rigidbody's drag, against its velocity in the world.
    angular_damping : 0 to 1e+06 1/s, default 0.05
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

    frequency: Any
    damping: Any
    rotation_frequency: Any
    rotation_damping: Any
    gravity: Any
    linear_damping: Any
    angular_damping: Any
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
        frequency: Sweepable = 50.0,
        damping: Sweepable = 1.0,
        rotation_frequency: Sweepable = 100.0,
        rotation_damping: Sweepable = 0.9,
        gravity: Sweepable = 9.81,
        linear_damping: Sweepable = 0.0,
        angular_damping: Sweepable = 0.05,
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

class PIDHand(_BuiltIn):
    """A textbook PID, with a filtered derivative, an output limit and anti-windup.

    Parameters
    ----------
    kp : 0 to 1e+12 1/s^2, default 400
        Proportional gain.
    ki : 0 to 1e+15 1/s^3, default 1000
        Integral gain. It removes the sag.
    kd : 0 to 1e+09 1/s, default 30
        Derivative gain.
    filter_time : 0 to 1000 s, default 0.01
        Time constant of the derivative's low-pass filter.
    max_acceleration : 0 to inf m/s^2, default inf
        Limit on the length of the output.
    rotation_kp : 0 to 1e+12 1/s^2, default 400
        As kp, for rotation.
    rotation_ki : 0 to 1e+15 1/s^3, default 1000
        As ki, for rotation.
    rotation_kd : 0 to 1e+09 1/s, default 30
        As kd, for rotation.
    rotation_filter_time : 0 to 1000 s, default 0.01
        As filter_time, for rotation.
    max_angular_acceleration : 0 to inf rad/s^2, default inf
        As max_acceleration, for rotation.
    anti_windup : True or False, default True
        Freeze the integral while it would push further into the limit.
    derivative_on_measurement : True or False, default False
        Differentiate the hand's pose and not the error, so a jump gives no kick.
    gravity : -10000 to 10000 m/s^2, default 9.81
        Downward acceleration; 0 turns gravity off.
    linear_damping : 0 to 1e+06 1/s, default 0
        The Rigidbody's drag, against its velocity in the world.
    angular_damping : 0 to 1e+06 1/s, default 0.05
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

    kp: Any
    ki: Any
    kd: Any
    filter_time: Any
    max_acceleration: Any
    rotation_kp: Any
    rotation_ki: Any
    rotation_kd: Any
    rotation_filter_time: Any
    max_angular_acceleration: Any
    anti_windup: Any
    derivative_on_measurement: Any
    gravity: Any
    linear_damping: Any
    angular_damping: Any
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
        kp: Sweepable = 400.0,
        ki: Sweepable = 1000.0,
        kd: Sweepable = 30.0,
        filter_time: Sweepable = 0.01,
        max_acceleration: Sweepable = ...,
        rotation_kp: Sweepable = 400.0,
        rotation_ki: Sweepable = 1000.0,
        rotation_kd: Sweepable = 30.0,
        rotation_filter_time: Sweepable = 0.01,
        max_angular_acceleration: Sweepable = ...,
        anti_windup: Sweepable = True,
        derivative_on_measurement: Sweepable = False,
        gravity: Sweepable = 9.81,
        linear_damping: Sweepable = 0.0,
        angular_damping: Sweepable = 0.05,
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

class StablePDHand(_BuiltIn):
    """Stable PD (Tan, Liu and Turk, 2011). It holds while 3 kp h^2 < 4 + 2 kd h.

    Parameters
    ----------
    kp : 0 to 1e+12 1/s^2, default 10000
        Stiffness per unit mass.
    kd : 0 to 1e+09 1/s, default 300
        Damping per unit mass.
    rotation_kp : 0 to 1e+12 1/s^2, default 10000
        As kp, for rotation.
    rotation_kd : 0 to 1e+09 1/s, default 300
        As kd, for rotation.
    gravity : -10000 to 10000 m/s^2, default 9.81
        Downward acceleration; 0 turns gravity off.
    linear_damping : 0 to 1e+06 1/s, default 0
        The Rigidbody's drag, against its velocity in the world.
    angular_damping : 0 to 1e+06 1/s, default 0.05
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

    kp: Any
    kd: Any
    rotation_kp: Any
    rotation_kd: Any
    gravity: Any
    linear_damping: Any
    angular_damping: Any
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
        kp: Sweepable = 10000.0,
        kd: Sweepable = 300.0,
        rotation_kp: Sweepable = 10000.0,
        rotation_kd: Sweepable = 300.0,
        gravity: Sweepable = 9.81,
        linear_damping: Sweepable = 0.0,
        angular_damping: Sweepable = 0.05,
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

class VelocityHand(_BuiltIn):
    """Velocity tracking, as in Unity's XR Interaction Toolkit.

    Parameters
    ----------
    scale : 0 to 1000, default 1
        Share of the error that one step's added velocity closes.
    damping : 0 to 1000, default 1
        Share of the old velocity that each step removes.
    max_velocity_change : 0 to inf m/s, default inf
        Limit on the velocity added in one step.
    rotation_scale : 0 to 1000, default 1
        As scale, for rotation.
    rotation_damping : 0 to 1000, default 1
        As damping, for rotation.
    max_angular_velocity_change : 0 to inf rad/s, default inf
        Limit on the angular velocity added in one step.
    gravity : -10000 to 10000 m/s^2, default 9.81
        Downward acceleration; 0 turns gravity off.
    linear_damping : 0 to 1e+06 1/s, default 0
        The Rigidbody's drag, against its velocity in the world.
    angular_damping : 0 to 1e+06 1/s, default 0.05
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

    scale: Any
    damping: Any
    max_velocity_change: Any
    rotation_scale: Any
    rotation_damping: Any
    max_angular_velocity_change: Any
    gravity: Any
    linear_damping: Any
    angular_damping: Any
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
        scale: Sweepable = 1.0,
        damping: Sweepable = 1.0,
        max_velocity_change: Sweepable = ...,
        rotation_scale: Sweepable = 1.0,
        rotation_damping: Sweepable = 1.0,
        max_angular_velocity_change: Sweepable = ...,
        gravity: Sweepable = 9.81,
        linear_damping: Sweepable = 0.0,
        angular_damping: Sweepable = 0.05,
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

class JointHand(_BuiltIn):
    """A hand on a PhysX joint drive, such as Unity's ConfigurableJoint.

    Parameters
    ----------
    stiffness : 0 to 1e+15 N/m, default 10000
        The linear drives' spring.
    damping : 0 to 1e+15 N s/m, default 1000
        The linear drives' damper.
    max_force : 0 to inf N, default inf
        Force limit, on each axis.
    mass : 1e-06 to 1e+09 kg, default 20
        The hand's mass.
    rotation_stiffness : 0 to 1e+15 N m/rad, default 100
        The angular drive's spring.
    rotation_damping : 0 to 1e+15 N m s/rad, default 3
        The angular drive's damper.
    max_torque : 0 to inf N m, default inf
        Torque limit, on each axis.
    inertia : 1e-09 to 1e+09 kg m^2, default 0.0333333
        Moment of inertia about every axis; the default is a 0.1 m cube of 20 kg.
    acceleration_drive : True or False, default False
        Take springs and dampers per unit of mass or inertia.
    gravity : -10000 to 10000 m/s^2, default 9.81
        Downward acceleration; 0 turns gravity off.
    linear_damping : 0 to 1e+06 1/s, default 0
        The Rigidbody's drag, against its velocity in the world.
    angular_damping : 0 to 1e+06 1/s, default 0.05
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

    stiffness: Any
    damping: Any
    max_force: Any
    mass: Any
    rotation_stiffness: Any
    rotation_damping: Any
    max_torque: Any
    inertia: Any
    acceleration_drive: Any
    gravity: Any
    linear_damping: Any
    angular_damping: Any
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
        stiffness: Sweepable = 10000.0,
        damping: Sweepable = 1000.0,
        max_force: Sweepable = ...,
        mass: Sweepable = 20.0,
        rotation_stiffness: Sweepable = 100.0,
        rotation_damping: Sweepable = 3.0,
        max_torque: Sweepable = ...,
        inertia: Sweepable = 0.03333333333333333,
        acceleration_drive: Sweepable = False,
        gravity: Sweepable = 9.81,
        linear_damping: Sweepable = 0.0,
        angular_damping: Sweepable = 0.05,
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
    _usual: ClassVar[Mapping[str, Range]]
