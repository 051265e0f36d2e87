package e2e

import (
	"strings"
	"testing"

	"waystone/internal/bot"
	"waystone/internal/bot/bottest"
	"waystone/internal/protocol"
	"waystone/internal/sim/world"
	"waystone/internal/testkit/browser"
	"waystone/internal/testkit/stack"
)

func TestTheWholePath(t *testing.T) {
	t.Parallel()
	s := stack.New(t)
	portal := s.StartPortal()
	s.StartGameServer("main")

	newcomer := browser.New(t)
	newcomer.Open(portal.URL + "/register")
	newcomer.Fill("#email", "dagny@example.com")
	newcomer.Fill("#password", stack.Password)
	newcomer.ClickText("Create account")
	newcomer.Fill("#name", "Dagny")
	newcomer.ClickText("Create character")
	newcomer.WaitFor("a[href^='/characters/']")
	ticket := browser.Eval[bot.Ticket](newcomer, `(async () => {
		const {characters} = await (await fetch("/api/v1/characters")).json();
		return (await fetch("/api/v1/characters/" + characters[0].id + "/ticket", {method: "POST"})).json();
	})()`)

	client := bottest.Dial(t, ticket.Target(bot.ENet))
	client.Auth(ticket.Token)
	client.WaitForWelcome()
	spawn := client.WaitForRest()
	stood := client.WalkTo(-8, 6)
	if world.Length(stood.X-spawn.X, stood.Z-spawn.Z) < 3*world.Metre {
		t.Fatalf("the walk from %v ended at %v", spawn, stood)
	}

	admin := signInAsAdmin(t, s, portal)
	admin.Fill("#broadcast-message", "The bridge opens at noon.")
	admin.ClickText("Send")
	client.WaitForNotice("broadcast", "The bridge opens at noon.")
	admin.WaitForText("sent to 1 player")

	prepareKick(admin, "Dagny", "Time for bed.")
	admin.Click(kickButton)
	if kick := client.WaitForKick(); kick.Code != protocol.KickedByStaff || !strings.Contains(kick.Reason, "Time for bed.") {
		t.Errorf("the client was told %v", kick)
	}
	admin.WaitForText("kicked Dagny")
	admin.WaitForText("Nobody is playing.")

	again := bottest.SignIn(t, portal.URL, "dagny@example.com", stack.Password, "Dagny").Join(bot.ENet)
	if at := again.WaitForRest(); at != stood {
		t.Errorf("left at %v and came back at %v", stood, at)
	}
}

// signInAsAdmin returns a browser on a live dashboard.
func signInAsAdmin(t testing.TB, s *stack.Stack, portal *stack.Portal) *browser.Page {
	t.Helper()
	s.CreateUser("admin@example.com", "admin")
	page := browser.New(t)
	page.Open(portal.URL + "/admin")
	page.Fill("#email", "admin@example.com")
	page.Fill("#password", stack.Password)
	page.Click("main button.primary")
	page.WaitFor("#pulse")
	return page
}

// kickButton is the last click of a kick.
const kickButton = "#ask-yes"

// prepareKick goes from the dashboard, where one player is online, up to the kickButton.
func prepareKick(admin *browser.Page, name, reason string) {
	admin.WaitForText(name)
	admin.Click("#online button")
	admin.Click("#do-kick")
	admin.WaitFor("#do-kick[aria-current]")
	admin.Fill("#reason", reason)
	admin.ClickText("Kick " + name)
}
