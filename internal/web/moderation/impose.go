package moderation

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/labstack/echo/v4"

	"waystone/internal/admin/audit"
	"waystone/internal/admin/players"
	"waystone/internal/admin/reports"
	"waystone/internal/admin/sanctions"
	"waystone/internal/web/control"
	"waystone/internal/web/edge"
	"waystone/templates"
	view "waystone/templates/moderation"
)

var pastTenses = map[sanctions.Kind]string{sanctions.Ban: "Banned", sanctions.Mute: "Muted", sanctions.Warning: "Warned"}

// grounds are a reason as the form gives it: a preset, some words, or both.
type grounds struct {
	Preset string `json:"-" form:"preset"`
	Reason string `json:"reason" form:"reason"`
}

func (g grounds) reason() string {
	if typed := strings.TrimSpace(g.Reason); g.Preset == "" || typed == "" {
		return g.Preset + typed
	}
	return g.Preset + ": " + g.Reason
}

type sanctionForm struct {
	Preset       string           `form:"preset"`
	Reason       string           `form:"reason"`
	Kind         sanctions.Kind   `form:"kind"`
	Length       sanctions.Length `form:"duration_seconds"`
	AccountIDs   []int64          `form:"account_id"`
	CharacterIDs []int64          `form:"character_id"`
	BlockLength  sanctions.Length `form:"block_seconds"`
	ReportID     int64            `form:"report_id"`
}

// impose gives a sanction together with the address block and the end of the report that go with it.
func (m moderation) impose(c echo.Context, actor audit.Actor) error {
	form, err := control.Bind[sanctionForm](c)
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	var imposed []sanctions.Sanction
	var message string
	err = pgx.BeginFunc(ctx, m.DB, func(tx pgx.Tx) (err error) {
		imposed, err = sanctions.Impose(ctx, tx, actor, sanctions.Order{
			Kind: form.Kind, Reason: grounds{form.Preset, form.Reason}.reason(), Length: form.Length,
			AccountIDs: form.AccountIDs, CharacterIDs: form.CharacterIDs,
		})
		if err != nil {
			return err
		}
		message, err = form.followUp(ctx, tx, actor, imposed)
		return err
	})
	if err != nil {
		return err
	}
	path := view.AccountPath(*imposed[0].AccountID)
	if form.Kind != sanctions.Ban {
		return m.done(c, path, message)
	}
	if !m.awaitDeparture(ctx, imposed) {
		return m.Toast(c, path, templates.Warn, message+" Their server has not removed them yet, and will at its next check.")
	}
	return m.done(c, path, message+" They are out of the world.")
}

// followUp does what else the form asks for, and returns all that was done in words.
func (f sanctionForm) followUp(ctx context.Context, tx pgx.Tx, actor audit.Actor, imposed []sanctions.Sanction) (string, error) {
	message := pastTenses[f.Kind] + " " + imposed[0].Name
	if len(imposed) > 1 {
		message = pastTenses[f.Kind] + " " + templates.Count(len(imposed), "player")
	}
	if f.Kind != sanctions.Warning {
		message += " " + f.Length.String()
	}
	message += "."
	if f.ReportID != 0 {
		// A colleague's getting to the report first is no reason to let the player off.
		err := reports.Resolve(ctx, tx, actor, f.ReportID, message)
		if err != nil && !errors.Is(err, reports.ErrClaimed) && !errors.Is(err, reports.ErrResolved) {
			return "", err
		}
	}
	if f.BlockLength != 0 {
		block, err := sanctions.BlockAddress(ctx, tx, actor, imposed[0].ID, f.BlockLength)
		return message + " " + blocked(block), err
	}
	return message, nil
}

func blocked(block sanctions.Block) string {
	if block.SharedWith == 0 {
		return "Their address is blocked."
	}
	return fmt.Sprintf("Their address is blocked. %s", view.Sharing(block.SharedWith))
}

// awaitDeparture reports whether the servers let go of the banned players in good time.
func (m moderation) awaitDeparture(ctx context.Context, bans []sanctions.Sanction) bool {
	ids := make([]int64, len(bans))
	for i, ban := range bans {
		ids[i] = *ban.AccountID
	}
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if in, err := players.InWorld(ctx, m.DB, ids); err != nil || !in {
			return err == nil
		}
	}
	return false
}

func (m moderation) createSanctions(c echo.Context, actor audit.Actor) error {
	order, err := edge.ReadJSON[sanctions.Order](c)
	if err != nil {
		return err
	}
	imposed, err := sanctions.Impose(c.Request().Context(), m.DB, actor, order)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, echo.Map{"sanctions": imposed})
}

func (m moderation) createSanction(kind sanctions.Kind) echo.HandlerFunc {
	return m.onID(func(c echo.Context, actor audit.Actor, id int64) error {
		order, err := edge.ReadJSON[sanctions.Order](c)
		if err != nil {
			return err
		}
		order.Kind, order.AccountIDs, order.CharacterIDs = kind, []int64{id}, nil
		imposed, err := sanctions.Impose(c.Request().Context(), m.DB, actor, order)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusCreated, imposed[0])
	})
}
