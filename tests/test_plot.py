import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import locotune as lt


@pytest.fixture(autouse=True)
def _draw_and_close():
    settings = dict(plt.rcParams)
    yield
    for number in plt.get_fignums():
        plt.figure(number).canvas.draw()
    plt.close("all")
    assert dict(plt.rcParams) == settings


@pytest.fixture(scope="module")
def result():
    return lt.sweep(lt.StablePDHand(kp=np.geomspace(100, 40000, 24), kd=np.linspace(10, 400, 12)))


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_heatmap_shows_the_values_with_units_and_marks_divergence(result):
    _, given = plt.subplots()
    ax = lt.plot.heatmap(result.position_rms, ax=given)
    assert ax is given
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("kp [1/s²]", "kd [1/s]")
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "linear")
    assert ax.figure.axes[1].get_ylabel() == "RMS position error [m]"
    assert_array_equal(ax.collections[0].get_array().filled(np.nan), result.position_rms.T)
    assert legend(ax) == ["diverged or undefined"]


def test_heatmap_sorts_and_turns_its_axes(result):
    ax = lt.plot.heatmap(result.lag.isel(kd=[5, 0, 11, 3, 7]), x="kd")
    assert_array_equal(
        ax.collections[0].get_array().filled(np.nan), result.lag.isel(kd=[0, 3, 5, 7, 11])
    )


@pytest.mark.parametrize("metric", ["capped", "diverged", "settling_time"])
@pytest.mark.parametrize("sets", [{}, {"kp": [-2, -1], "kd": [0]}])
def test_heatmap_copes_with_flat_or_wholly_diverged_results(result, metric, sets):
    shown = result[metric].isel(sets)
    assert lt.plot.heatmap(shown).collections[0].get_array().size == shown.size


def test_heatmap_draws_switches_and_infinities():
    result = lt.sweep(
        lt.PDHand(max_angular_velocity=[1, 3, 7, 20, np.inf], interpolation=[False, True])
    )
    ax = lt.plot.heatmap(result.angle_rms)
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["1", "3", "7", "20", "inf"]
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["False", "True"]


def test_curve(result):
    ax = lt.plot.curve(result.lag.isel(kd=0))
    assert_array_equal(ax.lines[0].get_ydata(), result.lag.isel(kd=0))
    assert (ax.get_title(), legend(ax)) == ("kd = 10", ["diverged or undefined"])


def test_trajectory_of_one_set():
    run = lt.simulate(lt.PDHand(), lt.Swing())
    ax = lt.plot.trajectory(run)
    assert legend(ax) == ["x", "y", "z", "target"]
    assert_array_equal(ax.lines[2].get_ydata(), run.position.sel(axis="z"))


def test_trajectory_compares_rates_on_the_axis_that_moves():
    ax = lt.plot.trajectory(lt.simulate(lt.PDHand(), lt.Reach(duration=1), rate=[50, 72]))
    assert (legend(ax), ax.get_ylabel()) == (
        ["rate = 50", "rate = 72", "target"],
        "Hand position [m], z",
    )
    assert [np.isfinite(line.get_ydata()).tolist() for line in ax.lines[:2]] == [
        [True] * 51,
        [True] * 73,
    ]


def test_wrong_arguments_say_what_to_do(result):
    with pytest.raises(TypeError, match=r"result\.position_rms"):
        lt.plot.heatmap(result)
    with pytest.raises(ValueError, match="or use curve"):
        lt.plot.heatmap(result.lag[0])
    with pytest.raises(ValueError, match="Use simulate"):
        lt.plot.trajectory(result)
    with pytest.raises(ValueError, match="Did you mean 'position'"):
        lt.plot.trajectory(lt.simulate(lt.PDHand()), "postion")


