"""Every model still gives the results that were pinned for it, on each instruction set."""

from fnmatch import fnmatchcase

import pytest
from numpy.testing import assert_allclose

from locotune.core.model import MODELS
from pinned import runs
from pinned.corrected import CORRECTED


@pytest.mark.parametrize("family", sorted({name.partition("-")[0] for name in runs.RUNS}))
def test_results_are_as_pinned(backend, pytestconfig, family):
    emulated = pytestconfig.getoption("driver")
    pins = runs.read(emulated.split()[-1] if emulated else backend)
    for name in (name for name in runs.RUNS if name.partition("-")[0] == family):
        results = runs.results_of(name)
        wrong = {key for like, keys in CORRECTED.items() if fnmatchcase(name, like) for key in keys}
        for key in pins[name].keys() - wrong:
            # Far below one bit of a float32, yet above what a library's float64 sine may differ by.
            assert_allclose(results[key], pins[name][key], 1e-10, 1e-13, err_msg=f"{name}: {key}")


def test_every_model_is_pinned():
    ours = {name for name, kind in MODELS.items() if kind.__module__.startswith("locotune.models")}
    assert ours <= runs.RUNS.keys()
