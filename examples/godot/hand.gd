# A physics hand as a game might have it: a spring with gains that were set by eye, on a body with
# Godot's default gravity and damping.
extends RigidBody3D

@export var target: Node3D
@export var frequency := 7.0
@export var damping := 0.8
@export var rotation_frequency := 11.0
@export var rotation_damping := 1.3


func _ready() -> void:
	can_sleep = false
	global_transform = target.global_transform


func _physics_process(dt: float) -> void:
	var error := target.global_position - global_position
	apply_central_force(mass * spring(error, linear_velocity, frequency, damping, dt))

	var turn := (target.global_basis * global_basis.inverse()).get_rotation_quaternion()
	var axis := Vector3(turn.x, turn.y, turn.z) * signf(turn.w)
	var angle := 2.0 * atan2(axis.length(), absf(turn.w))
	var twist := spring(
		axis.normalized() * angle, angular_velocity, rotation_frequency, rotation_damping, dt
	)
	var body := PhysicsServer3D.body_get_direct_state(get_rid())
	if body.inverse_inertia_tensor.determinant() > 0.0:
		apply_torque(body.inverse_inertia_tensor.inverse() * twist)


static func spring(error: Vector3, velocity: Vector3, f: float, d: float, dt: float) -> Vector3:
	var kp := 9.0 * f * f
	var kd := 4.5 * f * d
	return (kp * error - (kd + kp * dt) * velocity) / (1.0 + kd * dt + kp * dt * dt)
