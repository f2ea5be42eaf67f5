"""The rig, its lock and its providers. Unity's check values have z mirrored."""

import pickle

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import paired
from locotune.core.runner import Reused
from locotune.motion.aims import Aim
from locotune.worlds.scenes import Pad, Scene
from locotune.worlds.shapes import Anchor, Area, Box, Plane
from validation.references import teleport_and_planet as xr_numpy

STANDING = Aim(head_x=0.3, head_y=1.7, head_z=-0.2, duration=1)
TAP = [(0.2, 0.2)]


def flicks(*each):
    """(time, how long, how far) as a stick's timeline."""
    return [pair for at, hold, x in each for pair in ((at, x), (at + hold, 0))]


def counts(result, *names):
    return tuple(result[name].values.tolist() for name in names)


def busy_player(seed, seconds=6):
    """Restless sticks, a restless button and a moving head, at 50 Hz."""
    random = np.random.default_rng(seed)
    aim = Aim(pitch=-25, pitch_sway=15, yaw_sway=60, sway_frequency=0.7, duration=seconds)
    motion = aim.motion(50)
    time = motion.time.values

    def held(values, frames):
        return values[np.cumsum(random.random(len(time)) < 1 / frames)]

    for device in (1, 2):
        pushes = random.uniform(-1, 1, len(time) + 1) * (random.random(len(time) + 1) < 0.6)
        motion.thumbstick[:, device, 0] = held(pushes, 10)
    motion.buttons.loc[:, "right", "trigger"] = held(np.arange(len(time) + 1) % 2 == 1, 9)
    motion.position[:, 0] += 0.3 * np.sin(np.outer(time, (1, 2, 3)))
    motion.rotation[:, 0] = Rotation.from_rotvec(np.sin(np.outer(time, (1, 3, 2))) / 2).as_quat()
    return motion


def random_rig(count=19, **others):
    random = np.random.default_rng(2)
    spans = {
        "turn_amount": (10, 120),
        "dead_zone": (0.1, 0.9),
        "activation_timeout": (0, 0.6),
        "rearm_threshold": (0, 1),
        "turn_delay": (0, 0.2),
        "teleport_delay": (0, 0.4),
        "lock_timeout": (0.1, 0.8),
        "reaction_time": (0, 0.3),
    }
    values = {name: random.uniform(*span, count) for name, span in spans.items()}
    values |= {
        name: random.random(count) < 0.5 for name in ("on_select_enter", "match_orientation")
    }
    scene = Scene(
        floor=Plane(),
        slope=Area(z=-4, width=5, depth=5, pitch=10, yaw=20, match_orientation=True),
        post=Anchor(x=2, y=0.2, z=-1, width=2, depth=2, yaw=-70, on_select_enter=True),
        crate=Box(x=-2, z=-2, width=2, depth=2),
    )
    swept = {name: paired(column) for name, column in values.items()}
    return lt.Rig(scene=scene, targets="floor", **swept, **others)


def test_snap_turn_check_value(backend):
    run = lt.simulate(lt.Rig(turn_amount=90), STANDING.replace(right_stick=flicks((0.2, 0.1, 1))))
    np.testing.assert_allclose(run.position[-1], (0.1, 0, -0.5), atol=1e-6)
    np.testing.assert_allclose(run.head_forward[-1], (1, 0, 0), atol=1e-6)
    assert float(run.heading[-1]) == pytest.approx(90)
    assert run.turned.values[run.turned != 0].tolist() == [90]


def test_teleport_check_values(backend):
    pad = Anchor(x=5, y=-0.01, z=-5, width=30, depth=30, yaw=-90)
    rig = lt.Rig(scene=Scene(pad), match_orientation=[False, True])
    run = lt.simulate(rig, STANDING.replace(select=TAP)).isel(time=-1)
    np.testing.assert_allclose(run.position, [(4.7, 0, -4.8), (4.8, 0, -5.3)], atol=1e-6)
    np.testing.assert_allclose(run.heading, [0, 90], atol=1e-4)


