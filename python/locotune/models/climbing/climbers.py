"""The two families of Gorilla-Tag-style movement. docs/climbing.md has their equations."""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from locotune.core.clock import PARAMETERS
from locotune.core.component import Component
from locotune.core.engine import Stepper
from locotune.core.errors import check_choice
from locotune.core.model import Model
from locotune.core.parameters import Sweepable
from locotune.core.ranges import Range, log_range
from locotune.core.state import as_state
from locotune.core.traps import Case, Finding, beat, beating_display
from locotune.models.climbing import hand_law
from locotune.models.climbing.drag import CURVES, DragCurve, InverseDrag
from locotune.models.climbing.drag_law import DragLaw, drag_curve
from locotune.models.climbing.feed import ClimbFeed, ProgramsFeed
from locotune.models.climbing.replay import ClimbReplayer, PhysicsHandsReplayer
from locotune.models.climbing.scripts import climber_component, gorilla_entries
from locotune.models.climbing.state import ClimbState
from locotune.models.climbing.traps import climbing_drag
from locotune.models.hands import traps as hand_traps
from locotune.models.hands.builtin import PDHand
from locotune.models.hands.state import HandState
from locotune.models.hands.tracker import Tracker, gain_factor
from locotune.motion import gestures
from locotune.motion.schema import SIDES
from locotune.motion.scripted import Script
from locotune.worlds import scenes
from locotune.worlds.scenes import Floor, Pole, Scenery, Wall
from locotune.worlds.shapes import COMBINE_MODES, Material

if TYPE_CHECKING:
    from locotune.core.drawing import Drawing

_FLOOR, _ORIGINAL_DRAG = Floor(), InverseDrag()
_EXPLOSIVE = 50  # m/s
_DAMPINGS = ("linear_damping", "angular_damping", "body_damping")
_NOT_IN_A_GAME = ("hand_rolling", "still_speed", "cube_")


class Cube(Material, parameters=tuple(Stepper("spring_climb").owned_by("cube_").values())):
    """A loose cube for `SpringClimb`. It slides, turns and topples.

    Its parameters sweep as `cube_<name>`.
    """


class Climber(Model):
    """A body that two hands move through a scene."""

    scene: Scenery
    initial: ClimbState | None
    body_combine: str

    state_kind = ClimbState

    def __init__(
        self,
        *,
        scene: Scenery = _FLOOR,
        initial: ClimbState | Mapping[str, Any] | None = None,
        body_combine: str = "average",
        **values: Sweepable,
    ) -> None:
        """
        scene : one of locotune.scenes, default Floor()
            The static world.
        initial : ClimbState or a dict of its fields, optional
            By default the player starts at rest on the floor, over the origin.
        body_combine : "average", "minimum", "multiply" or "maximum", default "average"
            How the body's friction combines with a surface's.
        """
        super().__init__(**values)
        self._keep("scene", scene, Scenery, "scenes.Wall()")
        self.__dict__["initial"] = as_state(initial, ClimbState)
        self._keep_mode("body_combine", body_combine)

    def _keep_mode(self, name: str, mode: str) -> None:
        self.__dict__[name] = check_choice(mode, COMBINE_MODES, f"{type(self).__name__}: {name}")

    def choices(self) -> dict[str, float]:
        return {"body_combine": COMBINE_MODES.index(self.body_combine)}

    def _example(self) -> Script:
        suited: dict[type, type[Script]] = {Wall: gestures.WallPush, Pole: gestures.PinchClimb}
        return suited.get(type(self.scene), gestures.PushOff)()

    def feed(self, input: Any) -> ClimbFeed:
        return ClimbFeed(*self._to_feed(input))

    def _to_feed(self, input: Any) -> tuple[Any, Scenery, ClimbState]:
        return self._example() if input is None else input, self.scene, self.initial or ClimbState()

    @classmethod
    def option_kinds(cls) -> dict[str, dict[str, Any]]:
        return {"scene": scenes.READY}

    def retime_factor(self, rate: float, to: float) -> float:
        return gain_factor(rate, to)

    def traps(self, case: Case) -> Iterator[Finding]:
        return hand_traps.rigidbody_drag(case, *_DAMPINGS)

    def replayer(self) -> ClimbReplayer:
        return ClimbReplayer(self)

    @classmethod
    def drawing(cls, world: Any) -> "Drawing":
        from locotune.models.climbing.drawing import ClimbDrawing

        return ClimbDrawing(world)


