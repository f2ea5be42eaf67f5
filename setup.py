"""Build the C core, with each stepper once for each instruction set, the journal and the recorder.

LOCOTUNE_CFLAGS            more compiler flags
LOCOTUNE_LEAVE_OUT         instruction sets not to build, such as avx512, to save time
LOCOTUNE_CAPTURE_PREFIX    a folder whose include/ and lib/ hold the OpenXR SDK and zlib,
                           in place of asking pkg-config
LOCOTUNE_REQUIRE_CAPTURE   if 1, a build that cannot have OpenXR capture fails
"""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

# Fusing only where the source says so keeps a set's bits the same in every variant of a kernel.
FLAGS = {
    "unix": [
        "-std=c11",
        "-O3",
        "-ffp-contract=off",
        "-fno-math-errno",
        "-fvisibility=hidden",
        "-g0",
    ],
    "msvc": ["/std:c11", "/O2", "/fp:precise"],
}
# Python's header tells 64 bits only under MSVC, and MinGW does not align its stack for vectors.
MINGW_FLAGS = ["-DMS_WIN64=", "-Wa,-muse-unaligned-vector-move"]
BACKEND_FLAGS = {
    "scalar": {"unix": [], "msvc": []},
    "neon": {"unix": [], "msvc": []},
    "avx2": {"unix": ["-mavx2", "-mfma"], "msvc": ["/arch:AVX2"]},
    "avx512": {"unix": ["-mavx512f", "-mavx512dq", "-mfma"], "msvc": ["/arch:AVX512"]},
}
# GCC otherwise keeps a struct of three vectors or more in memory, where it clears it with a string
# instruction and copies it in 16-byte pieces. Clang, and GCC before 12, refuse these.
IN_REGISTERS = "--param=sra-max-scalarization-size-Ospeed=4096"
WIDE_COPIES = {
    "avx2": ["-mmove-max=256", "-mstore-max=256", IN_REGISTERS],
    "avx512": ["-mmove-max=512", "-mstore-max=512", IN_REGISTERS],
}


def files(*patterns):
    return sorted(path.as_posix() for pattern in patterns for path in Path("csrc").glob(pattern))


def backends():
    """The target's instruction sets. Two architectures in one build share only scalar."""
    targets = set(re.findall(r"-arch (\w+)", os.environ.get("ARCHFLAGS", "")))
    target = " ".join(sorted(targets)) or re.split("-", sysconfig.get_platform())[-1]
    if target == "universal2":
        target = os.uname().machine
        os.environ["ARCHFLAGS"] = f"-arch {target}"
    if target in ("x86_64", "amd64"):
        return ["scalar", "avx2", "avx512"]
    return ["scalar", "neon"] if target in ("aarch64", "arm64") else ["scalar"]


LEFT_OUT = set(os.environ.get("LOCOTUNE_LEAVE_OUT", "").split()) - {"scalar"}
BACKENDS = [backend for backend in backends() if backend not in LEFT_OUT]
FOR_WINDOWS = sysconfig.get_platform().startswith(("win", "mingw"))
STABLE_ABI = ("Py_LIMITED_API", "0x030B0000")


