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
		if file == "plugin.gd":
			_compile_without_editor(FileAccess.get_file_as_string(path))
		elif file.get_extension() in ["gd", "tscn"] and load(path) != null:
			count += 1
	return count


## The editor's classes are out of reach here, so this checks syntax and types but not its calls.
func _compile_without_editor(source: String) -> void:
	var script := GDScript.new()
	source = source.replace("EditorPlugin", "Node").replace("EditorFileDialog", "FileDialog")
	source = RegEx.create_from_string(r"\t(\w+_singleton|\w+_menu_item)\(").sub(source, "\t_editor.$1(", true)
	script.source_code = source.replace("EditorInterface", "_editor") + "\nvar _editor: Object\n"
	script.reload()
