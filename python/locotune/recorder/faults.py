"""What can go wrong in a capture, and what to do about it."""

import importlib
import importlib.util
import os

from locotune.core.errors import CaptureError

_INSTALL = (
    "Install HDF5 and the OpenXR SDK (on Debian or Ubuntu: apt install libhdf5-dev libopenxr-dev "
    "pkg-config), then install locotune again."
)
_ADVICE = {
    "no_runtime": "no OpenXR runtime answered ({}). Start SteamVR, Monado, WiVRn or your headset's "
    "PC app, and make it the active OpenXR runtime. `locotune doctor` shows what was found.",
    "no_headset": "the OpenXR runtime has no headset ({}). Connect it, wake it and put it on.",
    "no_session": "the OpenXR runtime offers no session that locotune can use: {}. Make SteamVR or "
    "Monado the active OpenXR runtime.",
    "busy": "this process is already using OpenXR ({}). Stop the other take first.",
    "lost": "the OpenXR runtime was lost ({}). Start it again for another take.",
    "failed": "the OpenXR runtime failed ({}). Start it again for another take.",
    "resources": "the system had {} to spare. Close something and try again.",
}


def advice(kind: str, detail: str) -> str:
    return _ADVICE[kind].format(detail)


def require_extension() -> None:
    """Raise a CaptureError unless `locotune._capture` can be imported."""
    if importlib.util.find_spec("locotune._capture") is None:
        raise CaptureError(f"this locotune was built without capture. {_INSTALL}")
    # The loader and Monado would bury our one line under dozens of their own.
    os.environ.setdefault("XR_LOADER_DEBUG", "none")
    os.environ.setdefault("OXR_NO_PRINTING", "1")
    try:
        importlib.import_module("locotune._capture")
    except ImportError as error:
        raise CaptureError(
            f"the OpenXR loader or HDF5 cannot be loaded ({error}). {_INSTALL}"
        ) from error