class Build(build_ext):
    def build_extension(self, ext):
        family = "msvc" if self.compiler.compiler_type == "msvc" else "unix"
        flags = FLAGS[family] + os.environ.get("LOCOTUNE_CFLAGS", "").split()
        if family == "unix" and FOR_WINDOWS:
            flags += MINGW_FLAGS
        if family == "msvc" and not self.compiler.initialized:
            self.compiler.initialize()
        if ext.name == "locotune._core":
            ext.extra_objects = self.compile_steppers(family, flags)
        ext.extra_compile_args = flags
        ext.extra_link_args = ["-pthread", "-lm"] if family == "unix" else []
        self.force = True  # headers and steppers are not among the files that setuptools dates
        super().build_extension(ext)

    def accepts(self, flags):
        source = Path(self.build_temp, "probe.c")
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text("int probe;\n")
        try:
            self.compiler.compile([str(source)], self.build_temp, extra_postargs=flags)
        except CompileError:
            return False
        return True

    def compile_steppers(self, family, flags):
        has_wide = family == "unix" and "avx2" in BACKENDS and self.accepts(WIDE_COPIES["avx2"])
        wide = WIDE_COPIES if has_wide else {}

        def compile_one(job):
            backend, source = job
            folder = Path(self.build_temp, backend)
            (folder / source).parent.mkdir(parents=True, exist_ok=True)
            return self.compiler.compile(
                [source],
                output_dir=str(folder),
                macros=[(f"LT_{backend.upper()}", "1")],
                include_dirs=["csrc"],
                extra_postargs=flags + BACKEND_FLAGS[backend][family] + wide.get(backend, []),
            )[0]

        jobs = [
            (backend, source)
            for backend in BACKENDS
            for source in files("steppers/**/*.c", "laws/*.c")
        ]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(compile_one, jobs))


def capture_libraries():
    """How to build against the OpenXR loader and zlib, or None where they are not installed."""
    # The SDK writes no file for pkg-config under MSVC.
    if prefix := os.environ.get("LOCOTUNE_CAPTURE_PREFIX"):
        return {
            "include_dirs": [str(Path(prefix, "include"))],
            "library_dirs": [str(Path(prefix, "lib"))],
            "libraries": ["openxr_loader", "zlib" if FOR_WINDOWS else "z"],
        }
    command = [os.environ.get("PKG_CONFIG", "pkg-config"), "--cflags", "--libs", "openxr", "zlib"]
    try:
        found = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
    words = shlex.split(found)
    kinds = {"include_dirs": "-I", "library_dirs": "-L", "libraries": "-l"}
    return {
        kind: [word[2:] for word in words if word.startswith(flag)] for kind, flag in kinds.items()
    }


def capture_extension():
    required = os.environ.get("LOCOTUNE_REQUIRE_CAPTURE") == "1"
    if not (options := capture_libraries()):
        problem = (
            "pkg-config does not find the OpenXR SDK and zlib. Install them, or set "
            "LOCOTUNE_CAPTURE_PREFIX to a folder that has them in include/ and lib/."
        )
        if required:
            sys.exit(f"error: this build must have OpenXR capture, but {problem}")
        print(f"warning: building without OpenXR capture, as {problem}", file=sys.stderr)
        return
    options["include_dirs"].append("csrc")
    if FOR_WINDOWS:
        options["libraries"] += ["d3d11", "dxgi", "dxguid"]
    else:
        options["runtime_library_dirs"] = options["library_dirs"]
    asked_for = required or {"LOCOTUNE_CFLAGS", "LOCOTUNE_CAPTURE_PREFIX"} & os.environ.keys()
    yield Extension(
        "locotune._capture",
        sources=files("bind/capture/recorder.c", "capture/*.c", "engine/threads.c"),
        define_macros=[STABLE_ABI],
        py_limited_api=True,
        # Libraries that are too old must not cost a user the rest of the package.
        optional=not asked_for,
        **options,
    )


def extensions():
    yield Extension(
        "locotune._core",
        sources=files("bind/*.c", "engine/*.c", "motion/*.c"),
        include_dirs=["csrc", numpy.get_include()],
        define_macros=[STABLE_ABI, *((f"LT_HAS_{name.upper()}", "1") for name in BACKENDS)],
        py_limited_api=True,
    )
    yield Extension(
        "locotune._journal",
        sources=files(
            "bind/capture/journal.c",
            *(f"capture/{name}.c" for name in ("journal", "record", "replay", "system_*")),
        ),
        include_dirs=["csrc"],
        define_macros=[STABLE_ABI],
        py_limited_api=True,
    )
    yield from capture_extension()


setup(
    ext_modules=list(extensions()),
    cmdclass={"build_ext": Build},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
