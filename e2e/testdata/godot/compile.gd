extends SceneTree
## Compiles every script of the addon and the example, and loads every scene.


func _initialize() -> void:
	print("loaded %d files" % (_load_all("res://addons") + _load_all("res://example")))
	quit()


func _load_all(folder: String) -> int:
	var count := 0
	for inner in DirAccess.get_directories_at(folder):
		count += _load_all(folder.path_join(inner))
	for file in DirAccess.get_files_at(folder):
		var path := folder.path_join(file)
		# An export template has no editor classes.
		var loadable := file != "plugin.gd" or ClassDB.class_exists("EditorPlugin")
		if loadable and file.get_extension() in ["gd", "tscn"] and load(path) != null:
			count += 1
	return count
