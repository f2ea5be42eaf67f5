"""Follow docs/new-model.md, word for word."""

import os
import re
import sys

CHECKS = """
import numpy as np
h = 1 / result.rate
# Velocity first: n whole steps upward reach h (n v - g h n (n + 1) / 2).
n = np.floor(result.speed / (9.81 * h))
exact = h * (n * result.speed - 9.81 * h * n * (n + 1) / 2)
assert abs(result.apex / exact - 1).max() < 1e-5
assert abs(best.metrics.apex - 1.5) < 1e-3
"""


def test_two_files_and_a_line(checkout, tmp_path, call):
    page = (checkout / "docs/new-model.md").read_text(encoding="utf-8")
    shell, python = re.findall(r"```\w.*?\n(.*?)```", page, re.DOTALL)
    env = os.environ | {
        "PKG_CONFIG_LIBDIR": "/nowhere",
        "LOCOTUNE_CFLAGS": "-O1 -Wall -Wextra -Werror",
    }
    aside = f'pip() {{ {sys.executable} -m pip "$@" --no-deps --target {tmp_path}/site; }}\n'
    call("sh", "-ec", aside + shell, cwd=checkout, env=env)
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "MPLBACKEND": "Agg"}
    call(sys.executable, "-c", python + CHECKS, cwd=tmp_path, env=env)
    sweep = [sys.executable, "-m", "locotune", "sweep", "Jump", "example", "speed=4:6:3"]
    assert "3 sets of Jump" in call(*sweep, cwd=tmp_path, env=env)
