"""Throws, against closed forms and against a plain float64 account of the traces."""

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import locotune as lt
from locotune.cli import main
from locotune.maths import vec3

G = 9.81
METRICS = ["speed_kept", "direction_error", "shortfall", "landing_scatter", "landing_error"]
THROW = lt.handling.Throw(duration=5)
Body, Mean, XRI = lt.throws.Body, lt.throws.Mean, lt.throws.XRI


class Glued(lt.HandLaw):
    gravity = 0

    def step(self, hand):
        hand.velocity = hand.error / hand.dt
        hand.angular_velocity = hand.rotation_error / hand.dt


def take(velocity=(0, 0, -4), acceleration=(0, 0, 0), rate=100):
    time = np.arange(2 * rate + 1) / rate
    path = np.outer(time, velocity) + np.outer(time**2 / 2, acceleration) + np.array([0, 1.5, 0])
    return lt.make_motion(time, right=(path, None))


def thrown(estimator, motion, kind=Glued, rate=100, **timing):
    return lt.sweep(kind(throws=estimator), motion, rate=rate, metrics=METRICS, **timing)


def test_a_level_throw_falls_short_by_the_speed_that_it_lacks():
    scale = np.linspace(0, 1.5, 19)
    result = thrown(Body(scale=scale, release=[0.5, 1.2], floor=0.25), take())
    assert_allclose(result.speed_kept, scale, atol=1e-4)
    assert_allclose(result.shortfall, 4 * (1 - scale) * np.sqrt(2 * 1.25 / G), atol=1e-3)
    assert_allclose(result.landing_error, abs(result.shortfall), atol=1e-4)
    assert_allclose(result.landing_scatter, 0, atol=1e-4)
    assert_allclose(result.direction_error, np.where(scale, 0, 90), atol=0.05)


def test_a_mean_of_frames_is_the_velocity_half_of_them_ago():
    frames = np.arange(1, 33)
    result = thrown(Mean(frames=frames, release=1), take((0, 0, 0), (0, 0, -5)))
    assert_allclose(result.speed_kept, 1 - frames / 200, atol=1e-4)


@pytest.mark.parametrize(("duration", "samples"), [(0.001, 1), (0.05, 6), (0.095, 10), (0.25, 20)])
def test_xri_takes_one_sample_beyond_its_window_and_at_most_twenty(duration, samples):
    result = thrown(XRI(duration=duration, release=1), take((0, 0, 0), (0, 0, -5)), lt.PDHand)
    assert_allclose(result.speed_kept, 1.5 * (1 - 0.01 - samples / 200), atol=1e-4)


def xri(path, dt, duration=0.25, scale=1.5, oldest_weight=1):
    samples = (np.diff(path[:-1], axis=0) / dt)[::-1][:20]
    ages = dt * np.arange(1, len(samples) + 1)
    count = np.count_nonzero(ages <= duration) + 1
    weights = np.interp(1 - ages / duration, [0, 1], [oldest_weight, 1])
    return scale * np.average(samples[:count], axis=0, weights=weights[:count])


def landing(start, velocity):
    flight = np.roots([-G / 2, velocity[1], start[1]]).real.max()
    return complex(*(start + flight * velocity)[[0, 2]])


def reference(hand, script, estimate, **timing):
    run = lt.simulate(hand.replace(throws=None), script, **timing)
    centre = [getattr(hand.holds, f"centre_{axis}", 0) for axis in "xyz"]

    def centres(position, rotation):
        return np.asarray(position) + Rotation.from_quat(np.asarray(rotation)).apply(centre)

    body, target = (
        centres(run.position, run.rotation),
        centres(run.target_position, run.target_rotation),
    )
    rows = []
    for time in script.releases():
        before, start, after = centres(*script.pose(hand.side, time + np.array([-1e-6, 0, 1e-6])))
        real, stop = (after - before) / 2e-6, np.searchsorted(run.time, time) + 1
        own = estimate(body[:stop], target[:stop], float(run.time[1]))
        miss = (landing(body[stop - 1], own) - landing(start, real)) / complex(*real[[0, 2]])
        speeds = np.linalg.norm([own, real], axis=1)
        angle = np.degrees(np.arccos(own @ real / speeds.prod()))
        rows.append((*speeds, angle, miss * np.hypot(*real[[0, 2]])))
    speed, real, angle, miss = np.array(rows).T
    kept, rms = speed.sum().real / real.sum().real, np.sqrt(np.mean(abs(miss) ** 2))
    return [kept, angle.real.mean(), -miss.real.mean(), miss.std(), rms]


