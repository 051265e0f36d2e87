package control

import (
	"github.com/labstack/echo/v4"

	"waystone/internal/admin/audit"
	"waystone/internal/web/edge"
)

// Actor returns the member of staff, or their API key, that made the request.
func (r *Room) Actor(c echo.Context) (audit.Actor, error) {
	return audit.Staff(c.Request().Context(), r.DB, edge.Account(c), edge.KeyName(c))
}

// ByActor gives a handler the member of staff that it acts for.
func (r *Room) ByActor(handle func(echo.Context, audit.Actor) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		actor, err := r.Actor(c)
		if err != nil {
			return err
		}
		return handle(c, actor)
	}
}
