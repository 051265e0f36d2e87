package sim

import (
	"iter"
	"math/bits"
	"slices"

	"waystone/internal/sim/packet"
)

// Counted in one observer's snapshots.
const (
	lookInterval = 10
	// A distant player is sent once a lap at most.
	shortestLap           = 2
	shortestLapOverloaded = 10
	longestLap            = 60
)

// distantShare is how many records the near players must leave for the others.
const distantShare = 3

// Snapshots yields the payload for each player whose turn has come: a third of them on each tick.
// A payload is good until the next is yielded.
func (e *Engine) Snapshots() iter.Seq2[*Player, []byte] {
	return func(yield func(*Player, []byte) bool) {
		for _, p := range e.players {
			if e.step < p.nextSnapshot {
				continue
			}
			e.takeTurn(p)
			if payload := e.snapshot(p); payload != nil && !yield(p, payload) {
				return
			}
		}
	}
}

// takeTurn schedules p's next snapshot, and now and then chooses again whom it follows.
func (e *Engine) takeTurn(p *Player) {
	v := p.view
	p.nextSnapshot += (e.step-p.nextSnapshot)/stepsPerSnapshot*stepsPerSnapshot + stepsPerSnapshot
	v.turn++
	interval := lookInterval
	if e.overloaded {
		interval *= 2
	}
	if v.lookAgain || v.turn%interval == 0 {
		v.lookAgain = false
		e.look(p)
	}
}

func (e *Engine) snapshot(p *Player) []byte {
	v := p.view
	v.settle()
	near := e.notice(p).and(v.due)
	if v.skipped = e.overloaded && near.empty() && !v.skipped; v.skipped {
		return nil
	}
	v.sequence++
	out := v.appendRemovals(e.appendHeader(e.out[:0], p))
	sent := e.choose(v, near, (v.budget-len(out))/packet.RecordBytes)
	v.carried = push(v.carried, v.spareCarried, sent)
	v.due, v.known = v.due.without(sent), v.known.or(sent)
	return e.appendRecords(e.appendRecords(out, v.seats[:64], sent.low), v.seats[64:], sent.high)
}

// notice makes due the seats that have new records, and returns those that are near.
func (e *Engine) notice(p *Player) (near mask) {
	v := p.view
	var changed mask
	centre := e.spots[p.slot].place
	changed.low, near.low = v.scan(e.spots, v.seats[:bits.Len64(v.taken.low)], centre)
	changed.high, near.high = v.scan(e.spots, v.seats[64:][:bits.Len64(v.taken.high)], centre)
	v.due, v.noticed = v.due.or(changed.and(v.taken)), e.published
	return near
}

func (v *view) scan(spots []spot, slots []uint16, centre place) (changed, near uint64) {
	noticed, nearLimit := v.noticed, v.nearLimit
	for _, slot := range slices.Backward(slots) {
		s := &spots[slot]
		changed = 2*changed + negative(noticed-s.version)
		near = 2*near + negative(s.distance(centre)-nearLimit)
	}
	return changed, near
}

// choose fills the room by priority: near players left out last time, the other near ones, and
// then the distant ones in laps, so that everyone's turn comes.
func (e *Engine) choose(v *view, near mask, room int) mask {
	distant := v.due.without(near)
	nearRoom := room - min(distant.count(), distantShare)
	sent := near.and(v.passedOver).take(nearRoom)
	sent = sent.or(near.without(sent).take(nearRoom - sent.count()))
	v.passedOver = near.without(sent)
	sent = sent.or(distant.without(v.served).take(room - sent.count()))

	shortest := shortestLap
	if e.overloaded {
		shortest = shortestLapOverloaded
	}
	if lap := v.turn - v.lapStarted; lap >= longestLap || lap >= shortest && sent.count() < room {
		v.served, v.lapStarted = mask{}, v.turn
		sent = sent.or(distant.without(sent).take(room - sent.count()))
	}
	v.served = v.served.or(sent)
	return sent
}

func (e *Engine) appendHeader(out []byte, p *Player) []byte {
	header := packet.Header{
		Sequence: p.view.sequence, Step: uint32(e.step), Received: p.inputs.received(), Ran: p.inputs.ran,
		Body: p.body, Teleports: p.teleports,
	}
	return header.Append(out)
}

func (e *Engine) appendRecords(out []byte, slots []uint16, seats uint64) []byte {
	for ; seats != 0; seats &= seats - 1 {
		from := &e.records[slots[bits.TrailingZeros64(seats)]]
		out = out[:len(out)+packet.RecordBytes]
		to := out[len(out)-packet.RecordBytes:]
		// Two overlapping halves compile to four instructions, where a whole record calls memmove.
		const half, second = 16, packet.RecordBytes - 16
		*(*[half]byte)(to) = [half]byte(from[:])
		*(*[half]byte)(to[second:]) = [half]byte(from[second:])
	}
	return out
}
