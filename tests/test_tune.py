"""`Range`, `tune`, `pareto`, `sample` and `sensitivity`."""

import pickle

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import locotune as lt
from cases import waving
from locotune import Range
from locotune.analysis import search
from locotune.core.model import MODELS
from locotune.maths import quat, slerp

MOTION = waving(seconds=2)
HAND = lt.PDHand(frequency=Range(5, 200, log=True), damping=Range(0.2, 3))
CALM = {"overshoot": (None, 0.002)}
BRIEF = lt.Step(duration=0.02)
JUMP = lt.controls.Timeline(jump=[(0.1, 2)], duration=1.5)
# A rig's velocity can be anything, so these serve as plain variables of a function.
XYZ = lt.PDHand(**{f"rig_velocity_{axis}": Range(-np.pi, np.pi) for axis in "xyz"})


@given(st.floats(1e-3, 1e3), st.floats(1.001, 1e3), st.booleans(), st.floats(0, 1))
def test_a_range_maps_shares_to_values_and_back(low, ratio, log, share):
    span = Range(low, low * ratio, log=log)
    assert span.at([0, 1]).tolist() == [low, low * ratio]
    assert span.at(0.5) == pytest.approx(low * (ratio**0.5 if log else (1 + ratio) / 2))
    assert span.share(span.at(share)) == pytest.approx(share, abs=1e-9)


def test_a_model_with_ranges_is_a_value():
    assert pickle.loads(pickle.dumps(HAND)) == HAND != HAND.replace(damping=[0.2, 3])
    assert hash(HAND.replace()) == hash(HAND)
    assert repr(HAND) == "PDHand(frequency=Range(5, 200, log=True), damping=Range(0.2, 3))"


def test_the_answer_is_what_a_sweep_of_it_gives():
    best = lt.tune(HAND, MOTION, minimize="position_rms", subject_to=CALM, rate=[50, 90])
    again = lt.sweep(best.model, MOTION, rate=[50, 90])
    xr.testing.assert_identical(best.metrics, again)
    xr.testing.assert_equal(best.before, lt.sweep(lt.PDHand(), MOTION, rate=[50, 90]))
    assert best.value == again.position_rms.max() == best.trials.value[best.trials.feasible].min()
    assert 0.0019 < again.overshoot.max() <= 0.002
    assert (best.feasible, best.on_bounds, best.model.frequency) == (
        True,
        {"frequency": "high"},
        200,
    )
    assert "frequency sits on the high bound" in str(best)


def test_it_repeats_by_seed_whatever_the_threads():
    first, same, other = (
        lt.tune(HAND, MOTION, minimize="jitter", evaluations=300, seed=seed, threads=threads)
        for seed, threads in ((3, 1), (3, 2), (4, 1))
    )
    xr.testing.assert_identical(first.trials, same.trials)
    assert not first.trials.equals(other.trials)
    assert first.evaluations <= 300


@pytest.mark.parametrize("brood", [1, 3])
def test_evolution_follows_a_bent_valley_and_keeps_to_its_budget(brood):
    def rosenbrock(points):  # least at (0.75, 0.75)
        x, y = 4 * points.T - 2
        return 1 + (1 - x) ** 2 + 100 * (y - x**2) ** 2

    def evolved(evaluations):
        random = np.random.default_rng(0)
        return search.evolve(rosenbrock, np.zeros(2), evaluations, 128, random, brood=brood)

    found, cut_short = evolved(10_000), evolved(1300)
    assert found.converged
    assert found.point == pytest.approx([0.75, 0.75], abs=1e-3)
    assert not cut_short.converged
    assert 1000 < len(cut_short.points) == cut_short.evaluations <= 1300


@pytest.mark.parametrize("model", MODELS.values())
def test_every_model_can_be_searched(model):
    space = model(**model.usual_ranges())
    metric = next(iter(model.metrics))
    best = lt.tune(space, minimize=metric, evaluations=64)
    assert best.value == lt.sweep(best.model)[metric]
    assert abs(best.value) == abs(best.trials.value.min())


