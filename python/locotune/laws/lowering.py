"""Follow a checked law once, with values of a graph in place of numbers.

Sets part ways at an `if`, but a vector of them cannot. So both branches are computed, and each set
then selects its own. Helpers are put in line, and loops are unrolled.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from locotune.laws import arithmetic, tree
from locotune.laws.graph import Value
from locotune.laws.ports import Ports, Variables
from locotune.laws.source import LawError

_MOST_WORK = 100_000  # expressions; far more than any program that fits
_RESULT = ("local", "return")


@dataclass
class _Path:
    """Where some sets are in a function, and what their variables hold."""

    taken: Value
    variables: Variables

    def fork(self, taken: Value) -> "_Path":
        return _Path(taken, dict(self.variables))


@dataclass
class _Exits:
    """The paths that have left by each keyword, and wait to join the rest again."""

    by: dict[str, list[_Path]] = field(default_factory=dict)
    count: int = 0

    def leave(self, keyword: str, path: _Path) -> None:
        self.by[keyword].append(path)
        self.count += 1


class Lowering:
    def __init__(self, law: tree.Law, ports: Ports) -> None:
        self._law, self._ports, self._work = law, ports, 0
        g = self.graph = ports.graph
        starts: dict[Any, Any] = {("state", k): v.value for k, v in law.states.items()}
        for name, (start, size) in law.histories.items():
            starts |= {("past", name, age): start.value for age in range(size)}
            starts["count", name] = 0.0
        self.starts = {key: g.constant(value) for key, value in starts.items()}
        before = {key: g.leaf("STATE", key, start.width) for key, start in self.starts.items()}

        path = _Path(g.one, before | ports.variables())
        result = self._call(law.step, ports.arguments(law.step), path)
        after = path.variables
        self.states = {before[key].node: after[key] for key in before}
        self.outputs = ports.outputs(after, result)
        # Each clamp_length, and whether it was reached and acted.
        self.limits = {key[1]: acted for key, acted in after.items() if key[0] == "limited"}

    def _call(self, function: tree.Function, arguments: Iterable[Value], path: _Path) -> Any:
        callers = {key: value for key, value in path.variables.items() if key[0] == "local"}
        shared = {key: value for key, value in path.variables.items() if key[0] != "local"}
        own = {("local", k): v for k, v in zip(function.arguments, arguments, strict=True)}
        exits = _Exits({"return": []})
        end = self._block(function.body, _Path(self.graph.one, shared | own), exits)
        after = self._join([*exits.by["return"], end])
        assert after is not None
        path.variables = callers | {k: v for k, v in after.variables.items() if k[0] != "local"}
        return after.variables.get(_RESULT)

    def _join(self, paths: Iterable[_Path | None]) -> _Path | None:
        joined = None
        for path in reversed([path for path in paths if path]):
            joined = self._choose(path.taken, path, joined) if joined else path
        return joined

    def _choose(self, condition: Value, yes: _Path, no: _Path) -> _Path:
        g, variables = self.graph, {}
        for key in yes.variables | no.variables:
            a, b = yes.variables.get(key), no.variables.get(key)
            if key[0] == "limited":
                a, b = a or g.zero, b or g.zero
            if a and b:  # or else the checker has made sure that it is not read
                variables[key] = g.select(condition, a, b)
        self._spend(len(variables) // 16)
        return _Path(g.either(yes.taken, no.taken), variables)

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            raise LawError(f"{self._law.name} is too long with its loops unrolled. Shorten them.")

    def _block(self, block: tree.Block, path: _Path, exits: _Exits) -> _Path | None:
        """The path at the end of the block; None if no set comes there."""
        for statement in block:
            if not (after := self._statement(statement, path, exits)):
                return None
            path = after
        return path

    def _statement(self, statement: tree.Statement, path: _Path, exits: _Exits) -> _Path | None:
        match statement:
            case tree.Assign(target, value, operator):
                if operator:
                    value = tree.Binary(target.type, operator, target, value)
                self._assign(target, self._value(value, path), path)
            case tree.If():
                return self._if(statement, path, exits)
            case tree.For():
                return self._for(statement, path, exits)
            case tree.Jump(keyword):
                exits.leave(keyword, path)
                return None
            case tree.Return(result):
                if result:
                    self._assign(tree.Local(result.type, "return"), self._value(result, path), path)
                exits.leave("return", path)
                return None
            case tree.Act(name, arguments):
                values = self._values(arguments, path)
                self._ports.act(path.variables, name, *values)
            case tree.Push(name, value):
                self._push(name, self._value(value, path), path.variables)
            case tree.Run(function, arguments):
                self._call(function, self._values(arguments, path), path)
        return path

    def _assign(self, target: tree.Expression, value: Value, path: _Path) -> None:
        match target:
            case tree.Local(name=name):
                path.variables["local", name] = value
            case tree.StateOf(name=name):
                path.variables["state", name] = value
            case tree.MemberOf(name=name):
                self._ports.write(path.variables, name, value)

    def _if(self, statement: tree.If, path: _Path, exits: _Exits) -> _Path | None:
        g, condition, count = self.graph, self._value(statement.condition, path), exits.count
        if condition.number is not None:
            return self._block(
                statement.then if condition.number else statement.otherwise, path, exits
            )
        yes = self._block(statement.then, path.fork(g.both(path.taken, condition)), exits)
        rest = path.fork(g.both(path.taken, g.opposite(condition)))
        no = self._block(statement.otherwise, rest, exits)
        if not (yes and no):
            return yes or no
        joined = self._choose(condition, yes, no)
        return _Path(path.taken, joined.variables) if exits.count == count else joined

    def _for(self, loop: tree.For, start: _Path, outer: _Exits) -> _Path | None:
        exits = _Exits(outer.by | {"break": []})
        path: _Path | None = start
        for value in loop.values:
            if path:
                self._spend(1)
                path.variables["local", loop.counter] = self.graph.constant(value)
                exits.by["continue"] = []
                end = self._block(loop.body, path, exits)
                path = self._join([*exits.by["continue"], end])
        outer.count += exits.count
        return self._join([*exits.by["break"], path])

    def _push(self, name: str, value: Value, variables: Variables) -> None:
        g, size = self.graph, self._law.histories[name][1]
        for age in range(size):
            variables["past", name, age], value = value, variables["past", name, age]
        variables["count", name] = g.apply(
            "MIN", g.add(variables["count", name], g.one), g.constant(size)
        )

    def _values(self, expressions: Iterable[tree.Expression], path: _Path) -> list[Value]:
        return [self._value(expression, path) for expression in expressions]

    def _value(self, expression: tree.Expression, path: _Path) -> Value:
        g = self.graph
        self._spend(1)
        match expression:
            case tree.Constant(value=constant):
                return g.constant(constant)
            case tree.Local(name=name):
                return path.variables["local", name]
            case tree.StateOf(name=name):
                return path.variables["state", name]
            case tree.Count(name=name):
                return path.variables["count", name]
            case tree.ParamOf(name=name):
                return self._ports.parameter(name)
            case tree.MemberOf(name=name):
                return self._ports.read(path.variables, name)
            case tree.Past(name=name, age=age):
                return self._past(name, self._value(age, path), path.variables)
            case tree.Component(of=whole, axis=axis):
                return self._value(whole, path).part("xyzw".index(axis))
            case tree.Unary(operator=operator, operand=operand):
                return (g.negate if operator == "-" else g.opposite)(self._value(operand, path))
            case tree.Binary(operator="and", left=left, right=right):
                return self._either(left, right, tree.Constant(left.type, False), path)
            case tree.Binary(operator="or", left=left, right=right):
                return self._either(left, tree.Constant(left.type, True), right, path)
            case tree.Binary(operator=operator, left=left, right=right):
                return arithmetic.operate(g, operator, *self._values((left, right), path))
            case tree.Choice(condition=condition, yes=yes, no=no):
                return self._either(condition, yes, no, path)
            case tree.Primitive(name=name, arguments=arguments):
                return self._primitive(name, self._values(arguments, path), path)
        assert isinstance(expression, tree.Call)
        result: Value = self._call(
            expression.function, self._values(expression.arguments, path), path
        )
        return result

    def _either(
        self, test: tree.Expression, yes: tree.Expression, no: tree.Expression, path: _Path
    ) -> Value:
        """A choice of two values. A helper in one changes things only where it is chosen."""
        condition = self._value(test, path)
        if condition.number is not None:
            return self._value(yes if condition.number else no, path)
        paths = path.fork(condition), path.fork(condition)
        values = self._value(yes, paths[0]), self._value(no, paths[1])
        path.variables = self._choose(condition, *paths).variables
        return self.graph.select(condition, *values)

    def _primitive(self, name: str, arguments: list[Value], path: _Path) -> Value:
        if name != "clamp_length" or arguments[0].width == 1:
            return arithmetic.call(self.graph, name, *arguments)
        shortened, acted = self.graph.shorten(*arguments)
        path.variables["limited", shortened.node] = acted
        return shortened

    def _past(self, name: str, age: Value, variables: Variables) -> Value:
        g, value = self.graph, variables["past", name, 0]
        for place in range(1, self._law.histories[name][1]):
            is_as_old = g.apply("LESS_OR_EQUAL", g.constant(place), age)
            value = g.select(is_as_old, variables["past", name, place], value)
        return value
