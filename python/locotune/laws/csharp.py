"""Print laws as members of a C# class, with Unity's types."""

import math
import re
from collections.abc import Iterable

import numpy as np

from locotune.laws import tree
from locotune.laws.csharp_support import HISTORY, SUPPORT, TYPES
from locotune.laws.printing import (
    ATOM,
    CHOICE,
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
from locotune.laws.signatures import V2, V3, B, N, Q
from locotune.laws.tree import Function, Law, Type

KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        """abstract as base bool break byte case catch char checked class const continue decimal
        default delegate do double else enum event explicit extern false finally fixed float for
        foreach goto if implicit in int interface internal is lock long namespace new null object
        operator out override params private protected public readonly ref return sbyte sealed
        short sizeof stackalloc static string struct switch this throw true try typeof uint ulong
        unchecked unsafe ushort using virtual void volatile while""",
    )
)
# What a MonoBehaviour inherits, the messages that Unity would call, and the types that we name.
_UNITYS = re.findall(
    r"\w+",
    """name tag enabled transform gameObject hideFlags isActiveAndEnabled useGUILayout print
    runInEditMode didAwake didStart destroyCancellationToken transformHandle rigidbody rigidbody2D
    camera light animation constantForce renderer audio networkView collider collider2D hingeJoint
    particleSystem Awake Start Update FixedUpdate LateUpdate Reset Main Finalize Equals GetHashCode
    GetType ToString ReferenceEquals MemberwiseClone GetInstanceID GetEntityId Instantiate Destroy
    DestroyImmediate DestroyObject DontDestroyOnLoad Invoke InvokeRepeating CancelInvoke IsInvoking
    StartCoroutine StopCoroutine StopAllCoroutines GetComponent GetComponents TryGetComponent
    CompareTag SendMessage BroadcastMessage Mathf Vector2 Vector3 Quaternion Tooltip History
    System""",
)
_OF_NUMBERS = {
    name: f"Mathf.{name.title()}"
    for name in ("min", "max", "abs", "sqrt", "exp", "log", "sin", "cos", "floor", "atan2")
}
_BUILT_IN = {
    **{(name, N): function for name, function in _OF_NUMBERS.items()},
    ("**", N): "Mathf.Pow",
    ("lerp", N): "Mathf.LerpUnclamped",
    ("cross", V3): "Vector3.Cross",
    ("inverse", Q): "Quaternion.Inverse",
    **{("dot", kind): f"{TYPES[kind]}.Dot" for kind in (V2, V3, Q)},
    **{("*", kind): f"{TYPES[kind]}.Scale" for kind in (V2, V3)},
    **{("lerp", kind): f"{TYPES[kind]}.LerpUnclamped" for kind in (V2, V3)},
    **{("clamp_length", kind): f"{TYPES[kind]}.ClampMagnitude" for kind in (V2, V3)},
}
_NAMED: dict[tuple[float, ...], str] = {
    (0, 0): "Vector2.zero",
    (0, 0, 0): "Vector3.zero",
    (1, 1, 1): "Vector3.one",
    (0, 1, 0): "Vector3.up",
    (0, -1, 0): "Vector3.down",
    (0, 0, 0, 1): "Quaternion.identity",
}


def literal(value: float) -> str:
    """With the fewest digits that give the same float32, which is what Unity keeps."""
    with np.errstate(over="ignore"):
        single = np.float32(value)
    if np.isfinite(single):
        return "Mathf.PI" if value == math.pi else f"{single!s}".removesuffix(".0") + "f"
    if np.isnan(single):
        return "float.NaN"
    return f"float.{'Positive' if single > 0 else 'Negative'}Infinity"


def _capitalised(name: str) -> str:
    words = (word.lower() if word.isupper() else word for word in words_of(name))
    return "".join(word[0].upper() + word[1:] for word in words)


def field_name(name: str) -> str:
    name = _capitalised(name)
    name = name[0].lower() + name[1:]
    return f"@{name}" if name in KEYWORDS else name


class Script:
    """The laws of one class. `around` is the rest of that class's code, whose capitalised names
    they keep clear of, as they do of its `fields`."""

    def __init__(self, around: str = "", fields: Iterable[str] = ()) -> None:
        theirs = re.findall(r"(?<![.\w])[A-Z]\w*", re.sub(r'//.*|"[^"\n]*"', "", around))
        self.names = Names({*_UNITYS, *theirs, *fields})
        self._laws: list[CSharp] = []
        self._support: dict[tuple[str, Type], str] = {}

    def add(self, law: Law, prefix: str = "") -> "CSharp":
        self._laws.append(CSharp(law, self, prefix))
        return self._laws[-1]

    def support(self, name: str, kind: Type) -> str:
        """The name of a function that Unity lacks, which the script then includes."""
        wanted, text = SUPPORT[name, kind]
        given = self.names.claim(("support", wanted), wanted)
        self._support[name, kind] = text.replace("NAME", given)
        return given

    def members(self) -> str:
        """The constants, the state and the functions of every law."""
        functions = {name: text for law in self._laws for name, text in law.functions().items()}
        variables = dict.fromkeys(line for law in self._laws for line in law.variables())
        parts = ["\n".join(lines) for lines in (variables, *functions.values())]
        parts += self._support.values()
        parts += [HISTORY] * any(law.law.histories for law in self._laws)
        return "\n\n".join(filter(None, parts))


