## The movement rule: a body and its controls go in, and the body moves on by one step.

const Units := preload("units.gd")
const World := preload("world.gd")
const Space := preload("space.gd")
const Travel := preload("travel.gd")
const Body := preload("body.gd")
const Controls := preload("controls.gd")

const _FURTHEST_DISPLACEMENT := Vector3i.ONE * 100 * Units.METRE

var space: Space
var walk_speed: int
var sprint_speed: int
var jump_speed: int
var fall_speed: int
var acceleration: int
var air_acceleration: int
var gravity: int


## The constants are the server's, as its welcome names them.
func _init(world: World, constants: Dictionary) -> void:
	space = Space.new(world, constants)
	walk_speed = constants["walk_speed"]
	sprint_speed = constants["sprint_speed"]
	jump_speed = constants["jump_speed"]
	fall_speed = constants["fall_speed"]
	acceleration = constants["acceleration"]
	air_acceleration = constants["air_acceleration"]
	gravity = constants["gravity"]


func step(body: Body, controls: Controls) -> void:
	body.yaw = controls.yaw
	advance(body, wish_of(controls), controls.jump)


func advance(body: Body, wish: Vector2i, jump: bool) -> void:
	steer(body, wish)
	if jump and body.on_ground:
		body.velocity.y = jump_speed
		body.on_ground = false
	Travel.move(space, body, Vector2i(body.velocity.x, body.velocity.z))
	if not body.on_ground:
		_fall(body)


## Returns the velocity along X and Z that the controls ask for.
func wish_of(controls: Controls) -> Vector2i:
	if not controls.steers():
		return Vector2i.ZERO
	var right := controls.right
	var forward := controls.forward
	var speed := sprint_speed if controls.sprint else walk_speed
	var full := Controls.FULL_AXIS * Units.ONE
	if right * right + forward * forward > Controls.FULL_AXIS * Controls.FULL_AXIS:
		full = (Units.length(right * 256, forward * 256) + 1) * (Units.ONE / 256)
	var sine := Units.sine(controls.yaw)
	var cosine := Units.cosine(controls.yaw)
	return Vector2i(
		(right * cosine - forward * sine) * speed / full,
		(-right * sine - forward * cosine) * speed / full
	)


## Turns the horizontal velocity toward the wish, by one step's acceleration at most.
func steer(body: Body, wish: Vector2i) -> void:
	var most := acceleration if body.on_ground else air_acceleration
	var change := Vector3i(wish.x - body.velocity.x, 0, wish.y - body.velocity.z)
	if Units.longer_than(change, most):
		change = Units.share(change, most, Units.length(change.x, change.z))
	body.velocity += change


## Moves a body as far as walls, floors and ceilings allow, and keeps its speed.
func displace(body: Body, by: Vector3i) -> void:
	by = by.clamp(-_FURTHEST_DISPLACEMENT, _FURTHEST_DISPLACEMENT)
	var room := space.room_at(body.at)
	body.at.y = maxi(room.surface.y, mini(body.at.y + by.y, room.ceiling - space.height))
	body.on_ground = body.on_ground and body.at.y == room.surface.y
	var velocity := body.velocity
	Travel.move(space, body, Vector2i(by.x, by.z))
	body.velocity = velocity


func _fall(body: Body) -> void:
	var room := space.room_at(body.at)
	body.velocity.y = maxi(body.velocity.y - gravity, -fall_speed)
	var y := body.at.y + body.velocity.y
	if y + space.height > room.ceiling:
		y = room.ceiling - space.height
		body.velocity.y = 0
	if y > room.surface.y:
		body.at.y = y
	elif space.is_steep(room.surface):
		_slip(body, room.surface)
	else:
		_land(body, room.surface)


## Carries a fall that has met a steep face on down it, no faster than a sprint.
func _slip(body: Body, face: Vector3i) -> void:
	body.velocity.y = maxi(body.velocity.y, -sprint_speed)
	var y := mini(body.at.y + body.velocity.y, face.y)
	var slope := Units.length(face.x, face.z)
	var out := (face.y - y) * Units.SLOPE_ONE / slope + 2
	body.at.y = face.y
	Travel.move(space, body, Vector2i(-face.x * out / slope, -face.z * out / slope))

	var below := space.room_at(body.at).surface
	body.at.y = maxi(y, below.y)
	var wedged := below.y >= face.y or below.x * face.x + below.z * face.z < 0
	if body.at.y == below.y and (wedged or not space.is_steep(below)):
		_land(body, below)


func _land(body: Body, surface: Vector3i) -> void:
	body.at.y = surface.y
	body.velocity.y = 0
	body.on_ground = true
