"""Sort a table's columns into the quantities of each device."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from locotune.core.parameters import Flags, Floats
from locotune.io.readers import tracking
from locotune.io.readers.cells import Table
from locotune.io.readers.devices import listed
from locotune.io.readers.mapping import Columns, label_of
from locotune.io.readers.names import CLOCKS, Role, words_of
from locotune.io.readers.reading import METRES, Reading, argument
from locotune.io.readers.streams import Stream, is_somewhere
from locotune.motion import schema

Parts = dict[str, int]  # a column for each component
Own = dict[tuple[str, str], Parts]  # one device's, by kind and joint
Layout = dict[str, Own]

_QUATERNION = {"q", "quat", "quaternion"}
_WHOLE = {
    "position": ("", "xyz", "012", "123"),
    "rotation": ("", "xyz", "012", "123", "pry", "wxyz", "0123", "1234"),
    "thumbstick": ("xy",),
}
# The bits of the Oculus runtime's button mask.
_BITS = {
    "left": {"primary": 0x100, "secondary": 0x200, "thumbstick": 0x400, "menu": 0x100000},
    "right": {"primary": 0x1, "secondary": 0x2, "thumbstick": 0x4},
}


def _is_whole(table: Table, kind: str, parts: Parts) -> bool:
    shapes = _WHOLE.get(kind.split("_")[-1] if "button" not in kind else "", ("",))
    if "".join(sorted(parts)) not in shapes or ("" in parts and len(parts) > 1):
        return False
    if "" not in parts or len(shapes) == 1:
        return True
    return kind.startswith("joint") or table.holds_vectors(parts[""])


def _lacks_w(role: Role, parts: Parts, reading: Reading) -> bool:
    """Three parts of a quaternion would pass for angles."""
    is_named = role.kind == "rotation" and not _QUATERNION.isdisjoint(role.flavour)
    return is_named and parts.keys() == set("xyz") and "rotation" not in reading.given


def _groups(table: Table, columns: Columns) -> dict[Role, Parts]:
    groups: dict[Role, Parts] = {}
    for column, role in enumerate(columns.roles):
        if role is None or role.kind in CLOCKS:
            continue
        key = role._replace(part="", unit="")
        # A joint's name again, or with .1, is the other hand's.
        if role.joint and role.device in ("", "hand"):
            first = key._replace(device="hand", flavour=tuple(w for w in role.flavour if w != "1"))
            again = "1" in role.flavour or role.part in groups.get(first, {})
            key = first._replace(device="other hand") if again else first
        if role.kind.endswith(("tracked", "lost")):
            key = key._replace(flavour=(str(column),))
        earlier = groups.setdefault(key, {}).setdefault(role.part, column)
        if (earlier in columns.given) != (column in columns.given):
            groups[key][role.part] = column if column in columns.given else earlier
        elif earlier != column and role.part and role.kind in ("position", "rotation"):
            raise ValueError(
                f"the columns {listed([table.names[earlier], table.names[column]])} name the same "
                f"thing. Give each its name or None by its number, {earlier + 1} or {column + 1}, "
                f"with {argument('columns')}, as in columns={{{column + 1}: None}}."
            )
    _join_lone_w(groups)
    return groups


def _join_lone_w(groups: dict[Role, Parts]) -> None:
    """A w that is named unlike the rest of its quaternion belongs to the rotation beside it."""
    turns = {role: parts for role, parts in groups.items() if role.kind == "rotation"}
    triples = {
        (role.device, column): parts
        for role, parts in turns.items()
        if parts.keys() == set("xyz")
        for column in (min(parts.values()) - 1, max(parts.values()) + 1)
    }
    for role, parts in turns.items():
        if list(parts) == ["w"] and (rest := triples.get((role.device, parts["w"]))):
            rest |= groups.pop(role)


def _drop_markers(
    table: Table, groups: dict[Role, Parts], given: set[int], reading: Reading
) -> None:
    """A lone L or R beside an unknown word is a side of the body, unless it has a rotation too."""
    turning = {role.device for role in groups if role.kind == "rotation" and len(groups[role]) > 1}
    shared = {word for role in groups if role.device == "head" for word in role.unknown}
    for role, parts in list(groups.items()):
        is_marker = any(word.isalpha() for word in role.unknown - shared)
        is_doubtful = "lettered" in role.flavour and given.isdisjoint(parts.values())
        if role.kind == "position" and is_marker and is_doubtful and role.device not in turning:
            del groups[role]
            if len(parts) == 3 and not reading.labels:
                label = label_of(table.names[min(parts.values())])
                reading.doubt(
                    f"left out markers such as {label!r}. If it is a hand, give "
                    f"device={{{label!r}: {role.device!r}}}.",
                    topic="markers",
                )


def arrange(table: Table, columns: Columns, reading: Reading) -> Layout:
    """Of rival sets of columns the user's is taken, or else the plainest: world before local."""
    groups = _groups(table, columns)
    _drop_markers(table, groups, columns.given, reading)
    whole = {
        role: parts
        for role, parts in groups.items()
        if _is_whole(table, role.kind, parts) and not _lacks_w(role, parts, reading)
    }
    poses = [role for role in whole if role.kind == "position"]
    common = set.intersection(*(role.unknown for role in poses)) if poses else set()

    def rank(role: Role) -> tuple[int, ...]:
        is_given = not columns.given.isdisjoint(whole[role].values())
        unknown, words = len(role.unknown - common), len(role.flavour) * is_given
        return not is_given, unknown, "local" in role.flavour, -len(whole[role]), words

    rivals: dict[tuple[str, str, str], list[Role]] = {}
    for role in sorted(whole, key=lambda role: (rank(role), min(whole[role].values()))):
        rivals.setdefault((role.device, role.kind, role.joint), []).append(role)
    for role in groups:
        if role not in whole and (role.device, role.kind, "") not in rivals:
            _doubt_incomplete(table, role, groups[role], poses, reading)

    layout: Layout = {}
    has_sides = any(role.device in schema.DEVICES for role in poses)
    for (device, kind, joint), own in rivals.items():
        parts = whole[own[0]]
        if kind.endswith(("tracked", "lost")):
            parts = {str(column): column for role in own for column in whole[role].values()}
        elif kind == "position" and (device or not has_sides):
            tied = [role for role in own if rank(role) == rank(own[0])]
            labels = [label_of(table.names[min(whole[role].values())]) for role in tied]
            if tied[1:] and device not in schema.DEVICES:
                raise ValueError(
                    f"cannot tell which devices {listed(labels, 40)} are. Say with "
                    f"{argument('device')}, as in device={{{labels[0]!r}: 'right'}}."
                )
            if tied[1:] or all(rank(own[0])[:2]):
                reading.doubt(
                    f"took {labels[0]!r} for the position of the {device or 'device'}. Settle it "
                    f"with {argument('device')}, as in device={{{labels[0]!r}: "
                    f"{device if device in schema.DEVICES else 'right'!r}}}."
                )
        layout.setdefault(device, {})[kind, joint] = parts
    return layout


