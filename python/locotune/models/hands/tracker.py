"""What the hand trackers share: a side, a start and a target to follow."""

from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from locotune.core.batch import sweep
from locotune.core.demands import MOST_OVERSHOOT, Demand
from locotune.core.errors import check_choice
from locotune.core.model import Limits, Model
from locotune.core.parameters import Parameterized, Sweepable
from locotune.core.ranges import Range
from locotune.core.state import as_state
from locotune.core.traps import Case, Finding
from locotune.models.hands import engines, load_traps, loads, throws, traps
from locotune.models.hands.feed import HandFeed
from locotune.models.hands.filters import Filter, follow_options, joint_of
from locotune.models.hands.held_feed import HeldFeed
from locotune.models.hands.in_python import run_in_python
from locotune.models.hands.interpreted import (
    BOTH,
    OF_THROWS,
    POSITION,
    ROTATION,
    Interpreted,
    LawFeed,
    interpreted,
)
from locotune.models.hands.loads import Held
from locotune.models.hands.releases import Releases
from locotune.models.hands.replay import HandReplayer
from locotune.models.hands.ringing import hand_demands, rotation_overshoot, step_trial
from locotune.models.hands.scripts import RIG_VELOCITY
from locotune.models.hands.smoothers import FILTERS
from locotune.models.hands.state import HandState
from locotune.models.hands.throws import Estimator
from locotune.motion.example import example_motion
from locotune.motion.handling import Throw
from locotune.motion.schema import SIDES
from locotune.motion.scripted import Step
from locotune.motion.source import USUAL_SIDE, as_source, in_words
from locotune.worlds import scenes
from locotune.worlds.scenes import Scenery
from locotune.worlds.shapes import COMBINE_MODES

if TYPE_CHECKING:
    from locotune.core.drawing import Drawing

_BRIEF = Step(duration=0.01)
_OF_CONTACT = {
    *("press_force", "peak_force", "chatter", "penetration", "passed_through", "recovery_time"),
    "contact_force",
}


