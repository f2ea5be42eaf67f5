"""Every model, under threads, forks, pools, memory caps, interrupts and extreme parameters."""

import gc
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import hypothesis.strategies as st
import numpy as np
import psutil
import pytest
import xarray as xr
from hypothesis import given

import locotune as lt
from locotune.core.model import MODELS


def swept(kind, count=130):
    """The model, with its first parameter that can be varied so on an axis."""
    for p in kind.parameters.values():
        if p.kind == "real" and 0 < p.default < np.inf and p.low < 0.99 * p.default:
            return kind(**{p.name: np.linspace(0.99, 1, count) * p.default})
    raise AssertionError(kind)


@pytest.fixture(scope="module")
def expected():
    return {model: lt.sweep(model, threads=1) for model in map(swept, MODELS.values())}


def assert_right(expected, models, results):
    for model, result in zip(models, results, strict=True):
        xr.testing.assert_identical(result, expected[model])


def test_from_several_threads_at_once(expected):
    models = list(expected) * 2
    with ThreadPoolExecutor(8) as pool:
        assert_right(expected, models, pool.map(lambda model: lt.sweep(model, threads=3), models))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_in_a_process_pool_that_starts_in_the_middle_of_a_sweep(expected, method):
    done = threading.Event()

    def keep_sweeping():
        while not done.is_set():
            lt.sweep(swept(lt.PDHand, 2000), threads=2, progress=False)

    with (
        ThreadPoolExecutor(1) as beside,
        ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool,
    ):
        sweeping = beside.submit(keep_sweeping)
        try:
            assert_right(expected, expected, pool.map(lt.sweep, expected, timeout=120))
        finally:
            done.set()
    sweeping.result()


def test_interrupted_again_and_again(expected):
    chance, threads = random.Random(0), psutil.Process().num_threads()
    for kind in list(MODELS.values()) * 2:
        timer = threading.Timer(chance.uniform(0.005, 0.06), signal.raise_signal, [signal.SIGINT])

        def sweep_until_stopped(kind=kind, timer=timer):
            timer.start()
            while True:
                lt.sweep(swept(kind, 100_000), threads=3, progress=False)

        with pytest.raises(KeyboardInterrupt):
            sweep_until_stopped()
        timer.join()
    assert_right(expected, expected, map(lt.sweep, expected))
    assert psutil.Process().num_threads() <= threads


CAPPED = """
import resource, numpy as np, psutil, xarray as xr, locotune as lt
hand = lt.PDHand(frequency=np.linspace(5, 50, 600))
right, outcomes = lt.sweep(hand), set()
for room in (200 << 20, 20 << 20, 5 << 20, 1 << 20, 0, 200 << 20):
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + room, -1))
    try:
        xr.testing.assert_identical(lt.sweep(hand, threads=64), right)
        outcomes.add(room)
    except MemoryError:
        pass
assert 200 << 20 in outcomes
try:
    lt.sweep(hand.replace(damping=np.linspace(1, 2, 10000)))
except lt.TooLargeError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="sets RLIMIT_AS")
@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="AddressSanitizer needs the whole space")
def test_under_a_memory_cap_a_sweep_is_right_or_says_so():
    done = subprocess.run(
        [sys.executable, "-c", CAPPED], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    assert "pass chunks=" in done.stdout


def test_calls_leave_no_objects_behind(expected):
    """benchmarks/footprint.py watches the memory itself, over 100,000 calls."""
    model, motion = lt.PDHand(frequency=[9, 20]), lt.example_motion().isel(time=slice(9))

    def objects_after(calls):
        for _ in range(calls):
            lt.simulate(model, motion)
        gc.collect()
        return len(gc.get_objects()), sys.getrefcount(model.frequency)

    before, after = objects_after(5), objects_after(100)
    assert after[0] - before[0] < 50
    assert after[1] == before[1]


# These are NaN where there are too few hits or teleports, which test_worse_sets.py checks.
OF_ENOUGH_EVENTS = ("landing_error", "scatter", "line_jitter")


def extreme(p):
    if p.kind == "switch":
        return st.booleans()
    if p.kind == "whole":
        return st.sampled_from([p.low, p.high]) | st.integers(int(p.low), int(min(p.high, 1e4)))
    return st.sampled_from([p.low, p.high]) | st.floats(p.low, p.high)


@pytest.mark.parametrize("kind", MODELS.values(), ids=MODELS)
@given(data=st.data())
def test_extreme_parameters_give_numbers_diverge_or_are_refused(kind, data):
    names = data.draw(st.sets(st.sampled_from(list(kind.parameters)), min_size=1, max_size=6))
    values = {name: data.draw(extreme(kind.parameters[name]), label=name) for name in sorted(names)}
    refusal = kind.__name__
    try:
        result = lt.sweep(kind(**values), rate=data.draw(st.sampled_from([2, 30, 90])))
    except ValueError as error:
        refusal = str(error)
    else:
        never_hits = result.get("hit_share") == 0  # such a ray has only its shares
        for name, metric in result.drop_vars("diverged").items():
            is_undefined = never_hits and not name.endswith("_share")
            if name not in OF_ENOUGH_EVENTS or result.diverged:
                assert np.isnan(metric) == (result.diverged or is_undefined), name
    assert refusal.startswith(kind.__name__)
