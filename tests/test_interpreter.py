"""Laws in C, against their own plain Python, the built-in kernels and closed forms."""

import os
import signal
import threading
import time

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import locotune as lt
from cases import TRACKERS, paired, random_hand, still, waving
from locotune import _core, maths
from locotune.maths import clamp_length, length, lerp, sin, vec3
from locotune.models.hands.interpreted import program_of
from random_laws import class_from, random_law

LAWS = int(os.environ.get("LOCOTUNE_RANDOM_LAWS", "18"))  # the slow tier asks for more
SHORT = waving(seconds=1.5, lost=[(0.7, 0.85)])
OPERATIONS = _core.describe_law("hand")[0]


class Chase(lt.HandLaw):
    gain = lt.Param(40, "1/s", usual=(5, 80))
    max_change = lt.Param(2, "m/s")
    strain = lt.State(0.0)

    def step(self, hand):
        self.strain = lerp(self.strain, length(hand.error), 10 * hand.dt)
        if self.strain > 0.5:
            hand.position = hand.target_position
        else:
            hand.velocity += clamp_length(self.gain * hand.error - hand.velocity, self.max_change)
        hand.angular_velocity = self.gain * hand.rotation_error


class Unchanged(lt.Filter):
    def step(self, pose):
        pass


def assert_as_in_python(run, model, motion, atol, **timing):
    plain = model.run_in_python(motion, **timing)
    np.testing.assert_allclose(run["position"], plain["position"], atol=atol, rtol=0)
    side = np.sign((run["rotation"] * plain["rotation"]).sum("quat"))
    np.testing.assert_allclose(run["rotation"] * side, plain["rotation"], atol=atol, rtol=0)


def random_model(seed):
    kind = random_law(seed, lt.Filter if seed % 3 == 2 else lt.HandLaw)
    random = np.random.default_rng(seed)
    values = {"gain": random.random(19), "bias": random.uniform(-1, 1, 19)}
    values["switch"] = random.random(19) < 0.5
    if seed % 3 == 1:
        values |= {
            "rig_velocity_x": random.normal(size=19),
            "feed_forward": random.random(19) < 0.5,
        }
        values |= {"linear_damping": random.random(19), "mass": random.uniform(0.5, 2, 19)}
    model = kind(**{name: paired(column) for name, column in values.items()})
    return model.replace(filter=random_law(seed - 1, lt.Filter)()) if seed % 6 == 3 else model


@pytest.mark.parametrize("seed", range(LAWS))
def test_a_random_law_agrees_with_its_plain_python(backend, seed):
    model, timing = random_model(seed), {"rate": 15, "frame_rate": (None, 22, 11, None)[seed % 4]}
    runs = lt.simulate(model, SHORT, **timing)
    assert not runs["diverged"].any()
    for i in (seed % 18, 18):
        run = runs.isel(set=i)
        assert_as_in_python(run, model.at(run), SHORT, 2e-5, **timing)


@pytest.mark.parametrize("seed", range(3))
def test_a_sets_bits_depend_on_nothing_else(backend, seed):
    """Alone, all of a set's values are common to its tile; and one metric runs one part."""
    model = random_model(seed)
    many = model.replace(**{k: v[np.arange(300) % 19] for k, v in model.given.items()})
    metrics = [name for name in model.metrics if name not in model.input_free]
    whole = lt.sweep(many, SHORT, rate=15, metrics=metrics, threads=1)
    xr.testing.assert_identical(lt.sweep(many, SHORT, rate=15, metrics=metrics, threads=3), whole)
    lazy = lt.sweep(many, SHORT, rate=15, metrics=metrics, chunks=170)
    xr.testing.assert_identical(lazy.compute(), whole)
    last = whole.isel(set=-1)
    for name in ("position_rms", "angle_rms"):
        assert lt.sweep(many.at(last), SHORT, rate=15, metrics=name)[name] == last[name]


@pytest.mark.parametrize("tracker", TRACKERS)
@pytest.mark.parametrize("frame_rate", [None, 72])
def test_a_twin_has_its_kernels_metrics(backend, tracker, frame_rate):
    hand, motion = random_hand(tracker, limits=True, world=True), waving(3, lost=[(2, 2.3)])
    kernel = lt.sweep(hand, motion, rate=90, frame_rate=frame_rate)
    twin = lt.sweep(hand.replace(filter=Unchanged()), motion, rate=90, frame_rate=frame_rate)
    for name in tracker.metrics:
        np.testing.assert_allclose(twin[name], kernel[name], 1e-4, 1e-6, err_msg=name)


@pytest.mark.parametrize("filter", [None, lt.OneEuro(), lt.Smoothing()])
def test_float32_holds_on_a_real_take(shared, filter):
    motion = lt.load(shared / "recordings" / "beatsaber-quest2.bsor").sel(time=slice(60, 72))
    hand = Chase(filter=filter, max_change=5)
    run, plain = lt.simulate(hand, motion, rate=90), hand.run_in_python(motion, rate=90)
    scores = lt.sweep(hand, motion, rate=90)
    np.testing.assert_allclose(run["position"], plain["position"], atol=1e-5)
    for name in ("position", "angle"):
        exact = np.sqrt((plain[f"{name}_error"] ** 2).mean())
        assert scores[f"{name}_rms"].item() == pytest.approx(exact.item(), rel=1e-4)


