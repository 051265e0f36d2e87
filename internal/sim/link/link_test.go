package link_test

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
	"time"

	"waystone/internal/sim/link"
)

const (
	ms   = time.Millisecond
	sent = 5000
)

// carry sends a packet each millisecond, and returns their numbers and delays as they arrive.
func carry(c link.Conditions) (numbers []int, delays []time.Duration) {
	l := link.New(c, 1)
	for n := range sent + 500 {
		now := time.Duration(n) * ms
		if n < sent {
			l.Send(now, binary.LittleEndian.AppendUint16(nil, uint16(n)))
		}
		for payload, ok := l.Receive(now); ok; payload, ok = l.Receive(now) {
			number := int(binary.LittleEndian.Uint16(payload))
			numbers, delays = append(numbers, number), append(delays, now-time.Duration(number)*ms)
		}
	}
	return numbers, delays
}

func TestEachConditionDoesWhatItSays(t *testing.T) {
	for _, c := range []struct {
		link.Conditions
		arriving        float64
		soonest, latest time.Duration
		ordered         bool
	}{
		{link.Conditions{RoundTrip: 100 * ms}, 1, 50 * ms, 50 * ms, true},
		{link.Conditions{RoundTrip: 100 * ms, Jitter: 20 * ms}, 1, 51 * ms, 70 * ms, false},
		{link.Conditions{Loss: 0.2}, 0.8, 0, 0, true},
		{link.Conditions{Duplication: 0.3}, 1.3, 0, 0, true},
		{link.Conditions{Reordering: 0.1}, 1, 0, 60 * ms, false},
		{link.Conditions{Outage: 250 * ms, OutageEvery: time.Second}, 0.75, 0, 0, true},
	} {
		numbers, delays := carry(c.Conditions)
		arriving := float64(len(numbers)) / sent
		if math.Abs(arriving-c.arriving) > 0.02 || slices.Min(delays) != c.soonest || slices.Max(delays) != c.latest || slices.IsSorted(numbers) != c.ordered {
			t.Errorf("%+v: %g arrived, after %v to %v", c.Conditions, arriving, slices.Min(delays), slices.Max(delays))
		}
	}
}

func TestSenselessConditionsAreRefused(t *testing.T) {
	for _, c := range []link.Conditions{{Loss: 20}, {Reordering: math.NaN()}, {Jitter: -ms}, {RoundTrip: time.Hour}, {Outage: ms}} {
		if c.Check() == nil {
			t.Errorf("%+v passed", c)
		}
	}
}
