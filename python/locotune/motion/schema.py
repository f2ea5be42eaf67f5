"""A motion is a plain xarray.Dataset. This builds one, and checks one that came from outside."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from locotune.core import memory
from locotune.core.grid import COMPONENTS as COMPONENTS
from locotune.core.parameters import Flags, Floats, as_floats
from locotune.motion.quaternions import IDENTITY, row_dots

SIDES = ("left", "right")
DEVICES = ("head", *SIDES)
DIMS = {
    "position": ("time", "device", "axis"),
    "rotation": ("time", "device", "quat"),
    "tracked": ("time", "device"),
}

_BONES = ("metacarpal", "proximal", "intermediate", "distal", "tip")
JOINTS = (
    *("palm", "wrist"),
    *(f"thumb_{bone}" for bone in _BONES if bone != "intermediate"),
    *(f"{finger}_{bone}" for finger in ("index", "middle", "ring", "little") for bone in _BONES),
)
BUTTONS = ("primary", "secondary", "menu", "thumbstick", "trigger", "squeeze")
# What a motion holds besides, where its source has it.
EXTRAS = {
    **{f"aim_{name}": dims for name, dims in DIMS.items()},
    "trigger": ("time", "device"),
    "squeeze": ("time", "device"),
    "thumbstick": ("time", "device", "stick"),
    "buttons": ("time", "device", "button"),
    **{f"joint_{name}": ("time", "hand", "joint", *dims[2:]) for name, dims in DIMS.items()},
    "joint_radius": ("time", "hand", "joint"),
}

_ROWS_AT_ONCE = 4096

Poses = Sequence[ArrayLike | None]


def make_motion(
    time: ArrayLike,
    *,
    head: Poses | None = None,
    left: Poses | None = None,
    right: Poses | None = None,
    attrs: Mapping[str, Any] | None = None,
) -> xr.Dataset:
    """Build a motion from arrays in OpenXR's axes: metres, Y up, -Z forward.

    Parameters
    ----------
    time
        Strictly increasing seconds, or datetimes. It is shifted to start at 0.
    head, left, right
        ``(position, rotation)`` or ``(position, rotation, tracked)``, with a row for each time or
        one row for all. Rotations are x, y, z, w quaternions; None is no rotation. A pose that
        holds NaN, or a zero quaternion, is lost tracking.
    attrs
        Notes to keep. ``source`` is what results will name as their input.
    """
    seconds = check_time(time)
    given = {
        name: poses
        for name, poses in zip(DEVICES, (head, left, right), strict=True)
        if poses is not None
    }
    if not given:
        raise ValueError(
            "a motion needs a device. Pass head=, left= or right=(position, rotation)."
        )
    clean = {name: clean_poses(name, poses, len(seconds)) for name, poses in given.items()}
    return of_clean_poses(seconds, clean).assign_attrs(attrs or {})


def of_clean_poses(seconds: Floats, devices: Mapping[str, Sequence[NDArray[Any]]]) -> xr.Dataset:
    """A motion of what `check_time` and `clean_poses` gave."""
    position, rotation, tracked = map(_side_by_side, zip(*devices.values(), strict=True))
    return xr.Dataset(
        {
            "position": (DIMS["position"], position, {"units": "m"}),
            "rotation": (DIMS["rotation"], rotation),
            "tracked": (DIMS["tracked"], tracked),
        },
        {"time": ("time", seconds, {"units": "s"}), "device": list(devices), **COMPONENTS},
    )


def check_time(time: ArrayLike) -> Floats:
    """Return float64 seconds from 0, or say why these times will not do."""
    stamps = np.asarray(time)
    if stamps.ndim != 1:
        raise ValueError(f"a motion's time must be 1-D, but it has shape {stamps.shape}.")
    if len(stamps) < 2:
        found = "has only one frame" if len(stamps) else "is empty"
        raise ValueError(f"the motion {found}, and at least two frames are needed.")
    if stamps.dtype.kind in "Mm":
        seconds = as_floats((stamps - stamps[0]) / np.timedelta64(1, "s"), "time")
    else:
        seconds = as_floats(time, "time")
    if not np.isfinite(seconds).all():
        index = int(np.argmin(np.isfinite(seconds)))
        raise ValueError(f"time[{index}] is {stamps[index]}. Drop the frames that have no time.")
    from_zero: Floats = seconds - seconds[0] if seconds[0] else seconds
    if (stalled := from_zero[1:] <= from_zero[:-1]).any():
        index = int(np.argmax(stalled)) + 1
        fault = "runs backwards" if seconds[index] < seconds[index - 1] else "repeats"
        raise ValueError(
            f"time {fault} at frame {index}: {stamps[index]} follows {stamps[index - 1]}. "
            "It must be strictly increasing, so sort the frames and drop the repeats."
        )
    return from_zero


def check_layout(motion: xr.Dataset) -> list[str]:
    """Check a motion's variables and dimensions, and return its devices."""
    if not isinstance(motion, xr.Dataset):
        raise TypeError(f"expected a motion (an xarray.Dataset), not {type(motion).__name__}.")
    for name, dims in (DIMS | {"time": ("time",), "device": ("device",)}).items():
        if name not in motion.variables:
            raise ValueError(f"the motion has no {name!r}. Build one with make_motion or load.")
        if sorted(map(str, found := motion.variables[name].dims)) != sorted(dims):
            raise ValueError(
                f"the motion's {name} has dimensions {found}, but it needs {dims}. "
                "To select from a motion and keep them, use a list: sel(device=['left'])."
            )
    for dim, labels in COMPONENTS.items():
        found_labels = motion.variables[dim].values.tolist() if dim in motion.variables else labels
        if motion.sizes[dim] != len(labels) or found_labels != labels:
            raise ValueError(f"the motion's {dim} must be {', '.join(labels)}, in that order.")
    devices: list[str] = motion.variables["device"].values.tolist()
    if not devices or len(set(devices)) != len(devices) or not set(devices) <= set(DEVICES):
        raise ValueError(
            f"the motion's devices are {devices}, but they must be among {DEVICES}, once each."
        )
    return devices