def test_worst_and_mean_have_their_own_optima():
    def distance(r):
        return (r.rig_velocity_x - r.rate / 50) ** 2

    space = lt.PDHand(rig_velocity_x=Range(0, 5))
    for over, expected in ("worst", 2.5), ("mean", 2):
        best = lt.tune(space, BRIEF, minimize=distance, rate=[50, 51, 199, 200, 50, 50], over=over)
        assert best.model.rig_velocity_x == pytest.approx(expected, abs=0.02)
    best = lt.tune(space, BRIEF, maximize=lambda r: -distance(r), rate=[50, 200])
    assert best.value == pytest.approx(-2.25, rel=1e-3)


def test_a_target_is_met():
    jumper = lt.WallJumper(scene=lt.terrain.Flat(), jump_height=Range(1, 8))
    best = lt.tune(jumper, JUMP, target={"apex": 1.75117})  # the closed form for a height of 3
    assert best.model.jump_height == pytest.approx(3, rel=1e-4)
    assert (best.value < 1e-5, best.notes) == (True, [])
    assert "not reached" in str(lt.tune(jumper, JUMP, target={"apex": 50}, evaluations=200))

    wanted = lt.sweep(lt.PDHand(frequency=12, damping=0.6), MOTION)
    best = lt.tune(HAND, MOTION, target={k: wanted[k] for k in ("lag", "overshoot")})
    assert best.parameters == pytest.approx({"frequency": 12, "damping": 0.6}, rel=1e-3)


def test_ranges_in_a_scene_a_curve_and_an_input():
    climber = lt.SpringClimb(
        scene=lt.scenes.Scene(floor=lt.shapes.Plane(friction=Range(0.1, 1))),
        drag=lt.PiecewiseDrag([(0, Range(0.02, 0.1)), (2, 0.03)]),
    )
    push = lt.gestures.PushOff(depth=Range(0.1, 0.4), duration=1.5)
    best = lt.tune(climber, push, maximize="apex", evaluations=100)
    assert list(best.parameters) == ["scene_floor_friction", "drag_value_0", "input_depth"]
    assert best.input.depth == best.parameters["input_depth"] > 0.35
    assert lt.sweep(best.model, best.input).apex == best.value == best.trials.value.max()

    hold = lt.controls.Timeline(jump=[(0.1, Range(0, 1))], duration=1)
    best = lt.tune(lt.WallJumper(), hold, target={"apex": 1.4}, evaluations=100)
    assert lt.sweep(best.model, best.input).apex == pytest.approx(1.4, abs=0.05)

    reflex = lt.controls.Reactive(wall_delay=Range(0, 0.5))
    best = lt.tune(lt.WallJumper(), reflex, maximize="apex", evaluations=100)
    assert lt.sweep(best.model, best.input).apex == best.value


def test_whole_numbers_and_switches_stay_so():
    climber = lt.GorillaClimb(velocity_history=Range(1, 4), continuous_collision=Range(0, 1))
    drawn = lt.sample(climber, count=64, metrics="apex")
    assert np.bincount(drawn.velocity_history).tolist() == [0, 16, 16, 16, 16]
    assert drawn.continuous_collision.sum() == 32
    best = lt.tune(climber, maximize="apex", evaluations=64)
    assert (type(best.model.velocity_history), best.value) == (int, drawn.apex.max())


