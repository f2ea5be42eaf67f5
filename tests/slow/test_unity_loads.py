"""Exported hands that hold a load or throw, run by Mono against `simulate`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation
from unity_game import MIRROR, angles, build, hand_rows, log_in

import locotune as lt
from cases import waving
from locotune.maths import vec3

RATE = 72
ODD = lt.Held(
    mass=2,
    **{"centre_x": 0.04, "centre_y": -0.07, "centre_z": -0.2},
    **{"inertia_x": 0.05, "inertia_y": 0.04, "inertia_z": 0.02},
    **{"width": 0.03, "height": 0.06, "depth": 0.5, "friction": 0.3, "static_friction": 0.4},
)
FIRM = {"stiffness": 8000, "damping": 300, "rotation_stiffness": 200, "rotation_damping": 12}


class Pushing(lt.HandLaw):
    def step(self, hand):
        hand.add_force(400 * hand.error - 40 * hand.velocity + vec3(0, 9 * hand.mass, 0))
        hand.add_torque(6 * hand.rotation_error - 0.5 * hand.angular_velocity)
        hand.accelerate_angular(self.inertia * self.mass * 100 * hand.rotation_error)


LOADED = [
    lt.PDHand(holds=lt.loads.Sword()),
    lt.JointHand(holds=lt.loads.Sword(), **FIRM),
    lt.JointHand(holds=lt.loads.Hammer(), solver_iterations=15, **FIRM),
    lt.JointHand(holds=ODD, max_force=60, max_torque=9, filter=lt.OneEuro(), **FIRM),
    lt.JointHand(holds=ODD, acceleration_drive=True, **FIRM | {"rotation_stiffness": 4000}),
    lt.JointHand(scene=lt.scenes.Floor(), mass=2),
    Pushing(holds=ODD),
]
THROWING = [
    lt.PDHand(throws=lt.throws.Body(scale=1.2)),
    lt.JointHand(throws=lt.throws.Mean(frames=3), holds=ODD, **FIRM),
    lt.VelocityHand(throws=lt.throws.XRI(oldest_weight=0.3), holds=lt.loads.Mug()),
]
MODELS = [*LOADED, *THROWING]


@pytest.fixture(scope="module", params=["UNITY_2021", "UNITY_6000_0_OR_NEWER"])
def game(request, call, unavailable, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unity")
    return build(call, unavailable, folder, MODELS, RATE, f"-define:{request.param}")


@pytest.fixture
def play(game, call, tmp_path):
    def play(model, motion):
        np.savetxt(tmp_path / "input.txt", hand_rows(model, motion, RATE), "%.9g")
        return log_in(call("mono", game, f"Script{MODELS.index(model)}", "hand", RATE, tmp_path))

    return play


@pytest.mark.parametrize("model", LOADED, ids=range(len(LOADED)))
def test_a_loaded_script_agrees_with_simulate(play, model):
    motion = waving(seconds=2)
    log, run = play(model, motion), lt.simulate(model, motion, rate=RATE)
    position = np.abs(log.position.values - run.position.values).max()
    angle = angles(log.rotation, run.rotation).max()
    print(f"{position:.1e} m, {angle:.1e} rad")
    assert (position < 1e-4, angle < 1e-4) == (True, True)


def test_the_collider_is_the_loads_box_in_unitys_axes(play, tmp_path):
    play(LOADED[3], waving(seconds=0.2))
    expected = [(0.04, -0.07, 0.2), (0.03, 0.06, 0.5), (0.3, 0.4, 0.01)]
    assert_allclose(np.loadtxt(tmp_path / "box.txt"), expected, rtol=1e-6)


def test_compare_reads_the_log_of_a_loaded_hand(play):
    log = play(LOADED[1], waving(seconds=2))
    assert lt.compare(LOADED[1], log).agrees
    assert lt.compare(LOADED[1], log.isel(time=slice(40, None))).agrees
    assert not lt.compare(LOADED[1].replace(holds=None), log).agrees


@pytest.mark.parametrize("model", THROWING, ids=range(len(THROWING)))
def test_a_script_throws_as_fast_as_a_sweep_says(play, model, tmp_path):
    script = lt.handling.Throw(duration=1)
    play(model, script.motion(RATE).sel(device=["right"]))
    (time,) = script.releases()
    velocity = np.loadtxt(tmp_path / "throws.txt")[int(np.ceil(time * RATE))] * MIRROR[:3]
    position, rotation = script.pose("right", time + np.array([-1e-6, 1e-6]))
    centre = [getattr(model.holds, f"centre_{axis}", 0) for axis in "xyz"]
    real = np.diff(position + Rotation.from_quat(rotation).apply(centre), axis=0)[0] / 2e-6
    result = lt.sweep(model, script, rate=RATE)
    speeds = np.linalg.norm([velocity, real], axis=1)
    assert_allclose(speeds[0] / speeds[1], result.speed_kept, rtol=1e-3)
    assert_allclose(
        np.degrees(np.arccos(velocity @ real / speeds.prod())), result.direction_error, atol=0.05
    )
