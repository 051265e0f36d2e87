package operations

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"waystone/internal/admin/audit"
	"waystone/internal/admin/commands"
	"waystone/internal/admin/operate"
	"waystone/internal/problem"
	"waystone/internal/web/edge"
)

const (
	defaultCommandsListed = 50
	maxCommandsListed     = 500
	maxWaitSeconds        = 30
)

func (o *operations) sendCommand(c echo.Context, actor audit.Actor) error {
	body, err := edge.ReadJSON[struct {
		ServerID string          `json:"server_id"`
		Command  string          `json:"command"`
		Payload  json.RawMessage `json:"payload"`
	}](c)
	if err != nil {
		return err
	}
	payload, err := commands.Parse(body.Command, body.Payload)
	if err != nil {
		return err
	}
	sent, err := operate.Command(c.Request().Context(), o.DB, actor, body.ServerID, payload)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusAccepted, echo.Map{"id": sent[0].ID, "commands": sent})
}

func (o *operations) listCommands(c echo.Context) error {
	limit, err := count(c, "limit", defaultCommandsListed, maxCommandsListed)
	if err != nil {
		return err
	}
	recent, err := commands.Recent(c.Request().Context(), o.DB, limit)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"commands": recent})
}

func (o *operations) showCommand(c echo.Context) error {
	id, err := edge.ID(c)
	if err != nil {
		return err
	}
	seconds, err := count(c, "wait_seconds", 0, maxWaitSeconds)
	if err != nil {
		return err
	}
	waiting, cancel := context.WithTimeout(c.Request().Context(), time.Duration(seconds)*time.Second)
	defer cancel()
	command, err := commands.Await(waiting, o.DB, id)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, command)
}

// count reads an optional whole number from the query.
func count(c echo.Context, name string, fallback, most int) (int, error) {
	if c.QueryParam(name) == "" {
		return fallback, nil
	}
	n, err := strconv.Atoi(c.QueryParam(name))
	if err != nil || n < 0 || n > most {
		return 0, problem.InField(name, "The %s must be a whole number from 0 to %d.", name, most)
	}
	return n, nil
}
