"""Answers that hold, that say what decided them, that pool recordings, and that save whole."""

import json
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

import locotune as lt
from cases import still, waving
from locotune import Range
from locotune.analysis.provenance import digest
from test_cli import run  # noqa: F401

MOTION = waving(seconds=2)
HAND = lt.PDHand(frequency=Range(5, 100, log=True), damping=Range(0.2, 3))
CALM = {"overshoot": (None, 0.01)}
BRIEF = lt.Step(duration=0.02)
SPRINGS = lt.SpringClimb(climb_force=Range(300, 3000), climb_drag=Range(100, 800))
PUSH = lt.gestures.PushOff()
# A rig's velocity can be anything, so it serves as the plain variable of a function.
X = lt.PDHand(rig_velocity_x=Range(1, 5))


def nudged(model, parameters, count=64):
    """Sets within 0.3% of those values as they are printed."""
    random = np.random.default_rng(7)
    columns = {
        name: xr.DataArray(float(f"{v:.4g}") * random.uniform(0.997, 1.003, count), dims="near")
        for name, v in parameters.items()
        if isinstance(v, float)
    }
    return model.replace(**columns)


def test_the_fastest_launch_keeps_its_speed_as_printed():
    lucky, best = (lt.tune(SPRINGS, PUSH, maximize="launch_speed", robust=r) for r in (False, True))
    assert lt.sweep(nudged(lucky.model, lucky.parameters), PUSH).launch_speed.min() < 5.5
    assert (lucky.value > 9, "fragile" in " ".join(lucky.notes)) == (True, True)

    near = lt.sweep(nudged(best.model, best.parameters), PUSH).launch_speed
    assert 8 < 0.99 * best.value < near.min()
    assert best.parameters == {k: float(f"{v:.4g}") for k, v in best.parameters.items()}
    phases = lt.sweep(best.model, PUSH, phase=np.arange(8) / 8).launch_speed
    assert best.spread["phase"] == (phases.min(), phases.median(), phases.max())
    assert "The spread over phase is wide" in " ".join(best.notes)


def test_the_furthest_climb_on_a_real_take_does_not_hang_on_its_phase(shared):
    take = lt.load(shared / "recordings/aframe-dev.json")
    space = lt.GorillaClimb(**lt.GorillaClimb.usual_ranges())
    lucky, best = (
        lt.tune(space, take, maximize="distance", robust=r, evaluations=4000) for r in (False, True)
    )
    assert "over phase is wide" in " ".join(lucky.notes)
    unseen = lt.sweep(best.model, take, phase=(np.arange(32) + 0.5) / 32).distance.median()
    # The luckiest sets reach 1.69 m, and some of them only 0.4 m at the median phase.
    assert unseen > max(1.25, 0.8 * best.value)
    assert best.spread["phase"].median == pytest.approx(float(unseen), rel=0.15)


def test_a_plateau_is_preferred_to_a_spike_but_a_smooth_peak_stays():
    def peaks(r):
        x = r.rig_velocity_x
        return np.maximum(8 - (x - 2) ** 2, 10 * (abs(x - 1) < 1e-3))

    options = {"maximize": peaks, "metrics": [], "evaluations": 2000}
    assert lt.tune(X, BRIEF, robust=False, **options).value == 10
    assert lt.tune(X, BRIEF, **options).parameters["rig_velocity_x"] == pytest.approx(2, abs=0.1)

    smooth = {"minimize": "position_rms", "subject_to": CALM, "rate": [50, 90]}
    plain, best = (lt.tune(HAND, MOTION, robust=r, **smooth) for r in (False, True))
    assert (
        best.parameters
        == plain.parameters
        == pytest.approx({"frequency": 100, "damping": 0.609}, 1e-3)
    )


def test_an_answer_keeps_clear_of_a_constraint_that_leaps():
    def cliff(r):
        return 1.0 + 0.5 * (r.rig_velocity_x < 2)

    options = {"subject_to": {cliff: (None, 1)}, "metrics": [], "evaluations": 1500}
    assert 2 * 1.003 < lt.tune(X, BRIEF, minimize="rig_velocity_x", **options).value < 2 * 1.02


