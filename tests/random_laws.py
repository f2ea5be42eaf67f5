"""Random laws from a seed, which use the whole language.

Their values stay near 1 and away from poles, so float32 and float64 part only by rounding.
"""

import functools
import linecache
import random

import locotune as lt

_STARTS = {
    "number": "0.25",
    "bool": "False",
    "vec2": "vec2(0.5, -0.25)",
    "vec3": "vec3(0.25, 0, -0.5)",
    "quat": "quat(0, 0, 0, 1)",
}
_LETTERS = {"N": "number", "B": "bool", "U": "vec2", "V": "vec3", "Q": "quat"}

# {N} is any number, {B} a bool, {U} a vec2, {V} a vec3 and {Q} a unit quaternion.
_FORMS = {
    "number": """
        ({N} + {N}) / 2; 0.5 * ({N} - {N}); sin({N} * {N}); {N} / (1.5 + cos({N})); -{N}; abs({N})
        min({N}, {N}); max({N}, {N}, -0.5); clamp({N}, -0.4, 0.7); clamp_length({N}, 0.6)
        lerp({N}, {N}, 0.3); sqrt(0.5 + abs({N})); exp(-abs({N})); log(1.5 + sin({N}))
        sin(3 * {N}); cos({N}); tan(0.5 * sin({N})); asin(0.7 * sin({N})); acos(0.7 * cos({N})) / 2
        atan2({N}, 1.5 + cos({N})); atan2(1.2 + sin({N}), {N}) / 2; sin({N}) ** 2; cos({N}) ** 3
        (1.5 + sin({N})) ** cos({N}) / 2; (1.5 + cos({N})) ** -2; move_towards({N}, {N}, 0.3)
        floor(2 * {N} + 0.137) / 2; ({N} + 0.137) % 0.7; sign({N} + 0.137); float({B})
        inverse_lerp(-1, 2, {N}); smoothstep(-1, 1, {N}); degrees(radians({N}))
        ({N} if {B} else {N})
        length({V}) / 2; length({U}) / 2; sin(dot({V}, {V})); sin(dot({U}, {U}))
        distance({V}, {V}) / 2
        {V}.x; {V}.y; {V}.z; {U}.x; {U}.y; abs(dot({Q}, {Q})); {Q}.w ** 2
        angle_between({Q}, {Q}) / 2
    """,
    "bool": """
        {N} < {N} + 0.137; {N} >= {N} - 0.291; -0.413 <= {N} < 0.619; (not {B}); ({B} and {B})
        ({B} or {B}); ({B}) == ({B}); ({B}) != ({B}); length({V}) > 0.713; ({B} if {B} else {B})
    """,
    "vec2": """
        vec2({N}, {N}); ({U} + {U}) / 2; 0.5 * ({U} - {U}); sin({N}) * {U}; lerp({U}, {U}, 0.6)
        clamp_length({U}, 0.5); normalized(abs({U}) + vec2(1, 0)); ({U} if {B} else {U}); -{U}
    """,
    "vec3": """
        vec3({N}, {N}, {N}); ({V} + {V}) / 2; 0.5 * ({V} - {V}); sin({N}) * {V}
        {V} * cos({N}); -{V}
        (0.4 * {V} - sin({N}) * {V} / 2); {V} / (2 + sin({N})); {V} * clamp({V}, -1, 1); abs({V})
        {V} / (abs({V}) + vec3(1, 1, 1)); cross({V}, clamp_length({V}, 1)); lerp({V}, {V}, 0.3)
        clamp_length(2 * {V}, 0.8); move_towards({V}, {V}, 0.4)
        normalized(abs({V}) + vec3(0, 1, 0))
        {Q} * {V}; rotation_vector({Q}) / 2; ({V} if {B} else {V})
        euler_angles(from_rotation_vector(clamp_length({V}, 1)))
    """,
    "quat": """
        ({Q} * {Q}); inverse({Q}); from_rotation_vector(0.7 * {V}); slerp({Q}, {Q}, 0.4)
        axis_angle(abs({V}) + vec3(0, 0, 1), {N}); normalized(quat({N}, {N}, {N}, 2))
        ({Q} if {B} else {Q}); normalized(lerp(from_rotation_vector(0.5 * {V}), UNTURNED, 0.5))
    """,
}
_MEMBERS = {
    lt.HandLaw: {
        "number": ["it.dt", "it.mass", "self.angular_damping"],
        "bool": ["it.first", "it.touching"],
        "vec3": [
            *("it.error", "it.rotation_error", "it.position", "it.target_position"),
            *("(0.3 * it.velocity)", "(0.2 * it.angular_velocity)"),
        ],
        "quat": ["it.rotation", "it.target_rotation"],
    },
    lt.Filter: {
        "number": ["it.dt"],
        "bool": ["it.first"],
        "vec3": ["it.position"],
        "quat": ["it.rotation"],
    },
}
_EFFECTS = {
    lt.HandLaw: """
        it.velocity = 3 * it.error + 0.5 * {V}; it.velocity += 0.3 * {V}; it.velocity.y = {N}
        it.angular_velocity = 4 * it.rotation_error + 0.5 * {V}; it.angular_velocity *= 0.5
        it.accelerate(3 * {V}); it.accelerate_angular(2 * {V}); it.add_force({V})
        it.add_torque(it.inertia * {V}); it.position = it.target_position + 0.1 * {V}
        it.rotation = slerp(it.target_rotation, {Q}, 0.1); it.position = it.target_position
    """,
    lt.Filter: """
        it.position += 0.3 * {V}; it.position = lerp(it.position, {V}, 0.5); it.position.z = {N}
        it.rotation = slerp(it.rotation, {Q}, 0.3)
    """,
}
_DRIVES = "it.drive(60 + 20 * sin({N}), 9, 4); it.drive_angular(0.1, 0.02 + 0.01 * cos({N}), 0.01)"


