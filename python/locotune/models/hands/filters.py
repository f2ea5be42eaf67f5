"""Filters of the tracked pose. docs/filters.md describes them."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, ClassVar

import numpy as np
import xarray as xr

from locotune.core.batch import simulate
from locotune.core.component import Component
from locotune.core.demands import Demand
from locotune.core.errors import check_choice
from locotune.core.loops import Loop
from locotune.core.model import Model
from locotune.core.parameters import Floats, Sweepable
from locotune.core.ranges import Range
from locotune.core.traps import Case, Finding
from locotune.laws import tree, written
from locotune.laws.declarations import Param
from locotune.laws.interfaces import HAND, POSE
from locotune.laws.signatures import V3, Q
from locotune.models.hands import linear, scripts, traps
from locotune.models.hands.in_python import run_in_python
from locotune.models.hands.interpreted import (
    BOTH,
    METRICS,
    MOST_OF_A_FILTER,
    POSITION,
    ROTATION,
    FilterFeed,
    Interpreted,
    interpreted,
    program_of,
)
from locotune.models.hands.replay import HandReplayer
from locotune.motion.example import example_motion
from locotune.motion.schema import JOINTS, SIDES
from locotune.motion.scripted import Step
from locotune.motion.source import USUAL_SIDE, Source, Track, as_source, in_words

# A filter alone is a hand that is put on its target in each step.
_PLACE = tuple(
    tree.Assign(tree.MemberOf(kind, name), tree.MemberOf(kind, f"target_{name}"))
    for name, kind in (("position", V3), ("rotation", Q))
)
_FOLLOW = tree.Law("", "", HAND, {}, {}, {}, tree.Function("", "", {}, None, {}, _PLACE, False), ())


class Filter(Model):
    """The base of filters: write ``step(self, pose)``, and change the pose in it.

    Give one to a hand or a ray as ``filter=``, or run it alone. docs/filters.md has more.
    """

    side: str
    joint: str | None

    law: ClassVar[Any] = None
    declared: ClassVar[Mapping[str, Param]] = {}
    metrics = {k: v for k, v in METRICS.items() if k not in ("effort", "capped")}  # noqa: RUF012
    usual_objective = "position_rms"
    input_free = ("overshoot", "settling_time")
    clash_prefix = "filter_"
    _owners = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        written.adopt(cls, Filter, POSE, {}, MOST_OF_A_FILTER, program_of)

    def __init__(
        self, *, side: str = USUAL_SIDE, joint: str | None = None, **values: Sweepable
    ) -> None:
        """
        side : "left" or "right", default "right"
            The hand of the motion to follow, when the filter runs alone.
        joint : the name of a hand joint, such as "index_tip", optional
            Follow that joint, and not the grip.
        """
        written.require_step(type(self), POSE)
        super().__init__(**values)
        name = type(self).__name__
        self.__dict__.update(
            side=check_choice(side, SIDES, f"{name}: side"),
            joint=None if joint is None else check_choice(joint, JOINTS, f"{name}: joint"),
            stepper=self._interpreted().stepper,
        )

    def _interpreted(self) -> Interpreted:
        return interpreted(None, _FOLLOW, type(self))

    def feed(self, input: Any) -> FilterFeed:
        if not isinstance(input, Source):
            input = as_source(example_motion() if input is None else input, self.side, self.joint)
        return FilterFeed(input, None, self._interpreted())

    def parts_for(self, metric: str) -> int:
        return BOTH if self._interpreted().is_coupled else super().parts_for(metric)

    def used(self, input: Any) -> str | None:
        return in_words(self.feed(input).source) if input is not None else None

    def brief_input(self) -> Step:
        return Step(duration=0.01)

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]:
        return written.usual_ranges_of(cls)

    @classmethod
    def ranges_for(cls, metrics: Collection[str]) -> dict[str, Range]:
        asked = sum({ROTATION if name.startswith("angle") else POSITION for name in metrics})
        parts = program_of(cls.law).parts
        return {k: v for k, v in cls.usual_ranges().items() if parts.get(k, 0) & asked}

    def retime_factor(self, rate: float, to: float) -> float:
        return 2 * max(rate / to, to / rate)

    def demands(self) -> tuple[Demand, ...]:
        shown = ("position_rms", "angle_rms", "angle_shake")
        return (Demand("position", "lag", 20, "lag", "shake", shown=shown),)

    def traps(self, case: Case) -> Iterator[Finding]:
        return traps.unstable_gains(self, case.rate)

    def replayer(self) -> HandReplayer:
        return _FilterReplayer(self, remembers=True)

    def loop(self, values: Mapping[str, Any], rate: Any, part: str) -> Loop | None:
        return linear.filter_loop(self, values, rate, part)

    def component(self, engine: str) -> Component | None:
        return scripts.filter_component(self, engine)

    def run_in_python(
        self,
        input: Any = None,
        *,
        rate: float = 50,
        phase: float = 0,
        frame_rate: float | None = None,
    ) -> xr.Dataset:
        """As `simulate` for one set, but as plain float64 Python, in which a debugger can stop."""
        return run_in_python(None, self, self.feed(input), rate, phase, frame_rate)


Filter.declare()


class _FilterReplayer(HandReplayer):
    """A filter has no body, so it rides on no rig and cannot start in flight."""

    def adapted(self, log: xr.Dataset) -> Any:
        return self.model

    def start(self, log: xr.Dataset, row: int, rate: float) -> Any:
        return None


def follow_options(model: Model, side: str, filter: object, joint: str | None) -> dict[str, Any]:
    """The checked `filter` and `joint` of a model that follows this side."""
    name = type(model).__name__
    if joint is not None:
        check_choice(joint, JOINTS, f"{name}: joint")
    if filter is not None and not isinstance(filter, Filter):
        found = f"the class; call it: {filter.__name__}()" if isinstance(filter, type) else None
        raise TypeError(
            f"{name}: filter must be an object such as OneEuro(), not {found or repr(filter):.60}."
        )
    if filter is not None and filter.side not in (USUAL_SIDE, side):
        raise ValueError(f"{name}: give side={filter.side!r} to {name}, and not to its filter.")
    if filter is not None and joint is not None and filter.joint not in (None, joint):
        raise ValueError(f"{name} follows {joint}, but its filter {filter.joint}. Name one joint.")
    return {"filter": filter, "joint": joint}


def joint_of(model: Any) -> str | None:
    joint: str | None = model.joint or (model.filter and model.filter.joint)
    return joint


class Filtered(Source):
    """A source as a filter gives it: it changes once a frame, or else once a step."""

    def __init__(self, source: Source, filter: Filter) -> None:
        self.source, self.filter = source, filter
        self.device, self.origin, self.duration = source.device, source.origin, source.duration
        parameters, values = filter.under_prefix("filter_")
        self.parameters, self.values = {**source.parameters, **parameters}, source.values | values
        self._kept: tuple[Any, Source] | None = None

    @property
    def unfiltered(self) -> Source:
        return self.source

    def fix(self, values: Mapping[str, float]) -> Source:
        timing: Any = {k: values[k] for k in ("rate", "phase", "frame_rate") if k in values}
        own, kept = timing | {k: values[k] for k in self.values if k in values}, self._kept
        if kept is None or kept[0] != own:  # a feed asks several times in a row
            source, filter = self.source.fix(values), self.filter.fixed_from("filter_", values)
            run = simulate(filter, source, **timing, threads=1, progress=False)
            kept = self._kept = own, _Samples(source, run, values["phase"] / values["rate"])
        return kept[1]

    def _track(self, *times: Floats) -> Track:
        raise TypeError("a filtered source has no poses until it is fixed to one set.")


class _Samples(Source):
    def __init__(self, source: Source, run: xr.Dataset, shift: float) -> None:
        self.device, self.origin, self.duration = source.device, source.origin, source.duration
        self.parameters, self.values = {}, {}
        position, rotation = run["position"].values, run["rotation"].values
        usable = np.isfinite(position).all(axis=1) & np.isfinite(rotation).all(axis=1)
        self._samples = run["time"].values + shift, position, rotation, usable

    def _track(self, *times: Floats) -> Track:
        return self._samples