def test_a_front_holds_under_nudges():
    options = {"maximize": "launch_speed", "minimize": "peak_acceleration", "population": 32}
    stride, worst = lt.gestures.Stride(duration=2), {}
    for robust in (False, True):
        front = lt.pareto(SPRINGS, stride, evaluations=600, robust=robust, **options)
        values = {
            name: front[name].variable * xr.Variable("near", 1 + 0.003 * np.array(ways))
            for name, ways in {"climb_force": (1, 1, -1, -1), "climb_drag": (1, -1, 1, -1)}.items()
        }
        near = lt.sweep(lt.SpringClimb(**{k: xr.DataArray(v) for k, v in values.items()}), stride)
        worst[robust] = float((near.launch_speed.min("near") / front.launch_speed).min())
        assert ("spread is wide" in front.notes) != robust
    assert worst[False] < 0.95 < worst[True]


def test_a_retiming_reports_its_spread():
    found = lt.retime(lt.SpringClimb(), PUSH, evaluations=300)
    near = lt.simulate(nudged(found.model, found.parameters, 16), PUSH, rate=90).position
    moved = np.sqrt(((near - found.runs["retimed"].position) ** 2).sum("axis").mean("time")).max()
    left = found.difference["position"]
    assert left < found.spread["nudges"].high < left + 2 * moved
    # A launch hangs on the step in which the hands let go, so the match holds at one phase only.
    assert found.spread["phase"].high > 10 * left
    assert "over phase is wide" in " ".join(found.notes)


def test_a_signed_metric_goes_toward_zero():
    pid = lt.PIDHand(kp=Range(50, 5000, log=True), ki=Range(1, 2e4, log=True), kd=Range(5, 150))
    best = lt.tune(pid, MOTION, minimize="lag", evaluations=1000)
    assert lt.sweep(lt.PIDHand(), MOTION).lag < -10
    assert abs(best.metrics.lag) < 0.5


@pytest.mark.parametrize("input", [MOTION, lt.Reach(), still()], ids=["fast", "slow", "still"])
def test_it_says_when_the_input_made_no_difference(input):
    best = lt.tune(HAND, input, minimize="position_rms", subject_to=CALM, rate=[50, 90])
    notes = " ".join(best.notes)
    assert ("The input made no difference" in notes, "may do better" in notes) == (True, False)


def test_it_does_not_say_so_when_the_input_decides():
    limits = CALM | {"position_rms": (None, 0.02)}
    assert lt.tune(HAND, MOTION, minimize="frequency", subject_to=limits).notes == []


def test_a_long_input_is_replayed_only_for_sets_that_do_not_ring():
    long = waving(seconds=50)
    best = lt.tune(HAND, long, minimize="position_rms", subject_to=CALM, evaluations=1000)
    tried = {name: xr.DataArray(best.trials[name].variable) for name in best.parameters}
    truth = lt.sweep(lt.PDHand(**tried), long, metrics=["position_rms", "overshoot"])
    calm = truth.overshoot.values <= 0.01
    assert 0.1 < calm.mean() < 0.9
    np.testing.assert_array_equal(best.trials.value, np.where(calm, truth.position_rms, np.nan))
    np.testing.assert_array_equal(best.trials.feasible, calm)


def test_a_goal_is_reached_if_it_can_be():
    jump = lt.controls.Timeline(jump=[(0.1, 2)], duration=1)
    jumper = lt.WallJumper(scene=lt.terrain.Flat(), jump_height=Range(1, 8))
    options = {"minimize": "jump_height", "evaluations": 600}
    best = lt.tune(jumper.replace(goal=lt.Goal(bottom=2)), jump, **options)
    assert (best.failure, best.metrics.goal_reached, best.value > 1.5) == (None, 1, True)
    lost = lt.tune(jumper.replace(goal=lt.Goal(bottom=90)), jump, **options)
    assert (lost.failure, "no answer" in lost.headline) == ("never reaches its goal", True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (
            "SpringClimb WallPush scene=Wall drag=Constant drag_value=0.01:1 --no-robust "
            "--maximize launch_speed",
            "explodes",
        ),
        ("WallJumper Reactive goal_bottom=500 jump_height=1:3 --minimize goal_time", "its goal"),
        ("PDHand take.h5 --subject-to position_rms<=0", "Nothing is feasible"),
    ],
    ids=["explosion", "goal", "limit"],
)
def test_no_answer_gives_no_script_unless_forced(run, line, words):  # noqa: F811
    status, _, err = run(f"tune {line} --evaluations 100 -o Best.cs")
    assert (status, words in err, Path("Best.cs").exists()) == (1, True, False)
    assert run(f"tune {line} --evaluations 100 -o Best.cs --force")[0] == 1
    assert "class Best" in Path("Best.cs").read_text()


