package move_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"waystone/internal/sim/move"
	"waystone/internal/sim/world"
)

const m = world.Metre

var forward = move.Input{Forward: move.FullAxis}

// field builds an 80 m square whose height, in metres, depends on the spot.
func field(t testing.TB, height func(x, z float64) float64, solids ...world.Solid) *move.Rule {
	t.Helper()
	terrain := world.Terrain{Columns: 81, Rows: 81, Cell: m, OriginX: -40 * m, OriginZ: -40 * m, MaxHeight: 120 * m}
	for z := -40.0; z <= 40; z++ {
		for x := -40.0; x <= 40; x++ {
			terrain.Samples = append(terrain.Samples, uint16(math.Round(height(x, z)/120*65535)))
		}
	}
	w, err := world.New(world.Map{Name: "field", Terrain: terrain, Solids: solids, Spawns: []world.Spawn{{}}})
	if err != nil {
		t.Fatal(err)
	}
	return &move.Rule{Constants: move.Defaults(), World: w}
}

func flat(_, _ float64) float64 { return 0 }

func vale() *move.Rule { return &move.Rule{Constants: move.Defaults(), World: world.Builtin()} }

func standing(r *move.Rule, x, z int) move.Body {
	return r.Place(world.Point{X: x, Y: r.World.Terrain.Ground(x, z).Height, Z: z}, 0)
}

func hold(r *move.Rule, b move.Body, in move.Input, steps int) move.Body {
	for range steps {
		b = r.Step(b, in)
	}
	return b
}

func TestWalkAndSprintReachTheirSpeedsAndStop(t *testing.T) {
	r := field(t, flat)
	for in, want := range map[move.Input]int{forward: 5 * m, {Forward: move.FullAxis, Sprint: true}: 8 * m} {
		moving := hold(r, standing(r, 0, 0), in, 30)
		later := hold(r, moving, in, 60)
		if got := moving.Z - later.Z; got != want {
			t.Errorf("%+v covered %d units in a second, want %d", in, got, want)
		}
		if stopped := hold(r, later, move.Input{}, 10); !stopped.AtRest() {
			t.Errorf("%+v still moving: %+v", in, stopped)
		}
	}
}

func TestNoAxisPairBeatsTopSpeed(t *testing.T) {
	c := move.Defaults()
	random := rand.New(rand.NewPCG(1, 1))
	for axes := range 1 << 16 {
		in := move.Input{Right: int8(axes), Forward: int8(axes >> 8), Yaw: uint16(random.Uint32()), Sprint: true}
		if wish := c.Wish(in); world.Length(wish.X, wish.Z) > c.SprintSpeed {
			t.Fatalf("%+v wishes for %+v", in, wish)
		}
	}
}

func TestWallsStopAtContactAndSlideNoFasterThanTopSpeed(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		yaw, angle := uint16(random.Uint32()), random.IntN(160)-80
		r := field(t, flat, world.Solid{HalfX: 100 * m, HalfZ: 1, Top: 3 * m, Yaw: yaw})
		sin, cos := world.Sin(yaw), world.Cos(yaw)
		b := standing(r, m*sin/world.One, m*cos/world.One)
		in := move.Input{Forward: move.FullAxis, Sprint: true, Yaw: yaw + uint16(angle*world.Turn/360)}
		moved := 0
		for range 120 {
			next := r.Step(b, in)
			if moved = world.Length(next.X-b.X, next.Z-b.Z); moved > r.SprintSpeed {
				t.Fatalf("yaw %d, %d° off: moved %d in a step", yaw, angle, moved)
			}
			b = next
		}
		if gap := (b.X*sin+b.Z*cos)/world.One - 1 - r.Radius; gap < 0 || gap > 3 {
			t.Errorf("yaw %d, %d° off: ended %d units from the wall", yaw, angle, gap)
		}
		if want := float64(r.SprintSpeed) * math.Abs(math.Sin(float64(angle)*math.Pi/180)); float64(moved) < 0.85*want-45 {
			t.Errorf("yaw %d, %d° off: slides at %d, want about %.0f", yaw, angle, moved, want)
		}
	}
}

func TestNoSpeedCrossesAThinWall(t *testing.T) {
	r := field(t, flat, world.Solid{Z: -10 * m, HalfX: 30 * m, HalfZ: 1, Top: 3 * m})
	r.Radius, r.Acceleration = m/10, 2000
	for speed := 300; speed <= 1800; speed += 37 {
		r.WalkSpeed = speed
		if b := hold(r, standing(r, 0, 0), forward, 150); b.Z != -10*m+1+r.Radius {
			t.Errorf("at %d units a step the body ended at %+v", speed, b)
		}
	}
}

