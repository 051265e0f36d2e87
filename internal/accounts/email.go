package accounts

import (
	"context"
	"fmt"
	"net/mail"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"waystone/internal/database"
	"waystone/internal/problem"
	"waystone/internal/secret"
)

const maxEmailBytes = 254 // The longest that SMTP carries.

// The ways an email cannot be used.
var (
	ErrEmailTaken  = problem.New(problem.Conflict, "email_taken", "An account already has that email.").At("email")
	ErrEmailBanned = problem.New(problem.Forbidden, "email_banned", "That email belongs to a banned account.").At("email")
)

func foldEmail(typed string) string {
	return norm.NFC.String(strings.ToLower(strings.TrimSpace(typed)))
}

// parseEmail returns the address as it is stored.
func parseEmail(typed string) (string, error) {
	email := foldEmail(typed)
	if len(email) > maxEmailBytes {
		return "", problem.InField("email", "An email can be at most %d characters long.", maxEmailBytes)
	}
	parsed, err := mail.ParseAddress(email)
	invisible := func(r rune) bool { return !unicode.IsPrint(r) }
	if err != nil || parsed.Address != email || strings.ContainsFunc(email, invisible) {
		return "", problem.InField("email", "Enter an email such as name@example.com.")
	}
	return email, nil
}

// EmailHash is what a ban keeps of an email, so that the ban can outlive its account.
func EmailHash(email string) []byte { return secret.Hash(foldEmail(email)) }

// checkEmailFree gives the reason why email cannot be used. Only the unique index settles a race.
func checkEmailFree(ctx context.Context, db database.Querier, email string) error {
	var taken, banned bool
	err := db.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM accounts WHERE email = $1),
			EXISTS (SELECT FROM active_sanctions WHERE kind = 'ban' AND email_hash = $2)`,
		email, EmailHash(email)).Scan(&taken, &banned)
	switch {
	case err != nil:
		return fmt.Errorf("check an email: %w", err)
	case taken:
		return ErrEmailTaken
	case banned:
		return ErrEmailBanned
	}
	return nil
}

func asEmailTaken(err error) error {
	if database.Violates(err, "accounts_email_key") {
		return ErrEmailTaken
	}
	return err
}
