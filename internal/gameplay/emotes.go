package gameplay

import (
	"slices"
	"time"

	"waystone/internal/game"
)

const emoteRange = 60 // Metres.

var emotes = []string{"wave", "dance", "cheer", "bow", "sit"}

// Emotes lets a player make a gesture that those nearby see.
func Emotes(g *game.Game) {
	node := g.Node("Emotes", "offered", "play", "played")

	node.OnSubscribe(func(p *game.Player) {
		node.Send(p, "offered", emotes)
	})

	node.On("play", game.Limit{Burst: 5, Every: time.Second}, func(p *game.Player, name string) error {
		if !slices.Contains(emotes, name) {
			return game.Refuse("There is no such emote.")
		}
		node.SendNearby(p.Position(), emoteRange, "played", p.ID(), name)
		return nil
	})
}
