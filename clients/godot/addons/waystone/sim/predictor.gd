## Runs the local player ahead of the server, and corrects them when it disagrees. On each frame,
## call receive for each snapshot that has come, then frame, then send packet and draw at drawn.

const Units := preload("units.gd")
const Rule := preload("rule.gd")
const Body := preload("body.gd")
const Controls := preload("controls.gd")
const History := preload("history.gd")
const Snapshot := preload("snapshot.gd")
const Correction := preload("correction.gd")
const Stats := preload("stats.gd")

enum Policy { REPLAY, DEADZONE, OFF }

const _STEPS_PER_PACKET := 2
## A slow frame makes up for this much at most, and a pause for nothing: no fast-forwarding.
const _LONGEST_FRAME := 250 * Units.MILLISECOND
const _PAUSE := 2 * Units.SECOND
## The pace while the server has inputs queued.
const _SLOW_PERCENT := 97

var policy := Policy.REPLAY
## Stand-ins for the rule's step and displace, for a body with physics of its own.
var own_step: Callable
var own_displace: Callable

var rule: Rule
## The newest snapshot. Until there is one, there is no body.
var server: Snapshot
var body := Body.new()
var history := History.new()
var stats := Stats.new()
## From the body to where it is drawn.
var offset: Vector3i

var _from: Vector3i
var _to: Vector3i
var _now := 0
var _heard_at := 0
## Time not yet turned into steps, times the steps in a second.
var _unspent := 0
var _unsent := 0
## What was pressed since the last step.
var _tap := Controls.new()


func _init(movement_rule: Rule) -> void:
	rule = movement_rule


## Lets time pass with the controls held.
func frame(elapsed: int, held: Controls) -> void:
	_now += elapsed
	if server == null or elapsed >= _PAUSE:
		return
	elapsed = mini(elapsed, _LONGEST_FRAME)
	if server.received != server.ran:
		elapsed = elapsed * _SLOW_PERCENT / 100
	_latch(held)
	_unspent += elapsed * Units.STEPS_PER_SECOND
	while _unspent >= Units.SECOND:
		_unspent -= Units.SECOND
		_step(_with_tap(held))


## Returns the payload of an input call every second step, and otherwise nothing.
func packet() -> PackedByteArray:
	if _unsent < _STEPS_PER_PACKET:
		return PackedByteArray()
	_unsent %= _STEPS_PER_PACKET
	return history.packet(server.received)


## Returns a point between the last two steps, so that any frame rate is smooth.
func drawn() -> Vector3:
	return Units.metres(_from).lerp(Units.metres(_to), _unspent / float(Units.SECOND))


## Returns false for a snapshot that is repeated or was overtaken. Ignore its records too.
func receive(snapshot: Snapshot) -> bool:
	if server != null and History.lead(snapshot.step, server.step) <= 0:
		return false
	var restart := (
		server == null
		or History.lead(snapshot.received, history.sequence) > 0
		or History.lead(snapshot.received, snapshot.ran) < 0
	)
	var jumped := restart or snapshot.teleports != server.teleports
	if restart:
		history.sequence = snapshot.received
		snapshot.ran = snapshot.received
	else:
		stats.measure(snapshot, server, history, _now)
	server = snapshot
	_heard_at = _now
	history.acknowledge(snapshot.sequence)

	if jumped:
		_replay()
		_snap()
	elif policy == Policy.REPLAY and not _foresaw_server():
		stats.corrections += 1
		_replay()
		offset = _to - body.at
		if Units.longer_than(offset, Correction.SNAP_BEYOND):
			_snap()
	return true


func _latch(held: Controls) -> void:
	var last := history.at(history.sequence).controls
	_tap.jump = _tap.jump or held.jump and not last.jump
	if held.steers() and not last.steers():
		_tap.steer_like(held)


func _with_tap(held: Controls) -> Controls:
	var controls := held.copy()
	controls.jump = held.jump or _tap.jump
	if _tap.steers() and not held.steers():
		controls.steer_like(_tap)
	_tap = Controls.new()
	return controls


func _step(controls: Controls) -> void:
	var before := body.at
	if own_step.is_valid():
		own_step.call(body, controls)
	else:
		rule.step(body, controls)
	if policy == Policy.DEADZONE and _now - _heard_at <= Correction.SILENCE:
		_tug()
	history.add(controls, body, _now)
	_unsent += 1
	offset = Correction.fade(offset, body.at - before, rule.walk_speed)
	_from = _to
	_to = body.at + offset


func _tug() -> void:
	var by := Correction.pull(rule.space, body, server.body, stats.round_trip)
	if by == Vector3i.ZERO:
		return
	stats.corrections += 1
	if by == Correction.SNAP:
		body = server.body.copy()
		_snap()
	elif own_displace.is_valid():
		own_displace.call(body, by)
	else:
		rule.displace(body, by)


func _foresaw_server() -> bool:
	return history.remembers(server.ran) and history.at(server.ran).body.equals(server.body)


## Takes the server's state and runs the inputs after it, as far as they are remembered.
func _replay() -> void:
	var count := mini(history.since(server.ran), History.SIZE - 1)
	var first := history.sequence - count
	body = server.body.copy()
	history.at(first).body = body.copy()
	for later in count:
		var moment := history.at(first + later + 1)
		rule.step(body, moment.controls)
		moment.body = body.copy()


func _snap() -> void:
	offset = Vector3i.ZERO
	_from = body.at
	_to = body.at
