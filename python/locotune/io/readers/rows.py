"""Which of a table's rows hold data, and whose."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow.compute as pc

from locotune.core.parameters import Flags, Floats
from locotune.io.readers import devices, timing
from locotune.io.readers.cells import NUMBER, Table, flags, label_key
from locotune.io.readers.names import words_of
from locotune.io.readers.reading import Reading, argument
from locotune.io.readers.streams import Rows, Stream, is_somewhere

_LABEL_WORDS = {
    *("device", "node", "tracker", "object", "body", "controller", "hand", "side", "joint")
}
_PLAYER = re.compile(
    r"(?i)(player|user|participant|subject|client|actor)[\W_]*(id|name|no|\w*num\w*)?"
)
_MOST_LABEL_COLUMNS = 64
_WINDOW = 1000  # rows


def chosen(table: Table, reading: Reading) -> Table:
    """The rows that `where` asks for."""
    for name, wanted in reading.given.get("where", {}).items():
        cells = table.columns[table.find(name)]
        several = isinstance(wanted, Iterable) and not isinstance(wanted, str)
        keys = {*map(label_key, wanted if several else [wanted])}
        values = pc.unique(cells).drop_null()
        found = values.filter(
            [label_key(value) in keys for value in values.to_pylist()] or values.is_null()
        )
        if not len(found):
            known = devices.listed(map(str, values[:20].to_pylist()), 12)
            raise ValueError(f"where asks for {wanted!r} in {name!r}, which holds {known}.")
        table = table.take(flags(pc.is_in(cells, found)))
        reading.note("where", f"{name} is {wanted} (given)")
    return table


def by_device(
    table: Table, others: list[int], has_pose: Flags, reading: Reading
) -> dict[str, Rows]:
    """The rows of each device of a long table; none if no column tells devices apart."""
    wanted, candidates = {*map(label_key, reading.labels)}, []
    for column in others[:_MOST_LABEL_COLUMNS]:
        is_named = bool(_LABEL_WORDS.intersection(words_of(table.names[column])))
        first = table.cell(int(np.argmax(has_pose)), column)
        if not (is_named or wanted or not NUMBER.fullmatch(first)):
            continue
        codes, labels = table.labels(column)
        given, found = len(wanted & {*map(label_key, labels)}), len(devices.rivals(labels, reading))
        # A condition such as "left" and "right" comes in blocks of time; devices take turns.
        takes_turns = np.count_nonzero(np.diff(codes)) > len(codes) / 4
        if given or (is_named and (found or takes_turns)) or found > (1 if takes_turns else 2):
            candidates.append(((given, found, is_named, takes_turns), codes, labels))
    if not candidates:
        return {}
    _, codes, labels = max(candidates, key=lambda candidate: candidate[0])
    picked = {d: labels.index(label) for d, label in devices.assign(labels, reading).items()}
    counts = np.bincount(codes[has_pose] + 1)  # of the rows with no label first
    strays = [i - 1 for i in np.flatnonzero((counts > 0) & (counts < 3))]
    for code in [code for code in strays if code not in picked.values()][:1]:
        row = int(np.argmax((codes == code) & has_pose))
        reading.doubt(f"left out {table.place(row)}, whose label is like no other. Check it.")
    if counts[:1].sum() >= 3:
        reading.doubt(
            f"left out {counts[0]:,} poses with no label, from "
            f"{table.place(int(np.argmax((codes < 0) & has_pose)))}. Label any that you need."
        )
    return {device: np.flatnonzero(codes == code) for device, code in picked.items()}


def with_data(
    table: Table, stamps: timing.Stamps, used: list[int], has_pose: Flags, reading: Reading
) -> Flags:
    """All but notes, repeated headers and a last line that was cut off."""
    keep = np.isfinite(stamps.offsets)
    if stamps.column is None:
        is_wordy = np.any([table.unreadable(column) for column in used], axis=0)
        keep = has_pose | ~(is_wordy | (table.counts < 3))
    if (ignored := table.comments()).any() and 0 not in (*used, stamps.column):
        ignored &= ~(keep & has_pose & (table.counts >= np.median(table.counts)))  # a label
    step_back = len(keep) > 2 and stamps.offsets[-1] < stamps.offsets[-2]
    is_cut = len(keep) > 2 and (table.is_cut or (table.is_unfinished and step_back))
    ignored[-1] |= is_cut and (table.is_unfinished or not keep[-1])
    if (untimed := has_pose & ~keep & ~ignored).any() and stamps.column is not None:
        row, advice = int(np.argmax(untimed)), ""
        if untimed.mean() > 0.5 and "time_format" in reading.given:
            advice = "Mend time_format, which must describe the whole cell."
        elif untimed.mean() > 0.5 and re.search(r"\d\D+\d+\D+\d", table.cell(row, stamps.column)):
            advice = f"Give {argument('time_format')}, as in '%Y-%m-%d %H:%M:%S-%f'."
        raise table.refuse(row, stamps.column, "a time", advice)
    for row in np.flatnonzero(~keep & ~ignored)[:100]:
        if row < len(keep) - 1 and len(re.findall(r"\d[.,]\d", table.cell(row, 0))) >= 3:
            raise ValueError(
                f"{table.place(row)} has another separator than the rest. Use one throughout."
            )
    reading.count("skipped_lines", np.count_nonzero(~keep | ignored))
    return keep & ~ignored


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
    is_odd = len(short) and (counts.min() <= max(owners) or len(short) < len(table) / 2)
    if is_odd and not table.has_devices:  # motion capture leaves out the last hidden markers
        reading.doubt(
            f"{len(short):,} lines, from {table.place(short[0])}, have too few cells. "
            "The last columns were taken to be empty there."
        )


def _steps(position: Floats, lag: int = 1) -> Floats:
    return np.asarray(sum(np.abs(axis[lag:] - axis[:-lag]) for axis in position.T))


def refuse_mixed(
    table: Table, position: Floats, rows: Rows, others: list[int], may_be_devices: bool
) -> None:
    """Rows of several players or devices are no motion. `position` is that of these `rows`."""
    if not len(rows):
        return
    moves = np.nan_to_num(np.abs(np.diff(position[:, 0], prepend=position[0, 0])), posinf=0)
    start = _WINDOW * int(np.add.reduceat(moves, np.arange(0, len(moves), _WINDOW)).argmax())
    window = np.arange(max(min(start, len(rows) - _WINDOW), 0), min(start + _WINDOW, len(rows)))
    if len(window := window[is_somewhere(position[window])]) <= 24:
        return
    named = [column for column in others if _PLAYER.fullmatch(table.names[column])]
    for column in [*named, *others[:_MOST_LABEL_COLUMNS]]:
        part = np.flatnonzero(is_somewhere(position)) if column in named else window
        codes, labels = table.labels(column, rows[part])
        if 1 < len(labels) <= 32 and _parts_motions(position[part], codes, column in named):
            name, example = (
                table.names[column],
                dict(zip(labels, ("head", "left", "right"), strict=False)),
            )
            raise ValueError(
                f"the rows take turns among {devices.listed(labels)} in the column {name!r}, so "
                f"they are not one motion. Choose with {argument('where')}, as in "
                f"where={{{name!r}: {labels[0]!r}}}."
                + f" If those are devices, say which, as in device={example}."
                * may_be_devices
            )
    next_, *later = (np.median(_steps(position[window], lag)) for lag in range(1, 9))
    if 0 < min(later) < next_ / 3:
        every = 2 + int(np.argmin(later))
        raise ValueError(
            f"the rows seem to take turns among {every} devices or players, but no column names "
            f"them. Load one as a DataFrame, as in frame.iloc[0::{every}]."
        )


def _parts_motions(position: Floats, codes: Rows, names_players: bool) -> bool:
    """Where the label changes the pose jumps, and it goes on from that label's last."""
    switches = (codes[1:] != codes[:-1]) & (codes[1:] >= 0) & (codes[:-1] >= 0)
    if switches.sum() < (1 if names_players else max(6, len(codes) / 20)):
        return False
    order = np.argsort(codes, kind="stable")
    own = _steps(position[order])[
        (np.diff(codes[order]) == 0) & (names_players | (np.diff(order) > 1))
    ]
    usual = np.quantile(own, 0.5) if len(own) else np.nan
    moves = names_players or np.count_nonzero(own) > 0.6 * len(own)
    return bool(moves and np.median(_steps(position)[switches]) > 5 * usual)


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
