{{ header }}
# Attach it to a CharacterBody2D. The law is in metres with y up; `advance` converts.
{% if doc %}
#
{% endif %}
{% for line in doc %}
{{ line }}
{% endfor %}
extends CharacterBody2D


## What the law reads, and the velocity that it sets.
class LawBody:
	var dt: float
	var move: float
	var jump: bool
	var jump_pressed: bool
	var on_floor: bool
	var on_wall: bool
	var on_ceiling: bool
	var floor_normal: Vector2
	var wall_normal: Vector2
	var velocity: Vector2


const _FLIP := Vector2(1, -1)

@export var left_action := &"ui_left"
@export var right_action := &"ui_right"
@export var jump_action := &"ui_accept"

{{ fields }}

var body := LawBody.new()
var _started := false


func _ready() -> void:
	_check_rate()
	_check_shape()
	motion_mode = MOTION_MODE_GROUNDED
	up_direction = Vector2.UP
	max_slides = 4
	floor_max_angle = deg_to_rad({{ n.floor_max_angle }})
{% for name in copied %}
	{{ name }} = {{ n[name] }}
{% endfor %}


func _physics_process(delta: float) -> void:
	advance(
		delta,
		Input.get_axis(left_action, right_action),
		Input.is_action_pressed(jump_action),
		Input.is_action_just_pressed(jump_action),
	)


## One physics step. To drive the body from elsewhere, turn its physics processing off and call this.
func advance(delta: float, stick: float, held: bool, pressed: bool) -> void:
	if not _started:
		_start()
	body.dt = delta
	body.move = stick
	body.jump = held
	body.jump_pressed = pressed
	body.on_floor = is_on_floor()
	body.on_wall = is_on_wall()
	body.on_ceiling = is_on_ceiling()
	body.floor_normal = get_floor_normal() * _FLIP
	body.wall_normal = get_wall_normal() * _FLIP
	body.velocity = velocity * _FLIP / {{ n.pixels_per_metre }}
	{{ step }}()
	velocity = body.velocity * _FLIP * {{ n.pixels_per_metre }}
	move_and_slide()


{{ laws }}


## A body that starts on a floor can jump at once.
func _start() -> void:
	_started = true
	floor_snap_length = 0.0
	if velocity.y >= 0.0:
		apply_floor_snap()
	floor_snap_length = {{ n.floor_snap_length }} * {{ n.pixels_per_metre }}


## A body with no shape gets the capsule that it was tuned with.
func _check_shape() -> void:
	var capsule := CapsuleShape2D.new()
	capsule.radius = {{ n.width }} * {{ n.pixels_per_metre }} / 2
	capsule.height = {{ n.height }} * {{ n.pixels_per_metre }}
	if get_shape_owners().is_empty():
		var collider := CollisionShape2D.new()
		collider.shape = capsule
		add_child(collider)
		return
	for child in get_children():
		if child is CollisionShape2D and child.shape is CapsuleShape2D:
			if child.shape.get_rect().is_equal_approx(capsule.get_rect()):
				return
	push_warning("%s was tuned with a capsule of %s px." % [name, capsule.get_rect().size])


{% include "CheckRate.gd" %}
