"""The five hand trackers. docs/hands.md has their laws."""

from collections.abc import Mapping
from typing import Any, ClassVar

from locotune.core.component import Component
from locotune.core.loops import Loop
from locotune.core.ranges import Range, log_range
from locotune.models.hands import linear
from locotune.models.hands.tracker import HAND_TEMPLATE, RIG_VELOCITY, Tracker


def _and_rotation(**gains: Range) -> dict[str, Range]:
    return gains | {f"rotation_{name}": span for name, span in gains.items()}


class _BuiltIn(Tracker):
    remembers = False
    turns_as_it_moves = True

    _usual: ClassVar[Mapping[str, Range]]
    _linear: ClassVar[Any]
    _law: ClassVar[str]  # its template
    _restart: ClassVar[str] = ""

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]:
        return dict(cls._usual)

    def loop(self, values: Mapping[str, Any], rate: Any, part: str) -> Loop | None:
        return linear.loop_of(self._linear, values, rate, part)

    def component(self, engine: str) -> Component | None:
        parts = {"law_template": self._law, "restart": self._restart}
        return Component(HAND_TEMPLATE, parts, RIG_VELOCITY) if engine == "unity" else None


class PDHand(_BuiltIn, stepper="pd_hand"):
    """A backward-Euler spring and damper, tuned by frequency and damping.

    This is the law of the popular Gorilla Tag tutorial. It is stable at any gains and any rate.
    """

    saturating = "frequency"
    _usual = _and_rotation(frequency=log_range(5, 100), damping=Range(0.2, 3))
    _linear, _law = staticmethod(linear.pd), "PDHand.cs"


class PIDHand(_BuiltIn, stepper="pid_hand"):
    """A textbook PID, with a filtered derivative, an output limit and anti-windup."""

    remembers = True
    position_limit, rotation_limit = "max_acceleration", "max_angular_acceleration"
    _usual = _and_rotation(kp=log_range(50, 5000), ki=log_range(1, 20_000), kd=log_range(5, 150))
    _linear, _law, _restart = (
        staticmethod(linear.pid),
        "PIDHand.cs",
        "moving = turning = new Memory();",
    )


class StablePDHand(_BuiltIn, stepper="stable_pd_hand"):
    """Stable PD (Tan, Liu and Turk, 2011). It holds while 3 kp h^2 < 4 + 2 kd h."""

    _usual = _and_rotation(kp=log_range(200, 50_000), kd=log_range(20, 2000))
    _linear, _law = staticmethod(linear.stable_pd), "StablePDHand.cs"


class VelocityHand(_BuiltIn, stepper="velocity_hand"):
    """Velocity tracking, as in Unity's XR Interaction Toolkit."""

    position_limit, rotation_limit = "max_velocity_change", "max_angular_velocity_change"
    _usual = _and_rotation(scale=Range(0.05, 1.5), damping=Range(0.05, 1.5))
    _linear, _law = staticmethod(linear.velocity), "VelocityHand.cs"


class JointHand(_BuiltIn, stepper="joint_hand"):
    """A hand on a PhysX joint drive, such as Unity's ConfigurableJoint."""

    saturating = "stiffness"
    position_limit, rotation_limit = "max_force", "max_torque"
    _usual: ClassVar[Mapping[str, Range]] = {
        "stiffness": log_range(1000, 1e6),
        "damping": log_range(100, 20_000),
        "rotation_stiffness": log_range(2, 2000),
        "rotation_damping": log_range(0.2, 40),
    }
    _linear, _law, _restart = staticmethod(linear.joint), "JointHand.cs", "AttachToWorld();"
