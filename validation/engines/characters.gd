# Plays the cases of godot_characters.py, each in a world of its own, and writes where bodies go.
extends Node

const PLATFORM_THICKNESS := 8.0

var cases: Array = JSON.parse_string(FileAccess.get_file_as_string("res://cases.json"))
var positions := PackedVector2Array()
var microseconds := PackedInt32Array()
var tick := -1


func _ready() -> void:
	for case: Dictionary in cases:
		var world := SubViewport.new()
		world.disable_3d = true
		add_child(world)
		var level := StaticBody2D.new()
		for outline: Array in case.outlines:
			add_polygon(level, outline, case.hollow)
		for box: Array in case.boxes:
			add_box(level, Rect2(box[0], box[1], 0, 0).expand(Vector2(box[2], box[3])))
		for ends: Array in case.one_way:
			var thin := Rect2(ends[0], ends[2], ends[1] - ends[0], PLATFORM_THICKNESS)
			add_box(level, thin).one_way_collision = true
		world.add_child(level)
		case.bodies = []
		for start: Array in case.starts:
			var body: CharacterBody2D = load(case.script).new()
			if body.has_method("configure"):
				body.configure(case.sets[case.bodies.size()].merged(case.values) if "sets" in case else case.values)
			body.position = Vector2(start[0], start[1])
			body.collision_layer = 0
			world.add_child(body)
			body.set_physics_process(false)
			case.bodies.append(body)


func add_polygon(level: StaticBody2D, outline: Array, hollow: bool) -> void:
	var collider := CollisionPolygon2D.new()
	if hollow:
		collider.build_mode = CollisionPolygon2D.BUILD_SEGMENTS
	collider.polygon = outline.map(func(point: Array) -> Vector2: return Vector2(point[0], point[1]))
	level.add_child(collider)


func add_box(level: StaticBody2D, box: Rect2) -> CollisionShape2D:
	var collider := CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	collider.shape.size = box.size
	collider.position = box.get_center()
	level.add_child(collider)
	return collider


func _physics_process(delta: float) -> void:
	tick += 1
	if tick == 0:
		return  # so that the server has seen the levels
	for case: Dictionary in cases:
		var pad: Array = case.pad[tick - 1]
		for body: CharacterBody2D in case.bodies:
			body.advance(delta, pad[0], pad[1] > 0, pad[2] > 0)
			positions.append(body.position)
			if "sets" in case:
				microseconds.append(body.microseconds)
	if tick == cases[0].pad.size():
		FileAccess.open("res://positions.bin", FileAccess.WRITE).store_buffer(positions.to_byte_array())
		FileAccess.open("res://microseconds.bin", FileAccess.WRITE).store_buffer(microseconds.to_byte_array())
		get_tree().quit()
