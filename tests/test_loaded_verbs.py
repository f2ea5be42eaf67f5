"""No verb answers for the empty hand when it holds something, or blames it for a table."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose

import locotune as lt
from cases import waving

SWORD, TABLE = lt.loads.Sword(), lt.scenes.Table()
PRESS, STILL = lt.handling.Press(), lt.Step(distance=0)
BLOW = lt.handling.Strike(depth=0.3, strike_time=0.1)
FIRM = {"stiffness": 8000, "damping": 300, "rotation_stiffness": 200, "rotation_damping": 12}


class Twisting(lt.HandLaw):
    gravity = 0

    def step(self, hand):
        hand.velocity = hand.error / hand.dt
        hand.add_torque(2 * hand.rotation_error - 0.15 * hand.angular_velocity)


def test_check_gives_the_droop_of_a_spring_under_a_weight():
    hand = lt.JointHand(holds=SWORD, **FIRM | {"rotation_stiffness": 60}, solver_iterations=100)
    numbers = lt.check(hand, STILL, rate=90)["droop"].numbers
    torque = 1.5 * 9.81 * 0.35
    assert_allclose([numbers["torque"], numbers["angle"]], [torque, np.degrees(torque / 60)], 0.01)
    assert "max_torque" in lt.check(hand.replace(max_torque=3), STILL, rate=90)["droop"].text


@pytest.mark.parametrize(
    ("name", "hand", "input", "cure"),
    [
        ("droop", lt.JointHand(holds=SWORD), STILL, {"gravity": 0}),
        ("rotation_ringing", lt.JointHand(holds=SWORD), STILL, {"holds": None}),
        ("unstable_load", Twisting(holds=SWORD), waving(seconds=1), {"holds": None}),
        (
            "wide_tip",
            lt.PDHand(holds=SWORD, rotation_frequency=8),
            lt.Swing(),
            {"rotation_frequency": 100},
        ),
        (
            "few_solver_passes",
            lt.JointHand(
                holds=SWORD,
                stiffness=1e6,
                damping=1e4,
                rotation_stiffness=3000,
                rotation_damping=40,
                solver_iterations=1,
            ),
            STILL,
            {"solver_iterations": 96},
        ),
        (
            "passes_through",
            lt.VelocityHand(holds=SWORD, scene=TABLE),
            BLOW,
            {"continuous_collision": True},
        ),
        ("shoves", lt.JointHand(stiffness=1e5, scene=TABLE), PRESS, {"max_force": 200}),
        ("sinks_in", lt.JointHand(stiffness=1e5, scene=TABLE), BLOW, {"contact_offset": 0.1}),
        (
            "chatter",
            lt.JointHand(holds=SWORD, scene=TABLE, stiffness=1e5, damping=60, rotation_damping=0),
            PRESS,
            {"rotation_damping": 20},
        ),
        ("untouched_scene", lt.PDHand(scene=lt.scenes.Floor()), PRESS, {"scene": TABLE}),
        ("poor_throws", lt.PDHand(throws=lt.throws.XRI()), None, {"throws": lt.throws.Body()}),
    ],
)
def test_a_trap_is_found_and_its_cure_works(name, hand, input, cure):
    assert name in lt.check(hand, input, rate=90)
    assert name not in lt.check(hand.replace(**cure), input, rate=90)


def test_a_hand_that_ends_under_a_table_is_caught():
    path = [(0.2, 0.5, -0.6), (0.2, 0.5, -0.6), (0.2, 1.1, -0.6), (0.2, 1.1, -0.6)]
    rising = lt.make_motion([0, 0.2, 1, 2], right=(path, None))
    assert "caught" in lt.check(lt.JointHand(scene=TABLE, max_force=100), rising, rate=90)


def test_pressing_at_a_limit_is_no_trap():
    assert not lt.check(lt.JointHand(scene=TABLE, mass=1, max_force=100), PRESS, rate=90).names


def test_recommend_does_not_chase_a_target_into_a_table():
    hand = lt.PDHand(rotation_frequency=50, rotation_damping=1)
    free, pressed = (lt.recommend(own, PRESS, rate=90) for own in (hand, hand.replace(scene=TABLE)))
    assert pressed.feasible
    assert pressed.model == free.model.replace(scene=TABLE)
    force = lt.sweep(pressed.model, PRESS, rate=90).press_force.item()
    assert f"press_force {force:.4g} N" in " ".join(pressed.notes)
    with pytest.raises(ValueError, match="scene_height is a range"):
        lt.recommend(hand.replace(scene=TABLE.replace(height=lt.Range(0.5, 1))), PRESS)


def test_rotation_overshoot_is_the_loaded_hands():
    mass, damping = np.array([0.5, 3]), np.array([1, 2.5])
    rod = lt.Held(mass=mass, depth=1, width=0.02, height=0.02)
    hand = lt.JointHand(
        holds=rod, rotation_stiffness=100, rotation_damping=damping, angular_damping=0
    )
    found = lt.rotation_overshoot(lt.sweep(hand, STILL, rate=4000, metrics="droop"))
    zeta = np.minimum(damping[:, None] / (2 * np.sqrt(100 * mass / 12)), 0.999)
    assert_allclose(found, np.exp(-np.pi * zeta / np.sqrt(1 - zeta**2)), atol=0.015)


@pytest.mark.parametrize("verb", [lt.linearize, lt.stability])
def test_the_linear_analysis_refuses_a_load(verb):
    with pytest.raises(TypeError, match=r"Sword\(\) ties"):
        verb(lt.JointHand(holds=SWORD))


def test_compare_and_fit_use_the_load():
    hand = lt.JointHand(holds=SWORD.replace(mass=2), **FIRM)
    log = lt.simulate(hand, waving(seconds=1), rate=90)
    assert lt.compare(hand.replace(throws=lt.throws.XRI()), log).agrees
    assert not lt.compare(hand.replace(holds=None), log).agrees
    found = lt.fit(hand.replace(holds=SWORD.replace(mass=lt.Range(0.5, 5))), log)
    assert found.parameters["holds_mass"] == pytest.approx(2, rel=1e-3)


def test_a_search_takes_no_hand_that_passes_through():
    hand = lt.VelocityHand(holds=SWORD, scene=TABLE, max_velocity_change=lt.Range(0.5, 100))
    best = lt.tune(hand, BLOW, rate=90, minimize="tip_rms", evaluations=128)
    assert lt.sweep(hand.replace(max_velocity_change=100), BLOW, rate=90).passed_through == 1
    assert best.metrics.passed_through == 0


@pytest.mark.parametrize("load", [SWORD, lt.Held(centre_x=-0.3), lt.Held(centre_y=0.2), lt.Held()])
def test_the_drawn_tip_is_the_one_that_is_scored(load):
    hand = lt.JointHand(holds=load, scene=lt.scenes.Floor(), **FIRM)
    run = lt.simulate(hand, waving(seconds=1), rate=90, metrics="tip_max")
    side, top = (lt.plot.scene(hand, run, view=view).lines for view in ("side", "top"))
    (z, y), (x, _) = ((lines[-3].get_xydata() - lines[-1].get_xydata()).T for lines in (side, top))
    assert np.sqrt(x**2 + y**2 + z**2).max() == pytest.approx(run.tip_max.item(), rel=1e-3)
    plt.close("all")


def test_an_animation_fills_the_load_while_it_touches():
    hand = lt.JointHand(holds=SWORD, scene=TABLE, max_force=100)
    run = lt.simulate(hand, PRESS, rate=90)
    _, paint = hand.drawing(hand).stage(run, "side", None)
    assert not paint(0)[1].get_fill()
    load = paint(150)[1]
    assert load.get_fill()
    assert load.get_xy()[:, 1].min() == pytest.approx(TABLE.height, abs=2e-3)
    plt.close("all")
