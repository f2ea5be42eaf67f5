class LawHand extends LawPose:
	var velocity: Vector3
	var angular_velocity: Vector3
	var target_position: Vector3
	var target_rotation: Quaternion
{% if weighs %}
	var mass: float
	var inertia: float
{% endif %}
{% if "touching" in uses %}
	var touching: bool
{% endif %}
	var error: Vector3:
		get:
			return target_position - position
	# The shorter way round. get_axis() * get_angle() would be blind to the last 0.5 degrees.
	var rotation_error: Vector3:
		get:
			var turn := target_rotation * rotation.inverse()
			var axis := Vector3(turn.x, turn.y, turn.z) * (-1.0 if turn.w < 0.0 else 1.0)
			return axis.normalized() * (2.0 * atan2(axis.length(), absf(turn.w)))

	# What the law has asked for in this tick.
	var acceleration: Vector3
	var angular_acceleration: Vector3
{% if holds %}
	var torque: Vector3
{% endif %}
{% if drives %}
	var linear_drive: Vector3
	var angular_drive: Vector3
{% endif %}

	func clear() -> void:
		acceleration = Vector3.ZERO
		angular_acceleration = Vector3.ZERO
{% if holds %}
		torque = Vector3.ZERO
{% endif %}
{% if drives %}
		linear_drive = Vector3.ZERO
		angular_drive = Vector3.ZERO
{% endif %}
{% if "accelerate" in uses %}

	func accelerate(by: Vector3) -> void:
		acceleration += by
{% endif %}
{% if "accelerate_angular" in uses %}

	func accelerate_angular(by: Vector3) -> void:
		angular_acceleration += by
{% endif %}
{% if "add_force" in uses %}

	func add_force(force: Vector3) -> void:
		acceleration += force / mass
{% endif %}
{% if "add_torque" in uses %}

	func add_torque(by: Vector3) -> void:
		{{ "torque += by" if holds else "angular_acceleration += by / inertia" }}
{% endif %}
{% if drives %}

	func drive(spring: float, damper: float, limit: float) -> void:
		linear_drive = Vector3(spring, damper, limit)

	func drive_angular(spring: float, damper: float, limit: float) -> void:
		angular_drive = Vector3(spring, damper, limit)
{% endif %}
{% if throws_step %}


class LawThrown extends LawPose:
	var velocity: Vector3
	var angular_velocity: Vector3
	var target_position: Vector3
	var target_rotation: Quaternion
{% endif %}
