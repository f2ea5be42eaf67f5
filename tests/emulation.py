"""Stand in for `_core.run` with tests/slow/driver.c, which needs no Python and so can be built for
another processor or under ThreadSanitizer."""

import io
import shlex
import struct
import subprocess

import numpy as np


def runner(command):
    def run(
        stepper, _backend, rate, parts, params, tables, diverged, metrics, traces, threads, *rest
    ):
        picks = rest[1] if len(rest) > 1 else None
        versions = np.array([len(table) if table.ndim == 3 else 0 for table in tables], np.uint64)
        rows = traces[0].shape[1] if traces else 0
        outputs = [diverged, *metrics, *traces]
        job = [struct.pack("<d4Q", rate, parts, len(diverged), rows, threads)]
        for array in (*params, versions, picks, *tables, *outputs):
            data = b"" if array is None else array.tobytes()
            job += [struct.pack("<Q", len(data)), data]
        done = subprocess.run(
            [*shlex.split(command), stepper], input=b"".join(job), capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()

        answer = io.BytesIO(done.stdout)
        for array in outputs:
            if array is not None:
                array[...] = np.frombuffer(answer.read(array.nbytes), array.dtype).reshape(
                    array.shape
                )

    return run
