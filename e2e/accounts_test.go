package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"waystone/internal/bot"
	"waystone/internal/bot/bottest"
	"waystone/internal/protocol"
	"waystone/internal/testkit/browser"
	"waystone/internal/testkit/mailtest"
	"waystone/internal/testkit/stack"
)

func TestAccountChangesReachTheGame(t *testing.T) {
	t.Parallel()
	s := stack.New(t)
	portal := s.StartPortal()
	s.StartGameServer("main")
	confirmed := map[string]string{"current_password": bottest.Password, "password": "a better one now"}

	tests := []struct {
		name, method, path string
		want               []protocol.Code
	}{
		{"Changer", "PUT", "/api/v1/account/password", []protocol.Code{protocol.SignedOut}},
		{"Leaver", "DELETE", "/api/v1/sessions/others", []protocol.Code{protocol.SignedOut}},
		{"Eraser", "DELETE", "/api/v1/account", []protocol.Code{protocol.SignedOut, protocol.CharacterDeleted}},
		{"Deleter", "DELETE", "/api/v1/characters/{id}", []protocol.Code{protocol.CharacterDeleted}},
	}
	for _, test := range tests {
		player := bottest.SignUp(t, portal.URL, test.name)
		playing := player.Join(bot.ENet)
		elsewhere := bottest.SignIn(t, portal.URL, player.Email, bottest.Password, test.name)
		path := strings.Replace(test.path, "{id}", fmt.Sprint(player.Character.ID), 1)
		if err := elsewhere.Portal.Do(t.Context(), test.method, path, confirmed, nil); err != nil {
			t.Fatal(err)
		}
		if got := playing.WaitForKick().Code; !slices.Contains(test.want, got) {
			t.Errorf("%s %s: kicked with %s, want %s", test.method, test.path, got, test.want)
		}
	}
}

func TestATicketOutlivesItsKey(t *testing.T) {
	t.Parallel()
	s := stack.New(t)
	portal, server := s.StartPortal(), s.StartGameServer("main")
	player := bottest.SignUp(t, portal.URL, "Ada")
	before := player.Ticket()
	expectRun(t, s.Command("portal", "rotate-key"), 0, "is replaced")

	inFlight := bottest.Dial(t, server.ENetAddress)
	inFlight.Auth(before.Token)
	inFlight.WaitForWelcome()
	player.Join(bot.WebSocket)
}

func TestTheFirstAdminAndTheirMail(t *testing.T) {
	t.Parallel()
	inbox := mailtest.New(t)
	portal := stack.New(t).StartPortal("WAYSTONE_SMTP_URL="+inbox.URL(), "WAYSTONE_GAME_NAME=Green Valley")
	setupLink := regexp.MustCompile(`http://\S+/setup\?token=\w+`)
	portal.WaitForLog("/setup?token=")

	page := browser.New(t)
	page.Open(setupLink.FindString(portal.Log()))
	page.Fill("#email", "boss@example.com")
	page.Fill("#password", stack.Password)
	page.ClickText("Create admin")
	page.WaitForText("You are this world's admin")
	page.Open(portal.URL + "/account")
	page.ClickText("Mail the link again")

	if link := inbox.Take("boss@example.com", "Green Valley").Link(); !strings.HasPrefix(link, portal.URL+"/verify-email") {
		t.Errorf("the mail leads to %q", link)
	}
}
