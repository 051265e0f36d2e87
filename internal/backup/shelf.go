package backup

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	nameLayout = "waystone-2006-01-02T150405.000Z.zip" // Sorts by age.
	abandoned  = 24 * time.Hour
)

// Shelf is a directory of dated backups. Any other file in it is left alone.
type Shelf string

// NextPath names a backup made now.
func (s Shelf) NextPath() (string, error) {
	return filepath.Join(string(s), time.Now().UTC().Format(nameLayout)), os.MkdirAll(string(s), 0o700)
}

// Newest is when the latest backup was made, or zero if there is none.
func (s Shelf) Newest() (newest time.Time) {
	entries, _ := os.ReadDir(string(s)) // An unreadable shelf has no backup to offer.
	for _, entry := range entries {
		if madeAt, err := time.Parse(nameLayout, entry.Name()); err == nil {
			newest = madeAt
		}
	}
	return newest
}

// Trim deletes all but the newest keep backups, none if keep is 0, and what killed runs left behind.
func (s Shelf) Trim(keep int) error {
	entries, err := os.ReadDir(string(s))
	if err != nil {
		return err
	}
	var backups, unwanted []string
	for _, entry := range entries {
		name := entry.Name()
		madeAt, err := time.Parse(nameLayout, name[:min(len(name), len(nameLayout))])
		switch {
		case err != nil:
		case len(name) == len(nameLayout):
			backups = append(backups, name)
		case strings.HasSuffix(name, unfinishedSuffix) && time.Since(madeAt) > abandoned:
			unwanted = append(unwanted, name)
		}
	}
	if keep > 0 && len(backups) > keep {
		unwanted = append(unwanted, backups[:len(backups)-keep]...)
	}
	for _, name := range unwanted {
		if err := os.Remove(filepath.Join(string(s), name)); err != nil {
			return err
		}
	}
	return nil
}
