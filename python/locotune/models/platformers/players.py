"""The two 2D controllers. docs/platformers.md has their rules."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import xarray as xr

from locotune.core.component import Component
from locotune.core.engine import Stepper
from locotune.core.model import Model
from locotune.core.parameters import Parameterized, Sweepable
from locotune.core.ranges import Range
from locotune.core.state import as_state
from locotune.core.traps import Case, Finding, beat, beating_display
from locotune.models.platformers.feed import PlatformFeed
from locotune.models.platformers.replay import PlayerReplayer
from locotune.models.platformers.state import BodyState
from locotune.models.platformers.traps import short_jump
from locotune.motion import controls
from locotune.worlds import terrain
from locotune.worlds.terrain.level import Level

if TYPE_CHECKING:
    from locotune.core.drawing import Drawing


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

    state_kind = BodyState
    rounded: ClassVar[bool] = False  # a capsule, and not a box
    usual_rate: ClassVar[float] = 50  # Hz, in a new project of its engine

    _template: ClassVar[str | None] = None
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
            By default a crest for `SlopeWalker`, a chimney for `WallJumper`, and else a ramp.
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

    @property
    def stillness(self) -> float:
        """The most that a body at rest moves in a step, in metres."""
        return 1e-4

    def lacks(self, output: str) -> str | None:
        return (
            "a goal: pass goal=Goal(...)"
            if self.goal is None and output.startswith("goal_")
            else None
        )

    def feed(self, input: Any) -> PlatformFeed:
        if self.scene.has_platforms:
            raise ValueError(
                f"{type(self).__name__} cannot stand on one-way platforms, and the terrain has "
                "some. Make them solid, or use a CharacterLaw such as GodotWalker."
            )
        return PlatformFeed(self.controls_of(input), self.scene, self.initial or BodyState())

    def controls_of(self, input: Any) -> controls.Controls:
        if isinstance(input, xr.Dataset):
            input = controls.from_motion(input)
        if not isinstance(input, controls.Controls | None):
            raise TypeError(
                "a 2D model's input is one of locotune.controls, such as Timeline(move=1), "
                f"not {input!r:.60}."
            )
        return self._example_input if input is None else input

    @classmethod
    def option_kinds(cls) -> dict[str, dict[str, Any]]:
        usual = type(cls._example_scene)
        return {"scene": {usual.__name__: usual} | terrain.READY, "goal": {"on": Goal}}

    def sane_limits(self) -> dict[str, tuple[float | None, float | None, str]]:
        return {} if self.goal is None else {"goal_reached": (1, None, "never reaches its goal")}

    def traps(self, case: Case) -> Iterator[Finding]:
        if display := beating_display(case, 60):
            yield beat(case.rate, display)

    def replayer(self) -> PlayerReplayer:
        return PlayerReplayer(self)

    @classmethod
    def drawing(cls, world: Any) -> "Drawing":
        from locotune.models.platformers.drawing import PlayerDrawing

        return PlayerDrawing(world, cls.rounded)

    def component(self, engine: str) -> Component | None:
        if engine != "unity" or self._template is None:
            return None
        template = Path(__file__).with_name(engine) / self._template
        return Component(template, without=("max_translation_speed", "goal_"))


class SlopeWalker(Platformer, stepper="slope_walker", owners=("goal_", "input_")):
    """Bardent's controller: a capsule that finds the slope with rays, and runs along it."""

    sort_by = "speed"
    rounded = True
    _template = "SlopeWalker.cs"
    _example_scene = terrain.Crest()
    _example_input = controls.Timeline(move=1)

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]:
        return {"speed": Range(2, 20), "jump_impulse": Range(5, 50), "gravity_scale": Range(1, 15)}


class WallJumper(Platformer, stepper="wall_jumper", owners=("goal_", "input_")):
    """Shinjingi's controller: a box that runs, jumps, slides down walls and jumps off them."""

    _template = "WallJumper.cs"
    _example_scene = terrain.Chimney()
    _example_input = controls.Reactive(toward=-1, steer_back=-1)

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]:
        return {
            "max_speed": Range(1, 12),
            "air_acceleration": Range(2, 60),
            "jump_height": Range(0.5, 8),
            "rising_gravity": Range(0.5, 5),
            "falling_gravity": Range(0.5, 6),
            "leap_x": Range(2, 24),
            "leap_y": Range(2, 20),
        }

    @classmethod
    def timed_names(cls) -> list[str]:
        walls = ("wall_slide_speed", "climb_x", "climb_y", "bounce_x", "bounce_y")
        return [*super().timed_names(), *walls]

    def traps(self, case: Case) -> Iterator[Finding]:
        yield from short_jump(case)
        yield from super().traps(case)
