package sim

import (
	"fmt"

	"waystone/internal/sim/move"
	"waystone/internal/sim/packet"
	"waystone/internal/sim/world"
)

// Player is one body in an Engine, and one observer of the others.
type Player struct {
	// Owner is the caller's, for finding its session from a Player.
	Owner any

	id, slot     uint16
	teleports    uint8
	hasRoster    bool
	body         move.Body
	held         move.Input // the last that was run
	wish         move.Wish  // what it asks for
	credit       credit
	told         told
	inputs       inputQueue
	nextSnapshot int // a step
	// What a step does not read is kept apart, so that thousands of players stay in the cache.
	view    *view
	profile *packet.Profile
}

// ID is the entity id under which snapshots and rosters name the player.
func (p *Player) ID() uint16 { return p.id }

// Profile is what the player joined with.
func (p *Player) Profile() packet.Profile { return *p.profile }

// Body is the player's newest state.
func (p *Player) Body() move.Body { return p.body }

// LastInput is the sequence number of the newest input run or skipped.
func (p *Player) LastInput() uint32 { return p.inputs.ran }

// Skipped counts the inputs that were acknowledged without being run.
func (p *Player) Skipped() int { return p.inputs.skipped }

// Behind is how many steps the body is behind the engine's clock, waiting for inputs.
func (p *Player) Behind() int { return p.credit.steps }

// LimitSnapshots lowers the player's snapshot budget, for a peer with a small MTU.
func (p *Player) LimitSnapshots(bytes int) {
	p.view.budget = max(MinSnapshotBytes, min(bytes, p.view.budget))
}

// SetProfile changes p's name or colour in everyone's roster.
func (e *Engine) SetProfile(p *Player, profile packet.Profile) error {
	if err := checkProfile(profile); err != nil || !e.holds(p) {
		return err
	}
	*p.profile = profile
	e.roster.changes = p.appendEntry(e.roster.changes)
	return nil
}

func checkProfile(profile packet.Profile) error {
	if len(profile.Name) > packet.MaxNameBytes {
		return fmt.Errorf("a name is at most %d bytes", packet.MaxNameBytes)
	}
	return nil
}

// Teleport puts p at the free spot nearest to, standing still. Every client snaps rather than glides.
func (e *Engine) Teleport(p *Player, to world.Point, yaw uint16) {
	if !e.holds(p) {
		return
	}
	p.body = e.rule.Place(to, yaw)
	p.teleports++
	p.view.lookAgain = true
	e.grid.stale = true
	e.publish(p)
}

// Displace shoves p by an offset of up to 100 m on each axis. Walls, floors and ceilings stop it,
// and clients glide to the new place.
func (e *Engine) Displace(p *Player, by world.Point) {
	if !e.holds(p) {
		return
	}
	e.rule.Displace(&p.body, by)
	e.publish(p)
}
