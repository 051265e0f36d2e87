package api_test

import (
	"strings"
	"testing"

	"waystone/internal/accounts"
	"waystone/internal/testkit/dbtest"
	"waystone/internal/testkit/mailtest"
	"waystone/internal/testkit/wait"
	"waystone/internal/web/webtest"
)

func TestLinks(t *testing.T) {
	t.Parallel()
	const host = "elsewhere.example"
	tests := []struct {
		name   string
		issue  func(*testing.T, *webtest.Portal, *mailtest.Server) string
		fields []string
	}{
		{"reset", func(_ *testing.T, portal *webtest.Portal, inbox *mailtest.Server) string {
			portal.SignUp(ann, accounts.Player)
			portal.Visitor().With("Host", host).With("X-Forwarded-Host", host).Submit("/forgot-password", "email", ann).Expect(303)
			return inbox.Take(ann, "Reset").Link()
		}, []string{"password", "a better one now"}},
		{"verification", func(_ *testing.T, portal *webtest.Portal, inbox *mailtest.Server) string {
			register(portal.Visitor().With("Host", host), ann, password).Expect(201)
			return inbox.Take(ann, "Verify").Link()
		}, nil},
		{"setup", func(t *testing.T, portal *webtest.Portal, _ *mailtest.Server) string {
			link, err := accounts.IssueSetupLink(t.Context(), portal.DB, portal.Limits.ResetLifetime)
			if err != nil {
				t.Fatal(err)
			}
			return link.On(portal.PublicURL)
		}, []string{"email", ann, "password", password}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			portal, inbox := webtest.NewWithMail(t)
			link, own := strings.CutPrefix(test.issue(t, portal, inbox), portal.URL)
			if !own {
				t.Fatalf("%s is not on the configured URL", link)
			}
			path, token, _ := strings.Cut(link, "?token=")
			visitor := portal.Visitor()
			use := func() webtest.Response { return visitor.Submit(path, append(test.fields, "token", token)...) }

			if !dbtest.Value[bool](t, portal.DB, `SELECT token_hash = sha256($1::bytea) FROM one_time_tokens`, []byte(token)) {
				t.Error("the token is not stored hashed")
			}
			visitor.Send("HEAD", link, "", "").Expect(200) // A mail scanner's visits.
			visitor.Get(link).Expect(200)

			dbtest.Exec(t, portal.DB, `UPDATE one_time_tokens SET expires_at = expires_at - interval '1 day'`)
			use().Expect(404, "expired")
			dbtest.Exec(t, portal.DB, `UPDATE one_time_tokens SET expires_at = expires_at + interval '1 day'`)
			use().Expect(303)
			use().Expect(404, "already used")
		})
	}
}

func TestALinkServesOnlyItsPurpose(t *testing.T) {
	t.Parallel()
	portal, inbox := webtest.NewWithMail(t)
	register(portal.Visitor(), ann, password).Expect(201)
	body := object{"token": inbox.Take(ann, "Verify").Token(), "email": "boss@example.com", "password": "a better one now"}
	portal.Visitor().Call("POST", "/api/v1/password-resets/confirm", body).Expect(404, "invalid_link")
	portal.Visitor().Get("/setup?token=" + body["token"].(string)).Expect(404)
	portal.Visitor().Call("POST", "/api/v1/email-verifications/confirm", body).Expect(204)
}

