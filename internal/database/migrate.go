package database

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"waystone/migrations"
)

const (
	migrationLock    = 0x57_61_79_01 // An advisory lock, arbitrary but fixed.
	migrationTimeout = time.Hour     // Indexing a large table takes far longer than any query.
)

// Migrate brings the schema up to date, and refuses one that is newer than this binary. Processes
// that start together take turns, so each migration runs once.
func Migrate(ctx context.Context, pool *pgxpool.Pool) error {
	ctx, cancel := context.WithTimeout(ctx, migrationTimeout)
	defer cancel()

	// The lock is taken here because goose creates its own table before it takes its own.
	turn, err := Dial(ctx, pool)
	if err != nil {
		return err
	}
	defer func() { _ = turn.Close(ctx) }()
	if _, err := turn.Exec(ctx, `SELECT pg_advisory_lock($1)`, migrationLock); err != nil {
		return fmt.Errorf("wait for another process to migrate: %w", err)
	}

	provider, err := goose.NewProvider(goose.DialectPostgres, stdlib.OpenDBFromPool(pool), migrations.FS)
	if err != nil {
		return fmt.Errorf("read the migrations: %w", err)
	}
	defer func() { _ = provider.Close() }()

	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema version: %w", err)
	}
	if current > known {
		return fmt.Errorf("the database schema (version %d) is newer than this binary (version %d): upgrade Waystone", current, known)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}
