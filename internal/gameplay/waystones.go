package gameplay

import (
	"slices"
	"time"

	"waystone/internal/game"
)

const (
	waystoneReach = 3   // Metres within which a player touches a stone.
	waystoneAside = 1.5 // Metres from a stone at which a traveller arrives, so as not to stand in it.
)

type waystones struct {
	game    *game.Game
	node    *game.Node
	stones  []game.Marker
	attuned game.Data[[]string] // By name, so that a map may move its stones or add more.
}

// Waystones lets a player attune the map's waystones by touching them, and then travel from any
// stone to one that is attuned.
func Waystones(g *game.Game) {
	w := &waystones{
		game:    g,
		node:    g.Node("Waystones", "listed", "attuned", "travel"),
		stones:  g.Markers("waystone"),
		attuned: game.NewData[[]string](g, "waystones:"+g.World().Name),
	}
	w.node.OnSubscribe(w.list)
	w.node.On("travel", game.Limit{Burst: 3, Every: 2 * time.Second}, w.travel)
	g.Every(100*time.Millisecond, w.attuneTouched)
	game.Command(g, "attuneWaystones", w.attuneAll)
}

func (w *waystones) list(p *game.Player) {
	var listed []map[string]any
	for _, stone := range w.stones {
		listed = append(listed, map[string]any{"name": stone.Name, "position": stone.Position, "attuned": w.knows(p, stone)})
	}
	w.node.Send(p, "listed", listed)
}

func (w *waystones) attuneTouched() {
	for p := range w.game.Players() {
		if stone, touching := w.touchedBy(p); touching {
			_ = w.attune(p, stone) // It fails only if the character's data is full, and travel then says no.
		}
	}
}

func (w *waystones) travel(p *game.Player, name string) error {
	if _, touching := w.touchedBy(p); !touching {
		return game.Refuse("Stand beside a waystone to travel.")
	}
	for _, stone := range w.stones {
		if stone.Name == name && w.knows(p, stone) {
			arrival := stone.Position
			arrival.Z += waystoneAside
			p.Teleport(arrival)
			return nil
		}
	}
	return game.Refuse("You have not attuned that waystone. Walk to it first.")
}

type attuneOrder struct {
	CharacterID int64 `json:"character_id"`
}

// attuneAll is an admin command that opens every stone to one character.
func (w *waystones) attuneAll(order attuneOrder) (string, error) {
	p := w.game.Player(order.CharacterID)
	if p == nil {
		return "", game.Refuse("not online")
	}
	for _, stone := range w.stones {
		if err := w.attune(p, stone); err != nil {
			return "", err
		}
	}
	return "attuned every waystone for " + p.Name(), nil
}

func (w *waystones) attune(p *game.Player, stone game.Marker) error {
	if w.knows(p, stone) {
		return nil
	}
	if err := w.attuned.Set(p, append(w.attuned.Get(p), stone.Name)); err != nil {
		return err
	}
	w.node.Send(p, "attuned", stone.Name)
	p.Save()
	return nil
}

func (w *waystones) knows(p *game.Player, stone game.Marker) bool {
	return slices.Contains(w.attuned.Get(p), stone.Name)
}

func (w *waystones) touchedBy(p *game.Player) (game.Marker, bool) {
	at := p.Position()
	for _, stone := range w.stones {
		if at.Within(waystoneReach, stone.Position) {
			return stone, true
		}
	}
	return game.Marker{}, false
}
