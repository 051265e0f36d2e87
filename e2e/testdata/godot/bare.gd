extends SceneTree
## A client with no addon: it presents a ticket, and prints what the server calls until the kick.
## Its arguments are the ticket, and then a WebSocket URL or an ENet host and port.


class Net:
	extends Node

	var _snapshots := 0

	@rpc("any_peer", "reliable")
	func auth(_token: String) -> void:
		pass

	@rpc("any_peer", "unreliable")
	func input(_bytes: PackedByteArray) -> void:
		pass

	@rpc("any_peer", "reliable")
	func say(_text: String) -> void:
		pass

	@rpc("reliable")
	func welcome(info: Dictionary) -> void:
		print("welcome ", info["name"])

	@rpc("reliable")
	func roster(bytes: PackedByteArray) -> void:
		print("roster ", bytes.slice(16, 16 + bytes[15]).get_string_from_utf8())

	## Sends ten steps forward until the server has run them, then speaks.
	@rpc("unreliable")
	func snapshot(bytes: PackedByteArray) -> void:
		if bytes.decode_u32(11) < 10:
			input.rpc_id(1, "0c06000000000000010000000a007f000000".hex_decode())
			return
		_snapshots += 1
		if _snapshots == 1:
			print("snapshot ran ", bytes.decode_u32(11))
			say.rpc_id(1, "Hello from Godot")

	@rpc("reliable")
	func chat(line: Dictionary) -> void:
		print("chat ", line["text"])

	@rpc("reliable")
	func notice(info: Dictionary) -> void:
		print("notice ", info["text"])

	@rpc("reliable")
	func kicked(code: int, reason: String) -> void:
		print("kicked %d %s" % [code, reason])
		get_tree().quit()


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var net := Net.new()
	net.name = "Net"
	root.add_child(net)
	var api := get_multiplayer()
	api.connected_to_server.connect(func() -> void: net.auth.rpc_id(1, arguments[0]))
	if arguments.size() == 2:
		var websocket := WebSocketMultiplayerPeer.new()
		websocket.create_client(arguments[1])
		api.multiplayer_peer = websocket
	else:
		var enet := ENetMultiplayerPeer.new()
		enet.create_client(arguments[1], int(arguments[2]))
		api.multiplayer_peer = enet
