"""C# for the part of the language that Unity lacks, or defines in another way."""

import re

from locotune.laws.signatures import V2, V3, B, N, Q
from locotune.laws.tree import Type

TYPES = {N: "float", B: "bool", V2: "Vector2", V3: "Vector3", Q: "Quaternion"}


def _each_axis(kind: Type, arguments: str, number: str, before: str = "") -> str:
    """A function that gives each axis, written as #, the same formula. T is its type."""
    axes = [number.replace(".#", f".{axis}" * (kind is not N)) for axis in "xyzw"[: kind.width]]
    value = axes[0] if kind is N else f"new T({', '.join(axes)})"
    body = [*filter(None, [before]), f"return {value};"]
    text = "\n".join([f"static T NAME({arguments})", "{", *(f"    {line}" for line in body), "}"])
    return re.sub(r"\bT\b", TYPES[kind], text)


_ROTATION_VECTOR = """\
// The axis times the angle, the shorter way round. ToAngleAxis is too coarse for small angles.
static Vector3 NAME(Quaternion turn)
{
    Vector3 axis = new Vector3(turn.x, turn.y, turn.z) * Mathf.Sign(turn.w);
    float sine = axis.magnitude;
    return sine > 0f ? axis * (2f * Mathf.Atan2(sine, Mathf.Abs(turn.w)) / sine) : Vector3.zero;
}"""
_FROM_ROTATION_VECTOR = """\
static Quaternion NAME(Vector3 turn)
{
    float angle = turn.magnitude, w = Mathf.Cos(angle / 2f);
    Vector3 axis = angle > 0f ? turn * (Mathf.Sign(w) * Mathf.Sin(angle / 2f) / angle) : turn;
    return new Quaternion(axis.x, axis.y, axis.z, Mathf.Abs(w));
}"""
_LENGTH = """\
static float NAME(Quaternion a)
{
    return Mathf.Sqrt(Quaternion.Dot(a, a));
}"""

# By an operator or primitive and its type: the name that it would like, and its code.
SUPPORT: dict[tuple[str, Type], tuple[str, str]] = {
    ("rotation_vector", Q): ("RotationVector", _ROTATION_VECTOR),
    ("from_rotation_vector", V3): ("FromRotationVector", _FROM_ROTATION_VECTOR),
    ("length", Q): ("Length", _LENGTH),
    ("%", N): ("Modulo", _each_axis(N, "T a, T b", "a - b * Mathf.Floor(a / b)")),
    ("clamp_length", N): (
        "ClampLength",
        _each_axis(N, "T a, T most", "Mathf.Min(Mathf.Max(a, -most), most)"),
    ),
    ("+", Q): ("Add", _each_axis(Q, "T a, T b", "a.# + b.#")),
    ("-", Q): ("Subtract", _each_axis(Q, "T a, T b", "a.# - b.#")),
    ("*", Q): ("Multiply", _each_axis(Q, "T a, float b", "a.# * b")),
    ("scaled", Q): ("Multiply", _each_axis(Q, "float a, T b", "a * b.#")),
    ("/", Q): ("Divide", _each_axis(Q, "T a, float b", "a.# / b")),
    ("lerp", Q): ("Lerp", _each_axis(Q, "T a, T b, float t", "a.# + (b.# - a.#) * t")),
    **{("/", kind): ("Divide", _each_axis(kind, "T a, T b", "a.# / b.#")) for kind in (V2, V3)},
    **{("abs", kind): ("Abs", _each_axis(kind, "T a", "Mathf.Abs(a.#)")) for kind in (V2, V3)},
    **{
        ("clamp", kind): (
            "Clamp",
            _each_axis(kind, "T a, float low, float high", "Mathf.Min(Mathf.Max(a.#, low), high)"),
        )
        for kind in (N, V2, V3)
    },
    # Unity's own makes zero of anything shorter than 1e-5.
    **{
        ("normalized", kind): (
            "Normalized",
            _each_axis(
                kind,
                "T a",
                "a.# / size",
                "float square = T.Dot(a, a), size = square > 0f ? Mathf.Sqrt(square) : 1f;",
            ),
        )
        for kind in (V2, V3, Q)
    },
}

HISTORY = """\
// The latest values that were pushed. The newest has an age of 0.
sealed class History<T>
{
    readonly T[] values;
    readonly T start;
    int newest, filled;

    public History(T start, int size)
    {
        this.start = start;
        values = new T[size];
    }

    public float count { get { return filled; } }

    public void Clear() { filled = 0; }

    public void Push(T value)
    {
        newest = (newest + 1) % values.Length;
        values[newest] = value;
        filled = System.Math.Min(filled + 1, values.Length);
    }

    public T At(float age)
    {
        int back = age > 0f ? (int)Mathf.Min(age, values.Length - 1) : 0;
        return back < filled ? values[(newest - back + values.Length) % values.Length] : start;
    }
}"""
