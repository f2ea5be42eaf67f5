"""Sort a table's columns into the quantities of each device."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from locotune.core.errors import suggestion
from locotune.core.parameters import Flags, Floats
from locotune.io.readers.cells import VECTOR, Table
from locotune.io.readers.devices import listed
from locotune.io.readers.names import CLOCKS, Role, roles_of, words_of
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


def renamed(names: list[str], reading: Reading, strict: bool = False) -> list[str]:
    """The names with the user's `columns` and `device` applied."""
    columns, devices = reading.given.get("columns"), reading.given.get("device")
    if isinstance(columns, list):
        if strict and not len([name for name in names if name]) <= len(columns) <= len(names):
            raise ValueError(f"columns has {len(columns)} names, and the table has {len(names)}.")
        return columns + [""] * (len(names) - len(columns)) if strict else names
    if columns:
        own = [name or str(i + 1) for i, name in enumerate(names)]
        for key in columns if strict else ():
            if key.lower() not in map(str.lower, own):
                raise ValueError(f"there is no column {key!r}. {suggestion(key, own)}")
        lower = {key.lower(): to for key, to in columns.items()}
        names = [lower.get(key.lower(), name) for key, name in zip(own, names, strict=True)]
    if isinstance(devices, dict) and (labels := [k for k in devices if not k.isdigit()]):
        lower = {key.lower(): f" {to} " for key, to in devices.items()}
        pattern = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
        pattern = rf"(?<![A-Za-z])(?i:{pattern})(?![a-z\d])"
        names = [re.sub(pattern, lambda m: lower[m[0].lower()], name) for name in names]
    return names


def understood(names: list[str], reading: Reading) -> int:
    """How many different things a header names; none unless a position is among them."""
    roles = {role[:4] for role in roles_of(renamed(names, reading)) if role}
    places = sum(1 if part else 2 for kind, _, part, _ in roles if kind.endswith("position"))
    return len(roles) if places >= 2 and len(roles) >= 2 else 0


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


def _groups(table: Table, roles: list[Role | None]) -> dict[Role, Parts]:
    groups: dict[Role, Parts] = {}
    for column, role in enumerate(roles):
        if role is None or role.kind in CLOCKS:
            continue
        key = role._replace(part="", unit="")
        if role.joint and role.device in (
            "",
            "hand",
        ):  # a name again, or with .1, is the other hand
            first = key._replace(device="hand", flavour=tuple(w for w in role.flavour if w != "1"))
            again = "1" in role.flavour or role.part in groups.get(first, {})
            key = first._replace(device="other hand") if again else first
        if role.kind.endswith(("tracked", "lost")):
            key = key._replace(flavour=(str(column),))
        if role.part in groups.setdefault(key, {}):
            if role.part and role.kind in ("position", "rotation"):
                twice = listed(table.names[i] for i in (groups[key][role.part], column))
                raise ValueError(
                    f"the columns {twice} (numbers {groups[key][role.part] + 1} and {column + 1}) "
                    f"name the same thing. Name every column with {argument('columns')}."
                )
            continue
        groups[key][role.part] = column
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


