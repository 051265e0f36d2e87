package api_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"waystone/internal/accounts"
	"waystone/internal/testkit/dbtest"
	"waystone/internal/web/webtest"
)

var confirmed = object{"current_password": password}

// enroll returns an authenticator code that has not been used, and the recovery codes.
func enroll(t *testing.T, player webtest.Caller) (code string, recovery []any) {
	t.Helper()
	secret := player.Call("POST", "/api/v1/account/two-factor", confirmed).Expect(201, "otpauth://totp/Waystone").JSON()["secret"].(string)
	player.Call("POST", "/api/v1/account/two-factor/confirm", object{"code": "wrong"}).Expect(422, "invalid_code")
	now := time.Now()
	first, _ := totp.GenerateCode(secret, now)
	next, _ := totp.GenerateCode(secret, now.Add(30*time.Second))
	return next, player.Call("POST", "/api/v1/account/two-factor/confirm", object{"code": first}).Expect(200).JSON()["recovery_codes"].([]any)
}

func signInWith(portal *webtest.Portal, code any) webtest.Response {
	return portal.Visitor().Call("POST", "/api/v1/sessions", object{"email": ann, "password": password, "code": code})
}

func TestEachCodeWorksOnce(t *testing.T) {
	t.Parallel()
	portal := webtest.New(t)
	player := portal.SignUp(ann, accounts.Player)
	earlier := portal.SignIn(player.Account)
	code, recovery := enroll(t, player)
	earlier.Get("/api/v1/account").Expect(401)
	player.Call("POST", "/api/v1/account/two-factor", confirmed).Expect(409)

	signInWith(portal, "").Expect(401, "two_factor_required")
	for _, good := range []string{code[:3] + " " + code[3:], strings.ToUpper(recovery[0].(string))} {
		signInWith(portal, good).Expect(201, "token")
		signInWith(portal, good).Expect(401, "invalid_code")
	}

	renewed := player.Call("POST", "/api/v1/account/recovery-codes", confirmed).Expect(201).JSON()["recovery_codes"].([]any)
	signInWith(portal, recovery[1]).Expect(401)
	signInWith(portal, renewed[0]).Expect(201)

	player.Call("DELETE", "/api/v1/account/two-factor", nil).Expect(403)
	player.Call("DELETE", "/api/v1/account/two-factor", confirmed).Expect(204)
	signInWith(portal, "").Expect(201)
}

func TestCodesAreThrottled(t *testing.T) {
	t.Parallel()
	portal := webtest.New(t, tightLimits)
	code, _ := enroll(t, portal.SignUp(ann, accounts.Player)) // One wrong code is behind us.
	signInWith(portal, "wrong").Expect(401)
	expectThrottled(t, signInWith(portal, code))
}

func TestAResetIsNoWayAroundTheSecondFactor(t *testing.T) {
	t.Parallel()
	portal, inbox := webtest.NewWithMail(t)
	enroll(t, portal.SignUp(ann, accounts.Player))
	visitor := portal.Visitor()
	visitor.Call("POST", "/api/v1/password-resets", object{"email": ann}).Expect(202)
	visitor.Call("POST", "/api/v1/password-resets/confirm", object{"token": inbox.Take(ann, "Reset").Token(), "password": "a better one now"}).Expect(204)
	signIn(visitor, ann, "a better one now").Expect(401, "two_factor_required")
}

func TestStaffPowersFollowRoleAndTwoFactor(t *testing.T) {
	t.Parallel()
	portal := webtest.New(t)
	staff := portal.SignUp(ann, accounts.Player)
	staff.Get("/admin").Expect(403)
	dbtest.Exec(t, portal.DB, `UPDATE accounts SET role = 'moderator'`)
	staff.Get("/admin").Expect(200)

	dbtest.Exec(t, portal.DB, `UPDATE world_settings SET require_staff_two_factor = true`)
	if to := staff.Get("/admin").Expect(303).Header.Get("Location"); to != "/account/two-factor" {
		t.Errorf("sent to %s", to)
	}
	staff.Get("/api/v1/admin/commands/1").Expect(403, "two_factor_enrollment_required")
	enroll(t, staff)
	staff.Get("/admin").Expect(200)
}
