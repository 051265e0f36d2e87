package sanctions

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"time"

	"github.com/jackc/pgx/v5"

	"waystone/internal/accounts"
	"waystone/internal/admin/audit"
	"waystone/internal/admin/paging"
	"waystone/internal/database"
	"waystone/internal/problem"
)

const (
	// LongestBlock is short because addresses pass to other people.
	LongestBlock = 90 * Day
	// MaxSharers is where the count of accounts at an address stops.
	MaxSharers = 100
)

// ErrNoAddress means that an account has neither played nor signed in, as far back as is kept.
var ErrNoAddress = problem.New(problem.Conflict, "no_address", "No address is known for this player.")

var (
	errNotABan       = problem.New(problem.Conflict, "not_banned", "Only a banned player's address can be blocked.")
	errBlockNotFound = problem.New(problem.NotFound, "block_not_found", "That block has already ended.")
)

// Block keeps anyone from registering at a banned player's address. Accounts that exist are not affected.
type Block struct {
	ID         int64         `json:"id"`
	SanctionID int64         `json:"sanction_id"`
	AccountID  *int64        `json:"account_id"`
	Name       string        `json:"name"`
	Network    *netip.Prefix `json:"network,omitempty"` // For admins only.
	SharedWith int           `json:"shared_with"`       // Other accounts that have played from there.
	CreatedBy  string        `json:"created_by"`
	ExpiresAt  time.Time     `json:"expires_at"`
}

// Cursor implements paging.Row.
func (b Block) Cursor() int64 { return b.ID }

// sharers counts the accounts at network other than account_id, up to MaxSharers.
var sharers = fmt.Sprintf(`(
	SELECT least(count(*), %[1]d) FROM accounts_at(b.network, %[1]d + 1) AS other WHERE other IS DISTINCT FROM b.account_id)`, MaxSharers)

// Address is where an account was last seen.
type Address struct {
	Network    netip.Prefix
	SharedWith int
}

// LastAddress returns where an account last played or, failing that, signed in, or ErrNoAddress.
func LastAddress(ctx context.Context, db database.Querier, accountID int64) (Address, error) {
	return database.One[Address](ctx, db, ErrNoAddress, `
		SELECT network, `+sharers+` AS shared_with FROM (
			SELECT $1::bigint AS account_id, address_network(coalesce(
				(SELECT address FROM play_sessions WHERE account_id >= $1 AND (account_id, id) <= ($1, $2) ORDER BY account_id DESC, id DESC LIMIT 1),
				(SELECT address FROM sessions WHERE account_id = $1 ORDER BY last_seen_at DESC LIMIT 1))) AS network) AS b
		WHERE network IS NOT NULL`, accountID, int64(math.MaxInt64))
}

// BlockAddress blocks the last address of the player under a ban. The block ends with the ban, if that is sooner.
func BlockAddress(ctx context.Context, db database.Querier, actor audit.Actor, banID int64, length Length) (block Block, err error) {
	if length <= 0 || length > LongestBlock {
		return block, problem.InField("duration_seconds", "An address can be blocked for up to %d days.", int64(LongestBlock/Day))
	}
	_, err = change(ctx, db, actor, banID, "address.block", func(tx pgx.Tx, ban Sanction) (string, error) {
		if ban.Kind != Ban {
			return "", errNotABan
		}
		if ban.AccountID == nil {
			return "", ErrNoAddress
		}
		address, err := LastAddress(ctx, tx, *ban.AccountID)
		if err != nil {
			return "", err
		}
		var id int64
		err = tx.QueryRow(ctx, `
			INSERT INTO address_blocks (sanction_id, network, created_by, expires_at)
			VALUES ($1, $2, $3, now() + $4::interval) RETURNING id`, banID, address.Network, actor.Name, length.interval()).Scan(&id)
		if err != nil {
			return "", err
		}
		page, err := Blocks(ctx, tx, actor.Role, id+1)
		if err != nil {
			return "", err
		}
		block = page.Rows[0]
		return fmt.Sprintf("New accounts from their address blocked %s.", length), nil
	})
	return block, err
}

// Unblock ends a block early.
func Unblock(ctx context.Context, db database.Querier, actor audit.Actor, id int64) error {
	ban, err := database.One[struct{ ID int64 }](ctx, db, errBlockNotFound, `SELECT sanction_id AS id FROM address_blocks WHERE id = $1`, id)
	if err != nil {
		return err
	}
	_, err = change(ctx, db, actor, ban.ID, "address.unblock", func(tx pgx.Tx, _ Sanction) (string, error) {
		deleted, err := tx.Exec(ctx, `DELETE FROM address_blocks WHERE id = $1`, id)
		if err == nil && deleted.RowsAffected() == 0 {
			err = errBlockNotFound
		}
		return "Their address unblocked.", err
	})
	if errors.Is(err, errEnded) {
		return errBlockNotFound
	}
	return err
}

const blocksInForce = `(
	SELECT b.id, b.sanction_id, s.account_id, s.name, b.network, b.created_by, least(b.expires_at, s.expires_at) AS expires_at
	FROM address_blocks b JOIN active_sanctions s ON s.id = b.sanction_id WHERE b.expires_at > now()) AS b`

// Blocks returns a page of the blocks in force, as staff of that rank may see them.
func Blocks(ctx context.Context, db database.Querier, viewer accounts.Role, before int64) (paging.Page[Block], error) {
	page, err := paging.Read[Block](ctx, db, paging.Size, `
		SELECT id, sanction_id, account_id, name, CASE WHEN @admin THEN network END AS network,
			`+sharers+` AS shared_with, created_by, expires_at
		FROM `+blocksInForce+` WHERE id < @before ORDER BY id DESC`,
		pgx.NamedArgs{"admin": viewer == accounts.Admin, "before": paging.Before(before)})
	if err != nil {
		return page, fmt.Errorf("list address blocks: %w", err)
	}
	return page, nil
}

// BlockedUntil returns when accounts can next be made from an address, or nil if they can now.
func BlockedUntil(ctx context.Context, db database.Querier, address netip.Addr) (until *time.Time, err error) {
	err = db.QueryRow(ctx, `SELECT max(expires_at) FROM `+blocksInForce+` WHERE network = address_network($1)`, address).Scan(&until)
	if err != nil {
		return nil, fmt.Errorf("look for an address block: %w", err)
	}
	return until, nil
}
