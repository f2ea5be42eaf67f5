"""Run a project in real headless Godot 4. `with-godot` unpacks the engine on first use."""

import functools
import json
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

WITH_GODOT = Path(__file__).with_name("with-godot")


class Unavailable(RuntimeError):
    """Godot cannot be had on this machine."""


@functools.cache
def executable() -> str:
    if not shutil.which("apt-get"):
        raise Unavailable("Godot is unpacked with Debian's apt-get, which is not here")
    found = subprocess.run(
        [WITH_GODOT, "sh", "-c", "command -v godot"], capture_output=True, text=True, timeout=900
    )
    if found.returncode:
        raise Unavailable(found.stderr)
    return found.stdout.strip()


@functools.cache
def version() -> str:
    return subprocess.check_output([executable(), "--headless", "--version"], text=True).strip()


def write_project(
    folder: Path, script: str, rate: int = 60, settings: Mapping[str, str | float] = {}
) -> None:
    """A project whose one scene is a Node with this script. `settings` go by their full names,
    such as "physics/3d/physics_engine"."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "main.gd").write_text(script)
    (folder / "main.tscn").write_text(
        '[gd_scene format=3]\n[ext_resource type="Script" path="res://main.gd" id="1"]\n'
        '[node name="Main" type="Node"]\nscript = ExtResource("1")\n'
    )
    given = {
        "application/run/main_scene": "res://main.tscn",
        "debug/file_logging/enable_file_logging.pc": False,
        "physics/common/physics_ticks_per_second": rate,
        **settings,
    }
    lines = ["config_version=5"]
    for name, value in given.items():
        section, key = name.split("/", 1)
        lines += [f"[{section}]", f"{key}={json.dumps(value)}"]
    (folder / "project.godot").write_text("\n".join(lines) + "\n")


def run(folder: Path, *arguments: str, ticks: int, rate: int = 60, timeout: float = 600) -> str:
    """Run a project for at most `ticks`, as fast as it goes, and return what it printed."""
    options = ["--headless", "--fixed-fps", str(rate), "--quit-after", str(ticks)]
    done = subprocess.run(
        [executable(), *options, "--path", folder, "--", *arguments],
        capture_output=True,
        text=True,
        timeout=timeout,
    )
    if done.returncode or "ERROR" in done.stderr:  # a script's error leaves the status at 0
        raise RuntimeError(f"Godot {version()} failed:\n{done.stderr[:4000]}")
    return done.stdout
