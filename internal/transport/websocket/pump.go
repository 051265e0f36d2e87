package websocket

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"waystone/internal/protocol"
	"waystone/internal/transport"
)

const (
	// closeCodeBase is added to a kick's code, to reach the range of close codes
	// that belongs to applications.
	closeCodeBase  = 4000
	maxCloseReason = 123 // bytes, by the WebSocket standard
	pingInterval   = 2 * time.Second
)

// pump moves messages until the connection ends, and returns the kick code
// that the other side closed it with, if any. The socket must be closed when
// p.ctx ends, which spares each read and write a deadline of its own.
func (p *peer) pump(conn *websocket.Conn, closeDelay time.Duration) protocol.Code {
	conn.SetReadLimit(-1) // read enforces the limit, and keeps the connection for the kick.
	var helpers sync.WaitGroup
	helpers.Go(func() { p.write(conn, closeDelay) })
	helpers.Go(func() { p.ping(conn) })
	err := p.read(conn)
	p.cancel()
	helpers.Wait()
	_ = conn.CloseNow() // The socket is already closed; this frees the buffers.
	return protocol.Code(max(0, websocket.CloseStatus(err)-closeCodeBase))
}

func (p *peer) read(conn *websocket.Conn) error {
	var (
		packet  bytes.Buffer
		limited io.LimitedReader
	)
	for blamed := false; ; {
		kind, message, err := conn.Reader(context.Background())
		if err != nil {
			return err
		}
		packet.Reset()
		limited = io.LimitedReader{R: message, N: int64(p.host.limits.MaxPacket) + 1}
		if _, err := packet.ReadFrom(&limited); err != nil {
			return err
		}
		switch {
		case blamed:
			p.pace()
		case kind != websocket.MessageBinary || limited.N == 0:
			blamed = true
			p.host.post(transport.Misbehaved, p, protocol.Malformed)
		default:
			p.host.deliver(p, packet.Bytes())
		}
		if limited.N == 0 {
			if _, err := io.Copy(io.Discard, message); err != nil {
				return err
			}
		}
	}
}

// write leaves ending the connection to read, which may still have messages to report.
func (p *peer) write(conn *websocket.Conn, closeDelay time.Duration) {
	var (
		queue    []byte
		farewell *protocol.Kick
	)
	for farewell == nil {
		select {
		case <-p.ctx.Done():
			return
		case <-p.wake:
		}
		queue, farewell = p.takeQueue(queue)
		for rest := queue; len(rest) > 0; {
			end := lengthBytes + binary.LittleEndian.Uint32(rest)
			if conn.Write(context.Background(), websocket.MessageBinary, rest[lengthBytes:end]) != nil {
				return
			}
			rest = rest[end:]
		}
	}
	if p.sleep(closeDelay) {
		_ = conn.Close(closeFrame(*farewell)) // Whatever comes of it, read ends.
	}
}

func closeFrame(why protocol.Kick) (websocket.StatusCode, string) {
	if why.Code == 0 {
		return websocket.StatusNormalClosure, ""
	}
	reason := why.Reason[:min(len(why.Reason), maxCloseReason)]
	return websocket.StatusCode(closeCodeBase + why.Code), strings.ToValidUTF8(reason, "")
}

// ping measures the round trip, and ends a connection that has gone silent or
// stopped reading. Browsers answer pings even from a hidden tab.
func (p *peer) ping(conn *websocket.Conn) {
	for {
		sent := time.Now()
		giveUp := time.AfterFunc(p.host.limits.Timeout, p.cancel)
		if conn.Ping(p.ctx) != nil {
			<-p.ctx.Done() // Let read finish, within the timeout.
		}
		giveUp.Stop()
		p.roundTrip.Store(int64(time.Since(sent)))
		if !p.sleep(min(pingInterval, p.host.limits.Timeout)) {
			return
		}
	}
}

// sleep reports whether the connection outlasted the pause.
func (p *peer) sleep(pause time.Duration) bool {
	select {
	case <-p.ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}