def arrange(table: Table, roles: list[Role | None], reading: Reading) -> Layout:
    """Of rival sets of columns the plainest is taken: no unknown words, world before local."""
    groups = _groups(table, roles)
    poses = [role for role in groups if role.kind == "position"]
    common = set.intersection(*(role.unknown for role in poses)) if poses else set()
    rivals: dict[tuple[str, str, str], list[tuple[tuple[int, bool, int], int, Role]]] = {}
    broken = {}
    for role, parts in groups.items():
        if _is_whole(table, role.kind, parts) and not _lacks_w(role, parts, reading):
            rank = (len(role.unknown - common), "local" in role.flavour, -len(parts))
            rivals.setdefault((role.device, role.kind, role.joint), []).append(
                (rank, min(parts.values()), role)
            )
        elif role.kind == "rotation" or (
            role.kind == "position" and "" not in parts and not role.unknown
        ):
            broken[role.device, role.kind, role.joint] = parts
    for (device, kind, _), parts in broken.items():
        if (device, kind, "") not in rivals and (len(parts) > 1 or kind == "rotation"):
            problem = f"the {kind} in {listed(table.names[i] for i in parts.values())} lacks a part"
            if kind == "position" and (device or not poses[1:]):
                raise ValueError(f"{problem}. Name it with {argument('columns')}.")
            if (device, "position", "") in rivals or kind == "position":
                reading.doubt(f"{problem}, so it was left out. Name it with {argument('columns')}.")

    layout: Layout = {}
    has_sides = any(device in schema.DEVICES and kind == "position" for device, kind, _ in rivals)
    for (device, kind, joint), own in rivals.items():
        (rank, first, role), *others = sorted(own)
        parts = groups[role]
        if kind.endswith(("tracked", "lost")):
            parts = {str(column): column for _, column, _ in own}
        elif kind == "position" and not (has_sides and not device):
            tied = [table.names[column] for other, column, _ in others if other == rank]
            if tied and device not in schema.DEVICES:
                raise ValueError(
                    f"cannot tell which devices {listed([table.names[first], *tied])} belong to. "
                    f"Say with {argument('device')}, as in device={{'Tracker1': 'left'}}."
                )
            if tied or rank[0]:
                reading.doubt(
                    f"took {table.names[first]!r} and its like for the position of the "
                    f"{device or 'device'}. Settle it with {argument('columns')}."
                )
        layout.setdefault(device, {})[kind, joint] = parts
    return layout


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
        usual = "1234" if values.shape[1] == 4 else "xyz"
        return values, table.vector_labels(parts[""]) or usual
    labels = "".join(parts)
    if len(labels) < 4 or ordered or labels.isdigit():
        labels = next(
            (o for o in ("pyr", "xyzw") if set(o) == set(labels)), "".join(sorted(labels))
        )
    return table.block([parts[label] for label in labels]), labels


def _flag(table: Table, kind: str, parts: Parts) -> Flags:
    """Each of several flags must hold. An empty cell says that nothing was tracked."""
    values = [table.numbers(column, truth=True) > 0 for column in parts.values()]
    return np.asarray(~np.any(values, axis=0) if kind.endswith("lost") else np.all(values, axis=0))


def stream_of(table: Table, own: Own) -> Stream | None:
    """One device's columns, for all rows and still without their times."""
    count = len(table)
    stream = Stream(np.zeros(count), np.empty((0, 3)))
    extras: dict[str, NDArray[Any]] = stream.extras
    for (kind, joint), parts in own.items():
        values: NDArray[Any]
        if kind == "rotation":
            stream.rotation, stream.labels = _values(table, parts, ordered=False)
            continue
        if kind.endswith(("tracked", "lost")):
            kind, values = kind.replace("lost", "tracked"), _flag(table, kind, parts)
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
    if not len(stream.position) and "joint_position" in extras:
        wrist = schema.JOINTS.index("wrist")
        at = wrist if is_somewhere(extras["joint_position"][:, wrist]).any() else 0
        stream.position = extras["joint_position"][:, at].copy()
        if stream.rotation is None and "joint_rotation" in extras:
            stream.rotation = extras["joint_rotation"][:, at].copy()
    return stream if len(stream.position) else None


def add_button_bits(stream: Stream, device: str, mask: Floats) -> None:
    bits = np.nan_to_num(mask).astype(np.int64)
    stream.extras |= {
        f"button_{name}": bits & bit > 0 for name, bit in _BITS.get(device, {}).items()
    }


def unity_hint(table: Table) -> str | None:
    if (table.kinds[:, :: len(table) // 1000 + 1] == VECTOR).any():
        return "the vectors are written like Unity's"
    words = {word for name in table.names for word in words_of(name)}
    return (
        "the names are Unity's" if words & {"unity", "anchor", "centereye", "transform"} else None
    )
