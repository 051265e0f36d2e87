// Package wait lets a test wait for something to happen instead of sleeping.
package wait

import (
	"errors"
	"fmt"
	"testing"
	"time"
)

// Timeout is generous because only a failing test ever reaches it.
const Timeout = 90 * time.Second

const longestPause = 100 * time.Millisecond

// Until polls until done is true. what completes "waiting until …" in the failure.
func Until(t testing.TB, what string, done func() bool) {
	t.Helper()
	NoError(t, what, func() error {
		if !done() {
			return errors.New("it never happened")
		}
		return nil
	})
}

// Equal polls until get returns want, and reports the last value otherwise.
func Equal[T comparable](t testing.TB, what string, want T, get func() T) {
	t.Helper()
	NoError(t, what, func() error {
		if got := get(); got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
		return nil
	})
}

// NoError polls until try succeeds, and reports its last error otherwise.
func NoError(t testing.TB, what string, try func() error) {
	t.Helper()
	deadline := time.Now().Add(Timeout)
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		err := try()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("waiting until %s: %v", what, err)
		}
		time.Sleep(pause)
	}
}

// Receive returns the next value from a channel, or the zero value once it is closed.
func Receive[T any](t testing.TB, what string, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(Timeout):
		t.Fatalf("waiting for %s: nothing came", what)
	}
	return value
}
