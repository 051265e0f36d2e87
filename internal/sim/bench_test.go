package sim

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"waystone/internal/sim/move"
	"waystone/internal/sim/packet"
	"waystone/internal/sim/world"
)

// Each layout keeps its density as it grows. These are the radii for 300 players, in metres.
var layouts = []struct {
	name   string
	radius float64
}{{"crowded", 25}, {"spread", 250}}

// BenchmarkTick times a round of 50 ms: inputs parsed, three steps, interest upkeep and a snapshot
// for everyone. Making the inputs is timed too.
func BenchmarkTick(b *testing.B) {
	benchmarkRounds(b, engineSnapshots)
}

// BenchmarkTickBaseline is the same with plain replication.
func BenchmarkTickBaseline(b *testing.B) {
	benchmarkRounds(b, func(e *Engine) snapshots { return newBaseline(e).snapshots })
}

// BenchmarkTickTenWorlds takes ten engines of 300 through a round together. That is exactly ten
// times the work of one, so whatever it costs beyond that is the cache.
func BenchmarkTickTenWorlds(b *testing.B) {
	for _, layout := range layouts {
		b.Run(layout.name, func(b *testing.B) {
			var crowds []*crowd
			for range 10 {
				crowds = append(crowds, newCrowd(b, 300, layout.radius, engineSnapshots))
			}
			timeRounds(b, func() {
				for range stepsPerSnapshot {
					for _, c := range crowds {
						c.tick()
					}
				}
			})
		})
	}
}

func engineSnapshots(e *Engine) snapshots { return e.Snapshots() }

type snapshots = iter.Seq2[*Player, []byte]

func benchmarkRounds(b *testing.B, replicate func(*Engine) snapshots) {
	for _, layout := range layouts {
		for _, players := range []int{300, 1000, 3000} {
			b.Run(fmt.Sprintf("%s/%d", layout.name, players), func(b *testing.B) {
				c := newCrowd(b, players, layout.radius, replicate)
				timeRounds(b, c.round)
				b.ReportMetric(float64(c.bytes)/float64(b.N), "sent-B/op")
			})
		}
	}
}

func timeRounds(b *testing.B, round func()) {
	b.ReportAllocs()
	times := make([]time.Duration, 0, 10_000)
	for b.Loop() {
		started := cpuTime(b)
		if round(); len(times) < cap(times) {
			times = append(times, cpuTime(b)-started)
		}
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2]), "median-cpu-ns/op")
}

// cpuTime, unlike the clock, leaves out what other processes took.
func cpuTime(b *testing.B) time.Duration {
	var used unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &used); err != nil {
		b.Fatal(err)
	}
	return time.Duration(used.Nano())
}

func TestARoundAllocatesNothing(t *testing.T) {
	c := newCrowd(t, 200, 25, engineSnapshots)
	if allocations := testing.AllocsPerRun(1, func() {
		for range 25 {
			c.round()
		}
	}); allocations > 0 {
		t.Errorf("25 rounds made %g allocations", allocations)
	}
}

func TestTheBaselineSendsAsMuchAsTheEngine(t *testing.T) {
	for _, layout := range layouts {
		engine := newCrowd(t, 60, layout.radius, engineSnapshots)
		plain := newCrowd(t, 60, layout.radius, func(e *Engine) snapshots { return newBaseline(e).snapshots })
		for range 20 {
			engine.round()
			plain.round()
		}
		if ratio := float64(plain.bytes) / float64(engine.bytes); ratio < 0.97 || ratio > 1.03 {
			t.Errorf("%s: the baseline sent %d bytes and the engine %d", layout.name, plain.bytes, engine.bytes)
		}
	}
}

