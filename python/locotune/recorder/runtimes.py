"""Where particular OpenXR runtimes differ from the specification, by the name that each gives."""

from typing import NamedTuple


class Habits(NamedTuple):
    recentre_lead: float = 0
    """How many seconds a recentring may come before the time that the runtime gives for it."""
    on_tracking: str = ""
    without_input: str = ""
    without_joints: str = ""


_HABITS = {
    # It dates a recentring by the xrWaitFrame that notices it.
    "VirtualDesktopXR": Habits(recentre_lead=0.1),
    "WiVRn": Habits(
        on_tracking="WiVRn smooths poses, and calls a guessed one tracked, so shake reads low.",
        without_input="WiVRn sends buttons only while video streams: run a game beside the take.",
    ),
    "Oculus": Habits(without_joints="Meta Link gives hand joints only in developer mode."),
}


def habits_of(runtime: str) -> Habits:
    return next((habits for name, habits in _HABITS.items() if name in runtime), Habits())
