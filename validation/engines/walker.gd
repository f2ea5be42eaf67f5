# The usual script of a CharacterBody2D, with its input and its numbers handed in.
extends CharacterBody2D

var speed: float
var jump_speed: float
var gravity: float
var microseconds: int  # that the last move_and_slide took


func configure(values: Dictionary) -> void:
	var pixels: float = values.pixels_per_metre
	speed = values.speed * pixels
	jump_speed = values.jump_speed * pixels
	gravity = values.gravity * pixels
	floor_max_angle = deg_to_rad(values.floor_max_angle)
	floor_snap_length = values.floor_snap_length * pixels
	floor_constant_speed = values.floor_constant_speed
	floor_stop_on_slope = values.floor_stop_on_slope
	floor_block_on_wall = values.floor_block_on_wall
	slide_on_ceiling = values.slide_on_ceiling
	safe_margin = values.safe_margin
	var collider := CollisionShape2D.new()
	collider.shape = CapsuleShape2D.new()
	collider.shape.radius = values.width * pixels / 2
	collider.shape.height = values.height * pixels
	add_child(collider)


func advance(delta: float, move: float, _jump: bool, jump_pressed: bool) -> void:
	if not is_on_floor():
		velocity.y += gravity * delta
	elif jump_pressed:
		velocity.y = -jump_speed
	velocity.x = move * speed if move else move_toward(velocity.x, 0, speed)
	var began := Time.get_ticks_usec()
	move_and_slide()
	microseconds = Time.get_ticks_usec() - began
