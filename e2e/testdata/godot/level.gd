extends Node3D
## A level to export. It prints "ground X Y Z" for points that the engine's own rays find on it.

## The heightmap's turn about Y, in degrees.
@export var turn := 0.0


func _ready() -> void:
	var ground := HeightMapShape3D.new()
	ground.map_width = 21
	ground.map_depth = 13
	var heights := PackedFloat32Array()
	for i in 21 * 13:
		heights.append(sin(i % 21 * 0.4) * cos(floorf(i / 21.0) * 0.7) + i % 21 * 0.1)
	ground.map_data = heights
	_add(StaticBody3D.new(), "Ground", ground, Vector3(100, -3, -50), Vector3(0, turn, 0)).scale *= 2

	var box := BoxShape3D.new()
	box.size = Vector3(4, 1, 2)
	_add(StaticBody3D.new(), "Deck", box, Vector3(95, 6, -55), Vector3(0, 30, 0))
	_add(StaticBody3D.new(), "OnItsSide", box, Vector3(105, 6, -45), Vector3(0, -70, 90)).scale *= 1.5
	_add(StaticBody3D.new(), "Leaning", box, Vector3(0, 0, 0), Vector3(20, 0, 0))
	_add(StaticBody3D.new(), "Boulder", SphereShape3D.new(), Vector3(0, 0, 0))
	_add(AnimatableBody3D.new(), "Lift", box, Vector3(0, 0, 0))
	_add(Area3D.new(), "Trigger", box, Vector3(0, 0, 0))
	_add(StaticBody3D.new(), "Decor", box, Vector3(0, 0, 0)).add_to_group("waystone_ignore")
	_mark("Start", "waystone_spawn", Vector3(95, 6.5, -55))
	_mark("Höhe #1", "waystone_marker_waystone", Vector3(101, 2, -51))


func survey() -> void:
	for i in 900:
		var above := Vector3(88.13 + i % 30 * 0.8, 50, -61.91 + floorf(i / 30.0) * 0.8)
		var ray := PhysicsRayQueryParameters3D.create(above, above + Vector3.DOWN * 100)
		var point: Vector3 = get_world_3d().direct_space_state.intersect_ray(ray)["position"]
		print("ground %f %f %f" % [point.x, point.y, point.z])


func _add(body: Node3D, called: String, shape: Shape3D, at: Vector3, turned := Vector3.ZERO) -> Node3D:
	var collider := CollisionShape3D.new()
	collider.name = "Shape"
	collider.shape = shape
	body.name = called
	body.position = at
	body.rotation_degrees = turned
	body.add_child(collider)
	add_child(body)
	return body


func _mark(called: String, group: String, at: Vector3) -> void:
	var marker := Marker3D.new()
	marker.name = called
	marker.position = at
	marker.rotation_degrees.y = 90
	marker.add_to_group(group)
	add_child(marker)
