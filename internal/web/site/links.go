package site

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"waystone/internal/web/edge"
	"waystone/templates"
	pages "waystone/templates/site"
)

// linkRoutes are the pages behind mailed links. Opening one changes nothing, since mail scanners
// open links: it shows a form, and the form uses the link up.
func (s site) linkRoutes(routes edge.Routes) {
	routes.Visitor.GET("/forgot-password", s.show(s.forgotPasswordPage))
	routes.Visitor.POST("/forgot-password", s.requestReset)
	routes.Visitor.GET("/reset-password", s.resetPage)
	routes.Visitor.POST("/reset-password", s.resetPassword)
	routes.Visitor.GET("/verify-email", s.verifyPage)
	routes.Visitor.POST("/verify-email", s.verifyEmail)
}

func (s site) forgotPasswordPage(form templates.Form) templ.Component {
	return pages.ForgotPassword(form, s.Accounts.SendsMail())
}

func (s site) requestReset(c echo.Context) error {
	if err := s.Accounts.RequestReset(c.Request().Context(), c.FormValue("email"), s.Client(c)); err != nil {
		return s.Refuse(c, err, s.forgotPasswordPage)
	}
	return s.Done(c, "/login", "If that email has an account, a reset link is on its way.")
}

func (s site) resetPage(c echo.Context) error {
	account, err := s.Accounts.CheckResetLink(c.Request().Context(), c.QueryParam("token"))
	if err != nil {
		return err
	}
	return s.Render(c, pages.ResetPassword(edge.Form(c), account))
}

func (s site) resetPassword(c echo.Context) error {
	ctx, token := c.Request().Context(), c.FormValue("token")
	account, err := s.Accounts.CheckResetLink(ctx, token)
	if err != nil {
		return err
	}
	if err := s.Accounts.ResetPassword(ctx, token, c.FormValue("password"), s.Browser(c)); err != nil {
		return s.Refuse(c, err, func(form templates.Form) templ.Component { return pages.ResetPassword(form, account) })
	}
	return s.Done(c, "/login", "Your password is changed. Sign in with it.")
}

func (s site) verifyPage(c echo.Context) error {
	email, err := s.Accounts.CheckVerifyLink(c.Request().Context(), c.QueryParam("token"))
	if err != nil {
		return err
	}
	return s.Render(c, pages.VerifyEmail(edge.Form(c), email))
}

func (s site) verifyEmail(c echo.Context) error {
	if err := s.Accounts.VerifyEmail(c.Request().Context(), c.FormValue("token")); err != nil {
		return err
	}
	return s.Done(c, "/account", "Your email is verified.")
}
