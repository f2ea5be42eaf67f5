"""Results of the first release that were wrong, and so are pinned anew. See docs/upgrading.md."""

from fnmatch import fnmatchcase

# A pattern for the names of runs, and patterns for the variables of those runs.
CORRECTED = {
    "*Hand*": ["lag"],
    "PIDHand*": ["overshoot", "settling_time"],
    "*Climb*": ["*"],  # a new contact solver; test_pinned.py holds them near the old ones
    "Planet*": ["jitter"],
}


def is_corrected(run, variable):
    patterns = (
        own for like, listed in CORRECTED.items() if fnmatchcase(run, like) for own in listed
    )
    return any(fnmatchcase(variable, pattern) for pattern in patterns)
