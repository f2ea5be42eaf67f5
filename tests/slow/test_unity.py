"""The exported C#, compiled by Mono against a stand-in for Unity, and run beside the logger."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from unity_game import RIDING, angles, build, hand_rows, log_in, poses

import locotune as lt
from cases import waving

HANDS = [
    *(kind() for kind in (lt.PDHand, lt.PIDHand, lt.StablePDHand, lt.VelocityHand, lt.JointHand)),
    lt.PDHand(frequency=13.7, damping=0.6, rotation_frequency=21, max_angular_velocity=3, **RIDING),
    lt.PDHand(feed_forward=False, angular_damping=2, **RIDING),
    lt.PIDHand(kp=600, kd=40, max_acceleration=14, max_angular_acceleration=60, **RIDING),
    lt.PIDHand(derivative_on_measurement=True, anti_windup=False, max_acceleration=24),
    lt.StablePDHand(kp=900, kd=50, rotation_kp=2000, rotation_kd=70, **RIDING),
    lt.VelocityHand(
        scale=0.8, damping=0.4, max_velocity_change=0.5, max_angular_velocity_change=2, **RIDING
    ),
    lt.JointHand(stiffness=20000, max_force=400, max_torque=1.5, **RIDING),
    lt.JointHand(acceleration_drive=True, stiffness=900, damping=50, rotation_stiffness=800),
]
RUNAWAY = lt.PIDHand(derivative_on_measurement=True, anti_windup=False, max_acceleration=13)
# With always_spring a climber needs no contact, which the stand-in does not have.
FLYING = {
    "always_spring": True,
    "scene": lt.scenes.Scene(),
    "initial": {"position": (0, 0, 0)},
    "gravity": 0.5,
    "climb_force": 30,
    "climb_drag": 20,
}


@lt.drag_curve
def Gentle(speed, scale=1.0, base=0.1):
    """Its last parameter is a keyword of C#."""
    if speed > 3 * scale:
        return base
    return base + 0.9 / (1 + (speed / scale) ** 2)


CLIMBERS = [
    lt.SpringClimb(**FLYING, drag=lt.InverseDrag(scale=0.3), consistent_speed=True),
    lt.SpringClimb(**FLYING, drag=lt.ConstantDrag(), hand_gravity=False, body_damping=0.5),
    lt.SpringClimb(**FLYING, drag=lt.ExponentialDrag(scale=20), implicit_drag=True),
    lt.SpringClimb(
        **FLYING, drag=lt.PiecewiseDrag([(0.2, 1), (1, 0.2), (2, 0.5)]), consistent_speed=True
    ),
    lt.SpringClimb(**FLYING, drag=Gentle(scale=0.4), consistent_speed=True),
]
IN_THE_AIR = {"position": (0, 20)}
TAPS = lt.controls.Timeline(
    move=[(0, 1), (1.5, 0), (2, -1)], jump=[(0.3, 0.2), (0.7, 0.3), (2.1, 0.5)], duration=4
)
SLOPES = lt.terrain.Terrain(polyline=[(-30, 0), (2, 0), (8, 3), (14, 0), (40, 0)])
BODIES = [
    (lt.WallJumper(scene=lt.terrain.Flat(), air_jumps=1, ground_drag=1, true_jump_height=1), TAPS),
    *(
        (
            lt.WallJumper(initial=IN_THE_AIR, lockout_time=0.1),
            lt.controls.Reactive(toward=toward, hold_time=0.2),
        )
        for toward in (-1, 0, 1)
    ),
    (
        lt.WallJumper(initial=IN_THE_AIR),
        lt.controls.Timeline(move=[(0, 1), (0.8, -1)], duration=1.5),
    ),
    (lt.SlopeWalker(scene=SLOPES, speed=6, standing_friction=0), TAPS),
    (lt.SlopeWalker(scene=SLOPES, max_slope_angle=20, mass=2, standing_friction=0), TAPS),
]
MODELS = [*HANDS, RUNAWAY, *CLIMBERS, *(model for model, _ in BODIES)]
RATES = (50, 90)


