"""Build the C core. Each stepper is compiled once for each instruction set."""

import os
import re
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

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
BACKEND_FLAGS = {
    "scalar": {"unix": [], "msvc": []},
    "neon": {"unix": [], "msvc": []},
    "avx2": {"unix": ["-mavx2", "-mfma"], "msvc": ["/arch:AVX2"]},
    "avx512": {"unix": ["-mavx512f", "-mavx512dq", "-mfma"], "msvc": ["/arch:AVX512"]},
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


BACKENDS = backends()


class BuildCore(build_ext):
    def build_extension(self, ext):
        family = "msvc" if self.compiler.compiler_type == "msvc" else "unix"
        flags = FLAGS[family] + os.environ.get("LOCOTUNE_CFLAGS", "").split()
        if family == "msvc" and not self.compiler.initialized:
            self.compiler.initialize()

        def compile_stepper(job):
            backend, source = job
            folder = Path(self.build_temp, backend)
            (folder / source).parent.mkdir(parents=True, exist_ok=True)
            return self.compiler.compile(
                [source],
                output_dir=str(folder),
                macros=[(f"LT_{backend.upper()}", "1")],
                include_dirs=["csrc"],
                extra_postargs=flags + BACKEND_FLAGS[backend][family],
            )[0]

        jobs = [(backend, source) for backend in BACKENDS for source in files("steppers/*.c")]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            ext.extra_objects = list(pool.map(compile_stepper, jobs))
        ext.extra_compile_args = flags
        ext.extra_link_args = ["-pthread", "-lm"] if family == "unix" else []
        self.force = True  # the steppers' objects are not among the files that setuptools dates
        super().build_extension(ext)


setup(
    ext_modules=[
        Extension(
            "locotune._core",
            sources=files("bind/*.c", "engine/*.c", "motion/*.c"),
            include_dirs=["csrc", numpy.get_include()],
            define_macros=[
                ("Py_LIMITED_API", "0x030B0000"),
                *((f"LT_HAS_{backend.upper()}", "1") for backend in BACKENDS),
            ],
            py_limited_api=True,
        )
    ],
    cmdclass={"build_ext": BuildCore},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
