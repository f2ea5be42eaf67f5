"""Work out a file's units and axes from how a person's head and hands lie in it."""

from typing import NamedTuple

import numpy as np

from locotune.core.parameters import Floats
from locotune.io.readers.reading import EULER_ORDERS, METRES, Finding, Reading, argument
from locotune.io.readers.streams import Stream, nearest, spread, usual_step
from locotune.motion import quaternions

_UNITS = ("m", "cm", "mm")
_AHEAD = 0.08  # m by which hands must be in front of the face to show which way it looks


class Axes(NamedTuple):
    """The file's directions of OpenXR's x, y and z as rows, and the metres in its unit."""

    basis: Floats
    scale: float

    def positions(self, values: Floats) -> Floats:
        return _mapped(values, self.basis * self.scale)

    def rotations(self, values: Floats) -> Floats:
        matrix = np.eye(4)
        matrix[:3, :3] = self.basis * round(np.linalg.det(self.basis))
        return _mapped(values, matrix)


def _mapped(values: Floats, matrix: Floats) -> Floats:
    order = np.abs(matrix).argmax(axis=1)
    values = values if (np.diff(order) == 1).all() else values[..., order]
    factors = matrix.sum(axis=1)
    return values if (factors == 1).all() else values * factors


def _direction(axis: str) -> Floats:
    sign = -1.0 if "-" in axis else 1.0
    return np.array([sign * (name == axis[-1]) for name in "xyz"])


def _median(values: Floats) -> Floats:
    """Over the rows that are known; NaN if there are none."""
    known = values[np.isfinite(values).all(axis=tuple(range(1, values.ndim)))]
    return np.median(known, axis=0) if len(known) else np.full(values.shape[1:], np.nan)


class Evidence:
    """The devices at the same few thousand instants, with NaN where one is lost."""

    def __init__(self, streams: dict[str, Stream]) -> None:
        self.streams = streams
        clock = max((stream.time for stream in streams.values()), key=len)
        times = clock[spread(len(clock))]
        self.rows = {name: nearest(stream.time, times) for name, stream in streams.items()}
        self.position = {
            name: np.where(own.usable[rows, None], own.position[rows], np.nan)
            for (name, own), rows in zip(streams.items(), self.rows.values(), strict=True)
        }
        self.head = self.position.get("head")
        self.hands = {name: own for name, own in self.position.items() if name != "head"}

    def head_rotation(self) -> Floats | None:
        head = self.streams.get("head")
        if head is None or head.rotation is None:
            return None
        return np.where(
            head.usable[self.rows["head"], None], head.rotation[self.rows["head"]], np.nan
        )

    def speed(self) -> float:
        """Of the liveliest device when it is brisk, over a tenth of a second."""
        speeds = [0.0]
        for own in self.streams.values():
            lag = int(np.clip(0.1 / usual_step(own.time), 1, len(own.time) - 1))
            rows = spread(len(own.time) - lag)
            moved = np.linalg.norm(own.position[rows + lag] - own.position[rows], axis=1)
            if len(known := (moved / (own.time[rows + lag] - own.time[rows]))[moved >= 0]):
                speeds.append(float(np.quantile(known, 0.9)))
        return max(speeds)


