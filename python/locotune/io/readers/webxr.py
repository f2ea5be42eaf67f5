"""The JSON of two WebXR recorders: Meta's IWER, and A-Frame's motion capture."""

from typing import Any

import numpy as np
import xarray as xr

from locotune.core import memory
from locotune.core.parameters import Floats
from locotune.io.readers import devices, streams, text
from locotune.io.readers.assembly import assemble
from locotune.io.readers.names import roles_of
from locotune.io.readers.reading import Reading
from locotune.io.readers.streams import Stream
from locotune.motion import quaternions, schema

# Buttons by their place in a gamepad.
_XR_STANDARD = ("trigger", "squeeze", None, "thumbstick", "primary", "secondary")
_OPENVR = ("thumbstick", "trigger", "squeeze", "menu")
_OCULUS = ("thumbstick", "trigger", "squeeze", "primary", "secondary")
_FORWARD_IS_UP = (1, -1)  # a gamepad's y is positive toward the player, and OpenXR's away
_MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError)


def _fold(pairs: Any) -> Any:
    return {key.lower(): value for key, value in pairs.items()} if isinstance(pairs, dict) else {}


def is_recording(document: Any) -> bool:
    top = _fold(document)
    entities = [top, *map(_fold, top.values())]
    return {"schema", "frames"} <= top.keys() or any("poses" in own for own in entities)


def read(document: dict[str, Any], name: str, reading: Reading) -> xr.Dataset:
    reading.allow_only("a WebXR recording", "device", "encoding", *streams.OPTIONS)
    top = _fold(document)
    reading.state("WebXR's convention", length_unit="m", handedness="right", up="y")
    if "schema" in top and "frames" in top:
        reading.attrs["source"] = "IWER action recording"
        reading.state("WebXR's convention", rotation="xyzw")
        return assemble(_iwer(top, reading), reading)
    reading.attrs["source"] = "A-Frame motion capture"
    reading.state("A-Frame's convention", rotation="yxz", angle_unit="deg")
    if "poses" in top:
        device = devices.only_device(name, "right" if "gamepad" in top else "head", reading)
        return assemble({device: _entity(device, top)}, reading)
    if not (labels := [label for label in document if _fold(document[label]).get("poses")]):
        raise ValueError("the recording is empty.")
    found = devices.assign(labels, reading)
    return assemble({d: _entity(n, _fold(document[n])) for d, n in found.items()}, reading)


def _entity(name: str, entity: dict[str, Any]) -> Stream:
    rows: list[Any] = []
    absent = dict.fromkeys("xyz")
    try:
        for pose in entity["poses"]:
            at, turn = pose["position"] or absent, pose["rotation"] or absent
            rows.append(
                (pose["timestamp"], at["x"], at["y"], at["z"], turn["x"], turn["y"], turn["z"])
            )
        table = np.array(rows, np.float64).reshape(len(rows), 7)
    except _MALFORMED as error:
        raise ValueError(
            f"the poses of {name!r} must each have a timestamp, and a position and a rotation with "
            f"numbers x, y and z ({len(rows):,} were read, then: {error!r:.80})."
        ) from None
    stream = Stream(table[:, 0] / 1000, table[:, 1:4], table[:, 4:], "xyz")
    stream.place = lambda row: f"pose {row} of {name!r}"
    try:
        _add_events(stream, entity, table[:, 0])
    except _MALFORMED as error:
        raise ValueError(f"the events of {name!r} are damaged ({error!r:.80}).") from None
    return stream


def _add_events(stream: Stream, entity: dict[str, Any], stamps: Floats) -> None:
    """Each event holds until the next of its kind."""
    names = _OCULUS if "oculus" in str(_fold(entity.get("gamepad")).get("id")).lower() else _OPENVR
    changes: dict[str, list[tuple[float, Any]]] = {}
    for event in entity.get("events") or ():
        kind, detail = event["name"], _fold(event.get("detail"))
        button = dict(enumerate(names)).get(detail.get("id"))
        level = _fold(detail.get("state")).get("value")
        if kind in ("buttondown", "buttonup") and button:
            key, value = f"button_{button}", kind == "buttondown"
        elif kind == "buttonchanged" and button in ("trigger", "squeeze") and level is not None:
            key, value = button, level
        elif kind == "axismove" and len(detail.get("axis") or ()) >= 2:
            key, value = "thumbstick", np.multiply(detail["axis"][-2:], _FORWARD_IS_UP)
        else:
            continue
        changes.setdefault(key, []).append((float(event["timestamp"]), value))
    for key, events in changes.items():
        times, values = zip(*sorted(events, key=lambda event: event[0]), strict=True)
        held = np.array([np.zeros(2) if key == "thumbstick" else 0, *values], np.float64)
        stream.extras[key] = held[np.searchsorted(times, stamps, "right")]


