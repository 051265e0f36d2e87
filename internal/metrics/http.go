package metrics

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Measure counts a handler's requests by status. It times them to the first byte only, since an
// event stream or a WebSocket stays open for hours.
func (r Registry) Measure(handler http.Handler) http.Handler {
	open := prometheus.NewGauge(prometheus.GaugeOpts{
		Name: "waystone_http_requests_open", Help: "Requests under way, with event streams and WebSockets.",
	})
	total := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "waystone_http_requests_total", Help: "Finished requests.",
	}, []string{"code"})
	firstByte := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "waystone_http_first_byte_seconds", Help: "Time until the answer begins.",
	}, nil)
	r.MustRegister(open, total, firstByte)
	return promhttp.InstrumentHandlerInFlight(open,
		promhttp.InstrumentHandlerCounter(total,
			promhttp.InstrumentHandlerTimeToWriteHeader(firstByte, handler)))
}
