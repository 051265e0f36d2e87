class_name WaystoneReply
extends RefCounted
## The portal's answer to a call.

## Whether the call succeeded.
var ok: bool:
	get:
		return code.is_empty()
## The HTTP status, or 0 if there was no answer.
var status: int
## The JSON body. Whole numbers are ints.
var data := {}
## Why the call failed, for a program: "two_factor_required", "portal_unreachable", ...
var code: String
## Why the call failed, for the player.
var message: String


func _init(http_status: int = 0, error_code: String = "", error_message: String = "") -> void:
	status = http_status
	code = error_code
	message = error_message
