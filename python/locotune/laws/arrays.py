"""Run a law in float64 for many sets at once, as its linear analysis needs.

A number is a float or an array with one for each set, and a vector is a tuple of numbers.
"""

import functools
import itertools
import operator
from collections.abc import Callable, Mapping
from typing import Any, assert_never

import numpy as np

from locotune.laws import tree
from locotune.laws.signatures import V3, Q
from locotune.laws.tree import Block, Expression, Law, Statement

Vector = tuple[Any, ...]


def each(function: Callable[..., Any], *values: Any) -> Any:
    """Apply a function to each axis. A number stands for itself on every axis."""
    if tuple not in map(type, values):
        return function(*values)
    return tuple(map(function, *[v if type(v) is tuple else itertools.repeat(v) for v in values]))


def anywhere(flags: Any) -> bool:
    """As np.any, which takes most of the time for a single set."""
    return bool(flags.any() if isinstance(flags, np.ndarray) else flags)


def _is_zero(number: Any) -> bool:
    return isinstance(number, float) and number == 0


# Most axes are at rest in a probe, and these keep them from growing into arrays.
def _times(a: Any, b: Any) -> Any:
    return 0.0 if _is_zero(a) or _is_zero(b) else a * b


def _over(a: Any, b: Any) -> Any:
    return 0.0 if _is_zero(a) else np.divide(a, b)


def choose(condition: Any, yes: Any, no: Any) -> Any:
    if not isinstance(condition, np.ndarray):
        return yes if condition else no
    if condition.all():
        return yes
    if not condition.any():
        return no
    return each(lambda a, b: a if a is b else np.where(condition, a, b), yes, no)


plus, minus = (functools.partial(each, f) for f in (operator.add, operator.sub))
times, over = (functools.partial(each, f) for f in (_times, _over))


def _dot(a: Vector, b: Vector) -> Any:
    return sum(times(a, b), 0.0)


def _length(a: Vector) -> Any:
    return np.sqrt(_dot(a, a))


def _cross(a: Vector, b: Vector) -> Vector:
    return tuple(_times(a[i - 2], b[i - 1]) - _times(a[i - 1], b[i - 2]) for i in range(3))


def normalized(a: Vector) -> Any:
    size = _length(a)
    return over(a, choose(size > 0, size, 1.0))


def _clamp(value: Any, low: Any, high: Any) -> Any:
    return each(lambda number: np.minimum(np.maximum(number, low), high), value)


def _clamp_length(value: Any, longest: Any) -> Any:
    if not isinstance(value, tuple):
        return _clamp(value, -longest, longest)
    size = _length(value)
    return choose(size > abs(longest), times(value, np.divide(longest, size)), value)


def product(a: Vector, b: Vector) -> Vector:
    axis = plus(plus(times(a[3], b[:3]), times(b[3], a[:3])), _cross(a[:3], b[:3]))
    return (*axis, a[3] * b[3] - _dot(a[:3], b[:3]))


def _turned(q: Vector, v: Vector) -> Any:
    twist = times(2.0, _cross(q[:3], v))
    return plus(plus(v, times(q[3], twist)), _cross(q[:3], twist))


def inverse(q: Vector) -> Vector:
    return (*times(-1.0, q[:3]), q[3])


def rotation_vector(q: Vector) -> Any:
    angle = 2 * np.arctan2(_length(q[:3]), abs(q[3]))
    return times(normalized(q[:3]), np.copysign(angle, q[3]))


def from_rotation_vector(turn: Vector) -> Vector:
    half = _length(turn) / 2
    sine = np.sin(half) * np.copysign(1, np.cos(half))
    return (*times(normalized(turn), sine), abs(np.cos(half)))


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{"+": plus, "-": minus, "*": times, "/": over, "%": np.mod, "**": np.power},
    **{"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal},
    **{"==": np.equal, "!=": np.not_equal, "min": np.minimum, "max": np.maximum},
    **{name: getattr(np, name) for name in ("sqrt", "exp", "log", "sin", "cos", "floor")},
    **dict.fromkeys(("vec2", "vec3", "quat"), lambda *numbers: numbers),
    "abs": functools.partial(each, abs),
    "atan2": np.arctan2,
    "lerp": lambda a, b, t: plus(a, times(minus(b, a), t)),
    **{
        function.__name__.lstrip("_"): function
        for function in (
            *(_length, _dot, _cross, normalized, _clamp, _clamp_length),
            *(inverse, rotation_vector, from_rotation_vector),
        )
    },
}


def _plain(constant: tree.Constant) -> Any:
    return tuple(constant.value) if constant.type.width > 1 else constant.value


def first_memory(law: Law) -> dict[Any, Any]:
    """Each state by its name, and a history's places and length by (name, age or "count")."""
    memory: dict[Any, Any] = {name: _plain(start) for name, start in law.states.items()}
    for name, (start, size) in law.histories.items():
        memory |= {(name, age): _plain(start) for age in range(size)} | {(name, "count"): 0.0}
    return memory


class Argument:
    """What `step` is handed. `where` says which sets come to the line that is being run."""

    def __init__(self, **members: Any) -> None:
        self.members = members

    def read(self, name: str) -> Any:
        return self.members[name]

    def set(self, name: str, value: Any, where: Any) -> None:
        value = normalized(value) if name == "rotation" else value
        self.members[name] = choose(where, value, self.members[name])

    def act(self, name: str, arguments: list[Any], where: Any) -> None:
        raise NotImplementedError


