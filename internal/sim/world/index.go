package world

import "fmt"

const (
	// MaxRadius is the widest body for which SolidsNear misses nothing.
	MaxRadius = Metre

	minTileShift = 13 // tiles are 2.3 m wide or more
	maxTiles     = 512
	maxListings  = 1 << 24
)

// solidIndex lists, for each square tile of the map, the solids that a body in it could touch.
type solidIndex struct {
	shift, columns, rows int
	// Where each tile begins in solids, and where the last ends: a sixth the size of a slice for each.
	starts []uint32
	solids []*Solid
}

func indexSolids(m *Map) (solidIndex, error) {
	terrain := &m.Terrain
	width, depth := terrain.EndX()-terrain.OriginX, terrain.EndZ()-terrain.OriginZ
	shift := minTileShift
	for max(width, depth)>>shift >= maxTiles {
		shift++
	}
	columns, rows := width>>shift+1, depth>>shift+1
	tiles := make([][]*Solid, columns*rows)

	listings := 0
	for i := range m.Solids {
		s := &m.Solids[i]
		halfX, halfZ := s.HalfX+MaxRadius, s.HalfZ+MaxRadius
		// The rounding of sines moves the far end of the longest solid by well under a metre.
		reachX := (halfX*Abs(s.cos)+halfZ*Abs(s.sin))/One + Metre/2
		reachZ := (halfX*Abs(s.sin)+halfZ*Abs(s.cos))/One + Metre/2
		x, z := s.X-terrain.OriginX, s.Z-terrain.OriginZ
		for row := max(0, (z-reachZ)>>shift); row <= min((z+reachZ)>>shift, rows-1); row++ {
			for column := max(0, (x-reachX)>>shift); column <= min((x+reachX)>>shift, columns-1); column++ {
				tiles[row*columns+column] = append(tiles[row*columns+column], s)
				listings++
			}
		}
		if listings > maxListings {
			return solidIndex{}, fmt.Errorf("too many large solids overlap (gave up at solid %d)", i+1)
		}
	}

	index := solidIndex{shift, columns, rows, make([]uint32, 1, len(tiles)+1), make([]*Solid, 0, listings)}
	for _, tile := range tiles {
		index.solids = append(index.solids, tile...)
		index.starts = append(index.starts, uint32(len(index.solids)))
	}
	return index, nil
}

// SolidsNear returns, in the map's order, at least the solids that cover a body at (x, z) on the map.
func (w *World) SolidsNear(x, z int) []*Solid {
	column, row := (x-w.Terrain.OriginX)>>w.index.shift, (z-w.Terrain.OriginZ)>>w.index.shift
	if column < 0 || column >= w.index.columns || row < 0 || row >= w.index.rows {
		return nil
	}
	tile := row*w.index.columns + column
	return w.index.solids[w.index.starts[tile]:w.index.starts[tile+1]]
}
