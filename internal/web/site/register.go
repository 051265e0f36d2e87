package site

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"waystone/internal/accounts"
	"waystone/internal/settings"
	"waystone/internal/web/edge"
	"waystone/templates"
	pages "waystone/templates/site"
)

func (s site) registerRoutes(routes edge.Routes) {
	routes.Visitor.GET("/register", s.registerPage)
	routes.Visitor.POST("/register", s.register)
	routes.Visitor.GET("/setup", s.setupPage)
	routes.Visitor.POST("/setup", s.setUp)
}

func (s site) registerPage(c echo.Context) error {
	if edge.SignedIn(c) {
		return edge.Redirect(c, "/characters")
	}
	world, err := settings.Load(c.Request().Context(), s.DB)
	if err != nil {
		return err
	}
	return s.Render(c, pages.Register(edge.Form(c), world.Registration))
}

func (s site) register(c echo.Context) error {
	ctx, client := c.Request().Context(), s.Browser(c)
	world, err := settings.Load(ctx, s.DB)
	if err != nil {
		return err
	}
	account, err := s.Accounts.Register(ctx, credentials(c), accounts.Applicant{Client: client, Invitation: c.FormValue("invitation")})
	if err != nil {
		return s.Refuse(c, err, func(form templates.Form) templ.Component { return pages.Register(form, world.Registration) })
	}
	welcome := "Your account is ready."
	if s.Accounts.SendsMail() {
		welcome += " We have mailed you a link to verify your email."
	}
	return s.admit(c, account, client, "/characters", welcome)
}

func (s site) setupPage(c echo.Context) error {
	if err := s.Accounts.CheckSetupLink(c.Request().Context(), c.QueryParam("token")); err != nil {
		return err
	}
	return s.Render(c, pages.Setup(edge.Form(c)))
}

func (s site) setUp(c echo.Context) error {
	account, err := s.Accounts.SetUp(c.Request().Context(), c.FormValue("token"), credentials(c))
	if err != nil {
		return s.Refuse(c, err, pages.Setup)
	}
	return s.admit(c, account, s.Browser(c), "/admin", "You are this world's admin.")
}

// admit signs in an account that was just made.
func (s site) admit(c echo.Context, account accounts.Account, client accounts.Client, path, welcome string) error {
	token, err := s.Accounts.OpenSession(c.Request().Context(), account.ID, client)
	if err != nil {
		return err
	}
	s.KeepSession(c, token)
	return s.Done(c, path, welcome)
}