// hills is 1.8 km square with a sample every 2 m, and a wall every 40 m.
var hills = sync.OnceValues(func() (*world.World, error) {
	const side = 901
	land := world.Map{Name: "hills", Spawns: []world.Spawn{{}}, Terrain: world.Terrain{
		Columns: side, Rows: side, Cell: 2 * m, OriginX: -900 * m, OriginZ: -900 * m, MaxHeight: 8 * m,
	}}
	for n := range side * side {
		height := world.Sin(uint16(n%side*2100)) * world.Sin(uint16(n/side*1700)) / world.One
		land.Terrain.Samples = append(land.Terrain.Samples, uint16(32768+height/3))
	}
	for n := range 44 * 44 {
		land.Solids = append(land.Solids, world.Solid{
			X: (n%44*40 - 870) * m, Z: (n/44*40 - 870) * m, HalfX: 3 * m, HalfZ: m / 4, Top: 10 * m, Yaw: uint16(n * 5000),
		})
	}
	return world.New(land)
})

// crowd walks without a pause. Each member sends 30 packets a second over a round trip of 100 ms.
type crowd struct {
	tb        testing.TB
	engine    *Engine
	snapshots snapshots
	receive   func(*Player, []byte) bool
	walkers   []walker
	radius    int
	random    *rand.Rand
	buffer    []byte
	bytes     int
}

type walker struct {
	player      *Player
	held        move.Input
	unconfirmed [8]move.Input
	sequence    uint32
	snapshots   uint16
}

func newCrowd(tb testing.TB, players int, radius float64, replicate func(*Engine) snapshots) *crowd {
	land, err := hills()
	must(tb, err)
	e, err := New(&move.Rule{Constants: move.Defaults(), World: land}, Config{MaxPlayers: players})
	must(tb, err)
	c := &crowd{
		tb: tb, engine: e, snapshots: replicate(e), walkers: make([]walker, players),
		radius: world.Units(radius * math.Sqrt(float64(players)/300)), random: rand.New(rand.NewPCG(1, 1)),
	}
	c.receive = func(p *Player, payload []byte) bool {
		c.walkers[p.slot].snapshots++
		c.bytes += len(payload)
		return true
	}
	for i := range c.walkers {
		yaw, distance := uint16(c.random.Uint32()), int(float64(c.radius)*math.Sqrt(c.random.Float64()))
		c.walkers[i].player = joinAt(tb, e, distance*world.Sin(yaw)/world.One, distance*world.Cos(yaw)/world.One)
	}
	for range 30 {
		c.round()
	}
	c.bytes = 0
	return c
}

func (c *crowd) round() {
	for range stepsPerSnapshot {
		c.tick()
	}
}

func (c *crowd) tick() {
	if c.engine.step%stepsPerSnapshot == 0 {
		for i := c.engine.step / stepsPerSnapshot % 3; i < len(c.walkers); i += 3 {
			c.turn(&c.walkers[i])
		}
	}
	for i := c.engine.step % 2; i < len(c.walkers); i += 2 {
		c.send(&c.walkers[i])
	}
	c.engine.Tick(TickInterval)
	c.snapshots(c.receive)
}

func (c *crowd) turn(w *walker) {
	w.held = move.Input{Forward: move.FullAxis, Yaw: uint16(c.random.Uint32())}
	if body := &w.player.body; body.X*body.X+body.Z*body.Z > c.radius*c.radius {
		w.held = move.Toward(float64(-body.X), float64(-body.Z))
	}
}

func (c *crowd) send(w *walker) {
	copy(w.unconfirmed[:], w.unconfirmed[2:])
	w.unconfirmed[6], w.unconfirmed[7] = w.held, w.held
	w.sequence += 2
	payload := packet.Input{Acks: packet.Acks{Newest: w.snapshots - 2, Bits: math.MaxUint32}, First: w.sequence - 7, Inputs: w.unconfirmed[:]}
	c.buffer = payload.Append(c.buffer[:0])
	if err := c.engine.Input(w.player, c.buffer); err != nil {
		c.tb.Fatal(err)
	}
}
