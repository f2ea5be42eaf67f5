"""Check a function's calls: of maths, of helpers, and of the argument of `step`."""

import ast
import functools
import inspect
import math
from abc import abstractmethod
from collections.abc import Sequence
from types import FunctionType
from typing import Any

from locotune.laws import tree
from locotune.laws.declarations import as_constant
from locotune.laws.expressions import ARGUMENT, MATHS, SELF, Expressions, Handle, Outside
from locotune.laws.signatures import PRIMITIVES, B, N
from locotune.laws.tree import Expression, Type

_FROM_MATH = {vars(math)[name]: f for name, f in MATHS.items() if name in vars(math)}
_INSTEAD = {
    "super": "Name the class, as in Base.step(self, hand).",
    "sum": "Add the values up in a for loop.",
    "int": "Write floor(x).",
    "round": "Write floor(x + 0.5).",
    "ceil": "Write -floor(-x).",
    **dict.fromkeys(("norm", "hypot"), "Write length(v), from locotune.maths."),
    "clip": "Write clamp(x, low, high), from locotune.maths.",
    "array": "Write vec3(x, y, z), from locotune.maths.",
    **dict.fromkeys(
        ("print", "breakpoint"),
        "To look inside a law, set a debugger's breakpoint in it and call run_in_python.",
    ),
}


def _from_maths(name: str) -> str:
    if name in MATHS:
        return f"Use the {name} of locotune.maths."
    return (
        f"Write it as a helper, with no decorator. locotune.maths has {', '.join(sorted(MATHS))}."
    )


class Calls(Expressions):
    @abstractmethod
    def helper(
        self, node: ast.Call, function: FunctionType, arguments: dict[str, Expression | Handle]
    ) -> tree.Run: ...

    def call(self, node: ast.Call) -> Expression | tree.Act | tree.Push | tree.Run:
        if isinstance(node.func, ast.Attribute):
            owner, name = self.meaning(node.func.value), node.func.attr
            if owner == ARGUMENT and self.interface and name in self.interface.actions:
                takes = self.interface.actions[name].arguments
                return tree.Act(name, self._typed_arguments(node, takes))
            if isinstance(owner, Handle) and owner.kind == "history" and name == "push":
                takes = {"value": self.history_of(owner.name)[0].type}
                return tree.Push(owner.name, *self._typed_arguments(node, takes))
        callee = self.meaning(node.func)
        if not isinstance(callee, Outside) or not callable(callee.value):
            self.fail(node.func, f"{ast.unparse(node.func)} is not a function. Leave out the ( ).")
        function = _FROM_MATH.get(callee.value, callee.value)
        name = getattr(function, "__name__", "")
        if name in PRIMITIVES and function is MATHS[name]:
            return self._primitive(node, name)
        if function in (len, float, pow, math.pow) and (known := self._builtin(node, name)):
            return known
        if not isinstance(function, FunctionType) or hasattr(function, "__wrapped__"):
            fix = _INSTEAD.get(name) or _from_maths(name)
            self.fail(node, f"a law cannot call {ast.unparse(node.func)}. {fix}")
        run = self.helper(node, function, self._helper_arguments(node, function, callee.is_method))
        returns = run.function.returns
        return run if returns is None else tree.Call(returns, run.function, run.arguments)

    def _bind(self, node: ast.Call, signature: inspect.Signature, *first: Any) -> dict[str, Any]:
        for starred in (*node.args, *node.keywords):
            if isinstance(starred, ast.Starred) or getattr(starred, "arg", "") is None:
                self.fail(starred, "a law has no * or ** in calls. Write each argument.")
        try:
            bound = signature.bind(
                *first, *node.args, **{str(k.arg): k.value for k in node.keywords}
            )
        except TypeError as error:
            takes = ", ".join(list(signature.parameters)[len(first) :])
            self.fail(node, f"{error}. Write {ast.unparse(node.func)}({takes}).")
        bound.apply_defaults()
        return bound.arguments

    def _typed_arguments(self, node: ast.Call, takes: dict[str, Type]) -> tuple[Expression, ...]:
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        given = self._bind(node, inspect.Signature([inspect.Parameter(n, kind) for n in takes]))
        return tuple(self.value(given[name], takes[name], f"the {name}") for name in takes)

    def _helper_arguments(
        self, node: ast.Call, function: FunctionType, is_method: bool
    ) -> dict[str, Expression | Handle]:
        arguments: dict[str, Expression | Handle] = {}
        first = [SELF] if is_method else []
        for name, given in self._bind(node, inspect.signature(function), *first).items():
            found = self.meaning(given) if isinstance(given, ast.expr) else given
            if isinstance(found, Outside):
                self._refuse_as_value(given, found)
            if not isinstance(found, Expression | Handle) and not (found := as_constant(found)):
                self.fail(node, f"{name} would be {given!r}. Give it a number or a vector.")
            arguments[name] = found
        return arguments

    def _primitive(self, node: ast.Call, name: str) -> Expression:
        def make(*arguments: Expression) -> Expression:
            return tree.Primitive(self._result(node, name, arguments), name, arguments)

        if name in ("min", "max") and len(node.args) > 1 and not node.keywords:
            return functools.reduce(make, map(self.value, node.args))
        if name in ("min", "max"):
            self.fail(node, f"{name} takes two or more numbers.")
        return make(*map(self.value, self._bind(node, inspect.signature(MATHS[name])).values()))

    def _result(self, node: ast.Call, name: str, arguments: Sequence[Expression]) -> Type:
        def show(kinds: Sequence[Type]) -> str:
            return f"{name}({', '.join(kind.value for kind in kinds)})"

        kinds, signatures = tuple(argument.type for argument in arguments), PRIMITIVES[name]
        if kinds not in signatures:
            self.fail(
                node, f"there is no {show(kinds)}. Write {' or '.join(map(show, signatures))}."
            )
        return signatures[kinds]

    def _builtin(self, node: ast.Call, name: str) -> Expression | None:
        match name, node.args, node.keywords:
            case "len", [argument], []:
                if (history := self.history(argument)) is None:
                    self.fail(node, "only a History has a len. For a vector write length(v).")
                return tree.Count(N, history)
            case "pow", [base, power], []:
                return self.binary(node, ast.Pow(), self.value(base), self.value(power))
            case "float", [ast.Constant(value="inf" | "-inf" as text)], []:
                return tree.Constant(N, float(text))
            case "float", [argument], []:
                if (number := self.value(argument)).type is B:
                    return tree.Choice(N, number, tree.Constant(N, 1.0), tree.Constant(N, 0.0))
                return self.value(argument, N)
        return None