def test_the_head_stays_in_place_through_a_hundred_turns(backend):
    tilted = {"position": (3, 1, 2), "rotation": Rotation.from_rotvec((0.3, 0.2, 0.5)).as_quat()}
    rig = lt.Rig(turn_amount=[17, 45, 180], activation_timeout=0, initial=tilted)
    run = lt.simulate(rig, STANDING.replace(left_stick=-1, duration=3.99), metrics="turns")
    assert run.turns.values.tolist() == [100] * 3
    head = Rotation.from_quat(tilted["rotation"]).apply((0.3, 1.7, -0.2)) + tilted["position"]
    assert np.abs(run.head_position.values - head).max() < 2e-5


@pytest.mark.parametrize("roll", [0, 25, 180])
def test_the_head_lands_over_the_target_along_its_up(backend, roll):
    pad = Area(z=-4, width=9, depth=9, roll=roll, yaw=130, match_orientation=[False, True])
    run = lt.simulate(lt.Rig(scene=Scene(pad=pad)), STANDING.replace(select=TAP, head_yaw=33))
    run = run.sel(time=0.4)
    axes = Rotation.from_euler("YXZ", (130, 0, roll), degrees=True)
    assert run.teleported.all()
    np.testing.assert_allclose(run.head_position, run.landing + axes.apply((0, 1.7, 0)), atol=3e-6)
    np.testing.assert_allclose(run.head_forward[1], axes.apply((0, 0, -1)), atol=1e-6)


def test_a_camera_can_be_turned_right_round_or_look_straight_down(backend):
    rig = lt.Rig(scene=Scene(Anchor(z=-4, width=9, depth=9, yaw=180)), match_orientation=True)
    motion = STANDING.replace(select=TAP).motion(50)
    assert abs(lt.simulate(rig, motion).heading[-1]) == pytest.approx(180)
    motion.rotation[:, 0] = Rotation.from_euler("x", -90, degrees=True).as_quat()
    assert lt.simulate(rig, motion).heading[-1] == 0


def test_stationary_tracking_starts_at_the_camera_offset_facing_forward(backend):
    seated = STANDING.replace(head_y=1.1, head_yaw=40, height=0.9, yaw=40).motion(50)
    seated.position[25:, 0, 1] += 0.2
    run = lt.simulate(lt.Rig(stationary=[False, True]), seated)
    np.testing.assert_allclose(
        run.head_position[:, 0], [(0.3, 1.1, -0.2), (0, 1.36144, 0)], atol=1e-6
    )
    np.testing.assert_allclose(run.head_position[1, -1], (0, 1.56144, 0), atol=1e-6)
    np.testing.assert_allclose(run.head_forward[1, 0], (0, 0, -1), atol=1e-6)
    assert float(run.origin[1, 0, 1]) == pytest.approx(1.16144)
    assert abs(run.landing[1, 0, 0] - run.origin[1, 0, 0]) < 1e-5


@pytest.mark.parametrize(("rate", "timeout"), [(90, 0.5), (72, 0.3), (50, 0.1), (120, 0)])
def test_a_held_stick_repeats_unless_it_must_rearm(backend, rate, timeout):
    rig = lt.Rig(activation_timeout=timeout, rearm_threshold=[1, 0.5])
    run = lt.simulate(rig, Aim(right_stick=1, duration=2), rate=rate, metrics="turns_repeated")
    repeating, once = (np.flatnonzero(row) for row in run.turned.values)
    assert set(np.diff(repeating)) == {int(timeout * rate + 1e-9) + 2}
    assert once.tolist() == [0]
    assert run.turns_repeated.values.tolist() == [len(repeating) - 1, 0]


