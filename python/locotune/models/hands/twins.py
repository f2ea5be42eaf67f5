"""The five built-in hands in the language of laws.

Scripts are printed from these, and the linear analysis derives from them. A sweep runs the C kernel
of the same law, which is faster, unless the hand has a filter.
"""

from typing import Any

from locotune.laws.declarations import State
from locotune.maths import clamp_length, dot, length, vec3


def spring(error: vec3, velocity: vec3, frequency: float, damping: float, h: float) -> vec3:
    """A backward-Euler spring and damper, which is stable at any gains and any step."""
    kp = 9 * frequency * frequency
    kd = 4.5 * frequency * damping
    return (kp * error - (kd + kp * h) * velocity) / (1 + kd * h + kp * h * h)


def stable_pd(error: vec3, velocity: vec3, outside: vec3, p: float, d: float, h: float) -> vec3:
    """The spring acts on the predicted position, and the damper on the predicted velocity."""
    return (p * (error - h * velocity) - d * velocity + outside) / (1 + d * h) - outside


class PDLaw:
    def step(self: Any, hand: Any) -> None:
        hand.accelerate(spring(hand.error, hand.velocity, self.frequency, self.damping, hand.dt))
        turn, spin = hand.rotation_error, hand.angular_velocity
        twist = spring(turn, spin, self.rotation_frequency, self.rotation_damping, hand.dt)
        hand.accelerate_angular(twist)


class StablePDLaw:
    def step(self: Any, hand: Any) -> None:
        fall = vec3(0, -self.gravity, 0)
        hand.accelerate(stable_pd(hand.error, hand.velocity, fall, self.kp, self.kd, hand.dt))
        turn, spin = hand.rotation_error, hand.angular_velocity
        twist = stable_pd(turn, spin, vec3(0, 0, 0), self.rotation_kp, self.rotation_kd, hand.dt)
        hand.accelerate_angular(twist)


class VelocityLaw:
    def step(self: Any, hand: Any) -> None:
        added = clamp_length(self.scale / hand.dt * hand.error, self.max_velocity_change)
        hand.accelerate((added - self.damping * hand.velocity) / hand.dt)
        spin = self.rotation_scale / hand.dt * hand.rotation_error
        added = clamp_length(spin, self.max_angular_velocity_change)
        hand.accelerate_angular((added - self.rotation_damping * hand.angular_velocity) / hand.dt)


class SetVelocityLaw:
    """In Godot, a velocity that is set is damped in the same step, and a force is not."""

    def step(self: Any, hand: Any) -> None:
        added = clamp_length(self.scale / hand.dt * hand.error, self.max_velocity_change)
        hand.velocity += added - self.damping * hand.velocity
        spin = self.rotation_scale / hand.dt * hand.rotation_error
        added = clamp_length(spin, self.max_angular_velocity_change)
        hand.angular_velocity += added - self.rotation_damping * hand.angular_velocity


class JointLaw:
    def step(self: Any, hand: Any) -> None:
        mass = hand.mass if self.acceleration_drive else 1
        hand.drive(mass * self.stiffness, mass * self.damping, self.max_force)
        inertia = hand.inertia if self.acceleration_drive else 1
        hand.drive_angular(
            inertia * self.rotation_stiffness, inertia * self.rotation_damping, self.max_torque
        )


class PIDLaw:
    integral, rotation_integral = State(vec3(0, 0, 0)), State(vec3(0, 0, 0))
    slope, rotation_slope = State(vec3(0, 0, 0)), State(vec3(0, 0, 0))
    previous_error, previous_turn = State(vec3(0, 0, 0)), State(vec3(0, 0, 0))

    def step(self: Any, hand: Any) -> None:
        error, h = hand.error, hand.dt
        change = self.change(hand, error - self.previous_error, hand.velocity)
        self.slope += h / (self.filter_time + h) * (change - self.slope)
        self.previous_error = error
        summed = self.integral + self.ki * h * error
        push = self.kp * error + summed + self.kd * self.slope
        if not self.is_frozen(error, push, self.max_acceleration):
            self.integral = summed
        hand.accelerate(clamp_length(push, self.max_acceleration))

        turn = hand.rotation_error
        change = self.change(hand, turn - self.previous_turn, hand.angular_velocity)
        self.rotation_slope += h / (self.rotation_filter_time + h) * (change - self.rotation_slope)
        self.previous_turn = turn
        summed = self.rotation_integral + self.rotation_ki * h * turn
        twist = self.rotation_kp * turn + summed + self.rotation_kd * self.rotation_slope
        if not self.is_frozen(turn, twist, self.max_angular_acceleration):
            self.rotation_integral = summed
        hand.accelerate_angular(clamp_length(twist, self.max_angular_acceleration))

    def change(self: Any, hand: Any, growth: vec3, velocity: vec3) -> Any:
        """How fast an error grows."""
        if self.derivative_on_measurement:
            return -velocity
        return vec3(0, 0, 0) if hand.first else growth / hand.dt

    def is_frozen(self: Any, error: vec3, output: vec3, limit: float) -> Any:
        """Whether the integral would only push further into the limit."""
        return self.anti_windup and length(output) > limit and dot(error, output) > 0
