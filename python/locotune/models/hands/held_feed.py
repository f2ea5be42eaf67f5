"""Build the input tables of csrc/steppers/hands/held_hand.c: a hand's, and its scene."""

from collections.abc import Mapping
from typing import Any

from locotune.core.model import Tables
from locotune.models.hands.interpreted import HELD_STEPPER, Interpreted, LawFeed
from locotune.motion.source import Source
from locotune.worlds.scenes import Scene, Scenery

_NOTHING = Scene()


class HeldFeed(LawFeed):
    def __init__(
        self,
        source: Source,
        initial: Mapping[str, Any] | None,
        run: Interpreted,
        scene: Scenery | None,
    ) -> None:
        super().__init__(source, initial, run)
        self.scene = scene or _NOTHING
        parameters, values = self.scene.under_prefix("scene_")
        self.parameters, self.values = {**parameters, **self.parameters}, {**values, **self.values}

    def stackable(self) -> dict[str, int | None]:
        return super().stackable() | self.scene.stackable("scene_")

    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        shapes = self.scene.fixed_from("scene_", values).shapes().values()
        rows = HELD_STEPPER.table("scene").rows_of([shape.row() for shape in shapes])
        return super().tables(values, tracing) | {"scene": rows}

    def explain(self, reason: str, values: Mapping[str, float]) -> str:
        return self.scene.fixed_from("scene_", values).explain_start(reason)
