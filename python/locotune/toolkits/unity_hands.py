"""Hands and held objects of Unity's toolkits. All four set the body's velocity."""

from typing import Any

from locotune.laws.declarations import Param, State
from locotune.maths import (
    clamp_length,
    distance,
    inverse_lerp,
    length,
    lerp,
    move_towards,
    pi,
    vec3,
)
from locotune.models.hands.law import HandLaw

DEGREES_PER_RADIAN = 180 / pi


class XRIHand(HandLaw):
    """The velocity tracking of XRGrabInteractable, in the XR Interaction Toolkit 3.5.1.

    For its Smooth Position and Smooth Rotation, add filter=XRISmoothing(). XRI leaves the
    Rigidbody's cap on spin as it is, and Unity's is 7 rad/s.
    """

    track_position = Param(True, doc="Follow the target's position.")
    velocity_damping = Param(
        1, "1", "Share of the old velocity that a step removes.", usual=(0.3, 1), low=0, high=1
    )
    velocity_scale = Param(1, "1", "Share of the error that a step closes.", usual=(0.05, 1), low=0)
    limit_linear_velocity = Param(False, doc="Apply max_linear_velocity_delta.")
    max_linear_velocity_delta = Param(10, "m/s", "The most velocity that a step adds.", low=0)
    track_rotation = Param(True, doc="Follow the target's rotation.")
    angular_velocity_damping = Param(
        1, "1", "As velocity_damping, for rotation.", usual=(0.3, 1), low=0, high=1
    )
    angular_velocity_scale = Param(
        1, "1", "As velocity_scale, for rotation.", usual=(0.05, 1), low=0
    )
    limit_angular_velocity = Param(False, doc="Apply max_angular_velocity_delta.")
    max_angular_velocity_delta = Param(20, "rad/s", "The most spin that a step adds.", low=0)

    gravity = 0
    angular_damping = 0
    max_angular_velocity = 7

    def step(self, hand: Any) -> None:
        if self.track_position:
            added = self.velocity_scale / hand.dt * hand.error
            if self.limit_linear_velocity:
                added = clamp_length(added, self.max_linear_velocity_delta)
            hand.velocity = (1 - self.velocity_damping) * hand.velocity + added
        if self.track_rotation:
            spin = self.angular_velocity_scale / hand.dt * hand.rotation_error
            if self.limit_angular_velocity:
                spin = clamp_length(spin, self.max_angular_velocity_delta)
            kept = (1 - self.angular_velocity_damping) * hand.angular_velocity
            hand.angular_velocity = kept + spin


class NewtonVRItem(HandLaw):
    """A held NVRInteractableItem, in NewtonVR of December 2015 (commit 0558052).

    Its gains are multiplied by the step, so it is softer at a higher rate. NewtonVR runs physics at
    the display's rate, and at 50 Hz its rotation is unstable.
    """

    attached_position_magic = Param(
        3000, "1/s^2", "Velocity for each metre of error, over the step.", usual=(300, 15000), low=0
    )
    attached_rotation_magic = Param(
        100, "1/s^2", "Spin for each degree of error, over the step.", usual=(5, 250), low=0
    )

    max_angular_velocity = 100

    def step(self, hand: Any) -> None:
        hand.velocity = self.attached_position_magic * hand.dt * hand.error
        if length(hand.rotation_error) > 0:
            turn = DEGREES_PER_RADIAN * hand.rotation_error
            hand.angular_velocity = self.attached_rotation_magic * hand.dt * turn


def teleport(hand: Any) -> None:
    """Put the hand on its target. It keeps its velocity."""
    hand.position = hand.target_position
    hand.rotation = hand.target_rotation


