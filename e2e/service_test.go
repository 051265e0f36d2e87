package e2e

import (
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"waystone/internal/database"
	"waystone/internal/testkit/dbtest"
	"waystone/internal/testkit/stack"
	"waystone/internal/testkit/wait"
)

// superviseAsSystemd returns the settings that a unit would get, and a way to wait for a message.
func superviseAsSystemd(t *testing.T) (settings []string, await func(message string)) {
	dir, err := os.MkdirTemp("/tmp", "waystone-test-") // A test's own directory is too long for a socket.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	socket, err := net.ListenPacket("unixgram", filepath.Join(dir, "notify"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.Close() })
	return []string{"NOTIFY_SOCKET=" + socket.LocalAddr().String(), "WATCHDOG_USEC=1000000"}, func(message string) {
		t.Helper()
		_ = socket.SetReadDeadline(time.Now().Add(wait.Timeout))
		for heard := make([]byte, 4096); !strings.HasPrefix(string(heard), message); {
			if _, _, err := socket.ReadFrom(heard); err != nil {
				t.Fatalf("waiting for %s: %v", message, err)
			}
		}
	}
}

func expectPage(t *testing.T, url string, wantStatus int, wantTexts ...string) {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	if response.StatusCode != wantStatus {
		t.Errorf("%s: status %d, want %d", url, response.StatusCode, wantStatus)
	}
	for _, text := range wantTexts {
		if !strings.Contains(string(body), text) {
			t.Errorf("%s lacks %q", url, text)
		}
	}
}

func TestBothBinariesAsServices(t *testing.T) {
	t.Parallel()
	s := stack.On(t, dbtest.EmptyURL(t), "WAYSTONE_DISK_ALERT_PERCENT=1", "WAYSTONE_LOG_FORMAT=json")
	portalUnit, portalSays := superviseAsSystemd(t)
	gameUnit, gameSays := superviseAsSystemd(t)
	portal, game := s.NewPortal(portalUnit...), s.NewGameServer("main", gameUnit...)

	// Holding the lock until both wait for it makes them really start together.
	gate, err := database.LockSchema(t.Context(), s.DB)
	if err != nil {
		t.Fatal(err)
	}
	portal.Launch()
	game.Launch()
	wait.Equal(t, "both wait to migrate", 2, func() int {
		return dbtest.Value[int](t, s.DB, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`)
	})
	_ = gate.Close(t.Context())
	for _, message := range []string{"READY=1", "WATCHDOG=1"} {
		portalSays(message)
		gameSays(message)
	}
	if repeats := dbtest.Value[int](t, s.DB, `SELECT count(*) - count(DISTINCT version_id) FROM goose_db_version`); repeats != 0 {
		t.Errorf("%d migrations ran twice", repeats)
	}

	expectPage(t, portal.URL+"/metrics", http.StatusNotFound)
	expectPage(t, portal.URL+"/debug/pprof/", http.StatusNotFound)
	expectPage(t, portal.MetricsURL+"/metrics", http.StatusOK, "waystone_build_info", `waystone_http_requests_total{code="404"}`)
	expectPage(t, game.MetricsURL+"/metrics", http.StatusOK, "waystone_build_info", "waystone_tick")
	for _, private := range []string{portal.MetricsURL, game.MetricsURL} {
		expectPage(t, private+"/debug/pprof/goroutine?debug=1", http.StatusOK, "goroutine profile")
	}
	game.WaitForLog(`"msg":"the game server is ready"`)
	wait.Until(t, "a disk over 1% full raises an alert", func() bool {
		return dbtest.Value[bool](t, s.DB, `SELECT EXISTS (SELECT FROM alerts WHERE key LIKE 'disk:%')`)
	})

	if portal.Stop() != 0 || game.Stop() != 0 {
		t.Error("SIGTERM did not end both with exit code 0")
	}
}
