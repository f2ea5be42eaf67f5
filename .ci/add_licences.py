"""Put into a repaired wheel the licence of each Debian library that auditwheel bundled.

python .ci/add_licences.py WHEEL
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

COMMON = Path("/usr/share/common-licenses")


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def package_of(library):
    original = re.sub(r"-[0-9a-f]{8}(?=\.)", "", library.name)  # auditwheel adds a hash
    return output_of("dpkg", "--search", f"*/{original}").partition(":")[0]


def add_licences(wheel, scratch):
    output_of(sys.executable, "-m", "wheel", "unpack", wheel, "--dest", scratch)
    (root,) = scratch.iterdir()
    folder = next(root.glob("*.dist-info")) / "licenses/bundled"
    folder.mkdir(parents=True)
    for package in set(map(package_of, root.glob("locotune.libs/*"))):
        notice = Path(shutil.copy(f"/usr/share/doc/{package}/copyright", folder / package))
        # Debian's notices refer to the long licences and do not repeat them.
        for common in COMMON.iterdir():
            if str(common).encode() in notice.read_bytes():
                shutil.copy(common, folder)
    output_of(sys.executable, "-m", "wheel", "pack", root, "--dest-dir", wheel.parent)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        add_licences(Path(sys.argv[1]), Path(scratch))
