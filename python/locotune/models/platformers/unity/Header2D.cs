{{ header }}
// Add it to the player, at a scale of 1. The collider's offset must be 0.
// It needs these settings of the Rigidbody2D. It sets them when it starts:
//   Body Type Dynamic, Freeze Rotation on, Linear Drag 0
//   Collision Detection Continuous, Sleeping Mode Never Sleep
//   a Gravity Scale that makes up for a project's gravity other than {{ v.gravity }}
// In Project Settings > Physics 2D, set Max Translation Speed to {{ v.max_translation_speed }}.
