// Package clientaddr finds the address a request really came from.
package clientaddr

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Proxies are the networks whose X-Forwarded-For header is believed.
type Proxies []netip.Prefix

// UnmarshalText reads a comma-separated list of addresses and networks, or "none".
func (p *Proxies) UnmarshalText(text []byte) error {
	*p = nil
	if string(text) == "none" {
		return nil
	}
	for entry := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == ',' || r == ' ' }) {
		network, err := netip.ParsePrefix(entry)
		if address, bare := parse(entry); bare {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return fmt.Errorf("%q is not an address or a network such as 10.0.0.0/8", entry)
		}
		*p = append(*p, network)
	}
	return nil
}

// ClientOf returns the nearest hop that is not a trusted proxy. It reads X-Forwarded-For from the
// right, because whatever a client forges ends up on the left.
func (p Proxies) ClientOf(r *http.Request) netip.Addr {
	client, _ := parse(r.RemoteAddr)
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		forwarded, ok := parse(strings.TrimSpace(hop))
		if !ok || !p.trusts(client) {
			break
		}
		client = forwarded
	}
	return client
}

func (p Proxies) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(address) })
}

// Network returns what counts as one client for limits: an IPv4 address, or an IPv6 /64, since
// anyone with one IPv6 address has the whole /64.
func Network(address netip.Addr) netip.Prefix {
	network, _ := address.Prefix(min(address.BitLen(), 64)) // The length always fits.
	return network
}

// parse reads an address with or without a port.
func parse(text string) (netip.Addr, bool) {
	address, err := netip.ParseAddr(text)
	if err != nil {
		withPort, err := netip.ParseAddrPort(text)
		if err != nil {
			return netip.Addr{}, false
		}
		address = withPort.Addr()
	}
	return address.Unmap().WithZone(""), true
}
