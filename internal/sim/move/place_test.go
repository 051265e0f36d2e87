package move_test

import (
	"math"
	"testing"

	"waystone/internal/sim/move"
	"waystone/internal/sim/world"
)

func TestASavedPositionSpawnsSomewhereFree(t *testing.T) {
	r := vale()
	for name, c := range map[string]struct {
		saved, near world.Point
		within      int
	}{
		"free":             {world.At(1.5, 0, 2), world.At(1.5, 0, 2), 0},
		"in the air":       {world.At(1, 9, 2), world.At(1, 9, 2), 0},
		"on the bridge":    {world.At(33, 1.2, 0), world.At(33, 1.2, 0), 0},
		"inside a wall":    {world.At(0, 0, -12), world.At(0, 0, -12), m},
		"under the ground": {world.At(3, -500, 3), world.At(3, 0, 3), 0},
		"off the map":      {world.At(500, 0, 0), world.Point{}, 0},
		"not a number":     {world.At(math.NaN(), math.Inf(1), 0), world.Point{}, 0},
		"beyond the sky":   {world.At(3, 1e30, 3), world.At(3, 0, 3), 0},
	} {
		b := r.Place(c.saved, 7)
		if !r.Free(b.Point) || world.Length(b.X-c.near.X, b.Z-c.near.Z) > c.within || b.Y != c.near.Y || b.Yaw != 7 {
			t.Errorf("%s: placed at %+v", name, b)
		}
	}
}

func TestABuriedSpawnPointUsesTheRoof(t *testing.T) {
	r := field(t, flat, world.Solid{HalfX: 30 * m, HalfZ: 30 * m, Top: 5 * m})
	if b := r.Spawn(3); b.Point != (world.Point{Y: 5 * m}) || !b.OnGround {
		t.Errorf("spawned at %+v", b)
	}
}

func TestDisplaceStopsAtWallsFloorsAndCeilings(t *testing.T) {
	r := field(t, flat, world.Solid{Z: -3 * m, HalfX: m, HalfZ: 1, Top: 9 * m}, world.Solid{HalfX: m, HalfZ: m, Bottom: 3 * m, Top: 4 * m})
	for by, want := range map[world.Point]world.Point{
		{Z: -50 * m}: {Z: -3*m + 1 + r.Radius}, {Y: -m}: {}, {Y: 50 * m}: {Y: 3*m - r.Height}, {X: 1 << 60}: {X: 40 * m},
	} {
		b := standing(r, 0, 0)
		if r.Displace(&b, by); b.Point != want || b.OnGround != (want.Y == 0) {
			t.Errorf("by %v: ended at %+v", by, b)
		}
	}
}

// A flood fill that moves by the rule itself, without jumping.
func TestEveryWaystoneOfTheBuiltInWorldCanBeWalkedTo(t *testing.T) {
	r := vale()
	type cell struct{ x, z int }
	cellOf := func(p world.Point) cell { return cell{(p.X + 81*m) / (2 * m), (p.Z + 81*m) / (2 * m)} }
	reached, queue := map[cell]bool{}, []move.Body{r.Spawn(0)}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, way := range []cell{{2, 0}, {-2, 0}, {0, 2}, {0, -2}} {
			b := queue[0]
			if r.Travel(&b, way.x*m, way.z*m); b.OnGround && !reached[cellOf(b.Point)] {
				reached[cellOf(b.Point)], queue = true, append(queue, b)
			}
		}
	}
	stones := r.World.MarkersOf("waystone")
	for _, stone := range stones {
		if !reached[cellOf(stone.Point)] || !r.Free(stone.Point) {
			t.Errorf("%s is out of reach", stone.Name)
		}
	}
	if len(stones) != 5 {
		t.Errorf("%d waystones", len(stones))
	}
}
