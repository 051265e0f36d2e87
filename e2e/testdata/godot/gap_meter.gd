extends Node
## Notes the distance between the player and the server at every physics tick.

var _gaps: Array[float] = []


func _physics_process(_delta: float) -> void:
	var stats := Waystone.stats()
	if not stats.is_empty():
		_gaps.append(stats["gap"])


## Returns the mean, the largest and the last gap since the previous call.
func take() -> Vector3:
	var sum := 0.0
	for gap in _gaps:
		sum += gap
	var taken := Vector3(sum / _gaps.size(), _gaps.max(), _gaps.back())
	_gaps.clear()
	return taken
