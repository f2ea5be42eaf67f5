"""The rays and the rig with `current_xri`, beside the previews that they follow by default."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import paired
from locotune.motion.aims import Aim
from locotune.worlds.scenes import Arena, Scene
from locotune.worlds.shapes import Area
from test_rays import RAYS, looking_around, random_ray
from test_rig import STANDING, TAP, busy_player, random_rig
from validation.references import teleport_and_planet as xr_numpy

BOTH = {"current_xri": [False, True]}
TILTED = Rotation.from_euler("z", 20, degrees=True)


def flicking(right=(0, 0), left=(0, 0), hold=0.1):
    motion = Aim(duration=2).motion(50)
    for side, stick in ("right", right), ("left", left):
        motion.thumbstick.loc[0.2 : 0.2 + hold, side] = np.array(stick)
    return motion


def turns(rig, motion):
    return [row[row != 0].tolist() for row in np.atleast_2d(lt.simulate(rig, motion).turned)]


def restless(seed):
    """A busy player whose sticks also go forward and back."""
    motion = busy_player(seed)
    others = busy_player(seed + 100).thumbstick.values[..., 0]
    motion.thumbstick[..., 1] = others
    return motion


def test_a_bezier_bends_along_the_rigs_up(backend):
    assert_allclose(
        lt.sweep(lt.BezierRay(pitch=10, height=1.3, **BOTH)).reach, (24.0, 22.9), atol=0.05
    )
    rolls = Rotation.from_euler("z", [[0], [30]], degrees=True).as_quat()
    run = lt.simulate(lt.BezierRay(**BOTH), lt.make_motion([0, 0.02], right=((0, 1.3, 0), rolls)))
    moved = run.landing.diff("time").squeeze()
    assert float(moved[0, 0]) == pytest.approx(0.75, abs=0.005)
    assert_allclose(moved[1], 0, atol=1e-5)

    ray = lt.BezierRay(pitch=90, current_xri=True, initial={"rotation": TILTED.as_quat()})
    assert_allclose(lt.simulate(ray).end_point[0], TILTED.apply((0, 1.5 + 30 - 10, 0)), atol=1e-5)


def test_a_level_shot_reaches_the_floor(backend):
    assert_allclose(lt.sweep(lt.ProjectileRay(pitch=0, **BOTH)).reach, (np.nan, 8.85), atol=0.005)


def test_a_flight_is_timed_by_the_distance_from_the_floor_even_under_it(backend):
    heights = np.array([-2, 0, 2])
    ray = lt.ProjectileRay(pitch=0, height=heights, additional_flight_time=0, current_xri=True)
    run = lt.simulate(ray)
    assert_allclose((run.origin - run.end_point)[:, 0, 1], np.abs(heights) + 0.1, atol=1e-6)


@pytest.mark.parametrize(
    ("right", "left", "previews", "current"),
    [
        ((0.7, 0.5), (0, 0), [], [45]),
        ((0.8, 0.9), (0, 0), [45], []),
        ((0.8, 0.8), (0, 0), [45], []),
        ((-0.8, -0.8), (0, 0), [-45], [180]),
        ((0, 0), (0, -1), [], [180]),
        ((1, 0), (-1, 0), [45], []),
        ((0.8, 0), (-1, 0), [45], [-45]),
        ((0.8, 0), (0, -1), [45], [180]),
        ((0.5, 0), (0.5, 0), [], []),  # each has its own dead zone
    ],
)
def test_the_sum_of_the_sticks_turns_by_its_nearest_direction(
    backend, right, left, previews, current
):
    assert turns(lt.Rig(**BOTH), flicking(right, left)) == [previews, current]


def test_a_held_stick_repeats_to_the_side_but_turns_back_once(backend):
    rig, back = lt.Rig(current_xri=True), flicking((0, -1), hold=1.2)
    assert turns(rig, flicking((1, 0), hold=1.2)) == [[45] * 3]
    assert turns(rig, back) == [[180]]
    run = lt.simulate(rig, back)
    assert_allclose(run.head_forward[-1], (0, 0, 1), atol=1e-6)
    back.thumbstick.loc[0.5:0.55] = 0
    assert turns(rig, back) == [[180, 180]]


def test_the_timeout_follows_the_delay_and_the_last_side_wins(backend):
    rig = lt.Rig(turn_delay=0.2, **BOTH)
    run = lt.simulate(rig, flicking((1, 0), hold=1))
    assert [np.diff(np.flatnonzero(row)).tolist() for row in run.turned.values] == [[27], [37]]
    motion = flicking((1, 0))
    motion.thumbstick.loc[0.27:0.33, "right"] = np.array([-1, 0])
    assert turns(rig, motion) == [[45], [-45]]


def test_the_player_stands_upright_on_a_slope_unless_the_target_matches(backend):
    slope = Scene(pad=Area(z=-4, width=9, depth=9, roll=20))
    leaning = {"rotation": Rotation.from_euler("z", -5, degrees=True).as_quat()}
    rig = lt.Rig(scene=slope, **BOTH, match_orientation=[False, True], initial=leaning)
    run = lt.simulate(rig, STANDING.replace(select=TAP)).sel(time=0.4)
    tilted = TILTED.apply((0, 1.7, 0))
    heads = [[tilted, tilted], [(0, 1.7, 0), tilted]]
    assert_allclose(run.head_position - run.landing, heads, atol=3e-6)


@pytest.mark.parametrize("kind", RAYS)
def test_the_rays_match_float64(backend, kind):
    model, motion = random_ray(kind, scene=Arena(), current_xri=True), looking_around(60)
    truth, run = xr_numpy.ray(model, motion), lt.simulate(model, motion)
    assert_array_equal(run.hit.T, truth["hit"])
    assert_allclose(run.line_tip.values.T, truth["landing"], atol=3e-4)


@pytest.mark.parametrize(("seed", "ray"), [(3, lt.ProjectileRay()), (5, lt.BezierRay(tilt=-10))])
def test_the_rig_matches_float64(backend, seed, ray):
    rig, motion, record = random_rig(ray=ray, current_xri=True), restless(seed), []
    truth = xr_numpy.CurrentRig(rig, motion, 50).run(record)
    position, axes, owner = (np.array(column) for column in zip(*record, strict=True))
    run, swept = lt.simulate(rig, motion), lt.sweep(rig, motion)
    assert (run.turned == 180).any()
    assert_array_equal(run.owner.T, owner)
    assert_allclose(run.position.transpose("time", "axis", "set"), position, atol=2e-4)
    matrices = Rotation.from_quat(run.rotation.values[:, -1]).as_matrix()
    assert_allclose(matrices, np.moveaxis(axes[-1], -1, 0), atol=5e-6)
    for name, values in truth.items():
        assert values.any(), name
        assert_allclose(swept[name], values, atol=1e-4, err_msg=name)


def test_each_version_keeps_its_bits_beside_the_other(backend):
    motion, current = restless(4), np.arange(19) % 2 == 1
    mixed = lt.sweep(random_rig(current_xri=paired(current)), motion)
    alone = [lt.sweep(random_rig(current_xri=on), motion) for on in (False, True)]
    for name in lt.Rig.metrics:
        assert_array_equal(mixed[name], np.where(current, alone[1][name], alone[0][name]), name)


def test_a_sweep_coasts_to_the_same_metrics_as_a_run_of_every_frame(backend):
    """With no delay, a sweep takes the frames of a held stick as one."""
    sets = np.arange(19)
    rig = random_rig(current_xri=paired(sets % 2 == 1), stationary=paired(sets % 3 == 0))
    rig = rig.replace(turn_delay=0, teleport_delay=0, activation_timeout=paired(sets / 100))
    motion = restless(6)
    motion.thumbstick.loc[:4, "left"] = 0
    swept, run = lt.sweep(rig, motion), lt.simulate(rig, motion, metrics=rig.metrics)
    assert swept.turns_repeated.any()
    for name in rig.metrics:
        assert_array_equal(swept[name], run[name], name)


def test_a_log_holds_both_axes_and_tells_the_versions_apart():
    rig = lt.Rig(current_xri=True)
    run = lt.simulate(rig, flicking((0.1, -0.9)))
    assert lt.compare(rig, run).agrees
    assert not lt.compare(lt.Rig(), run).agrees
    assert "primary stick, forward" in lt.plot.events(rig, run).get_legend_handles_labels()[1]


def test_the_switch_is_the_rigs_own():
    ray = lt.BezierRay(current_xri=True)
    with pytest.raises(ValueError, match="Give current_xri= to the Rig"):
        lt.Rig(ray=ray)
    for rig in lt.Rig(ray=ray, current_xri=True), lt.Rig(ray=lt.BezierRay(), current_xri=True):
        assert lt.export.from_json(lt.export.to_json(rig)) == rig
