"""The language's operators and primitive functions, as operations of a graph."""

import math

from locotune.laws.graph import Graph, Value

_LONGEST_PRODUCT = 16


def operate(g: Graph, operator: str, a: Value, b: Value) -> Value:
    match operator:
        case "+":
            return g.add(a, b)
        case "-":
            return g.subtract(a, b)
        case "*":
            return _multiply(g, a, b)
        case "/":
            return g.divide(a, b)
        case "%":
            return g.subtract(a, g.scale(b, g.apply("FLOOR", g.divide(a, b))))
        case "**":
            return _power(g, a, b)
        case "==" | "!=":
            equal = g.apply("EQUAL", a, b)
            return equal if operator == "==" else g.opposite(equal)
    lower, higher = (a, b) if "<" in operator else (b, a)
    return g.apply("LESS_OR_EQUAL" if "=" in operator else "LESS", lower, higher)


def _multiply(g: Graph, a: Value, b: Value) -> Value:
    if 1 in (a.width, b.width):
        return g.scale(a, b) if a.width == 1 else g.scale(b, a)
    if a.width == 4:
        return g.compose(a, b) if b.width == 4 else g.apply("ROTATE", a, b, size=3)
    return g.apply("MULTIPLY", a, b, width=a.width)


def _power(g: Graph, base: Value, power: Value) -> Value:
    if power.number == 0.5:
        return g.apply("SQRT", base)
    if power.number is not None and power.number in range(-_LONGEST_PRODUCT, _LONGEST_PRODUCT + 1):
        product = g.one
        for _ in range(abs(int(power.number))):
            product = g.scale(base, product)
        return product if power.number >= 0 else g.divide(g.one, product)
    size = g.apply("EXP", g.scale(power, g.apply("LOG", g.apply("ABS", base))))
    rest = operate(g, "%", power, g.constant(2))
    if_odd = g.select(operate(g, "==", rest, g.one), g.constant(-1), g.constant(math.nan))
    if_negative = g.select(operate(g, "==", rest, g.zero), g.one, if_odd)
    sign = g.select(operate(g, "<", base, g.zero), if_negative, g.one)
    return g.select(operate(g, "==", power, g.zero), g.one, g.scale(sign, size))


def call(g: Graph, name: str, *arguments: Value) -> Value:
    """Any primitive but clamp_length of a vector, which also tells whether it acted."""
    first = arguments[0]
    match name:
        case "vec2" | "vec3" | "quat":
            return g.pack(*arguments)
        case "abs" | "clamp" | "lerp":
            return g.apply(name.upper(), *arguments, width=first.width)
        case "length" | "dot":
            return g.apply(name.upper(), *arguments, width=first.width, size=1)
        case "cross":
            return g.apply("CROSS", *arguments, size=3)
        case "clamp_length":
            return g.apply("CLAMP", first, g.negate(arguments[1]), arguments[1])
        case "normalized":
            # Written out, it is to stop a drift, so it is done even to what should be a unit.
            per_length = g.apply("PER_LENGTH", first, width=first.width, size=1)
            return g.unit(g.scale(per_length, first))
        case "inverse":
            return g.inverse(first)
        case "rotation_vector":
            return g.rotation_vector(first)
        case "from_rotation_vector":
            return g.unit(g.apply("TURN", first, size=4))
    return g.apply(name.upper(), *arguments)
