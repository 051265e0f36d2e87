package move

import "waystone/internal/sim/world"

// Free reports whether a body fits at p: on the map, not under the ground and not in a solid.
func (r *Rule) Free(p world.Point) bool {
	if !r.World.Terrain.Contains(p.X, p.Z) || p.Y > world.Limit {
		return false
	}
	there := r.roomAt(p.X, p.Y, p.Z)
	return p.Y >= there.floor.Height && !r.cramped(&there, p.Y)
}

// Floor returns what a body at p would land on or step onto. Off the map, that is the nearest edge.
func (r *Rule) Floor(p world.Point) world.Surface {
	if !r.World.Terrain.Contains(p.X, p.Z) {
		return r.World.Terrain.Ground(p.X, p.Z)
	}
	return r.roomAt(p.X, p.Y, p.Z).floor
}

// Place returns a still body at p if p is Free, and otherwise on the nearest footing within a few
// metres. Failing that, or for a point off the map, it uses the first spawn point.
func (r *Rule) Place(p world.Point, yaw uint16) Body {
	if !r.Free(p) {
		p = r.rescue(p)
	}
	floor := r.Floor(p)
	return Body{Point: p, Yaw: yaw, OnGround: p.Y == floor.Height && !floor.SteeperThan(r.MaxSlope)}
}

// Spawn returns a body at the nth spawn point, counting round and round.
func (r *Rule) Spawn(n uint64) Body {
	spawn := r.World.Spawns[n%uint64(len(r.World.Spawns))]
	return r.Place(spawn.Point, spawn.Yaw)
}

func (r *Rule) rescue(p world.Point) world.Point {
	spawn := r.World.Spawns[0].Point
	for _, centre := range []world.Point{p, spawn} {
		if spot, found := r.footingNear(centre); found {
			return spot
		}
	}
	spawn.Y = r.roomAt(spawn.X, sky, spawn.Z).floor.Height // on top of everything
	return spawn
}

// footingNear searches widening rings around centre.
func (r *Rule) footingNear(centre world.Point) (world.Point, bool) {
	const reach, spacing, spokes = 8 * world.Metre, world.Metre / 4, 16
	if !r.World.Terrain.Contains(centre.X, centre.Z) {
		return centre, false
	}
	for radius := 0; radius <= reach; radius += spacing {
		for spoke := range spokes {
			yaw := uint16(spoke * world.Turn / spokes)
			spot := centre
			spot.X += radius * world.Sin(yaw) / world.One
			spot.Z += radius * world.Cos(yaw) / world.One
			spot.Y = max(spot.Y, r.World.Terrain.Ground(spot.X, spot.Z).Height)
			floor := r.Floor(spot)
			spot.Y = floor.Height
			if r.Free(spot) && !floor.SteeperThan(r.MaxSlope) {
				return spot, true
			}
		}
	}
	return centre, false
}

// Displace moves b by an offset of up to 100 m on each axis, as far as walls, floors and ceilings
// allow. Its speed is kept.
func (r *Rule) Displace(b *Body, by world.Point) {
	bounded := func(length int) int { return max(-100*world.Metre, min(length, 100*world.Metre)) }
	there := r.roomAt(b.X, b.Y, b.Z)
	y := max(there.floor.Height, min(b.Y+bounded(by.Y), there.ceiling-r.Height))
	b.Y, b.OnGround = y, b.OnGround && y == there.floor.Height
	vx, vz := b.VX, b.VZ
	r.Travel(b, bounded(by.X), bounded(by.Z))
	b.VX, b.VZ = vx, vz
}
