"""What derives from a law: the built-in hands' twins, linear forms and printed scripts.

tests/slow/test_unity_laws.py compiles and runs the C#.
"""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import locotune as lt
from awkward_laws import Awkward, Blend
from cases import TRACKERS, random_hand, waving
from locotune import toolkits
from locotune.laws import arrays
from locotune.laws.plain import PlainPose, Running
from locotune.maths import cross, length, lerp, normalized, quat, sqrt, vec3
from random_laws import random_law


class Untouched(lt.Filter):
    def step(self, pose):
        pose.position = pose.position


@pytest.mark.parametrize("tracker", TRACKERS)
def test_a_twin_in_the_language_equals_its_kernel(tracker):
    """Behind a filter, a built-in hand runs as its twin."""
    hand, motion = random_hand(tracker, limits=True, world=True), waving(3, lost=[(1, 1.2)])
    kernel, twin = (
        lt.simulate(h, motion, rate=72, metrics=list(tracker.metrics))
        for h in (hand, hand.replace(filter=Untouched()))
    )
    assert_allclose(twin.position, kernel.position, atol=2e-5)
    assert_allclose(twin.rotation, kernel.rotation, atol=2e-5)
    for name in tracker.metrics:
        assert_allclose(twin[name], kernel[name], rtol=2e-3, atol=1e-5, err_msg=name)


@pytest.mark.parametrize("seed", range(12))
def test_a_law_runs_on_arrays_as_it_does_in_python(seed):
    kind, gains = random_law(seed, lt.Filter), np.linspace(0, 1, 5)
    values = kind().values | {"gain": gains, "switch": np.arange(5) % 2}
    each = [Running(kind, kind(gain=g, switch=i % 2).values) for i, g in enumerate(gains)]
    memory, random = arrays.first_memory(kind.law), np.random.default_rng(seed)
    for step in range(6):
        given = vec3(*random.normal(size=3) / 2), normalized(quat(*random.normal(size=3), 3))
        together = arrays.Argument(
            dt=0.02, first=not step, position=tuple(given[0]), rotation=tuple(given[1])
        )
        memory = arrays.step(kind.law, values, memory, together)
        found = np.broadcast_arrays(*together.read("position"), *together.read("rotation"), gains)
        for index, one in enumerate(each):
            one.step(pose := PlainPose(0.02, *given, first=not step))
            assert_allclose(np.array(found)[:7, index], [*pose.position, *pose.rotation], atol=1e-9)


class Guarded(lt.HandLaw):
    """A PD that does nothing within a dead zone, and takes lengths and directions apart."""

    dead_zone = lt.Param(0)
    strain = lt.State(0.0)

    def step(self, hand):
        self.strain = lerp(self.strain, length(hand.error), 0.01)
        if length(hand.error) > self.dead_zone:
            pull = normalized(hand.error) * min(300 * length(hand.error), 50) * (1 + self.strain)
            hand.add_force(hand.mass * (pull - 20 * hand.velocity))


class Late(lt.HandLaw):
    """Acts on the mean of old errors."""

    gain = lt.Param(10)
    errors = lt.History(vec3(0, 0, 0), 12)

    def step(self, hand):
        self.errors.push(hand.error)
        hand.velocity = vec3(0, 0, 0)
        for error in self.errors:
            hand.velocity += self.gain * error / len(self.errors)


class Placed(lt.HandLaw):
    def step(self, hand):
        hand.position = lerp(hand.position, hand.target_position, 0.25)


class Uneven(lt.HandLaw):
    upward = lt.Param(10)
    swirl = lt.Param(0)

    def step(self, hand):
        hand.velocity = vec3(10, self.upward, 10) * hand.error
        hand.velocity += cross(vec3(0, self.swirl, 0), hand.error)


class Rough(lt.HandLaw):
    kind = lt.Param(0)

    def step(self, hand):
        if self.kind == 0:
            hand.accelerate(5 * normalized(hand.error) - 9 * hand.velocity)
        elif self.kind == 1:
            hand.velocity = normalized(hand.error) * sqrt(length(hand.error))
        else:
            hand.accelerate(100 * hand.error - normalized(hand.velocity))


