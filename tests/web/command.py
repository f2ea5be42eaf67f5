"""Run `locotune capture --web` on loopback."""

import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def capturing(path, *flags, **options):
    """The process, and the address that it printed."""
    where = [] if "--usb" in flags else ["--web", "--host", "127.0.0.1"]
    command = [sys.executable, "-m", "locotune", "capture", path, *where, "--port", "0", *flags]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **(pipes | options)) as process:
        try:
            address = process.stdout.readline().strip()
            assert address, process.stderr.read()
            yield process, address
        finally:
            process.kill()
