package accounts

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"github.com/jackc/pgx/v5"

	"waystone/internal/database"
	"waystone/internal/mail"
	"waystone/internal/throttle"
)

const (
	claimTime       = 2 * time.Minute // Longer than any attempt, so no other portal sends the same letter.
	longestMailWait = 10 * time.Minute
)

var errOutboxEmpty = errors.New("no mail is due")

type queuedLetter struct {
	ID        int64
	Kind      letterKind
	Recipient string
	AccountID int64
	Attempts  int
}

// post queues a letter with the change that it tells of, so neither happens without the other. Only
// the first few of a kind are sent in a row, because the recipient may never have asked for an account.
func (s *Store) post(ctx context.Context, tx pgx.Tx, kind letterKind, recipient string, accountID int64) error {
	if !s.options.SendsMail {
		return nil
	}
	err := throttle.Take(ctx, tx, s.options.counter(s.options.MailsPerRecipient, "notices to", recipient, kind))
	if errors.Is(err, throttle.ErrThrottled) {
		return nil
	}
	if err != nil {
		return err
	}
	return enqueue(ctx, tx, kind, recipient, accountID)
}

func enqueue(ctx context.Context, tx pgx.Tx, kind letterKind, recipient string, accountID int64) error {
	_, err := tx.Exec(ctx, `INSERT INTO mail_outbox (kind, recipient, account_id) VALUES ($1, $2, nullif($3::bigint, 0))`,
		kind, recipient, accountID)
	return err
}

// Courier empties the outbox. Every portal may run one.
type Courier struct {
	Store     *Store
	Sender    *mail.Sender
	GameName  string
	PublicURL *url.URL
	Retry     time.Duration // The first wait after a failure. It doubles with each further one.
	Log       *slog.Logger
}

// Deliver sends mail until ctx ends. A letter leaves the outbox only when the mail server has taken
// it or has refused its recipient for good.
func (c Courier) Deliver(ctx context.Context) {
	for {
		err := c.deliverNext(ctx)
		if err == nil {
			continue
		}
		if !errors.Is(err, errOutboxEmpty) && ctx.Err() == nil {
			c.Log.Warn("mail is delayed", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-c.Store.mailDue:
		case <-time.After(c.Retry):
		}
	}
}

// deliverNext takes new letters first, so that those to mistyped domains cannot hold up a reset.
func (c Courier) deliverNext(ctx context.Context) error {
	db := c.Store.db
	queued, err := database.One[queuedLetter](ctx, db, errOutboxEmpty, `
		UPDATE mail_outbox SET attempts = attempts + 1, next_attempt_at = now() + $1::interval
		WHERE id = (SELECT id FROM mail_outbox WHERE next_attempt_at <= now()
			ORDER BY attempts, next_attempt_at LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING id, kind, recipient, coalesce(account_id, 0) AS account_id, attempts`, claimTime)
	if err != nil {
		return fmt.Errorf("claim mail: %w", err)
	}
	message, err := c.compose(ctx, queued)
	if err == nil {
		err = c.Sender.Send(ctx, message)
	}

	ctx = context.WithoutCancel(ctx) // The outcome is worth recording even while stopping.
	if errors.Is(err, mail.ErrRecipientRefused) {
		c.Log.Warn("mail cannot be delivered", "kind", queued.Kind, "account", queued.AccountID, "error", err)
	} else if err != nil && !errors.Is(err, errNobodyToTell) {
		wait := min(c.Retry<<min(queued.Attempts-1, 10), longestMailWait)
		_, dbErr := db.Exec(ctx, `UPDATE mail_outbox SET next_attempt_at = now() + $2::interval, last_error = $3 WHERE id = $1`,
			queued.ID, wait, fmt.Sprintf("%+q", err))
		return errors.Join(err, dbErr)
	}
	_, err = db.Exec(ctx, `DELETE FROM mail_outbox WHERE id = $1`, queued.ID)
	return err
}
