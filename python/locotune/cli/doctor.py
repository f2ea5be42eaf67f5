"""Show what locotune runs on, and what is missing."""

import argparse
import os
import platform
import sys
import textwrap
from importlib import metadata
from pathlib import Path

import locotune as lt
from locotune.cli.output import print_table
from locotune.core import engine, memory
from locotune.recorder.openxr import describe_runtime
from locotune.recorder.web import source as web

_REQUIRED = (
    *("numpy", "scipy", "pandas", "xarray", "pymoo", "h5py", "h5netcdf", "pyarrow"),
    *("matplotlib", "jinja2", "tabulate", "tqdm", "psutil", "filelock"),
)
_NO_MANIFEST = "none found; sweeps need none"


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


def _openxr_manifest() -> str:
    """The manifest that the OpenXR loader would choose."""
    if chosen := os.environ.get("XR_RUNTIME_JSON"):
        return (
            chosen
            if Path(chosen).is_file()
            else f"XR_RUNTIME_JSON names {chosen}, which does not exist"
        )
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SOFTWARE\Khronos\OpenXR\1") as key:
                return str(winreg.QueryValueEx(key, "ActiveRuntime")[0])
        except OSError:
            return _NO_MANIFEST
    home = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    folders = [home, *(os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":"), "/etc"]
    manifests = (Path(folder, "openxr/1/active_runtime.json").expanduser() for folder in folders)
    return next((str(path.resolve()) for path in manifests if path.is_file()), _NO_MANIFEST)


def _capture_rows() -> list[tuple[str, str]]:
    found, fault = describe_runtime()
    rows = [("OpenXR runtime", f"{found['runtime']} {found['runtime_version']}")] if found else []
    if found.get("system"):
        rows += [("headset", found["system"]), ("hand tracking", found["hand_tracking"])]
    lines = textwrap.wrap(" ".join(sorted(found.get("extensions", "").split())), 80)
    rows += [("" if i else "extensions", line) for i, line in enumerate(lines)]
    return [*rows, ("capture", fault or f"ready, in a {found['session']} session")]


def _web_capture() -> str:
    # Double quotes suit every shell, Windows' too.
    return "ready" if all(map(_version, web.LIBRARIES)) else 'it needs: pip install "locotune[web]"'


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
            ("OpenXR manifest", _openxr_manifest()),
            *_capture_rows(),
            ("capture --web", _web_capture()),
            *((package, version or "missing") for package, version in versions.items()),
            (
                "dask",
                _version("dask") or 'not installed; chunks= needs it: pip install "dask[array]"',
            ),
        ]
    )
    if missing:
        print(f"\nInstall what is missing with: pip install {' '.join(missing)}")
    return 1 if missing else 0
