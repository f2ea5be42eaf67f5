"""The five hand trackers. docs/hands.md has their laws."""

from locotune.models.hands.tracker import Tracker


class PDHand(Tracker, stepper="pd_hand"):
    """A backward-Euler spring and damper, tuned by frequency and damping.

    This is the law of the popular Gorilla Tag tutorial. It is stable at any gains and any rate.
    """


class PIDHand(Tracker, stepper="pid_hand"):
    """A textbook PID, with a filtered derivative, an output limit and anti-windup."""

    _position_limit = "max_acceleration"
    _rotation_limit = "max_angular_acceleration"


class StablePDHand(Tracker, stepper="stable_pd_hand"):
    """Stable PD (Tan, Liu and Turk, 2011). It holds while 3 kp h^2 < 4 + 2 kd h."""


class VelocityHand(Tracker, stepper="velocity_hand"):
    """Velocity tracking, as in Unity's XR Interaction Toolkit."""

    _position_limit = "max_velocity_change"
    _rotation_limit = "max_angular_velocity_change"


class JointHand(Tracker, stepper="joint_hand"):
    """A hand on a PhysX joint drive, such as Unity's ConfigurableJoint."""

    _position_limit = "max_force"
    _rotation_limit = "max_torque"
