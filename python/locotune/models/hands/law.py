"""A hand whose law a user writes. docs/language.md describes the language."""

from collections.abc import Mapping
from typing import Any, ClassVar

from locotune.core.component import Component
from locotune.core.loops import Loop
from locotune.core.ranges import Range
from locotune.laws import written
from locotune.laws.declarations import Param
from locotune.laws.interfaces import HAND
from locotune.models.hands import linear, scripts
from locotune.models.hands.interpreted import BODY, METRICS, MOST_OF_A_HAND, program_of
from locotune.models.hands.tracker import Tracker


class HandLaw(Tracker):
    """The base of your own hands: write ``step(self, hand)`` as your script's physics step.

    The class is checked when it is made, and runs in C. docs/language.md describes the language.
    """

    declared: ClassVar[Mapping[str, Param]] = {}  # its own parameters, without its body's
    metrics = METRICS
    is_written = True
    _owners = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        written.adopt(cls, HandLaw, HAND, BODY, MOST_OF_A_HAND, program_of)
        if cls.law is not None:
            cls.remembers = bool(cls.law.states or cls.law.histories)

    def _validate(self) -> None:
        written.require_step(type(self), HAND)

    def loop(self, values: Mapping[str, Any], rate: Any, part: str) -> Loop | None:
        return linear.hand_loop(self, values, rate, part)

    def component(self, engine: str) -> Component | None:
        return scripts.hand_component(self, engine)

    def _has_limits(self) -> tuple[bool, bool]:
        outputs = program_of(self.law).outputs
        return bool(outputs & {"limited", "most"}), bool(
            outputs & {"angular_limited", "angular_most"}
        )

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]:
        return written.usual_ranges_of(cls)

    @classmethod
    def _parts_of(cls, name: str) -> int:
        return program_of(cls.law).parts.get(name, 0) | cls.parameters[name].parts


HandLaw.declare()
