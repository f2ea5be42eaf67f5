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
run = lt.simulate(best.model)
assert lt.compare(best.model, run).agrees and not lt.check(best.model)
assert abs(lt.fit(lt.Jump(speed=lt.Range(1, 10)), run).model.speed / best.model.speed - 1) < 1e-3
assert lt.export.from_json(lt.export.to_json(best.model)) == best.model
"""


def test_two_files_and_a_line(checkout, tmp_path, call, quick_build):
    page = (checkout / "docs/new-model.md").read_text(encoding="utf-8")
    shell, python, *_ = re.findall(r"```\w.*?\n(.*?)```", page, re.DOTALL)
    env = os.environ | quick_build | {"PKG_CONFIG_LIBDIR": "/nowhere"}
    aside = f'pip() {{ {sys.executable} -m pip "$@" --no-deps --target {tmp_path}/site; }}\n'
    call("sh", "-ec", aside + shell, cwd=checkout, env=env)
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "MPLBACKEND": "Agg"}
    call(sys.executable, "-c", python + CHECKS, cwd=tmp_path, env=env)
    # As the first release's manual had it, and outside the package.
    old = (checkout / "docs/new-model/jump.py").read_text(encoding="utf-8")
    old = old.replace("core.model", "models.model").replace("core.clock", "motion.clock")
    old = old.replace("def feed", "def _feed") + python.replace("lt.Jump", "Jump")
    call(sys.executable, "-c", old + CHECKS.replace("lt.Jump", "Jump"), cwd=tmp_path, env=env)
    sweep = [sys.executable, "-m", "locotune", "sweep", "Jump", "example", "speed=4:6:3"]
    assert "3 sets of Jump" in call(*sweep, cwd=tmp_path, env=env)
