package accounts

import (
	"context"
	"fmt"

	"waystone/internal/database"
)

// StaffRanks returns, by id, the role of each of these sessions that may still act as staff. Unlike
// Authenticate it does not count as use, so a page left open does not keep a session alive.
func (s *Store) StaffRanks(ctx context.Context, sessionIDs []int64) (map[int64]Role, error) {
	type row struct {
		ID   int64
		Role Role
	}
	rows, err := database.All[row](ctx, s.db, `
		SELECT s.id, a.role FROM sessions s JOIN accounts a ON a.id = s.account_id, world_settings w
		WHERE s.id = ANY ($1) AND a.role <> 'player' AND s.expires_at > now() AND s.last_seen_at > now() - $2::interval
			AND (a.totp_enabled_at IS NOT NULL OR NOT w.require_staff_two_factor)`,
		sessionIDs, s.options.StaffIdleTimeout)
	if err != nil {
		return nil, fmt.Errorf("read the ranks of sessions: %w", err)
	}
	ranks := make(map[int64]Role, len(rows))
	for _, r := range rows {
		ranks[r.ID] = r.Role
	}
	return ranks, nil
}
