"""The toolkits' laws against transcriptions that share nothing with them."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import waving
from locotune import toolkits
from locotune.cli import main
from validation.references import toolkits as reference

REFERENCES = {
    toolkits.XRIHand: reference.xri_velocity_tracking,
    toolkits.NewtonVRItem: reference.newton_vr,
    toolkits.SteamVRHand: reference.steam_vr_hand,
    toolkits.UltraleapPalm: reference.ultraleap_palm,
    toolkits.GodotXRKitHand: reference.godot_xr_kit_hand,
    toolkits.GodotXRToolsHand: reference.godot_xr_tools_hand,
    toolkits.MRTKSolver: reference.mrtk_solver,
    toolkits.XRISmoothing: reference.xri_smoothing,
    toolkits.GodotXRKitOneEuro: reference.godot_xr_kit_one_euro,
    toolkits.VRExpansionOneEuro: reference.vr_expansion_one_euro,
}
# Between them these take every branch, and give every parameter another value.
CHANGED = [
    toolkits.XRIHand(
        velocity_damping=0.7,
        velocity_scale=0.6,
        limit_linear_velocity=True,
        max_linear_velocity_delta=0.9,
        angular_velocity_damping=0.8,
        angular_velocity_scale=0.5,
        limit_angular_velocity=True,
        max_angular_velocity_delta=4,
    ),
    toolkits.XRIHand(track_position=False, track_rotation=False),
    toolkits.NewtonVRItem(attached_position_magic=900, attached_rotation_magic=30),
    toolkits.SteamVRHand(
        velocity_magic=400,
        angular_velocity_magic=20,
        max_velocity_change=0.1,
        max_angular_velocity_change=0.6,
        scale=2,
        hand_reset_distance=0.15,
    ),
    toolkits.SteamVRHand(colliders_in_radius=False),
    toolkits.UltraleapPalm(
        min_palm_velocity=40,
        max_palm_velocity=200,
        min_palm_angular_velocity=200,
        max_palm_angular_velocity=900,
        teleport_distance=0.08,
        max_weight=8,
        grasping_weight=3,
    ),
    toolkits.GodotXRKitHand(
        kp_linear=500,
        ki_linear=900,
        kd_linear=30,
        proportional_limit_linear=0.01,
        integral_limit_linear=0.002,
        derivative_limit_linear=0.1,
        kp_angular=9,
        ki_angular=20,
        kd_angular=0.6,
        proportional_limit_angular=0.05,
        integral_limit_angular=0.003,
        derivative_limit_angular=0.9,
    ),
    toolkits.GodotXRToolsHand(held_weight=2, min_pickup_force=25, max_pickup_force=200),
    toolkits.GodotXRToolsHand(held_weight=40, total_gravity=12),
    toolkits.MRTKSolver(move_lerp_time=0, rotate_lerp_time=0.03),
    toolkits.MRTKSolver(smoothing=False),
    toolkits.XRISmoothing(
        attach_ease_in_time=0,
        smooth_position_amount=3,
        tighten_position=0.02,
        smooth_rotation_amount=15,
        tighten_rotation=0.3,
        before_render=False,
    ),
    toolkits.XRISmoothing(smooth_position=False, smooth_rotation=False),
    toolkits.GodotXRKitOneEuro(allowed_jitter=3, lag_reduction=40),
    toolkits.VRExpansionOneEuro(min_cutoff=2, delta_cutoff=4, cutoff_slope=0.8),
]
MODELS = [*(kind() for kind in REFERENCES), *CHANGED]


def label(model):
    return type(model).__name__


def assert_agrees(model, motion, rate):
    """To 0.1 mm and 1e-4 rad at every step."""
    run, read = lt.simulate(model, motion, rate=rate), lt.resample(motion, rate).sel(device="right")
    assert read.tracked.all()
    targets = read.position.values.astype(float), read.rotation.values.astype(float)
    position, rotation = reference.run(REFERENCES[type(model)], *targets, rate, **model.given)
    apart = np.linalg.norm(run.position.values - position, axis=1).max()
    turned = Rotation.from_quat(run.rotation.values) * Rotation.from_quat(rotation).inv()
    print(f"{apart:.1e} m, {turned.magnitude().max():.1e} rad")
    assert (apart < 1e-4, turned.magnitude().max() < 1e-4) == (True, True)


def test_every_toolkit_has_a_reference_and_says_what_it_follows():
    assert {kind.__name__ for kind in REFERENCES} == set(toolkits.__all__)
    for kind in REFERENCES:
        assert any(c.isdigit() for c in kind.__doc__.splitlines()[0])
        changed = {name for model in CHANGED if type(model) is kind for name in model.given}
        assert changed == set(kind.declared)


@pytest.mark.parametrize("model", MODELS, ids=label)
def test_a_law_agrees_with_its_transcription(model):
    assert_agrees(model, waving(seconds=2), 72)


@pytest.fixture(scope="module")
def swings(shared):
    return lt.load(shared / "recordings/beatsaber-quest2.bsor").sel(time=slice(60, 70))


@pytest.mark.parametrize("kind", REFERENCES)
def test_a_law_agrees_on_real_swings(kind, swings):
    assert_agrees(kind(), swings, 144 if kind is toolkits.GodotXRKitHand else 90)


def test_xri_is_the_velocity_hand_with_its_own_body():
    xri = lt.simulate(toolkits.XRIHand(velocity_scale=0.4), waving(seconds=2))
    ours = lt.VelocityHand(scale=0.4, gravity=0, angular_damping=0, max_angular_velocity=7)
    run = lt.simulate(ours, waving(seconds=2))
    for name in ("position", "angle_error"):
        np.testing.assert_allclose(xri[name], run[name], atol=1e-4)


def test_gains_that_hold_the_step_are_unstable_at_unitys_default_rate():
    """v = 6000 h e leaves 1 - 6000 h^2 of an error."""
    found = lt.stability(toolkits.SteamVRHand(), rate=[50, 90])
    np.testing.assert_allclose(found.spectral_radius, [1.4, 1 - 6000 / 90**2])
    assert "unstable_rotation" in lt.check(toolkits.NewtonVRItem(), lt.Reach())


def test_the_command_line_and_json_know_them_by_name(tmp_path):
    words = ["XRIHand", "velocity_scale=0.5", "filter=XRISmoothing", "filter_tighten_position=0.3"]
    assert main(["export", *words, "-o", str(tmp_path / "hand.json")]) == 0
    smoothing = toolkits.XRISmoothing(tighten_position=0.3)
    wanted = toolkits.XRIHand(velocity_scale=0.5, filter=smoothing)
    assert lt.export.from_json(tmp_path / "hand.json") == wanted