def _length_unit(evidence: Evidence) -> Finding:
    def apart(a: Floats, b: Floats) -> float:
        return float(_median(np.linalg.norm(a - b, axis=1)))

    head, hands, speed = evidence.head, list(evidence.hands.values()), evidence.speed()
    tall = float(_median(head)[1]) if head is not None else np.nan
    clues: list[tuple[float, float, float, str]] = []
    if head is not None:
        for reach in sorted(np.nan_to_num([apart(head, hand) for hand in hands])):
            clues.append((reach, 0.14, 1.4, "a hand is {:.3g} from the head"))
    for own in evidence.position.values():
        clues += [(y, 0.5, 2.5, "a device is at a height of {:.3g}") for y in _median(own)[1:2]]
    if len(hands) == 2:
        clues.append((apart(*hands), 0.13, 1.3, "the hands are {:.3g} apart"))
    for size, low, high, reason in clues:
        for unit in _UNITS:
            slowest = 0 if unit == "m" or "head" in reason else 0.02
            if low <= size * METRES[unit] < high and slowest <= speed * METRES[unit] < 30:
                if unit == "cm" and 40 < tall < 80 and not ("head" in reason and size > 35):
                    return Finding(unit, f"{reason.format(size)}, though 'in' fits too", sure=False)
                return Finding(unit, reason.format(size))
    for unit in _UNITS:
        if speed * METRES[unit] < 8:
            return Finding(unit, f"only the speed, {speed:.3g} a second, hints at it", sure=False)
    raise ValueError(
        f"devices move {speed:.3g} units a second, which is too fast even for millimetres. "
        f"Give {argument('time_unit')} or {argument('length_unit')}."
    )


def _doubt_lengths(evidence: Evidence, scale: float, reading: Reading) -> None:
    if "length_unit" not in reading.given and (speed := scale * evidence.speed()) >= 30:
        reading.doubt(f"a device moves at {speed:.3g} m/s. Check {argument('length_unit')}.")
    tenths = 10 * scale * np.concatenate(list(evidence.position.values()))
    tenths = tenths[np.isfinite(tenths).all(axis=1)]
    if len(tenths) > 100 and (np.abs(tenths - tenths.round()) < 1e-5).all() and evidence.speed():
        reading.doubt(
            "the positions are rounded to 0.1 m, so they move in jumps. Log them again with more "
            'digits (in Unity, ToString("F4")).'
        )


def _uprightness(rotation: Floats, axis: int) -> float:
    """1 if the rotations leave the axis where it is, and -1 if they turn it over."""
    own = rotation[:, axis] ** 2 + rotation[:, 3] ** 2
    return float(_median(2 * own / quaternions.row_dots(rotation, rotation) - 1))


def _up(evidence: Evidence, scale: float) -> Finding:
    head, hands = evidence.head, list(evidence.hands.values())
    height = scale * _median(np.concatenate(hands) if head is None else head)
    signs = {"the height is a person's": (height > 0.6) & (height < 2.4)}
    below = np.full(3, np.nan)
    if head is not None and hands:
        below = scale * _median(np.concatenate([head - hand for hand in hands]))
        signs["the head is over the hands"] = below > 0.1
    rotation = evidence.head_rotation()
    if rotation is not None and "w" in (labels := evidence.streams["head"].labels):
        rotation = rotation[:, [*map(labels.index, "xyzw")]]
        signs["the head stays upright"] = (
            np.array([_uprightness(rotation, i) for i in range(3)]) > 0.7
        )
    upside_down = (below < -0.1) & (height < -0.6) & (height > -2.4)
    for axis in (1, 2):
        if upside_down[axis] and signs.get("the head stays upright", upside_down)[axis]:
            reason = "the head is at a person's height and over the hands that way"
            return Finding("-" + "xyz"[axis], reason, sure=False)
    _, y, z = np.sum(list(signs.values()), axis=0)
    axis = 2 if z > y else 1
    reason = ", ".join(text for text, holds in signs.items() if holds[axis])
    if below[axis] < -0.1 and not signs["the height is a person's"][axis]:
        return Finding("xyz"[axis], f"{reason or 'it is usual'}, but under the hands", sure=False)
    if z > y + 1 or y > z or y == z >= 2 or (z > y > 0 and not 0.6 < height[1] < 2.4):
        return Finding("xyz"[axis], reason)
    if z > y and z >= 2:
        return Finding("z", f"{reason} along z, though y is possible", sure=False)
    return Finding("y", "the poses do not show which way is up", sure=False)


