"""`recommend`: the gentlest gains, judged here by closed forms and by plain sweeps."""

import json
import re
from html.parser import HTMLParser
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose

import locotune as lt
from cases import steady, waving
from test_cli import run  # noqa: F401

MOTION = waving(seconds=5)
TURNING = {"rotation_frequency": 100, "rotation_damping": 0.9}  # given, so as not to be searched


class Chase(lt.HandLaw):
    """<b>Names</b> of its own, and one gain for both parts."""

    eagerness = lt.Param(60, "1/s", usual=(5, 200))
    unused = lt.Param(1, "1", usual=(0.5, 2))

    def step(self, hand):
        hand.velocity = self.eagerness * hand.error
        hand.angular_velocity = self.eagerness * hand.rotation_error


@pytest.fixture(scope="module")
def best():
    return lt.recommend(lt.PDHand(), MOTION, rate=90, within=0.01, within_angle=3)


def test_the_answer_meets_both_tolerances_and_does_not_ring(best):
    result = lt.sweep(best.model, MOTION, rate=90)
    assert isinstance(best, lt.Tuned)
    assert (best.feasible, best.on_bounds) == (True, {})
    assert 0.008 < result.position_rms <= 0.01
    assert 2.4 < result.angle_rms <= 3
    assert max(result.overshoot, lt.rotation_overshoot(result)) <= 0.01
    assert all(float(f"{value:.3g}") == value for value in best.parameters.values())
    assert "It used the right hand, tracked for 100% of the take." in str(best)


def test_no_set_of_a_grid_is_gentler(best):
    """The first step's acceleration has a closed form, and for this law it is the peak."""
    hand = lt.PDHand(frequency=np.geomspace(20, 200, 96), damping=np.linspace(0.3, 2, 96))
    grid = lt.sweep(hand, MOTION, rate=90, metrics=["position_rms", "overshoot"])

    def shove(frequency, damping, h=1 / 90):
        kp, kd = 9 * frequency**2, 4.5 * frequency * damping
        return 0.1 * kp / (1 + kd * h + kp * h * h)

    as_good = (grid.position_rms <= best.value) & (grid.overshoot <= best.metrics.overshoot)
    ours = shove(best.model.frequency, best.model.damping)
    assert_allclose(best.response.shove, ours, rtol=1e-3)
    assert 0.995 * ours < shove(grid.frequency, grid.damping).where(as_good).min() < 1.03 * ours


def test_half_and_twice_the_tolerance_are_priced(best):
    table = best.tradeoff
    assert list(table.factor) == [0.5, 1, 2]
    assert (np.diff(table.shove) < 0).all()
    assert (np.diff(table.twist) < 0).all()
    for factor in (0.5, 2):
        gains = {name: table[name].sel(factor=factor).item() for name in best.parameters}
        result = lt.sweep(lt.PDHand(**gains), MOTION, rate=90)
        assert 0.008 < result.position_rms / factor <= 0.01
    assert "half: 0.005 m" in str(best)


def test_a_law_with_other_names_gets_the_gain_of_the_closed_form():
    """On a steady speed v the error after a step is v (1 / gain - h)."""
    best = lt.recommend(Chase(gravity=0), steady(speed=2, seconds=6), rate=100, within=0.02)
    assert best.parameters == {"eagerness": pytest.approx(1 / (0.98 * 0.02 / 2 + 0.01), 0.015)}
    assert "change nothing here: unused" in " ".join(best.used)
    assert "&lt;b&gt;Names" in best.html()


def test_the_half_held_out_is_one_that_the_search_did_not_see():
    """A buzz that the hand cannot follow is the worse half, though the steady run is the faster."""
    time = np.arange(801) / 100
    x = np.where(time < 4, time, 4 + 0.02 * np.sin(2 * np.pi * 8 * time))
    motion = lt.make_motion(time, right=(np.outer(x, (1, 0, 0)), None))
    best = lt.recommend(Chase(gravity=0), motion, rate=100, within=0.05)
    second = lt.sweep(best.model, motion.isel(time=slice(400, None)), rate=100)
    assert_allclose(best.held_out.position_rms, second.position_rms, rtol=0.02)
    assert "second half of the take, which the search did not see" in best.notes[0]


def test_it_says_whose_half_was_held_out_where_they_differ():
    """The example moves faster in its second half, and turns faster in its first."""
    note = lt.recommend(lt.PDHand(), lt.example_motion()).notes[0]
    assert "first half of the take, which the search for position did not see" in note
    assert "second half of the take, which the search for rotation did not see" in note


