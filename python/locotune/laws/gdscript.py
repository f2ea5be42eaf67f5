"""Print laws as members of a typed GDScript class, for Godot 4."""

import math
import re
from collections.abc import Iterable

import numpy as np

from locotune.laws import tree
from locotune.laws.gdscript_names import RESERVED, is_reserved
from locotune.laws.gdscript_support import HISTORY, SUPPORT, TYPES
from locotune.laws.printing import (
    ATOM,
    CHOICE,
    EQUALITY,
    OR,
    UNARY,
    Code,
    Names,
    Printer,
    call,
    infix,
    plain_lines,
    words_of,
)
from locotune.laws.signatures import V2, V3, N, Q
from locotune.laws.tree import Function, Law, Type

_OF_NUMBERS = {
    **{name: f"{name}f" for name in ("min", "max", "abs", "floor", "lerp")},
    **{name: name for name in ("sqrt", "exp", "log", "sin", "cos", "atan2")},
}
_MAY_HIDE = '@warning_ignore_start("shadowed_variable")'
_OPERATORS = {"%": "fposmod", "**": "pow"}
_NAMED: dict[tuple[float, ...], str] = {
    (0, 0): "Vector2.ZERO",
    (0, 0, 0): "Vector3.ZERO",
    (1, 1, 1): "Vector3.ONE",
    (0, 1, 0): "Vector3.UP",
    (0, -1, 0): "Vector3.DOWN",
    (0, 0, 0, 1): "Quaternion.IDENTITY",
}


def literal(value: float) -> str:
    """With the fewest digits that give the same float32. It never reads as a whole number, which
    GDScript would divide as one."""
    with np.errstate(over="ignore"):
        single = np.float32(value)
    return "PI" if value == math.pi else str(single).replace("inf", "INF").replace("nan", "NAN")


def _snake(name: str) -> str:
    return "_".join(words_of(name)).lower()


def field_name(name: str) -> str:
    """A name that Godot has a use for, such as `scale`, becomes `law_scale`."""
    name = _snake(name)
    return f"law_{name}" if is_reserved(name) else name


def _method(of: Code, name: str, *arguments: Code) -> Code:
    return call(f"{of.within(ATOM)}.{name}", *arguments)


class Script:
    """The laws of one file. `around` is the rest of that file's code, whose members they keep
    clear of, as they do of its `fields`."""

    def __init__(self, around: str = "", fields: Iterable[str] = ()) -> None:
        theirs = re.findall(r"(?m)^(?:[@\w]+ )*(?:var|func|const|class|signal) (\w+)", around)
        self.names = Names({*RESERVED, *theirs, *fields})
        self._around = around
        self._laws: list[GDScript] = []
        self._support: dict[str, str] = {}

    def add(self, law: Law, prefix: str = "") -> "GDScript":
        self._laws.append(GDScript(law, self, prefix))
        return self._laws[-1]

    def support(self, name: str, kind: Type) -> str:
        """The name of a function that Godot lacks, which the script then includes."""
        wanted, text = SUPPORT[name, kind]
        # No name of a law's starts with an underscore, so none can hide this one.
        self._support[wanted] = text.replace("NAME", f"_{wanted}")
        return f"_{wanted}"

    def history(self, kind: Type) -> str:
        name = f"{TYPES[kind].title()}History"
        self._support[name] = HISTORY.replace("NAME", name).replace("KIND", TYPES[kind])
        return name

    def members(self) -> str:
        """The constants, the state and the functions of every law."""
        variables = dict.fromkeys(line for law in self._laws for line in law.variables())
        for printer in self._laws:  # all members are named before any local variable is
            for function in (printer.law.step, *reversed(printer.law.helpers)):
                printer.method(function)
        functions = {name: text for law in self._laws for name, text in law.functions().items()}
        parts = ["\n".join(lines) for lines in (variables, *functions.values())]
        text = "\n\n\n".join(filter(None, [*parts, *self._support.values()]))
        text = text if variables else f"\n{text}"  # two blank lines go before a function
        return f"{_MAY_HIDE}\n{text}" if self._hides_a_member() else text

    def _hides_a_member(self) -> bool:
        """Whether a variable in our own code has a name that a law's author chose too."""
        ours = "\n".join([self._around, *self._support.values()])
        local = re.findall(r"(?m)(?:^\t+(?:var|for) |[(,] ?(?=\w+: ))(\w+)", ours)
        return not set(local).isdisjoint(self.names.given.values())


