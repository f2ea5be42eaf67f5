"""The three rays of Unity's XR Interaction Toolkit. docs/teleport.md has their equations."""

import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import xarray as xr

from locotune.core.errors import check_choice
from locotune.core.model import Model
from locotune.core.parameters import Parameter, Sweepable, Value
from locotune.core.ranges import Range
from locotune.core.state import as_state
from locotune.core.traps import Case, Finding
from locotune.models.hands.filters import Filter, Filtered, follow_options, joint_of
from locotune.models.hands.smoothers import FILTERS
from locotune.models.teleport.line import LineVisual, curve_points
from locotune.models.teleport.replay import RayReplayer
from locotune.models.teleport.state import RigState
from locotune.models.teleport.traps import under_the_floor, warn_if_under_the_floor
from locotune.models.teleport.xr_feed import RayFeed
from locotune.motion.aims import RELATIVE
from locotune.motion.schema import BUTTONS, SIDES
from locotune.motion.source import USUAL_SIDE, Source, as_aim, in_words
from locotune.worlds import scenes
from locotune.worlds.scenes import Floor, Scenery

if TYPE_CHECKING:
    from locotune.core.drawing import Drawing

FLOOR, PLAIN_LINE = Floor(), LineVisual()
STILL_AIM = ("pitch", "height")


class Pointer(Model):
    """A model that points a ray into a scene."""

    scene: Scenery
    targets: tuple[str, ...] | None
    line: LineVisual
    side: str
    select: str
    initial: RigState | None
    filter: Filter | None
    joint: str | None

    state_kind = RigState

    def __init__(
        self,
        *,
        scene: Scenery = FLOOR,
        targets: str | Iterable[str] | None = None,
        line: LineVisual = PLAIN_LINE,
        side: str = USUAL_SIDE,
        select: str = "trigger",
        initial: RigState | Mapping[str, Any] | None = None,
        filter: Filter | None = None,
        joint: str | None = None,
        **values: Sweepable,
    ) -> None:
        """
        scene : one of locotune.scenes, default Floor()
            The static world. Its `Area` and `Anchor` shapes are teleport targets.
        targets : names of shapes, optional
            More shapes that are teleport areas. If a scene has no target at all, its floor is one.
        line : LineVisual, default LineVisual()
            How the ray is drawn.
        side : "left" or "right", default "right"
            The hand that aims.
        select : a button's name, default "trigger"
            The button that selects, such as "squeeze" or "primary".
        initial : RigState or a dict of its fields, optional
            Where the rig stands; by default, at the origin.
        filter : OneEuro, Smoothing or a Filter of your own, optional
            It acts on the aim first. Its parameters sweep as `filter_<name>`.
        joint : the name of a hand joint, such as "index_tip", optional
            Aim from that joint, along its -Z.
        """
        super().__init__(**values)
        name = type(self).__name__
        self._keep("scene", scene, Scenery, "scenes.Pad()")
        self._keep("line", line, LineVisual, "LineVisual()")
        if targets is not None:
            lone = isinstance(targets, str) or not isinstance(targets, Iterable)
            targets = (targets,) if lone else tuple(targets)  # type: ignore[assignment]
            if not all(isinstance(each, str) for each in targets or ()):
                raise TypeError(
                    f"{name}: targets must be names of the scene's shapes, such as ['floor'], "
                    f"not {targets!r:.60}. Put an Area or an Anchor in the scene itself."
                )
        self.__dict__.update(
            targets=targets,
            side=check_choice(side, SIDES, f"{name}: side"),
            select=check_choice(select, BUTTONS, f"{name}: select"),
            initial=as_state(initial, RigState),
            **follow_options(self, side, filter, joint),
        )

    def aim_of(self, input: Any) -> Source:
        """The pose that the ray is cast from."""
        source = as_aim(input, self.side, joint_of(self))
        return source if self.filter is None else Filtered(source, self.filter)

    def _recorded_aim(self, input: Any) -> Source | None:
        aims = isinstance(input, xr.Dataset) and self.side in input["device"].values
        return as_aim(input, self.side, joint_of(self)) if aims else None

    def used(self, input: Any) -> str | None:
        return in_words(self._recorded_aim(input))

    @classmethod
    def option_kinds(cls) -> dict[str, dict[str, Any]]:
        return {"scene": scenes.READY, "line": {"on": LineVisual}, "filter": FILTERS}

    def traps(self, case: Case) -> Iterator[Finding]:
        return under_the_floor(self, case.input, self._recorded_aim(case.input))

    @classmethod
    def timed_names(cls) -> list[str]:
        """A ray's curve is the same at any rate."""
        return ["line_follow_tightness"]

    @classmethod
    def drawing(cls, world: Any) -> "Drawing":
        from locotune.models.teleport.drawing import PointerDrawing

        return PointerDrawing(world)


