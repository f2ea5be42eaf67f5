"""What each kind of law is handed in `step`."""

from locotune.laws.signatures import V3, B, N, Q
from locotune.laws.tree import Action, Interface, Member

_TIMING = {
    "dt": Member(N, "The seconds that this step covers."),
    "first": Member(B, "Whether this is the first step, or the first after lost tracking."),
}
_POSE = {
    "position": Member(V3, "In metres.", settable=True),
    "rotation": Member(Q, "Normalized when it is set.", settable=True),
}

POSE = Interface("pose", _TIMING | _POSE, {})

HAND = Interface(
    "hand",
    {
        **_TIMING,
        **_POSE,
        "velocity": Member(V3, "In m/s; relative to the rig, with feed_forward.", settable=True),
        "angular_velocity": Member(V3, "In rad/s, about the world's axes.", settable=True),
        "target_position": Member(V3, "The tracked position, after any filter."),
        "target_rotation": Member(Q, "The tracked rotation, after any filter."),
        "error": Member(V3, "target_position - position."),
        "rotation_error": Member(V3, "The shortest turn from rotation to the target's, in rad."),
        "mass": Member(N, "In kg."),
        "inertia": Member(N, "The moment of inertia, in kg m^2."),
        "touching": Member(B, "Whether the body is in contact with anything."),
    },
    {
        "accelerate": Action({"acceleration": V3}, "In m/s^2, for this step."),
        "accelerate_angular": Action({"acceleration": V3}, "In rad/s^2, for this step."),
        "add_force": Action({"force": V3}, "In N, for this step."),
        "add_torque": Action({"torque": V3}, "In N m, for this step."),
        "drive": Action(
            {"stiffness": N, "damping": N, "max_force": N},
            "Pull toward the target with a joint's drive in this step, limited on each axis.",
        ),
        "drive_angular": Action(
            {"stiffness": N, "damping": N, "max_torque": N}, "As drive, for rotation."
        ),
    },
)