def step(
    law: Law, parameters: Mapping[str, Any], memory: Mapping[Any, Any], argument: Argument
) -> dict[Any, Any]:
    """Run one step on the argument, and return the memory after it."""
    after = dict(memory)
    with np.errstate(all="ignore"):
        _Frame(law, parameters, after, argument, {}, True).run(law.step.body)
    return after


class _Frame:
    """One call of a function. Both sides of a branch run, each for the sets that take it."""

    def __init__(
        self,
        law: Law,
        parameters: Mapping[str, Any],
        memory: dict[Any, Any],
        argument: Argument,
        variables: dict[str, Any],
        where: Any,
    ) -> None:
        self.law, self.parameters, self.memory, self.argument = law, parameters, memory, argument
        self.variables, self.where = variables, where
        self.result: Any = None
        self.left: dict[str, Any] = {}  # the sets that left a loop's turn, by the keyword

    def run(self, block: Block) -> None:
        for statement in block:
            if anywhere(self.where):
                self._statement(statement)

    def _statement(self, node: Statement) -> None:
        match node:
            case tree.Assign(target, value, symbol):
                whole = tree.Binary(target.type, symbol, target, value) if symbol else value
                self._assign(target, self.value(whole))
            case tree.If():
                test, before = self.value(node.condition), self.where
                self.where = before & test
                self.run(node.then)
                taken, self.where = self.where, before & np.logical_not(test)
                self.run(node.otherwise)
                self.where = self.where | taken
            case tree.For():
                self._loop(node)
            case tree.Jump(keyword):
                self.left[keyword], self.where = self.left[keyword] | self.where, False
            case tree.Return(value):
                if value is not None:
                    new = self.value(value)
                    self.result = (
                        new if self.result is None else choose(self.where, new, self.result)
                    )
                self.where = False
            case tree.Act():
                self.argument.act(node.name, list(map(self.value, node.arguments)), self.where)
            case tree.Push():
                self._push(node.name, self.value(node.value))
            case tree.Run():
                self._call(node)
            case _:
                assert_never(node)

    def _assign(self, target: tree.Local | tree.StateOf | tree.MemberOf, value: Any) -> None:
        if isinstance(target, tree.MemberOf):
            self.argument.set(target.name, value, self.where)
        else:
            store = self.variables if isinstance(target, tree.Local) else self.memory
            store[target.name] = choose(self.where, value, store.get(target.name, value))

    def _loop(self, node: tree.For) -> None:
        outer, self.left = self.left, {"break": False}
        for number in node.values:
            self.variables[node.counter], self.left["continue"] = float(number), False
            self.run(node.body)
            self.where = self.where | self.left["continue"]
        self.variables.pop(node.counter, None)
        self.where, self.left = self.where | self.left["break"], outer

    def _push(self, name: str, value: Any) -> None:
        size, memory = self.law.histories[name][1], self.memory
        for age in range(size):
            memory[name, age], value = (
                choose(self.where, value, memory[name, age]),
                memory[name, age],
            )
        memory[name, "count"] = np.minimum(memory[name, "count"] + self.where, size)

    def _past(self, name: str, age: Any) -> Any:
        places = np.clip(np.nan_to_num(age), 0, self.law.histories[name][1] - 1).astype(int)
        first, *others = np.unique(places)
        found = self.memory[name, first]
        for place in others:
            found = choose(places == place, self.memory[name, place], found)
        return found

    def _call(self, node: tree.Call | tree.Run) -> Any:
        given = dict(zip(node.function.arguments, map(self.value, node.arguments), strict=True))
        frame = _Frame(self.law, self.parameters, self.memory, self.argument, given, self.where)
        frame.run(node.function.body)
        return frame.result

    def _either(self, test: Any, yes: Expression | bool, no: Expression | bool) -> Any:
        """A helper in either may change the state, and must do so only where it is reached."""
        before, values = self.where, []
        for self.where, side in ((before & test, yes), (before & np.logical_not(test), no)):
            if anywhere(self.where):
                values.append(side if isinstance(side, bool) else self.value(side))
        self.where = before
        return choose(test, values[0], values[-1])

    def value(self, node: Expression) -> Any:
        match node:
            case tree.Constant():
                return _plain(node)
            case tree.Local():
                return self.variables[node.name]
            case tree.ParamOf():
                value = self.parameters[node.name]
                return np.not_equal(value, 0) if node.type is tree.Type.BOOL else value
            case tree.StateOf():
                return self.memory[node.name]
            case tree.MemberOf():
                return self.argument.read(node.name)
            case tree.Past():
                return self._past(node.name, self.value(node.age))
            case tree.Count():
                return self.memory[node.name, "count"]
            case tree.Component():
                return self.value(node.of)["xyzw".index(node.axis)]
            case tree.Unary():
                value = self.value(node.operand)
                return np.logical_not(value) if node.operator == "not" else times(-1.0, value)
            case tree.Binary(operator="and"):
                return self._either(self.value(node.left), node.right, False)
            case tree.Binary(operator="or"):
                return self._either(self.value(node.left), True, node.right)
            case tree.Binary():
                turning = {Q: product, V3: _turned} if node.left.type is Q else {}
                function = turning.get(node.right.type) if node.operator == "*" else None
                sides = self.value(node.left), self.value(node.right)
                return (function or _FUNCTIONS[node.operator])(*sides)
            case tree.Choice():
                return self._either(self.value(node.condition), node.yes, node.no)
            case tree.Primitive():
                return _FUNCTIONS[node.name](*map(self.value, node.arguments))
            case tree.Call():
                return self._call(node)
        raise TypeError(f"{node} is no part of the language.")