def test_the_primary_device_wins_and_either_can_be_off():
    both = Aim(right_stick=flicks((0, 0.1, 1)), left_stick=flicks((0, 0.1, -1)), duration=0.3)

    def turned(**devices):
        return lt.simulate(lt.Rig(**devices), both).turned.sum()

    assert turned() == 45
    assert turned(primary_device="left", secondary_device="right") == -45
    assert turned(primary_device="left") == turned(primary_device=None) == -45
    assert turned(primary_device=None, secondary_device=None) == 0


def test_each_flick_is_made_refused_repeated_or_missed():
    names = ("turns", "turns_refused", "turns_repeated", "turns_missed")
    assert counts(lt.sweep(lt.Rig()), *names) == (4, 1, 1, 1)
    tuned = lt.Rig(dead_zone=0.5, activation_timeout=0.1, rearm_threshold=0.3)
    assert counts(lt.sweep(tuned), *names) == (5, 0, 0, 0)
    at_the_edge = lt.sweep(lt.Rig(), Aim(right_stick=0.75))
    assert counts(at_the_edge, *names) == (0, 0, 0, 1)


def test_select_enter_teleports_at_the_press_and_exit_needs_the_same_target():
    rig = lt.Rig(scene=Pad(distance=4.8), ray=lt.StraightRay(), on_select_enter=[False, True])
    run = lt.simulate(rig, Aim(select=TAP, duration=1))
    assert run.teleported.idxmax("time").values.tolist() == [0.4, 0.2]
    swept_off = Aim(select=[(0, 0.5)], yaw_sway=40, duration=1)
    assert counts(lt.sweep(rig, swept_off), "teleports", "teleports_refused") == ([0, 1], [1, 0])
    swept_on = Aim(select=[(0.5, 0.5)], yaw_sway=40, duration=1.2)
    assert lt.sweep(rig, swept_on).teleports.values.tolist() == [1, 1]


def test_a_bouncing_button_repeats_and_a_tap_between_frames_counts():
    bouncy = Aim(select=[(0.203, 0.004), (0.3, 0.05), (1, 0.1)], duration=2)
    for input in (bouncy, bouncy.motion(1000)):
        assert counts(lt.sweep(lt.Rig(), input), "teleports", "teleports_repeated") == (3, 1)


def test_landing_error_is_the_kick_of_the_button_unless_it_is_an_anchor():
    rig = lt.Rig(scene=Pad(width=4, height=0.2, anchor=[False, True]), ray=lt.StraightRay())
    result = lt.sweep(rig, Aim(pitch=-12, select=TAP, kick=[0, 2], duration=1))
    exact = 1 / np.tan(np.radians(12)) - 1 / np.tan(np.radians(14))
    np.testing.assert_allclose(result.landing_error, [[0, exact], [0, 0]], atol=3e-6)


def test_a_delay_holds_the_lock_and_a_timeout_takes_it_silently(backend):
    rig = lt.Rig(teleport_delay=0.5, lock_timeout=[10, 0.3])
    aim = Aim(select=TAP, right_stick=flicks((0.5, 0.1, 1)), duration=1.5)
    run = lt.simulate(rig, aim, metrics=rig.metrics)
    names = ("teleports", "teleports_refused", "turns", "turns_refused")
    assert counts(run, *names) == ([1, 0], [0, 1], [0, 0], [1, 1])
    np.testing.assert_allclose(run.time_locked, [0.5, 0.32])
    assert (run.position[1] == 0).all()
    for i, last in enumerate([(0.9, "teleport", "end"), (0.72, "teleport", "timeout")]):
        table = rig.events(run.isel(lock_timeout=i)).to_dataframe()
        rows = list(table.itertuples(index=False, name=None))
        assert rows == [(0.4, "teleport", "start"), (0.5, "snap_turn", "busy"), last]


