package moderation

import (
	"context"
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"waystone/internal/accounts"
	"waystone/internal/admin/audit"
	"waystone/internal/admin/registration"
	"waystone/internal/settings"
	"waystone/internal/web/edge"
	"waystone/internal/web/live"
	"waystone/templates"
	view "waystone/templates/moderation"
)

func (m moderation) addRegistration() {
	m.addList(live.Topic{Name: "registration", Rank: accounts.Admin, WakeOn: []string{audit.Channel}}, m.registration)

	m.Admin.POST("/admin/registration", m.ByActor(m.setRegistration))
	m.Admin.POST("/admin/invitations", m.ByActor(m.invite))
	m.Admin.POST("/admin/invitations/:id/revoke", m.onID(m.revokeInvitation))

	m.Admin.GET("/api/v1/admin/registration", m.showRegistration)
	m.Admin.PUT("/api/v1/admin/registration", m.ByActor(m.setRegistration))
	m.Admin.GET("/api/v1/admin/invitations", withQuery(m.listInvitations))
	m.Admin.POST("/api/v1/admin/invitations", m.ByActor(m.invite))
	m.Admin.DELETE("/api/v1/admin/invitations/:id", m.onID(m.revokeInvitation))
}

type registrationMode struct {
	Mode settings.Registration `json:"mode" form:"mode"`
}

func (m moderation) registration(ctx context.Context, _ accounts.Role, q view.Query) (templ.Component, error) {
	world, err := settings.Load(ctx, m.DB)
	if err != nil {
		return nil, err
	}
	invitations, err := registration.Invitations(ctx, m.DB, q.InvitationsBefore)
	return view.Registration(q, world.Registration, invitations), err
}

func (m moderation) showRegistration(c echo.Context) error {
	world, err := settings.Load(c.Request().Context(), m.DB)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, registrationMode{world.Registration})
}

func (m moderation) setRegistration(c echo.Context, actor audit.Actor) error {
	given, err := input[registrationMode](c)
	if err != nil {
		return err
	}
	if err := registration.SetMode(c.Request().Context(), m.DB, actor, given.Mode); err != nil {
		return err
	}
	return m.done(c, rulesPath, view.RegistrationMeanings[given.Mode])
}

func (m moderation) listInvitations(c echo.Context, q view.Query) error {
	page, err := registration.Invitations(c.Request().Context(), m.DB, q.Before)
	return listed(c, "invitations", page, err)
}

func (m moderation) invite(c echo.Context, actor audit.Actor) error {
	terms, err := input[registration.Terms](c)
	if err != nil {
		return err
	}
	invitation, code, err := registration.Invite(c.Request().Context(), m.DB, actor, terms)
	if err != nil {
		return err
	}
	if edge.IsAPI(c) {
		return c.JSON(http.StatusCreated, struct {
			registration.Invitation
			Code registration.Code `json:"code"`
			URL  string            `json:"url"`
		}{invitation, code, code.On(m.PublicURL)})
	}
	return m.sheet(c, "Invitation", view.SecretLink("Invitation link", code.On(m.PublicURL),
		"It admits "+templates.Count(invitation.MaxUses, "account")+", until "+templates.Exactly(invitation.ExpiresAt)+"."))
}

func (m moderation) revokeInvitation(c echo.Context, actor audit.Actor, id int64) error {
	if err := registration.Revoke(c.Request().Context(), m.DB, actor, id); err != nil {
		return err
	}
	return m.done(c, rulesPath, "The invitation is revoked.")
}
