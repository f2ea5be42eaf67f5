"""The characters that come with locotune, written as any other CharacterLaw is."""

from collections.abc import Iterator
from typing import Any

from locotune.core.model import register
from locotune.core.traps import Case, Finding
from locotune.laws.declarations import Param, State
from locotune.maths import move_towards
from locotune.models.characters import traps
from locotune.models.characters.law import CharacterLaw

LONG_AGO = 1000.0  # s
ROUNDING = 1e-4  # s, so that a timer that ends on a step includes that step


@register
class GodotWalker(CharacterLaw):
    """Godot's usual CharacterBody2D script: it runs at one speed, and jumps from a floor."""

    speed = Param(3, "m/s", "Its speed at full stick.", usual=(1, 10), low=0, high=100)
    jump_speed = Param(4, "m/s", "The speed of a take-off.", usual=(2, 12), low=0, high=100)
    gravity = Param(9.8, "m/s^2", "The downward acceleration.", usual=(5, 50), low=0, high=1e4)

    sort_by = "speed"

    def step(self, body: Any) -> None:
        if not body.on_floor:
            body.velocity.y -= self.gravity * body.dt
        elif body.jump_pressed:
            body.velocity.y = self.jump_speed
        if body.move != 0:
            body.velocity.x = body.move * self.speed
        else:
            body.velocity.x = move_towards(body.velocity.x, 0, self.speed)


@register
class GodotPlatformer(CharacterLaw):
    """A fuller controller: a jump set by its height and time, with the usual forgiveness."""

    speed = Param(3, "m/s", "Its speed at full stick.", usual=(1, 10), low=0, high=100)
    acceleration = Param(30, "m/s^2", "Its acceleration on a floor.", low=0, high=1e6)
    air_acceleration = Param(20, "m/s^2", "That in the air.", usual=(2, 100), low=0, high=1e6)
    jump_height = Param(1, "m", "A held jump's height.", usual=(0.3, 4), low=0.001, high=100)
    apex_time = Param(
        0.4, "s", "From take-off to the top of that jump.", usual=(0.2, 0.8), low=0.01, high=10
    )
    jump_cut = Param(
        0.5, "1", "The share of its rising speed that a jump keeps on release.", low=0, high=1
    )
    falling_gravity = Param(
        1.6, "1", "Gravity when falling, over that when rising.", usual=(1, 3), low=0, high=100
    )
    max_fall_speed = Param(12, "m/s", "It falls no faster.", low=0, high=900)
    coyote_time = Param(0.1, "s", "It can still jump this long after an edge.", low=0, high=10)
    jump_buffer = Param(0.1, "s", "A press this long before landing still counts.", low=0, high=10)
    integrator = Param(
        0.5,
        "1",
        "Gravity's share before the move: 0.5 is Verlet, 1 semi-implicit and 0 explicit Euler.",
        low=0,
        high=1,
    )

    since_floor = State(LONG_AGO)
    since_press = State(LONG_AGO)
    can_cut = State(False)
    owed_gravity = State(0.0)

    sort_by = "speed"

    def step(self, body: Any) -> None:
        grip = self.acceleration if body.on_floor else self.air_acceleration
        body.velocity.x = move_towards(body.velocity.x, body.move * self.speed, grip * body.dt)

        rise = body.velocity.y if body.on_floor else body.velocity.y - self.owed_gravity
        self.since_floor = 0 if body.on_floor else self.since_floor + body.dt
        self.since_press = 0 if body.jump_pressed else self.since_press + body.dt
        jumps = (
            self.since_floor <= self.coyote_time + ROUNDING
            and self.since_press <= self.jump_buffer + ROUNDING
        )
        if jumps:
            rise = 2 * self.jump_height / self.apex_time
            self.since_floor = LONG_AGO
            self.since_press = LONG_AGO
            self.can_cut = True
        elif self.can_cut and not body.jump:
            rise = min(rise, rise * self.jump_cut)
            self.can_cut = False

        pull = 2 * self.jump_height / (self.apex_time * self.apex_time) * body.dt
        if body.on_floor and not jumps:
            pull = 0
        elif rise <= ROUNDING:
            pull *= self.falling_gravity
        body.velocity.y = max(rise - self.integrator * pull, -self.max_fall_speed)
        self.owed_gravity = (1 - self.integrator) * pull

    def traps(self, case: Case) -> Iterator[Finding]:
        yield from traps.wrong_height(case)
        yield from super().traps(case)
