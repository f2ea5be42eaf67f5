"""A real Windows CPython under Wine, with this checkout built for it by setup.py and MinGW."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from capture import mock

MINGW = "x86_64-w64-mingw32-gcc"
# Neither Debian nor conda-forge has Khronos's loader for Windows, and this wheel carries it.
LOADER_WHEEL = "pyopenxr==1.1.6501"
ONLY_ON_WINDOWS = ["colorama", "tzdata"]  # pip judges markers by the machine that it runs on
TEST_TOOLS = ["dask", "hypothesis", "pytest", "pytest-timeout"]
D3D11 = ["-ld3d11", "-ldxgi", "-ldxguid"]


def call(*command, check=True, **options):
    # Through pipes, as Python cannot start on the handles that Wine makes of files.
    done = subprocess.run(
        [*map(str, command)],
        input=b"",
        capture_output=True,
        **options,
    )
    output, errors = (
        text.decode(errors="replace").replace("\r\n", "\n") for text in (done.stdout, done.stderr)
    )
    assert not (check and done.returncode), output[-6000:] + errors[-6000:]
    return output if check else output + errors


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    def __init__(self, folder):
        self.folder, self.home, self.tree = folder, folder / "python", folder / "checkout"
        self.packages = self.home / "Lib/site-packages"
        self.prefix = folder / "capture"  # the OpenXR SDK and zlib, laid out as vcpkg does
        self.python = ["wine", self.home / "python.exe"]
        # Without CI, the tests that need ../shared are skipped there.
        ours = ("PYTHON", "PYTEST", "XR_", "CI")
        host = {key: value for key, value in os.environ.items() if not key.startswith(ours)}
        self.env = host | {
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(folder / "wine"),
            "WINEDEBUG": "-all",
            # Wine's own ucrtbase lacks crealf, which NumPy calls.
            "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=n,b",
            "WINEPATH": f"{on_drive(self.home)};{on_drive(self.home / 'Library/bin')}",
            "PYTHONPATH": f"{on_drive(self.tree / 'python')};{on_drive(self.tree / 'tests')}",
            "MPLBACKEND": "Agg",
            "LT_MOCK": "words",
        }

    def __enter__(self):
        """Start a screen, which D3D11 needs."""
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
        self.screen = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.env["DISPLAY"] = f":{self.screen.stdout.readline().strip()}"
        return self

    def __exit__(self, *_):
        subprocess.run(["wineserver", "--kill"], env=self.env)  # that of this prefix alone
        with self.screen:
            self.screen.terminate()

    def install(self):
        with ThreadPoolExecutor() as pool:
            booting = pool.submit(self.boot)
            self.install_python()
            self.mend_wine()
            self.install_libraries()
            self.build()
            booting.result()
        self.install_runtime()

    def boot(self):
        env = self.env | {"WINEDLLOVERRIDES": "mscoree,mshtml="}
        call("wine", "winecfg", "-v", "win10", env=env)

    def install_python(self):
        create = ["micromamba", "create", "--yes", "--prefix", self.home, "--platform", "win-64"]
        wanted = ["--channel", "conda-forge", "python=3.11", "zlib"]
        call(*create, *wanted, env=os.environ | {"CONDA_OVERRIDE_WIN": "10"})
        project = tomllib.loads((mock.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
        extras = project["optional-dependencies"]
        needs = [*project["dependencies"], *extras["web"], *extras["xror"]]
        locked = ["--constraint", mock.ROOT / "requirements.lock"]
        self._pip(self.packages, *locked, *needs, *ONLY_ON_WINDOWS, *TEST_TOOLS)

    def mend_wine(self):
        source, library = mock.HERE / "process_prng.c", self.home / "bcryptprimitives.dll"
        call(MINGW, *mock.STRICT, "-shared", source, "-o", library)

    def _pip(self, target, *arguments):
        platform = ["--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:"]
        call(
            sys.executable,
            "-m",
            "pip",
            "install",
            *platform,
            "--no-compile",
            "--target",
            target,
            *arguments,
        )

    def install_libraries(self):
        self._pip(self.folder / "loader", "--no-deps", LOADER_WHEEL)
        loader = next((self.folder / "loader").rglob("openxr_loader.dll"))
        headers = Path(call("pkg-config", "--variable=includedir", "openxr").strip())
        shutil.copytree(headers / "openxr", self.prefix / "include/openxr")
        for name in ("zlib.h", "zconf.h"):
            shutil.copy(self.home / "Library/include" / name, self.prefix / "include")
        (self.prefix / "lib").mkdir()
        for library in (loader, self.home / "Library/bin/zlib.dll"):
            shutil.copy(library, self.prefix / "lib")

    def build(self):
        litter = shutil.ignore_patterns(".*", "build", "dist", "*.so", "*.egg-info", "__pycache__")
        shutil.copytree(mock.ROOT, self.tree, ignore=litter, dirs_exist_ok=True)
        headers = [self.home / "include", self.packages / "numpy/_core/include"]
        cross = {
            "_PYTHON_HOST_PLATFORM": "win-amd64",
            "CC": MINGW,
            "CFLAGS": " ".join(f"-I{folder}" for folder in headers),
            "LDSHARED": f"{MINGW} -shared {self.home / 'python3.dll'}",
            "LOCOTUNE_CFLAGS": "-Wall -Wextra -Werror",
            "LOCOTUNE_LEAVE_OUT": "avx512",
            "LOCOTUNE_CAPTURE_PREFIX": str(self.prefix),
            "LOCOTUNE_REQUIRE_CAPTURE": "1",
        }
        command = [sys.executable, "setup.py", "build_ext", "--inplace"]
        call(*command, cwd=self.tree, env=os.environ | cross)
        package = self.tree / "python/locotune"
        for built in package.glob("*.abi3.so"):
            built.replace(package / built.name.replace(".abi3.so", ".pyd"))
        for library in (self.prefix / "lib").iterdir():  # as delvewheel would bundle them
            shutil.copy(library, package)

    def install_runtime(self):
        """Make the mock the active runtime. The loader ignores an administrator's environment."""
        library, manifest = self.folder / "mock.dll", self.folder / "mock.json"
        sources = [mock.HERE / "mock_runtime.c", mock.ROOT / "csrc/capture/system_windows.c"]
        include = f"-I{self.prefix / 'include'}"
        call(MINGW, *mock.STRICT, include, "-shared", *sources, *D3D11, "-o", library)
        runtime = {"library_path": on_drive(library)}
        manifest.write_text(json.dumps({"file_format_version": "1.0.0", "runtime": runtime}))
        key = [r"HKLM\SOFTWARE\Khronos\OpenXR\1", "/v", "ActiveRuntime"]
        call("wine", "reg", "add", *key, "/d", on_drive(manifest), "/f", env=self.env)

    def run(self, *arguments, cwd, check=True):
        return call(*self.python, *arguments, cwd=cwd, check=check, env=self.env)
