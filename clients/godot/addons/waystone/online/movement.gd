extends RefCounted
## Runs the predictor and the view of others on the engine's clock, for the nodes that show them.

signal packet_ready(bytes: PackedByteArray)
## Everyone has been moved for this frame.
signal advanced

const Units := preload("../sim/units.gd")
const Rule := preload("../sim/rule.gd")
const Controls := preload("../sim/controls.gd")
const Snapshot := preload("../sim/snapshot.gd")
const Predictor := preload("../sim/predictor.gd")
const View := preload("../sim/view.gd")
const Roster := preload("../sim/roster.gd")

## Both are null while out of the world.
var predictor: Predictor
var view: View
var roster := Roster.new()

var _held := Controls.new()
var _own_step: Callable
var _own_displace: Callable
var _last_frame := 0


## Converts a velocity in units a step to metres a second.
static func velocity_of(units: Vector3i) -> Vector3:
	return Units.metres(units) * Units.STEPS_PER_SECOND


func start(map: WaystoneMap, constants: Dictionary) -> void:
	predictor = Predictor.new(Rule.new(map._world, constants))
	view = View.new(map._world, constants)
	hand_over(_own_step, _own_displace)


func stop() -> void:
	predictor = null
	view = null
	roster.clear()


func has_body() -> bool:
	return predictor != null and predictor.server != null


## Leaves the local player to a body with physics of its own, which calls run. Empty callables
## take it back.
func hand_over(own_step: Callable, own_displace: Callable) -> void:
	_own_step = own_step
	_own_displace = own_displace
	if predictor != null:
		predictor.own_step = own_step
		predictor.own_displace = own_displace


func steer(axes: Vector2, yaw: float, jump: bool, sprint: bool) -> void:
	var pushed := axes.limit_length() * Controls.FULL_AXIS if axes.is_finite() else Vector2.ZERO
	_held.right = roundi(pushed.x)
	_held.forward = -roundi(pushed.y)
	_held.yaw = Units.from_radians(yaw) if is_finite(yaw) else _held.yaw
	_held.jump = jump
	_held.sprint = sprint


func receive(bytes: PackedByteArray) -> void:
	var snapshot := Snapshot.new()
	# On ENet, a snapshot can overtake the welcome.
	if predictor != null and snapshot.read(bytes) and predictor.receive(snapshot):
		view.receive(snapshot)


## Reads the real clock: a frame's delta is smoothed, capped and scaled by Engine.time_scale.
func frame(correcting: bool) -> void:
	var now := Time.get_ticks_usec() * 1000
	var elapsed := now - _last_frame
	_last_frame = now
	if predictor != null:
		predictor.policy = _policy(correcting)
		view.frame(elapsed)
		if _own_step.is_valid():
			predictor.frame(0, _held)  # Latches a tap that ends before the next physics tick.
		else:
			run(elapsed)
	advanced.emit()


func run(elapsed: int) -> void:
	predictor.frame(elapsed, _held)
	var packet := predictor.packet()
	if not packet.is_empty():
		packet_ready.emit(packet)


func stats() -> Dictionary:
	return {
		"policy": str(Predictor.Policy.find_key(predictor.policy)).to_lower(),
		"round_trip": predictor.stats.round_trip / float(Units.SECOND),
		"loss": predictor.stats.loss,
		"corrections": predictor.stats.corrections,
		"gap": predictor.stats.gap,
	}


func _policy(correcting: bool) -> Predictor.Policy:
	if not correcting:
		return Predictor.Policy.OFF
	return Predictor.Policy.DEADZONE if _own_step.is_valid() else Predictor.Policy.REPLAY
