// Package once makes a request that is sent twice act once, on whichever portals the copies land.
// The second copy gets the first one's answer.
package once

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"waystone/internal/database"
	"waystone/internal/problem"
)

const (
	// Memory is how long a key is remembered.
	Memory = 24 * time.Hour

	patience  = 15 * time.Second // How long a copy waits for the first request's answer.
	pollEvery = 20 * time.Millisecond
)

// Why a request gets neither served nor an earlier answer.
var (
	ErrKeyReused = problem.New(problem.Conflict, "idempotency_key_reused", "That Idempotency-Key was used for a different request.")
	ErrUnsettled = problem.New(problem.Conflict, "request_in_progress",
		"The same request was sent before and has not answered. Check whether it took effect.")

	errReleased = errors.New("the first request gave the key back")
)

// Key names one attempt by one caller.
type Key struct {
	hash []byte
	seal cipher.AEAD
}

// NewKey binds the key that a caller chose to the token they signed in with. Callers therefore
// cannot meet each other's keys, and the database alone cannot open a stored answer.
func NewKey(token, chosen string) Key {
	derive := func(purpose string) []byte {
		sum := sha256.Sum256(fmt.Appendf(nil, "%s %q %q", purpose, token, chosen))
		return sum[:]
	}
	block, _ := aes.NewCipher(derive("seal")) // Neither fails with a key of 32 bytes.
	seal, _ := cipher.NewGCMWithRandomNonce(block)
	return Key{hash: derive("name"), seal: seal}
}

// Claim returns nil to the first request with the key, which must then Settle or Release it. Any
// later one gets the first one's answer.
func (k Key) Claim(ctx context.Context, db database.Querier, requestHash []byte) (answer []byte, err error) {
	type row struct{ RequestHash, SealedAnswer []byte }
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(pollEvery) {
		// This need not wait for the disk: the action's own commit comes after it in the log.
		claimed, err := db.Exec(ctx, `
			INSERT INTO idempotency_keys (key_hash, request_hash)
			SELECT $1, $2 FROM set_config('synchronous_commit', 'off', true) ON CONFLICT DO NOTHING`, k.hash, requestHash)
		if err != nil {
			return nil, fmt.Errorf("claim an idempotency key: %w", err)
		}
		if claimed.RowsAffected() == 1 {
			return nil, nil
		}
		first, err := database.One[row](ctx, db, errReleased, `
			SELECT request_hash, sealed_answer FROM idempotency_keys WHERE key_hash = $1`, k.hash)
		switch {
		case errors.Is(err, errReleased):
		case err != nil:
			return nil, fmt.Errorf("read an idempotency key: %w", err)
		case !bytes.Equal(first.RequestHash, requestHash):
			return nil, ErrKeyReused
		case first.SealedAnswer != nil:
			return k.seal.Open(nil, nil, first.SealedAnswer, nil)
		}
	}
	return nil, ErrUnsettled
}

// Settle keeps the answer for later copies.
func (k Key) Settle(ctx context.Context, db database.Querier, answer []byte) error {
	_, err := db.Exec(ctx, `UPDATE idempotency_keys SET sealed_answer = $2 WHERE key_hash = $1`,
		k.hash, k.seal.Seal(nil, nil, answer, nil))
	if err != nil {
		return fmt.Errorf("keep an answer: %w", err)
	}
	return nil
}

// Release lets the key be used again, after a request that changed nothing.
func (k Key) Release(ctx context.Context, db database.Querier) error {
	if _, err := db.Exec(ctx, `DELETE FROM idempotency_keys WHERE key_hash = $1`, k.hash); err != nil {
		return fmt.Errorf("release an idempotency key: %w", err)
	}
	return nil
}
