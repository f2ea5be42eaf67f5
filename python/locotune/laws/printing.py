"""Walk a law's tree and print it. A subclass supplies what is particular to one language."""

import math
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar, NamedTuple, assert_never

from locotune.laws import tree
from locotune.laws.tree import Block, Expression, Function, Law, Statement, Type

# How tightly a piece of code holds together. The languages that we print agree on this order.
CHOICE, OR, AND, EQUALITY, ORDER, SUM, PRODUCT, UNARY, ATOM = range(9)
_BINDING = {
    "or": OR,
    "and": AND,
    **dict.fromkeys(("==", "!="), EQUALITY),
    **dict.fromkeys(("<", "<=", ">", ">="), ORDER),
    **dict.fromkeys("+-", SUM),
    **dict.fromkeys("*/", PRODUCT),
}
_ZEROS = {Type.NUMBER: 0.0, Type.BOOL: False, Type.QUAT: (0, 0, 0, 1)}


class Code(NamedTuple):
    text: str
    binding: int = ATOM

    def within(self, binding: int) -> str:
        """In brackets, unless it holds together at least this tightly."""
        return self.text if self.binding >= binding else f"({self.text})"


def call(name: str, *arguments: Code) -> Code:
    return Code(f"{name}({', '.join(argument.text for argument in arguments)})")


def infix(left: Code, operator: str, right: Code, spelt: str | None = None) -> Code:
    """Brackets keep the author's order of operations, on which rounding depends."""
    binding = _BINDING[operator]
    # Nobody remembers how these rank among themselves.
    inner = SUM if binding in (EQUALITY, ORDER) else binding + 1
    first = left.within(inner if binding in (EQUALITY, ORDER) else binding)
    return Code(f"{first} {spelt or operator} {right.within(inner)}", binding)


def plain_lines(text: str) -> list[str]:
    """A user's text with nothing in it that could end a comment, or hide what follows."""
    return [
        "".join(c if c.isprintable() else " " for c in line).rstrip() for line in text.splitlines()
    ]


def words_of(name: str) -> list[str]:
    """The parts of a name between its underscores, in letters that every compiler takes."""

    def is_plain(c: str) -> bool:
        return ord(c) < 0x10000 and (c.isdecimal() or unicodedata.category(c)[0] == "L")

    words = "".join(c if is_plain(c) else " " for c in name).split()
    return words if words and not words[0][0].isdecimal() else ["value", *words]


def _nodes(node: Any) -> Iterator[Any]:
    """A block, statement or expression and all that it holds, in order, and none of a helper."""
    if isinstance(node, Statement | Expression):
        yield node
        node = tuple(vars(node).values())
    if isinstance(node, tuple):
        for part in node:
            yield from _nodes(part)


def nodes_of(law: Law) -> Iterator[Any]:
    """Every statement and expression of a law and its helpers."""
    return _nodes(tuple(function.body for function in (law.step, *law.helpers)))


def _mentions(node: Any, name: str) -> int:
    """How often a variable is used. A loop's counter of that name is another variable."""

    def count(within: Any) -> int:
        return sum(isinstance(one, tree.Local) and one.name == name for one in _nodes(within))

    loops = (one for one in _nodes(node) if isinstance(one, tree.For) and one.counter == name)
    return count(node) - sum(map(count, loops))


def _is_named(constant: tree.Constant) -> bool:
    """Every language has its own names for pi and infinity."""
    return constant.name is not None and constant.value not in (math.pi, math.inf)