@pytest.mark.parametrize("ray", [lt.StraightRay(), lt.ProjectileRay(), lt.BezierRay(tilt=-10)])
def test_the_rig_matches_float64(backend, ray):
    rig, motion, record = random_rig(ray=ray), busy_player(3), []
    truth = xr_numpy.Rig(rig, motion, 50).run(record)
    position, axes, owner = (np.array(column) for column in zip(*record, strict=True))
    run = lt.simulate(rig, motion, metrics=rig.metrics)
    np.testing.assert_array_equal(run.owner.T, owner)
    np.testing.assert_allclose(run.position.transpose("time", "axis", "set"), position, atol=2e-4)
    matrices = Rotation.from_quat(run.rotation.values[:, -1]).as_matrix()
    np.testing.assert_allclose(matrices, np.moveaxis(axes[-1], -1, 0), atol=5e-6)
    for name, values in truth.items():
        assert values.any(), name
        np.testing.assert_allclose(run[name], values, atol=1e-4, err_msg=name)


def test_a_set_does_not_depend_on_its_neighbours_or_on_tracing(backend):
    rig, motion = random_rig(stationary=paired(np.arange(19) % 2)), busy_player(4)
    together = lt.simulate(rig, motion, metrics=rig.metrics)
    xr.testing.assert_equal(
        lt.sweep(rig, motion).to_array(), together[[*rig.metrics, "diverged"]].to_array()
    )
    for i in (0, 9, 18):
        alone = rig.replace(**{name: getattr(rig, name)[i] for name in rig.swept_names()})
        run = lt.simulate(alone, motion, metrics=rig.metrics)
        xr.testing.assert_equal(run, together.isel(set=i, drop=True))


