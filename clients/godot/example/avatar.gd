extends Node3D
## A capsule with a name tag. WaystoneOthers calls set_player on the ones that it makes.

@onready var _body: MeshInstance3D = $Body
@onready var _tag: Label3D = $Tag
@onready var _emote: Label3D = $Emote
@onready var _emote_timer: Timer = $EmoteTimer


func set_player(player: Dictionary) -> void:
	var paint := StandardMaterial3D.new()
	paint.albedo_color = player["color"]
	_body.material_override = paint
	_tag.text = player["name"]


func show_emote(emote: String) -> void:
	_emote.text = "* %s *" % emote
	_emote.show()
	_emote_timer.start()
