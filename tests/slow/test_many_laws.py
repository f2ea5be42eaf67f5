"""Users' laws, in numbers and in places that the quick tests have no time for."""

import os

import numpy as np
import pytest
import xarray as xr
from distributed import Client, LocalCluster

import locotune as lt
from cases import waving
from random_laws import random_law


@pytest.mark.timeout(900)
def test_hundreds_of_random_laws_agree_with_their_plain_python(run_tests):
    more = os.environ | {"LOCOTUNE_RANDOM_LAWS": "300"}
    run_tests("tests/test_interpreter.py", "-k", "a_random_law", env=more)


def test_a_cells_law_runs_on_dask_workers(tmp_path):
    law, filter = random_law(0), random_law(2, lt.Filter)
    hand, motion = law(gain=np.linspace(0, 1, 9), filter=filter(bias=[0, 0.5])), waving(seconds=1)
    place = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with LocalCluster(n_workers=2, threads_per_worker=1, **place) as cluster, Client(cluster):
        lazy = lt.sweep(hand, motion, rate=15, chunks=3).compute()
    xr.testing.assert_identical(lazy, lt.sweep(hand, motion, rate=15))