class SteamVRHand(HandLaw):
    """HandCollider and HandPhysics, in the SteamVR Unity plugin (commit 66c9464).

    Its gains are multiplied by the step, so it is softer at a higher rate. At 50 Hz its position is
    unstable, and only the limit holds it.
    """

    velocity_magic = Param(
        6000, "1/s^2", "Velocity for each metre of error, over the step.", usual=(300, 15000), low=0
    )
    angular_velocity_magic = Param(
        50, "1/s^2", "Spin for each degree of error, over the step.", usual=(5, 250), low=0
    )
    max_velocity_change = Param(10, "m/s", "The most that a step changes the velocity.", low=0)
    max_angular_velocity_change = Param(20, "rad/s", "The same, for the spin.", low=0)
    scale = Param(1, "1", "The player's scale, which multiplies both limits.", low=0)
    hand_reset_distance = Param(0.6, "m", "The hand jumps to a target further than this.", low=0)
    colliders_in_radius = Param(
        True, doc="Something is within 0.2 m. Otherwise the hand is simply put on its target."
    )

    max_angular_velocity = 50

    def step(self, hand: Any) -> None:
        if not self.colliders_in_radius:
            hand.velocity = vec3(0, 0, 0)
            hand.angular_velocity = vec3(0, 0, 0)
            teleport(hand)
            return
        self.chase(hand)
        if length(hand.error) > self.hand_reset_distance:
            self.chase(hand)  # the plugin's teleport starts with one more move
            teleport(hand)

    def chase(self, hand: Any) -> None:
        """Bring the velocities toward those that the error asks for."""
        wanted = self.velocity_magic * hand.dt * hand.error
        hand.velocity = move_towards(hand.velocity, wanted, self.scale * self.max_velocity_change)
        spin = self.angular_velocity_magic * DEGREES_PER_RADIAN * hand.dt * hand.rotation_error
        most = self.scale * self.max_angular_velocity_change
        hand.angular_velocity = move_towards(hand.angular_velocity, spin, most)


def ease_out(low: float, high: float, value: float) -> float:
    """From 0 at `low` to 1 at `high`, steep at first and level at the end."""
    rest = 1 - inverse_lerp(low, high, value)
    return 1 - rest * rest


class UltraleapPalm(HandLaw):
    """The palm of Hard Contact hands, in Ultraleap's Unity plugin (commit 08b73d8).

    The real palm is the root of an articulation. Its fingers are left out here, and with them their
    inertia and the slowing of a hand whose fingers are bent back.
    """

    max_palm_velocity = Param(
        300, "m/s^2", "Times the step, the top speed of a free hand.", usual=(100, 2000), low=0
    )
    min_palm_velocity = Param(50, "m/s^2", "The same, for one that is held back.", low=0)
    max_palm_angular_velocity = Param(
        8000, "rad/s^2", "Times the step, a free hand's top spin.", usual=(500, 20000), low=0
    )
    min_palm_angular_velocity = Param(
        6000, "rad/s^2", "The same, for one that is held back.", low=0
    )
    teleport_distance = Param(0.1, "m", "The hand jumps to a target further than this.", low=0)
    max_weight = Param(15, "kg", "The load under which the hand is slowest.", low=0, high=1e9)
    grasping_weight = Param(0, "kg", "The load that the hand holds; 0 for none.", low=0)

    gravity = 0
    angular_damping = 50
    mass = 0.3

    palm_velocity = State(0.0)
    palm_angular_velocity = State(0.0)
    palm_weight = State(0.0)
    last_target = State(vec3(0, 0, 0))

    def step(self, hand: Any) -> None:
        behind = 0 if hand.first else distance(self.last_target, hand.position)
        self.last_target = hand.target_position
        if hand.first:
            self.palm_velocity = self.max_palm_velocity
        if length(hand.error) > self.teleport_distance:
            teleport(hand)
            self.palm_velocity = self.max_palm_velocity
        self.adapt(hand, behind)

        wanted = lerp(1, 0.05, self.palm_weight) / hand.dt * hand.error
        hand.velocity = clamp_length(
            move_towards(hand.velocity, wanted, 15), self.palm_velocity * hand.dt
        )
        spin = lerp(1, 0.1, self.palm_weight) / hand.dt * hand.rotation_error
        hand.angular_velocity = clamp_length(spin, self.palm_angular_velocity * hand.dt)

    def adapt(self, hand: Any, behind: float) -> None:
        """Weaken a hand that is held back, and slow one that holds a load."""
        strain, load = 0.0, 0.0
        if hand.touching or self.grasping_weight > 0:
            strain = ease_out(0.2 * self.teleport_distance, 0.95 * self.teleport_distance, behind)
            load = ease_out(min(0.1 * self.max_weight, 1), self.max_weight, self.grasping_weight)
        quick, slow = min(hand.dt / 0.025, 1), min(hand.dt / 0.075, 1)
        speed = lerp(self.max_palm_velocity, self.min_palm_velocity, strain)
        self.palm_velocity = lerp(self.palm_velocity, speed, quick)
        spin = lerp(self.max_palm_angular_velocity, self.min_palm_angular_velocity, strain)
        self.palm_angular_velocity = lerp(self.palm_angular_velocity, spin, quick)
        self.palm_weight = lerp(self.palm_weight, load, quick if load > self.palm_weight else slow)
