package moderation

import (
	"github.com/labstack/echo/v4"

	"waystone/internal/admin/audit"
	"waystone/internal/web/edge"
)

// onID gives a handler the member of staff that it acts for, and the route's :id.
func (m moderation) onID(handle func(c echo.Context, actor audit.Actor, id int64) error) echo.HandlerFunc {
	return m.ByActor(func(c echo.Context, actor audit.Actor) error {
		return withID(func(c echo.Context, id int64) error { return handle(c, actor, id) })(c)
	})
}

func withID(handle func(c echo.Context, id int64) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, err := edge.ID(c)
		if err != nil {
			return err
		}
		return handle(c, id)
	}
}
