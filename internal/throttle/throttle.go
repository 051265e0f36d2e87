// Package throttle counts attempts in the database, so that a limit holds across portals and restarts.
package throttle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"waystone/internal/database"
	"waystone/internal/problem"
	"waystone/internal/secret"
)

// ErrThrottled matches every refusal.
var ErrThrottled = problem.New(problem.Throttled, "throttled", "Too many attempts.")

// Counter allows Limit attempts in a Window that opens with the first of them.
type Counter struct {
	Key    string // What is counted and for whom, such as "sign-in 192.0.2.1".
	Limit  int
	Window time.Duration
}

// Check refuses if one of the counters is full, and counts nothing.
func Check(ctx context.Context, db database.Querier, counters ...Counter) error {
	for _, counter := range counters {
		var left time.Duration
		err := db.QueryRow(ctx, `SELECT expires_at - now() FROM throttles WHERE key = $1 AND hits >= $2 AND expires_at > now()`,
			secret.Hash(counter.Key), counter.Limit).Scan(&left)
		if err == nil {
			return refusal(left)
		}
		if !errors.Is(err, pgx.ErrNoRows) {
			return fmt.Errorf("read a count of attempts: %w", err)
		}
	}
	return nil
}

// Take counts one attempt on every counter, or on none if one of them is full. Call it before the
// attempt's outcome is told, so that a burst cannot outrun the count.
func Take(ctx context.Context, db database.Querier, counters ...Counter) error {
	for taken, counter := range counters {
		if err := counter.take(ctx, db); err != nil {
			if refundErr := Refund(ctx, db, counters[:taken]...); refundErr != nil {
				return refundErr
			}
			return err
		}
	}
	return nil
}

// Refund takes back an attempt that should not count, such as a code that was right.
func Refund(ctx context.Context, db database.Querier, counters ...Counter) error {
	for _, counter := range counters {
		// A refused attempt leaves hits one over the limit, and that one was never granted.
		_, err := db.Exec(ctx, `UPDATE throttles SET hits = least(hits, $2) - 1 WHERE key = $1 AND hits > 0`,
			secret.Hash(counter.Key), counter.Limit)
		if err != nil {
			return fmt.Errorf("refund an attempt: %w", err)
		}
	}
	return nil
}

func (c Counter) take(ctx context.Context, db database.Querier) error {
	var hits int
	var left time.Duration
	err := db.QueryRow(ctx, `
		INSERT INTO throttles AS t (key, hits, expires_at) VALUES ($1, 1, now() + $3::interval)
		ON CONFLICT (key) DO UPDATE SET
			hits = CASE WHEN t.expires_at > now() THEN least(t.hits, $2) + 1 ELSE 1 END,
			expires_at = CASE WHEN t.expires_at > now() THEN t.expires_at ELSE excluded.expires_at END
		RETURNING hits, expires_at - now()`, secret.Hash(c.Key), c.Limit, c.Window).Scan(&hits, &left)
	if err != nil {
		return fmt.Errorf("count an attempt: %w", err)
	}
	if hits <= c.Limit {
		return nil
	}
	return refusal(left)
}

func refusal(left time.Duration) error {
	refused := ErrThrottled.Saying("Too many attempts. Try again in a minute.")
	if left > time.Minute {
		refused = ErrThrottled.Saying("Too many attempts. Try again in %d minutes.", int(left.Minutes())+1)
	}
	refused.RetryAfter = left
	return refused
}
