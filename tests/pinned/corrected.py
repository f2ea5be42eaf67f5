"""Results of the first release that were wrong, or now round otherwise, and so are pinned anew.
See docs/upgrading.md."""

from fnmatch import fnmatchcase

# A pattern for the names of runs, and patterns for the variables of those runs.
CORRECTED = {
    "*Hand*": ["lag"],
    "PIDHand*": ["overshoot", "settling_time"],
    "*Climb*": ["*"],  # a new contact solver; test_pinned.py holds them near the old ones
    "Planet*": ["jitter"],
}

# A free hand's rotation takes fewer products than it did. These variables stay this near the
# release's pins, as a share of the pin's largest value.
ROUNDED_RUNS = "*Hand*"
ROUNDED = {
    "rotation": 1e-6,
    "angular_velocity": 1e-6,
    "angle_error": 1e-6,
    "angle_rms": 5e-6,
    "angle_max": 1.5e-5,  # beyond 70 degrees, the old and the new each err by up to half of this
}


def is_corrected(run, variable):
    if fnmatchcase(run, ROUNDED_RUNS) and variable in ROUNDED:
        return True
    patterns = (
        own for like, listed in CORRECTED.items() if fnmatchcase(run, like) for own in listed
    )
    return any(fnmatchcase(variable, pattern) for pattern in patterns)
