package web_test

import (
	"bytes"
	"log/slog"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"waystone/internal/accounts"
	"waystone/internal/testkit/mailtest"
	"waystone/internal/web/webtest"
)

const formType = "application/x-www-form-urlencoded"

func TestBadRequestsAreRefusedByCause(t *testing.T) {
	t.Parallel()
	visitor := webtest.New(t).Visitor()
	tests := []struct {
		method, path, contentType, body string
		status                          int
		cause                           string
	}{
		{"POST", "/api/v1/accounts", "", `{"email": "a`, 400, "not valid JSON"},
		{"POST", "/api/v1/accounts", "", `{} {}`, 400, "not valid JSON"},
		{"POST", "/api/v1/accounts", "", strings.Repeat("[", 20000), 400, "not valid JSON"},
		{"POST", "/api/v1/accounts", "", `[]`, 400, "JSON object"},
		{"POST", "/api/v1/accounts", "", `{"email": 5}`, 400, "field email cannot be a JSON number"},
		{"POST", "/api/v1/accounts", "", `{"email": "a\u0000@example.com"}`, 400, "NUL"},
		{"POST", "/api/v1/accounts", "", `{"email": "a\ud83d@example.com"}`, 400, "UTF-8"},
		{"POST", "/api/v1/accounts", "", "{\"email\": \"a\xff@example.com\"}", 400, "UTF-8"},
		{"POST", "/api/v1/accounts", "", `{"email": "` + strings.Repeat("a", 70000) + `"}`, 413, "larger than 65536"},
		{"POST", "/api/v1/accounts", formType, "\ufeff" + `{"email": "a@example.com", "password": "\ud83d\udd11 \\u0000 100%"}`, 201, `"id"`},
		{"POST", "/login", formType, "email=a%00b", 400, "NUL"},
		{"POST", "/login", formType, "email=%ff", 400, "UTF-8"},
		{"POST", "/login", formType, "email=%zz", 400, "malformed"},
		{"POST", "/login", formType, "email=" + strings.Repeat("a", 70000), 413, "larger than"},
		{"POST", "/login", "multipart/form-data; boundary=x", "nonsense", 400, "malformed"},
		{"GET", "/reset-password?token=%00", "", "", 400, "NUL"},
		{"GET", "/maps/%ff", "", "", 400, "UTF-8"},
		{"GET", "/login?next=" + strings.Repeat("a", 9000), "", "", 413, "longer than"},
		{"GET", "/api/v1/nothing", "", "", 404, `"code":"not_found"`},
		{"PUT", "/api/v1/servers", "", "", 405, `"code":"method_not_allowed"`},
		{"GET", "/ws/main", "", "", 400, "WebSocket"},
	}
	for _, test := range tests {
		visitor.Send(test.method, test.path, test.contentType, test.body).Expect(test.status, test.cause)
	}
}

func TestAStaffFormTakesOnlyAForm(t *testing.T) {
	t.Parallel()
	admin := webtest.New(t).SignUp("admin@example.com", accounts.Admin)
	admin.NewCharacter("Ann")
	admin.Send("POST", "/admin/characters/1/kick", "application/json", `{"reason": "\u0000"}`).Expect(400, "takes a form")
}

// Whatever routes the portal grows, no odd id or empty body may reach PostgreSQL as an error.
func TestNoRouteFailsOnOddInput(t *testing.T) {
	t.Parallel()
	portal := webtest.New(t)
	admin := portal.SignUp("admin@example.com", accounts.Admin)
	parameter := regexp.MustCompile(`:\w+|\*`)
	for _, route := range portal.Routes {
		if strings.Contains(route.Path, "/live") || strings.Contains(route.Path, "/events") {
			continue // A stream does not end.
		}
		for _, id := range []string{"999", "-1", "99999999999999999999", "%00", "%27"} {
			caller := portal.SignIn(admin.Account) // The last request may have signed it out.
			if got := caller.Send(route.Method, parameter.ReplaceAllString(route.Path, id), formType, ""); got.Status == 500 {
				t.Errorf("%s %s with %s: %s", route.Method, route.Path, id, got.Body)
			}
			if !parameter.MatchString(route.Path) {
				break
			}
		}
	}
}

