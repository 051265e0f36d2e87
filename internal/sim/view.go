package sim

import (
	"slices"

	"waystone/internal/sim/packet"
)

const (
	// MaxFollowed is how many other players each one sees: the nearest.
	MaxFollowed = 128

	maxRemovals = 256
	// In snapshots.
	firstRoundTrip   = 6
	longestRoundTrip = 40
	remembered       = 64
)

// view is what one observer has been told. Each player that it follows has a seat, which is due
// until a snapshot holding their newest record is acknowledged or still on its way.
type view struct {
	budget    int
	turn      int // counts the times a snapshot was due, from a start that spreads the observers' searches
	lookAgain bool
	skipped   bool // whether overload held back the last snapshot

	sequence  uint16 // of the last snapshot
	acks      packet.Acks
	roundTrip int // in eighths of a snapshot's interval

	searchedTo int // the radius within which the last search found enough players
	nearLimit  int // the squared distance within which a player counts as near
	noticed    int // the newest record that due takes account of
	lapStarted int // the turn on which served was emptied

	taken, due mask
	known      mask // those that the observer may have heard of
	passedOver mask // near players that the last snapshot had no room for
	served     mask // distant players that have been sent on this lap
	follows    bitset
	seats      [MaxFollowed]uint16 // the slot of each seat's player

	removals []removal
	carried  []mask // by each snapshot that has not been settled, oldest first
	// Both start in these arrays, which share the view's cache lines, and move out if they outgrow them.
	fewRemovals [16]removal
	fewCarried  [8]mask
	// This room is set aside on joining, so that a bad link allocates nothing in the tick.
	spareRemovals []removal
	spareCarried  []mask
}

// push appends to list, which moves into spare when it is full.
func push[T any](list, spare []T, item T) []T {
	if len(list) == cap(list) {
		list = append(spare, list...)
	}
	return append(list, item)
}

// removal is an entity that the observer must be told to forget.
type removal struct {
	id, sentIn uint16
	sent       bool
}

func (e *Engine) newView() *view {
	v := &view{
		budget: e.config.SnapshotBytes, sequence: uint16(e.config.FirstCount),
		turn: e.joins / stepsPerSnapshot, lookAgain: true,
		roundTrip: 8 * firstRoundTrip, searchedTo: e.viewRange,
		follows:       newBitset(e.config.MaxPlayers),
		spareRemovals: make([]removal, 0, maxRemovals), spareCarried: make([]mask, 0, remembered),
	}
	v.removals, v.carried = v.fewRemovals[:0], v.fewCarried[:0]
	return v
}

func (v *view) acknowledge(acks packet.Acks) {
	age := int(int16(v.sequence - acks.Newest))
	if acks.Bits == 0 || age < 0 || v.acks.Bits != 0 && age >= int(v.sequence-v.acks.Newest) {
		return
	}
	v.acks = acks
	v.roundTrip += min(age, longestRoundTrip) - v.roundTrip/8
}

// patience is how many snapshots to wait for an acknowledgement before sending again.
func (v *view) patience() uint16 { return uint16(v.roundTrip/8 + 3) }

// settle makes due again what lost snapshots carried, unless later ones carry it too.
func (v *view) settle() {
	for len(v.carried) >= int(v.patience()) {
		if !v.acks.Has(v.sequence + 1 - uint16(len(v.carried))) {
			lost := v.carried[0]
			for _, later := range v.carried[1:] {
				lost = lost.without(later)
			}
			v.due = v.due.or(lost.and(v.taken))
		}
		v.carried = v.carried[:copy(v.carried, v.carried[1:])]
	}
}

// follow gives a player a seat. An observer who acknowledges nothing is in the end shown nobody
// new, which bounds its removals.
func (v *view) follow(slot, id uint16) {
	if v.taken == allSeats || v.taken.count()+len(v.removals) == maxRemovals {
		return
	}
	seat := allSeats.without(v.taken).first()
	bit := seatMask(seat)
	v.seats[seat] = slot
	v.follows.set(slot)
	v.taken, v.due, v.served = v.taken.or(bit), v.due.or(bit), v.served.without(bit)
	if pending := slices.IndexFunc(v.removals, func(r removal) bool { return r.id == id }); pending >= 0 {
		v.removals = slices.Delete(v.removals, pending, pending+1)
		v.known = v.known.or(bit)
	}
}

func (v *view) unfollow(seat int, id uint16) {
	bit := seatMask(seat)
	if !v.known.and(bit).empty() {
		v.removals = push(v.removals, v.spareRemovals, removal{id: id})
	}
	v.follows.clear(v.seats[seat])
	v.taken, v.due, v.known = v.taken.without(bit), v.due.without(bit), v.known.without(bit)
}

// forget stops following a player who has left the world.
func (v *view) forget(p *Player) {
	for seats := v.taken; v.follows.has(p.slot); seats = seats.rest() {
		if seat := seats.first(); v.seats[seat] == p.slot {
			v.unfollow(seat, p.id)
		}
	}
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