class Peak(lt.throws.Estimator):
    """The fastest of the last frames."""

    boost = lt.Param(1.1)
    past = lt.History(vec3(0, 0, 0), 6)

    def step(self, thrown):
        self.past.push(thrown.position)
        best = vec3(0, 0, 0)
        for age in range(5):
            move = self.past[age] - self.past[age + 1]
            if age + 1 < len(self.past) and lt.maths.length(move) > lt.maths.length(best):
                best = move
        thrown.velocity = self.boost * best / thrown.dt


def peak(body, target, dt):
    return 1.1 * max(np.diff(body[-6:], axis=0) / dt, key=np.linalg.norm)


ESTIMATES = [
    (Mean(frames=3.5, scale=1.2), lambda body, _, dt: 1.2 * (body[-1] - body[-4]) / (3 * dt)),
    (Mean(of_target=True), lambda _, target, dt: (target[-1] - target[-6]) / (5 * dt)),
    (XRI(), lambda _, target, dt: xri(target, dt)),
    (XRI(duration=0.06, oldest_weight=0.2), lambda _, t, dt: xri(t, dt, 0.06, oldest_weight=0.2)),
    (Peak(), peak),
]
HANDS = [
    (lt.PDHand(frequency=40, side="left"), {"rate": 90}),
    (lt.JointHand(holds=lt.loads.Hammer(centre_x=0.05)), {"rate": 72, "frame_rate": 120}),
    (lt.VelocityHand(filter=lt.OneEuro(), interpolation=True), {"rate": 50, "frame_rate": 90}),
    (lt.StablePDHand(holds=lt.loads.Mug()), {"rate": 120, "frame_rate": 72}),
]


@pytest.mark.parametrize(("hand", "timing"), HANDS)
@pytest.mark.parametrize(("estimator", "estimate"), ESTIMATES)
def test_the_metrics_follow_from_the_traces(hand, timing, estimator, estimate):
    result = lt.sweep(hand.replace(throws=estimator), THROW, metrics=METRICS, **timing)
    expected = reference(hand, THROW, estimate, **timing)
    assert_allclose([result[name] for name in METRICS], expected, rtol=1e-3, atol=1e-3)


def test_a_body_keeps_the_velocity_of_its_centre():
    hand = lt.PDHand(holds=lt.loads.Sword(), frequency=60, rotation_frequency=60, throws=Body())
    expected = reference(hand, THROW, lambda body, _, dt: (body[-1] - body[-2]) / dt, rate=90)
    result = lt.sweep(hand, THROW, rate=90, metrics=METRICS)
    assert_allclose([result[name] for name in METRICS], expected, rtol=1e-3, atol=1e-3)


def test_throws_change_nothing_else():
    hand = lt.JointHand(holds=lt.loads.Sword(), stiffness=[3e3, 3e4])
    plain, throwing = (lt.sweep(own, THROW) for own in (hand, hand.replace(throws=Mean())))
    assert set(throwing) - set(plain) == set(METRICS)
    xr.testing.assert_equal(plain, throwing[list(plain)])
    assert lt.PDHand().stepper.name == "pd_hand"
    with pytest.raises(ValueError, match="needs throws="):
        lt.sweep(hand, metrics="speed_kept")


def test_the_ready_throw_has_its_speed_and_elevation():
    script = lt.handling.Throw(speed=11, elevation=35)
    before, after = script.pose("right", script.releases()[2] + np.array([-1e-6, 1e-6]))[0]
    expected = 11 * np.array([0, np.sin(np.radians(35)), -np.cos(np.radians(35))])
    assert_allclose((after - before) / 2e-6, expected, atol=1e-6)
    swept = thrown(Body(), lt.handling.Throw(speed=[3, 12], duration=2), rate=20_000)
    assert_allclose(swept.speed_kept, 1, atol=2e-3)


def with_markers(motion, times, labels):
    kinds = ["recentre", *["marker"] * len(times)]
    events = {"event_time": [0.7, *times], "event_kind": kinds, "event_detail": ["", *labels]}
    return motion.assign({name: ("event", values) for name, values in events.items()})


