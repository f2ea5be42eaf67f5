"""Refuse work that cannot fit, before the system would kill the process for it."""

import math
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from locotune.core.errors import TooLargeError

_NOT_WORTH_ASKING = 32 << 20
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def format_bytes(count: float) -> str:
    for unit in ("B", "kB", "MB", "GB", "TB", "PB"):
        if count < 999.5:
            return f"{count:.3g} {unit}"
        count /= 1000
    return f"{count:.3g} EB"


def available() -> int:
    """Bytes that this process can still take, within a container's or a ulimit's cap."""
    import psutil

    used = psutil.Process().memory_info()
    room = [psutil.virtual_memory().available]
    if sys.platform == "linux":
        import resource

        cap = resource.getrlimit(resource.RLIMIT_AS)[0]
        if cap != resource.RLIM_INFINITY:
            room.append(cap - used.vms)
        for path in _CGROUP_LIMITS:
            with suppress(OSError, ValueError):  # no such controller, or "max"
                room.append(int(Path(path).read_text()) - used.rss)
    return max(int(min(room)), 0)


def zeros(shape: tuple[int, ...], dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """For a large array that is written once. NumPy would ask Linux for huge pages, which a virtual
    machine that returns free memory to its host takes five times as long to supply."""
    return np.ndarray(shape, dtype, bytearray(math.prod(shape) * np.dtype(dtype).itemsize))


def require(size: float, what: str, advice: str) -> None:
    if size > _NOT_WORTH_ASKING and size > (room := available()):
        raise TooLargeError(
            f"{what} needs {format_bytes(size)} of memory, "
            f"and {format_bytes(room)} is available. {advice}"
        )
