package websocket

import (
	"context"
	"encoding/binary"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"waystone/internal/protocol"
	"waystone/internal/transport"
)

const (
	// staleBytes is the backlog at which unreliable packets are dropped: they
	// would be out of date by the time they left.
	staleBytes = 8 << 10
	// segmentBytes keeps a packet within one TCP segment on an ordinary path.
	segmentBytes = 1364
	// lengthBytes goes before each packet in a queue.
	lengthBytes      = 4
	unheardPerSecond = 100
)

type peer struct {
	host      *host
	addr      netip.Addr
	ctx       context.Context // ends with the connection, and ends it
	cancel    context.CancelFunc
	wake      chan struct{} // tells the writer to look at the queue
	roundTrip atomic.Int64
	unheard   *rate.Limiter

	mu       sync.Mutex
	queue    []byte
	farewell *protocol.Kick // what to close with once the queue is written

	// Guarded by the host's mutex.
	lastPoll        uint64
	packetsThisPoll int

	// Only the driving goroutine touches the rest.
	closed, blamed, unflushed bool
}

func (h *host) newPeer(addr netip.Addr) *peer {
	p := &peer{host: h, addr: addr, wake: make(chan struct{}, 1), unheard: rate.NewLimiter(unheardPerSecond, unheardPerSecond)}
	p.ctx, p.cancel = context.WithCancel(h.ctx)
	return p
}

func (p *peer) Send(packet []byte, reliable bool) {
	if p.closed {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !reliable && len(p.queue) > staleBytes {
		return
	}
	// Small packets may pass the limit by an eighth, so that the kick still fits.
	if size, limit := len(p.queue)+len(packet), p.host.limits.MaxQueued; size > limit {
		p.host.post(transport.Misbehaved, p, protocol.TooSlow)
		if size > limit+limit/8 {
			return
		}
	}
	p.queue = append(binary.LittleEndian.AppendUint32(p.queue, uint32(len(packet))), packet...)
	p.host.traffic.PacketsOut++
	p.host.traffic.BytesOut += uint64(len(packet))
	p.markUnflushed()
}

func (p *peer) Close(why protocol.Kick) {
	if p.closed {
		return
	}
	p.closed = true
	p.mu.Lock()
	p.farewell = &why
	p.mu.Unlock()
	p.markUnflushed()
	giveUp := time.AfterFunc(p.host.limits.Linger, p.cancel)
	context.AfterFunc(p.ctx, func() { giveUp.Stop() })
}

func (p *peer) markUnflushed() {
	if !p.unflushed {
		p.unflushed = true
		p.host.unflushed = append(p.host.unflushed, p)
	}
}

// takeQueue hands the writer all that is queued, in exchange for its spent buffer.
func (p *peer) takeQueue(spent []byte) ([]byte, *protocol.Kick) {
	if cap(spent) > staleBytes {
		spent = nil // One burst should not cost memory for the whole session.
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	queue := p.queue
	p.queue = spent[:0]
	return queue, p.farewell
}

// pace slows the reader down over frames that the game never hears of, and so
// cannot count as a flood: pings, pongs and what is being discarded.
func (p *peer) pace() { _ = p.unheard.Wait(p.ctx) } // It fails only once the connection has ended.

func (p *peer) Addr() netip.Addr { return p.addr }

func (p *peer) RoundTrip() time.Duration { return time.Duration(p.roundTrip.Load()) }

func (p *peer) MTU() int { return segmentBytes }
