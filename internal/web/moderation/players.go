package moderation

import (
	"context"
	"net/http"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"waystone/internal/accounts"
	"waystone/internal/admin/audit"
	"waystone/internal/admin/players"
	"waystone/internal/web/live"
	view "waystone/templates/moderation"
)

func (m moderation) addPlayers() {
	m.addList(live.Topic{Name: "roster", WakeOn: []string{audit.Channel}, Every: 2 * time.Second}, m.roster)
	m.addList(live.Topic{Name: "search", WakeOn: []string{audit.Channel}}, m.matches)

	m.Moderator.GET(playersPath, m.listPage("roster", view.PlayersPage))
	m.Moderator.GET("/admin/search", m.listPage("search", view.SearchPage))
	m.Moderator.GET("/admin/search/suggestions", withQuery(m.suggest))

	m.Moderator.GET("/api/v1/admin/players", withQuery(m.listOnline))
	m.Moderator.GET("/api/v1/admin/search", withQuery(m.search))
}

func (m moderation) roster(ctx context.Context, rank accounts.Role, q view.Query) (templ.Component, error) {
	roster, err := players.Online(ctx, m.DB, rank, q.Order, int(q.Page))
	return view.Roster(rank, q, roster), err
}

func (m moderation) matches(ctx context.Context, rank accounts.Role, q view.Query) (templ.Component, error) {
	found, err := players.Search(ctx, m.DB, rank, q.Text)
	return view.Matches(rank, q, found), err
}

func (m moderation) suggest(c echo.Context, q view.Query) error {
	found, err := players.Search(c.Request().Context(), m.DB, rankOf(c), q.Text)
	if err != nil {
		return err
	}
	return m.Render(c, view.Suggestions(q, found))
}

func (m moderation) listOnline(c echo.Context, q view.Query) error {
	roster, err := players.Online(c.Request().Context(), m.DB, rankOf(c), q.Order, int(q.Page))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, roster)
}

func (m moderation) search(c echo.Context, q view.Query) error {
	found, err := players.Search(c.Request().Context(), m.DB, rankOf(c), q.Text)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"players": found})
}
