"""Turn a journal into its HDF5 file, at the end of a take or after a crash."""

import errno
import filecmp
import json
import math
import os
import sys
import threading
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from locotune.core.errors import CaptureError, FormatError
from locotune.core.files import PathLike, as_path, check_destination, publish
from locotune.io.journal import Journal, handle_of, journal_of, take_of
from locotune.io.storage import VERSION, VERSION_KEY
from locotune.motion.schema import DEVICES
from locotune.recorder.faults import require_extension

if TYPE_CHECKING:
    from locotune._capture import _Scan

METADATA = (
    "rate",
    "runtime",
    "runtime_version",
    "system",
    "session",
    "reference_space",
    "hand_tracking",
    "notes",
    "locotune_version",
)
_HDF5 = threading.Lock()  # not every build of the library is thread-safe


@dataclass(frozen=True)
class TakeSummary:
    """How a take went. Times are in seconds, and `tracked` is each device's share of samples."""

    path: Path
    samples: int
    seconds: float
    missed: int
    gaps: int
    mean_interval: float
    interval_spread: float
    longest_interval: float
    tracked: dict[str, float]
    from_palms: tuple[str, ...]
    events: int
    damaged_bytes: int

    def __str__(self) -> str:
        shares = (
            f"{name} {share:.1%}" + " (palm)" * (name in self.from_palms)
            for name, share in self.tracked.items()
        )
        gaps = f", in {self.gaps:,} gap{'s' * (self.gaps > 1)}" if self.gaps else ""
        lines = [
            f"Wrote {self.path}: {self.seconds:.1f} s, {self.samples:,} samples, "
            f"{self.events:,} events",
            f"tracked    {', '.join(shares)}",
            f"missed     {self.missed:,} samples{gaps}",
            f"intervals  mean {1e3 * self.mean_interval:.2f} ms, standard deviation "
            f"{1e3 * self.interval_spread:.2f} ms, longest {1e3 * self.longest_interval:.1f} ms",
        ]
        if self.damaged_bytes:
            lines.append(f"skipped    {self.damaged_bytes:,} torn or damaged bytes of the journal")
        return "\n".join(lines)


def recover(
    path: PathLike, *, output: PathLike | None = None, overwrite: bool = False
) -> TakeSummary:
    """Finish a take that was cut off, from the journal beside it.

    `output` puts the HDF5 file elsewhere, such as on a disk that has room. A different file of
    that name is replaced only with `overwrite`. The journal goes once the file is on the disk.
    """
    take = take_of(as_path(path))
    if not journal_of(take).is_file():
        reason = "it is already finished" if take.is_file() else f"there is no {journal_of(take)}"
        raise CaptureError(f"there is nothing to recover for {take}: {reason}.")
    require_extension()
    journal = Journal(take)
    with journal.file:
        return finish(journal, take if output is None else as_path(output), overwrite)


def finish(journal: Journal, destination: Path, overwrite: bool) -> TakeSummary:
    from locotune import _capture

    check_destination(destination, overwrite=True)
    if destination.exists() and destination.samefile(journal.path):
        raise ValueError(f"{destination} is the journal itself. Choose another name.")
    scan = _capture.scan(handle_of(journal.file))
    _check_usable(journal, scan)
    final = destination.resolve()
    # One fixed name, which the journal's lock guards, so that crashes leave no litter.
    temporary = final.with_name(f".{final.name}.part")
    try:
        temporary.unlink(missing_ok=True)  # it may be a second link to the finished file
        temporary.touch(exist_ok=False)
        _write(journal, scan, temporary)
        # If only the journal's removal was cut off, the file is already there.
        if not (final.is_file() and filecmp.cmp(temporary, final, shallow=False)):
            publish(temporary, final, overwrite)
    except OSError as error:
        raise CaptureError(_not_written(journal, destination, error)) from error
    finally:
        if temporary.exists():
            temporary.unlink()
    journal.remove()
    return _summary(scan, destination)


def _check_usable(journal: Journal, scan: "_Scan") -> None:
    if version := scan["newer_version"]:
        raise FormatError(
            f"{journal.path} is of journal version {version}, which is newer than this locotune. "
            "Upgrade locotune."
        )
    if scan["samples"] < 2:
        is_damaged = scan["damaged_bytes"] > 0
        if journal.is_empty:
            journal.remove()
        raise CaptureError(
            f"{journal.path} holds {'one sample' if scan['samples'] else 'no samples'}, which is "
            "not a motion: "
            + ("it is damaged, or not a journal." if is_damaged else "the take ended as it began.")
        )


def _write(journal: Journal, scan: "_Scan", path: Path) -> None:
    from locotune import _capture

    with _HDF5:
        _capture.write_take(
            handle_of(journal.file),
            str(path).encode() if sys.platform == "win32" else os.fsencode(path),
            scan["samples"],
            scan["events"],
            scan["first_time"],
            scan["with_joints"] > 0,
            tuple(_attributes(scan).items()),
        )


def _not_written(journal: Journal, destination: Path, error: OSError) -> str:
    command = f"`locotune recover {journal.take}`"
    if isinstance(error, FileExistsError):
        problem = "already exists, and is not this take"
        remedy = f"Run {command} with -o and another name, or with --force to replace that file."
    else:
        problem = f"cannot be written ({error.strerror})"
        first = "Make room" if error.errno == errno.ENOSPC else "Put that right"
        remedy = f"{first} and run {command}, or give it -o and a name on another disk."
    return f"{destination} {problem}. The take is safe in {journal.path}. {remedy}"


def _metadata(scan: "_Scan") -> dict[str, str | int | float]:
    """What the take's first record says, unless that record was lost."""
    try:
        stored = json.loads(scan["metadata"])
        return {
            key: float(stored[key]) if key == "rate" else str(stored[key])
            for key in METADATA
            if stored.get(key)
        }
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
        return {}


def _attributes(scan: "_Scan") -> dict[str, str | int | float]:
    started = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(0, scan["first_wall_clock"] / 1e9)
    attributes: dict[str, str | int | float] = {
        VERSION_KEY: VERSION,
        "source": "OpenXR capture",
        "started": started.isoformat(timespec="milliseconds"),
        **_metadata(scan),
        "missed_samples": scan["missed"],
        "damaged_bytes": scan["damaged_bytes"],
    }
    for index, side in list(enumerate(DEVICES))[1:]:
        counts = {"controller": scan["from_grip"][index], "palm": scan["from_palm"][index]}
        attributes[f"{side}_source"] = " and ".join(filter(counts.get, counts)) or "none"
    return attributes


def _summary(scan: "_Scan", path: Path) -> TakeSummary:
    samples, seconds = scan["samples"], scan["last_time"] - scan["first_time"]
    mean = seconds / (samples - 1)
    return TakeSummary(
        path=path,
        samples=samples,
        seconds=seconds,
        missed=scan["missed"],
        gaps=scan["gaps"],
        mean_interval=mean,
        interval_spread=math.sqrt(max(0, scan["squared_intervals"] / (samples - 1) - mean * mean)),
        longest_interval=scan["longest_interval"],
        tracked={name: n / samples for name, n in zip(DEVICES, scan["tracked"], strict=True)},
        from_palms=tuple(name for name, n in zip(DEVICES, scan["from_palm"], strict=True) if n),
        events=scan["events"],
        damaged_bytes=scan["damaged_bytes"],
    )
