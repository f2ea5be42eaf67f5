"""Turn a journal into its HDF5 file, at the end of a take or after a crash."""

import errno
from pathlib import Path

from locotune.core.errors import CaptureError, FormatError
from locotune.core.files import PathLike, as_path, check_destination, publish
from locotune.io.journal import Journal, journal_of, take_of
from locotune.recorder import take_file
from locotune.recorder.contents import Contents
from locotune.recorder.summary import TakeSummary, summarise


def recover(
    path: PathLike, *, output: PathLike | None = None, overwrite: bool = False
) -> TakeSummary:
    """Finish a take that was cut off, from the journal beside it.

    `output` puts the HDF5 file elsewhere, such as on a disk that has room. A different file of
    that name is replaced only with `overwrite`. The journal goes once the file has been read back.
    """
    take = take_of(as_path(path))
    if not journal_of(take).is_file():
        reason = "it is already finished" if take.is_file() else f"there is no {journal_of(take)}"
        raise CaptureError(f"there is nothing to recover for {take}: {reason}.")
    journal = Journal(take)
    with journal.file:
        return finish(journal, take if output is None else as_path(output), overwrite)


def finish(journal: Journal, destination: Path, overwrite: bool) -> TakeSummary:
    check_destination(destination, overwrite=True)
    if destination.exists() and destination.samefile(journal.path):
        raise ValueError(f"{destination} is the journal itself. Choose another name.")
    contents = Contents(journal)
    _check_usable(journal, contents)
    final = destination.resolve()
    # One fixed name, which the journal's lock guards, so that crashes leave no litter.
    temporary = final.with_name(f".{final.name}.part")
    try:
        temporary.unlink(missing_ok=True)  # it may be a second link to the finished file
        # If only the journal's removal was cut off, the file is already there.
        if not (final.is_file() and take_file.holds(contents, final)):
            take_file.write(contents, temporary)
            if not take_file.holds(contents, temporary):
                raise OSError(errno.EIO, "it does not read back as it was written")
            publish(temporary, final, overwrite)
    except OSError as error:
        raise CaptureError(_not_written(journal, destination, error)) from error
    finally:
        if temporary.exists():
            temporary.unlink()
    journal.remove()
    return summarise(contents, destination)


def _check_usable(journal: Journal, contents: Contents) -> None:
    if version := contents.totals["newer_version"]:
        raise FormatError(
            f"{journal.path} is of journal version {version}, which is newer than this locotune. "
            "Upgrade locotune."
        )
    if (samples := contents.totals["samples"]) < 2:
        is_damaged = contents.totals["damaged_bytes"] > 0
        if journal.is_empty:
            journal.remove()
        raise CaptureError(
            f"{journal.path} holds {'one sample' if samples else 'no samples'}, which is "
            "not a motion: "
            + ("it is damaged, or not a journal." if is_damaged else "the take ended as it began.")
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
