"""Hands of Godot's toolkits."""

from typing import Any

from locotune.laws.declarations import Param, State
from locotune.maths import clamp_length, euler_angles, inf, inverse, length, lerp, quat, vec3
from locotune.models.hands.law import HandLaw

RESET_DISTANCE = 0.3  # m
TELEPORT_DISTANCE = 1.0  # m


class GodotXRKitHand(HandLaw):
    """The physics hand of Godot XR Kit 0.4.0, with its later mend of the limits (commit 94d5022).

    Two PIDs give a force and a torque. The second acts on Euler angles. The kit runs at 144 Hz in
    Jolt, whose cap on spin this has, with Godot's default damping.
    """

    kp_linear = Param(800, "N/m", "Proportional gain.", usual=(100, 10000), low=0)
    ki_linear = Param(0, "N/(m s)", "Integral gain.", low=0)
    kd_linear = Param(80, "N s/m", "Derivative gain.", usual=(10, 200), low=0)
    proportional_limit_linear = Param(inf, "m", "Limit on the error.", low=0)
    integral_limit_linear = Param(inf, "m s", "Limit on its integral.", low=0)
    derivative_limit_linear = Param(inf, "m/s", "Limit on its derivative.", low=0)
    kp_angular = Param(5, "N m/rad", "As kp_linear, for rotation.", usual=(1, 100), low=0)
    ki_angular = Param(0, "N m/(rad s)", "As ki_linear, for rotation.", low=0)
    kd_angular = Param(1, "N m s/rad", "As kd_linear, for rotation.", usual=(0.1, 2), low=0)
    proportional_limit_angular = Param(inf, "rad", "Limit on the error in angle.", low=0)
    integral_limit_angular = Param(inf, "rad s", "Limit on its integral.", low=0)
    derivative_limit_angular = Param(inf, "rad/s", "Limit on its derivative.", low=0)

    gravity = 0
    linear_damping = 0.1
    angular_damping = 0.1
    max_angular_velocity = 47.12389
    inertia = 0.01

    integral = State(vec3(0, 0, 0))
    previous_error = State(vec3(0, 0, 0))
    angle_integral = State(vec3(0, 0, 0))
    previous_angles = State(vec3(0, 0, 0))
    resetting = State(False)
    reset_position = State(vec3(0, 0, 0))
    reset_rotation = State(quat(0, 0, 0, 1))

    def step(self, hand: Any) -> None:
        if self.resetting:
            hand.position = self.reset_position
            hand.rotation = self.reset_rotation
        self.resetting = length(hand.error) > RESET_DISTANCE
        self.reset_position = hand.target_position
        self.reset_rotation = hand.target_rotation
        hand.add_force(self.force(hand.error, hand.dt))
        angles = euler_angles(hand.target_rotation * inverse(hand.rotation))
        hand.add_torque(self.torque(angles, hand.dt))

    def force(self, error: vec3, h: float) -> Any:
        self.integral = clamp_length(self.integral + h * error, self.integral_limit_linear)
        slope = clamp_length((error - self.previous_error) / h, self.derivative_limit_linear)
        self.previous_error = error
        spring = self.kp_linear * clamp_length(error, self.proportional_limit_linear)
        return spring + self.ki_linear * self.integral + self.kd_linear * slope

    def torque(self, angles: vec3, h: float) -> Any:
        summed = self.angle_integral + h * angles
        self.angle_integral = clamp_length(summed, self.integral_limit_angular)
        slope = clamp_length((angles - self.previous_angles) / h, self.derivative_limit_angular)
        self.previous_angles = angles
        spring = self.kp_angular * clamp_length(angles, self.proportional_limit_angular)
        return spring + self.ki_angular * self.angle_integral + self.kd_angular * slope


class GodotXRToolsHand(HandLaw):
    """XRToolsCollisionHand, in Godot XR Tools (commit 24e985a).

    An empty hand goes straight to its target, and a load holds it back. The real hand is kinematic;
    this one is given the velocity that makes the same move.
    """

    min_pickup_force = Param(15, "N", "The hand's strength on its target.", usual=(1, 100), low=0)
    max_pickup_force = Param(300, "N", "Its strength 1 m away.", usual=(10, 1000), low=0)
    held_weight = Param(0, "kg", "The load that the hand holds; 0 for none.", low=0)
    total_gravity = Param(9.8, "m/s^2", "The project's gravity, which pulls only the load.")

    gravity = 0
    angular_damping = 0

    last_position = State(vec3(0, 0, 0))

    def step(self, hand: Any) -> None:
        last_movement = vec3(0, 0, 0) if hand.first else hand.position - self.last_position
        self.last_position = hand.position
        if length(hand.error) > TELEPORT_DISTANCE:
            hand.position = hand.target_position
            hand.rotation = hand.target_rotation
            hand.velocity = vec3(0, 0, 0)
        elif self.held_weight > 0:
            drift = 0.2 * last_movement + vec3(0, -self.total_gravity * hand.dt, 0)
            reach = length(hand.error) / TELEPORT_DISTANCE
            force = lerp(self.min_pickup_force, self.max_pickup_force, reach)
            pull = clamp_length(hand.error - drift, hand.dt * force / self.held_weight)
            hand.velocity = (drift + pull) / hand.dt
        else:
            hand.velocity = hand.error / hand.dt
        hand.angular_velocity = hand.rotation_error / hand.dt
