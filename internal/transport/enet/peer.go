package enet

// #include "batch.h"
import "C"

import (
	"net/netip"
	"time"
	"unsafe"

	"waystone/internal/protocol"
)

// datagramOverhead is what libenet reserves for its headers when it decides
// whether to fragment.
const datagramOverhead = 28

// peer stands for one connection. libenet reuses slots, but each connection
// gets a new peer, so a stale one can never reach the slot's next occupant.
type peer struct {
	host      *host
	slot      uint16
	addr      netip.Addr
	connected bool
	blamed    bool
	closed    bool

	held   []byte // reliable packets, each after its length
	heldAt uint64 // the flush that the first of them missed
}

func (h *host) addPeer(slot uint16, addr netip.Addr) *peer {
	h.peers[slot] = &peer{host: h, slot: slot, addr: addr}
	return h.peers[slot]
}

func (p *peer) Send(packet []byte, reliable bool) {
	if p.closed || reliable && p.hold(packet) {
		return
	}
	p.release()
	p.queue(packet, reliable)
}

func (p *peer) queue(packet []byte, reliable bool) {
	if reliable {
		p.order(C.ORDER_RELIABLE, len(packet))
	} else {
		p.order(C.ORDER_UNRELIABLE, len(packet))
	}
	p.host.outbox = append(p.host.outbox, packet...)
}

func (p *peer) Close(why protocol.Kick) {
	if !p.closed {
		p.release()
		p.closed = true
		p.order(C.ORDER_CLOSE, int(why.Code))
	}
}

func (p *peer) order(kind C.uint16_t, value int) {
	p.host.orders = append(p.host.orders, C.batch_entry{slot: C.uint16_t(p.slot), kind: kind, value: C.uint32_t(value)})
}

func (p *peer) Addr() netip.Addr { return p.addr }

func (p *peer) RoundTrip() time.Duration {
	if !p.connected {
		return 0
	}
	return time.Duration(p.record().roundTripTime) * time.Millisecond
}

func (p *peer) MTU() int {
	if !p.connected {
		return C.ENET_PROTOCOL_MINIMUM_MTU - datagramOverhead
	}
	return int(p.record().mtu) - datagramOverhead
}

// record is libenet's own, read in place without a call into C.
func (p *peer) record() *C.ENetPeer {
	return &unsafe.Slice(p.host.enet.peers, len(p.host.peers))[p.slot]
}
