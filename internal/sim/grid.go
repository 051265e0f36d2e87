package sim

const (
	gridSteps = 6 // how often the grid is rebuilt
	gridSide  = 64
	cellSide  = 16 // metres
)

// grid sorts players by cell, so that each row of a search is one run of memory. It repeats every
// kilometre, which makes it fit any map; players from other repeats fail the distance test.
type grid struct {
	stale   bool
	starts  [gridSide*gridSide + 1]uint16 // where each cell begins in members
	members []member
}

type member struct {
	x, z float32
	slot uint16
}

// candidate is a player near an observer.
type candidate struct {
	distance float32 // squared
	slot     uint16
}

// line returns the row or column of a coordinate, before wrapping.
func line(metres float32) uint { return uint(metres*(1.0/cellSide) + 1<<13) }

func (s *spot) cell() uint { return line(s.z)%gridSide*gridSide + line(s.x)%gridSide }

func (e *Engine) rebuildGrid() {
	g := &e.grid
	clear(g.starts[:])
	for _, p := range e.players {
		g.starts[e.locate(p).cell()]++
	}
	total := uint16(0)
	for cell, count := range &g.starts {
		total += count
		g.starts[cell] = total
	}
	for _, p := range e.players {
		s := &e.spots[p.slot]
		start := &g.starts[s.cell()]
		*start--
		g.members[*start] = member{s.x, s.z, p.slot}
	}
	g.stale = false
}

// within returns the players up to radius metres from centre, using the space of found.
func (g *grid) within(found []candidate, centre spot, radius float32) []candidate {
	n := 0
	west, east := line(centre.x-radius)%gridSide, line(centre.x+radius)%gridSide
	for row := line(centre.z - radius); row <= line(centre.z+radius); row++ {
		starts := g.starts[row%gridSide*gridSide:]
		from := starts[west]
		if east < west {
			n += gather(found[n:], g.members[from:starts[gridSide]], centre, radius)
			from = starts[0]
		}
		n += gather(found[n:], g.members[from:starts[east+1]], centre, radius)
	}
	return found[:n]
}

func gather(found []candidate, members []member, centre spot, radius float32) (n int) {
	for _, m := range members {
		distance := squared(m.x-centre.x, m.z-centre.z)
		found[n] = candidate{distance, m.slot} // Written either way, which spares a branch.
		if distance <= radius*radius {
			n++
		}
	}
	return n
}

// squared converts each product to forbid a fused multiply-add, so every CPU picks the same players.
func squared(dx, dz float32) float32 { return float32(dx*dx) + float32(dz*dz) }