class Ray(Pointer):
    """A curve of chords, cast from a hand's aim."""

    points = staticmethod(curve_points)

    def under_prefix(self, prefix: str) -> tuple[dict[str, Parameter], dict[str, Value]]:
        """An owner takes only the curve, and has its own `current_xri`."""
        parameters, values = super().under_prefix(prefix)
        for name in (*STILL_AIM, "current_xri") if prefix else ():
            del parameters[prefix + name], values[prefix + name]
        return parameters, values

    def _refuse_zero(self, names: Iterable[str], fault: str) -> None:
        """Refuse any set in which all of these are zero."""
        zeros: list[Any] = []
        for name in names:
            value = getattr(self, name)
            if isinstance(value, np.ndarray):
                value = xr.Variable(name, value)
            if isinstance(value, xr.DataArray):
                value = value.variable
            if not isinstance(value, float | xr.Variable):
                return  # not known until it is tuned
            zeros.append(np.abs(value) < 1e-9)
        if all(np.any(zero) for zero in zeros) and np.any(
            functools.reduce(lambda a, b: a & b, zeros)
        ):
            raise ValueError(f"{type(self).__name__}: {fault}")

    def feed(self, input: Any) -> RayFeed:
        posed = input is None or (isinstance(input, xr.Dataset) and bool(input.attrs.get(RELATIVE)))
        source = None if input is None else self.aim_of(input)
        if source is None and self.filter is not None:
            raise ValueError(
                f"{type(self).__name__}: a still aim leaves a filter nothing to do. Give an "
                "input, such as a recording or aims.tremor_of(motion)."
            )
        for name in STILL_AIM:
            if name in self.given and not posed:
                raise ValueError(
                    f"{type(self).__name__}: {name} aims the ray only when there is no input, and "
                    "this input has its own aim. Turn that with tilt=, or lay just its shake over "
                    f"the {name} with aims.tremor_of(motion)."
                )
        warn_if_under_the_floor(self, input, source and source.unfiltered)
        feed = RayFeed(input, source, self.scene, self.targets, self.initial)
        feed.select, feed.choices = self.select, {"posed": posed}
        return feed

    def replayer(self) -> RayReplayer:
        return RayReplayer(self)


class StraightRay(Ray, stepper="straight_ray", owners=("line_",)):
    """A straight ray."""

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]:
        return {"max_distance": Range(2, 60), "tilt": Range(-45, 45)}


class ProjectileRay(Ray, stepper="projectile_ray", owners=("line_",)):
    """A ray that flies like a thrown ball."""

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]:
        return {
            "velocity": Range(2, 30),
            "acceleration": Range(2, 30),
            "additional_flight_time": Range(0, 2),
        }

    def _validate(self) -> None:
        self._refuse_zero(
            (f"reference_up_{axis}" for axis in "xyz"),
            "the reference frame's up is zero. Point it against the way that the ray falls.",
        )


class BezierRay(Ray, stepper="bezier_ray", owners=("line_",)):
    """A ray along a quadratic Bezier curve."""

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]:
        return {
            "end_point_distance": Range(2, 60),
            "end_point_height": Range(-30, 0),
            "control_point_distance": Range(1, 30),
            "control_point_height": Range(0, 15),
        }

    def _validate(self) -> None:
        self._refuse_zero(
            (f"{a}_point_{b}" for a in ("end", "control") for b in ("distance", "height")),
            "its end and control points are both at the hand, so the aim is zero. Move one away.",
        )
