// Package upkeep is the portal's housekeeping: it prunes old rows, and raises alerts for a filling
// disk and a failed backup. Several portals may run it at once.
package upkeep

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"waystone/internal/backup"
)

// Settings are flags of portal serve.
type Settings struct {
	Retention `embed:""`

	DiskAlertPercent int           `env:"WAYSTONE_DISK_ALERT_PERCENT" default:"90" help:"Raise an alert when a watched disk is this full. 0: never."`
	DiskPaths        []string      `env:"WAYSTONE_DISK_PATHS" default:"/var/lib/postgresql,/var/backups" help:"Directories whose disks are watched, besides the data directory's. Missing ones are skipped."`
	UpkeepInterval   time.Duration `env:"WAYSTONE_UPKEEP_INTERVAL" default:"5m" help:"How often to prune and to look at the disks."`
}

// AfterApply is kong's hook for checking the settings.
func (s *Settings) AfterApply() error {
	if s.DiskAlertPercent < 0 || s.DiskAlertPercent > 100 {
		return errors.New("WAYSTONE_DISK_ALERT_PERCENT must be from 0 to 100")
	}
	if s.UpkeepInterval <= 0 {
		return errors.New("WAYSTONE_UPKEEP_INTERVAL must be above zero")
	}
	return nil
}

// Run does a round at once and then one at each interval, until ctx ends.
func Run(ctx context.Context, pool *pgxpool.Pool, log *slog.Logger, dataDir string, s Settings) {
	for {
		err := errors.Join(
			watchDisks(ctx, pool, append([]string{dataDir}, s.DiskPaths...), s.DiskAlertPercent),
			backup.Outcome{DataDir: dataDir}.Deliver(ctx, pool),
			prune(ctx, pool, log, s.Retention),
		)
		if err != nil && ctx.Err() == nil {
			log.Warn("upkeep is unfinished until the next round", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(s.UpkeepInterval):
		}
	}
}
