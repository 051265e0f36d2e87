package clientaddr_test

import (
	"net/http"
	"net/netip"
	"testing"

	"waystone/internal/clientaddr"
)

func TestClientOf(t *testing.T) {
	tests := []struct {
		name, proxies, remote string
		forwarded             []string
		want                  string
	}{
		{"no proxy ignores the header", "none", "192.0.2.1:9", []string{"198.51.100.7"}, "192.0.2.1"},
		{"a stranger's header is ignored", "127.0.0.1", "192.0.2.1:9", []string{"198.51.100.7"}, "192.0.2.1"},
		{"a proxy is believed", "127.0.0.1", "127.0.0.1:9", []string{"198.51.100.7"}, "198.51.100.7"},
		{"what the client put first is not", "127.0.0.1", "127.0.0.1:9", []string{"203.0.113.5, 198.51.100.7"}, "198.51.100.7"},
		{"two proxies, two headers", "127.0.0.0/8, ::1", "[::1]:9", []string{"198.51.100.7:443", "127.0.0.2"}, "198.51.100.7"},
		{"nonsense stops the walk", "127.0.0.1", "127.0.0.1:9", []string{"198.51.100.7, unknown"}, "127.0.0.1"},
		{"mapped IPv4 is IPv4", "127.0.0.1", "[::ffff:127.0.0.1]:9", []string{"::ffff:198.51.100.7"}, "198.51.100.7"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var proxies clientaddr.Proxies
			if err := proxies.UnmarshalText([]byte(test.proxies)); err != nil {
				t.Fatal(err)
			}
			request := &http.Request{RemoteAddr: test.remote, Header: http.Header{"X-Forwarded-For": test.forwarded}}
			if got := proxies.ClientOf(request).String(); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestAProxyMustBeAnAddress(t *testing.T) {
	if err := new(clientaddr.Proxies).UnmarshalText([]byte("localhost")); err == nil {
		t.Error("a host name was accepted")
	}
}

func TestNetwork(t *testing.T) {
	for address, want := range map[string]string{"192.0.2.1": "192.0.2.1/32", "2001:db8::5": "2001:db8::/64"} {
		if got := clientaddr.Network(netip.MustParseAddr(address)).String(); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}
