"""A character's law and level, as the steppers in csrc/steppers/characters/ take them."""

import copy
import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from locotune.core.engine import Stepper
from locotune.core.model import Tables
from locotune.laws import tree
from locotune.laws.ports import CharacterPorts
from locotune.laws.program import Program, compile_law
from locotune.models.platformers.feed import PlatformFeed
from locotune.models.platformers.state import BodyState
from locotune.motion.controls import Controls
from locotune.worlds.terrain.level import Level

STEPPER = Stepper("character")
OWNERS = ("goal_", "input_")
_SLOT = "_slot"

BODY = {p.name: p for p in STEPPER.parameters if not p.name.startswith(("_", *OWNERS))}
MOST_PARAMETERS = sum(p.name.startswith(_SLOT) for p in STEPPER.parameters)


@functools.lru_cache(256)
def program_of(law: tree.Law) -> Program:
    return compile_law(law, CharacterPorts())


@functools.lru_cache(256)
def linked(kind: Any) -> tuple[Stepper, NDArray[np.int64]]:
    """A stepper whose slots are named after a class's parameters, and its law's instructions."""
    stepper = copy.copy(STEPPER)
    own = [p for p in kind.parameters.values() if p.name not in BODY]
    stepper.parameters = [
        (
            own.pop(0) if p.name.startswith(_SLOT) and own else kind.parameters.get(p.name, p)
        )._replace(parts=p.parts)
        for p in stepper.parameters
    ]
    return stepper, program_of(kind.law).linked([p.name for p in stepper.parameters])


class CharacterFeed(PlatformFeed):
    def __init__(
        self, controls: Controls, scene: Level, initial: BodyState, law: NDArray[np.int64]
    ) -> None:
        super().__init__(controls, scene, initial)
        self.law = law

    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        return super().tables(values, tracing) | {"law": self.law}
