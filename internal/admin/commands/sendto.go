package commands

import (
	"context"

	"waystone/internal/database"
)

// SendTo is Send for a named server, and SendAll for an empty id.
func SendTo(ctx context.Context, db database.Querier, serverID string, payload Payload, by string) ([]Command, error) {
	if serverID == "" {
		return SendAll(ctx, db, payload, by)
	}
	sent, err := Send(ctx, db, serverID, payload, by)
	if err != nil {
		return nil, err
	}
	return []Command{sent}, nil
}
