package faults

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"waystone/internal/bot"
	"waystone/internal/testkit/stack"
	"waystone/internal/testkit/wait"
)

var (
	soakLength  = flag.Duration("soak", 0, "How long TestSoak plays. It is skipped without this.")
	soakPlayers = flag.Int("soak-players", 200, "How many bots it plays.")
	soakSeed    = flag.Uint64("soak-seed", 0, "Repeats a run's choice of faults.")
)

// Between rounds everyone leaves, so that memory and goroutines are compared like with like.
const soakRounds = 3

// soak has two of each binary. Faults strike the database and one of each; the steady pair runs
// throughout, so that a leak has time to show.
type soak struct {
	rig
	postgres             *stack.Postgres
	portal, steadyPortal *stack.Portal
	server, steadyServer *stack.GameServer
	ledger               *ledger
	random               *rand.Rand
	faults               []soakFault
}

type soakFault struct {
	name   string
	strike func()
}

func TestSoak(t *testing.T) {
	if *soakLength == 0 {
		t.Skip("run by make soak")
	}
	seed := *soakSeed
	if seed == 0 {
		seed = rand.Uint64()
	}
	t.Logf("%d players for %s, with -soak-seed=%d", *soakPlayers, *soakLength, seed)
	s := &soak{ledger: &ledger{t: t}, random: rand.New(rand.NewPCG(seed, 0))}
	s.rig, s.postgres = newRigWithOwnPostgres(t)
	s.portal, s.steadyPortal = s.StartPortal(), s.StartPortal()
	s.server, s.steadyServer = s.StartGameServer("main"), s.StartGameServer("steady")

	var regulars []*regular
	for i := range *soakPlayers {
		portal := []*stack.Portal{s.portal, s.steadyPortal}[i%2]
		regulars = append(regulars, &regular{Player: throughPortal(s.realm.NewPlayer(bot.Name(i)), portal), ledger: s.ledger})
	}
	first := map[string]footprint{}
	for round := range soakRounds {
		s.playRound(regulars, *soakLength/soakRounds)
		for name, url := range map[string]string{"game server": s.steadyServer.MetricsURL, "portal": s.steadyPortal.MetricsURL} {
			if round == 0 {
				first[name] = footprintOf(t, url)
			}
			wait.NoError(t, "the "+name+" is back to its size after the first round", func() error { return footprintOf(t, url).near(first[name]) })
			t.Logf("after round %d the %s has %v", round+1, name, footprintOf(t, url))
		}
	}
	s.ledger.audit(s.storedLines())
}

func (s *soak) playRound(regulars []*regular, length time.Duration) {
	crowd := bot.NewCrowd(bot.Options{OwnPorts: true})
	defer crowd.Close()
	ctx, endRound := context.WithTimeout(s.t.Context(), length)
	var playing sync.WaitGroup
	defer playing.Wait()
	defer endRound()
	for _, p := range regulars {
		playing.Go(func() { p.visit(ctx, crowd) })
	}
	for nap(ctx, time.Duration(10+s.random.IntN(10))*time.Second) {
		fault := s.nextFault()
		s.t.Logf("%s: %s, with %d playing", time.Now().Format(time.StampMilli), fault.name, crowd.Totals().Playing)
		fault.strike()
	}
	playing.Wait()
	for _, server := range []*stack.GameServer{s.server, s.steadyServer} {
		for _, name := range []string{"waystone_connections", "waystone_unsaved_writes"} {
			wait.Equal(s.t, name+" of "+server.ID+" is zero", 0, func() float64 { return metric(s.t, server.MetricsURL, name) })
		}
	}
}

// nextFault deals from a shuffled deck, so that every fault comes before any comes twice.
func (s *soak) nextFault() soakFault {
	if len(s.faults) == 0 {
		s.faults = []soakFault{
			{"stopping a game server", s.server.Restart},
			{"killing a game server", func() { s.ledger.crash(s.server.ID, s.server.Kill); s.server.Start() }},
			{"restarting a portal", s.portal.Restart},
			{"killing the listeners", func() { s.realm.Exec(killListeners) }},
		}
		for _, name := range []string{"stopped", "frozen"} {
			s.faults = append(s.faults, soakFault{"PostgreSQL " + name, func() {
				outages[name].begin(s.postgres)
				time.Sleep(outage())
				outages[name].end(s.postgres)
			}})
		}
		s.random.Shuffle(len(s.faults), func(i, j int) { s.faults[i], s.faults[j] = s.faults[j], s.faults[i] })
	}
	next := s.faults[0]
	s.faults = s.faults[1:]
	return next
}

type footprint struct{ heapMB, residentMB, goroutines float64 }

func footprintOf(t *testing.T, metricsURL string) footprint {
	t.Helper()
	return footprint{liveHeap(t, metricsURL), metric(t, metricsURL, "process_resident_memory_bytes") / 1e6, metric(t, metricsURL, "go_goroutines")}
}

func (f footprint) String() string {
	return fmt.Sprintf("%.1f MB of heap, %.0f MB resident and %.0f goroutines", f.heapMB, f.residentMB, f.goroutines)
}

// near allows for buffers that grow to the busiest moment, and for memory that Go has yet to give back.
// The resident size is there for ENet, whose memory is not on Go's heap.
func (f footprint) near(first footprint) error {
	if f.heapMB > first.heapMB+2 || f.residentMB > first.residentMB+30 || f.goroutines > first.goroutines+5 {
		return fmt.Errorf("it has %v, and had %v", f, first)
	}
	return nil
}

// nap reports whether it lasted its whole length.
func nap(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
