package stack

import (
	"context"
	"fmt"
	"log/slog"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"waystone/internal/child"
	"waystone/internal/database"
	"waystone/internal/database/private"
	"waystone/internal/testkit/wait"
)

// Postgres is a whole PostgreSQL that a test may stop or freeze without disturbing the others.
type Postgres struct {
	t       testing.TB
	dataDir string
	holds   []*private.Server
	frozen  []int
	pool    *pgxpool.Pool
}

// NewWithOwnPostgres is New on a PostgreSQL that only this test uses.
func NewWithOwnPostgres(t testing.TB, settings ...string) (*Stack, *Postgres) {
	t.Helper()
	pg := &Postgres{t: t, dataDir: t.TempDir()}
	t.Cleanup(func() {
		for _, hold := range pg.holds {
			if err := hold.Close(); err != nil {
				t.Error(err)
			}
		}
	})
	pg.Start()
	s := On(t, pg.holds[0].URL(), settings...)
	t.Cleanup(pg.Thaw) // Before the pool closes.
	if err := database.Migrate(context.Background(), s.DB); err != nil {
		t.Fatal(err)
	}
	pg.pool = s.DB
	return s, pg
}

// Start starts PostgreSQL again at the same URL, and waits until it answers.
func (pg *Postgres) Start() {
	pg.t.Helper()
	hold, err := private.Start(context.Background(), pg.dataDir, slog.New(slog.DiscardHandler))
	if err != nil {
		pg.t.Fatal(err)
	}
	pg.holds = append(pg.holds, hold)
}

// Stop shuts PostgreSQL down, ending every connection, and waits until it is gone.
func (pg *Postgres) Stop() {
	pg.t.Helper()
	pid := pg.pid()
	_ = syscall.Kill(pid, syscall.SIGINT)
	wait.Until(pg.t, "PostgreSQL stops", func() bool { return !child.Alive(pid) })
	pg.pool.Reset()
}

// Freeze suspends every PostgreSQL process: connections stay open and nothing answers.
func (pg *Postgres) Freeze() {
	pg.t.Helper()
	parent := pg.pid()
	pg.freeze(parent) // First, so that it starts no more.
	family, err := exec.Command("ps", "-A", "-o", "pid=", "-o", "ppid=").Output()
	if err != nil {
		pg.t.Fatalf("list PostgreSQL's processes: %v", err)
	}
	for line := range strings.Lines(string(family)) {
		var pid, ppid int
		if _, err := fmt.Sscan(line, &pid, &ppid); err == nil && ppid == parent {
			pg.freeze(pid)
		}
	}
}

func (pg *Postgres) freeze(pid int) {
	_ = syscall.Kill(pid, syscall.SIGSTOP)
	pg.frozen = append(pg.frozen, pid)
}

// Thaw undoes Freeze.
func (pg *Postgres) Thaw() {
	for _, pid := range pg.frozen {
		_ = syscall.Kill(pid, syscall.SIGCONT)
	}
	pg.frozen = nil
}

func (pg *Postgres) pid() int {
	pg.t.Helper()
	pid, err := pg.holds[0].PID()
	if err != nil {
		pg.t.Fatal(err)
	}
	return pid
}
