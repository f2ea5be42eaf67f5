"""The package imports nothing until it is used, and any way in finds all of it."""

import subprocess
import sys
from pathlib import Path

import pytest

import locotune as lt

MODELS = Path(__file__).with_name("released") / "models.jsonl"


def fresh(program):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return done.stdout


@pytest.mark.parametrize("flag", ["--version", "--help"])
def test_the_version_and_the_help_import_no_library(flag):
    out = fresh(
        "import atexit, sys; from locotune.cli import main\n"
        "atexit.register(lambda: print('numpy' in sys.modules))\n"
        f"main([{flag!r}])"
    )
    assert out.endswith("False\n")
    assert (lt.__version__ if flag == "--version" else "recommend") in out


def test_a_part_imported_alone_knows_every_model():
    out = fresh(
        "from locotune.export import from_json\n"
        f"for line in open({str(MODELS)!r}): print(type(from_json(line)).__name__)"
    )
    assert {"PDHand", "SpringClimb", "Rig", "Planet"} <= set(out.split())


def test_every_name_is_listed_and_imports_with_a_star():
    names = {}
    exec("from locotune import *", names)
    assert set(dir(lt)) == set(lt.__all__) == names.keys() - {"__builtins__"}
    assert not hasattr(lt, "pkgutil")
