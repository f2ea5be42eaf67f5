"""Make a model of a class that a user has written in the language of laws."""

import dataclasses
import inspect
import numbers
from collections.abc import Callable, Collection, Mapping
from typing import Any

from locotune.core import clock
from locotune.core.parameters import Parameter
from locotune.core.ranges import Range
from locotune.laws import tree
from locotune.laws.check import check_class, namespace
from locotune.laws.declarations import History, Param, State
from locotune.laws.source import LawError

_WEIGHTS = ("mass", "inertia")  # a script's own mass is its body's; its own drag need not be


def row_of(name: str, param: Param) -> Parameter:
    kind = "switch" if param.type is tree.Type.BOOL else "real"
    return Parameter(name, param.unit, param.default, param.low, param.high, param.doc, kind)


def types_of(parameters: Mapping[str, Parameter]) -> dict[str, tree.Type]:
    kinds = {"switch": tree.Type.BOOL}
    return {name: kinds.get(p.kind, tree.Type.NUMBER) for name, p in parameters.items()}


def adopt(
    cls: Any,
    base: Any,
    interface: tree.Interface,
    body: Mapping[str, Parameter],
    most: int,
    compile: Callable[[tree.Law], object],
) -> None:
    """Give a new subclass of `base` its parameters and its checked law."""
    if all(name.startswith("__") for name in vars(cls)):
        # A bare subclass; or the empty class that cloudpickle fills in, far from any source.
        if cls.law is not None:
            doc = inspect.cleandoc(cls.__doc__ or cls.law.doc)
            cls.law = dataclasses.replace(cls.law, name=cls.__name__, doc=doc)
        return
    _take_defaults(cls, body)
    members = namespace(cls)
    taken = {
        *dir(base),
        *inspect.signature(base).parameters,
        *clock.PARAMETERS,
        "given",
        "stepper",
    } - {*body}
    for name, member in members.items():
        if isinstance(member, Param | State | History):
            _require_free(cls, name, taken if isinstance(member, Param) else taken | {*body})
        if isinstance(member, Param):
            _require_free(cls, name, {*base.metrics, "diverged", "model", "input"})

    params = {name: p for name, p in members.items() if isinstance(p, Param)}
    cls.declared = {name: p for name, p in params.items() if name not in body}
    if len(cls.declared) > most:
        raise LawError(
            f"{cls.__name__} has {len(cls.declared)} Params, but it can have {most}. Write those "
            "that are never tuned as plain numbers in the class."
        )
    rows = {name: row_of(name, p) for name, p in cls.declared.items()}
    for name, row in body.items():
        given = params.get(name)
        rows[name] = (
            row._replace(default=row.check_scalar(given.default, cls.__name__)) if given else row
        )
    if "step" in members:
        cls.law = check_class(cls, interface, types_of(rows))
        for helper in cls.law.helpers:
            if inspect.isfunction(members.get(helper.name)):
                _require_free(cls, helper.name, taken)
        compile(cls.law)
    cls.declare(*rows.values())


def _take_defaults(cls: Any, body: Mapping[str, Parameter]) -> None:
    """A plain number, under the name of a parameter that is inherited, is its new default."""
    inherited = {k: v for base in cls.__mro__[:0:-1] for k, v in vars(base).items()}
    for name, value in list(vars(cls).items()):
        if isinstance(value, Param) and name in body and name not in _WEIGHTS:
            raise LawError(
                f"{cls.__name__}: {name} is already a parameter of the body. To change its "
                f"default write `{name} = {value.default:g}`. If it is the law's own, rename it."
            )
        old: Any = inherited.get(name)
        if isinstance(value, numbers.Real) and (isinstance(old, Param) or name in body):
            row = body[name] if name in body else row_of(name, old)
            default = row.check_scalar(value, cls.__name__)
            usual = old.usual if isinstance(old, Param) else None
            new = Param(default, row.unit, row.doc, usual=usual, low=row.low, high=row.high)
            new.__set_name__(cls, name)
            setattr(cls, name, new)


def _require_free(cls: type, name: str, taken: Collection[str]) -> None:
    if name in taken or (name.startswith("_") and isinstance(vars(cls).get(name), Param)):
        raise LawError(
            f"{cls.__name__}: the name {name!r} is one of locotune's own. Choose another, such as "
            f"'my_{name.lstrip('_')}'."
        )


def require_step(cls: Any, interface: tree.Interface) -> None:
    if cls.law is None:
        raise LawError(
            f"{cls.__name__} has no step. Subclass it, with `def step(self, {interface.name}):`."
        )


def usual_ranges_of(cls: Any) -> dict[str, Range]:
    """Those that its Params give. If none does, a range around the default of each."""
    spans = {k: p.usual for k, p in namespace(cls).items() if isinstance(p, Param) and p.usual}
    if spans:
        return {name: Range(low, high, log=low > 0) for name, (low, high) in spans.items()}
    rows = (cls.parameters[name] for name in cls.declared)
    return {p.name: span for p in rows if (span := p.around(p.default, 3))}


def summary_of(cls: type) -> str:
    """What its author wrote of a class, without the list of parameters that was added."""
    return (cls.__doc__ or "").rpartition("Parameters\n---")[0].strip()
