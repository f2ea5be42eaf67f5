"""Check a function's expressions, and give each its type."""

# ruff: noqa: RET503 (ruff cannot see that `fail` never returns)

import ast
import builtins
import functools
import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, NoReturn

from locotune.core.errors import suggestion
from locotune.laws import library, primitives, tree, values
from locotune.laws.declarations import as_constant
from locotune.laws.signatures import OPERATORS, PRIMITIVES, B, N, Signatures
from locotune.laws.source import Source, Undefined
from locotune.laws.tree import Expression, Type

SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.Pow: "**",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.And: "and", ast.Or: "or",
}  # fmt: skip

_MATHS: dict[str, Any] = {
    name: next(vars(m)[name] for m in (values, primitives, builtins) if name in vars(m))
    for name in PRIMITIVES
} | {k: f for k, f in vars(library).items() if getattr(f, "__module__", "") == library.__name__}
_FROM_MATH = {vars(math)[name]: f for name, f in _MATHS.items() if name in vars(math)}

_INSTEAD: dict[type, str] = {
    **dict.fromkeys(
        (ast.Tuple, ast.List, ast.Set, ast.Dict, ast.ListComp, ast.GeneratorExp),
        "a law has no tuples, lists or dicts. Write vec3(x, y, z) for a vector, keep past values "
        "in a History, and return one value from each helper.",
    ),
    ast.FloorDiv: "a law has no //. Write floor(a / b).",
    ast.MatMult: "a law has no @. Write dot(a, b).",
    ast.BitXor: "a law has no ^. Write a ** b for a power, or a != b for an exclusive or.",
    **dict.fromkeys((ast.BitAnd, ast.BitOr, ast.Invert), "write and, or and not in a law."),
    **dict.fromkeys(
        (ast.Is, ast.IsNot, ast.In, ast.NotIn),
        "a law compares with <, <=, >, >=, == and != only. For the first step, test `first`.",
    ),
    ast.NamedExpr: "a law has no :=. Set the variable on a line of its own.",
    ast.Lambda: "a law has no lambda. Write a helper function with def, outside this one.",
}


class Handle(NamedTuple):
    """Something that has a name but is no value: `self`, the argument of `step`, or a history."""

    kind: str
    name: str = ""


SELF, ARGUMENT = Handle("self"), Handle("argument")


class Outside(NamedTuple):
    """A Python object from beyond the law, such as a module or a function."""

    value: Any
    is_method: bool = False


Meaning = Expression | Handle | Outside


def a(kind: Type) -> str:
    return "True or False" if kind is B else f"a {kind.value}"