def origin_of(motion: xr.Dataset) -> str:
    return str(motion.encoding.get("source") or motion.attrs.get("source", "a motion in memory"))


def in_order(variable: xr.Variable, dims: Sequence[str]) -> NDArray[Any]:
    """Its values, along these dimensions."""
    return variable.values.transpose([variable.dims.index(dim) for dim in dims])


def device_arrays(motion: xr.Dataset, index: int) -> tuple[Floats, Floats, Flags]:
    """One device's position, rotation and tracked flags; views, where the types allow."""
    position, rotation, tracked = (
        in_order(motion.variables[name], dims)[:, index] for name, dims in DIMS.items()
    )
    return (
        as_floats(position, "position"),
        as_floats(rotation, "rotation"),
        _as_flags(tracked, "tracked"),
    )


def conform(motion: xr.Dataset) -> xr.Dataset:
    """A copy that keeps every promise of the schema. What else the motion holds is kept."""
    poses = {name: device_arrays(motion, i) for i, name in enumerate(check_layout(motion))}
    clean = make_motion(motion["time"].values, attrs=motion.attrs, **poses)
    clean = (
        clean.sel(device=list(poses)) if list(poses) != clean["device"].values.tolist() else clean
    )
    for name, variable in motion.variables.items():
        if name in clean.variables:
            clean.variables[name].attrs = variable.attrs | clean.variables[name].attrs
        elif name in motion.coords:
            clean.coords[name] = variable.to_base_variable()
        else:
            clean[name] = variable
    return with_events_from(clean, motion["time"].values[0])


def with_events_from(motion: xr.Dataset, start: Any) -> xr.Dataset:
    """Keep a take's markers and other events at their moments, when its time is to start at 0."""
    if "event_time" not in motion or np.asarray(start).dtype.kind not in "fiu" or not start:
        return motion
    events = motion.variables["event_time"]
    return motion.assign(event_time=events.copy(data=events.values - start))


