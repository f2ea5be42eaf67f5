"""Give a table's columns their roles, with what the user said in `columns` and `device` first."""

import re
from collections.abc import Callable
from typing import NamedTuple

from locotune.io.readers import devices
from locotune.io.readers.cells import Table, find_column
from locotune.io.readers.names import CLOCKS, Role, roles_of
from locotune.io.readers.reading import Reading
from locotune.motion.schema import DEVICES

_QUANTITY = r"(?:position|pos|location|loc|translation)?[\W_]*"
_AROUND_LABEL = (
    re.compile(rf"(?i)[\W_]*{_QUANTITY}[xyz]?\s*([(\[].*[)\]])?$"),
    re.compile(rf"(?i)^{_QUANTITY}[xyz](?![a-z])[\W_]*"),
)


class Columns(NamedTuple):
    roles: list[Role | None]
    given: set[int]  # those that the user named
    labels: set[str]  # the keys of `device` that were found in their names


def label_of(name: str) -> str:
    """What to call a body in `device`: "Wand" for "Wand_pos_x", and "1" for "x1"."""
    return next((own for p in _AROUND_LABEL if (own := p.sub("", name)) not in ("", name)), name)


def _renamed(names: list[str], reading: Reading, strict: bool) -> dict[int, str]:
    columns = reading.given.get("columns") or {}
    if isinstance(columns, list):
        if strict and not len([name for name in names if name]) <= len(columns) <= len(names):
            raise ValueError(f"columns has {len(columns)} names, and the table has {len(names)}.")
        return dict(enumerate(columns + [""] * (len(names) - len(columns)))) if strict else {}
    lower = [name.lower() for name in names]
    found = {
        i: to for key, to in columns.items() for i, own in enumerate(lower) if own == key.lower()
    }
    rest = [key for key in columns if strict and key.lower() not in lower]
    return found | {find_column(names, key): columns[key] for key in rest}


def columns_of(names: list[str], reading: Reading, table: Table | None = None) -> Columns:
    """Without a table, the names are only being tried as a header."""
    renamed = _renamed(names, reading, strict=table is not None)
    names = [renamed.get(i, name) for i, name in enumerate(names)]
    roles = roles_of(names)
    if not reading.labels or (table and table.has_devices):
        return Columns(roles, set(renamed), set())

    def is_vector(column: int) -> bool:
        return table is not None and table.holds_vectors(column)

    owners: dict[int, str] = {}
    for label in sorted(reading.labels.keys() - DEVICES, key=len, reverse=True):
        pattern = re.compile(devices.pattern_of(label))
        for i, (name, role) in enumerate(zip(names, roles, strict=True)):
            is_component = role and role.part == label and not is_vector(i)  # the 1 of q1
            if i not in owners and pattern.search(name) and not is_component:
                owners[i], names[i] = label, f"{pattern.sub(' ', name, 1)} {reading.labels[label]}"
    labelled = roles_of(names)
    found = {
        owners[i]
        for i, role in enumerate(labelled)
        if i in owners and role and role.kind.endswith("position") and (role.part or is_vector(i))
    }
    given = {i for i, label in owners.items() if label in found}
    for i, role in enumerate(roles):
        if i in given:
            roles[i] = labelled[i]
        elif role and role.device in reading.labels.keys() & DEVICES:
            roles[i] = role._replace(device=reading.labels[role.device])
    if found:
        _leave_alone(roles, given | set(renamed), {reading.labels[label] for label in found})
    return Columns(roles, given | set(renamed), found)


def _leave_alone(roles: list[Role | None], given: set[int], taken: set[str]) -> None:
    """Besides what the user named, only clocks stay, and what is plainly another device's."""
    places = [role.unknown for role in roles if role and role.kind == "position"]
    common = set.intersection(*places) if places else set()
    for i, role in enumerate(roles):
        if role and i not in given and role.kind not in CLOCKS:
            is_place = role.kind == "position" and role.device not in set(DEVICES) - taken
            is_turn = role.kind == "rotation" and role.device in taken
            if is_place or is_turn or role.unknown - common:
                roles[i] = None


def scorer(reading: Reading) -> Callable[[list[str]], int]:
    def understood(names: list[str]) -> int:
        """How many different things a header names; none unless a position is among them."""
        roles = {role[:4] for role in columns_of(names, reading).roles if role}
        places = sum(1 if part else 2 for kind, _, part, _ in roles if kind.endswith("position"))
        return len(roles) if places >= 2 and len(roles) >= 2 else 0

    return understood
