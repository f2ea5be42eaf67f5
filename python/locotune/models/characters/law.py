"""A 2D character whose law a user writes. docs/characters.md has the rules of its step."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import xarray as xr

from locotune.core.component import Component
from locotune.core.ranges import Range
from locotune.core.traps import Case, Finding, beat, beating_display
from locotune.laws import tree, written
from locotune.laws.declarations import Param
from locotune.laws.interfaces import CHARACTER
from locotune.models.characters import scripts, traps
from locotune.models.characters.feed import (
    BODY,
    MOST_PARAMETERS,
    OWNERS,
    STEPPER,
    CharacterFeed,
    linked,
    program_of,
)
from locotune.models.characters.in_python import run_in_python
from locotune.models.characters.replay import CharacterReplayer
from locotune.models.platformers.players import Platformer
from locotune.models.platformers.state import BodyState
from locotune.motion import controls
from locotune.worlds import terrain


class CharacterLaw(Platformer):
    """The base of your own 2D controllers: write ``step(self, body)`` to set its velocity.

    Godot's `move_and_slide` then moves it. That adds no gravity, so the law must. The class is
    checked when it is made, and runs in C. docs/language.md describes the language.
    """

    law: ClassVar[Any] = None  # a tree.Law, once a subclass has a step
    declared: ClassVar[Mapping[str, Param]] = {}  # its own parameters, without its body's
    stepper = STEPPER
    metrics = STEPPER.metrics
    rounded = True
    usual_rate = 60
    _owners = OWNERS
    _example_scene = terrain.Ramp()
    _example_input = controls.Timeline(move=1, jump=[(0.2, 0.5)])

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        written.adopt(cls, CharacterLaw, CHARACTER, BODY, MOST_PARAMETERS, program_of)
        if isinstance(cls.law, tree.Law):
            cls.stepper = linked(cls)[0]

    def _validate(self) -> None:
        written.require_step(type(self), CHARACTER)
        if not any(isinstance(size, Range) for size in (self.width, self.height)):
            self._require_order("width", "height", strictly=False)

    def feed(self, input: Any) -> CharacterFeed:
        given = self.controls_of(input), self.scene, self.initial or BodyState()
        return CharacterFeed(*given, linked(type(self))[1])

    @property
    def stillness(self) -> float:
        return float(0.01 / self.pixels_per_metre)

    def run_in_python(self, input: Any = None, *, rate: float = 50) -> xr.Dataset:
        """As `simulate` for one set, but `step` also runs as plain Python, in which a debugger can
        stop. It sees what the run in C saw, and `asked_velocity` is what it set."""
        return run_in_python(self, input, rate)

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]:
        return written.usual_ranges_of(cls)

    def traps(self, case: Case) -> Iterator[Finding]:
        yield from traps.hopping(case)
        yield from traps.steep(case)
        yield from traps.in_pixels(case)
        if display := beating_display(case, 60):
            yield beat(case.rate, display, cure="turn on Physics Interpolation")

    def replayer(self) -> CharacterReplayer:
        return CharacterReplayer(self)

    def component(self, engine: str) -> Component | None:
        return scripts.godot_component(self) if engine == "godot" else None


CharacterLaw.declare()