def _split(forms):
    return [form.strip() for line in forms.strip().splitlines() for form in line.split(";")]


class _Writer:
    def __init__(self, seed, base, drives):
        self.random, self.base, self.names = random.Random(seed), base, iter(range(1000))
        self.effects = _split(_EFFECTS[base]) + (_split(_DRIVES) if drives else [])
        self.states = {f"kept_{kind}": kind for kind in _STARTS} | {"also_kept": "vec3"}
        self.helpers = []  # (call, what it returns)

    def leaves(self, kind, known, in_class):
        leaves = [name for name, own in known.items() if own == kind] * 2 + [_STARTS[kind]]
        if kind == "number":
            leaves += [f"{self.random.uniform(-1, 1):.3f}", "THIRD"]
        if in_class:
            leaves += [f"self.{name}" for name, own in self.states.items() if own == kind] * 2
            leaves += _MEMBERS[self.base].get(kind, [])
            leaves += {
                "number": ["self.gain", "self.bias", "(len(self.past) / 4)"],
                "bool": ["self.switch", "len(self.past) == 2"],
                "vec3": ["self.past[2]", "self.past[4 * self.gain + 0.137]"],
            }.get(kind, [])
        return [f"({leaf})" if leaf[0] == "-" or "==" in leaf else leaf for leaf in leaves]

    def value(self, kind, depth, known, in_class):
        if depth <= 0 or self.random.random() < 0.1:
            return self.random.choice(self.leaves(kind, known, in_class))
        calls = [call for call, gives in self.helpers if gives == kind and in_class] * 3
        form = self.random.choice(_split(_FORMS[kind]) + calls)
        return f"({self.fill(form, depth - 1, known, in_class)})"

    def fill(self, form, depth, known, in_class):
        first, *rest = form.split("{")
        return first + "".join(
            self.value(_LETTERS[part[0]], depth, known, in_class) + part[2:] for part in rest
        )

    def block(self, count, depth, known, in_class, leave):
        """`leave` holds the statements that may end a branch."""
        known = dict(known)
        return [
            f"    {line}"
            for _ in range(count)
            for line in self.statement(depth, known, in_class, leave)
        ]

    def statement(self, depth, known, in_class, leave):
        pick, fill = (
            self.random.choice,
            functools.partial(self.fill, known=known, in_class=in_class),
        )
        what = pick(
            ["new", "set"] + ["state", "effect"] * 2 * in_class + ["if", "for"] * (depth > 0)
        )
        inner = functools.partial(self.block, 2, depth - 1, in_class=in_class)
        if what == "if":
            lines = []
            for heading in ["if {B}:", "elif {B}:", "else:"][: pick([1, 2, 3])]:
                lines += [fill(heading, 2), *inner(known, leave=leave)]
                if heading != "else:" and self.random.random() < 0.3:
                    lines.append("    " + fill(pick(leave), 1))
            return lines
        if what == "for":
            name = f"each{next(self.names)}"
            over = pick(["range(2)", "range(1, -2, -1)"] + ["self.past"] * in_class)
            own = {name: "vec3" if over == "self.past" else "number"}
            return [
                f"for {name} in {over}:",
                *inner(known | own, leave=[*leave, "break", "continue"]),
            ]
        if what == "effect":
            others = [
                "self.past.push({V})",
                "self.also_kept, self.kept_vec3 = self.kept_vec3, self.also_kept",
            ]
            return [fill(pick(self.effects + others), 2)]
        settable = {f"self.{k}": v for k, v in self.states.items()} if what == "state" else known
        settable = [(name, kind) for name, kind in settable.items() if "each" not in name]
        name, kind = pick(settable) if what != "new" and settable else (None, pick(list(_STARTS)))
        value = self.value(kind, 2, known, in_class)
        if what != "state" and (what == "new" or name is None):
            known[name := f"local{next(self.names)}"] = kind
        return [f"{name} = {value}"]

    def helper(self, name, is_method):
        gives, takes = self.random.choice("NVQ"), self.random.choices("NVBU", k=2)
        known = {f"given{i}": _LETTERS[letter] for i, letter in enumerate(takes)}
        result = f"return {{{gives}}}"
        lines = [
            f"def {name}({'self, it, ' * is_method}{', '.join(known)}):",
            *self.block(2, 1, known, is_method, [result]),
            "    " + self.fill(result, 2, known, is_method),
        ]
        return lines, f"{{{takes[0]}}}, given1={{{takes[1]}}})", _LETTERS[gives]

    def source(self):
        function, arguments, gives = self.helper("shaped", False)
        self.helpers.append((f"shaped({arguments}", gives))
        # It changes things, so it is called only where the order of evaluation is plain.
        method, arguments, gives = self.helper("nudged", True)
        call = self.fill(f"self.nudged(it, {arguments}", 1, {}, True)
        condition = self.fill("{B}", 1, {}, True)
        known = {"nudge": gives}
        step = [
            "def step(self, it):",
            f"    nudge = {call} if {condition} else {_STARTS[gives]}",
            f"    self.past.push({self.fill('{V}', 2, known, True)})",
            *self.block(5, 2, known, True, ["return"]),
            *(f"    {self.fill(form, 3, known, True)}" for form in self.last_effects()),
        ]
        members = [
            'gain = lt.Param(0.5, "1")',
            'bias = lt.Param(-0.2, "m")',
            "switch = lt.Param(True)",
            *(f"{name} = lt.State({_STARTS[kind]})" for name, kind in self.states.items()),
            f"past = lt.History({_STARTS['vec3']}, 4)",
            *method,
            *step,
        ]
        head = ["import locotune as lt", "from locotune.maths import *", "THIRD = 1 / 3"]
        head += [
            "UNTURNED = quat(0, 0, 0, 1)",
            *function,
            f"class Random(lt.{self.base.__name__}):",
        ]
        return "\n".join([*head, *(f"    {line}" for line in members), ""])

    def last_effects(self):
        """So that every state shows in the pose."""
        numbers = "vec3(self.kept_number, self.kept_vec2.y, float(self.kept_bool))"
        kept = f"(self.kept_vec3 - self.also_kept + {numbers})"
        if self.base is lt.Filter:
            return [
                f"it.position += 0.2 * ({{V}} + {kept})",
                "it.rotation = slerp(it.rotation, {Q} * self.kept_quat, 0.2)",
            ]
        return [
            f"it.velocity = lerp(it.velocity, 4 * it.error + 0.5 * ({{V}} + {kept}), 0.7)",
            "spin = 4 * it.rotation_error + self.kept_quat * {V}",
            "it.angular_velocity = lerp(it.angular_velocity, spin, 0.7)",
        ]


def source_of(seed, base=lt.HandLaw, drives=True):
    return _Writer(seed, base, drives and base is lt.HandLaw).source()


def class_from(source, name):
    """Run source as a notebook runs a cell, and return the class of this name."""
    file = f"<cell {abs(hash(source))}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    namespace = {"__name__": "__main__"}
    exec(compile(source, file, "exec"), namespace)
    return namespace[name]


@functools.cache
def random_law(seed, base=lt.HandLaw, drives=True):
    """A subclass of HandLaw or Filter, with the parameters gain (0 to 1), bias and switch."""
    return class_from(source_of(seed, base, drives), "Random")