def _doubt_incomplete(
    table: Table, role: Role, parts: Parts, poses: list[Role], reading: Reading
) -> None:
    problem = f"the {role.kind} in {listed(table.names[i] for i in parts.values())} lacks a part"
    is_wanted = any(own.device == role.device for own in poses)
    if role.kind == "position" and len(parts) > 1 and not role.unknown:
        if role.device or not poses:
            raise ValueError(f"{problem}. Name it with {argument('columns')}.")
        reading.doubt(f"{problem}, so it was left out. Name it with {argument('columns')}.")
    elif role.kind == "rotation" and is_wanted and "rotation" not in reading.given:
        reading.doubt(
            f"{problem}, so it was left out. Name it with {argument('columns')}; if there is "
            "none, give rotation='none'."
        )


def state_units(roles: list[Role | None], columns: list[int], reading: Reading) -> None:
    used = [role for column in columns if (role := roles[column])]
    lengths = {role.unit for role in used if role.kind.endswith("position")} & METRES.keys()
    angles = {role.unit for role in used if role.kind == "rotation"} & {"deg", "rad"}
    for name, units in (("length_unit", lengths), ("angle_unit", angles)):
        if name not in reading.given and len(units | {reading.known(name)} - {None}) > 1:
            raise ValueError(
                f"the columns' names give different units. Convert them, or give {argument(name)}."
            )
        for unit in units:
            reading.state("the columns' names", **{name: unit})


