"""A law's step as a graph of the operations in csrc/laws/program.h.

Building it computes constants, shares what is repeated, and folds factors into the operations that
can take one, since an instruction costs about the same whatever it does.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from locotune.laws import primitives
from locotune.laws.values import divide

_OF_CONSTANTS: dict[str, Callable[..., float]] = {
    "ADD": operator.add,
    "SUBTRACT": operator.sub,
    "SCALE": operator.mul,
    "DIVIDE": divide,
    "ABS": abs,
    "MIN": min,
    "MAX": max,
    "LESS": operator.lt,
    "LESS_OR_EQUAL": operator.le,
    "EQUAL": operator.eq,
    "FLOOR": primitives.floor,
}


@dataclass(frozen=True, eq=False)
class Node:
    operation: str  # or STATE, for a state's value at the start of the step
    width: int
    operands: tuple["Value", ...]
    label: Any  # a constant's number; the name of an input, parameter or state
    size: int  # of the result
    is_fixed: bool  # for a whole run


class Value(NamedTuple):
    """Some floats of a node's result."""

    node: Node
    offset: int
    width: int

    @property
    def number(self) -> float | None:
        return self.node.label if self.node.operation == "CONSTANT" else None

    @property
    def is_zero(self) -> bool:
        floats = self.made_by("PACK") or (self,)
        return all(value.number == 0 for value in floats)

    def made_by(self, operation: str) -> tuple["Value", ...]:
        """Its operands, if it is the whole result of this operation."""
        is_it = self.node.operation == operation and self.width == self.node.size
        return self.node.operands if is_it else ()

    def part(self, start: int, width: int = 1) -> "Value":
        if self.node.operation == "PACK" and width == 1:
            return self.node.operands[self.offset + start]
        return Value(self.node, self.offset + start, width)


