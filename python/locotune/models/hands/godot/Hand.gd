{{ header }}
# Attach it to a RigidBody3D that is not a child of the rig, and fill in Target.
# It applies gravity and damping itself, so the project's and the body's own do not count.
{% if rigid %}
# Put the body's origin at the grip, with a scale of 1. A body with no shape gets a box.
{% endif %}
{% if doc %}
#
{% endif %}
{% for line in doc %}
{{ line }}
{% endfor %}
extends RigidBody3D

## The tracked pose to follow, such as an XRController3D.
@export var target: Node3D
## The player's RigidBody3D or CharacterBody3D, if the target rides on one.
@export var rig: PhysicsBody3D

{{ fields }}
{% if filter_step %}
## Run the filter once a display frame, as in a sweep with a frame_rate, and not once a tick.
@export var filter_each_frame: bool = {{ "true" if has_frame_rate else "false" }}
{% endif %}

{% if throws_step %}
## Give this to the object when the hand lets go. It is renewed once a display frame.
var throw_velocity := Vector3.ZERO
var thrown := LawThrown.new()
{% endif %}
var hand := LawHand.new()
{% if filter_step %}
var pose := LawPose.new()
{% endif %}
var _tracked_rotation := Quaternion.IDENTITY
# The part of the hand's motion that the body's own velocities do not hold.
var _hidden_spin := Vector3.ZERO
{% if rigid and drives %}
var _hidden_velocity := Vector3.ZERO
{% endif %}

{{ laws }}


func _ready() -> void:
	process_physics_priority = 100  # after the scripts that move the target
	freeze = false
	can_sleep = false
	gravity_scale = 0.0
	linear_damp_mode = DAMP_MODE_REPLACE
	angular_damp_mode = DAMP_MODE_REPLACE
	linear_damp = 0.0
	angular_damp = 0.0
	physics_interpolation_mode = (
		PHYSICS_INTERPOLATION_MODE_ON if interpolation else PHYSICS_INTERPOLATION_MODE_OFF
	)
{% if "touching" in uses %}
	max_contacts_reported = maxi(max_contacts_reported, 1)
{% endif %}
	center_of_mass_mode = CENTER_OF_MASS_MODE_CUSTOM
{% if rigid %}
	_set_up_body()
{% else %}
	center_of_mass = Vector3.ZERO
{% if weighs %}
	mass = law_mass
	inertia = law_inertia * Vector3.ONE
	hand.mass = law_mass
	hand.inertia = law_inertia
{% endif %}
{% endif %}
	_check_rate()


## Puts the hand on its target at the next tick. Call it after a teleport, or when tracking returns.
func restart() -> void:
	hand.first = true
{% if filter_step %}
	pose.first = true
{% endif %}
{% if throws_step %}
	thrown.first = true
{% endif %}
{% for line in restart %}
	{{ line }}
{% endfor %}


func _physics_process(dt: float) -> void:
	if target == null:
		return
	var body := PhysicsServer3D.body_get_direct_state(get_rid())
	# The law works in positions from the rig. With feed_forward, it does so in velocities too.
	var riding := _rig_velocity()
	var carried := riding if feed_forward else Vector3.ZERO
	var origin := _rig_position()
	if rig is CharacterBody3D:
		origin -= dt * riding  # it has already made this tick's move
	if hand.first:
		_start(body, origin, riding)

	hand.dt = dt
	hand.position = body.transform.origin - origin
	hand.rotation = _continued(hand.rotation, body.transform.basis)
	hand.velocity = body.linear_velocity{{ " + _hidden_velocity" if rigid and drives }} - carried
	hand.angular_velocity = body.angular_velocity + _hidden_spin
{% if filter_step %}
	if pose.first or not filter_each_frame:
		_run_filter(dt)
	hand.target_position = pose.position
	hand.target_rotation = pose.rotation
{% else %}
	hand.target_position = target.global_position - _rig_position()
	hand.target_rotation = _target_rotation()
{% endif %}
{% if "touching" in uses %}
	hand.touching = body.get_contact_count() > 0
{% endif %}
{% if "position" in sets or "rotation" in sets %}
	var before := Transform3D(hand.rotation, hand.position)
{% endif %}
	hand.clear()

	{{ step }}()

	hand.first = false
{% if "position" in sets or "rotation" in sets %}
	if Transform3D(hand.rotation, hand.position) != before:
		body.transform = Transform3D(hand.rotation, hand.position + origin)
{% endif %}
	_finish_tick(body, carried, dt)


func _start(body: PhysicsDirectBodyState3D, origin: Vector3, riding: Vector3) -> void:
	var place := target.global_position - _rig_position() + origin
	hand.rotation = _target_rotation()
	global_transform = Transform3D(hand.rotation, place)
	force_update_transform()
	body.transform = global_transform  # physics on a thread of its own would hear of it too late
	reset_physics_interpolation()
	body.linear_velocity = riding
	body.angular_velocity = Vector3.ZERO
	_hidden_spin = Vector3.ZERO
{% if rigid and drives %}
	_hidden_velocity = Vector3.ZERO
{% endif %}


