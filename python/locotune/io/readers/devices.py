"""Tell which of a file's own labels are the head and the hands."""

from collections.abc import Iterable

from locotune.io.readers.names import device_of
from locotune.io.readers.reading import Finding, Reading, argument


def listed(labels: Iterable[str], most: int = 8) -> str:
    labels = list(labels)
    return ", ".join(repr(label[:40]) for label in labels[:most]) + ", ..." * (len(labels) > most)


def match(labels: Iterable[str], reading: Reading) -> dict[str, str]:
    """The label of each device that has one. The plainest wins: "Head" before "HeadLamp"."""
    given = reading.given.get("device")
    chosen = {key.lower(): to for key, to in given.items()} if isinstance(given, dict) else {}
    ranked: dict[str, list[tuple[int, str]]] = {}
    for label in labels:
        device, others = device_of(label)
        if label.lower() in chosen:
            device, others = chosen[label.lower()], -1
        elif device:
            device, others = chosen.get(device, device), 2 * others + (label.lower() != device)
        if device:
            ranked.setdefault(device, []).append((others, label))
    for device, rivals in ranked.items():
        rivals.sort()
        if len(rivals) > 1 and rivals[0][0] == rivals[1][0]:
            raise ValueError(
                f"{listed(label for _, label in rivals)} could each be the {device}. Choose with "
                f"{argument('device')}, as in device={{{rivals[0][1]!r}: {device!r}}}."
            )
    return {device: rivals[0][1] for device, rivals in ranked.items()}


def assign(labels: list[str], reading: Reading) -> dict[str, str]:
    """As `match`, but on record, and one must be found."""
    found = match(labels, reading)
    if isinstance(only := reading.given.get("device"), str):
        found = (
            {only: labels[0]} if len(labels) == 1 else {d: n for d, n in found.items() if d == only}
        )
    if not found:
        raise ValueError(
            f"cannot tell which of {listed(labels)} are the head and the hands. Say with "
            f"{argument('device')}, as in device={{{labels[0][:40]!r}: 'right'}}."
        )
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


def only_device(file_name: str, usual: str, reading: Reading) -> str:
    """For a file of one device that it does not name."""
    if isinstance(given := reading.given.get("device"), str):
        return str(reading.record("device", Finding(given, "given")))
    device, others = device_of(file_name)
    if device and (usual == "head" or device != "head"):
        found = Finding(device, "only the file's name says so", sure=not others)
    else:
        found = Finding(usual, "the file does not say", sure=False)
    return str(reading.record("device", found))
