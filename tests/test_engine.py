"""What the batch engine promises: the same bits whatever the batch, and good manners."""

import ctypes
import io
import platform
import signal
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import locotune as lt
from cases import TRACKERS, paired, random_hand, still, waving
from locotune import _core
from locotune.core import engine
from locotune.core.model import MODELS

MOTION = waving(seconds=3, lost=[(1, 1.2)])


def pick(hand, sets):
    return hand.replace(
        **{k: v[sets] for k, v in hand.values.items() if isinstance(v, xr.DataArray)}
    )


def endless():
    """A sweep of some 10^12 steps, which only an interrupt can end."""
    return lt.sweep(lt.PDHand(frequency=np.linspace(5, 50, 10**6)), still(20000), progress=False)


@pytest.mark.parametrize("tracker", TRACKERS)
@pytest.mark.parametrize("frame_rate", [None, 72])
def test_bits_do_not_depend_on_threads_or_neighbours(backend, tracker, frame_rate):
    hand = random_hand(tracker, count=301, limits=True, world=True)
    hand = hand.replace(
        max_angular_velocity=hand.max_angular_velocity.where(np.arange(301) % 2, np.inf)
    )
    whole = lt.sweep(hand, MOTION, frame_rate=frame_rate, threads=1)
    for sets, threads in [
        (slice(None), 7),
        (np.random.default_rng(0).permutation(301), 2),
        ([4], 1),
        ([5], 3),
    ]:
        part = lt.sweep(pick(hand, sets), MOTION, frame_rate=frame_rate, threads=threads)
        xr.testing.assert_equal(part, whole.isel(set=sets))


@pytest.mark.parametrize("tracker", TRACKERS)
def test_bits_do_not_depend_on_what_else_is_asked_for(backend, tracker):
    hand = random_hand(tracker, limits=True, world=True)
    whole = lt.sweep(hand, MOTION)
    for name in tracker.metrics:
        xr.testing.assert_identical(lt.sweep(hand, MOTION, metrics=name), whole[[name, "diverged"]])
    traced = lt.simulate(hand, MOTION, metrics=tracker.metrics)
    xr.testing.assert_equal(traced[list(whole)], whole)


@pytest.mark.parametrize("tracker", [lt.PDHand, lt.StablePDHand])
@pytest.mark.parametrize("worst", [[], ["angle_max"]])
def test_a_full_tile_that_weaves_its_parts_gives_the_bits_of_any_other(backend, tracker, worst):
    hand = random_hand(tracker, count=128, world=True)
    metrics = ["position_rms", "position_max", "angle_rms", *worst]
    woven = lt.sweep(hand, MOTION, metrics=metrics, threads=1)
    xr.testing.assert_equal(woven, lt.sweep(hand, MOTION, threads=1)[list(woven)])
    few = lt.sweep(pick(hand, [0, 77, 127]), MOTION, metrics=metrics)
    xr.testing.assert_equal(few, woven.isel(set=[0, 77, 127]))


@pytest.mark.parametrize("timing", [{}, {"frame_rate": 72}, {"rate": [50, 72]}])
@pytest.mark.parametrize(
    "model",
    [
        lt.PDHand(frequency=[20, 50]),
        lt.VelocityHand(scale=[1, 900]),  # which diverges
        lt.PDHand(filter=lt.OneEuro()),
        lt.OneEuro(),
        lt.JointHand(holds=lt.loads.Sword()),
    ],
    ids=["plain", "diverging", "filtered", "filter", "held"],
)
def test_no_trace_shows_what_its_memory_held_before(monkeypatch, model, timing):
    motion, empty = waving(seconds=2, lost=[(0, 0.1), (1, 1.2), (1.9, 2.1)]), np.empty
    sines, runs = lt.Sine(frequency=[1, 2], duration=0.3), []
    for leftover in (3, 7):
        monkeypatch.setattr(
            np, "empty", lambda *a, n=leftover, **k: np.full_like(empty(*a, **k), n)
        )
        runs.append([lt.simulate(model, one, **timing) for one in (motion, sines)])
    for pair in zip(*runs, strict=True):
        xr.testing.assert_equal(*pair)


