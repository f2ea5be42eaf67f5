"""Show what locotune runs on, and what is missing."""

import argparse
import ctypes.util
import os
import platform
from importlib import metadata
from pathlib import Path

import locotune as lt
from locotune import engine, memory
from locotune.cli.output import print_table

_REQUIRED = ("numpy", "xarray", "h5py", "h5netcdf", "matplotlib", "tqdm", "psutil")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The command takes none."""


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def _hdf5() -> str:
    try:
        import h5py
    except ImportError as error:
        return f"cannot be loaded ({error})"
    return f"{h5py.version.hdf5_version}, through h5py"


def _openxr_runtime() -> str:
    """The manifest that the OpenXR loader would choose."""
    if chosen := os.environ.get("XR_RUNTIME_JSON"):
        return (
            chosen
            if Path(chosen).is_file()
            else f"XR_RUNTIME_JSON names {chosen}, which does not exist"
        )
    if platform.system() == "Windows":
        return "not looked for on Windows"
    home = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    folders = [home, *(os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":"), "/etc"]
    manifests = (Path(folder, "openxr/1/active_runtime.json").expanduser() for folder in folders)
    return next(
        (str(path.resolve()) for path in manifests if path.is_file()),
        "none found; sweeps need none",
    )


def run(arguments: argparse.Namespace) -> int:
    backend, usable = engine.backend(), engine.backends()
    versions = {package: _version(package) for package in _REQUIRED}
    missing = [package for package, version in versions.items() if version is None]
    print_table(
        [
            ("locotune", lt.__version__),
            ("Python", f"{platform.python_version()} on {platform.system()} {platform.machine()}"),
            (
                "instruction set",
                f"{backend}, {usable[backend]} sets at once (available: {', '.join(usable)})",
            ),
            ("threads", engine.thread_count()),
            (
                "memory",
                f"{memory.format_bytes(memory.available())} available"
                if versions["psutil"]
                else "unknown",
            ),
            ("HDF5", _hdf5()),
            (
                "OpenXR loader",
                ctypes.util.find_library("openxr_loader") or "none found; sweeps need none",
            ),
            ("OpenXR runtime", _openxr_runtime()),
            *((package, version or "missing") for package, version in versions.items()),
            (
                "dask",
                _version("dask") or "not installed; chunks= needs it: pip install 'dask[array]'",
            ),
        ]
    )
    if missing:
        print(f"\nInstall what is missing with: pip install {' '.join(missing)}")
    return 1 if missing else 0
