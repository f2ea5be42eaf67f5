# Presses three exported hands on a floor, and then restarts them far above it.
extends Node

var hands: Array = []
var touched: Array[bool] = []
var tick := 0


func _ready() -> void:
	var ground := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = Vector3(10, 1, 10)
	ground.position.y = -0.5
	ground.add_child(collider)
	add_child(ground)
	for i in 3:
		hands.append(load("res://script%d.gd" % i).new())
		hands[i].target = Node3D.new()
		hands[i].target.position = Vector3(i, 0.3, 0)
		add_child(hands[i].target)
		add_child(hands[i])


func _physics_process(dt: float) -> void:
	tick += 1
	if tick in [10, 150]:
		touched.append(hands[0].touched)
	if tick == 150:
		print("touched ", touched)
		print("resting ", hands.map(func(hand): return hand.position.y))
	if tick == 151:
		print("restarted ", hands.map(func(hand): return hand.position.y))
		quit_when_idle()
	for hand in hands:
		hand.target.position.y = 3.0 if tick >= 150 else maxf(0.3 - 0.5 * tick * dt, -0.1)
		if tick == 150:
			hand.restart()


# With physics on its own thread, Godot 4.6 can hang as it exits if a step's tasks are still queued.
func quit_when_idle() -> void:
	PhysicsServer3D.set_active(false)
	var last_in_queue := WorkerThreadPool.add_task(func(): pass, true)
	WorkerThreadPool.wait_for_task_completion(last_in_queue)
	get_tree().quit()
