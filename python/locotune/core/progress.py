"""A progress bar that costs nothing until a run turns out to be long."""

import sys
import time
from typing import Any, Self

QUIET_SECONDS = 1.0
_NOTEBOOKS = ("ipykernel.", "marimo.")


def check_progress(progress: object) -> None:
    if progress not in (None, True, False):
        raise TypeError(f"progress must be True, False or None, not {progress!r}.")


def _is_watched(stream: Any) -> bool:
    """Whether it is a terminal or a notebook's cell. In a log, each redrawn bar would stay."""
    if any(kind.__module__.startswith(_NOTEBOOKS) for kind in type(stream).__mro__):
        return True
    try:
        return bool(stream.isatty())
    except (AttributeError, ValueError):  # there is none, or it is closed
        return False


class Progress:
    """`show` is True for a bar at once, and False for none. None is for one after a second, if
    someone can see it."""

    def __init__(self, label: str, total: int, show: bool | None) -> None:
        check_progress(show)
        if show is None and not _is_watched(sys.stderr):
            show = False
        self._label, self._total, self._finished = label, total, 0
        self._due = time.monotonic() + {True: 0, None: QUIET_SECONDS, False: float("inf")}[show]
        self._bar: Any = None

    def report(self, unfinished_batch: int) -> None:
        done = self._finished + unfinished_batch
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif time.monotonic() >= self._due:
            self._bar = self._open(done)

    def advance(self, count: int) -> None:
        self._finished += count
        self.report(0)

    def _open(self, done: int) -> Any:
        from tqdm import tqdm

        # Its monitor thread would outlive the run, and be in the way of a later fork.
        bar = type("Bar", (tqdm,), {"monitor_interval": 0})
        return bar(
            desc=self._label,
            total=self._total,
            initial=done,
            unit=" sets",
            unit_scale=True,
            miniters=0,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            if exception[0] is None:
                self._bar.total = self._bar.n  # a search may finish early
            self._bar.close()
