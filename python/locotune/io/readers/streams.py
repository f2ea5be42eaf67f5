"""One device's samples as a file holds them, and their losses."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from locotune.core.parameters import Flags, Floats
from locotune.io.readers.reading import Reading, argument
from locotune.motion.quaternions import row_dots

Rows = NDArray[np.intp]

# The arguments of `load` that act on any streams, whatever their format.
OPTIONS = ("length_unit", "handedness", "up", "forward", "frozen_after", "take")

_FARTHEST = 1e9  # in the file's units; loggers write the largest float for "nowhere"


@dataclasses.dataclass
class Stream:
    time: Floats  # seconds
    position: Floats
    rotation: Floats | None = None  # four columns, or three angles
    labels: str = "xyzw"  # of those columns: letters, digits, or "pyr" for pitch, yaw and roll
    tracked: Flags | None = None  # where the file says so
    extras: dict[str, NDArray[Any]] = dataclasses.field(default_factory=dict)
    place: Callable[[int], str] = "frame {}".format  # where a row is in the file

    def take(self, rows: Rows, may_share: bool = False) -> "Stream":
        """If it `may_share` their memory, evenly spaced rows of poses are not copied."""
        place, steps = self.place, np.diff(rows if may_share else [])
        is_even = len(steps) and (steps == steps[0]).all()

        def poses(values: Floats) -> Floats:
            if is_even:
                return values[rows[0] : rows[-1] + 1 : steps[0]]
            return values.T.take(rows, axis=1).T  # each column stays contiguous

        return Stream(
            self.time[rows],
            poses(self.position),
            None if self.rotation is None else poses(self.rotation),
            self.labels,
            None if self.tracked is None else self.tracked[rows],
            {name: array[rows] for name, array in self.extras.items()},
            lambda row: place(int(rows[row])),
        )

    @property
    def usable(self) -> Flags:
        return np.ones(len(self.time), np.bool_) if self.tracked is None else self.tracked


def spread(count: int, most: int = 2000) -> Rows:
    """Enough rows to judge a long recording by."""
    return np.linspace(0, count - 1, min(count, most)).astype(np.intp)


def runs(flags: Flags) -> tuple[Rows, Rows]:
    """The starts and stops of the runs of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return edges[::2], edges[1::2]


def _flags(count: int, starts: Rows, stops: Rows) -> Flags:
    edges = np.zeros(count + 1, np.bool_)
    edges[starts] = True
    edges[stops] ^= True
    return np.logical_xor.accumulate(edges[:-1])


def usual_step(time: Floats) -> float:
    rows = spread(len(time) - 1, 20_000)
    steps = time[rows + 1] - time[rows]
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else 0.0


def missed_frames(time: Floats) -> Rows:
    """How many frames each step lacks, going by the usual one."""
    missed = np.minimum(np.diff(time) / usual_step(time) - 0.5, 1e9)
    return np.maximum(missed, 0).astype(np.intp)


def is_rounded(values: Floats, step: float) -> bool:
    """Whether rows that vary all lie on a grid of this step."""
    steps = values[np.isfinite(values).all(axis=1)] / step
    on_grid = (np.abs(steps - steps.round()) < 1e-3).all()
    return bool(on_grid and np.count_nonzero(np.diff(steps, axis=0).any(axis=1)) > 10)


def has_round_rotation(stream: Stream) -> Flags:
    """Angles that are all multiples of 15 degrees, or an exact turn about one axis."""
    rotation = stream.rotation
    if rotation is None:
        return np.zeros(len(stream.time), np.bool_)
    if rotation.shape[1] == 4:
        return np.asarray((rotation == 0).sum(axis=1, dtype=np.int8) >= 2)
    found: Flags = (rotation == 0).any(axis=1)
    found[found] = (rotation[found] % 15 == 0).all(axis=1)
    return found


def _parked(stream: Stream, valid: Flags) -> Flags:
    """An engine parks a device that it has lost: it jumps to a pose with a round rotation."""
    round_ = has_round_rotation(stream) & valid
    live = valid & ~round_
    if not round_.any() or not (moving := live[1:] & live[:-1]).any():
        return np.zeros_like(valid)
    change = np.diff(stream.position, axis=0)
    steps = np.sqrt(row_dots(change, change))
    jumps = np.r_[False, (steps > 3 * np.quantile(steps[moving], 0.95)) & (live[1:] | live[:-1])]
    jumps = np.r_[jumps & valid & np.roll(valid, 1), False]
    starts, stops = runs(round_)
    sudden = jumps[starts] | jumps[stops]
    return _flags(len(valid), starts[sudden], stops[sudden])


def is_somewhere(position: Floats) -> Flags:
    """Not NaN, nor a stand-in for it such as (0, 0, 0) or (-999, -999, -999)."""
    x, y, z = np.moveaxis(position, -1, 0)
    stand_in = (x == y) & (y == z)
    stand_in[stand_in] = np.isin(x[stand_in], (0, -1)) | (np.abs(x[stand_in]) >= 999)
    for axis in (x, y, z):
        stand_in |= ~((axis < _FARTHEST) & (axis > -_FARTHEST))
    return np.asarray(~stand_in)


def frozen(position: Floats) -> Flags:
    """Positions that repeat the one before, exactly. A gyroscope may turn the pose meanwhile."""
    return np.asarray(np.r_[False, (position[1:] == position[:-1]).all(axis=1)])


def mark_losses(name: str, stream: Stream, reading: Reading, exact: bool) -> None:
    """Set `tracked`. A stand-in for a pose becomes NaN, unless the file's flags are `exact`."""
    valid = (
        np.asarray(np.isfinite(stream.position).all(axis=1))
        if exact
        else is_somewhere(stream.position)
    )
    placed = valid.copy()
    if stream.rotation is not None and reading.given.get("rotation") != "none":
        length2 = row_dots(stream.rotation, stream.rotation)
        valid &= np.isfinite(length2) & ((length2 > 0) | (stream.rotation.shape[1] == 3))
    if stream.tracked is None:
        valid &= ~_parked(stream, valid)
    stream.tracked = valid & stream.usable
    if not exact and not stream.tracked.any() and len(np.unique(stream.position[placed, 0])) > 9:
        reading.doubt(
            f"the {name} moves, but its flags or its rotation say that it is never tracked. "
            f"If a flag means something else, leave it out with {argument('columns')}, as in "
            "columns={NAME: None}; if the rotation is all zeros, give rotation='none'."
        )
    stream.position[~valid] = np.nan

    repeated = frozen(stream.position) & stream.tracked
    reading.count("frozen_poses", np.count_nonzero(repeated))
    if "frozen_after" in reading.given:
        starts, stops = runs(repeated)
        long = stream.time[stops - 1] - stream.time[starts - 1] > reading.given["frozen_after"]
        stream.tracked &= ~_flags(len(valid), starts[long], stops[long])


def nearest(time: Floats, to: Floats) -> Rows:
    return np.searchsorted((time[1:] + time[:-1]) / 2, to)