def test_a_miss_on_the_half_held_out_is_told():
    """Lag is the same at any speed for a plain smoother, but not for one that adapts to it."""
    time = np.arange(801) / 100
    x = np.where(time < 4, 0.3, 0.01) * np.sin(2 * np.pi * time)
    motion = lt.make_motion(time, right=(np.outer(x, (1, 0, 0)), None))
    best = lt.recommend(lt.OneEuro(beta=20, min_cutoff=lt.Range(0.1, 3)), motion, rate=100, lag=10)
    miss = float(best.held_out.lag) - 10
    assert miss > 5
    assert f"misses the tolerance by {miss:.4g} ms" in best.notes[0]


def test_several_recordings_get_their_own_gains_and_pooled_ones():
    speeds = {"slow": 0.5, "fast": 2, "middling": 1}
    takes = {name: steady(speed=speed, seconds=5) for name, speed in speeds.items()}
    best = lt.recommend(Chase(gravity=0, unused=1), takes, rate=100)
    exact = [1 / (0.0098 / speed + 0.01) for speed in speeds.values()]
    assert_allclose(best.each.eagerness, exact, rtol=0.015)
    assert best.parameters["eagerness"] == best.each.eagerness.sel(motion="fast")
    assert_allclose(best.intervals["eagerness"][1], max(exact), rtol=0.015)
    assert best.intervals["eagerness"][0] < 0.8 * max(exact)
    lines = {line.get_label(): line.get_ydata() for line in lt.plot.participants(best).lines}
    assert_allclose(lines["slow"], exact[0] / exact[1], rtol=0.03)
    plt.close()


def test_a_motion_that_decides_nothing_says_so():
    best = lt.recommend(Chase(gravity=0), lt.make_motion([0, 6], right=((0, 0, 0), None)))
    assert "asks too little to decide the gains" in " ".join(best.notes)


def test_a_hand_with_no_gain_that_matters_is_still_judged():
    best = lt.recommend(Chase(eagerness=100, gravity=0), steady(seconds=1), rate=100)
    assert (best.feasible, best.parameters) == (True, {"unused": 1})
    assert "change nothing here: unused" in " ".join(best.used)


def test_a_tolerance_that_is_only_just_within_reach_does_not_send_the_gain_to_its_limit():
    # Gravity alone keeps an infinitely stiff hand g h^2 = 3.924 mm off, at 50 Hz.
    best = lt.recommend(lt.PDHand(), steady(seconds=1), rate=50, within=0.004)
    assert best.feasible
    assert 0.003924 < best.value <= 0.004
    assert best.model.frequency < 2000


def test_an_answer_is_saved_whole(best, tmp_path):
    best.save(path := tmp_path / "best.json")
    again = lt.load_answer(path, MOTION)
    assert str(again) == str(best)
    xr.testing.assert_identical(again.tradeoff, best.tradeoff)
    assert lt.export.from_json(lt.export.to_json(best)) == best.model


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (lt.PDHand(), {"within": 0}, "within is 0"),
        (lt.PDHand(), {"within": [0.01, 0.02]}, "one number"),
        (lt.PDHand(), {"within_angel": 3}, "Did you mean 'within_angle'"),
        (lt.PDHand(), {"rate": lt.Range(50, 90)}, "rate is a range"),
        (lt.Smoothing(), {"within": 0.01}, "no within= for Smoothing.*lag"),
        (lt.PDHand(frequency=9, damping=1, **TURNING), {}, "every gain was given"),
    ],
)
def test_a_mistake_is_named(model, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        lt.recommend(model, MOTION, **options)


def test_the_command_writes_a_page_that_needs_no_other_file(run):  # noqa: F811
    Path("take.h5").rename("<i>take.h5")
    given = "rotation_frequency=100 rotation_damping=0.9"
    status, out, _ = run(f"recommend <i>take.h5 {given} --rate 90 -o r.html -o Hand.cs --json")
    frequency = json.loads(out)["parameters"]["frequency"]
    assert status == 0
    assert f"frequency = {frequency:g}f;" in Path("Hand.cs").read_text()

    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page := Path("r.html").read_text(encoding="utf-8"))
    links = [own[key] for _, own in tags for key in ("src", "href") if key in own]
    assert all(link.startswith(("data:", "#")) for link in links)
    assert sum(tag == "img" for tag, _ in tags) == 3
    assert "&lt;i&gt;take.h5" in page
    assert f"frequency = {frequency:g}f;" in page
    sections = ["answer", "take", "tradeoff", "before-after", "traps", "script"]
    assert re.findall('<h2 id="(.*?)"', page) == sections


def test_the_command_fails_where_the_tolerance_is_missed(run):  # noqa: F811
    status, out, err = run("recommend take.h5 Smoothing half_life=0.1:0.2 --lag 5")
    assert (status, "These come nearest" in out, "cannot be met" in err) == (1, True, True)
    assert "Did you mean 'PDHand'" in run("recommend take.h5 PDHnd")[2]
    assert "cannot tell what to write" in run("recommend take.h5 -o out.png")[2]
