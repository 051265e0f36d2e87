package api_test

import (
	"errors"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"waystone/internal/accounts"
	"waystone/internal/testkit/dbtest"
	"waystone/internal/testkit/wait"
	"waystone/internal/web/webtest"
)

// overtake starts slow, lets it get as far as the account's row, and commits fast before it may go on.
// It returns what came of slow.
func overtake(t *testing.T, portal *webtest.Portal, accountID int64, slow func() error, fast func(pgx.Tx) error) error {
	t.Helper()
	outcome := make(chan error, 1)
	err := pgx.BeginFunc(t.Context(), portal.DB, func(tx pgx.Tx) error {
		if _, err := tx.Exec(t.Context(), `SELECT FROM accounts WHERE id = $1 FOR NO KEY UPDATE`, accountID); err != nil {
			return err
		}
		go func() { outcome <- slow() }()
		wait.Until(t, "a wait for the account", func() bool {
			return dbtest.Value[bool](t, portal.DB, `
				SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')`)
		})
		return fast(tx)
	})
	if err != nil {
		t.Fatal(err)
	}
	return wait.Receive(t, "the slower change", outcome)
}

func sessionOf(t *testing.T, portal *webtest.Portal, caller webtest.Caller) accounts.Session {
	t.Helper()
	session, err := portal.Accounts.Authenticate(t.Context(), caller.Token)
	if err != nil {
		t.Fatal(err)
	}
	return session
}

func TestAChangeUnderWayDoesNotUndoAReset(t *testing.T) {
	t.Parallel()
	portal := webtest.New(t)
	thief := sessionOf(t, portal, portal.SignUp(ann, accounts.Player))
	err := overtake(t, portal, thief.Account.ID,
		func() error {
			return portal.Accounts.ChangePassword(t.Context(), thief, password, "the thief's choice")
		},
		func(tx pgx.Tx) error {
			return accounts.SetPassword(t.Context(), tx, thief.Account, "the owner's choice")
		})
	if !errors.Is(err, accounts.ErrSignedOut) {
		t.Errorf("got %v, want the change refused", err)
	}
	signIn(portal.Visitor(), ann, "the owner's choice").Expect(201)
}

func TestTwoResetsAtOnceDoNotDeadlock(t *testing.T) {
	t.Parallel()
	portal := webtest.New(t)
	owner := portal.SignUp(ann, accounts.Player)
	link, err := accounts.IssueResetLink(t.Context(), portal.DB, owner.ID, time.Hour)
	if err != nil {
		t.Fatal(err)
	}
	err = overtake(t, portal, owner.ID,
		func() error {
			return portal.Accounts.ResetPassword(t.Context(), link.Token, "the slower choice", accounts.Client{})
		},
		func(tx pgx.Tx) error {
			return accounts.SetPassword(t.Context(), tx, owner.Account, "the faster choice")
		})
	if !errors.Is(err, accounts.ErrBadLink) {
		t.Errorf("got %v, want the link void", err)
	}
}

func TestAnAdminCanLeaveWhileBeingDemoted(t *testing.T) {
	t.Parallel()
	portal := webtest.New(t)
	portal.SignUp("staying@example.com", accounts.Admin)
	leaving := sessionOf(t, portal, portal.SignUp(ann, accounts.Admin))
	err := overtake(t, portal, leaving.Account.ID,
		func() error { return portal.Accounts.Delete(t.Context(), leaving, password) },
		func(tx pgx.Tx) error { return accounts.SetRole(t.Context(), tx, leaving.Account.ID, accounts.Player) })
	if err != nil {
		t.Error(err)
	}
}

func TestABanOvertakesAChangeOfEmail(t *testing.T) {
	t.Parallel()
	portal := webtest.New(t)
	troll := sessionOf(t, portal, portal.SignUp(ann, accounts.Player))
	err := overtake(t, portal, troll.Account.ID,
		func() error {
			return portal.Accounts.ChangeEmail(t.Context(), troll, password, "fresh@example.com", accounts.Client{})
		},
		func(tx pgx.Tx) error {
			_, err := tx.Exec(t.Context(), `INSERT INTO sanctions (account_id, kind, reason) VALUES ($1, 'ban', 'Spam')`, troll.Account.ID)
			return err
		})
	if !errors.Is(err, accounts.ErrBanned) {
		t.Errorf("got %v, want the change refused", err)
	}
}
