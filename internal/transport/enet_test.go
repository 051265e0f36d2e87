package transport_test

import (
	"encoding/binary"
	"net"
	"strings"
	"testing"

	"waystone/internal/protocol"
	"waystone/internal/transport"
	"waystone/internal/transport/enet"
)

func TestENetExplainsABadListenAddress(t *testing.T) {
	busy := enetRig(t, transport.Limits{}).target
	for address, want := range map[string]string{
		busy:              "address already in use",
		"not a name:7777": "IPv4 host:port",
		"[::1]:0":         "IPv4 host:port",
		"127.0.0.1":       "missing port",
	} {
		if _, err := enet.Listen(address, transport.Limits{}, quiet); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Listen(%q) = %v, want %q", address, err, want)
		}
	}
}

func TestENetBlamesAFlood(t *testing.T) {
	r := enetRig(t, transport.Limits{})
	flooder, blamed := r.connect()
	r.until("the blame", func() bool {
		for range 1000 {
			flooder.Send([]byte{1}, false)
		}
		return len(r.server.all(transport.Misbehaved)) > 0
	})
	if event := r.server.all(transport.Misbehaved)[0]; event.Peer != blamed || event.Code != protocol.Flooding {
		t.Errorf("blame = %+v", event)
	}
}

// connectRequest is ENet's first datagram, from a client that will never answer.
func connectRequest(id uint32) []byte {
	request := []byte{0x8f, 0xff, 0, 0, 0x82, 0xff, 0, 1, 0, 0, 0xff, 0xff}
	for _, word := range []uint32{1400, 32768, 2, 0, 0, 5000, 2, 2, id, 2} {
		request = binary.BigEndian.AppendUint32(request, word)
	}
	return request
}

func TestENetAdmitsAPlayerPastJunkAndUnfinishedHandshakes(t *testing.T) {
	r := enetRig(t, transport.Limits{MaxPeers: 4})
	stranger := must(net.Dial("udp4", r.target))
	defer stranger.Close()
	for id := range uint32(4) {
		must(stranger.Write(connectRequest(id)))
	}
	r.until("all slots to be taken", func() bool { return r.server.Traffic().PacketsOut >= 4 })
	for _, junk := range [][]byte{{}, {0}, {0, 0, 9, 9, 9}, make([]byte, 9000), connectRequest(9)[:20]} {
		must(stranger.Write(junk))
	}
	r.connect()
	if answers := r.server.Traffic().PacketsOut; answers > 20 {
		t.Errorf("the player got in only after %d datagrams, when the handshakes timed out", answers)
	}
}

func TestENetTickAllocatesNothing(t *testing.T) {
	r := enetRig(t, transport.Limits{})
	toServer, toClient := r.connect()
	packet, received := make([]byte, 600), 0
	allocations := testing.AllocsPerRun(100, func() {
		toServer.Send(packet, false)
		toClient.Send(packet, false)
		r.client.Flush()
		r.server.Flush()
		received += len(r.server.Poll()) + len(r.client.Poll())
	})
	if allocations != 0 || received == 0 {
		t.Errorf("%v allocations a tick, %d packets received", allocations, received)
	}
}

func TestENetLetsChatToACrowdShareTheSnapshotsDatagrams(t *testing.T) {
	const crowd = 120
	r := enetRig(t, transport.Limits{})
	for range crowd {
		must(r.dialer.Dial(r.target))
	}
	r.await(r.server, transport.Connected, crowd)
	r.server.Flush()
	before, listeners := r.server.Traffic().PacketsOut, r.server.all(transport.Connected)
	for _, line := range []string{"first", "second"} {
		for _, listener := range listeners {
			listener.Peer.Send([]byte(line), true)
		}
	}
	for tick := range 3 {
		for i, listener := range listeners[:crowd-1] { // The last gets no snapshot, and must still hear.
			if i%3 == tick {
				listener.Peer.Send([]byte("snapshot"), false)
			}
		}
		r.server.Flush()
	}
	if sent := r.server.Traffic().PacketsOut - before; sent > crowd+32 {
		t.Errorf("%d datagrams for %d listeners", sent, crowd)
	}
	r.await(r.client, transport.Received, 3*crowd-1)
	heard := map[transport.Peer]string{}
	for _, event := range r.client.all(transport.Received) {
		heard[event.Peer] += strings.TrimPrefix(string(event.Packet), "snapshot")
	}
	for _, lines := range heard {
		if lines != "firstsecond" {
			t.Fatalf("a listener heard %q", lines)
		}
	}
}
