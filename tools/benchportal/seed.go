package main

import (
	"context"
	"fmt"
	"io"
	"net/netip"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	history    = 80 * 24 * time.Hour // Within the time that chat is kept.
	staffCount = 20                  // The first accounts are moderators.
)

// sizes say how large a world to make up.
type sizes struct{ accounts, chatLines int }

// The first characters belong to the account of the same id, and the rest to anyone.
func (s sizes) characters() int { return s.accounts * 13 / 10 }

// table is rows to make up. Their ids count from 1, as n does.
type table struct {
	name    string
	columns []string
	rows    int
	row     func(n int, at time.Time) []any
}

func (s sizes) tables(in inventor) []table {
	return []table{
		{"accounts", []string{"email", "password_hash", "role", "created_at"}, s.accounts, func(n int, at time.Time) []any {
			if n <= staffCount {
				return []any{in.email(n), "", "moderator", at}
			}
			return []any{in.email(n), "", "player", at}
		}},
		{"characters", []string{"account_id", "name", "color", "created_at", "last_played_at", "seconds_played"}, s.characters(), func(n int, at time.Time) []any {
			if n > s.accounts {
				n = 1 + in.IntN(s.accounts)
			}
			return []any{n, in.name(), in.IntN(1 << 24), at, at, in.IntN(200_000)}
		}},
		{"former_names", []string{"character_id", "name", "renamed_at"}, s.accounts / 10, func(_ int, at time.Time) []any {
			return []any{1 + in.IntN(s.characters()), in.name(), at}
		}},
		{"play_sessions", []string{"character_id", "account_id", "server_id", "address", "joined_at", "left_at"}, 2 * s.accounts, func(_ int, at time.Time) []any {
			player := in.busy(s.accounts)
			return []any{player, player, "main", in.address(player), at, at.Add(time.Duration(in.IntN(7200)) * time.Second)}
		}},
		{"chat_messages", []string{"character_id", "channel", "text", "filtered", "said_at", "x", "z"}, s.chatLines, func(_ int, at time.Time) []any {
			channel := in.pick([]string{"nearby", "nearby", "nearby", "world"})
			return []any{in.busy(s.characters()), channel, in.line(), in.IntN(300) == 0, at, in.Float32() * 400, in.Float32() * 400}
		}},
		{"sanctions", []string{"account_id", "name", "kind", "reason", "created_at", "expires_at"}, s.accounts / 20, func(_ int, at time.Time) []any {
			kind := in.pick([]string{"ban", "mute", "mute", "warning"})
			return []any{1 + in.IntN(s.accounts), in.name(), kind, in.line(), at, at.Add(time.Hour << in.IntN(12))}
		}},
		{"staff_notes", []string{"account_id", "text", "created_by", "created_at"}, s.accounts / 50, func(_ int, at time.Time) []any {
			return []any{1 + in.IntN(s.accounts), in.line(), in.name(), at}
		}},
		{"reports", []string{"reporter_id", "character_id", "reason", "chat_id", "created_at", "resolved_at"}, s.accounts / 20, func(n int, at time.Time) []any {
			resolved, rows := &at, s.accounts/20
			if n > rows-200 {
				resolved = nil
			}
			return []any{s.accounts - n, in.busy(s.characters()), in.line(), s.chatLines / rows * n, at, resolved}
		}},
		{"audit_log", []string{"actor_id", "actor", "action", "account_id", "target", "detail", "created_at"}, s.accounts / 4, func(_ int, at time.Time) []any {
			actor := in.busy(staffCount)
			action := in.pick([]string{"account.ban", "account.mute", "account.warn", "character.kick", "report.resolve"})
			return []any{actor, spell(actor), action, 1 + in.IntN(s.accounts), in.name(), in.line(), at}
		}},
	}
}

// address is mostly a home that two accounts share, and sometimes a carrier's, which thousands do.
func (in inventor) address(account int) netip.Addr {
	if in.IntN(10) == 0 {
		return netip.AddrFrom4([4]byte{100, 64, 0, byte(account % 50)})
	}
	home := account / 2
	return netip.AddrFrom4([4]byte{10, byte(home >> 16), byte(home >> 8), byte(home)})
}

// seed fills an empty database, in one transaction so that an interrupted run leaves it empty.
func seed(ctx context.Context, conn *pgx.Conn, s sizes, progress io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Hour)
	defer cancel()
	err := pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		// Replica mode skips the foreign keys' checks, row by row.
		if _, err := tx.Exec(ctx, `SET LOCAL maintenance_work_mem = '512MB'; SET LOCAL session_replication_role = replica`); err != nil {
			return err
		}
		for _, t := range s.tables(newInventor(1)) {
			if err := t.load(ctx, tx, progress); err != nil {
				return fmt.Errorf("seed %s: %w", t.name, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(progress, "vacuuming")
	_, err = conn.Exec(ctx, `VACUUM ANALYZE`)
	return err
}

// load builds the indexes after the rows, which is several times faster.
func (t table) load(ctx context.Context, tx pgx.Tx, progress io.Writer) error {
	rows, _ := tx.Query(ctx, `
		SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index
		WHERE indrelid = $1::text::regclass AND NOT indisunique`, t.name)
	indexes, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct{ Name, Definition string }])
	if err != nil {
		return err
	}
	empty := []string{"TRUNCATE " + t.name + " RESTART IDENTITY CASCADE"}
	for _, index := range indexes {
		empty = append(empty, "DROP INDEX "+index.Name)
	}
	if _, err := tx.Exec(ctx, strings.Join(empty, "; ")); err != nil {
		return err
	}

	first := time.Now().Add(-history - 2*time.Hour)
	_, err = tx.CopyFrom(ctx, pgx.Identifier{t.name}, t.columns, pgx.CopyFromSlice(t.rows, func(i int) ([]any, error) {
		if done := i + 1; done%500_000 == 0 || done == t.rows {
			fmt.Fprintf(progress, "seeding %s: %d of %d\n", t.name, done, t.rows)
		}
		return t.row(i+1, first.Add(history/time.Duration(t.rows)*time.Duration(i))), nil
	}))
	if err != nil {
		return err
	}
	for _, index := range indexes {
		fmt.Fprintln(progress, "building", index.Name)
		if _, err := tx.Exec(ctx, index.Definition); err != nil {
			return err
		}
	}
	return nil
}
