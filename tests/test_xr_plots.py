import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_rgba

import locotune as lt
from locotune.motion.aims import Aim

pytestmark = pytest.mark.filterwarnings("ignore:Animation was deleted")


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def labelled(artists, label):
    return [artist for artist in artists if artist.get_label() == label]


@pytest.mark.parametrize(("pitch", "colour", "rings"), [(-45, "green", 49), (-60, "orange", 0)])
def test_the_line_has_its_width_its_colour_and_its_reticle(pitch, colour, rings):
    line = lt.LineVisual(
        width=0.1, width_curve=[1, 0.2], valid_color="green", invalid_color="orange"
    )
    ray = lt.StraightRay(
        pitch=pitch, height=1.02, scene=lt.scenes.Pad(distance=1, width=0.5), line=line
    )
    ax = lt.plot.scene(ray, lt.simulate(ray))
    (body,), (ring,) = labelled(ax.collections, "_line"), labelled(ax.lines, "_reticle")
    first, last = body.get_paths()[0].vertices, body.get_paths()[-1].vertices
    assert np.linalg.norm(first[0] - first[3]) == pytest.approx(0.1)
    assert np.linalg.norm(last[1] - last[2]) == pytest.approx(0.02)
    np.testing.assert_allclose(body.get_facecolors() - to_rgba(colour), 0, atol=1e-9)
    assert len(ring.get_xydata()) == rings
    if rings:
        np.testing.assert_allclose((last[1] + last[2]) / 2, (-1, 0.02), atol=1e-6)
        assert np.ptp(ring.get_xdata()) == pytest.approx(0.5)


def test_a_rigs_picture_has_a_line_for_each_teleport_and_its_events():
    rig = lt.Rig()
    run = lt.simulate(rig)
    ax = lt.plot.scene(rig, run, view="top")
    assert len(labelled(ax.collections, "_line")) == 5
    assert len(labelled(ax.lines, "snap turn")[0].get_xdata()) == 4
    assert len(labelled(lt.plot.events(rig, run).lines, "start")[0].get_xdata()) == 9


def test_a_planets_picture_marks_each_recentring():
    planet = lt.Planet()
    (marks,) = labelled(lt.plot.scene(planet, lt.simulate(planet)).lines, "re-centred from")
    np.testing.assert_allclose(marks.get_xdata(), 40, atol=0.01)


def test_a_fan_ends_each_ray_at_its_reach():
    ray = lt.ProjectileRay(pitch=[-20, 10, 40], sample_count=[5, 30])
    run = lt.simulate(ray, metrics="reach")
    lines = lt.plot.fan(ray, run, color="reach").collections[0].get_segments()
    np.testing.assert_allclose([-line[-1, 0] for line in lines], run.reach.values.ravel(), 1e-6)
    pads = lt.StraightRay(scene=lt.scenes.Pad(distance=[3, 5]))
    assert len(lt.plot.fan(pads, lt.simulate(pads)).patches) == 6  # a floor, a pad and its green
    rig = lt.Rig(turn_amount=[30, 45])
    assert len(lt.plot.fan(rig, lt.simulate(rig), view="top").collections[0].get_segments()) == 2


@pytest.mark.parametrize("model", [lt.BezierRay(), lt.Rig(), lt.Planet()])
def test_animations_play_through_lost_tracking(model):
    motion = Aim(yaw_sway=20, duration=0.1).motion(50)
    motion.tracked[:2, 2] = False
    run = lt.simulate(model, motion)
    assert lt.plot.animation(model, run).to_jshtml().count("data:image/png") == 3
    assert lt.plot.trajectory(run).lines
