"""2D characters on Godot's `move_and_slide`."""