def test_the_command_reads_several_files_as_told_and_says_what_it_used(run):  # noqa: F811
    for name, lost in ("ann", ()), ("bob", [(0.5, 1)]):
        motion = waving(seconds=2, lost=lost).sel(device="right")
        position = 100 * motion.position.where(motion.tracked)
        np.savetxt(f"{name}.txt", np.c_[np.arange(len(position)), position])
    flags = (
        "--columns frame,x,y,z --file-rate 90 --device right --length-unit cm --handedness right"
    )
    status, out, _ = run(f"tune PDHand ann.txt bob.txt {flags} --rate 72 --evaluations 200 --json")
    found = json.loads(out)
    assert (status, found["each"]["motion"], found["rates"]) == (0, ["ann.txt", "bob.txt"], [72])
    assert found["value"] < 0.01
    used = " ".join(found["used"])
    assert "Of bob.txt it used the right hand, tracked for 7" in used
    assert "Left untuned: rotation_frequency = 100 1/s and rotation_damping = 0.9" in used


def test_pooled_intervals_are_those_of_a_plain_bootstrap():
    """Each recording wants its own value, so the pooled answer is their mean."""
    from scipy.stats import bootstrap

    wants = dict(zip("abcdefgh", (1.2, 1.5, 2.0, 2.2, 2.4, 3.0, 3.1, 4.4), strict=True))

    def distance(r):
        return (
            r.rig_velocity_x - xr.DataArray([wants[k] for k in r.motion.values], dims="motion")
        ) ** 2

    options = {"minimize": distance, "metrics": [], "over": "mean", "evaluations": 300}
    best = lt.tune(X, dict.fromkeys(wants, BRIEF), **options)
    np.testing.assert_allclose(best.each.rig_velocity_x, list(wants.values()), atol=0.02)
    assert best.parameters["rig_velocity_x"] == pytest.approx(np.mean([*wants.values()]), abs=0.02)
    plain = bootstrap(([*wants.values()],), np.mean, method="percentile", rng=0)
    # 400 draws leave the ends this uncertain.
    assert best.intervals["rig_velocity_x"] == pytest.approx(plain.confidence_interval, abs=0.12)


def test_a_function_that_picks_among_the_inputs_is_not_split():
    inputs = {"slow": lt.Sine(duration=0.5), "fast": lt.Sine(frequency=4, duration=0.5)}
    best = lt.tune(HAND, inputs, minimize=lambda r: r.lag.sel(motion="fast"), evaluations=50)
    assert (best.each, best.intervals, "none is tuned alone" in best.notes[-1]) == (None, {}, True)


TAKES = {"ann": waving(seconds=1), "bob": waving(seconds=1.5, seed=2)}
LOGS = {
    name: lt.simulate(lt.PDHand(frequency=f), TAKES[name])
    for name, f in {"ann": 20, "bob": 30}.items()
}
VERBS = {
    "tune": lambda: lt.tune(HAND, TAKES, minimize="position_rms", held_out=BRIEF, evaluations=99),
    "pareto": lambda: lt.pareto(
        HAND, TAKES, minimize=["lag", "shake"], population=8, evaluations=32, each=True
    ),
    "retime": lambda: lt.retime(lt.PDHand(), TAKES, vary="damping", evaluations=20),
    "sample": lambda: lt.sample(HAND, TAKES, count=8),
    "sensitivity": lambda: lt.sensitivity(HAND, TAKES, metrics="lag", count=16),
    "fit": lambda: lt.fit(HAND, LOGS, evaluations=50),
    "compare": lambda: lt.compare(lt.PDHand(frequency=20), LOGS, tolerance=1),
}


def assert_same(ours, theirs):
    if isinstance(ours, xr.Dataset):
        xr.testing.assert_identical(ours, theirs)
    elif hasattr(ours, "stored_fields"):
        assert_same(ours.stored_fields(), theirs.stored_fields())
    elif isinstance(ours, dict):
        assert list(ours) == list(theirs)
        for key, value in ours.items():
            assert_same(value, theirs[key])
    else:
        assert (type(ours), ours) == (type(theirs), theirs) or ours == pytest.approx(
            theirs, 0, 0, True
        )


