"""Join a hand's law to the stepper of `SpringClimb`."""

import copy
import functools
from typing import Any

import numpy as np

from locotune.core.engine import Stepper
from locotune.core.model import Tables
from locotune.laws.tree import Law
from locotune.models.hands.interpreted import program_of
from locotune.models.hands.tracker import Tracker

PREFIX = "law_"
# What a climber says of its hands when it is given no law.
OF_THE_HANDS = (
    *("frequency", "damping", "rotation_frequency", "rotation_damping", "hand_gravity"),
    *("linear_damping", "angular_damping", "max_angular_velocity"),
)

_SLOT = f"{PREFIX}_slot"


def check_law(hand: Tracker, climber: Any) -> None:
    name = type(climber).__name__
    for option, value in hand.options().items():
        if option != "side" and value != hand.__signature__.parameters[option].default:
            raise ValueError(
                f"{name}: a climber takes only a hand's law, so leave out its {option}=."
            )
    for key in (*OF_THE_HANDS, *(["hand_mass"] if "mass" in hand.parameters else [])):
        if key in climber.given and np.any(climber.given[key] != climber.parameters[key].default):
            raise ValueError(
                f"{name}: {key} would do nothing, as law= describes the hands. Give the value to "
                f"the {type(hand).__name__}."
            )


@functools.lru_cache(256)
def linked(stepper: Stepper, law: Law, hand: type[Tracker] | None) -> tuple[Stepper, Tables]:
    """The stepper with its slots named, and the program. With no `hand`, the law's parameters are
    the climber's own."""
    program, prefix = program_of(law, is_rigid=True), PREFIX if hand else ""
    known = {p.name for p in stepper.parameters}
    names = [prefix + name for name in program.parts if prefix + name not in known]
    named = copy.copy(stepper)
    named.parameters = []
    for p in stepper.parameters:
        if p.name.startswith(_SLOT) and names:
            p = p._replace(name=names.pop())
        elif p.name == f"{PREFIX}drives_acceleration" and hand and hand.twin:
            p = p._replace(name=f"{PREFIX}acceleration_drive")
        named.parameters.append(p)
    return named, {"hand_law": program.linked([p.name for p in named.parameters], prefix)}
