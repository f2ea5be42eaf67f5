"""The two 2D controllers. docs/platformers.md has their rules."""

from collections.abc import Mapping
from typing import Any

import xarray as xr

from locotune.core.engine import Stepper
from locotune.core.model import Model
from locotune.core.parameters import Parameterized, Sweepable
from locotune.core.state import BodyState, as_state
from locotune.models.platformers.feed import PlatformFeed
from locotune.motion import controls
from locotune.worlds import terrain
from locotune.worlds.terrain.level import Level


class Goal(Parameterized, parameters=tuple(Stepper("wall_jumper").owned_by("goal_").values())):
    """A region for a 2D body's centre to reach, such as ``Goal(bottom=10)``.

    Its parameters sweep as `goal_<name>`.
    """

    def _validate(self) -> None:
        self._require_order("left", "right", strictly=False)
        self._require_order("bottom", "top", strictly=False)


class Platformer(Model):
    """A body that never turns, run by a script on 2D terrain."""

    scene: Level
    initial: BodyState | None
    goal: Goal | None

    _example_scene: Level
    _example_input: controls.Controls

    def __init__(
        self,
        *,
        scene: Level | None = None,
        initial: BodyState | Mapping[str, Any] | None = None,
        goal: Goal | None = None,
        **values: Sweepable,
    ) -> None:
        """
        scene : one of locotune.terrain, optional
            By default a crest for `SlopeWalker`, and a chimney for `WallJumper`.
        initial : BodyState or a dict of its fields, optional
            By default the body stands at rest on the terrain's start.
        goal : Goal, optional
            Adds the metrics `goal_reached` and `goal_time`.
        """
        super().__init__(**values)
        self._keep(
            "scene", self._example_scene if scene is None else scene, Level, "terrain.Ramp()"
        )
        self._keep("goal", goal, Goal | None, "Goal(bottom=10)")
        self.__dict__["initial"] = as_state(initial, BodyState)

    def lacks(self, output: str) -> str | None:
        return (
            "a goal: pass goal=Goal(...)"
            if self.goal is None and output.startswith("goal_")
            else None
        )

    def feed(self, input: Any) -> PlatformFeed:
        if isinstance(input, xr.Dataset):
            input = controls.from_motion(input)
        if not isinstance(input, controls.Controls | None):
            raise TypeError(
                "a 2D model's input is one of locotune.controls, such as Timeline(move=1), "
                f"not {input!r:.60}."
            )
        return PlatformFeed(
            self._example_input if input is None else input, self.scene, self.initial or BodyState()
        )


class SlopeWalker(Platformer, stepper="slope_walker", owners=("goal_", "input_")):
    """Bardent's controller: a capsule that finds the slope with rays, and runs along it."""

    sort_by = "speed"
    _example_scene = terrain.Crest()
    _example_input = controls.Timeline(move=1)


class WallJumper(Platformer, stepper="wall_jumper", owners=("goal_", "input_")):
    """Shinjingi's controller: a box that runs, jumps, slides down walls and jumps off them."""

    _example_scene = terrain.Chimney()
    _example_input = controls.Reactive(toward=-1, steer_back=-1)