class Graph:
    def __init__(self) -> None:
        self.nodes: dict[Any, Node] = {}  # each after its operands
        self.units: set[Value] = set()  # quaternions that are known to have length 1
        self.zero, self.one = self.constant(0.0), self.constant(1.0)

    def _value(self, key: Any, node: Node) -> Value:
        return Value(self.nodes.setdefault(key, node), 0, node.size)

    def leaf(self, operation: str, label: Any, width: int = 1, is_fixed: bool = False) -> Value:
        node = Node(operation, width, (), label, width, is_fixed)
        return self._value((operation, label), node)

    def constant(self, value: Any) -> Value:
        if isinstance(value, float | int):
            return self.leaf("CONSTANT", float(value), is_fixed=True)
        return self.pack(*map(self.constant, value))

    def apply(self, operation: str, *operands: Value, width: int = 1, size: int = 0) -> Value:
        numbers = [operand.number for operand in operands]
        if operation in _OF_CONSTANTS and None not in numbers:
            return self.constant(_OF_CONSTANTS[operation](*numbers))
        is_fixed = all(operand.node.is_fixed for operand in operands)
        node = Node(operation, width, operands, None, size or width, is_fixed)
        return self._value((operation, width, operands), node)

    def pack(self, *numbers: Value) -> Value:
        return self.apply("PACK", *(*numbers, self.zero, self.zero)[:4], width=len(numbers))

    def _factor(self, value: Value) -> tuple[Value, Value]:
        """The value as a factor times something."""
        factor, rest = value.made_by("SCALE") or (self.one, value)
        return factor, rest

    def scale(self, factor: Value, value: Value) -> Value:
        if value.width == 1 and value.node.is_fixed and not factor.node.is_fixed:
            factor, value = value, factor
        if factor.number == 1 or value.number == 1:
            return value if factor.number == 1 else factor
        if value.width > 1 and value.made_by("SCALE"):
            inner, rest = self._factor(value)
            return self.scale(self._merge(factor, inner), rest)
        if value.width > 1 and factor.node.is_fixed:
            if terms := value.made_by("COMBINE"):
                k, a, m, b = terms
                return self._combine(self._merge(factor, k), a, self._merge(factor, m), b)
            if terms := value.made_by("SCALE_ADD"):
                k, a, b = terms
                return self._combine(self._merge(factor, k), a, factor, b)
        return self.apply("SCALE", factor, value, width=value.width)

    def _merge(self, a: Value, b: Value) -> Value:
        """The product of two factors of a vector, with what is fixed in them put together."""
        if not a.node.is_fixed:
            a, b = b, a
        for operation in ("SCALE", "ANGLE_SCALE"):
            if a.node.is_fixed and (inner := b.made_by(operation)) and inner[0].node.is_fixed:
                return self.apply(operation, self.scale(a, inner[0]), inner[1])
        return self.scale(a, b)

    def _combine(self, k: Value, a: Value, m: Value, b: Value) -> Value:
        if k.number == 1:
            k, a, m, b = m, b, k, a
        if m.number != 1:
            return self.apply("COMBINE", k, a, m, b, width=a.width)
        if k.number in (1, -1):
            return self.apply("ADD" if k.number == 1 else "SUBTRACT", b, a, width=a.width)
        return self.apply("SCALE_ADD", k, a, b, width=a.width)

    def add(self, a: Value, b: Value) -> Value:
        if a.is_zero or b.is_zero:
            return b if a.is_zero else a
        (k, p), (m, q) = self._factor(a), self._factor(b)
        if p == q and p.width > 1:
            return self.scale(self.add(k, m), p)
        if a.width == 1:  # a number is rounded as written, so tests for 0 hold
            return self.apply("ADD", a, b)
        return self._combine(k, p, m, q)

    def subtract(self, a: Value, b: Value) -> Value:
        if (inner := b.made_by("SUBTRACT")) and inner[0] == a and a.width > 1:
            return inner[1]  # target - (target - error), which would round at the target's size
        if (inner := a.made_by("SUBTRACT")) and inner[0] == b and a.width > 1:
            return self.negate(inner[1])
        if a.width == 1:
            return self.apply("SUBTRACT", a, b)
        return self.add(a, self.negate(b))

    def negate(self, value: Value) -> Value:
        return self.scale(self.constant(-1), value)

    def divide(self, a: Value, b: Value) -> Value:
        if a.width > b.width:
            return self.scale(self.divide(self.one, b), a)
        return self.apply("DIVIDE", a, b, width=a.width)

    def select(self, condition: Value, yes: Value, no: Value) -> Value:
        if yes == no or condition.number is not None:
            return yes if condition.number else no
        chosen = self.apply("SELECT", condition, yes, no, width=yes.width)
        return self.unit(chosen, yes, no)

    def both(self, a: Value, b: Value) -> Value:
        return self.zero if 0 in (a.number, b.number) else self.scale(a, b)

    def either(self, a: Value, b: Value) -> Value:
        if a.number is not None or b.number is not None:
            return self.one if 1 in (a.number, b.number) else b if a.number == 0 else a
        return self.apply("MAX", a, b)

    def opposite(self, condition: Value) -> Value:
        return self.subtract(self.one, condition)

    def shorten(self, value: Value, longest: Value) -> tuple[Value, Value]:
        """A vector of at most this length, and whether it was longer."""
        width = value.width
        both = self.apply("SHORTEN", *self._factor(value), longest, width=width, size=width + 1)
        return both.part(0, width), both.part(width)

    def unit(self, value: Value, *if_these_are: Value) -> Value:
        """Note that a quaternion has length 1."""
        if value.width == 4 and self.units.issuperset(if_these_are):
            self.units.add(value)
        return value

    def normalized(self, value: Value) -> Value:
        if value in self.units:
            return value
        per_length = self.apply("PER_LENGTH", value, width=value.width, size=1)
        return self.unit(self.scale(per_length, value))

    def compose(self, a: Value, b: Value) -> Value:
        return self.unit(self.apply("COMPOSE", a, b, size=4), a, b)

    def inverse(self, rotation: Value) -> Value:
        signs = self.constant((-1, -1, -1, 1))
        if (inner := rotation.made_by("MULTIPLY")) and inner[0] == signs:
            return inner[1]
        return self.unit(self.apply("MULTIPLY", signs, rotation, width=4), rotation)

    def rotation_vector(self, rotation: Value) -> Value:
        unit = self.normalized(rotation)
        return self.scale(self.apply("ANGLE_SCALE", self.one, unit), unit.part(0, 3))
