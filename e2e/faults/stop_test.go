package faults

import (
	"net"
	"strings"
	"testing"
	"time"

	"waystone/internal/admin/servers"
	"waystone/internal/protocol"
	"waystone/internal/testkit/stack"
	"waystone/internal/testkit/wait"
)

func TestAStopTellsEveryoneAndLosesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	server := r.NewGameServer("main", "WAYSTONE_SAVE_INTERVAL=1h")
	server.Start()
	c := r.cast(server)
	for _, way := range []struct {
		stop func()
		told protocol.Code
		exit int
	}{
		{func() { server.Stop() }, protocol.Shutdown, 0},
		{func() { r.realm.Command("shutdown", map[string]bool{"restart": true}, "done") }, protocol.Restart, 75},
		{func() { r.realm.Command("shutdown", struct{}{}, "done") }, protocol.Shutdown, 0},
	} {
		if !server.Running() {
			server.Start()
			for _, a := range c.actors {
				a.rejoin(t, overENet(server))
			}
		}
		c.play()
		way.stop()
		c.wantKicked(t, way.told)
		if code := server.Wait(); code != way.exit {
			t.Errorf("the exit code is %d, want %d", code, way.exit)
		}
		if err := r.stored(c); err != nil {
			t.Error(err)
		}
	}
}

func TestACrashLosesLittleAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	server := r.StartGameServer("main")
	c := r.cast(server)
	r.realm.Command("broadcast", map[string]string{"message": "before"}, "done")
	countdown := r.realm.Queue("shutdown", map[string]int{"delay_seconds": 3000})
	c.actors[0].bot.WaitForNotice("shutdown", "")
	c.play()
	within(t, 15*time.Second, "the regular save", func() {
		wait.NoError(t, "everything is saved", func() error { return r.stored(c) })
	})

	server.Kill()
	tooLate := r.realm.Queue("shutdown", struct{}{})
	within(t, 15*time.Second, "going offline", func() {
		wait.Until(t, "the server is offline and nobody is listed", func() bool {
			s, _ := servers.Find(t.Context(), r.DB, "main")
			present, _ := servers.Present(t.Context(), r.DB)
			return s.State == servers.Offline && len(present) == 0
		})
	})

	for range 2 { // The second restart comes while the crashed run's heartbeat is fresh.
		server.Kill()
		within(t, 2*time.Second, "restarting and rejoining", func() {
			server.Start()
			for _, a := range c.actors {
				a.rejoin(t, overENet(server))
			}
		})
	}
	r.realm.Command("broadcast", map[string]string{"message": "after"}, "done: sent to 3 players")
	b := c.actors[0].bot
	if b.WaitForNotice("broadcast", "after"); len(b.Texts(protocol.Notice)) != 1 {
		t.Errorf("after the restart a player was told %q", b.Texts(protocol.Notice))
	}
	for _, id := range []int64{countdown, tooLate} {
		if outcome := r.realm.Outcome(id); !strings.HasPrefix(outcome, "expired") {
			t.Errorf("a shutdown of the crashed run ended as %q", outcome)
		}
	}
}

func TestAStartThatCannotWorkSaysWhyInOneLine(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	running := r.StartGameServer("main", "WAYSTONE_OFFLINE_AFTER=1h")
	wantRefusal := func(g *stack.GameServer, code int, text string) {
		t.Helper()
		output, got := g.Run()
		var said []string
		for line := range strings.Lines(output) {
			if !strings.HasPrefix(line, "time=") {
				said = append(said, line)
			}
		}
		if got != code || len(said) != 1 || !strings.Contains(said[0], text) {
			t.Errorf("exit code %d and %q, want %d and one line with %q", got, output, code, text)
		}
	}
	_, busyPort, _ := net.SplitHostPort(running.ENetAddress)
	wantRefusal(r.NewGameServer("other", "WAYSTONE_MAX_PLAYERS=0"), 2, "WAYSTONE_MAX_PLAYERS")
	wantRefusal(r.NewGameServer("other", "WAYSTONE_GAME_LISTEN=7777"), 2, "WAYSTONE_GAME_LISTEN")
	wantRefusal(r.NewGameServer("other", "WAYSTONE_MAP=missing.map"), 2, "missing.map")
	wantRefusal(r.NewGameServer("other", "WAYSTONE_GAME_LISTEN="+running.ENetAddress), 1, busyPort)
	wantRefusal(r.NewGameServer("other", "WAYSTONE_WS_LISTEN="+running.WSAddress), 1, "in use")
	wantRefusal(r.NewGameServer("main"), 1, `another game server is running as "main"`)
	r.realm.Command("broadcast", map[string]string{"message": "still here"}, "done")

	r.realm.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`)
	wantRefusal(r.NewGameServer("other"), 1, "newer than this binary")
}
