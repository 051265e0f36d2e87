//go:build linux

package main

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// samples are the game server's Prometheus metrics, by name and labels as they are written.
type samples map[string]float64

func (s *stack) scrape(ctx context.Context) (samples, error) {
	page, err := get(ctx, s.metricsURL+"/metrics", "")
	if err != nil {
		return nil, fmt.Errorf("read the game server's metrics: %w", err)
	}
	return parseSamples(string(page)), nil
}

func parseSamples(page string) samples {
	found := samples{}
	for line := range strings.Lines(page) {
		name, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			found[name] = value
		}
	}
	return found
}

func (s samples) minus(earlier samples) samples {
	change := samples{}
	for name, value := range s {
		change[name] = value - earlier[name]
	}
	return change
}

// quantile interpolates within a histogram's bucket, as Prometheus does.
func (s samples) quantile(histogram string, share float64) float64 {
	upTo := map[float64]float64{}
	for name, count := range s {
		if label, ok := strings.CutPrefix(name, histogram+`_bucket{le="`); ok {
			bound, _ := strconv.ParseFloat(strings.TrimSuffix(label, `"}`), 64)
			upTo[bound] = count
		}
	}
	rank, lower := share*s[histogram+"_count"], 0.0
	for _, bound := range slices.Sorted(maps.Keys(upTo)) {
		if math.IsInf(bound, 1) {
			break
		}
		if upTo[bound] >= rank && rank > 0 {
			return lower + (bound-lower)*(rank-upTo[lower])/(upTo[bound]-upTo[lower])
		}
		lower = bound
	}
	return lower
}