def breaks(time: Floats, position: Floats, rotation: Floats, tracked: Flags) -> Floats:
    """The times of single lost poses with a jump across them, which is how `load` marks a break."""
    if tracked.all():
        return time[:0]
    rows = 1 + np.flatnonzero(tracked[:-2] & ~tracked[1:-1] & tracked[2:])
    moved = np.linalg.norm(position[rows + 1] - position[rows - 1], axis=1) > 0.1
    turned = np.abs(row_dots(rotation[rows + 1], rotation[rows - 1])) < np.cos(np.radians(20) / 2)
    return np.asarray(time[rows[moved | turned]])


def latest_usable(usable: Flags) -> NDArray[np.intp]:
    """For each row, the last usable one up to it; or the first, where there is none yet."""
    return np.maximum.accumulate(np.where(usable, np.arange(len(usable)), np.argmax(usable)))


def held(poses: Floats, tracked: Flags) -> Floats:
    """Rows of poses, in which the last tracked one stands in for each that is lost."""
    return poses if tracked.all() else poses[latest_usable(tracked)]


def _side_by_side(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """np.stack along axis 1, in pieces that stay in the cache whatever the arrays' strides."""
    first = arrays[0]
    stacked = memory.zeros((len(first), len(arrays), *first.shape[1:]), first.dtype)
    for start in range(0, len(first), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        for index, array in enumerate(arrays):
            target, source = stacked[rows, index].T, array[rows].T
            for component in np.ndindex(first.shape[1:]):
                target[component] = source[component]
    return stacked


def _as_flags(value: object, label: str) -> Flags:
    if isinstance(value, np.ndarray) and value.dtype == np.bool_:
        return value
    return as_floats(value, label) > 0  # so NaN, as left by reindexing, is not tracked


def clean_poses(
    name: str, poses: Poses, count: int, out: Floats | None = None
) -> tuple[Floats, Floats, Flags]:
    """Finite positions, sign-continuous unit quaternions, and where they can be trusted.

    `out` is an array that the quaternions may be written to, such as the one that they came in.
    """
    if not isinstance(poses, tuple | list) or len(poses) not in (2, 3):
        raise TypeError(f"{name} must be (position, rotation) or (position, rotation, tracked).")
    position = as_floats(poses[0], f"{name} position")
    rotation = as_floats(IDENTITY if poses[1] is None else poses[1], f"{name} rotation")
    tracked = _as_flags(True if len(poses) == 2 else poses[2], f"{name} tracked")
    for label, array, row in (
        ("position", position, (3,)),
        ("rotation", rotation, (4,)),
        ("tracked", tracked, ()),
    ):
        if array.shape not in (row, (count, *row)):
            raise ValueError(
                f"{name} {label} has shape {array.shape}, but {count} times need {(count, *row)}."
            )
    position, rotation = (
        np.broadcast_to(position, (count, 3)),
        np.broadcast_to(rotation, (count, 4)),
    )

    with np.errstate(over="ignore", invalid="ignore"):
        length = np.sqrt(row_dots(rotation, rotation))
    usable = np.isfinite(position).all(axis=1) & np.isfinite(length) & (length > 0)
    if not usable.any():
        return np.zeros((count, 3)), np.tile(IDENTITY, (count, 1)), usable
    # A lost pose repeats its neighbour, so that the arrays are safe to compute with anywhere.
    held = slice(None) if usable.all() else latest_usable(usable)
    length[np.abs(length - 1) < 1e-12] = 1  # a clean motion passes through bit for bit
    rotation, length = rotation[held], length[held]
    flipped = np.logical_xor.accumulate(row_dots(rotation[1:], rotation[:-1]) < 0)
    np.negative(length[1:], out=length[1:], where=flipped)
    return position[held], np.divide(rotation, length[:, None], out), tracked & usable