def test_several_motions_and_one_held_out():
    slow, fast = lt.Sine(duration=1), lt.Sine(frequency=4, duration=1)
    limit = {"position_rms": (None, 0.02)}
    options = {"minimize": "frequency", "subject_to": limit, "evaluations": 2000}
    both = lt.tune(HAND, {"slow": slow, "fast": fast}, **options)
    assert both.metrics.position_rms.sel(motion="fast") == pytest.approx(0.02, rel=0.02)
    one = lt.tune(HAND, slow, held_out=[fast], **options)
    assert one.held_out.position_rms.item() == lt.sweep(one.model, fast).position_rms > 0.02
    assert "On the motions held out it has position_rms" in " ".join(one.notes)
    scored = lt.tune(HAND, slow, minimize="lag", held_out=fast, evaluations=50)
    assert scored.held_out_value == lt.sweep(scored.model, fast).lag


def test_nothing_feasible_gives_the_nearest_miss():
    with pytest.warns(lt.InfeasibleWarning, match="nearest miss has position_rms = 0.004"):
        best = lt.tune(HAND, MOTION, minimize="effort", subject_to={"position_rms": (None, 1e-3)})
    assert not best.feasible
    assert best.parameters == {"frequency": 200, "damping": 0.2}


def test_a_diverged_set_never_wins():
    # The function is blind to divergence, which sets in at 3 kp h^2 = 4 + 2 kd h, first at 50 Hz.
    hand = lt.StablePDHand(kp=Range(100, 1e6, log=True))
    edge, safe = (
        lt.tune(hand, BRIEF, maximize="kp", rate=[90, 50], robust=r) for r in (False, True)
    )
    assert 0.999 < edge.value / (16 * 2500 / 3) < 1
    assert "some sets within 0.3% of it diverge" in " ".join(edge.notes)
    assert 0.99 < safe.value / (16 * 2500 / 3) < 1 / 1.003
    with pytest.raises(ValueError, match="diverged"):
        lt.tune(lt.StablePDHand(kp=Range(1e5, 1e6)), BRIEF, minimize="lag", evaluations=100)


def test_an_explosion_that_wins_is_no_answer():
    climber = lt.SpringClimb(scene=lt.scenes.Wall(), drag=lt.ConstantDrag(value=Range(0.01, 1)))
    best = lt.tune(climber, maximize="launch_speed", evaluations=200, robust=False)
    assert (best.value > 50, best.failure, "explosion" in best.notes[0]) == (True, "explodes", True)
    calm = lt.tune(
        climber, maximize="launch_speed", evaluations=200, subject_to={"peak_speed": (0, 9)}
    )
    assert (calm.value < 9, calm.failure) == (True, None)


def test_a_narrow_prize_on_a_plateau_is_found():
    def prize(r):
        return (abs(r.rig_velocity_x - 1) < 0.15) & (abs(r.rig_velocity_y + 2) < 0.15)

    assert lt.tune(XYZ, BRIEF, maximize=prize, metrics=[]).value == 1
    assert "same for every set" in str(lt.tune(HAND, BRIEF, minimize="capped", evaluations=99))


def test_an_error_in_a_late_generation_is_the_users_own():
    calls = []

    def failing(r):
        calls.append(1)
        if len(calls) == 3:
            raise ValueError("mine")
        return r.lag

    with pytest.raises(ValueError, match="mine"):
        lt.tune(HAND, MOTION, minimize=failing)


def test_rotation_overshoot_is_that_of_a_real_turn():
    hand = lt.JointHand(rotation_damping=[0.3, 1], angular_damping=2)
    turn = lt.simulate(hand, lt.Step(angle=10, duration=2), rate=90).rotation.sel(quat="y")
    expected = np.degrees(2 * np.arcsin(turn.max("time"))) / 10 - 1
    np.testing.assert_allclose(lt.rotation_overshoot(lt.sweep(hand, rate=90)), expected, atol=1e-4)


