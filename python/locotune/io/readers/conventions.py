"""Work out a file's units and axes from how a person's head and hands lie in it."""

from typing import NamedTuple

import numpy as np

from locotune.core.parameters import Floats
from locotune.io.readers.reading import EULER_ORDERS, METRES, Finding, Reading, argument
from locotune.io.readers.streams import Stream, is_rounded, nearest, spread, usual_step
from locotune.motion import quaternions

_UNITS = ("m", "cm", "mm")
_OTHER = {"left": "right", "right": "left"}
_AHEAD = 0.08  # m by which hands must be in front of the face to show which way it looks
# In a short take they must be further. Real hands swing 0.28 m behind for 3 s, and 0.11 m for 20.
_SECONDS, _WELL_AHEAD = (5, 20, 60), (0.3, 0.2, _AHEAD)
_UNITY_ANGLES = "the angles run from 0 to 360 like Unity's"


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
    """In place, where the axes keep their order."""
    order = np.abs(matrix).argmax(axis=1)
    values = values if (np.diff(order) == 1).all() else values[..., order]
    for axis, factor in enumerate(matrix.sum(axis=1)):
        if factor != 1:
            values[..., axis] *= factor
    return values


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
        self.duration = float(clock[-1] - clock[0])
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


def _length_unit(evidence: Evidence, up: str | None) -> Finding:
    def apart(a: Floats, b: Floats) -> float:
        return float(_median(np.linalg.norm(a - b, axis=1)))

    head, hands, speed = evidence.head, list(evidence.hands.values()), evidence.speed()
    tall = float(_median(head)[1]) if head is not None else np.nan
    fastest = 30 if hands else 5
    clues: list[tuple[float, float, float, str]] = []
    if head is not None:
        for reach in sorted(np.nan_to_num([apart(head, hand) for hand in hands])):
            clues.append((reach, 0.14, 1.4, "a hand is {:.3g} from the head"))
    heights = [_median(own) for own in evidence.position.values()]
    for axis in [i for i in (1, 2) if not up or up[-1] == "xyz"[i]]:
        clues += [(own[axis], 0.5, 2.5, "a device is at a height of {:.3g}") for own in heights]
        if len(hands) == 2:
            clues.append((apart(*hands), 0.13, 1.3, "the hands are {:.3g} apart"))
    for size, low, high, reason in clues:
        for unit in _UNITS:
            slowest = 0 if unit == "m" or "head" in reason else 0.02
            if low <= size * METRES[unit] < high and slowest <= speed * METRES[unit] < fastest:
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


def uprightness(rotation: Floats, axis: int) -> float:
    """1 if these x, y, z, w rotations leave the axis where it is, and -1 if they turn it over."""
    own = rotation[:, axis] ** 2 + rotation[:, 3] ** 2
    return float(_median(2 * own / quaternions.row_dots(rotation, rotation) - 1))


def _in_order(rotation: Floats, order: str) -> Floats:
    return rotation if order == "xyzw" else rotation[:, [*map(order.index, "xyzw")]]


def _head_tilts(evidence: Evidence, reading: Reading) -> dict[str, float]:
    """The head's usual tilt in degrees, if y is up and if z is; nothing if that is not known."""
    rotation, given = evidence.head_rotation(), reading.given.get("rotation")
    if rotation is None or given == "none":
        return {}
    labels = evidence.streams["head"].labels
    if len(labels) == 4:
        order = given if given in ("xyzw", "wxyz") else labels
        orders = ("xyzw", "wxyz") if order.isdigit() else (order,)
        cosines = [max(uprightness(_in_order(rotation, o), i) for o in orders) for i in (1, 2)]
    elif labels == "xyz":
        is_degrees = (reading.known("angle_unit") or _angle_unit(evidence).value) == "deg"
        x, y, z = np.cos(np.radians(rotation) if is_degrees else rotation).T
        cosines = [float(_median(x * z)), float(_median(x * y))]
    else:
        return {}
    return dict(zip("yz", np.degrees(np.arccos(np.clip(cosines, -1, 1))), strict=True))


def _up(evidence: Evidence, scale: float, reading: Reading) -> Finding:
    """The body decides. A height only breaks ties, since it may be where the player stands."""
    head, hands = evidence.head, list(evidence.hands.values())
    place = scale * _median(np.concatenate(hands) if head is None else head)
    offset = np.full(3, np.nan)
    if head is not None and hands:
        offset = scale * _median(np.concatenate([head - hand for hand in hands]))
    tilts = _head_tilts(evidence, reading)
    most_tilt = np.clip(2 * min(tilts.values(), default=0), 20, 45)

    axes = ("y", "z", "-y", "-z")
    drop = {axis: float(_direction(axis) @ offset) for axis in axes}
    tall = {axis: bool(0.6 < _direction(axis) @ place < 2.4) for axis in axes}
    level = {axis: bool(tilts.get(axis[-1], 180) < most_tilt) for axis in axes}
    body = {axis: level[axis] + (drop[axis] > 0.1) - (drop[axis] < -0.1) for axis in axes}
    if body["y"] != body["z"]:
        up, other = ("y", "z") if body["y"] > body["z"] else ("z", "y")
        sure = (level[up] or tall[up]) and not drop[up] < -0.1
        sure &= up == "y" or body[up] + tall[up] > max(body[other] + tall[other], 1)
    elif tall["z"] and not tall["y"] and not (tilts and drop["y"] > drop["z"]):
        up, sure = "z", not tilts and drop["z"] > max(drop["y"], 0.1)
    else:
        is_likelier = bool(tilts) and drop["y"] > max(drop["z"], 0.1)
        up, sure = "y", tall["y"] > tall["z"] or (tall["y"] == tall["z"] and is_likelier)
    for down in [axis for axis in axes[2:] if drop[axis] > 0.1]:
        if tall[down] and (body[down], True) > (body[up], tall[up]):
            up, sure = down, False
        is_rival = body[down] == body[up] and tall[down] and not tilts and drop[down] > drop[up]
        sure &= body[down] <= body[up] and not is_rival
    signs = {
        "the head is over the hands": drop[up] > 0.1,
        "the head stays upright": level[up],
        "the height is a person's": tall[up],
    }
    reason = ", ".join(text for text, holds in signs.items() if holds)
    doubt = f"{reason}, though another axis may fit" if reason else "the poses do not show it"
    return Finding(up, reason if sure else doubt, sure)


