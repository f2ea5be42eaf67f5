"""Tell which of a file's own labels are the head and the hands."""

import re
from collections.abc import Iterable

from locotune.core.errors import suggestion
from locotune.io.readers.cells import label_key
from locotune.io.readers.names import device_of, is_hand, is_plain
from locotune.io.readers.reading import Finding, Reading, argument


def listed(labels: Iterable[str], most: int = 8) -> str:
    labels = list(labels)
    return ", ".join(repr(label[:40]) for label in labels[:most]) + ", ..." * (len(labels) > most)


def pattern_of(label: str) -> str:
    """Finds a label within a longer name: "Wand" in "WandPosX", but "1" not in "x10"."""
    before = r"(?<!\d)" if label[:1].isdigit() else "(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
    after = r"(?!\d)" if label[-1:].isdigit() else r"(?![a-z\d])"
    return f"{before}(?i:{re.escape(label)}){after}"


def rivals(labels: Iterable[str], reading: Reading) -> dict[str, list[str]]:
    """The best labels of each device: one that the user named, or else "Head" before "HeadLamp"."""
    chosen = {label_key(key): to for key, to in reading.labels.items()}
    ranked: dict[str, dict[int, list[str]]] = {}
    for label in labels:
        device, others = device_of(label)
        if label_key(label) in chosen:
            device, others = chosen[label_key(label)], -1
        elif device:
            device, others = chosen.get(device, device), 2 * others + (label.lower() != device)
        if device:
            ranked.setdefault(device, {}).setdefault(others, []).append(label)
    return {device: sorted(own[min(own)]) for device, own in ranked.items()}


def match(labels: Iterable[str], reading: Reading) -> dict[str, str]:
    """The label of each device that has one. Rivals are left alone if the user named others."""
    found = rivals(labels, reading)
    for device, own in found.items():
        if len(own) > 1 and (not reading.labels or device in reading.labels.values()):
            raise ValueError(
                f"{listed(own)} could each be the {device}. Choose with {argument('device')}, "
                f"as in device={{{own[0]!r}: {device!r}}}."
            )
    return {device: own[0] for device, own in found.items() if len(own) == 1}


def _unclear(labels: str, example: str) -> ValueError:
    advice = f"Say with {argument('device')}, as in device={{{example!r}: 'right'}}."
    return ValueError(f"cannot tell which of {labels} are the head and the hands. {advice}")


def assign(labels: list[str], reading: Reading) -> dict[str, str]:
    """As `match`, but on record, and one must be found."""
    found = match(labels, reading)
    if isinstance(only := reading.given.get("device"), str):
        found = (
            {only: labels[0]} if len(labels) == 1 else {d: n for d, n in found.items() if d == only}
        )
    doubt_unmatched(labels, reading, is_fatal=not found)
    if not found:
        raise _unclear(listed(labels), labels[0][:40])
    rest = [label for label in labels if label not in found.values()]
    text = ", ".join(
        device if label.lower() == device else f"{label} as the {device}"
        for device, label in found.items()
    )
    reading.note("device", text + (f"; left out: {listed(rest)}" if rest else ""))
    if rest and len(found) < 3 and "device" not in reading.given:
        reading.doubt(
            f"left out {listed(rest)}. If it is a head or a hand, give {argument('device')}."
        )
    return found


def doubt_unmatched(labels: list[str], reading: Reading, is_fatal: bool) -> None:
    known = {*map(label_key, labels), *(device_of(label)[0] for label in labels)}
    for key in reading.labels:
        if label_key(key) not in known:
            problem = (
                f"device names {key!r}, which it does not hold. {suggestion(key, labels[:40])}"
            )
            if is_fatal:
                raise ValueError(problem)
            reading.doubt(problem)


def among_markers(labels: list[str], bodies: list[str], reading: Reading) -> dict[str, str]:
    """For the many names of a motion capture. They may be given without a "Subject:" in front."""
    short = {label: label.rpartition(":")[2] for label in labels}
    if reading.labels:
        found = {}
        for key, device in reading.labels.items():
            exact = [label for label in labels if label.lower() == key]
            own = exact or [label for label in labels if short[label].lower() == key]
            if len(own) != 1:
                problem = (
                    f"could be {listed(own)}."
                    if own
                    else f"is not in it. {suggestion(key, labels)}"
                )
                raise ValueError(f"device names {key!r}, which {problem}")
            found[device] = own[0]
        reading.note("device", ", ".join(f"{label} as the {d}" for d, label in found.items()))
        return found
    plain = [label for label in labels if is_plain(short[label]) and device_of(short[label])[0]]
    if plain:
        return assign(plain, reading)
    if len(bodies) == 1:
        return {only_device(bodies[0], "right", reading): bodies[0]}
    raise _unclear(listed(labels, 60), next(filter(is_hand, labels), bodies[0]))


def only_device(file_name: str, usual: str, reading: Reading) -> str:
    """For a file of one device that it does not name."""
    if isinstance(given := reading.given.get("device"), str):
        return str(reading.record("device", Finding(given, "given")))
    device, others = device_of(file_name)
    usual = "right" if usual == "head" and is_hand(file_name) else usual
    if device and (usual == "head" or device != "head"):
        found = Finding(device, "only the file's name says so", sure=not others)
    else:
        is_log = "game's log" in reading.attrs["source"]  # whose one hand may be either
        found = Finding(usual, "the file does not say", sure=is_log)
    return str(reading.record("device", found))
