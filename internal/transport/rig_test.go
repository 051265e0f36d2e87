package transport_test

import (
	"bytes"
	"log/slog"
	"testing"
	"time"

	"waystone/internal/transport"
	"waystone/internal/transport/enet"
	"waystone/internal/transport/websocket"
)

var quiet = slog.New(slog.DiscardHandler)

// side is a host together with everything it has reported.
type side struct {
	transport.Host
	events []transport.Event
	frozen bool
}

func (s *side) step() {
	if s.frozen {
		return
	}
	s.Flush()
	for _, event := range s.Poll() {
		event.Packet = bytes.Clone(event.Packet)
		s.events = append(s.events, event)
	}
}

func (s *side) all(kind transport.Kind) (found []transport.Event) {
	for _, event := range s.events {
		if event.Kind == kind {
			found = append(found, event)
		}
	}
	return found
}

// rig is a server and a dialer on real loopback sockets, stepped by the test.
type rig struct {
	t              *testing.T
	server, client *side
	dialer         transport.Dialer
	target         string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var clientLimits = transport.Limits{MaxPacket: 64 << 10, MaxQueued: 8 << 20, Timeout: time.Minute}

func newRig(t *testing.T, server transport.Host, dialer transport.Dialer, target string) *rig {
	t.Cleanup(server.Close)
	t.Cleanup(dialer.Close)
	return &rig{t, &side{Host: server}, &side{Host: dialer}, dialer, target}
}

func enetRig(t *testing.T, limits transport.Limits) *rig {
	server := must(enet.Listen("127.0.0.1:0", limits, quiet))
	return newRig(t, server, must(enet.NewDialer(clientLimits)), server.Addr().String())
}

func websocketRig(t *testing.T, limits transport.Limits) *rig {
	server := must(websocket.Listen("127.0.0.1:0", limits, nil, quiet))
	return newRig(t, server, websocket.NewDialer(clientLimits), "ws://"+server.Addr().String())
}

func onBoth(t *testing.T, limits transport.Limits, test func(*testing.T, *rig)) {
	t.Parallel()
	t.Run("enet", func(t *testing.T) { t.Parallel(); test(t, enetRig(t, limits)) })
	t.Run("websocket", func(t *testing.T) { t.Parallel(); test(t, websocketRig(t, limits)) })
}

func (r *rig) until(what string, done func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("timed out waiting for %s", what)
		}
		r.client.step()
		r.server.step()
	}
}

// await returns the count-th event of a kind on one side.
func (r *rig) await(s *side, kind transport.Kind, count int) transport.Event {
	r.t.Helper()
	r.until("an event", func() bool { return len(s.all(kind)) >= count })
	return s.all(kind)[count-1]
}

// connect returns the client's peer for the server and the server's for the client.
func (r *rig) connect() (toServer, toClient transport.Peer) {
	r.t.Helper()
	count := len(r.server.all(transport.Connected)) + 1
	toServer = must(r.dialer.Dial(r.target))
	return toServer, r.await(r.server, transport.Connected, count).Peer
}