def _quaternion_order(evidence: Evidence, labels: str, up: int) -> Finding:
    rotation = evidence.head_rotation()
    upright = {"xyzw": np.nan, "wxyz": np.nan}
    if rotation is not None and rotation.shape[1] == 4:
        upright = {order: uprightness(_in_order(rotation, order), up) for order in upright}
    worst, best = sorted(upright, key=upright.__getitem__)
    if labels == worst and upright[worst] < -0.5 and upright[best] > 0.8:
        reason = (
            f"the head is upside down by the header's names, so the cells were read as "
            f"{', '.join(best)} against the header"
        )
        return Finding(best, reason, sure=False)
    if not labels.isdigit():
        return Finding(labels, "the columns' names")
    if upright[best] > 0.6 and upright[best] - upright[worst] > 0.5:
        return Finding(best, "the head is upright that way")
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


def _as_quaternions(name: str, evidence: Evidence, reading: Reading, up: int) -> Floats | None:
    stream, given = evidence.streams[name], reading.given.get("rotation")
    values, labels = stream.rotation, stream.labels
    if values is None or given == "none":
        reading.note("rotation", f"none for the {name}")
        return None
    if given and (given in ("xyzw", "wxyz")) != (values.shape[1] == 4):
        raise ValueError(
            f"rotation is {given!r}, but the {name} has {values.shape[1]} rotation columns."
        )
    if values.shape[1] == 4:
        some = values[np.flatnonzero(stream.usable)[:2000]]
        if abs((length := float(_median(np.linalg.norm(some, axis=1)))) - 1) > 0.1:
            raise ValueError(
                f"the {name}'s four rotation numbers have a length of {length:.3g}, so they are no "
                f"quaternion. Leave out one that is no angle with {argument('columns')}, or all "
                "with rotation='none'."
            )
        if is_rounded(some, 0.01) and not is_rounded(stream.position[:2000], 0.01):
            reading.doubt(
                "the quaternions are rounded to two decimals or fewer, which spoils `angle_shake` "
                "and the other metrics of angles. Log them again with more digits."
            )
        order = reading.settle("rotation", lambda: _quaternion_order(evidence, labels, up))
        return _in_order(values, order)
    usual = Finding("euler", "three angles, in Unity's order")
    if up == 2:
        usual = Finding("zyx", "z is up, and yaw comes first", sure=labels == "pyr")
    order = reading.settle("rotation", lambda: usual)
    unit = (
        np.pi / 180 if reading.settle("angle_unit", lambda: _angle_unit(evidence)) == "deg" else 1
    )
    if order == "vector":
        return quaternions.from_rotation_vector(values * unit)
    values = values[:, [2, 0, 1]] if labels == "pyr" and up == 2 else values
    return quaternions.from_euler(values, order if order in EULER_ORDERS else "yxz", unit)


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
        ahead = [-float(place[2]) for place in seen.values()]
    elif evidence.head is not None and len(evidence.hands) == 2 and len(seen) != 1:
        forward = np.cross(upward, evidence.hands["right"] - evidence.hands["left"])
        forward *= scale / np.linalg.norm(forward, axis=1, keepdims=True)
        if seen or evidence.head_rotation() is None:
            ahead = [
                float(_median(quaternions.row_dots(hand - evidence.head, forward)))
                for hand in evidence.hands.values()
            ]
    for side, sign in (("right", 1), ("left", -1)):
        if ahead and all(sign * distance > _AHEAD * 2 / len(ahead) for distance in ahead):
            is_clear = sign * np.mean(ahead) > np.interp(evidence.duration, _SECONDS, _WELL_AHEAD)
            if is_clear or (hint == _UNITY_ANGLES and side == "left"):
                return Finding(side, "the hands are in front of the face that way")
            return Finding(side, "the hands are only just in front of the face that way", False)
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
    scale = METRES[
        reading.settle("length_unit", lambda: _length_unit(evidence, reading.known("up")))
    ]
    up = reading.settle("up", lambda: _up(evidence, scale, reading))
    if any(map(is_unity_euler, streams.values())):
        hint = _UNITY_ANGLES
    has_angles = any(s.rotation is not None and len(s.labels) == 3 for s in streams.values())
    yaw_first = reading.given.get("rotation", "zyx") == "zyx"
    forms = ("pyr", "xyz") if yaw_first else ("pyr",)
    rotators = [s for s in streams.values() if s.labels in forms and up == "z"]
    turned = [_as_quaternions(name, evidence, reading, "xyz".index(up[-1])) for name in streams]
    for stream, rotation in zip(streams.values(), turned, strict=True):
        stream.rotation = rotation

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
        swapped = {label: _OTHER.get(to, to) for label, to in reading.labels.items()} or _OTHER
        reading.doubt(
            "the right hand is mostly to the left of the left one. If the sides are swapped, give "
            f"device={swapped}; if the axes are mirrored or turned, give "
            f"{argument('handedness')} and forward=."
        )
    return Axes(np.array([right, _direction(up), -_direction(forward)]), scale)
