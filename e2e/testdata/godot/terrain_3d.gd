extends Node3D
## Stands in for the Terrain3D extension, with the members of version 1.0 that the exporter reads.
## Its height is x / 10 + z / 100, and it has a hole at (2, 2).

var region_size := 64
var vertex_spacing := 2.0
var data := Data.new()


class Data:
	func get_regions_active() -> Array[Region]:
		return [Region.new(Vector2i(0, 0)), Region.new(Vector2i(-1, 0)), Region.new(Vector2i(0, -1))]


class Region:
	var location: Vector2i
	var height_map := Image.create(64, 64, false, Image.FORMAT_RF)
	var control_map: Image

	func _init(at: Vector2i) -> void:
		location = at
		var controls := PackedInt32Array()
		for z in 64:
			for x in 64:
				var spot := (at * 64 + Vector2i(x, z)) * 2
				height_map.set_pixel(x, z, Color(spot.x / 10.0 + spot.y / 100.0, 0, 0))
				controls.append(4 if spot == Vector2i(2, 2) else 1)
		control_map = Image.create_from_data(64, 64, false, Image.FORMAT_RF, controls.to_byte_array())