def _quaternion_order(evidence: Evidence, labels: str, up: int) -> Finding:
    if not labels.isdigit():
        return Finding("xyzw" if labels[0] != "w" else "wxyz", "the columns' names")
    rotation = evidence.head_rotation()
    if rotation is not None and rotation.shape[1] == 4:
        last, first = _uprightness(rotation, up), _uprightness(np.roll(rotation, -1, axis=1), up)
        if max(last, first) > 0.6 and abs(last - first) > 0.5:
            return Finding("xyzw" if last > first else "wxyz", "the head is upright that way")
    usual = "wxyz" if labels == "0123" else "xyzw"
    return Finding(usual, "neither the names nor a head show the order", sure=False)


def _angle_unit(evidence: Evidence) -> Finding:
    angles = [s.rotation for s in evidence.streams.values() if s.rotation is not None]
    largest = max(np.nanmax(np.abs(a[spread(len(a))]), initial=0) for a in angles)
    if largest > 6.3 or largest == 0:
        return Finding("deg", f"angles reach {largest:.0f}")
    return Finding("rad", f"no angle passes {largest:.2g}", sure=False)


def is_unity_euler(stream: Stream) -> bool:
    """Unity keeps its angles between 0 and 360."""
    if stream.rotation is None or stream.rotation.shape[1] != 3:
        return False
    angles = stream.rotation[spread(len(stream.time))]
    return bool(not (angles < -0.01).any() and (angles > 180).any())


def _as_quaternions(evidence: Evidence, reading: Reading, up: int) -> None:
    """Settle the form of each stream's rotation before any is converted."""
    converted: dict[str, Floats | None] = {}
    given = reading.given.get("rotation")
    for name, stream in evidence.streams.items():
        values, labels = stream.rotation, stream.labels
        if values is None or given == "none":
            reading.note("rotation", f"none for the {name}")
            converted[name] = None
            continue
        if given and (given in ("xyzw", "wxyz")) != (values.shape[1] == 4):
            raise ValueError(
                f"rotation is {given!r}, but the {name} has {values.shape[1]} rotation columns."
            )
        if values.shape[1] == 4:
            order = reading.settle("rotation", lambda: _quaternion_order(evidence, labels, up))  # noqa: B023
            order = order if given or labels.isdigit() else labels
            converted[name] = values if order == "xyzw" else values[:, [*map(order.index, "xyzw")]]
            length = float(
                _median(np.linalg.norm(values[np.flatnonzero(stream.usable)[:2000]], axis=1))
            )
            if abs(length - 1) > 0.1:
                raise ValueError(
                    f"the {name}'s four rotation numbers have a length of {length:.3g}, so they "
                    f"are no quaternion. Say what they are with {argument('columns')}."
                )
            continue
        usual = Finding("euler", "three angles, in Unity's order")
        if up == 2:
            usual = Finding("zyx", "z is up, and yaw comes first", sure=labels == "pyr")
        order = reading.settle("rotation", lambda: usual)  # noqa: B023
        degrees = reading.settle("angle_unit", lambda: _angle_unit(evidence)) == "deg"
        if labels == "pyr" and up == 2:
            values = values[:, [2, 0, 1]]
        order = order if order in EULER_ORDERS else "yxz"
        converted[name] = quaternions.from_euler(np.radians(values) if degrees else values, order)
    for name, rotation in converted.items():
        evidence.streams[name].rotation = rotation


def _seen_from_head(evidence: Evidence, scale: float) -> dict[str, Floats]:
    """Where each hand that is not idle usually is, in the head's frame."""
    rotation = evidence.head_rotation()
    if evidence.head is None or rotation is None:
        return {}
    inverse = quaternions.inverse(rotation) / np.linalg.norm(rotation, axis=1, keepdims=True)
    return {
        name: scale * _median(quaternions.rotate(inverse, hand - evidence.head))
        for name, hand in evidence.hands.items()
        if _median(np.abs(np.diff(hand, axis=0)).sum(axis=1)) > 0
    }


