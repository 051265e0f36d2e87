package transport

import "net/netip"

// Seats counts connections by address, to enforce Limits.PeersPerAddress.
type Seats map[netip.Addr]int

// Take counts one more connection and reports whether it is within the limit.
// Call Leave for it either way.
func (s Seats) Take(addr netip.Addr, limit int) bool {
	s[household(addr)]++
	return addr.IsLoopback() || s[household(addr)] <= limit
}

// Leave forgets one connection.
func (s Seats) Leave(addr netip.Addr) {
	key := household(addr)
	if s[key]--; s[key] <= 0 {
		delete(s, key)
	}
}

// household treats an IPv6 /64 as one address, since one subscriber has it all.
func household(addr netip.Addr) netip.Addr {
	if addr.Is6() {
		return netip.PrefixFrom(addr, 64).Masked().Addr()
	}
	return addr
}
