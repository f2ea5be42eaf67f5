"""The file that a take is recorded to, and the lock that says who has it."""

import os
import sys
import warnings
from pathlib import Path
from typing import IO

from locotune.core.errors import CaptureError, FormatError

SUFFIX = ".journal"


def journal_of(take: Path) -> Path:
    return take.with_name(take.name + SUFFIX)


def take_of(path: Path) -> Path:
    """The take that a user means, whether they named it or its journal."""
    return path.with_suffix("") if path.suffix == SUFFIX and path.is_file() else path


def is_unfinished(take: Path) -> bool:
    try:
        return journal_of(take).is_file() and journal_of(take).stat().st_size > 0
    except (OSError, ValueError):  # no such name can exist
        return False


def check_finished(path: Path) -> None:
    """Point whoever loads a cut-off take, or its journal, to `recover`."""
    take = take_of(path)
    if not is_unfinished(take):
        return
    if take == path and take.exists():
        warnings.warn(
            f"{journal_of(take)} holds a take that is not finished, so {take} may be an older "
            f"one. Run: locotune recover {take}",
            stacklevel=3,
        )
        return
    raise FormatError(
        f"{take} is still being recorded, or was cut off. Its samples are safe in "
        f"{journal_of(take).name}. To finish it, run: locotune recover {take}"
    )


def handle_of(file: IO[bytes]) -> int:
    """The file as the C code takes it."""
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.get_osfhandle(file.fileno())
    return file.fileno()


def _try_lock(file: IO[bytes]) -> bool:
    import filelock  # it brings asyncio, which `import locotune` should not wait for

    try:
        return filelock.lock_descriptor(file.fileno(), blocking=False)
    except OSError:  # a file system without locks is no reason to refuse a take
        return True


class Journal:
    """A take's journal, open and locked. The lock goes when its process does, however it ends."""

    def __init__(self, take: Path, *, create: bool = False) -> None:
        self.take, self.path = take, journal_of(take)
        flags = os.O_RDWR | getattr(os, "O_BINARY", 0) | (os.O_CREAT if create else 0)
        self.file: IO[bytes] = os.fdopen(os.open(self.path, flags, 0o666), "r+b", buffering=0)
        # Whoever had the lock may have removed the file between our opening and locking it.
        if not (_try_lock(self.file) and os.fstat(self.file.fileno()).st_nlink):
            self.file.close()
            raise CaptureError(
                f"{take} is being recorded or recovered right now. Let that end, or stop it."
            )

    @property
    def is_empty(self) -> bool:
        return os.fstat(self.file.fileno()).st_size == 0

    def append(self, records: bytes) -> None:
        """Return only once they are on the disk. After an OSError, some of them may be."""
        self.file.seek(0, os.SEEK_END)
        left = memoryview(records)
        while left:
            left = left[self.file.write(left) :]
        os.fsync(self.file.fileno())

    def remove(self) -> None:
        if sys.platform == "win32":  # it cannot remove an open file
            self.file.close()
        self.path.unlink(missing_ok=True)
        self.file.close()
