"""Pin every result that the first release did not have, or had wrong."""

import os

import numpy as np

from locotune.core import engine
from pinned import runs
from pinned.corrected import is_corrected


def as_record(results):
    layout = [(key, float, values.shape) for key, values in results.items()]
    return np.array(tuple(results.values()), layout)


for backend in engine.backends():
    os.environ["LOCOTUNE_SIMD"] = backend
    released, pins = runs.read(backend), {}
    for name in runs.RUNS:
        results = runs.results_of(name).items()
        own = {k: v for k, v in results if k not in released.get(name, ()) or is_corrected(name, k)}
        pins |= {name: as_record(own)} if own else {}
    np.savez_compressed(runs.file_for(backend, later=True), **pins)