func TestOtherSites(t *testing.T) {
	t.Parallel()
	const export, evil = "https://game.example", "https://evil.example"
	portal := webtest.New(t, func(s *webtest.Setup) { s.AllowedOrigins = []string{export} })
	player := portal.SignUp("ann@example.com", accounts.Player)
	from := func(caller webtest.Caller, origin string) webtest.Caller {
		return caller.With("Origin", origin).With("Sec-Fetch-Site", "cross-site")
	}
	cookieOnly := portal.Visitor().With("Cookie", "waystone_session="+player.Token)
	name := webtest.Object{"name": "Ann"}

	from(player, evil).Submit("/characters", "name", "Ann").Expect(403, "another site")
	player.With("Origin", evil).Submit("/characters", "name", "Ann").Expect(403) // An older browser.
	from(player, export).Submit("/characters", "name", "Ann").Expect(403)
	from(portal.Visitor(), evil).Submit("/login", "email", player.Email, "password", webtest.Password).Expect(403)
	from(cookieOnly, evil).Call("POST", "/api/v1/characters", name).Expect(403, "cross_site")
	from(cookieOnly, export).Call("POST", "/api/v1/characters", name).Expect(401)
	from(player, evil).With("Upgrade", "websocket").Get("/ws/main").Expect(403)
	from(player, export).With("Upgrade", "websocket").Get("/ws/main").Expect(404, "no such server")

	for want, answers := range map[string][]webtest.Response{
		export: {
			from(portal.Visitor(), export).Call("OPTIONS", "/api/v1/characters", nil).Expect(204),
			from(player, export).Call("POST", "/api/v1/characters", name).Expect(201),
			from(portal.Visitor(), export).Get("/maps/unknown"),
		},
		"": {from(player, evil).Get("/api/v1/characters"), from(player, export).Get("/account")},
	} {
		for _, answer := range answers {
			if got := answer.Header.Get("Access-Control-Allow-Origin"); got != want {
				t.Errorf("allowed %q, want %q", got, want)
			}
		}
	}
}

func TestSignInLeadsOnlyToThisSite(t *testing.T) {
	t.Parallel()
	player := webtest.New(t).SignUp("ann@example.com", accounts.Player)
	for next, want := range map[string]string{
		"/play?character=1": "/play?character=1", "https://evil.example": "/characters", "//evil.example": "/characters",
		`/\evil.example`: "/characters", "/\t/evil.example": "/characters", "///evil.example": "/characters", "javascript:1": "/characters",
	} {
		if got := player.Get("/login?next=" + url.QueryEscape(next)).Expect(303).Header.Get("Location"); got != want {
			t.Errorf("%q led to %q", next, got)
		}
	}
}

func TestCookiesAndHeadersOverHTTPS(t *testing.T) {
	t.Parallel()
	portal := webtest.New(t, func(s *webtest.Setup) { s.PublicURL = &url.URL{Scheme: "https", Host: "play.example"} })
	header := portal.Visitor().Submit("/register", "email", "ann@example.com", "password", webtest.Password).Expect(303).Header
	session := regexp.MustCompile(`__Host-waystone_session=\w+; Path=/; Max-Age=\d+; HttpOnly; Secure; SameSite=Lax`)
	if !session.MatchString(strings.Join(header.Values("Set-Cookie"), "\n")) {
		t.Errorf("cookies: %v", header.Values("Set-Cookie"))
	}
	for name, want := range map[string]string{
		"Strict-Transport-Security": "max-age", "Content-Security-Policy": "frame-ancestors 'none'", "Cache-Control": "no-store",
	} {
		if !strings.Contains(header.Get(name), want) {
			t.Errorf("%s is %q", name, header.Get(name))
		}
	}
}

type lockedBuffer struct {
	sync.Mutex
	bytes.Buffer
}

func (b *lockedBuffer) Write(line []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.Buffer.Write(line)
}

func TestSecretsStayOutOfTheLog(t *testing.T) {
	t.Parallel()
	var log lockedBuffer
	portal, inbox := webtest.NewWithMail(t, func(s *webtest.Setup) {
		s.Log = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	player := portal.SignUp("ann@example.com", accounts.Player)
	player.Submit("/login", "email", player.Email, "password", "a mistyped secret").Expect(422)
	player.Submit("/forgot-password", "email", player.Email).Expect(303)
	token := inbox.Take(player.Email, "Reset").Token()
	player.Get("/reset-password?token=" + token).Expect(200)
	player.Submit("/reset-password", "token", token, "password", "a brand new secret").Expect(303)

	log.Lock()
	defer log.Unlock()
	if !strings.Contains(log.String(), "route=/reset-password") {
		t.Errorf("requests are not logged:\n%s", log.String())
	}
	for _, secret := range []string{player.Token, token, "a mistyped secret", "a brand new secret", mailtest.Password} {
		if strings.Contains(log.String(), secret) {
			t.Errorf("the log holds %q", secret)
		}
	}
}
