package sim

import (
	"iter"
	"math"

	"waystone/internal/sim/packet"
)

// Counted in one observer's snapshots.
const (
	lookInterval          = 10
	farInterval           = 2
	farIntervalOverloaded = 10
)

const (
	priorities = 64
	nearBonus  = 10 // in priorities, each of which is a factor of √2
)

// Snapshots yields the payload for each player whose turn has come: a third of them on each tick.
// A payload is good until the next is yielded.
func (e *Engine) Snapshots() iter.Seq2[*Player, []byte] {
	return func(yield func(*Player, []byte) bool) {
		for _, p := range e.players {
			if !e.takeTurn(p) {
				continue
			}
			if payload := e.snapshot(p); payload != nil && !yield(p, payload) {
				return
			}
		}
	}
}

// takeTurn reports whether p is due a snapshot, and if so brings its view up to date.
func (e *Engine) takeTurn(p *Player) bool {
	v := &p.view
	if e.step < v.nextStep {
		return false
	}
	v.nextStep += (e.step-v.nextStep)/stepsPerSnapshot*stepsPerSnapshot + stepsPerSnapshot
	interval := lookInterval
	if e.overloaded {
		interval *= 2
	}
	if v.lookTurn++; v.lookAgain || v.lookTurn%interval == 0 {
		v.lookAgain = false
		e.look(p)
	}
	return true
}

// dueList is the followed entities that need sending, with a histogram of their priorities.
type dueList struct {
	n, near int
	entries [MaxFollowed]struct{ index, priority uint8 } // priority 0 is the most urgent
	counts  [priorities]uint16
}

func (e *Engine) snapshot(p *Player) []byte {
	v := &p.view
	var due dueList
	e.findDue(p, &due)
	if v.skipped = e.overloaded && due.near == 0 && !v.skipped; v.skipped {
		return nil
	}
	v.sequence++
	out := v.appendRemovals(e.appendHeader(e.out[:0], p))

	last, spare := cutoff(due.counts[:], (v.budget-len(out))/packet.RecordBytes)
	for _, entry := range due.entries[:due.n] {
		if int(entry.priority) == last {
			spare--
		}
		if int(entry.priority) > last || int(entry.priority) == last && spare < 0 {
			continue
		}
		f := &v.followed[entry.index]
		f.sent, f.sentIn, f.known = e.spots[f.slot].version, v.sequence, true
		out = out[:len(out)+packet.RecordBytes]
		*(*[packet.RecordBytes]byte)(out[len(out)-packet.RecordBytes:]) = e.records[f.slot]
	}
	return out
}

func (e *Engine) appendHeader(out []byte, p *Player) []byte {
	header := packet.Header{
		Sequence: p.view.sequence, Step: uint32(e.step), Received: p.inputs.received, Ran: p.inputs.ran,
		Body: p.body, Teleports: p.teleports,
	}
	return header.Append(out)
}

// findDue lists the entities whose newest record is neither acknowledged nor still on its way.
func (e *Engine) findDue(p *Player, due *dueList) {
	v := &p.view
	centre, sequence, patience := e.spots[p.slot], v.sequence+1, v.patience()
	farWait := uint16(farInterval)
	if e.overloaded {
		farWait = farIntervalOverloaded
	}
	for i := range v.followed {
		f := &v.followed[i]
		s := &e.spots[f.slot]
		if s.version == f.acked {
			continue
		}
		waited := sequence - f.sentIn
		if s.version == f.sent {
			if v.acks.Has(f.sentIn) {
				f.acked = f.sent
				continue
			}
			if waited < patience {
				continue
			}
		}
		distance := squared(s.x-centre.x, s.z-centre.z)
		priority := priorityOf(distance, waited)
		if distance <= v.nearLimit {
			priority -= nearBonus
			due.near++
		} else if waited < farWait {
			continue
		}
		priority = max(0, min(priority, priorities-1))
		due.entries[due.n].index, due.entries[due.n].priority = uint8(i), uint8(priority)
		due.counts[priority]++
		due.n++
	}
}

// priorityOf ranks by squared distance over time waited, so everyone's turn comes.
func priorityOf(distance float32, waited uint16) int {
	halfOctaves := func(f float32) int { return int(math.Float32bits(f) >> 22) }
	return priorities/2 + halfOctaves(distance+1) - halfOctaves(float32(waited)+1)
}

// appendRemovals drops the removals that were acknowledged and sends those that are due, in up to
// a quarter of the budget.
func (v *view) appendRemovals(out []byte) []byte {
	limit := len(out) + v.budget/4
	kept := v.removals[:0]
	for _, r := range v.removals {
		if r.sent && v.acks.Has(r.sentIn) {
			continue
		}
		if len(out) < limit && (!r.sent || v.sequence-r.sentIn >= v.patience()) {
			out = packet.AppendGone(out, r.id)
			r.sent, r.sentIn = true, v.sequence
		}
		kept = append(kept, r)
	}
	v.removals = kept
	return out
}
