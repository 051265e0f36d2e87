package api

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"waystone/internal/accounts"
	"waystone/internal/admin/servers"
	"waystone/internal/characters"
	"waystone/internal/tickets"
	"waystone/internal/web/edge"
)

type publicServer struct {
	ID            string        `json:"id"`
	State         servers.State `json:"state"`
	OnlinePlayers int           `json:"online_players"`
	MaxPlayers    int           `json:"max_players"`
	MapURL        string        `json:"map_url"`
}

func (a api) listServers(c echo.Context) error {
	all, err := servers.List(c.Request().Context(), a.DB)
	if err != nil {
		return err
	}
	public := make([]publicServer, len(all))
	for i, server := range all {
		public[i] = publicServer{server.ID, server.State, server.OnlinePlayers, server.MaxPlayers, a.mapURL(server)}
	}
	return c.JSON(http.StatusOK, echo.Map{"servers": public})
}

func (a api) issueTicket(c echo.Context) error {
	id, err := edge.ID(c)
	if err != nil {
		return err
	}
	body, err := edge.ReadJSON[struct {
		ServerID string `json:"server_id"`
	}](c)
	if err != nil {
		return err
	}
	ctx, account := c.Request().Context(), edge.Account(c)
	character, err := characters.Find(ctx, a.DB, account.ID, id)
	if err != nil {
		return err
	}
	if err := accounts.CheckNotBanned(ctx, a.DB, account.ID); err != nil {
		return err
	}
	if character.MustRename {
		return characters.ErrMustRename
	}
	server, err := servers.Choose(ctx, a.DB, body.ServerID, account.Role.AtLeast(accounts.Moderator))
	if err != nil {
		return err
	}
	token, err := a.Tickets.Issue(ctx, tickets.Ticket{
		AccountID: account.ID, CharacterID: id, SessionID: edge.Session(c).ID, Role: string(account.Role), ServerID: server.ID,
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, echo.Map{
		"token": token, "server_id": server.ID, "map_url": a.mapURL(server),
		"host": a.gameHost(server), "port": server.Port,
		"ws_url": strings.Replace(a.PublicURL.JoinPath("ws", server.ID).String(), "http", "ws", 1),
	})
}

func (a api) mapURL(server servers.Server) string {
	return a.PublicURL.JoinPath("maps", server.MapHash).String()
}

func (a api) gameHost(server servers.Server) string {
	host := cmp.Or(server.Host, a.PublicURL.Hostname())
	if host == "localhost" {
		return "127.0.0.1" // Godot may take localhost for ::1, and ENet speaks only IPv4.
	}
	return host
}
