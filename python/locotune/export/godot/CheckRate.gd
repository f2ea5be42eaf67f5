func _check_rate() -> void:
	var ticks := Engine.physics_ticks_per_second
	if ticks < 0.99 * {{ lowest_rate }} or ticks > 1.01 * {{ highest_rate }}:
		push_warning("%s was tuned for {{ rates }}, and physics runs at %d Hz." % [name, ticks])
