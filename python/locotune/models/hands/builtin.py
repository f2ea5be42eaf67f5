"""The five hand trackers. docs/hands.md has their laws."""

import functools
import math
from collections.abc import Mapping
from typing import Any, ClassVar

from locotune.core.component import Component
from locotune.core.loops import Loop
from locotune.core.ranges import Range, log_range
from locotune.laws.check import check_class
from locotune.laws.interfaces import HAND
from locotune.laws.tree import Law
from locotune.laws.written import types_of
from locotune.models.hands import linear, scripts, twins
from locotune.models.hands.tracker import Tracker


def _and_rotation(**gains: Range) -> dict[str, Range]:
    return gains | {f"rotation_{name}": span for name, span in gains.items()}


@functools.cache
def _checked(kind: type["_BuiltIn"], twin: type) -> Law:
    return check_class(twin, HAND, types_of(kind.parameters))


class _BuiltIn(Tracker):
    remembers = False
    turns_as_it_moves = True

    twin: ClassVar[type]  # its law in the language
    _usual: ClassVar[Mapping[str, Range]]

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]:
        return dict(cls._usual)

    @property
    def law(self) -> Law:
        return _checked(type(self), self.twin)

    def loop(self, values: Mapping[str, Any], rate: Any, part: str) -> Loop | None:
        limits = filter(None, (self.position_limit, self.rotation_limit))
        return linear.hand_loop(self, {**values, **dict.fromkeys(limits, math.inf)}, rate, part)

    def component(self, engine: str) -> Component | None:
        return scripts.hand_component(self, engine)


class PDHand(_BuiltIn, stepper="pd_hand"):
    """A backward-Euler spring and damper, tuned by frequency and damping.

    This is the law of the popular Gorilla Tag tutorial. It is stable at any gains and any rate.
    """

    saturating = "frequency"
    _usual = _and_rotation(frequency=log_range(5, 100), damping=Range(0.2, 3))
    twin = twins.PDLaw


class PIDHand(_BuiltIn, stepper="pid_hand"):
    """A textbook PID, with a filtered derivative, an output limit and anti-windup."""

    remembers = True
    position_limit, rotation_limit = "max_acceleration", "max_angular_acceleration"
    _usual = _and_rotation(kp=log_range(50, 5000), ki=log_range(1, 20_000), kd=log_range(5, 150))
    twin = twins.PIDLaw


class StablePDHand(_BuiltIn, stepper="stable_pd_hand"):
    """Stable PD (Tan, Liu and Turk, 2011). It holds while 3 kp h^2 < 4 + 2 kd h."""

    _usual = _and_rotation(kp=log_range(200, 50_000), kd=log_range(20, 2000))
    twin = twins.StablePDLaw


class VelocityHand(_BuiltIn, stepper="velocity_hand"):
    """Velocity tracking, as in Unity's XR Interaction Toolkit."""

    position_limit, rotation_limit = "max_velocity_change", "max_angular_velocity_change"
    _usual = _and_rotation(scale=Range(0.05, 1.5), damping=Range(0.05, 1.5))
    twin, godot_twin = twins.VelocityLaw, twins.SetVelocityLaw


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
    twin = twins.JointLaw
