"""Read a recording. Each format has a module with a MAGIC prefix and a `read` function."""

import xarray as xr

from locotune.errors import FormatError, TooLargeError
from locotune.files import PathLike, as_path
from locotune.motion.readers import bsor, hdf5
from locotune.recorder.journal import check_finished

_READERS = ((hdf5.MAGIC, hdf5.read), (bsor.MAGIC, bsor.read))


def load(path: PathLike) -> xr.Dataset:
    """Read a recording as a motion: locotune's HDF5, or a Beat Saber replay (.bsor).

    The format is recognised by the content, not the name. A file that cannot be read as a
    recording raises `FormatError`.
    """
    file = as_path(path)
    check_finished(file)
    if file.exists() and not file.is_file():
        raise FormatError(
            f"{file} is {'a folder' if file.is_dir() else 'not a plain file'}. Name a recording."
        )
    with file.open("rb") as stream:
        opening = stream.read(8)
    read = next((read for magic, read in _READERS if opening.startswith(magic)), None)
    if read is None:
        found = f"is not a recording: it starts with {opening!r}" if opening else "is empty"
        raise FormatError(
            f"{file} {found}. locotune reads its own HDF5 files and Beat Saber .bsor replays."
        )
    # Results store the name as text, which a file name in another encoding is not.
    name = file.name.encode(errors="replace").decode()
    try:
        motion = read(file)
    except TooLargeError:
        raise
    except ValueError as error:
        raise FormatError(f"{file}: {error}") from error
    motion.encoding["source"] = name
    return motion
