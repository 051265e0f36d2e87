package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"waystone/internal/web/edge"
)

func (a api) beginEnrollment(c echo.Context) error {
	body, err := edge.ReadJSON[confirmation](c)
	if err != nil {
		return err
	}
	key, err := a.Accounts.BeginEnrollment(c.Request().Context(), edge.Session(c), body.CurrentPassword, a.GameName)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, echo.Map{"secret": key.Secret(), "otpauth_url": key.URL()})
}

func (a api) finishEnrollment(c echo.Context) error {
	body, err := edge.ReadJSON[struct {
		Code string `json:"code"`
	}](c)
	if err != nil {
		return err
	}
	codes, err := a.Accounts.FinishEnrollment(c.Request().Context(), edge.Session(c), body.Code, a.Client(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"recovery_codes": codes})
}

func (a api) renewRecoveryCodes(c echo.Context) error {
	body, err := edge.ReadJSON[confirmation](c)
	if err != nil {
		return err
	}
	codes, err := a.Accounts.RenewRecoveryCodes(c.Request().Context(), edge.Session(c), body.CurrentPassword)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, echo.Map{"recovery_codes": codes})
}

func (a api) disableTwoFactor(c echo.Context) error {
	body, err := edge.ReadJSON[confirmation](c)
	if err != nil {
		return err
	}
	return done(c, a.Accounts.DisableTwoFactor(c.Request().Context(), edge.Session(c), body.CurrentPassword))
}
