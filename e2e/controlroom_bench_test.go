package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"testing"
	"time"

	"waystone/internal/accounts"
	"waystone/internal/bot"
	"waystone/internal/bot/bottest"
	"waystone/internal/protocol"
	"waystone/internal/testkit/browser"
	"waystone/internal/testkit/dbtest"
	"waystone/internal/testkit/stack"
	"waystone/internal/testkit/wait"
	"waystone/internal/web/webtest"
)

// BenchmarkClickToClient times from the click event in Chromium until an ENet client has the call.
// The client reads its socket 60 times a second, as a game does, and that wait is included.
func BenchmarkClickToClient(b *testing.B) {
	s := stack.New(b, "WAYSTONE_PRESENCE_INTERVAL=200ms")
	portal := s.StartPortal()
	s.StartGameServer("main")
	admin, dagny := signInAsAdmin(b, s, portal), bottest.SignUp(b, portal.URL, "Dagny")
	admin.Exec(`addEventListener("click", () => { window.clickedAt = Date.now() }, true)`)

	// Date.now rounds down to the millisecond, so each time is up to one too long.
	timeClick := func(selector string, arrived func() bool) time.Duration {
		arrival := make(chan time.Time, 1)
		go func() {
			for !arrived() && b.Context().Err() == nil {
				time.Sleep(500 * time.Microsecond)
			}
			arrival <- time.Now()
		}()
		admin.Click(selector)
		return wait.Receive(b, "the client has the call", arrival).Sub(time.UnixMilli(browser.Eval[int64](admin, `window.clickedAt`)))
	}

	b.Run("broadcast", func(b *testing.B) {
		client := dagny.Join(bot.ENet)
		defer client.Leave()
		reportLatency(b, func(i int) time.Duration {
			admin.Fill("#broadcast-message", fmt.Sprint("Message ", i))
			defer admin.WaitUntil(`!document.querySelector("#broadcast-message").value`)
			return timeClick("#broadcast button", func() bool { return len(client.Heard(protocol.Notice)) > i })
		})
	})
	b.Run("kick", func(b *testing.B) {
		reportLatency(b, func(i int) time.Duration {
			client := dagny.Join(bot.ENet)
			prepareKick(admin, "Dagny", fmt.Sprint("Reason ", i))
			defer admin.WaitUntil(`!document.querySelector("dialog[open]")`)
			return timeClick(kickButton, func() bool { return client.Err() != nil })
		})
	})
}

func reportLatency(b *testing.B, click func(i int) time.Duration) {
	var times []time.Duration
	for b.Loop() {
		times = append(times, click(len(times)))
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	for unit, percentile := range map[string]int{"p50-ms": 50, "p99-ms": 99, "worst-ms": 100} {
		b.ReportMetric(times[(len(times)*percentile+99)/100-1].Seconds()*1000, unit)
	}
}

// BenchmarkDashboardCost measures a first visit's bytes, and the portal's trips to the database while
// dashboards are open on a server where 40 players stand.
func BenchmarkDashboardCost(b *testing.B) {
	s := stack.New(b)
	portal := webtest.New(b, func(setup *webtest.Setup) { setup.DB = dbtest.Connect(b, s.DatabaseURL) })
	s.StartGameServer("main")
	for i := range 40 {
		bottest.SignUp(b, portal.URL, bot.Name(i)).Join(bot.ENet)
	}
	admin := portal.SignUp("admin@example.com", accounts.Admin)
	moderator := portal.SignUp("moderator@example.com", accounts.Moderator)

	b.Run("weight", func(b *testing.B) {
		page := browser.New(b)
		page.SetCookie(portal.URL, "waystone_session", admin.Token)
		page.Open(portal.URL + "/admin")
		page.WaitFor("#history canvas")
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(browser.Eval[float64](page, `performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)`)/1000, "kB")
	})

	topics := url.Values{}
	for _, match := range regexp.MustCompile(`data-live="([^"]+)"`).FindAllStringSubmatch(admin.Get("/admin").Body, -1) {
		topics.Add("topic", match[1])
	}
	for _, dashboards := range []int{1, 50} {
		b.Run(fmt.Sprint("open=", dashboards), func(b *testing.B) {
			const settle, window = 2 * time.Second, 30 * time.Second
			for i := range dashboards {
				caller := portal.SignIn([]webtest.Caller{admin, moderator}[i%2].Account)
				drainStream(b.Context(), b, portal.URL+"/admin/live?"+topics.Encode(), caller.Token)
			}
			time.Sleep(settle)
			before := portal.DB.Stat().AcquireCount()
			time.Sleep(window)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(portal.DB.Stat().AcquireCount()-before)/window.Seconds(), "db-trips/s")
		})
	}
}

func drainStream(ctx context.Context, b *testing.B, address, token string) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	request.AddCookie(&http.Cookie{Name: "waystone_session", Value: token})
	response, err := http.DefaultClient.Do(request)
	if err != nil || response.StatusCode != http.StatusOK {
		b.Fatal("open a stream:", response, err)
	}
	go func() {
		defer response.Body.Close()
		if _, err := io.Copy(io.Discard, response.Body); ctx.Err() == nil {
			b.Error("a stream ended early:", err)
		}
	}()
}