@pytest.mark.parametrize(
    ("view", "columns"), [("side", [2, 1]), ("front", [0, 1]), ("top", [0, 2])]
)
def test_a_scene_with_paths_and_contacts(view, columns):
    model = lt.SpringClimb(scene=lt.scenes.Wall(distance=[0.45, 0.5]))
    run = lt.simulate(model).isel(scene_distance=1)
    ax = lt.plot.scene(model, run, view=view)
    assert legend(ax) == ["head", "left", "right", "touching"]
    assert_array_equal(ax.lines[0].get_xydata(), run.head_position[:, columns])
    assert len(ax.lines[2].get_xdata()) == run.left_touching.sum() > 0
    if view != "front":
        assert ax.patches[1].get_xy()[:, columns.index(2)].max() == pytest.approx(-0.5)
    with pytest.raises(ValueError, match="several sets"):
        lt.plot.scene(model, lt.simulate(model))


@pytest.mark.parametrize("model", [lt.SpringClimb(cube=lt.Cube()), lt.GorillaClimb()], ids=repr)
def test_an_animation_plays_in_a_notebook(model):
    run = lt.simulate(model, lt.gestures.PushOff(duration=1))
    assert lt.plot.animation(model, run, speed=15)._repr_html_().count("data:image/png") == 3


def test_a_drag_curve_marks_where_it_is_unstable():
    ax = lt.plot.drag_curve(lt.InverseDrag(scale=[0.5, 1]))
    assert legend(ax)[:2] == ["scale = 0.5", "scale = 1"]
    assert [band.get_y() for band in ax.patches] == pytest.approx([0.18, 0.08])
    assert not lt.plot.drag_curve(lt.SpringClimb(implicit_drag=True)).patches


def test_terrain_with_a_path_rays_and_normals():
    model = lt.SlopeWalker(goal=lt.Goal(left=10))
    run = lt.simulate(model)
    ax = lt.plot.scene(model, run)
    assert sorted(legend(ax)) == ["centre", "goal", "normals", "rays"]
    assert_array_equal(ax.lines[0].get_xydata(), run.position)
    solid = ax.patches[0].get_path()
    assert solid.contains_points([(5, 2.9), (5, 3.1)]).tolist() == [True, False]
    assert lt.plot.animation(model, run, speed=45)._repr_html_().count("data:image/png") == 3


def test_a_fan_is_coloured_by_a_parameter():
    model = lt.SlopeWalker(speed=[5, 10, 15], scene=lt.terrain.Crest(angle=[20, 40]))
    run = lt.simulate(model)
    ax = lt.plot.fan(model, run, color="scene_angle")
    assert ax.collections[0].get_array().tolist() == [20, 40] * 3
    assert_array_equal(ax.collections[0].get_segments()[3], run.position[1, 1])
    assert len(ax.patches) == 2


SPACE = lt.PDHand(frequency=lt.Range(5, 200, log=True), damping=lt.Range(0.2, 3))
SWAY = lt.Sine(duration=1)


def test_a_heatmap_marks_the_optimum():
    best = lt.tune(SPACE, SWAY, minimize="jitter", evaluations=50)
    grid = lt.sweep(lt.PDHand(frequency=np.geomspace(5, 200, 9), damping=[0.2, 1, 3]), SWAY)
    # Three dampings are drawn as cells 0, 1 and 2.
    row = np.interp(best.model.damping, [0.2, 1, 3], [0, 1, 2])
    marks = [
        (best, (best.model.frequency, row)),
        (lt.PDHand(frequency=20, damping=2), (20, 1.5)),
        ("min", (200, 0)),
    ]
    for optimum, place in marks:
        (star,) = lt.plot.heatmap(grid.lag, optimum=optimum).lines
        np.testing.assert_allclose(star.get_xydata(), [place])
    with pytest.raises(ValueError, match="one value of damping"):
        lt.plot.heatmap(grid.lag, optimum={"frequency": 5})


