package upkeep

import (
	"context"
	"fmt"
	"os"
	"syscall"

	"waystone/internal/admin/alerts"
	"waystone/internal/database"
)

// calmMargin keeps a disk that hovers at the limit from raising alert after alert.
const calmMargin = 2

// Disk is the file system that holds a path.
type Disk struct {
	Path        string
	PercentUsed int
	FreeBytes   uint64
}

func (d Disk) String() string {
	return fmt.Sprintf("%d%% full at %s, with %.1f GB free", d.PercentUsed, d.Path, float64(d.FreeBytes)/1e9)
}

// FullestDisk measures as df does, leaving out root's reserve. It skips paths that do not exist.
func FullestDisk(paths ...string) (fullest Disk) {
	for _, path := range paths {
		var stat syscall.Statfs_t
		if syscall.Statfs(path, &stat) != nil || stat.Blocks == 0 {
			continue
		}
		used := stat.Blocks - stat.Bfree
		usable := used + stat.Bavail
		if percent := int((100*used + usable - 1) / usable); percent > fullest.PercentUsed {
			fullest = Disk{Path: path, PercentUsed: percent, FreeBytes: stat.Bavail * uint64(stat.Bsize)}
		}
	}
	return fullest
}

func watchDisks(ctx context.Context, db database.Querier, paths []string, limit int) error {
	host, err := os.Hostname()
	if err != nil {
		return err
	}
	return judgeDisk(ctx, db, host, FullestDisk(paths...), limit)
}

func judgeDisk(ctx context.Context, db database.Querier, host string, disk Disk, limit int) error {
	key := "disk:" + host
	switch {
	case limit == 0 || disk.PercentUsed < limit-calmMargin:
		return alerts.Resolve(ctx, db, key)
	case disk.PercentUsed >= limit:
		return alerts.Raise(ctx, db, key, fmt.Sprintf("The disk of %s is %s.", host, disk))
	}
	return nil
}