@pytest.mark.parametrize("holds", [None, lt.Held(centre_z=0)])
def test_rotation_overshoot_follows_godots_step(holds):
    gains = {"rotation_kp": [1000, 2000], "rotation_kd": 5, "rotation_ki": 0}
    hand = lt.PIDHand(**gains, angular_damping=20, gravity=0, engine="godot", holds=holds)
    turn = lt.simulate(hand, lt.Step(distance=0, angle=10, duration=2), rate=60).rotation
    expected = np.degrees(2 * np.arcsin(turn.sel(quat="y").max("time"))) / 10 - 1
    np.testing.assert_allclose(lt.rotation_overshoot(lt.sweep(hand, rate=60)), expected, atol=1e-3)


class Trailing(lt.Filter):
    """Counts frames, and so depends on the frame rate."""

    time = lt.Param(0.1, "1", low=0, high=1)  # as filter_time, a PIDHand has that name too
    rotation = lt.State(quat(0, 0, 0, 1))

    def step(self, pose):
        self.rotation = slerp(self.rotation, pose.rotation, 1 if pose.first else self.time)
        pose.rotation = self.rotation


RINGING = {"rotation_kp": 900, "rotation_kd": 20, "rotation_ki": 0}


@pytest.mark.parametrize(
    ("hand", "timing"),
    [
        (lt.JointHand(rotation_damping=0.3, max_force=[1, np.inf]), {}),
        (lt.JointHand(rotation_damping=1, max_torque=[0.1, 2, np.inf]), {}),
        (lt.JointHand(rotation_damping=0.3, max_angular_velocity=[1, np.inf]), {}),
        (lt.PIDHand(**RINGING, max_acceleration=3, max_angular_acceleration=[5, 50]), {}),
        (lt.VelocityHand(rotation_damping=0.2, max_angular_velocity_change=[0.3, 5]), {}),
        (lt.PDHand(rotation_damping=0.2, filter=lt.OneEuro(rotation_beta=[0, 20])), {}),
        (lt.PIDHand(**RINGING, filter=Trailing(time=[0.1, 0.5])), {"frame_rate": 180}),
    ],
)
def test_rotation_overshoot_has_the_hands_filter_and_its_limits_on_rotation(hand, timing):
    (name,) = (result := lt.sweep(hand, lt.Step(), rate=90, **timing)).diverged.dims
    step, expected = lt.Step(distance=0, angle=10, duration=2), []
    for value in result[name].values:
        turn = hand.with_values({name: value}).run_in_python(step, rate=90, **timing).rotation
        expected.append(max(np.degrees(2 * np.arcsin(turn.sel(quat="y").max())) / 10 - 1, 0))
    np.testing.assert_allclose(lt.rotation_overshoot(result), expected, atol=1e-3)


def test_rotation_overshoot_refuses_a_filter():
    with pytest.raises(TypeError, match="sweep of a hand"):
        lt.rotation_overshoot(lt.sweep(lt.Smoothing(), lt.Step()))


def test_a_known_front():
    """Between two bowls, the front is the line that joins their centres."""
    bowls = {
        "near": lambda r: r.rig_velocity_x**2 + r.rig_velocity_y**2,
        "far": lambda r: (r.rig_velocity_x - 2) ** 2 + r.rig_velocity_y**2,
    }
    space = XYZ.replace(rig_velocity_z=0)
    front = lt.pareto(space, BRIEF, minimize=bowls, metrics=[], population=32, evaluations=1500)
    np.testing.assert_allclose(front.near**0.5 + front.far**0.5, 2, atol=0.12)
    assert front.near[0] < 0.01
    assert front.far[-1] < 0.01
    assert (np.diff(front.near) > 0).all()
    assert (np.diff(front.far) < 0).all()


def test_a_front_is_feasible_stable_and_repeatable():
    space = lt.StablePDHand(kp=Range(100, 1e5, log=True), kd=Range(10, 500))
    options = {"minimize": "lag", "maximize": "kd", "subject_to": CALM, "evaluations": 400}
    front, again = (lt.pareto(space, MOTION, population=16, **options) for _ in range(2))
    xr.testing.assert_identical(front, again)
    for i in range(front.sizes["set"]):
        result = lt.sweep(space.at(front.isel(set=i)), MOTION)
        assert (result.lag, result.overshoot <= 0.002) == (front.lag[i], True)
    with pytest.warns(lt.InfeasibleWarning, match="nearest miss"):
        miss = lt.pareto(space, MOTION, **options | {"subject_to": {"jitter": (None, -1)}})
    assert miss.feasible.values.tolist() == [False]