@pytest.mark.parametrize(
    "model",
    [
        Late(gravity=0),
        Placed(gravity=0),
        Blend(),
        lt.PIDHand(filter=Blend(time=0.03), gravity=0),
        lt.PDHand(filter=lt.OneEuro(beta=0.01), gravity=0),
        toolkits.GodotXRKitHand(ki_linear=900, kd_linear=30),
        toolkits.UltraleapPalm(grasping_weight=4),
        toolkits.XRIHand(velocity_damping=0.5, filter=toolkits.XRISmoothing()),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_laws_linear_step_response_is_the_steppers(model):
    run = lt.simulate(model, lt.Step(distance=0.01, start=1, duration=1.5), rate=50)
    moved = (run.position.values[50:, 0] - run.position.values[0, 0]) / 0.01
    assert_allclose(lt.linearize(model).step_response(0.5), moved, atol=1e-3)


@pytest.mark.parametrize("dead_zone", [0, 1e-6, 1e-3])
def test_guards_and_second_powers_leave_the_linear_part(dead_zone):
    same = lt.PIDHand(kp=300, ki=0, kd=20, filter_time=0, derivative_on_measurement=True)
    found, wanted = lt.linearize(Guarded(dead_zone=dead_zone, mass=3)), lt.linearize(same)
    assert_allclose(found.poles, wanted.poles, rtol=1e-3)
    assert found.phase_margin == pytest.approx(wanted.phase_margin, rel=1e-3)


def test_closed_forms_of_users_laws():
    assert_allclose(lt.linearize(Placed()).poles, [0.75])
    assert lt.linearize(Placed()).gain_margin == pytest.approx(8)
    assert lt.linearize(Blend(time=0.06)).spectral_radius == pytest.approx(0.75)
    over_time = lt.stability(lt.VelocityHand(filter=Blend(time=[0.02, 0.06])))
    assert_allclose(over_time.spectral_radius.sel(filter_time=[0.02, 0.06]), [0.5, 0.75])
    # The least stable axis counts, and axes that drive each other count together.
    assert_allclose(lt.stability(Uneven(upward=[5, 50, 125])).spectral_radius, [0.9, 0.8, 1.5])
    assert lt.linearize(Uneven(swirl=40)).spectral_radius == pytest.approx(abs(0.8 + 0.8j))


def test_a_limit_is_left_out_at_every_gain():
    gain, rate = np.arange(5, 300, 5.0), np.arange(30, 145, 2.0)
    found = lt.stability(toolkits.SteamVRHand(velocity_magic=100 * gain), rate=rate)
    assert_allclose(found.spectral_radius, abs(1 - 100 * gain[:, None] / rate**2), atol=1e-7)


def test_a_delay_is_unstable_where_the_stepper_runs_away():
    hand = Late(gain=[5, 15, 25, 60], gravity=0)
    strayed = lt.sweep(hand, lt.Step(duration=30), metrics="position_max").position_max
    assert list(lt.stability(hand).stable) == list(strayed < 0.2) == [True, True, False, False]
    assert "unstable_position" in lt.check(Late(gain=60), lt.Reach())


@pytest.mark.parametrize("kind", range(3))
def test_a_law_that_is_not_linear_at_rest_is_refused(kind):
    with pytest.raises(TypeError, match="Rough is not linear"):
        lt.linearize(Rough(kind=kind))
    assert "unstable_position" not in lt.check(Rough(kind=kind), lt.Reach())


def script_of(model, tmp_path):
    lt.export.unity(model, tmp_path / "Script.cs", overwrite=True)
    return (tmp_path / "Script.cs").read_text("utf-8")


def test_a_script_reads_as_its_law_does(tmp_path):
    script = script_of(Guarded(dead_zone=0.25), tmp_path)
    for line in (
        "// A PD that does nothing within a dead zone, and takes lengths and directions apart.",
        "public float deadZone = 0.25f;",
        "strain = Mathf.LerpUnclamped(strain, hand.error.magnitude, 0.01f);",
        "hand.AddForce(hand.mass * (pull - 20f * hand.velocity));",
    ):
        assert line in map(str.strip, script.splitlines())
    assert "mass" not in script_of(Placed(), tmp_path)


RELEASED_FIELDS = {
    lt.PDHand: "frequency damping rotationFrequency rotationDamping",
    lt.PIDHand: """kp ki kd filterTime maxAcceleration rotationKp rotationKi rotationKd
        rotationFilterTime maxAngularAcceleration antiWindup derivativeOnMeasurement""",
    lt.StablePDHand: "kp kd rotationKp rotationKd",
    lt.VelocityHand: """scale damping maxVelocityChange rotationScale rotationDamping
        maxAngularVelocityChange""",
    lt.JointHand: """stiffness damping maxForce mass rotationStiffness rotationDamping maxTorque
        inertia accelerationDrive""",
}


@pytest.mark.parametrize("tracker", RELEASED_FIELDS)
def test_a_built_in_script_keeps_the_members_that_scenes_have_saved(tracker, tmp_path):
    shared = "gravity linearDamping angularDamping maxAngularVelocity feedForward interpolation"
    found = re.findall(r"\n    public \w+ (\w+)", script_of(tracker(), tmp_path))
    assert set(found) >= set(f"target rig Restart {RELEASED_FIELDS[tracker]} {shared}".split())


def test_a_users_text_stays_text_and_a_name_keeps_its_own_field(tmp_path):
    script = script_of(Awkward(filter=Blend()), tmp_path)
    assert all(line.isprintable() for line in script.split("\n"))
    code = re.sub(r'"(?:\\.|[^"\\\n])*"|//.*', "", script)
    assert not re.search(r"Evil|int [abcd];|void (Reset|OnEnable)\b", code)
    fields = dict(re.findall(r"\n    public \w+ (\S+) = (.*);", code))
    wanted = {"@event": "20f", "body2": "0.9f", "maxSpeed": "3f", "maxSpeed2": "4f"}
    wanted |= {"linearDamping": "0f", "linearDamping2": "0.1f", "pushZ": "0.2f"}
    assert wanted.items() <= fields.items()
