extends Node
## The client half of emotes, autoloaded as /root/Emotes. Its @rpc methods are the server's.

signal names_changed
signal performed(character_id: int, emote: String)

## Empty until the server says that it has emotes.
var names: Array[String] = []


func _ready() -> void:
	Waystone.joined.connect(func(_info: Dictionary) -> void: subscribe.rpc_id(1))


func perform(emote: String) -> void:
	if Waystone.is_playing():
		play.rpc_id(1, emote)


@rpc("any_peer", "call_remote", "reliable")
func subscribe() -> void:
	pass


@rpc("any_peer", "call_remote", "reliable")
func play(_emote: String) -> void:
	pass


@rpc("authority", "call_remote", "reliable")
func offered(emotes: Array) -> void:
	names.assign(emotes)
	names_changed.emit()


@rpc("authority", "call_remote", "reliable")
func played(character_id: int, emote: String) -> void:
	performed.emit(character_id, emote)