def test_a_sample_is_even_and_is_a_sweep():
    drawn = lt.sample(HAND, MOTION, count=64, rate=[50, 90], seed=2)
    cells = np.floor(8 * HAND.frequency.share(drawn.frequency)) * 8
    assert len(set(cells + np.floor(8 * HAND.damping.share(drawn.damping)))) == 64
    point = drawn.isel(set=5, rate=1)
    assert lt.sweep(HAND.at(point), MOTION, rate=90).lag == point.lag
    lazy = lt.sample(HAND, MOTION, count=64, rate=[50, 90], seed=2, chunks={"set": 10})
    xr.testing.assert_identical(lazy.compute(), drawn)


def test_sobol_indices_of_the_ishigami_function():
    a, b = 7, 0.1

    def ishigami(r):
        x, y, z = (r[f"rig_velocity_{axis}"] for axis in "xyz")
        return np.sin(x) + a * np.sin(y) ** 2 + b * z**4 * np.sin(x)

    of_x, of_y, of_xz = (1 + b * np.pi**4 / 5) ** 2 / 2, a**2 / 8, 8 * b**2 * np.pi**8 / 225
    variance = of_x + of_y + of_xz
    exact = {"first_order": [of_x, of_y, 0], "total_order": [of_x + of_xz, of_y, of_xz]}
    found = lt.sensitivity(XYZ, BRIEF, metrics=ishigami, count=4096).sel(metric="ishigami")
    assert found["std"] == pytest.approx(variance**0.5, rel=0.01)
    for name, shares in exact.items():
        expected = np.divide(shares, variance)
        np.testing.assert_allclose(found[name], expected, atol=0.01)
        assert ((found[f"{name}_low"] < expected) & (expected < found[f"{name}_high"])).all()
        assert (found[f"{name}_high"] - found[f"{name}_low"] < 0.12).all()


def test_sensitivity_keeps_conditions_and_tells_of_divergence():
    space = HAND.replace(rotation_frequency=Range(5, 50))
    options = {"metrics": ["lag", "angle_rms", "capped"], "count": 64, "rate": [50, 90]}
    found = lt.sensitivity(space, MOTION, **options)
    xr.testing.assert_identical(found, lt.sensitivity(space, MOTION, **options))
    assert (found.total_order > 0).all("rate").values.tolist() == [[1, 1, 0], [0, 0, 1], [0, 0, 0]]

    alone = lt.sensitivity(HAND.replace(frequency=50), MOTION, metrics="lag", count=256)
    assert alone.first_order.item() == pytest.approx(1, abs=0.02)

    wild = lt.StablePDHand(kp=Range(1e3, 3e4), gravity=Range(0, 10))
    with pytest.warns(UserWarning, match="of the sets diverged"):
        assert np.isfinite(lt.sensitivity(wild, MOTION, metrics="lag", count=64).total_order).all()
    blame = lt.sensitivity(wild, MOTION, metrics="diverged", count=256).total_order
    np.testing.assert_allclose(blame, [[1, 0]], atol=0.05)


def test_answers_show_in_a_notebook_and_text_stays_text():
    def score(r):
        return r.lag

    score.__name__ = "<b>"
    page = lt.tune(HAND, BRIEF, minimize=score, evaluations=20)._repr_html_()
    assert ("<table" in page, "&lt;b&gt;" in page, "<b>" in page) == (True, True, False)
    assert "Range(0.2, 3)" in HAND._repr_html_()
    assert "&lt;2 values" in lt.scenes.Wall(height=[1, 2])._repr_html_()


