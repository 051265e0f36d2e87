package database_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"time"

	"waystone/internal/database"
	"waystone/internal/testkit/dbtest"
	"waystone/internal/testkit/wait"
)

func TestANewerSchemaIsRefused(t *testing.T) {
	t.Parallel()
	db := dbtest.New(t)
	dbtest.Exec(t, db, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, true)`)
	if err := database.Migrate(t.Context(), db); err == nil || !strings.Contains(err.Error(), "newer than this binary") {
		t.Errorf("got %v", err)
	}
}

func TestAQueryThatHangsIsUnavailable(t *testing.T) {
	t.Parallel()
	url := dbtest.URL(t)
	var err error
	wait.Until(t, "a connection within the short timeout", func() bool {
		db, connectErr := database.Connect(t.Context(), url, 500*time.Millisecond)
		if connectErr == nil {
			_, err = db.Exec(t.Context(), `SELECT pg_sleep(5)`)
			db.Close()
		}
		return connectErr == nil
	})
	if !database.Unavailable(err) {
		t.Errorf("got %v, want an error that counts as unavailable", err)
	}
	if _, err := dbtest.Connect(t, url).Exec(t.Context(), `SELECT 1/0`); database.Unavailable(err) {
		t.Errorf("%v counts as unavailable", err)
	}
}

func TestABadURLIsNotRepeated(t *testing.T) {
	t.Parallel()
	_, err := database.Connect(t.Context(), "postgres://user:hunter2@127.0.0.1:port/db", time.Second)
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestListenComesBackAndWakes(t *testing.T) {
	t.Parallel()
	db := dbtest.New(t)
	ctx, stop := context.WithCancel(t.Context())
	woken, stopped := make(chan string, 8), make(chan struct{})
	go func() {
		database.Listen(ctx, db, slog.New(slog.DiscardHandler), func(_, payload string) { woken <- payload }, "news")
		close(stopped)
	}()
	for _, payload := range []string{"before", "after"} {
		if got := wait.Receive(t, "the wake on connecting", woken); got != "" {
			t.Fatalf("got %q", got)
		}
		dbtest.Exec(t, db, `SELECT pg_notify('news', $1)`, payload)
		if got := wait.Receive(t, "a notification", woken); got != payload {
			t.Fatalf("got %q, want %q", got, payload)
		}
		dbtest.Exec(t, db, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'`)
	}
	stop()
	<-stopped
}
