"""What a take needs of whatever gives it samples: an OpenXR runtime, or a headset's browser."""

from dataclasses import dataclass
from typing import Protocol

from locotune.io.journal import Journal

HISTORY_SECONDS = 5
WAIT_SECONDS = 120


@dataclass(frozen=True)
class Settings:
    """A take's arguments, once checked. `marker_button` is an index into the buttons' names."""

    rate: float
    seconds: float
    marker_button: int | None
    wait: float


@dataclass(frozen=True)
class Status:
    """How a take is going.

    `fault` is a sentence on why it ended early, and `trouble` a few words on what is wrong now.
    """

    recording: bool
    samples: int
    missed: int
    markers: int
    bytes: int
    seconds: float
    fault: str = ""
    trouble: str = ""


def disk_fault(reason: str | None) -> str:
    return f"the take ended early, as the disk took no more ({reason})."


class Source(Protocol):
    description: dict[str, str]

    def start(self, journal: Journal, metadata: dict[str, str | float]) -> None:
        """Begin to fill the empty journal, first with this metadata and the source's own."""

    def status(self) -> Status: ...

    def latest(self, count: int) -> bytes | bytearray:
        """Up to `count` of the newest samples, oldest first."""

    def mark(self, label: str) -> bool:
        """False if the take has ended."""

    def stop(self) -> None:
        """Put all that is held on the disk, and leave the journal alone. It may come twice."""