class Expressions(ABC):
    """The half of a function's checker that deals with expressions."""

    source: Source
    interface: tree.Interface | None

    @abstractmethod
    def variable(self, node: ast.Name) -> Meaning | None:
        """What a name of the function's own stands for."""

    @abstractmethod
    def own(self, node: ast.Attribute) -> Meaning:
        """What ``self.name`` stands for."""

    @abstractmethod
    def history_of(self, name: str) -> tuple[tree.Constant, int]: ...

    @abstractmethod
    def helper(
        self, node: ast.Call, function: FunctionType, arguments: dict[str, Expression | Handle]
    ) -> tree.Run: ...

    def fail(self, node: ast.AST, problem: str) -> NoReturn:
        self.source.fail(node, problem)

    def value(self, node: ast.expr, kind: Type | None = None, role: str = "this") -> Expression:
        found = self.meaning(node)
        if not isinstance(found, Expression):
            self._refuse_as_value(node, found)
        if kind is not None and found.type is not kind:
            fix = " Compare it, as in x > 0 or length(v) > 0." if kind is B else ""
            self.fail(node, f"{role} must be {a(kind)}, but it is {a(found.type)}.{fix}")
        return found

    def _refuse_as_value(self, node: ast.expr, found: Handle | Outside) -> NoReturn:
        text = ast.unparse(node)
        if isinstance(found, Handle):
            part = f"{text}[0]" if found.kind == "history" else f"{text}.name"
            self.fail(node, f"{text} is not a value. Read a part of it, as in {part}.")
        self.fail(
            node,
            f"{text} is {type(found.value).__name__}, but a law's values are numbers, True and "
            "False, vec2, vec3 and quat.",
        )

    def meaning(self, node: ast.expr) -> Meaning:
        match node:
            case ast.Constant():
                return as_constant(node.value) or Outside(node.value)
            case ast.Name():
                return self.variable(node) or self._outside(node, self.source.lookup(node), node.id)
            case ast.Attribute():
                return self._attribute(node)
            case ast.Subscript():
                return self._past(node)
            case ast.UnaryOp(op=ast.Not()):
                return tree.Unary(B, "not", self.value(node.operand, B, "what follows not"))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                return self._signed(node)
            case ast.BinOp():
                return self.binary(node, node.op, self.value(node.left), self.value(node.right))
            case ast.BoolOp():
                terms = [self.value(v, B, "each side of and or or") for v in node.values]
                return functools.reduce(functools.partial(self.binary, node, node.op), terms)
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp():
                condition, yes = self.value(node.test, B, "a condition"), self.value(node.body)
                no = self.value(node.orelse, yes.type, "like the other choice, this")
                return tree.Choice(yes.type, condition, yes, no)
            case ast.Call():
                called = self.call(node)
                if not isinstance(called, Expression):
                    self.fail(node, "this call gives no value. Put it on a line of its own.")
                return called
        self._refuse(node, getattr(node, "op", node))

    def _refuse(self, node: ast.AST, what: object) -> NoReturn:
        usual = "a law cannot use this. Write it with arithmetic and locotune.maths."
        self.fail(node, _INSTEAD.get(type(what), usual))

    def _outside(self, node: ast.expr, found: object, name: str) -> Meaning:
        if found is Undefined:
            fix = "Define it above the law. A parameter or a state is written self.name."
            if name in _MATHS or name in ("pi", "inf"):
                fix = f"Write `from locotune.maths import {name}` above the law."
            self.fail(node, f"{ast.unparse(node)} is not defined. {fix}")
        return as_constant(found, name) or Outside(found)

    def _attribute(self, node: ast.Attribute) -> Meaning:
        owner, name = self.meaning(node.value), node.attr
        if isinstance(owner, Expression):
            axes = "xyzw"[: owner.type.width] if owner.type.width > 1 else ""
            if len(name) != 1 or name not in axes:
                has = f"It has {', '.join(axes)}. " if axes else ""
                self.fail(
                    node,
                    f"{a(owner.type)} has no {name!r}. {has}For the rest call locotune.maths, as "
                    "in length(v) or normalized(v).",
                )
            return tree.Component(N, owner, name)
        if isinstance(owner, Outside):
            if not isinstance(owner.value, ModuleType | type):
                self._refuse_as_value(node.value, owner)
            return self._outside(node, getattr(owner.value, name, Undefined), name)
        if owner == SELF:
            return self.own(node)
        if owner != ARGUMENT:
            self.fail(node, "a History has only .push(value), [age] and len().")
        assert self.interface is not None
        members, actions = self.interface.members, self.interface.actions
        if name in actions:
            self.fail(
                node, f"{name} is to be called: {name}({', '.join(actions[name].arguments)})."
            )
        if name not in members:
            hint = suggestion(name, [*members, *actions])
            self.fail(node, f"the {self.interface.name} has no {name!r}. {hint}")
        return tree.MemberOf(members[name].type, name)

    def history(self, node: ast.expr) -> str | None:
        found = self.meaning(node)
        return found.name if isinstance(found, Handle) and found.kind == "history" else None

    def _past(self, node: ast.Subscript) -> Expression:
        if (name := self.history(node.value)) is None:
            self.fail(node, "only a History has [ ]. For a vector write .x, .y or .z.")
        start, size = self.history_of(name)
        age = self.value(node.slice, N, "an age")
        if isinstance(age, tree.Constant) and not 0 <= age.value < size:
            self.fail(node, f"{name} holds ages from 0, the newest, to {size - 1}.")
        return tree.Past(start.type, name, age)

    def _signed(self, node: ast.UnaryOp) -> Expression:
        operand = self.value(node.operand)
        if operand.type is B:
            self.fail(node, "True and False have no sign. Write `not`.")
        if isinstance(node.op, ast.UAdd):
            return operand
        if isinstance(operand, tree.Constant) and operand.name is None:
            return tree.Constant(operand.type, -operand.value)
        return tree.Unary(operand.type, "-", operand)

    def binary(self, node: ast.AST, op: ast.AST, left: Expression, right: Expression) -> Expression:
        if (symbol := SYMBOLS.get(type(op))) is None:
            self._refuse(node, op)
        kinds = (left.type, right.type)
        if kinds in OPERATORS[symbol]:
            return tree.Binary(OPERATORS[symbol][kinds], symbol, left, right)
        if B in kinds:
            fix = "For a number, write (1 if condition else 0)."
        elif isinstance(op, ast.cmpop) or symbol in ("**", "%"):
            fix = "Use a number, such as length(v) or v.x."
        else:
            takes = (f"{p.value} {symbol} {q.value}" for p, q in OPERATORS[symbol])
            fix = f"Write one of {', '.join(takes)}."
        self.fail(node, f"there is no {left.type.value} {symbol} {right.type.value}. {fix}")

    def _comparison(self, node: ast.Compare) -> Expression:
        for op in node.ops:
            if type(op) not in SYMBOLS:
                self._refuse(node, op)
        terms = [self.value(term) for term in (node.left, *node.comparators)]
        if any(map(has_effects, terms[1:-1])):
            self.fail(node, "a helper here changes something. Call it on a line of its own.")
        tests = map(functools.partial(self.binary, node), node.ops, terms, terms[1:])
        return functools.reduce(functools.partial(self.binary, node, ast.And()), tests)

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
        if name in PRIMITIVES and function is _MATHS[name]:
            return self._primitive(node, name)
        if function in (len, float, pow, math.pow) and (known := self._builtin(node, name)):
            return known
        if not isinstance(function, FunctionType) or hasattr(function, "__wrapped__"):
            fix = f"Use locotune.maths: {suggestion(name, _MATHS)}"
            if function is super:
                fix = "Name the class, as in Base.step(self, hand)."
            elif function in (print, breakpoint):
                fix = "To look inside a law, put a debugger's breakpoint in it and run_in_python."
            elif function is sum:
                fix = "Add the values up in a for loop."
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
        make: Callable[..., Expression] = lambda *arguments: tree.Primitive(  # noqa: E731
            self._result(node, name, PRIMITIVES[name], arguments), name, arguments
        )
        if name in ("min", "max") and len(node.args) > 1 and not node.keywords:
            return functools.reduce(make, map(self.value, node.args))
        if name in ("min", "max"):
            self.fail(node, f"{name} takes two or more numbers.")
        return make(*map(self.value, self._bind(node, inspect.signature(_MATHS[name])).values()))

    def _result(
        self, node: ast.Call, name: str, signatures: Signatures, arguments: Sequence[Expression]
    ) -> Type:
        def show(kinds: Sequence[Type]) -> str:
            return f"{name}({', '.join(kind.value for kind in kinds)})"

        kinds = tuple(argument.type for argument in arguments)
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


def has_effects(node: object) -> bool:
    """Whether a part of a tree changes anything but its function's own variables."""
    return any(
        isinstance(part, tree.Act | tree.Push)
        or (isinstance(part, tree.Assign) and not isinstance(part.target, tree.Local))
        for part in tree.walk(node)
    )
