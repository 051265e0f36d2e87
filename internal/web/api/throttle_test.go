package api_test

import (
	"fmt"
	"strconv"
	"sync"
	"testing"

	"waystone/internal/accounts"
	"waystone/internal/testkit/dbtest"
	"waystone/internal/web/webtest"
)

const (
	home     = "192.0.2.1"
	stranger = "198.51.100.1"
)

func tightLimits(s *webtest.Setup) {
	s.Limits.FailuresPerClient, s.Limits.FailuresPerAccount, s.Limits.FailuresPerAddress = 2, 3, 4
	s.Limits.RegistrationsPerAddress, s.Limits.MailsPerRecipient, s.Limits.MailsPerAddress = 2, 2, 3
}

func expectThrottled(t *testing.T, response webtest.Response) {
	t.Helper()
	response.Expect(429, `"code":"throttled"`)
	if seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")); seconds < 1 || seconds > 900 {
		t.Errorf("Retry-After is %q", response.Header.Get("Retry-After"))
	}
}

func TestGuessingIsThrottledAcrossPortals(t *testing.T) {
	t.Parallel()
	first := webtest.New(t, tightLimits)
	second := webtest.New(t, sharing(first))
	first.SignUp(ann, accounts.Player)

	for _, email := range []string{ann, "nobody@example.com"} {
		signIn(first.Visitor().From(stranger), email, "guess one").Expect(401)
		signIn(second.Visitor().From(stranger), email, "guess two").Expect(401)
		expectThrottled(t, signIn(first.Visitor().From(stranger), email, password))
	}
	expectThrottled(t, signIn(first.Visitor().From(stranger), "a third@example.com", "guess"))
}

func TestStrangersCannotLockAPlayerOut(t *testing.T) {
	t.Parallel()
	portal := webtest.New(t, tightLimits)
	portal.SignUp(ann, accounts.Player)
	visitor := portal.Visitor()
	signIn(visitor.From(home), ann, password).Expect(201)
	herBrowser := visitor.With("Cookie", "waystone_device=hers").From(home)
	herBrowser.Submit("/login", "email", ann, "password", password).Expect(303)

	for n := range 3 {
		signIn(visitor.From(fmt.Sprint("198.51.100.", n)), ann, "a guess").Expect(401)
	}
	expectThrottled(t, signIn(visitor.From("198.51.100.9"), ann, "a guess"))
	signIn(visitor.From(home), ann, password).Expect(201)

	for range 2 {
		signIn(visitor.From(home), ann, "a classmate's guess").Expect(401)
	}
	expectThrottled(t, signIn(visitor.From(home), ann, "a classmate's guess"))
	herBrowser.Submit("/login", "email", ann, "password", password).Expect(303)
}

func TestAResetLetsTheOwnerInFromSomewhereNew(t *testing.T) {
	t.Parallel()
	portal, inbox := webtest.NewWithMail(t, tightLimits)
	portal.SignUp(ann, accounts.Player)
	for n := range 3 {
		signIn(portal.Visitor().From(fmt.Sprint("198.51.100.", n)), ann, "a guess").Expect(401)
	}
	owner := portal.Visitor().From(home)
	owner.Call("POST", "/api/v1/password-resets", object{"email": ann}).Expect(202)
	owner.Call("POST", "/api/v1/password-resets/confirm", object{"token": inbox.Take(ann, "Reset").Token(), "password": "a better one now"}).Expect(204)
	signIn(owner, ann, "a better one now").Expect(201)
}

func TestAClassroomSignsUpTogether(t *testing.T) {
	t.Parallel()
	school := webtest.New(t).Visitor().From(home)
	var pupils sync.WaitGroup
	for n := range 40 {
		pupils.Go(func() {
			email := fmt.Sprintf("pupil%d@example.com", n)
			statuses := fmt.Sprint(register(school, email, password).Status, signIn(school, email, password).Status)
			if statuses != "201 201" {
				t.Errorf("%s got %s", email, statuses)
			}
		})
	}
	pupils.Wait()
}

func TestRegistrationsAreCountedByTheRealAddress(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name      string
		proxied   bool
		addresses [3]string
		third     int
	}{
		{"a proxy tells players apart", true, [3]string{home, home, stranger}, 201},
		{"one address", true, [3]string{home, home, "203.0.113.9, " + home}, 429},
		{"one IPv6 network", true, [3]string{"2001:db8::1", "2001:db8::2", "2001:db8::3"}, 429},
		{"without a proxy the header is ignored", false, [3]string{home, home, stranger}, 429},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			visitor := webtest.New(t, tightLimits, func(s *webtest.Setup) {
				if !test.proxied {
					s.Proxies = nil
				}
			}).Visitor()
			for n, want := range []int{201, 201, test.third} {
				register(visitor.From(test.addresses[n]), fmt.Sprintf("p%d@example.com", n), password).Expect(want)
			}
		})
	}
}

func TestMailsAreThrottled(t *testing.T) {
	t.Parallel()
	portal, _ := webtest.NewWithMail(t, tightLimits)
	ask := func(from, email string) webtest.Response {
		return portal.Visitor().From(from).Call("POST", "/api/v1/password-resets", object{"email": email})
	}
	ask(home, ann).Expect(202)
	ask(home, ann).Expect(202)
	expectThrottled(t, ask(stranger, ann))
	ask(home, "bob@example.com").Expect(202)
	expectThrottled(t, ask(home, "cat@example.com"))
}

func TestABorrowedSessionCannotGuessThePassword(t *testing.T) {
	t.Parallel()
	thief := webtest.New(t, tightLimits).SignUp(ann, accounts.Player)
	for range 2 {
		thief.Call("DELETE", "/api/v1/account", object{"current_password": "a guess"}).Expect(403)
	}
	expectThrottled(t, thief.Call("DELETE", "/api/v1/account", object{"current_password": password}))
}

func TestChangingEmailIsNoFreeWayToTestAList(t *testing.T) {
	t.Parallel()
	portal := webtest.New(t, tightLimits)
	portal.SignUp(ann, accounts.Player)
	curious := portal.SignUp("bob@example.com", accounts.Player)
	change := object{"current_password": password, "email": ann}
	for range 2 {
		curious.Call("PUT", "/api/v1/account/email", change).Expect(409, "email_taken")
	}
	expectThrottled(t, curious.Call("PUT", "/api/v1/account/email", change))
}

// Anyone can register with someone else's address, and have it told of each change.
func TestNoticesCannotFloodAnInbox(t *testing.T) {
	t.Parallel()
	portal := webtest.New(t, tightLimits, func(s *webtest.Setup) { s.AccountOptions.SendsMail = true })
	player := portal.SignUp(ann, accounts.Player)
	for range 3 {
		player.Call("PUT", "/api/v1/account/password", object{"current_password": password, "password": password}).Expect(204)
	}
	if queued := dbtest.Value[int](t, portal.DB, `SELECT count(*) FROM mail_outbox`); queued != 2 {
		t.Errorf("%d notices are queued, want 2", queued)
	}
}
