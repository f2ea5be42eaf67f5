"""What each kind of law is handed in `step`."""

from locotune.laws.signatures import V2, V3, B, N, Q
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

THROW = Interface(
    "thrown",
    {
        "dt": Member(N, "The seconds since the last frame, or else step."),
        "first": Member(B, "Whether this is the first, or the first after lost tracking."),
        "position": Member(V3, "Of the object's centre of mass, as it is drawn."),
        "rotation": Member(Q, "The object's, as it is drawn."),
        "velocity": Member(V3, "Its body's; then what it would leave with.", settable=True),
        "angular_velocity": Member(V3, "Its body's, in rad/s."),
        "target_position": Member(V3, "Where the tracked hand would put its centre."),
        "target_rotation": Member(Q, "The tracked rotation. No filter acts on these two."),
    },
    {},
)

CHARACTER = Interface(
    "body",
    {
        "dt": _TIMING["dt"],
        "move": Member(N, "The stick, from -1 at full left to 1 at full right."),
        "jump": Member(B, "Whether the jump button is held."),
        "jump_pressed": Member(B, "Whether it went down since the last step."),
        "on_floor": Member(B, "Whether the last step ended on a floor."),
        "on_wall": Member(B, "Whether the last step met a wall."),
        "on_ceiling": Member(B, "Whether the last step met a ceiling."),
        "floor_normal": Member(V2, "Out of that floor; zero when there is none."),
        "wall_normal": Member(V2, "Out of the wall that was last met."),
        "velocity": Member(V2, "In m/s, with y up.", settable=True),
    },
    {},
)
