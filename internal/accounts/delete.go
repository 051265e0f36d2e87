package accounts

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Delete removes an account for good, with its characters, chat and sessions. A game server that
// holds one of the characters drops it when it finds the session gone. A ban stays on the email.
func (s *Store) Delete(ctx context.Context, session Session, currentPassword string) error {
	if err := s.confirmPassword(ctx, session, currentPassword); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, wholeAccountTimeout)
	defer cancel()
	return s.change(ctx, "delete an account", func(tx pgx.Tx) error {
		if err := lockSignedIn(ctx, tx, session); err != nil {
			return err
		}
		if session.Account.Role == Admin {
			if err := keepAnAdmin(ctx, tx, session.Account.ID); err != nil {
				return err
			}
		}
		_, err := tx.Exec(ctx, `DELETE FROM accounts WHERE id = $1`, session.Account.ID)
		return err
	})
}
