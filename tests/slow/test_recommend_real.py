"""`recommend` on real takes, for every hand, and its report in a browser."""

import shutil
import subprocess

import pytest

import locotune as lt
from locotune.core.model import MODELS

HANDS = [name for name, kind in MODELS.items() if len(kind().demands()) == 2]


@pytest.fixture(scope="module")
def reaching(shared):
    return lt.load(shared / "recordings/aframe-tracked.json")


@pytest.mark.parametrize("song", ["beatsaber-vive.bsor", "beatsaber-quest2.bsor"])
def test_beat_saber_needs_clearly_stiffer_gains_than_reaching(shared, reaching, song):
    fast, slow = (
        lt.recommend(lt.PDHand(), motion, rate=90)
        for motion in (lt.load(shared / "recordings" / song), reaching)
    )
    for name in ("frequency", "rotation_frequency"):
        assert fast.parameters[name] > 2 * slow.parameters[name]
    for best in (fast, slow):
        assert best.on_bounds == {}
        assert best.held_out.position_rms <= 0.01
        assert best.held_out.angle_rms <= 3


@pytest.mark.parametrize("name", HANDS)
def test_every_hand_keeps_up_with_reaching_and_does_not_ring(reaching, name):
    hand = MODELS[name](max_angular_velocity=float("inf"))  # a toolkit may keep Unity's cap of 7
    best = lt.recommend(hand, reaching, rate=90, within=0.03, within_angle=6)
    result = lt.sweep(best.model, reaching, rate=90)
    if name == "UltraleapPalm":  # it sits on its limits, and does worse on the calmer half
        for metric, most in ("position_rms", 0.03), ("angle_rms", 6):
            assert result[metric] <= max(most, held := best.held_out[metric].item())
            assert held <= most or f"misses the tolerance by {held - most:.4g}" in str(best.notes)
    else:
        assert result.position_rms <= 0.03
        assert result.angle_rms <= 6
    assert not {"ringing", "rotation_ringing"} & set(lt.check(best.model, reaching, rate=90).names)


def test_a_browser_shows_every_picture_of_the_report(unavailable, reaching, tmp_path):
    if not (browser := shutil.which("chromium")):
        unavailable("Chromium is not installed")
    probe = """<script>onload = () => document.body.append("shown " +
        [...document.images].filter(image => image.naturalWidth > 0).length +
        ", fits " + (document.documentElement.scrollWidth <= innerWidth))</script>"""
    page = tmp_path / "report.html"
    page.write_text(lt.recommend(lt.PDHand(), reaching, rate=90).html() + probe, "utf-8")
    flags = ["--headless", "--no-sandbox", "--window-size=500,800", f"--user-data-dir={tmp_path}/p"]
    shown = subprocess.run(
        [browser, *flags, "--dump-dom", page.as_uri()], capture_output=True, timeout=100, check=True
    )
    assert b"shown 3, fits true" in shown.stdout


def test_what_cannot_be_met_gives_the_nearest_and_the_rate(reaching):
    """However stiff, the hand sags by g h^2, which is under 1 mm from 99 Hz."""
    hand = lt.PDHand(rotation_frequency=100, rotation_damping=0.9)
    with pytest.warns(lt.InfeasibleWarning, match="120 Hz would meet it. So would gravity=0"):
        best = lt.recommend(hand, reaching, rate=50, within=0.001)
    assert (best.feasible, best.rate_needed) == (False, 120)
    assert 1 < best.value / (9.81 / 50**2) < 1.1
    assert lt.recommend(hand, reaching, rate=120, within=0.001).feasible