# Gravity, damping and the cap on spin, as they were in tuning. Godot then moves and collides.
func _finish_tick(body: PhysicsDirectBodyState3D, carried: Vector3, dt: float) -> void:
	var push := dt * (hand.acceleration + gravity * Vector3.DOWN)
{% if holds %}
	var twist := dt * (hand.angular_acceleration + _inverse_inertia() * hand.torque)
{% else %}
	var twist := dt * hand.angular_acceleration
{% endif %}
{% if model.engine == "godot" %}
	var moving := (hand.velocity + carried) * maxf(1.0 - dt * linear_damping, 0.0) + push
	var spin := hand.angular_velocity * maxf(1.0 - dt * angular_damping, 0.0) + twist
{% else %}
	var moving := (hand.velocity + carried + push) * maxf(1.0 - dt * linear_damping, 0.0)
	var spin := (hand.angular_velocity + twist) * maxf(1.0 - dt * angular_damping, 0.0)
{% endif %}
	spin = spin.limit_length(max_angular_velocity)
{% if rigid and drives %}

	# As in PhysX, the body moves by the result of these passes, and keeps that of one more.
	var joint := _make_joint(moving - carried, spin, dt)
	for _pass: int in solver_iterations:
		joint.relax()
	body.linear_velocity = joint.velocity + carried
	_turn(body, joint.spin, dt)
	joint.relax()
	_hidden_velocity = joint.velocity + carried - body.linear_velocity
	_hidden_spin = joint.spin - body.angular_velocity
{% else %}
{% if drives %}
	moving += _driven(hand.linear_drive / hand.mass, hand.error, moving - carried, dt)
	spin += _driven(hand.angular_drive / hand.inertia, hand.rotation_error, spin, dt)
{% endif %}
	body.linear_velocity = moving
	_turn(body, spin, dt)
{% endif %}


# Jolt caps a body's spin, at 47 rad/s by default. The rest of a faster turn is made here.
func _turn(body: PhysicsDirectBodyState3D, spin: Vector3, dt: float) -> void:
	body.angular_velocity = spin
	_hidden_spin = spin - body.angular_velocity
	if _hidden_spin.length() > 1e-4 and _hidden_spin.is_finite():
		var now := body.transform
		var turned := now.basis.rotated(_hidden_spin.normalized(), dt * _hidden_spin.length())
		body.transform = Transform3D(turned, now * center_of_mass - turned * center_of_mass)
{% if drives and not rigid %}


# What a joint's implicit drive adds to a velocity. `gains` are its spring, damper and limit.
static func _driven(gains: Vector3, error: Vector3, moving: Vector3, dt: float) -> Vector3:
	var firmness := dt * (gains.y + dt * gains.x)
	var added := (dt * gains.x * error - firmness * moving) / (1.0 + firmness)
	return added.clampf(-dt * gains.z, dt * gains.z)
{% endif %}
{% if filter_step or throws_step %}


func _process(dt: float) -> void:
	if target == null or dt <= 0.0:
		return
{% if filter_step %}
	if filter_each_frame:
		_run_filter(dt)
{% endif %}
{% if throws_step %}
	if not hand.first:
		_estimate_throw(dt)
{% endif %}
{% endif %}
{% if filter_step %}


func _run_filter(dt: float) -> void:
	pose.dt = dt
	pose.position = target.global_position - _rig_position()
	pose.rotation = _target_rotation()
	{{ filter_step }}()
	pose.first = false
{% endif %}
{% if throws_step %}


func _estimate_throw(dt: float) -> void:
	# The node is a tick behind its body, unless it is interpolated.
	var body := PhysicsServer3D.body_get_direct_state(get_rid())
	var drawn := get_global_transform_interpolated() if interpolation else body.transform
	thrown.dt = dt
	thrown.position = drawn * center_of_mass - _rig_position()
	thrown.rotation = _continued(hand.rotation, drawn.basis)
	thrown.velocity = body.linear_velocity{{ " + _hidden_velocity" if rigid and drives }} - _rig_velocity()
	thrown.angular_velocity = body.angular_velocity + _hidden_spin
	thrown.target_position = target.global_transform * center_of_mass - _rig_position()
	thrown.target_rotation = _target_rotation()
	{{ throws_step }}()
	thrown.first = false
	throw_velocity = thrown.velocity + _rig_velocity()
{% endif %}
{% if rigid %}


{% include "Load.gd" %}
{% endif %}


func _target_rotation() -> Quaternion:
	_tracked_rotation = _continued(_tracked_rotation, target.global_basis)
	return _tracked_rotation


{% include "Rig.gd" %}


{% include "CheckRate.gd" %}


{% include "LawPose.gd" %}


{% include "LawHand.gd" %}
