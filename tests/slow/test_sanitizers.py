import os
import platform
import shlex
import sys

import numpy as np
import pytest

import emulation
import locotune as lt
from cases import still
from locotune.core import engine


def test_the_extension_under_address_and_undefined_behaviour_sanitizers(checkout, call, run_tests):
    sanitize = "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
    build = os.environ | {
        "LOCOTUNE_CFLAGS": f"{sanitize} -O1 -g1 -fno-wrapv -DLT_CHECKED",
        "LOCOTUNE_LEAVE_OUT": " ".join({"avx2", "avx512"} - {engine.backend()}),
        "LDFLAGS": sanitize,
    }
    call(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--target",
        checkout / "site",
        checkout,
        env=build,
    )

    # libstdc++ has to be there from the start, or ASan cannot follow Matplotlib's exceptions.
    preload = [
        call("gcc", f"-print-file-name={name}").strip() for name in ("libasan.so", "libstdc++.so")
    ]
    env = os.environ | {
        "LD_PRELOAD": " ".join(preload),
        "ASAN_OPTIONS": "detect_leaks=0",  # CPython does not free everything at exit
        "PYTHONMALLOC": "malloc",
        "PYTHONPATH": str(checkout / "site"),
    }
    assert str(checkout) in call(
        sys.executable, "-c", "import locotune._core as c; print(c)", env=env
    )
    # These spend their time in Python or in other processes, and reach no C that the rest do not.
    others = ["an_hour", "test_docs", "test_fit", "test_tune", "test_linear", "test_cli", "_plot"]
    others += ["test_compare", "test_export", "test_answers", "test_recommend", "test_protocol"]
    others += ["test_saying", "test_loaded_verbs", "test_released", "test_godot", "test_language"]
    others += ["test_advice", "test_awkward", "test_tables", "test_guards", "test_setup"]
    others += ["test_monado", "test_command", "full_disk", "no_loader", "process_pool", "detection"]
    run_tests("--capture=sys", "-k", f"not ({' or '.join(others)})", env=env)


def test_the_pool_under_thread_sanitizer(build_driver, run_tests, monkeypatch):
    driver = build_driver("gcc", "scalar", ["-fsanitize=thread", "-g"])
    # ThreadSanitizer needs its fixed address layout, which newer kernels randomise away.
    command = shlex.join(["setarch", platform.machine(), "-R", str(driver), "scalar"])
    run_tests("tests/test_engine.py", "-k", "driver", "--driver", command)
    run_tests("tests/test_interpreter.py", "-k", "driver and bits", "--driver", command)
    run_tests("tests/test_stacks.py", "-k", "driver and tiles", "--driver", command)

    monkeypatch.setattr("locotune._core.run", emulation.runner(command))
    monkeypatch.setenv("LT_STOP", "1")
    with pytest.raises(AssertionError, match=r"^stopped\n") as stop:
        lt.sweep(
            lt.PDHand(frequency=np.linspace(5, 50, 5000)), still(4000), threads=4, progress=False
        )
    assert "ThreadSanitizer" not in str(stop.value)
