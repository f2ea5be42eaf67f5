{{ opening }}
# Attach it to the node that shows the filtered pose, and fill in Target. It runs once a display
# frame, so that rate is the display's.
{% if doc %}
#
{% endif %}
{% for line in doc %}
{{ line }}
{% endfor %}
extends Node3D

## The tracked pose to follow. It must be another node than this.
@export var target: Node3D
## The rig that the target rides on, if any. The rig's own motion is not filtered.
@export var rig: Node3D

{{ fields }}

var pose := LawPose.new()
var _tracked_rotation := Quaternion.IDENTITY

{{ laws }}


func _ready() -> void:
	process_priority = 100  # after the scripts that move the target


## Forgets the past. Call it when tracking returns.
func restart() -> void:
	pose.first = true
{% for line in restart %}
	{{ line }}
{% endfor %}


func _process(dt: float) -> void:
	if target == null or dt <= 0.0:
		return
	var frame := rig.global_transform if rig != null else Transform3D.IDENTITY
	var tracked := frame.affine_inverse() * target.global_transform
	pose.dt = dt
	pose.position = tracked.origin
	_tracked_rotation = _continued(_tracked_rotation, tracked.basis)
	pose.rotation = _tracked_rotation

	{{ step }}()

	pose.first = false
	var own_scale := scale
	global_transform = frame * Transform3D(pose.rotation, pose.position)
	scale = own_scale


{% include "LawPose.gd" %}
