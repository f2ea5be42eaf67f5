func _rig_position() -> Vector3:
	return rig.global_position if rig != null else Vector3.ZERO


func _rig_velocity() -> Vector3:
	if rig is CharacterBody3D:
		return (rig as CharacterBody3D).get_real_velocity()
	return (rig as RigidBody3D).linear_velocity if rig is RigidBody3D else Vector3.ZERO
