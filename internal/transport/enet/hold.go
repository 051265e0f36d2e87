package enet

import (
	"encoding/binary"
	"slices"
)

// A line of chat to a crowd would cost each listener a datagram of its own, all
// in one tick. So when a flush has many reliable packets, the rest wait a moment
// to share a datagram with their peer's next snapshot.
const (
	promptPerFlush = 32   // reliable packets that never wait
	longestHold    = 2    // flushes; a snapshot comes within three ticks
	maxHeldBytes   = 1024 // for one peer; more would fill a datagram anyway
)

// hold keeps a reliable packet back if that is worth it, and reports whether it did.
func (p *peer) hold(packet []byte) bool {
	h := p.host
	h.reliableThisFlush++
	crowded := h.isServer && h.reliableThisFlush > promptPerFlush
	if len(p.held) == 0 && !crowded || len(p.held)+len(packet) > maxHeldBytes {
		return false
	}
	if len(p.held) == 0 {
		p.heldAt = h.flushes
		h.holding = append(h.holding, p)
	}
	p.held = append(binary.LittleEndian.AppendUint16(p.held, uint16(len(packet))), packet...)
	return true
}

// release queues what was held. It must come before anything else is queued for the peer.
func (p *peer) release() {
	for rest := p.held; len(rest) > 0; {
		end := 2 + binary.LittleEndian.Uint16(rest)
		p.queue(rest[2:end], true)
		rest = rest[end:]
	}
	p.held = p.held[:0]
}

func (h *host) releaseOverdue() {
	h.holding = slices.DeleteFunc(h.holding, func(p *peer) bool {
		if !p.closed && h.flushes-p.heldAt >= longestHold {
			p.release()
		}
		return p.closed || len(p.held) == 0
	})
	h.flushes++
	h.reliableThisFlush = 0
}
