package move

import "waystone/internal/sim/world"

const (
	// sky is the ceiling where nothing is overhead.
	sky = 2 * world.Limit
	// creaseSlack is more than rounding can put between two points of one plane.
	creaseSlack = 3
)

// room is what a body finds at one spot.
type room struct {
	floor   world.Surface // the ground, or the highest top that the body could step onto
	ceiling int           // the lowest underside of the other solids
	lowest  *world.Solid  // whose underside that is
	holder  *world.Solid  // whose top the floor is
}

// roomAt describes a spot on the map for a body whose feet are at y.
func (r *Rule) roomAt(x, y, z int) room {
	found := room{floor: r.World.Terrain.Ground(x, z), ceiling: sky}
	for _, solid := range r.World.SolidsNear(x, z) {
		if !solid.Covers(x, z, r.Radius) {
			continue
		}
		top := solid.Surface(x, z, r.Radius)
		if top.Height > y+r.StepHeight {
			if solid.Bottom < found.ceiling {
				found.ceiling, found.lowest = solid.Bottom, solid
			}
		} else if top.Height > found.floor.Height {
			found.floor, found.holder = top, solid
		}
	}
	return found
}

// cramped reports whether a body at height y lacks headroom. A wall is a ceiling too low to fit under.
func (r *Rule) cramped(in *room, y int) bool { return max(y, in.floor.Height)+r.Height > in.ceiling }

// fits reports whether b could move to (x, z), a short way off, and gives the floor there.
func (r *Rule) fits(b *Body, x, z int) (world.Surface, bool) {
	if !r.World.Terrain.Contains(x, z) {
		return world.Surface{}, false
	}
	there := r.roomAt(x, b.Y, z)
	if there.floor.Height > b.Y+r.StepHeight || r.cramped(&there, b.Y) {
		return there.floor, false
	}
	if !there.floor.SteeperThan(r.MaxSlope) {
		return there.floor, true
	}
	// A steep face may be entered only from above. For a walker that means from above the plane
	// underfoot, or walking downhill along the foot of a cliff would be a series of little falls.
	highest := b.Y
	if here, walking := r.footing(b); walking {
		highest = min(highest, b.Y+(here.SlopeX*(x-b.X)+here.SlopeZ*(z-b.Z))/world.SlopeOne) - creaseSlack
	}
	return there.floor, there.floor.Height <= highest
}

// footing returns the floor under b, and whether b is walking on it.
func (r *Rule) footing(b *Body) (world.Surface, bool) {
	floor := r.roomAt(b.X, b.Y, b.Z).floor
	return floor, b.OnGround && !floor.SteeperThan(r.MaxSlope)
}

// obstacle returns the outward normal, of any length, of what keeps b from (x, z), which is next
// to it. Zero means that there is nothing to slide along.
func (r *Rule) obstacle(b *Body, x, z int) (normalX, normalZ int) {
	terrain := &r.World.Terrain
	if x < terrain.OriginX || x > terrain.EndX() {
		return b.X - x, 0
	}
	if z < terrain.OriginZ || z > terrain.EndZ() {
		return 0, b.Z - z
	}
	there := r.roomAt(x, b.Y, z)
	if r.cramped(&there, b.Y) && !there.lowest.Covers(b.X, b.Z, r.Radius) {
		return there.lowest.Side(b.X, b.Z, r.Radius)
	}
	if there.holder != nil && !there.holder.Covers(b.X, b.Z, r.Radius) {
		return there.holder.Side(b.X, b.Z, r.Radius)
	}
	// Two planes meet along a line that is square to the difference of their slopes.
	if here, walking := r.footing(b); walking && there.floor.SteeperThan(r.MaxSlope) {
		return here.SlopeX - there.floor.SlopeX, here.SlopeZ - there.floor.SlopeZ
	}
	return -there.floor.SlopeX, -there.floor.SlopeZ
}
