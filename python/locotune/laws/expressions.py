"""Check a function's expressions, and give each its type."""

# ruff: noqa: RET503 (ruff cannot see that `fail` never returns)

import ast
import builtins
import functools
from abc import ABC, abstractmethod
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

from locotune.core.errors import suggestion
from locotune.laws import library, primitives, tree, values
from locotune.laws.declarations import as_constant
from locotune.laws.signatures import OPERATORS, PRIMITIVES, B, N
from locotune.laws.source import Source, Undefined
from locotune.laws.tree import Expression, Type

SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.Pow: "**",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.And: "and", ast.Or: "or",
}  # fmt: skip

MATHS: dict[str, Any] = {
    name: next(vars(m)[name] for m in (values, primitives, builtins) if name in vars(m))
    for name in PRIMITIVES
} | {k: f for k, f in vars(library).items() if getattr(f, "__module__", "") == library.__name__}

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
    """The part of a function's checker that deals with expressions."""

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
    def call(self, node: ast.Call) -> Expression | tree.Act | tree.Push | tree.Run: ...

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
            if name in MATHS or name in ("pi", "inf"):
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


def has_effects(node: object) -> bool:
    """Whether a part of a tree changes anything but its function's own variables."""
    return any(
        isinstance(part, tree.Act | tree.Push)
        or (isinstance(part, tree.Assign) and not isinstance(part.target, tree.Local))
        for part in tree.walk(node)
    )
