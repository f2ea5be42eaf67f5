"""What the checker accepts, and what it says about the rest."""

import pickle
import subprocess
import sys
import textwrap

import cloudpickle
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import still, waving
from locotune import maths
from locotune.maths import quat, vec3
from random_laws import class_from

CELL = """\
import math
import numpy as np
import locotune as lt
from locotune.maths import *
TABLE = [1, 2]
def forever(x):
    return forever(x)
def halved(v):
    return v.size / 2
class Law(lt.{base}):
    gain = lt.Param(5, "1/s")
    kept = lt.State(0.0)
    past = lt.History(0.0, 3)
{members}
    def step(self, hand):
{body}
"""


def law(body="pass", members="", base="HandLaw"):
    body, members = textwrap.indent(body, " " * 8), textwrap.indent(members, " " * 4)
    return class_from(CELL.format(body=body, members=members, base=base), "Law")


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("while self.kept < 1: pass", "for i in range"),
        ("for i in range(self.gain): pass", "fixed whole number"),
        ("for i in range(10**9): pass", "fixed whole number"),
        ("for i in range(1000): pass", "at most 256"),
        ("for i in TABLE: pass", "over a History"),
        ("x = [1, 2]", "vec3"),
        ("x = 'fast'", "is str"),
        ("x = TABLE[0]", "only a History"),
        ("x = hand.error[0]", r"\.x, \.y or \.z"),
        ("x = hand.eror", "Did you mean 'error'"),
        ("x = hand.error.magnitude", r"length\(v\)"),
        ("x = hand.error.w", "It has x, y, z"),
        ("x = gain", "self.name"),
        ("x = self.gian", "Did you mean 'gain'"),
        ("x = self.past[3]", "from 0, the newest, to 2"),
        ("x = self.past[-1]", "from 0, the newest, to 2"),
        ("x = hand.error + 1", r"vec3 \+ vec3"),
        ("x = hand.error * hand.rotation", r"quat \* vec3"),
        ("x = hand.error > 1", r"length\(v\)"),
        ("x = 2 * hand.first", "1 if condition else 0"),
        ("x = 7 // 2", "floor"),
        ("x = self.gain ^ 2", r"a \*\* b"),
        ("x = np.linalg.norm(hand.error)", r"length\(v\)"),
        ("x = math.tanh(1)", "Write it as a helper"),
        ("x = int(self.gain)", "floor"),
        ("x = self.dt", "Write hand.dt"),
        ("x, y, z = hand.error", "x = v.x"),
        ("x = np.sqrt(2)", "the sqrt of locotune.maths"),
        ("x = lerp(hand.error, 1, 0.5)", r"lerp\(vec3, vec3, number\)"),
        ("x = slerp(hand.error, hand.error, 1)", "cannot take"),
        ("x = clamp(1)", r"clamp\(value, low, high\)"),
        ("x = lambda: 1", "def"),
        ("x = 1 if hand.first else hand.error", "like the other choice"),
        ("x = 1; x = hand.error", "keeps the type"),
        ("x = 0; x += hand.error", r"vec3\(0, 0, 0\)"),
        ("x = hand.error; x.y = 0", r"x = vec3\(x.x, ..., x.z\)"),
        ("x += 1", "make it a State"),
        ("if self.kept: pass", "Compare it"),
        ("if self.kept is None: pass", "first"),
        ("hand.error = hand.velocity", "can only be read"),
        ("hand.velocity = 0", "is a vec3"),
        ("hand.velocity = (0, 0, 0)", r"vec3\(x, y, z\)"),
        ("hand.accelerate(1)", "must be a vec3"),
        ("hand.accelerate = hand.error", "to be called"),
        ("self.gain = 2", "Only a State"),
        ("self.timer = 0", r"timer = lt.State"),
        ("self.past.append(1)", r"\.push"),
        ("clamp_length(hand.velocity, 1)", "not used"),
        ("return hand.error", "step returns nothing"),
        ("print(hand.error)", "run_in_python"),
        ("super().step(hand)", r"Base.step\(self, hand\)"),
        ("import math", "above the law"),
        ("assert self.gain > 0", "low= and high="),
        ("global TABLE", "State"),
    ],
)
def test_an_error_quotes_the_line_and_says_what_to_write(body, advice):
    with pytest.raises(lt.LawError, match=advice) as error:
        law(body)
    assert f"line 16\n    {body}\n" in str(error.value)


def test_an_error_in_a_helper_quotes_the_call_too():
    with pytest.raises(lt.LawError, match=r"(?s)return v.size / 2.*x = halved\(hand.error\)"):
        law("x = halved(hand.error)")
    with pytest.raises(lt.LawError, match="calls itself"):
        law("x = forever(1)")
    with pytest.raises(lt.LawError, match="can reach its end"):
        law("x = self.half()", "def half(self):\n    if self.gain > 1:\n        return 1")


def test_a_variable_must_be_set_on_every_path():
    with pytest.raises(lt.LawError, match="may have no value"):
        law("if hand.first:\n    x = 1\nself.kept = x")
    with pytest.raises(lt.LawError, match="may have no value"):
        law("for v in self.past:\n    x = v\nself.kept = x")
    law("if hand.first:\n    return\nelse:\n    x = 1\nself.kept = x")


