import os
import signal
from pathlib import Path

import hypothesis
import matplotlib
import pytest

import emulation
from locotune.core import engine, model

model.all_models()  # tests take their parameters from MODELS while they are collected

matplotlib.use("Agg")
# A shell's background job starts with SIGINT ignored, and so would the commands that we run.
signal.signal(signal.SIGINT, signal.default_int_handler)
hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None
)
hypothesis.settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_addoption(parser):
    parser.addoption("--driver", help="run kernels through this command; see tests/emulation.py")


def pytest_ignore_collect(collection_path, config):
    """The slow tier runs only when it is named."""
    return collection_path.name == "slow" or None


@pytest.fixture(scope="session")
def unavailable():
    """Skip for want of something, except in CI, which must have it."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def shared(unavailable):
    if not SHARED.is_dir():
        unavailable("the recordings and engine traces are not in ../shared")
    return SHARED


def pytest_generate_tests(metafunc):
    if "backend" in metafunc.fixturenames:
        names = ["driver"] if metafunc.config.getoption("driver") else list(engine.backends())
        metafunc.parametrize("backend", names, indirect=True)


@pytest.fixture
def backend(request, monkeypatch):
    """Run a test once on each instruction set that this machine has, or else on the driver's."""
    if command := request.config.getoption("driver"):
        monkeypatch.setattr("locotune._core.run", emulation.runner(command))
    else:
        monkeypatch.setenv("LOCOTUNE_SIMD", request.param)
    return request.param
