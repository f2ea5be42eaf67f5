"""Which of a table's rows hold data, and whose."""

import re

import numpy as np
import pandas as pd

from locotune.core.parameters import Flags
from locotune.io.readers import devices, timing
from locotune.io.readers.cells import EMPTY, TEXT, Table
from locotune.io.readers.names import words_of
from locotune.io.readers.reading import Reading, argument
from locotune.io.readers.streams import Rows, Stream

_LABEL_WORDS = {
    "device",
    "node",
    "tracker",
    "object",
    "body",
    "controller",
    "hand",
    "side",
    "joint",
}
_MOST_LABELS = 256
_MOST_LABEL_COLUMNS = 64


def by_device(
    table: Table, skipped: set[int], has_pose: Flags, reading: Reading
) -> dict[str, Rows]:
    """The rows of each device of a long table; none if no column tells devices apart."""
    given, best, tried = reading.given.get("device"), None, 0
    for column, name in enumerate(table.names):
        is_named = bool(_LABEL_WORDS.intersection(words_of(name)))
        is_text = np.mean(table.kinds[column, :1000] == TEXT) > 0.5
        if column in skipped or not (is_named or is_text or isinstance(given, dict)):
            continue
        if (tried := tried + 1) > _MOST_LABEL_COLUMNS:
            break
        if len({table.cell(row, column) for row in range(min(len(table), 1000))}) > _MOST_LABELS:
            continue
        codes, labels = _labels(table, column, is_text)
        found = len(devices.match(labels[: _MOST_LABELS + 1], reading))
        # A condition such as "left" and "right" comes in blocks of time; devices take turns.
        takes_turns = np.count_nonzero(np.diff(codes)) > len(codes) / 4
        rank = (found, is_named)
        is_candidate = (is_named and (found or takes_turns)) or found > (1 if takes_turns else 2)
        if len(labels) <= _MOST_LABELS and is_candidate and (best is None or rank > best[0]):
            best = rank, codes, labels
    if best is None:
        return {}
    _, codes, labels = best
    chosen = {d: labels.index(label) for d, label in devices.assign(labels, reading).items()}
    counts = np.bincount(codes + 1)  # of the rows with no label first
    strays = [i for i in np.flatnonzero(counts) if i - 1 not in chosen.values() and counts[i] < 3]
    if strays and table.counts[row := int(np.argmax(codes == strays[0] - 1))] == table.counts[0]:
        reading.doubt(f"left out {table.place(row)}, whose label is like no other. Check it.")
    unlabelled = (codes < 0) & has_pose
    if np.count_nonzero(unlabelled) >= 3:
        reading.doubt(
            f"left out {np.count_nonzero(unlabelled):,} poses with no label, from "
            f"{table.place(int(np.argmax(unlabelled)))}. If they are needed, label them."
        )
    return {device: np.flatnonzero(codes == code) for device, code in chosen.items()}


def _labels(table: Table, column: int, is_text: bool) -> tuple[Rows, list[str]]:
    """For each row, its place in a list of the column's values; or -1."""
    if not is_text:
        codes, values = pd.factorize(table.numbers(column))
        return codes, [f"{value:.15g}" for value in values]
    rows, places, words = table.texts(column)
    keys = [re.sub(r"[\W_]", "", word.lower()) for word in words]
    spelling = dict(zip(keys[::-1], words[::-1], strict=True))
    merged, labels = pd.factorize(np.array([spelling[key] for key in keys], object))
    codes = np.full(len(table), -1)
    codes[rows] = merged[places]
    return codes, list(labels)


def refuse_mixed_devices(stream: Stream) -> None:
    """Rows that take turns among devices are nearer to a later row than to the next."""
    position = stream.position[np.flatnonzero(np.isfinite(stream.position[:, 0]))[:1000]]
    if len(position) > 24:
        next_, *later = (
            np.median(np.abs(position[lag:] - position[:-lag]).sum(axis=1)) for lag in range(1, 9)
        )
        if min(later) < next_ / 3:
            raise ValueError(
                "the rows seem to take turns among devices, but no column names them. Say what "
                f"its values mean with {argument('device')}, as in device={{0: 'head', 1: 'left'}}."
            )


def with_data(
    table: Table, stamps: timing.Stamps, streams: list[Stream], reading: Reading
) -> Flags:
    """All but empty rows, notes, repeated headers and a last line that was cut off."""
    keep = np.isfinite(stamps.offsets)
    if stamps.column is None:
        keep = (table.kinds != TEXT).any(axis=0, where=table.kinds != EMPTY)
    step_back = len(keep) > 2 and stamps.offsets[-1] < stamps.offsets[-2]
    is_cut = len(keep) > 2 and (table.last_row_is_short() or (table.is_unfinished and step_back))
    has_pose = np.zeros_like(keep)
    for stream in streams:
        has_pose[~keep] |= np.isfinite(stream.position[~keep]).any(axis=1)
    if is_cut and (table.is_unfinished or not keep[-1]):
        keep[-1] = has_pose[-1] = False
    if has_pose.any() and stamps.column is not None:
        raise table.refuse(int(np.argmax(has_pose)), stamps.column, "a time")
    for row in np.flatnonzero(~keep[:-1])[:100]:
        if len(re.findall(r"\d[.,]\d", table.cell(row, 0))) >= 3:
            raise ValueError(
                f"{table.place(row)} has another separator than the rest. Use one throughout."
            )
    reading.count("skipped_lines", np.count_nonzero(~keep))
    return keep


def check_short(table: Table, owners: dict[int, str], keep: Flags, reading: Reading) -> None:
    """A row that lacks a cell would put its later numbers into the wrong columns."""
    last = max(i for i, name in enumerate(table.names) if name or i in owners)
    short = np.flatnonzero((table.counts <= last) & keep)
    counts = table.counts[short]
    for count in np.unique(counts).tolist():
        if count in owners and owners[count] == owners.get(count - 1):
            raise ValueError(
                f"{table.place(short[np.argmax(counts == count)])} has {count} cells, where the "
                f"table has {last + 1} columns. Mend or remove that line."
            )
    if len(short) and (counts.min() <= max(owners) or len(short) < len(table) / 2):
        reading.doubt(
            f"{len(short):,} lines, from {table.place(short[0])}, have too few cells. "
            "The last columns were taken to be empty there."
        )


def own_turns(stream: Stream) -> Stream:
    """Where a wide table's devices take turns at filling a row, an empty cell is no loss."""
    filled = np.isfinite(stream.position[:, 0])
    count = np.count_nonzero(filled)
    if (
        count > max(10, len(filled) / 10)
        and np.count_nonzero(filled[1:] & filled[:-1]) < count / 10
    ):
        return stream.take(np.flatnonzero(filled))
    return stream
