package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/jackc/pgx/v5"

	"waystone/internal/database"
)

// Why a restore is refused.
var (
	ErrInUse    = errors.New("the database is in use")
	ErrHasUsers = errors.New("the database already has accounts: add --replace to overwrite everything in it")
)

// leavingGrace is how long the connections of a process that was just stopped get to disappear.
const leavingGrace = 2 * time.Second

// The restore is one transaction, and COMMIT is sent only after pg_restore has succeeded.
const (
	beginRestore = `
		BEGIN;
		SET client_min_messages = warning;
		SELECT format('DROP SCHEMA %I CASCADE', nspname) FROM pg_namespace
		WHERE nspname !~ '^pg_' AND nspname <> 'information_schema' AND pg_has_role(nspowner, 'USAGE') \gexec
		CREATE SCHEMA public;
	`
	finishRestore = `
		UPDATE public.server_status SET state = 'offline', online_players = 0;
		ANALYZE;
		COMMIT;
	`
)

// Restore replaces everything in the database with a backup, and migrates it. If it refuses or
// fails before the migration, nothing has changed. Only replace lets it overwrite accounts.
func (d Database) Restore(ctx context.Context, path string, replace bool) error {
	d.say("Checking %s", path)
	backup, err := openArchive(path)
	if err != nil {
		return err
	}
	defer backup.Close()

	_, known, err := database.SchemaVersions(ctx, d.Pool)
	if err != nil {
		return err
	}
	if backup.manifest.Schema > known {
		return fmt.Errorf("%s was made by Waystone %s, which is newer than this binary: upgrade first", path, backup.manifest.Waystone)
	}
	major, err := d.majorVersion(ctx)
	if err != nil {
		return err
	}
	if err := d.whileAlone(ctx, replace, func() error { return d.load(ctx, backup, major) }); err != nil {
		return err
	}
	if err := database.Migrate(ctx, d.Pool); err != nil {
		return fmt.Errorf("the backup is restored, but: %w", err)
	}
	d.say("Restored the backup of %s", backup.manifest.CreatedAt.Format("2006-01-02 15:04:05 MST"))
	return nil
}

// whileAlone holds the migration lock, so a Waystone process that starts meanwhile waits.
func (d Database) whileAlone(ctx context.Context, replace bool, work func() error) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	conn, err := database.LockSchema(ctx, d.Pool)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)

	d.Pool.Reset()
	if err := refuseCompany(ctx, conn); err != nil {
		return err
	}
	var hasUsers bool
	if err := conn.QueryRow(ctx, `SELECT to_regclass('accounts') IS NOT NULL`).Scan(&hasUsers); err != nil {
		return err
	}
	if hasUsers {
		if err := conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM accounts)`).Scan(&hasUsers); err != nil {
			return err
		}
	}
	if hasUsers && !replace {
		return ErrHasUsers
	}
	return work()
}

func refuseCompany(ctx context.Context, conn *pgx.Conn) error {
	for deadline := time.Now().Add(leavingGrace); ; time.Sleep(leavingGrace / 40) {
		var others int
		err := conn.QueryRow(ctx, `
			SELECT count(*) FROM pg_stat_activity
			WHERE datname = current_database() AND pid <> pg_backend_pid()
			  AND usesysid IS NOT NULL -- Autovacuum has no user.`).Scan(&others)
		if err != nil || others == 0 {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%w (other connections: %d): stop every portal, game server and psql first", ErrInUse, others)
		}
	}
}

func (d Database) load(ctx context.Context, backup *archive, major int) error {
	dump, err := backup.Open(dumpName)
	if err != nil {
		return err
	}
	toSQL, err := newProgram(ctx, "pg_restore", major, "--file=-", "--no-owner", "--no-privileges", "--no-comments", "--no-tablespaces")
	if err != nil {
		return err
	}
	psql, err := newProgram(ctx, "psql", major, "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1")
	if err != nil {
		return err
	}
	psql.connectTo(d)
	script, err := psql.StdinPipe()
	if err != nil {
		return err
	}
	if err := psql.Start(); err != nil {
		return err
	}

	d.say("Restoring %s", megabytes(backup.dumpSize))
	toSQL.Stdin = io.TeeReader(dump, newMeter(func(total int64) { d.say("  %d%%", 100*total/backup.dumpSize) }))
	toSQL.Stdout = script
	_, _ = io.WriteString(script, beginRestore) // If psql has gone, Wait says why.
	reading := toSQL.explain(toSQL.Run())
	if reading == nil {
		d.say("Finishing indexes and statistics")
		_, _ = io.WriteString(script, finishRestore)
	}
	_ = script.Close()
	if err := errors.Join(psql.explain(psql.Wait()), reading); err != nil {
		return fmt.Errorf("the restore was rolled back: %w", err)
	}
	return nil
}
