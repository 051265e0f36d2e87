package operations

import (
	"context"
	"net/http"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"waystone/internal/accounts"
	"waystone/internal/admin/alerts"
	"waystone/internal/admin/atlas"
	"waystone/internal/admin/audit"
	"waystone/internal/admin/operate"
	"waystone/internal/admin/servers"
	"waystone/internal/web/edge"
	"waystone/internal/web/live"
	"waystone/templates"
	view "waystone/templates/operations"
)

const dashboardPath = "/admin"

func (o *operations) addDashboard() {
	o.Hub.Add(live.Topic{Name: "servers", WakeOn: []string{servers.Channel}, Every: time.Second, Read: o.readServers})
	o.Hub.Add(live.Topic{Name: "server-choices", Read: o.readServerChoices})
	o.Hub.Add(live.Topic{Name: "online", Every: time.Second, Read: o.readOnline})
	o.Hub.Add(live.Topic{Name: "alerts", Read: o.readAlerts})

	o.Moderator.GET(dashboardPath, o.dashboard)
	o.Moderator.GET("/api/v1/admin/servers", o.listServers)
	o.Moderator.GET("/api/v1/admin/alerts", o.listAlerts)
	o.Admin.POST("/admin/servers/:server_id/remove", o.ByActor(o.removeServer))
	o.Admin.DELETE("/api/v1/admin/servers/:server_id", o.ByActor(o.removeServer))
	o.Admin.POST("/admin/alerts/:id/dismiss", o.ByActor(o.dismissAlert))
	o.Admin.DELETE("/api/v1/admin/alerts/:id", o.ByActor(o.dismissAlert))
}

func (o *operations) dashboard(c echo.Context) (err error) {
	parts := map[string]templ.Component{}
	for _, topic := range []string{"alerts", "servers", "server-choices", "online", "commands"} {
		if parts[topic], err = o.Part(c, topic); err != nil {
			return err
		}
	}
	return o.Render(c, view.Dashboard(parts))
}

func (o *operations) readServers(ctx context.Context, _ string) (live.View, error) {
	all, err := servers.List(ctx, o.DB)
	return func(rank accounts.Role) templ.Component { return view.Servers(all, rank) }, err
}

func (o *operations) readServerChoices(ctx context.Context, _ string) (live.View, error) {
	ids, err := o.serverIDs(ctx)
	return live.Same(view.ServerChoices(ids)), err
}

func (o *operations) serverIDs(ctx context.Context) ([]string, error) {
	all, err := servers.List(ctx, o.DB)
	ids := make([]string, len(all))
	for i, server := range all {
		ids[i] = server.ID
	}
	return ids, err
}

func (o *operations) readOnline(ctx context.Context, _ string) (live.View, error) {
	figures, err := atlas.Figures(ctx, o.DB, "")
	return live.Same(view.Online(figures)), err
}

func (o *operations) readAlerts(ctx context.Context, _ string) (live.View, error) {
	open, err := alerts.Open(ctx, o.DB)
	return func(rank accounts.Role) templ.Component { return view.Alerts(open, rank) }, err
}

func (o *operations) listServers(c echo.Context) error {
	all, err := servers.List(c.Request().Context(), o.DB)
	if err != nil {
		return err
	}
	type status struct {
		servers.Server
		HeartbeatAgeSeconds float64 `json:"heartbeat_age_seconds"`
		UptimeSeconds       float64 `json:"uptime_seconds"`
	}
	statuses := make([]status, len(all))
	for i, server := range all {
		statuses[i] = status{server, server.HeartbeatAge.Seconds(), server.Uptime.Seconds()}
	}
	return c.JSON(http.StatusOK, echo.Map{"servers": statuses})
}

func (o *operations) listAlerts(c echo.Context) error {
	open, err := alerts.Open(c.Request().Context(), o.DB)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"alerts": open})
}

func (o *operations) removeServer(c echo.Context, actor audit.Actor) error {
	id := c.Param("server_id")
	if err := operate.RemoveServer(c.Request().Context(), o.DB, actor, id); err != nil {
		return err
	}
	return o.finished(c, dashboardPath, "Removed "+id+".")
}

func (o *operations) dismissAlert(c echo.Context, actor audit.Actor) error {
	id, err := edge.ID(c)
	if err != nil {
		return err
	}
	if err := operate.DismissAlert(c.Request().Context(), o.DB, actor, id); err != nil {
		return err
	}
	o.Hub.Refresh("alerts")
	return o.finished(c, dashboardPath, "Dismissed. It comes back if the trouble lasts.")
}

// finished answers an action that has nothing to return, in the API or on the page at path.
func (o *operations) finished(c echo.Context, path, message string) error {
	if edge.IsAPI(c) {
		return c.NoContent(http.StatusNoContent)
	}
	return o.Toast(c, path, templates.Good, message)
}
