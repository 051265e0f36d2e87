package faults

import (
	"slices"
	"sync"
	"testing"
	"time"

	"waystone/internal/sim/world"
)

// ledger is what the servers have promised.
type ledger struct {
	t *testing.T

	mu      sync.Mutex
	lines   []promise[string]
	crashes []crash
	returns int
}

// crash is the span in which a killed server's promises may not have been written.
type crash struct {
	serverID string
	from, to time.Time
}

func (l *ledger) heard(line promise[string]) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, line)
}

func (l *ledger) crash(serverID string, kill func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	const inFlight = 2 * time.Second // A bot's goodbye, the tick that reads it, and the write.
	from := time.Now().Add(-inFlight)
	kill()
	l.crashes = append(l.crashes, crash{serverID, from, time.Now().Add(inFlight)})
}

// excused reports whether a server was killed before it could write what it had just confirmed.
func (l *ledger) excused(serverID string, at time.Time) bool {
	return slices.ContainsFunc(l.crashes, func(c crash) bool { return c.serverID == serverID && at.After(c.from) && at.Before(c.to) })
}

func (l *ledger) checkReturn(characterID int64, rested promise[world.Point], returned world.Point) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.returns++
	if returned != rested.what && !l.excused(rested.serverID, rested.at) {
		l.t.Errorf("character %d left %s at %v (%s) and came back at %v", characterID, rested.serverID, rested.what, rested.at.Format(time.StampMilli), returned)
	}
}

func (l *ledger) audit(stored []string) {
	copies := map[string]int{}
	for _, text := range stored {
		if copies[text]++; copies[text] == 2 {
			l.t.Errorf("%q is stored twice", text)
		}
	}
	missing := 0
	for _, line := range l.lines {
		if copies[line.what] > 0 {
			continue
		}
		if missing++; !l.excused(line.serverID, line.at) {
			l.t.Errorf("%q, heard on %s, was lost", line.what, line.serverID)
		}
	}
	if l.returns == 0 || len(l.lines) == 0 {
		l.t.Error("the run was too short to check anything")
	}
	l.t.Logf("checked %d returns to a saved position and %d chat lines, of which %d are missing", l.returns, len(l.lines), missing)
}
