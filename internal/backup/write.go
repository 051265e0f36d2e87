package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"waystone/internal/database"
)

const unfinishedSuffix = ".unfinished"

// Write saves one consistent moment of the database, while it stays in use, to a new file.
// The file gets its name only once it is on disk and has been read back whole.
func (d Database) Write(ctx context.Context, path, waystoneVersion string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already", path)
	}
	schema, _, err := database.SchemaVersions(ctx, d.Pool)
	if err != nil {
		return err
	}
	if schema == 0 {
		return errors.New("this database holds no Waystone data: check DATABASE_URL and WAYSTONE_DATA_DIR")
	}
	major, err := d.majorVersion(ctx)
	if err != nil {
		return err
	}
	manifest := Manifest{Format: formatVersion, CreatedAt: time.Now().UTC(), Waystone: waystoneVersion, Schema: schema, Postgres: major}

	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*"+unfinishedSuffix)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	d.say("Backing up to %s", path)
	err = writeArchive(file, manifest, func(w io.Writer) error { return d.dump(ctx, major, w) })
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	written, err := openArchive(file.Name())
	if err != nil {
		return err
	}
	_ = written.Close()
	if err := renameDurably(file.Name(), path); err != nil {
		return err
	}
	d.say("Wrote and checked %s", megabytes(written.dumpSize))
	return nil
}

func (d Database) dump(ctx context.Context, major int, w io.Writer) error {
	dump, err := newProgram(ctx, "pg_dump", major, "--format=custom", "--no-unlogged-table-data", "--lock-wait-timeout=5min")
	if err != nil {
		return err
	}
	dump.connectTo(d)
	output, err := dump.StdoutPipe()
	if err != nil {
		return err
	}
	if err := dump.Start(); err != nil {
		return err
	}
	// Copied here, so that a full disk is reported as that and not as pg_dump's broken pipe.
	progress := newMeter(func(total int64) { d.say("  %s so far", megabytes(total)) })
	if _, err := io.Copy(io.MultiWriter(w, progress), output); err != nil {
		_ = dump.Process.Kill()
		_ = dump.Wait()
		return err
	}
	return dump.explain(dump.Wait())
}

func renameDurably(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.2f MB", float64(bytes)/1e6) }