def tuning(model=HAND, input=BRIEF, **options):
    return lambda: lt.tune(model, input, **{"minimize": "lag", "evaluations": 20} | options)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Range(3, 1), ValueError, "lower end first"),
        (lambda: Range(0, 1, log=True), ValueError, "positive"),
        (lambda: Range(0, np.nan), ValueError, "finite"),
        (lambda: Range("1", 2), TypeError, "must be a number"),
        (lambda: lt.PDHand(damping=Range(-1, 1)), ValueError, "damping's low end is -1"),
        (lambda: lt.PDHand(damping=[Range(0, 1)]), TypeError, "one Range"),
        (lambda: lt.GorillaClimb(velocity_history=Range(1, 2.5)), ValueError, "whole"),
        (lambda: lt.InverseDrag(minimum=Range(0.1, 2)), ValueError, "minimum is 2"),
        (lambda: lt.sweep(HAND), ValueError, "is for tune"),
        (lambda: lt.simulate(lt.PDHand(), lt.Sine(duration=Range(1, 2))), ValueError, "for tune"),
        (lambda: HAND.at({"frequency": 3}), ValueError, "one value of damping"),
        (tuning(lt.PDHand), TypeError, "call it"),
        (tuning(lt.PDHand(damping=[1, 2])), ValueError, "nothing to search"),
        (tuning(input=[]), ValueError, "empty list"),
        (tuning(input="take.h5"), TypeError, "load"),
        (tuning(held_out="take.h5"), TypeError, "load"),
        (tuning(held_out=lt.Sine(angle=Range(0, 1))), ValueError, "not tuned"),
        (tuning(input=[lt.Sine(angle=[0, a]) for a in (1, 2)]), ValueError, "different values"),
        (tuning(minimize=None), ValueError, "one of minimize"),
        (tuning(maximize="lag"), ValueError, "one of minimize"),
        (tuning(minimize="lagg"), ValueError, "Did you mean 'lag'"),
        (tuning(minimize=["lag", "jitter"]), TypeError, "metric's name"),
        (tuning(minimize=lambda r: r.lag.mean()), ValueError, "a value for each set"),
        (tuning(minimize=lambda r: r.lag * np.nan), ValueError, "NaN for all"),
        (tuning(minimize=None, target=1.5), TypeError, "dict"),
        (tuning(subject_to={"lag": 3}), TypeError, "(low, high)"),
        (tuning(subject_to={"lag": (3, 1)}), ValueError, "nothing meets"),
        (tuning(subject_to={"lag": (None, np.nan)}), ValueError, "NaN"),
        (tuning(over="max"), ValueError, "worst"),
        (tuning(seed=None), TypeError, "seed"),
        (tuning(evaluations=1), ValueError, "at least 10"),
        (tuning(HAND.replace(gravity=xr.DataArray([0, 1], dims="set"))), ValueError, "Rename"),
        (lambda: lt.pareto(HAND, minimize="lag"), ValueError, "two objectives"),
        (lambda: lt.pareto(HAND, minimize=[lambda r: 1, lambda r: 2]), ValueError, "dict"),
        (lambda: lt.sensitivity(HAND, count=1000), ValueError, "such as 1024"),
        (lambda: lt.sample(HAND, count=10**13), lt.TooLargeError, "memory"),
    ],
)
def test_mistakes(call, error, message):
    with pytest.raises(error) as caught:
        call()
    assert message in str(caught.value)


def test_gains_that_are_not_searched_still_diverge_in_every_generation():
    hand = lt.PIDHand(kp=lt.Range(50, 500), rotation_kp=[100, 1e6])
    assert lt.sweep(hand.replace(kp=100), lt.Step()).diverged.values.tolist() == [False, True]
    with pytest.raises(ValueError, match="tried diverged"):
        lt.tune(hand, lt.Step(), minimize="position_rms", evaluations=2000)
