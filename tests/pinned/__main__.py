"""Pin the runs that have no pin yet. A pin is never rewritten: see corrected.py."""

import os

import numpy as np

from locotune.core import engine
from pinned import runs


def as_record(results):
    layout = [(key, float, values.shape) for key, values in results.items()]
    return np.array(tuple(results.values()), layout)


for backend in engine.backends():
    os.environ["LOCOTUNE_SIMD"] = backend
    pins = runs.read(backend) if runs.file_for(backend).exists() else {}
    pins |= {name: runs.results_of(name) for name in runs.RUNS if name not in pins}
    np.savez_compressed(runs.file_for(backend), **{k: as_record(v) for k, v in pins.items()})
