# Logs a body's target and its real state at each physics tick, for `locotune compare` and `fit`.
# Written by locotune {{ version }}.
#
# Attach it to any Node, and fill in one of the two groups in the inspector. The output panel
# shows the log's name.
extends Node

## A number and ".csv" are added, so that no earlier log is lost.
@export var file_name: String = "user://locotune-log"

@export_group("A physics hand")
## A RigidBody3D, or any other node that moves once a physics tick.
@export var hand: Node3D
@export var target: Node3D
## The player's RigidBody3D or CharacterBody3D, if the target rides on one.
@export var rig: PhysicsBody3D

@export_group("Or a 2D character")
@export var character: CharacterBody2D
@export var pixels_per_metre: float = 100.0
@export var left_action: StringName = &"ui_left"
@export var right_action: StringName = &"ui_right"
@export var jump_action: StringName = &"ui_accept"

var log_path: String

var _row: Dictionary = {}
var _file: FileAccess
var _ticks: int = 0


func _ready() -> void:
	process_physics_priority = 32000  # after every script that moves a target
	get_tree().physics_frame.connect(_finish_row)


func _exit_tree() -> void:
	if _file != null:
		_file.flush()


# A row starts with what the tick reads.
func _physics_process(_dt: float) -> void:
	_row = {"time": float(_ticks) / Engine.physics_ticks_per_second}
	if character != null:
		_row["move"] = Input.get_axis(left_action, right_action)
		_row["jump"] = float(
			Input.is_action_pressed(jump_action) or Input.is_action_just_pressed(jump_action)
		)
	elif hand != null and target != null:
		_add("target_position", target.global_position - _rig_position())
		_add_rotation("target_rotation", target)
	else:
		_stop("Nothing to log: fill in one of the logger's two groups.")


# It ends with the state after that tick, which nodes have before the scripts of the next.
func _finish_row() -> void:
	if _row.is_empty():
		return
	if character != null:
		_add_pixels("position", character.global_position)
		_add_pixels("velocity", character.velocity)
	elif hand != null:
		_add("position", hand.global_position - _rig_position())
		_add_rotation("rotation", hand)
		var body := hand as RigidBody3D
		if body != null:
			_add("velocity", body.linear_velocity - _rig_velocity())
			_add("angular_velocity", body.angular_velocity)
		if rig != null:
			_add("rig_velocity", _rig_velocity())
	if _file == null and not _open():
		return
	var cells := PackedStringArray()
	for value: float in _row.values():
		cells.append(String.num(value, 9))
	_file.store_line(",".join(cells))
	_row = {}
	_ticks += 1
	if _ticks % Engine.physics_ticks_per_second == 0:
		_file.flush()  # the editor's Stop button ends the game with no further call


func _add(column: String, value: Vector3) -> void:
	for axis: int in 3:
		_row[column + "_" + "xyz"[axis]] = value[axis]


func _add_rotation(column: String, node: Node3D) -> void:
	var turn := node.global_basis.get_rotation_quaternion()
	_add(column, Vector3(turn.x, turn.y, turn.z))
	_row[column + "_w"] = turn.w


# In metres, with y up.
func _add_pixels(column: String, value: Vector2) -> void:
	_row[column + "_x"] = value.x / pixels_per_metre
	_row[column + "_y"] = -value.y / pixels_per_metre


{% include "Rig.gd" %}


func _open() -> bool:
	var number := 1
	while FileAccess.file_exists("%s-%d.csv" % [file_name, number]):
		number += 1
	log_path = ProjectSettings.globalize_path("%s-%d.csv" % [file_name, number])
	_file = FileAccess.open(log_path, FileAccess.WRITE)
	if _file == null:
		_stop("Cannot write %s: %s." % [log_path, error_string(FileAccess.get_open_error())])
		return false
	_file.store_line("# {{ version_key }} {{ log_version }} engine godot")
	_file.store_line(",".join(PackedStringArray(_row.keys())))
	print("Logging to ", log_path)
	return true


func _stop(reason: String) -> void:
	push_error(reason)
	_row = {}
	set_physics_process(false)
