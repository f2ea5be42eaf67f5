"""A law after checking: a typed syntax tree that keeps its author's names and structure.

The lowering for C and the printers all walk this tree. Every number in it is a float.
"""

from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass
from enum import Enum
from typing import Any, NamedTuple


class Type(Enum):
    NUMBER = "number"
    BOOL = "bool"
    VEC2 = "vec2"
    VEC3 = "vec3"
    QUAT = "quat"

    @property
    def width(self) -> int:
        return {"vec2": 2, "vec3": 3, "quat": 4}.get(self.value, 1)


class Member(NamedTuple):
    """Something that `step` can read from its argument."""

    type: Type
    doc: str
    settable: bool = False


class Action(NamedTuple):
    """A call that `step` can make on its argument."""

    arguments: dict[str, Type]
    doc: str


class Interface(NamedTuple):
    """The argument of `step`."""

    name: str
    members: dict[str, Member]
    actions: dict[str, Action]


@dataclass(frozen=True)
class Expression:
    type: Type


@dataclass(frozen=True)
class Constant(Expression):
    value: Any  # a float, bool, vec2, vec3 or quat
    name: str | None = None  # if its author gave it one, in the module or the class


@dataclass(frozen=True)
class Local(Expression):
    """A function's variable, argument or loop counter."""

    name: str


@dataclass(frozen=True)
class ParamOf(Expression):
    """``self.gain``: one of the law's parameters, or of its body's. A switch is a BOOL."""

    name: str


@dataclass(frozen=True)
class StateOf(Expression):
    name: str


@dataclass(frozen=True)
class MemberOf(Expression):
    """``hand.error``. A helper that is passed the hand has it here, and not as an argument."""

    name: str


@dataclass(frozen=True)
class Past(Expression):
    """``self.history[age]``. 0 is the newest; `age` is rounded down, and clamped to the size."""

    name: str
    age: Expression


@dataclass(frozen=True)
class Count(Expression):
    """``len(self.history)``: how many values have been pushed, up to its size."""

    name: str


@dataclass(frozen=True)
class Component(Expression):
    of: Expression
    axis: str  # x, y, z or w


@dataclass(frozen=True)
class Unary(Expression):
    operator: str  # "-" or "not"
    operand: Expression


@dataclass(frozen=True)
class Binary(Expression):
    """`operator` is + - * / % ** < <= > >= == != and or. signatures.py has the types of each."""

    operator: str
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Choice(Expression):
    condition: Expression
    yes: Expression
    no: Expression


@dataclass(frozen=True)
class Primitive(Expression):
    """A call of one of signatures.PRIMITIVES, which every target has to supply."""

    name: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Call(Expression):
    """A call of a helper that returns a value. Defaults and keywords are put in their places."""

    function: "Function"
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Assign:
    """With an `operator`, ``target += value`` and the like."""

    target: Local | StateOf | MemberOf
    value: Expression
    operator: str | None = None


@dataclass(frozen=True)
class If:
    """An ``elif`` is an `otherwise` that holds one If."""

    condition: Expression
    then: "Block"
    otherwise: "Block"


@dataclass(frozen=True)
class For:
    counter: str
    values: range
    body: "Block"


@dataclass(frozen=True)
class Jump:
    keyword: str  # "break" or "continue"


@dataclass(frozen=True)
class Return:
    value: Expression | None


@dataclass(frozen=True)
class Act:
    """``hand.accelerate(a)``: one of the interface's actions."""

    name: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Push:
    name: str
    value: Expression


@dataclass(frozen=True)
class Run:
    """A call of a helper as a statement."""

    function: "Function"
    arguments: tuple[Expression, ...]


Statement = Assign | If | For | Jump | Return | Act | Push | Run
Block = tuple[Statement, ...]


@dataclass(frozen=True, eq=False)
class Function:
    """`step`, or a helper for one set of argument types. So two may share a name."""

    name: str
    doc: str
    arguments: dict[str, Type]  # without `self` and the argument of `step`
    returns: Type | None
    locals: dict[str, Type]  # each keeps one type, and is set before it is read
    body: Block
    from_maths: bool  # the laws of one script then share it


@dataclass(frozen=True, eq=False)
class Law:
    name: str
    doc: str
    interface: Interface | None  # None for a plain function, such as a drag curve
    parameters: dict[str, Type]  # those that it reads, its body's among them
    states: dict[str, Constant]
    histories: dict[str, tuple[Constant, int]]  # what each holds before any push, and its size
    step: Function
    helpers: tuple[Function, ...]  # each after those that it calls


def walk(node: object) -> Iterator[object]:
    """A part of a tree and all that is in it, with each function that it calls, once."""
    waiting, seen = [node], set()
    while waiting:
        part = waiting.pop()
        if isinstance(part, tuple):
            waiting += part
        elif is_dataclass(part) and id(part) not in seen:
            seen.add(id(part))
            yield part
            waiting += vars(part).values()