def test_a_grip_markers_and_times_release_alike():
    motion = take((0, 2, -1), (0, -1, -3))
    time = motion.time.values
    held = (time < 0.5) | ((time > 0.8) & (time < 1.5))
    wavering = np.where(held, np.where(np.arange(len(time)) % 2, 0.45, 0.9), 0.1)
    buttons = xr.DataArray(held[:, None, None], dims=("time", "device", "button"))
    marked = with_markers(motion, [-1, 0.5, 1.5], ["a", "b", "b"])
    ways = [
        ("grip", motion.assign(squeeze=(("time", "device"), wavering[:, None]))),
        ("grip", motion.assign(buttons=buttons).assign_coords(button=["squeeze"])),
        ("trigger", motion.assign(buttons=buttons).assign_coords(button=["trigger"])),
        ("markers", marked),
        ("b", with_markers(motion, [0.5, 1, 1.5], ["b", "a", "b"])),
        ("markers", marked.sel(time=slice(0.2, None))),
    ]
    expected = thrown(Mean(release=[1.5, 0.5]), motion)
    for release, own in ways:
        xr.testing.assert_allclose(thrown(Mean(release=release), own), expected, atol=1e-4)


def test_an_estimator_forgets_when_tracking_is_lost():
    motion = take()
    motion["tracked"][90:97] = False
    motion["position"][97:, 0, 0] += 5
    assert_allclose(thrown(Mean(frames=20, release=1), motion).speed_kept, 1, atol=1e-3)
    with pytest.raises(ValueError, match=r"at 0\.93 s .* not tracked"):
        thrown(Mean(release=[0.5, 0.93]), motion)


def test_a_real_takes_trigger_releases_as_its_times_do(shared):
    motion = lt.load(shared / "recordings" / "aframe-tracked.json")
    down = motion.buttons.sel(device="right", button="trigger").values > 0
    times = motion.time.values[1:][down[:-1] & ~down[1:]]
    by_button, by_times = (
        thrown(Mean(release=own, slowest=1e-3), motion) for own in ("trigger", times)
    )
    assert len(times) > 1
    xr.testing.assert_equal(by_button, by_times)


def gripping(level):
    return take().assign(squeeze=(("time", "device"), np.full((201, 1), level)))


@pytest.mark.parametrize(
    ("options", "motion", "message"),
    [
        ({}, take(), "has no grip button"),
        ({}, gripping(0), "never pressed"),
        ({}, gripping(1), "never let go"),
        ({}, gripping(np.arange(201)[:, None] < 50).rename(squeeze="trigger"), "release='trigger'"),
        ({}, lt.Swing(), "has no grip, so nothing is released"),
        ({}, lt.handling.Throw(duration=0.2), "Make it longer"),
        ({"release": "markers"}, take(), "has no markers"),
        ({"release": "trow"}, with_markers(take(), [1], ["throw"]), "no marker 'trow'.*throw"),
        ({"release": "markers"}, with_markers(take((0, 0, 0.1)), [1], ["a"]), "slowest=1"),
        ({"release": [1, 7]}, take(), "at 7 s .* not within its 2 s"),
        ({"release": []}, take(), "nothing is released"),
        ({"release": 1, "floor": 2}, take(), "height of 1.5 m"),
    ],
)
def test_a_release_that_never_happens_is_an_error(options, motion, message):
    with pytest.raises(ValueError, match=message):
        thrown(Body(**options), motion)


def test_tune_finds_the_scale_that_makes_up_for_a_lag():
    hand = Glued(throws=Mean(frames=20, scale=lt.Range(0.5, 2), release=1))
    motion, calm = take((0, 0, 0), (0, 0, -5)), {"overshoot": (None, 0.5)}
    best = lt.tune(hand, motion, rate=100, minimize="landing_error", subject_to=calm)
    assert best.model.throws.scale == pytest.approx(1 / 0.9, rel=0.01)


def test_json_and_the_command_line_take_throws_loads_and_scenes(tmp_path):
    estimator = XRI(duration=[0.05, 0.1], release=[0.45, 1.95], floor=-1)
    hand = lt.JointHand(holds=lt.loads.Mug(mass=1), scene=lt.scenes.Table(), throws=estimator)
    assert lt.export.from_json(lt.export.to_json(hand)) == hand
    settings = "holds=Mug holds_mass=1 scene=Table throws=XRI throws_duration=0.05,0.1"
    releases = "throws_release=0.45,1.95 throws_floor=-1"
    words = ["sweep", "JointHand", "Throw", *settings.split(), *releases.split()]
    assert main([*words, "-o", str(tmp_path / "out.nc")]) == 0
    expected = lt.sweep(hand, lt.handling.Throw())
    xr.testing.assert_equal(xr.load_dataset(tmp_path / "out.nc"), expected)
    lt.save(THROW.motion(), tmp_path / "take.h5")
    words = ["sweep", "PDHand", str(tmp_path / "take.h5"), "throws=Mean", "throws_release=grip"]
    assert main(words) == 0
