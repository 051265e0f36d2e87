package live_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/a-h/templ"
	"github.com/jackc/pgx/v5/pgxpool"

	"waystone/internal/accounts"
	"waystone/internal/testkit/dbtest"
	"waystone/internal/testkit/wait"
	"waystone/internal/web/live"
)

// rig is a hub with one topic, "news", which shows its text and the viewer's rank. Session 1 is an
// admin's and session 2 a moderator's.
type rig struct {
	*testing.T
	db     *pgxpool.Pool
	url    string
	stop   context.CancelFunc
	text   atomic.Pointer[string] // Nil makes reading fail.
	reads  atomic.Int64
	served atomic.Int64 // Streams that have ended.
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{T: t, db: dbtest.New(t)}
	r.text.Store(new("first"))
	dbtest.Exec(t, r.db, `
		INSERT INTO accounts (email, password_hash, role) VALUES ('a', '', 'admin'), ('m', '', 'moderator');
		INSERT INTO sessions (account_id, token_hash, expires_at) SELECT id, email::bytea, 'infinity' FROM accounts ORDER BY id`)
	store := accounts.NewStore(r.db, accounts.Options{Limits: accounts.Limits{StaffIdleTimeout: time.Hour}})
	hub := live.NewHub(r.db, store, slog.New(slog.DiscardHandler))
	hub.Add(live.Topic{Name: "news", WakeOn: []string{"news"}, Every: time.Hour, Read: r.read})
	hub.Add(live.Topic{Name: "secrets", Rank: accounts.Admin, Read: r.read})

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		defer r.served.Add(1)
		id, _ := strconv.ParseInt(request.FormValue("session"), 10, 64)
		if err := hub.Stream(w, request, accounts.Session{ID: id, Account: accounts.Account{ID: id, Role: accounts.Roles[3-id]}}); err != nil {
			http.Error(w, err.Error(), http.StatusNotFound)
		}
	}))
	t.Cleanup(server.Close)
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	ctx, stop := context.WithCancel(t.Context())
	r.url, r.stop = server.URL, stop
	running.Go(func() { hub.Run(ctx) })
	return r
}

func (r *rig) read(context.Context, string) (live.View, error) {
	r.reads.Add(1)
	text := r.text.Load()
	if text == nil {
		return nil, errors.New("no news")
	}
	return func(rank accounts.Role) templ.Component { return templ.Raw(*text + " for " + string(rank)) }, nil
}

func (r *rig) publish(text *string) {
	r.text.Store(text)
	dbtest.Exec(r, r.db, `NOTIFY news`)
}

func (r *rig) open(session int, topic string) *http.Response {
	r.Helper()
	client := http.Client{Timeout: wait.Timeout}
	response, err := client.Get(fmt.Sprintf("%s?session=%d&topic=%s", r.url, session, topic))
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() { _ = response.Body.Close() })
	return response
}

// watch returns a function that reads on until a line, or with "" until the stream ends.
func (r *rig) watch(session int) func(line string) {
	lines := bufio.NewScanner(r.open(session, "news").Body)
	lines.Buffer(nil, 8<<20)
	return func(want string) {
		r.Helper()
		for lines.Scan() {
			if want != "" && lines.Text() == want {
				return
			}
		}
		if want != "" || lines.Err() != nil {
			r.Fatalf("the stream ended without %q: %v", want, lines.Err())
		}
	}
}

func TestOneReadServesEveryViewerAtTheirRank(t *testing.T) {
	r := newRig(t)
	var viewers []func(string)
	for i := range 50 {
		viewers = append(viewers, r.watch(1+i%2))
		viewers[i]("data: first for " + string(accounts.Roles[2-i%2]))
	}
	r.publish(new("second"))
	for i, expect := range viewers {
		expect("data: second for " + string(accounts.Roles[2-i%2]))
	}
	// One for each rank's arrival, one when LISTEN connects, and one for the news.
	if reads := r.reads.Load(); reads > 4 {
		t.Errorf("50 viewers cost %d reads", reads)
	}
}

func TestTextCannotForgeAnEvent(t *testing.T) {
	r := newRig(t)
	r.text.Store(new("a\r\revent: dismissed\n\nb"))
	r.watch(1)("data: event: dismissed")
}

func TestTopicsAboveTheViewersRankAreRefused(t *testing.T) {
	r := newRig(t)
	for _, topic := range []string{"secrets", "unknown", "news:a%0Ab"} {
		if status := r.open(2, topic).StatusCode; status != http.StatusNotFound {
			t.Errorf("%s: got %d", topic, status)
		}
	}
}

func TestAFailingTopicIsShownAsStale(t *testing.T) {
	r := newRig(t)
	expect := r.watch(1)
	expect("data: first for admin")
	r.publish(nil)
	expect("data: stale")
	r.publish(new("second"))
	expect("data: second for admin")
	expect("data: fresh")
}

func TestAStreamEndsWithItsRight(t *testing.T) {
	for name, sql := range map[string]string{
		"signed out":          `DELETE FROM sessions WHERE id = 1`,
		"demoted":             `UPDATE accounts SET role = 'moderator' WHERE id = 1`,
		"expired":             `UPDATE sessions SET expires_at = now() WHERE id = 1`,
		"two-factor required": `UPDATE world_settings SET require_staff_two_factor = true; UPDATE accounts SET totp_enabled_at = now() WHERE id = 2`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			admin, bystander := r.watch(1), r.watch(2)
			admin("data: first for admin")
			dbtest.Exec(t, r.db, sql)
			admin("event: dismissed")
			admin("")
			r.publish(new("second"))
			bystander("data: second for moderator")
		})
	}
}

func TestStreamsEndAtShutdown(t *testing.T) {
	r := newRig(t)
	expect := r.watch(1)
	r.stop()
	expect("")
}

func TestAViewerWhoStopsReadingIsDroppedAndHoldsUpNobody(t *testing.T) {
	r := newRig(t)
	r.open(1, "news")
	expect := r.watch(2)
	for i := range 12 { // More than the sockets' buffers hold.
		r.publish(new(fmt.Sprintf("%s\n%d", strings.Repeat("x", 1<<20), i)))
		expect(fmt.Sprintf("data: %d for moderator", i))
	}
	wait.Equal(t, "the streams that ended", 1, r.served.Load)
}
