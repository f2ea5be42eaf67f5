"""A drag curve that a user writes, as a function in the language of laws."""

import copy
import inspect
import sys
import weakref
from collections.abc import Callable
from types import FunctionType
from typing import Any, ClassVar

import numpy as np

from locotune.core.engine import Stepper
from locotune.core.model import Tables
from locotune.core.parameters import Floats
from locotune.laws import tree
from locotune.laws.check import check_function
from locotune.laws.declarations import Param, as_constant
from locotune.laws.ports import CurvePorts
from locotune.laws.program import Program, compile_law
from locotune.laws.source import LawError, Source
from locotune.laws.written import row_of
from locotune.models.climbing.drag import MOST_KNOTS, DragCurve

_PREFIX = "drag_"
_SLOTS = [f"drag_{name}_{i}" for i in range(MOST_KNOTS) for name in ("speed", "value")]
_MADE: "weakref.WeakValueDictionary[FunctionType, type[DragLaw]]" = weakref.WeakValueDictionary()


class DragLaw(DragCurve):
    """The base of what `drag_curve` makes."""

    function: ClassVar[Any]
    law: ClassVar[tree.Law]  # its step's first argument is the speed; the rest are parameters
    _program: ClassVar[Program]
    _kind = 4

    def _factor(self, speed: Floats, p: dict[str, Any]) -> Any:
        def one(speed: float, *values: float) -> float:
            return float(self.function(speed, **dict(zip(self.parameters, values, strict=True))))

        with np.errstate(all="ignore"):  # NumPy's scalars divide by a speed of 0 as a game does
            each = np.broadcast(speed, *(p[name] for name in self.parameters))
            return np.reshape([one(*values) for values in each], each.shape)

    def linked(self, stepper: Stepper) -> tuple[Stepper, Tables]:
        """A copy of the stepper with this curve's parameters in place of knots, and its program."""
        own = {_PREFIX + name: p for name, p in self.parameters.items()}
        names = dict(zip(_SLOTS, own, strict=False))
        stepper = copy.copy(stepper)
        stepper.parameters = [
            own[name]._replace(name=name, parts=p.parts) if (name := names.get(p.name)) else p
            for p in stepper.parameters
        ]
        return stepper, {
            "drag_law": self._program.linked([p.name for p in stepper.parameters], _PREFIX)
        }

    def __reduce__(self) -> tuple[Any, ...]:
        cls = type(self)
        if getattr(sys.modules.get(cls.__module__), cls.__name__, None) is cls:
            return super().__reduce__()
        # Its name stands for the function. The tree goes along, as a worker may have no source.
        return _rebuild, (self.function, self.law, self.given)


def _rebuild(function: FunctionType, law: tree.Law, given: dict[str, Any]) -> DragLaw:
    return (_MADE.get(function) or _make(function, law))(**given)


def drag_curve(function: Callable[..., float]) -> type[DragLaw]:
    """Make a drag curve for `SpringClimb` of a function in the language of laws.

    Its first argument is the hand's speed in m/s. Each other has a number or a `Param` as its
    default, and sweeps as `drag_<name>`::

        @lt.drag_curve
        def Gentle(speed, scale=1.0):
            return 0.03 + 1 / (1 + (speed / scale) ** 2)

        lt.SpringClimb(drag=Gentle(scale=[0.5, 1, 2]))

    `SpringClimb` also takes the plain function, and then uses its defaults.
    """
    if not isinstance(function, FunctionType):
        raise LawError(f"drag_curve takes a function written with def, not {function!r:.60}.")
    if function in _MADE:
        return _MADE[function]
    kinds = {name: p.type for name, p in _params_of(function).items()}
    speed = {next(iter(inspect.signature(function).parameters)): tree.Type.NUMBER}
    return _make(function, check_function(function, speed | kinds, tree.Type.NUMBER))


def _params_of(function: FunctionType) -> dict[str, Param]:
    def refuse(problem: str) -> None:
        source = Source(function)
        source.fail(source.node, problem)

    arguments = list(inspect.signature(function).parameters.values())
    if not 1 <= len(arguments) <= 1 + len(_SLOTS):
        refuse(f"a drag curve takes the speed, and then up to {len(_SLOTS)} parameters.")
    params = {}
    for name, default in ((p.name, p.default) for p in arguments[1:]):
        if not isinstance(default, Param) and as_constant(default) is None:
            refuse(f"give {name} a default, as in {name}=1.0 or {name}=lt.Param(1, 'm/s').")
        if (
            name in (*dir(DragLaw), "kind", "knots", "law", "function", "given")
            or _PREFIX + name in _SLOTS
        ):
            refuse(f"the name {name!r} is one of locotune's own. Choose another.")
        params[name] = default if isinstance(default, Param) else Param(default)
    return params


def _make(function: FunctionType, law: tree.Law) -> type[DragLaw]:
    members = {
        "function": staticmethod(function),
        "law": law,
        "_program": compile_law(law, CurvePorts()),
    }
    naming = {"__module__": function.__module__, "__doc__": function.__doc__}
    cls: Any = type(function.__name__, (DragLaw,), members | naming)
    cls.declare(*(row_of(name, p) for name, p in _params_of(function).items()))
    _MADE[function] = cls
    return _MADE[function]
