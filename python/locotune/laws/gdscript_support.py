"""GDScript for the part of the language that Godot lacks, or defines in another way."""

from locotune.laws.signatures import V2, V3, B, N, Q
from locotune.laws.tree import Type

TYPES = {N: "float", B: "bool", V2: "Vector2", V3: "Vector3", Q: "Quaternion"}

_ROTATION_VECTOR = """\
# The axis times the angle, the shorter way round. get_axis() fails under 0.5 degrees.
static func NAME(turn: Quaternion) -> Vector3:
\tvar axis := Vector3(turn.x, turn.y, turn.z) * (-1.0 if turn.w < 0.0 else 1.0)
\treturn axis.normalized() * (2.0 * atan2(axis.length(), absf(turn.w)))"""
_FROM_ROTATION_VECTOR = """\
static func NAME(turn: Vector3) -> Quaternion:
\tvar half := turn.length() / 2.0
\tvar axis := turn.normalized() * sin(half)
\treturn Quaternion(axis.x, axis.y, axis.z, cos(half)) * (-1.0 if cos(half) < 0.0 else 1.0)"""
# Godot's own inverse and product report an error unless the quaternion has a length of 1.
_INVERSE = """\
static func NAME(turn: Quaternion) -> Quaternion:
\treturn Quaternion(-turn.x, -turn.y, -turn.z, turn.w)"""
_TURNED = """\
static func NAME(turn: Quaternion, vector: Vector3) -> Vector3:
\tvar axis := Vector3(turn.x, turn.y, turn.z)
\tvar twist := 2.0 * axis.cross(vector)
\treturn vector + turn.w * twist + axis.cross(twist)"""
_NORMALIZED = """\
static func NAME(turn: Quaternion) -> Quaternion:
\treturn turn.normalized() if turn.length_squared() > 0.0 else turn"""
_LERP = """\
static func NAME(from: Quaternion, to: Quaternion, share: float) -> Quaternion:
\treturn from + (to - from) * share"""
_CLAMP_LENGTH = """\
static func NAME(value: float, most: float) -> float:
\treturn minf(maxf(value, -most), most)"""

# By an operator or primitive and its type: the name that it would like, and its code.
SUPPORT: dict[tuple[str, Type], tuple[str, str]] = {
    ("rotation_vector", Q): ("rotation_vector", _ROTATION_VECTOR),
    ("from_rotation_vector", V3): ("from_rotation_vector", _FROM_ROTATION_VECTOR),
    ("inverse", Q): ("inverse", _INVERSE),
    ("*", V3): ("turned", _TURNED),
    ("normalized", Q): ("normalized", _NORMALIZED),
    ("lerp", Q): ("blend", _LERP),
    ("clamp_length", N): ("clamp_length", _CLAMP_LENGTH),
}

HISTORY = """\
# The latest values that were pushed. The newest has an age of 0.
class NAME:
\tvar count: float = 0.0
\tvar _values: Array[KIND] = []
\tvar _start: KIND
\tvar _newest: int = 0

\tfunc _init(start: KIND, size: int) -> void:
\t\t_start = start
\t\t_values.resize(size)

\tfunc clear() -> void:
\t\tcount = 0.0

\tfunc push(value: KIND) -> void:
\t\t_newest = (_newest + 1) % _values.size()
\t\t_values[_newest] = value
\t\tcount = minf(count + 1.0, _values.size())

\tfunc at(age: float) -> KIND:
\t\tvar back := int(minf(age, _values.size() - 1)) if age > 0.0 else 0
\t\treturn _values[_newest - back] if back < count else _start"""