class CSharp(Printer):
    keywords, end = frozenset[str](), ";"  # an @ makes a name of a keyword
    named_vectors = _NAMED

    def __init__(self, law: Law, script: Script, prefix: str) -> None:
        super().__init__(law, script.names, prefix)
        self._script = script

    def variables(self) -> list[str]:
        lines = [
            f"{'const' if node.type in (N, B) else 'static readonly'} "
            + self.declaration(node.type, name, self.constant(node.type, node.value))
            for name, node in self.constants().items()
        ]
        lines += [f"{TYPES[v.type]} {self.field(name)}" for name, v in self.law.states.items()]
        for name, (start, size) in self.law.histories.items():
            kind, value = f"History<{TYPES[start.type]}>", self.constant(start.type, start.value)
            lines.append(f"readonly {kind} {self.field(name)} = new {kind}({value.text}, {size})")
        return [f"{line};" for line in lines]

    def variable_name(self, name: str) -> str:
        return field_name(name)

    def function_name(self, name: str) -> str:
        name = _capitalised(name)
        return f"Do{name}" if re.match("On[A-Z]", name) else name  # Unity would call it

    def number(self, value: float) -> str:
        return literal(value)

    def vector(self, kind: Type, *numbers: Code) -> Code:
        return call(f"new {TYPES[kind]}", *numbers)

    def negation(self, node: tree.Unary, operand: Code) -> Code:
        if node.type is Q:
            return self._call("*", Q, operand, Code("-1f"))
        return Code("!-"[node.operator == "-"] + operand.within(ATOM), UNARY)

    def changes_in_place(self, node: tree.Binary) -> bool:
        """Unity has no operator for quaternions but their product, nor for each axis of two
        vectors."""
        left, right = node.left.type, node.right.type
        if Q in (left, right):
            return node.operator == "*" and N not in (left, right)
        if node.operator in ("*", "/"):
            return N in (left, right)
        return node.operator not in ("%", "**")

    def operation(self, node: tree.Binary, left: Code, right: Code) -> Code:
        if self.changes_in_place(node):
            return infix(left, node.operator, right, {"and": "&&", "or": "||"}.get(node.operator))
        if (node.left.type, node.right.type) == (N, Q):
            return self._call("scaled", Q, left, right)
        return self._call(node.operator, node.type, left, right)

    def choice(self, condition: Code, yes: Code, no: Code) -> Code:
        return Code(f"{condition.within(OR)} ? {yes.within(OR)} : {no.text}", CHOICE)

    def primitive(self, name: str, kind: Type, *arguments: Code) -> Code:
        if name == "length" and kind is not Q:
            return Code(f"{arguments[0].within(ATOM)}.magnitude")
        return self._call(name, kind, *arguments)

    def _call(self, name: str, kind: Type, *arguments: Code) -> Code:
        return call(_BUILT_IN.get((name, kind)) or self._script.support(name, kind), *arguments)

    def declaration(self, kind: Type, name: str, value: Code) -> str:
        return f"{TYPES[kind]} {name} = {value.text}"

    def condition(self, test: Code, is_first: bool) -> str:
        return f"{'if' if is_first else 'else if'} ({test.text})"

    def loop(self, counter: str, values: range) -> str:
        step = {1: "++", -1: "--"}.get(values.step, f" += {values.step}")
        order = "<" if values.step > 0 else ">"
        parts = (f"float {counter} = {values.start}", f"{counter} {order} {values.stop}")
        return f"for ({'; '.join(parts)}; {counter}{step})"

    def heading(self, function: Function, name: str, arguments: dict[str, Type]) -> str:
        listed = ", ".join(f"{TYPES[kind]} {own}" for own, kind in arguments.items())
        return f"{TYPES[function.returns] if function.returns else 'void'} {name}({listed})"

    def nested(self, heading: str, body: list[str]) -> list[str]:
        return [heading, "{", *(f"    {line}" for line in body), "}"]

    def comment(self, text: str) -> list[str]:
        return [f"// {line}".rstrip() for line in plain_lines(text)]
