package systemd

import (
	"net"
	"net/http"
	"time"
)

// Answers returns an alive function for Report that asks the HTTP server at address for /healthz.
func Answers(address net.Addr) func() bool {
	// A new connection each time tests the listener too, and no proxy setting applies.
	client := &http.Client{Timeout: 5 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	return func() bool {
		response, err := client.Get("http://" + address.String() + "/healthz")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}
}
