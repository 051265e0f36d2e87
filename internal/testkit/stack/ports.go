package stack

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"testing"
)

// Below the range that the kernel hands to clients, so none takes a port while its server restarts.
const firstPort, lastPort = 12000, 32000

// FreeAddress returns a loopback address whose "tcp" or "udp" port is the test's until it ends.
// Holding the same number in the other protocol keeps other tests from choosing it.
func FreeAddress(t testing.TB, network string) string {
	t.Helper()
	for range 1000 {
		address := fmt.Sprintf("127.0.0.1:%d", firstPort+rand.IntN(lastPort-firstPort))
		tcp, err := net.Listen("tcp", address)
		if err != nil {
			continue
		}
		udp, err := net.ListenPacket("udp", address)
		if err != nil {
			_ = tcp.Close()
			continue
		}
		var given, held io.Closer = tcp, udp
		if network == "udp" {
			given, held = udp, tcp
		}
		_ = given.Close()
		t.Cleanup(func() { _ = held.Close() })
		return address
	}
	t.Fatal("no free port")
	return ""
}
