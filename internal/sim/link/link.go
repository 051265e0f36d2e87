// Package link makes a bad network out of a seed. It has no clock or socket, so the same
// conditions serve the lab's virtual time and a proxy on real UDP.
package link

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"time"
)

const (
	// MaxInFlight is how many packets a Link holds. Like a router, it drops the rest.
	MaxInFlight = 4096
	// reorderDelay holds a packet back for longer than the gap between snapshots.
	reorderDelay = 60 * time.Millisecond
)

// Conditions apply to each direction separately. The tags are for the command line.
type Conditions struct {
	RoundTrip   time.Duration `help:"Round-trip time before jitter."`
	Jitter      time.Duration `help:"Each packet is delayed by a random time up to this."`
	Loss        float64       `placeholder:"SHARE" help:"Share of packets lost, from 0 to 1."`
	Duplication float64       `placeholder:"SHARE" help:"Share of packets delivered twice."`
	Reordering  float64       `placeholder:"SHARE" help:"Share of packets held back behind later ones."`
	Outage      time.Duration `help:"Length of each total outage."`
	OutageEvery time.Duration `help:"An outage ends each period of this length."`
}

// Check refuses conditions that make no sense.
func (c Conditions) Check() error {
	for _, share := range []float64{c.Loss, c.Duplication, c.Reordering} {
		if !(share >= 0 && share <= 1) {
			return errors.New("loss, duplication and reordering are shares from 0 to 1, such as 0.2")
		}
	}
	if min(c.RoundTrip, c.Jitter) < 0 || max(c.RoundTrip, c.Jitter) > 10*time.Second {
		return errors.New("the round trip and the jitter must be from 0 to 10s")
	}
	if c.Outage < 0 || c.Outage > 0 && c.OutageEvery <= c.Outage {
		return errors.New("an outage needs a period (--outage-every) longer than itself")
	}
	return nil
}

// Link carries packets one way. Times count from any fixed start and never go back.
type Link struct {
	Conditions // may be changed between calls

	random   *rand.Rand
	inFlight []flight // soonest first
}

type flight struct {
	arrival time.Duration
	payload []byte
}

// New returns a link whose every choice follows from the seed.
func New(conditions Conditions, seed uint64) *Link {
	return &Link{Conditions: conditions, random: rand.New(rand.NewPCG(seed, 0))}
}

// Send puts a copy of payload on the link.
func (l *Link) Send(now time.Duration, payload []byte) {
	down := l.Outage > 0 && now%l.OutageEvery >= l.OutageEvery-l.Outage
	if down || l.chance(l.Loss) {
		return
	}
	l.launch(now, payload)
	if l.chance(l.Duplication) {
		l.launch(now, payload)
	}
}

// Receive returns the next packet that has arrived by now.
func (l *Link) Receive(now time.Duration) (payload []byte, ok bool) {
	if arrival, waiting := l.Next(); !waiting || arrival > now {
		return nil, false
	}
	payload = l.inFlight[0].payload
	l.inFlight = slices.Delete(l.inFlight, 0, 1)
	return payload, true
}

// Next returns when the next packet arrives, if any is on its way.
func (l *Link) Next() (arrival time.Duration, waiting bool) {
	if len(l.inFlight) == 0 {
		return 0, false
	}
	return l.inFlight[0].arrival, true
}

func (l *Link) launch(now time.Duration, payload []byte) {
	if len(l.inFlight) >= MaxInFlight {
		return
	}
	arrival := now + l.RoundTrip/2 + time.Duration(l.random.Int64N(int64(l.Jitter)+1))
	if l.chance(l.Reordering) {
		arrival += reorderDelay
	}
	at := len(l.inFlight)
	for at > 0 && l.inFlight[at-1].arrival > arrival {
		at--
	}
	l.inFlight = slices.Insert(l.inFlight, at, flight{arrival, bytes.Clone(payload)})
}

func (l *Link) chance(share float64) bool { return l.random.Float64() < share }
