"""What a table's tracking columns say: flags, confidences, and the states of several runtimes."""

import re

import numpy as np

from locotune.core.parameters import Flags, Floats
from locotune.io.readers.cells import Table, label_key
from locotune.io.readers.devices import listed
from locotune.io.readers.names import Role
from locotune.io.readers.reading import Reading

_TRACKED = re.compile(
    "true|t|yes|y|on|wahr|vrai|(running)?ok|(is)?track(ed|ing)|valid|high|medium|good|normal"
    "|active|visible|position.*|all"
)
_LOST = re.compile(
    "false|f|no|n|off|falsch|faux|(not|un|in|no)(track(ed|ing)|valid|active|visible|initialized)"
    "|low|.*lost|missing|limited|inferred|occluded|disconnected|none|null|nan?|rotation.*"
    "|.*outofrange|calibrating.*|(fallbackrotation|inertial|orientation)only"
)
_OPENVR_OK, _OPENVR_RESULTS = 200, (1, 100, 101, 200, 201, 300)
_OPENXR_POSITION_TRACKED = 8
_UNITY_POSITION = 1


def tracked(table: Table, column: int, role: Role, rows: Flags, reading: Reading) -> Flags:
    """An empty cell says that nothing was tracked. What is not understood marks no loss."""
    values, is_word = table.numbers(column), table.unreadable(column)
    words = set(role.flavour)
    good = _by_number(values, np.unique(values[rows & np.isfinite(values)]), words)
    strange: list[str] = []
    if good is None:
        good, strange = ~is_word, table.labels(column, np.flatnonzero(rows))[1] or ["numbers"]
    if is_word.any():
        codes, labels = table.labels(column)
        meanings = [_by_word(label_key(label)) for label in labels]
        good = np.where(is_word, np.array([m is not False for m in [*meanings, None]])[codes], good)
        met = np.unique(codes[is_word & rows])
        strange += [labels[c] if c >= 0 else "text" for c in met if c < 0 or meanings[c] is None]
    # A state may as well be that of a grab, so it must speak of tracking by its name or its words.
    if words & {"state", "status"} == {"state"} and not words & {"tracking", "tracked", "track"}:
        if strange or not is_word.any():
            return np.ones_like(good)
    elif strange or role.unknown:
        if not role.unknown or len(np.unique(good[rows])) > 1 or len(strange) > 1:
            _doubt(table.names[column], strange, role, reading)
        if role.unknown or role.kind.endswith("lost"):
            return np.ones_like(good)
    return ~good if role.kind.endswith("lost") else good


def _by_word(word: str) -> bool | None:
    return False if _LOST.fullmatch(word) else True if _TRACKED.fullmatch(word) else None


def _by_number(values: Floats, met: Floats, words: set[str]) -> Flags | None:
    is_state = bool(words & {"state", "status", "result", "flags"})
    if is_state and "status" in words and met.tolist() == [0]:  # which often means no error
        return None
    if not len(met) or met[-1] <= 1:
        return values > 0
    if np.isin(met, (0, *_OPENVR_RESULTS)).all() and met[-1] >= _OPENVR_OK:
        return np.asarray(values == _OPENVR_OK)
    if not is_state:
        return values > 0
    if (met % 1).any() or met[0] < 0 or met[-1] > 63:
        return None
    if met[-1] == 2:  # none, limited and tracked, in Unreal, ARKit and Kinect
        return np.asarray(values == 2)
    if words & {"flags"} or "state" in words or np.isin(met, (0, 2, 3, 15, 63)).all():
        bit = _OPENXR_POSITION_TRACKED if "flags" in words and met[-1] == 15 else _UNITY_POSITION
        return np.asarray(np.nan_to_num(values).astype(np.int64) & bit > 0)
    return None


def _doubt(name: str, strange: list[str], role: Role, reading: Reading) -> None:
    usual = "_".join(filter(None, (role.device, "tracked")))
    if strange:
        problem = f"{listed(strange, 4)} in {name!r} is not understood, and was taken as tracked"
        remedy = f"Load a DataFrame with true or false in its place, named {usual!r}"
    else:
        problem = f"{name!r} may say when tracking is lost, and was not used"
        remedy = f"If it is true or above 0 when tracked, give columns={{{name!r}: {usual!r}}}"
    reading.doubt(f"{problem}. {remedy}; or leave it out with columns={{{name!r}: None}}.")
