package e2e

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"waystone/internal/bot"
	"waystone/internal/godot"
	"waystone/internal/protocol"
	"waystone/internal/testkit/browser"
	"waystone/internal/testkit/dbtest"
	"waystone/internal/testkit/stack"
	"waystone/internal/testkit/wait"
)

// startCaddy runs the shipped Caddyfile with only its two addresses changed, and with a
// certificate that Caddy signs itself.
func startCaddy(t *testing.T, site string, portal *stack.Portal) {
	shipped, err := os.ReadFile(filepath.Join(stack.Root(t), "deploy", "Caddyfile"))
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	config := `{
		admin off
		default_bind 127.0.0.1
		local_certs
		skip_install_trust
		auto_https disable_redirects
		servers {
			protocols h1 h2
		}
	}
	` + strings.NewReplacer("game.example.com", site, "127.0.0.1:8080", portal.URL).Replace(string(shipped))
	path := filepath.Join(home, "Caddyfile")
	if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	caddy := stack.NewProcess(t, "caddy", "run", "--config", path)
	caddy.Env = append(caddy.Env, "HOME="+home, "XDG_DATA_HOME="+home, "XDG_CONFIG_HOME="+home)
	caddy.Launch()
	caddy.WaitForLog("certificate obtained successfully")
}

// lyingVisitor connects from its own loopback address and claims to be somewhere else.
type lyingVisitor struct{ *http.Transport }

const lyingVisitorAddress = "127.0.0.9"

func (v lyingVisitor) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("X-Forwarded-For", "127.0.0.77")
	return v.Transport.RoundTrip(r)
}

func TestThroughCaddy(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has more than one loopback address")
	}
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 3*wait.Timeout)
	defer cancel()
	site := "https://" + strings.Replace(stack.FreeAddress(t, "tcp"), "127.0.0.1", "localhost", 1)
	s := stack.New(t, "WAYSTONE_PUBLIC_URL="+site, "WAYSTONE_TRUSTED_PROXIES=127.0.0.1,::1", "WAYSTONE_HEARTBEAT_INTERVAL=200ms")
	portal := s.StartPortal()
	s.StartGameServer("main")
	s.CreateUser("admin@example.com", "admin")
	startCaddy(t, site, portal)

	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(lyingVisitorAddress)}}
	visitor := &http.Client{Transport: lyingVisitor{&http.Transport{
		DialContext: dialer.DialContext, TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
	}}}
	wait.NoError(t, "the visitor signs in", func() error {
		response, err := visitor.PostForm(site+"/login", url.Values{"email": {"admin@example.com"}, "password": {stack.Password}})
		if err == nil {
			err = response.Body.Close()
		}
		return err
	})
	if got := dbtest.Value[string](t, s.DB, `SELECT host(address) FROM sessions`); got != lyingVisitorAddress {
		t.Errorf("the portal took the visitor to be at %s", got)
	}

	dashboard := browser.New(t)
	dashboard.Open(site + "/login")
	dashboard.Fill("[name=email]", "admin@example.com")
	dashboard.Fill("[name=password]", stack.Password)
	dashboard.Click("main button")
	dashboard.WaitUntil(`location.pathname !== "/login"`)
	dashboard.Open(site + "/admin")

	ticket := adminsTicket(ctx, t, portal, "Wanderer")
	socket, _, err := websocket.Dial(ctx, ticket.WSURL, &websocket.DialOptions{HTTPClient: visitor})
	if err != nil || !strings.HasPrefix(ticket.WSURL, "wss://localhost:") {
		t.Fatalf("connect to %s: %v", ticket.WSURL, err)
	}
	defer socket.CloseNow() //nolint:errcheck // The test is over.
	auth, _ := protocol.Auth.Call(ticket.Token)
	godot.NewConn(func(packet []byte, _ bool) { _ = socket.Write(ctx, websocket.MessageBinary, packet) }, protocol.Net).Send(auth)
	go func() {
		for err := error(nil); err == nil; {
			_, _, err = socket.Read(ctx)
		}
	}()

	dashboard.WaitForText("Wanderer") // Only the event stream can have brought this.
	wait.Equal(t, "the game server knows the visitor's address", lyingVisitorAddress, func() string {
		return dbtest.Value[string](t, s.DB, `SELECT coalesce(max(host(address)), '') FROM play_sessions`)
	})
}

func adminsTicket(ctx context.Context, t *testing.T, portal *stack.Portal, name string) bot.Ticket {
	account, err := bot.Portal{URL: portal.URL}.SignIn(ctx, "admin@example.com", stack.Password)
	if err != nil {
		t.Fatal(err)
	}
	character, err := account.CreateCharacter(ctx, name)
	if err != nil {
		t.Fatal(err)
	}
	ticket, err := account.Ticket(ctx, character.ID, "")
	if err != nil {
		t.Fatal(err)
	}
	return ticket
}
