package accounts

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"waystone/internal/problem"
	"waystone/internal/throttle"
)

var errAlreadyVerified = problem.New(problem.Conflict, "already_verified", "Your email is already verified.")

// RequestVerification mails the verification link again.
func (s *Store) RequestVerification(ctx context.Context, account Account, client Client) error {
	if account.EmailVerified {
		return errAlreadyVerified
	}
	return s.postOnRequest(ctx, verifyLetter, account.Email, account.ID, client)
}

// ChangeEmail mails a link to the new address, which takes over once the link is used. Where no
// mail is sent it takes over at once, unverified.
func (s *Store) ChangeEmail(ctx context.Context, session Session, currentPassword, typedEmail string, client Client) error {
	email, err := parseEmail(typedEmail)
	if err != nil {
		return err
	}
	if err := s.confirmPassword(ctx, session, currentPassword); err != nil {
		return err
	}
	if err := throttle.Take(ctx, s.db, s.options.emailsTriedFrom(client)); err != nil {
		return err
	}
	if err := errors.Join(CheckNotBanned(ctx, s.db, session.Account.ID), checkEmailFree(ctx, s.db, email)); err != nil {
		return err
	}
	if !s.options.SendsMail {
		return s.change(ctx, "change an email", func(tx pgx.Tx) error { return s.replaceEmail(ctx, tx, session.Account.ID, email) })
	}
	if err := throttle.Take(ctx, s.db, s.options.counter(s.options.MailsPerRecipient, "email changes by", session.Account.ID)); err != nil {
		return err
	}
	return s.postOnRequest(ctx, emailChangeLetter, email, session.Account.ID, client)
}

// CheckVerifyLink returns the email that a link would verify, and leaves the link working.
func (s *Store) CheckVerifyLink(ctx context.Context, token string) (string, error) {
	granted, err := peekToken(ctx, s.db, token, forVerify, forEmailChange)
	return granted.email, err
}

// VerifyEmail uses a link that was mailed at registration or for a change of email.
func (s *Store) VerifyEmail(ctx context.Context, token string) error {
	return s.change(ctx, "verify an email", func(tx pgx.Tx) error {
		granted, err := spendToken(ctx, tx, token, forVerify, forEmailChange)
		if err != nil {
			return err
		}
		if granted.purpose == forEmailChange {
			if err := checkEmailFree(ctx, tx, granted.email); err != nil {
				return err
			}
			if err := s.replaceEmail(ctx, tx, granted.accountID, granted.email); err != nil {
				return err
			}
		}
		return markVerified(ctx, tx, granted)
	})
}

// replaceEmail voids the links sent to the old address, and tells that address.
func (s *Store) replaceEmail(ctx context.Context, tx pgx.Tx, accountID int64, email string) error {
	if err := lockAccount(ctx, tx, accountID); err != nil {
		return err
	}
	// Otherwise a banned player could move to a new email, delete the account and register with it.
	if err := CheckNotBanned(ctx, tx, accountID); err != nil {
		return err
	}
	before, err := Find(ctx, tx, accountID)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `UPDATE accounts SET email = $2, email_verified_at = NULL WHERE id = $1`, accountID, email); err != nil {
		return asEmailTaken(err)
	}
	if err := voidTokens(ctx, tx, accountID, forReset, forVerify, forEmailChange); err != nil {
		return err
	}
	return s.post(ctx, tx, emailChangedLetter, before.Email, accountID)
}

// markVerified notes that a link reached the account's address, if that is where it was mailed.
func markVerified(ctx context.Context, tx pgx.Tx, used grant) error {
	_, err := tx.Exec(ctx, `
		UPDATE accounts SET email_verified_at = coalesce(email_verified_at, now())
		WHERE id = $1 AND email = $2`, used.accountID, used.email)
	return err
}
