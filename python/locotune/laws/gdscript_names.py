"""The names that a script for Godot cannot give to anything of its own."""

import re

# GDScript's keywords, and its global functions, which win over a script's of the same name.
_OF_THE_LANGUAGE = """
    and as assert await break breakpoint class class_name const continue elif else enum extends
    false for func if in is match namespace not null or pass preload return self signal static super
    trait true var void when while yield bool float int PI TAU INF NAN AABB RID abs absf absi acos
    acosh angle_difference asin asinh atan atan2 atanh bezier_derivative bezier_interpolate
    bytes_to_var ceil ceilf ceili char clamp clampf clampi convert cos cosh cubic_interpolate
    cubic_interpolate_angle db_to_linear deg_to_rad ease error_string exp floor floorf floori fmod
    fposmod hash inverse_lerp is_equal_approx is_finite is_inf is_instance_of is_instance_valid
    is_nan is_same is_zero_approx len lerp lerp_angle lerpf linear_to_db load log max maxf maxi min
    minf mini move_toward nearest_po2 new ord pingpong posmod pow print print_debug print_rich
    print_stack print_verbose printerr printraw prints printt push_error push_warning rad_to_deg
    rand_from_seed randf randf_range randfn randi randi_range randomize range remap rotate_toward
    round roundf roundi seed sign signf signi sin sinh smoothstep snapped snappedf snappedi sqrt
    step_decimals str str_to_var tan tanh type_convert type_exists type_string typeof var_to_bytes
    var_to_str weakref wrap wrapf wrapi
"""
# What a RigidBody3D or a CharacterBody2D inherits in Godot 4.6, and the classes in capitals.
_INHERITED = """
    CCDIK3D FABRIK3D IP JSON JSONRPC OS UPNP XRVRS add_child add_collision_exception_with
    add_constant_central_force add_constant_force add_constant_torque add_gizmo add_sibling
    add_to_group add_user_signal angular_damp angular_damp_mode angular_velocity apply_central_force
    apply_central_impulse apply_floor_snap apply_force apply_impulse apply_scale apply_torque
    apply_torque_impulse atr atr_n auto_translate_mode axis_lock_angular_x axis_lock_angular_y
    axis_lock_angular_z axis_lock_linear_x axis_lock_linear_y axis_lock_linear_z basis body_entered
    body_exited body_shape_entered body_shape_exited call call_deferred call_deferred_thread_group
    call_thread_safe callv can_auto_translate can_process can_sleep can_translate_messages
    cancel_free center_of_mass center_of_mass_mode child_entered_tree child_exiting_tree
    child_order_changed clear_gizmos clear_subgizmo_selection clip_children collision_layer
    collision_mask collision_priority connect constant_force constant_torque contact_monitor
    continuous_cd create_shape_owner create_tween custom_integrator disable_mode disconnect draw
    duplicate editor_description editor_description_changed editor_state_changed emit_signal
    find_child find_children find_parent floor_block_on_wall floor_constant_speed floor_max_angle
    floor_snap_length floor_stop_on_slope force_update_transform free freeze freeze_mode get
    global_basis global_position global_rotate global_rotation global_rotation_degrees global_scale
    global_skew global_transform global_translate gravity_scale has_connections has_meta has_method
    has_node has_node_and_resource has_signal has_user_signal hidden hide inertia
    input_capture_on_drag input_event input_pickable input_ray_pickable is_able_to_sleep
    is_ancestor_of is_blocking_signals is_class is_connected is_contact_monitor_enabled
    is_displayed_folded is_draw_behind_parent_enabled is_editable_instance
    is_floor_block_on_wall_enabled is_floor_constant_speed_enabled is_floor_stop_on_slope_enabled
    is_freeze_enabled is_greater_than is_in_group is_inside_tree
    is_local_transform_notification_enabled is_lock_rotation_enabled is_multiplayer_authority
    is_node_ready is_on_ceiling is_on_ceiling_only is_on_floor is_on_floor_only is_on_wall
    is_on_wall_only is_part_of_edited_scene is_physics_interpolated
    is_physics_interpolated_and_enabled is_physics_processing is_physics_processing_internal
    is_pickable is_processing is_processing_input is_processing_internal
    is_processing_shortcut_input is_processing_unhandled_input is_processing_unhandled_key_input
    is_queued_for_deletion is_ray_pickable is_scale_disabled is_set_as_top_level
    is_shape_owner_disabled is_shape_owner_one_way_collision_enabled is_sleeping
    is_slide_on_ceiling_enabled is_transform_notification_enabled is_unique_name_in_owner
    is_using_continuous_collision_detection is_using_custom_integrator is_visible is_visible_in_tree
    is_y_sort_enabled is_z_relative item_rect_changed light_mask linear_damp linear_damp_mode
    linear_velocity lock_rotation look_at look_at_from_position make_canvas_position_local
    make_input_local mass material max_contacts_reported max_slides modulate motion_mode
    mouse_entered mouse_exited mouse_shape_entered mouse_shape_exited move_and_collide
    move_and_slide move_child move_local_x move_local_y move_to_front multiplayer name notification
    notify_deferred_thread_group notify_property_list_changed notify_thread_safe orthonormalize
    owner physics_interpolation_mode physics_material_override platform_floor_layers
    platform_on_leave platform_wall_layers position print_orphan_nodes print_tree print_tree_pretty
    process_mode process_physics_priority process_priority process_thread_group
    process_thread_group_order process_thread_messages propagate_call propagate_notification
    property_can_revert property_get_revert property_list_changed quaternion
    queue_accessibility_update queue_free queue_redraw ready remove_child
    remove_collision_exception_with remove_from_group remove_meta remove_shape_owner
    remove_user_signal renamed reparent replace_by replacing_by request_ready
    reset_physics_interpolation rotate rotate_object_local rotate_x rotate_y rotate_z rotation
    rotation_degrees rotation_edit_mode rotation_order rpc rpc_config rpc_id safe_margin scale
    scale_object_local scene_file_path script script_changed self_modulate set shape_find_owner show
    show_behind_parent skew sleeping sleeping_state_changed slide_on_ceiling test_move
    texture_filter texture_repeat to_global to_local to_string top_level tr tr_n transform translate
    translate_object_local tree_entered tree_exited tree_exiting unique_name_in_owner up_direction
    update_configuration_warnings update_gizmos use_parent_material velocity visibility_changed
    visibility_layer visibility_parent visible wall_min_slide_angle y_sort_enabled z_as_relative
    z_index
"""
RESERVED = frozenset((_OF_THE_LANGUAGE + _INHERITED).split())

# Whole families of inherited names.
_FAMILIES = re.compile(
    "(get|set|draw|shape_owner|AUTO_TRANSLATE_MODE|CENTER_OF_MASS_MODE|CLIP_CHILDREN|CONNECT"
    "|DAMP_MODE|DISABLE_MODE|DUPLICATE|FLAG_PROCESS|FREEZE_MODE|INTERNAL_MODE|MOTION_MODE"
    "|NOTIFICATION|PHYSICS_INTERPOLATION|PLATFORM_ON_LEAVE|PROCESS|ROTATION_EDIT_MODE|TEXTURE)_"
)


def is_reserved(name: str) -> bool:
    return name in RESERVED or bool(_FAMILIES.match(name))