class Names:
    """The names in one scope of a script. A name that is taken gets a number."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)
        self.given: dict[Any, str] = {}

    def claim(self, key: Any, wanted: str) -> str:
        """The same key always gets the same name."""
        if key not in self.given:
            name, number = wanted, 1
            while name in self.taken:
                number += 1
                name = f"{wanted}{'_' * wanted[-1].isdecimal()}{number}"
            self.taken.add(name)
            self.given[key] = name
        return self.given[key]


class Printer(ABC):
    """Prints one law into a script, whose members are named in `names`. Two laws share a script
    by sharing those; one of them then has a `prefix`, such as "filter_"."""

    keywords: ClassVar[frozenset[str]]
    end: ClassVar[str] = ""  # of a statement
    named_vectors: ClassVar[Mapping[tuple[float, ...], str]]

    def __init__(self, law: Law, names: Names, prefix: str = "") -> None:
        self.law, self.names, self.prefix = law, names, prefix
        self._locals, self._function = Names(), law.step
        self._counters: list[str] = []

    @abstractmethod
    def variable_name(self, name: str) -> str: ...
    @abstractmethod
    def function_name(self, name: str) -> str: ...
    @abstractmethod
    def number(self, value: float) -> str: ...

    @abstractmethod
    def vector(self, kind: Type, *numbers: Code) -> Code: ...
    @abstractmethod
    def negation(self, node: tree.Unary, operand: Code) -> Code: ...
    @abstractmethod
    def operation(self, node: tree.Binary, left: Code, right: Code) -> Code: ...
    @abstractmethod
    def choice(self, condition: Code, yes: Code, no: Code) -> Code: ...
    @abstractmethod
    def primitive(self, name: str, kind: Type, *arguments: Code) -> Code:
        """A call of one that is no vector's constructor. `kind` is its first argument's."""

    @abstractmethod
    def declaration(self, kind: Type, name: str, value: Code) -> str: ...
    @abstractmethod
    def condition(self, test: Code, is_first: bool) -> str: ...
    @abstractmethod
    def loop(self, counter: str, values: range) -> str: ...
    @abstractmethod
    def heading(self, function: Function, name: str, arguments: dict[str, Type]) -> str: ...
    @abstractmethod
    def nested(self, heading: str, body: list[str]) -> list[str]: ...
    @abstractmethod
    def comment(self, text: str) -> list[str]: ...

    def changes_in_place(self, node: tree.Binary) -> bool:
        """Whether the language can write this operation as ``a += b``."""
        return node.operator in _BINDING

    def member_name(self, name: str) -> str:
        """Of a function of the script, which may have to keep clear of the engine's."""
        return self.function_name(name)

    def local_name(self, name: str) -> str:
        return self.variable_name(name)

    def field(self, name: str) -> str:
        """A parameter, state or history."""
        return self.names.claim((self.prefix, name), self.variable_name(self.prefix + name))

    def named_constant(self, node: tree.Constant) -> str:
        key = (node.name, node.type, repr(node.value))
        return self.names.claim(key, self.function_name(str(node.name)))

    def method(self, function: Function) -> str:
        """Laws in one script share what comes from locotune.maths."""
        if function.from_maths:
            key: Any = (function.name, *function.arguments.values())
            return self.names.claim(key, self.member_name(function.name))
        return self.names.claim(function, self.member_name(self.prefix + function.name))

    def constant(self, kind: Type, value: Any) -> Code:
        if kind is Type.BOOL:
            return Code(str(value).lower())
        if kind is Type.NUMBER:
            text = self.number(value)
            return Code(text, UNARY if text.startswith("-") else ATOM)
        if known := self.named_vectors.get(tuple(value)):
            return Code(known)
        return self.vector(kind, *(Code(self.number(number)) for number in value))

    def restart(self) -> list[str]:
        """Statements that put the state back to its start."""
        lines = [
            f"{self.field(name)} = {self.constant(start.type, start.value).text}"
            for name, start in self.law.states.items()
        ]
        clear = self.function_name("clear")
        lines += [f"{self.field(name)}.{clear}()" for name in self.law.histories]
        return [line + self.end for line in lines]

    def constants(self) -> dict[str, tree.Constant]:
        found = (node for node in nodes_of(self.law) if isinstance(node, tree.Constant))
        return {self.named_constant(node): node for node in found if _is_named(node)}

    def functions(self) -> dict[str, list[str]]:
        """The lines of `step` and then of each helper, by their printed names."""
        every = (self.law.step, *reversed(self.law.helpers))
        return {self.method(function): self.function(function) for function in every}

    def function(self, function: Function) -> list[str]:
        self._function = function
        # A variable may hide any member of the script but those that this function uses.
        used = {name for node in _nodes(function.body) if (name := self._member(node))}
        self._locals = Names(self.keywords | used)
        arguments = {self._local(name): kind for name, kind in function.arguments.items()}
        body = self._block(function.body, set(function.arguments))
        heading = self.heading(function, self.method(function), arguments)
        return [*self.comment(function.doc), *self.nested(heading, body)]

    def _member(self, node: Any) -> str | None:
        """The member of the script that a node refers to."""
        match node:
            case tree.ParamOf() | tree.StateOf() | tree.Past() | tree.Count() | tree.Push():
                return self.field(node.name)
            case tree.MemberOf() | tree.Act():
                return self.law.interface.name if self.law.interface else None
            case tree.Call() | tree.Run():
                return self.method(node.function)
            case tree.Constant() if _is_named(node):
                return self.named_constant(node)
        return None

    def _local(self, name: str) -> str:
        return self._locals.claim((name, name in self._counters), self.local_name(name))

    def expression(self, node: Expression) -> Code:
        member, walk = self._member(node), self.expression
        match node:
            case tree.Constant():
                return Code(member) if member else self.constant(node.type, node.value)
            case tree.Local():
                return Code(self._local(node.name))
            case tree.ParamOf() | tree.StateOf():
                return Code(f"{member}")
            case tree.MemberOf():
                return Code(f"{member}.{self.variable_name(node.name)}")
            case tree.Past():
                return call(f"{member}.{self.function_name('at')}", walk(node.age))
            case tree.Count():
                return Code(f"{member}.{self.variable_name('count')}")
            case tree.Component():
                return Code(f"{walk(node.of).within(ATOM)}.{node.axis}")
            case tree.Unary():
                return self.negation(node, walk(node.operand))
            case tree.Binary():
                return self.operation(node, walk(node.left), walk(node.right))
            case tree.Choice():
                return self.choice(walk(node.condition), walk(node.yes), walk(node.no))
            case tree.Primitive():
                return self._primitive(node)
            case tree.Call():
                return call(f"{member}", *map(walk, node.arguments))
        raise TypeError(f"{node} is no part of the language.")

    def _primitive(self, node: tree.Primitive) -> Code:
        arguments = list(map(self.expression, node.arguments))
        if node.name != node.type.value:
            return self.primitive(node.name, node.arguments[0].type, *arguments)
        numbers = [a.value for a in node.arguments if isinstance(a, tree.Constant) and not a.name]
        if len(numbers) == len(arguments):
            return self.constant(node.type, numbers)
        return self.vector(node.type, *arguments)

    def _block(self, block: Block, outer: set[str]) -> list[str]:
        """Python's variables last for a whole function, and other languages' for one block. Each
        is declared in the innermost block that holds all its uses."""
        lines, declared = [], {*outer, *self._counters}
        for statement in block:
            opens = None
            for name, kind in self._function.locals.items():
                if name in declared or not self._must_declare(name, statement):
                    continue
                declared.add(name)
                if isinstance(statement, tree.Assign) and _mentions(statement.target, name):
                    opens = self.declaration(
                        kind, self._local(name), self.expression(statement.value)
                    )
                else:
                    # C# cannot see that a loop runs at least once, and so would find some unset.
                    zero = self.constant(kind, _ZEROS.get(kind, (0,) * kind.width))
                    lines.append(self.declaration(kind, self._local(name), zero) + self.end)
            lines += [opens + self.end] if opens else self._statement(statement, declared)
        return lines

    def _must_declare(self, name: str, statement: Statement) -> bool:
        """Whether a variable that is not yet declared has to be, ahead of this statement."""
        if not _mentions(statement, name):
            return False
        every = _mentions(self._function.body, name)
        if isinstance(statement, tree.If):
            return every not in (_mentions(b, name) for b in (statement.then, statement.otherwise))
        if isinstance(statement, tree.For):
            return _mentions(statement.body, name) != every
        return True

    def _statement(self, node: Statement, declared: set[str]) -> list[str]:
        member, walk = self._member(node), self.expression
        match node:
            case tree.If():
                return self._branches(node, declared, is_first=True)
            case tree.For():
                return self._loop(node, declared)
            case tree.Assign():
                text = self._assignment(node)
            case tree.Jump():
                text = node.keyword
            case tree.Return():
                text = "return" if node.value is None else f"return {walk(node.value).text}"
            case tree.Act():
                name = f"{member}.{self.function_name(node.name)}"
                text = call(name, *map(walk, node.arguments)).text
            case tree.Push():
                text = call(f"{member}.{self.function_name('push')}", walk(node.value)).text
            case tree.Run():
                text = call(f"{member}", *map(walk, node.arguments)).text
            case _:
                assert_never(node)
        return [text + self.end]

    def _assignment(self, node: tree.Assign) -> str:
        target, value = self.expression(node.target).text, node.value
        if node.operator:
            value = tree.Binary(node.target.type, node.operator, node.target, node.value)
            if self.changes_in_place(value):
                return f"{target} {node.operator}= {self.expression(node.value).text}"
        return f"{target} = {self.expression(value).text}"

    def _branches(self, node: tree.If, declared: set[str], is_first: bool) -> list[str]:
        heading = self.condition(self.expression(node.condition), is_first)
        lines = self.nested(heading, self._block(node.then, declared))
        match node.otherwise:
            case ():
                return lines
            case (tree.If() as other,) if not any(
                self._must_declare(name, other) for name in self._function.locals.keys() - declared
            ):
                return lines + self._branches(other, declared, is_first=False)
        return lines + self.nested("else", self._block(node.otherwise, declared))

    def _loop(self, node: tree.For, declared: set[str]) -> list[str]:
        self._counters.append(node.counter)
        heading = self.loop(self._local(node.counter), node.values)
        lines = self.nested(heading, self._block(node.body, declared))
        self._counters.pop()
        return lines
