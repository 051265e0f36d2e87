package sim

import (
	"math"
	"slices"

	"waystone/internal/sim/packet"
)

const (
	// MaxFollowed is how many other players each one sees: the nearest.
	MaxFollowed = 128

	nearCount   = 26 // about this many of them are sent ahead of the rest
	maxRemovals = 256
	// loyalty scales the squared distance of those already followed, so that a player at the edge
	// of the view does not blink in and out.
	loyalty = 0.8
	buckets = 256
)

// view is what one observer has been told.
type view struct {
	budget     int
	nextStep   int // when the next snapshot is due
	lookTurn   int // counts snapshots, to spread the observers' searches over time
	lookAgain  bool
	skipped    bool // whether overload held back the last snapshot
	sequence   uint16
	acks       packet.Acks
	roundTrip  int     // in eighths of a snapshot's interval
	searchedTo float32 // metres within which the last search found enough players
	nearLimit  float32 // the squared distance within which a player counts as near

	follows  bitset // by slot
	followed []followed
	removals []removal
}

// followed is an entity in view. It is due until the observer acknowledges its newest record.
type followed struct {
	acked, sent uint32 // versions
	slot        uint16
	sentIn      uint16 // a snapshot's sequence
	known       bool   // whether the observer may have heard of it
}

// removal is an entity that the observer must be told to forget.
type removal struct {
	id, sentIn uint16
	sent       bool
}

func (v *view) open(e *Engine) {
	*v = view{
		budget: e.config.SnapshotBytes, sequence: uint16(e.config.FirstCount),
		// A third of the players is served on each tick.
		nextStep: e.step + 1 + (e.joins+2*e.step)%stepsPerSnapshot,
		lookTurn: e.joins / stepsPerSnapshot, lookAgain: true,
		roundTrip: 8 * 6, searchedTo: float32(e.config.ViewRange),
		follows:  newBitset(e.config.MaxPlayers),
		followed: make([]followed, 0, MaxFollowed), removals: make([]removal, 0, maxRemovals),
	}
}

func (v *view) acknowledge(acks packet.Acks) {
	age := int(int16(v.sequence - acks.Newest))
	if acks.Bits == 0 || age < 0 || v.acks.Bits != 0 && age >= int(v.sequence-v.acks.Newest) {
		return
	}
	v.acks = acks
	v.roundTrip += min(age, 40) - v.roundTrip/8
}

// patience is how many snapshots to wait for an acknowledgement before sending again.
func (v *view) patience() uint16 { return uint16(v.roundTrip/8 + 3) }

// look chooses whom p follows: the nearest, picked by histogram rather than by sorting.
func (e *Engine) look(p *Player) {
	v := &p.view
	found, radius := e.search(p)
	var counts [buckets + 1]uint16
	scale := (buckets - 1) / (radius * radius)
	for i := range found {
		c := &found[i]
		if v.follows.has(c.slot) {
			c.distance *= loyalty
		}
		counts[uint8(c.distance*scale)]++
	}
	// One more than wanted, as the observer is among those found.
	nearBucket, _ := cutoff(counts[:], nearCount+1)
	lastBucket, spare := cutoff(counts[:], MaxFollowed+1)
	v.nearLimit = float32(nearBucket+1) / scale / loyalty
	v.searchedTo = nextSearch(float32(lastBucket+1) / scale)

	clear(e.chosen)
	inRange := float32(e.config.ViewRange * e.config.ViewRange)
	for _, c := range found {
		bucket := int(c.distance * scale)
		if bucket == lastBucket {
			spare--
		}
		if (bucket < lastBucket || bucket == lastBucket && spare >= 0) && c.distance <= inRange {
			e.chosen.set(c.slot)
		}
	}
	e.chosen.clear(p.slot)
	e.followChosen(v, found)
}

// search widens from last time's radius until it has found enough players or covers the view range.
func (e *Engine) search(p *Player) (found []candidate, radius float32) {
	if e.grid.stale {
		e.rebuildGrid()
	}
	widest := float32(e.config.ViewRange / math.Sqrt(loyalty))
	for radius = min(p.view.searchedTo, widest); ; radius = min(1.5*radius, widest) {
		found = e.grid.within(e.candidates, e.spots[p.slot], radius)
		if len(found) > MaxFollowed || radius == widest {
			return found, radius
		}
	}
}

// nextSearch returns a radius with some room beyond the squared distance that was enough this time.
func nextSearch(enough float32) float32 { return float32(1.2*math.Sqrt(float64(enough))) + 1 }

// cutoff returns the bucket in which a running total reaches want, and how many it takes from there.
func cutoff(counts []uint16, want int) (bucket, taken int) {
	for bucket, count := range counts {
		if int(count) >= want {
			return bucket, want
		}
		want -= int(count)
	}
	return len(counts), 0
}

func (e *Engine) followChosen(v *view, found []candidate) {
	for i := len(v.followed) - 1; i >= 0; i-- {
		if slot := v.followed[i].slot; !e.chosen.has(slot) {
			v.unfollow(i, e.bySlot[slot].id)
		}
	}
	for _, c := range found {
		// An observer who acknowledges nothing is shown nobody new, which bounds its removals.
		if !e.chosen.has(c.slot) || v.follows.has(c.slot) ||
			len(v.followed) == MaxFollowed || len(v.followed)+len(v.removals) == maxRemovals {
			continue
		}
		id, pending := e.bySlot[c.slot].id, len(v.removals)
		v.removals = slices.DeleteFunc(v.removals, func(r removal) bool { return r.id == id })
		old := e.spots[c.slot].version - 1
		v.followed = append(v.followed, followed{
			slot: c.slot, acked: old, sent: old, sentIn: v.sequence - farIntervalOverloaded, known: len(v.removals) < pending,
		})
		v.follows.set(c.slot)
	}
}

func (v *view) unfollow(i int, id uint16) {
	if v.followed[i].known {
		v.removals = append(v.removals, removal{id: id})
	}
	v.follows.clear(v.followed[i].slot)
	last := len(v.followed) - 1
	v.followed[i], v.followed = v.followed[last], v.followed[:last]
}

// forget stops following a player who has left the world.
func (v *view) forget(p *Player) {
	if v.follows.has(p.slot) {
		v.unfollow(slices.IndexFunc(v.followed, func(f followed) bool { return f.slot == p.slot }), p.id)
	}
}
