"""What `make dist` built, as a stranger installs it: in a new environment, outside the checkout."""

import os
import re
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

import locotune as lt

ROOT = Path(__file__).resolve().parents[2]
CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


@pytest.fixture(scope="module")
def dist(unavailable):
    found = {file.suffix: file for file in ROOT.glob("dist/locotune-*")}
    if set(found) != {".whl", ".gz"}:
        unavailable("run `make dist` first")
    return found


@pytest.fixture
def install(call, tmp_path):
    """Install into a new environment, and return a way to run its programs."""

    def run(program, *arguments, **options):
        options = {"cwd": tmp_path, "env": CLEAN} | options
        return call(tmp_path / "venv/bin" / program, *arguments, **options)

    def install(*requirements, **variables):
        call(sys.executable, "-m", "venv", tmp_path / "venv")
        run("pip", "install", *requirements, env=CLEAN | variables)
        assert "Wrote locotune-demo.png" in run("locotune", "demo")
        return run

    return install


def test_the_wheel_holds_its_libraries_their_licences_and_the_stubs(dist, call):
    assert re.fullmatch(r"locotune-.*-cp311-abi3-manylinux.*", dist[".whl"].name)
    call(Path(sys.executable).with_name("abi3audit"), "--strict", dist[".whl"])
    with zipfile.ZipFile(dist[".whl"]) as wheel:
        names = "\n".join(wheel.namelist())
    bundled = set(re.findall(r"locotune.libs/lib([a-z]+)", names))
    assert {"openxr"} <= bundled <= {"openxr", "jsoncpp"}
    assert all(f"licenses/bundled/lib{library}" in names for library in bundled)
    for file in (
        "py.typed",
        "_core.pyi",
        "_capture.pyi",
        "_journal.pyi",
        "models/hands/builtin.pyi",
    ):
        assert f"locotune/{file}" in names


def test_the_wheel_captures_from_monado(dist, install, call, tmp_path):
    run = install(dist[".whl"])
    loaded = run("python", "-c", "import locotune._capture; print(open('/proc/self/maps').read())")
    assert set(re.findall(r"(\w+\.?\w*)/libopenxr", loaded)) == {"locotune.libs"}
    command = [tmp_path / "venv/bin/locotune", "capture", "take.h5", "--seconds", 1]
    call(ROOT / "tests/capture/with-monado", *command, cwd=tmp_path, env=CLEAN)
    assert lt.load(tmp_path / "take.h5").tracked[-1].all()
    assert "4 sets of PDHand" in run("locotune", "sweep", "PDHand", "take.h5", "damping=1:2:4")


def test_the_sdist(dist, install):
    run = install(dist[".gz"], LOCOTUNE_CFLAGS="-Wall -Wextra -Werror")  # as the wheel, for ccache
    assert "no OpenXR runtime answered" in run("locotune", "doctor")


def test_a_git_url_where_the_capture_libraries_are_missing(checkout, install, call, quick_build):
    call("git", "init", cwd=checkout)
    call("git", "add", ".", cwd=checkout)
    call("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Copy", cwd=checkout)
    run = install(f"git+file://{checkout}", PKG_CONFIG_LIBDIR="/nowhere", **quick_build)
    assert "built without" in run("locotune", "doctor")


def test_the_oldest_dependencies_that_we_claim(dist, install):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    oldest = [re.sub(r">=(.*)", r"==\1", line) for line in project["dependencies"]]
    run = install(
        dist[".whl"],
        *oldest,
        "dask[array]==2024.7",
        "hypothesis",
        "ipywidgets",
        "pytest",
        "pytest-timeout",
    )
    names = ("batch", "cli", "compare", "files", "motion", "plot", "tables", "tune")
    tests = [f"tests/test_{name}.py" for name in names]
    # Old libraries warn of each other's deprecations.
    quiet = ["-W", "ignore::DeprecationWarning", "-p", "no:cacheprovider"]
    run("python", "-m", "pytest", "-q", *quiet, *tests, cwd=ROOT)


def test_the_workflows(call, require):
    require("actionlint")
    call("actionlint", *ROOT.glob(".github/workflows/*.yml"))
