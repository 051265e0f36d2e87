package commands

import (
	"context"
	"fmt"

	"waystone/internal/admin/servers"
	"waystone/internal/database"
)

// Take marks the run's oldest waiting command as Running and returns it, or reports that there is
// none. started lists the commands that the caller has taken and not yet managed to Record as finished. Any
// other Running command of the run was taken by a call whose answer got lost, and is returned again.
func Take(ctx context.Context, db database.Querier, run *servers.Run, started []int64) (Command, bool, error) {
	taken, err := database.All[Command](ctx, db, `
		UPDATE server_commands SET status = 'running', run_id = $2, acknowledged_at = clock_timestamp()
		WHERE id = (
			SELECT id FROM server_commands
			WHERE server_id = $1 AND status IN ('pending', 'running') AND id <> ALL (coalesce($3::bigint[], '{}'))
				AND (run_id = $2 OR status = 'pending' AND command = 'setState')
				AND EXISTS (SELECT FROM server_status WHERE server_id = $1 AND run_id = $2)
			ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING `+columns, run.ID, run.RunID, started)
	if err != nil {
		return Command{}, false, fmt.Errorf("take a command: %w", err)
	}
	if len(taken) == 0 {
		return Command{}, false, nil
	}
	return taken[0], true, nil
}

// Outcome is what came of a command. Its JSON form is kept in spool files.
type Outcome struct {
	CommandID int64 `json:"command_id"`
	// Status stays Running for a countdown, whose Result is then a progress report.
	Status Status `json:"status"`
	Result string `json:"result"`
}

// Record stores an outcome. A final one replaces whatever others have assumed meanwhile, such as a
// cancellation that came too late: the server knows what it did.
func Record(ctx context.Context, db database.Querier, o Outcome) error {
	_, err := db.Exec(ctx, `
		UPDATE server_commands SET status = $2, result = $3, finished_at = NULL
		WHERE id = $1 AND (status = 'running' OR $2 <> 'running')`, o.CommandID, o.Status, o.Result)
	if err != nil {
		return fmt.Errorf("record the outcome of command %d: %w", o.CommandID, err)
	}
	return nil
}