def _handedness(evidence: Evidence, scale: float, up: str, hint: str | None) -> Finding:
    """Hands are in front of the face, and the right one is on the right."""
    seen, upward = _seen_from_head(evidence, scale), _direction(up)
    ahead = []  # of each hand, if the axes are right-handed
    if up == "y" and seen:
        ahead = [-float(place[2]) / (1 if len(seen) == 2 else 2) for place in seen.values()]
    elif evidence.head is not None and len(evidence.hands) == 2 and len(seen) != 1:
        forward = np.cross(upward, evidence.hands["right"] - evidence.hands["left"])
        forward *= scale / np.linalg.norm(forward, axis=1, keepdims=True)
        if seen or evidence.head_rotation() is None:
            ahead = [
                float(_median(quaternions.row_dots(hand - evidence.head, forward)))
                for hand in evidence.hands.values()
            ]
    for side, sign in (("right", 1), ("left", -1)):
        if ahead and all(sign * distance > _AHEAD for distance in ahead):
            return Finding(side, "the hands are in front of the face that way")
    why = "the hands are idle or hang down" if evidence.hands else "there are no hands to show it"
    why = why if evidence.head is not None else "there is no head to show it"
    return Finding("left" if hint else "right", f"{why}, and {hint}" if hint else why, sure=False)


def _forward(evidence: Evidence, scale: float, up: str, sign: int) -> Finding:
    usual = {"y": "-z" if sign > 0 else "z", "z": "y" if sign > 0 else "x"}
    usual_axis = usual.get(up, "z" if up[-1] != "z" else "x")
    seen = _seen_from_head(evidence, scale)
    if up != "y" and len(seen) == 2:
        ahead = sign * np.cross(_direction(up), seen["right"] - seen["left"])
        if np.abs(ahead).max() > 0.1:
            axis = int(np.abs(ahead).argmax())
            return Finding("-" * bool(ahead[axis] < 0) + "xyz"[axis], "the hands are to its sides")
    return Finding(usual_axis, "usual for these axes")


def settle(streams: dict[str, Stream], reading: Reading, hint: str | None) -> Axes:
    """Find the axes, and turn each stream's rotation into x, y, z, w quaternions in them.

    `hint` is a sign that Unity wrote the file, which makes left-handed axes the default.
    """
    evidence = Evidence(streams)
    scale = METRES[reading.settle("length_unit", lambda: _length_unit(evidence))]
    _doubt_lengths(evidence, scale, reading)
    up = reading.settle("up", lambda: _up(evidence, scale))
    if any(map(is_unity_euler, streams.values())):
        hint = "the angles run from 0 to 360 like Unity's"
    has_angles = any(s.rotation is not None and len(s.labels) == 3 for s in streams.values())
    yaw_first = reading.given.get("rotation", "zyx") == "zyx"
    forms = ("pyr", "xyz") if yaw_first else ("pyr",)
    rotators = [s for s in streams.values() if s.labels in forms and up == "z"]
    _as_quaternions(evidence, reading, "xyz".index(up[-1]))

    handedness = reading.settle("handedness", lambda: _handedness(evidence, scale, up, hint))
    sign = 1 if handedness == "right" else -1
    for stream in rotators if sign < 0 else ():  # Unreal pitches and rolls the other way
        stream.rotation = None if stream.rotation is None else stream.rotation * (-1, -1, 1, 1)
    if has_angles and sign > 0 and up == "y" and not reading.known("rotation"):
        reading.doubt(
            "took the angles in Unity's order (y, x, z), though the axes are not Unity's. "
            f"Settle it with {argument('rotation')}."
        )
    forward = reading.settle("forward", lambda: _forward(evidence, scale, up, sign))
    if forward[-1] == up[-1]:
        raise ValueError(f"forward is {forward!r} and up is {up!r}, but they must be two axes.")
    right = sign * np.cross(_direction(forward), _direction(up))
    seen = _seen_from_head(evidence, scale)
    if len(seen) == 2 and (seen["right"] - seen["left"]) @ right < -0.1:
        reading.doubt(
            "the right hand is mostly to the left of the left one. If the sides are swapped, give "
            "device={'left': 'right', 'right': 'left'}; if the axes are mirrored or turned, give "
            f"{argument('handedness')} and forward=."
        )
    return Axes(np.array([right, _direction(up), -_direction(forward)]), scale)
