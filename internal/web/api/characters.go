package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"waystone/internal/characters"
	"waystone/internal/problem"
	"waystone/internal/web/edge"
)

func (a api) listCharacters(c echo.Context) error {
	living, deleted, err := characters.List(c.Request().Context(), a.DB, edge.Account(c).ID)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"characters": living, "deleted": deleted, "limit": a.MaxCharacters})
}

func (a api) createCharacter(c echo.Context) error {
	draft, err := edge.ReadJSON[characters.Draft](c)
	if err != nil {
		return err
	}
	created, err := characters.Create(c.Request().Context(), a.DB, edge.Account(c).ID, draft, a.MaxCharacters)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, created)
}

func (a api) editCharacter(c echo.Context) error {
	id, err := edge.ID(c)
	if err != nil {
		return err
	}
	draft, err := edge.ReadJSON[characters.Draft](c)
	if err != nil {
		return err
	}
	edited, err := characters.Edit(c.Request().Context(), a.DB, edge.Account(c).ID, id, draft)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, edited)
}

func (a api) deleteCharacter(c echo.Context) error {
	id, err := edge.ID(c)
	if err != nil {
		return err
	}
	return done(c, characters.Delete(c.Request().Context(), a.DB, edge.Account(c).ID, id))
}

func (a api) restoreCharacter(c echo.Context) error {
	id, err := edge.ID(c)
	if err != nil {
		return err
	}
	restored, err := characters.Restore(c.Request().Context(), a.DB, edge.Account(c).ID, id, a.MaxCharacters)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, restored)
}

func (a api) checkName(c echo.Context) error {
	err := characters.CheckName(c.Request().Context(), a.DB, edge.Account(c).ID, c.QueryParam("name"), 0)
	if refusal := problem.From(err); refusal != nil {
		return c.JSON(http.StatusOK, echo.Map{"available": false, "code": refusal.Code, "message": refusal.Message})
	}
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"available": true})
}
