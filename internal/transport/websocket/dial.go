package websocket

import (
	"context"
	"fmt"
	"net/netip"

	"github.com/coder/websocket"

	"waystone/internal/protocol"
	"waystone/internal/transport"
)

const peerIDBytes = 4

type dialer struct{ *host }

// NewDialer makes up to limits.MaxPeers connections, each to a ws:// or wss:// URL.
func NewDialer(limits transport.Limits) transport.Dialer {
	return dialer{newHost(limits)}
}

func (d dialer) Dial(url string) (transport.Peer, error) {
	if !d.enter() {
		return nil, fmt.Errorf("connect to %s: all %d slots are in use", url, d.limits.MaxPeers)
	}
	p := d.newPeer(netip.Addr{})
	go func() {
		defer d.leave()
		defer p.cancel()
		d.post(transport.Disconnected, p, d.connect(p, url))
	}()
	return p, nil
}

func (d dialer) connect(p *peer, url string) protocol.Code {
	handshake, cancel := context.WithTimeout(p.ctx, d.limits.Timeout)
	defer cancel()
	conn, _, err := websocket.Dial(handshake, url, nil) //nolint:bodyclose // The library closes it.
	if err != nil {
		return 0
	}
	context.AfterFunc(p.ctx, func() { _ = conn.CloseNow() })
	if _, id, err := conn.Read(handshake); err != nil || len(id) != peerIDBytes {
		return 0
	}
	d.post(transport.Connected, p, 0)
	return p.pump(conn, 0)
}
