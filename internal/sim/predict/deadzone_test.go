package predict

import (
	"testing"
	"time"

	"waystone/internal/sim/move"
	"waystone/internal/sim/world"
)

func on(x, z int) move.Body {
	return move.Body{Point: world.Point{X: x, Y: world.Builtin().Terrain.Ground(x, z).Height, Z: z}, OnGround: true}
}

func pull(own, server move.Body, roundTrip time.Duration) world.Point {
	by, _ := Pull(vale(), own, server, roundTrip)
	return by
}

func TestTheAllowanceGrowsWithSpeedAndLag(t *testing.T) {
	for _, c := range []struct {
		speed     int // m/s
		roundTrip time.Duration
		allowance int
	}{{0, 300 * ms, 12 * cm}, {5, 200 * ms, 212 * cm}, {8, 126 * ms, 213*cm + 21}, {8, 0, 172 * cm}} {
		own := on(0, 0)
		own.VZ = c.speed * move.MetrePerSecond
		if by := pull(own, on(c.allowance, 0), c.roundTrip); by != (world.Point{}) {
			t.Errorf("%+v: pulled by %v inside the allowance", c, by)
		}
		if by := pull(own, on(c.allowance+cm, 0), c.roundTrip); by.X <= 0 {
			t.Errorf("%+v: pulled by %v outside the allowance", c, by)
		}
	}
}

func TestHeightThatTheSlopeExplainsIsLeftAlone(t *testing.T) {
	own, server := on(-6*m, 36*m), on(-6*m, 34*m)
	own.VZ = 480
	if by := pull(own, server, 200*ms); own.Y-server.Y < 2*verticalAllowance || by != (world.Point{}) {
		t.Errorf("%d higher up the hill, pulled by %v", own.Y-server.Y, by)
	}
	own.Y += 30 * cm
	if by := pull(own, server, 200*ms); by.Y >= 0 || by.Z != 0 {
		t.Errorf("above the hill, pulled by %v", by)
	}
}

func TestAStepPullsAQuarterOfTheGapAndFourCentimetresAtMost(t *testing.T) {
	for gap, want := range map[int]int{14 * cm: 14 * cm / 4, 16 * cm: 4 * cm, 3 * m: 4 * cm} {
		if by := pull(on(0, 0), on(gap, 0), 0); by.X > want || by.X < want-2 {
			t.Errorf("a gap of %d is pulled by %v", gap, by)
		}
	}
}

func TestNothingIsPulledWhileOnlyOneSideIsAirborne(t *testing.T) {
	own, server := on(0, 0), on(m, 0)
	own.OnGround = false
	if pull(own, server, 0) != (world.Point{}) || pull(server, own, 0) != (world.Point{}) {
		t.Error("pulled during the disagreement")
	}
	if server.OnGround = false; pull(own, server, 0).X <= 0 {
		t.Error("not pulled with both in the air")
	}
}

func TestAFarGapSnaps(t *testing.T) {
	if by, snap := Pull(vale(), on(0, 0), on(5*m, 0), 0); !snap || by.X != 5*m {
		t.Errorf("%v, %t", by, snap)
	}
}

func TestAStaleSnapshotPullsNoMore(t *testing.T) {
	p := started(0)
	p.Policy = Deadzone
	far := echo(p, 0)
	far.Body.X = 3 * m
	p.Receive(far)
	if run(p, move.Input{}, 60); p.Stats().Corrections != 14 {
		t.Errorf("%d tugs", p.Stats().Corrections)
	}
}
