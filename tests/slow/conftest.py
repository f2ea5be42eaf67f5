import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FLAGS = [
    "-std=c11",
    "-O2",
    "-ffp-contract=off",
    "-Wall",
    "-Wextra",
    "-Werror",
    "-DLT_CHECKED",
    f"-I{ROOT / 'csrc'}",
]


def pytest_collection_modifyitems(items):
    """The longest first, so that the workers finish together."""
    longest = ["test_sanitizers.py", "test_other_processors.py"]
    items.sort(key=lambda item: [*longest, item.path.name].index(item.path.name))


@pytest.fixture(scope="session")
def call():
    def call(*command, **options):
        done = subprocess.run(
            [*map(str, command)], capture_output=True, text=True, **({"cwd": ROOT} | options)
        )
        assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-6000:]
        return done.stdout

    return call


@pytest.fixture(scope="session")
def run_tests(call):
    def run_tests(*arguments, **options):
        print(
            call(
                sys.executable,
                "-m",
                "pytest",
                "-q",
                "-x",
                "-p",
                "no:cacheprovider",
                *arguments,
                **options,
            )
        )

    return run_tests


@pytest.fixture(scope="session")
def require(unavailable):
    def require(program):
        if not shutil.which(program) and not Path(program).exists():
            unavailable(f"{program} is not installed; the Makefile lists the packages")

    return require


@pytest.fixture
def build_driver(tmp_path, call, require):
    """Build tests/slow/driver.c with the scalar kernels and those of one more backend."""

    def build(compiler, backend, flags=(), backend_flags=(), engine_flags=None):
        require(compiler)
        steppers = sorted([*ROOT.glob("csrc/steppers/**/*.c"), *ROOT.glob("csrc/laws/*.c")])
        has = f"-DLT_HAS_{backend.upper()}"
        engine = [ROOT / "tests/slow/driver.c", *sorted(ROOT.glob("csrc/engine/*.c"))]
        jobs = [(source, [has, *(engine_flags or {}).get(source.name, ())]) for source in engine]
        jobs += [(source, []) for source in steppers]
        if backend != "scalar":
            jobs += [(source, [f"-DLT_{backend.upper()}", *backend_flags]) for source in steppers]
        objects = [tmp_path / f"{i}.o" for i in range(len(jobs))]

        def compile_one(job, output):
            call(compiler, *FLAGS, *flags, *job[1], "-c", job[0], "-o", output)

        with ThreadPoolExecutor(2) as pool:
            list(pool.map(compile_one, jobs, objects))
        call(compiler, *flags, *objects, "-pthread", "-lm", "-o", tmp_path / "driver.exe")
        return tmp_path / "driver.exe"

    return build


@pytest.fixture
def quick_build():
    """Variables for a build whose speed does not matter."""
    return {"LOCOTUNE_CFLAGS": "-O1 -Wall -Wextra -Werror", "LOCOTUNE_LEAVE_OUT": "avx512"}


@pytest.fixture
def checkout(tmp_path):
    """A copy of the sources, to build in without touching the editable install."""
    litter = shutil.ignore_patterns(".*", "build", "dist", "*.so", "*.egg-info", "__pycache__")
    return shutil.copytree(ROOT, tmp_path / "checkout", ignore=litter)
