"""Linear analysis against the steppers, closed forms and python-control; and `check`."""

import control
import numpy as np
import pytest

import locotune as lt
from cases import TRACKERS, paired, steady, waving
from locotune.analysis.usual import usual_ranges

HANDS = [
    *(tracker() for tracker in TRACKERS),
    lt.PDHand(frequency=8, damping=0.4, linear_damping=3, angular_damping=5),
    lt.PIDHand(derivative_on_measurement=True, linear_damping=1),
    lt.PIDHand(ki=0, filter_time=0, rotation_ki=0),
    lt.VelocityHand(damping=0.4, rotation_scale=0.3),
    lt.JointHand(acceleration_drive=True, stiffness=900, damping=20, linear_damping=4),
]


@pytest.mark.parametrize("rate", [50, 90])
@pytest.mark.parametrize("hand", HANDS, ids=repr)
def test_the_step_response_is_the_steppers(hand, rate):
    run = lt.simulate(hand, lt.Step(angle=20, start=0.1, duration=0.6), rate=rate)
    moved = {
        "position": (run.position.values[:, 0] - 0.2) / 0.1,
        "rotation": np.degrees(2 * np.arcsin(run.rotation.values[:, 1])) / 20,
    }
    for part, values in moved.items():
        linear = lt.linearize(hand, rate=rate, part=part).step_response(0.5)
        np.testing.assert_allclose(linear, values[rate // 10 :], atol=2e-5)  # float32


@pytest.mark.parametrize("hand", HANDS, ids=repr)
def test_the_frequency_response_is_the_steppers(hand):
    hertz = np.array([1.0, 4, 11])
    run = lt.simulate(hand, lt.Sine(frequency=hertz, duration=8)).isel(time=slice(-100, None))
    waves = np.exp(-2j * np.pi * hertz[:, None] * run.time.values)
    out, asked = ((run[k].values[..., 0] * waves).sum(1) for k in ("position", "target_position"))
    response = lt.linearize(hand).frequency_response(hertz)
    linear = response.gain * np.exp(1j * np.radians(response.phase))
    np.testing.assert_allclose(linear, out / asked, atol=1e-4)


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")  # python-control's
@pytest.mark.parametrize("hand", HANDS, ids=repr)
def test_python_control_agrees(hand):
    ours = lt.linearize(hand, rate=72)
    closed, loop = ours.to_control(), ours.to_control(loop=True)
    assert closed.dt == 1 / 72
    for theirs in (closed, control.feedback(loop)):
        np.testing.assert_allclose(np.poly(theirs.poles()), np.poly(ours.poles), atol=1e-9)
    step = ours.step_response(0.5)
    np.testing.assert_allclose(
        control.step_response(closed, step.time.values).outputs, step, atol=1e-9
    )
    if np.isfinite(ours.bandwidth):
        assert abs(closed(np.exp(2j * np.pi * ours.bandwidth / 72))) == pytest.approx(
            10 ** (-3 / 20)
        )
    hertz = np.geomspace(0.01, 35.999, 3000)
    margins = control.stability_margins(control.frequency_response(loop, 2 * np.pi * hertz))
    assert ours.phase_margin == pytest.approx(margins[1], abs=0.01)
    radii = [
        np.abs(control.feedback(share * ours.gain_margin * loop).poles()).max()
        for share in (0.99, 1.01)
    ]
    assert min(radii) < 1 < max(radii)


@pytest.mark.parametrize(("kp", "margin"), [(800, 1), (20_000, 0.5)])
def test_a_spring_with_no_damping_has_no_margin(kp, margin):
    spring = lt.linearize(lt.PIDHand(kp=kp, ki=0, kd=0), rate=50)
    assert not spring.stable
    assert spring.gain_margin == pytest.approx(margin)
    for kd in (0, 1e-12, 1e-9):
        assert "gain_margin" in str(lt.linearize(lt.PIDHand(kp=kp, ki=0, kd=kd)))


def test_closed_forms():
    radii = [
        (lt.PDHand(), 50, 0.26261),
        (lt.PDHand(), 90, 0.39911),
        (lt.PIDHand(), 50, 0.939337),
        (lt.StablePDHand(kp=22500, kd=225), 50, 2.64155),
        (lt.VelocityHand(damping=0.4), 50, 0.774597),
    ]
    for hand, rate, radius in radii:
        assert lt.linearize(hand, rate=rate).spectral_radius == pytest.approx(radius, abs=1e-5)
    deadbeat = lt.linearize(lt.VelocityHand())
    assert (deadbeat.bandwidth, deadbeat.gain_margin) == (np.inf, pytest.approx(4 / 3))
    # At a high rate it is the continuous spring, whose bandwidth at this damping is its frequency.
    fine = lt.linearize(lt.PDHand(frequency=1, damping=0.5**0.5 / 0.75), rate=1e5)
    assert (fine.stable, fine.bandwidth) == (True, pytest.approx(3 / (2 * np.pi), rel=2e-3))
    assert not lt.linearize(lt.VelocityHand(damping=0)).stable


@pytest.mark.parametrize("tracker", TRACKERS)
def test_the_stability_region_is_the_steppers(tracker):
    random = np.random.default_rng(0)
    gains = {
        name: paired(span.at(random.random(2000)) * random.choice([0.1, 1, 5], 2000))
        for name, span in usual_ranges(tracker).items()
    }
    if tracker is lt.PIDHand:
        gains["ki"] *= np.arange(2000) % 2
    hand, rates = tracker(**gains, angular_damping=0), [50, 120]
    position, rotation = (lt.stability(hand, rate=rates, part=p) for p in ("position", "rotation"))
    diverged = lt.sweep(hand, lt.Step(duration=0.02), rate=rates, metrics=[]).diverged
    assert ((position.stable & rotation.stable) != diverged).all()
    assert (position.stable == (position.spectral_radius < 1)).all()


def test_linear_mistakes():
    with pytest.raises(TypeError, match="not linear"):
        lt.linearize(lt.SpringClimb())
    with pytest.raises(ValueError, match="stability takes a grid"):
        lt.linearize(lt.PDHand(damping=[1, 2]))
    with pytest.raises(ValueError, match="half the rate"):
        lt.linearize(lt.PDHand()).frequency_response([30])


@pytest.mark.parametrize(
    "model",
    [
        lt.PDHand(),
        lt.PDHand(max_angular_velocity=100),
        lt.SpringClimb(implicit_drag=True),
        lt.SpringClimb(drag=lt.ConstantDrag(value=0.03)),
        lt.GorillaClimb(),
        lt.SlopeWalker(),
        lt.WallJumper(true_jump_height=True),
    ],
    ids=repr,
)
def test_a_sound_model_has_no_trap(model):
    found = lt.check(model, rate=90)
    assert (list(found), "no known trap" in str(found)) == ([], True)


def test_the_angular_cap():
    found = lt.check(lt.PDHand(max_angular_velocity=7), steady(spin=8, seconds=2), rate=90)
    numbers = found["angular_velocity_cap"].numbers
    assert numbers["peak"] == pytest.approx(8, rel=0.02)
    assert numbers["share"] > 0.97
    assert numbers["angle"] == pytest.approx(np.degrees((8 - 7) * 2), rel=0.03)
    assert "7 rad/s" in str(found)
    climber = lt.SpringClimb(max_angular_velocity=1)
    assert "angular_velocity_cap" in lt.check(climber, lt.Swing(duration=1))


def test_the_traps_of_a_climb():
    near = lt.check(lt.SpringClimb())["unstable_near_origin"].numbers
    assert (near["one_hand"], near["two_hands"]) == pytest.approx((0.02 / 0.17, 0.02 / 0.07), 2e-3)
    drag = lt.check(lt.SpringClimb(consistent_speed=True))["unstable_drag"].numbers
    assert (drag["factor"], drag["limit"], drag["most_drag"]) == pytest.approx((1, 0.18, 40))
    assert 500 < drag["least_rate"] < 501
    assert "unstable_drag" not in lt.check(lt.SpringClimb(consistent_speed=True), rate=501)
    assert lt.check(lt.SpringClimb(climb_force=6000))["unstable_spring"].numbers["limit"] == 5000
    assert "excessive_body_damping" in lt.check(lt.GorillaClimb(body_damping=50))


def test_the_traps_of_gains():
    share = lt.check(lt.PDHand(frequency=1000))["saturated_frequency"].numbers["share"]
    assert share == pytest.approx(3600 / 3691)
    unstable = lt.check(lt.StablePDHand(kp=22500, kd=225))["unstable_position"].numbers
    assert unstable["spectral_radius"] == pytest.approx(2.64155, abs=1e-5)
    assert not lt.sweep(lt.StablePDHand(kp=22500, kd=225), rate=unstable["stable_rate"]).diverged
    assert lt.check(lt.VelocityHand(damping=0.4), rate=90).names == ["ringing"]
    assert "limited" in lt.check(lt.JointHand(max_force=300), waving())


def test_the_beat():
    numbers = lt.check(lt.PDHand(), rate=50, frame_rate=72)["beat"].numbers
    assert (numbers["beat"], numbers["share"]) == pytest.approx((22, 22 / 72))
    seen = lt.sweep(lt.PDHand(), rate=50, frame_rate=72)
    assert numbers["jitter_mm"] == 1000 * seen.jitter > 10 * numbers["matched_mm"]
    assert "beat" in lt.check(lt.PDHand(), rate=90, frame_rate=72)
    assert not lt.check(lt.PDHand(), rate=144, frame_rate=72)
    assert not lt.check(lt.PDHand(interpolation=True))


def test_the_short_jump():
    numbers = lt.check(lt.WallJumper())["short_jump"].numbers
    assert numbers["apex"] == pytest.approx(1.75117, abs=1e-4)
    assert "short_jump" in lt.check(lt.WallJumper(jump_height=numbers["needed"]))
    mended = lt.WallJumper(jump_height=numbers["needed"], scene=lt.terrain.Flat())
    held = lt.controls.Timeline(jump=[(0.5, 2)])
    assert lt.sweep(mended, held).apex == pytest.approx(3, abs=0.005)
