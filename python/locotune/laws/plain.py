"""Stand-ins for `self` and the argument of `step`, on which a law runs as plain float64 Python."""

import functools
from collections.abc import Mapping
from typing import Any

from locotune.laws.check import namespace
from locotune.laws.declarations import History, Param, State
from locotune.laws.primitives import inverse, normalized, rotation_vector
from locotune.laws.values import Axes, quat, vec2, vec3

ZERO, UNTURNED = vec3(0, 0, 0), quat(0, 0, 0, 1)


class _Holder:
    """An object whose vectors can have one axis set."""

    def __getattribute__(self, name: str) -> Any:
        value = super().__getattribute__(name)
        if isinstance(value, Axes):
            value = type(value)(*value)
            value.write_back = functools.partial(setattr, self, name)
        return value


class Running(_Holder):
    """A law's `self`, with one value for each parameter, and its states at their start."""

    def __init__(self, cls: type, values: Mapping[str, float] = {}) -> None:
        self.__members = namespace(cls)
        for name, member in self.__members.items():
            if isinstance(member, Param):
                setattr(self, name, member.default)
            elif isinstance(member, State):
                setattr(self, name, member.start.value)
            elif isinstance(member, History):
                setattr(self, name, History(member.start.value, member.size))
        vars(self).update(values)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name not in self.__members:
            raise AttributeError(name)
        member = self.__members[name]
        return member.__get__(self) if hasattr(member, "__get__") else member


class PlainPose(_Holder):
    """The `pose` of a filter."""

    position: vec3
    rotation: quat

    def __init__(
        self, dt: float, position: vec3 = ZERO, rotation: quat = UNTURNED, first: bool = True
    ) -> None:
        self.dt, self.position, self.rotation, self.first = dt, position, rotation, first

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, normalized(value) if name == "rotation" else value)


class PlainBody(_Holder):
    """The `body` of a character's law."""

    jump = jump_pressed = on_floor = on_wall = on_ceiling = False
    floor_normal = wall_normal = velocity = vec2(0, 0)

    def __init__(self, dt: float, move: float = 0) -> None:
        self.dt, self.move = dt, move


class PlainHand(PlainPose):
    """The `hand` of a hand law. What its calls ask for is kept for the engine's step."""

    def __init__(
        self,
        dt: float,
        position: vec3 = ZERO,
        rotation: quat = UNTURNED,
        first: bool = True,
        *,
        velocity: vec3 = ZERO,
        angular_velocity: vec3 = ZERO,
        target_position: vec3 = ZERO,
        target_rotation: quat = UNTURNED,
        mass: float = 1,
        inertia: float = 1,
        touching: bool = False,
    ) -> None:
        super().__init__(dt, position, rotation, first)
        self.velocity, self.angular_velocity = velocity, angular_velocity
        self.target_position, self.target_rotation = target_position, target_rotation
        self.mass, self.inertia, self.touching = mass, inertia, touching
        self.acceleration = self.angular_acceleration = ZERO
        self.linear_drive = self.angular_drive = (0.0, 0.0, 0.0)

    @property
    def error(self) -> vec3:
        return self.target_position - self.position

    @property
    def rotation_error(self) -> vec3:
        return rotation_vector(self.target_rotation * inverse(self.rotation))

    def accelerate(self, acceleration: vec3) -> None:
        self.acceleration += acceleration

    def accelerate_angular(self, acceleration: vec3) -> None:
        self.angular_acceleration += acceleration

    def add_force(self, force: vec3) -> None:
        self.accelerate(force / self.mass)

    def add_torque(self, torque: vec3) -> None:
        self.accelerate_angular(torque / self.inertia)

    def drive(self, stiffness: float, damping: float, max_force: float) -> None:
        self.linear_drive = stiffness, damping, max_force

    def drive_angular(self, stiffness: float, damping: float, max_torque: float) -> None:
        self.angular_drive = stiffness, damping, max_torque