@pytest.mark.parametrize(
    ("member", "advice"),
    [
        *(
            (f"{name} = lt.Param(1)", "locotune's own")
            for name in ("values", "rate", "lag", "side")
        ),
        ("_hidden = lt.Param(1)", "locotune's own"),
        ("feed = lt.State(0.0)", "locotune's own"),
        ("gravity = lt.State(0.0)", "locotune's own"),
        ("angular_damping = lt.Param(2)", "write `angular_damping = 2`"),
        ("linear_damping = -1", "from 0"),
        ("x = lt.Param([1, 2])", "one number"),
        ("x = lt.Param(1, usual=(3, 2))", "lower and a higher"),
        ("x = lt.Param(-1, low=0)", "from 0"),
        ("x = lt.State((0, 0, 0))", r"vec3\(0, 0, 0\)"),
        ("x = lt.History(0.0, 65)", "from 1 to 64"),
        ("\n".join(f"p{i} = lt.Param(1)" for i in range(40)), "can have 40"),
    ],
)
def test_declarations_are_checked(member, advice):
    with pytest.raises(ValueError, match=advice):
        law(members=member)


def test_a_law_that_is_too_long_is_refused_when_it_is_made():
    with pytest.raises(lt.LawError, match="instructions, but a law can have 4096"):
        law("for i in range(256):\n  for j in range(9):\n    hand.velocity *= sin(hand.velocity.x)")
    with pytest.raises(lt.LawError, match="too deeply"):
        law("x = " + " + ".join(["hand.dt"] * 900))
    with pytest.raises(lt.LawError, match="too long"):
        law("for i in range(256):\n  for j in range(256):\n    for k in range(256):\n      pass")


def test_a_law_needs_a_step_and_its_source():
    with pytest.raises(lt.LawError, match=r"def step\(self, hand\)"):
        lt.HandLaw()
    with pytest.raises(lt.LawError, match="in a file or a notebook cell"):
        exec("class Law(lt.Filter):\n    def step(self, pose): pass", {"lt": lt})


class Chase(lt.HandLaw):
    """Chase the target."""

    gravity = 0
    gain = lt.Param(30, "1/s", "How fast.", usual=(5, 80), low=0)
    BOOST = 1.0

    def step(self, hand):
        hand.velocity = self.BOOST * self.gain * hand.error


def test_a_law_is_a_model_with_a_bodys_parameters():
    assert set(Chase.parameters) == {*lt.PDHand.parameters, "gain", "mass", "inertia"} - {
        *("frequency", "damping", "rotation_frequency", "rotation_damping")
    }
    assert list(Chase.metrics) == list(lt.PDHand.metrics)
    assert (Chase().gain, Chase(gain=2).gain, Chase().gravity, Chase(gravity=3).gravity) == (
        30,
        2,
        0,
        3,
    )
    assert Chase.usual_ranges() == {"gain": lt.Range(5, 80, log=True)}
    assert "gain : 0 to inf 1/s, default 30\n    How fast." in Chase.__doc__
    assert lt.sweep(Chase(gain=[1, 2]), still())["gain"].attrs["units"] == "1/s"
    with pytest.raises(ValueError, match="gain is -1"):
        Chase(gain=-1)


def test_a_subclass_changes_defaults_constants_and_the_step():
    class Slower(Chase):
        gain = 10
        BOOST = 2

    class Again(Slower):
        def step(self, hand):
            Chase.step(self, hand)
            hand.velocity /= 2

    def error(hand):
        return lt.sweep(hand, waving(seconds=1))["position_rms"].item()

    assert error(Slower()) == pytest.approx(error(Chase(gain=20)), rel=1e-6)
    assert error(Again()) == pytest.approx(error(Chase(gain=10)), rel=1e-6)
    assert Slower.parameters["gain"].unit == "1/s"
    assert Chase().gain == 30


def test_a_cells_law_runs_where_its_source_is_not():
    base = law("hand.velocity = self.gain * hand.error")
    child = type(base)("Child", (base,), {"gain": 7, "__module__": "__main__"})
    blend = law("hand.position *= 0.5", base="Filter")
    drag = class_from("def drag(speed, scale=2.0):\n    return 0.1 / (scale + speed)\n", "drag")
    models = [child(filter=blend()), blend(), lt.SpringClimb(drag=drag)]
    code = (
        "import pickle, sys, locotune as lt; models = pickle.load(sys.stdin.buffer)\n"
        "class Typed(lt.HandLaw):\n    def step(self, hand): pass\n"  # python -c has source too
        "runs = [*map(lt.sweep, models), models[0].run_in_python(lt.Step())]\n"
        "pickle.dump(runs, sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], input=cloudpickle.dumps(models), capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    here = [*map(lt.sweep, models), models[0].run_in_python(lt.Step())]
    assert all(a.identical(b) for a, b in zip(pickle.loads(done.stdout), here, strict=True))


def test_rotations_agree_with_scipy():
    v = vec3(0.3, -2, 1)
    turns = Rotation.random(40, random_state=0)
    for a, b in zip(turns[:20], turns[20:], strict=True):
        p, q = quat(*a.as_quat()), quat(*b.as_quat())
        between = (b * a.inv()).as_rotvec()
        pairs = [
            (p * v, a.apply(tuple(v))),
            (maths.rotation_vector(p * maths.inverse(q)), (a * b.inv()).as_rotvec()),
            (
                maths.from_rotation_vector(vec3(*3 * between)) * v,
                Rotation.from_rotvec(3 * between).apply(tuple(v)),
            ),
            (maths.slerp(p, q, 0.3) * v, (Rotation.from_rotvec(0.3 * between) * a).apply(tuple(v))),
            (maths.euler_angles(p), a.as_euler("YXZ")[[1, 0, 2]]),
            ([maths.angle_between(p, q)], [np.linalg.norm(between)]),
        ]
        for ours, theirs in pairs:
            np.testing.assert_allclose(tuple(ours), theirs, atol=1e-12)