class Tracker(Model):
    """A rigid hand that follows a target pose: in free flight, or with a load or in a scene."""

    side: str
    initial: HandState | None
    filter: Filter | None
    joint: str | None
    holds: Held | None
    scene: Scenery | None
    throws: Estimator | None
    engine: str

    twin: ClassVar[type | None] = None  # a built-in hand's law, as a plain class in the language
    godot_twin: ClassVar[type | None] = None  # where Godot's step calls for another
    law: Any = None  # as a checked tree
    is_written: ClassVar[bool] = False  # in the language alone, so that it has no kernel of its own
    usual_objective = "position_rms"
    input_free = ("overshoot", "settling_time")
    state_kind = HandState

    remembers: ClassVar[bool] = True  # whether its law keeps a state between steps
    turns_as_it_moves: ClassVar[bool] = False  # by the same law, with rotation_<name> for <name>
    saturating: ClassVar[str | None] = None  # a gain that can close no more than the whole error
    position_limit: ClassVar[str | None] = None
    rotation_limit: ClassVar[str | None] = None

    def __init__(
        self,
        *,
        side: str = USUAL_SIDE,
        initial: HandState | Mapping[str, ArrayLike] | None = None,
        filter: Filter | None = None,
        joint: str | None = None,
        holds: Held | None = None,
        scene: Scenery | None = None,
        throws: Estimator | None = None,
        engine: str = "unity",
        **values: Sweepable,
    ) -> None:
        """
        side : "left" or "right", default "right"
            The hand of the motion to follow. If none is named and the right is hardly tracked,
            that is an error.
        initial : HandState or a dict of its fields, optional
            By default the hand starts at rest on the first target pose.
        filter : OneEuro, Smoothing or a Filter of your own, optional
            It acts on the tracked pose first. Its parameters sweep as `filter_<name>`.
        joint : the name of a hand joint, such as "index_tip", optional
            Follow that joint, and not the grip.
        holds : Held, or one of locotune.loads, optional
            The law drives this object at its grip. Its parameters sweep as `holds_<name>`.
        scene : one of locotune.scenes, optional
            What the hand can touch. An empty hand is then a 0.1 m cube.
        throws : one of locotune.throws, or an Estimator of your own, optional
            Score what it would throw at each release. Its parameters sweep as `throws_<name>`.
        engine : "unity" or "godot", default "unity"
            Whose step follows the law. Godot damps before it adds forces, and its defaults are a
            gravity of 9.8 and dampings of 0.1.
        """
        super().__init__(**values)
        side = check_choice(side, SIDES, f"{type(self).__name__}: side")
        self.__dict__.update(side=side, initial=as_state(initial, HandState))
        self.__dict__.update(follow_options(self, side, filter, joint))
        self._keep("holds", holds, Held | None, "Held(mass=1.5) or loads.Sword()")
        self._keep("scene", scene, Scenery | None, "scenes.Table()")
        self._keep("throws", throws, Estimator | None, "throws.Body() or throws.XRI()")
        self._choose_engine(engine)
        if scene is not None and any(np.any(getattr(self, name)) for name in RIG_VELOCITY):
            raise ValueError(
                f"{type(self).__name__}: a scene stands still in the recording's space, so the rig "
                "cannot move through it. Leave out the rig's velocity, or the scene."
            )
        if run := self._interpreted():
            self.__dict__["stepper"] = run.stepper
            if run.needs_pose:
                self.__dict__["metrics"] = run.stepper.metrics

    def _choose_engine(self, engine: str) -> None:
        name = type(self).__name__
        self.__dict__["engine"] = check_choice(engine, engines.ENGINES, f"{name}: engine")
        if self.engine != "godot":
            return
        if self.scene is not None:
            raise ValueError(
                f"{name}: contacts follow Unity's PhysX, and Godot's are not modelled. Leave out "
                'the scene, or engine="godot".'
            )
        parameters = engines.with_godots_defaults(type(self))
        self.__dict__.update(parameters=parameters, twin=self.godot_twin or self.twin)

    @property
    def is_rigid(self) -> bool:
        """Whether it runs as one body in the solver, and not in free flight."""
        return self.holds is not None or self.scene is not None

    def _interpreted(self) -> Interpreted | None:
        """None for a hand that runs in a kernel of its own."""
        if not (self.is_written or self.is_rigid or self.filter or self.throws):
            return None
        if self.law is None:
            raise TypeError(
                f"{type(self).__name__} has no law in Python, so it takes no filter, load, "
                "scene or throws."
            )
        kinds: list[Any] = [part and type(part) for part in (self.filter, self.throws)]
        filter, estimator = kinds
        return interpreted(
            type(self), self.law, filter, self._filter_prefix(), self.is_rigid, estimator
        )

    def _filter_prefix(self) -> str:
        """PIDHand has a filter_time of its own, so there a filter's `time` is filter__time."""
        names = self.filter.parameters if self.filter else ()
        return "filter__" if any(f"filter_{n}" in self.parameters for n in names) else "filter_"

    def parts(self) -> dict[str, Parameterized]:
        parts = super().parts().items()
        return {self._filter_prefix() if k == "filter_" else k: part for k, part in parts}

    def owned_parts(self) -> dict[str, Parameterized]:
        owned = {self._filter_prefix(): self.filter, "holds_": self.holds, "throws_": self.throws}
        return super().owned_parts() | {prefix: part for prefix, part in owned.items() if part}

    def choices(self) -> dict[str, float]:
        combine = COMBINE_MODES.index(self.holds.combine if self.holds else "average")
        body = {"_is_empty": self.holds is None, "_damps_first": self.engine == "godot"}
        return {**body, "holds_combine": combine}

    def lacks(self, output: str) -> str | None:
        if self.throws is None and output in OF_THROWS:
            return "throws="
        return "a scene=" if self.scene is None and output in _OF_CONTACT else None

    @classmethod
    def option_kinds(cls) -> dict[str, dict[str, Any]]:
        return {
            "filter": FILTERS,
            "holds": loads.READY,
            "scene": scenes.READY,
            "throws": throws.READY,
        }

    def _or_example(self, input: Any) -> Any:
        return (Throw() if self.throws else example_motion()) if input is None else input

    def feed(self, input: Any) -> HandFeed:
        input = self._or_example(input)
        source = as_source(input, self.side, joint_of(self))
        initial = None if self.initial is None else vars(self.initial)
        if (run := self._interpreted()) is None:
            return HandFeed(source, initial)
        rigid = run.is_rigid
        feed = (
            HeldFeed(source, initial, run, self.scene) if rigid else LawFeed(source, initial, run)
        )
        if self.throws and not (isinstance(input, Step) and input == _BRIEF):
            feed.releases = Releases(self.throws, input, source)
        return feed

    def run_in_python(
        self,
        input: Any = None,
        *,
        rate: float = 50,
        phase: float = 0,
        frame_rate: float | None = None,
    ) -> xr.Dataset:
        """As `simulate` for one set, but as plain float64 Python, in which a debugger can stop."""
        if self.is_rigid:
            raise ValueError("run_in_python knows only free flight. Leave out holds= and scene=.")
        return run_in_python(self, self.filter, self.feed(input), rate, phase, frame_rate)

    def parts_for(self, metric: str) -> int:
        if (run := self._interpreted()) and run.is_coupled:
            return BOTH
        # A step counts once if either part is limited, which ties them only if both can be.
        if metric != "capped":
            return super().parts_for(metric)
        position, rotation = self._has_limits()
        rotation = rotation or self.is_limited("max_angular_velocity")
        return (POSITION if position else 0) | (ROTATION if rotation or not position else 0)

    def _has_limits(self) -> tuple[bool, bool]:
        """Whether the law can limit its position, and its rotation."""
        return self.is_limited(self.position_limit), self.is_limited(self.rotation_limit)

    def is_limited(self, name: str | None) -> bool:
        return name is not None and bool(np.isfinite(getattr(self, name)).any())

    def used(self, input: Any) -> str | None:
        hand = in_words(self.feed(input).source) if input is not None else None
        return f"{hand or 'a hand'}, holding {self.holds!r}" if self.holds else hand

    def brief_input(self) -> Step:
        return _BRIEF

    def undisturbed(self) -> Self:
        """The hand at rest on its target, with nothing but its law to move it."""
        return self.replace(
            initial=None, scene=None, throws=None, gravity=0, **dict.fromkeys(RIG_VELOCITY, 0)
        )

    @classmethod
    def _parts_of(cls, name: str) -> int:
        """A law that does not say which part a parameter acts on is taken at its name."""
        if (parts := cls.parameters[name].parts) in (POSITION, ROTATION):
            return parts
        return ROTATION if name.startswith("rotation_") else BOTH

    @classmethod
    def ranges_for(cls, metrics: Collection[str]) -> dict[str, Range]:
        asked = {ROTATION if name.startswith("angle") else POSITION for name in metrics}
        return {k: v for k, v in cls.usual_ranges().items() if cls._parts_of(k) & sum(asked)}

    @classmethod
    def usual_limits(cls, searched: Collection[str], overshoot: Any = None) -> Limits:
        low, high = overshoot or (None, MOST_OVERSHOOT)
        gains = [cls._parts_of(name) for name in cls.usual_ranges() if name in searched]
        limits: Limits = {"overshoot": (low, high)} if any(p & POSITION for p in gains) else {}
        return limits | ({rotation_overshoot: (None, high)} if ROTATION in gains else {})

    def retime_factor(self, rate: float, to: float) -> float:
        return gain_factor(rate, to)

    def demands(self) -> tuple[Demand, ...]:
        return hand_demands(self)

    def trial(self, rate: Any, threads: int | None) -> xr.Dataset:
        return step_trial(self, rate, threads)

    def traps(self, case: Case) -> Iterator[Finding]:
        if self.scene is None and self.throws is None:
            yield from self._traps_in_the_air(case)
            return
        # A target inside the scene would put any hand far behind, and at its limits.
        hand, input = self.replace(scene=None, throws=None), self._or_example(case.input)
        result = sweep(hand, input, rate=case.rate, progress=False)
        yield from hand.traps(case._replace(model=hand, input=input, result=result))
        yield from load_traps.of_scene(case) if self.scene else ()
        yield from load_traps.of_throws(case) if self.throws else ()

    def _traps_in_the_air(self, case: Case) -> Iterator[Finding]:
        yield from load_traps.of_load(case) if self.holds else ()
        yield from traps.unstable_gains(self, case.rate)
        yield from traps.rigidbody_drag(case, "linear_damping", "angular_damping")
        yield from traps.angular_cap([self], case.input, case.rate)
        yield from traps.ringing(case)
        yield from traps.limited(case)
        yield from traps.saturated_gains(self, case.rate)
        yield from traps.judder(case)
        yield from engines.traps(case) if self.engine == "godot" else ()

    def sane_limits(self) -> dict[str, tuple[float | None, float | None, str]]:
        """A hand that has gone through a table neither chatters nor presses."""
        return {"passed_through": (None, 0.5, "passes through the scene")} if self.scene else {}

    @classmethod
    def drawing(cls, world: Any) -> "Drawing":
        from locotune.models.hands.drawing import HandDrawing

        return HandDrawing(world)

    def replayer(self) -> HandReplayer:
        return HandReplayer(self, self.remembers or self.filter is not None)


def gain_factor(rate: float, to: float) -> float:
    """A gain can scale with the square of the step."""
    return 2 * max(rate / to, to / rate) ** 2
