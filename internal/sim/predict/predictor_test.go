package predict

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"waystone/internal/sim/move"
	"waystone/internal/sim/packet"
	"waystone/internal/sim/world"
)

const (
	m    = world.Metre
	cm   = world.Centimetre
	ms   = time.Millisecond
	step = time.Second/move.StepsPerSecond + 1
)

var north = move.Input{Forward: move.FullAxis}

func vale() *move.Rule { return &move.Rule{Constants: move.Defaults(), World: world.Builtin()} }

// started returns a predictor that stands at the spawn point, after the given input.
func started(sequence uint32) *Predictor {
	p := New(vale())
	p.Receive(packet.Header{Received: sequence, Ran: sequence, Body: vale().Spawn(0)})
	return p
}

// echo is a later snapshot that agrees with the prediction for an input.
func echo(p *Predictor, ran uint32) packet.Header {
	return packet.Header{
		Sequence: p.server.Sequence + 1, Step: p.server.Step + 3, Received: ran, Ran: ran, Body: p.history[ran%historySize].body,
	}
}

func run(p *Predictor, in move.Input, steps int) {
	for range steps {
		p.Frame(step, in)
	}
}

func sentInputs(t *testing.T, p *Predictor) packet.Input {
	t.Helper()
	var sent packet.Input
	if err := sent.Parse(p.Packet()); err != nil {
		t.Fatal(err)
	}
	return sent
}

func TestFrameRateDoesNotChangeThePath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	path := func(frame func() time.Duration) (bodies []move.Body, drawn []Vector) {
		p, keys := started(0), rand.New(rand.NewPCG(2, 2))
		for range 80 {
			in := move.Input{Forward: int8(keys.IntN(2) * 127), Yaw: uint16(keys.Uint32()), Jump: keys.IntN(4) == 0, Sprint: keys.IntN(2) == 0}
			for left := 250 * ms; left > 0; {
				elapsed := min(frame(), left)
				p.Frame(elapsed, in)
				left -= elapsed
			}
			bodies, drawn = append(bodies, p.Body()), append(drawn, p.Drawn())
		}
		return bodies, drawn
	}
	wantBodies, wantDrawn := path(func() time.Duration { return time.Second / 60 })
	for name, frame := range map[string]func() time.Duration{
		"24":      func() time.Duration { return time.Second / 24 },
		"144":     func() time.Duration { return time.Second / 144 },
		"erratic": func() time.Duration { return time.Duration(random.Int64N(int64(120 * ms))) },
	} {
		if bodies, drawn := path(frame); !slices.Equal(bodies, wantBodies) || !slices.Equal(drawn, wantDrawn) {
			t.Errorf("%s frames a second took another path", name)
		}
	}
}

func TestFastFramesAreDrawnEvenly(t *testing.T) {
	p := started(0)
	run(p, north, 20)
	for range 100 {
		before := p.Drawn()
		if p.Frame(time.Second/144, north); math.Abs(p.Drawn().Distance(before)-5.0/144) > 1e-6 {
			t.Fatalf("a frame moved %g m", p.Drawn().Distance(before))
		}
	}
}

func TestATapShorterThanAStepCountsOnce(t *testing.T) {
	p, tap := started(0), move.Input{Right: 127, Jump: true}
	p.Frame(2*ms, tap)
	run(p, move.Input{}, 2)
	if got := sentInputs(t, p).Inputs; !slices.Equal(got, []move.Input{tap, {}}) {
		t.Errorf("sent %+v", got)
	}
}

func TestSlowFramesAndPausesDoNotFastForward(t *testing.T) {
	for elapsed, want := range map[time.Duration]int{200 * ms: 12, time.Second: 15, 20 * time.Second: 0} {
		if steps := started(0).Frame(elapsed, north); steps != want {
			t.Errorf("%v made %d steps", elapsed, steps)
		}
	}
}

func TestTheClientSlowsWhileItsInputsQueue(t *testing.T) {
	p := started(0)
	run(p, north, 4)
	queued := echo(p, 2)
	queued.Received = 4
	p.Receive(queued)
	if run(p, north, 101); p.Sequence() != 4+97 {
		t.Errorf("101 frames made %d steps", p.Sequence()-4)
	}
}