def _values(table: Table, parts: Parts, ordered: bool = True) -> tuple[Floats, str]:
    """The columns side by side, and their labels. Unless `ordered`, four keep their order."""
    if "" in parts:
        values = table.vectors(parts[""])
        stated = [word for word in words_of(table.names[parts[""]]) if word in ("xyzw", "wxyz")]
        labels = table.vector_names(parts[""]) or (
            (stated or ["1234"])[0] if values.shape[1] == 4 else "xyz"
        )
        if ordered and labels == "wxyz":
            return np.roll(values, -1, axis=1), "xyzw"
        return values, labels
    labels = "".join(parts)
    if len(labels) < 4 or ordered or labels.isdigit():
        labels = next(
            (o for o in ("pyr", "xyzw") if set(o) == set(labels)), "".join(sorted(labels))
        )
    return table.block([parts[label] for label in labels]), labels


def has_position(table: Table, layout: Layout) -> Flags:
    found = np.zeros(len(table), np.bool_)
    for own in layout.values():
        for (kind, _), parts in own.items():
            for part, column in parts.items():
                if kind.endswith("position") and not found.all():
                    values = table.numbers(column) if part else table.vectors(column)[:, 0]
                    found |= np.isfinite(values)
    return found


def flags_of(table: Table, columns: Columns, parts: Parts, rows: Flags, reading: Reading) -> Flags:
    """Each of several flags must hold."""
    own = [(i, role) for i in parts.values() if (role := columns.roles[i])]
    return np.asarray(np.all([tracking.tracked(table, *x, rows, reading) for x in own], axis=0))


def stream_of(table: Table, columns: Columns, own: Own, rows: Flags, reading: Reading) -> Stream:
    """One device's columns, for all rows and still without their times. `rows` hold data."""
    count = len(table)
    stream = Stream(np.zeros(count), np.empty((0, 3)))
    extras: dict[str, NDArray[Any]] = stream.extras
    for (kind, joint), parts in own.items():
        values: NDArray[Any]
        if kind == "rotation":
            stream.rotation, stream.labels = _values(table, parts, ordered=False)
            continue
        if kind.endswith(("tracked", "lost")):
            kind, values = (
                kind.replace("lost", "tracked"),
                flags_of(table, columns, parts, rows, reading),
            )
        elif kind.endswith(("position", "rotation")) or kind == "thumbstick":
            values, labels = _values(table, parts)
            if kind.endswith("position") and len(labels) == 4:
                raise ValueError(
                    f"{table.names[parts['']]!r} holds four numbers, and not a position."
                )
            if kind.endswith("rotation") and len(labels) != 4:
                continue
        else:
            values = table.numbers(parts[""], truth=True)
        if joint:
            shape = (count, len(schema.JOINTS), *values.shape[1:])
            if kind not in extras:
                extras[kind] = np.full(shape, np.nan)
            extras[kind][:, schema.JOINTS.index(joint)] = values
        elif kind == "position":
            stream.position = np.asarray(values, np.float64)
        elif kind == "tracked":
            stream.tracked = stream.usable & (values > 0)
        else:
            extras[kind] = values
    joints = {joint for kind, joint in own if kind == "joint_position"}
    if "little_metacarpal" in joints and not joints & {"palm", "middle_metacarpal"}:
        # OVRSkeleton has no palm. OpenXR's is halfway to the middle finger's knuckle.
        ends = [schema.JOINTS.index(name) for name in ("wrist", "middle_proximal")]
        extras["joint_position"][:, 0] = extras["joint_position"][:, ends].mean(axis=1)
        for kind in extras.keys() & {"joint_rotation", "joint_tracked"}:
            extras[kind][:, 0] = extras[kind][:, ends[0]]
    if not len(stream.position) and "joint_position" in extras:
        wrist = schema.JOINTS.index("wrist")
        at = wrist if is_somewhere(extras["joint_position"][:, wrist]).any() else 0
        stream.position = extras["joint_position"][:, at].copy()
        if stream.rotation is None and "joint_rotation" in extras:
            stream.rotation = extras["joint_rotation"][:, at].copy()
    return stream


def add_button_bits(stream: Stream, device: str, mask: Floats) -> None:
    stream.extras.pop("button_bits", None)
    bits = np.nan_to_num(mask).astype(np.int64)
    stream.extras |= {
        f"button_{name}": bits & bit > 0 for name, bit in _BITS.get(device, {}).items()
    }


def unity_hint(table: Table, layout: Layout) -> str | None:
    vectors = [parts[""] for own in layout.values() for parts in own.values() if "" in parts]
    if any(cell.startswith(("(", "[")) for column in vectors for cell in table.examples(column)):
        return "the vectors are written like Unity's"
    words = {word for name in table.names for word in words_of(name)}
    return (
        "the names are Unity's" if words & {"unity", "anchor", "centereye", "transform"} else None
    )
