"""The two built-in filters, in the language of laws."""

from typing import Any

from locotune.core.model import register
from locotune.laws.declarations import Param, State
from locotune.maths import exp, inverse, length, lerp, log, pi, quat, rotation_vector, slerp, vec3
from locotune.models.hands.filters import Filter


def share_at(cutoff: float, dt: float) -> float:
    """How far one frame of a first-order low-pass filter moves toward its input."""
    speed = 2 * pi * dt * cutoff
    return speed / (1 + speed)


@register
class OneEuro(Filter):
    """The 1 Euro filter (Casiez, Roussel and Vogel, 2012): a low-pass filter whose cutoff rises
    with speed, so that a still hand is steady and a fast one does not lag."""

    min_cutoff = Param(
        1, "Hz", "The cutoff at rest. Lower is steadier.", usual=(0.1, 10), low=0, high=1e6
    )
    beta = Param(
        10,
        "1/m",
        "The cutoff added for each m/s. Higher lags less.",
        usual=(0.1, 300),
        low=0,
        high=1e6,
    )
    derivative_cutoff = Param(1, "Hz", "The cutoff for the estimate of speed.", low=0, high=1e6)
    rotation_min_cutoff = Param(
        1, "Hz", "As min_cutoff, for rotation.", usual=(0.1, 10), low=0, high=1e6
    )
    rotation_beta = Param(
        2, "1/rad", "The cutoff added for each rad/s.", usual=(0.02, 60), low=0, high=1e6
    )

    position, velocity = State(vec3(0, 0, 0)), State(vec3(0, 0, 0))
    rotation, spin = State(quat(0, 0, 0, 1)), State(vec3(0, 0, 0))

    def step(self, pose: Any) -> None:
        if pose.first:
            self.position = pose.position
            self.rotation = pose.rotation
        trust = share_at(self.derivative_cutoff, pose.dt)

        move = pose.position - self.position
        self.velocity = lerp(self.velocity, move / pose.dt, trust)
        cutoff = self.min_cutoff + self.beta * length(self.velocity)
        self.position += share_at(cutoff, pose.dt) * move
        pose.position = self.position

        turn = rotation_vector(pose.rotation * inverse(self.rotation))
        self.spin = lerp(self.spin, turn / pose.dt, trust)
        cutoff = self.rotation_min_cutoff + self.rotation_beta * length(self.spin)
        self.rotation = slerp(self.rotation, pose.rotation, share_at(cutoff, pose.dt))
        pose.rotation = self.rotation


def share_within(dt: float, half_life: float) -> float:
    """How much of a gap has closed after dt."""
    return 1 - exp(-log(2) * dt / half_life) if half_life > 0 else 1


@register
class Smoothing(Filter):
    """Exponential smoothing, which is the same at any frame rate."""

    half_life = Param(
        0.02,
        "s",
        "The time in which half of a gap closes; 0 is no smoothing.",
        usual=(0.002, 0.2),
        low=0,
        high=1e3,
    )
    rotation_half_life = Param(
        0.02, "s", "As half_life, for rotation.", usual=(0.002, 0.2), low=0, high=1e3
    )

    position, rotation = State(vec3(0, 0, 0)), State(quat(0, 0, 0, 1))

    def step(self, pose: Any) -> None:
        if not pose.first:
            moved = share_within(pose.dt, self.half_life)
            turned = share_within(pose.dt, self.rotation_half_life)
            pose.position = lerp(self.position, pose.position, moved)
            pose.rotation = slerp(self.rotation, pose.rotation, turned)
        self.position = pose.position
        self.rotation = pose.rotation


FILTERS: dict[str, Any] = {"OneEuro": OneEuro, "Smoothing": Smoothing}
