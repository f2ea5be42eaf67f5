"""Every kind of model is recovered from its own run, and matches it on real takes."""

import pytest

import locotune as lt


@pytest.mark.parametrize(
    ("real", "name", "input"),
    [
        (lt.ProjectileRay(velocity=9), "velocity", lt.aims.Aim(pitch_sway=8, tremor=0.2)),
        (lt.ProjectileRay(velocity=9, pitch=10), "velocity", None),
        (
            lt.BezierRay(end_point_height=-6),
            "end_point_height",
            lt.aims.tremor_of(lt.aims.Aim(tremor=0.2).motion()),
        ),
        (lt.Rig(turn_amount=30), "turn_amount", None),
        (lt.Planet(speed=3), "speed", lt.controls.Timeline(move=1, jump=[(1, 0.001)])),
    ],
    ids=["aimed", "still", "tremor", "rig", "planet"],
)
def test_rays_the_rig_and_the_planet_are_compared_and_fitted(real, name, input):
    log, truth = lt.simulate(real, input), getattr(real, name)
    usual = real.replace(**{name: real.parameters[name].default})
    assert lt.compare(real, log).position_max == 0
    assert not lt.compare(usual, log).agrees
    span = lt.Range(*sorted((truth / 2, truth * 3)))
    fitted = lt.fit(real.replace(**{name: span}), log, evaluations=200)
    assert fitted.parameters[name] == pytest.approx(truth, 1e-3)


@pytest.mark.parametrize(
    "model", [lt.PIDHand(), lt.SpringClimb(), lt.GorillaClimb(), lt.BezierRay(), lt.Rig()], ids=repr
)
@pytest.mark.parametrize("take", ["iwer-quest3.json", "wait-b"])
@pytest.mark.filterwarnings("ignore::UserWarning")  # what load says of these takes
def test_a_model_matches_its_own_run_of_a_take_with_lost_tracking(shared, model, take):
    run = lt.simulate(model, lt.load(shared / "recordings" / take), rate=72)
    assert lt.compare(model, run).agrees
