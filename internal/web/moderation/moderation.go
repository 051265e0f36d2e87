// Package moderation is the control room's pages and API for people: finding them, reading what they
// said, and acting on it. Where a form and an API call do the same thing, they share a handler.
package moderation

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"waystone/internal/admin/paging"
	"waystone/internal/web/control"
	"waystone/internal/web/edge"
	"waystone/templates"
	view "waystone/templates/moderation"
)

const playersPath = "/admin/players"

type moderation struct{ *control.Room }

// Register adds the pages, their live topics and the API.
func Register(routes edge.Routes, room *control.Room) {
	m := moderation{room}
	m.addPlayers()
	m.addAccount()
	m.addCharacter()
	m.addSheet()
	m.addSanctions()
	m.addReports(routes)
	m.addChat()
	m.addRules()
	m.addRegistration()
	m.addStaff()
	m.addAudit()
}

// input reads a call's JSON, or a form.
func input[T any](c echo.Context) (T, error) {
	if edge.IsAPI(c) {
		return edge.ReadJSON[T](c)
	}
	return control.Bind[T](c)
}

// done answers an action that worked: in the API with no content, and otherwise with the message,
// on the page at path if the browser has no script.
func (m moderation) done(c echo.Context, path, message string) error {
	if edge.IsAPI(c) {
		return c.NoContent(http.StatusNoContent)
	}
	return m.Toast(c, path, templates.Good, message)
}

// sheet answers with what belongs in the dialog, or with a page of it if the link was opened by itself.
func (m moderation) sheet(c echo.Context, title string, content templ.Component) error {
	if edge.IsHTMX(c) {
		return m.Render(c, content)
	}
	return m.Render(c, view.SheetPage(title, content))
}

// listed answers an API call with a page of a list.
func listed[T any](c echo.Context, name string, page paging.Page[T], err error) error {
	if err != nil {
		return err
	}
	body := echo.Map{name: page.Rows, "next_before": nil}
	if page.Next != 0 {
		body["next_before"] = page.Next
	}
	return c.JSON(http.StatusOK, body)
}
