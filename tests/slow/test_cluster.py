"""Lazy results on a real cluster of two worker processes."""

import os
import signal
import time

import numpy as np
import psutil
import pytest
import xarray as xr
from distributed import Client, LocalCluster, futures_of

import locotune as lt
from cases import waving

MEMORY = 500e6  # of each worker


@pytest.fixture
def client(tmp_path):
    options = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": MEMORY}
    place = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with LocalCluster(**options, **place) as cluster, Client(cluster) as client:
        yield client


def test_every_kind_of_model_gives_the_same_bits(client):
    cases = [
        (lt.PIDHand(kp=np.geomspace(50, 2e4, 9)), waving(seconds=2, lost=[(1, 1.2)])),
        (lt.SpringClimb(scene=lt.scenes.Wall(distance=[0.45, 0.5]), climb_drag=[3e2, 5e2]), None),
        (lt.SlopeWalker(speed=[4, 8, 12]), lt.controls.Timeline(move=1, jump=[([0.2, 1], 1)])),
    ]
    for verb in (lt.sweep, lt.simulate):
        for model, input in cases:
            lazy = verb(model, input, rate=[50, 90], chunks=1 + (verb is lt.sweep))
            xr.testing.assert_identical(lazy.compute(), verb(model, input, rate=[50, 90]))


def test_a_worker_may_be_killed_midway(client):
    hand = lt.PDHand(frequency=np.geomspace(5, 200, 2000), damping=np.linspace(0.2, 3, 200))
    running = lt.sweep(hand, chunks={"frequency": 20}).persist()
    futures, victim = futures_of(running), client.run(os.getpid).popitem()
    deadline = time.monotonic() + 120
    while sum(f.done() for f in futures) < len(futures) / 4 or not client.has_what()[victim[0]]:
        assert time.monotonic() < deadline
        time.sleep(0.01)
    os.kill(victim[1], signal.SIGKILL)
    assert not all(future.done() for future in futures)
    xr.testing.assert_identical(running.compute(), lt.sweep(hand))
    assert victim[1] not in client.run(os.getpid, on_error="ignore").values()


@pytest.mark.filterwarnings("ignore:Consolidated metadata")
@pytest.mark.parametrize("name", ["big.nc", "big.zarr"])
def test_a_result_larger_than_the_cluster_streams_to_disk(client, tmp_path, name):
    gains = {"frequency": np.geomspace(5, 200, 112), "damping": np.linspace(0.2, 3, 112)}
    hand = lt.PDHand(**gains, **{f"rotation_{k}": v[::2] for k, v in gains.items()})
    metrics = ["position_rms", "lag", "angle_rms", "angle_max"]
    lazy = lt.sweep(hand, lt.Swing(duration=1), metrics=metrics, chunks={"frequency": 2})
    assert lazy.nbytes > 2 * MEMORY
    workers, before = client.run(os.getpid), psutil.Process().memory_info().rss
    (lazy.to_netcdf if name.endswith("nc") else lazy.to_zarr)(tmp_path / name)
    assert client.run(os.getpid) == workers  # none was restarted for want of memory
    assert psutil.Process().memory_info().rss - before < MEMORY / 2

    part = lt.sweep(
        hand.replace(frequency=gains["frequency"][::37]), lt.Swing(duration=1), metrics=metrics
    )
    with xr.open_dataset(tmp_path / name) as stored:
        xr.testing.assert_identical(stored.isel(frequency=slice(None, None, 37)).load(), part)
    if (tmp_path / name).is_file():
        (tmp_path / name).unlink()
