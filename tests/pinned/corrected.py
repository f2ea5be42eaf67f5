"""Pinned results that were wrong, and so no longer hold. docs/upgrading.md explains each."""

# A pattern for the names of runs, and the variables of those runs.
CORRECTED = {
    "*Hand*": ["lag"],
    "PIDHand*": ["overshoot", "settling_time"],
    "*Climb-stride": ["launch_speed"],
    "SpringClimb*": ["sag"],
    "GorillaClimb*": ["sag"],
    "Planet*": ["jitter"],
}