class SpringClimb(Climber, stepper="spring_climb", owners=("drag_", "cube_", "law_")):
    """Climbing on physics hands: while a hand touches, a spring and a drag act on the body."""

    sort_by = "climb_force"

    drag: DragCurve
    cube: Cube | None
    law: Tracker | None
    hand_combine: str

    def __init__(
        self,
        *,
        scene: Scenery = _FLOOR,
        initial: ClimbState | Mapping[str, Any] | None = None,
        body_combine: str = "average",
        hand_combine: str = "maximum",
        drag: DragCurve | Callable[..., float] = _ORIGINAL_DRAG,
        cube: Cube | None = None,
        law: Tracker | None = None,
        **values: Sweepable,
    ) -> None:
        """
        scene, initial, body_combine
            As for `GorillaClimb`.
        hand_combine : "average", "minimum", "multiply" or "maximum", default "maximum"
            How the hands' friction combines with a surface's.
        drag : InverseDrag, ConstantDrag, ExponentialDrag or PiecewiseDrag, default InverseDrag()
            The factor on `climb_drag`, by a touching hand's speed. For a curve of your own, give a
            function of the speed, or see `drag_curve`.
        cube : Cube, optional
            A loose cube to push or lift.
        law : any hand, such as PIDHand() or a HandLaw of your own, optional
            Its law and its Rigidbody's settings replace the hands' own, which are a `PDHand`'s.
            Its parameters sweep as `law_<name>`.
        """
        super().__init__(scene=scene, initial=initial, body_combine=body_combine, **values)
        self._keep_mode("hand_combine", hand_combine)
        curve = drag_curve(drag)() if inspect.isfunction(drag) else drag
        self._keep("drag", curve, DragCurve, "ConstantDrag()")
        self._keep("cube", cube, Cube | None, "Cube()")
        self._keep("law", law, Tracker | None, "PIDHand()")
        if law is not None:
            hand_law.check_law(law, self)
        stepper, programs = (
            curve.linked(self.stepper) if isinstance(curve, DragLaw) else (self.stepper, {})
        )
        stepper, hands = hand_law.linked(stepper, (law or PDHand()).law, law and type(law))
        self.__dict__.update(stepper=stepper, _programs=programs | hands)

    def feed(self, input: Any) -> ClimbFeed:
        return ProgramsFeed(self._programs, *self._to_feed(input))

    def stable_drag(self, *, rate: float = 50, hands: int = 1) -> float:
        """The drag factor below which a hold with so many hands is stable.

        It is negative if the spring alone is too stiff for the rate. Otherwise it is infinite with
        implicit drag. Of a swept spring or drag, the strongest counts.
        """
        h = 1 / PARAMETERS["rate"].check_scalar(rate, "stable_drag")
        if hands not in (1, 2):
            raise ValueError(f"hands is {hands!r}, but it must be 1 or 2.")
        room = 4 / hands - float(np.max(self.climb_force)) * h * h
        braking = 2 * float(np.max(self.climb_drag)) * h
        if braking == 0 or np.all(self.implicit_drag):
            return math.copysign(math.inf, room)
        return room / braking

    def choices(self) -> dict[str, float]:
        choices = super().choices() | self.drag.choices()
        if self.cube is not None:
            choices |= {"cube_present": 1, "cube_combine": COMBINE_MODES.index(self.cube.combine)}
        return choices | {
            "law_present": self.law is not None,
            "hand_combine": COMBINE_MODES.index(self.hand_combine),
        }

    def lacks(self, output: str) -> str | None:
        return (
            "a cube: pass cube=Cube()" if self.cube is None and output.startswith("cube_") else None
        )

    def _example(self) -> Script:
        return super()._example() if self.cube is None else gestures.Squeeze()

    @classmethod
    def option_kinds(cls) -> dict[str, dict[str, Any]]:
        return super().option_kinds() | {"drag": CURVES, "cube": {"on": Cube}}

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]:
        return {
            "climb_force": log_range(100, 5000),
            "climb_drag": log_range(50, 2000),
            "frequency": log_range(10, 200),
            "damping": Range(0.2, 3),
        }

    @classmethod
    def timed_names(cls) -> list[str]:
        return [*super().timed_names(), "rotation_frequency", "rotation_damping"]

    def sane_limits(self) -> dict[str, tuple[float | None, float | None, str]]:
        return {"peak_speed": (None, _EXPLOSIVE, "explodes")}

    def traps(self, case: Case) -> Iterator[Finding]:
        shared = {name: self.values[name] for name in PDHand.parameters if name in self.values}
        free = [(self.law or PDHand().replace(**shared)).replace(side=side) for side in SIDES]
        input = self._example() if case.input is None else case.input
        yield from hand_traps.unstable_gains(free[0], case.rate)
        yield from climbing_drag(case)
        yield from super().traps(case)
        yield from hand_traps.angular_cap(free, input, case.rate)
        yield from hand_traps.saturated_gains(free[0], case.rate)
        if display := beating_display(case, 90):
            yield beat(case.rate, display)

    def replayer(self) -> ClimbReplayer:
        return PhysicsHandsReplayer(self)

    def component(self, engine: str) -> Component | None:
        has_script = engine == "unity" and self.law is None
        return climber_component(self, _NOT_IN_A_GAME) if has_script else None


class GorillaClimb(Climber, stepper="gorilla_climb"):
    """Another Axiom's kinematic method: hands stick where they touch, and move the body directly.

    It runs once for each rendered frame, so `rate` is the display's.
    """

    def feed(self, input: Any) -> ClimbFeed:
        if self.initial is not None and {self.initial.left, self.initial.right} != {HandState()}:
            raise ValueError(
                "GorillaClimb's hands start on their targets. Leave out initial left and right."
            )
        return super().feed(input)

    def in_inspector(self, name: str, value: Any) -> dict[str, Any]:
        entries = gorilla_entries(name, value)
        return super().in_inspector(name, value) if entries is None else entries

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]:
        return {
            "jump_multiplier": Range(0.5, 2),
            "max_jump_speed": Range(2, 12),
            "launch_threshold": Range(0.1, 2),
            "velocity_history": Range(1, 32),
        }