@pytest.mark.parametrize("verb", VERBS)
def test_every_verb_takes_several_and_saves_whole(verb, tmp_path):
    answer, path = VERBS[verb](), tmp_path / "answer.json"
    each = answer if isinstance(answer, xr.Dataset) else answer.each
    assert list(each if verb == "compare" else each.motion.values) == ["ann", "bob"]
    lt.save_answer(answer, path)
    inputs = LOGS if verb in ("fit", "compare") else TAKES
    loaded = lt.load_answer(path, inputs)
    assert_same(answer, loaded)
    assert isinstance(answer, xr.Dataset) or repr(loaded) == repr(answer)
    if verb != "compare":
        assert (loaded.seed, "damping" in loaded.ranges) == (0, True)
    with pytest.raises(ValueError, match="digests differ"):
        lt.load_answer(path, inputs | {"bob": inputs["ann"]})
    with pytest.raises(FileExistsError):
        lt.save_answer(answer, path)


def test_logs_of_different_gains_are_told_apart():
    found = VERBS["fit"]()
    np.testing.assert_allclose(found.each.frequency, [20, 30], rtol=1e-3)
    assert found.intervals["frequency"] == pytest.approx((20, 30), rel=1e-3)
    assert found.unidentified["frequency"] == "no one set explains all of the logs"
    same = lt.fit(HAND, lt.simulate(lt.PDHand(frequency=20), TAKES), evaluations=50)
    assert (same.model.frequency, same.unidentified) == (pytest.approx(20, rel=1e-3), {})


def test_a_saved_answer_can_be_made_again(tmp_path):
    lt.tune(HAND, lt.Reach(), minimize="lag", seed=5, evaluations=99).save(tmp_path / "a.json")
    old = lt.load_answer(tmp_path / "a.json")
    again = lt.tune(
        old.model.replace(**old.ranges), old.input, minimize="lag", seed=old.seed, evaluations=99
    )
    assert (again.parameters, again.digest, old.version) == (
        old.parameters,
        old.digest,
        lt.__version__,
    )
    assert lt.export.from_json(tmp_path / "a.json") == old.model


def test_a_digest_tells_scripts_apart_and_ignores_labels():
    jumps = [lt.controls.Timeline(jump=[(start, 1)]) for start in (0.1, 0.2)]
    samples = [lt.controls.from_samples([0, 1], [0, move], [0, 0]) for move in (0, 1)]
    inputs = [*jumps, *samples, lt.Reach(), lt.Swing(), MOTION, None]
    assert len(set(map(digest, inputs))) == len(inputs)
    assert digest(jumps) == digest(dict(zip("ab", jumps, strict=True)))


def test_an_answer_of_format_version_1_opens():
    best = lt.load_answer(Path(__file__).parent / "data/answer-v1.json", lt.Reach())
    assert (best.model, best.seed, best.evaluations) == (lt.PDHand(damping=0.5), 5, 72)
    assert best.ranges == {"damping": lt.Range(0.5, 2)}
    assert best.value == best.metrics.lag == 5.031048588866472


def test_the_first_releases_json_opens_as_an_answer():
    path = Path(__file__).parent / "released/tuned.json"
    stored, best = json.loads(path.read_text()), lt.load_answer(path)
    assert (best.model, best.value) == (lt.PDHand(**stored["parameters"]), stored["value"])
    written = best.summary()
    assert {key: written[key] for key in stored if key != "tuned_model"} == {
        key: value for key, value in stored.items() if key != "tuned_model"
    }
    assert "frequency sits on the high bound" in str(best)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace('answer_version": 1', 'answer_version": 2'), "Upgrade"),
        (lambda text: text.replace('"packed": "', '"packed": "AAAA'), "damaged"),
        (lambda text: text.replace('"Tuned"', '"Unknown"'), "damaged"),
        (lambda text: text[:-40], "a.json"),
        (lambda text: lt.export.to_json(lt.PDHand()), "not a saved answer"),
    ],
)
def test_a_bad_answer_is_refused(change, message, tmp_path):
    best, path = lt.tune(HAND, BRIEF, minimize="lag", evaluations=99), tmp_path / "a.json"
    path.write_text(change(json.dumps(best.document())))
    with pytest.raises(lt.FormatError, match=message):
        lt.load_answer(path)