class GDScript(Printer):
    keywords = RESERVED
    named_vectors = _NAMED

    def __init__(self, law: Law, script: Script, prefix: str) -> None:
        super().__init__(law, script.names, prefix)
        self._script = script

    def variables(self) -> list[str]:
        lines = [
            f"const {name}: {TYPES[node.type]} = {self.constant(node.type, node.value).text}"
            for name, node in self.constants().items()
        ]
        for name, start in self.law.states.items():
            value = self.constant(start.type, start.value)
            lines.append(self.declaration(start.type, self.field(name), value))
        for name, (start, size) in self.law.histories.items():
            kind, value = self._script.history(start.type), self.constant(start.type, start.value)
            lines.append(f"var {self.field(name)} := {kind}.new({value.text}, {size})")
        return lines

    def variable_name(self, name: str) -> str:
        return _snake(name)

    def function_name(self, name: str) -> str:
        return _snake(name)

    def member_name(self, name: str) -> str:
        return field_name(name)

    def local_name(self, name: str) -> str:
        """Godot's editor warns of a variable that hides a member."""
        own = _snake(name)
        if own not in self.names.taken and not is_reserved(own):
            return own
        return f"p_{own}" if name in self._function.arguments else f"local_{own}"

    def field(self, name: str) -> str:
        return self.names.claim((self.prefix, name), field_name(self.prefix + name))

    def named_constant(self, node: tree.Constant) -> str:
        name = _snake(str(node.name)).upper()
        key = (node.name, node.type, repr(node.value))
        return self.names.claim(key, f"LAW_{name}" if is_reserved(name) else name)

    def number(self, value: float) -> str:
        return literal(value)

    def vector(self, kind: Type, *numbers: Code) -> Code:
        return call(TYPES[kind], *numbers)

    def negation(self, node: tree.Unary, operand: Code) -> Code:
        if node.operator == "-":
            return Code(f"-{operand.within(ATOM)}", UNARY)
        return Code(f"not {operand.within(ATOM)}", EQUALITY)  # it is looser than a comparison

    def operation(self, node: tree.Binary, left: Code, right: Code) -> Code:
        if node.operator in _OPERATORS:
            return call(_OPERATORS[node.operator], left, right)
        if (node.left.type, node.right.type) == (Q, V3):
            return call(self._script.support("*", V3), left, right)
        return infix(left, node.operator, right)

    def choice(self, condition: Code, yes: Code, no: Code) -> Code:
        return Code(f"{yes.within(OR)} if {condition.within(OR)} else {no.text}", CHOICE)

    def primitive(self, name: str, kind: Type, *arguments: Code) -> Code:
        first, *rest = arguments
        if (name, kind) in SUPPORT:
            return call(self._script.support(name, kind), *arguments)
        if name == "clamp":  # clampf gives another answer where the bounds cross
            if kind in (V2, V3):
                return _method(_method(first, "maxf", rest[0]), "minf", rest[1])
            return call("minf", call("maxf", first, rest[0]), rest[1])
        if kind is N:
            return call(_OF_NUMBERS[name], *arguments)
        return _method(first, {"clamp_length": "limit_length"}.get(name, name), *rest)

    def declaration(self, kind: Type, name: str, value: Code) -> str:
        return f"var {name}: {TYPES[kind]} = {value.text}"

    def condition(self, test: Code, is_first: bool) -> str:
        return f"{'if' if is_first else 'elif'} {test.text}"

    def loop(self, counter: str, values: range) -> str:
        ends = [values.start, values.stop, values.step]
        given = ends if values.step != 1 else ends[not values.start : 2]
        return f"for {counter}: float in range({', '.join(map(str, given))})"

    def heading(self, function: Function, name: str, arguments: dict[str, Type]) -> str:
        listed = ", ".join(f"{own}: {TYPES[kind]}" for own, kind in arguments.items())
        return f"func {name}({listed}) -> {TYPES[function.returns] if function.returns else 'void'}"

    def nested(self, heading: str, body: list[str]) -> list[str]:
        return [f"{heading}:", *(f"\t{line}" for line in body or ["pass"])]

    def comment(self, text: str) -> list[str]:
        return [f"# {line}".rstrip() for line in plain_lines(text)]
