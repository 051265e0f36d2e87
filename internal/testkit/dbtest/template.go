package dbtest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"waystone/internal/database"
	"waystone/migrations"
)

// migratedTemplate names the database to clone, building it unless another process has.
var migratedTemplate = sync.OnceValues(func() (string, error) {
	cluster, err := sharedCluster()
	if err != nil {
		return "", err
	}
	hash, err := hashMigrations()
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf(templateName, today(), hash)
	return name, cluster.ensureTemplate(context.Background(), name)
})

func (c *cluster) ensureTemplate(ctx context.Context, name string) error {
	conn, err := pgx.Connect(ctx, c.server.URL())
	if err != nil {
		return err
	}
	defer conn.Close(ctx) // Releases the lock.
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock(hashtext($1))`, name); err != nil {
		return err
	}
	var exists bool
	err = conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)`, name).Scan(&exists)
	if err != nil || exists {
		return err
	}

	// It gets its name last, so that nobody clones a half-migrated database.
	unfinished := fmt.Sprintf(cloneName, os.Getpid(), 0)
	if _, err := conn.Exec(ctx, `CREATE DATABASE `+unfinished+` TEMPLATE template0`); err != nil {
		return err
	}
	if err := migrate(ctx, c.url(unfinished)); err != nil {
		return err
	}
	_, err = conn.Exec(ctx, `ALTER DATABASE `+unfinished+` RENAME TO `+name)
	return err
}

func migrate(ctx context.Context, url string) error {
	pool, err := pgxpool.New(ctx, url)
	if err != nil {
		return err
	}
	defer pool.Close()
	return database.Migrate(ctx, pool)
}

func hashMigrations() (string, error) {
	names, err := fs.Glob(migrations.FS, "*.sql")
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, name := range names {
		content, err := fs.ReadFile(migrations.FS, name)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(hash, "%s\n%s\n", name, content)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8]), nil
}