func TestACornerHoldsABodyStill(t *testing.T) {
	for _, turn := range []uint16{3000, 8192, 12000} {
		r := field(t, flat,
			world.Solid{Z: -3 * m, HalfX: 20 * m, HalfZ: 100, Top: 3 * m, Yaw: turn},
			world.Solid{Z: -3 * m, HalfX: 20 * m, HalfZ: 100, Top: 3 * m, Yaw: -turn})
		b := hold(r, standing(r, m/2, 0), forward, 300)
		if next := r.Step(b, forward); next != b {
			t.Errorf("walls turned by %d: %+v became %+v", turn, b, next)
		}
	}
}

func TestFloorFlagIsSteadyAroundTheSlopeLimit(t *testing.T) {
	for degrees, climbable := range map[float64]bool{59: true, 60: true, 61: false} {
		for _, tilt := range []float64{0, 0.2} { // the foot of the face is level, or runs downhill
			rise := math.Sqrt(math.Pow(math.Tan(degrees*math.Pi/180), 2) - tilt*tilt)
			r := field(t, func(x, z float64) float64 { return max(0, -z)*rise + (x+40)*tilt })
			for angle := -85; angle <= 85; angle += 5 {
				in := move.Input{Forward: move.FullAxis, Yaw: uint16(angle * world.Turn / 360)}
				b := standing(r, 0, m/2)
				for step := range 240 {
					if b = r.Step(b, in); !b.OnGround {
						t.Fatalf("%g° face, tilt %g, %d° off: airborne at step %d: %+v", degrees, tilt, angle, step, b)
					}
				}
				if climbed := b.Z < -m/2; climbed != climbable {
					t.Errorf("%g° face, tilt %g, %d° off: ended at %+v", degrees, tilt, angle, b)
				}
			}
		}
	}
}

func TestABodySlidesOffASteepFaceWhateverItHolds(t *testing.T) {
	for _, degrees := range []float64{61, 70, 85} {
		r := field(t, func(_, z float64) float64 { return min(100, max(0, -z)*math.Tan(degrees*math.Pi/180)) })
		for _, in := range []move.Input{{}, forward, {Forward: move.FullAxis, Sprint: true, Jump: true}} {
			b := standing(r, 0, -4*m)
			for step := 0; !b.OnGround; step++ {
				if b = r.Step(b, in); step > 600 {
					t.Fatalf("%g° holding %+v: never landed: %+v", degrees, in, b)
				}
			}
			if b.Y != 0 {
				t.Errorf("%g° holding %+v: stands at %+v", degrees, in, b)
			}
		}
	}
}

func TestABodyInASteepTrenchCanJump(t *testing.T) {
	r := field(t, func(_, z float64) float64 { return min(100, 3*math.Abs(z)) })
	if b := hold(r, standing(r, 0, 2*m), move.Input{}, 300); !b.OnGround || b.Y > m/2 {
		t.Errorf("ended at %+v", b)
	}
}

func TestTheBridgeIsCrossedOnFootAndPassedUnder(t *testing.T) {
	r := vale()
	for _, heading := range []int{1, -1} {
		b, highest := standing(r, (33-15*heading)*m, 0), 0
		for range 360 {
			if b = r.Step(b, move.Toward(float64(heading), 0)); !b.OnGround {
				t.Fatalf("airborne at %+v", b)
			}
			highest = max(highest, b.Y)
		}
		if (b.X-33*m)*heading < 14*m || highest != 120*world.Centimetre {
			t.Errorf("heading %d: ended at %+v, highest %d", heading, b, highest)
		}
	}
	if b := hold(r, standing(r, 33*m, 4*m), forward, 100); b.Z > -4*m || b.Y > -2*m {
		t.Errorf("under the bridge: ended at %+v", b)
	}
}

func TestAJumpStopsAtTheCeiling(t *testing.T) {
	r := field(t, flat, world.Solid{HalfX: m, HalfZ: m, Bottom: 2 * m, Top: 2*m + 1})
	b, highest := r.Step(standing(r, 0, 0), move.Input{Jump: true}), 0
	for !b.OnGround {
		b = r.Step(b, move.Input{})
		highest = max(highest, b.Y)
	}
	if highest != 2*m-r.Height {
		t.Errorf("rose to %d, want %d", highest, 2*m-r.Height)
	}
}

func TestRandomPlayNeverEndsInsideAnything(t *testing.T) {
	r := vale()
	random := rand.New(rand.NewPCG(3, 3))
	for _, start := range [][2]int{{0, -10}, {24, 0}, {33, 0}, {-46, 2}, {-48, -1}, {0, -38}, {12, -44}, {-12, 10}, {79, 79}} {
		for range 20 {
			b := standing(r, start[0]*m, start[1]*m)
			for range 30 {
				in := move.Input{Forward: move.FullAxis, Yaw: uint16(random.Uint32()), Sprint: random.IntN(2) == 0, Jump: random.IntN(4) == 0}
				for range random.IntN(40) {
					next := r.Step(b, in)
					if !r.Free(next.Point) {
						t.Fatalf("%+v with %+v became %+v", b, in, next)
					}
					b = next
				}
			}
			if b = hold(r, b, move.Input{}, 300); !b.AtRest() {
				t.Fatalf("never came to rest: %+v", b)
			}
		}
	}
}
