"""The types that each operator and primitive function takes and gives."""

from locotune.laws.tree import Type

Signatures = dict[tuple[Type, ...], Type]

N, B, V2, V3, Q = Type.NUMBER, Type.BOOL, Type.VEC2, Type.VEC3, Type.QUAT
_VECTORS = (V2, V3)

_EACH_AXIS: Signatures = {(t, t): t for t in (N, *_VECTORS)}
_BY_NUMBER: Signatures = {(t, N): t for t in (*_VECTORS, Q)}
_ORDER: Signatures = {(N, N): B}

OPERATORS: dict[str, Signatures] = {
    "+": _EACH_AXIS | {(Q, Q): Q},
    "-": _EACH_AXIS | {(Q, Q): Q},
    "*": _EACH_AXIS | _BY_NUMBER | {(N, t): t for t in (*_VECTORS, Q)} | {(Q, Q): Q, (Q, V3): V3},
    "/": _EACH_AXIS | _BY_NUMBER,
    "%": {(N, N): N},  # Python's: the result has the sign of the divisor
    "**": {(N, N): N},
    **dict.fromkeys(("<", "<=", ">", ">="), _ORDER),
    **dict.fromkeys(("==", "!="), _ORDER | {(B, B): B}),
    **{word: {(B, B): B} for word in ("and", "or")},
}

PRIMITIVES: dict[str, Signatures] = {
    "vec2": {(N, N): V2},
    "vec3": {(N, N, N): V3},
    "quat": {(N, N, N, N): Q},
    "min": {(N, N): N},
    "max": {(N, N): N},
    "abs": {(t,): t for t in (N, *_VECTORS)},
    **{name: {(N,): N} for name in ("sqrt", "exp", "log", "sin", "cos", "floor")},
    "atan2": {(N, N): N},
    "length": {(t,): N for t in (*_VECTORS, Q)},
    "dot": {(t, t): N for t in (*_VECTORS, Q)},
    "cross": {(V3, V3): V3},
    "normalized": {(t,): t for t in (*_VECTORS, Q)},
    "clamp": {(t, N, N): t for t in (N, *_VECTORS)},
    "clamp_length": {(t, N): t for t in (N, *_VECTORS)},
    "lerp": {(t, t, N): t for t in (N, *_VECTORS, Q)},
    "inverse": {(Q,): Q},
    "rotation_vector": {(Q,): V3},
    "from_rotation_vector": {(V3,): Q},
}
