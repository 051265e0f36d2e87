extends SceneTree
## The map exporter as a command, for a build script.

const _USAGE := (
	"Usage: godot --headless --script res://addons/waystone/editor/export_map.gd -- SCENE OUTPUT.txt"
)


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() != 2 or not ResourceLoader.exists(arguments[0], "PackedScene"):
		printerr(_USAGE)
		quit(2)
		return
	var scene := (load(arguments[0]) as PackedScene).instantiate()
	scene.process_mode = Node.PROCESS_MODE_DISABLED
	root.add_child(scene)
	await process_frame  # Terrain3D loads its regions on entering the tree.
	var exporter := WaystoneExporter.new()
	var exported := exporter.export_scene(scene, arguments[1])
	print(exporter.report)
	quit(0 if exported else 1)
