package moderation_test

import (
	"fmt"
	"testing"

	"waystone/internal/admin/reports"
	"waystone/internal/web/webtest"
)

func (p person) report(about person, reason string) webtest.Response {
	return p.Call("POST", "/api/v1/reports", object{"character_id": about.character, "reason": reason})
}

func TestAReportIsClaimedByOneAndResolved(t *testing.T) {
	w := newWorld(t)
	w.say(w.ada, "nearby", "hello")
	w.say(w.troll, "nearby", "get lost")
	w.ada.report(w.troll, "Rude").Expect(201)
	w.ada.report(w.troll, "Still rude").Expect(409, "already_reported")
	w.exec(`INSERT INTO chat_messages (character_id, channel, text, said_at) SELECT 3, 'world', 'later', now() + '2 hours' FROM generate_series(1, 5)`)
	w.mod.Get(api+"/reports").Expect(200, "hello", "get lost", `"reporter":"Zoë Ada"`)

	w.mod.Call("POST", api+"/reports/1/claim", nil).Expect(204)
	for _, step := range []string{"claim", "release", "resolve"} {
		w.admin.Call("POST", api+"/reports/1/"+step, nil).Expect(409, "Tobias has claimed")
	}
	w.admin.Call("POST", api+"/reports/1/claim", object{"take_over": true}).Expect(204)
	w.admin.Call("POST", api+"/reports/1/release", nil).Expect(204)
	w.mod.Call("POST", api+"/reports/1/resolve", object{"resolution": "Warned"}).Expect(204)
	w.mod.Call("POST", api+"/reports/1/resolve", nil).Expect(409, "report_resolved")
	w.expectColumn(w.mod, api+"/reports", "reports", "id", "[]")
	w.expectColumn(w.mod, api+"/reports?status=resolved", "reports", "resolution", "[Warned]")

	w.expectColumn(w.ada, "/api/v1/account/export", "reports_made", "reason", "[Rude]")
	w.expectColumn(w.troll, "/api/v1/account/export", "reports_made", "reason", "[]")
}

func TestReportsAboutStaffAreForAdmins(t *testing.T) {
	w := newWorld(t)
	w.ada.report(w.mod, "Unfair").Expect(201)
	w.expectColumn(w.mod, api+"/reports", "reports", "id", "[]")
	w.mod.Get(w.mod.account("")).Expect(200, `"open_reports":0`)
	w.mod.Call("POST", api+"/reports/1/resolve", nil).Expect(404)
	w.expectColumn(w.admin, api+"/reports", "reports", "reason", "[Unfair]")

	w.admin.Call("POST", api+"/reports/1/resolve", object{"resolution": "Told off"}).Expect(204)
	for field, want := range map[string]string{"target": "[Report #1]", "account_id": "[<nil>]", "detail": "[]"} {
		w.expectColumn(w.mod, api+"/audit?action=report.resolve", "entries", field, want)
	}
}

func TestBadReportsAreRefused(t *testing.T) {
	w := newWorld(t)
	w.ada.report(w.troll, "").Expect(422, "invalid_reason")
	w.ada.report(w.ada, "Myself").Expect(422, "your own")
	w.ada.report(person{character: 99}, "A ghost").Expect(404)
	for i := range reports.PerHour {
		w.ada.report(w.troll, fmt.Sprint("Number ", i)).Expect(201)
		w.exec(`UPDATE reports SET resolved_at = now()`)
	}
	w.ada.report(w.troll, "One more").Expect(429)
	w.mod.Call("POST", w.troll.account("/bans"), object{"reason": "Spam"}).Expect(201)
	w.troll.report(w.ada, "Revenge").Expect(403, "banned")
}
