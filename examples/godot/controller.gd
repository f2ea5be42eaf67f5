# Synthetic motion in place of an XRController3D, so that the example needs no headset.
extends Node3D

var time := 0.0


func _ready() -> void:
	place()


func _physics_process(dt: float) -> void:
	place()
	time += dt


func place() -> void:
	position = Vector3(0.0, 1.2, -0.4) + 0.2 * Vector3(wave(0.5), wave(0.37), wave(0.29))
	rotation = 0.6 * Vector3(wave(0.43), wave(0.61), wave(0.33))


func wave(hertz: float) -> float:
	return sin(TAU * hertz * time) + 0.15 * sin(3.7 * TAU * hertz * time)
