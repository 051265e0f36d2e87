package faults

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"waystone/internal/bot"
	"waystone/internal/godot"
	"waystone/internal/protocol"
	"waystone/internal/sim/world"
)

// regular is a player of the soak, who comes and goes between the servers and knows what they are owed.
type regular struct {
	bot.Player
	ledger *ledger

	lines int
	// rested is where the last visit ended, if the server had confirmed it by then.
	rested *promise[world.Point]
}

// promise is something that a server confirmed, and so must keep unless it crashed just then.
type promise[T any] struct {
	what     T
	serverID string
	at       time.Time
}

func (p *regular) visit(round context.Context, crowd *bot.Crowd) {
	for nap(round, rand.N(3*time.Second)) {
		p.ServerID = []string{"main", "steady"}[rand.N(2)]
		joining, cancel := context.WithTimeout(context.WithoutCancel(round), time.Minute)
		b, err := crowd.Join(joining, p.Player, []bot.Transport{bot.ENet, bot.ENet, bot.WebSocket}[rand.N(3)])
		cancel()
		if err == nil {
			p.play(round, b)
			<-b.Gone()
			err = b.Err()
		}
		if !errors.Is(err, bot.ErrLeft) && !bot.WorthRetrying(err) {
			p.ledger.t.Errorf("character %d was told to stay out: %v", p.Character.ID, err)
		}
	}
}

func (p *regular) play(round context.Context, b *bot.Bot) {
	if p.rested != nil {
		p.ledger.checkReturn(p.Character.ID, *p.rested, b.State().Server.Body.Point)
	}
	p.rested = nil
	defer b.Leave()

	b.Steer(bot.Wander{Radius: 50}.Steering(rand.Uint64()))
	for range 1 + rand.N(10) {
		if !nap(round, time.Second+rand.N(5*time.Second)) || b.Err() != nil {
			break
		}
		p.speak(b)
	}

	b.Stop()
	made := b.State().Sequence + 1
	var state bot.State
	if confirmed(b, func() bool {
		state = b.State()
		return int32(state.Server.Ran-made) >= 0 && state.Body.AtRest() && state.Body == state.Server.Body
	}) {
		p.rested = &promise[world.Point]{state.Body.Point, p.ServerID, time.Now()}
	}
}

func (p *regular) speak(b *bot.Bot) {
	p.lines++
	text, earlier := fmt.Sprintf("line %d of character %d", p.lines, p.Character.ID), len(b.Heard(protocol.Chat))
	b.Say(text, protocol.ChannelNearby)
	if confirmed(b, func() bool {
		for _, heard := range b.Heard(protocol.Chat)[earlier:] {
			if godot.Field[string](heard.Info(), "text") == text {
				return true
			}
		}
		return false
	}) {
		p.ledger.heard(promise[string]{text, p.ServerID, time.Now()})
	}
}

// confirmed waits for the server's word, and gives up if the bot goes or the word is long in coming.
func confirmed(b *bot.Bot, done func() bool) bool {
	for range 50 {
		time.Sleep(100 * time.Millisecond)
		if done() {
			return true
		}
		if b.Err() != nil {
			break
		}
	}
	return false
}