def test_a_law_of_errors_loses_nothing_far_from_the_origin():
    near = waving(seconds=2)
    far = near.assign(position=near["position"] + 5000)
    runs = [lt.sweep(Chase(), motion, rate=90)["position_rms"].item() for motion in (near, far)]
    assert runs[1] == pytest.approx(runs[0], rel=1e-6)


@pytest.mark.parametrize(
    ("call", "inputs"),
    [
        ("exp(x)", np.r_[np.linspace(-80, 2, 300), -200, -np.inf]),
        ("log(x)", np.geomspace(1e-30, 1e30, 300)),
        ("sin(x)", np.linspace(-300, 300, 301)),
        ("cos(x)", np.linspace(-300, 300, 301)),
        ("atan2(sin(x), cos(x))", np.linspace(-3.14, 3.14, 301)),
        ("atan2(x, 0)", np.array([-2.0, 0, 3])),
        ("(-2) ** x + 0 ** abs(x)", np.arange(-3.0, 4)),
        ("x % -0.75 + floor(x)", np.arange(-9, 9) / 4),
    ],
)
def test_functions_are_good_to_float32(backend, call, inputs):
    source = (
        "import locotune as lt\nfrom locotune.maths import *\nclass Shown(lt.Filter):\n"
        "    x = lt.Param(0)\n    def step(self, pose):\n"
        f"        x = self.x\n        pose.position = vec3({call}, 0, 0)\n"
    )
    inputs = inputs.astype(np.float32).astype(float)
    run = lt.simulate(class_from(source, "Shown")(x=inputs), still(0.1))
    exact = [eval(call, vars(maths) | {"x": x}) for x in inputs.tolist()]
    least = 1e-37 if call == "exp(x)" else 3e-7
    np.testing.assert_allclose(run["position"][:, 0, 0], exact, rtol=4e-7, atol=least)


def test_a_history_delays_and_forgets(backend):
    class Delay(lt.Filter):
        frames = lt.Param(0)
        past = lt.History(vec3(0, 0, 0), 5)

        def step(self, pose):
            self.past.push(pose.position)
            pose.position = self.past[min(self.frames, len(self.past) - 1)]

    run = lt.simulate(Delay(frames=[0, 2.5, 9]), SHORT, rate=20)
    target, tracked = run["target_position"].values, run["tracked"].values
    rows = np.arange(len(tracked))
    starts = np.maximum.accumulate(np.where(tracked, 0, rows + 1))
    for delayed, frames in zip(run["position"].values, (0, 2, 4), strict=True):
        expected = target[np.maximum(rows - frames, starts)[tracked]]
        np.testing.assert_allclose(delayed[tracked], expected, atol=3e-7)


def test_overshoot_and_settling_have_their_closed_forms(backend):
    """A step multiplies the error by 1 - gain / rate."""
    run = lt.sweep(Chase(gain=[25, 75], max_change=np.inf), still(), rate=50)
    np.testing.assert_allclose(run["overshoot"], [0, 0.5], atol=1e-6)
    np.testing.assert_allclose(run["settling_time"], np.ceil(np.log(0.02) / np.log(0.5)) / 50)


def test_a_law_that_runs_away_or_divides_by_zero_is_marked(backend):
    class Rash(lt.HandLaw):
        time = lt.Param(1, "s")

        def step(self, hand):
            hand.velocity = hand.error / self.time

    for metrics in ("position_rms", "overshoot"):
        run = lt.sweep(Rash(time=[0.1, 0.005, 0]), waving(2), metrics=metrics)
        assert run["diverged"].values.tolist() == [False, True, True]


def test_parameters_run_only_for_the_parts_that_they_affect():
    class Apart(lt.HandLaw):
        gain, turn_gain, most, unused = lt.Param(9), lt.Param(9), lt.Param(1), lt.Param(0)

        def step(self, hand):
            hand.velocity = clamp_length(self.gain * hand.error, self.most)
            hand.angular_velocity = self.turn_gain * hand.rotation_error

    class Tied(Apart):
        def step(self, hand):
            Apart.step(self, hand)
            if length(hand.rotation_error) > 0.2:
                hand.velocity *= 0.5

    for kind, expected in ((Apart, [1, 2, 1]), (Tied, [3, 3, 3])):
        assert [
            p.parts for p in kind().stepper.parameters if p.name in ("gain", "turn_gain", "most")
        ] == expected
        hand = kind(gain=[5, 20], turn_gain=[3, 30], unused=[0, 1])
        grid = lt.sweep(hand, SHORT)
        assert (grid["position_rms"].std("turn_gain") > 0).all() == (kind is Tied)
        one = grid.isel(gain=1, turn_gain=0, unused=1)
        assert all(lt.sweep(hand.at(one), SHORT)[name] == one[name] for name in kind.metrics)
        assert 0 < one["capped"] < 1
        assert lt.simulate(hand, SHORT).sizes["unused"] == 2


