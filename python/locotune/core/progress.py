"""A progress bar that costs nothing until a run turns out to be long."""

import time
from typing import Any, Self

QUIET_SECONDS = 1.0


def check_progress(progress: object) -> None:
    if progress not in (None, True, False):
        raise TypeError(f"progress must be True, False or None, not {progress!r}.")


class Progress:
    """`show` is True for a bar at once, False for none, and None for one after a second."""

    def __init__(self, label: str, total: int, show: bool | None) -> None:
        check_progress(show)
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
