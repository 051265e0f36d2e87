package sim

import (
	"waystone/internal/sim/move"
	"waystone/internal/sim/packet"
	"waystone/internal/sim/world"
)

const (
	driftAllowed = 3 * world.Centimetre
	turnAllowed  = world.Turn / 90
	// refreshSteps bounds how far an observer must reckon from a moving entity's record.
	refreshSteps = 60
)

// spot is what an observer needs in order to decide whether to send an entity.
type spot struct {
	place       // at the newest record or the last grid
	version int // how many records the engine had published with this one
}

// told follows what observers make of a player's newest record, leaving collisions out.
type told struct {
	body move.Body
	wish move.Wish
	age  int
	rest bool // whether the record itself is at rest
}

func (t *told) reckon(rule *move.Rule) {
	b := &t.body
	rule.Steer(b, t.wish)
	b.X += b.VX
	b.Z += b.VZ
	if !b.OnGround {
		b.VY = max(b.VY-rule.Gravity, -rule.FallSpeed)
		b.Y += b.VY
	}
	t.age++
}

// misleads reports whether p needs a new record.
func (t *told) misleads(p *Player, rule *move.Rule) bool {
	seen, actual := &t.body, &p.body
	drift := max(world.Abs(seen.X-actual.X), world.Abs(seen.Z-actual.Z))
	if !actual.OnGround {
		drift = max(drift, world.Abs(seen.Y-actual.Y))
	}
	wish := p.shownWish()
	swerve := world.Abs(t.wish.X-wish.X) + world.Abs(t.wish.Z-wish.Z)
	return drift > driftAllowed || swerve > rule.WalkSpeed/4 ||
		seen.OnGround != actual.OnGround || t.rest != actual.AtRest() ||
		world.Abs(int(int16(seen.Yaw-actual.Yaw))) > turnAllowed ||
		t.age >= refreshSteps && !t.rest
}

// shownWish makes pushing at a wall look like standing, which needs no more records.
func (p *Player) shownWish() move.Wish {
	if p.body.AtRest() {
		return move.Wish{}
	}
	return p.wish
}

// publish encodes p's record, once for all observers.
func (e *Engine) publish(p *Player) {
	record := packet.Record{
		ID: p.id, Kind: packet.Player, Teleports: p.teleports, Body: p.body, Wish: p.shownWish(),
		// Unspent credit is time that the body has yet to live through.
		Step: uint8(e.step - p.credit.steps),
	}
	record.Put(&e.records[p.slot])
	p.told = told{body: record.Body, wish: record.Wish, rest: p.body.AtRest()}
	e.published++
	e.locate(p).version = e.published
}

func (e *Engine) locate(p *Player) *spot {
	s := &e.spots[p.slot]
	s.place = place{int32(p.body.X), int32(p.body.Z)}
	return s
}