@pytest.fixture(scope="module", params=["UNITY_2021", "UNITY_6000_0_OR_NEWER"])
def game(request, call, unavailable, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unity")
    return build(call, unavailable, folder, MODELS, RATES, f"-define:{request.param}")


@pytest.fixture
def play(game, call, tmp_path):
    def play(model, kind, rows, rate=50):
        np.savetxt(tmp_path / "input.txt", rows, "%.9g")
        said = call("mono", game, f"Script{MODELS.index(model)}", kind, rate, tmp_path)
        assert ("Warning" in said) == (not RATES[0] <= rate <= RATES[1]), said
        return log_in(said)

    return play


def play_hand(play, model, motion, rate):
    return play(model, "hand", hand_rows(model, motion, rate), rate)


@pytest.mark.parametrize("rate", RATES)
def test_a_hand_that_runs_away_agrees_in_proportion(play, rate):
    log, run = play_hand(play, RUNAWAY, waving(), rate), lt.simulate(RUNAWAY, waving(), rate=rate)
    difference, strayed = float(abs(log.position - run.position).max()), run.position_error.max()
    print(f"{difference:.2e} m in {float(strayed):.1f} m")
    assert difference < 1e-4 * strayed


def test_fit_reads_the_loggers_file(play, tmp_path):
    model = HANDS[5]
    play_hand(play, model, waving(), 90)
    (file,) = tmp_path.glob("*.csv")
    found = lt.fit(lt.PDHand(gravity=3, linear_damping=0.4, max_angular_velocity=3), file)
    for name, value in found.parameters.items():
        assert value == pytest.approx(getattr(model, name), rel=1e-3)


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("model", HANDS, ids=lambda model: type(model).__name__)
def test_a_hand_agrees_with_simulate(play, model, rate):
    log, run = play_hand(play, model, waving(), rate), lt.simulate(model, waving(), rate=rate)
    assert log.rate == rate
    position = float(abs(log.position - run.position).max())
    angle = angles(log.rotation, run.rotation).max()
    print(f"{position:.1e} m, {angle:.1e} rad")
    assert (position < 1e-4, angle < 1e-4) == (True, True)
    assert_allclose(log.target_position, run.target_position, atol=1e-5)
    assert_allclose(log.angular_velocity, run.angular_velocity, atol=1e-4 * rate)
    assert lt.compare(model, log).agrees


def test_a_script_warns_at_another_rate_and_keeps_earlier_logs(play, tmp_path):
    for _ in range(2):
        log = play_hand(play, HANDS[0], waving(seconds=1), 120)
    assert (log.input, len(list(tmp_path.glob("*.csv")))) == ("locotune-log-2.csv", 2)


def test_compare_finds_what_the_game_does_differently(play):
    log = play_hand(play, HANDS[5], waving(), 50)
    cause = lt.compare(HANDS[5].replace(max_angular_velocity=np.inf), log).cause
    assert "max_angular_velocity is 3 rad/s" in cause


@pytest.mark.parametrize("model", CLIMBERS, ids=lambda model: type(model.drag).__name__)
def test_a_climber_in_flight_agrees_with_simulate(play, model):
    motion = lt.example_motion().sel(time=slice(0, 4))
    log, run = play(model, "climber", poses(motion, 50)), lt.simulate(model, motion)
    assert np.ptp(run.position.values, axis=0).min() > 0.01
    for name in ("position", "head_position", "left_position", "right_position", "right_target"):
        assert_allclose(log[name], run[name], atol=1e-4)
    assert angles(log.left_rotation, run.left_rotation).max() < 1e-4
    assert lt.compare(model, log).agrees


@pytest.mark.parametrize(("model", "controls"), BODIES, ids=lambda own: type(own).__name__)
def test_a_2d_script_sets_the_velocities_of_simulate(play, tmp_path, model, controls):
    """The script is given the model's positions and contacts, and finds the velocities itself."""
    run = lt.simulate(model, controls)
    edges = model.scene.edges
    np.savetxt(tmp_path / "edges.txt", np.c_[edges.start, edges.end])
    before = run.shift(time=1).fillna({"position": run.position[0], "velocity": 0})
    rows = np.c_[run.move, run.jump, before.position, run.normal]
    steady = np.ones(len(rows), bool)
    if isinstance(model, lt.SlopeWalker):  # at a corner it touches two edges, and the trace has one
        rows = np.c_[rows, before.velocity]
        turns = abs(np.diff(run.normal, axis=0)).max(axis=1) > 1e-6
        steady = ~(np.r_[True, turns] | np.r_[turns, False])
    log = play(model, "2d", rows)
    assert steady.mean() > 0.8
    assert_allclose(log.velocity[steady], run.velocity[steady], atol=1e-3)
    assert_allclose(np.c_[log.move, log.jump], np.c_[run.move, run.jump])
