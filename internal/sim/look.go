package sim

import (
	"math"

	"waystone/internal/sim/world"
)

const (
	// About this many of those followed are sent ahead of the rest. It is twice the twenty that must
	// be drawn well, because who is nearest changes faster than news of it travels.
	nearCount           = 40
	nearCountOverloaded = 20
	buckets             = 128
	// loyalty takes this fraction off the squared distance of those already followed, so that a
	// player at the edge of the view does not blink in and out.
	loyalty = 4
)

// look chooses whom p follows: the nearest, picked by histogram rather than by sorting.
func (e *Engine) look(p *Player) {
	v := p.view
	found, radius := e.search(p)
	width := radius*radius/buckets + 1 // of a bucket
	scale := 1 << 48 / width
	inRange := e.viewRange * e.viewRange
	var counts [2 * buckets]uint16
	for i := range found {
		c := &found[i]
		distance := c.distance - int(uint64(c.distance)/loyalty*v.follows.bit(c.slot))
		c.bucket = uint8(distance*scale>>48) | uint8(negative(inRange-distance)*buckets)
		counts[c.bucket]++
	}
	near := nearCount
	if e.overloaded {
		near = nearCountOverloaded
	}
	// One more than wanted, as the observer is among those found.
	nearBucket, _ := cutoff(counts[:buckets], near+1)
	lastBucket, spare := cutoff(counts[:buckets], MaxFollowed+1)
	v.nearLimit = withoutLoyalty((nearBucket + 1) * width)
	v.searchedTo = nextSearch((lastBucket + 1) * width)

	strangers := 0
	for _, c := range found {
		chosen := negative(int(c.bucket) - lastBucket)
		if int(c.bucket) == lastBucket && spare > 0 {
			chosen = 1
			spare--
		}
		e.chosen[c.slot] = uint8(chosen)
		e.strangers[strangers] = c.slot
		strangers += int(chosen &^ v.follows.bit(c.slot))
	}
	e.reseat(p, e.strangers[:strangers])
	for _, c := range found {
		e.chosen[c.slot] = 0
	}
}

// reseat gives the seats of those no longer chosen to the chosen who have none.
func (e *Engine) reseat(p *Player, strangers []uint16) {
	v := p.view
	var kept mask
	for seat := 63; seat >= 0; seat-- {
		kept.low = kept.low<<1 | uint64(e.chosen[v.seats[seat]])
		kept.high = kept.high<<1 | uint64(e.chosen[v.seats[64+seat]])
	}
	for leaving := v.taken.without(kept); !leaving.empty(); leaving = leaving.rest() {
		seat := leaving.first()
		v.unfollow(seat, e.ids[v.seats[seat]])
	}
	for _, slot := range strangers {
		if slot != p.slot {
			v.follow(slot, e.ids[slot])
		}
	}
}

// search widens from last time's radius until it has found enough players or covers the view range.
func (e *Engine) search(p *Player) (found []candidate, radius int) {
	if e.grid.stale {
		e.rebuildGrid()
	}
	widest := int(math.Sqrt(float64(withoutLoyalty(e.viewRange * e.viewRange))))
	for radius = min(p.view.searchedTo, widest); ; radius = min(radius*3/2, widest) {
		found = e.grid.within(e.candidates, e.spots[p.slot].place, radius)
		if len(found) > MaxFollowed || radius == widest {
			return found, radius
		}
	}
}

func withoutLoyalty(distance int) int { return distance * loyalty / (loyalty - 1) }

// nextSearch returns a radius with some room beyond the squared distance that was enough this time.
func nextSearch(enough int) int { return int(math.Sqrt(float64(withoutLoyalty(enough)))) + world.Metre }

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
