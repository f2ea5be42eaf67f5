# A Basis keeps no sign for its quaternion, and a law that blends quaternions needs one that lasts.
static func _continued(last: Quaternion, axes: Basis) -> Quaternion:
	var turn := axes.get_rotation_quaternion()
	return -turn if turn.dot(last) < 0.0 else turn


class LawPose:
	var dt: float
	var first: bool = true
	var position: Vector3
	var rotation: Quaternion:
		set(value):
			rotation = value.normalized() if value.length_squared() > 0.0 else value
