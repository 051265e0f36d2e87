// Package metrics serves Prometheus metrics and Go's profiler on an address of their own.
package metrics

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Registry is one process's metrics. Names given to its methods get the prefix waystone_.
type Registry struct{ *prometheus.Registry }

// NewRegistry starts with what both binaries report: the version, the process and the database pool.
func NewRegistry(version string, pool *pgxpool.Pool) Registry {
	r := Registry{prometheus.NewRegistry()}
	build := prometheus.NewGauge(prometheus.GaugeOpts{
		Name: "waystone_build_info", Help: "Always 1, labelled with the version.",
		ConstLabels: prometheus.Labels{"version": version},
	})
	build.Set(1)
	r.MustRegister(build, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	r.Gauge("database_connections_in_use", "Pooled connections running a query.",
		func() float64 { return float64(pool.Stat().AcquiredConns()) })
	r.Gauge("database_connections_max", "Size limit of the pool.",
		func() float64 { return float64(pool.Stat().MaxConns()) })
	r.Counter("database_wait_seconds_total", "Time spent waiting for a free connection.",
		func() float64 { return pool.Stat().EmptyAcquireWaitTime().Seconds() })
	return r
}

// Gauge reports a value that goes up and down. read is called on each scrape, from any goroutine.
func (r Registry) Gauge(name, help string, read func() float64) {
	r.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Namespace: "waystone", Name: name, Help: help}, read))
}

// Counter reports a total that only grows. read is called on each scrape, from any goroutine.
func (r Registry) Counter(name, help string, read func() float64) {
	r.MustRegister(prometheus.NewCounterFunc(prometheus.CounterOpts{Namespace: "waystone", Name: name, Help: help}, read))
}

// Histogram counts values by the upper bounds given. observe may be called from any goroutine.
func (r Registry) Histogram(name, help string, bounds ...float64) (observe func(float64)) {
	histogram := prometheus.NewHistogram(prometheus.HistogramOpts{Namespace: "waystone", Name: name, Help: help, Buckets: bounds})
	r.MustRegister(histogram)
	return histogram.Observe
}

// Serve answers /metrics and /debug/pprof/ at address until stop is called. An empty address serves nothing.
func (r Registry) Serve(address string, log *slog.Logger) (stop func(), err error) {
	if address == "" {
		return func() {}, nil
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("serve metrics: %w", err)
	}
	if ip := listener.Addr().(*net.TCPAddr).IP; !ip.IsLoopback() && !ip.IsPrivate() {
		log.Warn("metrics and profiles have no password: keep this address from the internet", "address", address)
	}

	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(r, promhttp.HandlerOpts{}))
	// Without pprof.Cmdline, since a flag may hold a password.
	routes.HandleFunc("/debug/pprof/", pprof.Index)
	routes.HandleFunc("/debug/pprof/profile", pprof.Profile)
	routes.HandleFunc("/debug/pprof/symbol", pprof.Symbol)
	routes.HandleFunc("/debug/pprof/trace", pprof.Trace)
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("metrics stopped", "error", err)
		}
	}()
	log.Info("serving metrics", "address", listener.Addr().String())
	return func() { _ = server.Close() }, nil
}
