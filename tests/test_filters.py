"""Filters alone, before hands and before rays; joints; and drag curves that users write."""

import pickle

import numpy as np
import pytest
import xarray as xr
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import TRACKERS, steady, waving
from locotune.maths import clamp, exp, lerp, vec3
from locotune.motion.schema import EXTRAS

MOTION = waving(seconds=2, lost=[(1, 1.2)])


class Blend(lt.Filter):
    time = lt.Param(0.05, "s")
    smooth = lt.State(vec3(0, 0, 0))

    def step(self, pose):
        share = pose.dt / (self.time + pose.dt)
        self.smooth = pose.position if pose.first else lerp(self.smooth, pose.position, share)
        pose.position = self.smooth


def one_euro(poses, difference, advance, rate, min_cutoff, beta, derivative_cutoff):
    """The paper's algorithm, on vectors or on SciPy's rotations."""

    def alpha(cutoff):
        return 1 / (1 + rate / (2 * np.pi * cutoff))

    smooth, slope = poses[0], 0
    for pose in poses:
        gap = difference(pose, smooth)
        slope += alpha(derivative_cutoff) * (gap * rate - slope)
        smooth = advance(smooth, alpha(min_cutoff + beta * np.linalg.norm(slope)) * gap)
        yield smooth


def test_one_euro_follows_the_paper(backend):
    filter = lt.OneEuro(min_cutoff=2, beta=7, derivative_cutoff=3, rotation_beta=0.5)
    run = lt.simulate(filter, waving(seconds=2), rate=72)
    moved = one_euro(run["target_position"].values, np.subtract, np.add, 72, 2, 7, 3)
    np.testing.assert_allclose(run["position"], list(moved), atol=1e-6)
    turned = one_euro(
        Rotation.from_quat(run["target_rotation"].values),
        lambda a, b: (a * b.inv()).as_rotvec(),
        lambda a, turn: Rotation.from_rotvec(turn) * a,
        *(72, 1, 0.5, 3),
    )
    apart = Rotation.concatenate(list(turned)).inv() * Rotation.from_quat(run["rotation"].values)
    assert apart.magnitude().max() < 3e-6


@pytest.mark.parametrize("timing", [{"rate": 40}, {"rate": 7, "frame_rate": 200}])
def test_smoothing_halves_a_gap_in_its_half_life(backend, timing):
    filter, rate = lt.Smoothing(half_life=0.1, rotation_half_life=[0, 0.2]), max(timing.values())
    run = lt.simulate(filter, lt.Step(distance=0.1, angle=40, start=0.1001), **timing)
    assert run["time"][1] == 1 / rate
    later = run.sel(time=0.3, method="nearest")
    np.testing.assert_allclose(later["position_error"], 0.1 / 4, rtol=1e-4)
    np.testing.assert_allclose(later["angle_error"], [0, 40 / 2], rtol=1e-4, atol=1e-4)
    settling = lt.sweep(filter, **timing)["settling_time"]
    np.testing.assert_allclose(settling, 0.1 * np.log2(50), atol=1 / rate)


def test_a_filter_adds_its_lag_to_a_hands_and_errors_are_from_the_raw_pose():
    run = lt.simulate(lt.VelocityHand(gravity=0, filter=Blend(time=[0, 0.05])), steady(seconds=2))
    np.testing.assert_allclose(run["position_error"][:, -1], [0, 0.05], atol=1e-5)
    assert run["filter_time"].attrs["units"] == "s"
    assert not {"effort", "capped"} & set(lt.sweep(Blend()))


@pytest.mark.parametrize("tracker", TRACKERS)
def test_a_filter_runs_once_a_frame_before_any_hand(tracker):
    """It equals the built-in kernel on a recording of the filter's own output."""
    motion = waving(seconds=2)
    seen = lt.simulate(Blend(), motion, frame_rate=144)
    recorded = lt.make_motion(seen["time"], right=(seen["position"], seen["rotation"]))
    hand, timing = tracker(interpolation=True), {"rate": 90, "frame_rate": 144}
    run = lt.simulate(hand.replace(filter=Blend()), motion, **timing)
    expected = lt.simulate(hand, recorded, **timing)
    np.testing.assert_allclose(run["position"], expected["position"], atol=2e-6)


def test_a_parameter_named_time_gives_way_to_a_traces_own():
    blend = Blend(time=[0.02, 0.05])
    assert lt.sweep(blend, MOTION)["lag"].dims == ("time",)
    run = lt.simulate(blend, MOTION)
    assert run["position"].dims == ("filter_time", "time", "axis")
    one = run.isel(filter_time=1)
    assert blend.at(one) == Blend(time=0.05)
    fitted = lt.fit(Blend(time=lt.Range(0.01, 0.1)), one)
    assert fitted.model.time == pytest.approx(0.05, rel=1e-3)


def test_recommend_gives_the_least_shake_within_a_lag():
    motion = waving(seconds=4)
    noise = np.random.default_rng(0).normal(0, 0.004, motion["position"].shape)
    motion = motion.assign(position=motion["position"] + noise)
    best = lt.recommend(Blend(time=lt.Range(0.001, 0.1)), motion, rate=90, lag=25)
    grid = lt.sweep(Blend(time=np.geomspace(0.001, 0.1, 200)), motion, rate=90)
    found = lt.sweep(best.model, motion, rate=90)
    assert found["lag"] <= 25
    assert found["shake"] < 1.05 * grid["shake"].where(grid["lag"] <= 25).min()


