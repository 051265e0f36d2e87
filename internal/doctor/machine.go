package doctor

import (
	"fmt"
	"time"

	"waystone/internal/backup"
	"waystone/internal/upkeep"
)

const staleBackup = 48 * time.Hour

// Disks checks the fullest of the watched disks.
func (r *Report) Disks(watched upkeep.Disks, dataDir string) {
	disk := watched.Fullest(dataDir)
	switch {
	case watched.DiskAlertPercent > 0 && disk.PercentUsed >= watched.DiskAlertPercent:
		r.warn("disk", disk.String(), "free some space, or lower WAYSTONE_BACKUP_KEEP and WAYSTONE_KEEP_CHAT.")
	case disk.Path != "":
		r.ok("disk", "%s", disk)
	}
}

// Backups checks that the newest backup is recent.
func (r *Report) Backups(shelf backup.Shelf) {
	const fix = "run portal backup, and check its timer (systemctl status waystone-backup.timer)."
	newest := shelf.Newest()
	age := time.Since(newest).Round(time.Minute)
	switch {
	case newest.IsZero():
		r.warn("backup", fmt.Sprintf("there is none in %s", shelf), fix)
	case age > staleBackup:
		r.warn("backup", fmt.Sprintf("the newest is %s old", age), fix)
	default:
		r.ok("backup", "the newest is %s old", age)
	}
}
