extends Node3D
## Draws the waystones, lit once they are attuned.


func _ready() -> void:
	Waystones.stones_changed.connect(_rebuild)


func _rebuild() -> void:
	for old in get_children():
		old.queue_free()
	for stone in Waystones.stones:
		var paint := StandardMaterial3D.new()
		paint.albedo_color = Color.TURQUOISE if stone["attuned"] else Color.SLATE_GRAY
		var obelisk := PrismMesh.new()
		obelisk.size = Vector3(0.8, 2.4, 0.5)
		obelisk.material = paint
		var drawn := MeshInstance3D.new()
		drawn.mesh = obelisk
		drawn.position = stone["position"] + Vector3.UP * obelisk.size.y / 2
		add_child(drawn)
