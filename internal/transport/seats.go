package transport

import (
	"net/netip"

	"waystone/internal/clientaddr"
)

// Seats counts connections by address, to enforce Limits.PeersPerAddress.
type Seats map[netip.Prefix]int

// SpareSeats is how many connections are let in beyond an address's limit,
// only to be told why they must go.
const SpareSeats = 8

// Take counts one more connection and returns by how many its address is now
// over the limit. Call Leave for it either way.
func (s Seats) Take(addr netip.Addr, limit int) (excess int) {
	network := clientaddr.Network(addr)
	s[network]++
	if addr.IsLoopback() {
		return 0
	}
	return max(0, s[network]-limit)
}

// Leave forgets one connection.
func (s Seats) Leave(addr netip.Addr) {
	network := clientaddr.Network(addr)
	if s[network]--; s[network] <= 0 {
		delete(s, network)
	}
}
