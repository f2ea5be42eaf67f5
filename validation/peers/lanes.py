"""What the Numba peers of the rays, the rig and the planet share.

A block of L sets lives in one flat array, a row of L for each quantity. Rows at constant offsets
cannot overlap, so LLVM makes vectors of every loop over a block. No kernel allocates.
"""

import numba
import numpy as np

L, f32 = 128, np.float32
ZERO, HALF, ONE = f32(0), f32(0.5), f32(1)

exact = numba.njit(error_model="numpy", _nrt=False)
fast = numba.njit(error_model="numpy", _nrt=False, fastmath=True)
inline = numba.njit(inline="always")


def rows(*widths):
    """Where each of some quantities starts, and then their size in all."""
    return (L * np.cumsum([0, *widths])).tolist()


def scratch(size, dtype=f32):
    """Aligned, as a vector that straddles two cache lines loads at half the speed."""
    memory = np.zeros(size + 64, dtype)
    return memory[-memory.ctypes.data % 64 // memory.itemsize :][:size]


def blocks(*columns, dtype=f32):
    """Values for each set, as (block, rows x L)."""
    table = np.array(np.broadcast_arrays(*columns), dtype).reshape(len(columns), -1, L)
    return np.ascontiguousarray(table.swapaxes(0, 1)).reshape(table.shape[1], -1)


def unblocked(out):
    """The reverse: a row of all sets for each quantity."""
    return out.reshape(len(out), -1, L).swapaxes(0, 1).reshape(-1, len(out) * L)


@inline
def restart(s, values):
    for i in range(len(s)):
        s[i] = 0
    for i in range(len(values)):
        s[i] = values[i]


@inline
def keep(out, at, s, first):
    """Copy a block's sums, which are its rows from `first` on."""
    for i in range(len(s) - first):
        out[at + i] = s[first + i]


@inline
def get(s, at):
    return s[at], s[at + L], s[at + 2 * L]


@inline
def put(s, at, a):
    s[at], s[at + L], s[at + 2 * L] = a


@inline
def dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def cross(a, b):
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def times(k, a):
    return k * a[0], k * a[1], k * a[2]


@inline
def plus(a, k, b):
    return a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2]


@inline
def minus(a, b):
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]
