package accounts

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"waystone/internal/problem"
)

// maxWaitingHashes is about half a minute of work for one core.
const maxWaitingHashes = 1000

// cost is OWASP's first choice for argon2id. Each hash records its own, so this can be raised.
var cost = argon2Cost{memoryKiB: 19 * 1024, passes: 2, lanes: 1}

// ErrBusy means that too many passwords are waiting to be hashed.
var ErrBusy = &problem.Error{
	Kind: problem.Unavailable, Code: "busy", RetryAfter: 5 * time.Second,
	Message: "Many people are signing in right now. Try again in a moment.",
}

type argon2Cost struct {
	memoryKiB, passes uint32
	lanes             uint8
}

// hasher runs only so many hashes at once, so that a rush of sign-ins leaves the game its core.
type hasher struct {
	running chan struct{}
	waiting atomic.Int32
}

func newHasher(concurrent int) *hasher {
	if concurrent <= 0 {
		concurrent = max(1, runtime.GOMAXPROCS(0)/2)
	}
	return &hasher{running: make(chan struct{}, concurrent)}
}

const costFormat = "m=%d,t=%d,p=%d"

// encodeHash writes the PHC string that other argon2 tools read.
func encodeHash(salt, key []byte) string {
	text := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=19$"+costFormat+"$%s$%s", cost.memoryKiB, cost.passes, cost.lanes, text(salt), text(key))
}

// nobodysHash is checked in place of a missing account's, so that both take the same time.
var nobodysHash = encodeHash(make([]byte, 16), make([]byte, 32))

func (h *hasher) hash(ctx context.Context, password string) (string, error) {
	salt := make([]byte, 16)
	_, _ = rand.Read(salt) // It never fails.
	key, err := h.derive(ctx, password, salt, cost)
	return encodeHash(salt, key), err
}

// check returns mismatch unless password is the one behind hash.
func (h *hasher) check(ctx context.Context, hash, password string, mismatch error) error {
	parts := strings.Split(hash, "$")
	if len(parts) != 6 || parts[1] != "argon2id" {
		return mismatch // An operator may lock an account by blanking its hash.
	}
	var stored argon2Cost
	_, costErr := fmt.Sscanf(parts[3], costFormat, &stored.memoryKiB, &stored.passes, &stored.lanes)
	salt, saltErr := base64.RawStdEncoding.DecodeString(parts[4])
	want, keyErr := base64.RawStdEncoding.DecodeString(parts[5])
	if err := errors.Join(costErr, saltErr, keyErr); err != nil {
		return fmt.Errorf("read a password hash: %w", err)
	}
	got, err := h.derive(ctx, password, salt, stored)
	if err == nil && subtle.ConstantTimeCompare(got, want) != 1 {
		return mismatch
	}
	return err
}

func (h *hasher) derive(ctx context.Context, password string, salt []byte, cost argon2Cost) ([]byte, error) {
	defer h.waiting.Add(-1)
	if h.waiting.Add(1) > maxWaitingHashes {
		return nil, ErrBusy
	}
	select {
	case h.running <- struct{}{}:
		defer func() { <-h.running }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Keyboards differ in how they compose accents, and the password must work from any of them.
	return argon2.IDKey(norm.NFC.Bytes([]byte(password)), salt, cost.passes, cost.memoryKiB, cost.lanes, 32), nil
}
