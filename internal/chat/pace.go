package chat

import "time"

// Burst is how many lines may be said in a row before the pace applies.
const Burst = 8

// Pace limits how often each account speaks. It goes by account so that rejoining, or playing two
// characters, gains nothing. Use it from one goroutine.
type Pace struct {
	// Interval is the time in which a speaker earns another line.
	Interval time.Duration
	// SlowMode is the least time between two lines of one player, or zero.
	SlowMode time.Duration

	speakers map[int64]speaker
}

type speaker struct {
	lastLine time.Time
	paidOff  time.Time // When the whole burst is available again.
}

// Take counts a line and returns zero, or returns how long the speaker must still wait. Slow mode
// does not apply to staff.
func (p *Pace) Take(accountID int64, staff bool, now time.Time) time.Duration {
	s := p.speakers[accountID]
	if s.paidOff.Before(now) {
		s.paidOff = now
	}
	wait := s.paidOff.Sub(now) - (Burst-1)*p.Interval
	if !staff && !s.lastLine.IsZero() {
		wait = max(wait, p.SlowMode-now.Sub(s.lastLine))
	}
	if wait > 0 {
		return wait
	}
	if p.speakers == nil {
		p.speakers = map[int64]speaker{}
	}
	p.speakers[accountID] = speaker{lastLine: now, paidOff: s.paidOff.Add(p.Interval)}
	return 0
}

// Forget drops the speakers whom nothing holds back any more. Call it now and then.
func (p *Pace) Forget(now time.Time) {
	for id, s := range p.speakers {
		if s.paidOff.Before(now) && now.Sub(s.lastLine) > p.SlowMode {
			delete(p.speakers, id)
		}
	}
}
