package relay

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"strings"
	"sync"

	"waystone/internal/sim/link"
)

// Router keeps a relay to each server that bots ask for.
type Router struct {
	Conditions link.Conditions

	mu     sync.Mutex
	relays map[string]relay // by target
}

type relay interface {
	Addr() string
	Close()
}

// Route turns an ENet host:port or a ws:// URL into one that leads through a
// relay. With no conditions it changes nothing.
func (r *Router) Route(target string) (string, error) {
	if r.Conditions == (link.Conditions{}) {
		return target, nil
	}
	if !strings.Contains(target, "://") {
		return r.through(target, func() (relay, error) { return NewUDP(target, r.Conditions, 1) })
	}
	address, err := url.Parse(target)
	if err != nil || address.Scheme != "ws" {
		return "", errors.New("link conditions need ENet or plain ws://, not " + target)
	}
	server := net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "80"))
	address.Host, err = r.through(target, func() (relay, error) { return NewTCP(server, r.Conditions) })
	return address.String(), err
}

func (r *Router) through(target string, open func() (relay, error)) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.relays[target] == nil {
		opened, err := open()
		if err != nil {
			return "", err
		}
		if r.relays == nil {
			r.relays = map[string]relay{}
		}
		r.relays[target] = opened
	}
	return r.relays[target].Addr(), nil
}

// Close stops every relay.
func (r *Router) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, opened := range r.relays {
		opened.Close()
	}
	clear(r.relays)
}