def test_a_diverged_set_is_nan_and_leaves_its_neighbours_alone(backend):
    scale = np.array([1, 0.5, 900, 0.7, 1.2])
    hand = lt.VelocityHand(scale=paired(scale), rotation_scale=paired(np.roll(scale, 1)))
    result = lt.sweep(hand, MOTION)
    assert result.diverged.values.tolist() == [False, False, True, True, False]
    assert result.drop_vars("diverged").isel(set=[2, 3]).to_dataarray().isnull().all()
    xr.testing.assert_equal(result.isel(set=[0, 1, 4]), lt.sweep(pick(hand, [0, 1, 4]), MOTION))
    for metric in ("position_rms", "angle_rms", "overshoot"):
        xr.testing.assert_equal(lt.sweep(hand, MOTION, metrics=metric).diverged, result.diverged)


@pytest.mark.parametrize("metrics", [None, "position_rms"])
def test_a_speed_past_1000_metres_a_second_has_diverged(backend, metrics):
    hand = lt.VelocityHand(gravity=0, rig_velocity_x=5000)
    result = lt.sweep(hand, lt.Step(distance=[19.9, 20.1]), metrics=metrics)
    assert result.diverged.values.tolist() == [False, True]


@given(st.data())
def test_any_allowed_parameters_give_numbers_or_diverge(data):
    tracker = data.draw(st.sampled_from(TRACKERS))
    names = data.draw(st.sets(st.sampled_from(list(tracker.parameters))))
    values = {
        name: p.typed(data.draw(st.booleans() if p.kind == "switch" else st.floats(p.low, p.high)))
        for name, p in tracker.parameters.items()
        if name in names
    }
    result = lt.sweep(tracker(**values), MOTION, rate=data.draw(st.floats(2, 500)))
    for name in tracker.metrics:
        assert np.isnan(result[name]) == result.diverged
        assert name == "settling_time" or not np.isinf(result[name])


@pytest.fixture
def engine_calls(monkeypatch):
    """The number of sets in each call of the C engine."""
    calls, run = [], _core.run
    monkeypatch.setattr(_core, "run", lambda *args: calls.append(len(args[6])) or run(*args))
    return calls


def test_a_four_gain_grid_runs_as_two_two_gain_grids(engine_calls):
    gains = {"frequency": [10, 20, 40], "rotation_damping": [1, 2], "damping": [1, 2, 3, 4]}
    grid = lt.sweep(
        lt.PDHand(**gains, rotation_frequency=np.arange(10, 15), max_angular_velocity=7), MOTION
    )
    assert sorted(engine_calls) == [2 * 5, 3 * 4]

    flat = grid.stack(set=grid.diverged.dims)
    hand = lt.PDHand(
        **{name: paired(flat[name].values) for name in grid.dims}, max_angular_velocity=7
    )
    assert (lt.sweep(hand, MOTION).to_dataarray().values == flat.to_dataarray().values).all()


def test_paired_sets_with_the_same_rate_share_a_call(engine_calls):
    hand, rates = random_hand(lt.PDHand, count=30), paired(np.tile([90, 50, 50], 10))
    result = lt.sweep(hand, MOTION, rate=rates)
    assert engine_calls == [20, 10]
    xr.testing.assert_equal(result, lt.sweep(hand, MOTION, rate=[50, 90]).sel(rate=rates))


@pytest.mark.parametrize("verb", [lt.sweep, lt.simulate])
def test_slabs_and_pieces_leave_no_seams(monkeypatch, verb):
    hand, timing = (
        lt.PDHand(frequency=[9, 20, 50], damping=[1, 2, 3]),
        {"rate": [50, 90], "frame_rate": 72},
    )
    whole = verb(hand, MOTION, **timing)
    monkeypatch.setattr("locotune.core.runner._SLAB_BYTES", 800)
    monkeypatch.setattr("locotune.models.hands.feed._ROWS_AT_ONCE", 7)
    xr.testing.assert_identical(verb(hand, MOTION, **timing), whole)


@pytest.mark.parametrize("verb", [lt.sweep, lt.simulate])
@pytest.mark.parametrize("chunks", [2, {"frequency": 1}, "auto"])
def test_chunks_give_the_same_bits_lazily(engine_calls, verb, chunks):
    hand = lt.PDHand(frequency=[9, 20, 50], rotation_damping=[1, 2, 3])
    lazy = verb(hand, MOTION, rate=[50, 72, 90], chunks=chunks)
    assert engine_calls == []
    xr.testing.assert_identical(lazy.compute(), verb(hand, MOTION, rate=[50, 72, 90]))


