# Gives each exported script its own target, moves those along recorded poses, and saves what the
# scripts made of them. The cases are in cases.json.
extends Node

const Logging := preload("res://logger.gd")

var cases: Array = JSON.parse_string(FileAccess.get_file_as_string("res://cases.json"))
var tick := 0


func _ready() -> void:
	process_priority = 1000
	for i in cases.size():
		var case: Dictionary = cases[i]
		case.poses = FileAccess.get_file_as_bytes("res://%s" % case.poses).to_float32_array()
		case.target = Node3D.new()
		case.node = load("res://script%d.gd" % i).new()
		case.node.target = case.target
		case.seen = FileAccess.open("res://seen%d.bin" % i, FileAccess.WRITE)
		var holder: Node = self
		if case.rig:
			holder = _add_rig(case.rig, Vector3(case.riding[0], case.riding[1], case.riding[2]))
			case.node.rig = holder
		holder.add_child(case.target)
		add_child(case.node)
		if case.node is RigidBody3D:
			case.node.collision_layer = 0
			case.node.collision_mask = 0
			_add_logger(i, case)


func _add_rig(kind: String, velocity: Vector3) -> PhysicsBody3D:
	var rig: PhysicsBody3D = ClassDB.instantiate(kind)
	if rig is RigidBody3D:
		rig.gravity_scale = 0.0
		rig.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
		rig.can_sleep = false
		rig.linear_velocity = velocity
	else:
		rig.motion_mode = CharacterBody3D.MOTION_MODE_FLOATING
		rig.velocity = velocity
	add_child(rig)
	return rig


func _add_logger(index: int, case: Dictionary) -> void:
	var logger := Logging.new()
	logger.hand = case.node
	logger.target = case.target
	logger.rig = case.node.rig
	logger.file_name = "res://log%d" % index
	add_child(logger)


func _physics_process(_dt: float) -> void:
	for case: Dictionary in cases:
		var p: PackedFloat32Array = case.poses.slice(7 * tick, 7 * tick + 7)
		if p.size() == 7:
			var turn := Quaternion(p[3], p[4], p[5], p[6])
			case.target.transform = Transform3D(turn, Vector3(p[0], p[1], p[2]))
		if case.rig == "CharacterBody3D":
			case.node.rig.move_and_slide()
	tick += 1


# A filter's pose, or the velocity of a throw.
func _process(_dt: float) -> void:
	for case: Dictionary in cases if tick else []:
		var at: Vector3 = case.node.throw_velocity if "thrown" in case.node else case.node.position
		var turn: Quaternion = case.node.quaternion
		for value: float in [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w]:
			case.seen.store_float(value)