def test_a_front_and_sensitivity_bars():
    front = lt.pareto(SPACE, SWAY, minimize=["lag", "effort"], population=8, evaluations=40)
    _, (left, right) = plt.subplots(1, 2)
    assert lt.plot.pareto(front, among=lt.sample(SPACE, SWAY, count=8), ax=left) is left
    np.testing.assert_array_equal(left.collections[0].get_offsets().T, [front.lag, front.effort])
    assert (left.get_xlabel()[-4:], left.get_ylabel()[-6:]) == ("[ms]", "[m/s²]")

    found = lt.sensitivity(SPACE, SWAY, metrics=["jitter", "lag"], count=32)
    assert lt.plot.sensitivity(found, "lag", ax=right) is right
    totals = sorted(found.total_order.sel(metric="lag").values)
    assert [bar.get_width() for bar in right.containers[0]] == totals


def test_before_and_after_gives_values_and_marks_divergence():
    before, after = (lt.sweep(lt.StablePDHand(kp=kp), SWAY) for kp in (1e6, 1e4))
    ax = lt.plot.before_after(before, after, metrics="lag")
    assert [text.get_text() for text in ax.texts] == ["diverged", f"{float(after.lag):.4g} ms"]
    best = lt.tune(SPACE, SWAY, minimize="lag", evaluations=20, rate=[50, 90])
    ax = lt.plot.before_after(best)
    assert legend(ax) == ["default", "tuned"]
    assert "angle_rms" not in [label.get_text() for label in ax.get_yticklabels()]


def test_linear_plots():
    linear = lt.linearize(lt.PDHand())
    gain, phase = lt.plot.bode(linear)
    hertz, decibels = gain.lines[0].get_data()
    assert np.interp(linear.bandwidth, hertz, decibels) == pytest.approx(-3, abs=0.01)
    assert (phase.get_xlabel(), phase.get_ylabel()) == ("Frequency [Hz]", "Phase [degree]")
    first_steps = lt.plot.step(linear).lines[0].get_ydata()[:3]
    np.testing.assert_allclose(first_steps, [0.620690, 0.898930, 0.980852], atol=1e-6)
    np.testing.assert_array_equal(lt.plot.poles(linear).lines[-1].get_ydata(), linear.poles.imag)
    region = lt.stability(lt.VelocityHand(scale=[1, 2, 3], damping=[0.4, 0.9, 1.6]))
    ax = lt.plot.stability(region)
    assert (legend(ax), ax.collections[0].get_array().count()) == (["unstable"], 5)


def test_a_slider_spans_the_finite_values_of_an_array():
    box = lt.explore(lt.PDHand(max_angular_velocity=[7, 20, np.inf]), SWAY)
    slider = box.sliders["max_angular_velocity"]
    assert (slider.min, slider.max) == (7, 20)


def test_sliders_redraw_and_survive_a_set_that_cannot_run():
    box = lt.explore(lt.PDHand(frequency=300), SWAY)
    picture, numbers = box.children[1].children[0], box.children[0].children[-1]
    first = picture.value
    assert (box.tuned.frequency, next(iter(box.sliders))) == (300, "frequency")
    box.sliders["frequency"].value = 10
    assert picture.value != first
    assert f"{float(lt.sweep(box.tuned, SWAY).lag):.4g} ms" in numbers.value

    jumper = lt.WallJumper(air_jumps=[0, 2], scene=lt.terrain.Chimney(width=lt.Range(0.5, 4)))
    box = lt.explore(jumper, rate=lt.Range(30, 120))
    assert list(box.sliders) == ["air_jumps", "scene_width", "rate"]
    box.sliders["scene_width"].value = 0.5
    assert "cannot be run" in box.children[0].children[-1].value


def test_a_ray_that_never_hits_is_not_said_to_have_diverged():
    hit, miss = (lt.sweep(lt.StraightRay(pitch=pitch)) for pitch in (-30, 30))
    assert not miss.diverged
    assert lt.plot.before_after(hit, miss, metrics="reach").texts[-1].get_text() == "undefined"


def test_an_animation_plays_with_no_network():
    model = lt.SlopeWalker()
    player = lt.plot.animation(model, lt.simulate(model), speed=90)._repr_html_()
    assert "https://" not in player
    assert "pause</button>" in player
