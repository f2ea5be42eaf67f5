"""What can go wrong in an OpenXR capture, and what to do about it."""

import importlib
import importlib.util
import os
import platform

from locotune.core.errors import CaptureError

_FROM_BROWSER = "A headset with a browser needs no OpenXR: use `locotune capture --web`."
_WHEEL = "Install locotune's wheel, which holds the OpenXR loader"
_INSTALL = {
    "Windows": f"{_WHEEL}, or build it as docs/capture.md says.",
    "Linux": f"{_WHEEL}. Or install the OpenXR SDK and zlib ({{}}), then install locotune again.",
}
_PACKAGES = {
    "debian": "apt install libopenxr-dev zlib1g-dev pkg-config",
    "fedora": "dnf install openxr-devel zlib-devel pkgconf",
    "arch": "pacman -S openxr zlib pkgconf",
}
_RUNTIMES = {
    "Windows": "SteamVR, Meta Link, Virtual Desktop or your headset's PC app",
    "Linux": "SteamVR, Monado or WiVRn",
}
_ADVICE = {
    "no_runtime": "no OpenXR runtime answered ({detail}). Start {runtimes}, and make it the active "
    "OpenXR runtime; `locotune doctor` shows what was found. " + _FROM_BROWSER,
    "no_headset": "the OpenXR runtime has no headset ({detail}). Connect it, and put it on.",
    "not_worn": "the OpenXR runtime has no headset in use ({detail}). Put the headset on, or allow "
    "longer for that with wait= (--wait on the command line).",
    "no_session": "the OpenXR runtime offers no session that locotune can use: {detail}. Make "
    "SteamVR or Monado the active OpenXR runtime.",
    "busy": "this process is already using OpenXR ({detail}). Stop the other take first.",
    "lost": "the OpenXR runtime was lost ({detail}). Start it again for another take.",
    "failed": "the OpenXR runtime failed ({detail}). Start it again for another take.",
    "resources": "the system had {detail} to spare. Close something and try again.",
}


def advice(kind: str, detail: str) -> str:
    runtimes = _RUNTIMES.get(platform.system(), _RUNTIMES["Linux"])
    return _ADVICE[kind].format(detail=detail, runtimes=runtimes)


def _packages() -> str:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        release = {}
    families = f"{release.get('ID')} {release.get('ID_LIKE')}".split()
    known = (_PACKAGES[family] for family in families if family in _PACKAGES)
    return next(known, "with their headers and pkg-config")


def _without_extension(problem: str) -> CaptureError:
    if platform.system() == "Darwin":
        return CaptureError(f"macOS has no OpenXR runtime. {_FROM_BROWSER}")
    install = _INSTALL.get(platform.system(), _INSTALL["Linux"]).format(_packages())
    return CaptureError(f"{problem}. {install} {_FROM_BROWSER}")


def require_extension() -> None:
    """Raise a CaptureError unless `locotune._capture` can be imported."""
    if importlib.util.find_spec("locotune._capture") is None:
        raise _without_extension("this locotune was built without capture from OpenXR")
    # The loader and Monado would bury our one line under dozens of their own.
    os.environ.setdefault("XR_LOADER_DEBUG", "none")
    os.environ.setdefault("OXR_NO_PRINTING", "1")
    try:
        importlib.import_module("locotune._capture")
    except ImportError as error:
        raise _without_extension(f"the OpenXR loader cannot be loaded ({error})") from error
