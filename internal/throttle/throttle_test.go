package throttle_test

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"waystone/internal/problem"
	"waystone/internal/testkit/dbtest"
	"waystone/internal/throttle"
)

func TestABurstCannotOutrunTheLimit(t *testing.T) {
	t.Parallel()
	db := dbtest.New(t)
	counter := throttle.Counter{Key: "burst", Limit: 5, Window: time.Hour}
	var granted atomic.Int32
	var burst sync.WaitGroup
	for range 40 {
		burst.Go(func() {
			if throttle.Take(t.Context(), db, counter) == nil {
				granted.Add(1)
			}
		})
	}
	burst.Wait()
	if granted.Load() != 5 {
		t.Errorf("granted %d, want 5", granted.Load())
	}
	refusal := problem.From(throttle.Take(t.Context(), db, counter))
	if refusal == nil || refusal.RetryAfter < 50*time.Minute || refusal.RetryAfter > time.Hour {
		t.Errorf("got %+v, want a wait of nearly an hour", refusal)
	}
}

func TestRefundsAndWindows(t *testing.T) {
	t.Parallel()
	db := dbtest.New(t)
	wide := throttle.Counter{Key: "wide", Limit: 2, Window: time.Hour}
	narrow := throttle.Counter{Key: "narrow", Limit: 1, Window: time.Hour}
	expect := func(step string, got, want error) {
		t.Helper()
		if !errors.Is(got, want) {
			t.Fatalf("%s: got %v, want %v", step, got, want)
		}
	}
	expect("first", throttle.Take(t.Context(), db, wide, narrow), nil)
	expect("second", throttle.Take(t.Context(), db, wide, narrow), throttle.ErrThrottled)
	expect("the refusal cost the other counter nothing", throttle.Take(t.Context(), db, wide), nil)
	expect("refund", throttle.Refund(t.Context(), db, narrow), nil)
	expect("after the refund", throttle.Take(t.Context(), db, narrow), nil)
	expect("full again", throttle.Take(t.Context(), db, narrow), throttle.ErrThrottled)
	_, err := db.Exec(t.Context(), `UPDATE throttles SET expires_at = now()`)
	expect("end the window", err, nil)
	expect("a new window", throttle.Take(t.Context(), db, narrow), nil)
}