def test_a_filters_time_is_kept_apart_from_a_pids_own():
    hand = lt.PIDHand(filter_time=[0.01, 0.02], filter=Blend(time=[0, 0.1, 0.2]))
    run = lt.sweep(hand, MOTION)
    assert run["position_rms"].sizes == {"filter_time": 2, "filter__time": 3}
    one = hand.at(run.isel(filter_time=1, filter__time=2))
    assert one == lt.PIDHand(filter_time=0.02, filter=Blend(time=0.2))
    assert lt.sweep(one, MOTION)["position_rms"] == run["position_rms"][1, 2]


@pytest.mark.parametrize("frame_rate", [None, 72])
def test_a_filter_steadies_a_rays_aim(frame_rate):
    aim, filter = (
        lt.aims.tremor_of(lt.example_motion()),
        lt.Smoothing(rotation_half_life=[0, 0.1], half_life=0),
    )
    timing = {"rate": 90, "frame_rate": frame_rate, "phase": 0.4}
    bare = lt.sweep(lt.ProjectileRay(), aim, **timing)
    run = lt.sweep(lt.ProjectileRay(filter=filter), aim, **timing)
    assert run["jitter"][0].item() == pytest.approx(bare["jitter"].item(), rel=1e-3)
    assert run["jitter"][1] < bare["jitter"] / 2
    with pytest.raises(ValueError, match="a still aim"):
        lt.sweep(lt.ProjectileRay(filter=filter))


def test_a_filter_steadies_a_rigs_aim():
    run = lt.simulate(
        lt.Rig(filter=lt.Smoothing(rotation_half_life=[0, 0.3])), lt.example_motion(), rate=90
    )
    moves = run["end_point"].diff("time").std("time").sum("axis")
    assert moves[1] < moves[0]


def test_joint_follows_that_joint():
    tip = waving(seconds=2, lost=[(0.3, 0.5)], seed=7).assign_coords(time=MOTION["time"])
    joints = xr.concat([MOTION, tip], xr.DataArray(["wrist", "index_tip"], dims="joint"))
    names = {name: f"joint_{name}" for name in joints}
    joints = joints.rename(names | {"device": "hand"})
    take = MOTION.assign({name: joints[name].transpose(*EXTRAS[name]) for name in joints})

    for model in (lt.PDHand(), lt.OneEuro(), lt.PDHand(filter=Blend()), lt.StraightRay()):
        xr.testing.assert_equal(
            lt.sweep(model.replace(joint="index_tip"), take), lt.sweep(model, tip)
        )
    assert "right hand's index_tip" in lt.OneEuro(joint="index_tip").used(take)
    run = lt.sweep(lt.PDHand(filter=Blend(joint="index_tip")), take)
    xr.testing.assert_equal(run, lt.sweep(lt.PDHand(filter=Blend()), tip))
    unturned = lt.simulate(lt.PDHand(joint="index_tip"), take.drop_vars("joint_rotation"))
    expected = lt.simulate(lt.PDHand(), tip.assign(rotation=MOTION["rotation"]))
    xr.testing.assert_equal(unturned, expected)
    with pytest.raises(ValueError, match="has no joint 'thumb_tip'"):
        lt.sweep(lt.OneEuro(joint="thumb_tip"), take)
    with pytest.raises(ValueError, match="has no hand joints"):
        lt.sweep(lt.OneEuro(joint="wrist"), MOTION)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"filter": lt.OneEuro}, r"call it: OneEuro\(\)"),
        ({"filter": lt.PDHand()}, "such as OneEuro"),
        ({"filter": Blend(side="left")}, "give side='left' to PDHand"),
        ({"filter": Blend(joint="palm"), "joint": "wrist"}, "Name one joint"),
        ({"joint": "indextip"}, "Did you mean 'index_tip'"),
        ({"filter_time": 1}, "to the object that you pass as filter="),
    ],
)
def test_wrong_options_are_explained(options, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        lt.PDHand(**options)


def inverse(speed, scale=1.0, offset=0.01):
    return clamp(scale / speed + offset, 0.03, 1)


@lt.drag_curve
def Falling(speed, knee=lt.Param(1, "m/s", low=0), floor=0.03):  # noqa: B008
    return lerp(floor, 1, exp(-speed / knee))


def test_a_written_drag_curve_equals_the_built_in_one(backend):
    def assert_same(written, built_in):
        runs = (lt.simulate(lt.SpringClimb(drag=d, climb_drag=20)) for d in (written, built_in))
        ours, theirs = (run["right_drag"].values for run in runs)
        assert theirs.max() > 0
        np.testing.assert_allclose(ours, theirs, atol=1e-4)

    assert_same(inverse, lt.InverseDrag())
    scales = np.linspace(0.3, 2, 19)
    assert_same(lt.drag_curve(inverse)(scale=scales), lt.InverseDrag(scale=scales))
    assert_same(Falling(knee=scales), lt.ExponentialDrag(scale=scales))


def test_a_written_drag_curve_is_a_value_like_the_others():
    np.testing.assert_allclose(Falling()([0, 1]), lt.ExponentialDrag()([0, 1]))
    np.testing.assert_allclose(lt.drag_curve(inverse)()([0, 4]), [1, 0.26])
    assert Falling(knee=[1, 2])([0, 1, 2]).sizes == {"knee": 2, "speed": 3}
    for model in (lt.SpringClimb(drag=inverse), lt.SpringClimb(drag=Falling(knee=2))):
        assert pickle.loads(pickle.dumps(model)) == model
        assert lt.export.from_json(lt.export.to_json(model)) == model

    def no_default(speed, scale):
        return speed

    with pytest.raises(lt.LawError, match="give scale a default"):
        lt.SpringClimb(drag=no_default)
