"""Models and `sweep` as users call them: labels, broadcasting and bad input."""

import copy
import inspect
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
import xarray as xr

import locotune as lt
from cases import paired, still, waving
from locotune.core.model import MODELS

MOTION = waving(seconds=1)


@pytest.mark.parametrize("model", MODELS.values())
def test_every_model_runs_as_it_stands(model, tmp_path):
    result = lt.sweep(model())
    metrics = [name for name in model.metrics if not name.startswith(("cube_", "goal_"))]
    assert list(result) == [*metrics, "diverged"]
    assert not result.diverged
    assert all({"units", "long_name"} <= set(result[name].attrs) for name in metrics)
    result.to_netcdf(tmp_path / "result.nc", engine="h5netcdf")
    xr.testing.assert_identical(xr.load_dataset(tmp_path / "result.nc"), result)
    assert all(name in model.__doc__ for name in inspect.signature(model).parameters)


def test_arrays_become_labelled_axes_in_the_order_given():
    result = lt.sweep(
        lt.PDHand(damping=[1, 2], frequency=range(10, 40, 10), gravity=3), MOTION, rate=[50, 90]
    )
    assert result.lag.dims == ("damping", "frequency", "rate")
    assert result.frequency.attrs["units"] == "1/s"
    assert (
        result.attrs.items()
        >= {"model": "PDHand", "gravity": 3, "side": "right", "phase": 0}.items()
    )
    assert result.attrs["locotune_version"] == lt.__version__
    one = lt.sweep(lt.PDHand(damping=2, frequency=10, gravity=3), MOTION, rate=90)
    xr.testing.assert_equal(result.sel(damping=2, frequency=10, rate=90, drop=True), one)


def test_data_arrays_broadcast_by_name():
    frequency = xr.DataArray(
        [[10, 20, 30], [40, 50, 60]], {"feel": ["soft", "firm"]}, ("feel", "take")
    )
    hand = lt.PDHand(damping=xr.DataArray([1, 2, 3], dims="take"), frequency=frequency)
    result = lt.sweep(hand, MOTION, phase=[0, 0.5])
    assert result.lag.dims == ("take", "feel", "phase")
    assert (
        result.lag.sel(feel="firm", take=1, phase=0.5)
        == lt.sweep(lt.PDHand(damping=2), MOTION, phase=0.5).lag
    )


def test_a_scripts_parameters_sweep_too():
    result = lt.sweep(lt.PDHand(frequency=[20, 50]), lt.Sine(frequency=[1, 2, 3], duration=[1, 2]))
    assert result.lag.dims == ("frequency", "input_frequency", "input_duration")
    assert result.attrs["input_amplitude"] == 0.1
    assert result.lag[1, 2, 0] == lt.sweep(lt.PDHand(), lt.Sine(frequency=3, duration=1)).lag


@pytest.mark.parametrize(
    ("seconds", "rate", "steps"), [(1, 50, 51), (0.58, 50, 30), (0.999, 50, 50), (0.01, 50, 1)]
)
def test_step_count(seconds, rate, steps):
    run = lt.simulate(lt.PDHand(), still(seconds), rate=rate, phase=0.9)
    assert run.time.values.tolist() == [k / rate for k in range(steps)]


def test_simulate_at_several_rates_holds_each_run():
    hand = lt.PDHand(frequency=[20, 50])
    runs = lt.simulate(hand, MOTION, rate=[50, 72])
    for rate in (50, 72):
        alone = lt.simulate(hand, MOTION, rate=rate)
        xr.testing.assert_equal(runs.sel(rate=rate, drop=True).dropna("time"), alone)


AWKWARD = {
    "strided": lambda a: np.repeat(a, 2, axis=0)[::2],
    "reversed": lambda a: a[::-1].copy()[::-1],
    "Fortran": np.asfortranarray,
    "read-only": lambda a: np.broadcast_to(a, a.shape),
    "integer": lambda a: a.astype(np.uint8),
    "float32": lambda a: a.astype(np.float32),
    "byte-swapped": lambda a: a.astype(">f8"),
    "unaligned": lambda a: np.frombuffer(b"." + a.tobytes(), a.dtype, offset=1).reshape(a.shape),
}


@pytest.mark.parametrize("change", AWKWARD.values(), ids=AWKWARD)
def test_awkward_arrays_just_work(change):
    time, gains = np.arange(4.0), np.array([10.0, 20, 30])
    pose = np.arange(12.0).reshape(4, 3) % 5, np.eye(4)
    motion = lt.make_motion(time, right=pose)
    expected = lt.sweep(lt.PDHand(frequency=gains), motion)
    hand = lt.PDHand(frequency=change(gains))
    xr.testing.assert_identical(
        lt.sweep(hand, lt.make_motion(change(time), right=[*map(change, pose)])), expected
    )
    edited = motion.copy(
        data={name: change(array.values.astype(float)) for name, array in motion.items()}
    )
    xr.testing.assert_identical(lt.sweep(hand, edited.transpose()), expected)


def test_models_are_frozen_values():
    gains = np.array([10.0, 20])
    hand = lt.PDHand(
        frequency=gains, damping=paired([1, 2]), side="left", initial={"velocity": [1, 0, 0]}
    )
    gains[0] = 0
    assert hand.frequency[0] == 10
    for array in (hand.frequency, hand.damping.values):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
    with pytest.raises(AttributeError, match="replace"):
        hand.damping = 2
    for twin in (pickle.loads(pickle.dumps(hand)), copy.deepcopy(hand), hand.replace()):
        assert (twin, hash(twin)) == (hand, hash(hand))
    for change in ({"side": "right"}, {"initial": None}, {"damping": [1, 2]}, {"gravity": 0}):
        assert hand.replace(**change) != hand
    assert lt.PDHand(frequency=50) == lt.PDHand() != lt.JointHand()
    assert (
        repr(lt.PDHand(frequency=[5, 9], side="left"))
        == "PDHand(frequency=<2 values, 5 to 9>, side='left')"
    )


