package database

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// One runs a query and reads its only row into a T by column name. With no row it returns missing.
func One[T any](ctx context.Context, db Querier, missing error, sql string, args ...any) (T, error) {
	rows, _ := db.Query(ctx, sql, args...) // Collect reports the query's error.
	found, err := pgx.CollectExactlyOneRow(rows, pgx.RowToStructByName[T])
	if errors.Is(err, pgx.ErrNoRows) {
		return found, missing
	}
	return found, err
}

// All runs a query and reads each row into a T by column name. No rows give an empty slice, which
// is [] and not null in JSON.
func All[T any](ctx context.Context, db Querier, sql string, args ...any) ([]T, error) {
	rows, _ := db.Query(ctx, sql, args...) // Collect reports the query's error.
	return pgx.CollectRows(rows, pgx.RowToStructByName[T])
}
