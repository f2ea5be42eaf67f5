"""How a take went, and what its user should know about it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from locotune.motion.schema import DEVICES
from locotune.recorder.contents import Contents

_FOCUS = "Wear the headset, and close its menu or dashboard."


@dataclass(frozen=True)
class TakeSummary:
    """How a take went. Times are in seconds, and `tracked` is each device's share of samples.

    `unfocused` is how long the hands were withheld, as they are under a menu. `remarks` say what
    the take lacks, and why.
    """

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
    unfocused: float = 0
    remarks: tuple[str, ...] = ()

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
        return "\n".join([*lines, *(f"note       {remark}" for remark in self.remarks)])


def summarise(contents: Contents, path: Path) -> TakeSummary:
    totals = contents.totals
    samples, seconds = totals["samples"], totals["last_time"] - totals["first_time"]
    mean = seconds / (samples - 1)
    variance = totals["squared_intervals"] / (samples - 1) - mean * mean
    return TakeSummary(
        path=path,
        samples=samples,
        seconds=seconds,
        missed=totals["missed"],
        gaps=totals["gaps"],
        mean_interval=mean,
        interval_spread=math.sqrt(max(0, variance)),
        longest_interval=totals["longest_interval"],
        tracked={name: n / samples for name, n in zip(DEVICES, totals["tracked"], strict=True)},
        from_palms=tuple(name for name, n in zip(DEVICES, totals["from_palm"], strict=True) if n),
        events=len(contents.events),
        damaged_bytes=totals["damaged_bytes"],
        unfocused=totals["unfocused"],
        remarks=tuple(filter(None, _remarks(contents))),
    )


def _remarks(contents: Contents) -> Iterator[str]:
    totals, habits = contents.totals, contents.habits
    if totals["unfocused"]:
        yield f"Focus was missing for {totals['unfocused']:.2f} s, which have no hands. {_FOCUS}"
    if not any(totals["tracked"][1:]):
        yield "Neither hand was ever tracked. Wake the controllers, or turn hand tracking on."
    if any(totals["from_grip"][1:]) and not totals["with_input"]:
        yield habits.without_input
    if not totals["with_joints"]:
        yield habits.without_joints
    yield habits.on_tracking


def why_useless(summary: TakeSummary) -> str:
    """A sentence, if the take has nothing that it was made for. A head alone may be meant."""
    head, *hands = summary.tracked.values()
    if not any(hands) and summary.unfocused > summary.seconds / 2:
        return f"the take tracked no hand, as locotune did not have the headset's focus. {_FOCUS}"
    if not (head or any(hands)):
        return "the take tracked nothing. Wear the headset, and check that its tracking works."
    return ""
