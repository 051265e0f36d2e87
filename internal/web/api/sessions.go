package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"waystone/internal/accounts"
	"waystone/internal/web/edge"
)

// signIn takes both factors in one call. A client that gets two_factor_required asks for the code
// and calls again.
func (a api) signIn(c echo.Context) error {
	body, err := edge.ReadJSON[struct {
		accounts.Credentials
		Code string `json:"code"`
	}](c)
	if err != nil {
		return err
	}
	ctx, client := c.Request().Context(), a.Client(c)
	entry, err := a.Accounts.SignIn(ctx, body.Credentials, client)
	if err == nil && entry.Challenge != "" {
		entry.Token, err = a.Accounts.AnswerChallenge(ctx, entry.Challenge, body.Code, client)
	}
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, echo.Map{"token": entry.Token})
}

func (a api) listSessions(c echo.Context) error {
	devices, err := a.Accounts.Devices(c.Request().Context(), edge.Session(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"sessions": devices})
}

func (a api) signOut(c echo.Context) error {
	return done(c, a.Accounts.SignOut(c.Request().Context(), edge.Account(c).ID, edge.Session(c).ID))
}

func (a api) signOutOthers(c echo.Context) error {
	return done(c, a.Accounts.SignOutOthers(c.Request().Context(), edge.Session(c)))
}

func (a api) signOutDevice(c echo.Context) error {
	id, err := edge.ID(c)
	if err != nil {
		return err
	}
	return done(c, a.Accounts.SignOut(c.Request().Context(), edge.Account(c).ID, id))
}