@pytest.mark.parametrize(
    "rotation", [(0, 0.6, 0, 0.8), (0.1, 0.5, 0, 0.8)], ids=["level", "tipped"]
)
@pytest.mark.parametrize("scene", [Pad(width=3), random_rig().scene], ids=["pad", "slope"])
@pytest.mark.parametrize(
    "ray",
    [
        lt.ProjectileRay(),
        lt.ProjectileRay(reference_up_x=0.1),
        lt.BezierRay(sample_count=paired(3 + np.arange(150) // 7)),
    ],
    ids=["falling", "leaning", "sampled"],
)
def test_a_sweeps_short_ways_give_the_bits_of_a_run_of_every_frame(backend, rotation, scene, ray):
    """A sweep runs vectors side by side, and spares a level rig its products with zero."""
    rig = random_rig(150, ray=ray, initial={"rotation": rotation}, current_xri=True)
    rig = rig.replace(scene=scene, turn_delay=0, match_orientation=False)
    motion = busy_player(5)
    motion.thumbstick[50:, 1] = 0
    motion.thumbstick[:, 2, 1] = np.roll(motion.thumbstick.values[:, 2, 0], 37)
    motion.thumbstick[150:] += np.random.default_rng(0).uniform(-1e-4, 1e-4, (151, 3, 2))
    swept, run = lt.sweep(rig, motion), lt.simulate(rig, motion, metrics=rig.metrics)
    assert swept.landing_error.any()
    xr.testing.assert_equal(swept.to_array(), run[[*rig.metrics, "diverged"]].to_array())


def test_a_search_keeps_tables_for_each_way_of_tracking():
    motion = busy_player(4)
    reused = Reused(motion)
    for stationary in False, True, [False, True]:
        rig = lt.Rig(stationary=stationary)
        xr.testing.assert_equal(lt.sweep(rig, reused), lt.sweep(rig, motion))


def test_nothing_is_made_or_counted_while_tracking_is_lost():
    motion = Aim(select=TAP, right_stick=flicks((0.7, 0.1, 1)), duration=1).motion(50)
    motion.tracked[15:22, 2] = False
    motion.tracked[30:, 0] = False
    motion.thumbstick[:5] = np.nan
    assert not lt.sweep(lt.Rig(), motion).to_array().any()
    assert lt.sweep(lt.Rig(), lt.example_motion()).teleports == 0


def test_an_analogue_trigger_selects_where_there_are_no_buttons():
    motion = Aim(select=TAP, duration=1).motion(50)
    analogue = motion.drop_dims("button").assign(
        squeeze=0.9 * motion.buttons.sel(button="squeeze", drop=True)
    )
    assert lt.sweep(lt.Rig(select="squeeze"), analogue).teleports == 1
    assert lt.sweep(lt.Rig(), analogue).teleports == 0


class Unruly(lt.Provider):
    """Begins, ends and moves at random, whether or not it holds the lock."""

    def __init__(self, seed, log):
        self.seed, self.log = seed, log

    @property
    def name(self):
        return f"unruly {self.seed}"

    def reset(self):
        self.random = np.random.default_rng(self.seed)

    def update(self, rig):
        owner, before, dice = rig.owner, np.r_[rig.position, rig.rotation], self.random.random(2)
        if dice[0] < 0.1:
            answers = {None: lt.Request.SUCCESS, self.name: lt.Request.ERROR}
            assert rig.begin() is answers.get(owner, lt.Request.BUSY)
        elif dice[0] < 0.2:
            assert bool(rig.end()) == (owner == self.name)
        if dice[1] < 0.3:
            acts = [
                lambda: rig.move((0.1, 0, 0)),
                lambda: rig.turn(5),
                lambda: rig.teleport((1, 0, 1)),
            ]
            assert acts[int(10 * dice[1])]() == (rig.owner == self.name)
        if rig.owner != self.name:
            np.testing.assert_array_equal(np.r_[rig.position, rig.rotation], before)
        self.log[rig.time] = rig.position


@given(st.integers(0, 10**6), st.floats(0.02, 0.5), st.floats(0, 0.3), st.floats(0, 0.3))
def test_the_lock_has_one_holder_and_only_it_moves_the_rig(seed, timeout, turn, teleport):
    log = {}
    providers = [Unruly(seed, {}), Unruly(seed + 1, log)]
    rig = lt.Rig(
        lock_timeout=timeout, turn_delay=turn, teleport_delay=teleport, providers=providers
    )
    run = lt.simulate(rig, busy_player(seed, 2))
    np.testing.assert_array_equal(run.position, list(log.values()))

    events = rig.events(run).to_dataframe()
    holder, held_at = None, {}
    for time, provider, kind in events.itertuples(index=False):
        if kind == "start":
            assert holder is None
            holder = provider
        elif kind == "busy":
            assert holder not in (None, provider)
        else:
            assert holder == provider
            holder = None
        held_at.setdefault(time, set()).update({provider} if kind in ("start", "end") else ())
    pose = np.vstack([(0, 0, 0, 0, 0, 0, 1), np.hstack([run.position, run.rotation])])
    for k in np.flatnonzero(np.diff(pose, axis=0).any(axis=1)):
        holders = held_at.get(run.time.values[k], set())
        assert holders or run.owner.values[k] > 2
        assert "snap_turn" in holders or not run.turned.values[k]
        assert "teleport" in holders or not run.teleported.values[k]


class Dash(lt.Provider):
    def reset(self):
        self.heard = []

    def update(self, rig):
        if rig.time == 0.1:
            rig.begin()
        rig.move(2 * rig.dt * rig.forward)
        if rig.time == 0.8:
            self.heard.append(rig.end())

    def on_start(self, rig, provider):
        self.heard.append(("start", provider, rig.time))

    def on_end(self, rig, provider):
        self.heard.append(("end", provider, rig.time))


def test_a_teleport_waits_for_a_provider_and_only_the_newest_is_kept():
    dash, aim = Dash(), Aim(select=[(0.2, 0.1), (0.5, 0.1)], head_yaw=90, duration=1)
    run = lt.simulate(lt.Rig(providers=dash), aim, metrics=lt.Rig.metrics)
    assert counts(run, "teleports", "teleports_refused", "time_locked") == (1, 1, 0.7)
    np.testing.assert_allclose(run.position.sel(time=0.8), (1.44, 0, 0), atol=1e-6)
    np.testing.assert_allclose(run.position[-1], run.landing.sel(time=0.6), atol=1e-6)
    assert dash.heard == [
        ("start", "Dash", 0.1),
        ("end", "Dash", 0.8),
        lt.Request.SUCCESS,
        ("start", "teleport", 0.82),
        ("end", "teleport", 0.82),
    ]


def test_a_provider_that_times_out_stops_moving_and_its_late_end_fails():
    dash = Dash()
    run = lt.simulate(lt.Rig(providers=dash, lock_timeout=0.2), STANDING)
    np.testing.assert_allclose(run.position[-1], (0, 0, -11 * 0.04), atol=1e-6)
    assert dash.heard == [("start", "Dash", 0.1), lt.Request.ERROR]


def test_a_providers_turn_and_teleport_are_about_the_head():
    class Hop(lt.Provider):
        def update(self, rig):
            if rig.pressed("left", "squeeze") and rig.stick("left") == (0.5, 0) and rig.begin():
                rig.teleport((5, 0, -5))
                rig.turn(90)
                rig.end()

    aim = STANDING.replace(select=[(0.1, 0.01)], left_stick=0.5, pitch=80)
    run = lt.simulate(lt.Rig(providers=Hop(), ray=lt.StraightRay()), aim)
    np.testing.assert_allclose(run.position[-1], (4.8, 0, -5.3), atol=1e-6)


def test_the_rays_parameters_sweep_under_its_name_and_a_rig_is_a_value():
    rig = lt.Rig(ray=lt.ProjectileRay(velocity=[5, 9]), targets=["floor"])
    run = lt.simulate(rig, Aim(select=TAP, duration=1))
    alone = lt.simulate(rig.ray, Aim(duration=1))
    np.testing.assert_allclose(run.position.isel(time=-1), alone.landing[:, 0], atol=1e-6)
    assert run.position.dims == ("ray_velocity", "time", "axis")
    assert "state" not in run
    assert pickle.loads(pickle.dumps(rig)) == rig != rig.replace(select="squeeze")


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: lt.Rig(dead_zone=1.5), ValueError, "dead_zone is 1.5"),
        (lambda: lt.Rig(ray=lt.BezierRay(pitch=3)), ValueError, "leave out the ray's pitch"),
        (lambda: lt.Rig(ray=lt.BezierRay(scene=Pad())), ValueError, "give scene= to the Rig"),
        (lambda: lt.Rig(ray="bezier"), TypeError, r"such as BezierRay\(\)"),
        (lambda: lt.Rig(select="triger"), ValueError, "Did you mean 'trigger'"),
        (lambda: lt.sweep(lt.Rig(select="menu"), lt.Sine()), ValueError, "no such button"),
        (lambda: lt.Rig(providers=[Dash]), TypeError, "instances of Provider"),
        (lambda: lt.Rig(providers=[Dash()] * 17), ValueError, "the limit is 16"),
        (lambda: lt.sweep(lt.Rig(providers=Dash(), dead_zone=[0, 1])), ValueError, "one value"),
        (lambda: lt.sweep(lt.Rig(), Aim().motion().drop_sel(device="head")), ValueError, "head"),
        (lambda: lt.Rig().events(lt.sweep(lt.Rig())), TypeError, "what simulate returns"),
        (
            lambda: lt.sweep(
                lt.Rig(), (m := Aim(left_stick=1).motion()).assign(thumbstick=127 * m.thumbstick)
            ),
            ValueError,
            "thumbstick reaches 127",
        ),
    ],
)
def test_mistakes_are_named(make, error, message):
    with pytest.raises(error, match=message):
        make()
