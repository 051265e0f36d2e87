package players

import (
	"context"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"time"

	"waystone/internal/accounts"
	"waystone/internal/clientaddr"
	"waystone/internal/database"
)

const (
	shownSessions = 10
	// Other accounts are looked for at this many addresses, drawn from this many of the latest sessions.
	comparedAddresses = 20
	comparedSessions  = 100
	// MaxNeighbors is the most other accounts that a profile lists.
	MaxNeighbors = 30
)

// PlaySession is one visit to the world.
type PlaySession struct {
	CharacterID int64      `json:"character_id"`
	ServerID    string     `json:"server_id"`
	Address     string     `json:"address"`
	JoinedAt    time.Time  `json:"joined_at"`
	LeftAt      *time.Time `json:"left_at"`
}

// Neighbor is another account that has played from one of the same addresses.
type Neighbor struct {
	Card
	Address string `json:"address"`
}

// places are an account's networks, the latest first.
type places []netip.Prefix

// name gives moderators a number that means something only within one profile. A hash would not do:
// there are few enough addresses to try them all.
func (p places) name(viewer accounts.Role, address netip.Addr) string {
	if viewer == accounts.Admin {
		return address.String()
	}
	return fmt.Sprint("Address ", 1+slices.Index(p, clientaddr.Network(address)))
}

func whereabouts(ctx context.Context, db database.Querier, viewer accounts.Role, accountID int64) ([]PlaySession, []Neighbor, error) {
	type visit struct {
		PlaySession
		Origin netip.Addr
	}
	// With a plain equality the planner expects few rows, and sorts every visit of a regular to find the latest.
	visits, err := database.All[visit](ctx, db, `
		SELECT character_id, server_id, '' AS address, address AS origin, joined_at, left_at FROM play_sessions
		WHERE account_id >= $1 AND (account_id, id) <= ($1, $3) ORDER BY account_id DESC, id DESC LIMIT $2`,
		accountID, comparedSessions, int64(math.MaxInt64))
	if err != nil {
		return nil, nil, err
	}
	var seen places
	sessions := []PlaySession{}
	for _, v := range visits {
		if network := clientaddr.Network(v.Origin); len(seen) < comparedAddresses && !slices.Contains(seen, network) {
			seen = append(seen, network)
		}
		if len(sessions) < shownSessions {
			v.Address = seen.name(viewer, v.Origin)
			sessions = append(sessions, v.PlaySession)
		}
	}
	others, err := neighbors(ctx, db, viewer, accountID, seen)
	return sessions, others, err
}

// neighbors puts the least crowded addresses first, since sharing one of those says the most.
func neighbors(ctx context.Context, db database.Querier, viewer accounts.Role, accountID int64, seen places) ([]Neighbor, error) {
	type sighting struct {
		AccountID int64
		Network   netip.Prefix
	}
	sightings, err := database.All[sighting](ctx, db, `
		SELECT account_id, network FROM unnest($2::cidr[]) AS network, accounts_at(network, $3::int + 1) AS account_id
		WHERE account_id <> $1
		ORDER BY count(*) OVER (PARTITION BY network), account_id DESC LIMIT $3`, accountID, []netip.Prefix(seen), MaxNeighbors)
	if err != nil {
		return nil, err
	}
	var refs []ref
	shared := map[int64]netip.Prefix{}
	for _, s := range sightings {
		if _, listed := shared[s.AccountID]; !listed {
			refs, shared[s.AccountID] = append(refs, ref{AccountID: s.AccountID}), s.Network
		}
	}
	found, err := cards(ctx, db, viewer, refs)
	all := make([]Neighbor, len(found))
	for i, card := range found {
		all[i] = Neighbor{card, seen.name(viewer, shared[card.AccountID].Addr())}
	}
	return all, err
}