func TestAResetEndsEverySessionAndEveryOtherLink(t *testing.T) {
	t.Parallel()
	portal, inbox := webtest.NewWithMail(t)
	thief, owner := portal.SignUp(ann, accounts.Player), portal.Visitor()
	thief.Call("PUT", "/api/v1/account/email", object{"current_password": password, "email": "thief@example.com"}).Expect(202)
	takeover := inbox.Take("thief@example.com", "Confirm").Token()
	var resets [2]object
	for n := range resets {
		owner.Call("POST", "/api/v1/password-resets", object{"email": ann}).Expect(202)
		resets[n] = object{"token": inbox.Take(ann, "Reset").Token(), "password": "a better one now"}
	}

	owner.Call("POST", "/api/v1/password-resets/confirm", object{"token": resets[0]["token"], "password": "password"}).Expect(422)
	owner.Call("POST", "/api/v1/password-resets/confirm", resets[0]).Expect(204)
	owner.Call("POST", "/api/v1/password-resets/confirm", resets[1]).Expect(404)
	thief.Get("/api/v1/account").Expect(401)
	thief.Call("POST", "/api/v1/email-verifications/confirm", object{"token": takeover}).Expect(404)
}

func TestAChangeOfEmailWaitsForItsLink(t *testing.T) {
	t.Parallel()
	portal, inbox := webtest.NewWithMail(t)
	player := portal.SignUp(ann, accounts.Player)
	portal.SignUp("bob@example.com", accounts.Player)
	portal.Visitor().Call("POST", "/api/v1/password-resets", object{"email": ann}).Expect(202)
	oldReset := inbox.Take(ann, "Reset").Token()

	player.Call("PUT", "/api/v1/account/email", object{"current_password": password, "email": "Bob@example.com"}).Expect(409)
	player.Call("PUT", "/api/v1/account/email", object{"current_password": password, "email": "new@example.com"}).Expect(202)
	player.Get("/api/v1/account").Expect(200, ann)
	player.Call("POST", "/api/v1/email-verifications/confirm", object{"token": inbox.Take("new@example.com", "Confirm").Token()}).Expect(204)

	player.Get("/api/v1/account").Expect(200, "new@example.com", `"email_verified":true`)
	inbox.Take(ann, "email was changed")
	portal.Visitor().Get("/reset-password?token=" + oldReset).Expect(404)
}

func TestAMailOutageLosesNothing(t *testing.T) {
	t.Parallel()
	portal, inbox := webtest.NewWithMail(t)
	inbox.Stop()
	register(portal.Visitor(), "typo@nowhere.example", password).Expect(201)
	register(portal.Visitor(), ann, password).Expect(201)
	wait.Equal(t, "letters that have failed twice", 2, func() int {
		return dbtest.Value[int](t, portal.DB, `SELECT count(*) FROM mail_outbox WHERE attempts >= 2 AND last_error IS NOT NULL`)
	})

	inbox.Start()
	portal.Visitor().Call("POST", "/api/v1/email-verifications/confirm", object{"token": inbox.Take(ann, "Verify").Token()}).Expect(204)
	wait.Equal(t, "letters in the outbox", 0, func() int { return dbtest.Value[int](t, portal.DB, `SELECT count(*) FROM mail_outbox`) })
	if again := inbox.Untaken(); len(again) > 0 {
		t.Errorf("sent twice: %v", again)
	}
}

func TestNewMailPassesMailThatKeepsFailing(t *testing.T) {
	t.Parallel()
	portal, inbox := webtest.NewWithMail(t)
	dbtest.Exec(t, portal.DB, `
		INSERT INTO mail_outbox (kind, recipient, attempts) SELECT 'unsendable', 'bob@example.com', 1 FROM generate_series(1, 5000)`)
	register(portal.Visitor(), ann, password).Expect(201)
	inbox.Take(ann, "Verify")
}

func TestWithoutMail(t *testing.T) {
	t.Parallel()
	portal := webtest.New(t)
	player := portal.SignUp(ann, accounts.Player)
	portal.Visitor().Get("/forgot-password").Expect(200, "Ask its staff")
	portal.Visitor().Call("POST", "/api/v1/password-resets", object{"email": ann}).Expect(409, "mail_disabled")
	player.Call("PUT", "/api/v1/account/email", object{"current_password": password, "email": "new@example.com"}).Expect(204)
	signIn(portal.Visitor(), "new@example.com", password).Expect(201)
}
