package accounts

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"waystone/internal/database"
	"waystone/internal/problem"
)

// ErrAlreadySetUp means that there is an admin, so setup links no longer work.
var ErrAlreadySetUp = problem.New(problem.Conflict, "already_set_up", "This world already has an admin.")

// IssueSetupLink returns a link that creates the first admin.
func IssueSetupLink(ctx context.Context, db database.Querier, lifetime time.Duration) (Link, error) {
	admins, err := List(ctx, db, Admin, 0, 1)
	if err != nil {
		return Link{}, err
	}
	if len(admins) > 0 {
		return Link{}, ErrAlreadySetUp
	}
	return issueLink(ctx, db, grant{purpose: forSetup}, lifetime)
}

// CheckSetupLink reports whether the link still works, and leaves it working.
func (s *Store) CheckSetupLink(ctx context.Context, token string) error {
	_, err := peekToken(ctx, s.db, token, forSetup)
	return err
}

// SetUp uses a setup link to create the first admin.
func (s *Store) SetUp(ctx context.Context, token string, credentials Credentials) (Account, error) {
	if err := s.CheckSetupLink(ctx, token); err != nil {
		return Account{}, err
	}
	return s.Create(ctx, credentials, Admin, func(tx pgx.Tx, account Account) error {
		others, err := otherAdmins(ctx, tx, account.ID)
		if err != nil {
			return err
		}
		if others {
			return ErrAlreadySetUp
		}
		if _, err := spendToken(ctx, tx, token, forSetup); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `DELETE FROM one_time_tokens WHERE purpose = $1`, forSetup)
		return err
	})
}