def run_rows(rows, monkeypatch):
    hand = Chase(gain=[1, 2])
    tables = type(hand.feed(SHORT)).tables
    monkeypatch.setattr(type(hand.feed(SHORT)), "tables", lambda *a: tables(*a) | {"law": rows})
    return lt.sweep(hand, SHORT, rate=10, metrics=["position_rms", "angle_rms", "capped"])


def row(stage, operation, width=1, result=0, *operands):
    return [stage, 3, OPERATIONS.index(operation), width, result, *operands, 0, 0, 0, 0][:9]


ONE = row(0, "CONSTANT")


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ([[3, 3, len(OPERATIONS), 1, 0, 0, 0, 0, 0]], "is no operation"),
        ([ONE, row(3, "COPY", 5, 1)], "is no operation"),
        ([ONE, row(3, "SQRT", 2, 1)], "is no operation"),
        ([row(3, "COPY")], "has not been written"),
        ([ONE, row(3, "COPY", 2, 1)], "has not been written"),
        ([ONE, row(3, "COPY", 1, 1, 1)], "has not been written"),
        ([ONE, row(3, "COPY", 1, 1, -4)], "has not been written"),
        ([ONE, row(3, "COPY", 1, 1, 1 << 40)], "has not been written"),
        ([ONE, row(3, "COPY", 1, 1024)], "beyond the registers"),
        ([ONE, row(3, "COPY", 1, -1)], "beyond the registers"),
        ([ONE, row(3, "PACK", 4, 1), row(3, "SHORTEN", 4, 2, 0, 4, 0)], "beyond the registers"),
        ([ONE, row(3, "COPY")], "holds something else"),
        ([ONE, row(3, "COPY", 1, 1), row(3, "PACK", 4, 1)], "holds something else"),
        ([row(0, "INPUT", 1, 0, 99)], "names no input"),
        ([row(0, "INPUT", 4, 0, 0)], "names no input"),
        ([row(0, "PARAMETER", 1, 0, 96)], "names no parameter"),
        ([ONE, row(4, "OUTPUT", 1, 0)], "names no output"),
        ([ONE, row(4, "OUTPUT", 1, 99)], "names no output"),
        ([ONE, row(3, "COPY", 1, 1), row(1, "COPY", 1, 1)], "wrong stage"),
        ([row(3, "CONSTANT")], "wrong stage"),
        ([ONE, row(5, "COPY", 1, 1)], "wrong stage"),
        ([ONE, *[row(3, "COPY", 1, 1)] * 4096], "4096 of .* is one too many"),
        ([ONE, *(row(2, "PACK", 4, i + 1) for i in range(257))], "too much state"),
    ],
)
def test_a_malformed_program_is_refused(rows, fault, monkeypatch):
    rows = np.array(rows, np.int64)
    with pytest.raises(ValueError, match=fault):
        _core.check_law("hand", rows, 50)
    with pytest.raises(ValueError, match=fault):
        run_rows(rows, monkeypatch)


@given(st.data())
def test_a_damaged_program_is_refused_or_runs_safely(data):
    rows = program_of(random_law(0).law).rows.copy()
    numbers = st.integers(-2, 60) | st.integers(-(2**63), 2**63 - 1)
    for _ in range(data.draw(st.integers(1, 3))):
        rows.flat[data.draw(st.integers(0, rows.size - 1))] = data.draw(numbers)
    with pytest.MonkeyPatch.context() as patch:
        try:
            _core.check_law("hand", rows, len(Chase().stepper.parameters))
        except ValueError:
            with pytest.raises(ValueError, match="of its program"):
                run_rows(rows, patch)
        else:
            assert run_rows(rows, patch).sizes == {"gain": 2}


def test_ctrl_c_stops_a_long_law():
    class Slow(lt.Filter):
        gain = lt.Param(1)
        x = lt.State(0.0)

        def step(self, pose):
            for _ in range(250):
                self.x = sin(sin(sin(sin(self.x + self.gain))))
            pose.position.x = self.x

    # Minutes of work, and all of it in the filter's ticks between a few physics steps.
    hand = lt.PDHand(filter=Slow(gain=np.linspace(0, 1, 512)))
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    started = time.process_time()
    with pytest.raises(KeyboardInterrupt):  # noqa: PT012
        timer.start()
        lt.sweep(hand, still(4), rate=1, frame_rate=1e5, progress=False)
    assert time.process_time() - started < 10


def test_half_a_drive_is_no_drive(monkeypatch):
    pull = [name for name, _, _ in _core.describe_law("hand")[2]].index("pull")
    rows = np.array([ONE, row(1, "PACK", 3, 1), row(4, "OUTPUT", 3, pull, 4)], np.int64)
    assert not run_rows(rows, monkeypatch)["diverged"].any()
