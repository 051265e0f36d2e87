// Package relay puts a bad network between a client and a server, on real
// loopback sockets. Clients connect to a relay's Addr instead of the server's.
package relay

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"

	"waystone/internal/sim/link"
)

const (
	maxDatagram  = 4096
	maxClients   = 1024
	socketBuffer = 4 << 20
)

// UDP relays datagrams under all of link.Conditions.
type UDP struct {
	socket  *net.UDPConn
	server  *net.UDPAddr
	started time.Time
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu         sync.Mutex // guards the lanes' links too
	conditions link.Conditions
	seed       uint64
}

// lane is one direction of one client's traffic.
type lane struct {
	link *link.Link
	wake chan struct{}
}

// NewUDP starts to relay to the server at host:port.
func NewUDP(server string, conditions link.Conditions, seed uint64) (*UDP, error) {
	if err := conditions.Check(); err != nil {
		return nil, err
	}
	remote, err := net.ResolveUDPAddr("udp4", server)
	if err != nil {
		return nil, fmt.Errorf("relay to %s: %w", server, err)
	}
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, fmt.Errorf("open a relay: %w", err)
	}
	_ = socket.SetReadBuffer(socketBuffer) // A smaller one only loses more.
	ctx, cancel := context.WithCancel(context.Background())
	r := &UDP{socket: socket, server: remote, started: time.Now(), cancel: cancel, conditions: conditions, seed: seed}
	r.running.Go(func() { r.serve(ctx) })
	return r, nil
}

// Addr is the host:port to connect to.
func (r *UDP) Addr() string { return r.socket.LocalAddr().String() }

// Set changes the conditions from the next datagram on. A Loss of 1 cuts the link.
func (r *UDP) Set(conditions link.Conditions) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.conditions = conditions
}

// Close stops the relay.
func (r *UDP) Close() {
	r.cancel()
	_ = r.socket.Close() // There is nothing to flush.
	r.running.Wait()
}

// Errors in sending count as loss, and in reading mean only that the server is
// not up yet, so none ends a loop.
func (r *UDP) serve(ctx context.Context) {
	uplinks := map[netip.AddrPort]*lane{}
	datagram := make([]byte, maxDatagram)
	for ctx.Err() == nil {
		length, client, err := r.socket.ReadFromUDPAddrPort(datagram)
		if err != nil {
			continue
		}
		if uplinks[client] == nil && len(uplinks) < maxClients {
			uplinks[client] = r.connect(ctx, client)
		}
		if up := uplinks[client]; up != nil {
			r.send(up, datagram[:length])
		}
	}
}

// connect gives a client a socket of its own toward the server, and returns the lane into it.
func (r *UDP) connect(ctx context.Context, client netip.AddrPort) *lane {
	upstream, err := net.DialUDP("udp4", nil, r.server)
	if err != nil {
		return nil
	}
	_ = upstream.SetReadBuffer(socketBuffer)
	context.AfterFunc(ctx, func() { _ = upstream.Close() })
	down := r.openLane(ctx, func(datagram []byte) { _, _ = r.socket.WriteToUDPAddrPort(datagram, client) })
	r.running.Go(func() {
		for datagram := make([]byte, maxDatagram); ctx.Err() == nil; {
			if length, err := upstream.Read(datagram); err == nil {
				r.send(down, datagram[:length])
			}
		}
	})
	return r.openLane(ctx, func(datagram []byte) { _, _ = upstream.Write(datagram) })
}

func (r *UDP) openLane(ctx context.Context, deliver func([]byte)) *lane {
	r.seed++
	l := &lane{link: link.New(link.Conditions{}, r.seed), wake: make(chan struct{}, 1)}
	r.running.Go(func() {
		timer := time.NewTimer(0)
		for {
			select {
			case <-ctx.Done():
				return
			case <-l.wake:
			case <-timer.C:
			}
			if wait, more := r.deliverDue(l, deliver); more {
				timer.Reset(wait)
			}
		}
	})
	return l
}

func (r *UDP) deliverDue(l *lane, deliver func([]byte)) (untilNext time.Duration, more bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Since(r.started)
	for datagram, ok := l.link.Receive(now); ok; datagram, ok = l.link.Receive(now) {
		deliver(datagram)
	}
	arrival, more := l.link.Next()
	return arrival - now, more
}

func (r *UDP) send(l *lane, datagram []byte) {
	r.mu.Lock()
	l.link.Conditions = r.conditions
	l.link.Send(time.Since(r.started), datagram)
	r.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}