def sweep(input=MOTION, **options):
    return lt.sweep(lt.PDHand(), input, **options)


def labelled(labels):
    return xr.DataArray([1, 2], {"set": labels})


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: lt.PDHand(frequency=[5, np.nan]), ValueError, r"frequency\[1\] is NaN"),
        (lambda: lt.PDHand(frequency=np.inf), ValueError, "frequency is inf"),
        (lambda: lt.PDHand(damping=-1), ValueError, "damping is -1, but it must be from 0 to"),
        (lambda: lt.PDHand(damping=np.ma.array([1, 2], mask=[0, 1])), ValueError, "NaN"),
        (lambda: lt.PDHand(interpolation=0.5), ValueError, "True or False"),
        (lambda: lt.PDHand(damping=[]), ValueError, "damping is empty"),
        (lambda: lt.PDHand(damping=np.ones((2, 2))), ValueError, "must be 1-D"),
        (lambda: lt.PDHand(damping=[[1], [1, 2]]), ValueError, "different lengths"),
        (lambda: lt.PDHand(damping="1"), TypeError, "damping must be a number"),
        (lambda: lt.PDHand(damping=1j), TypeError, "damping must be a number"),
        (lambda: lt.PDHand(frequncy=3), TypeError, "Did you mean 'frequency'"),
        (lambda: lt.PDHand().replace(Damping=3), TypeError, "Did you mean 'damping'"),
        (lambda: lt.PDHand(side="rigth"), ValueError, "Did you mean 'right'"),
        (lambda: lt.PDHand(initial={"positon": (0, 0, 0)}), ValueError, "Did you mean 'position'"),
        (lambda: lt.PDHand(initial={"position": (0, np.nan, 0)}), ValueError, "initial position"),
        (lambda: lt.PDHand(initial={"rotation": (0, 0, 0, 0)}), ValueError, "rotation is zero"),
        (lambda: lt.sweep(lt.PDHand), TypeError, r"call it: PDHand\(\)"),
        (lambda: lt.sweep(lt.PDHand(side="left"), MOTION), ValueError, "'left'.*only right"),
        (lambda: sweep("take.h5"), TypeError, r"load\(path\)"),
        (lambda: sweep(metrics=["postion_rms"]), ValueError, "Did you mean 'position_rms'"),
        (lambda: sweep(rate=0), ValueError, "rate is 0"),
        (lambda: sweep(frame_rate=[72, np.nan]), ValueError, r"frame_rate\[1\] is NaN"),
        (lambda: sweep(phase=2), ValueError, "phase is 2"),
        (lambda: sweep(threads=0), ValueError, "threads is 0"),
        (lambda: sweep(threads=1.5), TypeError, "threads must be"),
        (lambda: sweep(chunks={"damping": 2}), ValueError, "not swept"),
        (lambda: sweep(rate=paired([50, 60]), phase=paired([0, 0, 0])), ValueError, "same length"),
        (
            lambda: sweep(rate=labelled([0, 1]), frame_rate=labelled([1, 0])),
            ValueError,
            "different labels",
        ),
        (lambda: sweep(rate=xr.DataArray([50, 60], dims="lag")), ValueError, "'lag'.*Rename"),
        (lambda: sweep(MOTION.isel(time=[])), ValueError, "is empty"),
        (lambda: sweep(MOTION.isel(time=[0])), ValueError, "only one frame"),
        (lambda: sweep(MOTION.isel(time=[0, 2, 1])), ValueError, "runs backwards at frame 2"),
        (lambda: sweep(MOTION.isel(quat=[3, 0, 1, 2])), ValueError, "x, y, z, w, in that order"),
        (lambda: sweep(MOTION.sel(device="right")), ValueError, "use a list"),
        (lambda: sweep(MOTION.drop_vars("rotation")), ValueError, "no 'rotation'"),
        (lambda: sweep(waving(lost=[(0, 99)])), ValueError, "right hand is not tracked"),
    ],
)
def test_bad_input_names_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


AXIS = np.linspace(1, 2, 2000)
HUGE = lt.PDHand(frequency=AXIS, damping=AXIS, rotation_frequency=AXIS, rotation_damping=AXIS)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lt.sweep(HUGE, MOTION), r"16,000,000,000,000 sets needs 1.55 PB.*chunks="),
        (
            lambda: lt.simulate(lt.PDHand(frequency=AXIS, damping=AXIS), still(600)),
            r"steps needs 14.4 TB.*sweep",
        ),
        (lambda: lt.sweep(lt.PDHand(), still(1e12)), "time is in seconds"),
        (lambda: lt.simulate(lt.PDHand(), still(1e12)), "time is in seconds"),
    ],
)
def test_what_cannot_fit_is_refused_before_it_is_allocated(call, message):
    tracemalloc.start()
    try:
        with pytest.raises(lt.TooLargeError, match=message):
            call()
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_a_lazy_grid_may_exceed_memory():
    assert lt.sweep(HUGE, MOTION, chunks={"frequency": 100}).lag.size == 2000**4


def test_importing_loads_no_heavy_extra():
    code = "import sys, xarray; old = set(sys.modules)\n"
    code += "from locotune import PDHand, sweep; print(*set(sys.modules) - old)"
    added = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout
    assert "locotune._core" in added
    assert not {"matplotlib", "h5py", "scipy", "dask", "tqdm", "psutil"} & set(added.split())
