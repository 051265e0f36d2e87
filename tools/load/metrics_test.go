//go:build linux

package main

import (
	"math"
	"testing"
	"time"

	"waystone/internal/bot"
)

func TestFiguresCoverOnlyTheTimeMeasured(t *testing.T) {
	first := reading{at: time.Unix(0, 0), crowd: bot.Totals{Corrections: 5}, usages: usages{game: usage{cpuSeconds: 7}}, metrics: parseSamples(`
# HELP waystone_tick_seconds 12
waystone_tick_seconds_bucket{le="0.001"} 0
waystone_tick_seconds_bucket{le="0.002"} 0
waystone_tick_seconds_bucket{le="0.01"} 50
waystone_tick_seconds_bucket{le="+Inf"} 50
waystone_tick_seconds_count 50
waystone_sent_packets_total 1000
waystone_sent_bytes_total 1e+06`)}
	last := reading{at: time.Unix(10, 0), crowd: bot.Totals{Corrections: 6, Playing: 8}, usages: usages{game: usage{cpuSeconds: 9.5}}, metrics: parseSamples(`
waystone_tick_seconds_bucket{le="0.001"} 100
waystone_tick_seconds_bucket{le="0.002"} 196
waystone_tick_seconds_bucket{le="0.01"} 250
waystone_tick_seconds_bucket{le="+Inf"} 250
waystone_tick_seconds_count 250
waystone_sent_packets_total 3000
waystone_sent_bytes_total 2.194e+06`)}

	r := result{Players: 10, Transport: bot.ENet}
	r.compare(first, last)
	for name, c := range map[string]struct{ got, want figure }{
		"cores":       {r.ServerCores, 0.25},
		"median tick": {r.TickP50, 1},
		"p99 tick":    {r.TickP99, 6},
		"packets":     {r.PacketsOut, 20},
		"downstream":  {r.DownKbit, 20 * (597 + 28) * 8 / 1000},
		"corrections": {figure(r.Corrections), 1},
		"dropped":     {figure(r.Dropped), 2},
	} {
		if math.Abs(float64(c.got-c.want)) > 1e-9 {
			t.Errorf("%s = %v, want %v", name, c.got, c.want)
		}
	}
}
