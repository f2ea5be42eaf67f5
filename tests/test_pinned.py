"""Every model still gives the results that were pinned for it, on each instruction set."""

import fnmatch

import numpy as np
import pytest
from numpy.testing import assert_allclose

from locotune.core import engine
from locotune.core.model import MODELS
from pinned import runs
from pinned.corrected import ROUNDED, ROUNDED_RUNS, is_corrected


@pytest.mark.parametrize("family", sorted({name.partition("-")[0] for name in runs.RUNS}))
def test_results_are_as_pinned(backend, pytestconfig, family):
    emulated = pytestconfig.getoption("driver")
    backend = emulated.split()[-1] if emulated else backend
    released, later = runs.read(backend), runs.read(backend, later=True)
    for name in (name for name in runs.RUNS if name.partition("-")[0] == family):
        results = runs.results_of(name)
        pins = {k: v for k, v in released.get(name, {}).items() if not is_corrected(name, k)}
        pins |= later.get(name, {})
        assert pins.keys() == results.keys()
        for key, pin in pins.items():
            # Far below one bit of a float32, yet above what a library's float64 sine may differ by.
            assert_allclose(results[key], pin, 1e-10, 1e-13, err_msg=f"{name}: {key}")


@pytest.mark.parametrize(
    "name",
    [name for name in runs.RUNS if name.startswith("Gorilla")]
    + ["SpringClimb", "SpringClimb-drag"],
)
def test_where_no_contact_turns_differently_a_climber_moves_as_it_did(name):
    released, results = runs.read(engine.backend())[name], runs.results_of(name)
    for key in "position", "left_position", "right_position", "apex", "distance":
        assert_allclose(results[key], released[key], atol=1e-4, err_msg=key)


@pytest.mark.parametrize("pins", ["scalar", "avx2"])
def test_a_hands_rotation_is_pinned_within_rounding_of_the_release(pins):
    released, later = runs.read(pins), runs.read(pins, later=True)
    names = fnmatch.filter(released, ROUNDED_RUNS)
    assert len(names) == 15
    for name in names:
        for key, share in ROUNDED.items():
            old = released[name][key]
            assert_allclose(later[name][key], old, 0, share * np.nanmax(abs(old)), err_msg=name)


def test_every_model_is_pinned():
    ours = {name for name, kind in MODELS.items() if kind.__module__.startswith("locotune.models")}
    assert ours <= runs.RUNS.keys()
