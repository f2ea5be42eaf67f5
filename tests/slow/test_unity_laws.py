"""Laws that were printed as C#, run by Mono against `simulate`."""

import numpy as np
import pytest
import xarray as xr
from unity_game import MIRROR, RIDING, angles, build, hand_rows, log_in, poses

import locotune as lt
from awkward_laws import Awkward, Blend
from cases import waving
from locotune import toolkits
from random_laws import random_law
from test_toolkits import MODELS as TOOLKITS
from test_toolkits import label

RATE = 72
FILTERED = [
    lt.PIDHand(filter=Blend(time=0.02), **RIDING),
    lt.JointHand(filter=lt.OneEuro(), **RIDING),
    Awkward(filter=Blend()),
    toolkits.XRIHand(filter=toolkits.XRISmoothing()),
    toolkits.GodotXRKitHand(filter=toolkits.VRExpansionOneEuro(min_cutoff=9)),
]
WRITTEN = [
    *TOOLKITS,
    *FILTERED,
    Awkward(**RIDING),
    Awkward(feed_forward=False, **RIDING),
    toolkits.SteamVRHand(colliders_in_radius=False, **RIDING),
    lt.OneEuro(),
    lt.Smoothing(),
]
RANDOM = [random_law(seed, base)() for base in (lt.HandLaw, lt.Filter) for seed in range(20)]
# Of values that are never used, and of comparisons and branches that are settled beforehand.
POINTLESS = "-nowarn:162,219,414,429,1717,1718"


@pytest.fixture(scope="module")
def games(call, unavailable, tmp_path_factory):
    def game(models, *flags):
        return build(call, unavailable, tmp_path_factory.mktemp("unity"), models, RATE, *flags)

    return [(WRITTEN, game(WRITTEN)), (RANDOM, game(RANDOM, POINTLESS))]


@pytest.fixture
def play(games, call, tmp_path):
    def play(model, motion, frame_rate=None):
        game, index = next((g, i) for own, g in games for i, m in enumerate(own) if m is model)
        alone = isinstance(model, lt.Filter)
        rows = poses(motion, RATE) if alone else hand_rows(model, motion, frame_rate or RATE)
        np.savetxt(tmp_path / "input.txt", rows, "%.9g")
        kind, frames = "filter" if alone else "hand", filter(None, [frame_rate])
        said = call("mono", game, f"Script{index}", kind, RATE, tmp_path, *frames)
        if not alone:
            return log_in(said)
        found = np.loadtxt(said.splitlines()) * MIRROR
        return xr.Dataset(
            {
                "position": (("time", "axis"), found[:, :3]),
                "rotation": (("time", "q"), found[:, 3:]),
            }
        )

    return play


def assert_same(log, run):
    position = np.abs(log.position.values - run.position.values).max()
    angle = angles(log.rotation, run.rotation).max()
    print(f"{position:.1e} m, {angle:.1e} rad")
    assert (position < 1e-4, angle < 1e-4) == (True, True)


@pytest.mark.parametrize("model", [*WRITTEN, *RANDOM], ids=label)
def test_a_printed_law_agrees_with_simulate(play, model):
    motion = waving(seconds=2)
    assert_same(play(model, motion), lt.simulate(model, motion, rate=RATE))


@pytest.mark.parametrize("model", FILTERED, ids=label)
def test_a_filter_can_run_once_a_display_frame(play, model):
    motion = waving(seconds=2)
    run = lt.simulate(model, motion, rate=RATE, frame_rate=120)
    shown = np.arange(run.sizes["time"]) * RATE // 120
    assert_same(play(model, motion, frame_rate=120).isel(time=shown), run)
