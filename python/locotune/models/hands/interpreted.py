"""Run a hand's law, its filter and its throws in the interpreter, csrc/laws/law_hand.c."""

import copy
import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from locotune.core.clock import Clock
from locotune.core.engine import Stepper
from locotune.core.model import Tables
from locotune.core.parameters import Parameter
from locotune.laws import tree
from locotune.laws.interfaces import HAND, THROW
from locotune.laws.ports import BodyPorts, HandPorts, PosePorts, ThrowPorts
from locotune.laws.program import Program, compile_law
from locotune.laws.source import LawError
from locotune.models.hands.feed import HandFeed
from locotune.models.hands.releases import Releases
from locotune.motion.schema import held
from locotune.motion.source import Source

POSITION, ROTATION = 1, 2  # the parts in csrc/steppers/hands/tables.h
BOTH = POSITION | ROTATION

_STEPPER = Stepper("law_hand")
HELD_STEPPER = Stepper("held_hand")
_SLOT = "_slot"

BODY = {p.name: p for p in _STEPPER.parameters if not p.name.startswith("_")}
METRICS = Stepper("pd_hand").metrics
OF_THROWS = _STEPPER.metrics.keys() - METRICS.keys()
MOST_OF_A_FILTER = 24  # parameters
MOST_OF_A_HAND = sum(p.name.startswith(_SLOT) for p in _STEPPER.parameters) - MOST_OF_A_FILTER


@functools.lru_cache(256)
def program_of(law: tree.Law, is_rigid: bool = False) -> Program:
    if law.interface is not None and law.interface.name == THROW.name:
        return compile_law(law, ThrowPorts())
    if law.interface is None or law.interface.name != HAND.name:
        return compile_law(law, PosePorts())
    return compile_law(law, BodyPorts() if is_rigid else HandPorts())


class Interpreted:
    """The stepper for one law and one filter, with its slots named after their parameters."""

    def __init__(
        self,
        hand: Any,
        law: tree.Law,
        filter: Any = None,
        prefix: str = "",
        is_rigid: bool = False,
        estimator: Any = None,
    ) -> None:
        """`hand`, `filter` and `estimator` are classes. With no `hand`, the filter is the model.
        A hand with a load or a scene `is_rigid`: one body, whose moving and turning are tied."""
        self.law, self.filter = program_of(law, is_rigid), filter and program_of(filter.law)
        self.is_bodiless = hand is None
        self.is_rigid = is_rigid
        self.needs_pose = is_rigid or estimator is not None
        self.is_coupled = (
            self.needs_pose or self.law.is_coupled or bool(filter and self.filter.is_coupled)
        )
        body = {} if hand is None else {k: v for k, v in hand.parameters.items() if k in BODY}
        own = [] if hand is None else [p for p in hand.parameters.values() if p.name not in BODY]
        slots = [self._row(p, self.law) for p in own]
        for p in filter.parameters.values() if filter else ():
            slots.append(self._row(p, self.filter)._replace(name=prefix + p.name))
        for p in estimator.parameters.values() if estimator else ():
            slots.append(p._replace(name=f"throws_{p.name}", parts=BOTH))
        if len(slots) > (most := MOST_OF_A_HAND + MOST_OF_A_FILTER):
            raise LawError(
                f"{hand.__name__}, its filter and its throws have {len(slots)} Params together, "
                f"but they can have {most}. Write those that are never tuned as plain numbers."
            )

        plain = HELD_STEPPER if is_rigid else _STEPPER
        self.stepper = copy.copy(plain)
        rows = self.stepper.parameters = []
        for p in plain.parameters:
            if p.name in body:
                p = self._row(body[p.name], self.law, p.parts)
            elif p.name == "_acceleration_drive" and hand.twin is not None:
                p = p._replace(name="acceleration_drive")  # the solver applies it, row by row
            elif p.name in BODY and hand is None:
                p = p._replace(name=f"_{p.name}", default=0 if p.name == "gravity" else p.default)
            rows.append(slots.pop(0) if p.name.startswith(_SLOT) and slots else p)
        names = [p.name for p in rows]
        self.tables = {"law": self.law.linked(names)}
        if filter:
            self.tables["filter"] = self.filter.linked(names, prefix)
        if estimator:
            self.tables["estimator"] = program_of(estimator.law).linked(names, "throws_")

    def _row(self, parameter: Parameter, program: Program, parts: int = 0) -> Parameter:
        parts |= program.parts.get(parameter.name, 0)
        return parameter._replace(parts=BOTH if self.is_coupled else parts or POSITION)


interpreted = functools.lru_cache(256)(Interpreted)


class LawFeed(HandFeed):
    releases: Releases | None = None

    def __init__(self, source: Source, initial: Mapping[str, Any] | None, run: Interpreted) -> None:
        super().__init__(source, initial)
        self.choices = {"_is_coupled": run.is_coupled, "_is_bodiless": run.is_bodiless}
        self._programs = run.tables
        reads_target = any("target" in name for name in run.law.inputs)
        self._reads_pose = reads_target or run.needs_pose or bool(run.filter)

    def stackable(self) -> dict[str, int | None]:
        """Each value of a script has its own number of releases."""
        return {} if self.releases else super().stackable()

    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        tables = super().tables(values, tracing) | self._programs
        if not self._reads_pose:
            return tables
        clock = self.clock(values)
        poses, tracked = self.source.fix(values).poses(clock.row_times() + clock.shift)
        history = np.where(tracked, np.r_[False, tracked[:-1]], -1)
        poses = held(poses, tracked)
        tables["ticks"] = _STEPPER.table("ticks").rows(
            position=poses[..., :3], rotation=poses[..., 3:], history=history
        )
        if self.releases:
            tables["releases"] = self.release_rows(self.releases, values)
        return tables | {"step_ticks": frames_read(clock)[:, None]} if clock.frames else tables

    def release_rows(self, releases: Releases, values: Mapping[str, float]) -> Any:
        clock, scored = self.clock(values), self.traced(values)[2][:, 0]
        return releases.rows(
            self.source.fix(values), values, clock.row_times() + clock.shift, scored
        )


class FilterFeed(LawFeed):
    """A filter alone has no physics steps. Where there are frames, those are its steps."""

    @staticmethod
    def _by_frames(values: Mapping[str, float]) -> dict[str, float]:
        own = dict(values)
        rate = own.pop("frame_rate", own["rate"])
        return own | {"rate": rate, "phase": own["phase"] * rate / own["rate"]}

    def clock(self, values: Mapping[str, float]) -> Clock:
        return super().clock(self._by_frames(values))

    def traced(self, values: Mapping[str, float]) -> list[Any]:
        return super().traced(self._by_frames(values))

    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        return super().tables(self._by_frames(values), tracing)


def frames_read(clock: Clock) -> Any:
    """The frame whose pose each step reads."""
    reads = clock.step_reads(np.arange(clock.steps)) - clock.shift
    return np.minimum(np.rint(reads * clock.frame_rate).astype(np.int64), clock.frames - 1)
