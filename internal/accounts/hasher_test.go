package accounts

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/alecthomas/kong"

	"waystone/internal/testkit/dbtest"
	"waystone/internal/testkit/wait"
)

func TestHashesAreSaltedArgon2idAndIgnoreComposition(t *testing.T) {
	t.Parallel()
	h, wrong := newHasher(1), errors.New("wrong")
	first, _ := h.hash(t.Context(), "café au lait")
	second, _ := h.hash(t.Context(), "café au lait")
	if first == second || !strings.HasPrefix(first, "$argon2id$v=19$m=19456,t=2,p=1$") {
		t.Errorf("got %s and %s", first, second)
	}
	for typed, want := range map[string]error{"café au lait": nil, "cafe\u0301 au lait": nil, "cafe au lait": wrong} {
		if err := h.check(t.Context(), first, typed, wrong); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", typed, err, want)
		}
	}
}

// storeWithAnn has one account, and hashes one password at a time.
func storeWithAnn(t *testing.T) *Store {
	var limits Limits
	if err := kong.ApplyDefaults(&limits); err != nil {
		t.Fatal(err)
	}
	limits.ConcurrentHashes = 1
	store := NewStore(dbtest.New(t), Options{Limits: limits})
	if _, err := store.Register(t.Context(), Credentials{"ann@example.com", "her own password"}, Applicant{}); err != nil {
		t.Fatal(err)
	}
	return store
}

// With the only place to hash taken, both sign-ins must be found waiting for it. That shows the
// cap, and that an unknown email costs a hash, without timing anything.
func TestAnUnknownEmailCostsAHashToo(t *testing.T) {
	t.Parallel()
	store := storeWithAnn(t)
	store.hasher.running <- struct{}{}
	outcomes := make(chan error)
	for _, email := range []string{"ann@example.com", "nobody@example.com"} {
		go func() {
			_, err := store.SignIn(t.Context(), Credentials{email, "a wrong password"}, Client{Address: netip.IPv6Loopback()})
			outcomes <- err
		}()
	}
	wait.Equal(t, "sign-ins waiting to hash", 2, store.hasher.waiting.Load)
	<-store.hasher.running
	for range 2 {
		if err := <-outcomes; !errors.Is(err, ErrBadCredentials) {
			t.Errorf("got %v, want ErrBadCredentials", err)
		}
	}
}

func TestTheQueueForHashingIsBounded(t *testing.T) {
	t.Parallel()
	h := newHasher(1)
	h.waiting.Store(maxWaitingHashes)
	if _, err := h.hash(t.Context(), "one too many"); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v, want ErrBusy", err)
	}
}

func TestSignInsThatWaitTogether(t *testing.T) {
	t.Parallel()
	const right, limit = "her own password", 2
	store := storeWithAnn(t)
	store.options.FailuresPerClient = limit
	// queue lines the guesses up behind a busy hasher, in order, and returns how each ended.
	queue := func(guesses ...string) (outcomes []string) {
		store.hasher.running <- struct{}{}
		outcomes = make([]string, len(guesses))
		var guessing sync.WaitGroup
		for n, guess := range guesses {
			guessing.Go(func() {
				_, err := store.SignIn(t.Context(), Credentials{"ann@example.com", guess}, Client{Address: netip.IPv6Loopback()})
				outcomes[n] = fmt.Sprint(err)
			})
			wait.Equal(t, "sign-ins waiting to hash", int32(n+1), store.hasher.waiting.Load)
		}
		<-store.hasher.running
		guessing.Wait()
		return outcomes
	}

	if got := queue(right, right, right, right); !slices.Equal(slices.Compact(got), []string{"<nil>"}) {
		t.Errorf("right passwords got %q", got)
	}
	told := 0
	for _, outcome := range queue("a", "b", "c", "d", "e") {
		if outcome == ErrBadCredentials.Message {
			told++
		}
	}
	if told != limit {
		t.Errorf("a burst learned that %d guesses were wrong, want %d", told, limit)
	}
}
