"""Write a file whole or not at all."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PathLike = str | os.PathLike[str]


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"expected a file's path, not {type(path).__name__}.")
    own = Path(path)
    if own.name == str(own) != "~":  # ~take.csv is a file, and nobody's home
        return own
    return Path(os.path.expanduser(own))  # noqa: PTH111 (Path's own raises for an unknown user)


def check_destination(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {path.parent}.")
    if not overwrite and os.path.lexists(path):
        raise FileExistsError(
            f"{path} already exists. Choose another name, or replace it with "
            "overwrite=True (--force on the command line)."
        )


@contextmanager
def replacing(path: Path, overwrite: bool) -> Iterator[Path]:
    """Give a temporary name to write to, which becomes `path` if all goes well."""
    check_destination(path, overwrite)
    final = path.resolve()  # write through a link, as a plain open would
    temporary = final.with_name(f".locotune-{os.urandom(6).hex()}.partial")
    try:
        temporary.touch(exist_ok=False)
        yield temporary
        publish(temporary, final, overwrite)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def replacing_from_memory(path: Path, overwrite: bool) -> Iterator[io.BytesIO]:
    """The same, for HDF5: a write that fails inside that library can crash it."""
    with replacing(path, overwrite) as temporary:
        image = io.BytesIO()
        yield image
        temporary.write_bytes(image.getbuffer())


def publish(temporary: Path, path: Path, overwrite: bool) -> None:
    """Give a finished file its name, in an order that a power cut cannot spoil."""
    with temporary.open("rb+") as file:
        os.fsync(file.fileno())
    if overwrite or not _link(temporary, path):
        check_destination(path, overwrite)
        with suppress(OSError):  # nothing to replace, or a file system without modes
            shutil.copymode(path, temporary)
        temporary.replace(path)
    sync_folder(path.parent)


def _link(source: Path, path: Path) -> bool:
    try:
        os.link(source, path)  # unlike a rename, fails if the name was taken meanwhile
    except OSError:  # taken, or a file system without links
        return False
    return True


def sync_folder(folder: Path) -> None:
    """Put a folder's names on the disk. Windows, and some file systems, have no way to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
