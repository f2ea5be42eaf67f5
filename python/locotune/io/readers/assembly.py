"""Make a motion of the streams that a reader found."""

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from locotune.core.parameters import Floats
from locotune.io.readers import clocks, conventions
from locotune.io.readers import streams as tidy
from locotune.io.readers.reading import Reading
from locotune.io.readers.streams import Stream
from locotune.motion import quaternions, schema

_FULL_SCALES = (255, 1023, 4095, 32767, 65535)
_ARM = 1.3  # m; a hand that stays further from the head is not on it


def assemble(
    streams: dict[str, Stream], reading: Reading, *, hint: str | None = None, exact: bool = False
) -> xr.Dataset:
    """`hint` is a sign that Unity wrote the file. If `exact`, only flags and NaN are losses."""
    streams = clocks.one_take({n: streams[n] for n in schema.DEVICES if n in streams}, reading)
    samples = max(len(stream.time) for stream in streams.values())
    streams = clocks.without_repeats(streams, reading)
    clock = max((stream.time for stream in streams.values()), key=len)
    schema.check_time(clock[:2])
    reading.count("repeated_frames_dropped", samples - len(clock))
    for name in [name for name, stream in streams.items() if len(stream.time) < 2]:
        reading.doubt(f"left out the {name}, which has fewer than two samples.")
        del streams[name]
    for name, stream in streams.items():
        tidy.mark_losses(name, stream, reading, exact)
    _drop_absent_hands(streams, exact)

    axes = conventions.settle(streams, reading, hint)
    for name, stream in streams.items():
        _convert(name, stream, axes, reading)
    streams = clocks.on_one_clock(streams, reading)
    clock = next(iter(streams.values())).time
    poses = {
        name: schema.clean_poses(name, (s.position, s.rotation, s.usable), len(clock), s.rotation)
        for name, s in streams.items()
    }
    motion = schema.of_clean_poses(schema.check_time(clock), poses)
    reading.count("dropped_frames", tidy.missed_frames(clock).sum())
    reading.count("lost_poses", np.count_nonzero(~motion["tracked"].values))
    motion = _with_extras(motion, streams)
    if not exact:
        _scale_triggers(motion, reading)
    return motion.assign_attrs(reading.attrs)


def _scale_triggers(motion: xr.Dataset, reading: Reading) -> None:
    for name in ("trigger", "squeeze"):
        if name in motion and (most := float(motion[name].max())) > 1.5:
            full = most if most == 100 else next((x for x in _FULL_SCALES if x >= most), most)
            motion[name].values /= full
            reading.note(f"{name}_range", f"0 to {full:g} (it reaches {most:g})")


def _drop_absent_hands(streams: dict[str, Stream], exact: bool) -> None:
    """A controller that was never switched on is parked throughout, on the floor under the head."""
    if exact or "head" not in streams or not streams["head"].usable.any():
        return
    head = streams["head"]
    height = np.median(head.position[head.usable, 1][:2000])
    for name, hand in streams.items():
        if name != "head" and tidy.has_round_rotation(hand.take(tidy.spread(len(hand.time)))).all():
            level = hand.position[hand.usable, 1]
            if level.size and np.ptp(level) < 0.1 and _ARM < height - level[0] < 2 * _ARM:
                hand.tracked = np.zeros_like(hand.usable)


def _convert(name: str, stream: Stream, axes: conventions.Axes, reading: Reading) -> None:
    stream.position = axes.positions(stream.position)
    for key, values in stream.extras.items():
        if key.endswith(("position", "rotation")):
            stream.extras[key] = (axes.rotations if "rot" in key else axes.positions)(values)
        elif key == "joint_radius":
            stream.extras[key] = values * axes.scale
    if stream.rotation is not None:
        flips = quaternions.row_dots(stream.rotation[1:], stream.rotation[:-1]) < 0
        reading.count(
            "sign_flips", np.count_nonzero(flips & stream.usable[1:] & stream.usable[:-1])
        )
        stream.rotation = axes.rotations(stream.rotation)
    elif "joint_position" in stream.extras and reading.given.get("rotation") != "none":
        built = _hand_rotation(stream.extras["joint_position"], name)
        if np.isfinite(built).any():
            stream.rotation = built
            reading.note("hand_rotation", "built from the wrist and the knuckles")


def _hand_rotation(joints: Floats, side: str) -> Floats:
    """As OpenXR's wrist joint: -Z toward the fingers, and +Y out of the back of the hand."""
    from scipy.spatial.transform import Rotation

    wrist, index, middle, little = (
        joints[:, schema.JOINTS.index(name)]
        for name in ("wrist", "index_proximal", "middle_proximal", "little_proximal")
    )
    z = wrist - middle
    y = np.cross(z, little - index if side == "right" else index - little)
    y, z = (axis / np.linalg.norm(axis, axis=1, keepdims=True) for axis in (y, z))
    matrices = np.stack([np.cross(y, z), y, z], axis=2)
    known = np.linalg.det(matrices) > 0.5
    rotation = np.full((len(joints), 4), np.nan)
    rotation[known] = Rotation.from_matrix(matrices[known]).as_quat()
    return rotation


def _gather(streams: list[Stream], key: str, absent: float) -> NDArray[Any] | None:
    shapes = [stream.extras[key].shape for stream in streams if key in stream.extras]
    if not shapes:
        return None
    return np.stack([s.extras.get(key, np.full(shapes[0], absent)) for s in streams], axis=1)


def _poses(streams: list[Stream], kind: str) -> dict[str, NDArray[Any]]:
    """Aim or joint poses, kept finite and sign-continuous as a device's are."""
    position = _gather(streams, f"{kind}_position", np.nan)
    if position is None:
        return {}
    rotation, flags = (_gather(streams, f"{kind}_{key}", np.nan) for key in ("rotation", "tracked"))
    tracked = tidy.is_somewhere(position) if flags is None else flags > 0
    for index in np.ndindex(position.shape[1:-1]):
        at = (slice(None), *index)
        poses = (position[at], None if rotation is None else rotation[at], tracked[at])
        position[at], turned, tracked[at] = schema.clean_poses(kind, poses, len(position))
        if rotation is not None:
            rotation[at] = turned
    arrays = {"position": position, "rotation": rotation, "tracked": tracked}
    return {f"{kind}_{key}": array for key, array in arrays.items() if array is not None}


def _with_extras(motion: xr.Dataset, streams: dict[str, Stream]) -> xr.Dataset:
    everyone = list(streams.values())
    hands = {name: stream for name, stream in streams.items() if name != "head"}
    arrays = _poses(everyone, "aim") | _poses(list(hands.values()), "joint")
    for key in ("trigger", "squeeze", "thumbstick", "joint_radius"):
        owners = list(hands.values()) if key == "joint_radius" else everyone
        if (values := _gather(owners, key, 0)) is not None:
            arrays[key] = np.nan_to_num(values, posinf=0, neginf=0)
    buttons = {
        name: down > 0.5
        for name in schema.BUTTONS
        if (down := _gather(everyone, f"button_{name}", 0)) is not None
    }
    if buttons:
        arrays["buttons"] = np.stack(list(buttons.values()), axis=2)
    labels = {"hand": [*hands], "joint": schema.JOINTS, "stick": ["x", "y"], "button": [*buttons]}
    for key, values in arrays.items():
        in_metres = key.endswith(("position", "radius"))
        motion[key] = (schema.EXTRAS[key], values, {"units": "m"} if in_metres else {})
    return motion.assign_coords({d: list(own) for d, own in labels.items() if d in motion.dims})