def _iwer(top: dict[str, Any], reading: Reading) -> dict[str, Stream]:
    where = "its schema"
    try:
        sources = {index: _fold(description) for index, description in top["schema"]}
        frames = top["frames"]
        inputs: dict[Any, tuple[list[int], list[Any]]] = {index: ([], []) for index in sources}
        for number, frame in enumerate(frames):
            where = f"frame {number}"
            if len(frame) < 8:
                raise ValueError("it is too short")
            for entry in frame[8:]:
                rows, entries = inputs[entry[0]]
                rows.append(number)
                entries.append(entry)
        where = "the head's poses"
        head = np.array([frame[:8] for frame in frames], np.float64).reshape(len(frames), 8)
        time = head[:, 0] / 1000
        found = {"head": Stream(time, head[:, 1:4], head[:, 4:])}
        for index, (rows, entries) in inputs.items():
            where, side = f"input {index}", str(sources[index].get("handedness"))
            if rows:
                if side not in found:
                    memory.require(6000.0 * len(time), "the hands", text.SHORTER)
                    found[side] = Stream(time, head[:, 1:4] * np.nan, head[:, 4:] * np.nan)
                _add_input(found[side], sources[index], rows, entries)
    except _MALFORMED as error:
        if isinstance(error, MemoryError):
            raise
        raise ValueError(f"the IWER recording is damaged in {where} ({error!r:.80}).") from None
    return {device: found[label] for device, label in devices.assign([*found], reading).items()}


def _add_input(stream: Stream, source: dict[str, Any], rows: list[int], entries: list[Any]) -> None:
    def put(key: str, values: Any) -> None:
        if key not in stream.extras:
            stream.extras[key] = np.full((len(stream.time), *values.shape[1:]), np.nan)
        stream.extras[key][rows] = values

    def numbers(lists: list[Any], *shape: int) -> Floats:
        absent = [np.nan] * int(np.prod(shape))
        return np.array([own or absent for own in lists], np.float64).reshape(len(rows), *shape)

    kinds = [kind for kind in ("grip", "hand", "gamepad") if source.get(f"has{kind}")]
    parts = {kind: [entry[8 + i] for entry in entries] for i, kind in enumerate(kinds)}
    ray = numbers([entry[1:8] for entry in entries], 7)
    grip = numbers(parts["grip"], 7) if "grip" in parts else ray
    assert stream.rotation is not None
    stream.position[rows], stream.rotation[rows] = grip[:, :3], grip[:, 3:]
    put("aim_position", ray[:, :3])
    put("aim_rotation", ray[:, 3:])
    if "hand" in parts:
        names = [role.joint if role else "" for role in roles_of(source["jointsequence"])]
        joints = np.full((len(rows), len(schema.JOINTS), 8), np.nan)
        joints[:, [*map(schema.JOINTS.index, names)]] = numbers(parts["hand"], len(names), 8)
        # WebXR has no palm. OpenXR's is halfway along the middle finger's metacarpal bone.
        palm, base, knuckle = map(
            schema.JOINTS.index, ("palm", "middle_metacarpal", "middle_proximal")
        )
        joints[:, palm] = joints[:, base]
        joints[:, palm, :3] = (joints[:, base, :3] + joints[:, knuckle, :3]) / 2
        aim = (ray[:, 3:] / np.linalg.norm(ray[:, 3:], axis=1, keepdims=True))[:, None]
        put("joint_position", ray[:, None, :3] + quaternions.rotate(aim, joints[..., :3]))
        put("joint_rotation", quaternions.multiply(aim, joints[..., 3:7]))
        put("joint_radius", joints[..., 7])
    if "gamepad" in parts:
        count = int(source["numbuttons"])
        for i, name in enumerate(_XR_STANDARD[:count]):
            if name:
                state = numbers([pad[i] for pad in parts["gamepad"]], 3)
                put(f"button_{name}", state[:, 0])
                if name in ("trigger", "squeeze"):
                    put(name, state[:, 2])
        if int(source["numaxes"]) >= 4:
            axes = numbers([pad[count + 2 : count + 4] for pad in parts["gamepad"]], 2)
            put("thumbstick", axes * _FORWARD_IS_UP)