def test_ctrl_c_stops_a_sweep_that_another_thread_runs_beside():
    # The timer's thread can fire only because the sweep has released the GIL.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        endless()
    assert not lt.sweep(lt.PDHand(), MOTION).diverged


@pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64"),
    reason="uses x86 glibc's constants",
)
def test_the_callers_floating_point_mode_is_left_alone():
    libm, toward_zero = ctypes.CDLL("libm.so.6"), 0xC00
    libm.fesetround(toward_zero)
    try:
        lt.sweep(lt.PDHand(), MOTION, threads=1)
        third, denormal = np.float32(1) / np.float32(3), np.float32(1e-30) * np.float32(1e-10)
    finally:
        libm.fesetround(0)
    assert float(third) < 1 / 3  # to nearest, it rounds up
    assert denormal.view(np.uint32) > 0


def test_a_bar_appears_only_on_a_long_run(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr("locotune.core.progress.QUIET_SECONDS", 1e9)
    lt.sweep(lt.PDHand(), MOTION)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr("locotune.core.progress.QUIET_SECONDS", 0)
    lt.sweep(lt.PDHand(), MOTION, progress=False)
    assert capsys.readouterr() == ("", "")
    lt.sweep(lt.PDHand(), MOTION)
    printed = capsys.readouterr()
    assert (printed.out, "PDHand: 100%" in printed.err) == ("", True)


def test_a_log_gets_no_bar_unless_it_is_asked_for(monkeypatch, capsys):
    monkeypatch.setattr("locotune.core.progress.QUIET_SECONDS", 0)
    lt.sweep(lt.PDHand(), MOTION)
    assert capsys.readouterr() == ("", "")
    lt.sweep(lt.PDHand(), MOTION, progress=True)
    assert "PDHand: 100%" in capsys.readouterr().err
    monkeypatch.setattr(sys, "stderr", None)  # as under pythonw
    lt.sweep(lt.PDHand(), MOTION)


def test_a_notebook_gets_a_bar_though_it_is_no_terminal(monkeypatch):
    cell = type("OutStream", (io.StringIO,), {"__module__": "ipykernel.iostream"})()
    monkeypatch.setattr("locotune.core.progress.QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", cell)
    lt.sweep(lt.PDHand(), MOTION)
    assert "PDHand: 100%" in cell.getvalue()


def test_the_fastest_instruction_set_is_chosen_unless_overridden(monkeypatch):
    monkeypatch.delenv("LOCOTUNE_SIMD", raising=False)
    assert engine.backends()[engine.backend()] == max(engine.backends().values())
    monkeypatch.setenv("LOCOTUNE_SIMD", "Scalar")
    assert engine.backend() == "scalar"
    monkeypatch.setenv("LOCOTUNE_SIMD", "mmx")
    with pytest.raises(ValueError, match=r"LOCOTUNE_SIMD is 'mmx'.*scalar"):
        lt.sweep(lt.PDHand())


@pytest.mark.skipif(platform.system() != "Linux", reason="reads /proc")
def test_detection_agrees_with_the_kernel():
    flags = set(Path("/proc/cpuinfo").read_text().split())
    needs = {
        "avx512": {"avx512f", "avx512dq"},
        "avx2": {"avx2", "fma"},
        "neon": {"asimd"},
        "scalar": set(),
    }
    assert list(engine.backends()) == [name for name, wanted in needs.items() if wanted <= flags]


def test_a_tables_named_columns_fill_its_rows():
    tables = [table for model in MODELS.values() for table in model().stepper.tables if table.row]
    for table in tables:
        assert table.numbers(table.rows(2)).shape == (2, table.columns), table.name
    frames = lt.PDHand.stepper.table("frames")
    row = frames.rows_of([{"rewind": 0.5, "move": (1, 2, 3)}])
    row["since_step"]["turn"] = 7
    assert frames.numbers(row).tolist() == [[0, 0, 0, 7, 7, 7, 7, 1, 2, 3, 0.5, 0]]
    with pytest.raises(ValueError, match="no field of name rewound"):
        frames.rows(rewound=1)
