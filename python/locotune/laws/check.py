"""Turn a user's class or function into a checked tree, or say what to write instead."""

import ast
import inspect
from collections.abc import Mapping
from types import FunctionType
from typing import Any

from locotune.core.errors import suggestion
from locotune.laws import library, tree
from locotune.laws.declarations import History, Param, State, as_constant
from locotune.laws.expressions import ARGUMENT, SELF, Handle, Meaning, Outside
from locotune.laws.source import LawError, Source, refusing_depth
from locotune.laws.statements import Statements
from locotune.laws.tree import Expression, Type

Arguments = dict[str, Type | Handle]


def namespace(cls: type) -> dict[str, Any]:
    """What a class and its bases define, with the bases' first."""
    return {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}


@refusing_depth()
def check_class(
    cls: type, interface: tree.Interface, parameters: Mapping[str, Type] = {}
) -> tree.Law:
    """Check a class's `step`. It can read these `parameters` as well as the class's own Params."""
    members = namespace(cls)
    declared = {name: p.type for name, p in members.items() if isinstance(p, Param)}
    law = _Law(interface, members, {**parameters, **declared})
    step, form = members.get("step"), f"def step(self, {interface.name}):"
    if not isinstance(step, FunctionType) or hasattr(step, "__wrapped__"):
        raise LawError(f"{cls.__name__} needs a plain method `{form}`, with no decorator.")
    source, names = Source(step), list(inspect.signature(step).parameters)
    if len(names) != 2:
        source.fail(source.node, f"step takes one argument. Write `{form}`.")
    checker = _Function(law, source, dict(zip(names, (SELF, ARGUMENT), strict=True)))
    function = checker.function()
    checker.refuse_result()
    return law.finish(cls.__name__, vars(cls).get("__doc__"), function)


@refusing_depth()
def check_function(function: FunctionType, arguments: Mapping[str, Type], gives: Type) -> tree.Law:
    """Check a function with no state, such as a drag curve."""
    law, source = _Law(None, {}, {}), Source(function)
    checked = _Function(law, source, dict(arguments)).function()
    if checked.returns is not gives:
        source.fail(source.node, f"it must return a {gives.value}.")
    return law.finish(function.__name__, function.__doc__, checked)


class _Law:
    """What the functions of one law share."""

    def __init__(
        self, interface: tree.Interface | None, members: dict[str, Any], parameters: dict[str, Type]
    ) -> None:
        self.interface, self.members, self.parameters = interface, members, parameters
        self.states = {k: v.start for k, v in members.items() if isinstance(v, State)}
        self.histories = {
            k: (v.start, v.size) for k, v in members.items() if isinstance(v, History)
        }
        self.read: set[str] = set()
        self.helpers: dict[Any, tree.Function] = {}
        self.calling: list[FunctionType] = []

    def finish(self, name: str, doc: str | None, step: tree.Function) -> tree.Law:
        read = {name: kind for name, kind in self.parameters.items() if name in self.read}
        doc, helpers = inspect.cleandoc(doc or ""), tuple(self.helpers.values())
        return tree.Law(name, doc, self.interface, read, self.states, self.histories, step, helpers)


class _Function(Statements):
    def __init__(self, law: _Law, source: Source, arguments: Arguments) -> None:
        super().__init__(source, arguments)
        self._law, self.interface = law, law.interface

    def history_of(self, name: str) -> tuple[tree.Constant, int]:
        return self._law.histories[name]

    def own(self, node: ast.Attribute) -> Meaning:
        law, name = self._law, node.attr
        if name in law.parameters:
            law.read.add(name)
            return tree.ParamOf(law.parameters[name], name)
        if name in law.states:
            return tree.StateOf(law.states[name].type, name)
        if name in law.histories:
            return Handle("history", name)
        if law.interface and name in (*law.interface.members, "rate") and name not in law.members:
            argument = law.interface.name
            read = f"1 / {argument}.dt" if name == "rate" else f"{argument}.{name}"
            self.fail(node, f"the class has no {name!r}. Write {read}, or declare a State.")
        if name not in law.members:
            known = [*law.parameters, *law.states, *law.histories]
            near = suggestion(name, known) if known else ""
            self.fail(
                node,
                f"the class has no {name!r}. {near + ' ' if near.startswith('Did') else ''}"
                f"Declare it in the class, as `{name} = lt.State(0.0)` or `{name} = lt.Param(1)`.",
            )
        member = law.members[name]
        if isinstance(member, property | classmethod):
            self.fail(node, f"a law has no {type(member).__name__}. Make {name} a plain method.")
        if isinstance(member, staticmethod):
            return Outside(member.__func__)
        return as_constant(member, name) or Outside(member, isinstance(member, FunctionType))

    def helper(
        self, node: ast.Call, function: FunctionType, arguments: dict[str, Expression | Handle]
    ) -> tree.Run:
        law = self._law
        kinds: Arguments = {k: v if isinstance(v, Handle) else v.type for k, v in arguments.items()}
        key = (function, *kinds.values())
        if function in law.calling:
            self.fail(node, f"{function.__name__} calls itself. Write a loop of fixed length.")
        if key not in law.helpers:
            law.calling.append(function)
            try:
                law.helpers[key] = _Function(law, Source(function), kinds).function()
            except LawError as error:
                if function.__module__ == library.__name__:
                    given = ", ".join(getattr(kind, "value", "...") for kind in kinds.values())
                    form = f"{function.__name__}({', '.join(kinds)})"
                    self.fail(node, f"{form} cannot take ({given}). See help({function.__name__}).")
                raise LawError(f"{error}\nIt is called from\n{self.source.quote(node)}") from None
            law.calling.pop()
        values = tuple(v for v in arguments.values() if isinstance(v, Expression))
        return tree.Run(law.helpers[key], values)
