package predict

import (
	"time"

	"waystone/internal/sim/packet"
)

// Stats are the figures for an overlay.
type Stats struct {
	// RoundTrip runs from making an input to its echo, so it includes the wait for a snapshot.
	RoundTrip time.Duration
	// Loss is the share of recent snapshots that were lost or overtaken.
	Loss float64
	// Corrections counts replays, or under Deadzone the steps that were tugged.
	Corrections int
	// Gap is the distance in metres between the server's state and the prediction for the same input.
	Gap float64
}

// Stats returns the current figures.
func (p *Predictor) Stats() Stats { return p.stats }

func (p *Predictor) measure(h *packet.Header) {
	s := &p.stats
	if h.Received != p.server.Received && p.remembers(h.Received) {
		sample := p.now - p.history[h.Received%historySize].madeAt
		if s.RoundTrip == 0 {
			s.RoundTrip = sample
		}
		s.RoundTrip += (min(sample, 2*s.RoundTrip+silence) - s.RoundTrip) / 8 // One pause must not swamp it.
	}
	const weight = 0.02
	for range min(h.Sequence-p.server.Sequence-1, 200) {
		s.Loss += (1 - s.Loss) * weight
	}
	s.Loss -= s.Loss * weight
	if p.remembers(h.Ran) {
		s.Gap = Metres(p.history[h.Ran%historySize].body.Point).Distance(Metres(h.Body.Point))
	}
}
