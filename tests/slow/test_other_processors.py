"""Run every test that takes the `backend` fixture on instruction sets that this machine lacks."""

from pathlib import Path

import pytest

from locotune.core import engine


def test_neon_under_qemu(build_driver, run_tests, require):
    if "neon" in engine.backends():
        pytest.skip("the quick tests run NEON natively")
    require("qemu-aarch64")
    driver = build_driver("aarch64-linux-gnu-gcc", "neon", ["-static"])
    run_tests("-k", "driver", "--driver", f"qemu-aarch64 {driver} neon")


@pytest.mark.parametrize("name", ["avx2", "avx512"])
def test_x86_vectors_through_simde(build_driver, run_tests, require, name):
    if name in engine.backends():
        pytest.skip(f"the quick tests run {name} natively")
    require("/usr/include/simde")
    quick = "-O1"  # at -O2, SIMDe takes minutes more to compile
    portable = [f"-I{Path(__file__).parent / 'simde'}", "-Wno-psabi", quick]
    native = ["-mavx2", "-mfma"] if "avx2" in engine.backends() else []
    always = {"registry.c": ["-DLT_EMULATED"]}
    driver = build_driver("gcc", name, backend_flags=portable + native, engine_flags=always)
    run_tests("-k", "driver", "--driver", f"{driver} {name}")
