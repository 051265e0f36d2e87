package relay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
	"time"

	"waystone/internal/sim/link"
)

// At most this much is in flight each way; beyond it the sender waits.
const chunkBytes, chunksInFlight = 16 << 10, 256

// TCP relays streams, such as a WebSocket or a whole web site, with delay.
type TCP struct {
	listener net.Listener
	server   string
	delay    link.Conditions
	cancel   context.CancelFunc
	running  sync.WaitGroup

	mu  sync.Mutex
	cut chan struct{} // closed to end the connections made so far
}

// NewTCP starts to relay to the server at host:port. A stream loses nothing and
// stays in order, so the conditions may hold only a round trip and jitter.
func NewTCP(server string, delay link.Conditions) (*TCP, error) {
	if delay != (link.Conditions{RoundTrip: delay.RoundTrip, Jitter: delay.Jitter}) {
		return nil, errors.New("only a round trip and jitter can be put on TCP")
	}
	if err := delay.Check(); err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, fmt.Errorf("open a relay: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	r := &TCP{listener: listener, server: server, delay: delay, cancel: cancel, cut: make(chan struct{})}
	r.running.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			r.running.Go(func() { r.serve(ctx, client) })
		}
	})
	return r, nil
}

// Addr is the host:port to connect to.
func (r *TCP) Addr() string { return r.listener.Addr().String() }

// Cut drops every connection, and goes on accepting new ones.
func (r *TCP) Cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.cut)
	r.cut = make(chan struct{})
}

// Close stops the relay.
func (r *TCP) Close() {
	r.cancel()
	_ = r.listener.Close() // There is nothing to flush.
	r.running.Wait()
}

func (r *TCP) serve(ctx context.Context, client net.Conn) {
	r.mu.Lock()
	cut := r.cut
	r.mu.Unlock()
	defer client.Close()
	server, err := new(net.Dialer).DialContext(ctx, "tcp", r.server)
	if err != nil {
		return
	}
	defer server.Close()

	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	for _, ends := range [][2]net.Conn{{client, server}, {server, client}} {
		inFlight := make(chan chunk, chunksInFlight)
		r.running.Go(func() { r.read(ctx, ends[0], inFlight) })
		r.running.Go(func() {
			defer hangUp()
			write(ctx, ends[1], inFlight)
		})
	}
	select {
	case <-ctx.Done():
	case <-cut:
	}
}

type chunk struct {
	arrival time.Time
	bytes   []byte
}

func (r *TCP) read(ctx context.Context, from net.Conn, inFlight chan<- chunk) {
	defer close(inFlight)
	for buffer := make([]byte, chunkBytes); ; {
		length, err := from.Read(buffer)
		if err != nil {
			return
		}
		delay := r.delay.RoundTrip/2 + rand.N(r.delay.Jitter+1) //nolint:gosec // Jitter is no secret.
		select {
		case inFlight <- chunk{time.Now().Add(delay), bytes.Clone(buffer[:length])}:
		case <-ctx.Done():
			return
		}
	}
}

func write(ctx context.Context, to net.Conn, inFlight <-chan chunk) {
	for next := range inFlight {
		select {
		case <-time.After(time.Until(next.arrival)):
		case <-ctx.Done():
			return
		}
		if _, err := to.Write(next.bytes); err != nil {
			return
		}
	}
}
