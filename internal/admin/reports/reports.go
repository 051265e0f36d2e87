// Package reports is what players tell staff about one another. Reports about staff are for admins alone.
package reports

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"waystone/internal/accounts"
	"waystone/internal/admin/chatlog"
	"waystone/internal/admin/paging"
	"waystone/internal/characters"
	"waystone/internal/database"
)

// Channel is notified when a report arrives. Changes by staff notify audit.Channel.
const Channel = "reports"

// pageSize is small because each report brings its chat.
const pageSize = 15

// Report is one player's complaint about a character.
type Report struct {
	ID          int64            `json:"id"`
	CharacterID int64            `json:"character_id"`
	AccountID   int64            `json:"account_id"`
	Name        string           `json:"name"`
	Color       characters.Color `json:"color"`
	ReporterID  *int64           `json:"reporter_id"` // Nil once that account is deleted.
	Reporter    string           `json:"reporter"`
	Reason      string           `json:"reason"`
	CreatedAt   time.Time        `json:"created_at"`
	OpenReports int              `json:"open_reports"` // About the same character.
	HandlerID   *int64           `json:"handler_id"`   // Who claimed or resolved it.
	Handler     string           `json:"handler"`
	ResolvedAt  *time.Time       `json:"resolved_at"`
	Resolution  string           `json:"resolution"`
	Chat        []chatlog.Line   `json:"chat"`
}

// Cursor implements paging.Row.
func (r Report) Cursor() int64 { return r.ID }

// Filter chooses reports.
type Filter struct {
	Resolved  bool  // The resolved ones in place of the open ones.
	AccountID int64 // Only those about this account.
	Before    int64
}

const visible = `(@admin OR (SELECT role FROM accounts WHERE id = c.account_id) = 'player')`

// List returns a page of the reports that staff of that rank may see.
func List(ctx context.Context, db database.Querier, viewer accounts.Role, f Filter) (paging.Page[Report], error) {
	page, err := paging.Read[Report](ctx, db, pageSize, `
		SELECT r.id, r.character_id, r.account_id, r.name, r.color, r.reason, r.created_at, r.resolved_at, r.resolution,
			r.reporter_id, coalesce(account_name(r.reporter_id), '') AS reporter,
			r.handler_id, coalesce(account_name(r.handler_id), '') AS handler,
			(SELECT count(*) FROM reports WHERE character_id = r.character_id AND resolved_at IS NULL) AS open_reports,
			`+chatlog.Excerpt("r.character_id", "r.chat_id", "r.created_at")+` AS chat
		FROM (
			SELECT r.*, c.account_id, c.name, c.color FROM reports r JOIN characters c ON c.id = r.character_id
			WHERE r.id < @before AND (r.resolved_at IS NOT NULL) = @resolved
				AND (@account::bigint = 0 OR c.account_id = @account) AND `+visible+`
			ORDER BY r.id DESC LIMIT @limit) AS r
		ORDER BY r.id DESC`,
		pgx.NamedArgs{"before": paging.Before(f.Before), "resolved": f.Resolved, "account": f.AccountID, "admin": viewer == accounts.Admin})
	if err != nil {
		return page, fmt.Errorf("list reports: %w", err)
	}
	return page, nil
}

// Waiting counts the open reports that staff of that rank may see.
func Waiting(ctx context.Context, db database.Querier, viewer accounts.Role) (count int, err error) {
	err = db.QueryRow(ctx, `
		SELECT count(*) FROM reports WHERE resolved_at IS NULL AND ($1 OR character_id NOT IN (
			SELECT c.id FROM accounts a JOIN characters c ON c.account_id = a.id WHERE a.role <> 'player'))`,
		viewer == accounts.Admin).Scan(&count)
	if err != nil {
		return 0, fmt.Errorf("count reports: %w", err)
	}
	return count, nil
}