func TestPacketsCarryWhatIsUnconfirmedAcrossTheWrap(t *testing.T) {
	p := started(math.MaxUint32 - 4)
	run(p, north, 10)
	p.Receive(echo(p, math.MaxUint32-1))
	if sent := sentInputs(t, p); sent.First != math.MaxUint32 || len(sent.Inputs) != 7 || sent.Acks.Bits != 3 || p.Packet() != nil {
		t.Errorf("sent %+v", sent)
	}
	p.Receive(echo(p, 3))
	run(p, north, 300)
	if sent := sentInputs(t, p); sent.First != p.Sequence()-119 || len(sent.Inputs) != 120 || p.Stats().Corrections != 0 {
		t.Errorf("sent %d from %d, with %+v", len(sent.Inputs), sent.First, p.Stats())
	}
}

func TestOldSnapshotsAreIgnoredButANewOneCountsWithoutItsHistory(t *testing.T) {
	p := started(0)
	run(p, move.Input{}, 2)
	moved := echo(p, 1)
	moved.Body.X += m
	run(p, move.Input{}, 400)
	if !p.Receive(moved) || p.Body().X != m {
		t.Errorf("ended at %+v", p.Body())
	}
	moved.Body.X += m
	if p.Receive(moved) || p.Body().X != m {
		t.Errorf("a repeated snapshot moved the body to %+v", p.Body())
	}
}

func TestACorrectionFadesToExactlyZeroWithinItsSpeedLimit(t *testing.T) {
	p := started(0)
	run(p, move.Input{}, 2)
	moved := echo(p, 1)
	moved.Body.X += 2 * m
	if p.Receive(moved); p.Drawn() != (Vector{}) || p.Stats().Gap != 2 {
		t.Fatalf("drawn at %+v, with %+v", p.Drawn(), p.Stats())
	}
	for steps := 0; p.Offset() != (world.Point{}); steps++ {
		before := p.Offset().X
		p.Step(move.Input{})
		if speed := world.Metres(p.Offset().X-before) * move.StepsPerSecond; speed <= 0 || speed > 2.12 || steps > 90 {
			t.Fatalf("step %d faded at %g m/s", steps, speed)
		}
	}
}

func TestFadingAgainstASlowWalkDrawsNoStepBack(t *testing.T) {
	for moved := 1; moved < 300; moved++ {
		if faded := fadeAxis(m, moved, 127) - m; moved+faded < moved*4/10 {
			t.Errorf("moving %d, faded by %d", moved, faded)
		}
	}
}

func TestTeleportsAndLargeErrorsSnap(t *testing.T) {
	for _, c := range []struct {
		policy      Policy
		by          int
		teleports   uint8
		corrections int
	}{{Replay, 5 * m, 0, 1}, {Replay, m, 1, 0}, {Deadzone, m, 1, 0}, {Off, m, 1, 0}} {
		p := started(0)
		p.Policy = c.policy
		run(p, move.Input{}, 2)
		moved := echo(p, 1)
		moved.Body.X, moved.Teleports = c.by, c.teleports
		if p.Receive(moved); p.Drawn().X != world.Metres(c.by) || p.Stats().Corrections != c.corrections {
			t.Errorf("%+v: drawn at %+v, with %+v", c, p.Drawn(), p.Stats())
		}
	}
}

func TestStatsMeasureTheRoundTripAndLoss(t *testing.T) {
	p := started(0)
	run(p, move.Input{}, 6)
	for n := range 600 {
		run(p, move.Input{}, 3)
		h := echo(p, p.Sequence()-6)
		if h.Sequence = uint16(n + 1); n%4 != 0 {
			p.Receive(h)
		}
	}
	if s := p.Stats(); s.RoundTrip.Round(ms) != 100*ms || math.Abs(s.Loss-0.25) > 0.02 {
		t.Errorf("%+v", s)
	}
}
