func _set_up_body() -> void:
{% if holds %}
	var size := Vector3(holds_width, holds_height, holds_depth)
	var given := Vector3(holds_inertia_x, holds_inertia_y, holds_inertia_z)
	var moments := holds_mass / 12.0 * (size.length_squared() * Vector3.ONE - size * size)
	for axis: int in 3:
		if given[axis] > 0.0:
			moments[axis] = given[axis]
	mass = holds_mass
	inertia = moments
	center_of_mass = Vector3(holds_centre_x, holds_centre_y, holds_centre_z)
{% else %}
	var size := {{ cube.width }} * Vector3.ONE
	mass = law_mass
	inertia = law_inertia * Vector3.ONE
	center_of_mass = Vector3.ZERO
{% endif %}
	hand.mass = mass
	hand.inertia = (inertia.x + inertia.y + inertia.z) / 3.0
	continuous_cd = continuous_collision
	if physics_material_override == null:
		physics_material_override = PhysicsMaterial.new()
		physics_material_override.friction = {{ "holds_friction" if holds else cube.friction }}
	if get_shape_owners().is_empty():
		var box := BoxShape3D.new()
		box.size = size
		var collider := CollisionShape3D.new()
		collider.shape = box
		collider.position = center_of_mass
		add_child(collider)


# In the world's axes.
func _inverse_inertia() -> Basis:
	var axes := Basis(hand.rotation)
	return axes * Basis.from_scale(inertia.inverse()) * axes.transposed()
{% if drives %}


# Godot has no joint that drives as PhysX's does, so its six rows are solved here. Three pull the
# grip, and three turn the body about the target's axes.
func _make_joint(moving: Vector3, spin: Vector3, dt: float) -> LawJoint:
	var joint := LawJoint.new(moving, spin, 1.0 / mass, _inverse_inertia(), dt)
{% if accelerates %}
	joint.is_acceleration = acceleration_drive
{% endif %}
	var arm := -(hand.rotation * center_of_mass)
	for axis: Vector3 in [Vector3.RIGHT, Vector3.UP, Vector3.BACK]:
		joint.add(axis, arm.cross(axis), hand.error.dot(axis), hand.linear_drive, hand.mass)
	var turn := hand.target_rotation * hand.rotation.inverse()
	var half := Vector3(turn.x, turn.y, turn.z) * (-1.0 if turn.w < 0.0 else 1.0)
	var axes := Basis(hand.target_rotation)
	for axis: Vector3 in [axes.x, axes.y, axes.z]:
		var lever := absf(turn.w) * axis + axis.cross(half)
		joint.add(Vector3.ZERO, lever, 2.0 * half.dot(axis), hand.angular_drive, hand.inertia)
	return joint


class LawRow:
	var direction: Vector3
	var lever: Vector3
	var response: float
	var pull: float
	var firmness: float
	var most: float
	var impulse: float = 0.0


class LawJoint:
	var velocity: Vector3
	var spin: Vector3
	var is_acceleration: bool = false
	var _inverse_mass: float
	var _inverse_inertia: Basis
	var _dt: float
	var _rows: Array[LawRow] = []

	func _init(
		moving: Vector3, turning: Vector3, per_mass: float, per_inertia: Basis, dt: float
	) -> void:
		velocity = moving
		spin = turning
		_inverse_mass = per_mass
		_inverse_inertia = per_inertia
		_dt = dt

	# `gains` are the spring, the damper and the limit. In an acceleration drive the law has
	# multiplied the first two by `weight`, and the row's own weight takes its place.
	func add(direction: Vector3, lever: Vector3, error: float, gains: Vector3, weight: float) -> void:
		var row := LawRow.new()
		row.direction = direction
		row.lever = lever
		row.response = _inverse_mass * direction.length_squared() + lever.dot(_inverse_inertia * lever)
		var step := _dt / (weight * row.response) if is_acceleration else _dt
		row.pull = step * gains.x * error
		row.firmness = step * (gains.y + _dt * gains.x)
		row.most = _dt * gains.z
		_rows.append(row)

	func relax() -> void:
		for row: LawRow in _rows:
			var speed := velocity.dot(row.direction) + spin.dot(row.lever) - row.response * row.impulse
			var wanted := (row.pull - row.firmness * speed) / (1.0 + row.firmness * row.response)
			var added := clampf(wanted, -row.most, row.most) - row.impulse
			row.impulse += added
			velocity += added * _inverse_mass * row.direction
			spin += added * (_inverse_inertia * row.lever)
{% endif %}
