package predict

import (
	"iter"
	"maps"
	"time"

	"waystone/internal/sim/move"
	"waystone/internal/sim/packet"
	"waystone/internal/sim/world"
)

// clockJump is how many steps the server's clock may be from the estimate before that is reset.
const clockJump = 30

// Others follows the players in view.
type Others struct {
	rule    move.Rule
	players map[uint16]*Other

	started  bool
	lastStep uint32        // of the newest snapshot, as sent
	newest   int           // the same, counted without wrapping
	clock    float64       // the estimated step of a snapshot arriving now
	drift    float64       // steps that the clock has yet to make up
	quiet    time.Duration // since the newest snapshot
}

// NewOthers returns an empty view.
func NewOthers(rule *move.Rule) *Others {
	o := &Others{rule: *rule, players: map[uint16]*Other{}}
	// Records are rounded to a centimetre, which could put a body that touches a wall inside it.
	o.rule.Radius -= world.Centimetre
	o.rule.Height -= world.Centimetre
	return o
}

// All yields the players in view by entity id, in no order.
func (o *Others) All() iter.Seq2[uint16, *Other] { return maps.All(o.players) }

// Find returns the player with an entity id, or nil if they are not in view.
func (o *Others) Find(id uint16) *Other { return o.players[id] }

// Clock is the server step that a snapshot arriving now would carry.
func (o *Others) Clock() float64 { return o.clock }

// Len is how many players are in view.
func (o *Others) Len() int { return len(o.players) }

// Receive applies a snapshot that the Predictor has accepted.
func (o *Others) Receive(s *packet.Snapshot) {
	o.newest += int(s.Step - o.lastStep)
	o.lastStep, o.quiet = s.Step, 0
	o.drift = float64(o.newest) - o.clock
	if !o.started || o.drift > clockJump || o.drift < -clockJump {
		o.started, o.clock, o.drift = true, float64(o.newest), 0
	}
	for _, record := range s.Records {
		next := sighting{record, o.newest - int(uint8(s.Step)-record.Step)}
		switch other := o.players[record.ID]; {
		case record.Kind == packet.Gone:
			delete(o.players, record.ID)
		case other == nil:
			o.players[record.ID] = newOther(&o.rule, next, o.clock)
		default:
			other.receive(next)
		}
	}
}

// Frame lets time pass. Everyone stops a moment after snapshots do.
func (o *Others) Frame(elapsed time.Duration) {
	steps := stepsIn(max(0, min(elapsed, silence-o.quiet)).Seconds())
	o.quiet += elapsed
	// The clock closes on the snapshots gently, so that jitter does not show as changes of pace.
	catchUp := steps * max(-0.1, min(o.drift/move.StepsPerSecond, 0.1))
	o.drift -= catchUp
	o.clock += steps + catchUp
	for _, other := range o.players {
		other.frame(o.clock, steps)
	}
}
